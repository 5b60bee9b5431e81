"""The base class of selection, crossover and mutation, whose random choices are given or drawn."""

from collections.abc import Collection, Iterator, Mapping
from typing import ClassVar, Generic, TypeVar

import numpy as np

from softcalc.core.method import Mistake
from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import NUMBER, ValueType
from softcalc.errors import InputError, format_count
from softcalc.genetic.encoding.chromosomes import Encoding
from softcalc.genetic.operators.crossover_operators import CrossoverOperator
from softcalc.genetic.operators.mutation_operators import MutationOperator
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.parsing.draws import scale_to_decimals
from softcalc.parsing.models import Problem, ProblemModel

OptionsT_co = TypeVar("OptionsT_co", bound=ProblemModel, covariant=True)
OperatorT = TypeVar("OperatorT", CrossoverOperator, MutationOperator)
DefaultT = TypeVar("DefaultT")


def mark_unused_except(
    options: ProblemModel, model: type[ProblemModel], used_names: Collection[str], hint: str
) -> None:
    """Mark every field of `model` that is not in `used_names` as having no effect, with `hint`."""
    for name in model.model_fields:
        if name not in used_names:
            options.mark_unused(name, hint)


def record_seed_assumption(problem: Problem, recorder: Recorder) -> None:
    """Record the default `seed` as an assumption, unless the problem states one."""
    meaning = "the choices that the question does not give are random"
    recorder.resolve_key(problem, "seed", meaning=meaning)


class Stage(Generic[OptionsT_co]):
    """One genetic operator with its state during a run.

    `parent_key` is the key under which `options` are nested, or "" for a standalone operator.
    """

    # This also names the random stream, so changing it changes every seeded run.
    name: ClassVar[str]

    def __init__(self, options: OptionsT_co, recorder: Recorder, parent_key: str) -> None:
        self.options, self.recorder, self.parent_key = options, recorder, parent_key
        # List items count from 1 in `parent_key`, but from 0 in the path of a recorded value.
        self.record_key = parent_key
        self.is_first_generation = True
        self.has_used_rng = False
        self._given_quantities: dict[str, Quantity] = {}
        self._resolved_options: dict[str, Value] = {}

    @property
    def rng(self) -> "np.random.Generator":
        """The random generator of this stage. Reading it sets `has_used_rng`."""
        self.has_used_rng = True
        return self.recorder.get_random_generator(self.name)

    def list_mistakes(self) -> Iterator[Mistake]:
        """Yield the known mistakes in applying this operator."""
        raise NotImplementedError

    def get_full_key(self, name: str) -> str:
        """Return the dotted key of the option `name`."""
        return f"{self.parent_key}.{name}" if self.parent_key else name

    def build_error(self, name: str, message: str) -> InputError:
        """Return an InputError for the option `name`."""
        return InputError(message, self.get_full_key(name))

    def resolve_option(self, name: str, default: DefaultT, meaning: str = "") -> DefaultT:
        """Return the option `name`, or else `default`, which is recorded as an assumption.

        The result is cached, so `default` must be the same in every generation.
        """
        if name not in self._resolved_options:
            self._resolved_options[name] = self.recorder.resolve_key(
                self.options, name, default, meaning, self.parent_key
            )
        return self._resolved_options[name]

    def is_given(self, name: str) -> bool:
        """Return whether the problem gives the random choice `name` for the current generation."""
        return self.get_given(name) is not None

    def get_given(self, name: str) -> Array | None:
        """Return the random choice `name` as the problem gives it. It covers generation 1 only."""
        return getattr(self.options, name) if self.is_first_generation else None

    def get_operator(
        self, operators: Mapping[str, OperatorT], kind: str, encoding: Encoding
    ) -> OperatorT:
        """Return the operator `kind`, or raise InputError if it does not support `encoding`."""
        kinds = [
            name for name, operator in operators.items() if encoding.name in operator.encodings
        ]
        if kind not in kinds:
            message = f"{kind} {self.name.lower()} would break the {encoding.name} encoding."
            raise self.build_error("kind", f"{message} Use one of: {', '.join(kinds)}.")
        return operators[kind]

    def take_entries(
        self, name: str, entries: Value, count: int, per: str, hint: str = ""
    ) -> Value:
        """Return the first `count` given entries. Too few raise InputError; extras add a note.

        `per` names what each entry is for, and `hint` ends the error message.
        """
        if len(entries) < count:
            actual = format_count(len(entries), "entry", "entries")
            message = f"has {actual}, but needs {count:,}: one for each {per}. Give the rest"
            raise self.build_error(name, f"{message}{hint}.")
        if len(entries) > count:
            extra = format_count(len(entries) - count, "spare entry", "spare entries")
            self.recorder.add_note(
                f"`{self.get_full_key(name)}` has {extra} at its end, not used: there is one for "
                f"each {per}."
            )
        return entries[:count]

    def validate_positions(
        self, name: str, positions: Array, maximum: int | Array, noun: str
    ) -> Array:
        """Return `positions`, or raise InputError if one is outside 1 to its `maximum`."""
        # After generation 1 of a floating-point run, every position is generated and so is valid.
        if not (self.is_first_generation or self.recorder.is_exact):
            return positions
        is_invalid = (positions < 1) | (positions > maximum)
        if is_invalid.any():
            position = positions[is_invalid][0]
            limit = np.broadcast_to(maximum, positions.shape)[is_invalid][0]
            message = f"has {position}, but the {noun} run from 1 to {limit}. Use those."
            raise self.build_error(name, message)
        return positions

    def record_given(self, name: str, value: Value, value_type: ValueType = NUMBER) -> Value:
        """Record a random choice as a given, under the option that could state it."""
        if name not in self._given_quantities:
            self._given_quantities[name] = Quantity(
                f"{self.record_key}.{name}", f'"{name}"', value_type=value_type, is_given=True
            )
        return self.recorder.record_value(self._given_quantities[name], value)

    def record_draws(
        self, count: int, per: str, decimals: int, exclude_zero: bool = False, hint: str = ""
    ) -> Array:
        """Record `count` given or random draws, in [0, 1) or, with `exclude_zero`, in (0, 1]."""
        if self.is_given("draws"):
            draws = self.take_entries("draws", self.get_given("draws"), count, per, hint)
            return self.record_given("draws", self.to_run_arithmetic(draws))
        low = int(exclude_zero)
        integers = self.rng.integers(low, 10**decimals + low, count)
        draws = scale_to_decimals(integers, decimals, self.recorder.is_exact)
        return self.record_given("draws", draws)

    def to_run_arithmetic(self, value: Value) -> Value:
        """Convert an exact `value` to floats if the run has switched to them."""
        return value if self.recorder.is_exact else to_floats(value)

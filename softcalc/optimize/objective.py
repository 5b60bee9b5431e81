"""The objective function and the start point, which every optimization method reads."""

from collections.abc import Callable, Iterable
from typing import Annotated, ClassVar, Literal, TypeVar

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.value_types import ValueType
from softcalc.document import inline, typeset
from softcalc.document.inline import Math
from softcalc.errors import InputError, KeyPath, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, Scalar, Value
from softcalc.parsing.formulas.evaluation import format_variable_symbol
from softcalc.parsing.formulas.parser import Formula, normalize_variable_name, parse_formula
from softcalc.parsing.models import FieldParser, Problem, define_key
from softcalc.parsing.notation import read_number, read_vector
from softcalc.parsing.yaml_tree import RawValue

CoordinateT = TypeVar("CoordinateT")


class _UnroundedType(ValueType):
    """A value that `round` leaves at full precision, though a student may write it rounded."""

    def round_value(self, value: Value, rounding: Callable[[Value], Value]) -> Value:
        """Return `value` unchanged."""
        return value


UNROUNDED = _UnroundedType()


def _define_formula(key: str) -> FieldParser:
    return FieldParser(lambda raw: parse_formula(raw, None, key), {"type": "string"})


def _parse_start(raw: RawValue) -> Array | dict[str, Scalar]:
    if not isinstance(raw, dict):
        return read_vector(raw)
    start = {normalize_variable_name(str(name)): read_number(x) for name, x in raw.items()}
    if len(start) < len(raw):
        raise InputError("names one variable twice, as `x1` and `x_1` do. Keep one.")
    return start


class FormulaProblem(Problem):
    """The keys that state an objective function."""

    minimize: Annotated[Formula | None, _define_formula("minimize")] = define_key(
        "The formula to minimize."
    )
    maximize: Annotated[Formula | None, _define_formula("maximize")] = define_key(
        "Or the formula to maximize."
    )


class ObjectiveProblem(FormulaProblem):
    """The keys that state an objective function and a start point."""

    aliases: ClassVar[dict[str, str]] = dict.fromkeys(("x0", "initial_point"), "start")

    start: Annotated[Array | dict[str, Scalar] | None, FieldParser(_parse_start)] = define_key(
        "The first point, which a formula requires: a number for each variable, in the order of "
        "the formula's signature, or else of name; or as {x: 1, y: 2}."
    )


@immutable
class Objective:
    """A function to optimize. `sense` is 1 to minimize and -1 to maximize: sense·f is minimized."""

    formula: Formula
    sense: int
    start: Array

    @property
    def optimum_type(self) -> Literal["minimum", "maximum"]:
        """The type of optimum that is sought."""
        return "minimum" if self.sense > 0 else "maximum"

    @property
    def improvement_verb(self) -> str:
        """The verb for an improvement of f, for use in notes."""
        return "falls" if self.sense > 0 else "rises"

    def bind_variables(self, coordinates: Iterable[CoordinateT]) -> dict[str, CoordinateT]:
        """Map each variable's name to its coordinate."""
        return dict(zip(self.formula.variables, coordinates, strict=True))

    def evaluate(self, point: Array) -> Value:
        """Return f at `point`. Raise InputError where f is undefined."""
        return self.formula(self.bind_variables(point))

    def format_variable(self, index: KeyPath = ()) -> Math:
        """Return the symbol of the variable at `index`, or of the whole point for no index."""
        if not index:
            return inline.Name("X")
        name = self.formula.variables[int(index[0])]
        return typeset.typeset_symbols(format_variable_symbol(name))

    def build_value_quantity(self) -> Quantity:
        """Return the quantity f(X)."""
        return Quantity("value", "f", self.evaluate, (self.format_variable,))


def select_formula(problem: FormulaProblem) -> Formula:
    """Return the objective's formula. Raise InputError unless there is one, with a variable."""
    if problem.minimize and problem.maximize:
        raise InputError("cannot be used together with `minimize`. Keep one.", "maximize")
    formula = problem.minimize or problem.maximize
    if formula is None:
        raise InputError("is needed, as `minimize: x^2 + 2y^2`; or give `maximize`.", "minimize")
    if not formula.tree.find_variables():
        raise InputError("has no variable. Write a formula such as x^2 + 2y^2.", formula.key)
    return formula


def build_objective(problem: ObjectiveProblem) -> Objective:
    """Build the objective. Raise InputError unless there is one formula that matches `start`."""
    formula = select_formula(problem)
    if problem.start is None:
        raise InputError("is needed. Give a number for each variable, as [0, 0].", "start")
    start = _build_start_point(problem.start, formula.variables)
    return Objective(formula, 1 if problem.minimize else -1, start)


def _build_start_point(start: Array | dict[str, Scalar], names: tuple[str, ...]) -> Array:
    """Return `start` as a vector in the order of the variables' `names`."""
    variable_count = format_count(len(names), "variable")
    expected = f"the formula has {variable_count}: {truncate_text(', '.join(names))}"
    if isinstance(start, dict):
        if set(start) != set(names):
            stated = truncate_text(", ".join(start))
            raise InputError(f"names {stated}, but {expected}. Give a value for each.", "start")
        return np.array([start[name] for name in names], dtype=object)
    if len(start) != len(names):
        message = f"has {format_count(len(start), 'number')}, but {expected}. Give one for each."
        raise InputError(message, "start")
    return start

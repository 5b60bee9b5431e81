"""The parts shared by the methods that apply a single genetic operator."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Generic, TypeVar

from softcalc.core.method import Mistake
from softcalc.core.unused_keys import find_unused_keys
from softcalc.errors import InputError
from softcalc.genetic.encoding.chromosomes import (
    Encoding,
    describe_permutation_error,
    parse_population,
)
from softcalc.genetic.encoding.notation import has_tree_notation
from softcalc.genetic.operators.options import expand_kind_shorthand
from softcalc.genetic.operators.stage import Stage, record_seed_assumption
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array
from softcalc.parsing.models import Problem, ProblemModel
from softcalc.parsing.yaml_tree import RawValue

NESTED_KEY_DESCRIPTION = "The kind, or any of the other keys nested under this one, as in `ga`."
ENCODING_KEY_DESCRIPTION = (
    "binary, permutation, value or tree; by default what the genes and the kind suggest."
)
StageT = TypeVar("StageT", bound=Stage[ProblemModel])
StageT_co = TypeVar("StageT_co", bound=Stage[ProblemModel], covariant=True)


class OperatorProblem(Problem):
    """A problem for one operator, whose keys may also be nested under `operator_key`."""

    operator_key: ClassVar[str]

    @classmethod
    def get_presets(cls, keys: Mapping[str, RawValue]) -> dict[str, RawValue]:
        """Return the keys nested under `operator_key`. Raise InputError if one conflicts."""
        nested_keys = {}
        for raw_name, value in expand_kind_shorthand(keys.get(cls.operator_key, {})).items():
            name = cls.find_key(str(raw_name)) or raw_name
            if name in nested_keys or keys.get(name, value) != value:
                message = f"conflicts with another `{name}` in the problem. Keep one."
                raise InputError(message, (cls.operator_key, raw_name))
            nested_keys[name] = value
        return nested_keys

    def mark_unused_nested_keys(self) -> None:
        """Mark `operator_key` as unused if a key nested under it had no effect."""
        nested_keys = expand_kind_shorthand(getattr(self, self.operator_key) or {})
        nested_names = {self.find_key(str(raw_name)) for raw_name in nested_keys}
        for path, hint in find_unused_keys(self, include_unread=True):
            if path[0] in nested_names:
                self.mark_unused(self.operator_key, f"The cause is its key `{path[0]}`. {hint}")
                return


@immutable
class OperatorState(Generic[StageT_co]):
    """The solver state: the operator after it has been applied."""

    stage: StageT_co


def finish_run(problem: OperatorProblem, stage: StageT) -> OperatorState[StageT]:
    """Record the seed if `stage` used it, mark unused nested keys, and return the state."""
    if stage.has_used_rng:
        record_seed_assumption(problem, stage.recorder)
    problem.mark_unused_nested_keys()
    return OperatorState(stage)


def list_mistakes(problem: Problem, state: OperatorState[Stage[ProblemModel]]) -> Iterator[Mistake]:
    """Yield the known mistakes of the operator."""
    return state.stage.list_mistakes()


def parse_chromosomes(
    items: list[RawValue],
    name: str | None,
    supported_encodings: tuple[str, ...],
    prefer_permutation: bool,
) -> tuple[Encoding, Array]:
    """Parse `items` in the encoding `name`, or else infer one from the genes and the operator.

    Distinct genes are a permutation only if the operator supports no other encoding, or with
    `prefer_permutation`.
    """
    if not name and has_tree_notation(items):
        name = "tree"
    if not name and supported_encodings in (("tree",), ("permutation",), ("value",)):
        name = supported_encodings[0]
    encoding, chromosomes = parse_population(items, name)
    is_ambiguous = not name and encoding.name == "value"
    if is_ambiguous and prefer_permutation and not describe_permutation_error(chromosomes.tolist()):
        return parse_population(items, "permutation")
    return encoding, chromosomes

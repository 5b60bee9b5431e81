"""Linguistic variables: a range, and a fuzzy set for each term."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from softcalc.errors import InputError, prefix_error_key, truncate_text
from softcalc.fuzzy.notation import set_parser
from softcalc.fuzzy.notation.set_parser import DeferredValue, RangeKey, SetProblem
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    Elements,
    merge_elements,
    parse_numeric_element,
)
from softcalc.fuzzy.sets.shape_specs import Range, ShapeSpec, compute_span
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Value
from softcalc.parsing.models import Number, ProblemModel, define_key
from softcalc.parsing.notation import read_integer
from softcalc.parsing.yaml_tree import RawValue

MAX_TERMS = 1_000
# Each term's definition, which is None if the problem gives the term's grade instead of its set.
TermDefinitions = dict[str, ShapeSpec | DiscreteSet | None]


class VariableKeys(ProblemModel):
    """The keys of one entry under `variables`."""

    range: RangeKey = define_key("Its lowest and highest value. By default, the span of its terms.")
    terms: DeferredValue = define_key(
        "Names with sets; only names, where `at` gives the grades; or a count."
    )
    universe: DeferredValue = define_key("The elements of its discrete terms.")
    default: Number | None = define_key("An output's value at a point where no rule fires.")


class VariableDefaults(NamedTuple):
    """The number of bells to generate, and their range, where a variable omits those keys."""

    term_count: int | None = None
    data_range: Range | None = None


@immutable
class Variable:
    """An input or output of a rule system."""

    name: str
    terms: TermDefinitions
    stated_range: Range | None = None
    # The span of the data, if the terms were generated over it.
    data_range: Range | None = None
    default: Value = None

    @cached_property
    def shape_specs(self) -> dict[str, ShapeSpec]:
        """The terms that are defined as shapes."""
        return {term: spec for term, spec in self.terms.items() if isinstance(spec, ShapeSpec)}

    @cached_property
    def elements(self) -> Elements:
        """The universe of the discrete terms; empty if there are none."""
        groups = [term.elements for term in self.terms.values() if isinstance(term, DiscreteSet)]
        return merge_elements(groups) if groups else ()

    @property
    def has_undefined_terms(self) -> bool:
        """Whether some term has a name but no set."""
        return any(definition is None for definition in self.terms.values())

    @cached_property
    def range(self) -> Range | None:
        """The stated range, or else the span of the data or of the shapes."""
        if self.stated_range or self.data_range or not self.shape_specs:
            return self.stated_range or self.data_range
        with prefix_error_key("variables", self.name):
            return compute_span(list(self.shape_specs.values()), requires_bounds=False)

    @property
    def bounds(self) -> Range | None:
        """The range outside which a value is an error; None if a ramp or curve is unbounded."""
        is_bounded = self.shape_specs and all(spec.is_bounded for spec in self.shape_specs.values())
        return self.range if self.stated_range or is_bounded else None

    @cached_property
    def sets(self) -> dict[str, Shape | DiscreteSet]:
        """The set of each defined term, over the variable's range or elements."""
        sets: dict[str, Shape | DiscreteSet] = {}
        variable_range = self.range
        for term, definition in self.terms.items():
            with prefix_error_key("variables", self.name, "terms", term):
                if isinstance(definition, DiscreteSet):
                    sets[term] = definition.with_elements(self.elements)
                elif definition and variable_range:
                    sets[term] = definition.to_shape(*variable_range)
        return sets

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        """The continuous sets among `sets`."""
        return {term: shape for term, shape in self.sets.items() if isinstance(shape, Shape)}

    def extend_range(self, low: Value, high: Value) -> "Variable":
        """Return the variable with a range that includes [low, high], unless it has `bounds`."""
        if self.bounds or not self.range:
            return self
        return Variable(self.name, self.terms, (min(low, self.range[0]), max(high, self.range[1])))


Variables = Mapping[str, Variable]


def resolve_name(text: str, names: Collection[str]) -> str | None:
    """Return the exact match for `text` in `names`, or else its only case-insensitive match."""
    if text in names:
        return text
    matches = [name for name in names if name.lower() == text.lower()]
    return matches[0] if len(matches) == 1 else None


def parse_variable(
    name: str, raw: RawValue, set_keys: SetProblem, index: int, defaults: VariableDefaults
) -> Variable:
    """Parse an entry of `variables`. Its `index` selects the letter that names generated terms."""
    keys = VariableKeys.parse_tree(raw or {})
    raw_terms = defaults.term_count if keys.terms is None else keys.terms
    if raw_terms is None:
        variable = Variable(name, {}, keys.range)
    elif _is_count(raw_terms):
        letter = chr(ord("A") + index % 26)
        terms = _generate_bells(raw_terms, keys.range or defaults.data_range, letter)
        variable = Variable(name, terms, keys.range, defaults.data_range)
    else:
        variable = Variable(name, _parse_terms(keys, set_keys), keys.range)
    if keys.is_stated("universe") and not variable.elements:
        message = "has no effect: it applies only to discrete `terms`. For shapes, use `range`."
        raise InputError(message, "universe")
    if keys.range:
        _check_elements_in_range(variable.elements, keys.range)
    return replace(variable, default=keys.default)


def _is_count(raw: RawValue) -> bool:
    return isinstance(raw, int) or (isinstance(raw, str) and raw.strip().isdecimal())


def _generate_bells(raw_count: RawValue, span: Range | None, letter: str) -> TermDefinitions:
    """Space bells evenly from one end of `span` to the other, intersecting at a grade of 1/2."""
    if not span or span[0] == span[1]:
        raise InputError("is needed when `terms` is a count. Add it, as [0, 10].", "range")
    with prefix_error_key("terms"):
        count = read_integer(raw_count)
        _check_term_count(count)
    low, high = span
    spacing = (high - low) / max(count - 1, 1)
    centers = [low + spacing * index for index in range(count)]
    if count == 1:
        centers = [low + spacing / 2]
    return {
        f"{letter}{number}": ShapeSpec("bell", (spacing / 2, Fraction(2), center))
        for number, center in enumerate(centers, 1)
    }


def _parse_terms(keys: VariableKeys, set_keys: SetProblem) -> TermDefinitions:
    with prefix_error_key("universe"):
        universe = None if keys.universe is None else set_parser.read_elements(keys.universe)
    terms: TermDefinitions = {}
    with prefix_error_key("terms"):
        raw_terms = keys.terms
        if not isinstance(raw_terms, dict):
            raw_terms = dict.fromkeys(map(_parse_term_name, set_parser.split_items(raw_terms)))
        _check_term_count(len(raw_terms))
        for raw_name, raw_set in raw_terms.items():
            with prefix_error_key(raw_name):
                definition = (
                    None if raw_set is None else set_parser.read_set(raw_set, set_keys, universe)
                )
                terms[_parse_term_name(raw_name)] = definition
        set_parser.check_one_kind(terms.values())
    return terms


def _parse_term_name(raw: RawValue) -> str:
    if isinstance(raw, list | dict) or not str(raw).strip():
        raise InputError(
            f"`{truncate_text(raw)}` is not a term's name. Write each term as `name: set`, with no "
            "dash before it."
        )
    return str(raw).strip()


def _check_term_count(count: int) -> None:
    if not 0 < count <= MAX_TERMS:
        raise InputError(f"needs 1 to {MAX_TERMS:,} terms, as {{low: {{triangle: [0, 0, 5]}}}}.")


def _check_elements_in_range(elements: Elements, bounds: Range) -> None:
    for element in elements:
        number = parse_numeric_element(element)
        if number is None or not bounds[0] <= number <= bounds[1]:
            raise InputError(
                f"does not contain `{truncate_text(element)}`, an element of the discrete `terms`. "
                "For discrete terms use `universe`; write a shape as {triangle: [0, 1, 2]}.",
                "range",
            )

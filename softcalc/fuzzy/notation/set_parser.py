"""Parsers for sets in textbook notation, and the problem keys that control them."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, TypeVar

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, KeyPath, format_count, prefix_error_key, truncate_text
from softcalc.fuzzy.notation.shape_parser import (
    MODIFIERS,
    expand_shape_call,
    find_shape_kind,
    normalize_keys,
    read_function,
    read_grade,
    read_range,
    read_shape_spec,
)
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    Elements,
    create_numbered_elements,
    normalize_element,
    require_numeric_elements,
)
from softcalc.fuzzy.sets.formula_shapes import evaluate_grade, to_curve
from softcalc.fuzzy.sets.shape_specs import SPLINE_KINDS, Range, ShapeSpec, compute_span
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.numeric.numbers import Array, NumberFormat, is_number
from softcalc.parsing.formulas.tokens import DASHES, DECIMAL
from softcalc.parsing.models import FieldParser, Problem, define_choice, define_key
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.notation import read_array, split_outside_brackets, strip_brackets
from softcalc.parsing.yaml_tree import RawValue

MAX_ELEMENTS = 10_000
T = TypeVar("T")

_INTEGER_RANGE = re.compile(r"([-+]?[0-9]{1,15}) *(?:\.\.\.?|…) *([-+]?[0-9]{1,15})")
_NUMBER_LIST = re.compile(r"(?:[, ]*(?:[0-9]+ ?/ ?[0-9]+|[0-9.]+)(?![^, ]))*+")


def split_items(raw: RawValue) -> list[RawValue]:
    """Return the items of a sequence, or of text such as `{a, b}`, `[a b]` or `a, b`."""
    if isinstance(raw, np.ndarray | range | tuple):
        return list(raw)
    if isinstance(raw, dict):
        if raw:
            raise InputError("needs a list, as [a, b, c].")
        return []
    if isinstance(raw, list):
        # YAML reads `[a b]` as a list of one item, which still has to be split.
        if len(raw) != 1 or not getattr(raw, "source_text", None):
            return list(raw)
        raw = raw[0]
    return _split_text(str(raw).strip())


def _split_text(text: str) -> list[str]:
    contents = strip_brackets(text)
    if contents is not None:
        text = contents
    if _INTEGER_RANGE.fullmatch(text.translate(DASHES)):
        return [text]
    if "," in text or ";" in text:
        return split_outside_brackets(text, ",;")
    return split_outside_brackets(text, " \t\n")


def read_elements(raw: RawValue) -> Elements:
    """Parse distinct names or numbers, expanding integer ranges such as `0..10`."""
    elements: list[str] = []
    for item in split_items(raw):
        match = isinstance(item, str) and _INTEGER_RANGE.fullmatch(item.translate(DASHES))
        expanded = range(int(match[1]), int(match[2]) + 1) if match else [item]
        if len(elements) + len(expanded) > MAX_ELEMENTS:
            raise InputError(f"has over {MAX_ELEMENTS:,} elements, the limit.")
        if re.search(r"\.\.|…", str(item)) and not match:
            raise InputError(f"cannot expand `{truncate_text(item)}`. Write a range as 0..10.")
        elements += map(normalize_element, expanded)
    if not elements:
        raise InputError("has no elements. List them, as [a, b, c] or 0..10.")
    _check_distinct(elements)
    return tuple(elements)


def _check_distinct(elements: Iterable[str]) -> None:
    seen: set[str] = set()
    for element in elements:
        if element in seen:
            raise InputError(f"lists the element `{truncate_text(element)}` twice. Keep one.")
        seen.add(element)


# A key that is parsed later, once `universe` and `pairs` are known.
DeferredValue = Annotated[RawValue, FieldParser(lambda raw: raw)]
RangeKey = Annotated[Range | None, FieldParser(read_range)]


class SetProblem(Problem):
    """The keys that control how discrete sets are parsed."""

    universe: Annotated[Elements | None, FieldParser(read_elements)] = define_key(
        "The elements of the discrete sets, as [a, b, c] or 0..10. Any left out has grade 0.",
        unused_hint="It applies only to discrete sets that have no `universe` of their own. For "
        "the interval of a shape, use `range`.",
    )
    pairs: Annotated[str, define_choice("element-first", "grade-first")] = define_key(
        "The order within pairs such as (3, 0.8).",
        "element-first",
        unused_hint="It applies only to a set written as pairs, such as {(0.8, 3), (1, 4)}.",
    )


def read_set(
    raw: RawValue, problem: SetProblem, universe: Elements | None = None
) -> DiscreteSet | ShapeSpec:
    """Parse a shape, or a discrete set reindexed to `universe` (by default, the problem's).

    `problem.universe` and `problem.pairs` are read only where they apply.
    """
    raw = expand_shape_call(raw)
    has_universe = bool(universe) or problem.is_stated("universe")
    if isinstance(raw, dict) and not _is_discrete_mapping(raw, has_universe):
        return read_shape_spec(raw)
    universe = universe or problem.universe
    if not isinstance(raw, dict):
        fuzzy_set = _read_textbook_set(raw, problem, universe)
    elif has_formula(raw):
        fuzzy_set = _read_formula_set({"elements": universe, **normalize_keys(raw)})
    else:
        fuzzy_set = _build_set(raw.items(), is_mapping=True)
    if universe is None:
        return fuzzy_set
    return _extend_to_universe(fuzzy_set, universe)


def _is_discrete_mapping(raw: Mapping[str, RawValue], has_universe: bool) -> bool:
    """Treat a formula as discrete if it has `elements`, or no other key and a universe."""
    if not has_formula(raw):
        return not _is_shape(raw)
    return "elements" in normalize_keys(raw) or (len(raw) == 1 and has_universe)


def _is_shape(raw: Mapping[str, RawValue]) -> bool:
    """Accept a misspelled `{triangel: [1, 2, 3]}`, but not the set `{rising: 0.3, falling: 1}`."""
    kinds = [find_shape_kind(key) for key in raw if normalize_key(str(key)) not in MODIFIERS]
    # `singleton` is the only shape whose parameter is also a valid grade.
    if "singleton" in kinds:
        return True
    # In `{z: 0.5}`, z is an element.
    if len(kinds) == 1 and kinds[0] not in (None, *SPLINE_KINDS):
        return True
    return any(isinstance(value, list | dict) for value in raw.values())


def has_formula(raw: RawValue) -> bool:
    """Return whether `raw` is a mapping with the key `formula`."""
    return isinstance(raw, dict) and any(normalize_key(str(key)) == "formula" for key in raw)


def _extend_to_universe(fuzzy_set: DiscreteSet, universe: Elements) -> DiscreteSet:
    allowed = set(universe)
    for element in fuzzy_set.elements:
        if element not in allowed:
            raise InputError(
                f"has the element `{truncate_text(element)}`, which `universe` lacks. Add it "
                "there; or, for sets on several universes, leave `universe` out and list the zero "
                "grades."
            )
    return fuzzy_set.with_elements(universe)


def _read_formula_set(raw: Mapping[str, RawValue]) -> DiscreteSet:
    for key in raw.keys() - {"formula", "elements"}:
        message = "cannot be combined with `formula` and `elements`. Remove it."
        raise InputError(message, (truncate_text(key),))
    with prefix_error_key("elements"):
        elements = read_elements(raw["elements"])
        xs = require_numeric_elements(elements, "a formula")
    with prefix_error_key("formula"):
        curve = to_curve(read_function(raw["formula"]))
        grades = [evaluate_grade(curve, x) for x in xs]
        return _build_set(zip(elements, grades, strict=True))


def _build_set(
    pairs: Iterable[tuple[RawValue, RawValue]], is_mapping: bool = False, hint: str = ""
) -> DiscreteSet:
    """Build a set from (element, grade) pairs.

    The error for an invalid grade has the element as its key if `is_mapping`; otherwise its
    message names the element and ends with `hint`.
    """
    elements, grades = [], []
    for element, grade in pairs:
        elements.append(normalize_element(element))
        # An irrational grade stays a float, so that it is not printed as a long fraction.
        if isinstance(grade, np.float64) and 0 <= grade <= 1:
            grades.append(grade)
            continue
        try:
            grades.append(read_grade(grade))
        except InputError as error:
            if is_mapping:
                raise InputError(error.message, (truncate_text(element),)) from None
            raise InputError(f"at `{truncate_text(element)}`, {error.message}{hint}") from None
    if not 0 < len(elements) <= MAX_ELEMENTS:
        raise InputError(f"needs 1 to {MAX_ELEMENTS:,} elements, as {{a: 0.2, b: 1}}.")
    _check_distinct(elements)
    return DiscreteSet(tuple(elements), np.array(grades, dtype=object))


def _split_terms(raw: RawValue) -> list[RawValue] | None:
    """Return the pairs or the grade/element terms of a set; None for a bare list of grades."""
    if isinstance(raw, np.ndarray):
        raw = raw.tolist()
    if isinstance(raw, list | tuple):
        if raw and all(isinstance(item, list | tuple) and len(item) == 2 for item in raw):
            return list(raw)
        if not all(isinstance(item, str) for item in raw):
            return None
        raw = f"[{getattr(raw, 'source_text', None) or ', '.join(raw)}]"
    return _split_text_terms(" ".join(str(raw).translate(DASHES).split()))


def _split_text_terms(text: str) -> list[RawValue] | None:
    body = _strip_set_brackets(text)
    normalized = re.sub(r"/ ?\+", "/", re.sub(r"\) ?\(", "),(", body))
    terms = split_outside_brackets(normalized, "+,;")
    if terms and all(strip_brackets(term) is not None and "," in term for term in terms):
        return [split_outside_brackets(strip_brackets(term) or "", ",") for term in terms]
    # In square brackets, [1/2, 1/4] is two grades.
    if "/" not in body or (text.startswith("[") and _NUMBER_LIST.fullmatch(body)):
        return None
    return terms


def _strip_set_brackets(text: str) -> str:
    """Remove the outer brackets, but keep those of the pair in `{(0.1, 0.9)}`.

    Without the braces, `(0.1, 0.9)` is two grades.
    """
    is_nested = False
    while (contents := strip_brackets(text)) is not None:
        items = split_outside_brackets(contents, ",")
        is_pair = text[0] == "(" and len(items) == 2 and strip_brackets(items[1]) is None
        if is_pair and is_nested and "/" not in text:
            break
        text = contents.strip()
        is_nested = True
    return text


def _read_textbook_set(
    raw: RawValue, problem: SetProblem, universe: Elements | None
) -> DiscreteSet:
    """Parse a bare list of grades, grade/element terms, or pairs."""
    if not universe and (is_number(raw) or (isinstance(raw, str) and re.fullmatch(DECIMAL, raw))):
        raise InputError(
            f"is the number {truncate_text(raw)}, but needs a set, as {{a: 0.2, b: 1}} or "
            f"{{singleton: {truncate_text(raw)}}}."
        )
    terms = _split_terms(raw)
    if terms is None:
        return _read_grade_list(raw, universe)
    if isinstance(terms[0], str):
        return _build_set(map(_parse_term, terms), hint=" Write each term as grade/element.")
    return _read_pairs(terms, problem)


def _read_grade_list(raw: RawValue, universe: Elements | None) -> DiscreteSet:
    grades = read_grades(raw)
    if grades.ndim == 2 and 1 not in grades.shape:
        raise InputError("is a matrix, but needs one set, as {a: 0.2, b: 1}.")
    if universe and grades.size != len(universe):
        count = format_count(grades.size, "grade")
        raise InputError(f"has {count}, but `universe` has {len(universe)} elements.")
    elements = universe or create_numbered_elements(grades.size)
    return DiscreteSet(elements, grades.ravel(), has_labels=bool(universe))


def _read_pairs(pairs: list[RawValue], problem: SetProblem) -> DiscreteSet:
    for pair in pairs:
        if len(pair) != 2:
            text = truncate_text(", ".join(pair))
            raise InputError(f"`({text})` is not a pair. Write (element, grade), as (3, 0.8).")
    other_order = "grade-first"
    if problem.pairs == "grade-first":
        pairs = [(element, grade) for grade, element in pairs]
        other_order = "element-first"
    hint = f" If the pairs are the other way round, write `pairs: {other_order}`."
    return _build_set(pairs, hint=hint)


def _parse_term(term: str) -> tuple[str, str]:
    """Split `grade/element` into (element, grade). The grade may be a fraction, as in `1/2/a`."""
    *grade_parts, element = split_outside_brackets(term, "/") or [""]
    has_stray_text = len(grade_parts) == 2 and re.search(r"\S \S", grade_parts[1])
    if len(grade_parts) not in (1, 2) or has_stray_text:
        raise InputError(
            f"`{truncate_text(term)}` is not one grade/element. Write terms as 0.2/a + 0.5/b, "
            "with a point in each decimal."
        )
    contents = strip_brackets(element)
    if contents is not None:
        items = split_outside_brackets(contents, ",")
        element = items[0] if len(items) == 1 else f"({', '.join(items)})"
    return element, "/".join(grade_parts)


def read_grades(raw: RawValue) -> Array:
    """Parse a vector or a matrix of numbers in [0, 1]."""
    grades = read_array(raw)
    for grade in grades.flat:
        if not 0 <= grade <= 1:
            read_grade(grade)  # Raises the error for this value.
    return grades


def check_one_kind(sets: Iterable[object]) -> None:
    """Raise InputError if `sets` mixes shapes with discrete sets."""
    if len(set(map(type, sets))) > 1:
        raise InputError("mixes shapes with discrete sets. Give all as one or the other.")


def build_shapes(
    sets: Mapping[KeyPath, ShapeSpec | T], stated_range: Range | None
) -> dict[KeyPath, Shape | T]:
    """Convert each ShapeSpec to a Shape on `stated_range`, or else on the span of them all."""
    specs = [value for value in sets.values() if isinstance(value, ShapeSpec)]
    bounds = stated_range or (compute_span(specs) if specs else (0, 0))
    converted: dict[KeyPath, Shape | T] = {}
    for path, value in sets.items():
        with prefix_error_key(*path):
            converted[path] = value.to_shape(*bounds) if isinstance(value, ShapeSpec) else value
    return converted


def add_open_end_notes(recorder: Recorder, name: str, spec: object, shape: Shape) -> None:
    """Note where a `points` shape drops to 0, since other programs extend its end grades."""
    if not isinstance(spec, ShapeSpec) or spec.kind != "points":
        return
    for x, grade in (spec.corners[0], spec.corners[-1]):
        if grade and shape.low < x < shape.high:
            x_text = NumberFormat().format_number(x, full_precision=True)
            recorder.add_note(
                f"{name} drops to 0 beyond its point at {x_text}. To keep it level there, add a "
                "point at the end of the range."
            )

"""Parsers for shapes, ranges and grades."""

import itertools
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from softcalc.errors import InputError, format_count, prefix_error_key, truncate_text
from softcalc.fuzzy.sets.curve_shapes import CURVE_PARAMETERS, TWO_SIDED_GAUSSIAN
from softcalc.fuzzy.sets.formula_shapes import MAX_CORNERS
from softcalc.fuzzy.sets.shape_specs import CORNER_GRADES, Range, ShapeSpec
from softcalc.numeric.numbers import NumberFormat, Value
from softcalc.parsing.formulas.parser import Formula, parse_formula
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.notation import read_matrix, read_number, read_vector
from softcalc.parsing.yaml_tree import RawValue

# A moment is of the order of x², and must stay below the limit for all numbers.
MAX_COORDINATE = 10**100
# A smaller width underflows in floats, or its reciprocal overflows.
MIN_WIDTH = Fraction(1, 10**300)
SHAPE_KINDS = (*CORNER_GRADES, "points", *CURVE_PARAMETERS, "formula")
MODIFIERS = ("height", "clip", "range")
_KIND_ALIASES = {"triangular": "triangle", "trapezoidal": "trapezoid", "trapezium": "trapezoid"}
_KIND_ALIASES |= {"trimf": "triangle", "trapmf": "trapezoid", "gbellmf": "bell"}
_KIND_ALIASES |= {"smf": "s", "zmf": "z", "pimf": "pi", "s-shape": "s", "z-shape": "z"}
_KIND_ALIASES |= {"pi-shape": "pi", "gauss2mf": TWO_SIDED_GAUSSIAN}
_KIND_ALIASES |= {normalize_key(kind): kind for kind in SHAPE_KINDS}
_MODIFIER_ALIASES = {"peak": "height"}
# A shape written as a function, with an optional variable: `triangle(x; 1, 2, 4)`.
_SHAPE_CALL = re.compile(r"([A-Za-z][\w-]*) *\((?: *[^\W\d]\w* *[;:])?([^;]+)\)")


def expand_shape_call(raw: RawValue) -> RawValue:
    """Convert `triangle(x; 1, 2, 4)` to `{triangle: ...}`. Return any other value unchanged."""
    match = isinstance(raw, str) and _SHAPE_CALL.fullmatch(raw.strip())
    if match and find_shape_kind(match[1]):
        return {match[1]: [item for item in re.split(r"[,\s]+", match[2]) if item]}
    return raw


def find_shape_kind(key: object) -> str | None:
    """Return the shape kind that `key` names, or None."""
    return _KIND_ALIASES.get(normalize_key(str(key)))


def normalize_keys(raw: Mapping[str, RawValue]) -> dict[str, RawValue]:
    """Return the mapping with normalized keys. Raise InputError for two spellings of one key."""
    normalized: dict[str, RawValue] = {}
    for key, value in raw.items():
        name = normalize_key(str(key))
        if name in normalized:
            raise InputError(f"repeats `{truncate_text(name)}`. Keep one.", (truncate_text(key),))
        normalized[name] = value
    return normalized


def read_grade(raw: RawValue) -> Value:
    """Parse a number in [0, 1]."""
    grade = read_number(raw)
    if not 0 <= grade <= 1:
        text = NumberFormat().format_number(grade, full_precision=True)
        raise InputError(f"{text} is not a grade: a grade lies in [0, 1].")
    return grade


def check_coordinates(xs: Iterable[Value]) -> None:
    """Raise InputError if the magnitude of any x reaches MAX_COORDINATE."""
    if any(abs(x) >= MAX_COORDINATE for x in xs):
        raise InputError("has a coordinate at or beyond ±1e100, the limit. Use smaller numbers.")


def _check_widths(widths: Iterable[Value]) -> None:
    if any(0 < abs(width) < MIN_WIDTH for width in widths):
        raise InputError("has a width below 1e-300, the limit. Use larger numbers.")


def read_range(raw: RawValue) -> Range:
    """Parse `[low, high]` or `low..high`, where low < high."""
    if isinstance(raw, str):
        raw = raw.replace("..", " ")
    bounds = read_vector(raw)
    if len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise InputError("needs two numbers, the lower first, as [0, 10].")
    check_coordinates(bounds)
    _check_widths([bounds[1] - bounds[0]])
    return bounds[0], bounds[1]


def read_function(raw: RawValue) -> Formula:
    """Parse a formula of at most one variable."""
    formula = parse_formula(raw)
    if len(formula.variables) > 1:
        names = ", ".join(formula.variables)
        raise InputError(f"`{truncate_text(formula.text)}` uses {names}. Write it in x alone.")
    return formula


def read_shape_spec(raw: dict[str, RawValue]) -> ShapeSpec:
    """Parse one shape kind with any MODIFIERS, as `{triangle: [1, 2, 4], clip: 0.5}`."""
    fields: dict[str, Value] = {}
    for key, value in raw.items():
        kind = find_shape_kind(key)
        name = "kind" if kind else normalize_key(str(key))
        name = _MODIFIER_ALIASES.get(name, name)
        with prefix_error_key(truncate_text(key)):
            if name in fields:
                raise InputError("is a second shape or a repeated key in one set. Keep one.")
            if kind:
                fields |= {"kind": kind, "parameters": _read_parameters(kind, value)}
            elif name == "range":
                fields[name] = read_range(value)
            elif name in MODIFIERS:
                fields[name] = read_grade(value)
            else:
                suggestion = suggest_alternative(name, (*SHAPE_KINDS, *MODIFIERS))
                raise InputError(f"is not a key of a shape. {suggestion}")
    if "kind" not in fields:
        raise InputError(f"needs a shape. Add one of: {', '.join(SHAPE_KINDS)}.")
    return ShapeSpec(**fields)


def _read_parameters(kind: str, raw: RawValue) -> tuple[Value, ...]:
    if kind == "formula":
        return (read_function(raw),)
    if kind == TWO_SIDED_GAUSSIAN:
        return _read_gaussian_sides(raw)
    if kind in CURVE_PARAMETERS:
        return _read_curve_parameters(kind, raw)
    if kind == "points":
        points = read_matrix(raw)
        if points.shape[1] != 2 or len(points) > MAX_CORNERS:
            raise InputError(f"needs up to {MAX_CORNERS:,} points, as [[0, 0], [2, 1], [5, 0]].")
        xs = list(points[:, 0])
        parameters = tuple((x, read_grade(y)) for x, y in points)
    else:
        xs = list(read_vector(raw))
        corner_count = len(CORNER_GRADES[kind])
        if len(xs) != corner_count:
            raise InputError(f"needs {format_count(corner_count, 'number')}, but has {len(xs)}.")
        parameters = tuple(xs)
    check_coordinates(xs)
    _check_widths(right - left for left, right in itertools.pairwise(xs))
    if xs != sorted(xs):
        raise InputError("has its corners out of order. List them from left to right.")
    return parameters


def _read_gaussian_sides(raw: RawValue) -> tuple[Value, ...]:
    sides = normalize_keys(raw) if isinstance(raw, dict) else {}
    if sides.keys() != {"left", "right"}:
        raise InputError("needs {left: {mean: ..., sigma: ...}, right: {mean: ..., sigma: ...}}.")
    parameters: list[Value] = []
    for side in ("left", "right"):
        with prefix_error_key(side):
            parameters += _read_curve_parameters("gaussian", sides[side])
    return tuple(parameters)


def _read_curve_parameters(kind: str, raw: RawValue) -> tuple[Value, ...]:
    names = CURVE_PARAMETERS[kind]
    parameters = {}
    if isinstance(raw, dict):
        parameters = normalize_keys(raw)
    # Textbooks agree on the order of the parameters only for the bell.
    elif kind == "bell" and len(values := read_vector(raw)) == len(names):
        parameters = dict(zip(names, values, strict=True))
    usage = f"needs {{{', '.join(f'{name}: ...' for name in names)}}}."
    for name in parameters:
        if name not in names:
            message = f"is not a parameter of `{kind}`, which {usage}"
            raise InputError(message, (truncate_text(name),))
    if len(parameters) != len(names):
        raise InputError(usage)
    return tuple(_read_curve_parameter(name, parameters[name]) for name in names)


def _read_curve_parameter(name: str, raw: RawValue) -> Value:
    with prefix_error_key(name):
        number = read_number(raw)
        if name in ("sigma", "b") and number <= 0:
            raise InputError(f"must be above 0, but is {truncate_text(raw)}.")
        if name in ("a", "slope") and number == 0:
            raise InputError("must not be 0.")
        if name in ("sigma", "a"):
            _check_widths([number])
    return number

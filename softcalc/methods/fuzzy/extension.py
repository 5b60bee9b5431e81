"""The extension principle and fuzzy arithmetic: by elements if discrete, else by cuts."""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from softcalc.errors import InputError
from softcalc.fuzzy.curves.segments import IDENTITY_LINE
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    normalize_element,
    require_numeric_elements,
    to_element_value,
)
from softcalc.fuzzy.sets.formula_shapes import to_curve, trace_formula
from softcalc.fuzzy.sets.operations import describe_type, select_by_type
from softcalc.fuzzy.sets.shape_operations import (
    combine_shapes,
    compute_lower_envelope,
    compute_upper_envelope,
    subtract,
)
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.methods.fuzzy.cut_bounds import CutBounds, build_shape_from_bounds, compute_cut_bounds
from softcalc.methods.fuzzy.relations import check_pair_count
from softcalc.numeric.functions import maximum, minimum
from softcalc.numeric.numbers import ONE, ZERO, Scalar, Value
from softcalc.parsing.formulas.parser import Formula

ArithmeticOperand = DiscreteSet | Shape | Scalar

MAX_FORMULA_KNOTS = 30
ARITHMETIC_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "minimum": minimum,
    "maximum": maximum,
}


class Preimage(NamedTuple):
    """One element from each operand set, with their grades."""

    elements: tuple[Value, ...]
    grades: tuple[Value, ...]


def find_preimages(
    function: Callable[..., Value], sets: Sequence[DiscreteSet]
) -> dict[str, list[Preimage]]:
    """Map each value of `function`, in ascending order, to the arguments that produce it."""
    check_pair_count(4 * math.prod(len(operand.elements) for operand in sets))
    terms = [
        zip(require_numeric_elements(operand.elements, "arithmetic"), operand.grades, strict=True)
        for operand in sets
    ]
    preimages: dict[str, list[Preimage]] = {}
    for combination in itertools.product(*terms):
        xs, grades = zip(*combination, strict=True)
        try:
            preimages.setdefault(normalize_element(function(*xs)), []).append(Preimage(xs, grades))
        except ZeroDivisionError:
            if min(grades):
                raise InputError("divides by a set in which 0 has a grade above 0.") from None
    return {element: preimages[element] for element in sorted(preimages, key=to_element_value)}


def compute_extended_grade(*preimage_grades: Sequence[Value]) -> Value:
    """Return the max, over the preimages, of the min of each one's grades."""
    return maximum(*(minimum(*grades) for grades in preimage_grades))


def _extend_discrete(function: Callable[..., Value], sets: Sequence[DiscreteSet]) -> DiscreteSet:
    preimages = find_preimages(function, sets)
    if not preimages:
        raise InputError("has no value at any element.")
    grades = [
        compute_extended_grade(*(preimage.grades for preimage in group))
        for group in preimages.values()
    ]
    return DiscreteSet(tuple(preimages), np.array(grades, dtype=object))


def to_discrete_set(operand: ArithmeticOperand) -> DiscreteSet:
    """Convert a number to a singleton set. A discrete set is returned unchanged."""
    if isinstance(operand, DiscreteSet):
        return operand
    return DiscreteSet((normalize_element(operand),), np.array([ONE]))


def _to_shape(operand: ArithmeticOperand) -> Shape:
    if isinstance(operand, Shape):
        return operand
    return Shape((operand,), (ONE,), ())


def apply_arithmetic(name: str, *operands: ArithmeticOperand) -> DiscreteSet | Shape:
    """Apply ARITHMETIC_FUNCTIONS[name] to two sets of one type, or to a set and a number."""
    set_types = {type(operand) for operand in operands if isinstance(operand, DiscreteSet | Shape)}
    if len(set_types) != 1:
        actual = " and ".join(map(describe_type, operands))
        raise InputError(f"needs discrete sets or shapes, all of one kind, but has {actual}.")
    if DiscreteSet in set_types:
        return _extend_discrete(ARITHMETIC_FUNCTIONS[name], list(map(to_discrete_set, operands)))
    shapes = map(_to_shape, operands)
    number_types = tuple(
        type(x).__name__ for shape in shapes for x in (*shape.knots, *shape.grades)
    )
    return _apply_to_shapes(name, operands, number_types)


@functools.lru_cache(maxsize=64)
def _apply_to_shapes(
    name: str, operands: tuple[ArithmeticOperand, ...], number_types: tuple[str, ...]
) -> Shape:
    """Cache the result for replays. `number_types` separates equal floats and Fractions."""
    candidates = _list_arithmetic_bounds(name, *map(_to_shape, operands))
    return _build_result_shape(candidates, select_by_type(operands, Shape))


def _list_arithmetic_bounds(name: str, left: Shape, right: Shape) -> list[Shape]:
    """Apply the function to each of the four pairs of cut bounds, as in interval arithmetic."""
    max_alpha = min(left.height, right.height)
    left_bounds = compute_cut_bounds(left, max_alpha)
    right_bounds = compute_cut_bounds(right, max_alpha)
    if name == "divide" and right_bounds.lower.grades[0] <= 0 <= right_bounds.upper.grades[0]:
        raise InputError("divides by a shape whose 0-cut includes 0, so the result is unbounded.")
    switch = subtract if name in ("minimum", "maximum") else None
    pairs = list(itertools.product(left_bounds, right_bounds))
    is_nonnegative = min(left_bounds.lower.grades[0], right_bounds.lower.grades[0]) >= 0
    if name == "add" or (name == "multiply" and is_nonnegative):
        # The function increases with both operands, so the mixed pairs are never extreme.
        pairs = [pairs[0], pairs[-1]]
    return [combine_shapes(ARITHMETIC_FUNCTIONS[name], pair, switch) for pair in pairs]


def extend_formula(fuzzy_set: DiscreteSet | Shape, formula: Formula) -> DiscreteSet | Shape:
    """Return the image of `fuzzy_set` under `formula`."""
    if isinstance(fuzzy_set, DiscreteSet):
        return _extend_discrete(to_curve(formula), [fuzzy_set])
    return _build_result_shape(_list_image_bounds(fuzzy_set, formula), [fuzzy_set])


def _list_image_bounds(shape: Shape, formula: Formula) -> list[Shape]:
    """List the candidates for the extremes of `formula` on a cut: its ends and critical points."""
    lower, upper = compute_cut_bounds(shape, shape.height)
    low, high = lower.grades[0], upper.grades[0]
    critical_points = trace_formula(formula, low, high).knots if low < high else (low,)
    if len(critical_points) > MAX_FORMULA_KNOTS:
        raise InputError(
            f"has a formula with {len(critical_points)} turning points, corners and ends on the "
            f"shape's support, but the limit is {MAX_FORMULA_KNOTS}."
        )
    # This second operand only adds a knot at each α where a critical point leaves the cut.
    alphas = tuple(sorted({ZERO, shape.height, *map(shape, critical_points)}))
    knot_source = Shape(alphas, alphas, (IDENTITY_LINE,) * (len(alphas) - 1))
    curve = to_curve(formula)
    candidates = []
    for x in critical_points:
        constant = Shape.from_corners([(ZERO, x), (shape.height, x)])
        clamped = compute_lower_envelope(compute_upper_envelope(lower, constant), upper)
        candidates.append(combine_shapes(lambda x, _: curve(x), [clamped, knot_source]))
    return candidates


def _build_result_shape(candidates: list[Shape], operands: list[Shape]) -> Shape:
    """Build the shape whose cuts span `candidates`.

    Its range includes those of `operands`, so that its complement is 1 there.
    """
    bounds = CutBounds(compute_lower_envelope(*candidates), compute_upper_envelope(*candidates))
    result = build_shape_from_bounds(bounds)
    shapes = [result, *operands]
    return result.with_range(
        min(shape.low for shape in shapes), max(shape.high for shape in shapes)
    )

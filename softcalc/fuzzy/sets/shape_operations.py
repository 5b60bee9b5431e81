"""Pointwise combinations of shapes: envelopes, clipping and scaling."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from softcalc.fuzzy.curves.extended_floats import Extended
from softcalc.fuzzy.curves.precise_grades import are_identical, convert_grade
from softcalc.fuzzy.curves.programs import Dual, compile_function
from softcalc.fuzzy.curves.segments import (
    Line,
    Segment,
    create_multiplier,
    filter_interior_points,
    find_crossings,
    infer_segment,
    list_probe_points,
)
from softcalc.fuzzy.sets.shapes import Piece, Shape, split_at_extrema
from softcalc.numeric.functions import maximum, minimum
from softcalc.numeric.numbers import Value


def combine_shapes(
    operation: Callable[..., Value],
    shapes: Sequence[Shape],
    switch: Callable[..., Value] | None = None,
    is_monotonic: bool = False,
) -> Shape:
    """Apply `operation` pointwise to the grades of `shapes`.

    `switch` takes the same grades, and changes sign where `operation` has a corner.
    `is_monotonic` states that a unary `operation` adds no extremum, which skips the search for one.
    """

    def compute_grade(x: Value) -> Value:
        """Apply `operation` to the grades of `shapes` at `x`."""
        return operation(*(shape(x) for shape in shapes))

    knots = merge_knots(shapes)
    if len(knots) == 1:
        return Shape((knots[0],), (compute_grade(knots[0]),), ())
    pieces: list[Piece] = []
    previous_operands: list[Segment] = []
    for low, high in itertools.pairwise(knots):
        middle = (low + high) / 2
        operands = [shape.get_segment_after(middle) for shape in shapes]
        crossings = []
        if switch:
            crossings = find_crossings(_compose_segments(switch, operands, low, high), low, high)
        for start, end in itertools.pairwise([low, *crossings, high]):
            # A curve that continues through a knot is reused, so that it is printed once.
            if operands == previous_operands and not switch and pieces[-1].segment not in operands:
                segment = pieces[-1].segment
            else:
                segment = _compose_segments(operation, operands, start, end)
            # An operand is already monotonic between the knots.
            if is_monotonic or segment in operands:
                pieces.append(Piece(start, end, segment))
            else:
                pieces += split_at_extrema(start, end, segment)
        previous_operands = operands
    source = _compose_precise_source(operation, shapes)
    return replace(Shape.from_pieces(pieces, compute_grade), precise_source=source).simplify()


def _compose_precise_source(
    operation: Callable[..., Value], shapes: Sequence[Shape]
) -> Callable[[Value], Extended] | None:
    if not any(shape.needs_precision for shape in shapes):
        return None

    @cache
    def get_precise_grade(x: Value) -> Extended:
        """Apply `operation` to the precise grades of `shapes` at `x`."""
        program = compile_function(operation, len(shapes))
        if program is None:
            return convert_grade(operation(*(shape(x) for shape in shapes)))
        return program.evaluate(*(Dual(shape.get_precise_grade(x)) for shape in shapes)).value

    return get_precise_grade


def merge_knots(shapes: Iterable[Shape]) -> list[Value]:
    """Return the distinct knots of all `shapes` in ascending order."""
    knots = [x for shape in shapes for x in shape.knots]
    low, high = min(knots), max(knots)
    if low < high:
        return [low, *filter_interior_points(knots, low, high), high]
    return [low]


def _compose_segments(
    operation: Callable[..., Value], operands: Sequence[Segment], low: Value, high: Value
) -> Segment:
    # A union of many polylines needs only these two cases, which are solved without probing.
    match operands:
        case [Line() as f, Line() as g] if operation is subtract:
            return Line(f.slope - g.slope, f.intercept - g.intercept)
        case [Line() as f, Line() as g] if operation in (minimum, maximum):
            middle = (low + high) / 2
            grade = f(middle)
            return f if operation(grade, g(middle)) == grade else g
    return _infer_composition(operation, operands, low, high)


def _infer_composition(
    operation: Callable[..., Value], operands: Sequence[Segment], low: Value, high: Value
) -> Segment:
    """Return the operand that `operation` equals from `low` to `high`, or else a new segment."""

    def evaluate(x: Value) -> Value:
        """Apply `operation` to the values of `operands` at `x`."""
        return operation(*(operand(x) for operand in operands))

    xs = list_probe_points(low, high)
    rows = [list(map(operand, xs)) for operand in operands]
    ys = list(map(operation, *rows))
    candidates = [operand for operand, row in zip(operands, rows, strict=True) if row == ys]
    are_lines = all(isinstance(operand, Line) for operand in operands)
    if operation in (minimum, maximum) and len(candidates) == 1:
        return candidates[0]
    for candidate in sorted(candidates, key=lambda segment: isinstance(segment, Line)):
        if are_lines or are_identical(evaluate, candidate, xs):
            return candidate
    if are_lines and isinstance(ys[0], float):
        return infer_segment(evaluate, low, high, 1e-14 * max(1, *map(abs, ys)))
    return infer_segment(evaluate, low, high)


def subtract(a: Value, b: Value) -> Value:
    """Return a - b, the `switch` of min and max."""
    return a - b


def compute_lower_envelope(*shapes: Shape) -> Shape:
    """Return the pointwise minimum of `shapes`."""
    return _compute_envelope(minimum, shapes)


def compute_upper_envelope(*shapes: Shape) -> Shape:
    """Return the pointwise maximum of `shapes`."""
    return _compute_envelope(maximum, shapes)


def _compute_envelope(operation: Callable[..., Value], shapes: Sequence[Shape]) -> Shape:
    """Reduce `shapes` by divide and conquer, in O(n log n) time."""
    if len(shapes) == 1:
        return shapes[0]
    middle = len(shapes) // 2
    halves = [_compute_envelope(operation, half) for half in (shapes[:middle], shapes[middle:])]
    return combine_shapes(operation, halves, subtract)


def clip_shape(shape: Shape, level: Value) -> Shape:
    """Return min(shape, level)."""
    if level == 1:
        return shape
    ceiling = Shape.from_corners([(shape.low, level), (shape.high, level)])
    return compute_lower_envelope(shape, ceiling)


def scale_shape(shape: Shape, factor: Value) -> Shape:
    """Return `shape` with each grade multiplied by `factor`."""
    if factor == 1:
        return shape
    if shape.needs_precision:
        return combine_shapes(create_multiplier(factor), [shape])
    lines = [segment.scale(factor) for segment in shape.segments if isinstance(segment, Line)]
    return Shape(shape.knots, tuple(factor * y for y in shape.grades), tuple(lines)).simplify()

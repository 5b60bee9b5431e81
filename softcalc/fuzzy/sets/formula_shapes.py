"""Conversion of a formula to a shape, whose corners are located from the syntax tree."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from softcalc.errors import InputError, truncate_text
from softcalc.fuzzy.curves import segments
from softcalc.fuzzy.curves.segments import Curve, find_steep_points
from softcalc.fuzzy.numerics import FLOAT_TOLERANCE
from softcalc.fuzzy.sets.shapes import Piece, Shape, split_at_extrema
from softcalc.numeric.functions import sin
from softcalc.numeric.numbers import ZERO, NumberFormat, Value, to_exact
from softcalc.parsing.formulas.parser import Formula, Node

MAX_CORNERS = 1_000
# A larger grade is never the rounding error of a 0, and a larger change is a discontinuity.
_MAX_ROOT_RESIDUAL = 1e-6
# The relative rounding error of an evaluation: a few dozen units in the last place.
_ROUNDING_ERROR = 1e-14


def to_curve(formula: Formula) -> Curve:
    """Convert a formula of at most one variable to a curve."""
    return Curve(lambda x: formula(dict.fromkeys(formula.variables, x)))


def evaluate_grade(curve: Curve | Shape, x: Value) -> Value:
    """Return `curve` at `x`: a fraction if it is exact or rounds a simple one, else a float64.

    sin(π) is 0, but the tail of a Gaussian stays positive however small it is.
    """
    grade = curve(x)
    if not isinstance(grade, float):
        return grade
    if abs(grade) <= _MAX_ROOT_RESIDUAL and _is_root(curve, x, grade):
        return ZERO
    return segments.snap_to_fraction(grade, abs(grade), _ROUNDING_ERROR)


def _is_root(curve: Curve | Shape, x: Value, grade: float) -> bool:
    """Return whether the rounding error of `x` alone changes `curve` by more than `grade`."""
    offset = _ROUNDING_ERROR * max(abs(float(x)), 1)
    for neighbor in (float(x) - offset, float(x) + offset):
        # The formula may be undefined on one side of `x`.
        with contextlib.suppress(InputError):
            if abs(grade) < abs(curve(np.float64(neighbor)) - grade) <= _MAX_ROOT_RESIDUAL:
                return True
    return False


def trace_formula(formula: Formula, low: Value, high: Value) -> Shape:
    """Split `formula` into pieces on [low, high], with a knot at each extremum and corner."""
    curve = to_curve(formula)
    pieces: list[Piece] = []
    for start, end in itertools.pairwise([low, *_find_corners(formula, low, high), high]):
        tree = _substitute_steps(formula, formula.tree, (start + end) / 2)
        branch = curve if tree == formula.tree else to_curve(replace(formula, tree=tree))
        pieces += split_at_extrema(start, end, segments.infer_segment(branch.function, start, end))
    return Shape.from_pieces(pieces, curve).simplify()


def build_formula_shape(formula: Formula, low: Value, high: Value) -> Shape:
    """Build a membership function on [low, high]. Raise InputError for a grade outside [0, 1]."""
    shape = trace_formula(formula, low, high)
    for x, grade in shape.corners:
        if not -FLOAT_TOLERANCE <= grade <= 1 + FLOAT_TOLERANCE:
            grade_text, x_text = map(NumberFormat().format_number, (grade, x))
            raise InputError(
                f"`{truncate_text(formula.text)}` is {grade_text} at {x_text}, but a "
                "grade lies in [0, 1]. Narrow the range, or write max(0, min(1, ...))."
            )
    return _split_at_steep_points(shape)


def _substitute_steps(formula: Formula, node: Node, x: Value) -> Node:
    """Replace each step function by its value at `x`, so that a piece is continuous at its ends."""
    if node.kind in ("sign", "floor", "ceil"):
        return Node("number", (to_exact(to_curve(replace(formula, tree=node))(x)),))
    children = [
        _substitute_steps(formula, child, x) if isinstance(child, Node) else child
        for child in node.parts
    ]
    return Node(node.kind, tuple(children))


def _split_at_steep_points(shape: Shape) -> Shape:
    pieces = [
        Piece(start, end, segment)
        for low, high, segment in shape.pieces
        for start, end in itertools.pairwise([low, *find_steep_points(segment, low, high), high])
    ]
    return Shape.from_pieces(pieces, shape)


def _find_corners(formula: Formula, low: Value, high: Value) -> list[Value]:
    """Find each x at which a min, max, absolute value or step function changes branch."""
    corners: list[Value] = []
    for tree, switches_at_integers in _iter_switches(formula.tree):
        curve = to_curve(Formula(formula.text, tree, formula.variables))
        function = _map_integers_to_roots(curve) if switches_at_integers else curve.function
        for start, end in itertools.pairwise([low, *corners, high]):
            segment = segments.infer_segment(function, start, end)
            corners += segments.find_precise_roots(segment, start, end)
        corners = segments.filter_interior_points(corners, low, high)
        if len(corners) > MAX_CORNERS:
            raise InputError(f"has over {MAX_CORNERS:,} corners, the limit.")
    return corners


def _map_integers_to_roots(curve: Curve) -> segments.Function:
    return lambda x: sin(np.pi * curve(x))


def _iter_switches(node: Node) -> Iterator[tuple[Node, bool]]:
    """Yield each expression that selects a branch, and whether it does so at integers or at 0.

    The innermost comes first, so that each is smooth between the corners found before it.
    """
    children = [child for child in node.parts if isinstance(child, Node)]
    for child in children:
        yield from _iter_switches(child)
    if node.kind in ("min", "max"):
        for left, right in itertools.combinations(children, 2):
            yield Node("chain", (left, "-", right)), False
    elif node.kind in ("abs", "sign", "floor", "ceil"):
        yield children[0], node.kind in ("floor", "ceil")

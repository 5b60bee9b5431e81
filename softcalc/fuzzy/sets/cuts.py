"""Alpha-cuts of fuzzy sets, and the features defined by them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import field, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from softcalc.errors import InputError
from softcalc.fuzzy.curves.extended_floats import Extended
from softcalc.fuzzy.curves.precise_grades import compare_grades, convert_grade, evaluate_segment
from softcalc.fuzzy.curves.segments import ZERO_LINE, Curve, Line, bind_constants, find_crossings
from softcalc.fuzzy.numerics import FLOAT_TOLERANCE, NEAR_TIE_TOLERANCE
from softcalc.fuzzy.sets.discrete import DiscreteSet, Elements, Relation
from softcalc.fuzzy.sets.shapes import Piece, Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import HALF, ONE, ZERO, Array, Value, apply_elementwise, to_exact

FuzzySet = DiscreteSet | Relation | Shape
# The level immediately above 0, whose cut is the support.
ZERO_PLUS = "0+"
DEFAULT_LEVELS = [Fraction(quarter, 4) for quarter in range(5)]


@immutable
class DiscreteCut:
    """A cut of a discrete set. `source.default_grade` is 1 if it contains unlisted elements."""

    elements: Elements
    source: DiscreteSet = field(compare=False)

    def to_fuzzy_set(self) -> DiscreteSet:
        """Return the indicator function on the elements of `source`."""
        members = DiscreteSet(self.elements, to_exact([1] * len(self.elements)))
        elements = tuple(dict.fromkeys((*self.source.elements, *self.elements)))
        return replace(members.with_elements(elements), default_grade=self.source.default_grade)


@immutable
class RelationCut:
    """A cut of a relation, as rows of 0 and 1."""

    rows: tuple[tuple[int, ...], ...]
    source: Relation = field(compare=False)

    def to_fuzzy_set(self) -> Relation:
        """Return the indicator matrix with the labels of `source`, whose size it must have."""
        grades = to_exact(list(map(list, self.rows)))
        if grades.shape != self.source.grades.shape:
            row_count, column_count = self.source.grades.shape
            raise InputError(f"needs a {row_count} × {column_count} cut, the size of its relation.")
        return replace(self.source, grades=grades)


class Interval(NamedTuple):
    """An interval of the real line, closed by default."""

    low: Value
    high: Value
    low_open: bool = False
    high_open: bool = False


@immutable
class IntervalCut:
    """A cut of a shape. With `are_points`, each interval is a point and prints as a number."""

    intervals: tuple[Interval, ...]
    source: Shape = field(compare=False)
    are_points: bool = False

    def to_fuzzy_set(self) -> Shape:
        """Return the indicator function on the range of `source`."""
        bounds = [x for interval in self.intervals for x in (interval.low, interval.high)]
        knots = tuple(sorted({self.source.low, self.source.high, *bounds}))
        midpoints = [(low + high) / 2 for low, high in itertools.pairwise(knots)]
        lines = tuple(Line(ZERO, self._get_grade(x)) for x in midpoints)
        return Shape(knots, tuple(map(self._get_grade, knots)), lines, self.source.default_grade)

    def _get_grade(self, x: Value) -> Value:
        for low, high, low_open, high_open in self.intervals:
            if low < x < high or (x == low and not low_open) or (x == high and not high_open):
                return ONE
        return ZERO


Cut = DiscreteCut | RelationCut | IntervalCut


def _compare_to_alpha(
    grade: Value, alpha: Value, get_precise_grade: Callable[[], Extended] | None = None
) -> int:
    """Return the sign of grade - alpha. `get_precise_grade` decides a near tie on a curve."""
    if get_precise_grade and abs(grade - alpha) <= NEAR_TIE_TOLERANCE:
        return int(compare_grades(get_precise_grade(), convert_grade(alpha))[0])
    if isinstance(grade, float) and abs(grade - alpha) <= FLOAT_TOLERANCE * alpha:
        return 0
    return int(grade > alpha) - int(grade < alpha)


def _compare_knots(shape: Shape, alpha: Value) -> list[tuple[Value, int]]:
    """Return each knot with the sign of its grade - alpha."""
    signs = []
    for x, grade in zip(shape.knots, shape.grades, strict=True):
        refine = partial(shape.get_precise_grade, x) if shape.needs_precision else None
        signs.append((x, _compare_to_alpha(grade, alpha, refine)))
    return signs


def _compare_ends(piece: Piece, alpha: Value) -> list[int]:
    """Return the sign of grade - alpha at the left and the right end of `piece`."""
    if isinstance(piece.segment, Line):
        return [_compare_to_alpha(grade, alpha) for grade in piece.end_grades]
    return [
        _compare_to_alpha(grade, alpha, partial(evaluate_segment, piece.segment, x))
        for x, grade in zip(piece.bounds, piece.end_grades, strict=True)
    ]


def _solve_for_alpha(piece: Piece, alpha: Value) -> Value:
    """Return the x at which `piece` crosses `alpha`, also where its slope is nearly 0."""
    low, high, segment = piece
    if isinstance(segment, Curve) and not segment.inverse and segment.program:
        excess = Curve(bind_constants(lambda x, level: segment(x) - level, alpha))
        if crossings := find_crossings(excess, low, high):
            return crossings[0]
    return piece.solve_for_grade(alpha)


def _is_in_cut(grade: Value, alpha: Value, is_strong: bool) -> bool:
    return _compare_to_alpha(grade, alpha) >= int(is_strong)


def _select_by_mask(fuzzy_set: DiscreteSet | Relation, mask: Array) -> DiscreteCut | RelationCut:
    if isinstance(fuzzy_set, Relation):
        return RelationCut(tuple(map(tuple, mask.astype(int).tolist())), fuzzy_set)
    return DiscreteCut(tuple(itertools.compress(fuzzy_set.elements, mask)), fuzzy_set)


def _cut_set(fuzzy_set: FuzzySet, alpha: Value, is_strong: bool) -> Cut:
    # The 0-cut of a shape is the closure of its support, not the whole range.
    is_closed_support = isinstance(fuzzy_set, Shape) and alpha == 0 and not is_strong
    excludes_alpha = is_strong or is_closed_support
    if not isinstance(fuzzy_set, Relation):
        default_grade = Fraction(_is_in_cut(fuzzy_set.default_grade, alpha, excludes_alpha))
        if default_grade != fuzzy_set.default_grade:
            fuzzy_set = replace(fuzzy_set, default_grade=default_grade)
    if not isinstance(fuzzy_set, Shape):
        mask = apply_elementwise(_is_in_cut, fuzzy_set.grades, alpha, is_strong)
        return _select_by_mask(fuzzy_set, mask)
    min_sign = int(excludes_alpha)
    intervals = [Interval(x, x) for x, sign in _compare_knots(fuzzy_set, alpha) if sign >= min_sign]
    for piece in fuzzy_set.pieces:
        if not is_closed_support:
            intervals += _cut_piece(piece, alpha, is_strong)
        elif piece.segment != ZERO_LINE:
            intervals.append(Interval(piece.low, piece.high))
    return IntervalCut(merge_intervals(intervals), fuzzy_set)


def _cut_piece(piece: Piece, alpha: Value, is_strong: bool) -> list[Interval]:
    """Return the part of the interior of `piece` that is in the cut: at most one interval."""
    interior = Interval(piece.low, piece.high, low_open=True, high_open=True)
    if alpha == 0 and (isinstance(piece.segment, Curve) or piece.segment.slope):
        return [interior]
    left, right = _compare_ends(piece, alpha)
    if left == right == 0 and is_strong:
        return []
    if min(left, right) >= 0:
        return [interior]
    if max(left, right) <= 0:
        return []
    x = _solve_for_alpha(piece, alpha)
    if left < right:
        return [interior._replace(low=x, low_open=is_strong)]
    return [interior._replace(high=x, high_open=is_strong)]


def _are_separated(left: Interval, right: Interval) -> bool:
    return right.low > left.high or (right.low == left.high and right.low_open and left.high_open)


def merge_intervals(intervals: Sequence[Interval]) -> tuple[Interval, ...]:
    """Return the union of `intervals` as disjoint intervals in ascending order."""
    merged: list[Interval] = []
    for interval in sorted(intervals, key=lambda interval: (interval.low, interval.low_open)):
        if not merged or _are_separated(merged[-1], interval):
            merged.append(interval)
        elif (interval.high, not interval.high_open) > (merged[-1].high, not merged[-1].high_open):
            merged[-1] = merged[-1]._replace(high=interval.high, high_open=interval.high_open)
    return tuple(merged)


def to_numeric_level(alpha: Value) -> Value:
    """Convert ZERO_PLUS to 0. Any other level is returned unchanged."""
    if alpha == ZERO_PLUS:
        return ZERO
    return alpha


def compute_cut(fuzzy_set: FuzzySet, alpha: Value) -> Cut:
    """Return the crisp set {x: μ(x) ≥ alpha}."""
    return _cut_set(fuzzy_set, to_numeric_level(alpha), is_strong=bool(alpha == ZERO_PLUS))


def compute_strong_cut(fuzzy_set: FuzzySet, alpha: Value) -> Cut:
    """Return the crisp set {x: μ(x) > alpha}."""
    return _cut_set(fuzzy_set, to_numeric_level(alpha), is_strong=True)


def compute_support(fuzzy_set: FuzzySet) -> Cut:
    """Return the crisp set {x: μ(x) > 0}."""
    return _cut_set(fuzzy_set, ZERO, is_strong=True)


def compute_core(fuzzy_set: FuzzySet) -> Cut:
    """Return the crisp set {x: μ(x) = 1}."""
    return _cut_set(fuzzy_set, ONE, is_strong=False)


def compute_height(fuzzy_set: FuzzySet) -> Value:
    """Return the greatest grade."""
    if isinstance(fuzzy_set, Shape):
        return fuzzy_set.height
    return fuzzy_set.grades.max()


def compute_cardinality(fuzzy_set: FuzzySet) -> Value:
    """Return the sum of the grades, or the area of a shape."""
    if isinstance(fuzzy_set, Shape):
        return fuzzy_set.integrate()[0]
    return fuzzy_set.grades.sum()


def find_crossover_points(fuzzy_set: FuzzySet) -> Cut:
    """Find the points of grade 1/2. A plateau at 1/2 contributes its two ends."""
    if not isinstance(fuzzy_set, Shape):
        return _select_by_mask(fuzzy_set, abs(fuzzy_set.grades - HALF) <= FLOAT_TOLERANCE)
    xs = [x for x, sign in _compare_knots(fuzzy_set, HALF) if sign == 0]
    for piece in fuzzy_set.pieces:
        signs = _compare_ends(piece, HALF)
        xs += [x for x, sign in zip(piece.bounds, signs, strict=True) if sign == 0]
        if signs[0] * signs[1] < 0:
            xs.append(_solve_for_alpha(piece, HALF))
    return IntervalCut(tuple(Interval(x, x) for x in sorted(set(xs))), fuzzy_set, are_points=True)

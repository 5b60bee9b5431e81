"""Piecewise membership functions on an interval of the real line."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from softcalc.fuzzy.curves.extended_floats import Extended
from softcalc.fuzzy.curves.precise_grades import convert_grade, evaluate_segment
from softcalc.fuzzy.curves.segments import (
    ZERO_LINE,
    Curve,
    Line,
    Segment,
    bisect_roots,
    compute_trapezoid_area,
    compute_trapezoid_moment,
    create_horizontal_line,
    find_extrema,
    integrate_numerically,
    snap_to_fraction,
)
from softcalc.fuzzy.numerics import are_different, is_float_array, sum_with_cancellation
from softcalc.immutable import immutable
from softcalc.numeric.functions import maximum, minimum
from softcalc.numeric.numbers import ZERO, Array, Value, apply_elementwise
from softcalc.numeric.tracing import Expression

# A point (x, grade).
Corner = tuple[Value, Value]
# The function name that a traced formula uses for an inverse with no closed form.
NUMERICAL_INVERSE = "inverse"


class Piece(NamedTuple):
    """A segment that is monotonic between the knots `low` and `high`."""

    low: Value
    high: Value
    segment: Segment

    @property
    def bounds(self) -> tuple[Value, Value]:
        """The pair (low, high)."""
        return self.low, self.high

    @property
    def end_grades(self) -> tuple[Value, Value]:
        """The segment's grades at `low` and `high`."""
        return self.segment(self.low), self.segment(self.high)

    @property
    def is_sloping(self) -> bool:
        """Whether the grades at the two ends differ."""
        left, right = self.end_grades
        return bool(left != right)

    def solve_for_grade(self, grade: Value) -> Value:
        """Return the x at which a sloping piece has `grade`; the nearer end if there is none."""
        inverse = self.segment.inverse
        if isinstance(grade, Expression):
            if inverse:
                return inverse(grade)
            return Expression("call", (NUMERICAL_INVERSE, grade), None)
        left, right = self.end_grades
        grade = minimum(maximum(grade, min(left, right)), max(left, right))
        if isinstance(grade, np.ndarray) and grade.dtype.hasobject:
            return apply_elementwise(self.solve_for_grade, grade)
        if not is_float_array(grade) and grade in (left, right):
            return self.low if grade == left else self.high
        if inverse:
            with np.errstate(over="ignore"):
                return minimum(maximum(inverse(grade), self.low), self.high)
        if is_float_array(grade):
            return _bisect_grades(self, grade)
        return snap_to_fraction(_bisect_grade(self, float(grade)), self.high - self.low)

    def integrate(self) -> tuple[Value, Value]:
        """Return the area and the moment about 0, which are exact for a line."""
        if isinstance(self.segment, Line):
            trapezoid = (self.low, self.high, *self.end_grades)
            return compute_trapezoid_area(*trapezoid), compute_trapezoid_moment(*trapezoid)
        low, high = np.array([[float(self.low)], [float(self.high)]])
        area, moment = integrate_numerically(self.segment, low, high)
        return area[0], moment[0]


@immutable
class Shape:
    """A membership function: a grade at each knot, and a segment between adjacent knots.

    Each knot has its own grade, so a vertical side or a singleton needs no special case. Outside
    the knots the grade is `default_grade`. For a shape derived from curves, `precise_source`
    gives the grade at a knot in extended arithmetic.
    """

    knots: tuple[Value, ...]
    grades: tuple[Value, ...]
    segments: tuple[Segment, ...]
    default_grade: Value = ZERO
    precise_source: Callable[[Value], Extended] | None = field(default=None, compare=False)

    @classmethod
    def from_corners(cls, corners: Sequence[Corner]) -> "Shape":
        """Create the polyline through sorted `corners`. A vertical side takes its highest grade."""
        groups = itertools.groupby(corners, lambda corner: corner[0])
        grades = {x: max(grade for _, grade in group) for x, group in groups}
        lines = [Line.from_points(*a, *b) for a, b in itertools.pairwise(corners) if a[0] < b[0]]
        return cls(tuple(grades), tuple(grades.values()), tuple(lines))

    @classmethod
    def from_pieces(cls, pieces: Sequence[Piece], get_grade: Callable[[Value], Value]) -> "Shape":
        """Create a shape from adjacent pieces. `get_grade` gives the grade at each knot."""
        knots = (*(piece.low for piece in pieces), pieces[-1].high)
        return cls(knots, tuple(map(get_grade, knots)), tuple(piece.segment for piece in pieces))

    @property
    def low(self) -> Value:
        """The first knot."""
        return self.knots[0]

    @property
    def high(self) -> Value:
        """The last knot."""
        return self.knots[-1]

    @cached_property
    def pieces(self) -> list[Piece]:
        """The monotonic piece between each two adjacent knots."""
        return list(map(Piece, self.knots, self.knots[1:], self.segments))

    @cached_property
    def is_straight(self) -> bool:
        """Whether every segment is a line."""
        return all(isinstance(segment, Line) for segment in self.segments)

    @property
    def needs_precision(self) -> bool:
        """Whether a float grade may have saturated or underflowed."""
        return bool(self.precise_source) or not self.is_straight

    def get_precise_grade(self, x: Value) -> Extended:
        """Return the grade at `x` in extended arithmetic."""
        index = bisect.bisect_left(self.knots, x)
        if x not in self.knots[index : index + 1]:
            return evaluate_segment(self.get_segment_after(x), x)
        if self.precise_source:
            return self.precise_source(x)
        for segment in self.segments[max(index - 1, 0) : index + 1]:
            if isinstance(segment, Curve) and not are_different(segment(x), self.grades[index]):
                return evaluate_segment(segment, x)
        return convert_grade(self.grades[index])

    @cached_property
    def is_exact(self) -> bool:
        """Whether the shape is a polyline with no float among its corners."""
        return self.is_straight and not any(isinstance(x, float) for xy in self.corners for x in xy)

    @cached_property
    def height(self) -> Value:
        """The supremum: a knot's grade, unless a piece is clearly higher at an open end."""
        highest = max(self.grades)
        limits = [grade for piece in self.pieces for grade in piece.end_grades]
        return max([highest, *(y for y in limits if y > highest and are_different(y, highest))])

    @property
    def is_singletons(self) -> bool:
        """Whether the grade is 0 everywhere except at knots."""
        return all(segment == ZERO_LINE for segment in self.segments)

    def get_segment_after(self, x: Value) -> Segment:
        """Return the segment that applies immediately to the right of `x`."""
        index = bisect.bisect_right(self.knots, x) - 1
        if 0 <= index < len(self.segments):
            return self.segments[index]
        return create_horizontal_line(self.default_grade)

    def get_piece(self, low: Value, high: Value) -> Piece:
        """Return the piece from `low` to `high`, which must lie within one segment."""
        return Piece(low, high, self.get_segment_after((low + high) / 2))

    def __call__(self, x: Value) -> Value:
        if is_float_array(x):
            return self._evaluate_floats(x)
        if isinstance(x, np.ndarray):
            return apply_elementwise(self, x)
        index = bisect.bisect_left(self.knots, x)
        if x in self.knots[index : index + 1]:
            return self.grades[index]
        return self.get_segment_after(x)(x)

    def _evaluate_floats(self, x: Array) -> Array:
        y = np.zeros(x.shape)
        for low, high, segment in self.pieces:
            if segment != ZERO_LINE:
                mask = (x > float(low)) & (x < float(high))
                y[mask] = segment(x[mask])
        for knot, grade in zip(self.knots, self.grades, strict=True):
            if grade:
                y[x == float(knot)] = float(grade)
        return y

    def with_range(self, low: Value, high: Value) -> "Shape":
        """Return this shape truncated, or padded with `default_grade`, to [low, high]."""
        if (low, high) == (self.low, self.high) and not self.default_grade:
            return self
        first = bisect.bisect_right(self.knots, low)
        last = bisect.bisect_left(self.knots, high)
        knots = (low, *self.knots[first:last], high) if low < high else (low,)
        segments = tuple(map(self.get_segment_after, knots[:-1]))
        source = self.get_precise_grade if self.needs_precision else None
        return Shape(knots, tuple(map(self, knots)), segments, precise_source=source)

    def simplify(self) -> "Shape":
        """Return this shape without the knots in the middle of a line. Curves keep theirs."""
        indexes = [0]
        for index, (left, right) in enumerate(itertools.pairwise(self.segments), 1):
            is_same_line = isinstance(left, Line) and left == right
            if not is_same_line or are_different(self.grades[index], left(self.knots[index])):
                indexes.append(index)
        if len(indexes) >= len(self.segments):
            return self
        segments = tuple(self.segments[index] for index in indexes)
        indexes.append(len(self.segments))
        knots = tuple(self.knots[index] for index in indexes)
        grades = tuple(self.grades[index] for index in indexes)
        return Shape(knots, grades, segments, precise_source=self.precise_source)

    @cached_property
    def merged_pieces(self) -> list[Piece]:
        """One piece per formula, for display. These pieces need not be monotonic."""
        merged: list[Piece] = []
        for piece in self.pieces:
            is_same_segment = merged and merged[-1].segment == piece.segment
            if is_same_segment and not are_different(self(piece.low), piece.end_grades[0]):
                merged[-1] = merged[-1]._replace(high=piece.high)
            else:
                merged.append(piece)
        return merged

    @cached_property
    def nonzero_pieces(self) -> list[Piece]:
        """The merged pieces that have an area."""
        return [piece for piece in self.merged_pieces if piece.segment != ZERO_LINE]

    def list_rise_flags(self) -> list[bool]:
        """Return, for each change of grade from left to right, whether it is an increase."""
        grades = [grade for _, grade in self.corners]
        return [b > a for a, b in itertools.pairwise(grades) if are_different(a, b)]

    def trim(self) -> "Shape":
        """Return this shape without the intervals of grade 0 at either end."""
        xs = [x for x, grade in zip(self.knots, self.grades, strict=True) if grade]
        xs += [x for piece in self.pieces if piece.segment != ZERO_LINE for x in piece.bounds]
        if not xs:
            return self
        return self.with_range(min(xs), max(xs))

    @cached_property
    def corners(self) -> list[Corner]:
        """The outline from left to right, with a corner at each end of a vertical side."""
        points = []
        for piece, grade in zip(self.pieces, self.grades[1:], strict=True):
            points += [*zip(piece.bounds, piece.end_grades, strict=True), (piece.high, grade)]
        corners = [(self.low, self.grades[0])]
        for x, y in points:
            if x != corners[-1][0] or are_different(y, corners[-1][1]):
                corners.append((x, y))
        return corners

    @cached_property
    def _piece_integrals(self) -> list[tuple[Value, Value]]:
        return [piece.integrate() for piece in self.pieces]

    def integrate(self, low: Value = None, high: Value = None) -> tuple[Value, Value]:
        """Return the area and the moment about 0 from `low` to `high`, by default of the whole."""
        if low is None:
            low, high = self.low, self.high
        first = bisect.bisect_left(self.knots, low)
        last = bisect.bisect_left(self.knots, high)
        if (*self.knots[first : first + 1], *self.knots[last : last + 1]) == (low, high):
            integrals = self._piece_integrals[first:last]
        else:
            integrals = self.with_range(low, high)._piece_integrals
        areas, moments = np.array([(ZERO, ZERO), *integrals], object).T
        return areas.sum(), sum_with_cancellation(moments)


def _bisect_grades(piece: Piece, grades: Array) -> Array:
    targets = np.atleast_1d(grades)
    lows, highs = (np.full(targets.shape, float(end)) for end in piece.bounds)
    return bisect_roots(lambda x: piece.segment(x) - targets, lows, highs)


@lru_cache(maxsize=1024)
def _bisect_grade(piece: Piece, grade: float) -> float:
    """Cache the root, since arithmetic on cuts probes each bound at the same grades repeatedly."""
    return _bisect_grades(piece, np.array([grade]))[0]


def split_at_extrema(low: Value, high: Value, segment: Segment) -> list[Piece]:
    """Split a smooth segment into monotonic pieces."""
    knots = [low, *find_extrema(segment, low, high), high]
    return [Piece(start, end, segment) for start, end in itertools.pairwise(knots)]

"""The outline of a union of sets, with the area and moment under each of its segments."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from softcalc.fuzzy.curves import segments
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array


class _CurvedSegments(NamedTuple):
    mask: Array
    areas: Array
    moments: Array


@immutable
class Outline:
    """Vertices (x, y) from left to right, possibly repeated, with a column per input point."""

    x: Array
    y: Array
    # Maps x values and their column indexes to grades. None if all segments are straight.
    curve: Callable[[Array, Array], Array] | None = None
    # Whether each segment is monotonic, so that one with equal end grades is flat.
    is_monotonic: bool = True

    @classmethod
    def from_shape(cls, shape: Shape) -> "Outline":
        """Build a single-column outline from the corners of `shape`."""
        corners = shape.corners
        if len(corners) < 2:
            corners = corners * 2
        x, y = np.array(corners, object if shape.is_exact else float).T[:, :, None]
        if shape.is_straight:
            return cls(x, y)
        return cls(x, y, lambda x, _: shape(x))

    def integrate(self, low: Array, high: Array, columns: Array) -> tuple[Array, Array]:
        """Return the areas and moments under `curve` from `low` to `high` in `columns`."""
        curve = self.curve
        assert curve
        return segments.integrate_numerically(lambda x: curve(x, columns), low, high)

    @cached_property
    def areas(self) -> Array:
        """The area under each segment."""
        areas = segments.compute_trapezoid_area(*self._segment_ends)
        if curved := self._curved_segments:
            areas[curved.mask] = curved.areas
        return areas

    @cached_property
    def moments(self) -> Array:
        """The moment of each segment about x = 0."""
        moments = segments.compute_trapezoid_moment(*self._segment_ends)
        if curved := self._curved_segments:
            moments[curved.mask] = curved.moments
        return moments

    @cached_property
    def _segment_ends(self) -> tuple[Array, Array, Array, Array]:
        return self.x[:-1], self.x[1:], self.y[:-1], self.y[1:]

    @cached_property
    def _curved_segments(self) -> _CurvedSegments | None:
        if not self.curve:
            return None
        low, high, left_grade, right_grade = self._segment_ends
        mask = (low < high) & ((left_grade != right_grade) | (not self.is_monotonic))
        if not mask.any():
            return None
        return _CurvedSegments(mask, *self.integrate(low[mask], high[mask], np.nonzero(mask)[1]))

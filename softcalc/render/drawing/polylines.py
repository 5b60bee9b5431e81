"""Clipping and simplification of polylines, given as arrays with an (x, y) row per vertex."""

import cmath
import math

import numpy as np

from softcalc.numeric.numbers import Array
from softcalc.render.drawing.scene import Box, Point

# In points: how far a dropped vertex may be from the simplified line.
_TOLERANCE = 0.05
# In points. A line is wider than this, so it hides what happens within such a column.
_COLUMN_WIDTH = 0.25
_MIN_DECIMATED_LENGTH = 2_000


def split_at_gaps(points: Array) -> list[Array]:
    """Return each run of two or more consecutive `points` that are finite."""
    is_finite = np.isfinite(points).all(axis=1)
    padded = np.concatenate([[False], is_finite, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return [points[start:end] for start, end in edges.reshape(-1, 2).tolist() if end - start > 1]


def clip_polyline(points: Array, frame: Box) -> list[Array]:
    """Return the parts of a polyline that are inside `frame`. A NaN vertex is a gap."""
    for boundary_index in range(4):
        points, is_outside = _insert_crossings(points, frame, boundary_index)
        if is_outside.any():
            points = np.where(is_outside[:, None], np.nan, points)
    return split_at_gaps(points)


def clip_polygon(points: Array, frame: Box) -> Array:
    """Return the closed outline of a polygon's part inside `frame`, by Sutherland-Hodgman."""
    for boundary_index in range(4):
        points = np.concatenate([points, points[:1]])
        points, is_outside = _insert_crossings(points, frame, boundary_index)
        points = points[:-1][~is_outside[:-1]]
    return np.concatenate([points, points[:1]])


def _insert_crossings(points: Array, frame: Box, boundary_index: int) -> tuple[Array, Array]:
    """Add a vertex at each crossing of `frame[boundary_index]`, and flag the vertices beyond it."""
    axis, limit = boundary_index % 2, frame[boundary_index]
    is_beyond = np.less if boundary_index < 2 else np.greater
    is_outside = is_beyond(points[:, axis], limit)
    if not is_outside.any():
        return points, is_outside
    indices = np.flatnonzero(is_outside[:-1] != is_outside[1:])
    # Interpolating from the inner end keeps precision when the outer end is very far away.
    inner, outer = points[indices + is_outside[indices]], points[indices + is_outside[indices + 1]]
    fractions = (limit - inner[:, axis]) / (outer[:, axis] - inner[:, axis])
    crossings = inner + fractions[:, None] * (outer - inner)
    crossings[:, axis] = limit
    return np.insert(points, indices + 1, crossings, 0), np.insert(is_outside, indices + 1, False)


def simplify_polyline(points: Array) -> list[Point]:
    """Return the vertices that affect how the line looks, including the first and the last.

    A segment is extended while one direction from its start passes near all the vertices so far.
    """
    if len(points) >= _MIN_DECIMATED_LENGTH:
        points = _decimate_columns(points)
    first, *others = (points[:, 0] + 1j * points[:, 1]).tolist()
    kept, previous = [first], first
    direction, reach, min_angle, max_angle = 0j, 0.0, -math.pi, math.pi
    for vertex in others:
        offset = vertex - kept[-1]
        angle = cmath.phase(offset / direction) if direction else 0.0
        if direction and (abs(offset) < reach or not min_angle <= angle <= max_angle):
            kept.append(previous)
            offset, angle = vertex - previous, 0.0
            direction, min_angle, max_angle = 0j, -math.pi, math.pi
        reach, previous = abs(offset), vertex
        if reach > _TOLERANCE:
            direction = direction or offset
            min_angle = max(min_angle, angle - _TOLERANCE / reach)
            max_angle = min(max_angle, angle + _TOLERANCE / reach)
    return [(vertex.real, vertex.imag) for vertex in (*kept, previous)]


def _decimate_columns(points: Array) -> Array:
    """Keep the first, lowest, highest and last vertex of each run within one narrow column."""
    starts_run = np.diff(np.floor(points[:, 0] / _COLUMN_WIDTH), prepend=np.inf) != 0
    starts = np.flatnonzero(starts_run)
    ends = np.append(starts[1:], len(points)) - 1
    order = np.lexsort((points[:, 1], np.cumsum(starts_run)))
    is_kept = np.zeros(len(points), dtype=bool)
    is_kept[np.concatenate([starts, order[starts], order[ends], ends])] = True
    return points[is_kept]

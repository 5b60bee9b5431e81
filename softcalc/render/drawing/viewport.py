"""The ranges of a chart's axes, and the mapping from data coordinates to points."""

from typing import NamedTuple

import numpy as np

from softcalc.document.figures import Area, Chart, Contours, Curve, Mark, Points
from softcalc.numeric.numbers import Array
from softcalc.render.axes import (
    MAX_MAGNITUDE,
    Range,
    compute_range,
    get_marker_points,
    select_range,
    stack_points,
    to_float_array,
)
from softcalc.render.drawing.scene import Box, Point

# Fractions of the data's range, added at each end.
_X_MARGIN, _Y_MARGIN = 0.05, 0.08


class Viewport(NamedTuple):
    """A plot area of `width` by `height` points, whose bottom left corner is the origin."""

    x_range: Range
    y_range: Range
    width: float
    height: float

    @property
    def frame(self) -> Box:
        """The plot area."""
        return Box(0, 0, self.width, self.height)

    @property
    def clip_box(self) -> Box:
        """The plot area plus a margin, so that rounding does not cut a line along its edge."""
        return Box(-0.01, -0.01, self.width + 0.01, self.height + 0.01)

    def transform_points(self, points: Array) -> Array:
        """Map (x, y) rows of data to points. A coordinate that is not finite becomes NaN."""
        (left, right), (bottom, top) = self.x_range, self.y_range
        with np.errstate(over="ignore"):
            fractions = (points - (left, bottom)) / (right - left, top - bottom)
            positions = fractions * (self.width, self.height)
        positions = positions.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        return np.where(np.isfinite(points), positions, np.nan)

    def find_visible_points(self, points: Array) -> dict[int, Point]:
        """Map the index of each row of `points` that is in the plot area to its position."""
        return {
            index: (x, y)
            for index, (x, y) in enumerate(self.transform_points(points).tolist())
            if -1 <= x <= self.width + 1 and -1 <= y <= self.height + 1
        }


def compute_viewport(chart: Chart, width: float, height: float) -> Viewport:
    """Return ranges that contain the marks of `chart`, except where it has fixed ranges."""
    points = np.concatenate([np.empty((0, 2)), *map(_list_bounding_points, chart.marks)])
    x, y = points[np.isfinite(points).all(axis=1)].T
    if any(isinstance(mark, Contours) for mark in chart.marks):
        x_range, y_range = compute_range(x, 0), compute_range(y, 0)
    else:
        x_range, y_range = compute_range(x, _X_MARGIN), compute_range(y, _Y_MARGIN)
    if len(y) and y.min() == 0 and not chart.log_y and not chart.equal_aspect:
        y_range = 0, y_range[1]
    if chart.x_names:
        x_range = -0.5, len(chart.x_names) - 0.5
    x_range, y_range = select_range(chart.x_range, x_range), select_range(chart.y_range, y_range)
    if chart.equal_aspect:
        return _equalize_scales(Viewport(x_range, y_range, width, height * 1.15))
    return Viewport(x_range, y_range, width, height)


def _list_bounding_points(mark: Mark) -> Array:
    """Return the points that must be in view for `mark`. A guide has none."""
    if isinstance(mark, Contours):
        return to_float_array([(mark.x[0], mark.y[0]), (mark.x[-1], mark.y[-1])])
    if not isinstance(mark, Curve | Area | Points):
        return get_marker_points(mark)
    points = stack_points(mark.x, mark.y)
    if isinstance(mark, Area) or (isinstance(mark, Points) and mark.has_stems):
        return np.concatenate([points, stack_points(points[:, 0], np.zeros(len(points)))])
    return points


def _equalize_scales(viewport: Viewport) -> Viewport:
    """Shrink one side to give both axes the same scale, and widen a very narrow range."""
    ranges = np.array([viewport.x_range, viewport.y_range])
    spans = ranges[:, 1] - ranges[:, 0]
    units_per_point = max(abs(spans) / (viewport.width, viewport.height))
    size = np.maximum(abs(spans) / units_per_point, min(viewport.width, viewport.height) * 0.6)
    half_spans = np.sign(spans) * size * units_per_point / 2
    x_range, y_range = (ranges.mean(axis=1)[:, None] + np.outer(half_spans, (-1, 1))).tolist()
    return Viewport(tuple(x_range), tuple(y_range), *size.tolist())

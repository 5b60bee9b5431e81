"""An axis of a chart or a surface: its line, its ticks and its label."""

import math
from typing import NamedTuple

from softcalc.render.axes import Range, compute_linear_ticks
from softcalc.render.drawing.scene import Point, Scene, Shape, Text
from softcalc.render.measure import measure_text

# In points.
TICK_FONT_SIZE = 7.5
_TICK_LENGTH = 2.5
_LABEL_GAP = 2


class Axis(NamedTuple):
    """A line from `start` to `end` that spans `value_range`. Ticks point along `tick_direction`.

    `ticks` maps a value to its label. `tick_direction` is a unit vector.
    """

    start: Point
    end: Point
    tick_direction: Point
    value_range: Range
    ticks: dict[float, str]
    tick_angle: float = 0

    def locate_ticks(self) -> list[Point]:
        """Return the position on the line of each tick."""
        (x0, y0), (x1, y1), (low, high) = self.start, self.end, self.value_range
        fractions = ((value - low) / (high - low) for value in self.ticks)
        return [(x0 + t * (x1 - x0), y0 + t * (y1 - y0)) for t in fractions]


def fit_linear_ticks(
    value_range: Range, length: float, is_horizontal: bool, integers_only: bool = False
) -> dict[float, str]:
    """Return as many round ticks as fit on an axis of `length` points."""
    for interval_count in range(min(max(int(length / 20), 2), 8), 0, -1):
        ticks = compute_linear_ticks(*value_range, interval_count, integers_only)
        total_width = sum(measure_text(text) * TICK_FONT_SIZE + 8 for text in ticks.values())
        if not is_horizontal or total_width < length:
            break
    return ticks


def is_short_label(label: str) -> bool:
    """Return whether `label` is short enough to stay unrotated next to any axis."""
    return len(label) < 3


def add_axis(scene: Scene, axis: Axis, label: str) -> None:
    """Add `axis` to `scene`, and `label` beyond its tick labels, parallel to it unless short."""
    positions, direction = axis.locate_ticks(), axis.tick_direction
    tick_marks = [[point, _move_point(point, direction, _TICK_LENGTH)] for point in positions]
    scene.items.append(Shape([[axis.start, axis.end], *tick_marks]))
    tick_labels = []
    for point, text in zip(positions, axis.ticks.values(), strict=True):
        tick_label = Text(point, text, TICK_FONT_SIZE, angle=axis.tick_angle)
        distance = _TICK_LENGTH + _LABEL_GAP + _measure_half_extent(tick_label, direction)
        tick_labels.append(tick_label._replace(position=_move_point(point, direction, distance)))
    scene.items += [tick_label for tick_label in tick_labels if tick_label.text]
    if label:
        scene.items.append(_place_axis_label(axis, label, tick_labels))


def _place_axis_label(axis: Axis, label: str, tick_labels: list[Text]) -> Text:
    (x0, y0), (x1, y1) = sorted((axis.start, axis.end))
    angle, midpoint = math.atan2(y1 - y0, x1 - x0), ((x0 + x1) / 2, (y0 + y1) / 2)
    normal = math.sin(angle), -math.cos(angle)
    if _project_point(axis.tick_direction, normal) < 0:
        normal = -normal[0], -normal[1]
    outer_edges = (
        _project_point(text.position, normal) + _measure_half_extent(text, normal)
        for text in tick_labels
    )
    line_offset = _project_point(midpoint, normal)
    clearance = max(outer_edges, default=line_offset) - line_offset + _LABEL_GAP
    text = Text(midpoint, label, angle=math.degrees(angle))
    if angle and is_short_label(label):
        # Without the extra gap, it would read as part of a tick label.
        text, clearance = text._replace(angle=0), clearance + 2 * _LABEL_GAP
    distance = clearance + _measure_half_extent(text, normal)
    return text._replace(position=_move_point(midpoint, normal, distance))


def _measure_half_extent(text: Text, direction: Point) -> float:
    """Return how far `text` reaches from its centre along the unit vector `direction`."""
    angle = math.atan2(direction[1], direction[0]) - math.radians(text.angle)
    return (measure_text(text.text) * abs(math.cos(angle)) + abs(math.sin(angle))) * text.size / 2


def _project_point(point: Point, direction: Point) -> float:
    return point[0] * direction[0] + point[1] * direction[1]


def _move_point(point: Point, direction: Point, distance: float) -> Point:
    return point[0] + distance * direction[0], point[1] + distance * direction[1]

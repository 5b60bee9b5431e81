"""Label placement that avoids other labels and minimizes overlap with lines."""

import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np

from softcalc.numeric.numbers import Array
from softcalc.render.drawing.scene import (
    TEXT_SIZE,
    WHITE,
    Box,
    Point,
    Scene,
    Shape,
    Text,
    build_rectangle,
)
from softcalc.render.measure import measure_text
from softcalc.render.text import format_label

_DIRECTIONS = [(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (1, -1), (-1, -1)]
_DISTANCES = (0, 9, 18, 30)
# A row per candidate position of a point's label.
_CANDIDATE_DISTANCES = np.repeat(_DISTANCES, len(_DIRECTIONS))
_CANDIDATE_DIRECTIONS = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
_CANDIDATE_NORMS = np.linalg.norm(_CANDIDATE_DIRECTIONS, axis=1, keepdims=True)
# Lines are sampled at this spacing, in points, to detect overlap.
_SAMPLE_SPACING = 2
_FONT_SIZE = TEXT_SIZE - 0.5


class LabelPlacer:
    """Adds labels to an otherwise complete `scene`, inside `frame` where possible."""

    def __init__(self, scene: Scene, frame: Box | None = None) -> None:
        self.scene, self.frame = scene, frame
        self.occupied_boxes = [item.box for item in scene.items if isinstance(item, Text)]
        lines = [
            line
            for item in scene.items
            if isinstance(item, Shape) and item.width >= 0.5
            for line in item.outlines
        ]
        self.obstacles = np.empty((0, 2))
        self.add_obstacles(lines)

    def add_obstacles(self, lines: Iterable[Sequence[Point]]) -> None:
        """Register polylines that labels should not cover."""
        self.obstacles = np.concatenate([self.obstacles, *map(_sample_line, lines)])

    def add_point_label(
        self, point: Point, text: str, clearance: Point = (4, 4), has_leader_line: bool = False
    ) -> None:
        """Place `text` next to `point`, with a leader line if requested or if it is far away."""
        if not (text := format_label(text)):
            return
        label = Text((0, 0), text, _FONT_SIZE)
        centres = point + _compute_offsets(label, clearance)
        best_index = self._choose_position(label, centres, _CANDIDATE_DISTANCES)
        distance, (x, y) = _CANDIDATE_DISTANCES[best_index], centres[best_index]
        label = label._replace(position=(float(x), float(y)))
        left, bottom, right, top = label.box
        is_obstructed = len(self._find_obstacles((left, bottom), (right, top))) > 0
        if distance or has_leader_line:
            end = (min(max(point[0], left), right), min(max(point[1], bottom), top))
            self.scene.items.append(Shape([[point, end]], width=0.3))
            self.add_obstacles([[point, end]])
        if is_obstructed:
            self.scene.items.append(Shape([build_rectangle(*label.box)], None, WHITE, opacity=0.9))
        self.scene.items.append(label)
        self.occupied_boxes.append(label.box)

    def add_edge_label(self, points: Sequence[Point], text: str) -> None:
        """Place `text` parallel to an edge, just above the least obstructed of its `points`.

        Horizontal text could belong to another edge, and a line through the text resembles a minus
        sign.
        """
        if not (text := format_label(text)):
            return
        (x0, y0), (x1, y1) = sorted((points[0], points[1]))
        angle = math.atan2(y1 - y0, x1 - x0)
        tangent = np.array([math.cos(angle), math.sin(angle)])
        offset = _FONT_SIZE / 2 + 1
        centres = np.array(points) + offset * np.array([-tangent[1], tangent[0]])
        half_width = measure_text(text) * _FONT_SIZE / 2
        positions = np.linspace(-half_width, half_width, 2 + int(half_width / 2))
        text_samples = centres[:, None] + positions[:, None] * tangent
        nearby_obstacles = self._find_obstacles(
            text_samples.min(axis=(0, 1)) - 8, text_samples.max(axis=(0, 1)) + 8
        )
        distances = np.linalg.norm(text_samples[:, :, None] - nearby_obstacles, axis=3).min(
            axis=1, initial=99
        )
        is_crossed = distances < offset - 1
        padding = np.array([-1, -1, 1, 1]) * _FONT_SIZE * 0.4
        padded_boxes = np.array(self.occupied_boxes).reshape(-1, 4) + padding
        samples = text_samples[:, :, None]
        is_within = (samples > padded_boxes[:, :2]) & (samples < padded_boxes[:, 2:])
        cost = 4 * is_crossed.sum(axis=1) + (distances < offset + 2).sum(axis=1) // 3
        cost += 100 * is_within.all(axis=3).sum(axis=(1, 2))
        best_index = int(cost.argmin())
        x, y = centres[best_index].tolist()
        if is_crossed[best_index].any():
            half_height = (centres[best_index] - points[best_index]) * 0.75
            a, b = text_samples[best_index, [0, -1]]
            background = np.array(
                [
                    a - half_height,
                    b - half_height,
                    b + half_height,
                    a + half_height,
                    a - half_height,
                ]
            ).tolist()
            self.scene.items.append(Shape([background], None, WHITE, opacity=0.9))
        self.scene.items.append(Text((x, y), text, _FONT_SIZE, angle=math.degrees(angle)))
        self.occupied_boxes += [
            Box(x - 3, y - 3, x + 3, y + 3) for x, y in text_samples[best_index].tolist()
        ]

    def _find_obstacles(self, low: Sequence[float], high: Sequence[float]) -> Array:
        return self.obstacles[((self.obstacles > low) & (self.obstacles < high)).all(axis=1)]

    def _choose_position(self, label: Text, centres: Array, penalties: Array) -> int:
        """Return the index of the centre with the lowest cost of penalty, overlap and overflow."""
        boxes = np.tile(centres, 2) + np.array(label.box) + (-1, 0, 1, 0)
        low, high = boxes[:, None, :2], boxes[:, None, 2:]
        nearby_obstacles = self._find_obstacles(low.min(axis=0), high.max(axis=0))
        boxes_in_use = np.array(self.occupied_boxes).reshape(-1, 4)
        intersections = np.minimum(high, boxes_in_use[:, 2:]) - np.maximum(low, boxes_in_use[:, :2])
        overlap = intersections.clip(0).prod(axis=2).sum(axis=1)
        cost = penalties + np.linspace(0, 2, len(centres))
        cost += np.where(overlap > 0, 1000 + overlap, 0)
        cost += 3 * ((nearby_obstacles > low) & (nearby_obstacles < high)).all(axis=2).sum(
            axis=1
        ).clip(0, 100)
        if self.frame:
            cost += 3 * ((boxes - self.frame) * (-1, -1, 1, 1)).clip(0).sum(axis=1)
        return int(cost.argmin())


def _compute_offsets(label: Text, clearance: Point) -> Array:
    """Return each candidate vector from a point to the centre of `label`, which is at (0, 0)."""
    gaps = (_CANDIDATE_DISTANCES[:, None] + clearance) / _CANDIDATE_NORMS
    return _CANDIDATE_DIRECTIONS * (gaps + label.box[2:])


def _sample_line(line: Sequence[Point]) -> Array:
    lengths = np.cumsum([0, *itertools.starmap(math.dist, itertools.pairwise(line))])
    steps = np.arange(0, lengths[-1] + _SAMPLE_SPACING / 2, _SAMPLE_SPACING)
    return np.column_stack(
        [np.interp(steps, lengths, values) for values in zip(*line, strict=True)]
    )

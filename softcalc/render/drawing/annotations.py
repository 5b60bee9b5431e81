"""The overlay of a chart: markers, arrows and labels."""

from collections.abc import Iterable

import numpy as np

from softcalc.document.figures import Arrow, Chart, Curve, Points
from softcalc.render.axes import get_marker_points, stack_points
from softcalc.render.drawing.labels import LabelPlacer
from softcalc.render.drawing.scene import BLACK, Box, Point, Scene, Shape, Text, build_arrow
from softcalc.render.drawing.series import SeriesStyle, find_callout_guides
from softcalc.render.drawing.viewport import Viewport
from softcalc.render.text import format_label

_MAX_MARKERS = 1_500
_MAX_POINT_LABELS = 40


def annotate_chart(
    scene: Scene, viewport: Viewport, chart: Chart, styles: list[SeriesStyle]
) -> None:
    """Add the markers and arrows of `chart` to `scene`, then labels that avoid them."""
    _add_callouts(scene, viewport, chart)
    labels: dict[Point, list[str]] = {}
    for mark, style in zip(chart.marks, styles, strict=True):
        if not len(points := get_marker_points(mark)):
            continue
        positions = viewport.find_visible_points(points)
        if isinstance(mark, Arrow) and len(positions) == 2:
            scene.items += build_arrow(positions[0], positions[1], style.colour, 0.8, tip_gap=2.5)
        elif isinstance(mark, Points | Curve):
            _add_markers(scene, viewport, mark, style, _reduce_points(positions.values()))
        for index, name in enumerate(getattr(mark, "names", ())[:_MAX_POINT_LABELS]):
            if name and index in positions:
                labels.setdefault(positions[index], []).append(name)
    if labels:
        placer = LabelPlacer(scene, Box(0, 0, viewport.width + 6, viewport.height + 12))
        for position, texts in labels.items():
            placer.add_point_label(position, ", ".join(dict.fromkeys(texts)))


def _reduce_points(points: Iterable[Point]) -> list[Point]:
    """Merge points that round to the same position, and subsample to `_MAX_MARKERS`."""
    distinct_points = list({(round(x), round(y)): (x, y) for x, y in points}.values())
    return distinct_points[:: len(distinct_points) // _MAX_MARKERS + 1]


def _add_markers(
    scene: Scene,
    viewport: Viewport,
    mark: Points | Curve,
    style: SeriesStyle,
    positions: list[Point],
) -> None:
    if isinstance(mark, Points) and mark.has_stems:
        baseline = float(viewport.transform_points(np.zeros(2))[1].clip(0, viewport.height))
        stems = [[(x, baseline), (x, y)] for x, y in positions]
        scene.items.append(Shape(stems, style.colour, width=0.7))
    size = 2.8 if isinstance(mark, Points) and len(positions) < 60 else 1.8
    scene.items += [style.build_marker(position, size) for position in positions]


def _add_callouts(scene: Scene, viewport: Viewport, chart: Chart) -> None:
    """Extend each vertical guide up to its label, which is raised above those to its right."""
    guides = find_callout_guides(chart)
    intercepts = [float(guide.c) / float(guide.a) for guide in guides]
    points = stack_points(intercepts, [viewport.y_range[0]] * len(guides))
    positions, frame = viewport.find_visible_points(points), viewport.frame
    callouts = [(x, guides[index].label) for index, (x, _) in positions.items()]
    labels: list[Text] = []
    for x, text in sorted(callouts, reverse=True):
        label = Text((0, 0), format_label(text), 8)
        right_edge = x + 2 * label.box.right + 8
        overlapping_labels = (other for other in labels if other.box.left < right_edge)
        y = max((other.position[1] + 9.5 for other in overlapping_labels), default=frame.top + 6)
        labels.append(label._replace(position=(x + 4 + label.box.right, y)))
        leader_line = Shape([[(x, frame.top), (x, y), (x + 2.5, y)]], BLACK, width=0.5)
        scene.items += [leader_line, labels[-1]]

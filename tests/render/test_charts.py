"""The geometry of charts and surfaces: scales, clipping, simplification and projection."""

import numpy as np
import pytest

from softcalc.document.figures import Area, Chart, Contours, Curve, Points, Surface
from softcalc.render.drawing.charts import draw_chart
from softcalc.render.drawing.polylines import clip_polygon, clip_polyline, simplify_polyline
from softcalc.render.drawing.scene import Box, Shape, Text
from softcalc.render.drawing.surfaces import draw_surface

UNIT_SQUARE = Box(0, 0, 1, 1)


def list_shapes(scene, line_width):
    return [item for item in scene.items if isinstance(item, Shape) and item.width == line_width]


def read_data_coordinates(scene, positions, transform_y=float):
    """Convert `positions` to data as a reader would, from the tick labels alone."""
    labels = [item for item in scene.items if isinstance(item, Text) and item.size == 7.5]
    columns = []
    for axis, transform in enumerate((float, transform_y)):
        ticks = [label for label in labels if label.position[1 - axis] < -4]
        values = [transform(float(label.text.replace("−", "-"))) for label in ticks]
        line = np.polyfit([label.position[axis] for label in ticks], values, 1)
        columns.append(np.polyval(line, np.array(positions)[:, axis]))
    return np.column_stack(columns)


def compute_polygon_area(outline):
    x, y = np.array(outline).T
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def compute_distances(points, polyline):
    starts, vectors = polyline[:-1], np.diff(polyline, axis=0)
    offsets = points[:, None] - starts
    fractions = ((offsets * vectors).sum(axis=2) / ((vectors**2).sum(axis=1) + 1e-30)).clip(0, 1)
    return np.linalg.norm(offsets - fractions[:, :, None] * vectors, axis=2).min(axis=1)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
@pytest.mark.parametrize("options", [{}, {"equal_aspect": True}])
def test_tick_labels_give_the_values_of_a_curve(scale, options):
    points = np.array([(-3, 2), (1, 9), (4, -5)])
    scene = draw_chart(Chart([Curve(*(points * scale).T)], **options), 320, 175)
    (curve,) = list_shapes(scene, 1.1)
    assert read_data_coordinates(scene, curve.outlines[0]) / scale == pytest.approx(points)


def test_log_axis_gives_the_values_of_a_curve():
    scene = draw_chart(Chart([Curve([1, 2, 3], [1e-4, 1e3, 10])], log_y=True), 320, 175)
    (curve,) = list_shapes(scene, 1.1)
    points = read_data_coordinates(scene, curve.outlines[0], np.log10)
    assert points[:, 1] == pytest.approx([-4, 3, 1])


def test_equal_aspect_draws_a_square_as_a_square():
    chart = Chart([Curve([0, 1, 1], [0, 0, 1]), Points([9], [0])], equal_aspect=True)
    (curve,) = list_shapes(draw_chart(chart, 320, 175), 1.1)
    width, height = np.ptp(curve.outlines[0], axis=0)
    assert width == pytest.approx(height)


def test_area_is_clipped_to_the_fixed_ranges():
    chart = Chart([Area([0, 2, 4], [0, 2, 0])], x_range=(0, 3), y_range=(0, 1))
    scene = draw_chart(chart, 320, 175)
    (area,) = list_shapes(scene, 0)
    outline = read_data_coordinates(scene, area.outlines[0])
    assert compute_polygon_area(outline) == pytest.approx(0.5 + 2)


def test_contours_of_a_paraboloid_are_circles():
    x, y = np.linspace(-2, 2, 81), np.linspace(-1, 3, 61)
    scene = draw_chart(Chart([Contours(x, y, x**2 + (y[:, None] - 1) ** 2)]), 320, 175)
    (contours,) = list_shapes(scene, 0.4)
    assert len(contours.outlines) >= 11
    for outline in contours.outlines:
        radii = np.linalg.norm(read_data_coordinates(scene, outline) - (0, 1), axis=1)
        assert np.ptp(radii) < 0.01


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(-1, 0.5), (2, 0.5)], [[(0, 0.5), (1, 0.5)]]),
        ([(0, 0), (0.5, 2), (1, 0)], [[(0, 0), (0.25, 1)], [(0.75, 1), (1, 0)]]),
        ([(1e200, 1e200), (0.5, 0.5)], [[(1, 1), (0.5, 0.5)]]),
        ([(0, 0), (1, 1), (np.nan, 0), (2, 0), (0, 0)], [[(0, 0), (1, 1)], [(1, 0), (0, 0)]]),
        ([(-1, 0.5), (0.5, 3)], []),
    ],
)
def test_clipped_polyline(points, expected):
    parts = clip_polyline(np.array(points, dtype=float), UNIT_SQUARE)
    assert np.array(parts) == pytest.approx(np.array(expected))


def test_polygon_around_the_frame_is_clipped_to_the_frame():
    triangle = np.array([(-9.0, -1), (9, -1), (0, 30)])
    assert compute_polygon_area(clip_polygon(triangle, UNIT_SQUARE)) == pytest.approx(1)


@pytest.mark.parametrize(("length", "step"), [(300, 0.02), (300, 1), (2_000, 0.05)])
def test_simplified_line_stays_near_every_vertex(length, step):
    points = np.random.default_rng(length).normal(0, step, (length, 2)).cumsum(axis=0)
    simplified = np.array(simplify_polyline(points))
    assert len(simplified) < length
    assert (simplified[[0, -1]] == points[[0, -1]]).all()
    assert compute_distances(points, simplified).max() < 0.3


def test_simplification_keeps_a_reversal_and_a_spike():
    line = np.array([(0.0, 0), (1, 1), (9, 9), (4, 4)])
    assert simplify_polyline(line) == [(0, 0), (9, 9), (4, 4)]
    points = np.column_stack([np.linspace(0, 300, 50_000), np.zeros(50_000)])
    points[12_345, 1] = 80
    simplified = simplify_polyline(points)
    assert len(simplified) < 10
    assert tuple(points[12_345]) in simplified


@pytest.mark.parametrize("direction", [1, -1])
def test_surface_is_painted_from_back_to_front(direction):
    grid = np.arange(4)[::direction]
    patches = list_shapes(draw_surface(Surface(grid, grid, np.zeros((4, 4)))), 0.2)
    heights = [np.mean(patch.outlines[0][:-1], axis=0)[1] for patch in patches]
    assert (len(heights), np.argmax(heights), np.argmin(heights)) == (9, 0, 8)


def test_surface_rises_at_the_corner_of_its_largest_value():
    (patch,) = list_shapes(draw_surface(Surface([0, 1], [0, 1], [[0, 1], [0, 0]])), 0.2)
    # The x axis runs to the right, so z[0][1] is the rightmost corner.
    assert max(patch.outlines[0]) == max(patch.outlines[0], key=lambda point: point[1])

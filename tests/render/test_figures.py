"""Figures as vector scenes and as text plots."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from softcalc.document import figures as f
from softcalc.render import paper
from softcalc.render.axes import compute_linear_ticks
from softcalc.render.drawing import draw_scene, svg, tikz
from softcalc.render.drawing.scene import Shape, Text
from softcalc.render.plots import plot_drawing
from tests.render import sample_documents


def list_texts(scene):
    return [item for item in scene.items if isinstance(item, Text)]


def list_series_lines(scene):
    """Return the shapes of curves and guides, which have the widest strokes."""
    return [item for item in scene.items if isinstance(item, Shape) and item.width > 1]


@pytest.mark.parametrize(
    "drawing", sample_documents.build_drawings(), ids=lambda x: type(x).__name__
)
def test_figure_fits_the_page_and_labels_do_not_overlap(drawing):
    scene = draw_scene(drawing)
    assert scene.box.right * scene.scale <= paper.WIDTH + 0.01
    axis_aligned_texts = [text for text in list_texts(scene) if text.angle in (0, 90)]
    for (text_a, a), (text_b, b) in itertools.combinations(
        [(t.text, t.box) for t in axis_aligned_texts], 2
    ):
        x_overlap = min(a.right, b.right) - max(a.left, b.left)
        assert min(x_overlap, min(a.top, b.top) - max(a.bottom, b.bottom)) < 0.5, (text_a, text_b)
    assert max(map(len, plot_drawing(drawing, 60, use_colour=False)), default=0) <= 60


def test_a_guide_passes_through_the_points_that_satisfy_it():
    marks = [f.Guide(1, 2, 4), f.Points([2], [1], series=0)]
    scene = draw_scene(f.Chart(marks, x_range=(-1, 5), y_range=(0, 3)))
    (guide,) = list_series_lines(scene)
    start, *_, end = sorted(guide.outlines[0])
    centre = np.mean(scene.items[-1].outlines[0][:-1], axis=0)
    assert math.dist(start, centre) + math.dist(centre, end) == pytest.approx(math.dist(start, end))
    assert start[1] > end[1]


def test_series_differ_without_colour():
    curves = [f.Curve([0, 1], [n, 2 * n]) for n in range(6)]
    assert len({tuple(line.dashes) for line in list_series_lines(draw_scene(f.Chart(curves)))}) == 6


def test_edge_label_is_parallel_and_adjacent_to_its_edge():
    graph = sample_documents.build_drawings()[4]
    scene = draw_scene(graph)
    edges = [x.outlines[0] for x in scene.items if isinstance(x, Shape) and x.width == 0.5]
    labels = {text.text: text for text in list_texts(scene)}
    for edge, ((x0, y0), (x1, y1)) in zip(graph.edges, edges, strict=True):
        (x, y), angle = labels[edge.label].position, math.atan2(y1 - y0, x1 - x0)
        assert labels[edge.label].angle == pytest.approx(math.degrees(angle))
        assert 0 < (y - y0) * math.cos(angle) - (x - x0) * math.sin(angle) < 6


def test_adjacent_vertical_guides_get_stacked_labels():
    guides = [f.Guide(1, 0, x, f"at {x}") for x in (4.81, 4.8, 5.1)]
    scene = draw_scene(f.Chart([f.Area([0, 5, 9], [0, 1, 0]), *guides]))
    heights = {text.text: text.position[1] for text in list_texts(scene)}
    assert heights["at 4.8"] - 8 > heights["at 4.81"] > heights["at 5.1"] + 8


def test_a_wheel_runs_clockwise_from_the_top():
    scene = draw_scene(f.Wheel(["A", "B"], [1, 3], [0.75]))
    centre = np.array(scene.items[0].outlines[0][0])
    offsets = {text.text: (text.position - centre).round() for text in list_texts(scene)}
    assert (offsets["A"] > 0).all()
    assert (offsets["B"] < 0).all()
    assert offsets["r₁"][0] < -80


@pytest.mark.parametrize(
    "drawing",
    [
        f.Chart([]),
        f.Chart([f.Curve([], []), f.Area([], []), f.Points([], []), f.Guide(0, 0, 1)]),
        f.Chart([f.Curve([1], [0], has_markers=True)], log_y=True),
        f.Chart([f.Curve([1, 2], [3, 3])], x_range=(1, 1), equal_aspect=True),
        f.Chart([f.Curve([1, 2, 3], [1e-300, -1e299, 1e299])]),
        f.Chart([f.Curve([1, 2, 3], [1e-300, 1, 1e299])], log_y=True),
        f.Chart([f.Curve([0, 1, 2], [1, None, math.inf]), f.Arrow((0, 1), (0, 1))]),
        f.Chart([f.Curve([0, 1], [0, 1e200]), f.Area([5, 6], [1, 1])], "", "", "", (0, 1), (0, 1)),
        f.Chart([f.Curve([0, 1, 2], [-1.7e308, 1.7e308, 0])]),
        f.Chart([f.Area([0, 1, 2], [-1e308, 1e308, 0])], y_range=(0, 1e-200)),
        f.Chart([f.Curve([1, 2], [5e-324, 1e-323])], log_y=True),
        f.Chart([f.Points([1e-310, 2e-310], [1, 1e300])], equal_aspect=True),
        f.Chart([f.Contours([0, 1], [0, 1], np.ones((2, 2)))]),
        f.Chart([f.Contours([0, 1], [0, 1], np.full((2, 2), np.nan))]),
        f.Surface([0, 1], [0, 1], [[1, 1], [1, np.nan]]),
        f.Surface([0, 1], [0, 1], np.full((2, 2), np.nan)),
        f.Surface([2], [0, 1], [[1], [math.inf]]),
        f.Wheel(["A", "B"], [0, 0]),
        f.Wheel(["A"], [1], [1]),
        f.Graph([f.Node("", 0, 0), f.Node("b", 0, 0)], [f.Edge(0, 1, "w")]),
        f.Picture(np.ones((1, 50_000))),
        f.Panels([[None]]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_figure_renders_without_warnings(drawing):
    scene = draw_scene(drawing)
    output = (
        svg.render_scene(scene)
        + tikz.render_scene(scene)
        + "".join(plot_drawing(drawing, 80, False))
    )
    assert "nan" not in output
    assert "inf" not in output
    assert max(scene.box) < 2000


def test_tikz_size_is_bounded_for_large_series():
    noise = np.random.default_rng(0).random((3, 100_000))
    chart = f.Chart([f.Curve(range(100_000), noise[0]), f.Points(noise[1] * 1e5, noise[2])])
    assert len(tikz.render_scene(draw_scene(chart))) < 1_000_000


def test_text_plot_maps_points_to_the_correct_cells():
    marks = [f.Points([0], [0], "low"), f.Points([4], [2], "high")]
    rows = plot_drawing(f.Chart(marks), 60, use_colour=False)
    assert rows[1].startswith("  2┤")
    assert rows[1].endswith("x│")
    assert rows[-4].startswith("  0┤o")
    assert rows[-1] == "o low   x high"
    assert "\x1b" not in "".join(rows)
    assert "\x1b" in "".join(plot_drawing(f.Chart(marks), 60, use_colour=True))


@given(st.floats(-1e6, 1e6), st.floats(1e-2, 1e6), st.integers(3, 8))
def test_ticks_are_in_range_and_labels_match_values(low, span, max_intervals):
    ticks = compute_linear_ticks(low, low + span, max_intervals)
    assert 1 <= len(ticks) <= max_intervals + 1
    for value, text in ticks.items():
        assert low - span * 1e-6 <= value <= low + span * (1 + 1e-6)
        assert float(text.replace("−", "-")) == pytest.approx(value, abs=span * 1e-3)

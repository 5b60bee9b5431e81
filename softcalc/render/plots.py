"""Text plots for `--plot` and Markdown. Series are distinguished by glyph as well as colour."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator

import numpy as np

from softcalc.document.figures import (
    Area,
    Arrow,
    Chart,
    Contours,
    Curve,
    Drawing,
    Guide,
    Mark,
    Panels,
    Picture,
    Points,
    Surface,
    Wheel,
)
from softcalc.numeric.numbers import Array
from softcalc.render.axes import (
    apply_log_scale,
    compute_guide_endpoints,
    compute_linear_ticks,
    compute_log_ticks,
    compute_range,
    format_tick,
    get_marker_points,
    has_integer_x,
    select_range,
    stack_points,
    to_float_array,
)
from softcalc.render.canvas import Canvas
from softcalc.render.text import format_label, sanitize_text

_HEIGHT = 16
_MAX_WIDTH = 100
_LINE_GLYPHS = "*+#=%~&|$!"
_POINT_GLYPHS = "ox@s^v"
_AREA_GLYPHS = ":/\\"
_SHADES = " .:-=+*#%@"
# ANSI 256-colour indices: blue, red, green, magenta, yellow and cyan.
_COLOURS = (12, 9, 10, 13, 11, 14)
# More points than this make no difference at character resolution.
_MAX_POINTS = 2_000


def plot_drawing(drawing: Drawing, width: int, use_colour: bool) -> list[str]:
    """Return `drawing` as lines of at most `width` characters. A `Graph` yields no lines."""
    width = min(width, _MAX_WIDTH)
    match drawing:
        case Panels():
            return _plot_panels(drawing, width, use_colour)
        case Chart():
            return list(_plot_chart(apply_log_scale(drawing), width, use_colour))
        case Wheel():
            return list(_plot_wheel(drawing, width))
        case Surface():
            return list(_plot_surface(drawing, width))
        case Picture():
            pixels = np.atleast_2d(to_float_array(drawing.pixels))
            shades = ".#" if drawing.has_grid_lines else _SHADES
            return [*_wrap_text(drawing.title, width), *_plot_heatmap(pixels, width, shades)]
    return []


def _plot_panels(panels: Panels, width: int, use_colour: bool) -> list[str]:
    subplots = [
        plot_drawing(item, width, use_colour) for row in panels.rows for item in row if item
    ]
    return [line for lines in subplots if lines for line in ("", *lines)][1:]


def _wrap_text(text: str, width: int) -> list[str]:
    return textwrap.wrap(sanitize_text(text), width)


def _plot_chart(chart: Chart, width: int, use_colour: bool) -> Iterator[str]:
    marks = [mark for mark in chart.marks if not isinstance(mark, Contours)]
    # Markers are drawn last, on top of the lines.
    marks.sort(key=lambda mark: isinstance(mark, Points))
    point_arrays = list(map(_sample_points, marks))
    bounds = np.concatenate(
        [np.empty((0, 2)), *point_arrays, *map(_list_extra_bounds, chart.marks)]
    )
    if not len(bounds):
        return
    x_range = select_range(chart.x_range, compute_range(bounds[:, 0], 0))
    y_range = select_range(chart.y_range, compute_range(bounds[:, 1], 0))
    low, high = np.array([x_range, y_range]).T
    canvas = _create_canvas(chart, x_range, y_range, width)
    legend: dict[str, str] = {}
    for mark, points, (glyph, colour) in zip(
        marks, point_arrays, _assign_glyphs(marks), strict=True
    ):
        if isinstance(mark, Guide):
            points = _sample_guide(mark, x_range, y_range)
        marker = f"\x1b[38;5;{colour}m{glyph}\x1b[0m" if use_colour else glyph
        draw = {Points: canvas.draw_points, Area: canvas.draw_area}.get(
            type(mark), canvas.draw_line
        )
        with np.errstate(over="ignore"):
            draw((points.reshape(-1, 2) - low) / (high - low), marker)
        if label := getattr(mark, "label", ""):
            legend[label] = glyph
    yield from _wrap_text(chart.title, width) + _wrap_text(chart.y_label, width)
    yield from canvas.render_lines()
    yield from (line.center(width).rstrip() for line in _wrap_text(chart.x_label, width))
    yield from _format_legend(legend, width)


def _assign_glyphs(marks: Iterable[Mark]) -> Iterator[tuple[str, int]]:
    """Yield each mark's glyph and ANSI colour. Lines, points and areas are numbered separately."""
    indices_by_glyph_set: dict[str, dict[int, int]] = {}
    for mark in marks:
        if isinstance(mark, Arrow) or getattr(mark, "is_faint", False):
            yield ".", _COLOURS[0]
            continue
        glyphs = {Points: _POINT_GLYPHS, Area: _AREA_GLYPHS}.get(type(mark), _LINE_GLYPHS)
        indices = indices_by_glyph_set.setdefault(glyphs, {})
        series = getattr(mark, "series", None)
        index = indices.setdefault(id(mark) if series is None else series, len(indices))
        yield glyphs[index % len(glyphs)], _COLOURS[index % len(_COLOURS)]


def _format_legend(legend: dict[str, str], width: int) -> list[str]:
    """Wrap the legend between its entries only."""
    text = "   ".join(f"{glyph} {label}".replace(" ", "\u00a0") for label, glyph in legend.items())
    return [line.replace("\u00a0", " ") for line in _wrap_text(text, width)]


def _sample_points(mark: Mark) -> Array:
    if isinstance(mark, Curve | Area):
        points = stack_points(mark.x, mark.y)
    else:
        points = get_marker_points(mark)
    if len(points) > _MAX_POINTS:
        points = points[np.linspace(0, len(points) - 1, _MAX_POINTS).astype(int)]
    return points[np.isfinite(points).all(axis=1)]


def _list_extra_bounds(mark: Mark) -> Array:
    """Return points, other than those plotted for `mark`, that the axis ranges must include."""
    if isinstance(mark, Contours):
        return to_float_array([(mark.x[0], mark.y[0]), (mark.x[-1], mark.y[-1])])
    reaches_x_axis = isinstance(mark, Area) or (isinstance(mark, Points) and mark.has_stems)
    if reaches_x_axis:
        return _sample_points(mark)[:1] * (1, 0)
    return np.empty((0, 2))


def _sample_guide(
    guide: Guide, x_range: tuple[float, float], y_range: tuple[float, float]
) -> Array:
    ends = np.column_stack(compute_guide_endpoints(guide, x_range, y_range))
    points = np.linspace(ends[0], ends[1], 200) if len(ends) else ends
    low, high = np.array([x_range, y_range]).T
    return points[((points >= low) & (points <= high)).all(axis=1)]


def _create_canvas(
    chart: Chart, x_range: tuple[float, float], y_range: tuple[float, float], width: int
) -> Canvas:
    x_labels = compute_linear_ticks(x_range[0], x_range[1], width // 10, has_integer_x(chart))
    if chart.x_names:
        x_labels = {x: format_label(name)[:12] for x, name in enumerate(chart.x_names)}
    y_labels = (compute_log_ticks if chart.log_y else compute_linear_ticks)(
        y_range[0], y_range[1], 6
    )
    x_ticks, y_ticks = (
        {(value - low) / (high - low): label for value, label in ticks.items()}
        for (low, high), ticks in ((x_range, x_labels), (y_range, y_labels))
    )
    return Canvas(width - 1, _HEIGHT, x_ticks, y_ticks)


def _plot_wheel(wheel: Wheel, width: int) -> Iterator[str]:
    shares = to_float_array(wheel.shares)
    shares /= shares.sum() or 1
    labels = [format_label(label)[: width // 3] for label in wheel.labels]
    label_width = max(map(len, labels), default=0)
    for label, share in zip(labels, shares, strict=False):
        bar = "#" * round(share / (shares.max() or 1) * (width - label_width - 10))
        yield f"{label:>{label_width}} │{bar} {share:.1%}"


def _plot_heatmap(values: Array, width: int, shades: str) -> Iterator[str]:
    """Yield `values` in [0, 1] as lines of `shades`, assuming characters of aspect ratio 1:2."""
    rows, columns = values.shape
    column_count = min(2 * columns, width)
    line_count = max(round(rows * column_count / columns / 2), 1)
    for top, bottom in itertools.pairwise(np.linspace(0, rows, line_count + 1).astype(int)):
        strip = values[top : max(bottom, top + 1)].max(axis=0)
        row = np.maximum.reduceat(strip, np.arange(column_count) * columns // column_count)
        levels = np.rint(np.nan_to_num(row).clip(0, 1) * (len(shades) - 1)).astype(int)
        yield "".join(shades[level] for level in levels).rstrip()


def _plot_surface(surface: Surface, width: int) -> Iterator[str]:
    z = to_float_array(surface.z)
    if not np.isfinite(z).any():
        return
    z[np.isinf(z)] = np.nan
    low, high = np.nanmin(z), np.nanmax(z)
    yield from _plot_heatmap((z[::-1] - low) / (high - low or 1), min(width, 40), _SHADES[1:])
    ranges = (
        f"{name} {format_tick(first)} to {format_tick(last)}"
        for name, first, last in (
            (f"Across, {surface.x_label}:", float(surface.x[0]), float(surface.x[-1])),
            (f"Up, {surface.y_label}:", float(surface.y[0]), float(surface.y[-1])),
            (f"From . to @, {surface.z_label}:", float(f"{low:.4g}"), float(f"{high:.4g}")),
        )
    )
    yield from (line for text in ranges for line in _wrap_text(text, width))

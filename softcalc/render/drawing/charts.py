"""A chart: its areas, contours, lines, axes and title."""

from collections.abc import Iterable, Iterator

import numpy as np

from softcalc.document.figures import Area, Chart, Contours, Curve, Guide, Mark
from softcalc.numeric.numbers import Array
from softcalc.render.axes import (
    apply_log_scale,
    compute_guide_endpoints,
    compute_log_ticks,
    has_integer_x,
    stack_points,
    to_float_array,
)
from softcalc.render.drawing.annotations import annotate_chart
from softcalc.render.drawing.axis import (
    TICK_FONT_SIZE,
    Axis,
    add_axis,
    fit_linear_ticks,
    is_short_label,
)
from softcalc.render.drawing.polylines import (
    clip_polygon,
    clip_polyline,
    simplify_polyline,
    split_at_gaps,
)
from softcalc.render.drawing.scene import TEXT_SIZE, Point, Scene, Shape
from softcalc.render.drawing.series import (
    AREA_OPACITY,
    SeriesStyle,
    add_legend,
    assign_styles,
    build_legend_entries,
    find_callout_guides,
)
from softcalc.render.drawing.viewport import Viewport, compute_viewport
from softcalc.render.measure import measure_text
from softcalc.render.text import format_label

_CONTOUR_COLOUR = "#a0a0a0"
# Quantile levels resolve a narrow valley, which evenly spaced levels would miss.
_CONTOUR_QUANTILES = np.linspace(0.1, 0.97, 11) ** 2


def draw_chart(chart: Chart, width: float, height: float, has_legend: bool = True) -> Scene:
    """Draw `chart`. `width` and `height` are in points, and include the axis labels."""
    has_short_y_label = is_short_label(chart.y_label)
    chart, styles = apply_log_scale(chart), assign_styles(chart)
    viewport = compute_viewport(chart, width - (22 if has_short_y_label else 34), height - 26)
    scene, centre_x = Scene(), viewport.width / 2
    scene.items += [shape for shape in _build_shapes(chart, styles, viewport) if shape.outlines]
    add_axis(scene, _build_x_axis(chart, viewport), format_label(chart.x_label))
    y_label = "" if has_short_y_label else format_label(chart.y_label)
    add_axis(scene, _build_y_axis(chart, viewport), y_label)
    if has_short_y_label:
        scene.add_text((2, viewport.height + 9), chart.y_label)
    # A short title shares a line with the y label, unless there are callouts.
    title_width = measure_text(chart.title) * TEXT_SIZE
    is_title_inline = title_width < viewport.width - 24 and not find_callout_guides(chart)
    if is_title_inline:
        scene.add_text((centre_x, viewport.height + 9), chart.title)
    annotate_chart(scene, viewport, chart, styles)
    if not is_title_inline:
        scene.add_title(chart.title, centre_x, width)
    if has_legend:
        add_legend(scene, build_legend_entries(chart), centre_x, max(width - 20, 90))
    return scene


def _build_shapes(chart: Chart, styles: list[SeriesStyle], viewport: Viewport) -> Iterator[Shape]:
    """Yield the areas and contours, then the curves, then the guides."""
    styled_marks = list(zip(chart.marks, styles, strict=True))
    for mark, style in styled_marks:
        if isinstance(mark, Area):
            outlines = list(_build_area_outlines(mark, viewport))
            yield Shape(outlines, None, style.colour, 0, opacity=AREA_OPACITY)
        elif isinstance(mark, Contours):
            yield Shape(
                _build_outlines(_trace_contours(mark), viewport), _CONTOUR_COLOUR, width=0.4
            )
    for mark, style in sorted(styled_marks, key=lambda item: isinstance(item[0], Guide)):
        outlines = _build_outlines(_list_lines(mark, viewport), viewport)
        yield Shape(outlines, style.colour, None, style.width, style.dashes)


def _list_lines(mark: Mark, viewport: Viewport) -> list[Array]:
    if isinstance(mark, Curve | Area):
        return [stack_points(mark.x, mark.y)]
    if isinstance(mark, Guide):
        return [stack_points(*compute_guide_endpoints(mark, viewport.x_range, viewport.y_range))]
    return []


def _build_outlines(lines: Iterable[Array], viewport: Viewport) -> list[list[Point]]:
    """Transform, clip and simplify `lines`, which are in data coordinates."""
    return [
        simplify_polyline(part)
        for line in lines
        for part in clip_polyline(viewport.transform_points(line), viewport.clip_box)
    ]


def _build_area_outlines(area: Area, viewport: Viewport) -> Iterator[list[Point]]:
    for run in split_at_gaps(stack_points(area.x, area.y)):
        polygon = np.concatenate([[(run[0, 0], 0)], run, [(run[-1, 0], 0)]])
        outline = clip_polygon(viewport.transform_points(polygon), viewport.frame)
        if len(outline):
            yield simplify_polyline(outline)


def _trace_contours(contours: Contours) -> list[Array]:
    import contourpy

    z = to_float_array(contours.z)
    sorted_values = np.sort(z[np.isfinite(z)])
    if not len(sorted_values):
        return []
    levels = sorted_values[np.rint(_CONTOUR_QUANTILES * (len(sorted_values) - 1)).astype(int)]
    x, y = to_float_array(contours.x), to_float_array(contours.y)
    generator = contourpy.contour_generator(x, y, z, line_type="Separate")
    return [np.asarray(line) for level in sorted(set(levels)) for line in generator.lines(level)]


def _build_x_axis(chart: Chart, viewport: Viewport) -> Axis:
    x_range, width = viewport.x_range, viewport.width
    if not chart.x_names:
        ticks = fit_linear_ticks(x_range, width, True, has_integer_x(chart))
        return Axis((0, 0), (width, 0), (0, -1), x_range, ticks)
    names = [format_label(name, 24) for name in chart.x_names]
    label_width = max(map(measure_text, names)) * TICK_FONT_SIZE + 3
    is_rotated = label_width * len(names) > width and label_width > 16
    stride = int((9 if is_rotated else label_width) * len(names) / width) + 1
    ticks = {index: names[index] for index in range(0, len(names), stride)}
    return Axis((0, 0), (width, 0), (0, -1), x_range, ticks, 90 if is_rotated else 0)


def _build_y_axis(chart: Chart, viewport: Viewport) -> Axis:
    y_range, height = viewport.y_range, viewport.height
    if chart.log_y:
        ticks = compute_log_ticks(*y_range, int(height / 20) + 1)
    else:
        ticks = fit_linear_ticks(y_range, height * 1.2, is_horizontal=False)
    return Axis((0, 0), (0, height), (-1, 0), y_range, ticks)

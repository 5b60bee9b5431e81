"""A 3D surface in parallel projection, drawn by the painter's algorithm."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from softcalc.document.figures import Surface
from softcalc.numeric.numbers import Array
from softcalc.render.axes import Range, compute_range, to_float_array
from softcalc.render.drawing.axis import Axis, add_axis, fit_linear_ticks
from softcalc.render.drawing.scene import Point, Scene, Shape
from softcalc.render.text import format_label

# The projections, in points, of the x, y and z edges of the box. Its nearest corner is the origin.
_EDGES = np.array([(114.0, 44.0), (-92.0, 55.0), (0.0, 102.0)])
# The z margin keeps its lowest tick label clear of the last one of y.
_MARGINS = (0.05, 0.05, 0.08)
_MAX_PATCHES_PER_SIDE = 24
# The RGB fills of the lowest, the middle and the highest patch.
_GRADIENT = np.array([(46, 126, 188), (160, 203, 226), (247, 251, 255)])
_MESH_COLOUR, _GRID_COLOUR = "#333333", "#b0b0b0"


def draw_surface(surface: Surface) -> Scene:
    """Draw `surface` at a fixed size and viewing angle. A z that is not finite leaves a hole."""
    x, y = np.meshgrid(to_float_array(surface.x), to_float_array(surface.y))
    coordinates = (x, y, to_float_array(surface.z))
    ranges = list(map(compute_range, coordinates, _MARGINS))
    axes = _build_axes(ranges)
    scene = Scene([Shape(list(_build_grid_lines(axes)), _GRID_COLOUR, width=0.3)])
    labels = (surface.x_label, surface.y_label, surface.z_label)
    for axis, label in zip(axes, labels, strict=True):
        add_axis(scene, axis, format_label(label, 30))
    fractions = [
        (np.where(np.isfinite(values), values, np.nan).clip(low, high) - low) / (high - low)
        for values, (low, high) in zip(coordinates, ranges, strict=True)
    ]
    scene.items += _build_patches(np.stack(fractions, axis=2))
    return scene


def _build_axes(ranges: list[Range]) -> list[Axis]:
    """Return the x and y axes along the front of the floor, and the z axis at its left corner."""
    x_end, y_end, z_end = ((x, y) for x, y in (*_EDGES[:2], _EDGES[1] + _EDGES[2]))
    # The ticks of each floor axis continue its grid lines.
    y_outward, x_outward = ((-x / math.hypot(x, y), -y / math.hypot(x, y)) for x, y in _EDGES[:2])
    x_range, y_range, z_range = ranges
    return [
        Axis((0, 0), x_end, x_outward, x_range, fit_linear_ticks(x_range, 130, True)),
        Axis((0, 0), y_end, y_outward, y_range, fit_linear_ticks(y_range, 130, False)),
        Axis(y_end, z_end, (-1, 0), z_range, fit_linear_ticks(z_range, 130, False)),
    ]


def _build_grid_lines(axes: list[Axis]) -> Iterator[list[Point]]:
    """Yield a line from each tick across the floor and the two far walls."""
    x_edge, y_edge, z_edge = _EDGES
    paths = ((y_edge, z_edge), (x_edge, z_edge), (x_edge, -y_edge))
    for axis, steps in zip(axes, paths, strict=True):
        for position in axis.locate_ticks():
            yield [(x, y) for x, y in np.cumsum([position, *steps], axis=0).tolist()]


def _build_patches(vertices: Array) -> list[Shape]:
    """Return the mesh from back to front. `vertices[row, column]` is in the unit cube, or NaN."""
    positions, heights = (vertices @ _EDGES).tolist(), vertices[:, :, 2].tolist()
    outlines, mean_heights, depths = [], [], []
    for rows, columns in itertools.product(*map(_split_side, vertices.shape[:2])):
        perimeter = [
            (row, column)
            for row, column in _list_perimeter(rows, columns)
            if not math.isnan(heights[row][column])
        ]
        if len(perimeter) > 2:
            outlines.append([tuple(positions[i][j]) for i, j in (*perimeter, perimeter[0])])
            mean_heights.append(sum(heights[i][j] for i, j in perimeter) / len(perimeter))
            depths.append(vertices[rows[0], columns[0], :2].sum())
    fills = _compute_fills(np.array(mean_heights))
    order = np.argsort(depths, kind="stable")[::-1]
    return [Shape([outlines[index]], _MESH_COLOUR, fills[index], 0.2) for index in order]


def _split_side(vertex_count: int) -> list[range]:
    """Return the vertex indices of each patch along one side. Neighbours share a vertex."""
    stride, last = math.ceil(vertex_count / _MAX_PATCHES_PER_SIDE), vertex_count - 1
    return [range(start, min(start + stride, last) + 1) for start in range(0, last, stride)]


def _list_perimeter(rows: range, columns: range) -> list[tuple[int, int]]:
    return [
        *((rows[0], column) for column in columns[:-1]),
        *((row, columns[-1]) for row in rows[:-1]),
        *((rows[-1], column) for column in columns[:0:-1]),
        *((row, columns[0]) for row in rows[:0:-1]),
    ]


def _compute_fills(heights: Array) -> list[str]:
    stops = np.linspace(*compute_range(heights, 0), len(_GRADIENT))
    channels = [np.interp(heights, stops, values) for values in _GRADIENT.T]
    return ["#" + bytes(rgb).hex() for rgb in np.rint(channels).astype(int).T.tolist()]

"""A vector scene of shapes, texts and rasters. Units are points, and y increases upwards."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from softcalc.numeric.numbers import Array
from softcalc.render.measure import measure_text
from softcalc.render.text import format_label

Point = tuple[float, float]
BLACK, GREY, WHITE = "#000000", "#666666", "#ffffff"
TEXT_SIZE = 8.5
# How far a line of text reaches above and below its baseline, in ems.
ASCENT, DESCENT = 0.75, 0.25


class Box(NamedTuple):
    """An axis-aligned bounding box."""

    left: float
    bottom: float
    right: float
    top: float


class Shape(NamedTuple):
    """Polylines with one style. An outline that ends at its first point is closed."""

    outlines: Sequence[Sequence[Point]]
    stroke: str | None = BLACK
    fill: str | None = None
    width: float = 0.6
    dashes: Sequence[float] = ()
    opacity: float = 1


class Text(NamedTuple):
    """A line of text centred on `position`, rotated anticlockwise by `angle` degrees."""

    position: Point
    text: str
    size: float = TEXT_SIZE
    colour: str = BLACK
    angle: float = 0

    @property
    def baseline_centre(self) -> Point:
        """The midpoint of the text's baseline."""
        return compute_circle_point(
            self.position, (ASCENT - DESCENT) / 2 * self.size, 0.5 - self.angle / 360
        )

    @property
    def box(self) -> Box:
        """The estimated bounding box."""
        dx, dy = measure_text(self.text) * self.size / 2, self.size / 2
        if self.angle:
            cos, sin = (abs(f(math.radians(self.angle))) for f in (math.cos, math.sin))
            dx, dy = dx * cos + dy * sin, dx * sin + dy * cos
        x, y = self.position
        return Box(x - dx, y - dy, x + dx, y + dy)


class Raster(NamedTuple):
    """Pixels from 0 (white) to 1 (black), with the top left corner at `position`."""

    position: Point
    pixels: Array
    pixel_size: float

    @property
    def box(self) -> Box:
        """The bounding box."""
        (left, top), (rows, columns) = self.position, self.pixels.shape
        return Box(left, top - rows * self.pixel_size, left + columns * self.pixel_size, top)

    def reduce_resolution(self, max_pixel_count: int) -> "Raster":
        """Average square blocks of pixels, to leave about `max_pixel_count`."""
        block_size = math.ceil(math.sqrt(self.pixels.size / max_pixel_count))
        if not 1 < block_size <= min(self.pixels.shape):
            return self
        rows, columns = (size // block_size for size in self.pixels.shape)
        blocks = self.pixels[: rows * block_size, : columns * block_size].reshape(
            rows, block_size, columns, block_size
        )
        return Raster(self.position, blocks.mean(axis=(1, 3)), self.pixel_size * block_size)

    def to_shapes(self, level_count: int) -> Iterator[Shape]:
        """Quantize to `level_count` greys, and yield a shape of horizontal runs for each."""
        (left, top), levels, pixel_size = (
            self.position,
            np.rint(self.pixels * level_count),
            self.pixel_size,
        )
        for level in range(1, level_count + 1):
            changes = np.diff((levels == level).astype(int), axis=1, prepend=0, append=0)
            starts, ends = (
                np.argwhere(is_edge) * pixel_size for is_edge in (changes > 0, changes < 0)
            )
            runs = [
                build_rectangle(
                    left + start, top - row_offset - pixel_size, left + end, top - row_offset
                )
                for (row_offset, start), (_, end) in zip(
                    starts.tolist(), ends.tolist(), strict=True
                )
            ]
            if runs:
                yield Shape(runs, None, "#" + f"{255 - level * 225 // level_count:02x}" * 3)


SceneItem = Shape | Text | Raster


@dataclass
class Scene:
    """Items in drawing order. A `scale` below 1 shrinks the scene to fit the page."""

    items: list[SceneItem] = field(default_factory=list)
    scale: float = 1

    def add_text(
        self, position: Point, text: str, size: float = TEXT_SIZE, colour: str = BLACK
    ) -> None:
        """Add `text` as one line centred on `position`, unless it is empty."""
        if text := format_label(text):
            self.items.append(Text(position, text, size, colour))

    def add_title(self, title: str, centre_x: float, max_width: float) -> None:
        """Add `title` above all items, wrapped at `max_width`."""
        top = self.box.top
        for index, line in enumerate(reversed(_wrap_text(title, max_width))):
            self.add_text((centre_x, top + 8 + 10 * index), line)

    @property
    def box(self) -> Box:
        """The bounding box of all items, with a margin of 1 point."""
        corners: list[Sequence[float]] = []
        for item in self.items:
            if isinstance(item, Shape):
                corners += itertools.chain.from_iterable(item.outlines)
            else:
                left, bottom, right, top = item.box
                corners += [(left, bottom), (right, top)]
        x, y = zip(*corners or [(0, 0)], strict=True)
        return Box(float(min(x) - 1), float(min(y) - 1), float(max(x) + 1), float(max(y) + 1))

    def fit_within(self, width: float, height: float) -> "Scene":
        """Return a copy with its bottom left corner at the origin, scaled down to fit."""
        left, bottom, right, top = self.box
        scale = min(1, width / (right - left), height / (top - bottom))
        return Scene(self.translate_items(-left, -bottom), scale)

    def translate_items(self, dx: float, dy: float) -> list[SceneItem]:
        """Return copies of the items, offset by (dx, dy)."""
        items: list[SceneItem] = []
        for item in self.items:
            if isinstance(item, Shape):
                outlines = [[(x + dx, y + dy) for x, y in outline] for outline in item.outlines]
                items.append(item._replace(outlines=outlines))
            else:
                x, y = item.position
                items.append(item._replace(position=(x + dx, y + dy)))
        return items

    @staticmethod
    def from_grid(rows: Sequence[Sequence["Scene"]], gap: float) -> "Scene":
        """Combine scenes in a grid with their origins aligned, which aligns chart axes."""
        boxes = [[scene.box for scene in row] for row in rows]
        column_origins, x = [], 0.0
        for index in range(max(map(len, rows), default=0)):
            column = [row[index] for row in boxes if index < len(row)]
            column_origins.append(x - min(box.left for box in column))
            x = column_origins[-1] + max(box.right for box in column) + gap
        grid, y = Scene(), 0.0
        for row, row_boxes in zip(rows, boxes, strict=True):
            y -= max((box.top for box in row_boxes), default=0)
            for scene, x in zip(row, column_origins, strict=False):
                grid.items += scene.translate_items(x, y)
            y += min((box.bottom for box in row_boxes), default=0) - gap
        return grid


def _wrap_text(text: str, max_width: float) -> list[str]:
    lines: list[str] = []
    for word in format_label(text, 200).split():
        if lines and measure_text(f"{lines[-1]} {word}") * TEXT_SIZE <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def build_arc(centre: Point, radius: float, start: float = 0, end: float = 1) -> list[Point]:
    """Return points on an arc. `start` and `end` are in turns, clockwise from the top."""
    count = 2 + int((end - start) * max(16, 9 * math.sqrt(radius)))
    step = (end - start) / (count - 1)
    turns = [*(start + index * step for index in range(count - 1)), end]
    return [compute_circle_point(centre, radius, turn % 1) for turn in turns]


def compute_circle_point(centre: Point, radius: float, turn: float) -> Point:
    """Return the point at `turn` revolutions clockwise from the top of the circle."""
    angle = math.tau * turn
    return centre[0] + radius * math.sin(angle), centre[1] + radius * math.cos(angle)


def build_rectangle(left: float, bottom: float, right: float, top: float) -> list[Point]:
    """Return the closed outline of a rectangle."""
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


def build_arrow(
    start: Point, end: Point, colour: str = BLACK, width: float = 0.6, tip_gap: float = 0
) -> list[Shape]:
    """Return the shaft and the head, or nothing if too short. `tip_gap` clears a marker."""
    length = math.dist(start, end)
    if length < 0.5:
        return []
    if length > 4 * tip_gap:
        fraction, length = 1 - tip_gap / length, length - tip_gap
        end = (start[0] + fraction * (end[0] - start[0]), start[1] + fraction * (end[1] - start[1]))
    head_length = min(5, length * 0.7)
    dx, dy = ((b - a) / length * head_length for a, b in zip(start, end, strict=True))
    x, y = end[0] - dx, end[1] - dy
    arrowhead = [end, (x - dy / 3, y + dx / 3), (x + dy / 3, y - dx / 3), end]
    return [Shape([[start, (x, y)]], colour, width=width), Shape([arrowhead], None, colour)]

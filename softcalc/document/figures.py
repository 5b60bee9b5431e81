"""Figures as data. Numbers may be Fractions or floats; every label is plain text."""

from collections.abc import Sequence

from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, Scalar

Coordinates = Sequence[Scalar] | Array
Matrix = Sequence[Coordinates] | Array
Point = tuple[Scalar, Scalar]


@immutable
class Curve:
    """A polyline. Marks with the same `series` share a colour and a dash pattern."""

    x: Coordinates
    y: Coordinates
    label: str = ""
    series: int | None = None
    is_faint: bool = False
    has_markers: bool = False


@immutable
class Points:
    """Markers labelled by `names`. `has_stems` adds a vertical line to y = 0 for each."""

    x: Coordinates
    y: Coordinates
    label: str = ""
    series: int | None = None
    names: Sequence[str] = ()
    has_stems: bool = False


@immutable
class Area:
    """The shaded area under a line."""

    x: Coordinates
    y: Coordinates
    label: str = ""
    series: int | None = None


@immutable
class Guide:
    """The straight line a·x + b·y = c, drawn across the whole chart."""

    a: Scalar
    b: Scalar
    c: Scalar
    label: str = ""
    series: int | None = None
    is_faint: bool = False


@immutable
class Arrow:
    """An arrow in data coordinates."""

    start: Point
    end: Point
    series: int | None = None


@immutable
class Contours:
    """Contour lines of z[row, column] over y[row] and x[column]."""

    x: Coordinates
    y: Coordinates
    z: Matrix


Mark = Curve | Points | Area | Guide | Arrow | Contours


@immutable
class Chart:
    """Marks on two axes. If set, `x_names` are the tick labels of x = 0, 1, 2..."""

    marks: Sequence[Mark]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    x_range: Point | None = None
    y_range: Point | None = None
    x_names: Sequence[str] = ()
    equal_aspect: bool = False
    log_y: bool = False


@immutable
class Surface:
    """A 3D plot of z[row, column] over y[row] and x[column]."""

    x: Coordinates
    y: Coordinates
    z: Matrix
    x_label: str = ""
    y_label: str = ""
    z_label: str = ""


@immutable
class Wheel:
    """A roulette wheel, clockwise from the top, with a pointer at each of `draws` in (0, 1]."""

    labels: Sequence[str]
    shares: Coordinates
    draws: Coordinates = ()


@immutable
class Node:
    """A network unit or a tree node at (x, y). `note` is drawn next to it."""

    label: str
    x: float
    y: float
    note: str = ""
    is_square: bool = False
    is_emphasized: bool = False


@immutable
class Edge:
    """An edge whose `start` and `end` are indices into `Graph.nodes`."""

    start: int
    end: int
    label: str = ""


@immutable
class Graph:
    """A network or a tree. Neighbouring nodes should lie about 1 apart, and layers 2 to 3."""

    nodes: Sequence[Node]
    edges: Sequence[Edge]
    is_directed: bool = True
    title: str = ""


@immutable
class Picture:
    """An image with `pixels` from 0 (white) to 1 (black).

    `boxes` are (left, top, right, bottom) in pixels. `has_grid_lines` suits small patterns.
    """

    pixels: Matrix
    title: str = ""
    boxes: Sequence[tuple[int, int, int, int]] = ()
    has_grid_lines: bool = False


@immutable
class Panels:
    """A grid of subplots, in which None is an empty cell."""

    rows: Sequence[Sequence[Chart | Graph | Picture | None]]


Drawing = Chart | Surface | Wheel | Graph | Picture | Panels

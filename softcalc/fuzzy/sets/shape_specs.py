"""Parametric membership functions as a problem states them: a triangle, a bell, a formula."""

from collections.abc import Sequence

from softcalc.errors import InputError
from softcalc.fuzzy.numerics import are_different
from softcalc.fuzzy.sets.curve_shapes import (
    CURVE_PARAMETERS,
    TWO_SIDED_GAUSSIAN,
    build_curve_shape,
    list_curve_points,
    smooth_sides,
)
from softcalc.fuzzy.sets.formula_shapes import build_formula_shape
from softcalc.fuzzy.sets.shape_operations import clip_shape, scale_shape
from softcalc.fuzzy.sets.shapes import Corner, Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import ONE, ZERO, Value
from softcalc.parsing.yaml_tree import RawValue

Range = tuple[Value, Value]

# For each shape that is stated by its corners, the grade at each of its parameters.
CORNER_GRADES = {
    "triangle": (ZERO, ONE, ZERO),
    "trapezoid": (ZERO, ONE, ONE, ZERO),
    "rising": (ZERO, ONE),
    "falling": (ONE, ZERO),
    "singleton": (ONE,),
    "s": (ZERO, ONE),
    "z": (ONE, ZERO),
    "pi": (ZERO, ONE, ONE, ZERO),
}
# These join their corners by parabolas instead of lines.
SPLINE_KINDS = ("s", "z", "pi")
_BOUNDED_KINDS = ("triangle", "trapezoid", "singleton", "points", "pi")
_RAMP_KINDS = ("rising", "falling", "s", "z")


@immutable
class ShapeSpec:
    """A shape by its kind and parameters, scaled by `height` and then clipped at `clip`.

    `parameters` are the corners' x values, a curve's constants, (x, grade) points or one Formula.
    """

    kind: str
    parameters: tuple[Value, ...]
    height: Value = ONE
    clip: Value = ONE
    range: Range | None = None

    @property
    def is_bounded(self) -> bool:
        """Whether the shape has a range of its own or a finite support."""
        return bool(self.range) or self.kind in _BOUNDED_KINDS

    @property
    def corners(self) -> list[Corner]:
        """The (x, grade) points of a polyline or a spline, before scaling and clipping."""
        if self.kind == "points":
            return list(self.parameters)
        return list(zip(self.parameters, CORNER_GRADES[self.kind], strict=True))

    def list_key_points(self) -> list[Value]:
        """Return the characteristic x values. The first and the last span the plotted range."""
        if self.kind == "formula":
            return []
        if self.kind in CURVE_PARAMETERS:
            return list_curve_points(self.kind, self.parameters)
        return [x for x, _ in self.corners]

    def to_shape(self, low: Value, high: Value) -> Shape:
        """Build the membership function on [low, high]. It is 0 outside its own `range`."""
        start, end = self.range or (low, high)
        if self.kind == "formula":
            shape = build_formula_shape(self.parameters[0], start, end)
        elif self.kind in CURVE_PARAMETERS:
            shape = build_curve_shape(self.kind, self.parameters, start, end)
        else:
            shape = self._join_corners(start, end)
        shape = shape.with_range(start, end).with_range(low, high)
        return clip_shape(scale_shape(shape, self.height), self.clip)

    def _join_corners(self, low: Value, high: Value) -> Shape:
        corners = self.corners
        if self.kind in _RAMP_KINDS:
            (first, left), (last, right) = corners
            corners = [(min(low, first), left), *corners, (max(high, last), right)]
        polyline = Shape.from_corners(corners).simplify()
        return smooth_sides(polyline) if self.kind in SPLINE_KINDS else polyline

    def to_mapping(self) -> dict[str, RawValue]:
        """Return the mapping that states this shape in a problem file."""
        mapping = {self.kind: self._serialize_parameters()}
        if self.height != 1:
            mapping["height"] = self.height
        if self.clip != 1:
            mapping["clip"] = self.clip
        if self.range:
            mapping["range"] = list(self.range)
        return mapping

    def _serialize_parameters(self) -> RawValue:
        if self.kind == TWO_SIDED_GAUSSIAN:
            sides = {"left": self.parameters[:2], "right": self.parameters[2:]}
            return {side: {"mean": mean, "sigma": sigma} for side, (mean, sigma) in sides.items()}
        if self.kind in CURVE_PARAMETERS:
            return dict(zip(CURVE_PARAMETERS[self.kind], self.parameters, strict=True))
        if self.kind == "points":
            return [list(point) for point in self.parameters]
        if self.kind == "formula":
            return self.parameters[0].text
        if self.kind == "singleton":
            return self.parameters[0]
        return list(self.parameters)


def compute_outline(shape: Shape) -> list[Corner]:
    """Return the corners of `shape`, without collinear ones or zero intervals at its ends."""
    return shape.simplify().trim().corners


def infer_spec(shape: Shape) -> ShapeSpec:
    """Describe a polyline as a singleton, a triangle or a trapezoid, or else by its points."""
    corners = compute_outline(shape)
    if len(corners) == 1:
        return ShapeSpec("singleton", (corners[0][0],), corners[0][1])
    # A vertical side at either end also has a corner at grade 0.
    polygon = list(corners)
    if corners[0][1]:
        polygon.insert(0, (corners[0][0], 0))
    if corners[-1][1]:
        polygon.append((corners[-1][0], 0))
    xs, ys = zip(*polygon, strict=True)
    for kind in ("triangle", "trapezoid"):
        expected = [shape.height * y for y in CORNER_GRADES[kind]]
        if shape.height and len(ys) == len(expected) and not any(map(are_different, ys, expected)):
            return ShapeSpec(kind, xs, shape.height)
    return ShapeSpec("points", tuple(corners))


def compute_span(specs: Sequence[ShapeSpec], requires_bounds: bool = True) -> Range:
    """Return the smallest range that covers `specs`.

    Raise InputError for an unbounded formula and, with `requires_bounds`, for any unbounded shape.
    """
    for spec in specs:
        if not spec.is_bounded and (requires_bounds or spec.kind == "formula"):
            message = f"is needed for an unbounded `{spec.kind}` shape. Add `range: [low, high]`."
            raise InputError(message, "range")
    xs = [x for spec in specs for x in spec.range or spec.list_key_points()]
    return min(xs), max(xs)

"""The lines and curves that shapes consist of, with their roots, extrema and integrals.

Lines are solved exactly. Curves are searched in floats, or in extended arithmetic where floats
saturate or underflow. A result that is close to a simple fraction is returned as that fraction.
"""

from collections.abc import Callable
from dataclasses import field
from fractions import Fraction
from functools import cached_property

import numpy as np

from softcalc.fuzzy.curves.programs import Program, compile_function
from softcalc.fuzzy.curves.search import find_sign_changes
from softcalc.fuzzy.numerics import FLOAT_TOLERANCE, NEAR_TIE_TOLERANCE, is_float_array
from softcalc.immutable import immutable
from softcalc.numeric.numbers import ONE, ZERO, Array, Value, to_exact, to_floats
from softcalc.numeric.tracing import Expression

Function = Callable[[Value], Value]

_BISECTION_COUNT = 60
# Sample positions in [0, 1]: uniform, and denser near the ends, where a narrow peak falls off.
_END_OFFSETS = 2.0 ** -np.arange(11, 31)
_ROOT_SAMPLES = np.sort(np.concatenate([np.linspace(0, 1, 1025), _END_OFFSETS, 1 - _END_OFFSETS]))
_PROBE_POSITIONS = [Fraction(numerator, 1009) for numerator in (13, 211, 401, 601, 809, 997)]


@immutable
class Line:
    """The function slope·x + intercept, callable on numbers, arrays and symbols."""

    slope: Value
    intercept: Value

    @classmethod
    def from_points(cls, x0: Value, y0: Value, x1: Value, y1: Value) -> "Line":
        """Create the line through (x0, y0) and (x1, y1)."""
        slope = (y1 - y0) / (x1 - x0)
        return cls(slope, y0 - slope * x0)

    def __call__(self, x: Value) -> Value:
        if isinstance(x, Expression):
            return self._trace(x)
        if not self.slope:
            return _broadcast_constant(self.intercept, x)
        if not is_float_array(x):
            return self.slope * x + self.intercept
        try:
            return float(self.slope) * (x + float(self.intercept / self.slope))
        except OverflowError:
            # The slope or the root exceeds the range of floats, though the values need not.
            return to_floats(self.slope * to_exact(x) + self.intercept)

    def scale(self, factor: Value) -> "Line":
        """Return this line multiplied by `factor`."""
        return Line(factor * self.slope, factor * self.intercept)

    @property
    def inverted(self) -> "Line":
        """The inverse function as a line. The slope must not be 0."""
        return Line(1 / self.slope, -self.intercept / self.slope)

    @property
    def inverse(self) -> Function:
        """The inverse function, like `Curve.inverse`. Calling it requires a nonzero slope."""
        return lambda y: self.inverted(y)

    def _trace(self, x: Expression) -> Value:
        """Trace the line in the textbook form (x - a)/(b - a) if those numbers are short."""
        if not self.slope:
            return Expression("constant", (), self.intercept)
        root = -self.intercept / self.slope
        width = abs(1 / self.slope)
        has_integer_coefficients = self.slope % 1 == self.intercept % 1 == 0
        if not _is_short_decimal(root) or (width < 1 and has_integer_coefficients):
            return evaluate_linear(self.slope, self.intercept, x)
        distance = root - x if self.slope < 0 else add_signed(x, -root)
        if _is_short_decimal(width):
            return distance / width
        return abs(self.slope) * distance


def _broadcast_constant(constant: Value, like: Value) -> Value:
    if not isinstance(like, np.ndarray):
        return constant
    return np.full(like.shape, constant, float if is_float_array(like) else object)


def _is_short_decimal(number: Value) -> bool:
    return isinstance(number, Fraction) and 10**4 % number.denominator == 0


def add_signed(term: Value, number: Value) -> Value:
    """Return term + number, traced as a subtraction if `number` is negative."""
    if number < 0:
        return term - -number
    return term + number


def evaluate_linear(slope: Value, constant: Value, x: Value) -> Value:
    """Return slope·x + constant, traced as 4 - 2x rather than (-2)x + 4."""
    if slope < 0:
        return constant - -slope * x
    return add_signed(slope * x, constant)


def create_horizontal_line(height: Value) -> Line:
    """Create the constant function `height`."""
    return Line(ZERO, height)


ZERO_LINE = create_horizontal_line(ZERO)
IDENTITY_LINE = Line(ONE, ZERO)


@immutable
class Curve:
    """A nonlinear `function` of numbers, arrays and symbols, with its `inverse` if known."""

    function: Function
    inverse: Function | None = field(default=None, compare=False)

    def __call__(self, x: Value) -> Value:
        # Far from a bell's center its denominator overflows, which gives a grade of 0.
        with np.errstate(over="ignore"):
            y = self.function(x)
        if is_float_array(x):
            return np.broadcast_to(to_floats(y), x.shape)
        return y

    @cached_property
    def program(self) -> Program | None:
        """The function in extended arithmetic; None if it has no closed formula."""
        return compile_function(self.function)


Segment = Line | Curve


def bind_constants(function: Callable[..., Value], *constants: Value) -> Function:
    """Fix all arguments but x. For a float array x they become floats, which is faster."""
    return lambda x: function(x, *(to_floats(constants) if is_float_array(x) else constants))


def create_multiplier(factor: Value) -> Function:
    """Create the function grade -> factor·grade."""
    return bind_constants(lambda grade, k: k * grade, factor)


def list_probe_points(low: Value, high: Value) -> list[Value]:
    """Return exact points in (low, high) at which different formulas are unlikely to agree."""
    start = to_exact(low)
    width = to_exact(high) - start
    return [start + width * position for position in _PROBE_POSITIONS]


def infer_segment(function: Function, low: Value, high: Value, tolerance: float = 0) -> Segment:
    """Return a smooth function as a Line if it is linear within `tolerance`, else as a Curve."""
    xs = list_probe_points(low, high)
    ys = [function(x) for x in xs]
    if tolerance or all(isinstance(y, Fraction) for y in ys):
        line = Line.from_points(xs[0], ys[0], xs[-1], ys[-1])
        if all(abs(line(x) - y) <= tolerance for x, y in zip(xs, ys, strict=True)):
            return line
    curve = Curve(function)
    if max(ys) - min(ys) <= FLOAT_TOLERANCE and _is_constant(curve, xs, ys):
        return create_horizontal_line(ONE if abs(ys[0] - 1) < 1e-15 else ys[0])
    return curve


def _is_constant(curve: Curve, xs: list[Value], ys: list[Value]) -> bool:
    """Return whether the slope is 0 at all `xs`. Equal floats `ys` may be a saturated curve."""
    if not curve.program:
        return len(set(ys)) == 1 and ys[0] not in (0, 1)
    slope = curve.program.evaluate_at(np.array(xs, float), with_slope=True).slope
    return slope is None or not slope.sign.any()


def bisect_roots(function: Function, low: Array, high: Array) -> Array:
    """Find one sign change of `function` in each bracket (low[i], high[i])."""
    is_decreasing = function(low) > function(high)
    for _ in range(_BISECTION_COUNT):
        middle = (low + high) / 2
        is_past_root = (function(middle) > 0) != is_decreasing
        low = np.where(is_past_root, low, middle)
        high = np.where(is_past_root, middle, high)
    return (low + high) / 2


def snap_to_fraction(x: Value, width: Value, tolerance: float = FLOAT_TOLERANCE) -> Value:
    """Return a simple fraction within the relative `tolerance` of `x`, or else `x` as a float."""
    fraction = Fraction(float(x)).limit_denominator(1000)
    if abs(fraction - x) <= tolerance * min(width, max(abs(x), 1)):
        return fraction
    return np.float64(x)


def _find_brackets(xs: Array, ys: Array, tolerance: Value) -> tuple[Array, Array]:
    """Return the samples before and after each sign change, ignoring |y| <= `tolerance`."""
    is_significant = np.abs(ys) > tolerance
    xs = xs[is_significant]
    is_positive = ys[is_significant] > 0
    indexes = np.flatnonzero(is_positive[1:] != is_positive[:-1])
    return xs[indexes], xs[indexes + 1]


def find_roots(segment: Segment, low: Value, high: Value) -> list[Value]:
    """Find where `segment` changes sign, strictly between `low` and `high`."""
    roots = []
    if isinstance(segment, Curve):
        xs = np.minimum(float(low) + float(high - low) * _ROOT_SAMPLES, float(high))
        lows, highs = _find_brackets(xs, segment(xs), 1e-15)
        if lows.size:
            roots = [snap_to_fraction(x, high - low) for x in bisect_roots(segment, lows, highs)]
    elif segment.slope:
        roots = [-segment.intercept / segment.slope]
    return filter_interior_points(roots, low, high)


def find_precise_roots(segment: Segment, low: Value, high: Value) -> list[Value]:
    """Find the roots like `find_roots`, also between its samples and where floats saturate."""
    if isinstance(segment, Line) or not segment.program:
        return find_roots(segment, low, high)
    return filter_interior_points(find_sign_changes(segment.program, low, high), low, high)


def find_crossings(segment: Segment, low: Value, high: Value) -> list[Value]:
    """Find the roots of a difference of monotonic segments, in floats if those can order them."""
    if isinstance(segment, Curve) and segment.program:
        xs = np.linspace(float(low), float(high), 1025)[1:-1]
        if np.abs(segment(xs)).min() < NEAR_TIE_TOLERANCE:
            roots = find_sign_changes(segment.program, low, high, find_features=False)
            return filter_interior_points(roots, low, high)
    return find_roots(segment, low, high)


def find_extrema(segment: Segment, low: Value, high: Value) -> list[Value]:
    """Find where the slope of a smooth segment changes sign, strictly between `low` and `high`."""
    if isinstance(segment, Line) or not segment.program:
        return find_float_extrema(segment, low, high)
    # A formula raises InputError here if it is undefined in the range.
    segment(np.linspace(float(low), float(high), 4097))
    extrema = find_sign_changes(segment.program, low, high, of_slope=True)
    return filter_interior_points(extrema, low, high)


def find_steep_points(segment: Segment, low: Value, high: Value) -> list[Value]:
    """Find the center of each steep step of a monotonic segment: integration needs a knot there."""
    if isinstance(segment, Line):
        return []
    xs = np.linspace(float(low), float(high), 1025)
    ys = segment(xs)
    rises = np.abs(np.diff(ys))
    is_local_maximum = (rises[1:-1] > rises[:-2]) & (rises[1:-1] >= rises[2:])
    is_large = rises[1:-1] > max(rises.sum() / 50, NEAR_TIE_TOLERANCE)
    indexes = 1 + np.flatnonzero(is_local_maximum & is_large)
    if not indexes.size:
        return []
    middle_grades = (ys[indexes - 1] + ys[indexes + 2]) / 2
    centers = bisect_roots(lambda x: segment(x) - middle_grades, xs[indexes - 1], xs[indexes + 2])
    return filter_interior_points([snap_to_fraction(x, high - low) for x in centers], low, high)


def find_float_extrema(function: Function, low: Value, high: Value) -> list[Value]:
    """Find the local extrema of a smooth function from its float values alone."""
    if isinstance(function, Line):
        return []
    xs = np.linspace(float(low), float(high), 4097)
    ys = function(xs)
    lows, highs = _find_brackets((xs[1:] + xs[:-1]) / 2, np.diff(ys), 1e-14 * np.abs(ys[1:]))
    if not lows.size:
        return []
    step = (xs[1] - xs[0]) / 64
    roots = bisect_roots(lambda x: function(x + step) - function(x - step), lows, highs)
    return filter_interior_points([snap_to_fraction(x, high - low, 1e-8) for x in roots], low, high)


def filter_interior_points(xs: list[Value], low: Value, high: Value) -> list[Value]:
    """Return the sorted `xs` in (low, high), without floats that nearly equal a neighbor."""
    points = [low]
    for x in sorted(xs):
        is_exact = all(isinstance(number, Fraction) for number in (x, points[-1], high))
        min_gap = 0 if is_exact else FLOAT_TOLERANCE * (high - low)
        if points[-1] + min_gap < x < high - min_gap:
            points.append(x)
    return points[1:]


def compute_trapezoid_area(a: Value, b: Value, left: Value, right: Value) -> Value:
    """Return the area under the line from (a, left) to (b, right)."""
    return (b - a) * (left + right) / 2


def compute_trapezoid_moment(a: Value, b: Value, left: Value, right: Value) -> Value:
    """Return the moment about 0 of the area under the line from (a, left) to (b, right)."""
    return (b - a) * (left * (2 * a + b) + right * (a + 2 * b)) / 6


def integrate_numerically(function: Function, low: Array, high: Array) -> tuple[Array, Array]:
    """Return the area and the moment over each interval (low[i], high[i]), by tanh-sinh quadrature.

    The nodes cluster at both ends, where a piece has its peak or an infinite slope. `function`
    receives one row per node and one column per interval.
    """
    width = high - low
    area, moment = np.zeros_like(width), np.zeros_like(width)
    for depth in range(3, 11):
        # Each refinement adds only the nodes midway between the previous ones.
        is_refinement = depth > 3
        count = 3 * 2**depth
        t = np.arange(-count + is_refinement, count + 1, 1 + is_refinement) / 2**depth
        nodes = 1 / (1 + np.exp(-np.pi * np.sinh(t)))
        weights = np.pi * np.cosh(t) * nodes * nodes[::-1] / 2**depth
        ys = function(np.minimum(low + width * nodes[:, None], high))
        previous_area = area
        area = area / 2 + weights @ ys
        moment = moment / 2 + (weights * nodes) @ ys
        change = np.abs(area - previous_area) * width
        if is_refinement and np.all(change <= 1e-11 * np.max(area * width)):
            break
    return area * width, (area * low + moment * width) * width

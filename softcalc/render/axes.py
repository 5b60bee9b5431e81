"""Scales and ticks, shared by vector charts and terminal charts."""

import dataclasses
import math

import numpy as np

from softcalc.document.figures import (
    Area,
    Arrow,
    Chart,
    Coordinates,
    Curve,
    Guide,
    Mark,
    Point,
    Points,
)
from softcalc.numeric.numbers import MINUS, Array, Value

Range = tuple[float, float]
# Coordinates are limited to this magnitude, so that their differences do not overflow.
MAX_MAGNITUDE = 1e307
# Ticks have ten significant digits and a step of 1e-300 or more, so cannot label a narrower range.
_MIN_RELATIVE_SPAN, _MIN_SPAN = 2e-9, 1e-299


def to_float_array(numbers: Value) -> Array:
    """Convert a number or a nested sequence of numbers to floats. None becomes NaN."""
    return np.array(numbers, dtype=float)


def stack_points(x: Coordinates, y: Coordinates) -> Array:
    """Return an (x, y) row of floats for each pair of coordinates."""
    return np.column_stack([to_float_array(x), to_float_array(y)])


def apply_log_scale(chart: Chart) -> Chart:
    """Replace each y by its base-10 logarithm, or by NaN if y ≤ 0, when `chart.log_y` is set."""
    if not chart.log_y:
        return chart

    def compute_log10(y: Value) -> Value:
        return np.log10(np.where(to_float_array(y) > 0, to_float_array(y), np.nan))

    def scale_mark(mark: Mark) -> Mark:
        match mark:
            case Curve() | Points() | Area():
                return dataclasses.replace(mark, y=compute_log10(mark.y))
            case Guide(0, b, c) if b:
                return dataclasses.replace(mark, b=1, c=compute_log10(float(c) / float(b)))
            case Arrow((x, y), (x_end, y_end), series):
                return Arrow((x, compute_log10(y)), (x_end, compute_log10(y_end)), series)
        return mark

    y_range = (
        tuple(compute_log10(chart.y_range)) if chart.y_range and min(chart.y_range) > 0 else None
    )
    return dataclasses.replace(chart, marks=list(map(scale_mark, chart.marks)), y_range=y_range)


def get_marker_points(mark: Mark) -> Array:
    """Return an (x, y) row for each marker of `mark`, or for both ends of an arrow."""
    if isinstance(mark, Points) or (isinstance(mark, Curve) and mark.has_markers):
        return stack_points(mark.x, mark.y)
    if isinstance(mark, Arrow):
        return to_float_array([mark.start, mark.end])
    return np.empty((0, 2))


def compute_range(values: Array, margin: float) -> Range:
    """Return a non-empty range around the finite `values`, plus the fraction `margin` each side."""
    values = values[np.isfinite(values)].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if _is_degenerate(low, high):
        padding = abs(high) / 2 if abs(high) / 2 > _MIN_SPAN else 1
        low, high = low - padding, high + padding
    return low - margin * (high - low), high + margin * (high - low)


def _is_degenerate(low: float, high: float) -> bool:
    return not abs(high - low) > max(abs(high) * _MIN_RELATIVE_SPAN, _MIN_SPAN)


def select_range(fixed_range: Point | None, default: Range) -> Range:
    """Return `fixed_range` as floats, or `default` if it is None or too narrow for ticks."""
    if fixed_range is None:
        return default
    low, high = to_float_array(fixed_range).clip(-MAX_MAGNITUDE, MAX_MAGNITUDE).tolist()
    return default if _is_degenerate(low, high) else (low, high)


def compute_guide_endpoints(guide: Guide, x_range: Point, y_range: Point) -> tuple[Array, Array]:
    """Return the x and y arrays of a segment of `guide` that spans the ranges, if there is one."""
    a, b, c = map(float, (guide.a, guide.b, guide.c))
    # Dividing by a power of 2 is exact, and keeps the products below from overflowing.
    exponent = math.frexp(max(abs(a), abs(b), 1))[1]
    a, b, c = (math.ldexp(coefficient, -exponent) for coefficient in (a, b, c))
    x, y = to_float_array(x_range), to_float_array(y_range)
    if abs(b) * np.ptp(y) > abs(a) * np.ptp(x):
        return x, (c - a * x) / b
    return ((c - b * y) / a, y) if a else (x[:0], y[:0])


def has_integer_x(chart: Chart) -> bool:
    """Return whether every curve with markers has only integer x values, such as epochs."""
    x_arrays = [
        to_float_array(mark.x)
        for mark in chart.marks
        if isinstance(mark, Curve) and mark.has_markers
    ]
    return bool(x_arrays) and not any((x % 1).any() for x in x_arrays)


def compute_linear_ticks(
    low: float, high: float, max_intervals: int, integers_only: bool = False
) -> dict[float, str]:
    """Map tick values to labels, at the smallest step {1, 2, 5} × 10ⁿ within `max_intervals`."""
    low, high = sorted((float(low), float(high)))
    min_step = max((high - low) / max_intervals, float(integers_only), abs(high) * 1e-9, 1e-300)
    power = 10.0 ** math.floor(math.log10(min_step))
    step = next(
        power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step * (1 - 1e-9)
    )
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {n * step: format_tick(n * step) for n in multiples}


def compute_log_ticks(low: float, high: float, max_intervals: int) -> dict[float, str]:
    """Map tick positions to labels between the base-10 logarithms `low` and `high`.

    Ticks are powers of ten, or linear ticks if the range is less than one decade.
    """
    low, high = min(low, 300), min(high, 300)
    if high - low < 1:
        ticks = compute_linear_ticks(10**low, 10**high, max_intervals)
        return {math.log10(y): text for y, text in ticks.items() if y > 0}
    exponents = compute_linear_ticks(low - 1, high, max_intervals + 1, integers_only=True)
    values = [
        factor * 10**power
        for power in exponents
        for factor in ((1, 2, 5) if high - low < 2 else (1,))
    ]
    return {math.log10(y): format_tick(y) for y in values if y and low <= math.log10(y) <= high}


def format_tick(value: float) -> str:
    """Format a tick label with a Unicode minus sign and a compact exponent."""
    text = f"{value:.10g}"
    if abs(value) >= 1e7:
        text = np.format_float_scientific(float(text), trim="-", exp_digits=1)
    return text.replace("e-0", "e-").replace("e+", "e").replace("-", MINUS)

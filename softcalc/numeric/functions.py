"""Mathematical functions for equations, on Fractions, floats and traced symbols alike.

NumPy's functions reject Fractions and discard the trace. These stay exact where the result is
rational, and delegate to NumPy on float arrays. They keep their mathematical names.
"""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from softcalc.numeric.array_loops import ArrayVariable
from softcalc.numeric.loop_builder import Variable
from softcalc.numeric.numbers import HALF, ONE, ZERO, Value, apply_elementwise, to_exact, to_floats
from softcalc.numeric.tracing import (
    Expression,
    apply_function,
    apply_operation,
    get_value,
    is_traced,
)
from softcalc.numeric.unrolling import MAX_UNROLLED_SIZE

# A power whose exact value needs more bits than this is computed in floats.
MAX_EXACT_POWER_BITS = 4_000
# Above this, e^x overflows a float.
_MAX_EXP_ARGUMENT = 709.78
# `ndarray.dot` has half the overhead of `@`, but it ignores `np.errstate` before NumPy 2.3.
_DOT_REPORTS_OVERFLOW = np.lib.NumpyVersion(np.__version__) >= "2.3.0"
_ARRAY_TYPES: tuple[type[Value], ...] = (np.ndarray, ArrayVariable)


def is_object_array(value: Value) -> bool:
    """Return whether `value` is an array of Python objects: Fractions or traced symbols."""
    return isinstance(value, np.ndarray) and value.dtype.hasobject


def _define_function(
    name: str,
    float_function: Callable[[Value], Value],
    exact_function: Callable[[Fraction], Fraction | int | None],
) -> Callable[[Value], Value]:
    """Build a unary function. `exact_function` returns None where the result is irrational."""

    def evaluate(x: Value) -> Value:
        if isinstance(x, np.ndarray):
            if x.dtype.hasobject:
                return apply_elementwise(evaluate, x)
            return float_function(x)
        if isinstance(x, float | np.floating):
            return float_function(x)
        if isinstance(x, Expression):
            return apply_function(name, evaluate, x)
        if isinstance(x, Variable):
            return x.apply_function(float_function)
        result = exact_function(to_exact(x))
        if result is None:
            return float_function(np.float64(x))
        return Fraction(result)

    return evaluate


def _find_exact_root(x: Fraction, degree: int) -> Fraction | None:
    """Return the rational `degree`-th root of `x`, or None if there is none or `x` is large."""
    if x < 0 or degree > 12 or max(x.numerator, x.denominator).bit_length() > 100:
        return None
    root = Fraction(*(round(part ** (1 / degree)) for part in x.as_integer_ratio()))
    return root if root**degree == x else None


def _compute_saturating_exp(x: Value) -> Value:
    if isinstance(x, float):
        return np.exp(np.inf if x > _MAX_EXP_ARGUMENT else x)
    return np.exp(np.where(x > _MAX_EXP_ARGUMENT, np.inf, x))


exp = _define_function("exp", np.exp, {ZERO: 1}.get)
# Returns infinity instead of raising on overflow, so that the tail of a sigmoid evaluates to 0.
saturating_exp = _define_function("exp", _compute_saturating_exp, {ZERO: 1}.get)
ln = _define_function("ln", np.log, {ONE: 0}.get)
log10 = _define_function("log10", np.log10, {ONE: 0}.get)
log2 = _define_function("log2", np.log2, {ONE: 0}.get)
sqrt = _define_function("sqrt", np.sqrt, lambda x: _find_exact_root(x, 2))
sin = _define_function("sin", np.sin, {ZERO: 0}.get)
cos = _define_function("cos", np.cos, {ZERO: 1}.get)
tan = _define_function("tan", np.tan, {ZERO: 0}.get)
asin = _define_function("asin", np.arcsin, {ZERO: 0}.get)
acos = _define_function("acos", np.arccos, {ONE: 0}.get)
atan = _define_function("atan", np.arctan, {ZERO: 0}.get)
sinh = _define_function("sinh", np.sinh, {ZERO: 0}.get)
cosh = _define_function("cosh", np.cosh, {ZERO: 1}.get)
tanh = _define_function("tanh", np.tanh, {ZERO: 0}.get)
floor = _define_function("floor", np.floor, math.floor)
ceil = _define_function("ceil", np.ceil, math.ceil)
sign = _define_function("sign", np.sign, lambda x: (x > 0) - (x < 0))


def power(base: Value, exponent: Value) -> Value:
    """Compute base^exponent, exactly if the result is rational and within MAX_EXACT_POWER_BITS.

    A negative base has a real result if the exponent is a Fraction with an odd denominator.
    """
    if is_object_array(base) or is_object_array(exponent):
        return apply_elementwise(power, base, exponent)
    if isinstance(base, Expression) or isinstance(exponent, Expression):
        return apply_operation("^", power, base, exponent)
    if isinstance(base, (int, Fraction)) and isinstance(exponent, (int, Fraction)):
        return _compute_rational_power(Fraction(base), exponent)
    if isinstance(exponent, Fraction) and exponent.denominator % 2:
        return _compute_odd_root_power(base, exponent)
    return _compute_float_power(base, exponent)


def _compute_float_power(base: Value, exponent: Value) -> Value:
    return np.float_power(to_floats(base), to_floats(exponent))


def _compute_rational_power(base: Fraction, exponent: Fraction | int) -> Value:
    root: Fraction | None = base
    if exponent.denominator > 1:
        if base < 0 and exponent.denominator % 2:
            magnitude = _compute_rational_power(-base, exponent)
            return -magnitude if exponent.numerator % 2 else magnitude
        root = _find_exact_root(base, exponent.denominator)
    if root is not None:
        bit_count = max(abs(root.numerator), root.denominator).bit_length() - 1
        if bit_count * abs(exponent.numerator) <= MAX_EXACT_POWER_BITS:
            return root**exponent.numerator
    return _compute_float_power(base, exponent)


def _compute_odd_root_power(base: Value, exponent: Fraction) -> Value:
    """Raise floats of either sign to an `exponent` whose denominator is odd."""
    base = np.asarray(base, float)[()]
    if exponent.denominator == 1:
        return base ** float(exponent.numerator)
    magnitude = np.abs(base) ** float(exponent)
    if exponent.numerator % 2:
        return np.copysign(magnitude, base)
    return magnitude


def _define_extremum(
    name: str, select: Callable[..., Value], float_function: np.ufunc
) -> Callable[..., Value]:
    def find_extremum(*values: Value) -> Value:
        if any(map(is_object_array, values)):
            return reduce_along_axis(
                find_extremum, np.stack(np.broadcast_arrays(*values), axis=-1), -1
            )
        if any(isinstance(value, _ARRAY_TYPES) for value in values):
            return functools.reduce(float_function, to_floats(values))
        if len(values) == 1:
            return values[0]
        if is_traced(*values):
            return apply_function(name, select, *values)
        return select(values)

    return find_extremum


minimum = _define_extremum("min", min, np.minimum)
maximum = _define_extremum("max", max, np.maximum)


def reduce_along_axis(function: Callable[..., Value], values: Value, axis: int) -> Value:
    """Reduce an object array along `axis`, passing that axis's items as separate arguments."""
    rows = np.moveaxis(values, axis, -1)
    result = np.empty(rows.shape[:-1], dtype=object)
    for index in np.ndindex(result.shape):
        result[index] = function(*rows[index])
    return result[()]


def reduce_minimum(values: Value, axis: int = -1) -> Value:
    """Return the minimum of an array along `axis`, or the traced minimum of a symbol."""
    if isinstance(values, Expression):
        return Expression("call", ("min", values), None)
    if is_object_array(values):
        return reduce_along_axis(minimum, values, axis)
    return values.min(axis)


def sum_values(values: Value, axis: int | None = None) -> Value:
    """Sum an array along `axis`. A symbol with no value is traced as Σ; a scalar is unchanged."""
    if isinstance(values, _ARRAY_TYPES):
        return np.add.reduce(values, axis)
    if isinstance(values, Expression) and values.value is None:
        return Expression("call", ("Σ", values), None)
    return values


def sum_in_order(values: Value) -> Value:
    """Sum the last axis from left to right, as an unrolled loop does; `np.sum` may reorder."""
    if isinstance(values, _ARRAY_TYPES):
        return np.add.accumulate(values, -1).T[-1]
    return values


def dot(left: Value, right: Value) -> Value:
    """Compute left·right, where at least one is a vector.

    Arrays small enough to be unrolled are summed in order, so that both paths agree to the bit.
    """
    if not isinstance(left, _ARRAY_TYPES):
        return left.dot(right)
    if left.size <= MAX_UNROLLED_SIZE and right.size <= MAX_UNROLLED_SIZE:
        return sum_in_order(left * right.T)
    return left.dot(right) if _DOT_REPORTS_OVERFLOW else left @ right


def square(value: Value) -> Value:
    """Return value², computed identically for a float and for an array of floats."""
    # `x**2` on a single float can differ from `x * x` in the last bit.
    if isinstance(value, float):
        return value * value
    return value**2


def sum_squares(values: Value) -> Value:
    """Return the sum of the squared items of a vector."""
    if isinstance(values, _ARRAY_TYPES) and not values.dtype.hasobject:
        return dot(values, values)
    return sum_values(values**2)


def multiply(left: Value, right: Value) -> Value:
    """Return left * right. An array multiplied by a scalar 1 is returned without a copy."""
    if type(left) is np.ndarray:
        if type(right) is not np.ndarray and right == 1:
            return left
    elif type(right) is np.ndarray and left == 1:
        return right
    return left * right


def outer(column: Value, row: Value) -> Value:
    """Compute the outer product of two vectors, either of which may be a scalar."""
    if not isinstance(column, _ARRAY_TYPES):
        return column * row
    if isinstance(row, ArrayVariable):
        # This gives the same products as broadcasting does, in two thirds of the time.
        return column[:, None].dot(row[None, :])
    if isinstance(row, np.ndarray):
        return column[:, None] * row
    return multiply(column, row)


def halve(value: Value) -> Value:
    """Return value / 2, traced as ½ · value."""
    if isinstance(value, Expression):
        return Expression("/", (1, 2), HALF) * value
    return value / 2


def are_equal(left: Value, right: Value) -> Value:
    """Return left == right, as a traced comparison if either operand is traced."""
    if is_traced(left, right):
        return apply_operation("=", operator.eq, left, right)
    return left == right


def elementwise(equation: Callable[..., Value]) -> Callable[..., Value]:
    """Decorate an equation that has comparisons, so that it maps over object arrays."""

    @functools.wraps(equation)
    def apply_equation(*operands: Value) -> Value:
        for operand in operands:
            if type(operand) is np.ndarray and operand.dtype.hasobject:
                return apply_elementwise(equation, *operands)
        return equation(*operands)

    return apply_equation


def piecewise(*cases: tuple[Value, Value], otherwise: Value = None) -> Value:
    """Return the result of the first (condition, result) case that holds.

    Use it inside an `elementwise` equation. Pass a result as a lambda if it could divide by zero
    where its condition is false. Without `otherwise`, the conditions must be exhaustive.
    """
    first_condition = cases[0][0]
    if otherwise is None and not isinstance(first_condition, Expression):
        otherwise = cases[-1][1]
    if isinstance(first_condition, _ARRAY_TYPES):
        with np.errstate(all="ignore"):
            selected = to_floats(_resolve_result(otherwise))
            for condition, result in reversed(cases):
                selected = np.where(condition, to_floats(_resolve_result(result)), selected)
            return selected.astype(float, copy=False)
    if isinstance(first_condition, Expression):
        return _trace_piecewise(cases, otherwise)
    for condition, result in cases:
        if condition:
            return _resolve_result(result)
    return _resolve_result(otherwise)


def _resolve_result(result: Value) -> Value:
    return result() if callable(result) else result


def _trace_piecewise(cases: tuple[tuple[Value, Value], ...], otherwise: Value) -> Expression:
    """Trace the branch that is taken or, if the operands have no values, all cases."""
    if cases[0][0].value is None:
        arguments = []
        for condition, result in cases:
            arguments += [_resolve_result(result), condition]
        if otherwise is not None:
            arguments.append(_resolve_result(otherwise))
        return Expression("cases", tuple(arguments), None)
    for condition, result in cases:
        if get_value(condition):
            selected = _resolve_result(result)
            return Expression("branch", (selected, condition), get_value(selected))
    selected = _resolve_result(otherwise)
    negations = [condition.negate_comparison() for condition, _ in cases]
    return Expression("branch", (selected, *negations), get_value(selected))

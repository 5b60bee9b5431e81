"""Conversion, rounding and formatting of exact and floating-point numbers."""

import dataclasses
import functools
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Array = NDArray[Any]
# A Fraction, a float or a symbol, or an array of them. Exact arrays have dtype object.
Value = Any
# One plain number. For type checkers `float` includes `int`.
Scalar = Fraction | float | np.number
T = TypeVar("T")

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
MINUS = "−"
# The significant digits of a float that are unaffected by accumulated rounding error.
TRUSTED_DIGITS = 13
# The most decimal places that `full_precision` prints.
_FULL_DECIMALS = 12
# An exact number with more integer digits than this prints in scientific notation.
_MAX_EXACT_INTEGER_DIGITS = 40
# A fraction with a larger denominator prints as a decimal, even with `fractions`.
_MAX_PRINTED_DENOMINATOR = 10**1000
_NUMBER_TYPES = (float, int, np.number, Fraction)


def is_number(value: object) -> bool:
    """Return whether `value` is a scalar number. A bool is not one."""
    value_type: type = type(value)
    return _is_number_type(value_type)


@functools.cache
def _is_number_type(value_type: type) -> bool:
    """Test each type once, since `isinstance` with Fraction goes through its metaclass."""
    return issubclass(value_type, _NUMBER_TYPES) and value_type is not bool


def apply_elementwise(function: Callable[..., Value], *values: Value) -> Value:
    """Apply a scalar function to `values`, broadcasting over any arrays among them."""
    for value in values:
        if isinstance(value, np.ndarray):
            return np.frompyfunc(function, len(values), 1)(*values)
    return function(*values)


def _to_fraction(number: Scalar) -> Fraction:
    if isinstance(number, Fraction):
        return number
    if isinstance(number, float | np.floating):
        return Fraction(Decimal(str(number)))
    return Fraction(int(number))


def to_exact(value: Value) -> Value:
    """Convert a number, list or array to Fractions. A float converts by its shortest decimal."""
    if isinstance(value, list):
        value = np.array(value, dtype=object)
    return apply_elementwise(_to_fraction, value)


def create_zeros(shape: int | tuple[int, ...]) -> Array:
    """Return an object array of exact zeros."""
    return np.full(shape, ZERO, dtype=object)


def to_floats(data: T) -> T:
    """Convert each Fraction to a float, recursing into arrays, containers and dataclasses."""
    value: Value = data
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            value = value.astype(float)
    elif isinstance(value, (float, Fraction)):
        # NumPy's floats raise on overflow under `np.errstate`; Python's do not.
        value = np.float64(value)
    elif type(value) in (list, tuple):
        value = type(value)(map(to_floats, value))
    elif isinstance(value, dict):
        value = {key: to_floats(item) for key, item in value.items()}
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.replace(value, **_convert_fields(value))
    return value


def _convert_fields(instance: "DataclassInstance") -> dict[str, Value]:
    names = [field.name for field in dataclasses.fields(instance) if field.init]
    return {name: to_floats(getattr(instance, name)) for name in names}


def _to_integer_ratio(number: Value) -> tuple[int, int]:
    """Return (numerator, denominator). A float is first rounded to TRUSTED_DIGITS."""
    if isinstance(number, float | np.floating):
        return Decimal(f"{number:.{TRUSTED_DIGITS}g}").as_integer_ratio()
    return int(number.numerator), int(number.denominator)


def _round_to_units(numerator: int, denominator: int, decimals: int, truncate: bool = False) -> int:
    """Return the ratio as a whole number of 10^-decimals, rounding halves away from zero."""
    scaled = 2 * abs(numerator) * 10**decimals
    if not truncate:
        scaled += denominator
    units = scaled // (2 * denominator)
    return -units if numerator < 0 else units


def round_exact(value: Value, decimals: int, truncate: bool = False) -> Value:
    """Round Fractions and floats to Fractions, halves away from zero. Other items are unchanged."""

    def round_number(number: object) -> object:
        if not isinstance(number, Fraction | float):
            return number
        units = _round_to_units(*_to_integer_ratio(number), decimals, truncate)
        return Fraction(units, 10**decimals)

    return apply_elementwise(round_number, value)


def round_floats(value: Value, decimals: int, truncate: bool = False) -> Value:
    """Round floats as `round_exact` does, but return floats."""
    scale = 10.0**decimals
    # A float this large has no digits at that precision, and scaling it could overflow.
    is_too_large = np.abs(value) >= 2.0**47 / scale
    scaled = np.abs(np.where(is_too_large, 0, value)) * scale
    # 2.675 is stored as 2.67499..., so add a correction, which must stay far below one unit.
    scaled = scaled + np.minimum(scaled * 10.0**-TRUSTED_DIGITS, 1e-3 + scaled * 4e-16)
    units = np.floor(scaled if truncate else scaled + 0.5)
    return np.where(is_too_large, value, np.copysign(units, value) / scale + 0.0)[()]


class NumberFormat(NamedTuple):
    """The display format of numbers. It never affects a computation."""

    digits: int = 4
    fractions: bool = False

    def format_number(self, number: Value, full_precision: bool = False) -> str:
        """Format a number in ASCII, as a decimal of `digits` places or as a fraction.

        With `full_precision`, as for a given, a short terminating decimal or a simple fraction
        is not rounded.
        """
        is_float = isinstance(number, float | np.floating)
        if is_float and self.digits > 10:
            numerator, denominator = _to_integer_ratio(_to_fraction(number))
        else:
            numerator, denominator = _to_integer_ratio(number)
        max_integer_digits = TRUSTED_DIGITS if is_float else _MAX_EXACT_INTEGER_DIGITS
        if abs(numerator) >= denominator * 10**max_integer_digits:
            return _format_scientific(numerator, denominator, self.digits)
        if denominator == 1:
            return str(numerator)
        if not is_float:
            return self._format_fraction(numerator, denominator, full_precision)
        # A float stands for an irrational number unless it equals its own short decimal form.
        if full_precision and _is_short_decimal(denominator) and numerator / denominator == number:
            return _format_decimal(numerator, denominator, max(self.digits, _FULL_DECIMALS))
        return _format_decimal(numerator, denominator, self.digits)

    def _format_fraction(self, numerator: int, denominator: int, full_precision: bool) -> str:
        if self.fractions and denominator < _MAX_PRINTED_DENOMINATOR:
            return f"{numerator}/{denominator}"
        if full_precision and _is_short_decimal(denominator):
            return _format_decimal(numerator, denominator, max(self.digits, _FULL_DECIMALS))
        if full_precision and denominator < 1000:
            return f"{numerator}/{denominator}"
        return _format_decimal(numerator, denominator, self.digits)


def _is_short_decimal(denominator: int) -> bool:
    return 10**_FULL_DECIMALS % denominator == 0


def _format_decimal(numerator: int, denominator: int, decimals: int) -> str:
    units = _round_to_units(numerator, denominator, decimals)
    if units == 0:
        # Print two significant digits, so that a nonzero number never reads as 0.
        text = _format_scientific(numerator, denominator, 1)
        if abs(numerator) * 10**4 >= denominator:
            return f"{Decimal(text):f}"
        return text
    integer_part, fractional_part = divmod(abs(units), 10**decimals)
    sign = "-" if units < 0 else ""
    text = f"{sign}{integer_part}"
    if decimals:
        text += f".{fractional_part:0{decimals}}"
    # Trailing zeros are kept only to show that the number was rounded.
    if 10**decimals % denominator == 0:
        return text.rstrip("0")
    return text


def _format_scientific(numerator: int, denominator: int, decimals: int) -> str:
    quotient = Decimal(numerator) / denominator
    exponent = quotient.adjusted()
    units = _round_to_units(*quotient.scaleb(-exponent).as_integer_ratio(), decimals)
    return f"{Decimal(units).scaleb(exponent - decimals).normalize():e}".replace("e+", "e")

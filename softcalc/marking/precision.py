"""Infer from a submission how precisely the student worked."""

import functools
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from softcalc.core.value_types import are_values_equal
from softcalc.marking.alignment import SubmittedCell
from softcalc.numeric.numbers import Value, is_number, round_exact

MIN_DECIMALS = 2
# A number with more decimals came from a program, and its last digits are noise.
MAX_DECIMALS = 12
MIN_SIGNIFICANT_DIGITS = 3
# Fewer numbers do not show a habit of rounding to their number of decimals.
MIN_HABIT_NUMBERS = 4
# One number such as 0.2 for 0.198 may be a slip. This many show that trailing zeros are dropped.
MIN_DROPPED_ZERO_NUMBERS = 2
# Tolerances are exclusive, so this share of a unit admits a correctly rounded half.
HALF_UNIT = Fraction(51, 100)
_NUMERAL = re.compile(r"[0-9]*\.?[0-9]+")
_DECIMAL = re.compile(r"[-+−–]?([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,3}))?")


class _Precision(NamedTuple):
    decimals: int
    significant_digits: int
    is_scientific: bool


class RoundingProfile(NamedTuple):
    """The fewest `decimals` that a student evidently rounds to, and whether they ever truncate.

    The rounding `varies` if they also round to another number of decimals.
    """

    decimals: int | None
    truncates: bool
    varies: bool


@functools.lru_cache(maxsize=4096)
def _parse_precision(text: str) -> _Precision | None:
    """Return the precision of a decimal numeral, or None for other text, such as a fraction."""
    match = _DECIMAL.fullmatch(re.sub(r"\s*%$", "e-2", text))
    if not match:
        return None
    integer_digits, decimal_digits, exponent = match.groups("")
    significant_digits = len((integer_digits + decimal_digits).lstrip("0"))
    return _Precision(len(decimal_digits) - int(exponent or 0), significant_digits, bool(exponent))


def count_significant_digits(cell: SubmittedCell) -> int:
    """Count a decimal's significant digits, or the letters and digits of any other cell.

    A Vector counts one for each number.
    """
    if cell.count > 1:
        return cell.count
    precision = _parse_precision(cell.text)
    return precision.significant_digits if precision else len(re.findall(r"\w", cell.text))


def is_short_decimal(cell: SubmittedCell) -> bool:
    """Return whether `cell` is a decimal numeral with fewer than MIN_DECIMALS decimals."""
    precision = _parse_precision(cell.text)
    return precision is not None and precision.decimals < MIN_DECIMALS


def _find_modal_decimals(precisions: Sequence[_Precision]) -> int:
    counts = Counter(map(attrgetter("decimals"), precisions))
    return max(sorted(counts), key=counts.__getitem__, default=0)


@functools.cache
def _compute_unit(decimals: int) -> Fraction:
    return Fraction(10) ** -decimals


def assign_tolerances(cells: Sequence[SubmittedCell], true_values: Sequence[Value]) -> int:
    """Set each cell's tolerance, and return the submission's usual number of decimals.

    A short number that is exact, such as 0.2, does not show how the student rounds, so where such
    numbers are the most common, the inexact ones decide.
    """
    precisions: dict[SubmittedCell, _Precision] = {}
    computed = _list_vector_precisions(cells)
    inexact: list[_Precision] = []
    for cell, true_value in zip(cells, true_values, strict=True):
        precision = _parse_precision(cell.text)
        if not (precision and is_number(cell.value) and cell.quantity.value_type.is_roundable):
            continue
        precisions[cell] = precision
        if not cell.quantity.is_given:
            computed.append(precision)
            if is_number(true_value) and not are_values_equal(cell.value, true_value):
                inexact.append(precision)
    decimals = max(_find_modal_decimals(computed), _find_modal_decimals(inexact), MIN_DECIMALS)
    decimals = min(decimals, MAX_DECIMALS)
    if _is_kept_to_one_decimal(cells):
        decimals = 1
    short_unit = _compute_short_number_unit(computed, inexact, decimals)
    significant_digits = statistics.median([item.significant_digits for item in inexact] or [0])
    for cell in cells:
        if cell in precisions:
            cell.tolerance = _compute_tolerance(precisions[cell], short_unit, significant_digits)
        elif not is_number(cell.value) and cell.count == 1:
            decimal_counts = map(len, re.findall(r"\.([0-9]{2,})", cell.text))
            cell.tolerance = _compute_unit(min(decimal_counts, default=decimals))
    return decimals


def _list_vector_precisions(cells: Sequence[SubmittedCell]) -> list[_Precision]:
    """List the precision of each computed, roundable number in the Vectors among `cells`."""
    precisions: list[_Precision] = []
    for cell in cells:
        if cell.count > 1 and cell.quantity.value_type.is_roundable and not cell.quantity.is_given:
            precisions += filter(None, map(_parse_precision, cell.text.split()))
    return precisions


def _compute_short_number_unit(
    computed: Sequence[_Precision], inexact: Sequence[_Precision], usual_decimals: int
) -> Fraction:
    """Return the tolerance of a number such as 1.5, whose trailing zeros may have been dropped.

    It is wider than the usual unit where exact numbers are padded, as in 324.0000, and admits
    correct rounding to one decimal fewer if other numbers have that length.
    """
    decimals = _find_modal_decimals(inexact)
    count = sum(precision.decimals == decimals for precision in inexact)
    if MIN_DECIMALS <= decimals < usual_decimals and count >= MIN_HABIT_NUMBERS:
        return _compute_unit(decimals)
    decimals = usual_decimals - 1
    if decimals >= MIN_DECIMALS and any(precision.decimals == decimals for precision in computed):
        return _compute_unit(decimals) * HALF_UNIT
    return _compute_unit(usual_decimals)


def _is_kept_to_one_decimal(cells: Sequence[SubmittedCell]) -> bool:
    """Return whether there are several computed numbers, and the longest has one decimal."""
    decimal_counts = []
    for cell in cells:
        quantity = cell.quantity
        if quantity.is_given or quantity.is_copied or not quantity.value_type.is_roundable:
            continue
        if is_number(cell.value) or cell.count > 1:
            texts = cell.text.split(" ", cell.count - 1)
        else:
            # A cut or a set holds several numbers.
            texts = _NUMERAL.findall(cell.text)
        decimal_counts += [item.decimals for item in map(_parse_precision, texts) if item]
    return len(decimal_counts) >= MIN_HABIT_NUMBERS and max(decimal_counts) == 1


def _compute_tolerance(
    precision: _Precision, short_unit: Fraction, usual_significant_digits: float
) -> Fraction:
    is_precise_scientific = precision.is_scientific and precision.significant_digits > 2
    if precision.decimals >= MIN_DECIMALS or is_precise_scientific:
        return _compute_unit(precision.decimals)
    if precision.significant_digits >= max(MIN_SIGNIFICANT_DIGITS, usual_significant_digits):
        # 41.8 for 41.78 is not coarse in a submission kept to three significant digits.
        return max(_compute_unit(precision.decimals) * HALF_UNIT, short_unit)
    return short_unit


def infer_rounding_profile(
    cells: Sequence[SubmittedCell], computed_values: Sequence[Value]
) -> RoundingProfile:
    """Infer the profile from the cells that round the value computed from the student's own."""
    evident_decimals = set()
    dropped_zero_values = set()
    truncates = False
    for cell, computed in zip(cells, computed_values, strict=True):
        if not (is_number(cell.value) and is_number(computed) and cell.tolerance):
            continue
        precision = _parse_precision(cell.text)
        if precision and precision.decimals >= MIN_DECIMALS:
            lost_units = (abs(computed) - abs(cell.value)) / cell.tolerance
            # A smaller loss may be rounding at the next decimal, with a trailing zero dropped.
            if 0.3 < abs(lost_units) < 1:
                evident_decimals.add(precision.decimals)
                truncates |= bool(lost_units > 0.5)
        elif precision and _has_dropped_zero(cell, computed):
            dropped_zero_values.add(abs(cell.value))
    if len(dropped_zero_values) >= MIN_DROPPED_ZERO_NUMBERS:
        evident_decimals.add(MIN_DECIMALS)
    decimals = min(evident_decimals, default=None)
    return RoundingProfile(decimals, truncates, len(evident_decimals) > 1)


def _has_dropped_zero(cell: SubmittedCell, computed: Value) -> bool:
    """Return whether a short, nonzero `cell` is `computed` rounded to MIN_DECIMALS, not finer."""
    if not cell.value or abs(cell.value - computed) < cell.tolerance:
        return False
    return are_values_equal(cell.value, round_exact(computed, MIN_DECIMALS))

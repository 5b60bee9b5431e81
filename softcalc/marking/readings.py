"""Recover what a student typed from the text of a cell, which a spreadsheet may have converted."""

import datetime
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from softcalc.core.value_types import ValueType, is_within_tolerance, to_float
from softcalc.errors import InputError, truncate_text
from softcalc.numeric.numbers import Scalar, Value, is_number
from softcalc.parsing.data.cell_numbers import normalize_decimal_mark
from softcalc.parsing.formulas.tokens import DASHES
from softcalc.parsing.notation import read_number

_PLACEHOLDER = re.compile(
    r"[-–—−?.…]+|n/a|n\.a\.|#+|#[^\W\d][\w/]*[!?]|#N/?[ADV]|Err:[0-9]+", re.IGNORECASE
)
# How spreadsheets in various languages save TRUE and FALSE.
_TRUE_WORDS = "wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda истина"
_FALSE_WORDS = "falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda ложь"
_FLAGS = dict.fromkeys(_TRUE_WORDS.split(), "true") | dict.fromkeys(_FALSE_WORDS.split(), "false")
# The prefixes of each month's name in English, German, French, Spanish, Italian, Portuguese, Dutch.
_MONTH_PREFIXES = (
    "jan|ene|gen",
    "f[eé][bv]",
    "m[aä]r|mr[zt]",
    "a[pvb]r",
    "ma[yig]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "se[pt]",
    "o[cktu]t",
    "nov",
    "d[eéi][cz]",
)
_TIME_OF_DAY = re.compile(r"[ T](0?0:00(:00)?|12:00(:00)? AM)$")
_DATE_FIELD = r"([0-9]{1,4}|[^\W\d_]{3,9})"
_DATE = re.compile(rf"{_DATE_FIELD}[-/. ]+{_DATE_FIELD}(?:[-/. ]+([0-9]{{2}}|[0-9]{{4}}))?\.?")
_SERIAL_EPOCH = datetime.date(1899, 12, 30)
# A day and month get the current year. A month and year, as in 3/40, get the first day.
_CURRENT_YEARS = range(2020, 2050)
_MAX_DAY = 31
_POWER_OF_TEN = re.compile(r" ?[×x·*] ?10(?:\^\(?([-+]?[0-9]{1,3})\)?|([⁻⁺]?[⁰¹²³⁴-⁹]{1,3}))$")
_GROUPED_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}([., '’])[0-9]{3}(\1[0-9]{3})*([.,][0-9]+)?")
# Accounting formats write -0.5 as (0.5).
_BRACKETED_DECIMAL = re.compile(r"\(((?:[0-9]*[.,])?[0-9]+)\)")
# No spreadsheet's date, serial number or grouped thousands has this form.
_UNAMBIGUOUS_NUMERAL = re.compile(r"-?([0-9]{1,4}|0\.[0-9]+|[0-9]+\.([0-9]{1,2}|[0-9]{4,}))")
_PROPER_DECIMAL = re.compile(r"-?0\.[0-9]{1,20}")
_MIN_PERCENTAGE_DIGITS = 3


def is_placeholder(text: str) -> bool:
    """Return whether `text` stands for a missing value, as `-`, `?`, `n/a` and `#DIV/0!` do."""
    return bool(_PLACEHOLDER.fullmatch(text))


def recover_text(text: str, expected: Value, value_type: ValueType, is_table: bool) -> str:
    """Return the reading of `text` to parse for a cell whose true value is `expected`.

    Only with `is_table` can a spreadsheet have converted it. Raise InputError if `text` holds no
    value, or has several readings of which none fits `expected`.
    """
    if is_number(expected) and _UNAMBIGUOUS_NUMERAL.fullmatch(text):
        return text
    if text == expected:
        return text
    if is_placeholder(text):
        raise InputError(f"`{truncate_text(text)}` is not a value.")
    if is_number(expected):
        text = _normalize_numeral(text)
        if is_table:
            text = _undo_number_format(text, expected)
        return _choose_percent_reading(text, expected)
    if not is_table or isinstance(expected, str):
        return text
    if expected is None or isinstance(expected, bool):
        return _FLAGS.get(text.lower(), normalize_decimal_mark(text))
    return _choose_comma_reading(text, expected, value_type)


def recover_percentage(text: str, expected: Value) -> str:
    """Return 71.36 for a workbook's 0.7136, typed as 71.36%, if that is within 1% of `expected`.

    Return any other `text` unchanged. Raise InputError if it has too few digits to tell a
    percentage from a wrong value.
    """
    if not (_PROPER_DECIMAL.fullmatch(text) and is_number(expected)):
        return text
    if not 1 < abs(to_float(expected)) <= 100:
        return text
    percentage = Decimal(text).scaleb(2)
    if abs(Fraction(percentage) - expected) > abs(expected) / 100:
        return text
    if len(percentage.as_tuple().digits) < _MIN_PERCENTAGE_DIGITS:
        raise InputError(f"`{text}` may have been typed as {percentage:f}%. Type it with no `%`.")
    return f"{percentage:f}"


def _normalize_numeral(text: str) -> str:
    """Convert typeset signs and powers of ten, and drop the `*` of an emphasized cell."""
    text = text.translate(DASHES).removeprefix("*")
    if match := _POWER_OF_TEN.search(text):
        exponent = unicodedata.normalize("NFKC", match[1] or match[2]).translate(DASHES)
        return f"{text[: match.start()]}e{exponent}"
    return text


def _choose_percent_reading(text: str, expected: Scalar) -> str:
    """Drop a percent sign that is a unit, as on an axis from 0 to 100."""
    if not text.endswith("%") or -1 <= expected <= 1:
        return text
    return min(text, text[:-1].rstrip(), key=lambda reading: abs(read_number(reading) - expected))


def _choose_comma_reading(text: str, expected: Value, value_type: ValueType) -> str:
    """Read `2,5` as one decimal if that fits `expected`, and otherwise as a list."""
    decimal = normalize_decimal_mark(text)
    if decimal == text:
        return text
    try:
        value = value_type.parse_cell(decimal, expected)
    except InputError:
        return text
    return decimal if value_type.matches_replay(value, [expected], _get_unit(decimal)) else text


def _undo_number_format(text: str, expected: Scalar) -> str:
    if readings := _list_date_readings(text, expected):
        reason = "is a date, into which a spreadsheet converted the value. Format the cell as text."
        return _require_fitting_reading(text, readings, expected, reason)
    if match := _BRACKETED_DECIMAL.fullmatch(text):
        digits = normalize_decimal_mark(match[1])
        reason = "may be negative or not. Write it with no brackets."
        return _require_fitting_reading(text, [f"-{digits}", digits], expected, reason)
    if match := _GROUPED_THOUSANDS.fullmatch(text):
        ungrouped = normalize_decimal_mark(text.replace(match[1], ""))
        is_decimal_too = match[1] in ".," and not (match[2] or match[3])
        if not is_decimal_too or _is_fitting(ungrouped, expected):
            return ungrouped
    # The scientific format pads with zeros, which are not digits that the student claimed.
    return re.sub(r"(\.[0-9]*[1-9])0+(?=E)|\.0+(?=E)", r"\1", normalize_decimal_mark(text))


def _require_fitting_reading(text: str, readings: list[str], expected: Scalar, reason: str) -> str:
    for reading in readings:
        if _is_fitting(reading, expected):
            return reading
    raise InputError(f"`{truncate_text(text)}` {reason}")


def _get_unit(text: str) -> Fraction:
    """Return the unit of the last digit of a decimal, and 0 for any other numeral."""
    if not re.fullmatch(r"-?[0-9]*\.[0-9]+", text):
        return Fraction(0)
    return Fraction(10) ** int(Decimal(text).as_tuple().exponent)


def _is_fitting(reading: str, expected: Scalar) -> bool:
    return is_within_tolerance(read_number(reading), [expected], _get_unit(reading))


def _list_date_readings(text: str, expected: Scalar) -> list[str]:
    """List the fractions and decimals that a spreadsheet converts to the date `text`, if any."""
    pairs = _list_date_pairs(_TIME_OF_DAY.sub("", text), expected)
    pairs += [(second, first) for first, second in pairs]
    fractions = [f"{first}/{second}" for first, second in pairs if second]
    # Where dates are written with points, 1.5 becomes the first of May.
    decimals = [f"{first}.{second:0{width}}" for first, second in pairs for width in (2, 1)]
    return fractions + decimals


def _list_date_pairs(text: str, expected: Scalar) -> list[tuple[int, int]]:
    """List the pairs of fields that the student may have typed, given that `text` is a date."""
    if re.fullmatch("[1-5][0-9]{4}", text) and -_MAX_DAY <= expected <= _MAX_DAY:
        date = _SERIAL_EPOCH + datetime.timedelta(int(text))
        if date.year not in _CURRENT_YEARS and date.day != 1:
            return []
        text = date.isoformat()
    fields = _parse_date_fields(text)
    if len(fields) < 3:
        return [(fields[0], fields[1] % 100)] if fields else []
    first, second, year = fields
    if first > _MAX_DAY:
        year, first, second = fields
    pairs = [(first, second)]
    if 1 in (first, second):
        pairs.append((first * second, year % 100))
    return pairs


def _parse_date_fields(text: str) -> list[int]:
    """Return the two or three fields of a date, with a month's name as its number; else none."""
    match = _DATE.fullmatch(text.lower())
    if match is None:
        return []
    fields = [field for field in match.groups() if field]
    word_count = sum(map(str.isalpha, fields))
    is_numeric_date = len(fields) == 3 and len(set(re.findall("[-/. ]", text.rstrip(".")))) == 1
    if word_count > 1 or not (word_count or (is_numeric_date and " " not in text)):
        return []
    numbers = list(map(_parse_date_field, fields))
    return [number for number in numbers if number is not None] if None not in numbers else []


def _parse_date_field(field: str) -> int | None:
    if field.isdecimal():
        return int(field)
    months = (month for month, prefix in enumerate(_MONTH_PREFIXES, 1) if re.match(prefix, field))
    return next(months, None)

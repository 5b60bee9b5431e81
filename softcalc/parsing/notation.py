"""Parsers for numbers, vectors and matrices in textbook notation."""

import functools
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np

from softcalc.errors import InputError, format_count, truncate_text
from softcalc.limits import MAX_NUMBER
from softcalc.numeric.numbers import Array, Value, is_number, to_exact
from softcalc.parsing.formulas.parser import parse_formula
from softcalc.parsing.formulas.tokens import DASHES, DECIMAL, read_decimal
from softcalc.parsing.yaml_tree import RawValue

_SIGNED_DECIMAL = re.compile(rf"[-+]?{DECIMAL}")
_RATIO = re.compile(r"([-+]?[0-9]{1,30})/([1-9][0-9]{0,30})")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+")
# A date, a range, or numbers whose spaces were lost in copying. Each would parse as arithmetic.
_CONCATENATED_NUMBERS = re.compile(r"[-+]?[0-9./]+(?:-[0-9./]+)+|[0-9]+/[0-9]+/[0-9]+")
_TRANSPOSE_MARK = r"(?:\^ ?)?(?:[tTᵀᵗ⊤'′𝑡𝑇]|\{[tT]\})$"
_TRANSPOSED = re.compile(rf"(?<=[\])])\s*{_TRANSPOSE_MARK}")
_UNBRACKETED_TRANSPOSE = re.compile(rf"(?<=[0-9]) ?{_TRANSPOSE_MARK}")
_BARRED_ROW = re.compile(r"(?m)^ *\|([^|\n ]* [^|\n]*)\| *$")
# A tall bracket copied from a PDF is one character on each row; those characters are deleted.
_TYPESET_CHARACTERS = str.maketrans("⟨⟩（）［］，；", "()()[],;", "⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠") | DASHES
_OPENING = "([{"
_CLOSING = ")]}"
_TRUE_WORDS = ("true", "yes", "on", "y")
_FALSE_WORDS = ("false", "no", "off", "n")
_MAX_BRACKET_DEPTH = 9
_TOO_LARGE_MESSAGE = "is not a finite number below the limit of 1e300."


def read_number(raw: RawValue) -> Value:
    """Parse a number as a Fraction or, if it is irrational like `1/sqrt(2)`, as a float."""
    if isinstance(raw, Decimal):
        raw = str(raw)
    if is_number(raw) and not isinstance(raw, np.complexfloating):
        number = raw.item() if isinstance(raw, np.generic) else raw
        if not abs(number) < MAX_NUMBER:
            raise InputError(_TOO_LARGE_MESSAGE)
        return to_exact(raw)
    if not isinstance(raw, str) or not raw.strip():
        raise InputError("needs one number, such as 0.5 or 1/2.")
    return _parse_number(raw.strip())


@functools.lru_cache(maxsize=1024)
def _parse_number(text: str) -> Value:
    text = text.translate(DASHES)
    if _SIGNED_DECIMAL.fullmatch(text):
        return read_decimal(text)
    if ratio := _RATIO.fullmatch(text):
        return Fraction(int(ratio[1]), int(ratio[2]))
    if text.endswith("%") and _SIGNED_DECIMAL.fullmatch(digits := text[:-1].rstrip()):
        return read_decimal(digits) / 100
    if _DECIMAL_COMMA.fullmatch(text):
        raise InputError(
            f"`{truncate_text(text)}` has a comma. Write decimals with a point, as 0.5."
        )
    if _CONCATENATED_NUMBERS.fullmatch(text):
        raise InputError(
            f"`{truncate_text(text)}` is not a number. Write one like 0.5 or 1/2, and put a space "
            "between two, as 1 -2."
        )
    try:
        formula = parse_formula(re.sub(r"(?<=[0-9]) ?[xX] ?(?=10[\^⁻¹²³⁴-⁹])", "*", text), ())
    except InputError:
        message = f"`{truncate_text(text)}` is not a number. Write one like 0.5 or 1/2."
        raise InputError(message) from None
    return formula({})


def read_integer(raw: RawValue) -> int:
    """Parse an integer, which may have thousands separators."""
    if isinstance(raw, str) and re.fullmatch(r"[1-9][0-9]{0,2}([,_ ][0-9]{3})+", raw.strip()):
        raw = re.sub("[,_ ]", "", raw)
    number = read_number(raw)
    if not isinstance(number, Fraction) or number.denominator != 1:
        raise InputError(f"`{truncate_text(raw)}` is not a whole number.")
    return int(number)


def read_flag(raw: RawValue) -> bool:
    """Parse a boolean: true, yes, on or y, or their opposites."""
    word = str(raw).strip().lower()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise InputError(f"`{truncate_text(raw)}` is not a yes/no value. Write true or false.")
    return word in _TRUE_WORDS


def is_none(raw: RawValue) -> bool:
    """Return whether `raw` is None or one of the words `none`, `null` and `~`."""
    return raw is None or (isinstance(raw, str) and raw.strip().lower() in ("none", "null", "~"))


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """Split `text` at each unbracketed character of `separators`, dropping empty pieces."""
    if not re.search(r"[()\[\]{}]", text):
        pieces = re.split(f"[{re.escape(separators)}]+", text)
        return list(filter(None, map(str.strip, pieces)))
    pieces = []
    depth = start = 0
    for match in re.finditer(rf"[()\[\]{{}}{re.escape(separators)}]", text):
        depth += (match[0] in _OPENING) - (match[0] in _CLOSING)
        if depth == 0 and match[0] in separators:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def strip_brackets(text: str) -> str | None:
    """Return the text inside outer brackets, ignoring a transpose mark; None if there are none."""
    text = _TRANSPOSED.sub("", text.strip())
    if len(text) < 2 or text[0] not in _OPENING or text[-1] not in _CLOSING:
        return None
    depth = 0
    for match in re.finditer(r"[()\[\]{}]", text[:-1]):
        depth += 1 if match[0] in _OPENING else -1
        if depth == 0:
            return None
    return text[1:-1]


def parse_items(raw: RawValue) -> list[RawValue]:
    """Return the items of a YAML list unchanged, or else parse them from textbook notation."""
    if isinstance(raw, list) and not get_source_text(raw):
        return raw
    return to_list(parse_nested(raw))


def get_source_text(raw: RawValue) -> str | None:
    """Return the text of a string, or of a list that YAML split at its commas; else None."""
    return raw if isinstance(raw, str) else getattr(raw, "source_text", None)


def parse_nested(raw: RawValue, depth: int = 0) -> RawValue:
    """Parse textbook notation into nested lists of item texts. A single item is not wrapped."""
    if depth >= _MAX_BRACKET_DEPTH:
        raise InputError(
            f"has too many brackets: the limit is {_MAX_BRACKET_DEPTH} levels. "
            "Write a vector as [1 -2], a matrix as [1 2; 3 4]."
        )
    if isinstance(raw, str):
        return _parse_text(_normalize_characters(raw), depth)
    if isinstance(raw, np.ndarray):
        return raw.tolist()
    if not isinstance(raw, list | tuple):
        return raw
    source_text = get_source_text(raw)
    if source_text is None:
        return [parse_nested(item, depth + 1) for item in raw]
    return _parse_rows(_normalize_characters(source_text), depth)


def _normalize_characters(text: str) -> str:
    return text if text.isascii() else text.translate(_TYPESET_CHARACTERS)


def _parse_text(text: str, depth: int) -> RawValue:
    contents = strip_brackets(text)
    if contents is None:
        items = _parse_rows(text, depth)
        return items[0] if len(items) == 1 else items
    items = _parse_rows(contents, depth)
    if _is_rectangular(items) and _TRANSPOSED.search(text.strip()):
        return [list(column) for column in zip(*items, strict=True)]
    return items


def _is_rectangular(items: list[RawValue]) -> bool:
    return all(isinstance(item, list) for item in items) and len(set(map(len, items))) == 1


def _parse_rows(text: str, depth: int) -> list[RawValue]:
    """Return a list for each row of `text` or, if there is only one row, its items."""
    rows = split_outside_brackets(re.sub(r",\s*\n", ", ", text), ";\n")
    if not rows:
        return []
    if len(rows) > 1:
        return [to_list(parse_nested(row, depth + 1)) for row in rows]
    items: list[RawValue] = _split_row(rows[0])
    for index, item in enumerate(items):
        if item[0] in _OPENING and strip_brackets(item) is not None:
            items[index] = parse_nested(item, depth + 1)
    return items


def _split_row(row: str) -> list[str]:
    """Split a row at commas and spaces. Raise InputError if the split is ambiguous."""
    text = re.sub(r"(?<=\S) ?/ ?(?=\S)", "/", row)
    if _has_possible_decimal_comma(text):
        raise InputError(
            f"`{truncate_text(text)}` has two readings, as a comma may be a decimal comma. Write "
            "decimals with a point, and a space after every comma."
        )
    if re.search(r",\s*,", text):
        raise InputError(f"`{truncate_text(text)}` has nothing between two commas. Fill it in.")
    # Separate adjacent groups, as in `(1,2)(3,4)`.
    spaced_text = re.sub(r"(?<=[\])])(?=[\[(][^()]{0,200}[ ,])", " ", text)
    items = split_outside_brackets(spaced_text, ", \t")
    if "-" in items or "+" in items:
        raise InputError(
            f"`{truncate_text(text)}` has two readings, as a sign stands alone. Join it to its "
            "number, as [1 -2]."
        )
    return items


def _has_possible_decimal_comma(row: str) -> bool:
    words = [word.strip(",") for word in split_outside_brackets(row, " \t")]
    if len(words) < 2 or "." in row or any(word.count(",") > 1 for word in words):
        return False
    return any(map(_DECIMAL_COMMA.fullmatch, words))


def to_list(raw: RawValue) -> list[RawValue]:
    """Return a list unchanged, and wrap any other value in one."""
    return raw if isinstance(raw, list) else [raw]


def read_array(raw: RawValue) -> Array:
    """Parse a vector or a matrix, keeping the number of dimensions that it was written with."""
    if _split_folded_rows(raw):
        raise InputError(
            "has two readings: one long row, or a row on each line. Put it on one line, or end "
            "each row with `;`."
        )
    return _parse_array(raw)


def _split_folded_rows(raw: RawValue) -> list[RawValue] | None:
    """Return the source lines that YAML folded as rows, if they form a matrix; else None."""
    lines = getattr(get_source_text(raw), "lines", ())
    if not lines or any(line.endswith(",") or re.search(r"[;(]", line) for line in lines):
        return None
    rows = [to_list(parse_nested(line)) for line in lines]
    if _is_rectangular(rows) and len(rows[0]) > 1:
        return rows
    return None


def _normalize_numeric_notation(raw: RawValue, is_row: bool = False) -> RawValue:
    """Rewrite notation that is valid only for numbers: `| 1 2 |` rows and an unbracketed `t`."""
    text = get_source_text(raw)
    if text is None:
        if isinstance(raw, list) and not is_row:
            return [_normalize_numeric_notation(row, is_row=True) for row in raw]
        return raw
    if match := re.search(r"(?<![0-9.])[0-9]+,0[0-9]+", text):
        raise InputError(
            f"`{truncate_text(match[0])}` has two readings. Write decimals with a point, and no "
            "thousands separators."
        )
    if not isinstance(raw, str):
        return raw
    text = _BARRED_ROW.sub(r"\1", _normalize_characters(raw)).rstrip()
    if transpose_mark := _UNBRACKETED_TRANSPOSE.search(text):
        return f"[{text[: transpose_mark.start()]}]t"
    return text


def _unwrap_singletons(items: list[RawValue]) -> list[RawValue]:
    """Unwrap one-item lists: among numbers, `(1/2)` is a number and not a row."""
    return [item[0] if isinstance(item, list) and len(item) == 1 else item for item in items]


def _parse_array(raw: RawValue) -> Array:
    if _is_numeric_array(raw):
        if not np.all(np.abs(raw.astype(float)) < MAX_NUMBER):
            raise InputError(f"holds a value that {_TOO_LARGE_MESSAGE}")
        return to_exact(raw)
    items = _strip_outer_lists(to_list(parse_nested(_normalize_numeric_notation(raw))))
    if not all(map(_is_list, items)):
        items = _unwrap_singletons(items)
    elif not any(items):
        raise InputError("is empty. Give numbers, as [1 -2 0].")
    if not any(map(_is_list, items)):
        return np.array([read_number(item) for item in items], dtype=object)
    return _parse_matrix([_unwrap_singletons(to_list(item)) for item in items])


def _is_list(raw: RawValue) -> bool:
    return isinstance(raw, list)


def _is_numeric_array(raw: RawValue) -> bool:
    if not isinstance(raw, np.ndarray):
        return False
    return raw.dtype.kind in "fiub" and raw.ndim in (1, 2) and raw.size > 0


def _strip_outer_lists(items: list[RawValue]) -> list[RawValue]:
    """Remove redundant brackets around a matrix."""
    while len(items) == 1 and _is_list(items[0]) and any(map(_is_list, items[0])):
        items = items[0]
    return items


def _parse_matrix(rows: list[list[RawValue]]) -> Array:
    column_count = len(rows[0])
    numbers = []
    for index, row in enumerate(rows):
        if len(row) != column_count:
            message = (
                f"has {format_count(len(row), 'number')}, but row 1 has {column_count}. Make the "
                "rows the same length."
            )
            raise InputError(message, (index,))
        try:
            numbers.append([read_number(item) for item in row])
        except InputError as error:
            raise InputError(error.message, (index,)) from None
    return np.array(numbers, dtype=object)


def read_vector(raw: RawValue) -> Array:
    """Parse a row or a column of numbers into a one-dimensional array."""
    array = _parse_array(raw)
    if array.ndim == 2 and 1 not in array.shape:
        raise InputError("needs one row of numbers, as [1 -2 0], not a matrix.")
    return array.ravel()


def read_matrix(raw: RawValue) -> Array:
    """Parse a matrix. A flat vector becomes a matrix of one row."""
    return np.atleast_2d(_parse_array(_split_folded_rows(raw) or raw))


def read_integers(raw: RawValue) -> list[int]:
    """Parse a vector of integers."""
    return [read_integer(number) for number in read_vector(raw)]

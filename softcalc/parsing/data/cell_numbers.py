"""Parsing of numeric CSV cells, with either a decimal point or a decimal comma."""

import itertools
import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from softcalc.errors import InputError, truncate_text
from softcalc.limits import MAX_NUMBER
from softcalc.numeric.numbers import Array
from softcalc.parsing.notation import read_number

# A block of this many Python floats fits in the CPU cache.
_JSON_BLOCK_CELL_COUNT = 2_000
_PERCENT = re.compile(r"%(?= *$)", re.MULTILINE)
_NON_NUMERIC_CHARACTER = re.compile(r"[^-+0-9.eE/\s]")
# Digits in groups of three. A single point or comma is ambiguous: see DecimalMarkDetector.
_THOUSANDS_GROUPED = re.compile(
    r"(?![-+−]?[0-9]+[.,][0-9]+$)[-+−]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(\1[0-9]{3})*([.,][0-9]+)?"
)
_AMBIGUOUS_NUMBERS = {
    mark: re.compile(rf"^ *([-+−]?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}) *$", re.MULTILINE)
    for mark in ",."
}


def normalize_decimal_mark(text: str) -> str:
    """Replace the comma by a point if `text` is a number with a decimal comma."""
    is_decimal = re.fullmatch(r"[-+−–]?[0-9]*,[0-9]+([eE][-+]?[0-9]+| ?%)?", text)
    return text.replace(",", ".") if is_decimal else text


def parse_cell_number(cell: str) -> float:
    """Parse one cell, or raise InputError if it is not an unambiguous number."""
    # A spreadsheet stores a number as text by writing '5 or ="5".
    text = cell.removeprefix("'").removeprefix('="').removesuffix('"')
    if _THOUSANDS_GROUPED.fullmatch(text):
        raise InputError(f"`{truncate_text(cell)}` has thousands separators. Save it with none.")
    if re.fullmatch(r"\([0-9.,]+\)", text):
        raise InputError(
            f"`{truncate_text(cell)}` has two readings. Write a negative number as -5."
        )
    return float(read_number(normalize_decimal_mark(text)))


def parse_plain_column(column: str) -> Array | None:
    """Parse newline-separated cells in bulk. Return None if one needs `parse_cell_number`."""
    text = _PERCENT.sub("e-2", column.replace(",", ".").replace("−", "-").replace("–", "-"))
    if _NON_NUMERIC_CHARACTER.search(text):
        return None
    try:
        numbers = np.array(list(map(_parse_quotient if "/" in text else float, text.split("\n"))))
    except (ValueError, ArithmeticError):
        return None
    return numbers if np.abs(numbers).max() < MAX_NUMBER else None


def parse_plain_rows(lines: list[str], delimiter: str, width: int) -> Array | None:
    """Parse `lines` as a float matrix. Return None unless each has `width` plain numbers."""
    numbers = _parse_json_rows(lines, width) if delimiter == "," else None
    if numbers is None:
        try:
            numbers = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
        except ValueError:
            return None
    is_complete = numbers.shape == (len(lines), width)
    if is_complete and numbers.min() > -MAX_NUMBER and numbers.max() < MAX_NUMBER:
        return numbers
    return None


def _parse_json_rows(lines: list[str], width: int) -> Array | None:
    """Parse each line as the items of a JSON array, which takes a quarter of `np.loadtxt`'s time.

    Return None at a cell that is not a JSON number, such as `.5`, or a row not of `width` cells.
    """
    import orjson

    numbers = np.empty((len(lines), width))
    pack_row = struct.Struct(f"{width}d").pack
    row_count = 1 + _JSON_BLOCK_CELL_COUNT // width
    for start in range(0, len(lines), row_count):
        text = "],[".join(lines[start : start + row_count])
        # `true` and `false` would be packed as 1 and 0.
        if "t" in text or "f" in text:
            return None
        block = numbers[start : start + row_count]
        try:
            packed_rows = b"".join(itertools.starmap(pack_row, orjson.loads(f"[[{text}]]")))
            block[:] = np.frombuffer(packed_rows).reshape(block.shape)
        except (ValueError, TypeError, struct.error):
            return None
    return numbers


def _parse_quotient(text: str) -> float:
    numerator, slash, denominator = text.partition("/")
    return int(numerator) / int(denominator) if slash else float(text)


class AmbiguousCell(NamedTuple):
    """A cell such as `1,234`, whose mark may be a decimal mark or a thousands separator."""

    row: int
    text: str


class DecimalMarkDetector:
    """Decides from a file's other numbers whether `1,234` and `1.234` are decimals."""

    def __init__(self) -> None:
        # The marks that some cell proves to be decimal marks, as `0,5` does.
        self._proven_marks: set[str] = set()
        self._first_ambiguous_cells: dict[str, AmbiguousCell] = {}

    def scan_cells(self, text: str, cells: Sequence[str], start: int) -> None:
        """Collect evidence from `cells`, which begin at row `start`. `text` is them joined."""
        for mark, pattern in _AMBIGUOUS_NUMBERS.items():
            if mark not in text or mark in self._proven_marks:
                continue
            if any(mark in cell and not pattern.match(cell) for cell in cells):
                self._proven_marks.add(mark)
                self._first_ambiguous_cells.pop(mark, None)
            elif mark not in self._first_ambiguous_cells:
                index = next(index for index, cell in enumerate(cells) if mark in cell)
                self._first_ambiguous_cells[mark] = AmbiguousCell(
                    start + index, cells[index].strip()
                )

    def find_ambiguous_cell(self, delimiter: str) -> AmbiguousCell | None:
        """Return the first cell whose mark cannot be taken as a decimal mark, or None.

        An unproven mark is accepted if it is the usual one for `delimiter` and the other mark is
        not proven.
        """
        usual_mark, other_mark = ",." if delimiter == ";" else ".,"
        if other_mark in self._proven_marks:
            return self._first_ambiguous_cells.get(usual_mark)
        return self._first_ambiguous_cells.get(other_mark)

"""Splitting of CSV text into lines and cells, with delimiter and header detection."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from softcalc.errors import InputError, SourceLocation

SAMPLE_LINE_COUNT = 50
_SAMPLE_CHARACTER_COUNT = 200_000
_MAX_LINES_PER_CELL = 20
_BLOCK_CHARACTER_COUNT = 100_000
_BLANK_CHARACTERS = ' \t,;"'
# A data value, even a malformed one, as opposed to a column name.
_VALUE = re.compile(
    r"""[-+−–='"(.,]*(?:[0-9][-+−0-9.,/:%eE "')]*|sqrt.*)"""
    r"|-?(?:nan|inf|n/?a|true|false|#\w+[/!?].*|[_?-]+)",
    re.IGNORECASE,
)
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t]) *"[^"]*(?:""[^"]*)*$')


def detect_delimiter(text: str) -> str:
    """Return the delimiter (semicolon, tab or comma) that splits the first lines most evenly."""
    sample = [
        line for line in text[:_SAMPLE_CHARACTER_COUNT].split("\n") if line.strip(_BLANK_CHARACTERS)
    ]
    return max(
        ";\t,", key=lambda delimiter: _count_consistent_lines(sample[:SAMPLE_LINE_COUNT], delimiter)
    )


def count_separators(text: str, delimiter: str) -> int:
    """Count the delimiters and line breaks of a long `text`, several times as fast as `count`."""
    total = 0
    for start in range(0, len(text), _BLOCK_CHARACTER_COUNT):
        block = text[start : start + _BLOCK_CHARACTER_COUNT].encode(errors="replace")
        codes = np.frombuffer(block, np.uint8)
        total += int(np.count_nonzero((codes == ord(delimiter)) | (codes == ord("\n"))))
    return total


def is_value(cell: str) -> bool:
    """Return whether `cell` looks like a data value rather than a column name."""
    return bool(_VALUE.fullmatch(cell))


def split_nonblank_lines(text: str, file: str) -> tuple[list[str], Sequence[int]]:
    """Return the non-blank lines and their line numbers. A multi-line quoted cell is joined."""
    lines = text.split("\n")
    if '"' in text:
        _join_quoted_lines(lines, file)
    is_nonblank = list(map(bool, map(str.strip, lines, itertools.repeat(_BLANK_CHARACTERS))))
    nonblank_lines = list(itertools.compress(lines, is_nonblank))
    if all(is_nonblank[: len(nonblank_lines)]):
        return nonblank_lines, range(1, len(nonblank_lines) + 1)
    return nonblank_lines, list(itertools.compress(itertools.count(1), is_nonblank))


def _join_quoted_lines(lines: list[str], file: str) -> None:
    """Append each quoted cell's continuation lines to its first line in place, and blank them."""
    for first in [index for index, line in enumerate(lines) if line.count('"') % 2]:
        last = first
        while _OPEN_QUOTE.search(lines[first]) and lines[first].count('"') % 2:
            last += 1
            if last == min(first + _MAX_LINES_PER_CELL, len(lines)):
                location = SourceLocation(file, first + 1, lines[first])
                raise InputError("a quote opened here is not closed. Close it.", location=location)
            lines[first] += f" {lines[last]}"
            lines[last] = ""


def split_columns(lines: list[str], delimiter: str) -> list[Sequence[str]]:
    """Split `lines` into columns of cells, padding short lines with empty cells."""
    text = delimiter.join(lines)
    if '"' not in text and len(counts := {line.count(delimiter) for line in lines}) == 1:
        cells = text.split(delimiter)
        width = counts.pop() + 1
        return [cells[column::width] for column in range(width)]
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        rows = []
    if len(rows) != len(lines):
        rows = [split_cells(line, delimiter) for line in lines]
    return list(itertools.zip_longest(*rows, fillvalue=""))


def split_cells(line: str, delimiter: str) -> list[str]:
    """Split one line into stripped cells, respecting quotes."""
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = line.split(delimiter)  # A cell too long for the csv module.
    return [cell.strip() for cell in cells]


def _count_consistent_lines(lines: list[str], delimiter: str) -> int:
    """Return the largest number of lines that `delimiter` splits into equally many cells."""
    widths = Counter(len(split_cells(line, delimiter)) for line in lines)
    return max((count for width, count in widths.items() if width > 1), default=0)


def find_header_index(rows: list[list[str]]) -> int:
    """Return the index of the fullest row of names above the data. Any rows before it are a title.

    A tie goes to the row nearest the data or, if no data row is recognized, to the first.
    """
    value_flags = [[is_value(cell) for cell in row[:200] if cell] for row in rows]
    data_start = _find_data_start(value_flags)

    def score_row(index: int) -> tuple[int, int, int]:
        filled_count = sum(map(bool, rows[index]))
        return filled_count, -sum(value_flags[index]), index if data_start else -index

    return max(range(data_start or len(rows)), key=score_row)


def _find_data_start(value_flags: list[list[bool]]) -> int | None:
    """Return the first row after row 0 that starts with a value or is mostly values."""
    widest = max(map(len, value_flags))
    min_cell_count = 2 if widest > 1 else 1
    for index, flags in enumerate(value_flags[1:], 1):
        if len(flags) >= min_cell_count and (flags[0] or 2 * sum(flags) > len(flags)):
            return index
    return None

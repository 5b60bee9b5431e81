"""The table of a data file, whose cells are split and parsed on demand."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from softcalc.errors import InputError, SourceLocation, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_DATA_CELLS
from softcalc.numeric.numbers import Array
from softcalc.parsing.data.cell_numbers import (
    DecimalMarkDetector,
    normalize_decimal_mark,
    parse_cell_number,
    parse_plain_column,
    parse_plain_rows,
)
from softcalc.parsing.data.cells import (
    SAMPLE_LINE_COUNT,
    count_separators,
    detect_delimiter,
    find_header_index,
    is_value,
    split_cells,
    split_columns,
    split_nonblank_lines,
)
from softcalc.parsing.files import read_text
from softcalc.parsing.normalize import normalize_key, suggest_alternative

MAX_DATA_BYTES = 25 * MAX_DATA_CELLS
MISSING_VALUES = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"})
# Lines are split in blocks of about this many cells, which bounds the memory for cell strings.
_BLOCK_CELL_COUNT = 100_000
# A file's title and blank rows add a few separators to those of its cells.
_MAX_SEPARATORS = MAX_DATA_CELLS + 10_000


@immutable
class DataTable:
    """A header and the rows below it, stored as unsplit lines.

    `positions` gives each column's index within a line, if empty columns were dropped. Without
    `has_header`, the column names are the column numbers. `notes` describe how the file was read.
    """

    file: str
    header: list[str]
    delimiter: str
    lines: list[str]
    line_numbers: Sequence[int]
    positions: Sequence[int] = ()
    has_header: bool = True
    notes: Sequence[str] = ()

    def find_column(self, name: str, key: str) -> int:
        """Return the index of the column `name`, preferring an exact match.

        Raise InputError for `key` if there is no such column, or more than one.
        """
        for normalize in (str, normalize_key):
            headings = map(normalize, self.header)
            matches = [index for index, text in enumerate(headings) if text == normalize(name)]
            if len(matches) > 1:
                raise InputError(f"{self.file} has two columns named `{name}`. Rename one.", key)
            if matches:
                return matches[0]
        suggestion = suggest_alternative(name, self.header)
        raise InputError(f"{self.file} has no column `{truncate_text(name)}`. {suggestion}", key)

    def get_row_location(self, row: int) -> SourceLocation:
        """Return the source location of the 0-based `row`."""
        return SourceLocation(self.file, self.line_numbers[row], self.lines[row])

    def read_rows(self) -> list[list[str]]:
        """Return each row as stripped cells, padded to the width of the header."""
        return [
            [cell.strip() for cell in row]
            for _, columns in self._iter_blocks()
            for row in zip(*columns, strict=True)
        ]

    def read_first_row(self) -> list[str]:
        """Return the stripped cells of the first row below the header."""
        return [column[0].strip() for column in self._split_block(0, self.lines[:1])]

    def read_cells(self, column: int) -> list[str]:
        """Return a column's stripped cells."""
        return [cell.strip() for cell in self.read_raw_cells(column)]

    def read_raw_cells(self, column: int) -> list[str]:
        """Return a column's cells with their surrounding spaces."""
        return [cell for _, columns in self._iter_blocks() for cell in columns[column]]

    def select_rows(self, mask: Sequence[bool]) -> "DataTable":
        """Return the table of the rows where `mask` is true."""
        lines = list(itertools.compress(self.lines, mask))
        line_numbers = list(itertools.compress(self.line_numbers, mask))
        return replace(self, lines=lines, line_numbers=line_numbers)

    def name_columns(self, columns: Sequence[int]) -> "DataTable":
        """Return the table with each unnamed one of `columns` headed by its number."""
        header = list(self.header)
        for column in columns:
            header[column] = header[column] or str(column + 1)
        return replace(self, header=header)

    def find_incomplete_rows(self, columns: Sequence[int]) -> set[int]:
        """Return the indices of the rows with a missing value in any of `columns`."""
        return {
            row
            for start, block in self._iter_blocks()
            for column in columns
            for row, cell in enumerate(block[column], start)
            if cell.strip() in MISSING_VALUES
        }

    def find_empty_columns(self) -> set[int]:
        """Return the indices of the columns that have neither a name nor a value."""
        candidates = {index for index, name in enumerate(self.header) if not name}
        if not candidates:
            return candidates
        for _, columns in self._iter_blocks():
            candidates = {index for index in candidates if not "".join(columns[index]).strip()}
            if not candidates:
                break
        return candidates

    def build_missing_error(self, text: str, row: int, column: int) -> InputError:
        """Return the error for a cell whose `text` is one of MISSING_VALUES."""
        cause = f"`{text}` is a missing value" if text else "is empty"
        message = (
            f"column {truncate_text(self.header[column])}: {cause}. Fill it in, or add "
            "`missing: skip` to leave out such rows."
        )
        return InputError(message, location=self.get_row_location(row))

    normalize_decimal_mark = staticmethod(normalize_decimal_mark)

    def read_numbers(self, columns: list[int]) -> Array:
        """Return `columns` as a float matrix. Raise InputError at a cell that is not a number."""
        for column in columns:
            if not self.header[column]:
                message = (
                    f"column {column + 1} has values but no name. Name it, or leave it out by "
                    "`ignore`."
                )
                raise InputError(message, location=SourceLocation(self.file))
        all_numbers = self._read_plain_table()
        if all_numbers is not None:
            is_every_column = columns == list(range(len(self.header)))
            return all_numbers if is_every_column else all_numbers.take(columns, axis=1)
        numbers = np.empty((len(self.lines), len(columns)))
        detector = DecimalMarkDetector()
        for start, block in self._iter_blocks():
            for index, column in enumerate(columns):
                cells = block[column]
                text = "\n".join(cells)
                detector.scan_cells(text, cells, start)
                values = parse_plain_column(text)
                if values is None:
                    values = self.parse_cells(cells, start, column)
                numbers[start : start + len(cells), index] = values
        if cell := detector.find_ambiguous_cell(self.delimiter):
            message = (
                f"`{cell.text}` has two readings. Save it with no thousands separators or, if it "
                "is a decimal, with a decimal point in a file of commas."
            )
            raise InputError(message, location=self.get_row_location(cell.row))
        return numbers

    @property
    def _positions(self) -> Sequence[int]:
        return self.positions or range(len(self.header))

    def _read_plain_table(self) -> Array | None:
        """Parse the whole table in bulk. Return None unless it is all plain numbers."""
        if self.delimiter == ";" or self._positions[-1] >= len(self.header):
            return None
        return parse_plain_rows(self.lines, self.delimiter, len(self.header))

    def _iter_blocks(self) -> Iterator[tuple[int, list[Sequence[str]]]]:
        """Yield (index of the first row, columns) for each block of consecutive rows."""
        row_count = max(_BLOCK_CELL_COUNT // (self._positions[-1] + 1), 100)
        for start in range(0, len(self.lines), row_count):
            yield start, self._split_block(start, self.lines[start : start + row_count])

    def _split_block(self, start: int, lines: list[str]) -> list[Sequence[str]]:
        """Split `lines`, which begin at row `start`, into one sequence for each column."""
        width = self._positions[-1] + 1
        columns = split_columns(lines, self.delimiter)
        for column in columns[width:]:
            if "".join(column).strip():
                index = next(index for index, cell in enumerate(column) if cell.strip())
                raise self._build_extra_cell_error(start + index)
        columns += [[""] * len(lines)] * (width - len(columns))
        return [columns[position] for position in self._positions]

    def _build_extra_cell_error(self, row: int) -> InputError:
        cell_count = format_count(len(split_cells(self.lines[row], self.delimiter)), "cell")
        if self.has_header:
            detail = f"under {format_count(len(self.header), 'heading')}. Name every column"
        else:
            detail = f"after rows of {len(self.header)}. Give every row the same columns"
        advice = "with decimal commas, separate the cells by semicolons."
        message = f"has {cell_count} {detail}; {advice}"
        return InputError(message, location=self.get_row_location(row))

    def parse_cells(self, cells: Sequence[str], start: int, column: int) -> Array:
        """Parse `cells`, which are those of `column` from row `start` on, as floats."""
        numbers_by_text: dict[str, float] = {}
        for row, cell in enumerate(cells, start):
            if cell not in numbers_by_text:
                numbers_by_text[cell] = self._parse_cell(cell.strip(), row, column)
        return np.array([numbers_by_text[cell] for cell in cells])

    def _parse_cell(self, text: str, row: int, column: int) -> float:
        if text in MISSING_VALUES:
            raise self.build_missing_error(text, row, column)
        try:
            return parse_cell_number(text)
        except InputError as error:
            message = error.message
        if len(self.header) == 1:
            message += " Separate columns by commas, tabs or semicolons."
        elif not row and not is_value(text):
            message += " If the column is only a note, leave it out by `ignore`."
            if not self.has_header:
                message += " If this row names the columns, add `header: true`."
        name = truncate_text(self.header[column])
        raise InputError(f"column {name}: {message}", location=self.get_row_location(row))


def split_records(
    text: str, file: str, delimiter: str | None = None
) -> tuple[str, list[str], Sequence[int]]:
    """Return the delimiter, detected unless given, the non-blank lines and their line numbers."""
    delimiter = delimiter or detect_delimiter(text)
    # Counted before the lines are split, to refuse at once.
    if len(text) > _MAX_SEPARATORS and count_separators(text, delimiter) > _MAX_SEPARATORS:
        raise build_cell_limit_error(file)
    lines, line_numbers = split_nonblank_lines(text, file)
    if not lines:
        raise InputError("is empty. It needs rows of values.", location=SourceLocation(file))
    return delimiter, lines, line_numbers


def read_table(file: str, max_bytes: int = MAX_DATA_BYTES) -> DataTable:
    """Read a CSV file that must have a header, such as an answer sheet."""
    return parse_table(read_text(file, max_bytes), file)


def parse_table(text: str, file: str, delimiter: str | None = None) -> DataTable:
    """Parse the CSV `text` of `file`, which must have a header. `delimiter` is detected if None."""
    delimiter, lines, line_numbers = split_records(text, file, delimiter)
    sample = [split_cells(line, delimiter) for line in lines[:SAMPLE_LINE_COUNT]]
    start = find_header_index(sample)
    if all(is_value(name) for name in sample[start] if name):
        location = SourceLocation(file, line_numbers[start], lines[start])
        raise InputError(
            "has no header. Add a first line that names the columns.", location=location
        )
    return build_table(file, delimiter, lines[start:], line_numbers[start:], has_header=True)


def build_table(
    file: str, delimiter: str, lines: list[str], line_numbers: Sequence[int], has_header: bool
) -> DataTable:
    """Return the table that starts at `lines[0]`, without its empty columns."""
    if has_header:
        header = split_cells(lines[0], delimiter)
        location = SourceLocation(file, line_numbers[0], lines[0])
        lines, line_numbers = lines[1:], line_numbers[1:]
        if not lines:
            raise InputError("has a header but no rows. Add the data below it.", location=location)
        while header and not header[-1]:
            header.pop()
    else:
        widths = [len(split_cells(line, delimiter)) for line in lines[:SAMPLE_LINE_COUNT]]
        header = [""] * max(widths, key=lambda width: (widths.count(width), width))
    if len(header) * len(lines) > MAX_DATA_CELLS:
        raise build_cell_limit_error(file)
    table = DataTable(file, header, delimiter, lines, line_numbers, has_header=has_header)
    table = _drop_empty_columns(table)
    return table if has_header else table.name_columns(range(len(table.header)))


def build_cell_limit_error(file: str) -> InputError:
    """Return the error for a table of more than MAX_DATA_CELLS cells."""
    message = f"is over the limit of {MAX_DATA_CELLS:,} cells. Use fewer rows or columns."
    return InputError(message, location=SourceLocation(file))


def _drop_empty_columns(table: DataTable) -> DataTable:
    """Drop columns with neither a name nor a value, as beside a table that starts in cell B2."""
    empty_columns = table.find_empty_columns()
    if not empty_columns:
        return table
    positions = [index for index in range(len(table.header)) if index not in empty_columns]
    header = [table.header[index] for index in positions]
    return replace(table, header=header, positions=positions)

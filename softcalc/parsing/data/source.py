"""The source that `data` names (a text file, a workbook or a DataFrame), and its table."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from softcalc.errors import InputError, SourceLocation, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_DATA_CELLS
from softcalc.parsing.data.cells import SAMPLE_LINE_COUNT, split_nonblank_lines
from softcalc.parsing.data.layout import (
    convert_to_tabs,
    find_first_row,
    find_whitespace_width,
    is_numeric,
    split_sample,
)
from softcalc.parsing.data.table import (
    MAX_DATA_BYTES,
    DataTable,
    build_cell_limit_error,
    build_table,
    split_records,
)
from softcalc.parsing.files import normalize_text, read_text, resolve_input_path

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_DATA_FRAME_NAME = "the DataFrame"


@runtime_checkable
class DataFrame(Protocol):
    """The part of a pandas DataFrame that is read."""

    columns: Sequence[object]
    size: int

    def to_csv(self, *, index: bool, header: bool, lineterminator: str) -> str:
        """Return the frame as CSV text."""


@immutable
class DataFile:
    """The non-blank lines of a data source. `frame_columns` are a DataFrame's column labels."""

    file: str
    delimiter: str
    lines: list[str]
    line_numbers: Sequence[int]
    frame_columns: Sequence[object] = ()

    def read_table(self, header: bool | None, column_names: Collection[str] = ()) -> DataTable:
        """Return the table below any title. The arguments are as for `find_first_row`."""
        sample = split_sample(self.lines, self.delimiter)
        if self.frame_columns:
            return self._read_frame_table(sample, header, column_names)
        start, has_header = find_first_row(sample, header, column_names)
        table = build_table(
            self.file,
            self.delimiter,
            self.lines[start:],
            self.line_numbers[start:],
            has_header,
        )
        notes = []
        title_cells = (cell for row in sample[:start] for cell in row)
        if start and (not has_header or any(map(is_numeric, title_cells))):
            notes.append(
                f"The data file's table starts at line {self.line_numbers[start]}; the text above "
                "it is skipped as a title."
            )
        if header is None and not has_header:
            notes.append(_describe_missing_header(table))
        return replace(table, notes=notes)

    def _read_frame_table(
        self, sample: list[list[str]], header: bool | None, column_names: Collection[str]
    ) -> DataTable:
        """Read the column labels as a row of data where `read_csv` took that row for a header."""
        names = list(map(str, self.frame_columns))
        table = DataTable(self.file, names, ",", self.lines, self.line_numbers)
        if header or not all(isinstance(label, str) for label in self.frame_columns):
            return replace(table, has_header=header is not False)
        if find_first_row([names, *sample], header, column_names) != (0, False):
            return table
        # pandas renames a repeated label `1` to `1.1`, so the original row cannot be recovered.
        if any(re.sub(r"\.[0-9]+$", "", name) in names[:index] for index, name in enumerate(names)):
            message = (
                "has a row of data as its column labels. Read it by `read_csv(..., header=None)` "
                "or, if they are names, add `header: true`."
            )
            raise InputError(message, "data")
        first_line = ",".join('"{}"'.format(name.replace('"', '""')) for name in names)
        lines = [first_line, *self.lines]
        table = build_table(self.file, ",", lines, range(1, len(lines) + 1), has_header=False)
        return replace(table, notes=[_describe_missing_header(table)] if header is None else [])


def _describe_missing_header(table: DataTable) -> str:
    return (
        f"The data has no header row, so it is read as {format_count(len(table.lines), 'row')} of "
        "values. If its first row names the columns, add `header: true`."
    )


def read_data(raw: object) -> DataFile:
    """Read the file that a `data` key names or, from Python, a DataFrame."""
    if hasattr(raw, "to_csv"):
        return _read_frame(raw)
    file = resolve_input_path(raw)
    if file.lower().endswith(_WORKBOOK_SUFFIXES):
        from softcalc.parsing.data.workbooks import read_workbook

        text = normalize_text(read_workbook(file, MAX_DATA_BYTES))
        return DataFile(file, *split_records(text, file, ","))
    delimiter, lines, line_numbers = split_records(read_text(file, MAX_DATA_BYTES), file)
    if width := find_whitespace_width(lines[:SAMPLE_LINE_COUNT], delimiter):
        if width * (len(lines) - SAMPLE_LINE_COUNT) > MAX_DATA_CELLS:
            raise build_cell_limit_error(file)
        delimiter, lines = "\t", convert_to_tabs(lines, line_numbers, width, file)
    return DataFile(file, delimiter, lines, line_numbers)


def _read_frame(frame: object) -> DataFile:
    if not isinstance(frame, DataFrame) or not frame.size:
        raise InputError("needs a DataFrame with rows and columns.")
    if frame.size > MAX_DATA_CELLS:
        raise build_cell_limit_error(_DATA_FRAME_NAME)
    text = normalize_text(frame.to_csv(index=False, header=False, lineterminator="\n"))
    lines, line_numbers = split_nonblank_lines(text, _DATA_FRAME_NAME)
    if not lines:
        raise InputError("has no values.", location=SourceLocation(_DATA_FRAME_NAME))
    return DataFile(_DATA_FRAME_NAME, ",", lines, line_numbers, list(frame.columns))

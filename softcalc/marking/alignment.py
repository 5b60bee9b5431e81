"""Split a submission into cells, each matched with its cell of the solution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from softcalc.core.quantity import Quantity, RecordedValue
from softcalc.core.value_types import Vector
from softcalc.errors import InputError, KeyPath, SourceLocation
from softcalc.marking.readings import recover_percentage, recover_text
from softcalc.marking.row_reader import RawCell, RowReader
from softcalc.marking.submission import RowNumber, Submission, UnreadableCell
from softcalc.numeric.numbers import Value
from softcalc.parsing.notation import read_number
from softcalc.parsing.yaml_tree import RawValue

RowRecord = tuple[RowNumber, RecordedValue]


@dataclass(eq=False)
class SubmittedCell:
    """One cell of a submission, at `path` within its row.

    `is_extra` means that it lies past the end of the solution's list. `tolerance` is how far
    rounding may have moved it, which depends on the whole submission. In large work, `value` may be
    a Vector of true values. Its `text` then has the submitted numerals, separated by spaces.
    """

    row: RowNumber
    path: KeyPath
    quantity: Quantity
    value: Value
    text: str
    location: SourceLocation
    is_extra: bool = False
    tolerance: Fraction = Fraction(0)

    @property
    def result_path(self) -> KeyPath:
        """The cell's path within the JSON result."""
        return ("answer", *self.path) if self.row is None else ("steps", self.row - 1, *self.path)

    @property
    def index(self) -> KeyPath:
        """The cell's path within its quantity's value."""
        return self.path[len(self.quantity.path) :]

    @property
    def count(self) -> int:
        """The number of cells that this one stands for."""
        return len(self.value) if type(self.value) is Vector else 1

    def split_vector(self) -> list["SubmittedCell"]:
        """Return a cell for each number of a Vector, or else this cell alone."""
        if type(self.value) is not Vector:
            return [self]
        row, path, quantity, location = self.row, self.path, self.quantity, self.location
        return [
            SubmittedCell(row, (*path, index), quantity, read_number(text), text, location)
            for index, text in enumerate(self.text.split())
        ]


class Alignment(NamedTuple):
    """A submission's cells in working order, and those that count as empty."""

    cells: list[SubmittedCell]
    unreadable_cells: list[UnreadableCell]


def format_result_path(path: KeyPath) -> str:
    """Format a path as `steps[1].weights[0]`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def align_cells(
    submission: Submission, row_records: Sequence[RowRecord], groups_vectors: bool = False
) -> Alignment:
    """Parse the submitted cells, or raise InputError for a name or row that the solution lacks.

    A step that `row_records` lacks is read in the shape of the last step there. With
    `groups_vectors`, a long list of numbers that is exactly right becomes one cell.
    """
    records_by_row, ordered = _arrange_records(submission, row_records)
    readers = {
        row: RowReader(submission, row, records_by_row[row], groups_vectors)
        for row in submission.rows
    }
    cells = [cell for row, record in ordered for cell in _parse_cells(readers[row], record)]
    return Alignment(cells, [cell for row in readers.values() for cell in row.unreadable_cells])


def _arrange_records(
    submission: Submission, row_records: Sequence[RowRecord]
) -> tuple[dict[RowNumber, list[RecordedValue]], list[RowRecord]]:
    """Return the records of the submitted rows, by row and in working order."""
    records_by_row: dict[RowNumber, list[RecordedValue]] = {row: [] for row in submission.rows}
    for row, record in row_records:
        records_by_row.setdefault(row, []).append(record)
    steps = [records for row, records in records_by_row.items() if row is not None and records]
    ordered = [(row, record) for row, record in row_records if row in submission.rows]
    for row in submission.step_numbers:
        if records_by_row[row]:
            continue
        if not steps:
            message = "has steps, but this solution has none."
            raise InputError(message, location=submission.locations[row])
        records_by_row[row] = steps[-1]
        _insert_last_step(ordered, row, steps[-1])
    return records_by_row, ordered


def _insert_last_step(ordered: list[RowRecord], row: int, records: list[RecordedValue]) -> None:
    index = max((count for count, (other, _) in enumerate(ordered, 1) if other), default=0)
    ordered[index:index] = [(row, record) for record in records]


def _parse_cells(reader: RowReader, record: RecordedValue) -> Iterator[SubmittedCell]:
    """Yield the readable cells of `record`, and report the others to `reader`."""
    quantity = record.quantity
    is_prefilled = quantity.is_given and reader.submission.has_prefilled_givens
    for path, raw_cell in reader.take_cells(record):
        # In an .xls file from LibreOffice, the result of a formula such as ="01101" is read as 0.
        if is_prefilled and raw_cell.raw == "0":
            continue
        try:
            value, text = _parse_cell(raw_cell, quantity, reader.submission)
        except InputError as error:
            if not is_prefilled:
                reader.add_unreadable_cell(path, error)
        else:
            yield SubmittedCell(
                reader.row, path, quantity, value, text, reader.location, raw_cell.is_extra
            )


def _parse_cell(raw_cell: RawCell, quantity: Quantity, submission: Submission) -> tuple[Value, str]:
    """Return the cell's value and its text, or raise InputError if it has no readable value."""
    raw, expected, _ = raw_cell
    if type(expected) is Vector:
        return expected, " ".join(raw)
    if isinstance(raw, str):
        raw = recover_text(raw.strip(), expected, quantity.value_type, submission.is_table)
        if submission.is_workbook and quantity.value_type.is_roundable:
            raw = recover_percentage(raw, expected)
    text = _format_raw(raw)
    try:
        return quantity.value_type.parse_cell(raw, expected), text
    except InputError:
        if expected is not None:
            raise
        return text, text


def _format_raw(raw: RawValue) -> str:
    if isinstance(raw, list | tuple):
        return f"[{', '.join(map(_format_raw, raw))}]"
    if isinstance(raw, dict):
        return "{" + ", ".join(f"{name}: {_format_raw(item)}" for name, item in raw.items()) + "}"
    return str(raw).strip()

"""A student's unparsed work on one question, by row."""

from dataclasses import dataclass, field

from softcalc.errors import InputError, KeyPath, SourceLocation
from softcalc.immutable import immutable
from softcalc.limits import MAX_STEPS
from softcalc.parsing.notation import read_integer
from softcalc.parsing.yaml_tree import RawValue

# A step's number, from 1, or None for the answer.
RowNumber = int | None
_MAX_UNREADABLE_NOTES = 10


@dataclass
class Submission:
    """The raw values of each row that a student submitted for one question.

    A row's keys are JSON keys or the names of cells. If `is_table`, a spreadsheet may have
    converted its values. With `has_column_layout`, a matrix may be written transposed.
    If it `is_workbook`, its numbers are read without their format, so 50% reads as 0.5.
    With `has_prefilled_givens`, the givens were printed for the student and earn no credit.
    If `is_answer_only`, the student was asked for the answer alone.
    """

    file: str
    rows: dict[RowNumber, dict[str, RawValue]] = field(default_factory=dict)
    locations: dict[RowNumber, SourceLocation] = field(default_factory=dict)
    is_table: bool = False
    is_workbook: bool = False
    has_prefilled_givens: bool = False
    is_answer_only: bool = False
    has_column_layout: bool = False

    def add_row(
        self, row: RowNumber, values: dict[str, RawValue], location: SourceLocation
    ) -> None:
        """Add a row, or raise InputError if the submission already has it."""
        if row in self.rows:
            raise InputError(f"{describe_row(row)} is given twice. Keep one.", location=location)
        self.rows[row] = values
        self.locations[row] = location

    @property
    def step_numbers(self) -> list[int]:
        """The numbers of the submitted steps, ascending."""
        return sorted(row for row in self.rows if row is not None)


@immutable
class UnreadableCell:
    """A cell that counts as empty for `reason`. `name` is its heading, and `part` as "(a)"."""

    row: RowNumber
    path: KeyPath
    name: str
    reason: str
    location: SourceLocation
    part: str = ""


class UnreadableWorkError(InputError):
    """Every value submitted for a question is unreadable. The message is the first of `cells`."""

    def __init__(self, cells: list[UnreadableCell]) -> None:
        super().__init__(cells[0].reason, cells[0].path, cells[0].location)
        self.cells = cells


def format_unreadable_notes(cells: list[UnreadableCell]) -> list[str]:
    """Return a note for each of the first few `cells`, and one that counts the rest."""
    notes = []
    for cell in cells[:_MAX_UNREADABLE_NOTES]:
        row = f"{describe_row(cell.row)} {cell.part}".strip()
        notes.append(f"`{cell.name}` in {row} is unreadable and counts as empty: {cell.reason}")
    if len(cells) > len(notes):
        notes.append(f"In all, {len(cells):,} cells are unreadable and count as empty.")
    return notes


def describe_row(row: RowNumber) -> str:
    """Return "step 3" or "the answer", for an error message."""
    return "the answer" if row is None else f"step {row}"


def is_omitted(raw: RawValue) -> bool:
    """Return whether `raw` is absent, empty or the placeholder `_`."""
    return raw is None or (isinstance(raw, str) and not raw.strip(" _"))


def parse_row_number(raw: RawValue, location: SourceLocation, key: str = "row") -> int:
    """Parse a number that counts from 1. An InputError names `key`."""
    try:
        number = read_integer(raw)
    except InputError as error:
        raise InputError(error.message, key, location) from None
    if not 1 <= number <= MAX_STEPS:
        raise InputError(f"counts from 1, up to the limit of {MAX_STEPS:,}.", key, location)
    return number

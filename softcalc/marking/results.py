"""One student's graded work, as JSON values and CSV rows."""

from dataclasses import field

from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.marking.alignment import SubmittedCell, format_result_path
from softcalc.marking.cell_grader import CORRECT, WRONG
from softcalc.marking.grader import OTHER_CONVENTION, GradedPart
from softcalc.marking.submission import UnreadableCell
from softcalc.numeric.numbers import NumberFormat, Scalar, Value, is_number
from softcalc.parsing.notation import read_number
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render.grid import NOTES_COLUMN, format_notes

UNREADABLE = "unreadable"
# In a CSV row, text is escaped for spreadsheets and numbers are not.
CsvRow = list[str | Scalar]


@immutable
class GradedSubmission:
    """One student's file: each part that was attempted, or the `error` that makes it unreadable."""

    file: str
    graded_parts: list[GradedPart] = field(default_factory=list)
    part_count: int = 1
    error: InputError | None = None

    @property
    def verdict(self) -> str:
        """The worst verdict of any part."""
        verdicts = {part.verdict for part in self.graded_parts}
        for verdict in (WRONG, OTHER_CONVENTION, CORRECT):
            if verdict in verdicts:
                return verdict
        return UNREADABLE

    @property
    def score(self) -> float:
        """The mean score of the parts. A part that was not attempted scores 0."""
        return sum(part.score for part in self.graded_parts) / self.part_count

    @property
    def accuracy(self) -> float:
        """The share of the submitted cells of all parts that are correct or carried."""
        cell_count = sum(part.cell_count for part in self.graded_parts)
        return sum(part.credited_count for part in self.graded_parts) / max(cell_count, 1)

    @property
    def notes(self) -> list[str]:
        """The distinct notes of all parts."""
        return list(dict.fromkeys(note for part in self.graded_parts for note in part.notes))

    @property
    def unreadable_cells(self) -> list[UnreadableCell]:
        """The cells of all parts that hold no readable value, and so count as empty."""
        return [cell for part in self.graded_parts for cell in part.unreadable_cells]

    @property
    def first_wrong_part(self) -> GradedPart | None:
        """The first part with a wrong cell."""
        return next((part for part in self.graded_parts if part.first_error), None)


def _to_json(cell: SubmittedCell, value: Value) -> object:
    if value is None or isinstance(value, str):
        return value
    return cell.quantity.value_type.to_json(value)


def _parse_if_number(raw: RawValue) -> object:
    try:
        return read_number(raw)
    except InputError:
        return raw


def build_part_result(part: GradedPart, hint: bool = False) -> dict[str, object]:
    """Build the JSON result, with exact numbers still Fractions. `hint` omits the true values."""
    first_error = part.first_error
    cells = [
        {
            "at": format_result_path(cell.result_path),
            "given": _to_json(cell, cell.value),
            "expected": None if hint else _to_json(cell, part.get_expected_value(cell)),
            "mark": mark,
        }
        for cell, mark in part.iter_marks()
    ]
    return {
        "verdict": part.verdict,
        "first_error": first_error and format_result_path(first_error.result_path),
        "causes": [cause.name for cause in part.causes],
        "convention": {name: _parse_if_number(value) for name, value in part.convention.items()},
        "score": part.score,
        "accuracy": part.accuracy,
        "complete": part.complete,
        "notes": list(part.notes),
        "cells": cells,
    }


def build_submission_results(
    submission: GradedSubmission, hint: bool, include_file: bool
) -> list[dict[str, object]]:
    """Build a JSON result for each graded part, or one that holds the submission's error."""
    header: dict[str, object] = {"file": submission.file} if include_file else {}
    if submission.error:
        return [header | {"verdict": UNREADABLE, "error": str(submission.error)}]
    results = []
    for part in submission.graded_parts:
        result = dict(header)
        if part.solution.question.part:
            result["part"] = part.solution.question.part
        results.append(result | build_part_result(part, hint))
    return results


def format_cell_name(part: GradedPart, cell: SubmittedCell) -> str:
    """Return the cell's part and path, as `(b) steps[1].bias`."""
    return f"{part.solution.question.part} {format_result_path(cell.result_path)}".strip()


def build_cell_rows(
    submission: GradedSubmission, number_format: NumberFormat, hint: bool
) -> list[CsvRow]:
    """Build a header, and a CSV row for each submitted cell."""
    header: CsvRow = ["at", "given", "expected", "mark"]
    rows: list[CsvRow] = []
    for part in submission.graded_parts:
        for cell, mark in part.iter_marks():
            expected = part.get_expected_value(cell)
            if hint:
                expected = ""
            elif not is_number(expected):
                expected = cell.quantity.value_type.format_cell(expected, number_format)
            given = cell.value if is_number(cell.value) else cell.text
            rows.append([format_cell_name(part, cell), given, expected, mark])
    if submission.notes:
        header.append(NOTES_COLUMN)
        rows = [[*row, ""] for row in rows]
        rows[0][-1] = format_notes(submission.notes)
    return [header, *rows]

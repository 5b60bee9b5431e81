"""Read submissions from a table, as `--blank --format csv` writes it and a spreadsheet saves it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from softcalc.errors import InputError, SourceLocation, format_count, truncate_text
from softcalc.limits import MAX_FILE_BYTES
from softcalc.marking.submission import Submission, parse_row_number
from softcalc.parsing.data.table import DataTable, parse_table, read_table
from softcalc.parsing.files import normalize_text
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.overrides import find_key_spelling
from softcalc.render.csv import format_rows

# The most cells that a sheet of a submitted workbook may span.
MAX_SHEET_CELLS = 1_000_000
# A long list in the answer has a table row per item, labelled `answer 1`, `answer 2`...
_ANSWER_ITEM_LABEL = re.compile("answer-([0-9]{1,9})")
# The page's row of initial values, which are givens.
_START_LABEL = "start"


def read_table_submissions(file: str, part_count: int) -> list[Submission]:
    """Read a CSV or TSV file, and return a submission for each of a problem's parts."""
    return _parse_submissions(read_table(file, MAX_FILE_BYTES), part_count)


def read_workbook_submissions(file: str, part_count: int) -> list[Submission]:
    """Read the first sheet that is not empty, and return a submission for each part."""
    from softcalc.parsing.data.workbooks import parse_sheets, read_workbook_bytes

    sheets = parse_sheets(read_workbook_bytes(file, MAX_FILE_BYTES), file, MAX_SHEET_CELLS)
    return parse_sheet_rows(next(filter(None, sheets.values()), []), file, part_count)


def parse_sheet_rows(
    rows: Iterable[Sequence[str]], source_name: str, part_count: int
) -> list[Submission]:
    """Parse the rows of a workbook's sheet, and return a submission for each of a problem's parts.

    Title rows may precede the header. An InputError names `source_name` and the row's number.
    """
    return parse_table_text(format_rows(rows), source_name, part_count)


def parse_table_text(text: str, source_name: str, part_count: int) -> list[Submission]:
    """Parse the comma-separated `text`, and return a submission for each of a problem's parts."""
    text = normalize_text(text.removeprefix("\ufeff"))
    submissions = _parse_submissions(parse_table(text, source_name, delimiter=","), part_count)
    return [replace(submission, is_workbook=True) for submission in submissions]


def _parse_submissions(table: DataTable, part_count: int) -> list[Submission]:
    header = [strip_text_guard(name) for name in table.header]
    for name, count in Counter(header).items():
        if name and count > 1:
            message = f"has two columns named `{name}`. Keep one."
            raise InputError(message, location=SourceLocation(table.file))
    submissions = [
        Submission(table.file, is_table=True, has_prefilled_givens=True) for _ in range(part_count)
    ]
    rows = table.read_rows()
    for index, line in enumerate(table.lines):
        if "=" in line or "'" in line:
            rows[index] = list(map(strip_text_guard, rows[index]))
    label_heading = _find_label_heading(header, rows)
    part_heading = find_key_spelling(dict.fromkeys(header), "part")
    previous_steps = [0] * part_count
    for index, cells in enumerate(rows):
        location = table.get_row_location(index)
        texts = dict(zip(header, cells, strict=True))
        part_index = _parse_part_index(texts.pop(part_heading, ""), part_count, location)
        label = texts.pop(label_heading, "")
        values = {name: text for name, text in texts.items() if text}
        if re.fullmatch("answer(-[0-9]{1,9})?", normalize_key(label)):
            _add_answer_row(submissions[part_index], label, values, location)
        elif normalize_key(label or cells[0]) != _START_LABEL:
            step_number = _parse_step_label(label, previous_steps[part_index], location)
            previous_steps[part_index] = step_number
            submissions[part_index].add_row(step_number, values, location)
    return submissions


def _find_label_heading(header: list[str], rows: list[list[str]]) -> str:
    """Return the heading of the row labels: `row`, or else the page's first column, `step`.

    `step` is also the key of a step size, so that column must hold distinct labels.
    """
    heading = find_key_spelling(dict.fromkeys(header), "row")
    if heading in header or normalize_key(header[0]) != "step":
        return heading
    labels = [cells[0] for cells in rows]
    are_labels = all(label.isalnum() for label in labels) and len(set(labels)) == len(labels)
    return header[0] if are_labels else heading


def strip_text_guard(cell: str) -> str:
    """Remove the quoting that stops a spreadsheet converting text: `="01101"` and `'01101`."""
    match = cell.startswith("=") and re.fullmatch(r'="(.*)"', cell)
    return match[1] if match else cell.removeprefix("'")


def _parse_part_index(text: str, part_count: int, location: SourceLocation) -> int:
    part_number = parse_row_number(text or 1, location, "part")
    if part_number > part_count:
        message = f"the problem has only {format_count(part_count, 'part')}."
        raise InputError(message, "part", location)
    return part_number - 1


def _add_answer_row(
    submission: Submission, label: str, values: dict[str, str], location: SourceLocation
) -> None:
    item_match = _ANSWER_ITEM_LABEL.fullmatch(normalize_key(label))
    if item_match is None:
        submission.add_row(None, values, location)
        return
    answer_values = submission.rows.setdefault(None, {})
    suffix = f" {item_match[1]}"
    answer_values.update({name + suffix: text for name, text in values.items()})
    submission.locations.setdefault(None, location)


def _parse_step_label(label: str, previous_step: int, location: SourceLocation) -> int:
    if not label:
        return previous_step + 1
    if label[0].isalpha():
        message = f"needs a step's number or `answer`, not `{truncate_text(label)}`."
        raise InputError(f"{message} Leave any other line out.", "row", location)
    return parse_row_number(label, location)

"""The layout of a student's workbook, for both writing and reading it.

Each question has a sheet. Its header rows hold a label in column A and a text in column B. Below
them is the table of `--format csv`, which `marking.table_reader.parse_sheet_rows` parses.
"""

from collections.abc import Sequence

from softcalc.exam.manifest import Student

ID_LABEL = "Student id"
NAME_LABEL = "Name"
EXAM_LABEL = "Exam"
QUESTION_LABEL = "Question"
_INSTRUCTIONS = (
    "The question is on your paper. Fill in the white cells, and leave any spare rows empty."
)
# The table's first heading is `part` if the question has several parts.
_FIRST_HEADINGS = ("part", "row")

SheetRows = Sequence[Sequence[str]]


def format_sheet_name(question_number: int) -> str:
    """Return the name of the sheet for the 1-based `question_number`."""
    return f"Q{question_number}"


def build_header_rows(exam_title: str, student: Student, question_title: str) -> list[list[str]]:
    """Return the rows that precede the table on each sheet."""
    return [
        [EXAM_LABEL, exam_title],
        [ID_LABEL, student.id],
        [NAME_LABEL, student.name],
        [QUESTION_LABEL, question_title],
        ["Note", _INSTRUCTIONS],
    ]


def find_header_value(rows: SheetRows, label: str) -> str | None:
    """Return the text beside `label`, such as ID_LABEL, or None if no row has that label."""
    return next((row[1].strip() for row in rows if len(row) > 1 and row[0] == label), None)


def extract_table_rows(rows: SheetRows) -> SheetRows:
    """Return `rows` with those above the table emptied, so that row numbers stay the sheet's.

    A sheet without the table's first heading is returned unchanged.
    """
    for index, row in enumerate(rows):
        if row and row[0] in _FIRST_HEADINGS:
            return [*([()] * index), *rows[index:]]
    return rows

"""Read a roster as course platforms export it, and give each student a portable file name."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence

from softcalc.errors import InputError, SourceLocation, truncate_text
from softcalc.exam.manifest import Student
from softcalc.limits import MAX_STUDENTS
from softcalc.parsing.data.cells import SAMPLE_LINE_COUNT, split_cells
from softcalc.parsing.data.source import read_data
from softcalc.parsing.normalize import suggest_alternative

# Headings in order of preference, without case, spaces or punctuation.
_ID_HEADINGS = (
    *("id", "studentid", "idnumber", "rollno", "rollnumber", "studentnumber"),
    *("username", "email", "emailaddress"),
)
_FULL_NAME_HEADINGS = (
    *("fullname", "name", "studentname", "student"),
    *("nameofstudent", "nameofthestudent"),
)
_FIRST_NAME_HEADINGS = ("firstname", "givenname", "forename")
_LAST_NAME_HEADINGS = ("lastname", "surname", "familyname")
# Canvas and Google Classroom put rows about the assignments, with these labels, below the header.
_ASSIGNMENT_ROW_LABELS = ("", "Points Possible", "Date", "Points", "Class average")
_UNPORTABLE_CHARACTERS = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[-. ]+|[. ]+$')
_WINDOWS_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?")
_MAX_STEM_LENGTH = 50

# A row's location, and its cells by normalized heading.
_Row = tuple[SourceLocation, dict[str, str]]


def read_roster(file: str, id_column: str | None = None) -> list[Student]:
    """Read the students of a CSV file or a workbook. `id_column` overrides the usual headings.

    Raise InputError if there is no id column, or an id is empty or repeated.
    """
    id_headings = [_normalize_heading(id_column)] if id_column else _ID_HEADINGS
    rows = _read_rows(file, id_headings, id_column)
    if not 0 < len(rows) <= MAX_STUDENTS:
        message = f"has {len(rows):,} students, and needs from 1 to {MAX_STUDENTS:,}."
        raise InputError(message, location=SourceLocation(file))
    # Moodle exports an `ID number` column even if it is empty.
    filled_headings = (name for name in id_headings if any(row.get(name) for _, row in rows))
    id_heading = next(filled_headings, id_headings[0])
    names: dict[str, str] = {}
    for location, row in rows:
        student_id = row.get(id_heading, "")
        if not student_id:
            message = "has no id. Fill it in, or choose another column by --id-column."
            raise InputError(message, location=location)
        if student_id in names:
            message = f"repeats the id `{truncate_text(student_id)}`. Give each student one row."
            raise InputError(message, location=location)
        names[student_id] = _format_name(row)
    return build_students(names)


def _read_rows(file: str, id_headings: Sequence[str], id_column: str | None) -> list[_Row]:
    """Return the rows below the first row that has one of `id_headings`."""
    data = read_data(file)
    lines = [split_cells(line, data.delimiter) for line in data.lines]
    for header_index, cells in enumerate(lines[:SAMPLE_LINE_COUNT]):  # noqa: B007
        headings = list(map(_normalize_heading, cells))
        if set(headings) & set(id_headings):
            break
    else:
        raise _build_id_column_error(file, id_column, max(lines[:SAMPLE_LINE_COUNT], key=len))
    rows: list[_Row] = []
    for index, cells in enumerate(lines[header_index + 1 :], header_index + 1):
        location = SourceLocation(file, data.line_numbers[index], data.lines[index])
        if any(cells[len(headings) :]):
            message = "has more cells than the header. Quote a name with a comma."
            raise InputError(message, location=location)
        texts = (re.sub(r'^="(.*)"$', r"\1", cell) for cell in cells)
        row = dict(zip(headings, texts, strict=False))
        if rows or not _is_assignment_row(row, id_headings):
            rows.append((location, row))
    return rows


def _is_assignment_row(row: Mapping[str, str], id_headings: Sequence[str]) -> bool:
    """Return whether `row` has no id, and at most a known label in its name columns."""
    return not any(map(row.get, id_headings)) and _format_name(row) in _ASSIGNMENT_ROW_LABELS


def _build_id_column_error(file: str, id_column: str | None, header: list[str]) -> InputError:
    if id_column:
        suggestion = suggest_alternative(id_column, header)
        return InputError(f"{file} has no column `{id_column}`. {suggestion}", "--id-column")
    message = (
        "has no column named id, student id, ID number, roll no, username or email. Add a header "
        "with one, or name the column by --id-column."
    )
    return InputError(message, location=SourceLocation(file))


def _normalize_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _format_name(row: Mapping[str, str]) -> str:
    full_name, first_name, last_name = (
        next(filter(None, map(row.get, headings)), "")
        for headings in (_FULL_NAME_HEADINGS, _FIRST_NAME_HEADINGS, _LAST_NAME_HEADINGS)
    )
    if first_name and last_name:
        return f"{first_name} {last_name}"
    return full_name or first_name or last_name


def build_numbered_students(count: int) -> list[Student]:
    """Return `count` students without names, whose ids are 1, 2, 3..."""
    return build_students({str(number): "" for number in range(1, count + 1)})


def build_students(names_by_id: Mapping[str, str]) -> list[Student]:
    """Return a student per id. An id that is no distinct, portable file name gets a hash suffix."""
    students = []
    used_stems: set[str] = set()
    for student_id, name in names_by_id.items():
        stem = _UNPORTABLE_CHARACTERS.sub("_", student_id[:_MAX_STEM_LENGTH])
        if _WINDOWS_DEVICE_NAME.fullmatch(stem):
            stem = f"_{stem}"
        suffix = "-" + hashlib.sha256(student_id.encode()).hexdigest()[:8]
        if stem != student_id:
            stem += suffix
        while _fold_file_name(stem) in used_stems:
            stem += suffix
        used_stems.add(_fold_file_name(stem))
        students.append(Student(student_id, name, stem))
    return students


def _fold_file_name(name: str) -> str:
    """Return the form in which Windows and macOS compare file names."""
    return unicodedata.normalize("NFD", name).casefold()

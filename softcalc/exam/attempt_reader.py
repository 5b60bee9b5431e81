"""Parse returned files into attempts: find each one's student, and split it by question.

An attempt holds no content, except of a form. Its parsers read the file again when it is graded.
"""

import csv
import io
from collections.abc import Mapping
from functools import lru_cache, partial

from softcalc.errors import InputError, SourceLocation, truncate_text
from softcalc.exam import forms
from softcalc.exam import workbook_layout as layout
from softcalc.exam.attempts import Attempt, WorkParser
from softcalc.exam.manifest import Manifest
from softcalc.exam.matching import QUESTION_LABEL, RosterIndex, split_path
from softcalc.exam.returns import ReturnedFile
from softcalc.exam.workbook_layout import SheetRows
from softcalc.exam.workbook_limits import parse_untrusted_sheets
from softcalc.limits import MAX_FILE_BYTES
from softcalc.marking.submission import Submission
from softcalc.marking.submission_reader import (
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    parse_submission_tree,
)
from softcalc.marking.table_reader import parse_table_text
from softcalc.parsing.data.cells import detect_delimiter
from softcalc.parsing.files import decode_text
from softcalc.parsing.yaml_tree import RawValue, parse_tree
from softcalc.render.csv import format_rows

_CHANGED_FILE_MESSAGE = "changed while the exam was being marked. Run the command again."


class AttemptReader:
    """Reads the returned files of one exam."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._roster = RosterIndex(manifest.students)

    def read_attempts(self, file: ReturnedFile, may_be_form: bool) -> list[Attempt]:
        """Return the attempt in `file` or, if `may_be_form` and it is a form's table, one per row.

        A file that is unreadable or matches nobody gives an attempt with an `error`.
        """
        attempt = Attempt(file.display_name, file.timestamp)
        question_count = len(self._manifest.questions)
        carried_id = None
        try:
            sheets = _parse_tables(file)
            is_exam_sheet = _find_header_value(sheets, layout.EXAM_LABEL) is not None
            form = forms.find_form(sheets, question_count)
            if form and may_be_form and not is_exam_sheet:
                return forms.read_attempts(form, file, self._roster, question_count)
            carried_id = _find_header_value(sheets, layout.ID_LABEL)
            if sheets:
                self._add_sheets(attempt, file, sheets)
            else:
                attempt.parsers = self._split_tree(file)
        except InputError as error:
            attempt.parsers, attempt.error = {}, error.message
        try:
            self._assign_student(attempt, file, carried_id)
        except InputError as error:
            attempt.parsers, attempt.error = {}, f"{error.message} {attempt.error}".strip()
        return [attempt]

    def _assign_student(self, attempt: Attempt, file: ReturnedFile, carried_id: str | None) -> None:
        if not carried_id:
            attempt.student = self._roster.find_by_path(file)
            return
        attempt.student = self._roster.find_by_id(carried_id)
        uploader = self._roster.find_uploader(file)
        if uploader and uploader != attempt.student:
            attempt.flags.append(f"{attempt.source} was uploaded by student {uploader.id}")
            attempt.is_doubtful = True

    def _add_sheets(
        self, attempt: Attempt, file: ReturnedFile, sheets: Mapping[str, SheetRows]
    ) -> None:
        title = _find_header_value(sheets, layout.EXAM_LABEL)
        if title and title.split() != self._manifest.title.split():
            attempt.flags.append(f"{attempt.source} is of another exam, {truncate_text(title)}")
            attempt.is_doubtful = True
        for name, rows in sheets.items():
            index = self._find_sheet_question(name, rows)
            if index is None and len(sheets) == 1:
                index = self._require_file_question(file)
            if index is None or index in attempt.parsers:
                attempt.flags.append(f"sheet `{truncate_text(name)}` is not marked")
                continue
            # This rejects the whole file if the sheet is over the limit.
            _format_table(rows)
            attempt.parsers[index] = partial(_parse_sheet_work, file, name, f"q{index + 1}")
        if not attempt.parsers:
            raise InputError("has no sheet named after a question, as Q1.")

    def _split_tree(self, file: ReturnedFile) -> dict[int, WorkParser]:
        """Split YAML with a key per question, such as `q1`, or with one question's work."""
        tree = _parse_yaml(file)
        keys: dict[int, str | None] = {}
        if isinstance(tree, dict):
            indexes = {key: self._find_question(key) for key in tree}
            keys = {index: key for key, index in indexes.items() if index is not None}
        keys = keys or {self._require_file_question(file): None}
        return {
            index: partial(_parse_tree_work, file, key, f"q{index + 1}")
            for index, key in keys.items()
        }

    def _find_question(self, text: str) -> int | None:
        """Return the index of the one question whose label is in `text`, if the exam has it."""
        indexes = {int(number) - 1 for number in QUESTION_LABEL.findall(text)}
        indexes &= set(range(len(self._manifest.questions)))
        return indexes.pop() if len(indexes) == 1 else None

    def _find_sheet_question(self, name: str, rows: SheetRows) -> int | None:
        """Return the question's index from the sheet's `name`, or else from its header rows."""
        if (index := self._find_question(name)) is not None:
            return index
        title = layout.find_header_value(rows, layout.QUESTION_LABEL) or ""
        return self._find_question(f"q{title.partition('.')[0]}")

    def _require_file_question(self, file: ReturnedFile) -> int:
        if len(self._manifest.questions) == 1:
            return 0
        for component in reversed(split_path(file.relative_path)):
            if (index := self._find_question(component)) is not None:
                return index
        raise InputError("names no question. Add its label, such as q1, to the file name.")


def _parse_sheet_work(
    file: ReturnedFile, sheet_name: str, label: str, part_count: int
) -> list[Submission]:
    sheets = _parse_tables(file)
    if sheet_name not in sheets:
        raise InputError(_CHANGED_FILE_MESSAGE)
    return parse_table_text(_format_table(sheets[sheet_name]), label, part_count)


def _parse_tree_work(
    file: ReturnedFile, key: str | None, label: str, part_count: int
) -> list[Submission]:
    """Parse the value of `key` in a YAML file or, with None, the whole file."""
    tree = _parse_yaml(file)
    if key is None:
        return parse_submission_tree(tree, label, part_count)
    if not (isinstance(tree, dict) and key in tree):
        raise InputError(_CHANGED_FILE_MESSAGE)
    return parse_submission_tree(tree[key], label, part_count)


def _format_table(rows: SheetRows) -> str:
    text = format_rows(layout.extract_table_rows(rows))
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"has a sheet over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return text


# A student's questions are graded in turn, so each cache parses their file once for all of them.
@lru_cache(maxsize=1)
def _parse_yaml(file: ReturnedFile) -> RawValue:
    return parse_tree(decode_text(file.read_data(), SourceLocation(file.path)), file.path)


@lru_cache(maxsize=1)
def _parse_tables(file: ReturnedFile) -> dict[str, SheetRows]:
    """Return the non-empty sheets of a workbook or a CSV file, and none for YAML."""
    sheets: Mapping[str, SheetRows]
    if file.suffix in WORKBOOK_SUFFIXES:
        sheets = parse_untrusted_sheets(file.read_data(), file.path)
    elif file.suffix in TABLE_SUFFIXES:
        sheets = {"": _split_csv(decode_text(file.read_data(), SourceLocation(file.path)))}
    else:
        return {}
    if not any(sheets.values()):
        raise InputError("is empty.")
    return {name: rows for name, rows in sheets.items() if rows}


def _split_csv(text: str) -> SheetRows:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=detect_delimiter(text)))
    except csv.Error as error:
        raise InputError(f"is not valid CSV ({error}).") from None


def _find_header_value(sheets: Mapping[str, SheetRows], label: str) -> str | None:
    values = (layout.find_header_value(rows, label) for rows in sheets.values())
    return next(filter(None, values), None)

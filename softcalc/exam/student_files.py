"""Generate and render every file of one student. This runs in a worker process."""

import dataclasses
import re
from collections.abc import Sequence
from typing import NamedTuple

from softcalc.document.compose import DisplayOptions
from softcalc.exam import documents, workbook_layout
from softcalc.exam.definition import ExamDefinition
from softcalc.exam.manifest import KEYS_DIRECTORY, STUDENTS_DIRECTORY, Student
from softcalc.exam.variants import QuestionSource, VariedQuestion
from softcalc.immutable import immutable
from softcalc.practice.papers import ExerciseSolutions, solve_blank
from softcalc.render import pdf, xlsx
from softcalc.render.formats import OutputTarget
from softcalc.render.text import suggest_font
from softcalc.render.typesetter import MissingFontError
from softcalc.services.export import build_solution_grid

# The built-in font has the Latin scripts.
_NON_LATIN_CHARACTER = re.compile("[^\x00-\u017f]")


class StudentFiles(NamedTuple):
    """The content of a student's files by path in the exam directory, and their key as a PDF.

    `font_warning` is set if the PDFs show code points, since no font has the name or the id.
    """

    contents: dict[str, bytes]
    key_pdf: bytes
    font_warning: str = ""


def get_paper_path(student: Student) -> str:
    """Return the path of the student's paper within the exam directory."""
    return f"{STUDENTS_DIRECTORY}/{student.file_stem}.pdf"


def get_workbook_path(student: Student, directory: str = STUDENTS_DIRECTORY) -> str:
    """Return the path of the student's blank workbook or, in KEYS_DIRECTORY, the filled one."""
    return f"{directory}/{student.file_stem}.xlsx"


@immutable
class StudentRenderer:
    """Renders the exam of `definition`, whose questions come from `sources`."""

    definition: ExamDefinition
    sources: Sequence[QuestionSource]
    target: OutputTarget

    def render_files(self, student: Student) -> StudentFiles:
        """Generate the student's variants, and render the problems, workbooks and PDFs."""
        exercises = [source.generate_exercise(student.id) for source in self.sources]
        solutions = [exercise.solutions for exercise in exercises]
        blanks = list(map(solve_blank, exercises))
        contents = {
            source.get_problem_path(student): exercise.text.encode()
            for source, exercise in zip(self.sources, exercises, strict=True)
            if isinstance(source, VariedQuestion)
        }
        contents[get_workbook_path(student)] = self._render_workbook(student, blanks, blank=True)
        key_workbook = self._render_workbook(student, solutions, blank=False)
        contents[get_workbook_path(student, KEYS_DIRECTORY)] = key_workbook
        font_warning = ""
        try:
            paper, key = self._render_pdfs(student, blanks, solutions)
        except MissingFontError:
            escaped = escape_student(student)
            paper, key = self._render_pdfs(escaped, blanks, solutions)
            font_warning = (
                f"{get_paper_path(student)} shows the name or id as code points, since no font "
                f"has it. Install {suggest_font(max(student.name + student.id))}, and run again."
            )
        contents[get_paper_path(student)] = paper
        return StudentFiles(contents, key, font_warning)

    def _render_pdfs(
        self, student: Student, blanks: ExerciseSolutions, solutions: ExerciseSolutions
    ) -> tuple[bytes, bytes]:
        paper = documents.build_paper(self.definition, student, blanks)
        paper_pdf = pdf.render_document(paper, self.target)
        key = documents.build_key(self.definition, student, solutions)
        return paper_pdf, pdf.render_document(key, self.target)

    def _render_workbook(
        self, student: Student, solutions: ExerciseSolutions, blank: bool
    ) -> bytes:
        sheets = []
        for number, (source, parts) in enumerate(zip(self.sources, solutions, strict=True), 1):
            question_title = f"{number}. {source.title}"
            sheet = xlsx.Sheet(
                workbook_layout.format_sheet_name(number),
                build_solution_grid(parts, DisplayOptions(blank=blank)),
                workbook_layout.build_header_rows(self.definition.title, student, question_title),
                is_protected=True,
            )
            sheets.append(sheet)
        return xlsx.render_workbook(sheets)


def escape_student(student: Student) -> Student:
    """Return `student` with code points for the characters that the built-in font may lack."""
    return dataclasses.replace(
        student, id=_escape_text(student.id), name=_escape_text(student.name)
    )


def _escape_text(text: str) -> str:
    return _NON_LATIN_CHARACTER.sub(lambda match: f"[U+{ord(match[0]):04X}]", text)

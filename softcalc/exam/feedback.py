"""A student's feedback: the points, their own tables marked, and the first error worked."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence

from softcalc.document.blocks import (
    Block,
    Cell,
    Column,
    Document,
    Heading,
    Passage,
    Row,
    Section,
    Table,
)
from softcalc.document.compose import DisplayOptions, format_code_spans
from softcalc.errors import InputError, SourceLocation
from softcalc.exam.grading import compute_points, describe_error
from softcalc.exam.manifest import ExamQuestion, Student
from softcalc.limits import MAX_FILE_BYTES
from softcalc.marking import report
from softcalc.marking.results import GradedSubmission
from softcalc.marking.scoring import SCORE_RULE
from softcalc.numeric.numbers import NumberFormat

# A PDF holds its title uncompressed, which identifies the feedback of an earlier run.
_TITLE_PREFIX = "Feedback: "


def get_feedback_path(directory: str, student: Student) -> str:
    """Return the path of the student's feedback file in `directory`."""
    return os.path.join(directory, f"{student.file_stem}.pdf")


def reject_other_files(paths: Iterable[str]) -> None:
    """Raise InputError if one of `paths` is a file other than earlier feedback."""
    for path in filter(os.path.isfile, paths):
        with open(path, "rb") as stream:
            if _TITLE_PREFIX.encode() not in stream.read(MAX_FILE_BYTES):
                message = "is not a feedback file, and would be lost. Choose another --feedback."
                raise InputError(message, location=SourceLocation(path))


def build_document(
    exam_title: str,
    student: Student,
    questions: Sequence[ExamQuestion],
    submissions: Sequence[GradedSubmission],
    options: DisplayOptions,
    hint: bool,
) -> Document:
    """Build the feedback on `submissions`, one per question. `hint` omits the true values."""
    title = _TITLE_PREFIX + exam_title
    identity = f"{student.name} ({student.id})" if student.name else student.id
    blocks: list[Block] = [
        Heading(title, 1),
        Passage("Student", [identity]),
        _build_points_table(questions, submissions),
        Passage("Scoring", [f"{SCORE_RULE} The share earned is scaled to the question's points."]),
    ]
    number_format = NumberFormat()
    for number, (question, graded) in enumerate(zip(questions, submissions, strict=True), 1):
        points = f"{compute_points(graded, question)} of {question.points:g}"
        blocks.append(Heading(f"Question {number}. {question.title} ({points})", 2))
        if graded.error:
            reason = format_code_spans(describe_error(graded.error))
            blocks.append(Passage("Unreadable", [reason]))
        elif not graded.graded_parts:
            blocks.append(Passage("Result", ["Nothing was filled in."]))
        else:
            # The student's paper has the givens.
            section = report.build_section(graded.graded_parts, options, hint, has_givens=False)
            blocks += _select_blocks(section.blocks[1:])
            number_format = max(section.number_format, number_format, key=lambda item: item.digits)
    return Document(title, [Section(title, blocks, number_format)], footer=identity)


def _select_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the marked work without the scoring rule, and keep each explanation on one page."""
    for block in blocks:
        if isinstance(block, Heading):
            yield dataclasses.replace(block, level=3)
        elif not isinstance(block, Passage):
            yield block
        elif block != report.SCORING_PASSAGE:
            # A page may end after the legend of the marks, or after the result.
            keeps_with_next = not block.is_emphasized and block.label != "Marks"
            yield dataclasses.replace(block, keeps_with_next=keeps_with_next)


def _build_points_table(
    questions: Sequence[ExamQuestion], submissions: Sequence[GradedSubmission]
) -> Table:
    points = list(map(compute_points, submissions, questions))
    rows = [
        Row([Cell(f"{number}. {question.title}"), Cell(str(earned)), Cell(f"{question.points:g}")])
        for number, (question, earned) in enumerate(zip(questions, points, strict=True), 1)
    ]
    maximum = sum(question.points for question in questions)
    totals = [Cell("Total"), Cell(str(sum(points)), is_emphasized=True), Cell(f"{maximum:g}")]
    columns = [Column("Question", is_left_aligned=True), Column("Points", True), Column("Out of")]
    return Table(columns, [*rows, Row(totals, has_top_border=True)])

"""Grade one student's work against the instructor's problem files."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from softcalc.errors import InputError, format_count
from softcalc.exam import similarity
from softcalc.exam.attempts import WorkParser
from softcalc.exam.manifest import ExamQuestion, read_problem
from softcalc.immutable import immutable
from softcalc.marking.class_report import get_main_cause
from softcalc.marking.grader import Grader
from softcalc.marking.results import GradedSubmission
from softcalc.services.check import EmptySubmissionError, grade_parts

_POINT_UNIT = Decimal("0.01")


def load_graders(exam_directory: str, problem_file: str) -> list[Grader]:
    """Return a grader for each part of one variant."""
    return list(map(Grader, read_problem(exam_directory, problem_file)))


def grade_question(graders: Sequence[Grader], parser: WorkParser | None) -> GradedSubmission:
    """Grade the work that `parser` gives. Absent or empty work has no parts and no error."""
    unattempted = GradedSubmission("", part_count=len(graders))
    if parser is None:
        return unattempted
    try:
        return grade_parts(graders, parser(len(graders)))
    except EmptySubmissionError:
        return unattempted
    except InputError as error:
        return GradedSubmission("", error=error)


def compute_points(graded: GradedSubmission, question: ExamQuestion) -> Decimal:
    """Return the score times the question's points, rounded half up to two decimals."""
    # The first rounding removes the float error that could move an exact half down.
    return Decimal(f"{graded.score * question.points:.9f}").quantize(_POINT_UNIT, ROUND_HALF_UP)


def describe_error(error: InputError) -> str:
    """Return the key, the row number and the message of `error` on one line."""
    line = error.location and error.location.line
    text = str(InputError(error.message, error.key))
    return f"line {line}: {text}" if line else text


@immutable
class QuestionResult:
    """The small summary of a graded question that is kept for the whole class."""

    points: Decimal
    score: float
    variant_fingerprint: similarity.Fingerprint
    work_fingerprint: similarity.Fingerprint
    causes: list[str]
    flags: list[str]


def summarize_question(
    graded: GradedSubmission, graders: Sequence[Grader], question: ExamQuestion, label: str
) -> QuestionResult:
    """Summarize `graded`. Each flag names the question by `label`."""
    flags = []
    if graded.error:
        flags.append(f"{label} is unreadable and earns 0: {describe_error(graded.error)}")
    if cells := graded.unreadable_cells:
        flags.append(f"unreadable cells in {label}: {format_count(len(cells), 'cell')}")
    return QuestionResult(
        points=compute_points(graded, question),
        score=graded.score,
        variant_fingerprint=similarity.hash_solutions([grader.solution for grader in graders]),
        work_fingerprint=similarity.hash_submission(graded),
        causes=list(dict.fromkeys(filter(None, map(get_main_cause, graded.graded_parts)))),
        flags=flags,
    )


def is_readable(submissions: Sequence[GradedSubmission]) -> bool:
    """Return whether some question was graded, or none has an error."""
    has_error = any(graded.error for graded in submissions)
    return not has_error or any(graded.graded_parts for graded in submissions)

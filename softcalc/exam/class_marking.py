"""Mark a class: match the returns, grade each student, and compare work with other variants."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from softcalc.document.compose import DisplayOptions
from softcalc.errors import InputError
from softcalc.exam import feedback, grading, similarity
from softcalc.exam.attempt_reader import AttemptReader
from softcalc.exam.attempts import Attempt, WorkParser, select_work
from softcalc.exam.gradebook import MARKED, MISSING, UNMATCHED, UNREADABLE, GradebookRow
from softcalc.exam.manifest import ExamQuestion, Manifest, Student
from softcalc.exam.parallel import count_workers, map_in_processes
from softcalc.exam.returns import ReturnedFile
from softcalc.exam.student_files import escape_student
from softcalc.immutable import immutable
from softcalc.marking.results import GradedSubmission
from softcalc.render.formats import OutputTarget, render_document
from softcalc.services.output_files import save_output


@immutable
class FeedbackOptions:
    """Where and how to write the feedback. `hint` omits the true values."""

    directory: str
    target: OutputTarget
    display: DisplayOptions
    hint: bool


class _Exam(NamedTuple):
    """What a worker process needs of the exam, which excludes the roster."""

    directory: str
    title: str
    questions: Sequence[ExamQuestion]
    feedback_options: FeedbackOptions | None


class _Task(NamedTuple):
    """A student's row before grading, and their work by question index."""

    student: Student
    row: GradebookRow
    parsers: dict[int, WorkParser]


class _Outcome(NamedTuple):
    """A student's row after grading, and a result per question."""

    row: GradebookRow
    results: list[grading.QuestionResult]


def read_attempts(
    manifest: Manifest,
    files: Sequence[ReturnedFile],
    arguments: Sequence[str],
    advance_progress: Callable[[], None],
) -> list[Attempt]:
    """Return the attempts in `files`, which were listed from the paths `arguments`.

    Only the sole file, or one of `arguments`, may be a form, so no student's upload is one.
    `advance_progress` is called after each file.
    """
    reader = AttemptReader(manifest)
    attempts = []
    for file in files:
        attempts += reader.read_attempts(file, len(files) == 1 or file.path in arguments)
        advance_progress()
    return attempts


def mark_class(
    exam_directory: str,
    manifest: Manifest,
    attempts: Sequence[Attempt],
    feedback_options: FeedbackOptions | None,
    advance_progress: Callable[[], None],
) -> list[GradebookRow]:
    """Return a row per student and per unmatched attempt, and write any feedback.

    `advance_progress` is called after each student.
    """
    attempts_by_student: dict[Student | None, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        attempts_by_student[attempt.student].append(attempt)
    tasks = [_build_task(student, attempts_by_student[student]) for student in manifest.students]
    exam = _Exam(exam_directory, manifest.title, manifest.questions, feedback_options)
    outcomes = []
    for outcome in map_in_processes(partial(_mark_student, exam), tasks, count_workers(len(tasks))):
        outcomes.append(outcome)
        advance_progress()
    for question_index in range(len(manifest.questions)):
        _flag_other_variants(exam_directory, question_index, tasks, outcomes)
    unmatched_rows = [
        GradebookRow("", "", UNMATCHED, [f"{attempt.source} {attempt.error}"])
        for attempt in attempts_by_student[None]
    ]
    return [outcome.row for outcome in outcomes] + unmatched_rows


def _build_task(student: Student, attempts: Sequence[Attempt]) -> _Task:
    parsers, flags = select_work(attempts)
    status = UNREADABLE if attempts else MISSING
    return _Task(student, GradebookRow(student.id, student.name, status, flags), parsers)


def _mark_student(exam: _Exam, task: _Task) -> _Outcome:
    """Grade and write feedback. A missing student's variants are solved too, for the index."""
    row = task.row
    submissions, results = [], []
    for index, question in enumerate(exam.questions):
        graders = grading.load_graders(exam.directory, task.student.problem_files[index])
        graded = grading.grade_question(graders, task.parsers.get(index))
        submissions.append(graded)
        results.append(grading.summarize_question(graded, graders, question, f"q{index + 1}"))
        row.flags += results[-1].flags
    if task.parsers and grading.is_readable(submissions):
        row.status = MARKED
        row.points = [result.points for result in results]
        row.causes = [result.causes for result in results]
        row.flags += _write_feedback(exam, task.student, submissions)
    return _Outcome(row, results)


def _write_feedback(
    exam: _Exam, student: Student, submissions: Sequence[GradedSubmission]
) -> list[str]:
    """Write the PDF, if requested. Return a flag if the student's work cannot be typeset.

    A name that no installed font has is printed as code points, as on the paper.
    """
    options = exam.feedback_options
    if options is None:
        return []
    flags = []
    for shown_student in (student, escape_student(student)):
        document = feedback.build_document(
            exam.title, shown_student, exam.questions, submissions, options.display, options.hint
        )
        try:
            content = render_document(document, options.target)
        except InputError as error:
            flags = [f"no feedback: {error.message}"]
        else:
            save_output(content, feedback.get_feedback_path(options.directory, student))
            return []
    return flags


def _flag_other_variants(
    exam_directory: str, question_index: int, tasks: Sequence[_Task], outcomes: Sequence[_Outcome]
) -> None:
    """Flag work that the index matches with another variant, if grading against it confirms."""
    results = [outcome.results[question_index] for outcome in outcomes]
    index = similarity.VariantIndex([result.variant_fingerprint for result in results])
    for student_index, result in enumerate(results):
        for other_index in index.find_candidates(result.work_fingerprint, student_index):
            other = tasks[other_index].student
            graders = grading.load_graders(exam_directory, other.problem_files[question_index])
            graded = grading.grade_question(graders, tasks[student_index].parsers[question_index])
            if similarity.is_better_fit(graded, result.score):
                outcomes[student_index].row.flags.append(
                    f"q{question_index + 1} fits the variant of student {other.id} better "
                    f"({graded.score:.0%} against {result.score:.0%})"
                )
                break

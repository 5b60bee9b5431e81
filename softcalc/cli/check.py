"""`softcalc check`. The marking package is imported late, to keep other commands fast."""

import functools
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from softcalc import registry
from softcalc.cli import console, options, paths
from softcalc.cli.watch import run_job
from softcalc.document.compose import DisplayOptions, join_sections
from softcalc.errors import InputError
from softcalc.exam.manifest import is_exam_directory
from softcalc.immutable import immutable
from softcalc.parsing.overrides import read_assignment
from softcalc.render import terminal
from softcalc.render.formats import OutputTarget, parse_paper_size
from softcalc.services.load import Setting

if TYPE_CHECKING:
    from softcalc.marking.results import GradedSubmission


@immutable
class _CheckRequest:
    """The parsed arguments of `check`."""

    problem_path: str
    answer_paths: Sequence[str]
    answer_options: Sequence[str]
    method_name: str | None
    settings: Sequence[Setting]
    hint: bool
    display: DisplayOptions
    target: OutputTarget
    has_format_option: bool
    output_file: paths.OutputFile

    @property
    def is_class(self) -> bool:
        """Whether there are several submissions or a directory."""
        has_directory = any(map(os.path.isdir, (self.problem_path, *self.answer_paths)))
        return len(self.answer_paths) > 1 or has_directory

    @property
    def is_interactive(self) -> bool:
        """Whether the work has to be entered at prompts."""
        return not (self.answer_options or self.answer_paths or self.is_class)


def check(
    problem_path: Annotated[
        str,
        Argument(metavar="FILE", help="The problem, or a directory made by `practice` or `exam`."),
    ],
    answer_paths: Annotated[
        list[str] | None,
        Argument(metavar="ANSWERS...", help="Answer sheets, or directories.", show_default=False),
    ] = None,
    answer_options: Annotated[
        list[str] | None,
        Option("--answer", metavar="KEY=VALUE", help="A final value; the option repeats."),
    ] = None,
    method: Annotated[
        str | None,
        Option(
            "--method",
            metavar="NAME",
            help="The method, if FILE names none.",
            autocompletion=registry.list_method_names,
        ),
    ] = None,
    feedback_directory: Annotated[
        str | None,
        Option("--feedback", metavar="DIR", help="For an exam: write each student's marked work."),
    ] = None,
    hint: options.Hint = False,
    assignments: options.Settings = None,
    digits: options.Digits = None,
    fractions: options.Fractions = False,
    format_name: options.Format = None,
    output: options.Output = None,
    force: options.Force = False,
    paper: options.Paper = "a4",
    watch: options.Watch = False,
) -> None:
    """Mark work: find the first wrong step, say why, and carry the error forward.

    With no ANSWERS and no --answer it asks for the work row by row. To make a sheet to fill in:
    `softcalc solve FILE --blank -o sheet.csv`. With several sheets, `-o marks.csv` writes a line
    for each. With an exam directory, `-o gradebook.csv` or `.xlsx` writes a row per student.
    """
    method_name = registry.resolve_method_name(method) if method else None
    settings = [read_assignment(assignment, "--set") for assignment in assignments or ()]
    input_paths = paths.expand_patterns([problem_path, *(answer_paths or ())])
    output_file = paths.parse_output_option(output, force, input_paths)
    display = DisplayOptions(digits, fractions)
    if is_exam_directory(input_paths[0]):
        from softcalc.cli.check_exam import check_exam
        from softcalc.exam.class_marking import FeedbackOptions

        _reject_exam_options(
            {"--answer": answer_options, "--method": method, "--set": assignments, "--watch": watch}
        )
        feedback_options = None
        if feedback_directory is not None:
            target = OutputTarget("pdf", parse_paper_size(paper))
            feedback_options = FeedbackOptions(feedback_directory, target, display, hint)
        directory, *return_paths = input_paths
        status = check_exam(directory, return_paths, output_file, format_name, feedback_options)
        raise typer.Exit(status)
    if feedback_directory is not None:
        raise InputError("needs a directory made by `exam` as FILE.", "--feedback")
    request = _CheckRequest(
        problem_path=input_paths[0],
        answer_paths=input_paths[1:],
        answer_options=answer_options or (),
        method_name=method_name,
        settings=settings,
        hint=hint,
        display=display,
        target=console.build_output_target(format_name, output_file.path, paper),
        has_format_option=bool(format_name),
        output_file=output_file,
    )
    _validate_request(request)
    run_job(functools.partial(_run_request, request), watch)


def _reject_exam_options(values_by_option: dict[str, object]) -> None:
    for option, value in values_by_option.items():
        if value:
            raise InputError("does not apply to an exam directory. Omit it.", option)


def _validate_request(request: _CheckRequest) -> None:
    if request.answer_options and (request.answer_paths or request.is_class):
        raise InputError("marks final values alone. Leave out either it or the files.", "--answer")
    if request.is_interactive and (request.problem_path == "-" or not sys.stdin.isatty()):
        raise InputError("there is no work to mark. Name a file of answers, or use --answer.")


def _run_request(request: _CheckRequest, input_files: set[str]) -> int:
    if request.is_class:
        submissions = _grade_class(request, input_files)
    else:
        submissions = [_grade_student(request, input_files)]
    if not request.is_interactive or request.output_file.path or request.has_format_option:
        _write_report(request, submissions)
    return report_exit_status(submissions)


def _grade_class(request: _CheckRequest, input_files: set[str]) -> list["GradedSubmission"]:
    from softcalc.services.check_class import grade_class

    submissions, graders = grade_class(
        request.problem_path,
        request.answer_paths,
        request.method_name,
        request.settings,
        request.output_file.path,
    )
    protected_files = input_files | {submission.file for submission in submissions}
    request.output_file.reject_overwrite(protected_files, [grader.solution for grader in graders])
    return submissions


def _grade_student(request: _CheckRequest, input_files: set[str]) -> "GradedSubmission":
    from softcalc.marking.submission_reader import parse_answer_options, read_submissions
    from softcalc.services.check import grade_parts, load_graders

    graders = load_graders(request.problem_path, request.method_name, request.settings)
    # This precedes any prompt, so that a refusal discards nothing that was typed.
    protected_files = input_files | set(request.answer_paths)
    request.output_file.reject_overwrite(protected_files, [grader.solution for grader in graders])
    if request.answer_options:
        labels = [grader.question.part for grader in graders]
        submissions = parse_answer_options(request.answer_options, len(graders), labels)
        return grade_parts(graders, submissions)
    if request.answer_paths:
        return grade_parts(graders, read_submissions(request.answer_paths[0], len(graders)))
    from softcalc.cli.interactive import prompt_for_work

    submission = prompt_for_work(graders, request.display, request.hint)
    if not submission.graded_parts:
        raise InputError("nothing was filled in, so there is nothing to mark.")
    return submission


def _write_report(request: _CheckRequest, submissions: Sequence["GradedSubmission"]) -> None:
    """Write the report and a class's summary. A closed pipe keeps the verdict's exit status."""
    from softcalc.marking.class_report import build_class_section
    from softcalc.services.check import render_results

    content = render_results(
        submissions, request.is_class, request.display, request.target, request.hint
    )
    try:
        console.write_output(content, request.target, request.output_file.path)
        if request.is_class and request.output_file.path:
            summary = join_sections([build_class_section(submissions, include_marks=False)])
            typer.echo(terminal.render_document(summary, console.detect_terminal()), nl=False)
    except OSError as error:
        if not console.is_closed_pipe(error):
            raise
        console.discard_output(sys.stdout)
        raise typer.Exit(report_exit_status(submissions)) from None


def report_exit_status(submissions: Sequence["GradedSubmission"]) -> int:
    """Return the exit status. If that is for an unreadable file, print the first such error."""
    if any(submission.first_wrong_part for submission in submissions):
        return console.EXIT_MISTAKE
    for submission in submissions:
        if submission.error:
            console.print_error(submission.error)
            return console.EXIT_BAD_INPUT
    return 0

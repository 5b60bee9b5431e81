"""`softcalc exam`. The exam package is imported late, to keep other commands fast."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from softcalc.cli import console, options, paths
from softcalc.errors import InputError, format_count
from softcalc.limits import MAX_DIGITS, MAX_STUDENTS
from softcalc.parsing.files import track_input_files
from softcalc.render.formats import OutputTarget, parse_paper_size, resolve_format

if TYPE_CHECKING:
    from softcalc.exam.manifest import Student


def run_exam(
    exam_file: Annotated[
        str, Argument(metavar="FILE", help="The exam's title, seed and questions.")
    ],
    roster_file: Annotated[
        str | None,
        Option("--roster", metavar="FILE", help="A table with each student's id and name."),
    ] = None,
    count: Annotated[
        int | None,
        Option("--count", min=1, max=MAX_STUDENTS, metavar="N", help="Ids 1 to N, with no roster."),
    ] = None,
    id_column: Annotated[
        str | None, Option("--id-column", metavar="NAME", help="The roster's column of ids.")
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="DIR", help="Write the exam here.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace an exam whose problems differ.")
    ] = False,
    format_name: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="pdf, or moodle for one XML file of questions."),
    ] = None,
    paper: options.Paper = "a4",
    digits: Annotated[
        int | None,
        Option(
            "--digits", min=0, max=MAX_DIGITS, metavar="N", help="Decimals that Moodle asks for."
        ),
    ] = None,
    figures: Annotated[bool, Option(help="Draw the figures.")] = True,
) -> None:
    """Set an exam: a paper and a workbook for each student, and the keys.

    `softcalc examples -o problems` copies an example exam and its roster to problems/exam.
    """
    from softcalc.exam.directory import ExamDirectory
    from softcalc.exam.generation import generate_exam

    students = _load_students(roster_file, count, id_column)
    if _is_moodle_format(format_name, output):
        input_files = list(filter(None, (exam_file, roster_file)))
        output_file = paths.parse_output_option(output, force, input_files)
        _export_questions(exam_file, students, output_file, digits, figures)
        return
    if digits is not None:
        raise InputError("applies only to --format moodle.", "--digits")
    if not output or output == "-":
        raise InputError("is needed. Name the exam's directory, as `-o midterm`.", "-o")
    target = OutputTarget("pdf", parse_paper_size(paper), figures=figures)
    directory = ExamDirectory(output, force)
    with console.show_count_progress("Writing papers", len(students)) as advance_progress:
        warnings = generate_exam(exam_file, students, directory, target, advance_progress)
    for warning in warnings:
        console.print_warning(warning)
    typer.echo(
        f"Wrote {format_count(len(students), 'paper')}. Hand out students/ or print papers.pdf; "
        "instructor/ has the answers."
    )


def _is_moodle_format(format_name: str | None, output: str | None) -> bool:
    if format_name is None:
        return (output or "").lower().endswith(".xml")
    name = resolve_format(format_name, None)
    if name not in ("pdf", "moodle"):
        raise InputError(f"an exam is written as pdf or moodle, not as {name}.", "--format")
    return name == "moodle"


def _export_questions(
    exam_file: str,
    students: list["Student"],
    output_file: paths.OutputFile,
    digits: int | None,
    figures: bool,
) -> None:
    from softcalc.exam.moodle import ExportOptions, render_exam

    with (
        track_input_files() as input_files,
        console.show_count_progress("Writing questions", len(students)) as advance_progress,
    ):
        content = render_exam(exam_file, students, ExportOptions(digits, figures), advance_progress)
    output_file.reject_overwrite(input_files)
    console.write_output(content, OutputTarget("moodle"), output_file.path)


def _load_students(
    roster_file: str | None, count: int | None, id_column: str | None
) -> list["Student"]:
    from softcalc.exam import roster

    if roster_file is not None and count is None:
        return roster.read_roster(roster_file, id_column)
    if roster_file is not None or count is None:
        raise InputError("give either --roster FILE or --count N.")
    if id_column is not None:
        raise InputError("names a column of --roster, so it has no effect here.", "--id-column")
    return roster.build_numbered_students(count)

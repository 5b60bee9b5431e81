"""`softcalc practice`. The practice package is imported late, to keep other commands fast."""

import dataclasses
import random
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from softcalc import registry
from softcalc.cli import console, options, paths
from softcalc.cli.check import report_exit_status
from softcalc.document.compose import DisplayOptions
from softcalc.errors import InputError, format_count
from softcalc.render.formats import OutputTarget
from softcalc.services import export

if TYPE_CHECKING:
    from softcalc.practice.generator import Exercise

MAX_PAPERS = 1_000
MAX_RANDOM_SEED = 1_000_000


def run_practice(
    methods: options.Methods = None,
    template_files: Annotated[
        list[str] | None,
        Option("--like", metavar="FILE", help="Keep this problem's form; the option repeats."),
    ] = None,
    count: Annotated[
        int, Option("--count", min=1, max=MAX_PAPERS, metavar="N", help="How many papers.")
    ] = 1,
    seed: Annotated[
        int | None, Option("--seed", min=0, metavar="N", help="The same seed sets the same papers.")
    ] = None,
    output_directory: Annotated[
        str | None,
        Option("--output", "-o", metavar="DIR", help="Write papers, keys and sheets here."),
    ] = None,
    format_name: options.Format = None,
    paper: options.Paper = "a4",
    figures: Annotated[bool, Option(help="Draw the figures.")] = True,
    explain: options.Explain = False,
    hint: options.Hint = False,
) -> None:
    """Set new questions: one to work in the terminal, or a different paper for each student.

    A paper has a question for each METHOD, and one like each FILE.
    """
    from softcalc.practice import papers, templates

    method_names = list(map(registry.resolve_method_name, methods or ()))
    template_files = template_files or []
    if not (method_names or template_files):
        raise InputError("name a method, as `softcalc practice hebb`, or a problem by --like.")
    if output_directory == "-":
        output_directory = None
        format_name = format_name or "table"
    target = _build_target(format_name, output_directory, paper)
    target = dataclasses.replace(target, figures=figures)
    used_seed = random.randrange(MAX_RANDOM_SEED) if seed is None else seed
    selected = templates.select_templates(method_names, template_files, used_seed)
    class_papers = papers.generate_papers(selected, count, used_seed)
    if seed is None:
        _print_seed(used_seed, target, output_directory)
    display = DisplayOptions(explain=explain)
    if target.format == "moodle":
        output_file = paths.parse_output_option(output_directory, False, template_files)
        output_file.reject_overwrite(template_files)
        content = papers.render_question_bank(class_papers, display, figures)
        console.write_output(content, target, output_file.path)
    elif output_directory:
        papers.write_papers(class_papers, output_directory, display, target)
        typer.echo(f"Wrote {format_count(count, 'paper')} with keys and answer sheets.")
    elif format_name is None and _has_terminal():
        raise typer.Exit(_run_exercises(papers.list_exercises(class_papers), display, target, hint))
    else:
        console.write_output(papers.render_papers(class_papers, target), target, None)


def _print_seed(seed: int, target: OutputTarget, output_directory: str | None) -> None:
    is_data_output = target.format != "table" and not output_directory
    typer.echo(f"Seed {seed}: add --seed {seed} to set the same again.", err=is_data_output)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _build_target(format_name: str | None, directory: str | None, paper: str) -> OutputTarget:
    if directory and directory.lower().endswith(".xml"):
        format_name = format_name or "moodle"
    if directory:
        return console.build_output_target(format_name or "pdf", "paper", paper)
    return console.build_output_target(format_name, None, paper)


def _run_exercises(
    exercises: Sequence["Exercise"], display: DisplayOptions, target: OutputTarget, hint: bool
) -> int:
    """Prompt for the work on each exercise, and return the worst exit status."""
    from softcalc.cli.interactive import prompt_for_work
    from softcalc.marking.grader import Grader

    exit_status = 0
    for exercise in exercises:
        graders = [Grader(question) for question in exercise.questions]
        submission = prompt_for_work(graders, display, hint, exercise.solutions)
        if typer.confirm("\nShow the worked solution?", default=True):
            typer.echo(export.render_solutions([exercise.solutions], display, target))
        exit_status = max(exit_status, report_exit_status([submission]))
    return exit_status

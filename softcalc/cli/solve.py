"""`softcalc solve`, and the command of each method."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from softcalc.cli import console, options, paths
from softcalc.cli.watch import run_job
from softcalc.core.question import Solution
from softcalc.core.step_selection import StepSelection, parse_step_selection
from softcalc.document.compose import DisplayOptions
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.limits import MAX_PDF_ROWS
from softcalc.parsing.overrides import read_assignment
from softcalc.render.formats import OutputTarget
from softcalc.services import export
from softcalc.services.load import Setting, read_questions
from softcalc.services.solve import describe_omitted_steps, restore_omitted_steps, solve_question

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Problem files; - is standard input.", show_default=False),
]


@immutable
class _SolveRequest:
    """The parsed arguments of a solving command."""

    method_name: str | None
    files: Sequence[str]
    settings: Sequence[Setting]
    step_selection: StepSelection
    exports_all_steps: bool
    display: DisplayOptions
    target: OutputTarget
    output_file: paths.OutputFile


def build_command(method_name: str | None) -> Callable[..., None]:
    """Return the command that solves by this method or, with None, by each file's own."""

    def solve(
        files: Files = None,
        assignments: options.Settings = None,
        explain: options.Explain = False,
        steps: options.Steps = None,
        digits: options.Digits = None,
        fractions: options.Fractions = False,
        format_name: options.Format = None,
        output: options.Output = None,
        force: options.Force = False,
        paper: options.Paper = "a4",
        blank: options.Blank = False,
        plot: options.Plot = False,
        watch: options.Watch = False,
    ) -> None:
        """Solve each file by its own `method:`, into one document."""
        if not files and not assignments:
            raise InputError(
                f"name a problem file, or give its keys by --set. `softcalc new "
                f"{method_name or 'METHOD'}` prints a file to start from."
            )
        settings = [read_assignment(assignment, "--set") for assignment in assignments or ()]
        step_selection = parse_step_selection(steps)
        files = paths.expand_patterns(files or ())
        output_file = paths.parse_output_option(output, force, files)
        target = console.build_output_target(format_name, output_file.path, paper, plot)
        if target.format == "pdf":
            step_selection = step_selection._replace(max_step_count=MAX_PDF_ROWS)
        request = _SolveRequest(
            method_name,
            files,
            settings,
            step_selection,
            exports_all_steps=steps is None and target.format in export.DATA_FORMATS,
            display=DisplayOptions(digits, fractions, explain, blank),
            target=target,
            output_file=output_file,
        )
        run_job(functools.partial(_run_request, request), watch)

    return solve


def _run_request(request: _SolveRequest, input_files: set[str]) -> int:
    files: Sequence[str | None] = request.files or [None]
    problems = [read_questions(file, request.method_name, request.settings) for file in files]
    # Validating a problem records the files that it names, so a refusal precedes a long run.
    for question in itertools.chain.from_iterable(problems):
        _ = question.problem
    request.output_file.reject_overwrite(input_files)
    is_blank = request.display.blank
    solutions = [
        [
            solve_question(question, request.step_selection, is_blank, console.show_progress)
            for question in parts
        ]
        for parts in problems
    ]
    if request.exports_all_steps:
        solutions = [[_restore_steps(part, is_blank) for part in parts] for parts in solutions]
    sheet_solutions = list(itertools.chain.from_iterable(solutions)) if is_blank else None
    request.output_file.reject_overwrite(input_files, sheet_solutions)
    content = export.render_solutions(solutions, request.display, request.target)
    console.write_output(content, request.target, request.output_file.path)
    return 0


def _restore_steps(solution: Solution, is_blank: bool) -> Solution:
    """Return `solution` with every step, or warn that it exceeds the default export limit."""
    solution = restore_omitted_steps(solution, is_blank, console.show_progress)
    if warning := describe_omitted_steps(solution, "--steps all"):
        console.print_warning(warning)
    return solution

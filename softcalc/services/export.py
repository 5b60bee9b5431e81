"""Render solutions in a chosen format."""

from collections.abc import Sequence

from softcalc.core.question import Solution
from softcalc.document.compose import DisplayOptions, build_document
from softcalc.render import csv, formats, json
from softcalc.render.formats import OutputTarget
from softcalc.render.grid import GridCell, build_grid

# These hold the recorded values themselves, and not a report.
DATA_FORMATS = ("json", "csv", "xlsx")


def render_solutions(
    problems: Sequence[Sequence[Solution]], options: DisplayOptions, target: OutputTarget
) -> str | bytes:
    """Render `problems`, each a solution per part, as one file's content."""
    solutions = [solution for parts in problems for solution in parts]
    if target.format == "json":
        results = [
            json.build_result(item, options.fractions, options.blank, defers_arrays=True)
            for item in solutions
        ]
        return json.render_results(results, len(solutions) > 1 or bool(solutions[0].question.part))
    if target.format == "csv":
        return csv.render_grid(build_solution_grid(solutions, options))
    if target.format == "xlsx":
        from softcalc.render import xlsx

        grid = build_solution_grid(solutions, options)
        return xlsx.render_workbook([xlsx.Sheet("Working", grid, is_protected=options.blank)])
    if target.format == "moodle":
        from softcalc.services import moodle

        return moodle.render_problems(problems, options, target.figures)
    return formats.render_document(build_document(problems, options), target)


def build_solution_grid(
    solutions: Sequence[Solution], options: DisplayOptions
) -> list[list[GridCell]]:
    """Return the table of `solutions` that CSV and workbooks hold."""
    return build_grid(solutions, list(map(options.get_number_format, solutions)), options.blank)

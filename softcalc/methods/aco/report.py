"""The report of `aco`."""

import numpy as np

from softcalc.core.quantity import Step
from softcalc.document.blocks import Column, Row, Table
from softcalc.document.figures import Chart, Points
from softcalc.document.inline import Inline, format_symbol, format_text, join_math
from softcalc.document.longhand import format_longhand
from softcalc.document.report_builder import (
    ReportBuilder,
    build_cells,
    build_label_cell,
    build_matrix_table,
)
from softcalc.methods.aco.equations import list_edges
from softcalc.methods.aco.model import AcoProblem
from softcalc.methods.aco.solver import AcoState
from softcalc.methods.aco.tours import TOUR

MAX_TABULATED_CITIES = 10
MAX_TABULATED_ITERATIONS = 5
_CONSTANT_SYMBOLS = {"alpha": "α", "beta": "β", "evaporation": "ρ", "q": "q"}
AcoReport = ReportBuilder[AcoProblem, AcoState]


def build_report(report: AcoReport) -> None:
    """Add the givens, each iteration's choices, tours and pheromone, and the best tour."""
    _add_givens(report)
    if report.problem.distances.ndim == 1 or report.state.start_cities is not None:
        report.add_rules(format_text("$a = τ^α*(1/d)^β$ and $p = a/Σa$, over the unvisited cities"))
    if report.problem.distances.ndim == 1:
        _add_single_choice(report)
        return
    report.add_rules(format_text("$τ′ = (1 - ρ)*τ + Δτ$, where $Δτ = Σq/L$ over an edge's ants"))
    is_short = report.solution.step_count <= MAX_TABULATED_ITERATIONS
    if len(report.problem.distances) <= MAX_TABULATED_CITIES:
        for step in report.steps if is_short else report.longhand_steps:
            _add_iteration(report, step)
    tour, length = TOUR.to_inline(report.answer["tour"]), report.answer["length"]
    report.add_answers(format_text("Shortest tour {}, of length {}", tour, length))
    if report.steps:
        report.add_figure("The tour lengths in each iteration", lambda: _plot_lengths(report))


def _add_givens(report: AcoReport) -> None:
    problem = report.problem
    if len(problem.distances) <= MAX_TABULATED_CITIES:
        report.add_givens(format_text("$d = {}$", problem.distances))
        if problem.is_stated("pheromone"):
            report.add_givens(format_text("$τ = {}$", report.state.pheromone))
    else:
        report.add_givens(f"The distances of {len(problem.distances):,} cities")
    for key, symbol in _CONSTANT_SYMBOLS.items():
        if problem.is_stated(key):
            report.add_givens(format_text(f"${symbol} = {{}}$", getattr(problem, key)))
    if report.state.start_cities is not None:
        report.add_givens(format_text("The ants start at {}", report.state.start_cities))


def _add_single_choice(report: AcoReport) -> None:
    answer = report.answer
    report.add_longhand("Choice", answer.records)
    rows = [build_cells(answer, key) for key in ("attractiveness", "probabilities")]
    names = [format_symbol("a"), format_symbol("p")]
    report.add_table(build_matrix_table(rows, names, range(1, len(rows[0]) + 1), corner="city"))
    report.add_answers(format_text("$p = {}$", answer["probabilities"]))
    if "choice" in answer:
        report.add_answers(format_text("The draw selects candidate {}.", answer["choice"][0]))


def _add_iteration(report: AcoReport, step: Step) -> None:
    report.add_heading(f"Iteration {step.row}")
    cities = range(1, len(report.problem.distances) + 1)
    is_longhand = step in report.longhand_steps
    if "moves" in step:
        if is_longhand:
            report.add_text("Ant 1", *_explain_first_choice(step))
        report.add_table(_build_choice_table(step, len(cities)))
    if is_longhand:
        report.add_text("Length", *_explain_lengths(step))
    cells = zip(build_cells(step, "tours"), build_cells(step, "lengths"), strict=True)
    rows = [Row([build_label_cell(ant), *pair]) for ant, pair in enumerate(cells, 1)]
    tour_column = Column("tour", starts_group=True, is_left_aligned=True)
    report.add_table(Table([Column("ant"), tour_column, Column(format_symbol("L"))], rows))
    if is_longhand:
        report.add_text("Update", *_explain_first_edge(step))
    for key, caption in (("deposits", "The deposits Δτ"), ("pheromone", "The new pheromone τ′")):
        report.add_table(build_matrix_table(build_cells(step, key), cities, cities, caption))


def _explain_first_choice(step: Step) -> list[Inline]:
    record = step.get_record(("moves", 0, "probabilities"))
    attractiveness, is_unvisited = (operand[0] for operand in record.operands)
    indexes = np.flatnonzero(is_unvisited)
    total = join_math(attractiveness[indexes], "+", True)
    return [
        format_text("${} = {}/({}) = {}$", format_symbol("p", (index,)), a, total, p)
        for index, a, p in zip(
            indexes.tolist(), attractiveness[indexes], record.value[0][indexes], strict=True
        )
    ]


def _build_choice_table(step: Step, city_count: int) -> Table:
    columns = [Column("ant"), Column("move")]
    columns += [Column(format_symbol("p", (index,)), index == 0) for index in range(city_count)]
    columns += [Column(format_symbol("r"), True), Column("to")]
    moves = [
        [build_cells(step, ("moves", move, key)) for key in ("probabilities", "draws", "cities")]
        for move in range(city_count - 2)
    ]
    rows = []
    for ant in range(len(step["tours"])):
        for move, (probabilities, draws, cities) in enumerate(moves):
            labels = [build_label_cell(ant + 1), build_label_cell(move + 1)]
            cells = [*labels, *probabilities[ant], draws[ant], cities[ant]]
            rows.append(Row(cells, has_top_border=ant > 0 and move == 0))
    return Table(columns, rows, key_column_count=2)


def _explain_lengths(step: Step) -> list[Inline]:
    distances, tours = step.get_record("lengths").operands
    edge_lengths = distances[list_edges(tours)]
    return [
        format_text(
            "${} = {} = {}$", format_symbol("L", (ant,)), join_math(edges, "+", True), total
        )
        for ant, (edges, total) in enumerate(zip(edge_lengths, step["lengths"], strict=True))
    ]


def _explain_first_edge(step: Step) -> list[Inline]:
    """Work the deposit and the new pheromone of the first ant's first edge."""
    tours, lengths, q = step.get_record("deposits").operands
    origins, destinations = list_edges(tours)
    edge = (int(origins[0, 0]), int(destinations[0, 0]))
    uses_edge = np.isin(origins, edge) & np.isin(destinations, edge)
    terms = [format_text("${}/{}$", q, lengths[ant]) for ant in uses_edge.nonzero()[0]]
    total = join_math(terms, "+", True)
    deposit = format_text(
        "${} = {} = {}$", format_symbol("Δτ", edge), total, step["deposits"][edge]
    )
    return [deposit, *format_longhand(step.get_record("pheromone"), only_index=edge)]


def _plot_lengths(report: AcoReport) -> Chart:
    rows = np.array([step.row for step in report.steps])
    marks = [
        Points(rows, [step["lengths"].min() for step in report.steps], "shortest", 0),
        Points(rows, [step["lengths"].mean() for step in report.steps], "mean", 1),
    ]
    return Chart(marks, "iteration", "length")

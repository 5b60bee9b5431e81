"""Report sections that the inference methods share: givens, grades, strengths and results."""

from collections.abc import Iterator, Sequence

from softcalc.core.quantity import RecordedValue, Step
from softcalc.document import inline, longhand, typeset
from softcalc.document.blocks import Cell, Column, Row, Table
from softcalc.document.inline import Inline, format_text
from softcalc.document.report_builder import (
    MAX_LONGHAND_CELLS,
    ReportBuilder,
    build_cells,
    build_label_cell,
)
from softcalc.errors import format_count
from softcalc.fuzzy import formatting
from softcalc.fuzzy.inference import rule_formatting
from softcalc.fuzzy.inference.controller import Controller
from softcalc.fuzzy.inference.model import InferenceProblem
from softcalc.fuzzy.inference.points import InputPoints
from softcalc.fuzzy.inference.solver import InferenceState
from softcalc.numeric.tracing import create_symbol

# Further points appear only in JSON and CSV.
MAX_LISTED_POINTS = 20
# The limits without --explain.
MAX_LONGHAND_RULES = 9
MAX_EQUATION_LINES = 40

InferenceReport = ReportBuilder[InferenceProblem, InferenceState[Controller]]


def add_system_givens(report: InferenceReport) -> None:
    """Add the variables, the rules, the input points and the definitions of `and` and `or`."""
    system, points = report.problem.task
    report.add_givens(*rule_formatting.format_variables(system))
    if system.rules[0].table_position:
        cells = [
            build_label_cell((f"R{number}: ", rule_formatting.format_table_entry(rule)))
            for number, rule in enumerate(system.rules, 1)
        ]
        report.add_givens(rule_formatting.build_rule_grid(system, cells, "The rules:"))
    else:
        report.add_givens(*rule_formatting.format_rules(system.rules))
    report.add_givens(_describe_points(points))
    for name in system.list_used_connectives():
        connective = report.state.controller.connectives[name]
        formula = typeset.typeset_symbols(connective(create_symbol("a"), create_symbol("b")))
        template = 'In a rule\'s strength $w$, "$a$ {} $b$" is {}'
        report.add_rules(format_text(template, name, formula))
    if any(rule.weight != 1 for rule in system.rules):
        report.add_rules('The number after "with" multiplies the strength of its rule.')


def _describe_points(points: InputPoints) -> Inline:
    if len(points) > 1:
        return format_count(len(points), "point")
    values = [(name, " = ", x) for name, x in points[0].values.items()]
    grades = [
        format_text(
            "${} = {}$", formatting.format_membership(term, formatting.format_name(name)), grade
        )
        for name, term_grades in points[0].grades.items()
        for term, grade in term_grades.items()
        if grade
    ]
    return ("At ", inline.join_text([*values, *grades]))


def add_membership_equations(report: InferenceReport) -> None:
    """Add the piecewise equations of each variable's shapes. An output is z; a long input, x."""
    if not report.has_longhand:
        return
    system = report.problem.task.system
    for name, variable in system.variables.items():
        symbol = label = name
        if len(name) > 2 or (name in system.outputs and "z" not in system.variables):
            symbol = "z" if name in system.outputs else "x"
            label = f"{name}, as {symbol}"
        lines: list[Inline] = []
        for term, shape in variable.shapes.items():
            lines += formatting.format_equations(term, shape, symbol)
        if lines and (len(lines) <= MAX_EQUATION_LINES or report.explain):
            report.add_text("Equations", f"{label} (any other grade is 0):", *lines)


def explain_cells(
    report: InferenceReport, record: RecordedValue, indexes: Sequence[int | str]
) -> list[Inline]:
    """Return the longhand of the cells of `record` at `indexes`, up to the report's limit."""
    if not report.has_longhand:
        return []
    limit = MAX_LONGHAND_CELLS if report.explain else MAX_LONGHAND_RULES
    lines: list[Inline] = []
    for index in indexes[:limit]:
        lines += longhand.format_longhand(record, only_index=(index,))
    if len(indexes) > limit:
        lines.append(f"and {len(indexes) - limit:,} more in the same way")
    return lines


def list_firing_rules(step: Step) -> list[int]:
    """Return the indexes of the rules with a nonzero strength."""
    return [index for index, strength in enumerate(step["strengths"]) if strength]


def iter_longhand_steps(report: InferenceReport) -> Iterator[Step]:
    """Yield the steps that have longhand, adding a heading for each if there are several points."""
    for step in report.longhand_steps:
        is_precomputed = len(step.get_record("strengths").operands) <= 1
        if is_precomputed:
            continue
        if report.solution.step_count > 1:
            inputs = step.find_records("inputs")
            values = [(str(record.quantity.path[1]), " = ", record.value) for record in inputs]
            point = inline.to_full_precision(inline.join_text(values))
            report.add_heading((f"Point {step.row}: ", point))
        yield step


def add_grades(report: InferenceReport, step: Step, title: str = "Fuzzify") -> None:
    """Add the longhand of the nonzero grades of `step`, and a table of all its grades."""
    lines: list[Inline] = []
    rows: list[Row] = []
    for record in step.find_records("grades"):
        nonzero_terms = [term for term, grade in record.value.items() if grade]
        lines += explain_cells(report, record, nonzero_terms)
        label = str(record.quantity.path[1])
        for index, (term, cell) in enumerate(build_cells(step, record.quantity.path).items()):
            starts_section = index == 0 and bool(rows)
            rows.append(
                Row([build_label_cell(label), build_label_cell(term), cell], starts_section)
            )
            label = ""
    report.add_text(title, *lines)
    columns = [
        Column("input", is_left_aligned=True),
        Column("term", is_left_aligned=True),
        Column("grade", starts_group=True),
    ]
    report.add_table(Table(columns, rows, key_column_count=2))


def build_strength_cells(step: Step) -> list[Cell]:
    """Build a cell for each rule's strength, emphasized if the rule fires."""
    pairs = zip(build_cells(step, "strengths"), step["strengths"], strict=True)
    return [cell._replace(is_emphasized=bool(strength)) for cell, strength in pairs]


def add_strengths(report: InferenceReport, step: Step, title: str = "Strengths") -> None:
    """Add the longhand of the strength of each rule that fires."""
    firing_rules = list_firing_rules(step)
    lines = explain_cells(report, step.get_record("strengths"), firing_rules)
    if not lines:
        lines.append("No rule fires.")
    elif len(firing_rules) < len(step["strengths"]):
        lines.append("No other rule fires.")
    report.add_text(title, *lines)


def add_results(report: InferenceReport) -> None:
    """Add the table of all points, if there are several, and each output as the answer."""
    system = report.problem.task.system
    point_count = report.solution.step_count
    if point_count > 1:
        report.add_heading("All points")
        groups = [["inputs"]]
        if len(system.rules) <= MAX_LONGHAND_RULES and point_count <= MAX_LISTED_POINTS:
            groups += [["grades"], ["strengths"], ["rule_outputs"]]
        report.add_step_table(*groups, ["outputs"], heading="point")
    for name in system.outputs:
        report.add_answers(_format_output(report.answer, name))


def _format_output(answer: Step, name: str) -> Inline:
    value = answer[(name,)]
    if value is None:
        return (name, " has no value")
    if not isinstance(value, list):
        return (name, " = ", value)
    if len(value) <= MAX_LISTED_POINTS:
        return (name, " = ", inline.join_text(value))
    excerpt = inline.join_text([*value[:3], "…", value[-1]])
    return format_text("{} = {}; `--format csv` has all {}", name, excerpt, f"{len(value):,}")

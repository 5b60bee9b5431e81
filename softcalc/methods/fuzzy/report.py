"""The report of `fuzzy`: each expression from its innermost operation outward, with tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import RecordedValue, Step
from softcalc.document.blocks import Column, Row, Table
from softcalc.document.figures import Chart
from softcalc.document.inline import Inline, format_text, join_text
from softcalc.document.longhand import format_longhand
from softcalc.document.report_builder import (
    DEFAULT_LONGHAND_CELLS,
    MAX_LONGHAND_CELLS,
    ReportBuilder,
    build_cells,
    build_label_cell,
)
from softcalc.fuzzy import figures, formatting
from softcalc.fuzzy.notation.expressions import Node, normalize_symbols
from softcalc.fuzzy.sets.cuts import FuzzySet, RelationCut
from softcalc.fuzzy.sets.discrete import DiscreteSet, Elements, Relation
from softcalc.fuzzy.sets.shape_specs import infer_spec
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.methods.fuzzy.grades import POINTWISE_KINDS
from softcalc.methods.fuzzy.longhand import (
    format_derivation_lines,
    format_operation_rule,
)
from softcalc.methods.fuzzy.model import FuzzyProblem
from softcalc.methods.fuzzy.result_type import RESULT, Result
from softcalc.methods.fuzzy.solver import FuzzyState, find_names_with_computed_elements

FuzzyReport = ReportBuilder[FuzzyProblem, FuzzyState]

# The longhand cells per operation after the first expression, without --explain.
BRIEF_LONGHAND_CELLS = 2
MAX_FIGURES = 6
MAX_PLOTTED_SHAPES = 10
MAX_SHAPES_WITH_EQUATIONS = 6


class _Operation(NamedTuple):
    node: Node
    title: str
    record: RecordedValue


def build_report(report: FuzzyReport) -> None:
    """Add the sets, the working of each expression, the answers and the figures."""
    _add_givens(report)
    names = list(report.problem.queries)
    shape_names = [name for name in names if isinstance(report.state.variables[name], Shape)]
    set_names = [name for name in names if isinstance(report.answer[name,], DiscreteSet)]
    plotted_names = shape_names[:MAX_FIGURES] or set_names[:1]
    computed_names = find_names_with_computed_elements(report.problem)
    for step in report.steps:
        _add_step(report, step, computed_names)
        if step["name"] in plotted_names:
            report.add_figure(step["name"], partial(_build_chart, report, step["name"]))
    for name in names:
        report.add_answers(*_format_answer(name, report.answer[name,]))


def _format_query(name: str, tree: Node) -> str:
    if normalize_symbols(name).strip("()") == tree.text.strip("()"):
        return name
    if tree.kind == "equals":
        return f"{name}: {tree.text}"
    return f"{name} = {tree.text}"


def _add_givens(report: FuzzyReport) -> None:
    problem = report.problem
    for name, definition in problem.definitions.items():
        report.add_givens(formatting.format_given(name, definition))
    for name, query in problem.queries.items():
        report.add_givens(f"Find {_format_query(name, query.tree)}")
    if problem.range:
        report.add_givens(format_text("Range $[{}, {}]$", *problem.range))
    if problem.points:
        report.add_givens(("At ", join_text(map(formatting.format_element, problem.points))))
    shapes = {name: value for name, value in problem.given_sets.items() if isinstance(value, Shape)}
    if len(shapes) <= MAX_SHAPES_WITH_EQUATIONS or report.explain:
        equations: list[Inline] = []
        for name, shape in shapes.items():
            equations += formatting.format_equations(name, shape)
        report.add_text("Equations", *equations)
    if 0 < len(shapes) <= MAX_PLOTTED_SHAPES:
        report.add_figure("The sets", partial(figures.build_set_chart, shapes), is_given=True)


def _add_step(report: FuzzyReport, step: Step, computed_names: set[str]) -> None:
    name = step["name"]
    tree = report.state.trees[name]
    report.add_heading(_format_query(name, report.problem.queries[name].tree))
    max_cell_count = BRIEF_LONGHAND_CELLS
    if report.explain:
        max_cell_count = MAX_LONGHAND_CELLS
    elif step is report.steps[0]:
        max_cell_count = DEFAULT_LONGHAND_CELLS
    operations = list(_iter_operations(step, tree, name))
    for node, title, record in operations:
        lines = []
        if node.children:
            rule = format_operation_rule(node, title, record.operands)
            lines.append(rule)
            report.working_rules.append(rule)
        lines += format_longhand(record, max_cell_count)
        lines += format_derivation_lines(node, title, record.value, record.operands)
        if isinstance(record.value, Shape) and node is not tree:
            lines += formatting.format_equations(title, record.value)
        report.add_text("", *filter(None, lines))
    for table in _build_tables(step, operations, report.problem.given_sets):
        report.add_table(replace(table, is_given=name not in computed_names))


def _iter_operations(step: Step, tree: Node, name: str) -> Iterator[_Operation]:
    nodes_by_text = {node.text: node for node in _iter_nodes(tree) if node.children}
    for record in step.find_records("working"):
        text = str(record.quantity.path[1])
        yield _Operation(nodes_by_text[text], text, record)
    yield _Operation(tree, name, step.get_record("value"))


def _iter_nodes(tree: Node) -> Iterator[Node]:
    yield tree
    for child in tree.children:
        yield from _iter_nodes(child)


def _build_tables(
    step: Step, operations: list[_Operation], given_sets: dict[str, FuzzySet]
) -> Iterator[Table]:
    """Yield a table per relation, one per universe of discrete sets, and one for other values."""
    groups: dict[Elements | None, dict[str, Row]] = {}
    for node, title, record in operations:
        value = record.value
        cells = build_cells(step, record.quantity.path)
        if isinstance(value, Relation):
            yield formatting.build_relation_table(value, cells, name=title)
        elif isinstance(value, RelationCut):
            yield formatting.build_cut_table(value, f"{title}:")
        elif isinstance(value, DiscreteSet) and isinstance(cells, dict):
            rows = groups.setdefault(value.elements, {})
            for label, row in _iter_operand_rows(node, value.elements, given_sets):
                rows.setdefault(label, row)
            has_top_border = record.quantity.path == ("value",) and bool(rows)
            rows[title] = Row([build_label_cell(title), *cells.values()], has_top_border)
        elif isinstance(cells, list):
            points = node.children[1].value if node.children else range(1, len(cells) + 1)
            row = Row([build_label_cell(title), *cells])
            groups.setdefault(tuple(map(str, points)), {})[title] = row
        else:
            groups.setdefault(None, {})[title] = Row([build_label_cell(title), cells])
    for elements, rows in groups.items():
        yield Table(_build_columns(elements), list(rows.values()))


def _iter_operand_rows(
    node: Node, elements: Elements, given_sets: dict[str, FuzzySet]
) -> Iterator[tuple[str, Row]]:
    """Yield a labeled row for each given set that is an operand of a pointwise `node`."""
    for child in node.children:
        if node.kind not in POINTWISE_KINDS or child.kind != "name":
            continue
        operand = given_sets.get(child.value)
        if isinstance(operand, DiscreteSet) and set(operand.elements) <= set(elements):
            grades = operand.with_elements(elements).grades
            yield child.text, Row([build_label_cell(child.text), *map(build_label_cell, grades)])


def _build_columns(elements: Elements | None) -> list[Column]:
    columns = [Column("", is_left_aligned=True)]
    if elements is None:
        return [*columns, Column("value", starts_group=True, is_left_aligned=True)]
    for index, element in enumerate(elements):
        columns.append(Column(formatting.format_element(element), starts_group=index == 0))
    return columns


def _format_answer(name: str, value: Result) -> Iterator[Inline]:
    symbol = formatting.format_name(name)
    if isinstance(value, DiscreteSet):
        yield (symbol, " = ", formatting.format_terms(value.grades_by_element))
    elif isinstance(value, Relation):
        yield format_text("${} = {}$", symbol, value.grades)
    elif isinstance(value, Shape):
        if value.is_straight and infer_spec(value).kind != "points":
            yield (symbol, ": ", RESULT.to_inline(value))
        yield from formatting.format_equations(name, value)
    elif isinstance(value, np.ndarray):
        yield (symbol, " = ", join_text(value))
    elif isinstance(value, bool):
        yield (symbol, " is ", RESULT.to_inline(value))
    else:
        yield (symbol, " = ", RESULT.to_inline(value))


def _build_chart(report: FuzzyReport, name: str) -> Chart:
    """Plot the result `name`; a shape is drawn over the shapes that its expression uses."""
    result = report.state.variables[name]
    if not isinstance(result, Shape):
        return figures.build_set_chart({name: report.answer[name,]})
    leaves = report.problem.queries[name].tree.iter_leaves()
    operands = {
        leaf.value: report.state.variables[leaf.value] for leaf in leaves if leaf.kind == "name"
    }
    shapes = {label: value for label, value in operands.items() if isinstance(value, Shape)}
    marks = [figures.build_set_mark(result, name, len(shapes))]
    if report.problem.points:
        marks.append(figures.build_set_mark(report.answer[name,], series=len(shapes)))
    return figures.build_set_chart(shapes, marks)

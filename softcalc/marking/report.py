"""A graded submission as a document: the student's own tables, and then the feedback."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

from softcalc.document import compose
from softcalc.document.answer_form import format_label
from softcalc.document.blocks import (
    MARK_SIGNS,
    Block,
    Cell,
    Column,
    Heading,
    Passage,
    Row,
    Section,
    Table,
)
from softcalc.document.compose import DisplayOptions
from softcalc.document.inline import Inline
from softcalc.document.report_builder import ReportBuilder, build_label_cell
from softcalc.errors import format_count
from softcalc.marking import feedback
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.cell_grader import CARRIED, CORRECT, WRONG
from softcalc.marking.grader import GradedPart
from softcalc.marking.scoring import SCORE_RULE

MAX_REPORT_DIGITS = 8
# The most rows in the list of cells that no table of the method has.
MAX_LISTED_CELLS = 500
SCORING_PASSAGE = Passage("Scoring", [SCORE_RULE])
_MARK_MEANINGS = {CORRECT: "correct", CARRIED: "carried (follow-through)", WRONG: "wrong"}


def build_section(
    parts: Sequence[GradedPart],
    options: DisplayOptions,
    hint: bool,
    file_name: str = "",
    has_givens: bool = True,
) -> Section:
    """Build the section for one student's work. With `hint`, no true value is shown.

    In a class report, `file_name` starts the title. Without `has_givens`, the passages of givens
    and assumptions are omitted.
    """
    reports = [_build_solution_report(part, options) for part in parts]
    bodies = [_build_blocks(*pair, hint, has_givens) for pair in zip(parts, reports, strict=True)]
    section = compose.join_reports(reports, bodies)
    title = f"{file_name}: {section.title}" if file_name else section.title
    return Section(title, [Heading(title, 1), *section.blocks[1:]], section.number_format)


def _build_solution_report(part: GradedPart, options: DisplayOptions) -> ReportBuilder:
    """Build the method's own report, with the steps that the student submitted."""
    grader = part.cell_grader
    solution = part.solution
    if solution.step_count:
        solution = grader.get_replay(grader.plan._replace(stop_row=None)).solution or solution
    digits = options.digits
    if digits is None:
        digits = max(grader.decimals, compose.DEFAULT_DIGITS)
    options = dataclasses.replace(options, digits=min(digits, MAX_REPORT_DIGITS))
    return compose.build_report(solution, options, has_longhand=False)


def _build_blocks(
    part: GradedPart, report: ReportBuilder, hint: bool, has_givens: bool
) -> list[Block]:
    used_marks = set(part.marks.values())
    legend = [
        f"{MARK_SIGNS[mark]} {meaning}"
        for mark, meaning in _MARK_MEANINGS.items()
        if mark in used_marks
    ]
    given_blocks = compose.build_question_blocks(report) if has_givens else report.given_tables
    blocks = [
        *given_blocks,
        *compose.build_notes_passage(part.notes),
        *_build_marked_tables(part, report, hint),
        Passage("Marks", ["   ".join(legend)]),
    ]
    if part.convention:
        blocks.append(Passage("Convention", [feedback.describe_convention(part)]))
    if first_error := part.first_error:
        blocks.append(Heading(("First mistake: ", feedback.describe_cell(first_error))))
        blocks += feedback.explain_error(part, first_error, part.causes, hint)
    blocks.append(Passage("Result", list(feedback.summarize_result(part)), is_emphasized=True))
    blocks.append(SCORING_PASSAGE)
    return blocks


def _build_marked_tables(part: GradedPart, report: ReportBuilder, hint: bool) -> Iterator[Block]:
    """Yield the method's tables with only the submitted cells, then a table of any others."""
    unplaced = {cell.result_path: (cell, mark) for cell, mark in part.marks.items()}

    def _replace_cell(cell: Cell) -> Cell:
        path = cell.path or ()
        if path[:-1] in unplaced and unplaced[path[:-1]][0].count > 1:
            vector, mark = unplaced.pop(path[:-1])
            unplaced.update({item.result_path: (item, mark) for item in vector.split_vector()})
        if path in unplaced and unplaced[path][0].count == 1:
            submitted, mark = unplaced.pop(path)
            return Cell(feedback.format_submitted_text(submitted), cell.path, mark=mark)
        return cell._replace(is_emphasized=False) if cell.is_given else Cell()

    for table in report.working:
        if isinstance(table, Table) and (table.is_given or not hint):
            rows = [row._replace(cells=list(map(_replace_cell, row.cells))) for row in table.rows]
            if any(cell.mark for row in rows for cell in row.cells):
                yield _drop_empty_columns(dataclasses.replace(table, rows=rows))
    if unplaced:
        yield from _build_cell_list(list(unplaced.values()), part.solution.question.method_name)


def _build_cell_list(
    marks: Sequence[tuple[SubmittedCell, str]], method_name: str
) -> Iterator[Block]:
    """Yield a table of the cells. Over MAX_LISTED_CELLS, the correct ones are only counted."""
    total_count = sum(cell.count for cell, _ in marks)
    if total_count > MAX_LISTED_CELLS:
        marks = [(cell, mark) for cell, mark in marks if mark != CORRECT]
    rows = []
    for cell, mark in marks[:MAX_LISTED_CELLS]:
        for item in cell.split_vector():
            value_cell = Cell(feedback.format_submitted_text(item), mark=mark)
            rows.append(Row([build_label_cell(_format_label(item, method_name)), value_cell]))
    if rows:
        yield Table([Column("", is_left_aligned=True), Column("yours", True)], rows)
    if total_count > len(rows):
        text = f"{format_count(total_count - len(rows), 'cell')}, each correct."
        if len(marks) > MAX_LISTED_CELLS:
            text = f"{format_count(total_count - len(rows), 'cell')}. --format csv lists them."
        yield Passage("Not shown", [text])


def _format_label(cell: SubmittedCell, method_name: str) -> Inline:
    """Label a cell of the answer as the blank sheet does, and any other by its step and symbol."""
    if cell.row is None:
        with contextlib.suppress(LookupError):
            return format_label(method_name, cell.quantity, [cell.index], not cell.index)
    return feedback.describe_cell(cell)


def _drop_empty_columns(table: Table) -> Table:
    kept_indexes = []
    columns = []
    starts_group = False
    for index, column in enumerate(table.columns):
        starts_group |= column.starts_group
        cells = [row.cells[index] for row in table.rows if row.cells]
        has_content = any(cell.mark or (cell.is_given and cell.content != "") for cell in cells)
        if index < table.key_column_count or has_content:
            kept_indexes.append(index)
            columns.append(column._replace(starts_group=starts_group))
            starts_group = False
    rows = [
        row._replace(cells=[row.cells[index] for index in kept_indexes if row.cells])
        for row in table.rows
    ]
    return dataclasses.replace(table, columns=columns, rows=rows)

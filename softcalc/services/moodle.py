"""Export solutions as Moodle questions: the blank page with a gap in each cell."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

from softcalc.core.question import Solution
from softcalc.document import compose
from softcalc.document.answer_form import describe_field, format_label
from softcalc.document.assumptions import remove_key_reference
from softcalc.document.blocks import Block, Cell, Column, Heading, Passage, Row, Table
from softcalc.document.compose import DisplayOptions
from softcalc.document.report_builder import ReportBuilder, build_label_cell
from softcalc.errors import InputError, KeyPath, SourceLocation, format_count
from softcalc.marking.gaps import GapBuilder
from softcalc.marking.precision import MAX_DECIMALS, MIN_DECIMALS
from softcalc.render.moodle import Category, MoodleQuestion, render_quiz

# Moodle requires PHP to accept 5,000 form fields, and a page may hold several questions.
MAX_GAPS = 2_000
_ANSWER_COLUMNS = [Column("Answer"), Column("value")]


def render_problems(
    problems: Sequence[Sequence[Solution]], options: DisplayOptions, include_figures: bool
) -> str:
    """Return Moodle XML with a category and a question for each of `problems`."""
    if options.blank:
        message = "has no effect on Moodle XML, which holds both the gaps and their answers."
        raise InputError(message, "--blank")
    questions = [build_question(parts, options) for parts in problems]
    categories = (Category((question.name,), [question]) for question in questions)
    return render_quiz(categories, include_figures)


def build_category(
    path: tuple[str, ...],
    variants: Iterable[Sequence[Solution]],
    options: DisplayOptions,
) -> Category:
    """Return a category with a numbered question per variant, each built when it is rendered."""
    questions = (
        build_question(parts, options)._replace(name=f"{path[-1]}, variant {number}")
        for number, parts in enumerate(variants, 1)
    )
    return Category(path, questions)


def build_question(
    parts: Sequence[Solution], options: DisplayOptions, has_rules: bool = False
) -> MoodleQuestion:
    """Build one question from the solutions of its `parts`, or raise InputError if too large.

    With `has_rules`, the question states the method's equations.
    """
    cell_count = sum(solution.cell_count for solution in parts)
    if cell_count > MAX_GAPS:
        message = (
            f"has {cell_count:,} computed values, and a Moodle question is limited to "
            f"{MAX_GAPS:,}. Ask for fewer steps."
        )
        raise InputError(message, location=SourceLocation(parts[0].question.file))
    if options.digits is not None:
        digits = min(max(options.digits, MIN_DECIMALS), MAX_DECIMALS)
        options = dataclasses.replace(options, digits=digits)
    reports = [compose.build_report(solution, options) for solution in parts]
    forms = [_GapForm(report, index) for index, report in enumerate(reports)]
    text = compose.join_reports(reports, [form.build_blocks(has_rules) for form in forms])
    gaps = {path: gap for form in forms for path, gap in form.used_gaps.items()}
    solved_bodies = [compose.build_report_blocks(report, blank=False) for report in reports]
    return MoodleQuestion(text.title, text, gaps, compose.join_reports(reports, solved_bodies))


class _GapForm:
    """The page of one part. Paths in `used_gaps` and in the blocks start with `part_index`."""

    def __init__(self, report: ReportBuilder, part_index: int) -> None:
        self._report = report
        self._method_name = report.solution.question.method_name
        self._part_index = part_index
        decimals = report.problem.round
        if decimals is None:
            decimals = report.number_format.digits
        self._decimals = decimals
        self._gaps = GapBuilder(report.solution, decimals).build_gaps()
        self._design_cells = _collect_step_designs(report.solution)
        self.used_gaps: dict[KeyPath, str] = {}

    def build_blocks(self, has_rules: bool) -> list[Block]:
        """Return the givens, the instructions, the tables and the answer, and fill `used_gaps`."""
        blocks: list[Block] = []
        for block in compose.build_blank_blocks(self._report, has_rules):
            if isinstance(block, Passage) and block.label == "Assumed":
                blocks.append(Passage("Take", list(map(remove_key_reference, block.lines))))
            elif not isinstance(block, Table):
                blocks.append(block)
            elif (table := self._place_gaps(block)).rows:
                blocks.append(table)
        if (table := self._place_gaps(self._build_answer_table())).rows:
            blocks.append(table)
        blocks = compose.remove_empty_headings(blocks)
        gap_index = next(
            (index for index, block in enumerate(blocks) if _starts_working(block)), len(blocks)
        )
        blocks[gap_index:gap_index] = self._build_instructions()
        return blocks

    def _place_gaps(self, table: Table) -> Table:
        """Return `table` without the rows that have blank cells, but no gap and no given value."""
        rows = []
        for row in table.rows:
            cells = list(map(self._place_gap, row.cells))
            if any(cell.path for cell in cells) or not any(cell.is_blank for cell in cells):
                rows.append(row._replace(cells=cells))
        return dataclasses.replace(table, rows=rows)

    def _place_gap(self, cell: Cell) -> Cell:
        if not (cell.is_blank and cell.path):
            return cell
        if cell.path in self._design_cells:
            return self._design_cells[cell.path]
        gap = self._gaps.get(cell.path)
        if gap is None:
            return cell._replace(path=None)
        path = (self._part_index, *cell.path)
        self.used_gaps[path] = gap
        return cell._replace(path=path)

    def _build_answer_table(self) -> Table:
        """Return a row for each value of the answer that no earlier table has."""
        answer = self._report.answer
        rows = []
        for record in answer.records:
            for index, _ in record.iter_cells():
                path = answer.path + record.quantity.path + index
                if record.quantity.is_asked and (self._part_index, *path) not in self.used_gaps:
                    label = format_label(self._method_name, record.quantity, [index], not index)
                    rows.append(Row([build_label_cell(label), Cell(path=path, is_blank=True)]))
        return Table(_ANSWER_COLUMNS, rows)

    def _build_instructions(self) -> list[Block]:
        if not self.used_gaps:
            return [Passage("Note", ["No gap can mark every correct form of this answer."])]
        lines = []
        if any(":NUMERICAL:" in gap for gap in self.used_gaps.values()):
            decimals = format_count(self._decimals, "decimal")
            lines.append(
                f"Keep {decimals} in every value, with a decimal point. Type no fractions."
            )
        if any(":SHORTANSWER:" in gap for gap in self.used_gaps.values()):
            lines.append(
                "Type a decision as yes or no, a set in order as 1, 2, 3, and an empty set as none."
            )
        if self._design_cells:
            lines.append("Where the working allows a choice, use the one that the table shows.")
        if fields := dict.fromkeys(
            describe_field(self._method_name, path[1:])
            for path in self._gaps
            if not self._gaps[path]
        ):
            lines.append(f"Not asked, as no gap can mark every correct form: {', '.join(fields)}.")
        lines.append("A cell that shows — needs no answer.")
        return [Passage("Instructions", list(lines))]


def _starts_working(block: Block) -> bool:
    """Return whether `block` is a heading of the working, or a table with a gap."""
    if isinstance(block, Table):
        return any(cell.is_blank for row in block.rows for cell in row.cells)
    return isinstance(block, Heading)


def _collect_step_designs(solution: Solution) -> Mapping[KeyPath, Cell]:
    """Return the cells of each design within a step, which are printed: later cells need them."""
    return {
        step.path + path: Cell(quantity.value_type.to_inline(value), step.path + path, True)
        for step in solution.steps
        for path, value, quantity in step.iter_cells()
        if quantity.complete_design
    }

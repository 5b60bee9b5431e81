"""A student's paper and its key, as documents."""

import dataclasses
import itertools
from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from softcalc.core.question import Solution
from softcalc.document import compose, inline
from softcalc.document.answer_form import build_answer_form
from softcalc.document.assumptions import remove_key_reference
from softcalc.document.blocks import (
    Block,
    Cell,
    Column,
    Document,
    Figure,
    Heading,
    Passage,
    Row,
    Section,
    Table,
)
from softcalc.document.compose import DisplayOptions
from softcalc.document.figures import Chart, Panels
from softcalc.document.inline import EquationChain, Inline, Math
from softcalc.document.report_builder import ReportBuilder
from softcalc.exam.definition import ExamDefinition
from softcalc.exam.manifest import Student
from softcalc.marking.scoring import count_row_points
from softcalc.numeric.numbers import NumberFormat
from softcalc.practice.papers import ExerciseSolutions, replace_paper_label
from softcalc.render import paper
from softcalc.render.measure import measure_width
from softcalc.render.spans import build_spans

_NAME_LINE = "_" * 40
_EM_SPACE = "\u2003"
_NUMBERED_LINE_NOUNS = ("Pattern", "Pair", "Unit")
_WORKING_AREA = Passage("Rough work", [], fills_page=True)


def build_paper(
    definition: ExamDefinition, student: Student, blanks: ExerciseSolutions
) -> Document:
    """Build a title block and a page per question, from the solutions for a blank sheet."""
    sections = [_build_paper_section(parts, definition.formulas) for parts in blanks]
    sections = _add_question_headings(definition, sections)
    sections[0].blocks[:0] = _build_title_block(definition, student)
    return Document(definition.title, sections, footer=_format_student(student))


def build_key(
    definition: ExamDefinition, student: Student, solutions: ExerciseSolutions
) -> Document:
    """Build the paper's tables filled in, with each answer and the points of each row."""
    sections = [
        _build_key_section(parts, Fraction(question.points))
        for parts, question in zip(solutions, definition.questions, strict=True)
    ]
    sections = _add_question_headings(definition, sections)
    title = f"Key for {_format_student(student)}"
    blocks = [Heading(title, 1), *(block for section in sections for block in section.blocks)]
    number_format = max((section.number_format for section in sections), key=attrgetter("digits"))
    return Document(title, [Section(title, blocks, number_format)], footer=title)


def _build_paper_section(parts: Sequence[Solution], has_rules: bool) -> Section:
    reports = [compose.build_report(part, DisplayOptions(blank=True)) for part in parts]
    bodies = [compose.build_blank_blocks(report, has_rules) for report in reports]
    section = compose.join_reports(reports, bodies)
    blocks = list(itertools.filterfalse(_is_large_figure, section.blocks))
    return dataclasses.replace(section, blocks=[*blocks, _WORKING_AREA])


def _is_large_figure(block: Block) -> bool:
    """Return whether `block` is a grid of charts, which takes half a page to repeat the givens."""
    if not isinstance(block, Figure) or not isinstance(drawing := block.build_drawing(), Panels):
        return False
    return sum(isinstance(panel, Chart) for row in drawing.rows for panel in row) > 2


def _format_student(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else f"student {student.id}"


def _format_points(points: Fraction) -> str:
    return f"{round(float(points), 2):g}"


def _describe_points(points: Fraction) -> str:
    return "1 point" if points == 1 else f"{_format_points(points)} points"


def _build_title_block(definition: ExamDefinition, student: Student) -> list[Block]:
    total_points = sum((Fraction(item.points) for item in definition.questions), Fraction())
    details = (definition.course, definition.date, definition.duration)
    summary = " · ".join(filter(None, (*details, f"{_describe_points(total_points)} in all")))
    summary += ". A table may have more rows than you need."
    identity = f"{student.name or _NAME_LINE}{_EM_SPACE * 2}Id: {student.id}"
    details_lines: list[Inline] = [summary, *definition.instructions.splitlines()]
    return [
        Heading(definition.title, 1),
        Passage("Name", [identity]),
        Passage("Exam", details_lines),
    ]


def _add_question_headings(
    definition: ExamDefinition, sections: Sequence[Section]
) -> list[Section]:
    """Replace each section's title by a question heading with its number and points."""
    numbered = []
    for index, section in enumerate(sections):
        points = _describe_points(Fraction(definition.questions[index].points))
        heading = Heading(f"Question {index + 1}. {section.title} ({points})", 2)
        body = map(_format_question_block, section.blocks[1:])
        numbered.append(dataclasses.replace(section, blocks=[heading, *body]))
    return numbered


def _format_question_block(block: Block) -> Block:
    """Put a heading below the question's own, and shorten the givens, assumptions and rules."""
    if isinstance(block, Heading):
        return dataclasses.replace(block, level=3)
    if not isinstance(block, Passage):
        return block
    lines = block.lines
    if block.label == "Assumed":
        lines = [inline.join_text(map(remove_key_reference, lines), "; ")]
    elif block.label == "Given":
        lines = _pair_numbered_lines(_join_indented_lines(lines))
    elif block.label == "Rule":
        lines = _join_equations(lines)
    return replace_paper_label(dataclasses.replace(block, lines=lines))


def _join_indented_lines(lines: Sequence[Inline]) -> list[Inline]:
    """Append each indented line, such as a fuzzy variable's term, to the line that it is under."""
    joined: list[Inline] = []
    for is_indented, group in itertools.groupby(lines, _is_indented):
        if is_indented and joined:
            joined[-1] = (joined[-1], inline.join_text(group, ";"))
        else:
            joined += group
    return joined


def _is_indented(line: Inline) -> bool:
    return next(inline.iter_strings(line), "").startswith("  ")


def _pair_numbered_lines(lines: Sequence[Inline]) -> list[Inline]:
    """Put two consecutive short lines, such as "Pattern 1: ..." and "Pattern 2: ...", on one."""
    paired: list[Inline] = []
    for is_pairable, group in itertools.groupby(lines, _is_short_numbered_line):
        items = list(group)
        size = 2 if is_pairable else 1
        for start in range(0, len(items), size):
            paired.append(inline.join_text(items[start : start + size], _EM_SPACE * 2))
    return paired


def _is_short_numbered_line(line: Inline) -> bool:
    if next(inline.iter_strings(line), "").split(" ")[0] not in _NUMBERED_LINE_NOUNS:
        return False
    spans = build_spans(line, NumberFormat(), paper.PASSAGE_WIDTH)
    return sum(map(measure_width, spans)) < paper.PASSAGE_WIDTH / 2 - 1


def _join_equations(lines: Sequence[Inline]) -> list[Inline]:
    """Join consecutive bare equations into a paragraph. A sentence keeps its own line."""
    joined: list[Inline] = []
    for is_equation, group in itertools.groupby(lines, _is_equation):
        if is_equation:
            joined.append(inline.join_text(group, f",{_EM_SPACE} "))
        else:
            joined += group
    return joined


def _is_equation(line: Inline) -> bool:
    return isinstance(line, Math | EquationChain)


def _build_key_section(parts: Sequence[Solution], points: Fraction) -> Section:
    reports = list(map(_build_key_report, parts))
    bodies = [_build_key_blocks(report, points / len(parts)) for report in reports]
    return compose.join_reports(reports, bodies)


def _build_key_report(solution: Solution) -> ReportBuilder:
    """Build the report, with longhand only if it has no table."""
    report = compose.build_report(solution, DisplayOptions(), has_longhand=False, has_rules=False)
    if any(isinstance(block, Table) for block in report.working):
        return report
    return compose.build_report(solution, DisplayOptions())


def _build_key_blocks(report: ReportBuilder, points: Fraction) -> list[Block]:
    """Return the worked page without assumptions, rules, figures or, given tables, longhand."""
    has_table = any(isinstance(block, Table) for block in report.working)
    kept_types = (Table, Heading) if has_table else (Passage, Heading)
    report.solution = dataclasses.replace(report.solution, assumptions={})
    report.rules.clear()
    report.working[:] = compose.remove_empty_headings(
        [block for block in report.working if isinstance(block, kept_types)]
    )
    blocks = compose.build_report_blocks(report, blank=False)
    forms = build_answer_form(report, blocks, blank=False)
    # The "Answer" passage already states a single value.
    form = [table for table in forms if len(table.rows) > 1]
    return [*blocks, *form, _build_marking_scheme(report.solution, points)]


def _build_marking_scheme(solution: Solution, points: Fraction) -> Table:
    """Return a table that divides `points` among the rows, as the score of `check` does."""
    counts = {row: count for row, count in count_row_points(solution).items() if count}
    value_points = points / (sum(counts.values()) or 1)
    rows = []
    for (is_answer, count), group in itertools.groupby(
        counts, lambda row: (row is None, counts[row])
    ):
        label = "answer" if is_answer else _describe_steps(list(group), solution.step_count)
        texts = (label, str(count), _format_points(value_points * count))
        rows.append(Row(list(map(Cell, texts))))
    columns = [Column("Row", is_left_aligned=True), Column("Values"), Column("Points")]
    return Table(columns, rows, f"Marking scheme: {float(value_points):.3g} per value")


def _describe_steps(rows: Sequence[int | None], step_count: int) -> str:
    if step_count == 1:
        return "working"
    if len(rows) == 1:
        return f"step {rows[0]}"
    return f"each of steps {rows[0]} to {rows[-1]}"

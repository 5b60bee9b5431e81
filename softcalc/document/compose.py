"""Assembling solutions into a document, either fully worked or as a blank worksheet."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from softcalc.core.question import Solution
from softcalc.document import inline
from softcalc.document.answer_form import build_answer_form
from softcalc.document.assumptions import describe_assumptions, remove_layout_assumption
from softcalc.document.blocks import (
    Block,
    Cell,
    Document,
    Heading,
    Passage,
    Section,
    Table,
)
from softcalc.document.equations import adjust_equations
from softcalc.document.givens import list_unmentioned_keys
from softcalc.document.inline import Code, EquationChain, Inline, Math, MathMatrix
from softcalc.document.report_builder import ReportBuilder
from softcalc.errors import format_count
from softcalc.immutable import immutable
from softcalc.numeric.numbers import NumberFormat

DEFAULT_DIGITS = 4
# A document with fewer sections has no table of contents.
MIN_CONTENTS_SECTIONS = 5


@immutable
class DisplayOptions:
    """The user's `--digits`, `--fractions`, `--explain` and `--blank` options."""

    digits: int | None = None
    fractions: bool = False
    explain: bool = False
    blank: bool = False

    def get_number_format(self, solution: Solution) -> NumberFormat:
        """Return the number format. By default it shows every decimal that `round` keeps."""
        default_digits = max(DEFAULT_DIGITS, solution.problem.round or 0)
        return NumberFormat(default_digits if self.digits is None else self.digits, self.fractions)


def build_document(problems: Sequence[Sequence[Solution]], options: DisplayOptions) -> Document:
    """Build a document with one section per problem, given the solutions of its parts."""
    return join_sections([build_section(parts, options) for parts in problems])


def join_sections(sections: list[Section], title: str = "Worked problems") -> Document:
    """Return a document of `sections`. A single section gives it its own title."""
    if len(sections) == 1:
        title = sections[0].title
    return Document(title, sections, has_contents=len(sections) >= MIN_CONTENTS_SECTIONS)


def build_section(parts: Sequence[Solution], options: DisplayOptions) -> Section:
    """Build the section of one problem from the solutions of its `parts`."""
    reports = [build_report(solution, options) for solution in parts]
    if not options.blank:
        _remove_repeated_working(reports)
    return join_reports(reports, [build_report_blocks(report, options.blank) for report in reports])


def _remove_repeated_working(reports: Sequence[ReportBuilder]) -> None:
    """Replace each report's shared working by a reference, if an earlier part has the same."""
    first_parts: list[tuple[list[Block], str]] = []
    for report in reports:
        if report.shared_working is None:
            continue
        noun, block_count = report.shared_working
        blocks = report.working[:block_count]
        if not any(isinstance(block, Table) for block in blocks):
            continue
        if part := next((part for earlier, part in first_parts if earlier == blocks), None):
            report.working[:block_count] = [Passage("", [f"The {noun} are those of part {part}."])]
        else:
            first_parts.append((blocks, report.solution.question.part))


def join_reports(reports: Sequence[ReportBuilder], bodies: Sequence[list[Block]]) -> Section:
    """Build a section from each part's report and body, stating a shared question only once."""
    title = _format_title(reports[0])
    if any(_format_title(report) != title for report in reports):
        title = ", ".join(
            dict.fromkeys(report.solution.question.method.title for report in reports)
        )
    blocks: list[Block] = [Heading(title, 1)]
    is_question_shared = len({report.problem.question for report in reports}) == 1
    if is_question_shared:
        blocks += _build_question_passage(reports[0])
    for report, body in zip(reports, bodies, strict=True):
        blocks += _build_part_heading(report, title)
        if not is_question_shared:
            blocks += _build_question_passage(report)
        blocks += body
    number_formats = (report.number_format for report in reports)
    return Section(title, blocks, max(number_formats, key=attrgetter("digits")))


def _build_part_heading(report: ReportBuilder, section_title: str) -> list[Block]:
    part_label = report.solution.question.part
    if not part_label:
        return []
    subtitle = report.subject
    if (part_title := _format_title(report)) != section_title:
        subtitle = part_title.removeprefix(f"{section_title}: ")
    return [Heading(f"{part_label} {subtitle}".strip(), 2)]


def build_report(
    solution: Solution, options: DisplayOptions, has_longhand: bool = True, has_rules: bool = True
) -> ReportBuilder:
    """Run the method's `build_report` on `solution`, and return the populated builder."""
    number_format = options.get_number_format(solution)
    has_longhand = has_longhand and not options.blank
    report = ReportBuilder(solution, number_format, options.explain, has_longhand, has_rules)
    with solution.question.locate_errors(), np.errstate(all="ignore"):
        solution.question.method.build_report(report)
    return report


def build_question_blocks(
    report: ReportBuilder, has_rules: bool = False, is_blank: bool = False
) -> list[Block]:
    """Return the givens and the assumptions. `has_rules` is whether the page prints the rules."""
    givens = list(report.givens)
    if settings := list_unmentioned_keys(report):
        givens.append(inline.join_text(settings, "; "))
    if (decimals := report.problem.round) is not None:
        givens.append(f"Each value is rounded to {format_count(decimals, 'decimal')}.")
    solution = report.solution
    if is_blank and not (report.given_tables or _has_matrix(tuple(givens))):
        solution = remove_layout_assumption(solution)
    assumptions = describe_assumptions(solution, has_rules, is_blank)
    return [
        *_build_passage("Given", givens, is_given=True),
        *report.given_tables,
        *_build_passage("Assumed", assumptions, is_given=True),
    ]


def _has_matrix(content: Inline) -> bool:
    if isinstance(content, Math | EquationChain) and not isinstance(content, MathMatrix):
        content = tuple(vars(content).values())
    if isinstance(content, tuple):
        return any(map(_has_matrix, content))
    return isinstance(content, MathMatrix)


def build_report_blocks(report: ReportBuilder, blank: bool) -> list[Block]:
    """Return the blocks of `report` in print order, without any result if `blank`."""
    if blank:
        return build_blank_blocks(report)
    blocks = [*report.working, *_build_passage("Answer", report.answers, is_emphasized=True)]
    notes = build_notes_passage(report.solution.notes)
    if report.is_longhand_abridged:
        advice = format_code_spans("`--explain` shows the rest of the working.")
        notes.append(Passage("", [advice], is_terminal_only=True))
    return [
        *build_question_blocks(report, has_rules=True),
        *_build_passage("Rule", report.rules),
        *(_adjust_passage(block, report.number_format) for block in blocks),
        *notes,
    ]


def _adjust_passage(block: Block, number_format: NumberFormat) -> Block:
    if not isinstance(block, Passage):
        return block
    lines = [adjust_equations(line, number_format) for line in block.lines]
    return dataclasses.replace(block, lines=lines)


def build_blank_blocks(report: ReportBuilder, has_rules: bool = False) -> list[Block]:
    """Return the question with empty tables. With `has_rules`, it states the method's equations."""
    blocks = [block for block in report.working if block.is_given]
    blocks = [_clear_table(block) if isinstance(block, Table) else block for block in blocks]
    notes = build_notes_passage(report.solution.question.get_ignored_key_notes())
    rules = [*report.rules, *filter(None, report.working_rules)] if has_rules else []
    return [
        *build_question_blocks(report, has_rules=bool(rules), is_blank=True),
        *_build_passage("Rule", list(dict.fromkeys(rules)), is_given=True),
        *notes,
        *remove_empty_headings(blocks),
        *build_answer_form(report, blocks, blank=True),
    ]


def build_notes_passage(notes: Sequence[str]) -> list[Block]:
    """Return one passage that lists `notes`, or no block if there are none."""
    return _build_passage(
        "Note" if len(notes) == 1 else "Notes", [format_code_spans(note) for note in notes]
    )


def format_code_spans(text: str) -> Inline:
    """Convert the backtick-delimited spans of `text` to `Code`."""
    pieces = re.split("`([^`]*)`", text)
    return tuple(Code(piece) if index % 2 else piece for index, piece in enumerate(pieces) if piece)


def remove_empty_headings(blocks: list[Block]) -> list[Block]:
    """Remove each heading that is last or is directly followed by another heading."""
    return [
        block
        for block, next_block in itertools.pairwise([*blocks, Heading("")])
        if not (isinstance(block, Heading) and isinstance(next_block, Heading))
    ]


def _clear_table(table: Table) -> Table:
    """Return a copy of `table` in which every cell that is not given is blank."""
    rows = [row._replace(cells=list(map(_clear_cell, row.cells))) for row in table.rows]
    return dataclasses.replace(table, rows=rows)


def _clear_cell(cell: Cell) -> Cell:
    if cell.is_given:
        return cell
    return Cell(path=cell.path, is_blank=True)


def _format_title(report: ReportBuilder) -> str:
    subject = " ".join((report.problem.title or report.subject).split())
    method_title = report.solution.question.method.title
    if subject.lower().startswith(method_title.lower()):
        return subject
    return ": ".join(filter(None, (method_title, subject)))


def _build_question_passage(report: ReportBuilder) -> list[Block]:
    return _build_passage("Question", (report.problem.question or "").splitlines(), is_given=True)


def _build_passage(
    label: str, lines: Sequence[Inline], is_given: bool = False, is_emphasized: bool = False
) -> list[Block]:
    if not lines:
        return []
    return [Passage(label, list(lines), is_given, is_emphasized)]

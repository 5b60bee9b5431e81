"""The sentences that tell a student what is wrong and why."""

from collections.abc import Iterator, Sequence

from softcalc.core.quantity import RecordedValue
from softcalc.document import inline, longhand
from softcalc.document.blocks import Block, Passage
from softcalc.document.compose import format_code_spans
from softcalc.document.inline import Code, Inline, format_text, format_yaml_value
from softcalc.errors import format_count
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.causes import Cause
from softcalc.marking.cell_grader import CARRIED, CellGrader, get_replayed_cell
from softcalc.marking.grader import GradedPart
from softcalc.marking.replay import ReplayedCell
from softcalc.numeric.numbers import Value, is_number

MAX_LISTED_ERRORS = 8


def describe_convention(part: GradedPart) -> Inline:
    """Name the open keys under which the work was graded."""
    keys = [Code(f"{name}: {format_yaml_value(value)}") for name, value in part.convention.items()]
    return format_text("Marked under {}, which the question leaves open.", inline.join_text(keys))


def format_submitted_text(cell: SubmittedCell) -> Inline:
    """Return the cell as the student typed it, with a typeset minus sign."""
    if is_number(cell.value) and cell.text.startswith("-"):
        return cell.text.replace("-", "−", 1)
    return cell.text


def format_cell_symbol(cell: SubmittedCell) -> inline.Math:
    """Return the cell's symbol, such as w₁₂, or its path if the solution has no such cell."""
    try:
        return inline.format_symbol(cell.quantity.symbol, cell.index)
    except LookupError:
        return inline.MathText(".".join(map(str, cell.path)))


def describe_cell(cell: SubmittedCell) -> Inline:
    """Return the cell's row and symbol, as "step 2, w₁"."""
    row_name = "answer" if cell.row is None else f"step {cell.row:,}"
    return (row_name, ", ", format_cell_symbol(cell))


def explain_error(
    part: GradedPart, cell: SubmittedCell, causes: Sequence[Cause], hint: bool
) -> list[Block]:
    """Show what the student wrote, the calculation in their own numbers, and the likely cause."""
    passages = {"You wrote": [format_submitted_text(cell)]}
    grader = part.cell_grader
    design_error = grader.student_replay.design_errors.get((cell.row, cell.path))
    replayed = get_replayed_cell(grader.student_replay, cell)
    replayed = replayed or get_replayed_cell(grader.exact_replay, cell)
    if design_error:
        passages["It fails"] = [f"{design_error[0].upper()}{design_error[1:].rstrip('.')}."]
    elif not hint:
        passages |= _build_corrections(part, cell, replayed)
    elif replayed and (rule := _format_rule(replayed.record)):
        passages["Rule"] = [rule]
    if causes:
        first, *others = (format_code_spans(cause.explanation) for cause in causes)
        template = "Likely cause: {}." if causes[0].is_likely else "Possible cause: {}."
        passages["Why"] = [format_text(template, first)]
        passages["Why"] += [format_text("Or: {}.", other) for other in others]
    return [Passage(label, lines, is_given=True) for label, lines in passages.items()]


def _build_corrections(
    part: GradedPart, cell: SubmittedCell, replayed: ReplayedCell | None
) -> dict[str, list[Inline]]:
    """Label the working of `cell`, and add the true value if the student's numbers give another."""
    lines = _format_correction(part.cell_grader, cell, replayed)
    true_value = part.get_expected_value(cell)
    value_type = cell.quantity.value_type
    if replayed is None or true_value is None or replayed.value is None:
        return {"It is": lines}
    if value_type.matches_replay(replayed.value, [true_value], cell.tolerance):
        return {"It is": lines}
    true_line = (format_cell_symbol(cell), " = ", value_type.to_inline(true_value))
    return {"From yours": lines, "True value": [true_line]}


def _format_correction(
    grader: CellGrader, cell: SubmittedCell, replayed: ReplayedCell | None
) -> list[Inline]:
    if replayed is None or replayed.value is None:
        return ["It has a value." if cell.value is None else "There is no such value here."]
    if cell.quantity.is_running_sum and (
        lines := _format_running_sum(grader, cell, replayed.value)
    ):
        return lines
    lines = longhand.format_longhand(replayed.record, only_index=cell.index)
    value = cell.quantity.value_type.to_inline(replayed.value)
    return lines or [(format_cell_symbol(cell), " = ", value)]


def _format_rule(record: RecordedValue) -> Inline:
    """Return the general equation, or None if it has none, as a Hessian does not."""
    try:
        return longhand.format_rule(record) if record.quantity.operand_symbols else None
    except (TypeError, ValueError, LookupError, AttributeError):
        return None


def _format_running_sum(grader: CellGrader, cell: SubmittedCell, value: Value) -> list[Inline]:
    """Show `value` as the student's previous partial sum plus one term."""
    *parent_path, index = cell.path
    previous_path = (*parent_path, index - 1) if isinstance(index, int) else ()
    submitted = grader.cells_by_row[cell.row].get(previous_path)
    previous = submitted or grader.student_replay.replayed_cells.get((cell.row, previous_path))
    if previous is None or not is_number(previous.value):
        return []
    addition = inline.format_math("{} + {}", previous.value, value - previous.value)
    return [inline.EquationChain((format_cell_symbol(cell), addition, inline.to_math(value)))]


def summarize_result(part: GradedPart) -> Iterator[Inline]:
    """Yield the closing lines: later errors, the accuracy, the completeness and the score."""
    later_errors = part.wrong_cells[1:]
    if later_errors:
        names = list(map(describe_cell, later_errors[:MAX_LISTED_ERRORS]))
        if len(later_errors) > MAX_LISTED_ERRORS:
            names.append(f"and {len(later_errors) - MAX_LISTED_ERRORS:,} more")
        yield format_text("Also wrong: {}.", inline.join_text(names, "; "))
    elif CARRIED in part.marks.values():
        yield "Later values that follow from yours receive follow-through credit."
    cell_count = part.cell_count
    if part.first_error:
        counts = f"{part.credited_count:,} of {format_count(cell_count, 'cell')}"
        yield f"Accuracy: {counts} correct or carried ({format_percentage(part.accuracy)})."
    elif cell_count == 1:
        yield "Correct."
    else:
        yield f"Correct: all {cell_count:,} cells."
    if part.filled_count < part.total_count:
        counts = f"{part.filled_count:,} of the {part.total_count:,}"
        yield f"You gave {counts} values of the full working."
    earned, available = part.credit.total
    points = f"{float(earned):,.10g} of {format_count(available, 'point')}"
    yield f"Score: {points} ({format_percentage(part.score)})."


def format_percentage(share: float) -> str:
    """Format `share` as a percentage, rounded down so that only 1 reads 100%."""
    return f"{int(share * 100 + 1e-9)}%"

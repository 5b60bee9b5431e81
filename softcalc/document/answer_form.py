"""The table of the values that a question asks for and that no other table has a cell for."""

import itertools
import re
from collections.abc import Iterator, Sequence

from softcalc.core.quantity import Quantity, RecordedValue, Step, format_column_name
from softcalc.document import inline
from softcalc.document.blocks import Block, Cell, Column, Row, Table
from softcalc.document.inline import Inline
from softcalc.document.report_builder import ReportBuilder, build_label_cell
from softcalc.errors import KeyPath
from softcalc.numeric.numbers import Value

# The numbers of decimals and of integers that fit in one box when written by hand.
_MAX_BOX_DECIMALS, _MAX_BOX_INTEGERS = 4, 8
# A larger value gets one box, and a longer run none for its steps.
_MAX_BOXES_PER_VALUE = 8
_MAX_STEPS_WITH_BOXES = 4
# These are None if the problem has no such component. Another None answer is a result.
_OPTIONAL_COMPONENTS = ("bias", "output", "units", "area")
# The label of each result key that is not self-explanatory, optionally after a method name.
_LABELS = {
    "aco length": "its length",
    "aco tour": "best tour",
    "anneal point": "best point",
    "anneal value": "best value",
    "auc": "area under the ROC curve",
    "best": "best string",
    "best_objective": "its objective",
    "bottom_up": "bottom-up weights",
    "boundary": "decision boundary",
    "cnn parameters": "number of parameters",
    "cnn shape": "height, width, channels",
    "converged": "converged?",
    "correct": "all patterns right?",
    "epoch_errors": "error per epoch",
    "epochs": "number of epochs",
    "f1": "F1",
    "gan value": "value function",
    "hidden": "last hidden state",
    "macro_f1": "macro F1",
    "mamdani set_heights": "height of each rule",
    "mamdani set_middles": "middle of each rule's top",
    "micro_f1": "micro F1",
    "mutation positions": "positions mutated",
    "newton inverse": "inverse Hessian",
    "point": "final point",
    "population": "new population",
    "probe_energy": "energy of the probe",
    "proof": "proof, if not separable",
    "pso point": "best point",
    "pso value": "best value",
    "reached": "minimum, maximum or saddle, if converged",
    "separable": "separable?",
    "set_areas": "area of each set",
    "set_centers": "center of each set",
    "set_centroids": "centroid of each set",
    "set_heights": "height of each set",
    "set_middles": "middle of each set's top",
    "spikes": "steps with a spike",
    "sse": "sum of squared errors",
    "state": "final state",
    "stdp change": "total change",
    "top_down": "top-down weights",
    "weighted_f1": "weighted F1",
}
_WORD = re.compile("[A-Za-z]{3}|F1")
_COLUMNS = [
    Column("Answer", is_left_aligned=True),
    Column("value", starts_group=True, is_left_aligned=True),
]

_IndexedCells = list[tuple[KeyPath, Value]]
# A box's label, and the record and the cells that it holds.
_Box = tuple[Inline, RecordedValue, _IndexedCells]


def describe_field(method_name: str, path: KeyPath) -> str:
    """Return the label of the value at `path` within a step or the answer."""
    names = [part for part in path if isinstance(part, str)]
    key = names[-1] if names[0] == "layers" else names[0]
    return _LABELS.get(f"{method_name} {key}") or _LABELS.get(key) or key.replace("_", " ")


def build_answer_form(report: ReportBuilder, blocks: Sequence[Block], blank: bool) -> list[Table]:
    """Return a table of the asked values that `blocks` have no cell for, or no table if none."""
    tables = [block for block in blocks if isinstance(block, Table)]
    table_paths = {cell.path for table in tables for row in table.rows for cell in row.cells}
    boxes = (*_iter_working_boxes(report, table_paths), *_iter_answer_boxes(report, table_paths))
    rows = [
        Row([build_label_cell(label), _build_value_cell(record, cells, blank)])
        for label, record, cells in boxes
    ]
    return [Table(_COLUMNS, rows)] if rows else []


def _iter_answer_boxes(report: ReportBuilder, table_paths: set[KeyPath | None]) -> Iterator[_Box]:
    method_name = report.solution.question.method_name
    for record, all_cells in _iter_unplaced_records(report.answer, table_paths):
        quantity = record.quantity
        if _has_computed_shape(method_name, record):
            yield describe_field(method_name, quantity.path + all_cells[0][0]), record, all_cells
            continue
        boxes = _split_into_boxes(record, all_cells)
        for cells in boxes:
            indexes = [index for index, _ in cells]
            yield format_label(method_name, quantity, indexes, len(boxes) == 1), record, cells


def _has_computed_shape(method_name: str, record: RecordedValue) -> bool:
    """Return whether the number or the names of the record's cells are part of the answer."""
    return method_name == "fuzzy" or (method_name, record.quantity.key) == ("cnn", "output")


def _iter_unplaced_records(
    step: Step, table_paths: set[KeyPath | None]
) -> Iterator[tuple[RecordedValue, _IndexedCells]]:
    """Yield each asked field of `step`: its record, and its cells that are not in `table_paths`."""
    for record in step.records:
        if not record.quantity.is_asked:
            continue
        cells_by_field: dict[KeyPath, _IndexedCells] = {}
        for index, value in record.iter_cells():
            path = record.quantity.path + index
            is_absent = value is None and (step.row is not None or path[-1] in _OPTIONAL_COMPONENTS)
            if not is_absent and step.path + path not in table_paths:
                cells_by_field.setdefault(path[:1], []).append((index, value))
        for cells in cells_by_field.values():
            yield record, cells


def _iter_working_boxes(report: ReportBuilder, table_paths: set[KeyPath | None]) -> Iterator[_Box]:
    """Yield a box for each value of a step that the answer does not repeat.

    It has no symbols, since the number of its cells may be a result, as of the rules that fire.
    """
    if report.solution.step_count > _MAX_STEPS_WITH_BOXES:
        return
    method_name = report.solution.question.method_name
    answer_symbols = {
        inline.format_symbol(record.quantity.symbol, index)
        for record in report.answer.records
        for index, _ in itertools.islice(record.iter_cells(), 1)
    }
    for step in report.steps:
        prefix = f"step {step.row}: " if len(report.steps) > 1 else ""
        for record, cells in _iter_unplaced_records(step, table_paths):
            index = cells[0][0]
            if inline.format_symbol(record.quantity.symbol, index) not in answer_symbols:
                label = describe_field(method_name, record.quantity.path + index)
                yield prefix + label, record, cells


def _split_into_boxes(record: RecordedValue, cells: _IndexedCells) -> list[_IndexedCells]:
    """Split `cells` into boxes, each of a few numbers from one matrix row or of one other value."""
    is_roundable = record.quantity.value_type.is_roundable
    box_size = _MAX_BOX_DECIMALS if is_roundable else _MAX_BOX_INTEGERS
    if isinstance(cells[0][1], tuple):
        box_size = 1
    if len(cells) <= box_size:
        return [cells]
    boxes = []
    for _, group in itertools.groupby(cells, lambda cell: cell[0][:-1]):
        row = list(group)
        boxes += [row[start : start + box_size] for start in range(0, len(row), box_size)]
    return boxes if len(boxes) <= _MAX_BOXES_PER_VALUE else [cells]


def format_label(
    method_name: str, quantity: Quantity, indexes: Sequence[KeyPath], is_whole_value: bool
) -> Inline:
    """Return the field's label, and the symbols at `indexes` or, for a word, their item numbers."""
    label = describe_field(method_name, quantity.path + indexes[0])
    is_range = len(indexes) > _MAX_BOX_DECIMALS or (
        len(indexes) > 2 and indexes[0][:-1] == indexes[-1][:-1]
    )
    if is_range:
        indexes = [indexes[0], indexes[-1]]
    names: list[Inline] = [inline.format_symbol(quantity.symbol, index) for index in indexes]
    if method_name == "fuzzy" and indexes[0]:
        # The symbol of a grade already names its set.
        return inline.join_text(names)
    symbol_text = next(inline.iter_strings(names[0]), "")
    if symbol_text == label or _WORD.match(symbol_text):
        if is_whole_value or not quantity.path:
            return label
        names = [format_column_name(index) for index in indexes]
    return label, " ", inline.join_text(names, " to " if is_range else ", ")


def _build_value_cell(record: RecordedValue, cells: _IndexedCells, blank: bool) -> Cell:
    if blank:
        return Cell(is_blank=True)
    to_inline = record.quantity.value_type.to_inline
    return Cell(inline.join_text("—" if value is None else to_inline(value) for _, value in cells))

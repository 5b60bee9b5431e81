"""Convert marks to credit, out of one point for each value that the blank sheet asks for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import RecordedValue, identity
from softcalc.core.question import Solution
from softcalc.core.value_types import (
    Vector,
    are_values_equal,
    iter_cell_groups,
    iter_cells,
    to_float,
)
from softcalc.errors import KeyPath
from softcalc.immutable import immutable
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.cell_grader import CARRIED, CORRECT, WRONG, CellGrader, get_replayed_cell
from softcalc.marking.submission import RowNumber
from softcalc.numeric.numbers import ZERO, Value, is_number

SCORE_RULE = (
    "Each value asked for is worth one point. A correct value earns it, and a known mistake half. "
    "A 0, a ±1 or a copied value counts only if the work just before it is right. A carried value "
    "counts only if it took computing, and each further mistake cancels three carried points."
)
CANCELED_POINTS_PER_MISTAKE = 3
# A larger operand is not searched for a copied value.
MAX_SEARCHED_OPERAND_SIZE = 100
# A wrong cell earns its points only if a known mistake explains it.
_POINTS_BY_MARK = {CORRECT: 1, CARRIED: 1, WRONG: 0.5}


class Credit(NamedTuple):
    """The points `earned` out of those `available`."""

    earned: Fraction
    available: int

    @property
    def share(self) -> float:
        """`earned` as a share of `available`, or 1 if no points are available."""
        return float(self.earned / self.available) if self.available else 1


@immutable
class Score:
    """The `total` credit for a question, and that of each row, with None for the answer.

    Of a run too long to print in full, only the printed and the submitted steps are asked for.
    """

    total: Credit
    rows: dict[RowNumber, Credit]


def count_row_points(solution: Solution) -> dict[RowNumber, int]:
    """Return the points available in each selected step of `solution`, and in the answer (None)."""
    return {
        step.row: sum(record.count_asked_cells() for record in step.records)
        for step in (*solution.steps, solution.answer)
    }


def compute_score(
    solution: Solution,
    grader: CellGrader,
    marks: Mapping[SubmittedCell, str],
    explained_cells: Collection[SubmittedCell],
    is_answer_only: bool,
) -> Score:
    """Apply SCORE_RULE to `marks`. Rows past the end of the run neither earn nor cost points.

    `explained_cells` are the wrong cells that one known mistake reproduces. If `is_answer_only`,
    only the answer is asked for.
    """
    step_count = 0 if is_answer_only else _count_asked_steps(solution, grader, marks)
    available = _count_available_points(solution, grader, step_count)
    mistake_count = sum(mark == WRONG for mark in marks.values())
    mistake_count -= max(len(explained_cells) - 1, 0)
    counter = _PointCounter(grader, marks, explained_cells)
    points = counter.count_points(list(available), mistake_count)
    carried_cells = [cell for cell in points if marks[cell] == CARRIED]
    canceled_count = CANCELED_POINTS_PER_MISTAKE * max(mistake_count - 1, 0)
    for cell in carried_cells[::-1][:canceled_count]:
        del points[cell]
    # Every point is a multiple of a half, so the floats are exact.
    earned: dict[RowNumber, float] = defaultdict(float)
    for cell, point in points.items():
        earned[cell.row] += point
    rows = {row: Credit(Fraction(earned[row]), count) for row, count in available.items()}
    total_earned = sum((credit.earned for credit in rows.values()), ZERO)
    return Score(Credit(total_earned, sum(available.values())), rows)


def _count_asked_steps(
    solution: Solution, grader: CellGrader, marks: Mapping[SubmittedCell, str]
) -> int:
    """Return the length of the run, which the student's design or rounding may have changed."""
    if grader.exact_replay.has_design:
        plan = grader.plan._replace(stop_row=None, min_step_count=0)
        return (grader.get_replay(plan).solution or solution).step_count
    is_shorter = 0 < grader.plan.min_step_count < solution.step_count
    if is_shorter and None in grader.cells_by_row and WRONG not in marks.values():
        student_solution = grader.student_replay.solution or solution
        return min(student_solution.step_count, solution.step_count)
    return solution.step_count


def _count_available_points(
    solution: Solution, grader: CellGrader, step_count: int
) -> dict[RowNumber, int]:
    """Count the points by row. A submitted row has the shape of the student's design, if any."""
    replayed: Counter[RowNumber] = Counter()
    for row, record in grader.exact_replay.records:
        replayed[row] += record.count_asked_cells()
    counts = count_row_points(solution) | replayed
    if solution.steps and step_count > solution.step_count:
        added_rows = range(solution.step_count + 1, step_count + 1)
        counts = dict.fromkeys(added_rows, counts[solution.step_count]) | counts
    steps = sorted(row for row in counts if row and row <= step_count)
    return {row: counts[row] for row in (*steps, None)}


def _list_asked_cells(
    record: RecordedValue, submitted_cells: Mapping[KeyPath, SubmittedCell]
) -> list[tuple[KeyPath, Value]]:
    """List the path within its row and the value of each cell that the student must find.

    A list is one cell if `submitted_cells` has it as a Vector.
    """
    quantity = record.quantity
    if not quantity.is_asked:
        return []
    cells: list[tuple[KeyPath, Value]] = []
    for path, value in iter_cell_groups(
        quantity.value_type.split_cells(record.value), quantity.path
    ):
        submitted = submitted_cells.get(path)
        if isinstance(value, Vector) and not (submitted and submitted.count > 1):
            cells += iter_cells(list(value), path)
        else:
            cells.append((path, value))
    return [(path, value) for path, value in cells if value is not None]


@dataclass
class _PointCounter:
    """Assigns points in working order, since a trivial value depends on the work before it."""

    grader: CellGrader
    marks: Mapping[SubmittedCell, str]
    explained_cells: Collection[SubmittedCell]
    # Whether the last computed quantity, and every value since, is right.
    is_supported: bool = True

    def count_points(
        self, rows: Sequence[RowNumber], mistake_count: int
    ) -> dict[SubmittedCell, float]:
        """Return the points of each cell of `rows` that earns any, in working order."""
        submitted_rows = self.grader.cells_by_row.keys()
        previous_rows = {row: previous for previous, row in pairwise(rows)}
        # A student who chooses the rows can choose trivial ones, so only finished work has support.
        has_chosen_rows = any(cell.row and cell.quantity.complete_design for cell in self.marks)
        is_finished = not mistake_count and submitted_rows >= set(rows)
        self.is_supported = is_finished or not has_chosen_rows
        points: dict[SubmittedCell, float] = {}
        for row, records in groupby(self.grader.exact_replay.records, itemgetter(0)):
            if row not in previous_rows and row != rows[0]:
                continue
            if previous_rows.get(row, row) not in submitted_rows:
                self.is_supported = False
            elif mistake_count == 1 and not has_chosen_rows:
                # A sheet's only mistake withdraws support from its own row alone.
                self.is_supported = True
            for _, record in records:
                points |= self._count_record_points(row, record)
        return points

    def _count_record_points(
        self, row: RowNumber, record: RecordedValue
    ) -> dict[SubmittedCell, float]:
        row_cells = self.grader.cells_by_row[row]
        asked_cells = _list_asked_cells(record, row_cells)
        cells = [row_cells[path] for path, _ in asked_cells if path in row_cells]
        is_right = len(cells) == len(asked_cells) and set(map(self.marks.get, cells)) <= {CORRECT}
        if is_right and self.is_supported:
            # Trivial values count too, so they need not be told from computed ones.
            return {cell: cell.count for cell in cells}
        return self._count_supported_points(row, record, asked_cells)

    def _count_supported_points(
        self, row: RowNumber, record: RecordedValue, asked_cells: Sequence[tuple[KeyPath, Value]]
    ) -> dict[SubmittedCell, float]:
        """Update `is_supported`, and count the computed cells and, with support, the others."""
        row_cells = self.grader.cells_by_row[row]
        computed, trivial = {}, {}
        vectors = []
        is_right = True
        for path, true_value in asked_cells:
            cell = row_cells.get(path)
            if cell is None or cell not in self.marks:
                is_right &= _is_trivial(true_value, _iter_operand_numbers(row, record, path))
            elif cell.count > 1:
                vectors.append(cell)
            elif self.marks[cell] == WRONG and not self._is_known_mistake(cell, record):
                is_right = False
            elif not _is_trivial(cell.value, self._iter_copy_sources(cell)):
                computed[cell] = _POINTS_BY_MARK[self.marks[cell]]
            elif self.marks[cell] != CARRIED:
                trivial[cell] = _POINTS_BY_MARK[self.marks[cell]]
        computed |= self._count_computed_items(vectors, record)
        self.is_supported = is_right and (self.is_supported or bool(computed))
        if not self.is_supported:
            return computed
        return computed | trivial | {cell: cell.count for cell in vectors}

    def _count_computed_items(
        self, vectors: Sequence[SubmittedCell], record: RecordedValue
    ) -> dict[SubmittedCell, float]:
        """Count the numbers that are not trivial, in each of `vectors` that has any."""
        counts: dict[SubmittedCell, float] = {}
        for cell in vectors:
            # An operand as long as a Vector is not searched, so no source depends on the index.
            operands = list(_iter_operand_numbers(cell.row, record, cell.path))
            computed = {value for value in set(cell.value) if not _is_trivial(value, operands)}
            count = sum(map(computed.__contains__, cell.value))
            if count and any(
                path[0] == cell.path[0] for path in self._get_previous_cells(cell.row)
            ):
                count -= sum(
                    are_values_equal(value, self._get_previous_value(cell.row, (*cell.path, index)))
                    for index, value in enumerate(cell.value)
                    if value in computed
                )
            if count:
                counts[cell] = count
        return counts

    def _get_previous_value(self, row: RowNumber, path: KeyPath) -> Value:
        """Return the value submitted at `path` in the row before `row`, or None."""
        previous_cells = self._get_previous_cells(row)
        if cell := previous_cells.get(path):
            return cell.value
        vector = previous_cells.get(path[:-1])
        if vector and vector.count > 1 and path[-1] in range(vector.count):
            return vector.value[path[-1]]
        return None

    def _get_previous_cells(self, row: RowNumber) -> Mapping[KeyPath, SubmittedCell]:
        previous_row = row - 1 if row else self.grader.plan.min_step_count
        return self.grader.cells_by_row.get(previous_row, {})

    def _is_known_mistake(self, cell: SubmittedCell, record: RecordedValue) -> bool:
        """Return whether a mistake explains `cell`, and it is not a copy of a given chromosome."""
        if cell not in self.explained_cells:
            return False
        matrices = [operand for operand in record.operands if getattr(operand, "ndim", 0) == 2]
        rows = (tuple(row) for matrix in matrices for row in matrix.tolist())
        return not (isinstance(cell.value, tuple) and cell.value in rows)

    def _iter_copy_sources(self, cell: SubmittedCell) -> Iterator[Value]:
        """Yield the same cell of the previous row, and the operands in the student's numbers."""
        previous_value = self._get_previous_value(cell.row, cell.path)
        if previous_value is not None:
            yield previous_value
        has_error = self.marks[cell] in (CARRIED, WRONG)
        replay = self.grader.student_replay if has_error else self.grader.exact_replay
        if replayed := get_replayed_cell(replay, cell):
            yield from _iter_operand_numbers(cell.row, replayed.record, cell.path)


def _iter_operand_numbers(row: RowNumber, record: RecordedValue, path: KeyPath) -> Iterator[Value]:
    """Yield the operands' numbers, but of one shaped like the value, only the cell at `path`."""
    # An answer with no equation was computed by the whole run, and its operand is only itself.
    if row is None and record.quantity.equation is identity:
        return
    index = path[len(record.quantity.path) :]
    shape = getattr(record.value, "shape", None)
    for operand in record.operands:
        if is_number(operand):
            yield operand
        elif isinstance(operand, np.ndarray) and operand.size <= MAX_SEARCHED_OPERAND_SIZE:
            for operand_index, number in iter_cells(operand.tolist()):
                if operand.shape != shape or operand_index == index:
                    yield number


def _is_trivial(value: Value, copy_sources: Iterable[Value]) -> bool:
    """Return whether `value` can be had without computing: a flag, 0, ±1 or a copy."""
    if isinstance(value, bool) or (is_number(value) and to_float(value) in (-1, 0, 1)):
        return True
    return any(are_values_equal(value, source) for source in copy_sources)

"""Run the solver again as a student might have: rounding, from their cells, or with a mistake."""

import random
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from softcalc.core.method import EquationKey
from softcalc.core.quantity import (
    Equation,
    InvalidDesignError,
    Quantity,
    RecordedValue,
    get_label_quantity,
    parse_key_path,
)
from softcalc.core.question import Question, Solution
from softcalc.core.recorder import Recorder
from softcalc.core.step_selection import StepSelection
from softcalc.core.value_types import DISCRETE, Vector, iter_cell_groups, iter_cells, set_cell
from softcalc.errors import KeyPath
from softcalc.limits import MAX_STEPS
from softcalc.marking.alignment import RowRecord, SubmittedCell
from softcalc.marking.submission import RowNumber
from softcalc.marking.vectors import can_group_cells
from softcalc.numeric.numbers import Value, is_number, to_floats
from softcalc.parsing.yaml_tree import RawValue

RowCells = Mapping[KeyPath, SubmittedCell]
CellsByRow = Mapping[RowNumber, RowCells]
# Each cell of a value, with its path within the row.
_Leaves = list[tuple[KeyPath, Value]]


class Rounding(NamedTuple):
    """A way of carrying values forward. With `decimals` None they are not rounded."""

    decimals: int | None = None
    truncate: bool = False


class ReplayPlan(NamedTuple):
    """The parameters of a replay.

    roundings:          one for consistent rounding; with several, each value draws one by `seed`.
    follow_probability: the probability of continuing from a submitted cell that is within rounding
                        of the replay's value; any other submitted cell is always followed. With
                        None, the replay uses the givens alone.
    copied_record_count: every submitted cell of this many leading records is followed, whatever
                        `follow_probability` is.
    min_step_count:     the run has at least this many steps, past its own end if necessary.
    completes_round:    a run that passed its own end finishes the current round.
    stop_row:           the replay is abandoned after this row; with None it reaches the answer.
    stop_path:          in `stop_row`, it is abandoned once this quantity is recorded.
    wrong_equations:    the equations of a mistake, used in `mistake_row` or, if None, in every row.
    max_round_count:    the run stops after this many rounds.
    snaps_design:       a submitted cell of a design is taken for a rounding of the solver's own,
                        if it is within tolerance of that.
    groups_vectors:     a long list is stored as one Vector, and its cells are found on demand.
    """

    roundings: tuple[Rounding, ...] = (Rounding(),)
    follow_probability: float | None = None
    copied_record_count: int = 0
    seed: int = 0
    min_step_count: int = 0
    completes_round: bool = False
    stop_row: int | None = None
    stop_path: KeyPath | None = None
    wrong_equations: tuple[tuple[EquationKey, Equation], ...] = ()
    mistake_row: int | None = None
    max_round_count: int | None = None
    max_step_count: int = MAX_STEPS
    snaps_design: bool = False
    groups_vectors: bool = False

    @property
    def last_step(self) -> int:
        """The number of the last step that the replay may start."""
        return self.max_step_count if self.stop_row is None else self.stop_row


class ReplayedCell(NamedTuple):
    """A cell's value in a replay, its record, and a hash of the discrete decisions before it."""

    value: Value
    record: RecordedValue
    decision_hash: int


class _StopReplayError(Exception):
    """Unwinds the solver once the replay has reached the last cell that it needs."""


def resolve_equation_key(key: EquationKey) -> Quantity | KeyPath | Equation:
    """Convert a dotted key to its path, and return any other key unchanged."""
    return parse_key_path(key) if isinstance(key, str) else key


class Replay(Recorder):
    """A recorder that runs the solver by a plan, and keeps every cell of the submitted rows.

    `design_errors` says why each rejected cell of a student's own design fails.
    `unstored_quantities` were evaluated outside the submitted rows. That set is incomplete if the
    replay `has_unchecked_rows`.
    """

    def __init__(self, question: Question, cells_by_row: CellsByRow, plan: ReplayPlan) -> None:
        super().__init__(question.problem, _select_submitted_steps(cells_by_row))
        self.question = question
        self.cells_by_row = cells_by_row
        self.plan = plan
        self.decimals, self.truncate = plan.roundings[0]
        self.replayed_cells: dict[tuple[RowNumber, KeyPath], ReplayedCell] = {}
        self.records: list[RowRecord] = []
        self.design_errors: dict[tuple[RowNumber, KeyPath], str] = {}
        self.solution: Solution | None = None
        self.failure: Exception | None = None
        self.continued_past_end = self.stopped_within_round = False
        self.has_design = self.starts_from_design = self.has_warning = False
        self.unstored_quantities: set[Quantity] = set()
        self.has_unchecked_rows = False
        self._row: RowNumber = None
        self._row_cells = cells_by_row.get(None)
        self._step_paths: set[KeyPath] = set()
        self._decision_hash = 0
        self._wrong_equations = {
            resolve_equation_key(key): equation for key, equation in plan.wrong_equations
        }
        is_deterministic = len(plan.roundings) == 1 and plan.follow_probability in (None, 0, 1)
        self._rng = None if is_deterministic else random.Random(plan.seed)

    def run(self) -> "Replay":
        """Run the solver and return this replay. An exception is stored in `failure`."""
        try:
            self.solution = self.question.solve(self)
        except _StopReplayError:
            pass
        except Exception as failure:
            # A submitted value can be anything, such as a winner that is no unit. The replay
            # then ends there, and other replays grade the later cells.
            self.failure = failure
        return self

    def get_cell(self, row: RowNumber, path: KeyPath) -> ReplayedCell | None:
        """Return the cell at `path` of a submitted `row`, or None if it was not computed."""
        replayed = self.replayed_cells.get((row, path))
        if replayed or not self.plan.groups_vectors:
            return replayed
        parent = self.replayed_cells.get((row, path[:-1]))
        if parent and type(parent.value) is Vector and path[-1] in range(len(parent.value)):
            return ReplayedCell(parent.value[int(path[-1])], parent.record, parent.decision_hash)
        return None

    def start_step(self, labels: dict[str, Value] | None = None) -> None:
        """Start the next row, or end the replay if the plan needs no more."""
        if self.step_count >= self.plan.last_step:
            raise _StopReplayError
        super().start_step(labels or {})
        self._enter_row(self.step_count)
        if self._row_cells is not None:
            for name, value in (labels or {}).items():
                self._store_cells(RecordedValue(get_label_quantity(name), (), value), value)

    def switch_to_floats(self) -> None:
        """End exact arithmetic, and with it checked mode unless the row or the plan needs that."""
        super().switch_to_floats()
        self.has_unchecked_rows |= not self._is_checked_mode

    def get_last_skippable_row(self) -> int:
        """Limit skipping to the plan's steps. A replay that counts rounds skips nothing."""
        if self.plan.max_round_count:
            return 0
        return min(super().get_last_skippable_row(), self.plan.last_step)

    def start_answer(self) -> None:
        """Start the answer row."""
        super().start_answer()
        self._enter_row(None)

    def pause_recording(self) -> None:
        """Keep no further cells of this row, as the solution has none for them."""
        super().pause_recording()
        self._row_cells = None

    def should_stop(self, at_limit: bool = False, converged: bool = False) -> bool:
        """Stop as the solver or the plan asks, unless the submission has further steps."""
        is_end = super().should_stop(at_limit, converged)
        is_end |= self.round_count == self.plan.max_round_count
        if is_end and self.step_count < self.plan.min_step_count:
            self.continued_past_end = True
            return False
        return is_end

    def should_stop_within_round(self) -> bool:
        """Stop in mid-round, unless the plan completes a round that lies past the run's end."""
        is_end = super().should_stop_within_round()
        must_complete = self.continued_past_end and self.plan.completes_round
        self.stopped_within_round = is_end and not must_complete
        return self.stopped_within_round

    def get_submitted_values(self, quantity: Quantity) -> dict[int, Value]:
        """Return the submitted value of `quantity` in each step that has one."""
        cells = ((row, cells.get(quantity.path)) for row, cells in self.cells_by_row.items())
        return {row: cell.value for row, cell in cells if row and cell}

    def add_warning(self, text: str) -> None:
        """Record the warning, which disqualifies this replay as a convention."""
        super().add_warning(text)
        self.has_warning = True

    def _enter_row(self, row: RowNumber) -> None:
        self._row = row
        self._row_cells = self.cells_by_row.get(row)
        self._is_checked_mode = self.is_exact or self._needs_checked_mode()
        self.has_unchecked_rows |= not self._is_checked_mode

    def _needs_checked_mode(self) -> bool:
        if self._row_cells is not None or self._wrong_equations:
            return True
        return any(rounding.decimals is not None for rounding in self.plan.roundings)

    def _evaluate_quantity(self, quantity: Quantity, operands: tuple[Value, ...]) -> Value:
        equation = self._select_equation(quantity) if self._wrong_equations else quantity.equation
        self.starts_from_design |= quantity.complete_design is not None and not self.step_count
        if self._rng:
            self.decimals, self.truncate = self._rng.choice(self.plan.roundings)
        value = self._apply_rounding(quantity, equation(*operands), operands)
        if self._row_cells is None:
            self.unstored_quantities.add(quantity)
        else:
            value = self._apply_submitted_row(quantity, operands, value, self._row_cells)
        if quantity.value_type is DISCRETE and not quantity.is_given:
            leaves = self._list_leaves(quantity, DISCRETE.split_cells(value))
            decisions = tuple(cell for _, cell in leaves if is_number(cell) or type(cell) is Vector)
            self._decision_hash = hash((self._decision_hash, decisions))
        return value

    def _apply_submitted_row(
        self, quantity: Quantity, operands: tuple[Value, ...], value: Value, row_cells: RowCells
    ) -> Value:
        if quantity.complete_design:
            value = self._apply_design(quantity, operands, value, row_cells)
        cells = quantity.value_type.split_cells(value)
        leaves = self._store_cells(RecordedValue(quantity, operands, value), cells)
        if self.plan.follow_probability is not None and not quantity.complete_design:
            changes = self._list_changes(quantity, leaves, row_cells)
            for path, new_cell in changes:
                cells = set_cell(cells, path[len(quantity.path) :], new_cell)
            if changes:
                value = quantity.value_type.join_cells(cells, value)
        if quantity.path == self.plan.stop_path and self._row == self.plan.stop_row:
            raise _StopReplayError
        return value

    def _select_equation(self, quantity: Quantity) -> Equation:
        if self._row:
            self._step_paths.add(quantity.path)
        if self.plan.mistake_row not in (None, self._row):
            return quantity.equation
        keys: list[Quantity | KeyPath | Equation] = [quantity, quantity.path, quantity.equation]
        # A path that the steps have denotes their quantity, not the answer's copy of it.
        if not self._row and quantity.path in self._step_paths:
            del keys[1]
        for key in keys:
            if key in self._wrong_equations:
                return self._wrong_equations[key]
        return quantity.equation

    def _list_leaves(self, quantity: Quantity, cells: Value) -> _Leaves:
        if self.plan.groups_vectors and can_group_cells(quantity):
            return list(iter_cell_groups(cells, quantity.path))
        return list(iter_cells(cells, quantity.path))

    def _store_cells(self, record: RecordedValue, cells: Value) -> _Leaves:
        row = self._row
        self.records.append((row, record))
        leaves = self._list_leaves(record.quantity, cells)
        for path, cell in leaves:
            if not (self.design_errors and (row, path) in self.design_errors):
                self.replayed_cells[row, path] = ReplayedCell(cell, record, self._decision_hash)
        return leaves

    def _list_changes(self, quantity: Quantity, leaves: _Leaves, row_cells: RowCells) -> _Leaves:
        """List the `leaves` that submitted cells replace. A running sum carries the difference."""
        changes = []
        offset = 0
        for path, cell in leaves:
            if type(cell) is Vector:
                changes += self._list_vector_changes(quantity, path, cell, row_cells)
                continue
            new_cell = cell
            if offset and is_number(cell):
                new_cell = cell + offset
                key = self._row, path
                self.replayed_cells[key] = self.replayed_cells[key]._replace(value=new_cell)
            submitted = row_cells.get(path)
            if submitted and self._should_follow(submitted, new_cell):
                new_cell = self._coerce_number(submitted.value, cell)
                if quantity.is_running_sum:
                    offset = new_cell - cell
            if not _is_same_number(new_cell, cell):
                changes.append((path, new_cell))
        return changes

    def _list_vector_changes(
        self, quantity: Quantity, path: KeyPath, vector: Vector, row_cells: RowCells
    ) -> _Leaves:
        submitted = row_cells.get(path)
        if submitted and isinstance(submitted.value, Vector):
            if submitted.value == vector:
                return []
            row_cells = {item.path: item for item in submitted.split_vector()}
        return self._list_changes(quantity, list(iter_cells(list(vector), path)), row_cells)

    def _should_follow(self, submitted: SubmittedCell, computed: Value) -> bool:
        if not can_follow(submitted, computed):
            return False
        probability = self.plan.follow_probability or 0
        if probability == 1 or len(self.records) <= self.plan.copied_record_count:
            return True
        value_type = submitted.quantity.value_type
        if not value_type.matches_replay(submitted.value, [computed], submitted.tolerance):
            return True
        return self._rng is not None and self._rng.random() < probability

    def _coerce_number(self, value: Value, computed: Value) -> Value:
        """Convert a submitted fraction to the numeric type that the run is using."""
        if type(value) is not Fraction:
            return value
        if isinstance(computed, int) and value.denominator == 1:
            return int(value)
        return value if self.is_exact else to_floats(value)

    def _read_design_cell(self, cell: SubmittedCell, own_cell: Value) -> Value:
        matches_replay = cell.quantity.value_type.matches_replay
        if self.plan.snaps_design and matches_replay(cell.value, [own_cell], cell.tolerance):
            return own_cell
        return cell.value

    def _apply_design(
        self, quantity: Quantity, operands: tuple[Value, ...], value: Value, row_cells: RowCells
    ) -> Value:
        """Return the student's design or, if it fails, as many of its cells as work together."""
        self.has_design = True
        own_cells = dict(iter_cells(quantity.value_type.split_cells(value)))
        submitted = {
            index: self._read_design_cell(row_cells[quantity.path + index], own_cell)
            for index, own_cell in own_cells.items()
            if quantity.path + index in row_cells
        }

        def _try_design(fixed_cells: dict[KeyPath, Value]) -> Value:
            if not (quantity.complete_design and fixed_cells):
                return value
            design = quantity.value_type.split_cells(value)
            for index in own_cells:
                design = set_cell(design, index, fixed_cells.get(index))
            return quantity.complete_design(design, *operands)

        try:
            return _try_design(submitted)
        except InvalidDesignError:
            accepted: dict[KeyPath, Value] = {}
        for index, cell in submitted.items():
            try:
                _try_design(accepted | {index: cell})
                accepted[index] = cell
            except InvalidDesignError as error:
                self.design_errors[self._row, quantity.path + index] = str(error)
        return _try_design(accepted)


def can_follow(submitted: SubmittedCell, computed: Value) -> bool:
    """Return whether a replay can continue from `submitted` instead of its `computed` cell."""
    if submitted.value is None or computed is None:
        return False
    return is_number(submitted.value) == is_number(computed)


def _is_same_number(first: Value, second: Value) -> bool:
    """Return whether two cells are one object, or equal fractions."""
    if type(first) is Fraction and type(second) is Fraction:
        return first.as_integer_ratio() == second.as_integer_ratio()
    return first is second


def _select_submitted_steps(cells_by_row: CellsByRow) -> StepSelection:
    spans: list[range] = []
    for row in sorted(filter(None, cells_by_row)):
        start = spans.pop().start if spans and spans[-1].stop == row else row
        spans.append(range(start, row + 1))
    return StepSelection(tuple(spans), 0, 0)


class ReplayCache:
    """Runs the replays of one question. Those from the givens alone serve a whole class."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._replays: dict[tuple[frozenset[RowNumber], ReplayPlan], Replay] = {}

    def override_keys(self, keys: Mapping[str, RawValue]) -> "ReplayCache":
        """Return a cache for the question with these keys, or raise InputError if it is invalid."""
        question = self.question.override_keys(keys)
        _ = question.problem
        return ReplayCache(question)

    def get_replay(self, cells_by_row: CellsByRow, plan: ReplayPlan) -> Replay:
        """Return the finished replay of these rows by `plan`, running it if it is not cached."""
        key = (frozenset(cells_by_row), plan)
        if key in self._replays:
            return self._replays[key]
        replay = Replay(self.question, cells_by_row, plan).run()
        if plan.follow_probability is None and not replay.has_design:
            self._replays[key] = replay
        return replay

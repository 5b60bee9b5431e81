"""Grade each submitted cell against the span of the reference replays."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from softcalc.core.value_types import are_values_equal, is_within_tolerance, to_float
from softcalc.errors import KeyPath
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.intermediates import matches_dropped_zeros, matches_rounded_intermediate
from softcalc.marking.precision import (
    HALF_UNIT,
    RoundingProfile,
    assign_tolerances,
    infer_rounding_profile,
)
from softcalc.marking.replay import Replay, ReplayCache, ReplayedCell, ReplayPlan, Rounding
from softcalc.marking.submission import RowNumber
from softcalc.numeric.numbers import Value, is_number, round_exact

CORRECT, CARRIED, WRONG = "correct", "carried", "wrong"
# A cell within this many tolerances of a replay is retried with mixed rounding.
BORDERLINE_TOLERANCES = 40
MIXED_ROUNDING_REPLAY_COUNT = 12
# A cell this near the student's own replay may need a rare mix, so it gets further replays.
NEAR_MISS_TOLERANCES = Fraction(5, 2)
MAX_MIXED_ROUNDING_REPLAY_COUNT = 72
# A student may keep this many consecutive quantities in the calculator, after copying the rest.
MAX_CHAINED_QUANTITIES = 3
# Mixed rounding deviates at most this many times as far as consistent rounding does.
MIXED_ROUNDING_SPREAD = 3

Tolerances = dict[SubmittedCell, Fraction]


def group_cells_by_row(
    cells: Iterable[SubmittedCell], rows: Iterable[RowNumber]
) -> dict[RowNumber, dict[KeyPath, SubmittedCell]]:
    """Index `cells` by row and path. Each of `rows` is present, even if it is empty."""
    cells_by_row: dict[RowNumber, dict[KeyPath, SubmittedCell]] = {row: {} for row in rows}
    for cell in cells:
        cells_by_row[cell.row][cell.path] = cell
    return cells_by_row


def get_replayed_cell(replay: Replay, cell: SubmittedCell) -> ReplayedCell | None:
    """Return the replay's counterpart of `cell`, or None if it did not compute one."""
    return replay.get_cell(cell.row, cell.path)


def get_replayed_value(replay: Replay, cell: SubmittedCell) -> Value:
    """Return the replay's value for `cell`, or None if it did not compute one."""
    replayed = get_replayed_cell(replay, cell)
    return replayed and replayed.value


def matches_replays(
    cell: SubmittedCell, replays: Iterable[Replay], tolerance: Fraction | None = None
) -> bool:
    """Return whether `cell` is within tolerance of the span of replays with equal decisions.

    Replays are grouped, because between two runs that chose different winners lie values that
    neither could give.
    """
    spans: dict[tuple[int, object], list[Value]] = {}
    for replay in replays:
        if replayed := get_replayed_cell(replay, cell):
            ending = cell.row is None and (replay.continued_past_end, replay.plan.completes_round)
            spans.setdefault((replayed.decision_hash, ending), []).append(replayed.value)
    matches_replay = cell.quantity.value_type.matches_replay
    for span in spans.values():
        if matches_replay(cell.value, span, _limit_tolerance(cell, span, tolerance)):
            return True
    return False


def _limit_tolerance(
    cell: SubmittedCell, span: list[Value], tolerance: Fraction | None
) -> Fraction:
    """Allow only correct rounding to a cell that is off by more than half, as 0.01 for 0.0005."""
    tolerance = tolerance or cell.tolerance
    if not (is_number(cell.value) and 0 < abs(to_float(cell.value)) <= 2 * to_float(tolerance)):
        return tolerance
    if any(is_number(value) and abs(cell.value - value) <= abs(value) / 2 for value in span):
        return tolerance
    return tolerance * HALF_UNIT


def is_near(cell: SubmittedCell, replay: Replay, multiple: int = BORDERLINE_TOLERANCES) -> bool:
    """Return whether `cell` is within `multiple` tolerances of the replay's value."""
    replayed = get_replayed_cell(replay, cell)
    if replayed is None:
        return False
    # The rounding error of a factor grows with the product.
    tolerance = cell.tolerance * multiple
    if is_number(cell.value) and abs(to_float(cell.value)) > 4:
        tolerance *= abs(cell.value) / 4
    return cell.quantity.value_type.matches_replay(cell.value, [replayed.value], tolerance)


def _is_within_mixed_spread(
    cell: SubmittedCell, replays: Sequence[Replay], tolerance: Fraction
) -> bool:
    """Return whether mixed rounding could give `cell`, by the spread of consistent `replays`."""
    values = [get_replayed_value(replay, cell) for replay in replays]
    if not (tolerance and all(map(is_number, (cell.value, *values)))):
        return True
    spread = tolerance + max(values) - min(values)
    return is_within_tolerance(cell.value, values, MIXED_ROUNDING_SPREAD * spread)


class CellGrader:
    """Grades one submission's cells against one question, running replays only as needed.

    `decimals` is the submission's usual precision. Unless the work `is_hand_sized`, it is
    replayed without rounding.
    """

    def __init__(
        self,
        replays: ReplayCache,
        cells: Sequence[SubmittedCell],
        rows: Iterable[RowNumber],
        decimals: int,
        plan: ReplayPlan,
        is_hand_sized: bool,
    ) -> None:
        self.replays = replays
        self.cells = cells
        self.cells_by_row = group_cells_by_row(cells, rows)
        self.decimals = decimals
        self.plan = plan
        self.is_hand_sized = is_hand_sized
        self.exact_replay = self.get_replay(plan)

    def with_replays(self, replays: ReplayCache) -> "CellGrader":
        """Return a grader of the same cells against the question of `replays`."""
        return CellGrader(
            replays, self.cells, self.cells_by_row, self.decimals, self.plan, self.is_hand_sized
        )

    def split_vectors(self) -> "CellGrader":
        """Return a grader of the same work that has a cell for each number of a Vector."""
        cells = [item for cell in self.cells for item in cell.split_vector()]
        assign_tolerances(cells, [get_replayed_value(self.exact_replay, cell) for cell in cells])
        return CellGrader(
            self.replays, cells, self.cells_by_row, self.decimals, self.plan, self.is_hand_sized
        )

    def get_replay(self, plan: ReplayPlan) -> Replay:
        """Return the replay of the submitted rows by `plan`."""
        return self.replays.get_replay(self.cells_by_row, plan)

    @cached_property
    def student_replay(self) -> Replay:
        """The run that continues from every submitted cell. Explanations use its numbers."""
        return self.get_replay(self.plan._replace(follow_probability=1))

    @cached_property
    def roundings(self) -> list[Rounding]:
        """The consistent roundings that are accepted, with the problem's own first."""
        roundings = [self.plan.roundings[0]]
        if self.is_hand_sized:
            roundings += [Rounding(), Rounding(self.decimals), Rounding(self.decimals, True)]
        return list(dict.fromkeys(roundings))

    @cached_property
    def _inexact_cells(self) -> set[SubmittedCell]:
        """The cells that are not within tolerance of the exact replay."""
        return {cell for cell in self.cells if not matches_replays(cell, [self.exact_replay])}

    @cached_property
    def _replays_from_givens(self) -> list[Replay]:
        replays = self._run_consistent_replays(None, self.roundings)
        if self.exact_replay.has_design and self.decimals == 1:
            replays.append(self.get_replay(self.plan._replace(snaps_design=True)))
        return replays

    @cached_property
    def _replays_from_submission(self) -> list[Replay]:
        # The first rounding repeats `student_replay`, but may add its alternative endings.
        start = 0 if self.student_replay.continued_past_end else 1
        return [self.student_replay, *self._run_consistent_replays(1, self.roundings[start:])]

    def _run_consistent_replays(
        self, follow_probability: float | None, roundings: Sequence[Rounding]
    ) -> list[Replay]:
        plan = self.plan._replace(follow_probability=follow_probability)
        replays = [self.get_replay(plan._replace(roundings=(rounding,))) for rounding in roundings]
        # The answer may be that of the run as it was set, of the last submitted row, or of the
        # end of that row's round.
        for replay in list(replays):
            if replay.continued_past_end and None in self.cells_by_row:
                replays.append(self.get_replay(replay.plan._replace(min_step_count=0)))
                if replay.stopped_within_round:
                    replays.append(self.get_replay(replay.plan._replace(completes_round=True)))
        return replays

    def grade_cells(self) -> list[str]:
        """Return a mark per cell. Each further set of replays runs only if a cell is wrong."""
        if not self._inexact_cells:
            return [CORRECT] * len(self.cells)
        marks = self._assign_marks([], {})
        if WRONG in marks:
            marks = self._assign_marks(self._replays_from_submission, {})
        borderline_cells = list(filter(self._is_borderline, self._list_wrong_cells(marks)))
        if borderline_cells and self._is_sensitive_to_rounding():
            return self._grade_with_mixed_rounding(borderline_cells)
        return marks

    def _is_borderline(self, cell: SubmittedCell) -> bool:
        """Return whether `cell` is near the result of rounded operands, or of unrounded ones."""
        replays = (self.student_replay, self.exact_replay)
        return not cell.tolerance or any(is_near(cell, replay) for replay in replays)

    def _grade_with_mixed_rounding(self, borderline_cells: list[SubmittedCell]) -> list[str]:
        """Grade again, for a student who rounds one value and keeps the next in the calculator."""
        computed_values = [get_replayed_value(self.student_replay, cell) for cell in self.cells]
        profile = infer_rounding_profile(self.cells, computed_values)
        tolerances = self._widen_tolerances(borderline_cells, profile)
        plan = self._truncate_plan(borderline_cells)._replace(follow_probability=0)
        replays = [*self._replays_from_submission, self.get_replay(plan)]
        marks = self._assign_marks(replays, tolerances)
        remaining_cells = [
            cell
            for cell in self._list_wrong_cells(marks)
            if cell in borderline_cells
            and _is_within_mixed_spread(cell, replays, tolerances.get(cell, cell.tolerance))
        ]
        if not remaining_cells:
            return marks
        roundings = list(self.roundings)
        if profile.decimals is not None:
            roundings += [Rounding(profile.decimals), Rounding(profile.decimals, truncate=True)]
        plan = self._truncate_plan(remaining_cells)._replace(
            roundings=tuple(dict.fromkeys(roundings)), follow_probability=0.5
        )
        for start in range(0, MAX_MIXED_ROUNDING_REPLAY_COUNT, MIXED_ROUNDING_REPLAY_COUNT):
            seeds = range(start, start + MIXED_ROUNDING_REPLAY_COUNT)
            replays += [self.get_replay(plan._replace(seed=seed)) for seed in seeds]
            marks = self._assign_marks(replays, tolerances)
            if not self._is_first_error_a_near_miss(marks):
                break
        for cell in self._list_wrong_cells(marks)[:1]:
            if cell in remaining_cells:
                replays += self._run_chained_replays(cell)
                marks = self._assign_marks(replays, tolerances)
        return marks

    def _run_chained_replays(self, cell: SubmittedCell) -> list[Replay]:
        """Copy the submitted cells up to shortly before `cell`, and then use the calculator alone.

        Random mixes seldom copy every cell of one quantity and none of the next.
        """
        replayed = get_replayed_cell(self.student_replay, cell)
        records = [record for _, record in self.student_replay.records]
        indexes = [
            index for index, item in enumerate(records) if replayed and item is replayed.record
        ]
        plan = self._truncate_plan([cell])._replace(follow_probability=0)
        return [
            self.get_replay(plan._replace(copied_record_count=count))
            for index in indexes
            for count in range(max(index - MAX_CHAINED_QUANTITIES, 1), index)
        ]

    def _is_first_error_a_near_miss(self, marks: list[str]) -> bool:
        return any(
            matches_replays(cell, [self.student_replay], cell.tolerance * NEAR_MISS_TOLERANCES)
            for cell in self._list_wrong_cells(marks)[:1]
        )

    def _truncate_plan(self, cells: Sequence[SubmittedCell]) -> ReplayPlan:
        """Return the plan that ends a replay as soon as it has computed `cells`."""
        if all(cell.row for cell in cells):
            return self.plan._replace(stop_row=cells[-1].row, stop_path=cells[-1].quantity.path)
        return self.plan

    def _list_wrong_cells(self, marks: list[str]) -> list[SubmittedCell]:
        return [cell for cell, mark in zip(self.cells, marks, strict=True) if mark == WRONG]

    def _assign_marks(self, student_replays: list[Replay], tolerances: Tolerances) -> list[str]:
        marks = []
        # Until the first error, a replay from the student's own cells is a reference too.
        references = self._replays_from_givens + student_replays
        has_error = False
        for index, cell in enumerate(self.cells):
            tolerance = tolerances.get(cell)
            if cell not in self._inexact_cells or matches_replays(cell, references, tolerance):
                marks.append(CORRECT)
            elif has_error and matches_replays(cell, student_replays, tolerance):
                marks.append(CARRIED)
            elif student_replays and self._has_hidden_rounding(index):
                marks.append(CARRIED if has_error else CORRECT)
            else:
                marks.append(WRONG)
                has_error = True
                references = self._replays_from_givens
        return marks

    def _has_hidden_rounding(self, index: int) -> bool:
        """Return whether the cell at `index` comes from a rounding that its text does not show."""
        cell = self.cells[index]
        replayed = get_replayed_cell(self.student_replay, cell)
        if not (replayed and self.is_hand_sized):
            return False
        if matches_dropped_zeros(cell, replayed):
            return True
        if not is_near(cell, self.student_replay):
            return False
        previous_cell = self.cells[index - 1] if index else None
        return matches_rounded_intermediate(cell, replayed, previous_cell, self.decimals)

    def _widen_tolerances(self, cells: list[SubmittedCell], profile: RoundingProfile) -> Tolerances:
        """Widen each tolerance to the coarsest rounding that the submission shows.

        A further digit is no more accurate than the values that it came from, and truncated
        intermediate values lose more than rounded ones.
        """
        if profile.decimals is None:
            return {}
        tolerances = {}
        for cell in cells:
            computed = get_replayed_value(self.student_replay, cell)
            if not (cell.tolerance and is_number(computed)):
                continue
            tolerance = Fraction(1, 10**profile.decimals)
            has_more_digits = not are_values_equal(
                computed, round_exact(computed, profile.decimals)
            )
            if profile.truncates and profile.varies:
                tolerance *= 2
            elif profile.truncates and has_more_digits:
                tolerance *= Fraction(3, 2)
            tolerances[cell] = max(cell.tolerance, tolerance)
        return tolerances

    def _is_sensitive_to_rounding(self) -> bool:
        exact_cells = self.exact_replay.replayed_cells
        return any(
            is_number(replayed.value)
            and not are_values_equal(replayed.value, exact_cells.get(key, replayed).value)
            for replay in self._replays_from_givens[1:]
            for key, replayed in replay.replayed_cells.items()
        )

"""Find why a cell is wrong: replay each known mistake, and name it if it gives that cell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from softcalc.core.method import Mistake
from softcalc.core.quantity import RecordedValue
from softcalc.core.question import Solution
from softcalc.document.inline import format_yaml_value
from softcalc.errors import InputError
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.cell_grader import (
    CellGrader,
    get_replayed_cell,
    get_replayed_value,
    group_cells_by_row,
    is_near,
    matches_replays,
)
from softcalc.marking.miscopies import MISCOPIED, list_key_miscopies, list_row_miscopies
from softcalc.marking.precision import count_significant_digits
from softcalc.marking.replay import (
    Replay,
    ReplayCache,
    ReplayPlan,
    RowCells,
    can_follow,
    resolve_equation_key,
)

STOPPED_EARLY = "stopped-early"
MAX_EARLY_STOPS = 12
MAX_OMITTED_ROWS = 8
# Rounding moves a cell at most this many tolerances from an exact replay of the mistake.
MATCH_TOLERANCES = 3


class Cause(NamedTuple):
    """A mistake that reproduces a wrong cell. `explanation` is a gerund phrase.

    `matched_cells` are the cells of that row that it gives. It `is_likely` if that is all of them.
    """

    name: str
    explanation: str
    matched_cells: frozenset[SubmittedCell] = frozenset()
    is_likely: bool = True


class _Hypothesis(NamedTuple):
    """A mistake, with the replays of the question as that mistake reads it."""

    mistake: Mistake
    replays: ReplayCache

    def build_plan(self, grader: CellGrader, cell: SubmittedCell, row: int | None) -> ReplayPlan:
        """Plan a replay up to `cell`, with the mistake in `row` or, if None, in every row."""
        equations = tuple(self.mistake.equations.items())
        return grader.plan._replace(stop_row=cell.row, wrong_equations=equations, mistake_row=row)


class CauseFinder:
    """Tests the known mistakes of one question. One instance serves a whole class."""

    def __init__(self, solution: Solution, replays: ReplayCache) -> None:
        self.solution = solution
        self.replays = replays

    def find_causes(self, grader: CellGrader, cell: SubmittedCell) -> list[Cause]:
        """List the causes of a wrong `cell`, first the one that explains most of its row."""
        if cell.quantity.is_given or cell.quantity.is_copied:
            return [Cause(MISCOPIED, "miscopying the question")]
        if not grader.is_hand_sized:
            return []
        causes = [*self._find_known_causes(grader, cell), *_find_early_stop(grader, cell)]
        if not any(cause.is_likely for cause in causes):
            causes += self._find_causes_in_omitted_rows(grader, cell)
        if not causes:
            causes += self._find_miscopies(grader, cell)
        best_by_name: dict[str, Cause] = {}
        for cause in sorted(causes, key=lambda cause: -len(cause.matched_cells)):
            best_by_name.setdefault(cause.name, cause)
        return list(best_by_name.values())

    def find_explained_cells(
        self, grader: CellGrader, wrong_cells: Sequence[SubmittedCell], causes: Sequence[Cause]
    ) -> frozenset[SubmittedCell]:
        """Return the most `wrong_cells` that one of the likely `causes`, made throughout, gives."""
        names = {cause.name for cause in causes if cause.is_likely}
        best: frozenset[SubmittedCell] = frozenset()
        for hypothesis in self._method_hypotheses:
            if hypothesis.mistake.cause in names and len(best) < len(wrong_cells):
                plan = hypothesis.build_plan(grader, wrong_cells[-1], None)
                plan = plan._replace(follow_probability=1)
                replay = hypothesis.replays.get_replay(grader.cells_by_row, plan)
                cells = (cell for cell in wrong_cells if is_near(cell, replay, MATCH_TOLERANCES))
                best = max(best, frozenset(cells), key=len)
        return best

    @cached_property
    def _method_hypotheses(self) -> list[_Hypothesis]:
        solution = self.solution
        mistakes = solution.question.method.list_mistakes(solution.problem, solution.state)
        # Of two forms of one cause, the one that a key would make right is more informative.
        return self._build_hypotheses(sorted(mistakes, key=lambda mistake: not mistake.keys))

    @cached_property
    def _miscopy_hypotheses(self) -> list[_Hypothesis]:
        return self._build_hypotheses(list_key_miscopies(self.solution.question.keys))

    def _build_hypotheses(self, mistakes: Iterable[Mistake]) -> list[_Hypothesis]:
        """Pair each mistake with its replays, omitting those whose keys are invalid here."""
        hypotheses = []
        for mistake in mistakes:
            try:
                replays = self.replays.override_keys(mistake.keys) if mistake.keys else self.replays
            except InputError:
                continue
            hypotheses.append(_Hypothesis(mistake, replays))
        return hypotheses

    def _find_known_causes(self, grader: CellGrader, cell: SubmittedCell) -> Iterator[Cause]:
        """Try each mistake in the cell's row alone, and then in every row."""
        key_advice: dict[str, str] = {}
        confirmed_names: set[str] = set()
        preceding_keys = _collect_preceding_keys(grader, cell)
        effective_keys = _collect_effective_keys(grader, cell)
        for hypothesis in self._method_hypotheses:
            mistake = hypothesis.mistake
            if not _can_have_effect(mistake, effective_keys):
                continue
            for row in _list_mistake_rows(mistake, cell, preceding_keys):
                if mistake.cause in confirmed_names:
                    break
                plan = hypothesis.build_plan(grader, cell, row)
                replay = _find_matching_replay(grader, cell, hypothesis.replays, plan)
                if replay is None:
                    continue
                if mistake.keys:
                    key_advice.setdefault(mistake.cause, _format_key_advice(mistake))
                explanation = mistake.explanation + key_advice.get(mistake.cause, "")
                cause = _build_cause(grader, cell, mistake.cause, explanation, replay)
                yield cause
                if cause.is_likely:
                    confirmed_names.add(mistake.cause)

    def _find_causes_in_omitted_rows(
        self, grader: CellGrader, cell: SubmittedCell
    ) -> Iterator[Cause]:
        row_cells = frozenset(grader.cells_by_row[cell.row].values())
        for row in _list_omitted_rows(grader, cell):
            for hypothesis in self._method_hypotheses:
                mistake = hypothesis.mistake
                if mistake.equations and _matches_submission(grader, cell, hypothesis, row):
                    explanation = f"{mistake.explanation}, in step {row} alone"
                    yield Cause(mistake.cause, explanation, row_cells)

    def _find_miscopies(self, grader: CellGrader, cell: SubmittedCell) -> Iterator[Cause]:
        for mistake in list_row_miscopies(grader, cell.row):
            plan = _Hypothesis(mistake, self.replays).build_plan(grader, cell, cell.row)
            if replay := _find_matching_replay(grader, cell, self.replays, plan):
                cause = _build_cause(grader, cell, MISCOPIED, mistake.explanation, replay)
                if cause.is_likely:
                    yield cause
        for hypothesis in self._miscopy_hypotheses:
            if _matches_submission(grader, cell, hypothesis, None):
                yield Cause(MISCOPIED, hypothesis.mistake.explanation)


def _collect_preceding_keys(grader: CellGrader, cell: SubmittedCell) -> set[object]:
    """Collect every key by which a mistake can name a quantity of the row, up to the cell's."""
    keys: set[object] = set()
    for row, (quantity, _, _) in grader.student_replay.records:
        if row == cell.row:
            keys |= {quantity, quantity.path, quantity.equation}
            if quantity.path == cell.quantity.path:
                break
    return keys


def _collect_effective_keys(grader: CellGrader, cell: SubmittedCell) -> set[object] | None:
    """Collect the keys of the quantities whose equation can change `cell`, or None if unknown.

    A replay continues from the submitted cells, so any other quantity that was submitted in full
    has the student's value under every equation.
    """
    replay = grader.student_replay
    replayed = get_replayed_cell(replay, cell)
    if replayed is None or replay.has_unchecked_rows:
        return None
    quantities = {replayed.record.quantity, *replay.unstored_quantities}
    for row, record in replay.records:
        if record is replayed.record:
            break
        if not _is_replaced(record, grader.cells_by_row[row]):
            quantities.add(record.quantity)
    return {key for item in quantities for key in (item, item.path, item.equation)}


def _is_replaced(record: RecordedValue, row_cells: RowCells) -> bool:
    """Return whether `row_cells` replace every cell of `record`."""
    quantity = record.quantity
    leaves = [(row_cells.get(quantity.path + index), value) for index, value in record.iter_cells()]
    if quantity.complete_design or not leaves:
        return False
    return all(submitted and can_follow(submitted, value) for submitted, value in leaves)


def _can_have_effect(mistake: Mistake, effective_keys: set[object] | None) -> bool:
    if mistake.keys or effective_keys is None:
        return True
    return not effective_keys.isdisjoint(map(resolve_equation_key, mistake.equations))


def _list_mistake_rows(
    mistake: Mistake, cell: SubmittedCell, preceding_keys: set[object]
) -> list[int | None]:
    """List the values of `mistake_row` that could affect `cell`. None stands for every row."""
    rows: list[int | None] = []
    if cell.row and not preceding_keys.isdisjoint(map(resolve_equation_key, mistake.equations)):
        rows.append(cell.row)
    if cell.row != 1 or not mistake.equations:
        rows.append(None)
    return rows


def _format_key_advice(mistake: Mistake) -> str:
    settings = (f"`{name}: {format_yaml_value(value)}`" for name, value in mistake.keys.items())
    return f"; if the question means that, add {', '.join(settings)}"


def _build_cause(
    grader: CellGrader, cell: SubmittedCell, name: str, explanation: str, replay: Replay
) -> Cause:
    row_cells = grader.cells_by_row[cell.row].values()
    matched_cells = frozenset(
        other for other in row_cells if other is cell or is_near(other, replay, MATCH_TOLERANCES)
    )
    return Cause(name, explanation, matched_cells, len(matched_cells) == len(row_cells))


def _find_matching_replay(
    grader: CellGrader, cell: SubmittedCell, replays: ReplayCache, plan: ReplayPlan
) -> Replay | None:
    """Return the replay by `plan` from the submitted cells, if up to rounding it gives `cell`."""
    plan = plan._replace(follow_probability=1)
    # Most mistakes miss by far, which shows without computing the rest of the row.
    short_plan = plan._replace(stop_path=cell.quantity.path if cell.row else None)
    replay = replays.get_replay(grader.cells_by_row, short_plan)
    if not matches_replays(cell, [replay]):
        if not is_near(cell, replay):
            return None
        if get_replayed_value(replay, cell) == get_replayed_value(grader.student_replay, cell):
            return None
        plans = [short_plan._replace(roundings=(rounding,)) for rounding in grader.roundings[1:]]
        plans.append(short_plan._replace(follow_probability=0))
        rounded_replays = [replays.get_replay(grader.cells_by_row, other) for other in plans]
        if not matches_replays(cell, [replay, *rounded_replays]):
            return None
    return replay if short_plan == plan else replays.get_replay(grader.cells_by_row, plan)


def _matches_submission(
    grader: CellGrader, cell: SubmittedCell, hypothesis: _Hypothesis, mistake_row: int | None
) -> bool:
    """Return whether the mistake, replayed from the givens, gives every cell through this row.

    So many hypotheses are tried this way that one short number would often match by chance.
    """
    row_cells = list(grader.cells_by_row[cell.row].values())
    if len(row_cells) == 1 and count_significant_digits(cell) < 3:
        return False
    plan = hypothesis.build_plan(grader, cell, mistake_row)
    replay = hypothesis.replays.get_replay(grader.cells_by_row, plan)
    if is_near(cell, grader.exact_replay, MATCH_TOLERANCES) and not matches_replays(cell, [replay]):
        return False
    earlier_cells = grader.cells[: grader.cells.index(cell)]
    cells = (cell, *row_cells, *earlier_cells)
    return all(is_near(other, replay, MATCH_TOLERANCES) for other in cells)


def _list_omitted_rows(grader: CellGrader, cell: SubmittedCell) -> range:
    """List the rows before the cell's, back to the last one whose result was submitted."""
    replay = grader.exact_replay
    end_row = cell.row or replay.step_count + 1
    result_paths = {row: record.quantity.path for row, record in replay.records}
    last_submitted_row = 0
    for other in grader.cells:
        is_result = other.quantity.path[:1] == result_paths.get(other.row, ())[:1]
        if other.row and other.row < end_row and is_result:
            last_submitted_row = max(last_submitted_row, other.row)
    rows = range(last_submitted_row + 1, end_row)
    return rows if len(rows) <= MAX_OMITTED_ROWS and replay.step_count > 1 else range(0)


def _find_early_stop(grader: CellGrader, cell: SubmittedCell) -> list[Cause]:
    """Test whether the answer is the state after an earlier round, or in an earlier row."""
    if cell.row is not None:
        return []
    last_row = grader.plan.min_step_count
    round_limit = min(grader.student_replay.round_count, MAX_EARLY_STOPS + last_row)
    for round_count in range(1, round_limit):
        plan = grader.plan._replace(max_round_count=round_count, min_step_count=0)
        replay = _find_matching_replay(grader, cell, grader.replays, plan)
        if replay and replay.step_count >= last_row:
            explanation = _describe_early_stop(replay.step_count)
            return [_build_cause(grader, cell, STOPPED_EARLY, explanation, replay)]
    return _find_stop_within_round(grader, cell)


def _find_stop_within_round(grader: CellGrader, cell: SubmittedCell) -> list[Cause]:
    last_row = grader.plan.min_step_count
    end_row = grader.student_replay.step_count
    rows = range(max(last_row, 1), min(end_row, last_row + MAX_EARLY_STOPS))
    cells_by_row = group_cells_by_row(grader.cells, [*rows, end_row, *grader.cells_by_row])
    replay = grader.replays.get_replay(cells_by_row, grader.plan._replace(follow_probability=1))
    # Only what the answer copies from the last row, such as the weights, exists in each row.
    state_cells = []
    for answer_cell in grader.cells_by_row[None].values():
        in_last_row = get_replayed_cell(replay, replace(answer_cell, row=end_row))
        if in_last_row and in_last_row.value == get_replayed_value(replay, answer_cell):
            state_cells.append(answer_cell)
    if cell not in state_cells:
        return []
    for row in rows:
        if all(matches_replays(replace(other, row=row), [replay]) for other in state_cells):
            return [Cause(STOPPED_EARLY, _describe_early_stop(row), frozenset(state_cells))]
    return []


def _describe_early_stop(row: int) -> str:
    return f"stopping too early, after step {row}"

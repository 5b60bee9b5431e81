"""Search the conventions that a question leaves open for those that a student may have used."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby, tee
from typing import NamedTuple

from softcalc.core.method import Conventions
from softcalc.core.question import Question, Solution
from softcalc.core.recorder import Assumption
from softcalc.core.value_types import Vector, are_values_equal
from softcalc.errors import InputError
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.cell_grader import CellGrader, get_replayed_value, is_near, matches_replays
from softcalc.marking.precision import count_significant_digits
from softcalc.marking.replay import Replay, ReplayCache, ReplayPlan
from softcalc.marking.submission import RowNumber
from softcalc.numeric.numbers import Value, is_number
from softcalc.parsing.yaml_tree import RawValue

# A value for each open key that differs from the default.
Convention = dict[str, RawValue]
# The search replays at most this many values.
MAX_SEARCHED_VALUES = 300_000
MAX_CANDIDATES = 3
# Each changed key shows in a wrong cell, except a few that another needs, as `sign` needs `rule`.
MAX_SUPPORTING_KEYS = 2
# A convention picked from more than this many, or on one digit, needs a match that a guess is
# unlikely to make.
MAX_UNCONTESTED_RIVALS = 2
MAX_GUESS_PROBABILITY = 0.02
# A candidate may leave this share of a cell's distance from the default to rounding.
MAX_UNEXPLAINED_SHARE = 0.1
# This many digits rule out a chance match with any number of rivals that a search can have.
_MAX_COUNTED_DIGITS = 20


class _SearchResult(NamedTuple):
    """A valid convention, its replays, and its replay as far as the first wrong row."""

    convention: Convention
    replays: ReplayCache
    partial_replay: Replay


class ConventionSearch:
    """Searches the combinations of open keys. Each one's replays serve a whole class."""

    def __init__(self, solution: Solution, default_replays: ReplayCache) -> None:
        self.solution = solution
        self.default_replays = default_replays
        self._replay_caches: dict[str, ReplayCache | None] = {}
        self._results: dict[object, Iterator[_SearchResult]] = {}

    def find_candidates(
        self, grader: CellGrader, first_error: SubmittedCell, error_count: int
    ) -> list[tuple[Convention, ReplayCache]]:
        """Return the few conventions that best fit the work, among those that fit `first_error`.

        `error_count` is the number of wrong cells under the defaults, which bounds the search.
        """
        ranked = []
        default_outcome = _format_outcome(grader.cells, grader.exact_replay)
        rival_outcomes: set[str] = set()
        all_results = self._iter_results(grader, first_error.row)
        for key_count, group in groupby(all_results, lambda result: len(result.convention)):
            if key_count > error_count + MAX_SUPPORTING_KEYS:
                break
            results = list(group)
            rival_outcomes |= {_format_outcome(grader.cells, r.partial_replay) for r in results}
            rival_count = len(rival_outcomes - {default_outcome})
            if not _has_evidence(grader.cells, rival_count):
                break
            for convention, replays, partial_replay in results:
                if not _matches_first_error(grader, first_error, partial_replay):
                    continue
                replay = replays.get_replay(grader.cells_by_row, grader.plan)
                near_cells = grader.cells[: _count_near_prefix(grader, first_error, replay)]
                if _has_evidence(near_cells, rival_count):
                    ranked.append(
                        ((*_measure_fit(near_cells, replay), -key_count), convention, replays)
                    )
            # No convention with more keys can improve on one that matches every cell.
            if any(rank[0] == len(grader.cells) for rank, _, _ in ranked):
                break
        ranked.sort(key=lambda candidate: candidate[0], reverse=True)
        chosen = ranked[:MAX_CANDIDATES]
        # A further key can match rounded cells by chance, so the simplest near one is tried too.
        simplest = max(ranked, key=lambda item: (item[0][1], -len(item[1])), default=None)
        if simplest and simplest not in chosen:
            chosen.append(simplest)
        return [(convention, replays) for _, convention, replays in chosen]

    def iter_conventions_naming(
        self, names: Collection[str]
    ) -> Iterator[tuple[Convention, Question]]:
        """Yield each one-key convention whose answer has all `names`, with its question."""
        solution = self.solution
        open_keys = solution.question.method.list_conventions(solution.problem, frozenset(names))
        for convention in _iter_extensions({}, solution.assumptions, open_keys):
            if replays := self._get_replay_cache(convention):
                replay = replays.get_replay({None: {}}, ReplayPlan())
                if replay.solution and set(names) <= set(replay.solution.answer.to_tree()):
                    yield convention, replays.question

    def _iter_results(self, grader: CellGrader, stop_row: RowNumber) -> Iterator[_SearchResult]:
        """Iterate over the search, which runs only as far as some submission has needed."""
        # `bias: null` is not evidence of a bias.
        paths = (cell.path for cell in grader.cells if cell.value is not None)
        submitted_keys = frozenset(part for path in paths for part in path if isinstance(part, str))
        method = self.solution.question.method
        open_keys = method.list_conventions(self.solution.problem, submitted_keys)
        cache_key = (frozenset(grader.cells_by_row), stop_row, tuple(open_keys))
        if cache_key not in self._results or grader.exact_replay.has_design:
            self._results[cache_key] = tee(self._search(grader, stop_row, open_keys), 1)[0]
        return copy(self._results[cache_key])

    def _search(
        self, grader: CellGrader, stop_row: RowNumber, open_keys: Conventions
    ) -> Iterator[_SearchResult]:
        """Search breadth-first, so that conventions with fewer changes come first."""
        solution = self.solution
        plan = grader.plan._replace(stop_row=stop_row)
        step_budget = (
            MAX_SEARCHED_VALUES * max(solution.step_count, 1) // max(solution.cell_count, 1)
        )
        step_budget -= stop_row or solution.step_count
        queue: list[tuple[Convention, dict[str, Assumption]]] = [({}, solution.assumptions)]
        visited = set()
        for parent, assumptions in queue:
            for convention in _iter_extensions(parent, assumptions, open_keys):
                if step_budget < 0 or str(convention) in visited:
                    continue
                visited.add(str(convention))
                replays = self._get_replay_cache(convention)
                if replays is None:
                    continue
                replay = replays.get_replay(grader.cells_by_row, plan)
                step_budget -= replay.step_count + 1
                has_new_warning = replay.has_warning and not grader.exact_replay.has_warning
                if replay.failure is None and not has_new_warning:
                    queue.append((convention, solution.assumptions | replay.assumptions))
                    yield _SearchResult(convention, replays, replay)

    def _get_replay_cache(self, convention: Convention) -> ReplayCache | None:
        """Return the replays under `convention`, or None if it makes the problem invalid."""
        key = str(convention)
        if key not in self._replay_caches:
            try:
                self._replay_caches[key] = self.default_replays.override_keys(convention)
            except InputError:
                self._replay_caches[key] = None
        return self._replay_caches[key]


def count_exact_cells(cells: Sequence[SubmittedCell], replay: Replay) -> int:
    """Count the cells that equal the replay's values with no rounding."""
    return sum(are_values_equal(cell.value, get_replayed_value(replay, cell)) for cell in cells)


def _measure_fit(near_cells: Sequence[SubmittedCell], replay: Replay) -> tuple[int, int, int, int]:
    """Count the leading matches, the near cells, the matches and the exact matches."""
    matches = [matches_replays(cell, [replay]) for cell in near_cells]
    prefix_length = [*matches, False].index(False)
    return prefix_length, len(near_cells), sum(matches), count_exact_cells(near_cells, replay)


def _format_outcome(cells: Sequence[SubmittedCell], replay: Replay) -> str:
    values = (get_replayed_value(replay, cell) for cell in cells)
    return str([hash(value) if isinstance(value, Vector) else value for value in values])


def _matches_first_error(grader: CellGrader, first_error: SubmittedCell, replay: Replay) -> bool:
    """Return whether `replay` changes `first_error`, and is near every cell up to it."""
    default_value = get_replayed_value(grader.exact_replay, first_error)
    error_index = grader.cells.index(first_error)
    is_different = get_replayed_value(replay, first_error) != default_value
    return is_different and _count_near_prefix(grader, first_error, replay) > error_index


def _has_evidence(cells: Sequence[SubmittedCell], rival_count: int) -> bool:
    """Return whether `cells` have too many digits to match by chance one of `rival_count` outcomes.

    The rivals are the distinct outcomes of the conventions that are at least as simple.
    """
    digit_count = sum(max(count_significant_digits(cell), 1) for cell in cells)
    if rival_count <= MAX_UNCONTESTED_RIVALS and digit_count > 1:
        return True
    return rival_count / 10 ** min(digit_count, _MAX_COUNTED_DIGITS) <= MAX_GUESS_PROBABILITY


def _iter_extensions(
    parent: Convention, assumptions: Mapping[str, Assumption], open_keys: Conventions
) -> Iterator[Convention]:
    """Yield `parent` with one more key changed. A key is open only if the run had to assume it."""
    for name, values in open_keys.items():
        if name not in assumptions or name in parent:
            continue
        for value in values:
            if str(value) != str(assumptions[name].value):
                extended = parent | {name: value}
                yield {key: extended[key] for key in open_keys if key in extended}


def _count_near_prefix(grader: CellGrader, first_error: SubmittedCell, replay: Replay) -> int:
    """Count the leading cells that are near the replay's values.

    A cell before `first_error` is already accepted, so it counts if `replay` does not change it.
    """
    error_index = grader.cells.index(first_error)
    for index, cell in enumerate(grader.cells):
        value = get_replayed_value(replay, cell)
        default_value = get_replayed_value(grader.exact_replay, cell)
        if is_near(cell, replay) or _explains_discrepancy(cell, value, default_value):
            continue
        if index >= error_index or not are_values_equal(value, default_value):
            return index
    return len(grader.cells)


def _explains_discrepancy(cell: SubmittedCell, value: Value, default_value: Value) -> bool:
    """Return whether `cell` is far nearer to a convention's `value` than to `default_value`.

    Rounding can move a cell beyond `is_near`, as in the logarithm of 0.006 for 0.0067.
    """
    if not (cell.tolerance and all(map(is_number, (cell.value, value, default_value)))):
        return False
    return abs(cell.value - value) < MAX_UNEXPLAINED_SHARE * abs(cell.value - default_value)

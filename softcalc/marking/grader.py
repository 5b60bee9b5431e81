"""Grade a submission on one question: choose the convention, mark the cells, find the causes."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from softcalc.core.question import Question, Solution
from softcalc.errors import InputError, SourceLocation, format_count
from softcalc.marking.alignment import RowRecord, SubmittedCell, align_cells
from softcalc.marking.causes import STOPPED_EARLY, Cause, CauseFinder
from softcalc.marking.cell_grader import (
    CARRIED,
    CORRECT,
    WRONG,
    CellGrader,
    get_replayed_cell,
    get_replayed_value,
    group_cells_by_row,
)
from softcalc.marking.conventions import Convention, ConventionSearch, count_exact_cells
from softcalc.marking.page_columns import PageColumns
from softcalc.marking.precision import assign_tolerances
from softcalc.marking.replay import Replay, ReplayCache, ReplayPlan, Rounding
from softcalc.marking.row_matching import drop_padding_rows, drop_unused_rows, reorder_rows_by_label
from softcalc.marking.scoring import Score, compute_score
from softcalc.marking.submission import (
    Submission,
    UnreadableCell,
    UnreadableWorkError,
    format_unreadable_notes,
)
from softcalc.marking.vectors import gather_list_columns
from softcalc.numeric.numbers import Value
from softcalc.render.cell_names import get_cell_names

OTHER_CONVENTION = "other-convention"
# This many rows past the end of a run are graded as its continuation.
MAX_CONTINUATION_STEPS = 1_000
# A replay may run this many steps beyond twice the solution's.
EXTRA_REPLAY_STEPS = 60
MAX_HAND_SIZED_VALUES = 5_000


@dataclass(eq=False)
class GradedPart:
    """The mark of each submitted cell of one question, in working order.

    `solution` is the true one under the `convention` by which the work was graded.
    `explained_cells` are the wrong cells that the first of the `causes` reproduces.
    """

    file: str
    cell_grader: CellGrader
    solution: Solution
    convention: Convention
    marks: dict[SubmittedCell, str]
    causes: list[Cause] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    explained_cells: frozenset[SubmittedCell] = frozenset()
    is_answer_only: bool = False
    unreadable_cells: list[UnreadableCell] = field(default_factory=list)

    @property
    def wrong_cells(self) -> list[SubmittedCell]:
        """The cells marked wrong, in working order."""
        return [cell for cell, mark in self.marks.items() if mark == WRONG]

    @property
    def first_error(self) -> SubmittedCell | None:
        """The first wrong cell in working order."""
        return next((cell for cell, mark in self.marks.items() if mark == WRONG), None)

    @property
    def verdict(self) -> str:
        """`wrong`, `other-convention` or `correct`."""
        if self.first_error:
            return WRONG
        return OTHER_CONVENTION if self.convention else CORRECT

    @property
    def cell_count(self) -> int:
        """The number of submitted cells, with each number of a Vector counted."""
        return sum(cell.count for cell in self.marks)

    @property
    def credited_count(self) -> int:
        """The number of cells that are correct or carried."""
        return self.cell_count - len(self.wrong_cells)

    @property
    def accuracy(self) -> float:
        """The share of the submitted cells that are correct or carried."""
        return self.credited_count / self.cell_count

    @cached_property
    def credit(self) -> Score:
        """The points earned and available, in total and by row."""
        return compute_score(
            self.solution, self.cell_grader, self.marks, self.explained_cells, self.is_answer_only
        )

    @property
    def score(self) -> float:
        """The share of the question's credit that the work earns."""
        return self.credit.total.share

    @property
    def filled_count(self) -> int:
        """The number of the solution's computed cells that were submitted."""
        count = sum(
            cell.count
            for cell in self.marks
            if (cell.row or 0) <= self.solution.step_count
            and cell.quantity.is_asked
            and not cell.is_extra
        )
        return min(count, self.total_count)

    @property
    def total_count(self) -> int:
        """The number of computed cells in the solution."""
        return self.solution.cell_count

    @property
    def complete(self) -> float:
        """The share of the solution's computed cells that were submitted."""
        return self.filled_count / self.total_count if self.total_count else 1

    def iter_marks(self) -> Iterator[tuple[SubmittedCell, str]]:
        """Yield each cell with its mark, and a cell for each number of a Vector."""
        for cell, mark in self.marks.items():
            for item in cell.split_vector():
                yield item, mark

    def add_unreadable_cells(self, cells: list[UnreadableCell]) -> None:
        """Record `cells`, which count as empty, and add notes on them."""
        self.unreadable_cells += cells
        self.notes += format_unreadable_notes(cells)

    def get_expected_value(self, cell: SubmittedCell) -> Value:
        """Return the true value of `cell`, or None if the solution has none."""
        return get_replayed_value(self.cell_grader.exact_replay, cell)


class _Candidate(NamedTuple):
    """The marks that a submission gets under one convention."""

    convention: Convention
    cell_grader: CellGrader
    marks: list[str]

    @property
    def rank(self) -> tuple[int, int, int]:
        """Higher for a later first error, then for more exact cells, then for fewer keys."""
        agreeing_cells = self.cell_grader.cells[: [*self.marks, WRONG].index(WRONG)]
        exact_count = count_exact_cells(agreeing_cells, self.cell_grader.exact_replay)
        return len(agreeing_cells), exact_count, -len(self.convention)


class Grader:
    """Grades any number of submissions on one question."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.solution = question.solve()
        self._page_columns = PageColumns(self.solution)
        self._replays = ReplayCache(question)
        self._convention_search = ConventionSearch(self.solution, self._replays)
        self._cause_finders = {self._replays: CauseFinder(self.solution, self._replays)}

    def grade_submission(self, submission: Submission) -> GradedPart | None:
        """Return the marks, or None if nothing is filled in. Unreadable work raises InputError."""
        if self.solution.cell_count <= MAX_HAND_SIZED_VALUES:
            return self._grade_by_answer_keys(submission) or self._grade_by_labels(submission)
        if submission.is_table:
            submission = gather_list_columns(submission, self.solution)
        return self._grade_by_labels(submission)

    def _grade_by_answer_keys(self, submission: Submission) -> GradedPart | None:
        """Grade under the best open convention, if the answer has keys that only it gives."""
        names = get_cell_names(self.solution.answer.records)
        unknown_names = [
            name for name in submission.rows.get(None, {}) if not names.find_paths(str(name))
        ]
        if not unknown_names:
            return None
        parts = []
        for convention, question in self._convention_search.iter_conventions_naming(unknown_names):
            if part := Grader(question)._grade_by_labels(submission):
                part.convention = convention | part.convention
                parts.append(part)
        return min(parts, key=lambda part: len(part.wrong_cells), default=None)

    def _grade_by_labels(self, submission: Submission) -> GradedPart | None:
        """Grade the rows in the order of their labels or, under a convention, as written."""
        submission = self._arrange_rows(submission)
        arranged = reorder_rows_by_label(submission, self.solution)
        part = self._grade_rows(arranged)
        if part and part.first_error and arranged.step_numbers != submission.step_numbers:
            # Under a convention that changes the sequence of steps, their labels change too.
            with contextlib.suppress(InputError):
                as_written = self._grade_rows(submission)
                if as_written and as_written.verdict == OTHER_CONVENTION:
                    return as_written
        return part

    def _grade_rows(self, submission: Submission) -> GradedPart | None:
        default_grader, unreadable_cells = self._build_cell_grader(submission)
        unreadable_cells = [replace(cell, part=self.question.part) for cell in unreadable_cells]
        if default_grader is None:
            if unreadable_cells:
                raise UnreadableWorkError(unreadable_cells)
            return None
        convention, cell_grader, mark_list = self._choose_convention(default_grader)
        marks = {
            cell: mark
            for cell, mark in zip(cell_grader.cells, mark_list, strict=True)
            if not (submission.has_prefilled_givens and cell.quantity.is_given and mark == CORRECT)
        }
        cause_finder = self._get_cause_finder(cell_grader)
        part = GradedPart(submission.file, cell_grader, cause_finder.solution, convention, marks)
        part.is_answer_only = submission.is_answer_only
        part.notes = self.question.get_ignored_key_notes()
        part.add_unreadable_cells(unreadable_cells)
        if part.first_error:
            part.causes = self.find_causes(cell_grader, part.first_error)
        self._reject_unmatched_cells(part)
        _carry_early_stop(part)
        if part.causes and not part.is_answer_only:
            part.explained_cells = cause_finder.find_explained_cells(
                cell_grader, part.wrong_cells, part.causes
            )
        return part

    def find_causes(self, cell_grader: CellGrader, cell: SubmittedCell) -> list[Cause]:
        """List the known mistakes that reproduce the wrong `cell`, the most likely first."""
        return self._get_cause_finder(cell_grader).find_causes(cell_grader, cell)

    def _get_cause_finder(self, cell_grader: CellGrader) -> CauseFinder:
        replays = cell_grader.replays
        if replays not in self._cause_finders:
            self._cause_finders[replays] = CauseFinder(replays.question.solve(), replays)
        return self._cause_finders[replays]

    def _arrange_rows(self, submission: Submission) -> Submission:
        """Apply the page's column headings and matrix layout, and drop the padding rows."""
        submission = self._page_columns.replace_headings(submission)
        problem = self.question.problem
        if problem.layout_applies_to_results:
            submission.has_column_layout = getattr(problem, "layout", "") == "columns"
        return drop_padding_rows(submission, self.solution)

    def _build_cell_grader(
        self, submission: Submission
    ) -> tuple[CellGrader | None, list[UnreadableCell]]:
        """Split the submission into cells, to be graded under the default conventions."""
        plan = self._build_plan(submission)
        layout = self._run_layout_replay(submission, plan)
        is_hand_sized = self._is_hand_sized(layout.step_count)
        groups_vectors = plan.groups_vectors and not (is_hand_sized or layout.has_design)
        try:
            records = self._list_records(layout, submission)
            cells, unreadable = align_cells(submission, records, groups_vectors)
        except InputError:
            if not (layout.design_errors and submission.step_numbers):
                raise
            # The rows are those of a design that fails, so only the design can be graded.
            return self._build_cell_grader(replace(submission, rows={None: submission.rows[None]}))
        filled_rows = {cell.row for cell in cells if not cell.quantity.is_given}
        if not filled_rows:
            return None, unreadable
        trimmed = drop_unused_rows(submission, filled_rows)
        if submission.has_prefilled_givens and len(trimmed.rows) < len(submission.rows):
            return self._build_cell_grader(trimmed)[0], unreadable
        decimals = assign_tolerances(cells, [get_replayed_value(layout, cell) for cell in cells])
        grader = CellGrader(self._replays, cells, submission.rows, decimals, plan, is_hand_sized)
        return grader, unreadable

    def _is_hand_sized(self, step_count: int) -> bool:
        """Return whether a run of `step_count` steps has few enough values to work by hand."""
        solution = self.solution
        value_count = solution.cell_count * step_count / max(solution.step_count, 1)
        return value_count <= MAX_HAND_SIZED_VALUES

    def _build_plan(self, submission: Submission) -> ReplayPlan:
        """Plan the exact run from the givens, as far as the submission goes."""
        last_row = max(submission.step_numbers, default=0)
        if last_row > self.solution.step_count + MAX_CONTINUATION_STEPS:
            error = self._build_missing_step_error(last_row, submission.locations[last_row])
            error.message += f" The limit is {MAX_CONTINUATION_STEPS:,} rows past its end."
            raise error
        stop_row = None if None in submission.rows else last_row
        return ReplayPlan(
            (Rounding(self.question.problem.round),),
            min_step_count=last_row,
            stop_row=stop_row,
            # A rounded or mistaken run may never converge, and no student worked that far.
            max_step_count=last_row + 2 * self.solution.step_count + EXTRA_REPLAY_STEPS,
            groups_vectors=not self._is_hand_sized(stop_row or self.solution.step_count),
        )

    def _run_layout_replay(self, submission: Submission, plan: ReplayPlan) -> Replay:
        """Return the replay that shapes the rows: that of the student's design, if any."""
        replay = self._replays.get_replay({row: {} for row in submission.rows}, plan)
        if not (replay.has_design and submission.step_numbers and None in submission.rows):
            return replay
        answer = replace(submission, rows={None: submission.rows[None]})
        answer_cells = align_cells(answer, replay.records).cells
        design_cells = [cell for cell in answer_cells if cell.quantity.complete_design]
        cells_by_row = group_cells_by_row(design_cells, submission.rows)
        design_replay = self._replays.get_replay(cells_by_row, plan)
        return replay if design_replay.failure else design_replay

    def _list_records(self, layout: Replay, submission: Submission) -> list[RowRecord]:
        """List the replay's records. If all rows lie past the end, the last step is row 0."""
        if not submission.step_numbers or any(row for row, _ in layout.records):
            return layout.records
        last_step = [(0, record) for step in self.solution.steps[-1:] for record in step.records]
        return [*last_step, *layout.records]

    def _choose_convention(self, default_grader: CellGrader) -> _Candidate:
        """Choose the convention that agrees longest, if it also leaves fewer cells wrong."""
        best = _Candidate({}, default_grader, default_grader.grade_cells())
        default_error_count = best.marks.count(WRONG)
        if not default_error_count:
            return best
        first_error_index = best.marks.index(WRONG)
        first_error = default_grader.cells[first_error_index]
        search = self._convention_search
        candidates = search.find_candidates(default_grader, first_error, default_error_count)
        if candidates and any(cell.count > 1 for cell in default_grader.cells):
            # Under a convention, only some numbers of a Vector may be correct.
            return self._choose_convention(default_grader.split_vectors())
        for convention, replays in candidates:
            cell_grader = default_grader.with_replays(replays)
            candidate = _Candidate(convention, cell_grader, cell_grader.grade_cells())
            is_better = candidate.rank > best.rank and candidate.rank[0] > first_error_index
            if is_better and candidate.marks.count(WRONG) < default_error_count:
                best = candidate
        return best

    def _reject_unmatched_cells(self, part: GradedPart) -> None:
        """Raise InputError for a cell that no replay has: it is misplaced, not miscalculated."""
        exact_replay = part.cell_grader.exact_replay
        has_design = any(cell.quantity.complete_design for cell in part.cell_grader.cells)
        for cell in part.wrong_cells:
            if cell.row and exact_replay.starts_from_design and not has_design:
                message = "the rows depend on your own design. Give that too, in the answer."
                raise InputError(message, location=cell.location)
            student_replay = part.cell_grader.student_replay
            if get_replayed_cell(exact_replay, cell) or get_replayed_cell(student_replay, cell):
                continue
            if cell.row and _is_past_the_end(cell.row, exact_replay, student_replay):
                raise self._build_missing_step_error(cell.row, cell.location)
            # A known mistake may give another shape, as transposing does.
            if cell.is_extra and not any(cell in cause.matched_cells for cause in part.causes):
                raise _build_extra_cell_error(cell)

    def _build_missing_step_error(self, row: int, location: SourceLocation) -> InputError:
        steps = format_count(self.solution.step_count, "step")
        return InputError(f"there is no step {row:,}: the run has {steps}.", location=location)


def _is_past_the_end(row: int, exact_replay: Replay, student_replay: Replay) -> bool:
    if student_replay.failure or exact_replay.design_errors or exact_replay.has_diverged:
        return False
    return row > max(exact_replay.step_count, student_replay.step_count)


def _build_extra_cell_error(cell: SubmittedCell) -> InputError:
    message = "is one value too many for this list. Put each value under its own key."
    if len(cell.index) > 1:
        message = "lies outside this matrix. Write it by rows, as `--format json` does."
    return InputError(message, cell.path, cell.location)


def _carry_early_stop(part: GradedPart) -> None:
    """Count stopping early as one mistake, from which the rest of the answer follows."""
    for cause in part.causes:
        if cause.name == STOPPED_EARLY:
            for cell in part.wrong_cells[1:]:
                if cell in cause.matched_cells:
                    part.marks[cell] = CARRIED

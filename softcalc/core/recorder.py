"""The recorder, through which a solver computes every value that a student writes down."""

import contextlib
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from softcalc.core.quantity import Quantity, RawRecord, Step
from softcalc.core.step_selection import StepSelection
from softcalc.errors import InputError
from softcalc.limits import MAX_NUMBER, MAX_STEPS
from softcalc.numeric.numbers import ZERO, Value, round_exact, round_floats, to_floats
from softcalc.parsing.models import Problem, ProblemModel

# The fraction budget: a run is exact until one fraction or the total operand count exceeds these.
MAX_EXACT_BITS = 256
MAX_EXACT_OPERANDS = 40_000
# The blank sheet of a run that stops on convergence is padded to a multiple of this many rounds.
BLANK_ROUND_MULTIPLE = 4
# Steps are checked against MAX_NUMBER at this interval, and every step once one reaches NEAR_LIMIT.
LIMIT_CHECK_INTERVAL = 8
NEAR_LIMIT = 1e150

# The arguments of Step (row, labels, records) as a plain tuple, which is faster to create.
_RawStep = tuple[int, dict[str, Value], list[RawRecord]]

_NO_LABELS: dict[str, Value] = {}
_FIELD_DEFAULT = object()


class Assumption(NamedTuple):
    """The default used for a key that the problem omits.

    meaning:      the assumption in words, as a template for `format_text`. A `{}` is the value.
    is_neutral:   the default leaves the printed rule as it is, as a factor of 1 does. Only a page
                  without the rule, such as a blank sheet, lists it.
    alternatives: the key's other raw values. A page omits the assumption if none of them changes
                  the result. Each costs a further solve of a short run.
    """

    value: Value
    meaning: str
    is_neutral: bool = False
    alternatives: tuple[str, ...] = ()


class Recorder:
    """Records the selected steps of one run, and rounds values as the problem's `round` requires.

    A run starts in Fractions (`is_exact`). Once the fraction budget is exceeded or a value is
    irrational, `switched_to_floats` is true for the next step, and the solver must then convert
    its state with `to_floats`. In checked mode each value is also rounded and counted against the
    budget; otherwise `record_value` only calls the equation.
    """

    def __init__(
        self, problem: Problem, step_selection: StepSelection | None = None, is_blank: bool = False
    ) -> None:
        self.seed = problem.seed
        self.decimals = problem.round
        self.truncate = False
        self.step_selection = step_selection or StepSelection()
        self.is_blank = is_blank
        self.step_count = 0
        self.round_count = 0
        self.expected_step_count: int | None = None
        self.is_exact = True
        self.switched_to_floats = False
        self.has_diverged = False
        self.assumptions: dict[str, Assumption] = {}
        self.notes: list[str] = []
        self._random_generators: dict[str, np.random.Generator] = {}

        self._is_checked_mode = True
        self._has_fraction_budget = True
        self._operand_count = 0
        self._exceeded_fraction_budget = False
        self._has_irrational_value = False

        self._check_interval = LIMIT_CHECK_INTERVAL
        self._last_checked_row = 0
        self._next_check_row = sys.maxsize

        history_length = max(self.step_selection.tail_length + 1, LIMIT_CHECK_INTERVAL + 2)
        self._recent_steps: deque[_RawStep] = deque(maxlen=history_length)
        self._kept_steps: list[_RawStep] = []
        self._next_kept_row = self.step_selection.find_next_kept_row(1)
        self._answer_records: list[RawRecord] = []
        self._current_records = self._answer_records

    def record_value(self, quantity: Quantity, *operands: Value) -> Value:
        """Evaluate `quantity` on `operands` and record the result.

        Return the value that later steps must use: it may be rounded, or replaced in a replay.
        """
        if self._is_checked_mode:
            value = self._evaluate_quantity(quantity, operands)
        else:
            value = quantity.equation(*operands)
        self._current_records.append((quantity, operands, value))
        return value

    def start_step(self, labels: dict[str, Value] = _NO_LABELS) -> None:
        """Start the next row. `labels`, such as the epoch, are givens that identify it."""
        if self.step_count >= self._next_check_row:
            self._check_limit()
        self.step_count = row = self.step_count + 1
        self._current_records = []
        step = (row, labels, self._current_records)
        self._recent_steps.append(step)
        if row >= self._next_kept_row:
            self._keep_step(step)
        if self.is_exact or self.switched_to_floats:
            self.switched_to_floats = False
            if self.is_exact and (self._exceeded_fraction_budget or self._has_irrational_value):
                self.switch_to_floats()

    def get_last_skippable_row(self) -> int:
        """Return the last upcoming row that may be computed without being recorded, or 0."""
        if self._is_checked_mode:
            return 0
        return min(self._next_kept_row - 1, self.expected_step_count or 0)

    def skip_to_row(self, row: int) -> None:
        """Make `row` the next step, after the preceding rows were computed in bulk."""
        self.step_count = row - 1
        self._next_kept_row = self.step_selection.find_next_kept_row(row)

    def start_answer(self) -> None:
        """Record further values in the answer, as is done before the first step."""
        self._current_records = self._answer_records

    def pause_recording(self) -> None:
        """Discard the values recorded from now until the next step or the answer."""
        self._current_records = []

    def should_stop(self, at_limit: bool = False, converged: bool = False) -> bool:
        """Count one round, such as an epoch, and return whether the solver's loop must end.

        `at_limit` means that a limit stated in the question is reached. The result can be False
        regardless: a replay continues as far as the submission does, and a blank sheet is padded
        so that its length does not reveal when the run converges.
        """
        self.round_count += 1
        needs_padding = self.is_blank and self.round_count % BLANK_ROUND_MULTIPLE != 0
        return at_limit or (converged and not needs_padding)

    def should_stop_within_round(self) -> bool:
        """Return whether to stop at a limit that is reached within a round, as in mid-epoch."""
        return self.should_stop(at_limit=True)

    def get_missing_value(self, placeholder: Value = ZERO) -> Value:
        """Return None, or `placeholder` for a blank sheet, where a gap would reveal the result."""
        return placeholder if self.is_blank else None

    def expect_steps(self, steps: int, key: str) -> None:
        """Declare the maximum step count. Raise InputError for `key` if it exceeds MAX_STEPS."""
        if steps > MAX_STEPS:
            message = f"asks for {steps:,} steps, but the limit is {MAX_STEPS:,}. Ask for fewer."
            raise InputError(message, key)
        self.expected_step_count = steps

    def resolve_key(
        self,
        keys: ProblemModel,
        name: str,
        default: object = _FIELD_DEFAULT,
        meaning: str = "",
        parent_key: str = "",
        *,
        is_neutral: bool = False,
        alternatives: tuple[str, ...] = (),
    ) -> Any:
        """Return the value of the field `name` of `keys`, recording a default as an assumption.

        `default` replaces the field's own default. `parent_key` is the dotted path of `keys`, if
        that model is nested. `Assumption` documents the other parameters.
        """
        value = getattr(keys, keys.get_field_name(name))
        path = f"{parent_key}.{name}" if parent_key else name
        if keys.is_stated(name):
            return value
        if default is not _FIELD_DEFAULT:
            value = default
        self.assumptions[path] = Assumption(value, meaning, is_neutral, alternatives)
        return value

    def get_submitted_values(self, quantity: Quantity) -> dict[int, Value]:
        """Return a student's value of the scalar `quantity` by step; empty except in a replay.

        A solver needs this only where the meaning of a student's row depends on later rows.
        """
        return {}

    def add_note(self, text: str) -> None:
        """Add a note to the solution, unless it is already present."""
        if text not in self.notes:
            self.notes.append(text)

    def add_warning(self, text: str) -> None:
        """Add a note that the keys are inconsistent. Grading never assumes such keys."""
        self.add_note(text)

    def get_random_generator(self, stage: str) -> "np.random.Generator":
        """Return the generator for `stage`, whose stream is independent of every other stage's."""
        if stage not in self._random_generators:
            self._random_generators[stage] = np.random.default_rng(
                [self.seed, zlib.crc32(stage.encode())]
            )
        return self._random_generators[stage]

    @property
    def has_random_draws(self) -> bool:
        """Whether the solver requested a random generator."""
        return bool(self._random_generators)

    def keep_exact(self) -> None:
        """Disable the fraction budget, for a run with bounded numbers that needs exact ties."""
        self._has_fraction_budget = False

    def switch_to_floats(self) -> None:
        """End exact arithmetic now. A solver may call this at the start of a large problem."""
        if not self._has_irrational_value:
            self.add_note(
                f"From step {max(self.step_count, 1):,} on, the work is in floating point: exact "
                "fractions would be too long or too slow."
            )
        self.is_exact = False
        self.switched_to_floats = True
        self._is_checked_mode = self._needs_checked_mode()

    @contextlib.contextmanager
    def stop_on_divergence(self) -> Iterator[None]:
        """Wrap a solver's loop so that overflow ends it, adds a note and sets `has_diverged`.

        The run ends before the first step that holds a number of MAX_NUMBER or more, whichever
        steps are selected. Floats overflow only later, so the steps are checked periodically.
        """
        self._next_check_row = self.step_count + LIMIT_CHECK_INTERVAL
        diverging_rows = []
        try:
            yield
        except (OverflowError, FloatingPointError):
            diverging_rows.append(self.step_count)
        self._next_check_row = sys.maxsize
        recent_steps = list(self._recent_steps)[-LIMIT_CHECK_INTERVAL - 1 :]
        for row, _, records in recent_steps:
            if _exceeds_limit(records, MAX_NUMBER):
                diverging_rows.append(row)
        if diverging_rows:
            self._drop_steps_from(min(diverging_rows))
        if self.has_diverged:
            self.add_note(
                f"The run diverges: at step {self.step_count + 1:,} its numbers grow past "
                "any limit, so it stops there and has no result. A smaller rate or step may "
                "converge."
            )

    def _drop_steps_from(self, row: int) -> None:
        for steps in (self._recent_steps, self._kept_steps):
            while steps and steps[-1][0] >= row:
                steps.pop()
        self.has_diverged = True
        self.step_count = max(row - 1, 0)

    def _check_limit(self) -> None:
        """Raise OverflowError if a step since the last check reached MAX_NUMBER."""
        _, _, last_records = self._recent_steps[-1]
        if _exceeds_limit(last_records, NEAR_LIMIT):
            self._check_interval = 1
            for row, _, records in list(self._recent_steps)[-LIMIT_CHECK_INTERVAL:]:
                if row > self._last_checked_row and _exceeds_limit(records, MAX_NUMBER):
                    raise OverflowError
        self._last_checked_row = self.step_count
        self._next_check_row = self.step_count + self._check_interval

    def finish(self) -> tuple[list[Step], Step]:
        """Return the selected steps and the answer."""
        steps_by_row = {step[0]: step for step in (*self._kept_steps, *self._recent_steps)}
        rows = self.step_selection.select_rows(self.step_count)
        steps = [Step(*steps_by_row[row]) for row in rows if row in steps_by_row]
        return steps, Step(None, _NO_LABELS, self._answer_records)

    def _keep_step(self, step: _RawStep) -> None:
        if len(self._kept_steps) >= self.step_selection.max_step_count:
            advice = "Show fewer, as by --steps 1-20,last, or use --format csv."
            raise InputError(
                f"a PDF holds at most {self.step_selection.max_step_count:,} rows. {advice}",
                "--steps",
            )
        self._kept_steps.append(step)
        self._next_kept_row = self.step_selection.find_next_kept_row(self.step_count + 1)

    def _needs_checked_mode(self) -> bool:
        return self.decimals is not None

    def _evaluate_quantity(self, quantity: Quantity, operands: tuple[Value, ...]) -> Value:
        return self._apply_rounding(quantity, quantity.equation(*operands), operands)

    def _apply_rounding(
        self, quantity: Quantity, value: Value, operands: tuple[Value, ...]
    ) -> Value:
        if self.decimals is not None and quantity.value_type.is_roundable and not quantity.is_given:
            settings = (self.decimals, self.truncate, self.is_exact)
            value = quantity.value_type.round_value(value, lambda x: _round_nested(x, *settings))
        if self.is_exact and self._has_fraction_budget:
            self._track_fraction_budget(value, operands)
        return value

    def _track_fraction_budget(self, value: Value, operands: tuple[Value, ...]) -> None:
        self._operand_count += 1
        for operand in operands:
            self._operand_count += getattr(operand, "size", 1)
        self._exceeded_fraction_budget |= self._operand_count > MAX_EXACT_OPERANDS
        is_array = isinstance(value, np.ndarray)
        if is_array and not value.dtype.hasobject:
            return
        for number in value.flat if is_array else (value,):
            if type(number) is Fraction:
                numerator, denominator = number.as_integer_ratio()
                if (abs(numerator) | denominator) >> MAX_EXACT_BITS:
                    self._exceeded_fraction_budget = True
            elif isinstance(number, float):
                self._has_irrational_value = True


def _round_nested(value: Value, decimals: int, truncate: bool, is_exact: bool) -> Value:
    if isinstance(value, dict):
        return {
            name: _round_nested(item, decimals, truncate, is_exact) for name, item in value.items()
        }
    if isinstance(value, list):
        return [_round_nested(item, decimals, truncate, is_exact) for item in value]
    return _round_numbers(value, decimals, truncate, is_exact)


def _round_numbers(value: Value, decimals: int, truncate: bool, is_exact: bool) -> Value:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return round_floats(value, decimals, truncate)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value
    rounded = round_exact(value, decimals, truncate)
    if not is_exact and isinstance(rounded, Fraction):
        return to_floats(rounded)
    return rounded


def _exceeds_limit(records: list[RawRecord], limit: float) -> bool:
    """Return whether any recorded value is at least `limit` in magnitude."""
    return any(_is_too_large(value, limit) for _, _, value in records)


def _is_too_large(value: Value, limit: float) -> bool:
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":
            return bool(np.abs(value).max(initial=0) >= limit)
        return value.dtype.hasobject and any(_is_too_large(item, limit) for item in value.flat)
    if isinstance(value, float):
        return not -limit < value < limit
    # Comparing a Fraction with a float is slow, and its numerator is an upper bound.
    return isinstance(value, Fraction) and abs(value.numerator) >= limit and abs(value) >= limit

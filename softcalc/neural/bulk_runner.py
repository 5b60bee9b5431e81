"""Fast training over the rows of a long run that are not displayed."""

import contextlib
import functools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from softcalc.core.recorder import NEAR_LIMIT, Recorder
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.numeric.array_loops import compile_array_step
from softcalc.numeric.loop_builder import CompiledLoop
from softcalc.numeric.numbers import Value, to_floats
from softcalc.numeric.unrolling import flatten_values, reshape_like, unroll_step

# The number of rows per call of a compiled loop. Fewer rows do not justify compiling it.
CHUNK_SIZE = 500


class Learner(Protocol):
    """A network in training."""

    @property
    def state(self) -> list[Value]:
        """Every value that one step passes to the next."""

    @state.setter
    def state(self, values: list[Value]) -> None:
        """Replace the state with `values` of the same shapes."""

    def convert_to_floats(self) -> None:
        """Convert the state and the constants to floats."""

    def train_step(self, x: Value, t: Value, ends_epoch: bool) -> Value:
        """Record one step, and return its contribution to the epoch's error."""


class _Checkpoint(NamedTuple):
    """The packed learner state, followed by the epoch's error, after `step_count` steps."""

    step_count: int
    values: Sequence[Value]


class BulkRunner:
    """Runs the learner's step as a loop of NumPy calls, until a row is shown or the run may end.

    It then rewinds a few rows, so that the recorder observes convergence, divergence or the limit.
    """

    _compile_step = staticmethod(compile_array_step)

    def __init__(
        self, learner: Learner, recorder: Recorder, patterns: Patterns, max_error: Value | None
    ) -> None:
        self.learner = learner
        self.recorder = recorder
        self.patterns = patterns
        self.max_error = float(max_error or -math.inf)
        self._next_attempt_step = 0
        self._columns = [array for array in patterns.float_arrays if array is not None]
        # A short epoch has two chunks, its last row and all the others, so both stay cached.
        self._get_rows = functools.lru_cache(2)(self._read_rows)

    def can_skip(self) -> bool:
        """Return whether at least one full chunk of rows can be skipped now."""
        step_count = self.recorder.step_count
        if step_count < self._next_attempt_step:
            return False
        return self.recorder.get_last_skippable_row() >= step_count + CHUNK_SIZE

    def skip_rows(self, error: Value, epoch_errors: list[Value]) -> Value:
        """Advance the learner and the recorder, and return the current epoch's error so far.

        `error` is that error before the call. Each completed epoch is appended to `epoch_errors`.
        """
        state = [*self.learner.state, error]
        tail_length = self.recorder.step_selection.tail_length
        start = _Checkpoint(self.recorder.step_count, self._pack_state(state))
        checkpoints = deque([start], maxlen=tail_length + 2)
        with contextlib.suppress(ArithmeticError):
            checkpoints.extend(self._run_chunks(start, epoch_errors))
        last_step = checkpoints[-1].step_count
        while len(checkpoints) > 1 and checkpoints[-1].step_count >= last_step - tail_length:
            checkpoints.pop()
        step_count, values = checkpoints[-1]
        del epoch_errors[(step_count - 1) // len(self.patterns) :]
        *self.learner.state, error = self._unpack_state(values, state)
        self.recorder.skip_to_row(step_count + 1)
        self._next_attempt_step = last_step + CHUNK_SIZE
        return error

    def _run_chunks(self, start: _Checkpoint, epoch_errors: list[Value]) -> Iterator[_Checkpoint]:
        """Run the skippable rows from `start`, and yield a checkpoint after each chunk."""
        step_count, values = start
        pattern_count = len(self.patterns)
        last_row = self.recorder.get_last_skippable_row()
        # A chunk ends at the row to which `skip_rows` rewinds, so that few rows are run twice.
        rewind_row = last_row - self.recorder.step_selection.tail_length - 1
        loops = self._loops
        while step_count < last_row:
            index = step_count % pattern_count
            if index == 0:
                if values[-1] <= self.max_error:
                    return
                epoch_errors.append(values[-1])
                values = (*values[:-1], 0.0)
            stop_row = rewind_row if step_count < rewind_row else last_row
            length = min(pattern_count - 1 - index, stop_row - step_count, CHUNK_SIZE) or 1
            ends_epoch = index + length == pattern_count
            values = loops[ends_epoch](values, self._get_rows(index, index + length))
            # Near overflow the recorder must check every row. The comparison is false for NaN too.
            if not self._sum_magnitudes(values) < NEAR_LIMIT:
                return
            step_count += length
            yield _Checkpoint(step_count, values)

    @functools.cached_property
    def _loops(self) -> dict[bool, CompiledLoop]:
        """The compiled loops, keyed by whether the row ends an epoch."""
        learner = self.learner

        def run_step(
            ends_epoch: bool, state: list[Value], x: Value, t: Value = None
        ) -> list[Value]:
            *learner.state, error = state
            error = error + learner.train_step(x, t, ends_epoch)
            return [*learner.state, error]

        self.recorder.pause_recording()
        state = [*learner.state, 0.0]
        row = [column[0] for column in self._columns]
        return {
            ends_epoch: self._compile_step(functools.partial(run_step, ends_epoch), state, row)
            for ends_epoch in (False, True)
        }

    def _read_rows(self, start: int, stop: int) -> Sequence[Sequence[Value]]:
        return list(zip(*(column[start:stop] for column in self._columns), strict=True))

    def _pack_state(self, state: list[Value]) -> Sequence[Value]:
        """Return `state` in the form that the compiled loop takes."""
        return state

    def _unpack_state(self, values: Sequence[Value], template: list[Value]) -> list[Value]:
        """Invert `_pack_state`. `template` is a state of the same shapes."""
        return to_floats(list(values))

    def _sum_magnitudes(self, values: Sequence[Value]) -> Value:
        return sum(np.abs(value).sum() for value in values)


class UnrolledRunner(BulkRunner):
    """Runs the step of a small network as a loop on Python floats."""

    _compile_step = staticmethod(unroll_step)

    def _read_rows(self, start: int, stop: int) -> Sequence[Sequence[Value]]:
        rows = np.column_stack([column[start:stop] for column in self._columns])
        return list(rows.tolist())

    def _pack_state(self, state: list[Value]) -> Sequence[Value]:
        return flatten_values(state)

    def _unpack_state(self, values: Sequence[Value], template: list[Value]) -> list[Value]:
        return reshape_like(template, values)

    def _sum_magnitudes(self, values: Sequence[Value]) -> Value:
        return sum(map(abs, values))

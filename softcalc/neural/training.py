"""The training loop: its keys, the order of the patterns, and the stopping conditions."""

import bisect
from collections.abc import Callable, Hashable, Mapping
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.core.step_selection import MAX_UNABRIDGED_STEPS
from softcalc.core.value_types import DISCRETE
from softcalc.errors import format_count
from softcalc.limits import MAX_NUMBER, MAX_STEPS
from softcalc.neural.bulk_runner import BulkRunner, Learner, UnrolledRunner
from softcalc.neural.patterns.model import PatternKeys
from softcalc.neural.patterns.pattern_set import Patterns, ensure_exact
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.numeric.unrolling import MAX_UNROLLED_SIZE
from softcalc.parsing.models import Positive, PositiveInteger, define_choice, define_key
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.yaml_tree import RawValue

MAX_OPEN_ENDED_EPOCHS = 10_000
# An error that grows by this factor during training is reported as divergence.
DIVERGENCE_RATIO = 10
_GATE_PRESETS: dict[str, dict[str, RawValue]] = {
    "fausett": {"order": "descending"},
    "sivanandam": {"order": "descending"},
    "zurada": {},
    "hagan": {},
    "negnevitsky": {"encoding": "binary"},
}

INPUT = Quantity("x", "x", is_given=True)
TARGET = Quantity("t", "t", is_given=True)
_REACHED_EPOCH = Quantity("epoch", lambda _: "epoch", value_type=DISCRETE, is_optional=True)
_REACHED_PATTERN = Quantity("pattern", lambda _: "pattern", value_type=DISCRETE, is_optional=True)
EPOCHS = Quantity("epochs", "epochs", value_type=DISCRETE)
EPOCH_ERRORS = Quantity("epoch_errors", "E")
CONVERGED = Quantity("converged", '"converged"', value_type=DISCRETE)


class BookKeys(PatternKeys):
    """The pattern keys, with the textbook presets and the usual aliases."""

    aliases: ClassVar[dict[str, str]] = {
        **PatternKeys.aliases,
        **dict.fromkeys(("learning_rate", "alpha", "eta", "c", "α", "η"), "rate"),
        **dict.fromkeys(("lambda", "λ"), "steepness"),
        **dict.fromkeys(("theta", "θ"), "threshold"),
        "biases": "bias",
    }
    # Each book's presets for this method, in addition to those for gates.
    books: ClassVar[dict[str, dict[str, RawValue]]] = {}

    book: Annotated[str | None, define_choice(*_GATE_PRESETS)] = define_key(
        f"Presets the conventions of a textbook: {', '.join(_GATE_PRESETS)}."
    )

    @classmethod
    def get_presets(cls, keys: Mapping[str, RawValue]) -> dict[str, RawValue]:
        """Return the default keys of the `book` named in `keys`."""
        book = normalize_key(str(keys.get("book")))
        presets: dict[str, RawValue] = {}
        if "gate" in keys:
            presets |= _GATE_PRESETS.get(book, {})
        return presets | cls.books.get(book, {})


class TrainingKeys(BookKeys):
    """The learning rate and the limits of a training run."""

    rate: Positive = define_key("The learning rate; also `alpha`, `eta` or `c`.", ...)
    epochs: PositiveInteger | None = define_key(
        "The maximum number of passes through the patterns."
    )
    iterations: PositiveInteger | None = define_key("The maximum number of patterns presented.")


class Cycle(NamedTuple):
    """Two epochs that end in the same state. Epoch 0 is the initial state."""

    first_epoch: int
    repeat_epoch: int


class Training:
    """One training run over a pattern set.

    Without `epochs` or `iterations`, a run that `is_open_ended` continues until it converges, and
    any other has one epoch. With `restarts_on_error`, a step with an error ends its epoch.
    """

    def __init__(
        self,
        problem: TrainingKeys,
        recorder: Recorder,
        patterns: Patterns,
        is_open_ended: bool = False,
    ) -> None:
        self.recorder = recorder
        self.patterns = patterns
        self.restarts_on_error = False
        self.epoch = 0
        self.ended_mid_epoch = False
        self.epoch_errors: list[Value] = []
        self.cycle: Cycle | None = None
        # The index of an output whose classes are proved not to be linearly separable.
        self.inseparable_output: int | None = None
        self._restart_rows: list[int] = []
        self._epochs_by_state: dict[Hashable, int] = {}
        self._has_stated_limit = bool(problem.epochs or problem.iterations)
        self.has_implicit_limit = is_open_ended and not self._has_stated_limit
        self._max_step_count = problem.iterations or MAX_STEPS
        self._max_epoch_count = problem.epochs or MAX_STEPS
        if self.has_implicit_limit:
            self._max_epoch_count = min(MAX_OPEN_ENDED_EPOCHS, MAX_STEPS // len(patterns))
        elif not self._has_stated_limit:
            self._max_epoch_count = recorder.resolve_key(
                problem, "epochs", 1, meaning="one pass through the patterns"
            )
        step_count = self._max_epoch_count * len(patterns)
        if problem.iterations and not (problem.epochs and step_count < problem.iterations):
            recorder.expect_steps(problem.iterations, "iterations")
        else:
            recorder.expect_steps(step_count, "epochs")

    @property
    def has_converged(self) -> bool:
        """Whether the last complete epoch had an error of 0."""
        complete_errors = self.epoch_errors
        if self.ended_mid_epoch:
            complete_errors = complete_errors[:-1]
        return not self.recorder.has_diverged and complete_errors[-1:] == [0]

    def run(
        self,
        learner: Learner,
        can_unroll: bool = False,
        max_error: Value | None = None,
        stop_condition: Callable[[Value], bool] | None = None,
        can_compile: bool = False,
    ) -> None:
        """Train to the limit, an epoch error below `max_error`, or a true `stop_condition`.

        `can_unroll` states that the learner's step is pure arithmetic, with no branch on a value.
        `can_compile` is weaker: the step may branch within `trace_as_call`.
        """
        recorder = self.recorder
        max_array_size = max(map(np.size, learner.state))
        bulk_runner: BulkRunner | None = None
        if (can_unroll or can_compile) and not stop_condition:
            runner_type = BulkRunner
            if can_unroll and max_array_size <= MAX_UNROLLED_SIZE:
                runner_type = UnrolledRunner
            bulk_runner = runner_type(learner, recorder, self.patterns, max_error)
        self._select_arithmetic(learner, max_array_size)
        with recorder.stop_on_divergence():
            while True:
                error = self._run_epoch(learner, bulk_runner)
                self.epoch_errors.append(error)
                if self.ended_mid_epoch:
                    break
                meets_condition = stop_condition is not None and stop_condition(error)
                if self._should_stop(bool(meets_condition) or error < (max_error or 0)):
                    break
        if recorder.has_diverged:
            # The recorder may have dropped steps of epochs that had already ended.
            self.epoch = recorder.step_count // len(self.patterns) + 1
            if self.restarts_on_error:
                self.epoch = bisect.bisect_right(self._restart_rows, recorder.step_count) + 1
            del self.epoch_errors[self.epoch - 1 :]

    def is_finished(self, mistake_count: int, max_error: Value, *state: Value) -> bool:
        """Return whether an error-correcting rule has converged, or cycles with no stated limit."""
        if mistake_count < (max_error or 1):
            return True
        return self.detect_cycle(*state) and not self._has_stated_limit

    def detect_cycle(self, *state: Value) -> bool:
        """Store the state that ends this epoch, and return whether any state has repeated."""
        if self.cycle is None and self.epoch <= MAX_OPEN_ENDED_EPOCHS:
            state_key = tuple(map(_to_hashable, state))
            first_epoch = self._epochs_by_state.setdefault(state_key, self.epoch)
            if first_epoch < self.epoch:
                self.cycle = Cycle(first_epoch, self.epoch)
        return self.cycle is not None

    def _select_arithmetic(self, learner: Learner, max_array_size: int) -> None:
        """Start in floats if the network is too large for exact arithmetic."""
        recorder = self.recorder
        if recorder.is_exact and max_array_size > MAX_EXACT_OPERANDS:
            recorder.switch_to_floats()
        if recorder.is_exact:
            return
        learner.convert_to_floats()
        if (recorder.expected_step_count or 0) > MAX_UNABRIDGED_STEPS:
            # Such a network is also too large to keep MAX_UNABRIDGED_STEPS steps in memory.
            recorder.step_selection = recorder.step_selection._replace(max_unabridged_length=0)

    def _run_epoch(self, learner: Learner, bulk_runner: BulkRunner | None) -> Value:
        """Train on each pattern and return the epoch's error. `bulk_runner` may skip epochs."""
        recorder = self.recorder
        pattern_count = len(self.patterns)
        pattern_numbers = self.patterns.numbers or range(1, pattern_count + 1)
        self.epoch += 1
        error: Value = 0
        index = 0
        while index < pattern_count:
            is_at_limit = recorder.step_count >= self._max_step_count
            if is_at_limit and index and recorder.should_stop_within_round():
                self._end_mid_epoch(index)
                break
            self._start_step(pattern_numbers[index])
            if recorder.switched_to_floats:
                learner.convert_to_floats()
                error = to_floats(error)
            x, t = self._get_pattern(index)
            index += 1
            error = error + learner.train_step(x, t, index == pattern_count)
            if error >= MAX_NUMBER:
                raise OverflowError
            if self.restarts_on_error and error:
                self._restart_rows.append(recorder.step_count)
                break
            if (
                bulk_runner
                and bulk_runner.can_skip()
                and recorder.step_count < self._max_step_count
            ):
                error = bulk_runner.skip_rows(error, self.epoch_errors)
                recorder.round_count = len(self.epoch_errors)
                self.epoch = recorder.round_count + 1
                index = recorder.step_count - recorder.round_count * pattern_count
        return error

    def _start_step(self, pattern_number: int) -> None:
        """Start a row. After a restart its position is a result, and so it is not a given."""
        if not self.restarts_on_error:
            self.recorder.start_step({"epoch": self.epoch, "pattern": pattern_number})
            return
        self.recorder.start_step()
        self.recorder.record_value(_REACHED_EPOCH, self.epoch)
        self.recorder.record_value(_REACHED_PATTERN, pattern_number)

    def _end_mid_epoch(self, completed_count: int) -> None:
        self.ended_mid_epoch = True
        pattern_count = len(self.patterns)
        if self.patterns.numbers:
            # A subset of the problem's patterns is not numbered from 1.
            position = f"{completed_count:,} of the {pattern_count:,} patterns that are trained on"
        else:
            position = f"pattern {completed_count:,} of {pattern_count:,}"
        self.recorder.add_note(f"The run ends in mid-epoch, after {position}.")

    def _should_stop(self, has_converged: bool) -> bool:
        """Return whether to stop after this epoch, given the method's own convergence test."""
        recorder = self.recorder
        is_at_limit = (
            self.epoch >= self._max_epoch_count or recorder.step_count >= self._max_step_count
        )
        if is_at_limit and self.has_implicit_limit and not has_converged:
            recorder.add_note(
                f"The run is stopped after {format_count(self.epoch, 'epoch')} without converging. "
                "Set `epochs` to go further."
            )
        if (is_at_limit or has_converged) and not recorder.is_blank:
            # A submission may continue past this row, and may then end after any pattern.
            self._max_step_count = recorder.step_count
        return recorder.should_stop(is_at_limit, has_converged)

    def _get_pattern(self, index: int) -> tuple[Value, Value]:
        """Return the input and the target at `index`, in the run's current arithmetic."""
        if not self.recorder.is_exact:
            inputs, targets = self.patterns.float_arrays
            return inputs[index], None if targets is None else targets[index]
        x = ensure_exact(self.patterns.inputs[index])
        if self.patterns.targets is None:
            return x, None
        return x, ensure_exact(self.patterns.targets[index])


def record_null_answer(recorder: Recorder, patterns: Patterns, *keys: str) -> None:
    """Record the answer's `keys`, and `test` if it is given, as null after a diverged run."""
    if patterns.test is not None:
        keys = (*keys, "test")
    for key in keys:
        recorder.record_value(Quantity(key, f'"{key}"'), None)


def report_growing_error(
    patterns: Patterns, initial_outputs: Array, final_outputs: Array, recorder: Recorder
) -> None:
    """Add a note if the error grew during training, although no value has overflowed yet."""
    targets = patterns.float_targets
    initial_error = np.abs(targets - to_floats(initial_outputs)).max()
    final_error = np.abs(targets - to_floats(final_outputs)).max()
    if final_error > DIVERGENCE_RATIO * max(initial_error, np.abs(targets).max()):
        recorder.add_note(
            "The error has grown, so the run is diverging. A smaller rate may converge."
        )


def _to_hashable(value: Value) -> Hashable:
    """Return a dictionary key for a number or an array; large float arrays are digested."""
    if not hasattr(value, "flat"):
        return value
    if value.dtype.hasobject or value.size < 100:
        return tuple(value.flat)
    import hashlib

    # Adding 0.0 normalizes -0.0.
    return hashlib.blake2b((value + 0.0).tobytes()).digest()

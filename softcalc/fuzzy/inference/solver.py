"""Evaluate a rule system at all of its points: individually, or in bulk if there are many."""

import dataclasses
import functools
from collections import deque
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np

from softcalc.core.quantity import Quantity, identity
from softcalc.core.recorder import Recorder
from softcalc.errors import format_count
from softcalc.fuzzy.inference.controller import Controller
from softcalc.fuzzy.inference.model import InferenceProblem
from softcalc.fuzzy.notation.set_parser import add_open_end_notes
from softcalc.fuzzy.recording import build_named_symbol, evaluate_unrecorded
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, NumberFormat, Value, round_floats

# Selected points beyond this many are copied from the bulk run instead of being recomputed.
MAX_INDIVIDUAL_POINTS = 200

ControllerT = TypeVar("ControllerT", bound=Controller)
ControllerT_co = TypeVar("ControllerT_co", bound=Controller, covariant=True)


@immutable
class InferenceState(Generic[ControllerT_co]):
    """The controller that was evaluated, which reports and mistakes evaluate again."""

    controller: ControllerT_co


def run_inference(controller: ControllerT, recorder: Recorder) -> InferenceState[ControllerT]:
    """Record a step for each input point, then each output as the answer."""
    points = controller.problem.task.points
    for note in points.notes:
        recorder.add_note(note)
    controller.record_assumptions(recorder)
    _add_variable_notes(controller.problem, recorder)
    recorder.expect_steps(len(points), "at")
    recorder.keep_exact()
    run = _InferenceRun(controller, recorder)
    if points.columns and len(points) > MAX_INDIVIDUAL_POINTS and controller.supports_bulk:
        run.record_in_bulk(points.columns)
    else:
        for index in range(len(points)):
            run.record_point(index)
    run.record_answer()
    return InferenceState(controller)


def _add_variable_notes(problem: InferenceProblem, recorder: Recorder) -> None:
    """Note each inferred range, truncated shape and unused variable."""
    system = problem.task.system
    for name, variable in system.variables.items():
        if variable.shape_specs and not problem.parsed_variables[name].stated_range:
            span = " to ".join(NumberFormat().format_number(x, True) for x in variable.range or ())
            recorder.add_note(f"{name} has no `range`, so it is taken as {span}.")
        for term, shape in variable.shapes.items():
            add_open_end_notes(recorder, term, variable.shape_specs[term], shape)
    for name in problem.get_declarations():
        if name not in system.inputs and name not in system.outputs:
            recorder.add_note(
                f"No rule uses the variable {name}, so it does not affect the result."
            )


class _InferenceRun:
    """Collects, for each output and point, the value and whether a rule for that output fires."""

    def __init__(self, controller: Controller, recorder: Recorder) -> None:
        self.controller = controller
        self.recorder = recorder
        self.points = controller.problem.task.points
        outputs = controller.system.outputs
        self.results: dict[str, list[Value]] = {name: [None] * len(self.points) for name in outputs}
        self.has_fired = {name: np.zeros(len(self.points), bool) for name in outputs}

    def record_point(self, index: int) -> None:
        """Record the step of the point at `index`, with its longhand and notes."""
        self._start_step(index)
        strengths, outputs = self.controller.infer(self.recorder.record_value, self.points[index])
        self.controller.add_notes(self.recorder, strengths)
        self._store_results(index, strengths, outputs)

    def record_in_bulk(self, columns: Mapping[str, Array]) -> None:
        """Evaluate all points in batches of floats, and record only the selected steps."""
        batch_records: list[tuple[Quantity, Value]] = []
        to_precomputed = functools.cache(_to_precomputed)

        def record_batch(quantity: Quantity, *operands: Value) -> Value:
            value = quantity.equation(*operands)
            if not quantity.is_given:
                value = _round_batch(value, self.recorder)
            batch_records.append((quantity, value))
            return value

        rows = self.recorder.step_selection.select_rows(len(self.points))
        pending_indexes = deque(row - 1 for row in rows)
        recorded_count = 0
        for start, strengths, outputs in self.controller.infer_batches(columns, record_batch):
            end = start + strengths.shape[1]
            output_lists = {name: _to_list(column) for name, column in outputs.items()}
            self._store_results(slice(start, end), strengths, output_lists)
            while pending_indexes and pending_indexes[0] < end:
                index = pending_indexes.popleft()
                recorded_count += 1
                if recorded_count <= MAX_INDIVIDUAL_POINTS:
                    self.record_point(index)
                    continue
                self._start_step(index)
                for quantity, value in batch_records:
                    point_value = _select_point(value, index - start)
                    self.recorder.record_value(to_precomputed(quantity), point_value)
            batch_records.clear()
        self._add_undefined_output_notes()

    def record_answer(self) -> None:
        """Record each output, and note the points at which no rule fires."""
        recorder = self.recorder
        recorder.skip_to_row(len(self.points) + 1)
        recorder.start_answer()
        for name, values in self.results.items():
            variable = self.controller.system.variables.get(name)
            default = variable.default if variable else None
            unfired_indexes = np.flatnonzero(self._mask_undefined(name) & ~self.has_fired[name])
            for index in unfired_indexes:
                values[index] = default
            quantity = Quantity((name,), build_named_symbol(name))
            recorder.record_value(quantity, values if self.points.is_list else values[0])
            if not unfired_indexes.size or not self.controller.can_have_value(name):
                continue
            outcome = "has no value" if default is None else "takes its default value"
            if self.points.is_list:
                count = format_count(unfired_indexes.size, "point")
                recorder.add_note(f"No rule fires at {count}, so {name} {outcome} there.")
            else:
                recorder.add_note(f"No rule fires, so {name} {outcome}.")

    def _start_step(self, index: int) -> None:
        self.recorder.skip_to_row(index + 1)
        self.recorder.start_step()

    def _store_results(
        self, index: int | slice, strengths: Array, outputs: Mapping[str, Value]
    ) -> None:
        rule_indexes = self.controller.system.rule_indexes
        for name, value in outputs.items():
            self.results[name][index] = value
            self.has_fired[name][index] = (strengths[rule_indexes[name]] != 0).any(axis=0)

    def _add_undefined_output_notes(self) -> None:
        """Recompute one point where rules fire but give no value, since batches add no notes."""
        for name, has_fired in self.has_fired.items():
            indexes = np.flatnonzero(self._mask_undefined(name) & has_fired)
            if indexes.size:
                point = self.points[int(indexes[0])]
                strengths, _ = self.controller.infer(evaluate_unrecorded, point)
                self.controller.add_notes(self.recorder, strengths)

    def _mask_undefined(self, output: str) -> Array:
        return np.array([value is None for value in self.results[output]])


def _to_precomputed(quantity: Quantity) -> Quantity:
    """Return a copy of `quantity` that records its operand as it is, with no longhand."""
    return dataclasses.replace(quantity, equation=identity, explain=None)


def _round_batch(value: Value, recorder: Recorder) -> Value:
    if recorder.decimals is None:
        return value
    if isinstance(value, dict):
        return {name: _round_batch(item, recorder) for name, item in value.items()}
    return round_floats(value, recorder.decimals, recorder.truncate)


def _to_list(values: Array) -> Value:
    """Convert an array to Python floats, with None for NaN."""
    is_undefined = np.isnan(values)
    if is_undefined.any():
        values = np.where(is_undefined, np.array(None), values)
    return values.tolist()


def _select_point(value: Value, index: int) -> Value:
    if isinstance(value, dict):
        return {name: _select_point(item, index) for name, item in value.items()}
    return _to_list(value[..., index])

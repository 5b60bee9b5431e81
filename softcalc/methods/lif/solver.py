"""The leaky integrate-and-fire neuron: in discrete time, or as a circuit by Euler steps."""

import math
from collections.abc import Sequence

import numpy as np

from softcalc.core.number_list_type import NUMBER_LIST
from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.lif.circuit import (
    RHEOBASE,
    Circuit,
    build_circuit,
    record_closed_form,
    require_below_threshold,
)
from softcalc.methods.lif.model import LifProblem
from softcalc.numeric.functions import dot, elementwise, piecewise
from softcalc.numeric.numbers import ZERO, Array, Value, to_floats


@immutable
class LifState:
    """The resolved constants. `reset` is a potential, or None if the threshold is subtracted."""

    circuit: Circuit | None
    initial_potential: Value
    reset: Value


def compute_potential(v: Value, decay: Value, current: Value) -> Value:
    """Return the potential after one discrete step."""
    return decay * v + current


def compute_euler_step(
    v: Value, dt: Value, tau: Value, rest: Value, resistance: Value, current: Value
) -> Value:
    """Return the circuit's potential after one Euler step."""
    return v + dt / tau * (resistance * current - (v - rest))


@elementwise
def detect_spike_inclusive(v: Value, threshold: Value) -> Value:
    """Return 1 if the potential is at least the threshold, and otherwise 0."""
    return piecewise((v >= threshold, 1), otherwise=0)


@elementwise
def detect_spike_exclusive(v: Value, threshold: Value) -> Value:
    """Return 1 if the potential is above the threshold, and otherwise 0."""
    return piecewise((v > threshold, 1), otherwise=0)


def subtract_threshold(v: Value, threshold: Value) -> Value:
    """Return the potential after a reset by subtraction."""
    return v - threshold


def reset_potential(v: Value, reset: Value) -> Value:
    """Return the potential after a reset to a fixed value."""
    return reset


_OLD = 'v"(old)"'
GIVEN_CURRENT = Quantity("current", "I", is_given=True)
INPUT_SPIKES = Quantity("x", "x", is_given=True)
WEIGHTED_CURRENT = Quantity("current", "I", dot, "w x")
POTENTIAL = Quantity("potential", "v", compute_potential, (_OLD, "β", "I"))
EULER_POTENTIAL = Quantity(
    "potential", "v", compute_euler_step, (_OLD, "Δt", "τ", "V_rest", "R", "I")
)
HELD_POTENTIAL = Quantity("potential", "v")
SPIKE_QUANTITIES = {
    "high": Quantity("spike", "s", detect_spike_inclusive, "v θ", DISCRETE),
    "low": Quantity("spike", "s", detect_spike_exclusive, "v θ", DISCRETE),
}
SUBTRACTED_POTENTIAL = Quantity("after_reset", 'v"(reset)"', subtract_threshold, "v θ")
RESET_POTENTIAL = Quantity("after_reset", 'v"(reset)"', reset_potential)
SPIKES = Quantity("spikes", '"spikes"', tuple, value_type=NUMBER_LIST)


def solve(problem: LifProblem, recorder: Recorder) -> LifState:
    """Record a step per time step, and for a circuit also its closed-form results."""
    state = _resolve_constants(problem, recorder)
    if state.circuit is None or problem.dt is not None:
        spike_steps = _Simulation(problem, recorder, state).run()
        recorder.start_answer()
        recorder.record_value(SPIKES, spike_steps)
    elif problem.current is not None and len(problem.current) > 1:
        raise InputError("is needed for a `current` that changes from step to step.", "dt")
    if state.circuit is not None:
        _record_circuit_results(problem, recorder, state.circuit, state)
    return state


def _resolve_constants(problem: LifProblem, recorder: Recorder) -> LifState:
    circuit = None if problem.tau is None else build_circuit(problem, recorder)
    rest = circuit.rest if circuit else ZERO
    potential = recorder.resolve_key(problem, "potential", rest, "the potential starts at rest")
    default_reset = circuit.rest if circuit else "zero"
    reset = recorder.resolve_key(problem, "reset", default_reset, "a spike resets it to rest")
    if reset == "subtract":
        return LifState(circuit, potential, None)
    reset = ZERO if reset == "zero" else reset
    require_below_threshold(reset, problem.threshold, "reset")
    return LifState(circuit, potential, reset)


def _record_circuit_results(
    problem: LifProblem, recorder: Recorder, circuit: Circuit, state: LifState
) -> None:
    threshold, current = problem.threshold, problem.current
    recorder.record_value(RHEOBASE, threshold, circuit.rest, circuit.resistance)
    if current is None or len(current) > 1:
        return
    # In continuous time a spike occurs exactly at the threshold, so subtracting it leaves 0.
    reset = ZERO if state.reset is None else state.reset
    require_below_threshold(state.initial_potential, threshold, "potential")
    require_below_threshold(reset, threshold, "reset")
    record_closed_form(recorder, circuit, current[0], threshold, state.initial_potential, reset)


class _Simulation:
    """Steps the neuron through its input."""

    def __init__(self, problem: LifProblem, recorder: Recorder, state: LifState) -> None:
        self.recorder = recorder
        self.state = state
        self.threshold = problem.threshold
        self.weights = None if problem.inputs is None else problem.weights
        self.inputs = _list_step_inputs(problem, recorder)
        self.step_count = _count_steps(problem, self.inputs)
        at_threshold = recorder.resolve_key(problem, "at_threshold", meaning="a spike at v = θ")
        self.spike_quantity = SPIKE_QUANTITIES[at_threshold]
        self.refractory_steps = 0
        self.constants: Sequence[Value]
        if circuit := state.circuit:
            self.potential_quantity = EULER_POTENTIAL
            self.constants = (problem.dt, circuit.tau, circuit.rest, circuit.resistance)
            self.refractory_steps = math.ceil(circuit.refractory / problem.dt)
            if problem.dt > circuit.tau:
                recorder.add_warning("`dt` is above `tau`, so the Euler steps overshoot.")
        else:
            self.potential_quantity = POTENTIAL
            self.constants = (recorder.resolve_key(problem, "decay", meaning="no leak"),)

    def run(self) -> list[int]:
        """Record every step, and return the numbers of those with a spike."""
        recorder = self.recorder
        recorder.expect_steps(self.step_count, "iterations")
        v = self.state.initial_potential
        spike_steps: list[int] = []
        with recorder.stop_on_divergence():
            while not recorder.should_stop(at_limit=recorder.step_count >= self.step_count):
                recorder.start_step()
                if recorder.switched_to_floats:
                    v = to_floats(v)
                    self._convert_to_floats()
                current = self._record_current()
                if spike_steps and recorder.step_count - spike_steps[-1] <= self.refractory_steps:
                    v = recorder.record_value(HELD_POTENTIAL, v)
                else:
                    v = recorder.record_value(self.potential_quantity, v, *self.constants, current)
                if recorder.record_value(self.spike_quantity, v, self.threshold):
                    spike_steps.append(recorder.step_count)
                    v = self._record_reset(v)
        return spike_steps

    def _convert_to_floats(self) -> None:
        self.constants = to_floats(self.constants)
        self.inputs = to_floats(self.inputs)
        self.weights = to_floats(self.weights)
        self.threshold = to_floats(self.threshold)

    def _record_current(self) -> Value:
        index = 0 if len(self.inputs) == 1 else self.recorder.step_count - 1
        if self.weights is None:
            return self.recorder.record_value(GIVEN_CURRENT, self.inputs[index])
        x = self.recorder.record_value(INPUT_SPIKES, self.inputs[index])
        return self.recorder.record_value(WEIGHTED_CURRENT, self.weights, x)

    def _record_reset(self, v: Value) -> Value:
        """Reset the potential, unrecorded: a cell in only some rows would reveal the spikes."""
        self.recorder.pause_recording()
        if self.state.reset is None:
            return self.recorder.record_value(SUBTRACTED_POTENTIAL, v, self.threshold)
        return self.recorder.record_value(RESET_POTENTIAL, v, self.state.reset)


def _list_step_inputs(problem: LifProblem, recorder: Recorder) -> Array:
    """Return each step's current, or each step's vector of input spikes."""
    if problem.inputs is None:
        if problem.current is None:
            raise InputError(
                "is needed; or give spike trains as `inputs`, with `weights`.", "current"
            )
        return problem.current
    if problem.current is not None:
        raise InputError("conflicts with `inputs`. Give one of the two.", "current")
    if problem.weights is None:
        raise InputError("is needed with `inputs`: give one for each spike train.", "weights")
    trains = problem.inputs
    default_layout = "rows" if len(trains) == len(problem.weights) else "columns"
    meaning = f"a spike train is a {default_layout.removesuffix('s')} of inputs"
    if recorder.resolve_key(problem, "layout", default_layout, meaning) == "rows":
        trains = np.transpose(trains)
    if trains.shape[1] != len(problem.weights):
        train_count = format_count(len(problem.inputs), "spike train")
        raise InputError(f"has {len(problem.weights)} values for {train_count}.", "weights")
    return trains


def _count_steps(problem: LifProblem, inputs: Array) -> int:
    iterations = problem.iterations
    if len(inputs) == 1 and inputs.ndim == 1:
        if iterations is None:
            raise InputError(
                "is needed with a constant `current`: say how many steps.", "iterations"
            )
        return iterations
    if iterations is not None and iterations > len(inputs):
        message = f"is {iterations:,}, but the input has only {format_count(len(inputs), 'step')}."
        raise InputError(message, "iterations")
    return iterations or len(inputs)

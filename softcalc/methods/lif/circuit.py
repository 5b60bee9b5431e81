"""The RC circuit τ·dV/dt = -(V - rest) + R·I in closed form (Dayan and Abbott, section 5.4)."""

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.lif.model import LifProblem
from softcalc.numeric.functions import ln
from softcalc.numeric.numbers import ZERO, Value

_NO_SPIKE = "The current does not exceed the rheobase, so the neuron never spikes."


@immutable
class Circuit:
    """The constants of the circuit."""

    tau: Value
    resistance: Value
    rest: Value
    refractory: Value


def compute_rheobase(threshold: Value, rest: Value, resistance: Value) -> Value:
    """Return the constant current above which the neuron spikes."""
    return (threshold - rest) / resistance


def compute_steady_state(rest: Value, resistance: Value, current: Value) -> Value:
    """Return the potential that a constant current would approach without a threshold."""
    return rest + resistance * current


def compute_rise_time(tau: Value, steady_state: Value, start: Value, threshold: Value) -> Value:
    """Return the time that the potential takes from `start` to the threshold."""
    return tau * ln((steady_state - start) / (steady_state - threshold))


def compute_firing_rate(refractory: Value, rise_time: Value) -> Value:
    """Return the number of spikes per unit of time."""
    return 1 / (refractory + rise_time)


RHEOBASE = Quantity("rheobase", "I_min", compute_rheobase, "θ V_rest R")
STEADY_STATE = Quantity("steady_state", "V_∞", compute_steady_state, "V_rest R I")
TIME_TO_SPIKE = Quantity("time_to_spike", "T", compute_rise_time, "τ V_∞ V_0 θ")
TIME_FROM_RESET = Quantity("time_from_reset", "T_reset", compute_rise_time, "τ V_∞ V_reset θ")
FIRING_RATE = Quantity("firing_rate", "f", compute_firing_rate, "t_ref T")
FIRING_RATE_FROM_RESET = Quantity("firing_rate", "f", compute_firing_rate, "t_ref T_reset")
NO_TIME_TO_SPIKE = Quantity("time_to_spike", "T", null_reason=_NO_SPIKE)
ZERO_FIRING_RATE = Quantity("firing_rate", "f")


def build_circuit(problem: LifProblem, recorder: Recorder) -> Circuit:
    """Resolve the circuit's keys, or raise InputError if the neuron would spike at rest."""
    circuit = Circuit(
        problem.tau,
        recorder.resolve_key(problem, "resistance", meaning="a resistance of 1"),
        recorder.resolve_key(problem, "rest", meaning="a resting potential of 0"),
        recorder.resolve_key(problem, "refractory", meaning="no refractory period"),
    )
    require_below_threshold(circuit.rest, problem.threshold, "rest")
    return circuit


def require_below_threshold(potential: Value, threshold: Value, key: str) -> None:
    """Raise InputError for `key` unless `potential` is below `threshold`."""
    if potential >= threshold:
        message = f"is {float(potential):g}, but must be below `threshold`, {float(threshold):g}."
        raise InputError(message, key)


def record_closed_form(
    recorder: Recorder,
    circuit: Circuit,
    current: Value,
    threshold: Value,
    start: Value,
    reset: Value,
) -> None:
    """Record the time to the first spike and the firing rate under a constant current."""
    steady_state = recorder.record_value(STEADY_STATE, circuit.rest, circuit.resistance, current)
    if steady_state <= threshold:
        recorder.record_value(NO_TIME_TO_SPIKE, None)
        recorder.record_value(ZERO_FIRING_RATE, ZERO)
        return
    rise_time = recorder.record_value(TIME_TO_SPIKE, circuit.tau, steady_state, start, threshold)
    firing_rate = FIRING_RATE
    if reset != start:
        firing_rate = FIRING_RATE_FROM_RESET
        rise_time = recorder.record_value(
            TIME_FROM_RESET, circuit.tau, steady_state, reset, threshold
        )
    if rise_time + circuit.refractory == 0:
        message = "is so large that the time between spikes rounds to 0. Use a smaller one."
        raise InputError(message, "current")
    recorder.record_value(firing_rate, circuit.refractory, rise_time)

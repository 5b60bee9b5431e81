"""The dynamics of a Hopfield network: its equations, and recall from one probe."""

from dataclasses import dataclass

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.immutable import immutable
from softcalc.methods.hopfield.model import HopfieldProblem
from softcalc.neural.associative.recall import get_state_equation, should_stop_recall
from softcalc.neural.associative.storage import MemoryWeights
from softcalc.numeric.numbers import HALF, Array, Value

DEFAULT_MAX_SWEEPS = 1_000
# The energy costs a pass over all the weights, so a larger network records it only at the end.
MAX_UNITS_WITH_STEP_ENERGY = 100


def compute_net_input(s: Array, w: Array, scale: Value, external: Value) -> Value:
    """Return the net input of one unit, or of every unit if `w` is the whole matrix."""
    return scale * (w @ s) + external


def compute_energy(s: Array, w: Array, scale: Value, external: Array, thresholds: Array) -> Value:
    """Return E = -½·s·W·sᵀ - Σx·s + Σθ·s, where W is `scale` times `w` and x is `external`."""
    return -HALF * scale * (s @ (w @ s)) - external @ s + thresholds @ s


def update_states(
    s: Array, index: int | slice, net: Value, threshold: Value, compute_state: Equation
) -> Array:
    """Return a copy of `s` in which the units at `index` have their next state."""
    result = s.copy()
    result[index] = compute_state(net, s[index], threshold)
    return result


NET_INPUT = Quantity("net", "net", compute_net_input)
STATES = Quantity("state", "s", update_states, value_type=DISCRETE)
ENERGY = Quantity("energy", "E", compute_energy)
KNOWN_ENERGY = Quantity("energy", "E")


@dataclass
class RecallResult:
    """The final states for a probe. `period` is the length of a limit cycle in sweeps, or 0."""

    probe: Array
    states: Array
    has_converged: bool = False
    period: int = 0


@immutable
class HopfieldNetwork:
    """A network. `order` has the unit numbers of one sweep; none for synchronous updates."""

    problem: HopfieldProblem
    weights: MemoryWeights
    thresholds: Array
    off_state: int
    order: list[int]

    @property
    def unit_count(self) -> int:
        """The number of units."""
        return len(self.weights.matrix)

    def get_external_input(self, probe: Array) -> Array:
        """Return the term added to the net inputs: `probe` with `external_input`, or else zeros."""
        return probe * int(self.problem.external_input)

    def compute_energy(self, states: Array, probe: Array) -> Value:
        """Return the energy of `states` during recall from `probe`."""
        external = self.get_external_input(probe)
        return compute_energy(
            states, self.weights.unscaled, self.weights.scale, external, self.thresholds
        )

    def recall(
        self, recorder: Recorder, probe: Array, labels: dict[str, int], is_extendable: bool
    ) -> RecallResult:
        """Record sweeps from `probe` until convergence, a limit cycle or the step limit."""
        iterations = self.problem.iterations
        last_step = recorder.step_count + (iterations or DEFAULT_MAX_SWEEPS * self.unit_count)
        updater = _UnitUpdater(self, recorder, probe)
        result = RecallResult(probe, probe)
        first_sweep_by_states = {tuple(probe): 0}
        sweep = 0
        while True:
            sweep += 1
            has_changed = False
            for position, unit_number in enumerate(self.order or [None]):
                is_mid_sweep_limit = position > 0 and recorder.step_count >= last_step
                if is_mid_sweep_limit and should_stop_recall(recorder, is_extendable, True, False):
                    return result
                recorder.start_step({**labels, "sweep": sweep, "unit": unit_number})
                has_changed |= updater.record_update(result, unit_number)
            result.has_converged = not has_changed
            if has_changed and not result.period:
                first_sweep = first_sweep_by_states.setdefault(tuple(result.states), sweep)
                result.period = sweep - first_sweep
            is_finished = result.has_converged or (result.period > 0 and not iterations)
            at_limit = recorder.step_count >= last_step
            if should_stop_recall(recorder, is_extendable, at_limit, is_finished):
                return result


class _UnitUpdater:
    """Records the values of each step for one probe, reusing the energy while no state changes."""

    def __init__(self, network: HopfieldNetwork, recorder: Recorder, probe: Array) -> None:
        self.record_value = recorder.record_value
        self.weights = network.weights
        self.thresholds = network.thresholds
        self.external = network.get_external_input(probe)
        self.compute_state = get_state_equation(network.off_state, network.problem.at_threshold)
        self.energy: Value = None

    def record_update(self, result: RecallResult, unit_number: int | None) -> bool:
        """Update one unit in `result`, or all for None, and return whether any state changed."""
        index = slice(None) if unit_number is None else unit_number - 1
        w, scale = self.weights.unscaled, self.weights.scale
        previous = result.states
        net = self.record_value(NET_INPUT, previous, w[index], scale, self.external[index])
        result.states = self.record_value(
            STATES, previous, index, net, self.thresholds[index], self.compute_state
        )
        has_changed = bool((result.states != previous).any())
        if len(w) > MAX_UNITS_WITH_STEP_ENERGY:
            return has_changed
        if has_changed or self.energy is None:
            self.energy = self.record_value(
                ENERGY, result.states, w, scale, self.external, self.thresholds
            )
        else:
            self.energy = self.record_value(KNOWN_ENERGY, self.energy)
        return has_changed

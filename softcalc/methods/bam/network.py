"""The dynamics of a bidirectional associative memory: alternating passes between two layers."""

from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.immutable import immutable
from softcalc.methods.bam.model import BamProblem
from softcalc.neural.associative.recall import get_state_equation, should_stop_recall
from softcalc.neural.associative.storage import MemoryWeights
from softcalc.numeric.numbers import Array, Value

# The layers, as indexes into every sequence that has one item per layer.
X_LAYER, Y_LAYER = 0, 1
LAYERS = (X_LAYER, Y_LAYER)
# The direction of the pass that updates each layer.
DIRECTIONS = ("backward", "forward")


def get_other_layer(layer: int) -> int:
    """Return the index of the opposite layer."""
    return 1 - layer


def compute_net_inputs(s: Array, w: Array, scale: Value) -> Array:
    """Return the net inputs that the states `s` give the other layer; `w` has a row per state."""
    return scale * (s @ w)


NET_INPUTS = Quantity("net", "net", compute_net_inputs)


class Probe(NamedTuple):
    """The initial states of one layer, and those of the other layer if they are not all 0."""

    layer: int
    states: Array
    other_states: Array | None = None


@immutable
class RecallResult:
    """A probe, and the final states of both layers."""

    probe: Probe
    states: list[Array]

    @property
    def output(self) -> Array:
        """The final states of the layer opposite the probe."""
        return self.states[get_other_layer(self.probe.layer)]


@immutable
class BamNetwork:
    """The weights, with a row for each unit of the X layer, and each layer's off state."""

    problem: BamProblem
    weights: MemoryWeights
    off_states: list[int]

    def recall(
        self, recorder: Recorder, probe: Probe, labels: dict[str, int], is_extendable: bool
    ) -> RecallResult:
        """Record alternating passes until one changes no state, or `passes` is reached."""
        problem, w = self.problem, self.weights.unscaled
        incoming_weights = (w.T, w)
        states: list[Array] = [np.zeros(size, dtype=object) for size in w.shape]
        states[probe.layer] = probe.states
        if probe.other_states is not None:
            states[get_other_layer(probe.layer)] = probe.other_states
        layer = probe.layer
        pass_count = 0
        while True:
            source, layer = layer, get_other_layer(layer)
            pass_count += 1
            recorder.start_step({**labels, "direction": DIRECTIONS[layer]})
            net_inputs = recorder.record_value(
                NET_INPUTS, states[source], incoming_weights[layer], self.weights.scale
            )
            equation = get_state_equation(self.off_states[layer], problem.at_threshold)
            quantity = Quantity("state", "s", equation, value_type=DISCRETE)
            previous = states[layer]
            states[layer] = recorder.record_value(quantity, net_inputs, previous, problem.threshold)
            # The first pass cannot show convergence, as the probe's own layer is not yet updated.
            has_converged = pass_count > 1 and bool((states[layer] == previous).all())
            at_limit = problem.passes is not None and pass_count >= problem.passes
            if should_stop_recall(recorder, is_extendable, at_limit, has_converged):
                return RecallResult(probe, states)

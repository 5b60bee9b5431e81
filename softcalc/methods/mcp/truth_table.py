"""Evaluating McCulloch-Pitts units on all the patterns at once."""

from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import Equation
from softcalc.immutable import immutable
from softcalc.methods.mcp.network import Network, Unit
from softcalc.neural.separability.linear import list_numbered_names
from softcalc.numeric.functions import sum_values
from softcalc.numeric.numbers import Array, Value


def compute_weighted_sum(w: Value, x: Value) -> Value:
    """Return the net input Σw·x, for one input vector or for each row of `x`."""
    return sum_values(w * x, -1)


class UnitResponse(NamedTuple):
    """A unit's net input for each pattern, and whether it is inhibited there."""

    net_inputs: Array
    is_inhibited: Array


@immutable
class TruthTable:
    """The input patterns and their targets, if any. `limiter` outputs 1 or `off_output`."""

    inputs: Array
    targets: Array | None
    off_output: int
    limiter: Equation

    @property
    def should_fire(self) -> Array:
        """Whether each pattern's target is 1. The table must have targets."""
        assert self.targets is not None
        return self.targets == 1

    @property
    def input_names(self) -> tuple[str, ...]:
        """The names x1, x2, ... of the input columns."""
        return list_numbered_names("x", self.inputs.shape[1])

    def get_input_signals(self) -> dict[str, Array]:
        """Return a new mapping from each input's name to its column."""
        return dict(zip(self.input_names, self.inputs.T, strict=True))

    def compute_response(self, unit: Unit, signals: dict[str, Array]) -> UnitResponse:
        """Return the response of `unit`, whose sources are in `signals`, before its threshold."""
        x = unit.gather_inputs(signals)
        net_inputs = compute_weighted_sum(unit.excitatory_weights, x[:, unit.excitatory])
        return UnitResponse(net_inputs, unit.is_inhibited(x))

    def compute_outputs(self, response: UnitResponse, threshold: Value) -> Array:
        """Return a unit's output for each pattern."""
        outputs = self.limiter(response.net_inputs, threshold)
        return np.where(response.is_inhibited, self.off_output, outputs)

    def compute_signals(self, network: Network) -> dict[str, Array]:
        """Return the column of every input and of every unit's output, by name."""
        signals = self.get_input_signals()
        for unit in network.units:
            response = self.compute_response(unit, signals)
            signals[unit.name] = self.compute_outputs(response, unit.threshold)
        return signals

    def evaluate_network(self, network: Network) -> Array:
        """Return the network's output for each pattern."""
        return self.compute_signals(network)[network.units[-1].name]

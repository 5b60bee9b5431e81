"""Backpropagation: the forward pass, the deltas from the output layer back, then the updates."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from softcalc.core.quantity import Equation, Quantity, Symbol
from softcalc.core.recorder import Recorder
from softcalc.document import inline
from softcalc.errors import InputError, KeyPath, format_count
from softcalc.neural import units
from softcalc.neural.activations import SIGMOIDS, resolve_differentiable_activation
from softcalc.neural.multilayer.layers import Layer, LayerParameters, build_layers
from softcalc.neural.multilayer.loss import SQUARED_ERROR, build_loss_delta, record_cross_entropy
from softcalc.neural.multilayer.model import MultilayerProblem
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.signs import Signs, resolve_signs
from softcalc.neural.training import INPUT, TARGET, Training
from softcalc.neural.units import Rates, mark_as_old
from softcalc.numeric.functions import dot, multiply, outer
from softcalc.numeric.numbers import ONE, Value, to_floats


def compute_change(factor: Value, rate: Value, delta: Value, x: Value) -> Value:
    """Compute Δw = factor·α·δ·x, with a row per unit."""
    return outer(multiply(factor, rate) * delta, x)


def compute_momentum_change(
    factor: Value, rate: Value, delta: Value, x: Value, momentum: Value, previous_change: Value
) -> Value:
    """Compute Δw = factor·α·δ·x + μ·Δw(old)."""
    return compute_change(factor, rate, delta, x) + momentum * previous_change


def build_hidden_delta(derivative: Equation) -> Equation:
    """Build the equation δ = f′·Σδ·w of a hidden layer, from the next layer's δ and w."""
    return lambda next_delta, w, z, net, steepness: (
        derivative(z, net, steepness) * dot(next_delta, w)
    )


def compute_gradient(sign: Value, delta: Value, x: Value) -> Value:
    """Compute ∂E/∂w = ±δ·x, with a row per unit."""
    return multiply(sign, outer(delta, x))


@dataclass
class Network:
    """A network with its initial weights, and the error of each epoch trained so far."""

    patterns: Patterns
    layers: list[Layer]
    rates: Rates
    signs: Signs
    loss: str = "squared"
    has_gradients: bool = False
    epoch_errors: list[Value] = field(default_factory=list)


class _Parameter:
    """One layer's weights or biases during training. `name` is "weights" or "bias"."""

    def __init__(self, problem: MultilayerProblem, network: Network, depth: int, name: str) -> None:
        layer = network.layers[depth]
        self.value: Value = getattr(layer, name)
        self.is_online = problem.update == "online"
        self.factor = network.signs.change_sign * network.rates.factor
        self.momentum = problem.momentum
        self.previous_change: Value = None if self.value is None else self.value * 0
        # In batch mode, the sum of this epoch's changes so far.
        self.change_sum: Value = self.previous_change
        # The attributes that one step passes to the next.
        self.state_attributes = ["value"]
        if self.momentum:
            self.state_attributes.append("previous_change")
        if not self.is_online:
            self.state_attributes.append("change_sum")

        operands: tuple[Symbol, ...]
        if name == "bias":
            self.rate = network.rates.bias_rate
            operands = ("_", units.get_bias_rate_symbol(problem), layer.symbols.delta, "_")
        else:
            self.rate = network.rates.rate
            operands = ("_", "α", layer.symbols.delta, layer.symbols.input)
        symbol = getattr(layer.symbols, name)
        self.gradient_quantity = None
        self.gradient_sign = network.signs.gradient_sign
        if network.has_gradients:
            gradient_symbol = _add_prefix("∂E/∂", symbol)
            self.gradient_quantity = Quantity(
                ("gradients", depth, name), gradient_symbol, compute_gradient, ("_", *operands[2:])
            )
            # The change is then computed from the gradient, which takes the position of δ·x.
            operands = (*operands[:2], gradient_symbol, "_")
            self.factor *= self.gradient_sign
        change_symbol = _add_prefix("Δ", symbol)
        change_key = ("changes", depth, name)
        self.change_quantity = Quantity(change_key, change_symbol, compute_change, operands)
        momentum_operands = (*operands, "μ", mark_as_old(change_symbol))
        self.momentum_quantity = Quantity(
            change_key, change_symbol, compute_momentum_change, momentum_operands
        )
        value_key = ("layers", depth, name)
        applied_symbol = change_symbol if self.is_online else _add_prefix("ΣΔ", symbol)
        self.updated_quantity = Quantity(
            value_key, symbol, network.signs.apply_change, (mark_as_old(symbol), applied_symbol)
        )
        self.unchanged_quantity = Quantity(value_key, symbol, null_reason=units.NO_BIAS_REASON)

    def convert_to_floats(self) -> None:
        """Convert the state and the constants to floats."""
        for name in (*self.state_attributes, "factor", "rate", "momentum"):
            setattr(self, name, to_floats(getattr(self, name)))
        # NumPy multiplies by a zero-dimensional array much faster than by a scalar.
        self.rate = np.asarray(self.rate)

    def update(self, record: Equation, delta: Value, x: Value, should_apply: bool) -> None:
        """Record the change. Apply it if `should_apply`; otherwise add it to the batch's sum."""
        if self.value is None:
            record(self.unchanged_quantity, None)
            return
        if self.gradient_quantity:
            delta, x = record(self.gradient_quantity, self.gradient_sign, delta, x), 1
        if should_apply and self.momentum:
            momentum_operands = (self.momentum, self.previous_change)
            change = record(
                self.momentum_quantity, self.factor, self.rate, delta, x, *momentum_operands
            )
        else:
            change = record(self.change_quantity, self.factor, self.rate, delta, x)
        if not should_apply:
            self.value = record(self.unchanged_quantity, self.value)
            self.change_sum = self.change_sum + change
            return
        if not self.is_online:
            change = self.change_sum + change
            self.change_sum = self.change_sum * 0
        self.value = record(self.updated_quantity, self.value, change)
        self.previous_change = change


class _NetworkLearner:
    """A network in training, which processes one pattern per step."""

    def __init__(self, problem: MultilayerProblem, network: Network, recorder: Recorder) -> None:
        self.record = recorder.record_value
        self.layers = network.layers
        self.is_squared_loss = network.loss == "squared"
        depths = range(len(self.layers))
        self.weights = [_Parameter(problem, network, depth, "weights") for depth in depths]
        self.biases = [_Parameter(problem, network, depth, "bias") for depth in depths]
        self.parameters = [
            parameter for parameter in self.weights + self.biases if parameter.value is not None
        ]
        self.delta_quantities = [_build_delta_quantity(problem, network, depth) for depth in depths]
        has_sigmoid = any(layer.activation.name in SIGMOIDS for layer in self.layers)
        self.steepness = problem.steepness if has_sigmoid else ONE
        self.bias_input = network.rates.bias_input
        self.is_online = problem.update == "online"

    @property
    def state(self) -> list[Value]:
        """The state attributes of every parameter, in a fixed order."""
        return [
            getattr(parameter, name)
            for parameter in self.parameters
            for name in parameter.state_attributes
        ]

    @state.setter
    def state(self, values: list[Value]) -> None:
        """Assign `values` in the order of the getter."""
        remaining_values = iter(values)
        for parameter in self.parameters:
            for name in parameter.state_attributes:
                setattr(parameter, name, next(remaining_values))

    def convert_to_floats(self) -> None:
        """Convert the state and the constants to floats."""
        self.bias_input = to_floats(self.bias_input)
        self.steepness = to_floats(self.steepness)
        for parameter in self.parameters:
            parameter.convert_to_floats()

    def train_step(self, x: Value, t: Value, ends_epoch: bool) -> Value:
        """Record the forward pass, the deltas and the updates; return the pattern's error."""
        record = self.record
        steepness = self.steepness
        depths = range(len(self.layers))
        y = record(INPUT, x)
        t = record(TARGET, t)
        nets = []
        # signals[depth] is a layer's input, and signals[depth + 1] is its output.
        signals = [y]
        for depth, layer in enumerate(self.layers):
            b = self.biases[depth].value
            if b is None:
                b = 0
            net = record(layer.net_quantity, y, self.weights[depth].value, b, self.bias_input)
            y = record(layer.output_quantity, net, steepness)
            nets.append(net)
            signals.append(y)
        if self.is_squared_loss:
            error = record(SQUARED_ERROR, t, y)
        else:
            error = record_cross_entropy(record, self.layers[-1], t, y, net, steepness)

        delta = record(self.delta_quantities[-1], t, y, net, steepness)
        deltas = [delta]
        for depth in reversed(depths[:-1]):
            w = self.weights[depth + 1].value
            z = signals[depth + 1]
            delta = record(self.delta_quantities[depth], delta, w, z, nets[depth], steepness)
            deltas.insert(0, delta)

        should_apply = self.is_online or ends_epoch
        for depth in depths:
            self.weights[depth].update(record, deltas[depth], signals[depth], should_apply)
            self.biases[depth].update(record, deltas[depth], self.bias_input, should_apply)
        return error


@functools.cache
def _add_prefix(prefix: str, symbol: Symbol) -> Callable[[KeyPath], inline.Math]:
    return lambda index: inline.concatenate_math(
        [inline.Name(prefix), inline.format_symbol(symbol, index)]
    )


def _build_delta_quantity(problem: MultilayerProblem, network: Network, depth: int) -> Quantity:
    layers = network.layers
    symbols = layers[depth].symbols
    activation = layers[depth].activation
    operands: tuple[Symbol, ...]
    if depth == len(layers) - 1:
        equation = build_loss_delta(network.loss, layers[depth], network.signs.compute_error)
        operands = ("t",)
    else:
        equation = build_hidden_delta(activation.derivative)
        next_symbols = layers[depth + 1].symbols
        operands = (next_symbols.delta, next_symbols.weights)
    operands += (symbols.out, symbols.net, activation.get_parameter_symbol(problem))
    return Quantity(("delta", depth), symbols.delta, equation, operands)


def build_network(problem: MultilayerProblem, recorder: Recorder, patterns: Patterns) -> Network:
    """Build the network; raise InputError unless it has an output unit per target column."""
    layers = build_layers(
        problem,
        problem.layers,
        recorder,
        patterns.width,
        lambda name: resolve_differentiable_activation(name, problem, recorder),
    )
    assert patterns.targets is not None
    output_count = len(layers[-1].weights)
    target_count = patterns.targets.shape[1]
    if output_count != target_count:
        raise InputError(
            f"has {format_count(output_count, 'unit')}, but each pattern has "
            f"{format_count(target_count, 'target')}. The last layer is the output layer.",
            ("layers", len(layers) - 1),
        )
    units.report_unreachable_targets(layers[-1].activation, patterns, recorder)
    if layers[0].bias is not None:
        units.report_constant_input(patterns, recorder)
    if len(layers) > 2 and problem.layers[0].units == patterns.width:
        recorder.add_note(
            f"The first of `layers` is read as a hidden layer of {patterns.width} units. If it "
            "stands for the inputs, leave it out."
        )
    recorder.resolve_key(problem, "momentum", meaning="no momentum", is_neutral=True)
    has_bias = any(layer.bias is not None for layer in layers)
    rates = units.resolve_rates(problem, recorder, has_bias)
    return Network(patterns, layers, rates, resolve_signs(problem, recorder))


def train_network(
    problem: MultilayerProblem, network: Network, training: Training
) -> list[LayerParameters] | None:
    """Return each layer's trained weights and bias, or None if the run diverges.

    Each epoch's error is appended to `network.epoch_errors`.
    """
    learner = _NetworkLearner(problem, network, training.recorder)
    training.epoch_errors = network.epoch_errors
    activations = [layer.activation for layer in network.layers]
    # The cross-entropy branches on whether an output is saturated.
    is_traceable = learner.is_squared_loss
    training.run(
        learner,
        can_unroll=is_traceable and all(activation.is_smooth for activation in activations),
        can_compile=is_traceable and all(activation.can_compile for activation in activations),
        max_error=problem.max_error,
    )
    if training.recorder.has_diverged:
        return None
    return [(w.value, b.value) for w, b in zip(learner.weights, learner.biases, strict=True)]

"""Training of a single layer by any rule of the form Δw = rate × learning signal × x."""

import functools
from collections.abc import Callable

import numpy as np

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.immutable import immutable
from softcalc.neural import units
from softcalc.neural.classification import record_classification
from softcalc.neural.separability.linear import LINEAR_RELATION
from softcalc.neural.single_layer.layer import Layer
from softcalc.neural.training import (
    EPOCH_ERRORS,
    EPOCHS,
    INPUT,
    TARGET,
    Training,
    record_null_answer,
    report_growing_error,
)
from softcalc.neural.units import BIAS, mark_as_old
from softcalc.numeric.functions import outer, sum_in_order
from softcalc.numeric.numbers import ZERO, Array, Value, to_floats

# A pattern's contribution to the epoch's error, and the operands of the learning signal.
Response = tuple[Value, tuple[Value, ...]]
# Tests an epoch's error and its final weights and bias.
StopCondition = Callable[[Value, Value, Value], bool]

WEIGHTS = Quantity("weights", "w")
# Under `restart`, a printed pattern would reveal whether the previous step had an update.
_COPIED_INPUT = Quantity("x", "x", is_copied=True, is_optional=True)
_COPIED_TARGET = Quantity("t", "t", is_copied=True, is_optional=True)
_NULL_BIAS_CHANGE = Quantity("db", "Δb")
_CORRECT = Quantity("correct", '"correct"', value_type=DISCRETE)
_NULL_CORRECT = Quantity(
    "correct", '"correct"', is_given=True, null_reason="`correct` is null with no targets."
)


@functools.cache
def get_update_quantities(apply_change: Equation, update: str) -> tuple[Quantity, Quantity]:
    """Return the shared quantities of the new weights and the new bias, for the mode `update`."""
    prefix = "Δ" if update == "online" else "ΣΔ"
    return (
        Quantity("weights", "w", apply_change, (mark_as_old("w"), f"{prefix}w")),
        Quantity("bias", "b", apply_change, (mark_as_old("b"), f"{prefix}b")),
    )


def compute_change(factor: Value, rate: Value, x: Value, signal: Value) -> Value:
    """Compute Δw = factor·α·signal·x, with a row per unit."""
    return outer(factor * rate * signal, x)


@immutable
class LearningRule:
    """The parts of a training step that differ between rules.

    record_response:  takes (x, t, w, b, bias_input, activation parameter), and records the
                      layer's response.
    signal_symbols:   the symbols of the learning signal's operands.
    compute_change:   takes (factor, rate, x, *signal); gives Δw, or Δb if x is the bias input.
    bias_rate_symbol: the symbol of the rate in Δb, unless `bias_rate` is stated.
    can_unroll:       whether the step is pure arithmetic, with no branch on a value.
    """

    record_response: Callable[[Value, Value, Value, Value, Value, Value], Response]
    signal_symbols: str
    compute_change: Equation = compute_change
    bias_rate_symbol: str = "α"
    can_unroll: bool = False


@immutable
class SingleLayerState:
    """A completed run. `weights` is None if it diverged; `bias` also if the layer has none."""

    layer: Layer
    rule: LearningRule
    training: Training
    weights: Array | None = None
    bias: Value = None


class _LayerLearner:
    """A layer in training. Its state is w and b and, in batch mode, their summed changes."""

    def __init__(self, layer: Layer, rule: LearningRule, training: Training) -> None:
        self.layer = layer
        self.record_response = rule.record_response
        self.record = training.recorder.record_value
        self.input, self.target = INPUT, TARGET
        if training.restarts_on_error:
            self.input, self.target = _COPIED_INPUT, _COPIED_TARGET
        self.is_online = layer.problem.update == "online"
        self.has_bias = layer.has_bias
        # Unrolled rows cannot be snapped, and the result must not depend on which are unrolled.
        self.should_snap = bool(layer.denominator) and not rule.can_unroll
        bias_rate = units.get_bias_rate_symbol(layer.problem, rule.bias_rate_symbol)
        signal = rule.signal_symbols
        self.weight_change = Quantity("dw", "Δw", rule.compute_change, f"_ α x {signal}")
        self.bias_change = Quantity("db", "Δb", rule.compute_change, f"_ {bias_rate} _ {signal}")
        self.new_weights, self.new_bias = get_update_quantities(
            layer.signs.apply_change, layer.problem.update
        )
        rates = layer.rates
        factor = layer.signs.change_sign * rates.factor
        parameter = layer.activation.get_parameter(layer.problem)
        self.constants = (factor, rates.rate, rates.bias_rate, rates.bias_input, parameter)
        b = layer.initial_bias if layer.has_bias else ZERO
        self.state = [layer.initial_weights, b]
        if not self.is_online:
            self.state += [np.zeros_like(layer.initial_weights), b * 0]

    def convert_to_floats(self) -> None:
        """Convert the state and the constants to floats."""
        self.state = to_floats(self.state)
        self.constants = to_floats(self.constants)

    def train_step(self, x: Value, t: Value, ends_epoch: bool) -> Value:
        """Record the response, the changes and the new weights; return the pattern's error."""
        record = self.record
        w, b, *change_sums = self.state
        factor, rate, bias_rate, bias_input, parameter = self.constants
        x = record(self.input, x)
        if t is not None:
            t = record(self.target, t)
        error, signal = self.record_response(x, t, w, b, bias_input, parameter)
        dw = record(self.weight_change, factor, rate, x, *signal)
        db = 0
        if self.has_bias:
            db = record(self.bias_change, factor, bias_rate, bias_input, *signal)
        if self.is_online:
            w = record(self.new_weights, w, dw)
            if self.has_bias:
                b = record(self.new_bias, b, db)
        else:
            w, b, *change_sums = self._update_batch(dw, db, ends_epoch)
        if not self.has_bias:
            record(_NULL_BIAS_CHANGE, None)
            record(BIAS, None)
        if ends_epoch and self.should_snap:
            w = self.layer.snap_to_denominator(w)
            b = self.layer.snap_to_denominator(b)
        self.state = [w, b, *change_sums]
        return sum_in_order(error)

    def _update_batch(self, dw: Value, db: Value, ends_epoch: bool) -> list[Value]:
        """Accumulate the changes, apply them if the epoch ends, and return the new state."""
        w, b, dw_sum, db_sum = self.state
        if ends_epoch:
            w = self.record(self.new_weights, w, dw_sum + dw)
            if self.has_bias:
                b = self.record(self.new_bias, b, db_sum + db)
            return [w, b, w * 0, b * 0]
        change_sums = [dw_sum + dw, db_sum + db]
        w = self.record(WEIGHTS, w)
        if self.has_bias:
            b = self.record(BIAS, b)
        return [w, b, *change_sums]


def train_layer(
    layer: Layer,
    rule: LearningRule,
    training: Training,
    max_error: Value | None = None,
    stop_condition: StopCondition | None = None,
) -> SingleLayerState:
    """Train until the limit, or an epoch's error is below `max_error` or meets `stop_condition`."""
    learner = _LayerLearner(layer, rule, training)
    if stop_condition is None:
        training.run(learner, rule.can_unroll, max_error)
    else:
        training.run(
            learner,
            max_error=max_error,
            stop_condition=lambda error: stop_condition(error, *learner.state[:2]),
        )
    if training.recorder.has_diverged:
        return SingleLayerState(layer, rule, training)
    w, b = layer.remove_rounding_error(*learner.state[:2])
    return SingleLayerState(layer, rule, training, w, b if layer.has_bias else None)


def record_answer(state: SingleLayerState, recorder: Recorder, is_classifier: bool = True) -> None:
    """Record the final weights and outputs, and a classifier's boundary; null after divergence."""
    layer = state.layer
    recorder.start_answer()
    if recorder.has_diverged:
        keys = ["weights", "bias", "outputs"]
        if is_classifier:
            keys += ["correct", "boundary"]
        record_null_answer(recorder, layer.patterns, *keys)
        return
    w = recorder.record_value(WEIGHTS, state.weights)
    b = recorder.record_value(BIAS, state.bias)

    def record_outputs(key: str, inputs: Array) -> Array:
        quantity = Quantity(key, "y", layer.compute_outputs, value_type=layer.output_type)
        return recorder.record_value(quantity, inputs, w, b)

    inputs, targets = layer.patterns.get_arrays(recorder)
    outputs = record_outputs("outputs", inputs)
    if is_classifier:
        if targets is None:
            recorder.record_value(_NULL_CORRECT, None)
        else:
            recorder.record_value(_CORRECT, bool((outputs == targets).all()))
        boundary = Quantity(
            "boundary", '"boundary"', layer.compute_boundaries, value_type=LINEAR_RELATION
        )
        recorder.record_value(boundary, w, b)
        if not np.atleast_2d(w).any(axis=1).all():
            recorder.add_note("A unit whose weights are all 0 has no boundary.")
    if layer.patterns.test is not None:
        record_outputs("test", layer.patterns.test)
    if layer.problem.data and targets is not None:
        # The outputs of hard limiters tie too often to rank the classes.
        ranks_by_net = layer.patterns.labels and layer.activation.is_limiter
        scores = layer.compute_nets(inputs, w, b) if ranks_by_net else outputs
        record_classification(recorder, layer.patterns, scores)


def record_epoch_errors(
    state: SingleLayerState, recorder: Recorder, predict: Callable[[Array, Array, Value], Array]
) -> None:
    """Record a least-squares run's errors. `predict(inputs, w, b)` is fitted to the targets."""
    layer = state.layer
    recorder.record_value(EPOCHS, state.training.epoch)
    recorder.record_value(EPOCH_ERRORS, state.training.epoch_errors)
    if state.weights is not None:
        inputs = layer.patterns.float_inputs
        initial_outputs = predict(inputs, layer.initial_weights, layer.initial_bias)
        final_outputs = predict(inputs, state.weights, state.bias)
        report_growing_error(layer.patterns, initial_outputs, final_outputs, recorder)

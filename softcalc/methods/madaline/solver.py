"""Madaline Rule I: hidden Adalines learn under a fixed output unit."""

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document import inline
from softcalc.document.inline import (
    EquationChain,
    Inline,
    format_math,
    format_signed,
    format_symbol,
)
from softcalc.errors import KeyPath
from softcalc.immutable import immutable
from softcalc.methods.madaline.model import MadalineProblem
from softcalc.methods.madaline.network import Network, build_network
from softcalc.neural import units
from softcalc.neural.classification import record_classification
from softcalc.neural.training import CONVERGED, EPOCHS, INPUT, TARGET, Training, record_null_answer
from softcalc.neural.units import BIAS, mark_as_old
from softcalc.numeric.functions import outer
from softcalc.numeric.numbers import Array, Value, to_floats


@immutable
class MadalineState:
    """The initial network and its completed training run."""

    network: Network
    training: Training


def compute_new_weights(w: Value, factor: Value, rate: Value, error: Value, x: Value) -> Value:
    """Compute w + factor·α·e·x, which is the new bias if x is the bias input."""
    return w + outer(factor * rate * error, x)


def _explain_error(
    index: KeyPath, errors: Array, t: Value, y: Value, nets: Array, z: Array
) -> Inline:
    """Format the longhand of one hidden unit's error, or "" if the unit is not trained."""
    (unit,) = map(int, index)
    if not errors[unit]:
        return ""
    unit_target = -z[unit]
    target_symbol = format_symbol("t") if unit_target == t else format_math("-t")
    formula = format_math("{} - {}", target_symbol, format_symbol("z_in", index))
    numbers = format_math("{} - {}", unit_target, format_signed(nets[unit]))
    return EquationChain(
        (format_symbol("e", index), formula, numbers, inline.to_math(errors[unit]))
    )


class _MadalineLearner:
    """The hidden layer in training. Its state is w and b."""

    def __init__(self, network: Network, recorder: Recorder) -> None:
        problem = network.problem
        self.record = recorder.record_value
        self.has_bias = network.initial_bias is not None
        rates = units.resolve_rates(problem, recorder, self.has_bias)
        w = units.build_weight_symbol("w", problem.layout)
        b = "b" if self.has_bias else "_"
        theta = "θ" if problem.threshold else "_"
        self.hidden_net = Quantity("hidden_net", "z_in", network.compute_net, ("x", w, b, "_"))
        self.hidden_output = Quantity("hidden", "z", network.sign, ("z_in", theta), DISCRETE)
        self.output_net = Quantity("net", "y_in", network.compute_net, "z v c _")
        self.output = Quantity("y", "y", network.sign, ("y_in", theta), DISCRETE)
        self.errors = Quantity("errors", "e", network.compute_errors, explain=_explain_error)
        weight_operands = (mark_as_old(w), "_", "α", "e", "x")
        self.new_weights = Quantity("weights", w, compute_new_weights, weight_operands)
        bias_operands = (mark_as_old("b"), "_", units.get_bias_rate_symbol(problem), "e", "_")
        self.new_bias = Quantity("bias", "b", compute_new_weights, bias_operands)
        network_constants = network.get_constants(network.initial_weights)
        self.constants = (rates.factor, rates.rate, rates.bias_rate, *network_constants)
        self.state = [network.initial_weights, units.get_bias_operand(network.initial_bias)]

    def convert_to_floats(self) -> None:
        """Convert the state and the constants to floats."""
        self.state = to_floats(self.state)
        self.constants = to_floats(self.constants)

    def train_step(self, x: Value, t: Value, ends_epoch: bool) -> bool:
        """Record the forward pass and the update; return whether the pattern was misclassified."""
        record = self.record
        w, b = self.state
        factor, rate, bias_rate, v, c, bias_input, threshold = self.constants
        x = record(INPUT, x)
        t = record(TARGET, t)
        hidden_nets = record(self.hidden_net, x, w, b, bias_input)
        z = record(self.hidden_output, hidden_nets, threshold)
        output_net = record(self.output_net, z, v, c, bias_input)
        y = record(self.output, output_net, threshold)
        errors = record(self.errors, t, y, hidden_nets, z)
        w = record(self.new_weights, w, factor, rate, errors, x)
        if self.has_bias:
            b = record(self.new_bias, b, factor, bias_rate, errors, bias_input)
        else:
            record(BIAS, None)
        self.state = [w, b]
        return bool(y != t)


def solve(problem: MadalineProblem, recorder: Recorder) -> MadalineState:
    """Train until an epoch has no mistake, the weights cycle, or a stated limit is reached."""
    network = build_network(problem, recorder)
    training = Training(problem, recorder, network.patterns, is_open_ended=True)
    learner = _MadalineLearner(network, recorder)
    max_error = problem.max_error

    def is_finished(mistake_count: int) -> bool:
        return training.is_finished(mistake_count, max_error, *learner.state)

    training.detect_cycle(*learner.state)
    training.run(learner, stop_condition=is_finished)
    recorder.start_answer()
    if recorder.has_diverged:
        record_null_answer(recorder, network.patterns, "weights", "bias", "outputs")
    else:
        w, b = learner.state
        _record_trained_network(network, w, b if learner.has_bias else None, recorder)
    recorder.record_value(EPOCHS, training.epoch)
    recorder.record_value(CONVERGED, training.has_converged)
    return MadalineState(network, training)


def _record_trained_network(
    network: Network, w: Array, b: Array | None, recorder: Recorder
) -> None:
    """Record the hidden weights and biases, and the outputs for the patterns and test inputs."""
    weight_symbol = units.build_weight_symbol("w", network.problem.layout)
    w = recorder.record_value(Quantity("weights", weight_symbol), w)
    b = recorder.record_value(BIAS, b)
    training_inputs, _ = network.patterns.get_arrays(recorder)
    for key, inputs in (("outputs", training_inputs), ("test", network.patterns.test)):
        if inputs is not None:
            quantity = Quantity(key, f'"{key}"', network.compute_outputs, value_type=DISCRETE)
            outputs = recorder.record_value(quantity, inputs, w, b)
            if key == "outputs" and network.problem.data:
                record_classification(recorder, network.patterns, outputs)

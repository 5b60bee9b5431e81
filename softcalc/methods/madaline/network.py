"""The Madaline network: its forward pass, and the selection of the hidden units to train."""

import numpy as np

from softcalc.core.quantity import Equation
from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.madaline.model import MadalineProblem, OutputUnit
from softcalc.neural import ties, units
from softcalc.neural.activations import resolve_activation
from softcalc.neural.patterns.loading import get_target_key, load_patterns
from softcalc.neural.patterns.pattern_set import Patterns, match_arithmetic
from softcalc.neural.patterns.two_classes import TwoClassTargets
from softcalc.neural.units import compute_net_input
from softcalc.numeric.numbers import HALF, Array, Value, create_zeros, to_exact, to_floats


@immutable
class Network:
    """The hidden layer with its initial weights, and the fixed output unit.

    `sign` is the activation of every unit, and takes the net input and the threshold.
    """

    problem: MadalineProblem
    patterns: Patterns
    initial_weights: Array
    initial_bias: Array | None
    output_weights: Array
    output_bias: Value
    sign: Equation

    def get_constants(self, reference: Array) -> tuple[Value, ...]:
        """Return (v, c, bias input, threshold), as floats if `reference` holds floats."""
        problem = self.problem
        return match_arithmetic(
            reference, self.output_weights, self.output_bias, problem.bias_input, problem.threshold
        )

    def compute_net(self, x: Value, w: Value, b: Value, bias_input: Value) -> Value:
        """Compute the net input of the hidden layer or of the output unit, with ties resolved."""
        return self._resolve_ties(compute_net_input(x, w, b, bias_input), x, w, b)

    def compute_outputs(self, inputs: Array, w: Array, b: Array | None) -> Array:
        """Compute the output for each row of `inputs`, with the hidden weights `w` and `b`."""
        if len(inputs) * w.size > MAX_EXACT_OPERANDS or not w.dtype.hasobject:
            inputs = to_floats(inputs)
        v, c, bias_input, threshold = self.get_constants(inputs)
        hidden_nets = units.compute_net_inputs(inputs, w, b, bias_input)
        z = self.sign(self._resolve_ties(hidden_nets, inputs, w, b), threshold)
        return self.sign(self._resolve_ties(z @ v + bias_input * c, z, v, c), threshold)

    def select_units_to_flip(self, t: Value, y: Value, nets: Array, z: Array) -> list[int]:
        """Select hidden units that oppose t, nearest the threshold first, until y would equal t.

        With an OR output unit, that is one unit for t = 1, and every active unit for t = -1.
        """
        if t == y:
            return []
        v, c, bias_input, threshold = self.get_constants(nets)
        distances = abs(nets - threshold)
        if ties.is_inexact(distances):
            # Equidistant units must keep their order, whatever the rounding error.
            distances = np.array([float(f"{float(distance):.12g}") for distance in distances])
        flipped_outputs = z.copy()
        selected_units = []
        for unit in sorted(np.flatnonzero(t * v * z < 0), key=distances.__getitem__):
            selected_units.append(int(unit))
            flipped_outputs[unit] = -z[unit]
            if self.sign(self.compute_net(flipped_outputs, v, c, bias_input), threshold) == t:
                break
        return selected_units

    def compute_errors(self, t: Value, y: Value, nets: Array, z: Array) -> Array:
        """Compute each hidden unit's error, which is 0 unless the unit is selected."""
        return compute_flip_errors(self.select_units_to_flip(t, y, nets, z), nets, z)

    def _resolve_ties(self, nets: Value, inputs: Array, w: Array, b: Value) -> Value:
        """Return the nets without the rounding error that would decide a tie at the threshold."""
        if not ties.is_inexact(nets):
            return nets
        bias_term = units.get_bias_operand(b) * float(self.problem.bias_input)
        magnitudes = ties.compute_net_magnitudes(inputs, w, bias_term)
        levels = match_arithmetic(np.asarray(nets), self.problem.threshold)
        return ties.snap_to_levels(nets, magnitudes, levels)


def compute_flip_errors(selected_units: list[int], nets: Array, z: Array) -> Array:
    """Compute e = -z - net for each of `selected_units`, and 0 for the other units."""
    errors = nets - nets
    errors[selected_units] = (-z - nets)[selected_units]
    return errors


def build_network(problem: MadalineProblem, recorder: Recorder) -> Network:
    """Build the network; raise InputError unless each pattern has one bipolar target."""
    two_class = TwoClassTargets((-1, 1))
    patterns = load_patterns(problem, recorder, negative_target=-1, two_class=two_class)
    if patterns.float_targets.ndim > 1 or not patterns.has_targets_in(-1, 1):
        key = "encoding" if problem.gate else get_target_key(problem)
        raise InputError("must give one target of -1 or 1 for each pattern of a Madaline.", key)
    weights = _resolve_hidden_weights(problem, recorder, patterns.width)
    recorder.resolve_key(problem, "bias", 0, meaning="the biases start at {}")
    bias = units.broadcast_bias(problem.bias, len(weights))
    v, c = _resolve_output_unit(problem, recorder, len(weights))
    if bias is not None:
        units.report_implicit_bias(problem, problem.weights, patterns, recorder)
    sign = resolve_activation("sign", problem, recorder).function
    return Network(problem, patterns, weights, bias, v, c, sign)


def _resolve_hidden_weights(
    problem: MadalineProblem, recorder: Recorder, input_count: int
) -> Array:
    """Return the stated hidden weights, or zeros for the unit count that other keys imply."""
    if problem.weights is not None:
        weights = units.to_weight_rows(problem.weights, problem.layout, input_count)
        if problem.units not in (None, len(weights)):
            raise InputError(
                f"is {problem.units}, but `weights` defines {format_count(len(weights), 'unit')}. "
                "Remove `units`.",
                "units",
            )
        return weights
    output = problem.output or OutputUnit()
    sizes = [vector.size for vector in (problem.bias, output.weights) if vector is not None]
    unit_count = problem.units or max([2, *sizes])
    units.validate_weight_count(unit_count * input_count, "units")
    return recorder.resolve_key(
        problem,
        "weights",
        create_zeros((unit_count, input_count)),
        meaning="the weights start at 0",
    )


def _resolve_output_unit(
    problem: MadalineProblem, recorder: Recorder, hidden_count: int
) -> tuple[Array, Value]:
    """Return the output unit's weights and bias, which by default compute an OR."""
    output = problem.output or OutputUnit()
    v = output.weights
    if v is None:
        v = to_exact([HALF] * hidden_count)
    if len(v) != hidden_count:
        raise InputError(
            f"has {format_count(len(v), 'weight')} for "
            f"{format_count(hidden_count, 'hidden unit')}. Give one for each.",
            "output.weights",
        )
    if not problem.bias_input:
        raise InputError("cannot be 0, as the output unit needs its bias.", "bias_input")
    # With this bias, any single active unit outweighs all the inactive ones.
    or_bias = (sum(abs(v)) - min(abs(v)) + problem.threshold) / problem.bias_input
    if problem.output is None:
        recorder.resolve_key(
            problem, "output", {"weights": v, "bias": or_bias}, meaning="the output unit is an OR"
        )
        return v, or_bias
    recorder.resolve_key(
        output, "weights", v, parent_key="output", meaning="the output unit's weights are {}"
    )
    return v, recorder.resolve_key(
        output, "bias", or_bias, "the output unit has the bias of an OR", parent_key="output"
    )

"""A convolutional network's forward pass: one step per layer, with its size and parameters."""

import functools
import math

import numpy as np

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.immutable import immutable
from softcalc.methods.cnn import equations, longhand
from softcalc.methods.cnn.layers import Layer, build_layers
from softcalc.methods.cnn.model import CnnProblem
from softcalc.methods.cnn.signals import load_input
from softcalc.neural.deep.activations import build_activation_quantity
from softcalc.neural.deep.arrays import convert_array, select_arithmetic, validate_magnitude
from softcalc.neural.units import DEFAULT_BIAS
from softcalc.numeric.numbers import Array, Value


@immutable
class CnnState:
    """The input (None for sizes alone), the layers, and whether the run is for a blank sheet."""

    input: Array | None
    layers: list[Layer]
    is_blank: bool


def _build_convolution_quantity(key: str, symbol: str) -> Quantity:
    explain = functools.partial(longhand.explain_convolution, symbol)
    return Quantity(key, symbol, equations.convolve, explain=explain)


def _build_count_quantity(equation: Equation, operand_symbols: str) -> Quantity:
    return Quantity("parameters", '"parameters"', equation, operand_symbols, DISCRETE)


SHAPE = Quantity("shape", '"shape"', value_type=DISCRETE)
WINDOW_SHAPE = Quantity(
    "shape",
    '"shape"',
    equations.compute_window_shape,
    value_type=DISCRETE,
    explain=longhand.explain_shape,
)
FILTER_PARAMETERS = _build_count_quantity(equations.count_filter_parameters, "K_h K_w C _ F")
DENSE_PARAMETERS = _build_count_quantity(equations.count_dense_parameters, '"inputs" _ "units"')
POOL_PARAMETERS = _build_count_quantity(lambda: 0, "")
TOTAL_PARAMETERS = _build_count_quantity(sum, "")
# By key: a layer with an activation records `net` first, and any other records `output` directly.
CONVOLUTIONS = {
    "net": _build_convolution_quantity("net", "net"),
    "output": _build_convolution_quantity("output", "y"),
}
DENSE_NETS = {
    "net": Quantity("net", "net", equations.compute_dense_net, "x w b"),
    "output": Quantity("output", "y", equations.compute_dense_net, "x w b"),
}
POOLED = Quantity("output", "y", equations.pool_windows, explain=longhand.explain_pooling)
OUTPUT = Quantity("output", "y")
NO_OUTPUT = Quantity(
    "output", "y", null_reason="`output` is null where the problem gives only sizes, not values."
)


def solve(problem: CnnProblem, recorder: Recorder) -> CnnState:
    """Record each layer's shape, parameter count and output, then the network's.

    Raise InputError if a layer does not fit its input or exceeds a limit.
    """
    initial_values, signal = load_input(problem, recorder)
    layers = build_layers(problem, signal, recorder)
    select_arithmetic(recorder, sum(layer.operation_count for layer in layers))

    values, shape, counts = initial_values, list(signal.shape), []
    for layer in layers:
        recorder.start_step()
        shape, count = _record_sizes(recorder, layer, shape)
        counts.append(count)
        if layer.output.has_values:
            values = _record_output(recorder, layer, convert_array(recorder, values))
        else:
            values = recorder.record_value(NO_OUTPUT, None)

    recorder.start_answer()
    recorder.record_value(NO_OUTPUT if values is None else OUTPUT, values)
    recorder.record_value(SHAPE, shape)
    recorder.record_value(TOTAL_PARAMETERS, counts)
    return CnnState(initial_values, layers, recorder.is_blank)


def _record_sizes(
    recorder: Recorder, layer: Layer, input_shape: list[Value]
) -> tuple[list[Value], Value]:
    """Record and return the layer's output shape and its parameter count."""
    window, bias_count = layer.window, int(layer.bias is not None)
    output_count = layer.output.shape[-1]
    if window is None:
        shape = recorder.record_value(SHAPE, [output_count])
        input_count = math.prod(input_shape)
        return shape, recorder.record_value(DENSE_PARAMETERS, input_count, bias_count, shape[0])
    channel_count = input_shape[2]
    if layer.kind == "convolution":
        shape = recorder.record_value(WINDOW_SHAPE, input_shape, window, output_count)
        operands = (window.rows.size, window.columns.size, channel_count, bias_count, output_count)
        return shape, recorder.record_value(FILTER_PARAMETERS, *operands)
    if layer.kind == "global-average":
        shape = recorder.record_value(SHAPE, [1, 1, channel_count])
    else:
        shape = recorder.record_value(WINDOW_SHAPE, input_shape, window, channel_count)
    return shape, recorder.record_value(POOL_PARAMETERS)


def _record_output(recorder: Recorder, layer: Layer, x: Array) -> Array:
    if layer.weights is None:
        return recorder.record_value(POOLED, x, layer.window, layer.kind.removeprefix("global-"))
    weights = convert_array(recorder, layer.weights)
    bias = np.resize(DEFAULT_BIAS if layer.bias is None else layer.bias, len(weights))
    bias = convert_array(recorder, bias)
    key = "output" if layer.activation == "linear" else "net"
    if layer.window is None:
        net = validate_magnitude(recorder.record_value(DENSE_NETS[key], x.ravel(), weights, bias))
    else:
        operands = (x, weights, bias, layer.window, layer.is_flipped)
        net = recorder.record_value(CONVOLUTIONS[key], *operands)
    if key == "output":
        return net
    output_quantity = build_activation_quantity("output", "y", "net", layer.activation)
    return recorder.record_value(output_quantity, net)

"""Scaled dot-product attention: the projections, and then one step per query."""

from fractions import Fraction

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.immutable import immutable
from softcalc.methods.attention import equations
from softcalc.methods.attention.layer import WEIGHT_KEYS, AttentionLayer, build_layer
from softcalc.methods.attention.model import AttentionProblem
from softcalc.neural.deep.arrays import convert_array, select_arithmetic, validate_magnitude
from softcalc.numeric.numbers import Array, to_floats

MATRIX_SYMBOLS = {"queries": "Q", "keys": "K", "values": "V"}
# By key, and by whether the inputs have a positional encoding.
_PROJECTIONS = {
    (name, has_encoding): Quantity(name, symbol, equations.compute_projection, (input_symbol, "W"))
    for name, symbol in MATRIX_SYMBOLS.items()
    for has_encoding, input_symbol in ((False, "X"), (True, "X'"))
}


@immutable
class AttentionState:
    """The layer, the length d of a head's keys, and each query's scaled scores."""

    layer: AttentionLayer
    key_length: int
    scaled_scores: list[Array]


def solve(problem: AttentionProblem, recorder: Recorder) -> AttentionState:
    """Record any projections, a step per query, and then all the weights and outputs.

    Raise InputError if a key is missing or has the wrong shape.
    """
    layer = build_layer(problem, recorder)
    select_arithmetic(recorder, layer.operation_count)
    q, k, v = _record_matrices(recorder, layer)
    key_length = convert_array(recorder, Fraction(k.shape[1], layer.head_count))
    output_weights = convert_array(recorder, layer.output_weights)

    scaled_scores, weights, outputs = [], [], []
    for index in range(len(q)):
        recorder.start_step()
        if recorder.switched_to_floats:
            q, k, v, key_length, output_weights = to_floats((q, k, v, key_length, output_weights))
        s = validate_magnitude(
            recorder.record_value(equations.SCORES, q[index], k, layer.head_count)
        )
        if layer.is_scaled:
            z = recorder.record_value(equations.SCALED_SCORES, s, key_length)
        else:
            z = recorder.record_value(equations.UNSCALED_SCORES, s)
        a = recorder.record_value(equations.WEIGHTS, z, index, layer.is_causal)
        scaled_scores.append(z)
        weights.append(a)
        outputs.append(_record_output(recorder, a, v, output_weights))

    recorder.start_answer()
    recorder.record_value(equations.ALL_WEIGHTS, np.stack(weights, axis=-2))
    recorder.record_value(equations.ALL_OUTPUTS, np.stack(outputs))
    return AttentionState(layer, int(key_length), scaled_scores)


def _record_matrices(recorder: Recorder, layer: AttentionLayer) -> list[Array]:
    """Return Q, K and V. Those that are computed are recorded in the answer, before any step."""
    matrices = {name: convert_array(recorder, matrix) for name, matrix in layer.matrices.items()}
    if layer.inputs is None:
        return list(matrices.values())
    x = convert_array(recorder, layer.inputs)
    if layer.has_encoding:
        encoding = recorder.record_value(equations.ENCODING, *x.shape, x.dtype)
        x = recorder.record_value(equations.ENCODED_INPUTS, x, encoding)
    if not matrices:
        return [x] * len(WEIGHT_KEYS)
    return [
        validate_magnitude(recorder.record_value(_PROJECTIONS[name, layer.has_encoding], x, w))
        for name, w in matrices.items()
    ]


def _record_output(recorder: Recorder, a: Array, v: Array, output_weights: Array | None) -> Array:
    if output_weights is None:
        return recorder.record_value(equations.OUTPUT, a, v)
    u = recorder.record_value(equations.HEAD_OUTPUTS, a, v)
    return validate_magnitude(recorder.record_value(equations.PROJECTED_OUTPUT, u, output_weights))

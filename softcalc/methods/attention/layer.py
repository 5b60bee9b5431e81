"""The matrices and the options of an `attention` problem, with validated shapes."""

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_DATA_CELLS, MAX_WEIGHTS
from softcalc.methods.attention.model import AttentionProblem
from softcalc.neural.deep.arrays import format_shape, load_data_rows, validate_size
from softcalc.numeric.numbers import Array

# The key of each of Q, K and V, and the key of the weights that give it.
WEIGHT_KEYS = {"queries": "query_weights", "keys": "key_weights", "values": "value_weights"}


@immutable
class AttentionLayer:
    """An attention layer and what it is applied to.

    inputs:   X, or None if the problem states Q, K and V.
    matrices: by the keys of WEIGHT_KEYS, either the stated Q, K and V, or the weights that
              multiply `inputs` from the right. It is empty if `inputs` is used unprojected.
    """

    inputs: Array | None
    matrices: dict[str, Array]
    output_weights: Array | None
    head_count: int
    has_encoding: bool
    is_scaled: bool
    is_causal: bool
    operation_count: int


def build_layer(problem: AttentionProblem, recorder: Recorder) -> AttentionLayer:
    """Resolve the problem's keys. Raise InputError if one is missing or has the wrong shape."""
    inputs = _load_inputs(problem, recorder)
    if inputs is None:
        matrices = _get_stated_matrices(problem)
        shapes = {name: matrix.shape for name, matrix in matrices.items()}
    else:
        matrices = _get_projections(problem, recorder, inputs.shape[1])
        shapes = {name: (len(inputs), matrices.get(name, inputs).shape[1]) for name in WEIGHT_KEYS}
    _validate_shapes(problem, shapes, is_projected=inputs is not None and bool(matrices))
    (query_count, key_width), (key_count, value_width) = shapes["queries"], shapes["values"]
    size_key = "keys" if inputs is None else "inputs"
    validate_size(query_count * key_count * problem.heads, MAX_WEIGHTS, "weights", size_key)
    output_weights = None
    output_width = value_width
    if problem.output_weights is not None:
        output_weights = _orient_weights(problem, recorder, "output_weights", value_width)
        output_width = output_weights.shape[1]
    widest = max(key_width, value_width, output_width)
    validate_size(query_count * widest, MAX_DATA_CELLS, "values", size_key)
    operation_count = query_count * key_count * (key_width + value_width)
    operation_count += 0 if inputs is None else inputs.size * widest
    return AttentionLayer(
        inputs,
        matrices,
        output_weights,
        head_count=problem.heads,
        has_encoding=inputs is not None and problem.positional == "sinusoidal",
        is_scaled=recorder.resolve_key(problem, "scaled", meaning="the scores are divided by √d"),
        is_causal=problem.mask == "causal",
        operation_count=operation_count,
    )


def _load_inputs(problem: AttentionProblem, recorder: Recorder) -> Array | None:
    if problem.inputs is not None:
        problem.mark_unused("data", "`inputs` gives the tokens. Keep one of them.")
        return np.atleast_2d(problem.inputs)
    if problem.data is None:
        return None
    return load_data_rows(problem, recorder)


def _get_stated_matrices(problem: AttentionProblem) -> dict[str, Array]:
    """Return Q, K and V. A flat list is one row, or a column where only that fits."""
    for name in WEIGHT_KEYS:
        if getattr(problem, name) is None:
            raise InputError("is needed: give `queries`, `keys` and `values`, or `inputs`.", name)
    queries, keys, values = (getattr(problem, name) for name in WEIGHT_KEYS)
    queries = np.atleast_2d(queries)
    if keys.ndim == 1:
        keys = keys[:, None] if queries.shape[1] == 1 else keys[None]
    if values.ndim == 1:
        values = values[:, None] if len(keys) > 1 else values[None]
    return {"queries": queries, "keys": keys, "values": values}


def _get_projections(
    problem: AttentionProblem, recorder: Recorder, input_width: int
) -> dict[str, Array]:
    if not any(map(problem.is_stated, WEIGHT_KEYS.values())):
        recorder.add_note("There are no weights, so the inputs are the queries, keys and values.")
        return {}
    return {
        name: _orient_weights(problem, recorder, key, input_width)
        for name, key in WEIGHT_KEYS.items()
    }


def _orient_weights(
    problem: AttentionProblem, recorder: Recorder, key: str, input_width: int
) -> Array:
    """Return the weights under `key` with a row for each of `input_width` columns of the input."""
    stated = getattr(problem, key)
    if stated is None:
        raise InputError("is needed beside the other weight matrices.", key)
    meaning = "a weight matrix multiplies from the right, as in $X*W$"
    layout = recorder.resolve_key(problem, "layout", meaning=meaning, is_neutral=True)
    if stated.ndim == 1 and input_width in (1, len(stated)):
        return stated.reshape(input_width, -1)
    weights = np.atleast_2d(stated) if layout == "columns" else np.atleast_2d(stated).T
    if len(weights) != input_width:
        line, other_layout = ("row", "rows") if layout == "columns" else ("column", "columns")
        raise InputError(
            f"is {format_shape(stated.shape)}, but multiplies vectors of {input_width} numbers. "
            f"Give it a {line} for each or, if it is transposed, add `layout: {other_layout}`.",
            key,
        )
    return weights


def _validate_shapes(
    problem: AttentionProblem, shapes: dict[str, tuple[int, ...]], is_projected: bool
) -> None:
    """Check that Q, K and V of these shapes fit each other, the heads and the mask."""
    (query_count, query_width), (key_count, key_width), (value_count, value_width) = shapes.values()
    if query_width != key_width:
        raise InputError(
            f"gives keys of {format_count(key_width, 'number')}, but a query has {query_width}. "
            "Make them the same length.",
            "key_weights" if is_projected else "keys",
        )
    if value_count != key_count:
        message = f"has {format_count(value_count, 'row')}, but `keys` has {key_count}."
        raise InputError(f"{message} Give a row for each key.", "values")
    for width, noun in ((key_width, "keys"), (value_width, "values")):
        if width % problem.heads:
            message = (
                f"is {problem.heads}, which does not divide the length of the {noun}, {width}."
            )
            raise InputError(message, "heads")
    if problem.mask == "causal" and query_count != key_count:
        counts = f"{format_count(query_count, 'query', 'queries')} for {key_count} keys"
        raise InputError(f"needs a query for each key, but there are {counts}.", "mask")

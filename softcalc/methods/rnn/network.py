"""The weights, the inputs and the initial state of an `rnn` problem, with validated shapes."""

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, KeyPath, format_count, format_key, prefix_error_key
from softcalc.immutable import immutable
from softcalc.methods.rnn.model import OutputKeys, RnnProblem, WeightKeys
from softcalc.neural.deep.arrays import format_shape, load_data_rows
from softcalc.neural.units import (
    apply_layout,
    broadcast_bias,
    record_layout_assumption,
    to_single_unit_rows,
    to_weight_rows,
)
from softcalc.numeric.numbers import ZERO, Array, create_zeros
from softcalc.parsing.formulas.parser import Formula

# A simple cell has one set of weights, named after the net input that it gives.
GATE_NAMES = {
    "simple": ("net",),
    "lstm": ("forget", "input", "candidate", "output"),
    "gru": ("reset", "update", "candidate"),
}

# The input weights, the recurrent weights and the biases, each with a row per hidden unit.
Weights = tuple[Array, Array, Array]


@immutable
class OutputLayer:
    """A simple cell's output layer, with a row of weights per unit."""

    weights: Array
    bias: Array
    activation: str | Formula


@immutable
class Network:
    """A cell with its weights by gate name, its input sequence and its initial state."""

    cell: str
    gates: dict[str, Weights]
    inputs: Array
    hidden: Array
    cell_state: Array | None
    activation: str | Formula
    output_layer: OutputLayer | None
    update_keeps: str


def build_network(problem: RnnProblem, recorder: Recorder) -> Network:
    """Resolve the problem's keys. Raise InputError if one is missing or has the wrong shape."""
    keys_by_gate = _find_gate_keys(problem)
    inputs = _load_inputs(problem, recorder)
    first_path, first_keys = next(iter(keys_by_gate.values()))
    with prefix_error_key(*first_path):
        first_weights, recurrent_weights = _get_matrices(first_keys)
    unit_count = len(np.atleast_2d(recurrent_weights))
    if inputs.ndim == 1:
        # A flat list is a sequence of numbers if the cell has one input, and otherwise one step.
        inputs = inputs[:, None] if first_weights.size == unit_count else inputs[None]
    record_layout_assumption(problem, recorder)
    gates = {}
    for name, (path, keys) in keys_by_gate.items():
        with prefix_error_key(*path):
            gates[name] = _build_weights(keys, problem.layout, unit_count, inputs.shape[1])
        meaning = f"the {name} bias is {{}}"
        recorder.resolve_key(keys, "bias", 0, meaning, format_key(path), is_neutral=True)
    hidden = _resolve_state(problem, recorder, "hidden", unit_count)
    cell_state, output_layer, activation, update_keeps = None, None, "tanh", "old"
    if problem.cell == "lstm":
        cell_state = _resolve_state(problem, recorder, "cell_state", unit_count)
    elif problem.cell == "gru":
        meaning = "the update gate $z$ multiplies the old state, and $1 - z$ the candidate"
        update_keeps = recorder.resolve_key(problem, "update_keeps", meaning=meaning)
    else:
        activation = recorder.resolve_key(problem, "activation", "tanh", "the activation is {}")
        if problem.output is not None:
            output_layer = _build_output_layer(problem.output, problem.layout, unit_count, recorder)
    return Network(
        problem.cell, gates, inputs, hidden, cell_state, activation, output_layer, update_keeps
    )


def _find_gate_keys(problem: RnnProblem) -> dict[str, tuple[KeyPath, WeightKeys]]:
    """Map each gate of the cell to the path of its keys and to those keys."""
    if problem.cell == "simple":
        if problem.is_stated("gates") and not problem.is_stated("input_weights"):
            raise InputError("needs `cell: lstm` or `cell: gru` beside it.", "gates")
        return {"net": ((), problem)}
    names = GATE_NAMES[problem.cell]
    keys_by_gate: dict[str, tuple[KeyPath, WeightKeys]] = {}
    for name in names:
        keys = getattr(problem.gates, name, None)
        if keys is None:
            message = f"has no `{name}`, but `cell: {problem.cell}` needs {', '.join(names)}."
            raise InputError(message, "gates")
        keys_by_gate[name] = ("gates", name), keys
    return keys_by_gate


def _load_inputs(problem: RnnProblem, recorder: Recorder) -> Array:
    if problem.inputs is not None:
        problem.mark_unused("data", "`inputs` gives the sequence. Keep one of them.")
        return problem.inputs
    if problem.data is None:
        raise InputError("is needed: give a row for each time step, or a `data` file.", "inputs")
    return load_data_rows(problem, recorder)


def _get_matrices(keys: WeightKeys) -> tuple[Array, Array]:
    """Return the input weights and the recurrent weights, which must both be stated."""
    if keys.input_weights is None or keys.recurrent_weights is None:
        name = "input_weights" if keys.input_weights is None else "recurrent_weights"
        raise InputError("is needed: give a row for each hidden unit, as [1 2; 3 4].", name)
    return keys.input_weights, keys.recurrent_weights


def _build_weights(keys: WeightKeys, layout: str, unit_count: int, input_count: int) -> Weights:
    w, u = _get_matrices(keys)
    u = np.atleast_2d(u)
    if u.shape != (unit_count, unit_count):
        expected = format_shape((unit_count, unit_count))
        message = f"is {format_shape(u.shape)}, but must be {expected}: a row and a column for each"
        raise InputError(f"{message} hidden unit.", "recurrent_weights")
    # A single unit's or a single input's weights have one reading, as a row or as a column.
    if 1 in (unit_count, input_count) and max(w.shape) == w.size == unit_count * input_count:
        rows = w.reshape(unit_count, input_count)
    else:
        rows = to_weight_rows(w, layout, input_count, "input_weights", has_bias=False)
    if len(rows) != unit_count:
        raise InputError(
            f"is for {format_count(len(rows), 'hidden unit')}, but `recurrent_weights` is for "
            f"{unit_count}. Give each hidden unit a row in both.",
            "input_weights",
        )
    return rows, apply_layout(u, layout), _expand_bias(keys.bias, unit_count)


def _expand_bias(bias: Array | None, unit_count: int) -> Array:
    biases = broadcast_bias(bias, unit_count)
    return create_zeros(unit_count) if biases is None else biases


def _resolve_state(problem: RnnProblem, recorder: Recorder, name: str, unit_count: int) -> Array:
    """Return the initial state `name`. A single 0 stands for every unit."""
    meaning = f"the {name.removesuffix('_state')} state starts at {{}}"
    state = np.atleast_1d(recorder.resolve_key(problem, name, ZERO, meaning))
    if len(state) != unit_count and state.tolist() != [0]:
        values, units = format_count(len(state), "value"), format_count(unit_count, "hidden unit")
        raise InputError(f"has {values} for {units}. Give one per unit.", name)
    return np.resize(state, unit_count)


def _build_output_layer(
    keys: OutputKeys, layout: str, unit_count: int, recorder: Recorder
) -> OutputLayer:
    with prefix_error_key("output"):
        if unit_count == 1 and keys.weights.ndim == 1:
            weights = keys.weights[:, None]
        else:
            weights = to_single_unit_rows(keys.weights, layout, unit_count)
        bias = _expand_bias(keys.bias, len(weights))
    meaning = "the output layer is {}"
    return OutputLayer(
        weights, bias, recorder.resolve_key(keys, "activation", "linear", meaning, "output")
    )

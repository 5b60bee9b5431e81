"""A layered network: its keys, its initial weights, its symbols and its forward pass."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar

import numpy as np
from pydantic import BeforeValidator

from softcalc.core.quantity import Quantity, Symbol
from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.neural import units
from softcalc.neural.activations import Activation, ActivationName
from softcalc.neural.patterns.pattern_set import match_arithmetic
from softcalc.neural.units import Bias, UnitKeys, compute_net_input
from softcalc.numeric.numbers import Array, to_exact, to_floats
from softcalc.parsing.formulas.parser import Formula
from softcalc.parsing.models import PositiveInteger, ProblemModel, VectorOrMatrix, define_key
from softcalc.parsing.notation import parse_items
from softcalc.parsing.yaml_tree import RawValue

MAX_LAYERS = 100

# A layer's weights, with a row per unit, and its biases or None.
LayerParameters = tuple[Array, Array | None]


class LayerSpec(ProblemModel):
    """One entry of `layers`: its weights or its unit count, and optional overrides."""

    aliases: ClassVar[dict[str, str]] = {"biases": "bias"}

    weights: VectorOrMatrix | None = define_key("A row for each unit of this layer.")
    units: PositiveInteger | None = define_key(
        "A number of units, which start at small random weights."
    )
    bias: Bias = define_key("One value, one for each unit, or `none`.")
    activation: ActivationName = define_key("This layer's own activation.")


def parse_layer_specs(raw: RawValue) -> RawValue:
    """Normalize `layers` to a list of mappings, in which a bare number is a unit count."""
    items = parse_items(raw)
    if not 1 <= len(items) <= MAX_LAYERS:
        raise InputError(f"needs from 1 to {MAX_LAYERS} layers, the output layer last.")
    if any(isinstance(item, list) for item in items):
        raise InputError("needs `weights:` before each matrix, as - {weights: [1 2; 3 4]}.")
    return [item if isinstance(item, dict) else {"units": item} for item in items]


Layers = Annotated[list[LayerSpec], BeforeValidator(parse_layer_specs)]


@immutable
class LayerSymbols:
    """A layer's textbook symbols: z and v in a hidden layer, y and w in the output layer."""

    input: Symbol
    net: Symbol
    out: Symbol
    delta: Symbol
    weights: Symbol
    bias: Symbol
    letter: str


@immutable
class Layer:
    """A layer with its initial weights, and the quantities of its forward pass."""

    weights: Array
    bias: Array | None
    activation: Activation
    symbols: LayerSymbols
    net_quantity: Quantity
    output_quantity: Quantity


def build_layers(
    problem: UnitKeys,
    specs: Sequence[LayerSpec],
    recorder: Recorder,
    input_count: int,
    resolve_activation: Callable[[str | Formula], Activation],
) -> list[Layer]:
    """Build a layer from each of `specs`, with the problem's keys as defaults.

    A network that is too large for exact arithmetic is built in floats, and switches the recorder.
    """
    sizes = _compute_layer_sizes(problem, specs, input_count)
    weight_count = sum(map(math.prod, itertools.pairwise(sizes)))
    units.validate_weight_count(weight_count, "layers")
    if weight_count > MAX_EXACT_OPERANDS:
        recorder.switch_to_floats()
    _validate_shared_bias(problem, specs)
    layers: list[Layer] = []
    input_symbol: Symbol = "x"
    for depth, spec in enumerate(specs):
        shape = (sizes[depth + 1], sizes[depth])
        weights, bias = _initialize_parameters(problem, spec, recorder, depth, shape)
        if not recorder.is_exact:
            weights, bias = to_floats((weights, bias))
        name = spec.activation or recorder.resolve_key(
            problem, "activation", "logistic", meaning="{} activation"
        )
        activation = resolve_activation(name)
        symbols = _build_symbols(depth, len(specs), problem.layout, input_symbol)
        bias_symbol = "_" if bias is None else symbols.bias
        net_operands = (symbols.input, symbols.weights, bias_symbol, "_")
        net = Quantity(("net", depth), symbols.net, compute_net_input, net_operands)
        output_operands = (symbols.net, activation.get_parameter_symbol(problem))
        output = Quantity(("out", depth), symbols.out, activation.function, output_operands)
        layers.append(Layer(weights, bias, activation, symbols, net, output))
        input_symbol = symbols.out
    return layers


def _compute_layer_sizes(
    problem: UnitKeys, specs: Sequence[LayerSpec], input_count: int
) -> list[int]:
    """Return `input_count` and each layer's unit count; raise InputError for a wrong shape."""
    sizes = [input_count]
    for depth, spec in enumerate(specs):
        if spec.weights is not None and spec.units is None:
            key = ("layers", depth, "weights")
            sizes.append(len(units.to_weight_rows(spec.weights, problem.layout, sizes[-1], key)))
        elif spec.units is not None and spec.weights is None:
            sizes.append(spec.units)
        else:
            message = "needs its `weights`, or a number of `units` to start at random."
            raise InputError(message, ("layers", depth))
    return sizes


def _validate_shared_bias(problem: UnitKeys, specs: Sequence[LayerSpec]) -> None:
    """Reject a top-level `bias` list for several layers: it may be per unit or per layer."""
    layer_count = sum(not spec.is_stated("bias") for spec in specs)
    if layer_count > 1 and problem.bias is not None and problem.bias.size > 1:
        raise InputError(
            "has two readings beside several `layers`: a value for each unit, or for each layer. "
            "Give each layer its own, as - {weights: [1 2; 3 4], bias: [0.1 0.2]}.",
            "bias",
        )


def _initialize_parameters(
    problem: UnitKeys, spec: LayerSpec, recorder: Recorder, depth: int, shape: tuple[int, int]
) -> LayerParameters:
    """Return a layer's stated or random parameters. `shape` is (unit count, input count)."""
    unit_count, input_count = shape
    bias = spec.bias if spec.is_stated("bias") else problem.bias
    bias = units.broadcast_bias(bias, unit_count, ("layers", depth, "bias"))
    is_bias_stated = spec.is_stated("bias") or problem.is_stated("bias")
    if spec.weights is None:
        recorder.resolve_key(problem, "seed", meaning="random start weights")
        random_rows = _sample_parameters(unit_count, input_count, recorder)
        if not is_bias_stated:
            bias = random_rows[:, 0]
        return random_rows[:, 1:], bias
    if not is_bias_stated:
        recorder.resolve_key(problem, "bias", 0, meaning="the biases start at {}")
        recorder.add_note(
            "A layer has `weights` with no `bias`, so its biases start at 0. If the question "
            "has none, add `bias: none`."
        )
    return units.to_weight_rows(spec.weights, problem.layout, input_count), bias


def _sample_parameters(unit_count: int, input_count: int, recorder: Recorder) -> Array:
    """Sample a row of (bias, weights...) per unit, small enough that no sigmoid saturates."""
    bound = min(0.5, input_count**-0.5)
    generator = recorder.get_random_generator("weights")
    rows = generator.uniform(-bound, bound, (unit_count, input_count + 1))
    rows = np.round(rows, 2 if input_count <= 16 else 4)
    if recorder.is_exact:
        return to_exact(rows)
    return rows


def _build_symbols(depth: int, layer_count: int, layout: str, input_symbol: Symbol) -> LayerSymbols:
    superscript = ""
    if depth == layer_count - 1:
        letter, weight_letter = "y", "w"
        bias_letter = "c" if layer_count > 1 else "b"
    else:
        letter, weight_letter, bias_letter = "z", "v", "b"
        if layer_count > 2:
            superscript = f"^({depth + 1})"
    return LayerSymbols(
        input=input_symbol,
        net=f"{letter}_in{superscript}",
        out=letter + superscript,
        delta=f"δ_{letter}{superscript}",
        weights=units.build_weight_symbol(weight_letter + superscript, layout),
        bias=bias_letter + superscript,
        letter=letter,
    )


def list_initial_parameters(layers: Sequence[Layer]) -> list[LayerParameters]:
    """List each layer's initial weights and bias."""
    return [(layer.weights, layer.bias) for layer in layers]


def compute_outputs(
    inputs: Array, layers: Sequence[Layer], parameters: Sequence[LayerParameters], problem: UnitKeys
) -> Array:
    """Compute the network's outputs for each row of `inputs`, with the given `parameters`."""
    signals = inputs
    for layer, (w, b) in zip(layers, parameters, strict=True):
        # Reading `bias_input` marks it as used, which it is only in a layer with a bias.
        bias_input = 1 if b is None else problem.bias_input
        nets = units.compute_net_inputs(signals, w, b, bias_input)
        (parameter,) = match_arithmetic(nets, layer.activation.get_parameter(problem))
        signals = layer.activation.function(nets, parameter)
    return signals

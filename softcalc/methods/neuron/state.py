"""What `neuron` evaluates, built from the forms that its problem can take."""

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, KeyPath
from softcalc.immutable import immutable
from softcalc.methods.neuron.model import NeuronProblem
from softcalc.neural.activations import Activation, resolve_activation
from softcalc.neural.multilayer.layers import Layer, build_layers
from softcalc.neural.patterns.loading import load_patterns
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.units import broadcast_bias, record_layout_assumption, to_single_unit_rows
from softcalc.numeric.numbers import Array, Value

_NETWORK_KEYS = ("weights", "bias", "layers", "test")


@immutable
class NeuronState:
    """The output `activations`, and the source of their net inputs.

    That is `weights` and `bias`, or else `layers`, applied to `patterns`. If the problem states
    `net`, or if it `is_symbolic` and asks only for f′, there is none of these.
    """

    activations: list[Activation]
    patterns: Patterns | None = None
    weights: Array | None = None
    bias: Value = None
    layers: tuple[Layer, ...] = ()
    is_symbolic: bool = False

    def get_path(self, key: str, activation_index: int) -> KeyPath:
        """Return the path in a step of one activation's value; indexed if there are several."""
        if len(self.activations) > 1:
            return (key, activation_index)
        return (key,)


def build_state(problem: NeuronProblem, recorder: Recorder) -> NeuronState:
    """Build the state from `net`, `layers` or `weights`; raise InputError if keys conflict."""
    if problem.net is not None:
        _validate_keys_beside_net(problem)
        return NeuronState(_resolve_activations(problem, recorder))
    if not any(map(problem.is_stated, ("inputs", "gate", "data"))):
        if problem.activation and not any(map(problem.is_stated, _NETWORK_KEYS)):
            return _build_derivative_state(problem, recorder)
        raise InputError("is needed, with `weights`; or give the net input as `net`.", "inputs")
    patterns = load_patterns(problem, recorder, needs_targets=False)
    record_layout_assumption(problem, recorder)
    if problem.layers:
        return _build_multilayer_state(problem, recorder, patterns)
    return _build_single_layer_state(problem, recorder, patterns)


def _build_derivative_state(problem: NeuronProblem, recorder: Recorder) -> NeuronState:
    activations = _resolve_activations(problem, recorder)
    for activation in activations:
        if activation.is_limiter:
            raise InputError(
                f"is `{activation.name}`, a hard limiter, which has no derivative. For its "
                "output, give `net`, or `inputs` and `weights`.",
                "activation",
            )
    return NeuronState(activations, is_symbolic=True)


def _validate_keys_beside_net(problem: NeuronProblem) -> None:
    for key in ("inputs", "gate", "data", "weights", "layers", "test"):
        if problem.is_stated(key):
            raise InputError("cannot be used with `net`. Remove one of them.", key)
    if problem.bias is not None and problem.is_stated("bias"):
        raise InputError("is already part of `net`. Remove it, or add it to `net`.", "bias")
    for key in ("layout", "bias_input", "encoding", "order", "arity", "target"):
        problem.mark_unused(key, "It applies only where net is computed from `inputs`.")


def _build_single_layer_state(
    problem: NeuronProblem, recorder: Recorder, patterns: Patterns
) -> NeuronState:
    if problem.weights is None:
        raise InputError("is needed: one for each input, as [0.1 0.3].", "weights")
    weights = to_single_unit_rows(problem.weights, problem.layout, patterns.width)
    recorder.resolve_key(problem, "bias", 0, meaning="no bias")
    bias = None
    if problem.is_stated("bias"):
        bias = broadcast_bias(problem.bias, len(weights))
    _resolve_bias_input(problem, recorder, has_bias=bias is not None)
    if len(weights) == 1:
        weights = weights[0]
        if bias is not None:
            bias = bias[0]
    return NeuronState(_resolve_activations(problem, recorder), patterns, weights, bias)


def _build_multilayer_state(
    problem: NeuronProblem, recorder: Recorder, patterns: Patterns
) -> NeuronState:
    problem.mark_unused("weights", "Give each entry of `layers` its own `weights`.")
    if isinstance(problem.activation, list):
        message = "cannot be a list with `layers`. Give each layer its own `activation`."
        raise InputError(message, "activation")
    layer_specs = problem.layers or []
    if all(spec.activation for spec in layer_specs):
        problem.mark_unused("activation", "Every entry of `layers` has its own `activation`.")
    else:
        # Some layer needs the shared `activation`, which has no default here.
        _resolve_activations(problem, recorder)
    layers = build_layers(
        problem,
        layer_specs,
        recorder,
        patterns.width,
        lambda name: resolve_activation(name, problem, recorder),
    )
    _resolve_bias_input(problem, recorder, has_bias=any(layer.bias is not None for layer in layers))
    return NeuronState([layers[-1].activation], patterns, layers=tuple(layers))


def _resolve_activations(problem: NeuronProblem, recorder: Recorder) -> list[Activation]:
    if problem.activation is None and problem.is_stated("threshold") and not problem.layers:
        name = recorder.resolve_key(problem, "activation", "step", "the output is 0 or 1")
        return [resolve_activation(name, problem, recorder)]
    if problem.activation is None:
        message = (
            "is needed. Name one, such as `logistic`, `bipolar-sigmoid` or `step`; or `linear` for "
            "the net input alone."
        )
        raise InputError(message, "activation")
    if isinstance(problem.activation, list):
        return [resolve_activation(name, problem, recorder) for name in problem.activation]
    return [resolve_activation(problem.activation, problem, recorder)]


def _resolve_bias_input(problem: NeuronProblem, recorder: Recorder, has_bias: bool) -> None:
    if has_bias:
        recorder.resolve_key(
            problem, "bias_input", meaning="the bias has the constant input {}", is_neutral=True
        )
    else:
        problem.mark_unused("bias_input", "It multiplies the bias, and there is none. Set `bias`.")

"""Activation functions and their derivatives."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from softcalc.core.quantity import Equation
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, truncate_text
from softcalc.neural.softmax import compute_softmax, normalize_exponentials
from softcalc.numeric.array_loops import trace_as_call
from softcalc.numeric.functions import (
    are_equal,
    elementwise,
    exp,
    halve,
    maximum,
    multiply,
    piecewise,
    saturating_exp,
    square,
    tanh,
)
from softcalc.numeric.numbers import ONE, ZERO, Value
from softcalc.numeric.tracing import is_traced
from softcalc.parsing.formulas.parser import Formula, parse_formula
from softcalc.parsing.models import (
    FieldParser,
    Number,
    Positive,
    ProblemModel,
    define_choice,
    define_key,
)
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.yaml_tree import RawValue

_ALIASES = {
    "step": "hardlim, hard limit, binary step, unipolar binary, threshold, heaviside, unit step",
    "sign": "hardlims, signum, sgn, bipolar step, bipolar binary, symmetric hard limit",
    "dead-zone": "three-level, ternary",
    "linear": "identity, purelin",
    "logistic": "sigmoid, sigmoidal, logsig, binary sigmoid, binary sigmoidal, unipolar sigmoid, "
    "unipolar continuous, log sigmoid",
    "bipolar-sigmoid": "bipolar sigmoidal, bipolar continuous",
    "tanh": "tansig, hyperbolic tangent",
    "relu": "poslin, rectifier",
    "ramp": "satlin, saturating linear",
    "bipolar-ramp": "satlins, symmetric saturating linear",
}
_NAMES_BY_ALIAS = {
    normalize_key(alias): name
    for name, aliases in _ALIASES.items()
    for alias in (name, *aliases.split(", "))
}
LIMITERS = ("step", "sign", "dead-zone")
SIGMOIDS = ("logistic", "bipolar-sigmoid", "tanh")


def _reject_derivative(y: Value, net: Value, parameter: Value) -> Value:
    raise TypeError("this activation has no elementwise derivative")


@dataclass(frozen=True, eq=False)
class Activation:
    """An activation function, whose parameter is a threshold or a steepness.

    function:   takes (net, parameter).
    derivative: takes (y, net, parameter); raises TypeError for a hard limiter and softmax.
    min_output: the lower bound, if the outputs lie between it and 1.
    """

    name: str
    function: Callable[[Value, Value], Value]
    derivative: Equation = _reject_derivative
    min_output: int | None = None

    @property
    def is_limiter(self) -> bool:
        """Whether this is a hard limiter, with discrete outputs."""
        return self.name in LIMITERS

    @property
    def is_smooth(self) -> bool:
        """Whether this is a single formula that is defined for every net input."""
        return self.name in (*SIGMOIDS, "linear")

    @property
    def can_compile(self) -> bool:
        """Whether an array loop can trace this function and its derivative."""
        return self.is_smooth or self.name in ("relu", "ramp", "bipolar-ramp")

    def compute_derivative(self, y: Value, net: Value, parameter: Value) -> Value:
        """Compute the derivative, with a value per unit even where it is constant."""
        slope = self.derivative(y, net, parameter)
        if np.ndim(slope) < np.ndim(y):
            return np.full(y.shape, slope)
        return slope

    def get_parameter(self, keys: "ActivationKeys") -> Value:
        """Return a limiter's threshold, a sigmoid's steepness, or 1 for any other function."""
        if self.is_limiter:
            return keys.threshold
        if self.name in SIGMOIDS:
            return keys.steepness
        return ONE

    def get_parameter_symbol(self, keys: "ActivationKeys") -> str:
        """Return the parameter's symbol, or "_" to omit its default value from the longhand."""
        if self.is_limiter:
            return "θ" if keys.threshold else "_"
        return "λ" if self.get_parameter(keys) != 1 else "_"


def _build_limiter(name: str, min_output: int, at_threshold: str) -> Activation:
    @elementwise
    def apply_limiter(net: Value, threshold: Value) -> Value:
        is_active = net >= threshold if at_threshold == "high" else net > threshold
        return piecewise((is_active, 1), otherwise=min_output)

    return Activation(name, apply_limiter, min_output=min_output)


@elementwise
def _apply_dead_zone(net: Value, threshold: Value) -> Value:
    has_width = is_traced(threshold) or threshold
    is_inside = abs(net) <= threshold if has_width else are_equal(net, 0)
    return piecewise((net > threshold, 1), (is_inside, 0), (net < -threshold, -1))


def _build_ramp(name: str, min_output: int) -> Activation:
    @trace_as_call
    @elementwise
    def apply_ramp(net: Value, _: Value) -> Value:
        return piecewise((net > 1, 1), (net < min_output, min_output), otherwise=net)

    @trace_as_call
    @elementwise
    def differentiate_ramp(y: Value, net: Value, _: Value) -> Value:
        return piecewise((net >= 1, 0), (net <= min_output, 0), otherwise=1)

    return Activation(name, apply_ramp, differentiate_ramp, min_output)


@elementwise
def _differentiate_relu(y: Value, net: Value, _: Value) -> Value:
    return piecewise((net > 0, 1), otherwise=0)


def _apply_softmax(net: Value, _: Value) -> Value:
    """Apply softmax to a symbol, a vector, or each row of a matrix."""
    if is_traced(net):
        return normalize_exponentials(exp(net))
    if net.ndim == 1:
        return compute_softmax(net)
    return np.array([compute_softmax(row) for row in net])


_CONTINUOUS_ACTIVATIONS = {
    activation.name: activation
    for activation in (
        Activation("linear", function=lambda net, _: net, derivative=lambda y, net, _: 1),
        Activation(
            "logistic",
            function=lambda net, steepness: 1 / (1 + saturating_exp(-steepness * net)),
            derivative=lambda y, net, steepness: multiply(steepness, y) * (1 - y),
            min_output=0,
        ),
        Activation(
            "bipolar-sigmoid",
            function=lambda net, steepness: 2 / (1 + saturating_exp(-steepness * net)) - 1,
            derivative=lambda y, net, steepness: halve(multiply(steepness, 1 - square(y))),
            min_output=-1,
        ),
        Activation(
            "tanh",
            function=lambda net, steepness: tanh(multiply(steepness, net)),
            derivative=lambda y, net, steepness: multiply(steepness, 1 - square(y)),
            min_output=-1,
        ),
        Activation("relu", lambda net, _: maximum(ZERO, net), _differentiate_relu),
        Activation("softmax", _apply_softmax, min_output=0),
        _build_ramp("ramp", min_output=0),
        _build_ramp("bipolar-ramp", min_output=-1),
    )
}


@functools.cache
def get_activation(name: str | Formula, at_threshold: str = "high") -> Activation:
    """Return the activation for a canonical name or a formula in `net`.

    `at_threshold` is the output of `step` and `sign` where net equals the threshold.
    """
    if isinstance(name, Formula):
        return _build_formula_activation(name)
    if name in _CONTINUOUS_ACTIVATIONS:
        return _CONTINUOUS_ACTIVATIONS[name]
    if name == "dead-zone":
        return Activation(name, _apply_dead_zone, min_output=-1)
    return _build_limiter(name, 0 if name == "step" else -1, at_threshold)


def _build_formula_activation(formula: Formula) -> Activation:
    def compute_derivative(y: Value, net: Value, _: Value) -> Value:
        from softcalc.parsing.formulas import derivatives

        return derivatives.differentiate(formula, "net")({"net": net})

    return Activation(formula.text, lambda net, _: formula({"net": net}), compute_derivative)


def parse_activation(raw: RawValue) -> str | Formula:
    """Parse a name, an alias or a formula in `net`; raise InputError for anything else."""
    if isinstance(raw, str) and normalize_key(raw) in _NAMES_BY_ALIAS:
        return _NAMES_BY_ALIAS[normalize_key(raw)]
    if isinstance(raw, str) and "net" in raw:
        return parse_formula(raw, ["net"], "activation")
    advice = f"{suggest_alternative(str(raw), _ALIASES)} A formula in `net` will do too."
    raise InputError(f"`{truncate_text(raw)}` is not an activation. {advice}")


ActivationName = Annotated[
    str | Formula | None,
    FieldParser(parse_activation, {"anyOf": [{"enum": list(_ALIASES)}, {"type": "string"}]}),
]


def _parse_output_activation(raw: RawValue) -> str | Formula:
    if normalize_key(str(raw)) in ("softmax", "soft-max"):
        return "softmax"
    return parse_activation(raw)


OutputActivationName = Annotated[
    str | Formula | None,
    FieldParser(
        _parse_output_activation, {"anyOf": [{"enum": [*_ALIASES, "softmax"]}, {"type": "string"}]}
    ),
]


class LimiterKeys(ProblemModel):
    """The keys of a hard limiter."""

    threshold: Number = define_key(
        "A limiter's fixed firing level; not part of net.",
        ZERO,
        unused_hint="Only a hard limiter has a firing level. To subtract it from net, give it as "
        "`bias` with `bias_input: -1`.",
    )
    at_threshold: Annotated[str, define_choice("high", "low")] = define_key(
        "A limiter's output where net equals the threshold.",
        "high",
        unused_hint="It applies only to `activation: step` and `activation: sign`.",
    )


class ActivationKeys(LimiterKeys):
    """The keys that select and parameterize an activation function."""

    activation: ActivationName = define_key(
        f"{', '.join(_ALIASES)}, or a formula in `net`.",
        unused_hint="Every one of `layers` has its own `activation`.",
    )
    steepness: Positive = define_key(
        "A sigmoid's λ.", ONE, unused_hint="It applies only to a sigmoid `activation`."
    )


def resolve_activation(name: str | Formula, keys: LimiterKeys, recorder: Recorder) -> Activation:
    """Return the named activation, and record the defaults of its keys as assumptions."""
    if name in LIMITERS:
        recorder.resolve_key(keys, "threshold", meaning="threshold $θ = {}$")
    if name in ("step", "sign"):
        meaning = "a net input that equals the threshold gives 1"
        at_threshold = recorder.resolve_key(
            keys, "at_threshold", meaning=meaning, alternatives=("low",)
        )
        return get_activation(name, at_threshold)
    if name == "dead-zone" and keys.threshold < 0:
        message = "is half the dead zone's width, so cannot be negative. Use `activation: sign`."
        raise InputError(message, "threshold")
    if name in SIGMOIDS:
        recorder.resolve_key(keys, "steepness", meaning="steepness $λ = {}$", is_neutral=True)
    return get_activation(name, "high")


def resolve_differentiable_activation(
    name: str | Formula, keys: ActivationKeys, recorder: Recorder
) -> Activation:
    """Resolve an activation for gradient descent; raise InputError for a hard limiter."""
    if name in LIMITERS:
        message = f"`{name}` has no derivative for gradient descent. Use `logistic` or `tanh`."
        raise InputError(message, "activation")
    return resolve_activation(name, keys, recorder)

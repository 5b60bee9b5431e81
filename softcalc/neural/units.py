"""A layer of units: its keys, its initial weights, and the equations of every learning rule."""

import functools
from collections.abc import Callable
from typing import Annotated, ClassVar

import numpy as np

from softcalc.core.method import Mistake
from softcalc.core.quantity import Quantity, Symbol
from softcalc.core.recorder import Assumption, Recorder
from softcalc.document.inline import Math, format_math, format_symbol
from softcalc.errors import InputError, KeyPath, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.neural.activations import Activation, ActivationKeys
from softcalc.neural.patterns.model import PatternKeys, list_gate_conventions
from softcalc.neural.patterns.pattern_set import Patterns, match_arithmetic
from softcalc.neural.training import BookKeys, TrainingKeys
from softcalc.numeric.functions import dot, multiply
from softcalc.numeric.numbers import ONE, ZERO, Array, Value, create_zeros
from softcalc.parsing import notation
from softcalc.parsing.models import (
    FieldParser,
    NonNegative,
    Number,
    Positive,
    ProblemModel,
    define_choice,
    define_key,
)
from softcalc.parsing.yaml_tree import RawValue


def _parse_bias(raw: RawValue) -> Array | None:
    if notation.is_none(raw):
        return None
    return notation.read_vector(raw)


Bias = Annotated[Array | None, FieldParser(_parse_bias)]
Layout = Annotated[str, define_choice("rows", "columns")]
DEFAULT_BIAS = create_zeros(1)
NO_BIAS_REASON = "`bias` is null where there is no bias."
BIAS = Quantity("bias", "b", null_reason=NO_BIAS_REASON)
_NO_BIAS_HINT = "It applies only where there is a `bias`."


class LayoutKeys(ProblemModel):
    """The key that orients a weight matrix."""

    layout: Layout = define_key(
        "Whether a unit's weights are a row of the matrix or a column.", "rows"
    )


class BiasKeys(LayoutKeys):
    """The keys of the bias term."""

    bias: Bias = define_key(
        "The start bias or biases (0), or `none`.",
        DEFAULT_BIAS,
        unused_hint="Every one of `layers` has its own `bias`.",
    )
    bias_input: Number = define_key(
        "The constant that the bias multiplies; -1 in some books.", ONE, unused_hint=_NO_BIAS_HINT
    )


class RateKeys(BiasKeys, TrainingKeys):
    """The keys that scale the weight and bias changes."""

    books: ClassVar[dict[str, dict[str, RawValue]]] = {"zurada": {"bias": "none"}}

    bias_rate: NonNegative = define_key(
        "The biases' own rate (`rate`, but 1 in `hebb`); 0 freezes them.", unused_hint=_NO_BIAS_HINT
    )
    factor: Positive = define_key("Multiplies every change: 2 or 1/2 in some books.", ONE)


class UnitKeys(ActivationKeys, BiasKeys, BookKeys):
    """The keys of units that compute an activation of their net input."""


class LearningKeys(UnitKeys, RateKeys):
    """The keys of a network that is trained online or in batches."""

    update: Annotated[str, define_choice("online", "batch", aliases={"incremental": "online"})] = (
        define_key(
            "online changes the weights after each pattern, batch after each epoch.", "online"
        )
    )


@immutable
class Rates:
    """The constants of a learning rule."""

    factor: Value
    rate: Value
    bias_rate: Value
    bias_input: Value


def record_layout_assumption(problem: LayoutKeys, recorder: Recorder) -> None:
    """List the layout as an assumption even if stated: a square matrix is valid either way."""
    line, other_layout = ("row", "columns") if problem.layout == "rows" else ("column", "rows")
    meaning = f"each unit's weights are a {line} of the matrix"
    recorder.assumptions["layout"] = Assumption(
        problem.layout, meaning, alternatives=(other_layout,)
    )


def resolve_rates(
    problem: RateKeys, recorder: Recorder, has_bias: bool, default_bias_rate: Value = None
) -> Rates:
    """Resolve the learning constants. `default_bias_rate` defaults to the learning rate."""
    rate = recorder.resolve_key(problem, "rate", meaning="learning rate $α = {}$")
    factor = recorder.resolve_key(
        problem, "factor", meaning="the rule has no constant factor", is_neutral=True
    )
    if isinstance(problem, LearningKeys):
        recorder.resolve_key(
            problem,
            "update",
            meaning="the weights change after each pattern",
            alternatives=("batch",),
        )
    record_layout_assumption(problem, recorder)
    if not has_bias:
        return Rates(factor, rate, ZERO, ONE)
    bias_rate = recorder.resolve_key(
        problem,
        "bias_rate",
        default_bias_rate or rate,
        meaning="the bias learns at the rate {}",
        is_neutral=default_bias_rate in (None, rate),
    )
    return Rates(
        factor,
        rate,
        bias_rate,
        recorder.resolve_key(
            problem, "bias_input", meaning="the bias has the constant input {}", is_neutral=True
        ),
    )


def get_bias_rate_symbol(problem: RateKeys, default: str = "α") -> str:
    """Return the symbol of the biases' learning rate: α_b if it is stated, otherwise `default`."""
    return "α_b" if problem.is_stated("bias_rate") else default


def get_bias_operand(bias: Value) -> Value:
    """Return the bias as an equation operand, which is 0 for a layer without one."""
    return 0 if bias is None else bias


def compute_net_input(x: Value, w: Value, b: Value, bias_input: Value) -> Value:
    """Compute net = b + Σw·x for one pattern, with b multiplied by `bias_input`."""
    return multiply(bias_input, b) + dot(w, x)


def compute_net_inputs(inputs: Array, w: Array, b: Value, bias_input: Value) -> Array:
    """Compute the net inputs of a pattern set, a row per pattern. `b` is None for no bias."""
    w, b, bias_input = match_arithmetic(inputs, w, b, bias_input)
    bias_term = 0 if b is None else bias_input * b
    return inputs @ w.T + bias_term


@functools.lru_cache(maxsize=1024)
def mark_as_old(symbol: Symbol) -> Callable[[KeyPath], Math]:
    """Return `symbol` with the suffix "(old)", for its value before an update."""
    return lambda index: format_math('{}"(old)"', format_symbol(symbol, index))


@functools.cache
def build_weight_symbol(symbol: str, layout: str) -> Callable[[KeyPath], Math]:
    """Return a weight symbol whose subscripts follow the `layout` of the problem's matrix."""
    if layout == "columns":
        return lambda index: format_symbol(symbol, index[::-1])
    return lambda index: format_symbol(symbol, index)


def apply_layout(weights: Array, layout: str) -> Array:
    """Convert a matrix between the problem's `layout` and a row per unit, in either direction."""
    return weights.T if layout == "columns" else weights


def validate_weight_count(count: int, key: str | KeyPath) -> None:
    """Raise InputError for `key` if `count` exceeds MAX_WEIGHTS."""
    if count > MAX_WEIGHTS:
        raise InputError(f"makes {count:,} weights, but the limit is {MAX_WEIGHTS:,}.", key)


def to_weight_rows(
    weights: Array,
    layout: str,
    input_count: int,
    key: str | KeyPath = "weights",
    has_bias: bool = True,
) -> Array:
    """Return the stated weights with a row per unit.

    Raise InputError for `key` unless each unit has `input_count` weights. With `has_bias`, the
    message suggests that one extra weight may be the bias.
    """
    if weights.ndim != 1:
        rows = apply_layout(weights, layout)
    elif input_count == 1 and layout == "columns":
        rows = weights[:, None]
    else:
        rows = weights[None, :]
    unit_count, weight_count = rows.shape
    if weight_count == input_count:
        return rows
    if unit_count != input_count or weights.ndim != 2:
        advice = "Give each unit a row, with a weight for each input, as [1 2; 3 4]."
    elif layout == "columns":
        advice = "If each row is a unit, add `layout: rows`."
    else:
        advice = "If each column is a unit, add `layout: columns`."
    if has_bias and weight_count == input_count + 1:
        bias_advice = "If one of them is the bias, move it to `bias`."
        advice = f"{bias_advice} {advice}" if unit_count == input_count else bias_advice
    raise InputError(
        f"has {format_count(weight_count, 'weight')} for a unit with "
        f"{format_count(input_count, 'input')}. {advice}",
        key,
    )


def to_single_unit_rows(weights: Array, layout: str, input_count: int) -> Array:
    """Apply `to_weight_rows`, accepting a single unit's weights as either a row or a column."""
    if weights.size == input_count == max(weights.shape):
        weights = weights.ravel()
    return to_weight_rows(weights, layout, input_count)


def broadcast_bias(
    bias: Array | None, unit_count: int, key: str | KeyPath = "bias"
) -> Array | None:
    """Return a bias per unit; raise InputError for `key` unless there are 1 or `unit_count`."""
    if bias is None:
        return None
    if len(bias) not in (1, unit_count):
        raise InputError(
            f"has {len(bias)} values for {format_count(unit_count, 'unit')}. "
            "Give one bias for all units, or one per unit.",
            key,
        )
    return np.resize(bias, unit_count)


def report_constant_input(patterns: Patterns, recorder: Recorder) -> None:
    """Add a note if the last input is always 1 or always -1, as in an augmented input vector."""
    last_column = patterns.float_inputs[:, -1]
    if len(last_column) < 2 or patterns.grid:
        return
    constant = last_column[0]
    if abs(constant) == 1 and (last_column == constant).all():
        recorder.add_note(
            f"Every input ends in {constant:.0f}, which may already stand for the bias. If so, add "
            "`bias: none`."
        )


def report_implicit_bias(
    problem: BiasKeys, stated_weights: Array | None, patterns: Patterns, recorder: Recorder
) -> None:
    """Add a note for each indication that a layer's default bias is not intended."""
    if problem.is_stated("bias"):
        return
    report_constant_input(patterns, recorder)
    if stated_weights is not None:
        recorder.add_note(
            "`weights` is given with no `bias`, so a bias starts at 0 and is trained too. If "
            "the question has none, add `bias: none`."
        )


def report_unreachable_targets(
    activation: Activation, patterns: Patterns, recorder: Recorder
) -> None:
    """Add a warning if a target is outside the range of `activation`."""
    if not _can_reach_targets(activation, patterns):
        recorder.add_warning(
            f"The activation `{activation.name}` cannot give every target, so the error cannot "
            "reach 0. Check `activation`, and `encoding` or `targets`."
        )


def _can_reach_targets(activation: Activation, patterns: Patterns) -> bool:
    if activation.min_output is None or patterns.targets is None:
        return True
    if activation.name == "dead-zone":
        return patterns.has_targets_in(-1, 0, 1)
    if activation.is_limiter:
        return patterns.has_targets_in(activation.min_output, 1)
    targets = patterns.float_targets
    return bool(activation.min_output <= targets.min() and targets.max() <= 1)


def list_unit_conventions(
    problem: PatternKeys, submitted_keys: frozenset[str]
) -> dict[str, list[RawValue]]:
    """List the open conventions of any unit. A submission with a bias rules out `bias: none`."""
    conventions = {**list_gate_conventions(problem), "at_threshold": ["low"], "bias_input": ["-1"]}
    if submitted_keys.isdisjoint({"bias", "db"}):
        conventions["bias"] = ["none"]
    return conventions


def build_transpose_mistake(problem: LayoutKeys) -> Mistake:
    """Return the mistake of reading the weight matrix in the other layout."""
    layout = "rows" if problem.layout == "columns" else "columns"
    return Mistake("transposed-weights", "reading the matrix the other way", {}, {"layout": layout})


def list_key_mistakes(problem: LearningKeys) -> list[Mistake]:
    """List the mistakes that are equivalent to another value of `layout` or `update`."""
    mistakes = [build_transpose_mistake(problem)]
    if problem.update == "online":
        explanation = "keeping the weights until the epoch ends"
        mistakes.append(Mistake("stale-weights", explanation, keys={"update": "batch"}))
    else:
        explanation = "changing the weights after every pattern"
        mistakes.append(Mistake("used-updated-weights", explanation, keys={"update": "online"}))
    return mistakes

"""Maxnet: units inhibit each other until only the one with the largest activation is active.

The equations are pure functions, and each `Quantity` names one of them. `solve` evaluates them
through the recorder, so that one run supplies the table, the longhand and the marks.
"""

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document.inline import Inline, format_math, format_symbol
from softcalc.document.longhand import format_calculation
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.maxnet.model import MaxnetProblem
from softcalc.numeric.functions import maximum, sum_values
from softcalc.numeric.numbers import ZERO, Array, Value, to_floats
from softcalc.numeric.tracing import create_symbol

DEFAULT_MAX_STEPS = 10_000
MAX_LONGHAND_UNITS = 200


@immutable
class MaxnetState:
    """The final activations, and the winner's number (from 1) if there is a winner."""

    activations: Array
    winner: int | None


def compute_activation(a: Value, epsilon: Value, others_sum: Value) -> Value:
    """Return a unit's next activation, given the sum of the other units' activations."""
    return maximum(ZERO, a - epsilon * others_sum)


def compute_activations(a: Array, epsilon: Value) -> Array:
    """Return the next activation of every unit, all updated simultaneously."""
    return compute_activation(a, epsilon, sum_values(a) - a)


def find_winner(a: Array) -> int | None:
    """Return the number (from 1) of the only active unit, or None unless exactly one is active."""
    active_indexes = np.flatnonzero(a > 0)
    if len(active_indexes) != 1:
        return None
    return int(active_indexes[0]) + 1


def _explain_activation(index: tuple[int], result: Array, a: Array, epsilon: Value) -> Inline:
    """Format the longhand of one unit, with the other units' sum written term by term."""
    if len(a) > MAX_LONGHAND_UNITS:
        return ""
    symbols = [create_symbol("a", (unit,), value) for unit, value in enumerate(a.tolist())]
    unit_symbol = symbols.pop(index[0])
    expression = compute_activation(unit_symbol, create_symbol("ε", (), epsilon), sum(symbols))
    name = format_math('{}"(new)"', format_symbol("a", index))
    return format_calculation(name, expression, result[index])


ACTIVATIONS = Quantity("activations", "a", compute_activations, explain=_explain_activation)
FINAL_ACTIVATIONS = Quantity("activations", "a")
WINNER = Quantity("winner", '"winner"', find_winner, value_type=DISCRETE)


def solve(problem: MaxnetProblem, recorder: Recorder) -> MaxnetState:
    """Record one step per update until the competition is decided or the step limit is reached.

    Raises InputError for fewer than two units or a negative activation.
    """
    activations, epsilon = problem.activations, problem.epsilon
    _validate_activations(activations)
    max_steps = problem.iterations or DEFAULT_MAX_STEPS
    recorder.expect_steps(max_steps, "iterations")

    has_stalled = False
    while not recorder.should_stop(
        at_limit=recorder.step_count >= max_steps,
        converged=has_stalled or _is_decided(activations),
    ):
        recorder.start_step()
        if recorder.switched_to_floats:
            activations, epsilon = to_floats((activations, epsilon))
        previous = activations
        activations = recorder.record_value(ACTIVATIONS, previous, epsilon)
        has_stalled = bool((activations == previous).all())

    recorder.start_answer()
    activations = recorder.record_value(FINAL_ACTIVATIONS, activations)
    winner = recorder.record_value(WINNER, activations)
    if winner is None:
        recorder.add_note(
            _explain_no_winner(problem.activations, activations, has_stalled, recorder.step_count)
        )
    return MaxnetState(activations, winner)


def _validate_activations(activations: Array) -> None:
    if len(activations) < 2:
        message = f"has {format_count(len(activations), 'value')}, but needs at least 2."
        raise InputError(message, "activations")
    if activations.min() < 0:
        message = f"contains {float(activations.min()):g}, but every value must be at least 0."
        raise InputError(f"{message} Add the same amount to each value.", "activations")


def _is_decided(activations: Array) -> bool:
    """Return whether the nonzero activations are all equal, as when at most one remains."""
    nonzero = activations[activations != 0]
    return bool((nonzero == nonzero[:1]).all())


def _explain_no_winner(initial: Array, final: Array, has_stalled: bool, step_count: int) -> str:
    """Return the note that says why a run from `initial` to `final` activations has no winner."""
    if not initial.any():
        return "Every unit starts at 0, so none can win."
    has_tied_maximum = (initial == initial.max()).sum() > 1
    if has_tied_maximum and _is_decided(final):
        return "The largest activations are equal and stay equal, so no unit can win."
    if not final.any():
        return f"Every unit falls to 0, as `epsilon` is too large. Take one below 1/{len(final)}."
    if has_stalled or _is_decided(final):
        return "Rounding hides the difference between the units, so none wins. Keep more decimals."
    steps = format_count(step_count, "step")
    return f"Several units are still active after {steps}. Raise `iterations`."

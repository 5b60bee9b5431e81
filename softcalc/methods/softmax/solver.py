"""Softmax, the cross-entropy loss, and the loss's gradient with respect to the logits."""

from fractions import Fraction

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.softmax.model import SoftmaxProblem
from softcalc.neural.softmax import (
    choose_shift,
    compute_cross_entropy,
    compute_exponentials,
    compute_loss_from_logits,
    normalize_exponentials,
)
from softcalc.numeric.functions import sum_values
from softcalc.numeric.numbers import ONE, Array, Value, create_zeros

# Probabilities that were rounded to two decimals may miss a sum of 1 by this much each.
SUM_TOLERANCE_PER_CLASS = Fraction(1, 200)
# Below this, a probability has underflowed or been rounded away, and its logarithm is unusable.
MIN_PROBABILITY = 1e-290


@immutable
class SoftmaxState:
    """The target distribution of each pattern, if there are targets."""

    targets: Array | None


def compute_gradient(p: Value, t: Value) -> Value:
    """Return the derivative of the natural-logarithm loss with respect to each logit."""
    return p - t


def compute_total_loss(losses: Array, divisor: int) -> Value:
    """Return the sum of the patterns' losses over `divisor`."""
    return sum_values(losses) / divisor


LOGITS = Quantity("logits", "z", is_given=True)
GIVEN_PROBABILITIES = Quantity("probabilities", "p", is_given=True)
TARGETS = Quantity("t", "t", is_given=True)
EXPONENTIALS = Quantity("exponentials", "u", compute_exponentials, "z _")
PROBABILITIES = Quantity("probabilities", "p", normalize_exponentials, "u")
LOSS = Quantity("loss", "L", compute_cross_entropy, "p _ _")
LOSS_FROM_LOGITS = Quantity("loss", "L", compute_loss_from_logits, "z _ _ _")
GRADIENT = Quantity("gradient", "g", compute_gradient, "p t")
ALL_PROBABILITIES = Quantity("probabilities", "p")
TOTAL_LOSS = Quantity("loss", "L", compute_total_loss, "L _")
NO_LOSS = Quantity("loss", "L", null_reason="`loss` is null, as there are no `targets`.")


def solve(problem: SoftmaxProblem, recorder: Recorder) -> SoftmaxState:
    """Record a step per pattern, and then all the probabilities and the total loss."""
    rows = _get_rows(problem)
    targets = _build_targets(problem.targets, *rows.shape)
    if targets is None and problem.logits is None:
        raise InputError("is needed with `probabilities`: give each pattern's class.", "targets")
    recorder.keep_exact()
    probabilities, losses = [], []
    for index, row in enumerate(rows):
        recorder.start_step()
        p = _record_probabilities(problem, recorder, row)
        probabilities.append(p)
        if targets is not None:
            t = recorder.record_value(TARGETS, targets[index])
            losses.append(_record_loss(problem, recorder, row, p, t))
            recorder.record_value(GRADIENT, p, t)
    recorder.start_answer()
    quantity = GIVEN_PROBABILITIES if problem.logits is None else ALL_PROBABILITIES
    recorder.record_value(quantity, np.array(probabilities))
    _record_total_loss(problem, recorder, losses)
    return SoftmaxState(targets)


def _record_probabilities(problem: SoftmaxProblem, recorder: Recorder, row: Array) -> Array:
    if problem.logits is None:
        return recorder.record_value(GIVEN_PROBABILITIES, row)
    z = recorder.record_value(LOGITS, row)
    shift = choose_shift(z)
    if shift:
        recorder.add_note(
            "The largest logit is subtracted from each, which changes no probability."
        )
    if recorder.resolve_key(problem, "subtract_max", meaning="logits are used as they are"):
        shift = max(z)
    exponentials = recorder.record_value(EXPONENTIALS, z, shift)
    if not exponentials.any():
        message = "rounds every exponential to 0. Keep more decimals, or add `subtract_max: true`."
        raise InputError(message, "round")
    return recorder.record_value(PROBABILITIES, exponentials)


def _record_loss(
    problem: SoftmaxProblem, recorder: Recorder, row: Array, p: Array, t: Array
) -> Value:
    base = recorder.resolve_key(problem, "base", meaning="natural logarithms")
    if base != "e":
        recorder.add_note(f"p − t is the gradient of the natural loss. Divide it by ln {base}.")
    if p[t != 0].min() >= MIN_PROBABILITY:
        return recorder.record_value(LOSS, p, t, base)
    if problem.logits is None:
        message = "gives a target class the probability 0, so its loss is infinite."
        raise InputError(f"{message} Use a value above 0.", "probabilities")
    return recorder.record_value(LOSS_FROM_LOGITS, row, t, max(row), base)


def _record_total_loss(problem: SoftmaxProblem, recorder: Recorder, losses: list[Value]) -> None:
    if not losses:
        recorder.record_value(NO_LOSS, None)
        return
    if len(losses) > 1:
        reduction = recorder.resolve_key(problem, "reduction", meaning="the mean over the patterns")
    else:
        reduction = problem.reduction
    divisor = len(losses) if reduction == "mean" else 1
    recorder.record_value(TOTAL_LOSS, np.array(losses, dtype=object), divisor)


def _get_rows(problem: SoftmaxProblem) -> Array:
    """Return the logits or the probabilities, whichever the problem gives, validated."""
    if problem.logits is not None and problem.probabilities is not None:
        raise InputError("conflicts with `logits`. Give one of the two.", "probabilities")
    key = "logits" if problem.probabilities is None else "probabilities"
    rows = getattr(problem, key)
    if rows is None:
        raise InputError("is needed: give a row of scores, as [2 1 0.1].", key)
    if rows.shape[1] < 2:
        message = "has 1 value in a row, but needs one for each class, at least 2, as [0.8 0.2]."
        raise InputError(message, key)
    if key == "probabilities":
        _validate_distributions(rows, key)
    return rows


def _validate_distributions(rows: Array, key: str) -> None:
    for index, row in enumerate(rows):
        for value in row:
            if not 0 <= value <= 1:
                message = f"contains {float(value):g}, but each value must be from 0 to 1."
                raise InputError(message, (key, index))
        if abs(row.sum() - 1) > SUM_TOLERANCE_PER_CLASS * len(row):
            raise InputError(f"sums to {float(row.sum()):g}, but must sum to 1.", (key, index))


def _build_targets(targets: Array | None, pattern_count: int, class_count: int) -> Array | None:
    """Return a target distribution per pattern, from class numbers or from rows."""
    if targets is None:
        return None
    if np.atleast_2d(targets).shape == (pattern_count, class_count):
        _validate_distributions(np.atleast_2d(targets), "targets")
        return np.atleast_2d(targets)
    if targets.size != pattern_count:
        patterns = f"{format_count(pattern_count, 'pattern')} of {class_count} classes"
        message = f"has {format_count(targets.size, 'value')} for {patterns}."
        raise InputError(f"{message} Give each a class number or a one-hot row.", "targets")
    one_hot = create_zeros((pattern_count, class_count))
    for index, number in enumerate(targets.flat):
        if number not in range(1, class_count + 1):
            message = f"contains {float(number):g}, but classes count from 1 to {class_count}."
            raise InputError(message, "targets")
        one_hot[index, int(number) - 1] = ONE
    return one_hot

"""The ROC curve and the area under it (Fawcett, An Introduction to ROC Analysis, 2006)."""

from collections.abc import Iterator

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, truncate_text
from softcalc.immutable import immutable
from softcalc.methods.metrics.confusion import FP, TP, divide_counts
from softcalc.methods.metrics.model import MetricsProblem
from softcalc.methods.metrics.samples import find_class
from softcalc.numeric.numbers import Array, Value, to_exact

# A curve with more thresholds is computed in floats, and only its shown rows are recorded.
MAX_EXACT_THRESHOLDS = 1_000


@immutable
class RocState:
    """The positive class, the class sizes, and the curve's points from the origin on."""

    positive: str
    positive_count: int
    negative_count: int
    fpr: Array
    tpr: Array


def compute_area(fpr: Array, tpr: Array) -> Value:
    """Return the area under the polyline, by the trapezoidal rule."""
    return (np.diff(fpr) * (tpr[1:] + tpr[:-1])).sum() / 2


THRESHOLD = Quantity("threshold", '"threshold"', is_given=True)
TPR = Quantity("tpr", '"TPR"', divide_counts, '"TP" P')
FPR = Quantity("fpr", '"FPR"', divide_counts, '"FP" N')
AUC = Quantity("auc", '"AUC"', compute_area)


def solve_roc(problem: MetricsProblem, recorder: Recorder) -> RocState:
    """Record a step per distinct score, in descending order, and then the area."""
    samples = problem.samples
    assert samples.scores is not None
    positive = _resolve_positive_class(problem, recorder)
    is_positive = np.array([label == positive for label in samples.actual])
    thresholds, tp, fp = _count_positives(samples.scores, is_positive)
    positive_count, negative_count = int(tp[-1]), int(fp[-1])
    recorder.expect_steps(len(thresholds), "scores")
    recorder.keep_exact()
    tpr, fpr = divide_counts(tp, positive_count), divide_counts(fp, negative_count)
    if len(thresholds) > MAX_EXACT_THRESHOLDS:
        recorder.switch_to_floats()
    else:
        tpr, fpr = to_exact(tpr), to_exact(fpr)
    for row in _iter_recorded_rows(recorder, len(thresholds)):
        recorder.start_step()
        recorder.record_value(THRESHOLD, thresholds[row - 1])
        true_count = recorder.record_value(TP, int(tp[row]))
        false_count = recorder.record_value(FP, int(fp[row]))
        tpr[row] = recorder.record_value(TPR, true_count, positive_count)
        fpr[row] = recorder.record_value(FPR, false_count, negative_count)
    recorder.start_answer()
    recorder.record_value(AUC, fpr, tpr)
    return RocState(positive, positive_count, negative_count, fpr, tpr)


def _count_positives(scores: Array, is_positive: Array) -> tuple[Array, Array, Array]:
    """Return the distinct scores, descending, and the TP and FP at each, after an initial 0."""
    negated_scores, indexes = np.unique(-scores, return_inverse=True)
    tp, fp = (
        np.bincount(indexes[mask] + 1, minlength=len(negated_scores) + 1).cumsum()
        for mask in (is_positive, ~is_positive)
    )
    return -negated_scores, tp, fp


def _iter_recorded_rows(recorder: Recorder, row_count: int) -> Iterator[int]:
    """Yield each row that the recorder needs, and skip the others."""
    last_skippable_row = row_count - recorder.step_selection.tail_length - 1
    while recorder.step_count < row_count:
        skipped_row = min(recorder.get_last_skippable_row(), last_skippable_row)
        if skipped_row > recorder.step_count:
            recorder.skip_to_row(skipped_row + 1)
        yield recorder.step_count + 1


def _resolve_positive_class(problem: MetricsProblem, recorder: Recorder) -> str:
    classes = problem.samples.classes
    if len(classes) == 1:
        message = f"has only the class `{truncate_text(classes[0])}`."
        raise InputError(f"{message} An ROC curve needs positive and negative samples.", "actual")
    if len(classes) > 2 and problem.positive is None:
        message = f"is needed, as `actual` has {len(classes):,} classes."
        raise InputError(f"{message} Name one; the others are then negative.", "positive")
    name = recorder.resolve_key(problem, "positive", classes[-1], "the larger label is positive")
    return classes[find_class(name, classes, "positive")]

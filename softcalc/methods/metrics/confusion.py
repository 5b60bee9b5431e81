"""The confusion matrix and the metrics that follow from it: precision, recall, F1 and accuracy."""

from fractions import Fraction

import numpy as np

from softcalc.core.quantity import Equation, Quantity, identity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE, ValueType
from softcalc.errors import InputError, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.methods.metrics.model import MetricsProblem
from softcalc.methods.metrics.samples import MAX_CLASSES, find_class
from softcalc.numeric.confusion import count_confusions
from softcalc.numeric.functions import dot, sum_values
from softcalc.numeric.numbers import ZERO, Array, Value, to_exact
from softcalc.parsing.data.class_labels import normalize_label

BINARY_CLASSES = ["negative", "positive"]
MAX_COUNT = 10**12
_COUNT_SYMBOLS = '"TP" "FP" "FN"'


@immutable
class ConfusionState:
    """The classes in the order of the matrix, and the positive one if there is one."""

    classes: list[str]
    positive: str | None


class RatioType(ValueType):
    """A ratio of counts, which is None if it is 0/0."""

    def to_inline(self, cell: Value) -> Value:
        """Return the number, or "0/0"."""
        return "0/0" if cell is None else cell


def divide_counts(numerator: Value, denominator: Value) -> Value:
    """Return the quotient, exactly for two integers, or None if `denominator` is 0."""
    if denominator == 0:
        return None
    if isinstance(numerator, int):
        numerator = Fraction(numerator)
    return numerator / denominator


def compute_precision(tp: Value, fp: Value, fn: Value) -> Value:
    """Return the share of the predicted positives that are positive."""
    return divide_counts(tp, tp + fp)


def compute_recall(tp: Value, fp: Value, fn: Value) -> Value:
    """Return the share of the positives that are predicted positive."""
    return divide_counts(tp, tp + fn)


def compute_specificity(tn: Value, fp: Value) -> Value:
    """Return the share of the negatives that are predicted negative."""
    return divide_counts(tn, tn + fp)


def compute_f1(precision: Value, recall: Value) -> Value:
    """Return the harmonic mean of `precision` and `recall`."""
    return divide_counts(2 * precision * recall, precision + recall)


def compute_f1_from_counts(tp: Value, fp: Value, fn: Value) -> Value:
    """Return F1 in the form that is defined even where precision or recall is not."""
    return divide_counts(2 * tp, 2 * tp + fp + fn)


def compute_macro_average(f1: Array) -> Value:
    """Return the unweighted mean over the classes."""
    return sum_values(f1) / len(f1)


def compute_weighted_average(f1: Array, support: Array) -> Value:
    """Return the mean over the classes, weighted by their numbers of actual samples."""
    return dot(support, f1) / sum_values(support)


def _define_count(key: str) -> Quantity:
    """Return the quantity of an intermediate count, such as `tp`."""
    return Quantity(key, f'"{key.upper()}"', value_type=DISCRETE, is_optional=True)


def _define_ratio(key: str, symbol: str, equation: Equation, operand_symbols: str) -> Quantity:
    null_reason = f"`{key}` is null where it is 0/0."
    return Quantity(key, symbol, equation, operand_symbols, RatioType(), null_reason=null_reason)


MATRIX = Quantity("matrix", '"count"', value_type=DISCRETE)
GIVEN_MATRIX = Quantity("matrix", '"count"', value_type=DISCRETE, is_given=True)
CLASSES = Quantity("classes", '"classes"', value_type=DISCRETE, is_given=True)
TP, FP, FN = map(_define_count, ("tp", "fp", "fn"))
PRECISION = _define_ratio("precision", '"precision"', compute_precision, _COUNT_SYMBOLS)
RECALL = _define_ratio("recall", '"recall"', compute_recall, _COUNT_SYMBOLS)
SPECIFICITY = _define_ratio("specificity", '"specificity"', compute_specificity, '"TN" "FP"')
F1 = _define_ratio("f1", '"F1"', compute_f1, '"precision" "recall"')
F1_FROM_COUNTS = _define_ratio("f1", '"F1"', compute_f1_from_counts, _COUNT_SYMBOLS)
POSITIVE_RATIOS = [
    _define_ratio(str(ratio.key), str(ratio.symbol), identity, "")
    for ratio in (PRECISION, RECALL, F1)
]
ACCURACY = Quantity("accuracy", '"accuracy"', divide_counts, '"correct" "total"')
MACRO_F1 = Quantity("macro_f1", '"macro F1"', compute_macro_average, "F")
MICRO_F1 = Quantity("micro_f1", '"micro F1"', compute_f1_from_counts, '"ΣTP" "ΣFP" "ΣFN"')
WEIGHTED_F1 = Quantity("weighted_f1", '"weighted F1"', compute_weighted_average, "F n")


def solve_confusion(problem: MetricsProblem, recorder: Recorder) -> ConfusionState:
    """Record the matrix, a step per class, the averages and the positive class's metrics."""
    recorder.keep_exact()
    classes, matrix = _record_matrix(problem, recorder)
    positive = None
    if problem.tp is not None:
        positive = find_class("positive", classes, "classes")
    elif problem.positive is not None:
        positive = find_class(problem.positive, classes, "positive")
    support, predicted_counts = matrix.sum(axis=1), matrix.sum(axis=0)
    rows = []
    for index, name in enumerate(classes):
        recorder.start_step({"class": name})
        tp = int(matrix[index, index])
        fp, fn = int(predicted_counts[index]) - tp, int(support[index]) - tp
        rows.append(_record_class(recorder, tp, fp, fn))
    recorder.start_answer()
    correct, total = int(matrix.trace()), int(matrix.sum())
    f1 = np.array([row[-1] or ZERO for row in rows], dtype=object)
    recorder.record_value(ACCURACY, correct, total)
    recorder.record_value(MACRO_F1, f1)
    recorder.record_value(MICRO_F1, correct, total - correct, total - correct)
    recorder.record_value(WEIGHTED_F1, f1, to_exact(support))
    if positive is None:
        return ConfusionState(classes, None)
    for quantity, value in zip(POSITIVE_RATIOS, rows[positive], strict=True):
        recorder.record_value(quantity, value)
    fp = int(predicted_counts[positive] - matrix[positive, positive])
    recorder.record_value(SPECIFICITY, total - int(support[positive]) - fp, fp)
    return ConfusionState(classes, classes[positive])


def _record_class(recorder: Recorder, *counts: int) -> tuple[Value, Value, Value]:
    """Record TP, FP and FN, and return the precision, recall and F1."""
    tp, fp, fn = map(recorder.record_value, (TP, FP, FN), counts)
    precision = recorder.record_value(PRECISION, tp, fp, fn)
    recall = recorder.record_value(RECALL, tp, fp, fn)
    if precision and recall:
        return precision, recall, recorder.record_value(F1, precision, recall)
    return precision, recall, recorder.record_value(F1_FROM_COUNTS, tp, fp, fn)


def _record_matrix(problem: MetricsProblem, recorder: Recorder) -> tuple[list[str], Array]:
    """Record the matrix in the problem's `layout`, and return it with a row per actual class."""
    layout = recorder.resolve_key(problem, "layout", meaning="a row per actual class")
    axes = (0, 1) if layout == "rows" else (1, 0)
    if problem.matrix is not None:
        matrix = _validate_matrix(problem.matrix, "matrix")
        classes = _get_row_names(problem.classes, len(matrix))
    else:
        classes, matrix = _build_matrix(problem, recorder)
        matrix = matrix.transpose(axes)
    recorder.record_value(CLASSES, classes)
    quantity = GIVEN_MATRIX if problem.actual is None else MATRIX
    return classes, recorder.record_value(quantity, matrix).transpose(axes)


def list_sorted_classes(problem: MetricsProblem) -> list[str]:
    """Return the classes of a problem with samples or counts, in their default order."""
    return BINARY_CLASSES if problem.actual is None else problem.samples.classes


def _build_matrix(problem: MetricsProblem, recorder: Recorder) -> tuple[list[str], Array]:
    sorted_classes = list_sorted_classes(problem)
    names = recorder.resolve_key(
        problem, "classes", sorted_classes, "the classes in sorted order", is_neutral=True
    )
    order = _find_class_order(names, sorted_classes)
    classes = [sorted_classes[index] for index in order]
    if problem.actual is not None:
        return classes, count_confusions(problem.samples.actual, problem.samples.predicted, classes)
    counts = np.array([[problem.tn, problem.fp], [problem.fn, problem.tp]], dtype=object)
    return classes, _validate_matrix(counts, "tp")[np.ix_(order, order)]


def _find_class_order(names: list[str], classes: list[str]) -> list[int]:
    if names is classes:
        return list(range(len(classes)))
    order = [find_class(name, classes, "classes") for name in names]
    if sorted(order) != list(range(len(classes))):
        expected = truncate_text(", ".join(classes))
        raise InputError(f"must list each class exactly once: {expected}.", "classes")
    return order


def _get_row_names(names: list[str] | None, row_count: int) -> list[str]:
    if names is None:
        return [str(index + 1) for index in range(row_count)]
    if not len(names) == len(set(map(normalize_label, names))) == row_count:
        message = f"has {format_count(len(names), 'name')}, but `matrix` needs {row_count} distinct"
        raise InputError(f"{message} names, one per row.", "classes")
    return names


def _validate_matrix(matrix: Array, key: str) -> Array:
    row_count, column_count = matrix.shape
    if row_count != column_count or row_count > MAX_CLASSES:
        message = f"is {row_count} × {column_count}, but must be square, as [40 20; 10 30],"
        raise InputError(f"{message} with at most {MAX_CLASSES:,} classes.", key)
    for count in matrix.flat:
        if count % 1 or not 0 <= count <= MAX_COUNT:
            message = f"a count must be a whole number from 0 to {MAX_COUNT:,}"
            raise InputError(f"{message}, but one is {float(count):.15g}.", key)
    if not matrix.any():
        raise InputError("every count is 0. Give at least one sample.", key)
    return matrix.astype(np.int64)

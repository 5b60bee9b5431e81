"""Classification and regression by the k nearest neighbors."""

from collections.abc import Iterator

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document.inline import Inline, format_text, format_yaml_value, join_text
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.knn.model import KnnProblem
from softcalc.methods.knn.samples import Samples, Target, load_samples
from softcalc.neural.classification import record_confusions
from softcalc.numeric.distances import DISTANCES, TIE_TOLERANCE
from softcalc.numeric.functions import dot, sqrt
from softcalc.numeric.neighbors import iter_neighbor_blocks, select_nearest
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.points.loading import resolve_distance

# With more test-to-training distances than this, the steps omit them.
MAX_RECORDED_DISTANCES = 20_000


@immutable
class KnnState:
    """The samples. `test` is None for leave-one-out."""

    training: Samples
    test: Samples | None


def find_neighbors(distances: Array, k: int) -> Array:
    """Return the numbers (from 1) of the `k` nearest points, nearest first."""
    return select_nearest(distances, k) + 1


def compute_weights(d: Array) -> Array:
    """Return 1/d for each neighbor. If any is at distance 0, only those count, equally."""
    is_zero = d == 0
    return is_zero.astype(int) if is_zero.any() else 1 / d


def count_votes(classes: list[Target], weights: Array | None) -> dict[Target, Value]:
    """Return each class's number of neighbors, or the sum of their `weights`."""
    votes: dict[Target, Value] = {}
    for index, name in enumerate(classes):
        votes[name] = votes.get(name, 0) + (1 if weights is None else weights[index])
    return votes


def find_leading_classes(classes: list[Target], weights: Array | None) -> list[Target]:
    """Return the classes that tie for the most votes, sorted."""
    votes = count_votes(classes, weights)
    threshold = max(votes.values()) * (1 - TIE_TOLERANCE)
    return sorted(name for name, count in votes.items() if count >= threshold)


def predict_class(classes: list[Target], weights: Array | None) -> Target:
    """Return the class with the most votes; the first in sorted order in a tie."""
    return find_leading_classes(classes, weights)[0]


def compute_mean(t: Array, w: Array | None) -> Value:
    """Return the mean of the targets, weighted by `w` if it is given."""
    return t.sum() / len(t) if w is None else dot(w, t) / w.sum()


def _explain_vote(
    index: tuple[()], prediction: Target, classes: list[Target], weights: Array | None
) -> Inline:
    votes = [format_text("{} for {}", n, name) for name, n in count_votes(classes, weights).items()]
    return format_text("The votes are {}, so the class is {}.", join_text(votes), prediction)


INPUT = Quantity("x", "x", is_given=True)
DISTANCE_QUANTITIES = {
    name: Quantity("distances", "d", equation, "x p") for name, equation in DISTANCES.items()
}
NEIGHBORS = Quantity("neighbors", "n", find_neighbors, value_type=DISCRETE)
SEARCHED_NEIGHBORS = Quantity("neighbors", "n", value_type=DISCRETE)
WEIGHTS = Quantity("weights", "w", compute_weights, is_optional=True)
CLASS = Quantity(
    "prediction", '"prediction"', predict_class, value_type=DISCRETE, explain=_explain_vote
)
MEAN = Quantity("prediction", "y", compute_mean, "t w")
CLASSES = Quantity("predictions", '"prediction"', value_type=DISCRETE)
MEANS = Quantity("predictions", "y")
RMSE = Quantity("rmse", "RMSE")


def solve(problem: KnnProblem, recorder: Recorder) -> KnnState:
    """Record a step per test point, and then the predictions and any evaluation of them."""
    training, test = load_samples(problem, recorder)
    # No value feeds a later step, so fractions stay short.
    recorder.keep_exact()
    candidate_count = len(training.targets) - (test is None)
    if problem.k > candidate_count:
        message = f"is {problem.k:,}, but must be at most the number of possible neighbors"
        raise InputError(f"{message}, {candidate_count:,}.", "k")
    distance = resolve_distance(problem, recorder)
    is_weighted = recorder.resolve_key(problem, "weighted", meaning="the neighbors count equally")
    is_regression = problem.regression
    if not (is_regression or isinstance(training.targets[0], str)):
        recorder.resolve_key(problem, "regression", meaning="the targets are classes")
    recorder.expect_steps(len((test or training).points.rows), "test")
    predictions = []
    for numbers, distances in _record_searches(recorder, training, test, problem.k, distance):
        targets = [training.targets[number - 1] for number in numbers.tolist()]
        weights = recorder.record_value(WEIGHTS, distances) if is_weighted else None
        if is_regression:
            predictions.append(recorder.record_value(MEAN, np.array(targets), weights))
        else:
            predictions.append(_record_vote(recorder, targets, weights))
    recorder.start_answer()
    predictions = recorder.record_value(MEANS if is_regression else CLASSES, predictions)
    if actual := (test or training).targets:
        _record_evaluation(recorder, actual, predictions, is_regression)
    return KnnState(training, test)


def _record_searches(
    recorder: Recorder, training: Samples, test: Samples | None, k: int, distance: str
) -> Iterator[tuple[Array, Array]]:
    """Start each test point's step, and yield its neighbors' numbers and distances."""
    points = training.points.rows
    queries = None if test is None else test.points.rows
    if queries is not None and len(queries) * len(points) <= MAX_RECORDED_DISTANCES:
        for query in queries:
            recorder.start_step()
            x = recorder.record_value(INPUT, query)
            distances = recorder.record_value(DISTANCE_QUANTITIES[distance], x, points)
            numbers = recorder.record_value(NEIGHBORS, distances, k)
            if len(select_nearest(distances, k, include_ties=True)) > k:
                recorder.add_note("Points tie for the k-th neighbor. The lowest-numbered is taken.")
            yield numbers, distances[numbers - 1]
        return
    if queries is not None:
        recorder.add_note(
            f"There are over {MAX_RECORDED_DISTANCES:,} distances, so no step has them."
        )
    for block in iter_neighbor_blocks(queries, points, k, distance):
        rows = zip(block.indexes.reshape(-1, k) + 1, block.distances.reshape(-1, k), strict=True)
        for numbers, distances in rows:
            recorder.start_step()
            yield recorder.record_value(SEARCHED_NEIGHBORS, numbers), distances


def _record_vote(recorder: Recorder, classes: list[Target], weights: Array | None) -> Target:
    if len(set(classes)) > 1 and len(find_leading_classes(classes, weights)) > 1:
        recorder.add_note("A vote is tied. The class that is first in sorted order is taken.")
    return recorder.record_value(CLASS, classes, weights)


def _record_evaluation(
    recorder: Recorder, actual: list[Target], predictions: list[Target], is_regression: bool
) -> None:
    if is_regression:
        errors = np.array(to_floats(actual)) - np.array(to_floats(predictions))
        recorder.record_value(RMSE, sqrt((errors**2).mean()))
        return
    classes = sorted({*actual, *predictions}, key=lambda name: (isinstance(name, str), name))
    names = {name: format_yaml_value(name) for name in classes}
    actual_names, predicted_names = ([names[name] for name in row] for row in (actual, predictions))
    record_confusions(recorder, actual_names, predicted_names, list(names.values()))

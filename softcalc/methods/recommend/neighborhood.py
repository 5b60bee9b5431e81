"""User-based and item-based collaborative filtering (Aggarwal, Recommender Systems, chapter 2)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import ValueType
from softcalc.errors import InputError, KeyPath
from softcalc.immutable import immutable
from softcalc.methods.recommend.model import RecommendProblem
from softcalc.methods.recommend.neighbor_list_type import NeighborListType
from softcalc.methods.recommend.predictions import (
    Query,
    record_ranking,
    resolve_query,
    sort_descending,
)
from softcalc.methods.recommend.ratings import Ratings
from softcalc.numeric.functions import dot, sqrt, sum_squares, sum_values
from softcalc.numeric.numbers import Array, Value

# A float this small, relative to its operands, is rounding error.
NOISE_TOLERANCE = 1e-12
_UNDEFINED_SIMILARITY = (
    "A similarity is 0/0 if no rating is co-rated, or if a or b is all zeros, as with constant "
    "ratings. Such a user or item is never a neighbor."
)
_UNDEFINED_PREDICTION = (
    "A rating has no prediction if it has no neighbor, or if every neighbor's similarity is 0."
)


@immutable
class NeighborhoodState:
    """The user and the items that were predicted."""

    query: Query


class OptionalNumberType(ValueType):
    """A number that may be undefined."""

    def to_inline(self, cell: Value) -> Value:
        """Return the number, or "undefined"."""
        return "undefined" if cell is None else cell


def compute_mean(ratings: Array) -> Value:
    """Return the mean of a non-empty vector."""
    return sum_values(ratings) / len(ratings)


def compute_cosine(a: Array, b: Array) -> Value:
    """Return the cosine of the angle between two vectors, or None if either is zero."""
    norm_product = sqrt(sum_squares(a) * sum_squares(b))
    if norm_product == 0:
        return None
    cosine = dot(a, b) / norm_product
    return 0.0 if isinstance(cosine, float) and abs(cosine) < NOISE_TOLERANCE else cosine


def subtract_means(ratings: Array, means: Value) -> Array:
    """Return the deviations from `means`. In floating point, mere rounding error is 0."""
    deviations = ratings - means
    if not deviations.dtype.hasobject:
        deviations[abs(deviations) < NOISE_TOLERANCE * abs(ratings)] = 0
    return deviations


def compute_similarity(x: Array, y: Array, x_means: Value, y_means: Value) -> Value:
    """Return the cosine of co-rated ratings less their means, or None if it is 0/0."""
    if not len(x):
        return None
    return compute_cosine(subtract_means(x, x_means), subtract_means(y, y_means))


def compute_weighted_average(s: Array, r: Array) -> Value:
    """Return Σs·r/Σ|s|, or None if there is no nonzero weight."""
    total_weight = sum_values(abs(s))
    return None if total_weight == 0 else dot(s, r) / total_weight


def compute_centered_prediction(mean: Value, s: Array, r: Array, neighbor_means: Array) -> Value:
    """Return `mean` plus the weighted average of the neighbors' deviations, or None."""
    deviation = compute_weighted_average(s, r - neighbor_means)
    return None if deviation is None else mean + deviation


_OPTIONAL_NUMBER = OptionalNumberType()
SIMILARITY = Quantity(
    "similarity",
    "s",
    compute_similarity,
    value_type=_OPTIONAL_NUMBER,
    null_reason=_UNDEFINED_SIMILARITY,
)
CO_RATED_MEANS = (
    Quantity("x_mean", "m_x", compute_mean, "x", is_optional=True),
    Quantity("y_mean", "m_y", compute_mean, "y", is_optional=True),
)
PREDICTION = Quantity(
    "prediction",
    '"prediction"',
    compute_weighted_average,
    "s r",
    _OPTIONAL_NUMBER,
    null_reason=_UNDEFINED_PREDICTION,
)
CENTERED_PREDICTION = replace(
    PREDICTION, equation=compute_centered_prediction, operand_symbols="m s r m"
)


class _Neighborhood:
    """Compares the rows of the ratings, which are transposed for the item-based model."""

    def __init__(self, problem: RecommendProblem, recorder: Recorder, kind: str) -> None:
        self.recorder = recorder
        self.kind = kind
        self.ratings = problem.rating_matrix
        user_means = _compute_row_means(self.ratings)
        if kind == "item":
            self.ratings = self.ratings.transpose()
        self.row_means = _compute_row_means(self.ratings)
        self.k = problem.k
        recorder.resolve_key(problem, "k", "positive", "all neighbors with a positive similarity")
        self.is_centered = recorder.resolve_key(
            problem, "centered", meaning="ratings are centered on their means"
        )
        # The value to subtract from each rating; None for the mean of the co-rated ones.
        offsets = _select_offsets(problem, recorder, self.row_means, user_means, kind)
        self.offsets = None
        if offsets is not None:
            self.offsets = np.broadcast_to(offsets, self.ratings.values.shape)

    def record_similarities(self, row: int, others: list[int]) -> dict[int, Value]:
        """Record a step for the similarity of `row` to each of `others`."""
        values, is_known, labels = self.ratings.values, self.ratings.is_known, self.ratings.users
        rated_columns = np.flatnonzero(is_known[row])
        similarities = {}
        for other in others:
            self.recorder.start_step({"target": labels[row], self.kind: labels[other]})
            columns = rated_columns[is_known[other, rated_columns]]
            x, y = values[row, columns], values[other, columns]
            means: list[Value] = [0, 0]
            if self.offsets is not None:
                means = [self.offsets[row, columns], self.offsets[other, columns]]
            elif len(columns):
                means = list(map(self.recorder.record_value, CO_RATED_MEANS, (x, y)))
            similarities[other] = self.recorder.record_value(SIMILARITY, x, y, *means)
        return similarities

    def record_prediction(
        self, row: int, column: int, similarities: Mapping[int, Value], path: KeyPath
    ) -> Value:
        """Record the neighbors and the prediction of one rating under `path` in the answer."""
        value_type = NeighborListType(self.ratings.users)
        quantity = Quantity((*path, "neighbors"), '"neighbors"', value_type=value_type)
        selected = self._select_neighbors(similarities, column)
        neighbors = list(self.recorder.record_value(quantity, selected))
        s = np.array([similarities[index] for index in neighbors], self.ratings.values.dtype)
        r = self.ratings.values[neighbors, column]
        quantity, operands = PREDICTION, [s, r]
        if self.is_centered:
            quantity = CENTERED_PREDICTION
            operands = [self.row_means[row], s, r, self.row_means[neighbors]]
        return self.recorder.record_value(replace(quantity, key=(*path, "prediction")), *operands)

    def _select_neighbors(self, similarities: Mapping[int, Value], column: int) -> tuple[int, ...]:
        candidates = [
            index
            for index in np.flatnonzero(self.ratings.is_known[:, column]).tolist()
            if similarities[index] is not None and (self.k or similarities[index] > 0)
        ]
        if self.k and len(candidates) < self.k:
            self.recorder.add_note(
                f"Where there are fewer than {self.k} candidate neighbors, all are used."
            )
        order = sort_descending([similarities[index] for index in candidates])
        return tuple(candidates[position] for position in order[: self.k])


def _compute_row_means(ratings: Ratings) -> Array:
    """Return the mean of each row's known ratings, or 0 for a row with none."""
    counts = np.maximum(ratings.is_known.sum(axis=1), 1)
    return ratings.values.sum(axis=1) / counts.astype(ratings.values.dtype)


def _select_offsets(
    problem: RecommendProblem, recorder: Recorder, row_means: Array, user_means: Array, kind: str
) -> Value:
    similarity = recorder.resolve_key(problem, "similarity", meaning="Pearson correlation")
    if similarity == "cosine":
        return 0
    if similarity == "adjusted-cosine":
        return user_means if kind == "item" else user_means[:, None]
    means = recorder.resolve_key(problem, "means", meaning="Pearson uses the co-rated means")
    return row_means[:, None] if means == "all" else None


def solve_neighborhood(
    problem: RecommendProblem, recorder: Recorder, kind: str
) -> NeighborhoodState:
    """Record a step per similarity, and then each item's neighbors and prediction."""
    ratings, query = problem.rating_matrix, resolve_query(problem)
    if ratings.is_known[query.user, query.items[0]]:
        rating = float(ratings.values[query.user, query.items[0]])
        message = f"is already rated {rating:g} by this user. Write ? there to predict it."
        raise InputError(message, "item")
    recorder.keep_exact()
    neighborhood = _Neighborhood(problem, recorder, kind)
    if kind == "user":
        cells = [(query.user, item) for item in query.items]
    else:
        cells = [(item, query.user) for item in query.items]
    rows = dict.fromkeys(row for row, _ in cells)
    others = [index for index in range(len(neighborhood.ratings.users)) if index not in rows]
    recorder.expect_steps(len(rows) * len(others), "user")
    similarities = {row: neighborhood.record_similarities(row, others) for row in rows}
    if any(None in values.values() for values in similarities.values()):
        _add_result_note(recorder, _UNDEFINED_SIMILARITY)
    recorder.start_answer()
    predictions = []
    for index, (row, column) in enumerate(cells):
        path = query.get_answer_path(index)
        predictions.append(neighborhood.record_prediction(row, column, similarities[row], path))
    if None in predictions:
        _add_result_note(recorder, _UNDEFINED_PREDICTION)
    record_ranking(problem, recorder, query, predictions)
    return NeighborhoodState(query)


def _add_result_note(recorder: Recorder, note: str) -> None:
    if not recorder.is_blank:
        recorder.add_note(note)

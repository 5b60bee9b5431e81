"""Matrix factorization by stochastic gradient descent (Koren, Bell and Volinsky, 2009)."""

import itertools
import math
from dataclasses import replace

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.methods.recommend.model import RecommendProblem
from softcalc.methods.recommend.predictions import Query, record_ranking, resolve_query
from softcalc.methods.recommend.ratings import MAX_EXACT_CELLS, Ratings
from softcalc.numeric.functions import dot
from softcalc.numeric.numbers import Array, Value, to_exact, to_floats


@immutable
class FactorizationState:
    """The initial factors, the error of the trained model, and the ratings that it predicted."""

    user_factors: Array
    item_factors: Array
    rmse: float | None = None
    query: Query | None = None


def predict_rating(p: Array, q: Array) -> Value:
    """Return the dot product of a user's and an item's factors."""
    return dot(p, q)


def update_factors(
    own: Array, other: Array, error: Value, rate: Value, regularization: Value
) -> Array:
    """Return a user's or an item's factors after one step against the `other`'s old factors."""
    if regularization == 0:
        return own + rate * error * other
    return own + rate * (error * other - regularization * own)


RATING = Quantity("rating", "r", is_given=True)
PREDICTION = Quantity("prediction", '"prediction"', predict_rating, "p q")
ERROR = Quantity("error", "e", lambda rating, prediction: rating - prediction, 'r "prediction"')
USER_UPDATE = Quantity("p", "p", update_factors, "p q e α λ")
ITEM_UPDATE = Quantity("q", "q", update_factors, "q p e α λ")
_NO_RESULT = "The factors are null, as the run diverges."
USER_FACTORS = Quantity("user_factors", "P", null_reason=_NO_RESULT)
ITEM_FACTORS = Quantity("item_factors", "Q", null_reason=_NO_RESULT)


def solve_factorization(problem: RecommendProblem, recorder: Recorder) -> FactorizationState:
    """Record a step per known rating and epoch, and then the factors and any predictions."""
    ratings = problem.rating_matrix
    query = None
    if problem.user is not None or problem.item is not None:
        query = resolve_query(problem)
    state = FactorizationState(*_initialize_factors(problem, recorder))
    with recorder.stop_on_divergence():
        p, q = _train_factors(problem, recorder, state)
        rmse = _compute_rmse(ratings, to_floats(p), to_floats(q))
    recorder.start_answer()
    if recorder.has_diverged:
        recorder.record_value(USER_FACTORS, None)
        recorder.record_value(ITEM_FACTORS, None)
        return state
    p, q = recorder.record_value(USER_FACTORS, p), recorder.record_value(ITEM_FACTORS, q)
    if query is not None:
        predictions = []
        for index, item in enumerate(query.items):
            quantity = replace(PREDICTION, key=(*query.get_answer_path(index), "prediction"))
            predictions.append(recorder.record_value(quantity, p[query.user], q[item]))
        record_ranking(problem, recorder, query, predictions)
    return replace(state, rmse=rmse, query=query)


def _train_factors(
    problem: RecommendProblem, recorder: Recorder, state: FactorizationState
) -> tuple[Array, Array]:
    ratings = problem.rating_matrix
    if problem.rate is None:
        raise InputError("is needed: give the learning rate, as 0.01.", "rate")
    regularization = recorder.resolve_key(problem, "regularization", meaning="no regularization")
    epochs = recorder.resolve_key(problem, "epochs", meaning="one pass over the ratings")
    cells = np.argwhere(ratings.is_known).tolist()
    recorder.expect_steps(epochs * len(cells), "epochs")
    p, q = state.user_factors.copy(), state.item_factors.copy()
    values, settings = ratings.values, (problem.rate, regularization)
    if not (values.dtype.hasobject and p.dtype.hasobject):
        recorder.switch_to_floats()
        p, q, values, settings = to_floats((p, q, values, settings))
    for epoch in itertools.count(1):
        for user, item in cells:
            labels = {"epoch": epoch, "user": ratings.users[user], "item": ratings.items[item]}
            recorder.start_step(labels)
            if recorder.switched_to_floats:
                p, q, values, settings = to_floats((p, q, values, settings))
            old_p, old_q = p[user].copy(), q[item].copy()
            rating = recorder.record_value(RATING, values[user, item])
            prediction = recorder.record_value(PREDICTION, old_p, old_q)
            error = recorder.record_value(ERROR, rating, prediction)
            p[user] = recorder.record_value(USER_UPDATE, old_p, old_q, error, *settings)
            q[item] = recorder.record_value(ITEM_UPDATE, old_q, old_p, error, *settings)
        if recorder.should_stop(at_limit=epoch >= epochs):
            break
    return p, q


def _compute_rmse(ratings: Ratings, p: Array, q: Array) -> float:
    errors = (to_floats(ratings.values) - p @ q.T)[ratings.is_known]
    return math.hypot(*errors.tolist()) / math.sqrt(len(errors))


def _initialize_factors(problem: RecommendProblem, recorder: Recorder) -> tuple[Array, Array]:
    user_count, item_count = problem.rating_matrix.values.shape
    if problem.user_factors is None and problem.item_factors is None and problem.factors:
        return _draw_factors(problem.rating_matrix, recorder, problem.factors)
    p = _validate_factors(problem.user_factors, user_count, "user")
    q = _validate_factors(problem.item_factors, item_count, "item")
    if p.shape[1] != q.shape[1]:
        message = f"has {format_count(q.shape[1], 'factor')} in a row, but `user_factors` has"
        raise InputError(f"{message} {p.shape[1]}.", "item_factors")
    return p, q


def _draw_factors(ratings: Ratings, recorder: Recorder, factor_count: int) -> tuple[Array, Array]:
    """Draw each factor from 0.01 to 0.5, in hundredths."""
    user_count, item_count = ratings.values.shape
    shape = (user_count + item_count, factor_count)
    if math.prod(shape) > MAX_WEIGHTS:
        message = f"makes {shape[0]:,} × {shape[1]:,} values, but the limit is {MAX_WEIGHTS:,}."
        raise InputError(message, "factors")
    factors = recorder.get_random_generator("factors").integers(1, 51, shape) / 100
    if ratings.values.dtype.hasobject and factors.size <= MAX_EXACT_CELLS:
        factors = to_exact(factors)
    return factors[:user_count], factors[user_count:]


def _validate_factors(factors: Array | None, row_count: int, noun: str) -> Array:
    key = f"{noun}_factors"
    if factors is None:
        raise InputError(f"is needed: give a row per {noun}, or the number of `factors`.", key)
    if len(factors) != row_count:
        message = f"has {format_count(len(factors), 'row')} for {format_count(row_count, noun)}."
        raise InputError(f"{message} Give a row each, as [0.6 0.2; 0.1 0.4].", key)
    return factors

"""The equations of competitive learning: the scores, the winner and the weight update."""

from softcalc.core.quantity import Quantity
from softcalc.core.value_types import DISCRETE
from softcalc.numeric.array_loops import trace_as_call
from softcalc.numeric.distances import (
    compute_euclidean_distance,
    compute_squared_distance,
    find_highest_scorer,
    find_lowest_scorer,
)
from softcalc.numeric.functions import sqrt, sum_values
from softcalc.numeric.numbers import Array, Value


def compute_dot_product(x: Value, w: Value) -> Value:
    """Return the dot product of `x` with each row of `w`."""
    return w @ x


def update_weights(w: Value, rate: Value, h: Value, x: Value) -> Value:
    """Return w + rate·h·(x - w).

    `h` is a column of update factors, one per unit: 1 moves a unit towards `x`, -1 moves it away
    and 0 leaves it unchanged.
    """
    return w + rate * h * (x - w)


def compute_length(w: Value) -> Value:
    """Return the Euclidean norm of a weight vector."""
    return sqrt(sum_values(w**2))


def normalize_weights(w: Value, length: Value) -> Value:
    """Divide a weight vector by its length."""
    return w / length


def normalize_winner(w: Array, winner_index: int, unscaled: Array, length: Value) -> Array:
    """Return `w` with the winner's row set to `unscaled`, normalized unless its length is 0."""
    result = w.copy("K")
    result[winner_index] = normalize_weights(unscaled, length) if length else unscaled
    return result


RATE = Quantity("rate", "α", is_given=True)
RADIUS = Quantity("radius", "R", is_given=True)
SCORES_BY_DISTANCE = {
    "squared": Quantity("scores", "D", compute_squared_distance, "x w"),
    "euclidean": Quantity("scores", "D", compute_euclidean_distance, "x w"),
    "dot": Quantity("scores", "net", compute_dot_product, "x w"),
}
LOWEST_SCORER = Quantity(
    "winner", '"winner"', trace_as_call(find_lowest_scorer), value_type=DISCRETE
)
HIGHEST_SCORER = Quantity(
    "winner", '"winner"', trace_as_call(find_highest_scorer), value_type=DISCRETE
)
UNSCALED_WEIGHTS = Quantity("unscaled", "w′", update_weights)
LENGTH = Quantity("length", "‖w′‖", compute_length, "w′")

"""Competitive learning: the units score each input, and the winner moves towards it."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import InvalidDesignError, Quantity
from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document.inline import Math
from softcalc.errors import KeyPath
from softcalc.neural.competitive.equations import (
    HIGHEST_SCORER,
    LENGTH,
    LOWEST_SCORER,
    RADIUS,
    RATE,
    SCORES_BY_DISTANCE,
    UNSCALED_WEIGHTS,
    normalize_winner,
    update_weights,
)
from softcalc.neural.competitive.model import CompetitiveProblem
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.training import INPUT, Training, record_null_answer
from softcalc.neural.units import build_weight_symbol, record_layout_assumption
from softcalc.numeric.array_loops import trace_as_call
from softcalc.numeric.numbers import ONE, ZERO, Array, Value, to_floats

# An update multiplies w - x by 1 - rate, which is not a contraction at this rate or above.
UNSTABLE_RATE = 2
MAX_CACHED_FACTORS = 4_000_000

ClassLabel = str | Fraction | float
# Maps the winner's index, the step's target and the radius to the column of update factors h.
UpdateFactorFunction = Callable[[int, Value, Value], Array]


class Neighborhood(NamedTuple):
    """Which units move with the winner. `radius` is multiplied by `radius_decay` after each epoch.

    `compute_factors` may branch on its arguments only within `trace_as_call`.
    """

    compute_factors: UpdateFactorFunction
    radius: Value = ZERO
    radius_decay: Value = ONE


@dataclass
class CompetitiveState:
    """A competitive network. `final_weights` is None before training and after divergence.

    Only a supervised network has `unit_classes` and `pattern_classes`.
    """

    problem: CompetitiveProblem
    patterns: Patterns
    initial_weights: Array
    final_weights: Array | None = None
    unit_classes: list[ClassLabel] = field(default_factory=list)
    pattern_classes: list[ClassLabel] = field(default_factory=list)

    @property
    def unit_count(self) -> int:
        """The number of competing units."""
        return len(self.initial_weights)

    @property
    def weight_symbol(self) -> Callable[[KeyPath], Math]:
        """The symbol of a weight, indexed in the problem's `layout`."""
        return build_weight_symbol("w", self.problem.layout)

    @property
    def scores_quantity(self) -> Quantity:
        """The quantity that scores the units by the problem's `distance`."""
        scores = SCORES_BY_DISTANCE[self.problem.distance]
        return Quantity("scores", scores.symbol, scores.equation, ("x", self.weight_symbol))

    @property
    def winner_quantity(self) -> Quantity:
        """The quantity that selects the winner from the scores."""
        return HIGHEST_SCORER if self.problem.distance == "dot" else LOWEST_SCORER

    def iter_scores(self, inputs: Array, weights: Array) -> Iterator[Array]:
        """Yield the units' scores for each row of `inputs`, in floats if there are many."""
        is_exact = inputs.dtype.hasobject and weights.dtype.hasobject
        if not is_exact or len(inputs) * weights.size >= MAX_EXACT_OPERANDS:
            inputs, weights = to_floats((inputs, weights))
        compute_scores = self.scores_quantity.equation
        return (compute_scores(x, weights) for x in inputs)

    def find_winners(self, inputs: Array, weights: Array) -> list[int]:
        """Return the winner's number (from 1) for each row of `inputs`."""
        return list(map(self.winner_quantity.equation, self.iter_scores(inputs, weights)))

    def classify(self, inputs: Array, weights: Array) -> list[ClassLabel]:
        """Return the winner's class for each row of `inputs`."""
        return [self.unit_classes[winner - 1] for winner in self.find_winners(inputs, weights)]


def wrap_with_cache(compute_factors: Callable[..., Array], unit_count: int) -> Callable[..., Array]:
    """Memoize a function that returns one number per unit, in a bounded amount of memory."""
    max_size = 1 + MAX_CACHED_FACTORS // unit_count
    return trace_as_call(functools.lru_cache(maxsize=max_size, typed=True)(compute_factors))


def build_winner_only_factors(unit_count: int) -> Callable[[int, int], Array]:
    """Return a function from the winner's index and factor to a column that is 0 elsewhere."""

    def compute_factors(winner_index: int, factor: int) -> Array:
        """Return a column with `factor` at `winner_index`."""
        return (np.arange(unit_count) == winner_index)[:, None] * factor

    return wrap_with_cache(compute_factors, unit_count)


class _CompetitiveLearner:
    """The learner that `Training` runs. Its `state` is the weights, the rate and the radius."""

    def __init__(
        self, network: CompetitiveState, training: Training, neighborhood: Neighborhood
    ) -> None:
        self.training = training
        self.compute_factors, radius, self.radius_decay = neighborhood
        self.has_radius_decay = self.radius_decay != 1
        self.record_value = training.recorder.record_value
        self.decay = network.problem.decay
        self.has_decay = self.decay != 1
        self.should_normalize = network.problem.normalize
        self.scores_quantity = network.scores_quantity
        self.winner_quantity = network.winner_quantity
        self.updated_weights = Quantity("weights", network.weight_symbol, update_weights)
        self.normalized_weights = Quantity("weights", network.weight_symbol, normalize_winner)
        # A replay may substitute any submitted value for the winner's number.
        self.indexes_by_number = {index + 1: index for index in range(network.unit_count)}
        self.state: list[Value] = [network.initial_weights, network.problem.rate, radius]

    def convert_to_floats(self) -> None:
        """Convert the state to floating point."""
        w, rate, radius = to_floats(self.state)
        # NumPy is fastest along the longer axis, which is usually that of the units.
        self.state = [np.asarray(w, order="F" if len(w) > w.shape[1] else "C"), rate, radius]

    def train_step(self, x: Value, t: Value, ends_epoch: bool) -> int:
        """Record the update for one pattern. Return 0, as this rule has no error measure."""
        record_value = self.record_value
        w, rate, radius = self.state
        x = record_value(INPUT, x)
        if self.has_decay:
            rate = record_value(RATE, rate)
        scores = record_value(self.scores_quantity, x, w)
        winner_index = self._get_winner_index(record_value(self.winner_quantity, scores))
        if self.has_radius_decay:
            radius = record_value(RADIUS, radius)
        h = self.compute_factors(winner_index, t, radius)
        if self.should_normalize:
            w = self._record_normalized_update(w, rate, h, x, winner_index)
        else:
            w = record_value(self.updated_weights, w, rate, h, x)
        if ends_epoch:
            rate = rate * self.decay
            radius = radius * self.radius_decay
        self.state = [w, rate, radius]
        return 0

    @trace_as_call
    def _get_winner_index(self, winner: Value) -> int:
        if winner not in self.indexes_by_number:
            unit_count = len(self.indexes_by_number)
            raise InvalidDesignError(f"the winner is a unit's number, from 1 to {unit_count}")
        return self.indexes_by_number[winner]

    def _record_normalized_update(
        self, w: Array, rate: Value, h: Array, x: Array, winner_index: int
    ) -> Array:
        unscaled = self.record_value(UNSCALED_WEIGHTS, w[winner_index], rate, h[winner_index, 0], x)
        length = self.record_value(LENGTH, unscaled)
        if not length:
            self.training.recorder.add_note(
                "A winner of length 0 cannot be rescaled, and stays as it is."
            )
        updated = update_weights(w, rate, h, x)
        return self.record_value(self.normalized_weights, updated, winner_index, unscaled, length)


def train_network(
    network: CompetitiveState, training: Training, neighborhood: Neighborhood
) -> None:
    """Record every training step, and set `network.final_weights` unless the run diverges."""
    problem, recorder = network.problem, training.recorder
    record_layout_assumption(problem, recorder)
    recorder.resolve_key(problem, "distance", meaning="{} measure of closeness", is_neutral=True)
    recorder.resolve_key(problem, "decay", meaning="the rate is constant", alternatives=("1/2",))
    recorder.resolve_key(
        problem, "normalize", meaning="the weights are not normalized", is_neutral=True
    )
    learner = _CompetitiveLearner(network, training, neighborhood)
    training.run(learner, can_compile=not learner.should_normalize)
    if recorder.has_diverged:
        return
    network.final_weights = learner.state[0]
    if problem.rate >= UNSTABLE_RATE and not problem.normalize:
        recorder.add_note(
            f"With a `rate` of {UNSTABLE_RATE} or more, an update overshoots x and leaves the "
            "winner no nearer to it, so the weights can diverge. Use a `rate` of at most 1."
        )


def record_answer(network: CompetitiveState, recorder: Recorder) -> None:
    """Record the final weights, each pattern's winner and the result for each test input."""
    patterns = network.patterns
    recorder.start_answer()
    weights = recorder.record_value(
        Quantity("weights", network.weight_symbol), network.final_weights
    )
    if weights is None:
        record_null_answer(recorder, patterns, "clusters")
        return
    clusters = Quantity("clusters", '"cluster"', network.find_winners, value_type=DISCRETE)
    recorder.record_value(clusters, patterns.get_arrays(recorder)[0], weights)
    if patterns.test is not None:
        predict = network.classify if network.unit_classes else network.find_winners
        test_results = Quantity("test", '"test"', predict, value_type=DISCRETE)
        recorder.record_value(test_results, patterns.test, weights)

"""Kohonen's self-organizing map: the winner's neighbors on a grid are updated with it."""

import math

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.document.inline import Inline, format_symbol
from softcalc.document.longhand import format_calculation
from softcalc.errors import InputError, format_count
from softcalc.methods.som.model import SomProblem
from softcalc.neural.competitive.initialization import initialize_weights, load_unlabeled_patterns
from softcalc.neural.competitive.training import (
    CompetitiveState,
    Neighborhood,
    record_answer,
    train_network,
    wrap_with_cache,
)
from softcalc.neural.training import Training
from softcalc.numeric.functions import exp
from softcalc.numeric.numbers import ONE, Array, Value, to_exact
from softcalc.numeric.tracing import create_symbol

# Below this radius the Gaussian underflows to 0 at every neighbor, so only the winner is updated.
MIN_GAUSSIAN_RADIUS = 0.02


def compute_gaussian(row_offset: Value, column_offset: Value, radius: Value) -> Value:
    """Return the update factor h of a unit at these grid offsets from the winner."""
    return exp(-(row_offset**2 + column_offset**2) / (2 * radius**2))


class _MapGrid:
    """The positions of a map's units, and the update factors that they determine."""

    def __init__(self, problem: SomProblem, recorder: Recorder, unit_count: int) -> None:
        self.recorder = recorder
        self.positions = np.indices(problem.get_map_shape(unit_count)).reshape(2, unit_count)
        self.is_box = problem.neighborhood == "box"
        self.get_box_factors = wrap_with_cache(self._compute_box_factors, unit_count)
        get_gaussian_factors = wrap_with_cache(self._compute_gaussian_factors, unit_count)
        self.gaussian_factors = Quantity("h", "h", get_gaussian_factors, explain=self._explain)

    def compute_factors(self, winner_index: int, target: None, radius: Value) -> Array:
        """Return the column of update factors, recording those of a Gaussian."""
        if self.is_box:
            return self.get_box_factors(winner_index, radius)
        return self.recorder.record_value(self.gaussian_factors, winner_index, radius)[:, None]

    def _compute_offsets(self, winner_index: int) -> Array:
        """Return the units' row distances and column distances from the winner."""
        return abs(self.positions - self.positions[:, winner_index, None])

    def _compute_box_factors(self, winner_index: int, radius: Value) -> Array:
        is_neighbor = self._compute_offsets(winner_index).max(axis=0) <= radius
        return is_neighbor[:, None].astype(int)

    def _compute_gaussian_factors(self, winner_index: int, radius: Value) -> Array:
        if radius < MIN_GAUSSIAN_RADIUS:
            winner_factor = ONE if self.recorder.is_exact else 1.0
            return self._compute_box_factors(winner_index, 0)[:, 0] * winner_factor
        offsets = self._compute_offsets(winner_index)
        if self.recorder.is_exact:
            offsets = to_exact(offsets)
        return compute_gaussian(offsets[0], offsets[1], radius)

    def _explain(self, index: tuple[int], h: Array, winner_index: int, radius: Value) -> Inline:
        """Format the longhand of one unit's Gaussian factor, omitting a row offset of 0."""
        if radius < MIN_GAUSSIAN_RADIUS:
            return ""
        row_offset, column_offset = self._compute_offsets(winner_index)[:, index[0]].tolist()
        expression = compute_gaussian(
            row_offset and create_symbol("Δr", (), row_offset),
            create_symbol("Δc", (), column_offset),
            create_symbol("R", (), radius),
        )
        return format_calculation(format_symbol("h", index), expression, h[index])


def solve(problem: SomProblem, recorder: Recorder) -> CompetitiveState:
    """Train the map, and record each step and the answer.

    Raises InputError if `grid` does not match the number of units.
    """
    patterns = load_unlabeled_patterns(problem, recorder)
    grid_size = math.prod(problem.grid) if problem.grid else None
    weights = initialize_weights(problem, recorder, patterns, grid_size)
    if grid_size is not None and grid_size != len(weights):
        counts = f"{format_count(grid_size, 'position')} for {format_count(len(weights), 'unit')}"
        raise InputError(f"has {counts}. Make rows × columns the number of units.", "grid")
    _resolve_neighborhood_keys(problem, recorder, len(weights))
    state = CompetitiveState(problem, patterns, weights)
    training = Training(problem, recorder, patterns)
    grid = _MapGrid(problem, recorder, len(weights))
    neighborhood = Neighborhood(grid.compute_factors, problem.radius, problem.radius_decay)
    train_network(state, training, neighborhood)
    record_answer(state, recorder)
    return state


def _resolve_neighborhood_keys(problem: SomProblem, recorder: Recorder, unit_count: int) -> None:
    if recorder.resolve_key(problem, "radius", meaning="only the winner moves"):
        map_shape = problem.get_map_shape(unit_count)
        recorder.resolve_key(
            problem, "grid", map_shape, meaning="the units form a line, with no wraparound"
        )
        recorder.resolve_key(
            problem, "neighborhood", meaning="all units within the radius move alike"
        )
        recorder.resolve_key(
            problem, "radius_decay", meaning="the radius is constant", alternatives=("1/10",)
        )
    else:
        for key in ("neighborhood", "radius_decay"):
            problem.mark_unused(key, "With a `radius` of 0 only the winner moves. Set `radius`.")

"""Build and validate the initial swarm and the random factors of `pso`."""

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_STEPS, MAX_WEIGHTS
from softcalc.methods.pso.model import DrawPairs, PsoProblem
from softcalc.numeric.numbers import Array, create_zeros, to_floats
from softcalc.parsing.draws import MIN_DECIMALS, scale_to_decimals
from softcalc.points.model import ParsedPoints

# A swarm with more coordinates than this is worked in floating point from the start.
MAX_EXACT_COORDINATES = 200


@immutable
class Swarm:
    """The initial state, a row per particle. `bounds` has a row of lows and a row of highs."""

    positions: Array
    velocities: Array
    personal_best: Array | None
    global_best: Array | None
    bounds: Array | None


def draw_uniform(recorder: Recorder, stage: str, shape: tuple[int, ...]) -> Array:
    """Draw numbers in [0, 1] with four decimals, so that the printed ones replay the run."""
    integers = recorder.get_random_generator(stage).integers(10**MIN_DECIMALS + 1, size=shape)
    return scale_to_decimals(integers, MIN_DECIMALS, recorder.is_exact)


def build_swarm(problem: PsoProblem, recorder: Recorder, dimension: int) -> Swarm:
    """Build the swarm, or raise InputError if a key's shape does not fit."""
    bounds = _build_bounds(problem.bounds, dimension)
    positions = _build_positions(problem, recorder, dimension, bounds)
    if len(positions) * problem.iterations > MAX_STEPS:
        evaluations = f"{len(positions) * problem.iterations:,} evaluations"
        raise InputError(f"asks for {evaluations}, but the limit is {MAX_STEPS:,}.", "iterations")
    recorder.resolve_key(problem, "velocities", 0, "the particles start at rest")
    velocities = create_zeros(positions.shape)
    if problem.velocities is not None and problem.velocities.values.size == 1:
        velocities += problem.velocities.values.item()
    elif problem.velocities is not None:
        velocities = _read_rows(problem.velocities, "velocities", positions.shape)
    personal_best = global_best = None
    if problem.personal_best is not None:
        personal_best = _read_rows(problem.personal_best, "personal_best", positions.shape)
    if problem.global_best is not None:
        global_best = _read_rows(problem.global_best, "global_best", (1, dimension))[0]
    swarm = Swarm(positions, velocities, personal_best, global_best, bounds)
    return swarm if recorder.is_exact else to_floats(swarm)


def _read_rows(points: ParsedPoints, key: str, shape: tuple[int, ...]) -> Array:
    rows = points.to_rows(key, shape[1])
    if len(rows) != shape[0]:
        raise InputError(f"has {format_count(len(rows), 'point')}, but needs {shape[0]}.", key)
    return rows


def _build_bounds(bounds: Array | None, dimension: int) -> Array | None:
    if bounds is None:
        return None
    if bounds.shape not in ((1, 2), (dimension, 2)) or (bounds[:, 0] >= bounds[:, 1]).any():
        variables = format_count(dimension, "variable")
        raise InputError(f"needs [low, high], or such a row for each of {variables}.", "bounds")
    return bounds.T


def _build_positions(
    problem: PsoProblem, recorder: Recorder, dimension: int, bounds: Array | None
) -> Array:
    if problem.positions is not None:
        positions = problem.positions.to_rows("positions", dimension)
        if bounds is not None and ((positions < bounds[0]) | (positions > bounds[1])).any():
            raise InputError("has a particle outside `bounds`.", "positions")
        if positions.size > MAX_EXACT_COORDINATES:
            recorder.switch_to_floats()
        return positions
    if problem.particles is None or bounds is None:
        raise InputError(
            "is needed; or give `particles` and `bounds` to start at random.", "positions"
        )
    size = problem.particles * dimension
    if size > MAX_WEIGHTS:
        raise InputError(
            f"makes {size:,} coordinates, but the limit is {MAX_WEIGHTS:,}.", "particles"
        )
    if size > MAX_EXACT_COORDINATES:
        recorder.switch_to_floats()
        bounds = to_floats(bounds)
    low, high = bounds
    return low + (high - low) * draw_uniform(recorder, "positions", (problem.particles, dimension))


def arrange_draws(
    draws: DrawPairs, iteration_count: int, particle_count: int, recorder: Recorder
) -> Array:
    """Return the draws indexed by iteration, then particle (or one for all), then r1 or r2."""
    rows = draws.rows
    if len(rows) == iteration_count * particle_count:
        if draws.group_count == particle_count != iteration_count:
            return rows.reshape(particle_count, iteration_count, 2).swapaxes(0, 1)
        return rows.reshape(iteration_count, particle_count, 2)
    pairs = format_count(len(rows), "pair")
    if len(rows) == 1 < iteration_count:
        recorder.add_note("The same r1 and r2 serve every iteration.")
        return np.broadcast_to(rows, (iteration_count, 1, 2))
    if len(rows) < iteration_count or draws.group_count not in (None, len(rows)):
        needed = (
            f"{iteration_count:,}, or {iteration_count * particle_count:,} for one per particle"
        )
        raise InputError(f"has {pairs} of r1 and r2, but needs {needed}.", "draws")
    if len(rows) > iteration_count:
        recorder.add_note(f"`draws` has {pairs}. Only the first {iteration_count:,} are used.")
    return rows[:, None, :]

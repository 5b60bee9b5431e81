"""Global-best particle swarm optimization with an inertia weight (Shi and Eberhart, 1998)."""

from functools import partial

import numpy as np

from softcalc.core.quantity import Quantity, RecordedValue
from softcalc.core.recorder import Recorder
from softcalc.document.inline import Inline, format_symbol
from softcalc.document.longhand import format_longhand
from softcalc.immutable import immutable
from softcalc.methods.pso.model import PsoProblem
from softcalc.methods.pso.swarm import Swarm, arrange_draws, build_swarm, draw_uniform
from softcalc.numeric.functions import maximum, minimum
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.optimize.objective import Objective, select_formula


@immutable
class PsoState:
    """The objective and the initial swarm."""

    objective: Objective
    swarm: Swarm


def compute_velocity(
    w: Value, v: Value, c1: Value, r1: Value, p: Value, x: Value, c2: Value, r2: Value, g: Value
) -> Value:
    """Return the new velocity, from the personal best `p` and the global best `g`."""
    return w * v + c1 * r1 * (p - x) + c2 * r2 * (g - x)


def compute_limited_velocity(limit: Value, *operands: Value) -> Value:
    """Return the new velocity with each component within ±`limit`."""
    return maximum(-limit, minimum(limit, compute_velocity(*operands)))


def compute_position(x: Value, v: Value) -> Value:
    """Return the position after the move."""
    return x + v


def compute_bounded_position(x: Value, v: Value, low: Value, high: Value) -> Value:
    """Return the position after the move, stopped at the bounds."""
    return maximum(low, minimum(high, compute_position(x, v)))


def evaluate_positions(objective: Objective, positions: Array) -> Array:
    """Return f at each position."""
    return objective.evaluate(positions.T)


def select_personal_best(old: Array, positions: Array, is_improved: Array) -> Array:
    """Return each particle's new position where it is an improvement, or else its old best."""
    return np.where(is_improved[:, None], positions, old)


def select_best(candidates: Array, values: Array, sense: int) -> Array:
    """Return the first candidate with the best value. `sense` is 1 to minimize, -1 to maximize."""
    return candidates[(sense * values).argmin()]


def _explain_value(
    name: str, index: tuple[int], values: Array, objective: Objective, positions: Array
) -> Inline:
    symbol = format_symbol(name, index)
    quantity = Quantity("value", lambda _: symbol, objective.evaluate, (objective.format_variable,))
    return tuple(format_longhand(RecordedValue(quantity, (positions[index[0]],), values[index])))


_VELOCITY_SYMBOLS = "w v c_1 r_1 p x c_2 r_2 g"
VALUES = Quantity("values", "f", evaluate_positions, explain=partial(_explain_value, "f"))
PREVIOUS_VALUES = Quantity("values", "f")
INITIAL_BEST = Quantity("initial_best", "g", select_best)
FIRST_DRAWS = Quantity("r1", "r_1", is_given=True)
SECOND_DRAWS = Quantity("r2", "r_2", is_given=True)
VELOCITIES = Quantity("velocities", "v′", compute_velocity, _VELOCITY_SYMBOLS)
LIMITED_VELOCITIES = Quantity(
    "velocities", "v′", compute_limited_velocity, f"v_max {_VELOCITY_SYMBOLS}"
)
POSITIONS = Quantity("positions", "x′", compute_position, "x v′")
BOUNDED_POSITIONS = Quantity("positions", "x′", compute_bounded_position, "x v′ _ _")
NEW_VALUES = Quantity("new_values", "f′", evaluate_positions, explain=partial(_explain_value, "f′"))
PERSONAL_BEST = Quantity("personal_best", "p′", select_personal_best)
GLOBAL_BEST = Quantity("global_best", "g′", select_best)
POINT = Quantity("point", "g")
VALUE = Quantity("value", "f")


def solve(problem: PsoProblem, recorder: Recorder) -> PsoState:
    """Record a step per iteration, and then the best point found."""
    formula = select_formula(problem)
    swarm = build_swarm(problem, recorder, len(formula.variables))
    objective = Objective(formula, 1 if problem.minimize else -1, swarm.positions[0])
    iteration_count = recorder.resolve_key(problem, "iterations", meaning="one iteration")
    recorder.expect_steps(iteration_count, "iterations")
    run = _Run(problem, recorder, objective, swarm)
    with recorder.stop_on_divergence():
        while not recorder.should_stop(at_limit=recorder.step_count >= iteration_count):
            recorder.start_step()
            run.record_iteration()
    recorder.start_answer()
    recorder.record_value(POINT, None if recorder.has_diverged else run.global_best)
    recorder.record_value(VALUE, None if recorder.has_diverged else run.global_value)
    return PsoState(objective, swarm)


class _Run:
    """The changing state of the swarm."""

    values: Array
    personal_best: Array
    personal_values: Array
    global_best: Value = None
    global_value: Value = None

    def __init__(
        self, problem: PsoProblem, recorder: Recorder, objective: Objective, swarm: Swarm
    ) -> None:
        self.recorder = recorder
        self.objective = objective
        self.swarm = swarm
        self.positions, self.velocities, self.bounds = (
            swarm.positions,
            swarm.velocities,
            swarm.bounds,
        )
        self.inertia = recorder.resolve_key(problem, "inertia", meaning="an inertia of {}")
        self.c1 = recorder.resolve_key(problem, "c1", meaning="$c_1 = {}$")
        self.c2 = recorder.resolve_key(problem, "c2", meaning="$c_2 = {}$")
        self.max_velocity = problem.max_velocity
        self.draws = None
        if problem.draws is not None:
            particle_count = len(swarm.positions)
            self.draws = arrange_draws(problem.draws, problem.iterations, particle_count, recorder)
        if not recorder.is_exact:
            self._convert_to_floats()

    def record_iteration(self) -> None:
        """Move every particle, and then update the bests."""
        if self.recorder.switched_to_floats:
            self._convert_to_floats()
        if self.recorder.step_count == 1:
            self._record_initial_bests()
        else:
            self.recorder.record_value(PREVIOUS_VALUES, self.values)
        self._record_move(*self._record_draws())
        self.values = self.recorder.record_value(NEW_VALUES, self.objective, self.positions)
        self._record_bests()

    def _convert_to_floats(self) -> None:
        """Convert every number and array. The objective's formula takes either kind."""
        for name, value in vars(self).items():
            if value is not self.objective:
                setattr(self, name, to_floats(value))

    def _record_initial_bests(self) -> None:
        objective, swarm = self.objective, self.swarm
        self.values = self.recorder.record_value(VALUES, objective, self.positions)
        self.personal_best, self.personal_values = self.positions, self.values
        if swarm.personal_best is not None:
            self.personal_best = swarm.personal_best
            self.personal_values = evaluate_positions(objective, swarm.personal_best)
        if swarm.global_best is not None:
            self.global_best = swarm.global_best
        else:
            self.global_best = self.recorder.record_value(
                INITIAL_BEST, self.personal_best, self.personal_values, objective.sense
            )
        self.global_value = objective.evaluate(self.global_best)

    def _record_draws(self) -> tuple[Value, Value]:
        """Return r1 and r2: numbers for the whole swarm, or a row per particle."""
        if self.draws is None:
            r1, r2 = draw_uniform(self.recorder, "draws", (2, *self.positions.shape))
        else:
            pairs = self.draws[self.recorder.step_count - 1]
            r1, r2 = pairs[0] if len(pairs) == 1 else pairs.T[:, :, None]
        record_value = self.recorder.record_value
        return record_value(FIRST_DRAWS, r1), record_value(SECOND_DRAWS, r2)

    def _record_move(self, r1: Value, r2: Value) -> None:
        record_value = self.recorder.record_value
        own_terms = (self.inertia, self.velocities, self.c1, r1, self.personal_best)
        operands = (*own_terms, self.positions, self.c2, r2, self.global_best)
        if self.max_velocity is None:
            self.velocities = record_value(VELOCITIES, *operands)
        else:
            self.velocities = record_value(LIMITED_VELOCITIES, self.max_velocity, *operands)
        move = (self.positions, self.velocities)
        if self.bounds is None:
            self.positions = record_value(POSITIONS, *move)
        else:
            self.positions = record_value(BOUNDED_POSITIONS, *move, *self.bounds)

    def _record_bests(self) -> None:
        sense = self.objective.sense
        is_improved = sense * self.values < sense * self.personal_values
        self.personal_best = self.recorder.record_value(
            PERSONAL_BEST, self.personal_best, self.positions, is_improved
        )
        self.personal_values = np.where(is_improved, self.values, self.personal_values)
        # The old global best comes first, so that it stays on a tie.
        candidates = np.concatenate([self.global_best[None], self.personal_best])
        values = np.concatenate([[self.global_value], self.personal_values])
        self.global_best = self.recorder.record_value(GLOBAL_BEST, candidates, values, sense)
        self.global_value = select_best(values, values, sense)

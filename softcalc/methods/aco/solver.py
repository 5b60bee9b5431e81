"""Run the Ant System, or work one ant's next choice."""

from dataclasses import replace

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.aco import equations
from softcalc.methods.aco.ants import arrange_draws, list_start_cities, validate_tours
from softcalc.methods.aco.equations import Tour
from softcalc.methods.aco.model import AcoProblem
from softcalc.methods.aco.tours import TOUR
from softcalc.numeric.numbers import ONE, ZERO, Array, Value, to_floats
from softcalc.parsing.draws import MIN_DECIMALS, scale_to_decimals

# With more ants times cities than this, the run is in floating point and keeps no single choices.
MAX_HAND_SIZED_VISITS = 64

ATTRACTIVENESS = Quantity("attractiveness", "a", equations.compute_attractiveness, "τ α d β")
PROBABILITIES = Quantity("probabilities", "p", equations.normalize_attractiveness, "a")
CHOICE = Quantity("choice", '"choice"', equations.spin_wheels, value_type=DISCRETE)
MOVE_PROBABILITIES = Quantity("probabilities", "p", equations.compute_move_probabilities)
MOVE_DRAWS = Quantity("draws", "r", is_given=True)
MOVE_CITIES = Quantity("cities", '"to"', equations.spin_wheels, value_type=DISCRETE)
GIVEN_TOURS = Quantity("tours", '"tour"', value_type=TOUR, is_given=True)
TOURS = Quantity("tours", '"tour"', value_type=TOUR)
LENGTHS = Quantity("lengths", "L", equations.compute_lengths)
DEPOSITS = Quantity("deposits", "Δτ", equations.compute_deposits)
PHEROMONE = Quantity("pheromone", "τ′", equations.update_pheromone, "ρ τ Δτ")
BEST_TOUR = Quantity("tour", '"tour"', value_type=TOUR)
BEST_LENGTH = Quantity("length", "L")
FINAL_PHEROMONE = Quantity("pheromone", "τ")


@immutable
class AcoState:
    """The initial pheromone, and the ants' first cities if they build their own tours."""

    pheromone: Array
    start_cities: Array | None = None


def solve(problem: AcoProblem, recorder: Recorder) -> AcoState:
    """Record a step per iteration and then the best tour; or one choice's probabilities."""
    pheromone = _build_pheromone(problem, recorder)
    if problem.distances.ndim == 1:
        _record_single_choice(problem, recorder, pheromone)
        return AcoState(pheromone)
    colony = _Colony(problem, recorder, pheromone)
    best_tour: Tour = ()
    best_length = None
    while not recorder.should_stop(at_limit=recorder.step_count >= colony.iteration_count):
        recorder.start_step()
        tours, lengths = colony.record_iteration()
        if best_length is None or lengths.min() < best_length:
            best_tour, best_length = tours[lengths.argmin()], lengths.min()
    recorder.start_answer()
    recorder.record_value(BEST_TOUR, best_tour)
    recorder.record_value(BEST_LENGTH, best_length)
    recorder.record_value(FINAL_PHEROMONE, colony.pheromone)
    return AcoState(pheromone, colony.start_cities)


def _build_pheromone(problem: AcoProblem, recorder: Recorder) -> Array:
    shape = problem.distances.shape
    stated = np.asarray(recorder.resolve_key(problem, "pheromone", ONE, "$τ$ starts at {}"))
    if stated.size > 1 and stated.shape != shape:
        sizes = [" × ".join(map(str, item)) for item in (stated.shape, shape)]
        raise InputError(f"has {sizes[0]} values, but `distances` has {sizes[1]}.", "pheromone")
    if stated.min() < 0 or not stated.any():
        raise InputError("needs values of at least 0, and not all 0.", "pheromone")
    if problem.distances.size > MAX_HAND_SIZED_VISITS**2:
        stated = to_floats(stated)
    pheromone = np.resize(stated, shape)
    if pheromone.ndim == 2:
        np.fill_diagonal(pheromone, ZERO)
    return pheromone


def _resolve_exponents(problem: AcoProblem, recorder: Recorder) -> tuple[Value, Value]:
    alpha = recorder.resolve_key(problem, "alpha", meaning="$α = {}$")
    return alpha, recorder.resolve_key(problem, "beta", meaning="$β = {}$")


def _record_single_choice(problem: AcoProblem, recorder: Recorder, pheromone: Array) -> None:
    if not problem.distances.all():
        raise InputError(
            "contains 0, so 1/distance is infinite. Omit the ant's own city.", "distances"
        )
    alpha, beta = _resolve_exponents(problem, recorder)
    attractiveness = recorder.record_value(
        ATTRACTIVENESS, pheromone, alpha, problem.distances, beta
    )
    if not attractiveness.any():
        raise InputError("rounds every candidate's weight to 0. Keep more decimals.", "round")
    probabilities = recorder.record_value(PROBABILITIES, attractiveness)
    if problem.draws is not None:
        if len(problem.draws) > 1:
            raise InputError(f"has {len(problem.draws)} numbers for one choice.", "draws")
        recorder.record_value(CHOICE, probabilities[None], problem.draws)


class _Colony:
    """The ants and the pheromone that they leave."""

    def __init__(self, problem: AcoProblem, recorder: Recorder, pheromone: Array) -> None:
        if problem.evaporation is None:
            raise InputError("is needed: give the share ρ that evaporates, as 0.5.", "evaporation")
        self.recorder = recorder
        self.distances, self.pheromone, self.rho = problem.distances, pheromone, problem.evaporation
        self.q = recorder.resolve_key(problem, "q", meaning="an ant deposits 1/length")
        self.iteration_count = recorder.resolve_key(problem, "iterations", meaning="one iteration")
        self.city_count = len(self.distances)
        self.given_tours = validate_tours(problem.tours, self.city_count)
        self.start_cities = self.given_draws = None
        ant_count = len(self.given_tours)
        if not self.given_tours or self.iteration_count > 1:
            self.alpha, self.beta = _resolve_exponents(problem, recorder)
            self.start_cities = list_start_cities(problem, self.given_tours)
            ant_count = len(self.start_cities)
        if not self.given_tours and problem.draws is not None:
            self.given_draws = arrange_draws(problem.draws, ant_count, self.city_count, recorder)
        recorder.expect_steps(self.iteration_count, "iterations")
        self.is_hand_sized = ant_count * self.city_count <= MAX_HAND_SIZED_VISITS
        if not self.is_hand_sized or not self.distances.dtype.hasobject:
            recorder.switch_to_floats()
            self._convert_to_floats()

    def _convert_to_floats(self) -> None:
        constants = (self.distances, self.pheromone, self.rho, self.q)
        self.distances, self.pheromone, self.rho, self.q = to_floats(constants)

    def record_iteration(self) -> tuple[list[Tour], Array]:
        """Record the tours, their lengths and the new pheromone; return the first two."""
        recorder = self.recorder
        if recorder.switched_to_floats:
            self._convert_to_floats()
        if self.given_tours and recorder.step_count == 1:
            tours = recorder.record_value(GIVEN_TOURS, self.given_tours)
        else:
            tours = recorder.record_value(TOURS, self._construct_tours())
        lengths = recorder.record_value(LENGTHS, self.distances, tours)
        if not lengths.all():
            raise InputError("gives a tour the length 0, so q/length is infinite.", "distances")
        deposits = recorder.record_value(DEPOSITS, tours, lengths, self.q)
        self.pheromone = recorder.record_value(PHEROMONE, self.rho, self.pheromone, deposits)
        return tours, lengths

    def _construct_tours(self) -> list[Tour]:
        """Move all ants together, one city at a time. The last city is not a choice."""
        assert self.start_cities is not None
        attractiveness = equations.compute_attractiveness(
            self.pheromone, self.alpha, self._get_positive_distances(), self.beta
        )
        visits = [self.start_cities]
        ant_indexes = np.arange(len(self.start_cities))
        is_unvisited = np.ones((len(ant_indexes), self.city_count), dtype=int)
        is_unvisited[ant_indexes, self.start_cities - 1] = 0
        for move in range(self.city_count - 2):
            operands = (attractiveness[visits[-1] - 1], is_unvisited.copy())
            probabilities = self._record_move_value(move, MOVE_PROBABILITIES, *operands)
            draws = self._record_move_value(move, MOVE_DRAWS, self._draw_numbers(move))
            visits.append(self._record_move_value(move, MOVE_CITIES, probabilities, draws))
            is_unvisited[ant_indexes, visits[-1] - 1] = 0
        visits.append(is_unvisited.argmax(axis=1) + 1)
        return list(map(tuple, np.transpose(visits).tolist()))

    def _record_move_value(self, move: int, quantity: Quantity, *operands: Value) -> Value:
        if not self.is_hand_sized:
            return quantity.equation(*operands)
        move_quantity = replace(quantity, key=("moves", move, *quantity.path))
        return self.recorder.record_value(move_quantity, *operands)

    def _draw_numbers(self, move: int) -> Array:
        assert self.start_cities is not None
        if self.given_draws is not None and self.recorder.step_count == 1:
            return self.given_draws[:, move]
        rng = self.recorder.get_random_generator("choices")
        integers = rng.integers(1, 10**MIN_DECIMALS + 1, size=len(self.start_cities))
        return scale_to_decimals(integers, MIN_DECIMALS, self.recorder.is_exact)

    def _get_positive_distances(self) -> Array:
        """Replace each 0, as on the diagonal, by a tenth of the shortest distance."""
        is_zero = self.distances == 0
        if is_zero.all():
            raise InputError("is all zeros.", "distances")
        if is_zero.sum() > is_zero.trace():
            self.recorder.add_note(
                "In choosing a city, a distance of 0 counts as a tenth of the shortest other one."
            )
        return np.where(is_zero, self.distances[~is_zero].min() / 10, self.distances)

"""The loop that steepest descent and Newton's method share, and its termination conditions."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal

import numpy as np

from softcalc.core.method import Mistake
from softcalc.core.quantity import Quantity, Symbol
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document import inline
from softcalc.document.inline import Math
from softcalc.errors import InputError, KeyPath, TooLargeError, format_count
from softcalc.limits import MAX_NUMBER
from softcalc.numeric.numbers import Array, Scalar, Value, to_floats
from softcalc.optimize.calculus import Derivatives
from softcalc.optimize.matrices import StationaryType, classify_hessian
from softcalc.optimize.objective import Objective, ObjectiveProblem, build_objective
from softcalc.optimize.polynomials import is_unbounded_along
from softcalc.parsing.models import NonNegative, PositiveInteger, define_key

MAX_PLOTTED_POINTS = 2_000
# Recorded as None in a step that terminates before it reaches them.
MISSING_POINT = Quantity("point", "X")
MISSING_VALUE = Quantity("value", "f")
CONVERGED = Quantity("converged", '"converged"', value_type=DISCRETE)

Status = Literal["converged", "unfinished", "singular", "undefined", "unbounded", "diverged"]
# Takes a point and its gradient, records the method's own quantities, and returns the next point.
PointUpdate = Callable[[Array, Array], Array]


class IterationProblem(ObjectiveProblem):
    """The keys of a gradient-based method."""

    aliases: ClassVar[dict[str, str]] = {
        **ObjectiveProblem.aliases,
        **dict.fromkeys(("epsilon", "ε"), "tolerance"),
    }

    iterations: PositiveInteger | None = define_key(
        "At most so many steps; with none, go on to the tolerance."
    )
    tolerance: NonNegative = define_key(
        "Converged means that the gradient is no longer than this.", Fraction(1, 10**6)
    )


class NoNextPointError(Exception):
    """The iteration cannot continue. The message becomes a note of the solution."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class IterationState:
    """The current point, with the `path` and its `path_values` for the figures.

    With `has_moments` the next point also depends on earlier gradients. A repeated point is then
    no cycle, and a zero gradient does not stop the motion.
    """

    objective: Objective
    derivatives: Derivatives
    point: Array
    value: Value
    path: list[Array] = field(default_factory=list)
    path_values: list[Scalar] = field(default_factory=list)
    status: Status = "unfinished"
    stationary_type: StationaryType | None = None
    has_cycle: bool = False
    has_moments: bool = False
    gradient_symbol: Symbol = "g"

    @property
    def has_result(self) -> bool:
        """Whether the last point is reported as the answer."""
        return self.status not in ("unbounded", "diverged")

    def format_new_variable(self, index: KeyPath = ()) -> Math:
        """Return the symbol of the updated variable at `index`, or of the updated point."""
        return inline.format_math('{}("new")', self.objective.format_variable(index))

    def move_to(self, point: Array, value: Value) -> None:
        """Make `point` current and append it to the path, up to MAX_PLOTTED_POINTS."""
        self.point, self.value = point, value
        if len(self.path) < MAX_PLOTTED_POINTS:
            self.path.append(point)
            self.path_values.append(value)


def build_initial_state(problem: IterationProblem, zero_threshold: float = 0) -> IterationState:
    """Return the state at `start`. Raise InputError if f or its gradient is undefined there.

    `zero_threshold` is passed to `Derivatives`.
    """
    objective = build_objective(problem)
    start = objective.start
    value = objective.evaluate(start)
    state = IterationState(objective, Derivatives(objective, zero_threshold), start, value)
    state.move_to(start, value)
    try:
        state.derivatives.compute_gradient(start)
    except InputError as error:
        raise InputError(f"f has no gradient here: {error.message}", "start") from None
    return state


def run_iterations(
    problem: IterationProblem,
    recorder: Recorder,
    state: IterationState,
    update_point: PointUpdate,
    default_step_limit: int,
) -> None:
    """Update `state` until it converges or cannot continue, then record the answer.

    `default_step_limit` applies if the problem states no `iterations`.
    """
    step_limit = problem.iterations or default_step_limit
    recorder.expect_steps(step_limit, "iterations")
    tolerance = recorder.resolve_key(
        problem, "tolerance", meaning="converged when the gradient's length is at most {}"
    )
    with recorder.stop_on_divergence():
        try:
            _run_steps(problem, recorder, state, update_point, step_limit)
            if _is_within_tolerance(state, recorder, tolerance):
                state.status = "converged"
        except NoNextPointError as error:
            state.status = error.status
            recorder.add_note(str(error))
    is_at_limit = recorder.step_count >= step_limit
    if recorder.has_diverged:
        state.status = "diverged"
    elif state.status == "unfinished" and is_at_limit and not problem.iterations:
        recorder.add_note(
            f"The run is stopped after {format_count(step_limit, 'step')} without converging. Set "
            "`iterations` to go further."
        )
    if state.status == "converged":
        _classify_final_point(state, recorder)
    _record_answer(state, recorder)


def _run_steps(
    problem: IterationProblem,
    recorder: Recorder,
    state: IterationState,
    update_point: PointUpdate,
    step_limit: int,
) -> None:
    tolerance = problem.tolerance
    has_fixed_length = bool(problem.iterations) and not problem.is_stated("tolerance")
    if has_fixed_length:
        # All stated iterations are run, unless the gradient is exactly 0.
        tolerance = 0
    gradient_quantity = Quantity(
        "gradient",
        state.gradient_symbol,
        state.derivatives.compute_gradient,
        (state.objective.format_variable,),
    )
    value_quantity = state.objective.build_value_quantity()
    first_visits = {tuple(state.point): 0}
    if _is_within_tolerance(state, recorder, tolerance) and recorder.should_stop(converged=True):
        return
    while True:
        recorder.start_step()
        point = state.point if recorder.is_exact else to_floats(state.point)
        point = update_point(point, recorder.record_value(gradient_quantity, point))
        if np.abs(point).max() >= MAX_NUMBER:
            raise OverflowError
        reason = f"Step {recorder.step_count:,} leaves the region where f exists"
        with stop_if_undefined(recorder, reason, MISSING_VALUE):
            state.move_to(point, recorder.record_value(value_quantity, point))
        is_finished = _is_within_tolerance(state, recorder, tolerance)
        if state.has_moments:
            is_finished &= not has_fixed_length
        elif not (is_finished or problem.iterations):
            is_finished = _detect_cycle(first_visits, state, recorder)
        if recorder.should_stop(recorder.step_count >= step_limit, is_finished):
            return


def record_missing_values(recorder: Recorder, *quantities: Quantity) -> None:
    """Complete a step that terminates early by recording None for `quantities`."""
    for quantity in quantities:
        recorder.record_value(quantity, None)


@contextlib.contextmanager
def stop_if_undefined(recorder: Recorder, reason: str, *missing: Quantity) -> Iterator[None]:
    """Convert a formula's domain error to NoNextPointError, recording None for `missing`."""
    try:
        yield
    except TooLargeError:
        raise
    except InputError as error:
        record_missing_values(recorder, *missing)
        message = f"{reason}, so the run stops. {error.message}"
        raise NoNextPointError("undefined", message) from None


def _is_within_tolerance(state: IterationState, recorder: Recorder, tolerance: Value) -> bool:
    """Return whether the gradient's norm at the current point is at most `tolerance`."""
    with stop_if_undefined(recorder, "f has no gradient at the last point"):
        gradient = state.derivatives.compute_gradient(state.point)
    if not gradient.dtype.hasobject:
        tolerance = float(tolerance)
    return bool(np.abs(gradient).max() <= tolerance and gradient @ gradient <= tolerance**2)


def _detect_cycle(
    first_visits: dict[tuple[Scalar, ...], int], state: IterationState, recorder: Recorder
) -> bool:
    """Add the current point to `first_visits`, and return whether an earlier step reached it."""
    first_step = first_visits.setdefault(tuple(state.point), recorder.step_count)
    if first_step == recorder.step_count:
        return False
    # A blank sheet or a submission may continue past the first repetition.
    if not state.has_cycle:
        state.has_cycle = True
        origin = f"of step {first_step:,}" if first_step else "it started from"
        recorder.add_note(
            f"Step {recorder.step_count:,} gives the point {origin} again, so further steps would "
            "only repeat."
        )
    return True


def _classify_final_point(state: IterationState, recorder: Recorder) -> None:
    """Set `state.stationary_type`, with a note if it is not the optimum that is sought."""
    point_type = state.derivatives.classify_stationary_point(state.point)
    state.stationary_type = point_type
    optimum_type = state.objective.optimum_type
    if point_type is None:
        corner = ", or f has a corner there" if state.derivatives.is_nonsmooth else ""
        reason = "f″ is 0" if len(state.point) == 1 else "The Hessian is singular"
        recorder.add_note(
            f"{reason} at the stationary point, or tends to be{corner}, so the "
            "second derivatives cannot tell whether it is a minimum, a maximum or a saddle."
        )
    elif point_type != optimum_type:
        recorder.add_note(f"The gradient vanishes at a {point_type}, not at a {optimum_type}.")


def _record_answer(state: IterationState, recorder: Recorder) -> None:
    objective = state.objective
    is_optimum = state.stationary_type == objective.optimum_type
    if state.status != "unbounded" and not is_optimum and _is_provably_unbounded(state):
        recorder.add_note(
            f"f is unbounded: it {objective.improvement_verb} without limit, so it has no global "
            f"{objective.optimum_type}."
        )
    point, value = (state.point, state.value) if state.has_result else (None, None)
    recorder.start_answer()
    recorder.record_value(Quantity("point", objective.format_variable), point)
    recorder.record_value(Quantity("value", "f"), value)
    recorder.record_value(CONVERGED, state.status == "converged")


def _is_provably_unbounded(state: IterationState) -> bool:
    """Return whether a quadratic's Hessian, or the first search line, proves f unbounded."""
    derivatives, objective = state.derivatives, state.objective
    if derivatives.is_quadratic:
        hessian = derivatives.compute_hessian(objective.start)
        if classify_hessian(hessian, is_constant=True) not in (None, objective.optimum_type):
            return True
    direction = -objective.sense * derivatives.compute_gradient(objective.start)
    return is_unbounded_along(objective, objective.start, direction)


def list_gradient_mistakes(state: IterationState) -> Iterator[Mistake]:
    """Yield the known mistakes in computing the gradient."""
    compute_gradient = state.derivatives.compute_gradient
    yield Mistake(
        "sign-reversed",
        "writing the gradient with its signs reversed",
        {"gradient": lambda point: -compute_gradient(point)},
    )
    yield Mistake(
        "stale-gradient",
        "using the gradient at the start in every step",
        {"gradient": lambda _: compute_gradient(state.objective.start)},
    )

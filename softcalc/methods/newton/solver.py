"""Newton's method: step to the stationary point of the local quadratic model of f."""

from typing import NamedTuple

from softcalc.core.quantity import Quantity, Symbol
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE, NUMBER
from softcalc.document import inline
from softcalc.errors import KeyPath
from softcalc.methods.newton.model import NewtonProblem
from softcalc.numeric.numbers import Array, Value
from softcalc.optimize.iteration import (
    MISSING_POINT,
    MISSING_VALUE,
    IterationState,
    NoNextPointError,
    build_initial_state,
    record_missing_values,
    run_iterations,
    stop_if_undefined,
)
from softcalc.optimize.matrices import invert_matrix
from softcalc.optimize.objective import UNROUNDED, Objective

DEFAULT_STEP_LIMIT = 200
REACHED = Quantity(
    "reached",
    '"reached"',
    value_type=DISCRETE,
    null_reason="`reached` is null until the run converges at a point that the Hessian can name.",
)


def compute_next_point(x: Value, inverse_hessian: Value, g: Value) -> Value:
    """Return x - H⁻¹g."""
    return x - inverse_hessian @ g


def _format_inverse_symbol(index: KeyPath) -> inline.Math:
    return inline.format_symbol(inline.format_math("(H^{})", inline.format_math("-1")), index)


class _Symbols(NamedTuple):
    """The symbols of the gradient, the Hessian and its inverse."""

    gradient: Symbol
    hessian: Symbol
    inverse: Symbol


def format_derivative(objective: Objective, order: int) -> inline.Math:
    """Return f′(x) for `order` 1 and f′′(x) for 2, in the objective's only variable."""
    return inline.format_math(f"f{'′' * order}({{}})", objective.format_variable((0,)))


def _select_symbols(objective: Objective) -> _Symbols:
    """Return matrix symbols or, for an objective of one variable, those of its derivatives."""
    if len(objective.start) > 1:
        return _Symbols("g", "H", _format_inverse_symbol)
    first, second = format_derivative(objective, 1), format_derivative(objective, 2)
    reciprocal = inline.format_math("{}^{}", second, inline.format_math("-1"))
    return _Symbols(lambda _: first, lambda _: second, lambda _: reciprocal)


def solve(problem: NewtonProblem, recorder: Recorder) -> IterationState:
    """Record each Newton step, the final point and its classification."""
    state = build_initial_state(problem)
    variable = state.objective.format_variable
    is_univariate = len(state.point) == 1
    symbols = _select_symbols(state.objective)
    state.gradient_symbol = symbols.gradient
    hessian_quantity = Quantity(
        "hessian", symbols.hessian, state.derivatives.compute_hessian, (variable,)
    )

    def compute_inverse(hessian: Array) -> Array | None:
        """Return the inverse of `hessian`, or the missing value if it is singular."""
        inverse = invert_matrix(hessian)
        return recorder.get_missing_value(0 * hessian) if inverse is None else inverse

    inverse_quantity = Quantity(
        "inverse",
        symbols.inverse,
        compute_inverse,
        # A student may round the inverse, but `round` does not: the step is too sensitive to it.
        value_type=NUMBER if problem.round is None else UNROUNDED,
        is_optional=is_univariate,
        null_reason="`inverse` is null where the Hessian is singular.",
    )
    operand_symbols = (variable, symbols.inverse, symbols.gradient)
    point_quantity = Quantity(
        "point", state.format_new_variable, compute_next_point, operand_symbols
    )

    def update_point(point: Array, gradient: Array) -> Array:
        """Record the Hessian, its inverse and the next point."""
        reason = f"f has no Hessian at step {recorder.step_count:,}"
        with stop_if_undefined(recorder, reason, MISSING_POINT, MISSING_VALUE):
            hessian = recorder.record_value(hessian_quantity, point)
        inverse = recorder.record_value(inverse_quantity, hessian)
        if inverse is not None:
            return recorder.record_value(point_quantity, point, inverse, gradient)
        if not any(gradient):
            return recorder.record_value(Quantity("point", state.format_new_variable), point)
        record_missing_values(recorder, MISSING_POINT, MISSING_VALUE)
        cause = f"The Hessian is singular at step {recorder.step_count:,}: it has no inverse"
        if is_univariate:
            cause = f"f″ is 0 at step {recorder.step_count:,}"
        message = f"{cause}, so there is no next point. Try another `start`, or steepest descent."
        raise NoNextPointError("singular", message)

    run_iterations(problem, recorder, state, update_point, DEFAULT_STEP_LIMIT)
    recorder.record_value(REACHED, state.stationary_type)
    return state

"""The report of steepest descent."""

from collections.abc import Iterator

from softcalc.core.quantity import Step
from softcalc.document import inline
from softcalc.document.inline import Inline, Math, format_math, format_text
from softcalc.document.report_builder import ReportBuilder
from softcalc.errors import InputError
from softcalc.methods.descent.model import DescentProblem
from softcalc.methods.descent.solver import DescentState
from softcalc.numeric.numbers import Array
from softcalc.optimize import iteration_report
from softcalc.optimize.iteration import IterationState
from softcalc.optimize.iteration_report import MAX_PRINTED_PARTIALS
from softcalc.optimize.objective import Objective
from softcalc.optimize.polynomials import differentiate_polynomial, expand_along_line

# A float dot product below this, relative to the squared norm, is shown as 0.
ORTHOGONALITY_TOLERANCE = 1e-9
_MOMENT_KEYS = (
    "velocity",
    "first_moment",
    "second_moment",
    "corrected_first_moment",
    "corrected_second_moment",
)
_QUADRATIC_STEP = inline.Ratio(format_math("g*g"), format_math("g*H g"))

DescentReport = ReportBuilder[DescentProblem, DescentState]


def build_report(report: DescentReport) -> None:
    """Add the derivatives, the longhand of each step, the table and the result."""
    state, rule = report.state, report.problem.step
    direction = "ascent, to a maximum" if state.objective.sense < 0 else ""
    report.subject = ", ".join(filter(None, (state.optimizer.title, direction)))
    iteration_report.add_gradient_rule(report)
    if isinstance(rule, str):
        iteration_report.add_iteration_givens(report)
        report.add_rules(_format_step_rule(state.objective, rule))
    else:
        iteration_report.add_iteration_givens(report, *_format_parameters(report))
    if report.steps and state.has_moments:
        report.add_rules(*report.steps[0].find_records(*_MOMENT_KEYS))
        report.add_rules("These apply to each variable separately, and the old values start at 0")
    if report.steps and report.steps[0]["point"] is not None:
        report.add_rules(report.steps[0].get_record("point"))
    iteration_report.add_gradient_formulas(report)
    if rule == "quadratic":
        iteration_report.add_hessian_formulas(report)
    # The moments are 0 before step 1, so only the next step shows how they accumulate.
    extra_steps = report.steps[1:2] if state.has_moments else []
    for step in dict.fromkeys(report.longhand_steps + extra_steps):
        _add_step_longhand(report, step)
    iteration_report.add_iteration_table(report, _MOMENT_KEYS if state.has_moments else ["step"])
    if rule == "exact":
        _add_orthogonality_check(report)
    iteration_report.add_iteration_result(report)


def _format_parameters(report: DescentReport) -> Iterator[Inline]:
    """Yield the fixed step size, and the optimizer's parameters that the problem states."""
    problem = report.problem
    yield format_text("step $λ = {}$", problem.step)
    for name, symbol in report.state.optimizer.parameter_symbols.items():
        if problem.is_stated(name):
            yield format_text("${} = {}$", format_math(symbol), getattr(problem, name))


def _format_step_rule(objective: Objective, rule: str) -> Inline:
    is_descent = objective.sense > 0
    if rule == "quadratic":
        return format_text("$λ = {}$" if is_descent else "$λ = -{}$", _QUADRATIC_STEP)
    sign = "-" if is_descent else "+"
    template = f"$λ$ gives the first {{}} of $φ(λ) = f(X {sign} λ*g)$"
    return format_text(template, objective.optimum_type)


def _add_step_longhand(report: DescentReport, step: Step) -> None:
    iteration_report.add_step_gradient(report, step)
    if report.problem.step == "exact":
        report.add_text("Length", *_format_line_search(report.state.objective, step))
    elif report.problem.step == "quadratic":
        report.add_text("Length", *_format_quadratic_step(report.state, step))
    report.add_longhand(
        "Velocity" if "velocity" in step else "Moments", step.find_records(*_MOMENT_KEYS)
    )
    report.add_longhand("Move", step.find_records("point", "value"))


def _format_polynomial(coefficients: Array) -> Math:
    """Format a polynomial in λ, with the highest power first."""
    powers = [None, format_math("λ")]
    powers += [format_math("λ^{}", degree) for degree in range(2, len(coefficients))]
    return inline.format_linear_sum(coefficients[::-1], powers[: len(coefficients)][::-1])


def _format_line_search(objective: Objective, step: Step) -> Iterator[Inline]:
    """Yield φ(λ), which is f along the search line, and the root of its derivative."""
    point, gradient = step.get_record("step").operands
    if not any(gradient):
        yield format_text("The gradient is 0, so $λ = 0$.")
        return
    direction = -objective.sense * gradient
    coordinates = [
        inline.format_linear_sum(pair, (None, format_math("λ")))
        for pair in zip(point, direction, strict=True)
    ]
    restriction = format_math("f{}", coordinates)
    coefficients = expand_along_line(objective, point, direction)
    if coefficients is None:
        yield format_text("$φ(λ) = {}$", restriction)
        slope = format_math("φ′(λ)")
    else:
        polynomial = _format_polynomial(coefficients)
        yield inline.EquationChain((format_math("φ(λ)"), restriction, polynomial))
        slope = format_math(
            "φ′(λ) = {}", _format_polynomial(differentiate_polynomial(coefficients))
        )
    step_size, optimum_type = step["step"], objective.optimum_type
    if step_size is None:
        yield format_text("{} never changes sign, so the line has no {}.", slope, optimum_type)
    elif coefficients is not None and len(coefficients) == 3:
        relation = inline.Operator(">" if optimum_type == "minimum" else "<", spaced=True)
        curvature = format_math("φ″ = {} {} 0", 2 * coefficients[2], relation)
        template = "${} = 0$ gives $λ = {}$, a {} as {}"
        yield format_text(template, slope, step_size, optimum_type, curvature)
    else:
        yield format_text("{} first changes sign at $λ = {}$, found numerically", slope, step_size)


def _format_quadratic_step(state: IterationState, step: Step) -> Iterator[Inline]:
    point, gradient = step.get_record("step").operands
    hessian_product = state.derivatives.compute_hessian(point) @ gradient
    squared_norm, curvature = gradient @ gradient, gradient @ hessian_product
    template = "$H g = {}$, $g*g = {}$, $g*H g = {}$"
    yield format_text(template, hessian_product, squared_norm, curvature)
    if step["step"]:
        ratio = inline.Ratio(inline.to_math(squared_norm), inline.to_math(abs(curvature)))
        yield inline.EquationChain((format_math("λ"), ratio, inline.to_math(step["step"])))


def _add_orthogonality_check(report: DescentReport) -> None:
    """Add the dot products of successive gradients, which an exact line search makes 0."""
    products = [_format_gradient_product(report, step) for step in report.longhand_steps]
    lines = [line for line in products if line is not None]
    if lines:
        caveat = "" if report.problem.round is None else ", but for rounding"
        opening = f"Each gradient is perpendicular to the one before{caveat}."
        report.add_text("Check", opening, *lines)


def _format_gradient_product(report: DescentReport, step: Step) -> Inline:
    """Return the dot product of the gradients before and after `step`, if it is informative."""
    if step["value"] is None or not 1 < len(step["point"]) <= MAX_PRINTED_PARTIALS:
        return None
    gradient = step["gradient"]
    try:
        next_gradient = report.state.derivatives.compute_gradient(step["point"])
    except InputError:
        return None
    if not any(next_gradient):
        return None
    product = gradient @ next_gradient
    tolerance = ORTHOGONALITY_TOLERANCE * (gradient @ gradient) if isinstance(product, float) else 0
    if abs(product) <= tolerance:
        product = 0
    elif report.problem.round is None:
        return None
    return format_text("After step {}: ${}*{} = {}$", step.row, gradient, next_gradient, product)

"""The report of Newton's method."""

import math

from softcalc.core.quantity import Step
from softcalc.document import inline
from softcalc.document.inline import Inline, format_math, format_text
from softcalc.document.longhand import format_calculation, format_longhand
from softcalc.document.report_builder import ReportBuilder
from softcalc.methods.newton.model import NewtonProblem
from softcalc.methods.newton.solver import format_derivative
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.numeric.tracing import create_symbol
from softcalc.optimize import iteration_report
from softcalc.optimize.iteration import IterationState
from softcalc.optimize.iteration_report import MAX_PRINTED_MATRIX_SIZE
from softcalc.optimize.matrices import compute_determinant
from softcalc.optimize.objective_report import typeset_derivative

_INVERSE_SYMBOL = format_math("H^{}", format_math("-1"))


NewtonReport = ReportBuilder[NewtonProblem, IterationState]


def build_report(report: NewtonReport) -> None:
    """Add the derivatives, the longhand of each step, the table and the result."""
    iteration_report.add_iteration_givens(report)
    if len(report.state.point) == 1:
        _add_univariate_working(report)
    else:
        _add_matrix_working(report)
    iteration_report.add_iteration_table(report, ["hessian"])
    iteration_report.add_iteration_result(report)


def _add_univariate_working(report: NewtonReport) -> None:
    """Add the rule and the longhand in terms of f′ and f″."""
    state = report.state
    first, second = (format_derivative(state.objective, order) for order in (1, 2))
    x, new_x = state.objective.format_variable((0,)), state.format_new_variable((0,))
    update = format_math("{} - {}", x, inline.Ratio(first, second))
    report.add_rules(inline.EquationChain((new_x, update)))
    report.add_text(
        "Formulas",
        inline.EquationChain((first, typeset_derivative(state.derivatives.partials[0]))),
        inline.EquationChain(
            (second, typeset_derivative(state.derivatives.build_second_partial(0, 0)))
        ),
    )
    for step in report.longhand_steps:
        (point,) = step.get_record("gradient").operands
        opening = format_text("From ${} = {}$", x, point[0])
        report.add_longhand(f"Step {step.row}", step.find_records("gradient", "hessian"), opening)
        lines = [line for record in step.find_records("value") for line in format_longhand(record)]
        if "inverse" in step and step["inverse"] is not None:
            lines.insert(0, _format_univariate_move(state, step, point[0]))
        report.add_text("Move", *lines)


def _format_univariate_move(state: IterationState, step: Step, x: Value) -> Inline:
    """Format the update as a division by f″, which the solver does as a product with 1/f″."""
    objective = state.objective
    first = create_symbol(state.gradient_symbol, (), step["gradient"][0])
    second = create_symbol(lambda _: format_derivative(objective, 2), (), step["hessian"][0, 0])
    expression = create_symbol(objective.format_variable, (0,), x) - first / second
    return format_calculation(state.format_new_variable((0,)), expression, step["point"][0])


def _add_matrix_working(report: NewtonReport) -> None:
    """Add the rule and the longhand in terms of the gradient and the Hessian."""
    state = report.state
    iteration_report.add_gradient_rule(report)
    new_point = state.format_new_variable()
    report.add_rules(format_text("${} = X - H^{}*g$", new_point, format_math("-1")))
    iteration_report.add_gradient_formulas(report)
    iteration_report.add_hessian_formulas(report)
    for step in report.longhand_steps:
        iteration_report.add_step_gradient(report, step)
        if "hessian" in step and len(step["hessian"]) <= MAX_PRINTED_MATRIX_SIZE:
            if not state.derivatives.is_quadratic:
                report.add_longhand("Hessian", step.find_records("hessian"))
            report.add_text("Inverse", *_format_inversion(step["hessian"], step["inverse"]))
        report.add_longhand("Move", step.find_records("point", "value"))


def _format_inversion(hessian: Array, inverse: Array | None) -> list[Inline]:
    """Return the determinant, and the inverse as the adjugate divided by it."""
    determinant = compute_determinant(hessian)
    opening = format_text('$H = {}$, $"det " H = {}$', hessian, determinant)
    if inverse is None:
        return [opening, format_text("$H$ is singular, so it has no inverse.")]
    if math.isfinite(to_floats(determinant)) and determinant:
        reciprocal = inline.Ratio(inline.to_math(1), inline.to_math(determinant))
        product = format_math("{}*{}", reciprocal, inverse * determinant)
        return [opening, inline.EquationChain((_INVERSE_SYMBOL, product, inline.to_math(inverse)))]
    return [opening, format_text("$H^{} = {}$", format_math("-1"), inverse)]

"""Report sections that steepest descent and Newton's method share."""

import itertools
from collections.abc import Sequence

import numpy as np

from softcalc.core.quantity import Step
from softcalc.document import inline
from softcalc.document.inline import Inline, Math, format_math, format_text
from softcalc.document.report_builder import ReportBuilder
from softcalc.errors import format_count
from softcalc.numeric.functions import sqrt
from softcalc.optimize.figures import add_path_figure
from softcalc.optimize.iteration import IterationProblem, IterationState
from softcalc.optimize.matrices import classify_hessian, compute_leading_minors
from softcalc.optimize.objective_report import (
    add_final_point,
    add_objective,
    format_point,
    typeset_derivative,
)

MAX_PRINTED_PARTIALS = 12
MAX_PRINTED_MATRIX_SIZE = 4
_DEFINITENESS = {
    "minimum": "positive definite",
    "maximum": "negative definite",
    "saddle": "indefinite",
}
_NO_RESULT_TEMPLATES = {
    "unbounded": "The line search finds no {}, so there is no result.",
    "diverged": "The run diverges, so it finds no {}.",
}

IterationReport = ReportBuilder[IterationProblem, IterationState]


def add_iteration_givens(report: IterationReport, *method_parameters: Inline) -> None:
    """Add the objective, `method_parameters` and the stopping criteria."""
    problem = report.problem
    add_objective(report, report.state.objective)
    parameters = list(method_parameters)
    if problem.iterations:
        parameters.append(format_count(problem.iterations, "iteration"))
    if problem.is_stated("tolerance"):
        parameters.append(
            format_text("until ${} ≤ {}$", _format_norm(report.state), problem.tolerance)
        )
    if parameters:
        report.add_givens(inline.join_text(parameters))


def _format_norm(state: IterationState) -> Math:
    """Return ‖g‖, or |f′(x)| where the method writes the gradient as a derivative."""
    if callable(state.gradient_symbol):
        return format_math("|{}|", inline.format_symbol(state.gradient_symbol))
    return format_math("‖g‖")


def add_gradient_rule(report: IterationReport) -> None:
    """Add the rule that defines g."""
    report.add_rules(format_text("$g = ∇f$, the gradient at $X$"))


def _format_differential(variable: Math) -> Math:
    return inline.MathSequence((inline.Name("∂"), variable))


def add_gradient_formulas(report: IterationReport) -> None:
    """Add the symbolic partial derivatives, up to MAX_PRINTED_PARTIALS."""
    partials = report.state.derivatives.partials
    lines: list[Inline] = []
    for i, partial in enumerate(partials[:MAX_PRINTED_PARTIALS]):
        variable = report.state.objective.format_variable((i,))
        ratio = inline.Ratio(format_math("∂f"), _format_differential(variable))
        symbol = inline.format_symbol("g", (i,))
        lines.append(inline.EquationChain((symbol, ratio, typeset_derivative(partial))))
    if len(partials) > MAX_PRINTED_PARTIALS:
        lines.append(f"and {len(partials) - MAX_PRINTED_PARTIALS} more in the same way")
    report.add_text("Gradient", *lines)


def add_hessian_formulas(report: IterationReport) -> None:
    """Add the symbolic Hessian, unless it is larger than MAX_PRINTED_MATRIX_SIZE."""
    derivatives = report.state.derivatives
    indexes = range(len(derivatives.partials))
    if len(indexes) > MAX_PRINTED_MATRIX_SIZE:
        return
    if derivatives.is_quadratic:
        matrix = [
            [typeset_derivative(derivatives.build_second_partial(i, j)) for j in indexes]
            for i in indexes
        ]
        report.add_text("Hessian", format_text("$H = {}$, the same at every point", matrix))
        return
    pairs = itertools.combinations_with_replacement(indexes, 2)
    report.add_text("Hessian", *(_format_second_partial(report.state, i, j) for i, j in pairs))


def _format_second_partial(state: IterationState, i: int, j: int) -> Inline:
    x = state.objective.format_variable((i,))
    symbols = [inline.format_symbol("H", (i, j))]
    if i == j:
        denominator = _format_differential(format_math("{}^2", x))
    else:
        denominator = format_math("∂{}∂{}", x, state.objective.format_variable((j,)))
        symbols.append(inline.format_symbol("H", (j, i)))
    ratio = inline.Ratio(format_math("∂^2 f"), denominator)
    formula = typeset_derivative(state.derivatives.build_second_partial(i, j))
    return inline.EquationChain((*symbols, ratio, formula))


def add_step_gradient(report: IterationReport, step: Step) -> None:
    """Add the heading of `step` and the longhand of its gradient."""
    (point,) = step.get_record("gradient").operands
    heading = format_text("Step {}: from $X = {}$", step.row, format_point(point))
    report.add_heading(heading, is_given=False)
    report.add_longhand("Gradient", step.find_records("gradient"))


def add_iteration_table(report: IterationReport, method_keys: Sequence[str]) -> None:
    """Add the table of steps, with the columns of `method_keys` after the gradient."""
    start = {"point": report.state.objective.start}
    report.add_step_table(["gradient"], method_keys, ["point"], ["value"], start=start)


def add_iteration_result(report: IterationReport) -> None:
    """Add the final point, the convergence tests and the figure."""
    state = report.state
    if not state.has_result:
        report.add_answers(_NO_RESULT_TEMPLATES[state.status].format(state.objective.optimum_type))
    elif state.status in ("singular", "undefined"):
        add_final_point(report)
        report.add_answers("The method cannot go on from this point, and has not converged.")
    else:
        add_final_point(report)
        report.add_text("Test", _format_gradient_test(report), *_format_hessian_test(state))
        report.add_answers(_describe_convergence(state, report.solution.step_count))
    add_path_figure(report, state.objective, state.path, state.path_values)


def _format_gradient_test(report: IterationReport) -> Inline:
    """Compare the norm of the final gradient with the tolerance."""
    state = report.state
    gradient = state.derivatives.compute_gradient(state.point)
    # Scaling keeps the squares from overflowing or underflowing.
    scale = np.abs(gradient).max() or 1
    norm = scale * sqrt((gradient / scale) @ (gradient / scale))
    relation = inline.Operator("≤" if state.status == "converged" else ">", spaced=True)
    tolerance = inline.Numeral(report.problem.tolerance, full_precision=True)
    comparison = format_math("{} {}", relation, tolerance)
    symbol = inline.format_symbol(state.gradient_symbol)
    template = "At the last point ${} = {}$, and ${} = {}{}$"
    return format_text(
        template, symbol, format_point(gradient), _format_norm(state), norm, comparison
    )


def _format_hessian_test(state: IterationState) -> list[Inline]:
    """Return the second-derivative test, if it is small enough and confirms the classification."""
    point_type = state.stationary_type
    if point_type is None or len(state.point) > MAX_PRINTED_MATRIX_SIZE:
        return []
    hessian = state.derivatives.compute_hessian(state.point)
    minors = compute_leading_minors(hessian)
    if classify_hessian(hessian, state.derivatives.is_quadratic) != point_type:
        return []
    if len(hessian) == 1:
        return [format_text("$f″ = {}$, so this is a {}.", minors[0], point_type)]
    definiteness = _DEFINITENESS[point_type]
    if not minors[-1]:
        definiteness = definiteness.replace(" definite", " semidefinite")
    return [
        format_text("$H = {}$", hessian),
        format_text(
            "Its leading minors are {}, so it is {}.", inline.join_text(minors), definiteness
        ),
    ]


def _describe_convergence(state: IterationState, step_count: int) -> str:
    steps = format_count(step_count, "step")
    if state.status != "converged":
        return f"Not converged after {steps}."
    if not step_count:
        return f"The start is already {_describe_stationary_point(state)}."
    return f"Converged after {steps}, at {_describe_stationary_point(state)}."


def _describe_stationary_point(state: IterationState) -> str:
    point_type, optimum_type = state.stationary_type, state.objective.optimum_type
    if point_type is None:
        return "a stationary point"
    if point_type != optimum_type:
        return f"a {point_type.replace('saddle', 'saddle point')}, not a {optimum_type}"
    if state.derivatives.is_quadratic:
        return f"a {point_type}"
    return f"a local {point_type}"

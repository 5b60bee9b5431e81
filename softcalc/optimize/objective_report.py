"""Report parts of every optimization method: the objective, its start, and the final point."""

from softcalc.document import inline, typeset
from softcalc.document.inline import Math, format_math, format_text
from softcalc.document.report_builder import ReportBuilder
from softcalc.numeric.numbers import Array
from softcalc.optimize.objective import Objective
from softcalc.parsing.formulas.parser import Formula

# A larger derivative would fill pages, and can take seconds to lay out.
MAX_PRINTED_NODES = 1_000


def add_objective(report: ReportBuilder, objective: Objective) -> None:
    """Add the formula and the start point to the givens."""
    formula = objective.formula
    variables = [objective.format_variable((index,)) for index in range(len(objective.start))]
    name = format_math("X = {}", variables) if len(variables) > 1 else variables[0]
    report.add_givens(
        format_text("{} $f = {}$", formula.key.capitalize(), typeset_formula(formula)),
        format_text("from ${} = {}$", name, format_point(objective.start)),
    )


def add_final_point(report: ReportBuilder, prefix: str = "") -> None:
    """Add the answer's point and value, after the text `prefix`."""
    point = format_point(report.answer["point"])
    report.add_answers(format_text("{}$X = {}$, $f = {}$", prefix, point, report.answer["value"]))


def format_point(point: Array | list[Math]) -> Math:
    """Format a point as a vector, or as a scalar if it has one coordinate."""
    return inline.to_math(point if len(point) > 1 else point[0])


def typeset_formula(formula: Formula) -> Math:
    """Typeset a formula with its variables as symbols."""
    return typeset.typeset_symbols(formula.to_expression())


def typeset_derivative(derivative: Formula) -> Math:
    """Typeset a derivative, or only its size if that exceeds MAX_PRINTED_NODES."""
    if (node_count := derivative.tree.count_nodes()) > MAX_PRINTED_NODES:
        return inline.MathText(f"a formula of {node_count:,} symbols")
    return typeset_formula(derivative)

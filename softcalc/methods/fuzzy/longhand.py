"""The general rule and the longhand of each operation in `find`."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from softcalc.document.inline import (
    EquationChain,
    Inline,
    Math,
    MathText,
    Ratio,
    format_math,
    format_text,
    join_text,
    to_math,
)
from softcalc.document.typeset import typeset_symbols
from softcalc.errors import KeyPath
from softcalc.fuzzy import formatting
from softcalc.fuzzy.formatting import format_element, format_membership, to_symbols
from softcalc.fuzzy.notation.expressions import Node
from softcalc.fuzzy.sets.cuts import ZERO_PLUS, FuzzySet, compute_cardinality
from softcalc.fuzzy.sets.discrete import DiscreteSet, Elements, Relation, to_element_value
from softcalc.fuzzy.sets.formula_shapes import to_curve
from softcalc.fuzzy.sets.operations import POINTWISE_OPERATIONS, align_grades
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.methods.fuzzy import extension, functions, relations
from softcalc.methods.fuzzy.cut_bounds import compute_cut_bounds
from softcalc.methods.fuzzy.grades import POINTWISE_KINDS
from softcalc.methods.fuzzy.result_type import Result
from softcalc.numeric.functions import minimum, sum_values
from softcalc.numeric.numbers import Value
from softcalc.numeric.tracing import create_symbol

Operands = Sequence[Value]

MAX_PRINTED_PREIMAGES = 12
_OUTER_EQUATIONS: dict[str, Callable[..., Value]] = {
    "cartesian_product": minimum,
    "implies": relations.compute_implication_grade,
}
EXTENSION_KINDS = (*extension.ARITHMETIC_FUNCTIONS, "extend")
_RULE_TEXTS = {
    "cut": "The cut holds each element whose grade is at least α.",
    "strong_cut": "The strong cut holds each element whose grade is above α.",
    "support": "The support holds each element whose grade is above 0.",
    "core": "The core holds each element whose grade is 1.",
    "reflexive": "Reflexive: every grade on the diagonal is 1.",
    "symmetric": "Symmetric: the matrix equals its transpose.",
    "transitive": "Transitive: no grade of R∘R is above the same grade of R.",
    "closure": "Replace R by R ∪ (R∘R) until it no longer changes.",
    "inverse": "The rows become the columns.",
    "subsethood": "Subsethood is |A ∩ B|/|A|.",
}
_X, _Y, _Z = map(format_math, "xyz")


def format_cell_symbol(name: str, index: KeyPath) -> Math:
    """Format the symbol of the cell at `index` of the result `name`, as μ_A(x) or A."""
    if not index:
        return formatting.format_name(name)
    point = [format_element(key) if isinstance(key, str) else key + 1 for key in index]
    return format_membership(name, *point)


def _get_pointwise_equation(
    kind: str, operands: Operands
) -> tuple[Callable[..., Value], list[int]]:
    """Return the equation on grades, and the indexes of the operands that are sets."""
    if kind == "power":
        return functions.create_power_operation(operands[1]).equation, [0]
    if kind == "times":
        return functions.create_scale_operation(operands[0]).equation, [1]
    return POINTWISE_OPERATIONS[kind].equation, list(range(len(operands)))


def _create_grade_symbol(operand: Node, *point: Math) -> Value:
    return create_symbol(format_membership(operand.text, *point))


def format_operation_rule(node: Node, name: str, operands: Operands) -> Inline:
    """Format the definition of the operation at `node`, using the names of its operands."""
    if node.kind in POINTWISE_KINDS and any(isinstance(x, FuzzySet) for x in operands):
        equation, indexes = _get_pointwise_equation(node.kind, operands)
        point = (_X, _Y) if isinstance(operands[indexes[0]], Relation) else (_X,)
        expression = equation(*(_create_grade_symbol(node.children[i], *point) for i in indexes))
        return EquationChain((format_membership(name, *point), typeset_symbols(expression)))
    if node.kind in _OUTER_EQUATIONS:
        grades = map(_create_grade_symbol, node.children, (_X, _Y, _Y))
        expression = _OUTER_EQUATIONS[node.kind](*grades)
        return EquationChain((format_membership(name, _X, _Y), typeset_symbols(expression)))
    if node.kind in relations.COMPOSITIONS:
        return _format_composition_rule(node, name, operands)
    if node.kind in EXTENSION_KINDS:
        return _format_extension_rule(node, name, operands)
    return _RULE_TEXTS.get(node.kind, "")


def _format_composition_rule(node: Node, name: str, operands: Operands) -> Inline:
    row = [_X] if isinstance(operands[0], Relation) else []
    column = [_Z] if isinstance(operands[1], Relation) else []
    left = _create_grade_symbol(node.children[0], *row, _Y)
    right = _create_grade_symbol(node.children[1], _Y, *column)
    inner = typeset_symbols(relations.COMPOSITIONS[node.kind].inner(left, right))
    return format_text("${} = max$ over $y$ of {}", format_membership(name, *row, *column), inner)


def _format_extension_rule(node: Node, name: str, operands: Operands) -> Inline:
    if any(isinstance(operand, Shape) for operand in operands):
        return "Work on the cuts: each is the range of values that the operands' cuts give."
    left = format_membership(node.children[0].text, _X)
    if node.kind == "extend":
        image = typeset_symbols(to_curve(operands[1])(create_symbol("x")))
        template = "${} = max$ of {} over ${} = y$"
        return format_text(template, format_membership(name, _Y), left, image)
    right = format_membership(node.children[1].text, _Y)
    function = extension.ARITHMETIC_FUNCTIONS[node.kind]
    image = typeset_symbols(function(create_symbol("x"), create_symbol("y")))
    template = "${} = max$ of $min({}, {})$ over ${} = z$"
    return format_text(template, format_membership(name, _Z), left, right, image)


def explain_cell(node: Node, name: str, index: KeyPath, value: Result, *operands: Value) -> Inline:
    """Format the longhand of one cell. With `node` and `name` bound, this is `Quantity.explain`."""
    if node.kind in ("grade", "sample"):
        return _explain_grade(node, index, *operands)
    if isinstance(value, DiscreteSet | Relation) and not index:
        # On a blank sheet, a set whose elements are part of the answer is one cell.
        return ""
    if isinstance(value, DiscreteSet):
        labels = [str(index[0])]
        grade_index: tuple[int, ...] = (value.elements.index(labels[0]),)
    elif isinstance(value, Relation):
        grade_index = tuple(map(int, index))
        labels = [value.rows[grade_index[0]], value.columns[grade_index[1]]]
    else:
        return _explain_scalar(node, MathText(name), value, operands)
    symbol = format_membership(name, *map(format_element, labels))
    grade = value.grades[grade_index]
    if node.kind in EXTENSION_KINDS:
        preimages = _find_preimages(node.kind, operands)[labels[0]]
        return _explain_extended_grade(symbol, preimages, grade)
    expression = _trace_grade(node.kind, grade_index, operands)
    if expression is None:
        return ""
    return formatting.format_substitution(symbol, expression, grade)


def _explain_grade(node: Node, index: KeyPath, fuzzy_set: FuzzySet, points: Elements) -> Inline:
    """Substitute one of `points` in a shape's formula. A listed grade needs no longhand."""
    if not isinstance(fuzzy_set, Shape):
        return ""
    position = index[0] if index else 0
    x = to_element_value(points[position] if isinstance(position, int) else position)
    return formatting.format_grade(node.children[0].text, fuzzy_set, x, fuzzy_set(x))


def _trace_grade(kind: str, index: tuple[int, ...], operands: Operands) -> Value:
    """Trace the calculation of the grade at `index`; None if the operation has no formula."""
    if kind in POINTWISE_KINDS:
        equation, set_indexes = _get_pointwise_equation(kind, operands)
        sets = align_grades([operands[i] for i in set_indexes])
        return equation(*(to_symbols(operand.grades[index]) for operand in sets))
    if kind in _OUTER_EQUATIONS:
        column_grades = [operand.grades[index[1]] for operand in align_grades(operands[1:])]
        grades = [operands[0].grades[index[0]], *column_grades]
        return _OUTER_EQUATIONS[kind](*map(to_symbols, grades))
    if kind in relations.COMPOSITIONS:
        left, right = relations.align_factors(*operands)
        row = left.grades[index[0] if isinstance(operands[0], Relation) else 0]
        column = right.grades[:, index[-1] if isinstance(operands[1], Relation) else 0]
        return relations.COMPOSITIONS[kind].compute_grade(to_symbols(row), to_symbols(column))
    return None


def _find_preimages(kind: str, operands: Operands) -> dict[str, list[extension.Preimage]]:
    if kind == "extend":
        return extension.find_preimages(to_curve(operands[1]), [operands[0]])
    sets = list(map(extension.to_discrete_set, operands))
    return extension.find_preimages(extension.ARITHMETIC_FUNCTIONS[kind], sets)


def _explain_extended_grade(
    symbol: Math, preimages: list[extension.Preimage], grade: Value
) -> Inline:
    traced_grades = [list(map(to_symbols, preimage.grades)) for preimage in preimages]
    expression = extension.compute_extended_grade(*traced_grades)
    points = [_format_point(preimage.elements) for preimage in preimages[:MAX_PRINTED_PREIMAGES]]
    ellipsis = ", …" if len(preimages) > MAX_PRINTED_PREIMAGES else ""
    chain = formatting.format_substitution(symbol, expression, grade)
    return EquationChain(chain.parts, ("from ", join_text(points), ellipsis))


def _format_point(coordinates: Sequence[Value]) -> Inline:
    if len(coordinates) == 1:
        return coordinates[0]
    return to_math(list(coordinates))


def _explain_scalar(node: Node, symbol: Math, value: Value, operands: Operands) -> Inline:
    """Format the longhand of a number or a truth value. A cut or a shape has none."""
    first = operands[0]
    if value is None:
        return ""
    if node.kind in POINTWISE_OPERATIONS and all(map(functions.is_grade, operands)):
        equation = POINTWISE_OPERATIONS[node.kind].equation
        return formatting.format_evaluation(symbol, equation, operands, value)
    if node.kind == "cardinality":
        if isinstance(first, Shape):
            return (symbol, " = the area = ", value)
        return formatting.format_evaluation(symbol, sum_values, [first.grades.ravel()], value)
    if node.kind == "relative_cardinality":
        size = functions.compute_universe_size(first)
        return _format_ratio(symbol, compute_cardinality(first), size, value)
    if node.kind == "subsethood":
        overlap = compute_cardinality(POINTWISE_OPERATIONS["and"](*operands))
        return _format_ratio(symbol, overlap, compute_cardinality(first), value)
    if node.kind in relations.VIOLATION_MASKS:
        return _explain_property(node.kind, node.children[0].text, relations.require_square(first))
    if node.kind == "equals":
        return _explain_equality(*operands)
    return ""


def _format_ratio(
    symbol: Math, numerator: Value, denominator: Value, value: Value
) -> EquationChain:
    return EquationChain((symbol, Ratio(to_math(numerator), to_math(denominator)), to_math(value)))


def _explain_equality(left: Result, right: Result) -> Inline:
    mismatch = functions.find_mismatch(left, right)
    if mismatch is None:
        if isinstance(left, FuzzySet):
            return "The two sides are equal everywhere."
        return "The two sides are equal."
    location: Inline = ""
    if mismatch.point:
        point = [format_element(x) if isinstance(x, str) else x for x in mismatch.point]
        location = (" at ", to_math(_format_point(point)))
    return ("The two sides differ", location, ": ", mismatch.left, " against ", mismatch.right, ".")


def _explain_property(kind: str, name: str, relation: Relation) -> Inline:
    """State that `relation` has the property `kind`, or give the first counterexample."""
    violations = np.argwhere(relations.VIOLATION_MASKS[kind](relation))
    if not len(violations):
        return f"This holds throughout, so {name} is {kind}."

    def format_grade(row: int, column: int) -> Inline:
        """Format μ(x, y) = grade for one cell of `relation`."""
        point = format_element(relation.rows[row]), format_element(relation.columns[column])
        return format_text(
            "${} = {}$", format_membership(name, *point), relation.grades[row, column]
        )

    i, k = map(int, violations[0])
    verdict = f"Not {kind}: "
    if kind == "reflexive":
        return (verdict, format_grade(i, k))
    if kind == "symmetric":
        return (verdict, format_grade(i, k), " but ", format_grade(k, i))
    j = int(np.argmax(np.minimum(relation.grades[i], relation.grades[:, k])))
    chain = (format_grade(i, j), " and ", format_grade(j, k))
    return (verdict, *chain, ", but only ", format_grade(i, k))


def format_derivation_lines(
    node: Node, name: str, value: Result, operands: Operands
) -> Iterator[Inline]:
    """Yield the working of a closure, a shape or a shape's cut, which have no per-cell longhand."""
    if node.kind == "closure":
        for number, relation in enumerate(relations.list_closure_iterations(operands[0])[1:], 1):
            yield format_text("After round {}: {}", number, relation.grades)
    elif node.kind in ("cut", "strong_cut") and isinstance(operands[0], Shape):
        yield from _format_cut_solutions(*operands)
    elif node.kind in ("and", "or", "difference") and isinstance(value, Shape):
        yield from formatting.format_intersections(value, operands)
    elif node.kind in EXTENSION_KINDS and isinstance(value, Shape):
        for child, operand in zip(node.children, operands, strict=True):
            if isinstance(operand, Shape):
                yield from _format_cut_formulas(child.text, operand)
        yield from _format_cut_formulas(name, value)


def _format_cut_solutions(shape: Shape, alpha: Value) -> Iterator[Inline]:
    for piece in shape.pieces:
        if alpha != ZERO_PLUS and min(piece.end_grades) < alpha < max(piece.end_grades):
            yield formatting.format_grade_solution(piece, alpha)


def _format_cut_formulas(name: str, shape: Shape) -> Iterator[Inline]:
    """Yield the cut as an interval in terms of α, once for each range of α with its own formula."""
    bounds = compute_cut_bounds(shape, shape.height)
    alphas = {alpha for bound in bounds for piece in bound.merged_pieces for alpha in piece.bounds}
    for low, high in itertools.pairwise(sorted(alphas)):
        formulas = [formatting.format_cut_bound(bound.get_piece(low, high)) for bound in bounds]
        interval = format_math("[{}, {}]", *formulas)
        domain = format_text(" for ${} ≤ α ≤ {}$", low, high) if len(alphas) > 2 else ""
        yield ("The cut of ", formatting.format_name(name), " at α is ", interval, domain)

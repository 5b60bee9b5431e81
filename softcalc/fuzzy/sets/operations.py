"""Pointwise operations on grades, discrete sets, relations and shapes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

import numpy as np

from softcalc.errors import InputError, truncate_text
from softcalc.fuzzy.sets import norms
from softcalc.fuzzy.sets.cuts import FuzzySet
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    Elements,
    Relation,
    merge_elements,
    parse_numeric_element,
)
from softcalc.fuzzy.sets.shape_operations import combine_shapes, subtract
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.functions import (
    MAX_EXACT_POWER_BITS,
    elementwise,
    maximum,
    minimum,
    piecewise,
    power,
    sqrt,
)
from softcalc.numeric.numbers import ZERO, Array, Value, apply_elementwise, to_floats
from softcalc.numeric.tracing import is_traced

SetT = TypeVar("SetT", DiscreteSet, Relation, Shape)

_TYPE_DESCRIPTIONS = {
    DiscreteSet: "a discrete set",
    Relation: "a relation",
    Shape: "a shape",
    np.ndarray: "a list of grades",
    bool: "true or false",
}


def compute_complement(a: Value) -> Value:
    """Return the standard complement 1 - a."""
    return 1 - a


def _clamp_nonnegative(a: Value) -> Value:
    """Remove rounding error such as -1e-17 at the end of a slope, which has no real root."""
    if is_traced(a):
        return a
    return maximum(a, ZERO)


def raise_grade(a: Value, exponent: Value) -> Value:
    """Return the grade `a` to the power `exponent`."""
    return power(_clamp_nonnegative(a), exponent)


@elementwise
def compute_intensification(a: Value) -> Value:
    """Return Zadeh's contrast intensification, which moves a grade away from 1/2."""
    return piecewise((a <= 0.5, 2 * a**2), otherwise=1 - 2 * (1 - a) ** 2)


@immutable
class PointwiseOperation:
    """An `equation` on grades, callable on `arity` fuzzy sets of one type.

    `switch` takes the same grades, and changes sign where the equation has a corner. An equation of
    one grade must be monotonic.
    """

    equation: Callable[..., Value]
    arity: int = 2
    switch: Callable[..., Value] | None = None

    def __call__(self, *operands: FuzzySet) -> FuzzySet:
        check_same_type(operands)
        if shapes := select_by_type(operands, Shape):
            shape = combine_shapes(self.equation, shapes, self.switch, is_monotonic=self.arity == 1)
            return replace(shape, default_grade=self._compute_default_grade(shapes))
        if relations := select_by_type(operands, Relation):
            relations = align_relations(relations)
            return replace(relations[0], grades=self._compute_grades(relations))
        sets = align_discrete_sets(select_by_type(operands, DiscreteSet))
        grades = self._compute_grades(sets)
        has_labels = any(operand.has_labels for operand in sets)
        return DiscreteSet(sets[0].elements, grades, self._compute_default_grade(sets), has_labels)

    def _compute_grades(self, operands: Sequence[DiscreteSet | Relation]) -> Array:
        grades = apply_elementwise(self.equation, *(operand.grades for operand in operands))
        return apply_elementwise(_limit_precision, grades)

    def _compute_default_grade(self, operands: Sequence[DiscreteSet | Shape]) -> Value:
        return _limit_precision(self.equation(*(operand.default_grade for operand in operands)))


def _limit_precision(grade: Value) -> Value:
    """Convert a very long fraction to a float: each squaring doubles its length."""
    if isinstance(grade, Fraction) and grade.denominator.bit_length() > MAX_EXACT_POWER_BITS:
        return to_floats(grade)
    return grade


POINTWISE_OPERATIONS = {
    "not": PointwiseOperation(compute_complement, 1),
    "very": PointwiseOperation(lambda a: power(a, 2), 1),
    "somewhat": PointwiseOperation(lambda a: sqrt(_clamp_nonnegative(a)), 1),
    "intensify": PointwiseOperation(compute_intensification, 1, lambda a: 2 * a - 1),
    "and": PointwiseOperation(minimum, switch=subtract),
    "or": PointwiseOperation(maximum, switch=subtract),
    "difference": PointwiseOperation(
        lambda a, b: minimum(a, 1 - b), switch=norms.compute_excess_sum
    ),
    "algebraic_sum": PointwiseOperation(norms.compute_algebraic_sum),
    "algebraic_product": PointwiseOperation(norms.compute_algebraic_product),
    "einstein_sum": PointwiseOperation(norms.compute_einstein_sum),
    "einstein_product": PointwiseOperation(norms.compute_einstein_product),
    "hamacher_sum": PointwiseOperation(norms.compute_hamacher_sum),
    "hamacher_product": PointwiseOperation(norms.compute_hamacher_product),
    "drastic_sum": PointwiseOperation(norms.compute_drastic_sum),
    "drastic_product": PointwiseOperation(norms.compute_drastic_product),
    "bounded_sum": PointwiseOperation(norms.compute_bounded_sum, switch=norms.compute_excess_sum),
    "bounded_product": PointwiseOperation(
        norms.compute_bounded_product, switch=norms.compute_excess_sum
    ),
    "bounded_difference": PointwiseOperation(lambda a, b: maximum(ZERO, a - b), switch=subtract),
}


def describe_type(value: object) -> str:
    """Return the type of an operand as a phrase for an error message, such as "a shape"."""
    return _TYPE_DESCRIPTIONS.get(type(value), "a number")


def select_by_type(operands: Sequence[object], set_type: type[SetT]) -> list[SetT]:
    """Return the operands that are instances of `set_type`."""
    return [operand for operand in operands if isinstance(operand, set_type)]


def check_same_type(operands: Sequence[object]) -> None:
    """Raise InputError unless all `operands` have the same type."""
    first = operands[0]
    for other in operands:
        if type(other) is not type(first):
            raise InputError(
                f"combines {describe_type(first)} with {describe_type(other)}. Use one kind."
            )


def align_grades(operands: Sequence[object]) -> Sequence[DiscreteSet | Relation]:
    """Align operands that are all relations or all discrete sets, so that indexes correspond."""
    if relations := select_by_type(operands, Relation):
        return align_relations(relations)
    return align_discrete_sets(select_by_type(operands, DiscreteSet))


def align_discrete_sets(sets: Sequence[DiscreteSet]) -> list[DiscreteSet]:
    """Reindex `sets` to the union of their elements."""
    labels = next((operand for operand in sets if operand.has_labels), sets[0]).elements
    # A bare list of grades is indexed 1, 2, ..., unless another set has as many named elements.
    are_names = all(parse_numeric_element(label) is None for label in labels)
    labeled_sets = []
    for operand in sets:
        if are_names and not operand.has_labels and len(operand.elements) == len(labels):
            operand = DiscreteSet(labels, operand.grades, operand.default_grade)
        labeled_sets.append(operand)
    elements = merge_elements([operand.elements for operand in labeled_sets])
    return [operand.with_elements(elements) for operand in labeled_sets]


def align_relations(relations: Sequence[Relation]) -> list[Relation]:
    """Reorder `relations` to common labels. Raise InputError if sizes or labels differ."""
    if len({relation.grades.shape for relation in relations}) > 1:
        sizes = " and ".join("{} × {}".format(*relation.grades.shape) for relation in relations)
        raise InputError(f"combines relations of sizes {sizes}. They must be the same size.")
    reference = max(relations, key=lambda relation: sum(relation.has_labels))
    aligned = []
    for relation in relations:
        has_row_labels = reference.has_labels[0] and relation.has_labels[0]
        has_column_labels = reference.has_labels[1] and relation.has_labels[1]
        rows = match_labels(reference.rows, relation.rows, has_row_labels)
        columns = match_labels(reference.columns, relation.columns, has_column_labels)
        aligned.append(replace(reference, grades=relation.grades[rows][:, columns]))
    return aligned


def match_labels(expected: Elements, actual: Elements, by_label: bool) -> list[int]:
    """Return the index in `actual` of each `expected` label; without `by_label`, 0, 1, 2, ...

    Raise InputError if the lengths differ or, with `by_label`, the labels do.
    """
    if len(expected) != len(actual) or (by_label and set(expected) != set(actual)):
        left, right = (truncate_text(", ".join(labels)) for labels in (expected, actual))
        raise InputError(
            f"needs labels that match, but has {{{left}}} against {{{right}}}. Check the order of "
            "the operands, and list elements of grade 0 too."
        )
    if not by_label:
        return list(range(len(actual)))
    indexes = {label: index for index, label in enumerate(actual)}
    return [indexes[label] for label in expected]

"""The aggregate of an output's fuzzy sets, which is the input of every defuzzifier.

Arrays have a column per input point, and NaN for an undefined value.
"""

import functools
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from softcalc.fuzzy.defuzzification.maxima import Maxima, find_maxima, mask_union_maxima
from softcalc.fuzzy.defuzzification.outline import Outline
from softcalc.fuzzy.defuzzification.shape_sum import AGGREGATIONS, ShapeSum
from softcalc.fuzzy.defuzzification.union import MAX_OVERLAPPING_SHAPES, ShapeUnion
from softcalc.fuzzy.numerics import is_float_array, mask_maxima, sum_with_cancellation
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    merge_elements,
    parse_numeric_element,
    to_element_value,
)
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.numeric.numbers import Array, Value, apply_elementwise, to_floats

# More samples than this are summed in floats.
MAX_EXACT_SAMPLES = 1_001


class OutputTerms:
    """The sets of one output: either shapes on a common range, or discrete sets."""

    def __init__(
        self,
        sets: Sequence[Shape | DiscreteSet],
        is_scaled: bool = False,
        sample_count: int | None = None,
        aggregation: str = "max",
    ) -> None:
        self.sets = sets
        self.aggregation = aggregation
        self.is_additive = aggregation != "max"
        self.is_scaled = is_scaled
        self.sample_count = sample_count
        self.shapes = [shape for shape in sets if isinstance(shape, Shape)]
        self.discrete_sets = [term for term in sets if isinstance(term, DiscreteSet)]
        self.is_discrete = bool(self.discrete_sets)
        self.has_area = not self.is_discrete and not _are_singletons(self.shapes)

    @cached_property
    def union(self) -> ShapeUnion:
        """The union or sum of the shapes, to be evaluated at any levels."""
        if self.is_additive:
            return ShapeSum(self.shapes, self.is_scaled, self.aggregation)
        return ShapeUnion(self.shapes, self.is_scaled)

    @cached_property
    def maxima(self) -> list[Maxima]:
        """The maxima of each shape, before it is clipped or scaled."""
        return [find_maxima(shape) for shape in self.shapes]

    @cached_property
    def single_terms(self) -> list["OutputTerms"]:
        """Each set as the only term of an output."""
        return [OutputTerms([term], self.is_scaled) for term in self.sets]

    @cached_property
    def elements(self) -> tuple[str, ...]:
        """The elements of all the discrete sets, sorted if they are numbers."""
        elements = merge_elements([term.elements for term in self.discrete_sets])
        return tuple(sorted(elements, key=to_element_value)) if self.is_numeric else elements

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the universe consists of numbers."""
        return all(
            parse_numeric_element(x) is not None
            for term in self.discrete_sets
            for x in term.elements
        )

    @property
    def is_summed(self) -> bool:
        """Whether a sum over `grade_table` replaces integration."""
        return bool(self.sample_count) or not self.has_area

    @cached_property
    def grade_table(self) -> tuple[Array, Array]:
        """The x values of the sum, and a row of grades at them for each set."""
        if self.is_discrete:
            xs = np.array([to_element_value(element) for element in self.elements], dtype=object)
            return xs, np.array(
                [term.with_elements(self.elements).grades for term in self.discrete_sets]
            )
        if self.sample_count and self.has_area:
            xs = _sample_range(self.shapes[0].low, self.shapes[0].high, self.sample_count)
        else:
            singletons = {x for shape in self.shapes for x, grade in shape.corners if grade}
            xs = np.array(sorted(singletons) or [self.shapes[0].low], dtype=object)
        return xs, np.array([shape(xs) for shape in self.shapes])

    @cached_property
    def _float_grades(self) -> Array:
        return to_floats(self.grade_table[1])

    def compute_grades(self, levels: Array) -> Array:
        """Return the grade of the union at each x of `grade_table`."""
        table = self._float_grades if is_float_array(levels) else self.grade_table[1]
        if is_float_array(table):
            levels = to_floats(levels)
        implication = np.multiply if self.is_scaled else np.minimum
        rows = (implication(row[:, None], level) for row, level in zip(table, levels, strict=True))
        return functools.reduce(AGGREGATIONS[self.aggregation], rows)


def _are_singletons(shapes: Sequence[Shape]) -> bool:
    return all(shape.is_singletons for shape in shapes) and any(shape.height for shape in shapes)


def _sample_range(low: Value, high: Value, sample_count: int) -> Array:
    last = sample_count - 1
    if sample_count <= MAX_EXACT_SAMPLES:
        return np.array([low + (high - low) * Fraction(i, last) for i in range(sample_count)])
    steps = np.arange(sample_count)
    return (float(low) * steps[::-1] + float(high) * steps) / last


class Aggregate:
    """The union of `terms` at `levels`, which is one-dimensional for a single input point.

    `members` has the (term index, strength) of each set for the defuzzifiers that treat the sets
    separately; by default, every term at its level. Recorded `grades` replace the computed ones.
    """

    def __init__(
        self,
        terms: OutputTerms,
        levels: Array,
        members: Sequence[tuple[int | None, Value]] | None = None,
        grades: Array | None = None,
    ) -> None:
        self.terms = terms
        self.is_single_point = levels.ndim == 1
        self._members = list(enumerate(levels)) if members is None else members
        self.levels = levels
        self._grades = grades
        if self.is_single_point:
            self.levels = levels[:, None]
            if grades is not None:
                self._grades = grades[:, None]

    @property
    def _has_unit_levels(self) -> bool:
        """Whether this is one exact point at which no set is clipped or scaled."""
        return (
            not is_float_array(self.levels)
            and self.levels.shape[1] == 1
            and (self.levels == 1).all()
        )

    @cached_property
    def outline(self) -> Outline:
        """The outline of the union of shapes."""
        # Pairwise intersection is faster only at varying levels: for a few shapes, or in bulk.
        has_many_shapes = len(self.levels) > MAX_OVERLAPPING_SHAPES
        needs_shape = has_many_shapes or not self.terms.union.is_monotonic
        if self._has_unit_levels or (self.is_single_point and needs_shape):
            return Outline.from_shape(self.shape)
        return self.terms.union.build_outline(self.levels)

    @cached_property
    def shape(self) -> Shape:
        """The union of shapes at the first input point."""
        return self.terms.union.build_shape(self.levels[:, 0])

    @cached_property
    def samples(self) -> tuple[Array, Array]:
        """The x values and the grades of a summed aggregate."""
        grades = self._grades
        if grades is None:
            grades = self.terms.compute_grades(self.levels)
        x = self.terms.grade_table[0][:, None]
        if is_float_array(grades):
            x = to_floats(x)
        return np.broadcast_to(x, grades.shape), grades

    @cached_property
    def members(self) -> list["Aggregate"]:
        """An aggregate for each member. A rule that does not name the output has strength 0."""
        members = []
        for term_index, strength in self._members:
            level = np.array(strength * (term_index is not None), self.levels.dtype)
            terms = self.terms.single_terms[term_index or 0]
            if self.is_single_point and terms.shapes:
                (shape,) = terms.shapes
                members.append(
                    _build_member(shape, id(shape), terms.is_scaled, level.item(), level.dtype)
                )
            else:
                members.append(Aggregate(terms, level.reshape(1, -1)))
        return members

    @cached_property
    def vertices(self) -> tuple[Array, Array]:
        """The x values and the grades of the samples, or else of the outline."""
        if self.terms.is_summed:
            return self.samples
        return self.outline.x, self.outline.y

    @cached_property
    def maxima(self) -> tuple[Array, Array]:
        """The x values of `vertices`, and a mask of those with the highest grade."""
        x, grades = self.vertices
        terms = self.terms
        is_maximum = mask_maxima(grades)
        if terms.is_summed or not any(shape.needs_precision for shape in terms.shapes):
            return x, is_maximum
        if terms.is_additive:
            maxima = [find_maxima(self.shape)]
            is_maximum &= mask_union_maxima([self.shape], maxima, np.ones((1, 1)), True, x)
        else:
            is_maximum &= mask_union_maxima(
                terms.shapes, terms.maxima, self.levels, terms.is_scaled, x
            )
        return x, is_maximum

    @cached_property
    def _exact_integrals(self) -> Array | None:
        """A row for the area and for the moment of a polynomial outline, in fractions."""
        union = self.terms.union
        if not self.is_single_point or not isinstance(union, ShapeSum):
            return None
        integrals = union.integrate_exactly(self.levels[:, 0])
        return None if integrals is None else np.array(integrals)[:, None]

    @cached_property
    def area(self) -> Array:
        """The area under the union, which is 0 for discrete sets and singletons."""
        if not self.terms.has_area:
            return self.levels[0] * 0
        if self._exact_integrals is not None:
            return self._exact_integrals[0]
        return self.outline.areas.sum(axis=0)

    @property
    def weight(self) -> Array:
        """The centroid's denominator: the sum of the grades, or the area."""
        if self.terms.is_summed:
            return self.samples[1].sum(axis=0)
        return self.area

    @property
    def moment(self) -> Array:
        """The centroid's numerator."""
        if self.terms.is_summed:
            return sum_with_cancellation(np.multiply(*self.samples))
        if self._exact_integrals is not None:
            return self._exact_integrals[1]
        return sum_with_cancellation(self.outline.moments)

    def to_recorded_value(self, values: Array) -> Value:
        """Return floats for many points; for one, drop the column axis and turn NaN into None."""
        if not self.is_single_point:
            return to_floats(values)
        return apply_elementwise(lambda x: None if x != x else x, values[..., 0][()])


@functools.lru_cache(maxsize=64, typed=True)
def _build_member(
    shape: Shape, shape_id: int, is_scaled: bool, level: Value, dtype: np.dtype[np.generic]
) -> Aggregate:
    """Return one shape at one level. Replays share it, and so its outline.

    `shape_id` separates shapes that are equal but differ in their number types.
    """
    return Aggregate(OutputTerms([shape], is_scaled), np.array([[level]], dtype))

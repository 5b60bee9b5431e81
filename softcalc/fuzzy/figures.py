"""Fuzzy sets as chart marks."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from softcalc.document.figures import Area, Chart, Curve, Guide, Mark, Points
from softcalc.fuzzy.curves.segments import Line
from softcalc.fuzzy.defuzzification.aggregate import Aggregate
from softcalc.fuzzy.sets.discrete import (
    DiscreteSet,
    Elements,
    merge_elements,
    parse_numeric_element,
    to_element_value,
)
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.numeric.numbers import Array, Value

GRADE_AXIS_RANGE = (0, 1.08)
_CURVE_SAMPLE_COUNT = 60


def sample_outline(shape: Shape) -> tuple[Array, Array]:
    """Return the x and y coordinates of a polyline that follows `shape`."""
    xs = [float(shape.low)]
    ys = [float(shape.grades[0])]
    if not shape.segments:
        return np.array(xs * 2), np.array([0, *ys])
    for (low, high, segment), grade in zip(shape.pieces, shape.grades[1:], strict=True):
        if isinstance(segment, Line):
            # Exact ends avoid converting the slope, which can exceed the range of floats.
            samples = np.array([low, high], dtype=object)
        else:
            samples = np.linspace(float(low), float(high), _CURVE_SAMPLE_COUNT)
        xs += map(float, [*samples, high])
        ys += map(float, [*segment(samples), grade])
    return np.array(xs), np.array(ys)


def build_set_mark(
    fuzzy_set: Shape | DiscreteSet, label: str = "", series: int | None = None
) -> Mark:
    """Build a filled area for a shape, or stems for singletons or numeric elements."""
    if isinstance(fuzzy_set, DiscreteSet):
        xs = [to_element_value(element) for element in fuzzy_set.elements]
        return Points(xs, fuzzy_set.grades, label, series, has_stems=True)
    if fuzzy_set.is_singletons:
        xs = [x for x, grade in zip(fuzzy_set.knots, fuzzy_set.grades, strict=True) if grade]
        grades = [grade for grade in fuzzy_set.grades if grade]
        return Points(xs, grades, label, series, has_stems=True)
    return Area(*sample_outline(fuzzy_set), label, series)


def build_aggregate_mark(aggregate: Aggregate) -> Mark:
    """Build the mark of an aggregated output set at one input point."""
    if aggregate.terms.has_area:
        return build_set_mark(aggregate.shape, series=0)
    xs, grades = (column[:, 0] for column in aggregate.samples)
    return Points(xs, grades, series=0, has_stems=True)


def build_vertical_guide(
    x: Value, label: str = "", series: int | None = None, is_faint: bool = False
) -> Guide:
    """Build a vertical line at `x`."""
    return Guide(1, 0, x, label, series, is_faint)


def build_horizontal_guide(y: Value, label: str = "") -> Guide:
    """Build a faint horizontal line at the grade `y`."""
    return Guide(0, 1, y, label, is_faint=True)


def build_set_chart(
    sets: Mapping[str, Shape | DiscreteSet],
    extra_marks: Sequence[Mark] = (),
    variable: str = "x",
    title: str = "",
    is_faint: bool = False,
    has_labels: bool = True,
    height: float = 1,
) -> Chart:
    """Build a chart of `sets` on one axis, with `extra_marks` drawn on top.

    The grade axis ends just above `height`.
    """
    categories = _list_categories(sets.values())
    marks: list[Mark] = []
    for series, (name, fuzzy_set) in enumerate(sets.items()):
        label = name if has_labels else ""
        if isinstance(fuzzy_set, Shape):
            xs, ys = sample_outline(fuzzy_set)
            marks.append(Curve(xs, ys, label, None if is_faint else series, is_faint))
        elif categories:
            grades = fuzzy_set.with_elements(categories).grades
            marks.append(Points(list(range(len(grades))), grades, label, series, has_stems=True))
        else:
            marks.append(build_set_mark(fuzzy_set, label, series))
    marks += extra_marks
    return Chart(
        marks, variable, "μ", title, y_range=(0, GRADE_AXIS_RANGE[1] * height), x_names=categories
    )


def _list_categories(sets: Iterable[Shape | DiscreteSet]) -> Elements:
    """Return the labels of a categorical axis, or () if all elements are numbers."""
    groups = [fuzzy_set.elements for fuzzy_set in sets if isinstance(fuzzy_set, DiscreteSet)]
    if any(parse_numeric_element(element) is None for group in groups for element in group):
        return merge_elements(groups)
    return ()


def build_crisp_guides(values: Iterable[tuple[str, Value, str]]) -> list[Mark]:
    """Build a vertical line for each (name, value, text). Values with equal text share a line."""
    groups: dict[str, dict[str, Value]] = {}
    for name, value, text in values:
        groups.setdefault(text, {})[name] = value
    return [
        build_vertical_guide(min(group.values()), f"{', '.join(group)}: {text}", series)
        for series, (text, group) in enumerate(groups.items(), 1)
    ]

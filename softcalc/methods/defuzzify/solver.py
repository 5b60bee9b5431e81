"""Compute the crisp values of a fuzzy set, or of the union of several."""

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.fuzzy.defuzzification import measures
from softcalc.fuzzy.defuzzification.aggregate import Aggregate
from softcalc.fuzzy.defuzzification.defuzzifiers import Defuzzifier
from softcalc.fuzzy.defuzzification.keys import format_defuzzifier_name, to_answer_key
from softcalc.fuzzy.notation.relation_parser import mark_unused_domain_keys
from softcalc.fuzzy.notation.set_parser import add_open_end_notes
from softcalc.fuzzy.numerics import sum_with_cancellation
from softcalc.immutable import immutable
from softcalc.methods.defuzzify.model import DefuzzifyProblem
from softcalc.methods.defuzzify.pieces import record_pieces
from softcalc.numeric.numbers import ZERO, Value

_NO_AREA_REASON = "`area` is null, as separate points have no area."
_EMPTY_SET_REASON = "A set whose every grade is 0 has no middle or center, and is left out."


@immutable
class DefuzzifyState:
    """The union of the sets, with its grades as they were recorded."""

    aggregate: Aggregate


def get_sample_grade(aggregate: Aggregate, index: int) -> Value:
    """Return the grade of the union at the sample or element `index`."""
    return aggregate.samples[1][index, 0]


def compute_sample_moment(x: Value, grade: Value) -> Value:
    """Return x·μ(x)."""
    return x * grade


def compute_total(values: list[Value]) -> Value:
    """Sum a column of the table, discarding floating-point cancellation error."""
    return sum_with_cancellation(np.array([ZERO, *values], dtype=object))


X = Quantity("x", "x", is_given=True)
SAMPLE_MOMENT = Quantity("moment", "x*μ(x)", compute_sample_moment)
TOTAL_AREA = Quantity("area", '"area"', compute_total)
TOTAL_GRADE = Quantity("total_grade", '"total grade"', compute_total)
TOTAL_MOMENT = Quantity("moment", '"moment"', compute_total)


def solve(problem: DefuzzifyProblem, recorder: Recorder) -> DefuzzifyState:
    """Record a step for each sample or piece, then the totals and each crisp value."""
    aggregate = problem.aggregate
    terms = problem.terms
    mark_unused_domain_keys(problem, problem.definitions.values())
    if not terms.has_area:
        problem.mark_unused("samples")
    _add_input_notes(problem, recorder)
    recorder.keep_exact()
    intermediates: dict[str, Value] = {}
    if terms.is_summed:
        grades, moments = _record_samples(problem, recorder)
        recorder.start_answer()
        recorded_grades = np.array(grades, dtype=aggregate.samples[1].dtype)
        aggregate = Aggregate(terms, aggregate.levels[:, 0], grades=recorded_grades)
        area_equation = measures.compute_area if terms.has_area else measures.get_undefined
        area = Quantity("area", '"area"', area_equation, null_reason=_NO_AREA_REASON)
        recorder.record_value(area, aggregate)
        intermediates["total_grade"] = recorder.record_value(TOTAL_GRADE, grades)
    else:
        areas, moments = record_pieces(recorder, aggregate.shape)
        recorder.start_answer()
        intermediates["area"] = recorder.record_value(TOTAL_AREA, areas)
    intermediates["moment"] = recorder.record_value(TOTAL_MOMENT, moments)
    for name in problem.defuzzifier:
        path = (to_answer_key(name),)
        label = format_defuzzifier_name(name)
        defuzzifier = Defuzzifier(name, problem, path, label, _EMPTY_SET_REASON)
        defuzzifier.record_assumptions(recorder, terms)
        value = defuzzifier.defuzzify(recorder.record_value, aggregate, intermediates)
        defuzzifier.add_notes(recorder, aggregate, value)
    return DefuzzifyState(aggregate)


def _record_samples(
    problem: DefuzzifyProblem, recorder: Recorder
) -> tuple[list[Value], list[Value]]:
    """Record a step for each sample or element, and return the grades and the moments."""
    quantity = Quantity("grade", "μ(x)", get_sample_grade, is_copied=problem.has_literal_grades)
    grades, moments = [], []
    for index, x in enumerate(problem.aggregate.samples[0][:, 0]):
        recorder.start_step()
        x = recorder.record_value(X, x)
        grades.append(recorder.record_value(quantity, problem.aggregate, index))
        moments.append(recorder.record_value(SAMPLE_MOMENT, x, grades[-1]))
    return grades, moments


def _add_input_notes(problem: DefuzzifyProblem, recorder: Recorder) -> None:
    terms = problem.terms
    if terms.is_discrete:
        if len({frozenset(term.elements) for term in terms.discrete_sets}) > 1:
            recorder.add_note(
                "The sets list different elements. One that a set leaves out has grade 0."
            )
        return
    shapes = terms.shapes
    if problem.samples:
        recorder.resolve_key(
            problem,
            "range",
            [shapes[0].low, shapes[0].high],
            meaning="the range is the sets' span, {}",
        )
    if terms.has_area and any(shape.is_singletons and shape.height for shape in shapes):
        recorder.add_note(
            "A singleton has no area, so beside other shapes it does not move the centroid."
        )
    specs = problem.definitions.values()
    for name, spec, shape in zip(problem.set_names, specs, shapes, strict=True):
        add_open_end_notes(recorder, name, spec, shape)

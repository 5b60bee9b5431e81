"""The lines of the "Assumed" block: each default that could change the result, in words."""

import dataclasses

import numpy as np

from softcalc.core.question import Question, Solution
from softcalc.core.recorder import Assumption
from softcalc.document.inline import Code, Inline, format_text, format_yaml_value, to_full_precision
from softcalc.errors import InputError
from softcalc.numeric.numbers import Value, is_number

# A longer run is not repeated with an assumption's alternatives, so it lists the assumption.
MAX_REPEATED_STEPS = 100
MAX_REPEATED_CELLS = 3_000


def describe_assumptions(solution: Solution, has_rules: bool, is_blank: bool) -> list[Inline]:
    """Return a line for each assumption that matters to `solution`.

    `has_rules` is whether the page prints the rules, which already show the neutral assumptions.
    A blank sheet lists all, since omitting a rule for ties would reveal that there is no tie.
    """
    omitted_keys = set() if is_blank else _find_irrelevant_keys(solution, has_rules)
    return [
        _describe_assumption(key, assumption)
        for key, assumption in solution.assumptions.items()
        if key not in omitted_keys and not (has_rules and assumption.is_neutral)
    ]


def _describe_assumption(key: str, assumption: Assumption) -> Inline:
    """Return the assumption's meaning, followed by the key that changes it."""
    value, meaning = assumption.value, assumption.meaning
    value_text = format_yaml_value(value)
    if not meaning:
        return Code(f"{key}: {value_text}")
    if "{}" not in meaning:
        return format_text(meaning), " (", Code(f"{key}: {value_text}"), ")"
    if not (is_number(value) or isinstance(value, np.ndarray)):
        value = value_text
    return to_full_precision(format_text(meaning, value)), " (", Code(key), ")"


def remove_layout_assumption(solution: Solution) -> Solution:
    """Return `solution` without the layout of its weight matrices, for a page that prints none."""
    assumptions = dict(solution.assumptions)
    if "layout" in assumptions and assumptions["layout"].alternatives:
        del assumptions["layout"]
    return dataclasses.replace(solution, assumptions=assumptions)


def remove_key_reference(line: Inline) -> Inline:
    """Return a line of `describe_assumptions` without the key that follows its meaning."""
    return line[0] if isinstance(line, tuple) else line


def _find_irrelevant_keys(solution: Solution, is_worked: bool) -> set[str]:
    """Return the assumed keys for which each valid alternative gives the same cells."""
    alternatives = {
        key: x.alternatives for key, x in solution.assumptions.items() if x.alternatives
    }
    if not alternatives or solution.step_count > MAX_REPEATED_STEPS:
        return set()
    if solution.cell_count > MAX_REPEATED_CELLS:
        return set()
    question = solution.question
    # A marked sheet replays the submission.
    if not is_worked or len(solution.steps) < solution.step_count:
        solution = question.solve()
    cells = _list_cells(solution)
    return {
        key
        for key, values in alternatives.items()
        if not any(_has_other_cells(question.override_keys({key: x}), cells) for x in values)
    }


def _has_other_cells(question: Question, cells: list[Value]) -> bool:
    try:
        return _list_cells(question.solve()) != cells
    except InputError:
        return False


def _list_cells(solution: Solution) -> list[Value]:
    steps = (*solution.steps, solution.answer)
    return [(path, str(cell)) for step in steps for path, cell, _ in step.iter_cells()]

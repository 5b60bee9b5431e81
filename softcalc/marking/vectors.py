"""Treat a long list of numbers as one cell, so that large work is not graded number by number.

A list becomes a `Vector` only if the work is not hand-sized and the list is exactly the true one.
Each of its numbers is then correct. Any other list is split into cells as usual.
"""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from softcalc.core.quantity import Quantity, RecordedValue
from softcalc.core.question import Solution
from softcalc.core.value_types import DISCRETE, MAX_SHORT_LIST_LENGTH, NUMBER
from softcalc.marking.submission import RowNumber, Submission
from softcalc.numeric.numbers import Value
from softcalc.parsing.yaml_tree import RawValue

_PLAIN_NUMERAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,25})?(e-[0-9]{1,2})?")


def can_group_cells(quantity: Quantity) -> bool:
    """Return whether the cells of `quantity` are plain numbers that do not depend on each other."""
    is_plain = quantity.value_type in (NUMBER, DISCRETE)
    return is_plain and not (quantity.complete_design or quantity.is_running_sum)


def is_exact_vector(raw: RawValue, expected: Value) -> bool:
    """Return whether `expected` is a long list of numbers, and `raw` has each in full, as text."""
    if not (isinstance(raw, list) and isinstance(expected, list)):
        return False
    if not len(raw) == len(expected) > MAX_SHORT_LIST_LENGTH or set(map(type, raw)) != {str}:
        return False
    if not set(map(type, expected)) <= {int, float, Fraction}:
        return False
    texts = set(raw)
    if not all(map(_PLAIN_NUMERAL.fullmatch, texts)):
        return False
    numbers = {text: float(text) for text in texts}
    return list(map(numbers.__getitem__, raw)) == np.array(expected, dtype=float).tolist()


def gather_list_columns(submission: Submission, solution: Solution) -> Submission:
    """Return a table's `submission` with the cells of each long list under the list's own key.

    The items of a list stay separate unless the row has all of them.
    """
    steps = {step.row: step for step in (*solution.steps, solution.answer)}
    last_step = (solution.steps or [solution.answer])[-1]
    is_transposable = getattr(solution.problem, "layout", "") == "columns"
    names_by_shape: dict[object, list[str]] = {}
    rows = {row: dict(values) for row, values in submission.rows.items()}
    for row, values in rows.items():
        for record in filter(_is_long_array, steps.get(row, last_step).records):
            key, shape = str(record.quantity.path[0]), record.value.shape
            if key in values or (len(shape) == 2 and is_transposable):
                continue
            cache_key = key, shape, row is None
            if cache_key not in names_by_shape:
                names_by_shape[cache_key] = _list_item_names(key, shape, row)
            names = names_by_shape[cache_key]
            if all(map(values.__contains__, names)):
                texts = np.array(list(map(values.pop, names)), dtype=object)
                values[key] = texts.reshape(shape).tolist()
    return replace(submission, rows=rows)


def _is_long_array(record: RecordedValue) -> bool:
    value = record.value
    if not (isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.size):
        return False
    is_long = len(value) > MAX_SHORT_LIST_LENGTH and value.shape[-1] > MAX_SHORT_LIST_LENGTH
    return is_long and len(record.quantity.path) == 1 and can_group_cells(record.quantity)


def _list_item_names(key: str, shape: tuple[int, ...], row: RowNumber) -> list[str]:
    """List the names that a table gives the items of an array, in row-major order."""
    suffixes = [f"_{number}" for number in range(1, shape[1] + 1)] if len(shape) == 2 else [""]
    numbers = range(1, shape[0] + 1)
    if row is None:
        return [f"{key}{suffix} {number}" for number in numbers for suffix in suffixes]
    return [f"{key}_{number}{suffix}" for number in numbers for suffix in suffixes]

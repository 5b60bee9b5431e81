"""Split a submitted list or matrix into one item for each item of the solution's."""

import itertools
import re
from fractions import Fraction

from softcalc.errors import InputError
from softcalc.marking.readings import is_placeholder
from softcalc.numeric.numbers import Value, is_number
from softcalc.parsing.notation import parse_nested, read_number
from softcalc.parsing.yaml_tree import RawValue

_MAX_ITEM_NUMBER_DIGITS = 4


def parse_list_items(raw: RawValue, expected_items: list[Value]) -> list[RawValue]:
    """Parse a list, in paper notation or not. Raise InputError if the notation is ambiguous."""
    if isinstance(raw, dict) and raw and all(map(_is_item_number, raw)):
        # `--answer layers.2.bias=1` numbers the items from 1.
        numbered = {int(number): item for number, item in raw.items()}
        return [numbered.get(number) for number in range(1, max(numbered) + 1)]
    is_numeric = _is_numeric(expected_items)
    if _is_paper_notation(raw, is_numeric, len(expected_items)):
        raw = parse_nested(raw)
    items = list(raw) if isinstance(raw, list | tuple) else [raw]
    return _match_nesting(items, expected_items, is_numeric)


def _is_numeric(items: list[Value]) -> bool:
    """Return whether each cell of `items` is a number or None."""
    if set(map(type, items)) <= {int, float, Fraction}:
        return True
    for item in items:
        if isinstance(item, list | dict):
            is_numeric = _is_numeric(item if isinstance(item, list) else list(item.values()))
        else:
            is_numeric = is_number(item) or item is None
        if not is_numeric:
            return False
    return True


def _match_nesting(
    items: list[RawValue], expected_items: list[Value], is_numeric: bool
) -> list[RawValue]:
    """Convert between a vector and a matrix of one row, as `expected_items` requires."""
    expected_row_count = sum(isinstance(item, list) for item in expected_items)
    is_flat = not any(isinstance(item, list | tuple | dict) for item in items)
    if is_flat and expected_row_count == len(expected_items) == 1 and len(items) > 1:
        return [items]
    is_single_row = len(items) == 1 and isinstance(items[0], list)
    if is_single_row and is_numeric and len(expected_items) > 1 and not expected_row_count:
        return items[0]
    return items


def _is_item_number(name: object) -> bool:
    return bool(re.fullmatch(f"[1-9][0-9]{{0,{_MAX_ITEM_NUMBER_DIGITS}}}", str(name)))


def _is_paper_notation(raw: RawValue, is_numeric: bool, expected_length: int) -> bool:
    if isinstance(raw, str):
        return is_numeric or expected_length > 1
    if not isinstance(raw, list) or getattr(raw, "source_text", None) is None:
        return False
    # Between commas, a lone `-` is a placeholder and not a detached sign.
    if any(isinstance(item, str) and is_placeholder(item) for item in raw):
        return False
    return is_numeric or len(raw) == 1 < expected_length


def group_flat_items(items: list[RawValue], expected_rows: list[Value]) -> list[RawValue]:
    """Group a flat list of all the numbers of `expected_rows` into rows; keep any other list."""
    is_flat = not any(isinstance(item, list | dict) for item in items)
    if not (is_flat and all(map(_is_numeric_row, expected_rows))):
        return items
    if len(items) != sum(map(len, expected_rows)):
        return items
    remaining = iter(items)
    return [list(itertools.islice(remaining, len(row))) for row in expected_rows]


def align_single_row(items: list[RawValue], expected_rows: list[Value]) -> list[RawValue]:
    """Read a flat list as long as one of `expected_rows` as the nearest row; keep any other list.

    A page may print each row under one symbol, as in `Probe 2: y = (1, -1)`.
    """
    is_flat = all((isinstance(item, str) and " " not in item) or is_number(item) for item in items)
    if not (is_flat and len(items) > 1 and all(map(_is_numeric_row, expected_rows))):
        return items
    distances = {
        index: _measure_distance([items], [row])
        for index, row in enumerate(expected_rows)
        if len(row) == len(items)
    }
    if not distances:
        return items
    return [*[None] * min(distances, key=distances.__getitem__), items]


def orient_matrix(items: list[RawValue], expected_rows: list[Value]) -> list[RawValue]:
    """Return `items`, transposed if they are the columns of the matrix `expected_rows`.

    The shape decides or, for a square matrix, the smaller distance from `expected_rows`.
    """
    if not expected_rows or not all(map(_is_numeric_row, expected_rows)):
        return items
    rows = [parse_list_items(item, [0]) for item in items]
    if len(rows) != len(expected_rows[0]) or {len(row) for row in rows} != {len(expected_rows)}:
        return items
    transposed = [list(column) for column in zip(*rows, strict=True)]
    if len(rows) != len(transposed):
        return transposed
    return min(rows, transposed, key=lambda matrix: _measure_distance(matrix, expected_rows))


def _is_numeric_row(row: Value) -> bool:
    return isinstance(row, list) and all(map(is_number, row))


def _measure_distance(rows: list[list[RawValue]], expected_rows: list[Value]) -> float:
    distance = 0.0
    for row, expected_row in zip(rows, expected_rows, strict=True):
        for raw, expected in zip(row, expected_row, strict=True):
            try:
                distance += abs(read_number(raw) - expected)
            except InputError:
                continue
    return distance

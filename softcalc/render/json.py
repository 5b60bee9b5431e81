"""Solutions as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from softcalc.core.question import Solution
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, Value

_MAX_EAGER_ARRAY_SIZE = 10_000


@immutable
class _DeferredArray:
    """An array that the encoder converts row by row. As lists it takes five times the memory."""

    array: Array


def build_result(
    solution: Solution, fractions: bool = False, blank: bool = False, defers_arrays: bool = False
) -> dict[str, Any]:
    """Return `solution` as JSON-compatible values. If `blank`, each cell to fill in is `_`.

    With `defers_arrays`, large arrays stay in a form that only `render_results` can encode.
    """
    split_array = _defer_array if defers_arrays else None
    if blank:
        notes = solution.question.get_ignored_key_notes()
    else:
        notes = [*solution.notes, *_list_null_reasons(solution)]
    tree = {
        "method": solution.question.method_name,
        "assumptions": {key: item.value for key, item in solution.assumptions.items()},
        "notes": notes,
        "steps": [step.to_tree(blank, split_array) for step in solution.steps],
        "answer": solution.answer.to_tree(blank, split_array),
    }
    return to_plain_values(tree, fractions)


def _list_null_reasons(solution: Solution) -> list[str]:
    records = (record for step in (*solution.steps, solution.answer) for record in step.records)
    reasons = (record.quantity.null_reason for record in records if record.find_null_indexes())
    return list(dict.fromkeys(reasons))


def to_plain_values(tree: Value, fractions: bool = False) -> Value:
    """Convert `tree` to built-in types. Integral numbers become ints.

    Any other Fraction becomes the string "p/q" if `fractions`, and otherwise a float.
    """
    if isinstance(tree, float):
        return int(tree) if tree.is_integer() and abs(tree) < 2**53 else float(tree)
    if isinstance(tree, Fraction):
        return _convert_fraction(tree, fractions)
    if isinstance(tree, list | tuple):
        # Most items of a long list are floats that need no conversion, so they skip the call.
        return [x if type(x) is float and x % 1 else to_plain_values(x, fractions) for x in tree]
    if isinstance(tree, dict):
        return {str(name): to_plain_values(item, fractions) for name, item in tree.items()}
    if isinstance(tree, np.ndarray | np.generic):
        return to_plain_values(tree.tolist(), fractions)
    return tree


def _convert_fraction(value: Fraction, as_text: bool) -> int | float | str:
    if value.denominator == 1:
        return int(value)
    return str(value) if as_text else float(value)


def render_results(results: Sequence[Mapping[str, object]], several: bool) -> str:
    """Return a JSON array if `several`, else one object, with each step or cell on one line."""
    # The pieces are joined once, since each concatenation would copy a large answer.
    pieces = ["[\n"] if several else []
    for index, result in enumerate(results):
        pieces.append(",\n{" if index else "{")
        pieces += _iter_field_pieces(result)
        pieces.append("\n}")
    pieces.append("\n]\n" if several else "\n")
    return "".join(pieces)


def _iter_field_pieces(fields: Mapping[str, object]) -> Iterator[str]:
    separator = ""
    for name, value in fields.items():
        yield f'{separator}\n  "{name}": '
        separator = ","
        if isinstance(value, list) and value and isinstance(value[0], dict):
            for index, item in enumerate(value):
                yield ",\n    " if index else "[\n    "
                yield _encode_compact(item)
            yield "\n  ]"
        else:
            yield _encode_compact(value)


def _defer_array(array: Array) -> Value:
    if array.ndim > 1 and array.size > _MAX_EAGER_ARRAY_SIZE and not array.dtype.hasobject:
        return _DeferredArray(array)
    return array.tolist()


def _expand_deferred_array(deferred: _DeferredArray) -> Value:
    if deferred.array.ndim > 1 and deferred.array.size > _MAX_EAGER_ARRAY_SIZE:
        return list(map(_DeferredArray, deferred.array))
    return to_plain_values(deferred.array)


_encode_compact = json.JSONEncoder(allow_nan=False, default=_expand_deferred_array).encode

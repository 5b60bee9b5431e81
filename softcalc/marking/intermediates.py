"""Rounding that a cell does not show: of an intermediate result, or with its zeros dropped."""

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Iterable, Iterator

from softcalc.core.quantity import RecordedValue
from softcalc.core.value_types import NUMBER, are_values_equal, iter_cells
from softcalc.document.longhand import trace_cells
from softcalc.errors import KeyPath
from softcalc.marking.alignment import SubmittedCell
from softcalc.marking.precision import MIN_DECIMALS, is_short_decimal
from softcalc.marking.replay import ReplayedCell
from softcalc.numeric.numbers import Value, is_number, round_exact
from softcalc.numeric.tracing import Expression, get_value

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def matches_dropped_zeros(cell: SubmittedCell, replayed: ReplayedCell) -> bool:
    """Return whether `cell` is the `replayed` value to MIN_DECIMALS, as 1 for 0.997 is.

    That is no excuse for 0, or for the old value of an update, since those take no computing.
    """
    if not (cell.tolerance and cell.value and is_number(cell.value) and is_number(replayed.value)):
        return False
    if not cell.quantity.value_type.is_roundable or cell.quantity.is_given:
        return False
    if not are_values_equal(cell.value, round_exact(replayed.value, MIN_DECIMALS)):
        return False
    return is_short_decimal(cell) and not _is_old_value(cell, replayed.record)


def _is_old_value(cell: SubmittedCell, record: RecordedValue) -> bool:
    """Return whether the first operand of `record` has `cell` at the cell's own index."""
    for operand in record.operands[:1]:
        old_cells = dict(iter_cells(NUMBER.split_cells(operand)))
        if are_values_equal(cell.value, old_cells.get(cell.index)):
            return True
    return False


def matches_rounded_intermediate(
    cell: SubmittedCell, replayed: ReplayedCell, previous_cell: SubmittedCell | None, decimals: int
) -> bool:
    """Return whether `cell` is the `replayed` value with an intermediate rounded to `decimals`.

    An equation with no traced form is taken as a multiple of `previous_cell`, if both are scalars.
    """
    if not (cell.tolerance and is_number(cell.value)):
        return False
    candidates: Iterable[Value] = ()
    if replayed.record.quantity.operand_symbols:
        candidates = _iter_traced_values(replayed.record, cell.index, decimals)
    elif (
        previous_cell and previous_cell.row == cell.row and not (cell.index or previous_cell.index)
    ):
        candidates = _iter_product_values(replayed.value, previous_cell.value, decimals)
    cell_decimals = round(-math.log10(cell.tolerance))
    return any(
        are_values_equal(cell.value, round_exact(candidate, cell_decimals, truncate))
        for candidate in candidates
        for truncate in (False, True)
    )


def _iter_traced_values(record: RecordedValue, index: KeyPath, decimals: int) -> Iterator[Value]:
    """Yield the cell at `index` with its equation's intermediates rounded, and truncated."""
    # A submitted operand can be anything, and a rounded divisor can be 0.
    with contextlib.suppress(ArithmeticError, LookupError, TypeError, ValueError):
        expression = trace_cells(record)[index]
        for truncate in (False, True):
            rounding = functools.partial(round_exact, decimals=decimals, truncate=truncate)
            yield _evaluate_expression(expression, rounding)


def _evaluate_expression(expression: Value, rounding: Callable[[Value], Value]) -> Value:
    """Evaluate `expression`, applying `rounding` to the result of each inner operation."""
    if not isinstance(expression, Expression) or expression.operation not in _OPERATORS:
        return get_value(expression)
    arguments = []
    for argument in expression.arguments:
        value = _evaluate_expression(argument, rounding)
        is_operation = getattr(argument, "operation", "symbol") not in ("symbol", "constant")
        arguments.append(rounding(value) if is_operation else value)
    return functools.reduce(_OPERATORS[expression.operation], arguments)


def _iter_product_values(value: Value, factor: Value, decimals: int) -> Iterator[Value]:
    """Yield `value` as `factor` times a rounded quotient, as a moment is an area times a center.

    The quotient has `decimals`, or only MIN_DECIMALS.
    """
    if is_number(value) and is_number(factor) and factor:
        yield factor * round_exact(value / factor, decimals, truncate=True)
        for count in {decimals, min(decimals, MIN_DECIMALS)}:
            yield factor * round_exact(value / factor, count)

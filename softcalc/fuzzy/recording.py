"""Recording helpers that the inference methods and the defuzzifiers share."""

import functools
from collections.abc import Callable

from softcalc.core.quantity import Quantity, Symbol
from softcalc.document import inline
from softcalc.fuzzy import formatting
from softcalc.numeric.numbers import Value

# `Recorder.record_value`, or a substitute with the same signature.
RecordFunction = Callable[..., Value]


@functools.lru_cache(maxsize=1024)
def build_named_symbol(name: str) -> Symbol:
    """Return the symbol of a quantity that has a user-defined `name`."""
    return lambda index: inline.format_symbol(formatting.format_name(name), index)


def evaluate_unrecorded(quantity: Quantity, *operands: Value) -> Value:
    """Evaluate `quantity` on `operands` without recording or rounding the result."""
    return quantity.equation(*operands)

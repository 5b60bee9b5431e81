"""Loop unrolling: compile a step on small arrays into a loop on Python floats.

One NumPy call costs about as much as twenty float additions. The step is therefore run once on
placeholder variables that record its arithmetic, and the record is compiled. The operations and
their order are unchanged, so the result is identical to the last bit.
"""

from collections.abc import Callable, Sequence

import numpy as np

from softcalc.numeric.loop_builder import CompiledLoop, LoopBuilder
from softcalc.numeric.numbers import Value

# NumPy is faster for an array with more items than this.
MAX_UNROLLED_SIZE = 40


def flatten_values(values: Sequence[Value]) -> list[Value]:
    """Concatenate the items of scalars and arrays into one list."""
    return [number for value in values for number in np.ravel(value).tolist()]


def reshape_like(values: Sequence[Value], numbers: Sequence[Value]) -> list[Value]:
    """Invert `flatten_values`: split `numbers` into the shapes of `values`."""
    parts = np.split(np.array(numbers), np.cumsum([np.size(value) for value in values[:-1]]))
    return [part.reshape(np.shape(value))[()] for part, value in zip(parts, values, strict=True)]


def unroll_step(
    step: Callable[..., Sequence[Value]], state: Sequence[Value], row: Sequence[Value]
) -> CompiledLoop:
    """Compile `step(state, *row)`, which must compute the next state without branching.

    Only the shapes of `state` and `row` are used. The loop takes a flattened state and rows.
    """
    builder = LoopBuilder()
    state_variables = [builder.create_variable() for _ in flatten_values(state)]
    row_variables = [builder.create_variable() for _ in flatten_values(row)]
    next_state = step(reshape_like(state, state_variables), *reshape_like(row, row_variables))
    return builder.compile_loop(state_variables, row_variables, flatten_values(next_state))

"""Compile a step on large arrays into a loop that holds only the step's NumPy calls.

The step is run once on placeholders for whole arrays. Its helper functions, its tests of types and
keys, and the recorder then cost nothing. The calls are unchanged, so the result is identical.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from softcalc.numeric.loop_builder import CompiledLoop, LoopBuilder, Variable, is_constant_one
from softcalc.numeric.numbers import Array, Value


class _ArrayLoopBuilder(LoopBuilder):
    """Evaluates each statement on a sample, to find whether its result is an array."""

    def create_placeholder(self, sample: Value) -> Variable:
        """Return a new variable of the type and shape of `sample`."""
        variable = self.create_variable()
        self.namespace[variable.name] = sample
        if isinstance(sample, np.ndarray):
            return ArrayVariable(self, variable.name, sample)
        return variable

    def create_result(self, expression: str) -> Variable:
        """Return a new variable like the value that `expression` has on the samples."""
        return self.create_placeholder(eval(expression, self.namespace))


def _emit_call(builder: LoopBuilder, function: Callable[..., Value], *arguments: Value) -> Variable:
    """Emit a call of `function`, whose `arguments` are variables or constants of any type."""
    names = [
        argument.name if isinstance(argument, Variable) else builder.add_constant(argument)
        for argument in arguments
    ]
    return builder.emit_expression(f"{builder.add_constant(function)}({', '.join(names)})")


def _to_array_operand(operand: Value) -> Value:
    """Convert a constant to an array, which NumPy takes faster than a scalar."""
    if isinstance(operand, Variable):
        return operand
    if np.ndim(operand) == 0:
        return _create_scalar_array(float(operand).hex())
    return np.asarray(operand, float)


@functools.lru_cache(maxsize=64)
def _create_scalar_array(hexadecimal: str) -> Array:
    """Return one array for equal constants, so that a repeated expression is computed once."""
    return np.asarray(float.fromhex(hexadecimal))


class ArrayVariable(NDArrayOperatorsMixin, Variable):
    """A placeholder for an array. An operation that is not traced raises an exception."""

    def __init__(self, builder: LoopBuilder, name: str, sample: Array) -> None:
        Variable.__init__(self, builder, name)
        self.shape, self.ndim = sample.shape, sample.ndim
        self.size, self.dtype = sample.size, sample.dtype

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: Value, axis: int | None = 0
    ) -> Value:
        if method != "__call__":
            return _emit_call(self.builder, getattr(ufunc, method), *operands, axis)
        if ufunc is np.multiply and any(map(is_constant_one, operands)):
            return self
        return _emit_call(self.builder, ufunc, *map(_to_array_operand, operands))

    def __array_function__(
        self, function: Value, _: Value, arguments: Value, keywords: Value
    ) -> Value:
        if function is not np.where:
            # Such a function, as `np.ndim`, reads only the attributes.
            return function.__wrapped__(*arguments, **keywords)
        return _emit_call(self.builder, function, *map(_to_array_operand, arguments))

    def __pow__(self, exponent: Value) -> Value:
        return Variable.__pow__(self, exponent)

    def __getitem__(self, index: Value) -> Variable:
        return self.builder.emit_expression(f"{self.name}[{self.builder.add_constant(index)}]")

    @property
    def T(self) -> Variable:
        """The transpose."""
        return self if self.ndim == 1 else self.builder.emit_expression(f"{self.name}.T")

    def astype(self, dtype: type, copy: bool) -> Variable:
        """Return this array, which must already have `dtype`."""
        assert self.dtype == dtype
        return self

    def dot(self, other: Value) -> Variable:
        """Return the dot product with the array `other`."""
        return _emit_call(self.builder, np.ndarray.dot, self, other)

    def apply_function(self, function: Callable[[Value], Value]) -> Variable:
        """Emit a call of `function` on this array, and return the result's variable."""
        return _emit_call(self.builder, function, self)


def trace_as_call(function: Callable[..., Value]) -> Callable[..., Value]:
    """Decorate a pure function that branches on a value, so that an array loop can call it."""

    @functools.wraps(function, updated=())
    def call_function(*arguments: Value) -> Value:
        for argument in arguments:
            if isinstance(argument, Variable):
                return _emit_call(argument.builder, function, *arguments)
        return function(*arguments)

    return call_function


def compile_array_step(
    step: Callable[..., Sequence[Value]], state: Sequence[Value], row: Sequence[Value]
) -> CompiledLoop:
    """Compile `step(state, *row)`, which computes the next state from floats or float arrays.

    It may branch only within `trace_as_call`. `state` and `row` are samples of valid arguments.
    """
    builder = _ArrayLoopBuilder()
    state_variables = list(map(builder.create_placeholder, state))
    row_variables = list(map(builder.create_placeholder, row))
    with np.errstate(all="ignore"):
        next_state = step(state_variables, *row_variables)
    return builder.compile_loop(state_variables, row_variables, next_state)

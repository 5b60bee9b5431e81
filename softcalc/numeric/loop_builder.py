"""Tracing of a step's arithmetic into the source of a loop, and the compilation of that source."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from softcalc.numeric.numbers import Value

# Maps a state and rows to the state after those rows.
CompiledLoop = Callable[[Sequence[Value], Iterable[Sequence[Value]]], Sequence[Value]]


class LoopBuilder:
    """A loop body's source: generated names, operators and numbers, and never user text."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.namespace: dict[str, Value] = {"isfinite": math.isfinite}
        self.variable_count = 0
        self._variables_by_expression: dict[str, Variable] = {}

    def create_variable(self) -> "Variable":
        """Return a variable with a new name."""
        self.variable_count += 1
        return Variable(self, f"v{self.variable_count}")

    def add_constant(self, value: object) -> str:
        """Return a name by which the loop can refer to `value`."""
        name = f"c{id(value)}"
        self.namespace[name] = value
        return name

    def emit_expression(self, expression: str) -> "Variable":
        """Return the variable that holds `expression`. A repeated expression is computed once."""
        if expression not in self._variables_by_expression:
            result = self.create_result(expression)
            self.lines.append(f"{result.name} = {expression}")
            self._variables_by_expression[expression] = result
        return self._variables_by_expression[expression]

    def create_result(self, expression: str) -> "Variable":
        """Return a new variable for the value of `expression`."""
        return self.create_variable()

    def format_operand(self, operand: Value) -> str:
        """Return the source of a variable or of a constant number."""
        return operand.name if isinstance(operand, Variable) else f"({float(operand)!r})"

    def compile_loop(
        self, state: Sequence[Value], row: Sequence[Value], next_state: Sequence[Value]
    ) -> CompiledLoop:
        """Compile the loop that binds each row to `row`, and replaces `state` by `next_state`."""
        state_tuple = self._format_tuple(state)
        lines = [
            "def loop(state, rows):",
            f"    {state_tuple} = state",
            f"    for {self._format_tuple(row)} in rows:",
            *(f"        {line}" for line in self.lines),
            f"        {state_tuple} = {self._format_tuple(next_state)}",
            f"    return {state_tuple}",
        ]
        exec("\n".join(lines), self.namespace)
        loop: CompiledLoop = self.namespace["loop"]
        return loop

    def _format_tuple(self, operands: Sequence[Value]) -> str:
        return "".join(f"{self.format_operand(operand)}, " for operand in operands)


def is_constant_one(operand: Value) -> bool:
    """Return whether `operand` is an untraced scalar 1, so that a product can omit it."""
    return not isinstance(operand, Variable) and np.ndim(operand) == 0 and bool(operand == 1)


def _define_operator(template: str) -> Callable[..., Value]:
    """Return a Variable method that emits `template`, in which {0} is the variable itself."""

    def emit_operation(self: "Variable", *others: Value) -> Value:
        if any(getattr(other, "ndim", 0) for other in others):
            return NotImplemented
        operands = map(self.builder.format_operand, others)
        return self.builder.emit_expression(template.format(self.name, *operands))

    return emit_operation


_emit_product = _define_operator("{0} * {1}")


class Variable:
    """A placeholder for a number. Arithmetic on it appends a statement to the loop body."""

    def __init__(self, builder: LoopBuilder, name: str) -> None:
        self.builder = builder
        self.name = name

    __add__ = __radd__ = _define_operator("{0} + {1}")
    __sub__ = _define_operator("{0} - {1}")
    __rsub__ = _define_operator("{1} - {0}")
    __truediv__ = _define_operator("{0} / {1}")
    __rtruediv__ = _define_operator("{1} / {0}")
    __neg__ = _define_operator("-{0}")

    def __mul__(self, other: Value) -> Value:
        return self if is_constant_one(other) else _emit_product(self, other)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Value:
        return self * self if exponent == 2 else NotImplemented

    def __bool__(self) -> bool:
        raise TypeError("a step that branches on a value cannot be compiled")

    def __eq__(self, other: object) -> bool:
        return bool(self)

    def apply_function(self, function: Callable[[Value], Value]) -> "Variable":
        """Emit a call of `function` on this variable, and return the result's variable."""
        # Python floats overflow silently, and a sigmoid would map the infinity to a finite value.
        self.builder.lines.append(f"if not isfinite({self.name}): raise OverflowError")
        name = self.builder.add_constant(function)
        return self.builder.emit_expression(f"float({name}({self.name}))")

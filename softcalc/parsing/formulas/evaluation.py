"""Parsed formulas and their evaluation on Fractions, floats, arrays or traced symbols."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from softcalc.errors import InputError, TooLargeError, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_NUMBER
from softcalc.numeric import functions
from softcalc.numeric.numbers import (
    Array,
    NumberFormat,
    Value,
    apply_elementwise,
    is_number,
    to_floats,
)
from softcalc.numeric.tracing import Expression, create_symbol, is_traced

_UNARY_FUNCTION_NAMES = (
    "exp ln log10 log2 sqrt sin cos tan asin acos atan sinh cosh tanh floor ceil sign"
)
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: getattr(functions, name) for name in _UNARY_FUNCTION_NAMES.split()},
    "abs": abs,
    "min": functions.minimum,
    "max": functions.maximum,
}
CONSTANTS = {"pi": np.float64(math.pi), "e": np.float64(math.e)}
_EXACT_LIMIT = 10**300

Bindings = Mapping[str, Value]
# A compiled formula.
Program = Callable[[Bindings], Value]
_Transform = Callable[[Value], Value]


class Node(NamedTuple):
    """A node of a parse tree, or a token.

    `kind` is "number" (a Fraction), "name" (a variable), "constant" ("pi" or "e"), "negate", "^",
    a function's name, or "chain": nodes alternating with operators, applied from left to right.
    """

    kind: str
    parts: tuple[Any, ...]

    def count_nodes(self) -> int:
        """Return the number of nodes in this subtree."""
        return 1 + sum(part.count_nodes() for part in self.parts if isinstance(part, Node))

    def find_variables(self) -> set[str]:
        """Return the names of the variables in this subtree."""
        if self.kind == "name":
            return {self.parts[0]}
        return set().union(
            *(part.find_variables() for part in self.parts if isinstance(part, Node))
        )


@immutable
class Formula:
    """A parsed formula. Call it with a number, an array or a symbol for each variable.

    A call raises InputError for `key` where the formula is undefined, or TooLargeError on overflow.
    """

    text: str
    tree: Node
    variables: tuple[str, ...]
    key: str = ""

    def __hash__(self) -> int:
        # Hashing the tree would traverse it on every cache lookup.
        return hash(self.text)

    def __call__(self, values: Bindings) -> Value:
        return self._run_checked(self._evaluate, values)

    def evaluate_unchecked(self, values: Mapping[str, Array]) -> Array:
        """Evaluate on float arrays, for a plot or a search. Undefined points give nan or inf."""
        shape = np.shape(next(iter(values.values())))
        with np.errstate(all="ignore"):
            return self._unchecked_program(values) + np.zeros(shape)

    def to_expression(self) -> Expression:
        """Return the formula as a symbolic expression, for typesetting."""
        symbols = {name: format_variable_symbol(name) for name in self.variables}
        return self._run_checked(self._traced_program, symbols)

    def _run_checked(self, program: Program, values: Bindings) -> Value:
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
                return program(values)
        except ArithmeticError as error:
            is_overflow = isinstance(error, OverflowError) or "overflow" in str(error)
            raise self._build_error(values, is_overflow) from None

    def _evaluate(self, values: Bindings) -> Value:
        """Run the program that suits the types of the operands."""
        operands = [values[name] for name in self.variables]
        if operands and all(type(operand) is np.float64 for operand in operands):
            return self._float_program(values)
        samples = list(map(_get_sample_item, operands))
        if is_traced(*samples):
            return self._traced_program(values)
        if any(isinstance(sample, np.ndarray) for sample in samples):
            # Integer arrays are converted too, because they would wrap around on overflow.
            arrays = {name: np.asarray(values[name], dtype=float) for name in self.variables}
            return self._float_program(arrays)
        if any(isinstance(operand, np.integer | np.bool_) for operand in operands):
            values = dict(zip(self.variables, map(_to_python_scalar, operands), strict=True))
        return self._exact_program(values)

    @cached_property
    def _exact_program(self) -> Program:
        return _compile_tree(self.tree, _keep_value, _check_magnitude)

    @cached_property
    def _float_program(self) -> Program:
        return _compile_tree(self.tree, to_floats, _check_magnitude)

    @cached_property
    def _unchecked_program(self) -> Program:
        return _compile_tree(self.tree, to_floats, _keep_value)

    @cached_property
    def _traced_program(self) -> Program:
        return _compile_tree(self.tree, None, _keep_value)

    def _build_error(self, values: Bindings, is_overflow: bool) -> InputError:
        point = [values[name] for name in self.variables]
        if any(isinstance(value, np.ndarray) for value in point):
            columns = [array.ravel() for array in np.broadcast_arrays(*point)]
            return self._find_first_error(columns, is_overflow)
        subject = f"`{truncate_text(self.text)}`"
        position = _describe_point(self.variables, values)
        if is_overflow:
            message = f"{subject} exceeds the limit of 1e300{position}. Use smaller numbers."
            return TooLargeError(message, self.key or ())
        message = (
            f"{subject} has no value{position}: it divides by zero, or takes a root or logarithm "
            "that does not exist."
        )
        return InputError(message, self.key or ())

    def _find_first_error(self, columns: list[Array], is_overflow: bool) -> InputError:
        """Bisect the rows to return the error that names the first failing point."""
        row_count = len(columns[0])
        bindings = dict(zip(self.variables, columns, strict=True))
        if row_count == 1:
            point = {name: column[0] for name, column in bindings.items()}
            return self._build_error(point, is_overflow)
        if row_count > 1:
            try:
                for half in slice(row_count // 2), slice(row_count // 2, None):
                    self({name: column[half] for name, column in bindings.items()})
            except InputError as error:
                return error
        return self._build_error(dict.fromkeys(self.variables), is_overflow)


def format_variable_symbol(name: str) -> Expression:
    """Return the symbol for a variable: `x2` has a subscript, and a longer name is plain text."""
    match = re.fullmatch(r"([^\W\d_])(0|[1-9][0-9]{0,5})?", name)
    if not match:
        return create_symbol(lambda _: name)
    letter, subscript = match.groups()
    if subscript:
        return create_symbol(letter, (int(subscript) - 1,))
    return create_symbol(letter)


def _describe_point(variables: tuple[str, ...], values: Bindings) -> str:
    """Return " at x = 1, y = 2" for the variables that have numeric values, or ""."""
    assignments = [
        f"{name} = {NumberFormat().format_number(values[name])}"
        for name in variables
        if is_number(values[name])
    ]
    if not assignments:
        return ""
    return f" at {truncate_text(', '.join(assignments), 100)}"


def _get_sample_item(operand: Value) -> Value:
    """Return the first item of an object array, and any other operand unchanged."""
    if functions.is_object_array(operand) and operand.size:
        return operand.flat[0]
    return operand


def _to_python_scalar(operand: Value) -> Value:
    return operand.item() if isinstance(operand, np.generic) else operand


def _keep_value(value: Value) -> Value:
    return value


def _divide(numerator: Value, denominator: Value) -> Value:
    """Divide, keeping the quotient of two integers exact."""
    if type(numerator) is type(denominator) is int:
        return Fraction(numerator, denominator)
    if functions.is_object_array(numerator) or functions.is_object_array(denominator):
        return apply_elementwise(_divide, numerator, denominator)
    return numerator / denominator


_CHAIN_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide}
_NODE_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "negate": operator.neg,
    "^": functions.power,
    **FUNCTIONS,
}


def _compile_tree(node: Node, convert: _Transform | None, check: _Transform) -> Program:
    """Compile a parse tree to nested closures.

    `convert` is applied to each literal; with None, literals are traced. `check` is applied to
    each intermediate result.
    """
    kind, parts = node
    if kind == "name":
        return operator.itemgetter(parts[0])
    if kind in ("number", "constant"):
        literal = _convert_literal(node, convert)
        return lambda _: literal
    if kind == "chain":
        return _compile_chain(node, convert, check)
    arguments = [_compile_tree(part, convert, check) for part in parts]
    if kind == "^" and convert is to_floats and not parts[1].find_variables():
        # A constant exponent stays exact, so that x^(1/3) is defined for a negative float.
        arguments[1] = _compile_tree(parts[1], _keep_value, _check_magnitude)
    function = _NODE_FUNCTIONS[kind]
    return lambda values: check(function(*[argument(values) for argument in arguments]))


def _convert_literal(node: Node, convert: _Transform | None) -> Value:
    if node.kind == "constant":
        number, names = CONSTANTS[node.parts[0]], node.parts
    else:
        number, names = node.parts[0], ()
    if convert is None:
        return Expression("constant", names, number)
    return convert(number)


def _compile_chain(node: Node, convert: _Transform | None, check: _Transform) -> Program:
    first, *rest = (_compile_tree(part, convert, check) for part in node.parts[::2])
    operators = [_CHAIN_OPERATORS[symbol] for symbol in node.parts[1::2]]
    operations = list(zip(operators, rest, strict=True))

    def evaluate_chain(values: Bindings) -> Value:
        result = first(values)
        for operation, operand in operations:
            result = check(operation(result, operand(values)))
        return result

    return evaluate_chain


def _check_magnitude(value: Value) -> Value:
    """Raise OverflowError above MAX_NUMBER. Convert a Fraction that is too long to a float."""
    if isinstance(value, float | np.floating):
        is_within_limit = -MAX_NUMBER < value < MAX_NUMBER
    elif not isinstance(value, np.ndarray):
        is_within_limit = abs(value.numerator) < value.denominator * _EXACT_LIMIT
        if is_within_limit and value.denominator.bit_length() > functions.MAX_EXACT_POWER_BITS:
            return to_floats(value)
    elif value.dtype.hasobject:
        return apply_elementwise(_check_magnitude, value)
    else:
        is_within_limit = np.abs(value).max(initial=0) < MAX_NUMBER
    if not is_within_limit:
        raise OverflowError
    return value

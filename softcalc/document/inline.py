"""Inline content: text and mathematical notation.

A `str` is always plain text, never markup. A number is equivalent to its `Numeral`, a bool prints
as "yes" or "no", None prints as "none", and a tuple is the concatenation of its items.
"""

import dataclasses
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from softcalc.core.quantity import Symbol
from softcalc.errors import KeyPath
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, NumberFormat, Scalar, Value, is_number

# An inline vector or matrix row with more elements than this is abbreviated with an ellipsis.
MAX_VECTOR_LENGTH = 64
_MAX_YAML_ITEMS = 8


class Math:
    """Base class of the nodes of a formula."""


@immutable
class Name(Math):
    """An identifier: italic if it is a single variable (w, Δw), otherwise upright (net)."""

    text: str

    @property
    def upright(self) -> bool:
        """Whether the identifier is typeset in an upright font."""
        return len(self.text.lstrip("Δδ∇∂μΣ").rstrip("′")) > 1 or self.text in ("Σ", "∇")


@immutable
class Numeral(Math):
    """A number in the section's number format plus `extra_digits`, or in `full_precision`."""

    value: Value
    full_precision: bool = False
    extra_digits: int = 0

    def format_text(self, number_format: NumberFormat) -> str:
        """Return the number as it is printed, in ASCII."""
        extended_format = number_format._replace(digits=number_format.digits + self.extra_digits)
        return extended_format.format_number(self.value, self.full_precision)


@immutable
class Operator(Math):
    """An operator, relation or punctuation mark. `spaced` adds space on both sides."""

    text: str
    spaced: bool = False


@immutable
class MathText(Math):
    """Upright text in a formula, such as a user-defined name. Its spaces are preserved."""

    text: str


@immutable
class MathSequence(Math):
    """Nodes in left-to-right order."""

    items: tuple[Math, ...]


@immutable
class Script(Math):
    """A base with an optional subscript and superscript."""

    base: Math
    subscript: Math | None = None
    superscript: Math | None = None


@immutable
class Ratio(Math):
    """A fraction. Single-line formats parenthesize its parts where necessary."""

    numerator: Math
    denominator: Math


@immutable
class Root(Math):
    """A square root."""

    body: Math


@immutable
class Bracket(Math):
    """A node between two delimiters."""

    opening: str
    body: Math
    closing: str


@immutable
class MathMatrix(Math):
    """A matrix in square brackets."""

    rows: tuple[tuple[Math, ...], ...]


@immutable
class Cases(Math):
    """A piecewise definition as (result, condition) pairs. A None condition is "otherwise"."""

    cases: tuple[tuple[Math, Math | None], ...]


@immutable
class EquationChain:
    """Formulas joined by equals signs, which are the line break points, and an optional remark."""

    parts: tuple[Math, ...]
    remark: "Inline" = ""


@immutable
class Code:
    """Monospace text, such as a chromosome or a key. Highlighting does not rely on colour."""

    text: str
    is_highlighted: bool = False


Inline = str | Scalar | np.bool_ | Math | EquationChain | Code | tuple["Inline", ...] | None
# Inline content, or an array or (nested) list that is typeset as a vector or a matrix.
Formattable = Inline | Array | Sequence["Formattable"]

# Tuples, since a union would be built again in each isinstance call.
_TEXT_TYPES = (str, Operator, Name, MathText, type(None))
_NODE_TYPES = (Math, EquationChain, Code)
_BINARY_OPERATORS = "=≠<>≤≥≈→←⇒⇔∈∉⊆⊂∪∩∧∨∘⊙×±+−"
_TOKEN = re.compile(
    r"(?P<placeholder>\{\})|(?P<number>[0-9]+(?:\.[0-9]+)?)|(?P<name>[∇∂]?[^\W\d_]+\u0302?′*)"
    r'|"(?P<text>[^"]*)"|(?P<operator>\S)'
)
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def format_text(template: str, *values: Formattable) -> Inline:
    """Parse `template` into inline content, substituting one of `values` for each `{}`.

    Example: `format_text("$w_{} = {}$ after {} epochs", 1, w, 3)`. Dollar signs delimit formulas
    and backticks delimit code. In a formula, `_` and `^` apply to the next item and double quotes
    delimit text. Pass user input in `values`, which are never parsed as markup.
    """
    value_iterator = iter(values)
    pieces: list[Inline] = []
    for piece in re.split(r"(\$[^$]*\$|`[^`]*`|\{\})", template):
        if piece == "{}":
            pieces.append(_to_inline(next(value_iterator)))
        elif piece.startswith("$"):
            pieces.append(_parse_sequence(_tokenize_formula(piece[1:-1]), value_iterator))
        elif piece.startswith("`"):
            *prefixes, suffix = piece[1:-1].split("{}")
            code = "".join(prefix + str(next(value_iterator)) for prefix in prefixes)
            pieces.append(Code(code + suffix))
        elif piece:
            pieces.append(piece)
    return pieces[0] if len(pieces) == 1 else tuple(pieces)


def format_math(template: str, *values: Formattable) -> Math:
    """Parse all of `template` as a formula, with the syntax of `format_text`."""
    return _parse_sequence(_tokenize_formula(template), iter(values))


def _to_inline(value: Formattable) -> Inline:
    if isinstance(value, tuple):
        return tuple(map(_to_inline, value))
    if isinstance(value, str) or not isinstance(value, np.ndarray | Sequence):
        return value
    return to_math(value)


def _tokenize_formula(formula: str) -> list[re.Match[str]]:
    """Return the tokens as a stack, with the first token on top."""
    return list(_TOKEN.finditer(formula))[::-1]


@functools.lru_cache(maxsize=1024)
def _parse_symbol(symbol: str) -> Math:
    return format_math(symbol)


def _parse_sequence(
    tokens: list[re.Match[str]], values: Iterator[Formattable], closing: str = ""
) -> Math:
    """Consume `tokens` up to, but excluding, the delimiter `closing`."""
    items: list[Math] = []
    while tokens and tokens[-1][0] != closing:
        if not items:
            items.append(_parse_atom(tokens, values, None))
        elif tokens[-1][0] in "_^":
            is_subscript = tokens.pop()[0] == "_"
            script = _parse_atom(tokens, values, None)
            if is_subscript:
                items[-1] = dataclasses.replace(_to_script(items[-1]), subscript=script)
            else:
                items[-1] = dataclasses.replace(_to_script(items[-1]), superscript=script)
        else:
            items.append(_parse_atom(tokens, values, items[-1]))
    return concatenate_math(items)


def _to_script(node: Math) -> Script:
    return node if isinstance(node, Script) else Script(node)


def _parse_atom(
    tokens: list[re.Match[str]], values: Iterator[Formattable], previous: Math | None
) -> Math:
    """Consume one token or bracketed group. `previous` tells a binary sign from a unary one."""
    token = tokens.pop()
    text = token[0].replace("-", "−").replace("*", "·").replace("'", "′")
    if token.lastgroup == "placeholder":
        return to_math(next(values))
    if token.lastgroup == "number":
        return Operator(text)
    if token.lastgroup == "name":
        return Name(text)
    if token.lastgroup == "text":
        return MathText(token["text"])
    if text in _CLOSING_BRACKETS and any(later[0] == _CLOSING_BRACKETS[text] for later in tokens):
        body = _parse_sequence(tokens, values, _CLOSING_BRACKETS[text])
        tokens.pop()
        return Bracket(text, body, _CLOSING_BRACKETS[text])
    has_left_operand = previous is not None and not (
        isinstance(previous, Operator) and (previous.spaced or previous.text in ",·/")
    )
    return Operator(text, text in _BINARY_OPERATORS and (has_left_operand or text not in "+−±"))


def concatenate_math(items: Iterable[Math]) -> Math:
    """Return `items` as one node: the only item, or a `MathSequence`."""
    parts = tuple(items)
    return parts[0] if len(parts) == 1 else MathSequence(parts)


def join_math(items: Iterable[Formattable], sign: str = ",", spaced: bool = False) -> Math:
    """Return `items` as a formula, separated by the operator `sign`."""
    return concatenate_math(
        [part for item in items for part in (Operator(sign, spaced), to_math(item))][1:]
    )


def join_text(items: Iterable[Inline], separator: str = ", ") -> Inline:
    """Return `items` as inline content, separated by `separator`."""
    return tuple(part for item in items for part in (separator, item))[1:]


def to_math(value: Formattable) -> Math:
    """Convert `value` to a formula. A list or an array becomes a vector or a matrix."""
    if isinstance(value, Math):
        return value
    if is_number(value):
        return Numeral(value)
    if isinstance(value, np.ndarray | list):
        if len(value) and isinstance(value[0], np.ndarray | list):
            return _build_matrix(value)
        return Bracket("(", join_math(_truncate_vector(value)), ")")
    if isinstance(value, tuple):
        return concatenate_math(map(to_math, value))
    if isinstance(value, Code):
        return MathText(value.text)
    return MathText(format_word(value))


def _build_matrix(matrix: Array | Sequence[Value]) -> MathMatrix:
    rows = [tuple(map(to_math, _truncate_vector(row))) for row in matrix[:MAX_VECTOR_LENGTH]]
    if len(matrix) > MAX_VECTOR_LENGTH:
        rows.append((Operator("⋮"),) * len(rows[0]))
    return MathMatrix(tuple(rows))


def _truncate_vector(vector: Array | Sequence[Formattable]) -> list[Formattable]:
    if len(vector) <= MAX_VECTOR_LENGTH:
        return list(vector)
    return [*vector[:4], Operator("…"), vector[-1]]


def format_word(value: object) -> str:
    """Return `str(value)`, except that a bool is "yes" or "no" and None is "none"."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None:
        return "none"
    return str(value)


def format_yaml_value(value: object) -> str:
    """Format `value` in YAML flow style, truncating a list to `_MAX_YAML_ITEMS` items."""
    if isinstance(value, np.ndarray | list | tuple):
        items = [format_yaml_value(item) for item in value[:_MAX_YAML_ITEMS]]
        if len(value) > _MAX_YAML_ITEMS:
            items.append("...")
        return f"[{', '.join(items)}]"
    if isinstance(value, dict):
        items = [f"{key}: {format_yaml_value(item)}" for key, item in value.items()]
        return "{" + ", ".join(items) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    if is_number(value):
        return NumberFormat().format_number(value, full_precision=True)
    return format_word(value)


def format_signed(value: Scalar) -> Math:
    """Return `value` as an operand of a sum or a product, parenthesized if it is negative."""
    if value < 0:
        return Bracket("(", Numeral(value), ")")
    return Numeral(value)


def format_linear_sum(coefficients: Iterable[Value], names: Iterable[Math | None]) -> Math:
    """Return a simplified sum such as 2x₁ − x₂ + 3. The constant term has the name None."""
    items: list[Math] = []
    for coefficient, name in zip(coefficients, names, strict=True):
        if coefficient == 0:
            continue
        if coefficient < 0:
            items.append(Operator("−", spaced=bool(items)))
        elif items:
            items.append(Operator("+", spaced=True))
        if name is None or abs(coefficient) != 1:
            items.append(Numeral(abs(coefficient)))
        if name is not None:
            items.append(name)
    return concatenate_math(items or [Numeral(0)])


def format_symbol(symbol: Symbol | Math, index: KeyPath = ()) -> Math:
    """Return the symbol of the element at `index`: `w` at (0, 1) is w₁₂.

    String components of `index` follow in parentheses. A callable `symbol` formats itself.
    """
    if callable(symbol):
        element_symbol: Value = symbol(index)
        return to_math(element_symbol)
    base = symbol if isinstance(symbol, Math) else _parse_symbol(symbol)
    if numbers := [str(part + 1) for part in index if not isinstance(part, str)]:
        base = _append_subscript(base, numbers)
    if names := [part for part in index if isinstance(part, str)]:
        return MathSequence((base, Bracket("(", join_math(names), ")")))
    return base


def _append_subscript(base: Math, numbers: list[str]) -> Script:
    separator = "," if max(map(len, numbers)) > 1 else ""
    subscript: Math = Operator(separator.join(numbers))
    script = _to_script(base)
    if script.subscript:
        subscript = MathSequence((script.subscript, subscript))
    return Script(script.base, subscript, script.superscript)


def to_full_precision(content: Inline) -> Inline:
    """Return a copy of `content` in which no number is rounded for display."""
    return map_numerals(content, lambda numeral: Numeral(numeral.value, full_precision=True))


def map_numerals(content: Inline, replace: Callable[[Numeral], Math]) -> Value:
    """Return a copy of `content` in which `replace` has been applied to every number."""
    if isinstance(content, Numeral):
        return replace(content)
    if isinstance(content, _TEXT_TYPES):
        return content
    if isinstance(content, tuple):
        return tuple(map_numerals(part, replace) for part in content)
    if isinstance(content, Math | EquationChain):
        return type(content)(*(map_numerals(field, replace) for field in vars(content).values()))
    return replace(Numeral(content)) if is_number(content) else content


def iter_strings(content: Inline) -> Iterator[str]:
    """Yield every string in `content`, including those inside formulas and code."""
    if isinstance(content, str):
        yield content
    elif isinstance(content, tuple):
        for part in content:
            yield from iter_strings(part)
    elif isinstance(content, _NODE_TYPES):
        for part in vars(content).values():
            yield from iter_strings(part)

"""A parser for formulas in textbook notation: `2x1^2 + 2x1x2 - sin(x)`. It never calls `eval`."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from softcalc.errors import InputError, truncate_text
from softcalc.limits import MAX_FORMULA_LENGTH
from softcalc.numeric.numbers import is_number
from softcalc.parsing.formulas.evaluation import Formula, Node
from softcalc.parsing.formulas.tokens import (
    RECIPROCALS,
    SUBSCRIPT_UNDERSCORE,
    normalize_typesetting,
    tokenize_formula,
)

__all__ = [
    "Formula",
    "Node",
    "Signature",
    "normalize_variable_name",
    "parse_formula",
    "read_signature",
]

MAX_NESTING_DEPTH = 50
_ONE = Node("number", (Fraction(1),))
# x^1/2 and x^-1/2 are probably meant as roots.
_UNIT_EXPONENT_REWRITES = {_ONE: "x^(1/2) or x/2", Node("negate", (_ONE,)): "x^(-1/2) or (x^-1)/2"}
# The `f =` or `f(x, y) =` before a formula's body.
_DEFINITION_PREFIX = re.compile(r"([^\W\d]\w*) *(\([\w ,]*\) *)?=(?!=)")


class Signature(NamedTuple):
    """The variables that a formula declares, in order.

    In `f(X) = x1 + x2` the parameter is a vector, and `names` are the components in the body.
    """

    names: tuple[str, ...]
    is_vector: bool = False


def parse_formula(raw: object, variables: Collection[str] | None = None, key: str = "") -> Formula:
    """Parse a formula in `variables` or, if that is None, in any names like `x`, `y` and `x12`.

    The text may start with a name, as `f(x) =`. If `variables` is None, that signature declares
    the formula's variables and their order; otherwise they are those in the body, sorted by name.
    Errors are raised as InputError under `key`.
    """
    text = ""
    if isinstance(raw, str) or is_number(raw):
        text = str(raw).strip()
    try:
        return _parse_definition(text, variables, key)
    except InputError as error:
        raise InputError(error.message, key or ()) from None


def _parse_definition(text: str, variables: Collection[str] | None, key: str) -> Formula:
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"is over the limit of {MAX_FORMULA_LENGTH:,} characters.")
    prefix = signature = None
    if variables is None:
        signature = read_signature(text)
    if variables is None or variables:
        prefix = _DEFINITION_PREFIX.match(text)
    body = text[prefix.end() :].strip() if prefix else text
    parser = _Parser(body, signature.names if signature else variables)
    tree = parser.parse()
    if signature:
        return Formula(body, tree, signature.names, key)
    if prefix and not prefix[2] and normalize_typesetting(prefix[1]) in parser.used_variables:
        raise InputError(f"`{truncate_text(text)}` is an equation. Give only the formula.")
    return Formula(body, tree, tuple(sorted(parser.used_variables, key=_split_subscript)), key)


def normalize_variable_name(name: str) -> str:
    """Return `x1` for each of `x1`, `x_1` and `x₁`."""
    return SUBSCRIPT_UNDERSCORE.sub("", normalize_typesetting(name.strip()))


def read_signature(text: str) -> Signature | None:
    """Return the signature of a formula such as `J(w, b) = ...`, or None if it has none.

    Raise InputError if the body uses a variable that the signature does not declare.
    """
    prefix = _DEFINITION_PREFIX.match(text.strip())
    if len(text) > MAX_FORMULA_LENGTH or not prefix:
        return None
    parameter_list = (prefix[2] or "").strip("() ")
    if not parameter_list:
        return None
    names = tuple(map(normalize_variable_name, re.split(" *, *| +", parameter_list)))
    header = truncate_text(prefix[0].rstrip("= "))
    body = text.strip()[prefix.end() :].strip()
    if len(set(names)) < len(names) or not all(map(str.isidentifier, names)):
        raise InputError(f"the signature `{header}` needs distinct variable names, as f(x, y).")
    if _is_tokenizable(body, names):
        return Signature(names)
    if len(names) == 1 and (components := _find_components(body, names[0])):
        return Signature(components, is_vector=True)
    raise InputError(
        f"the signature `{header}` lacks the variable `{_find_undeclared_name(body, names)}`. "
        "Add it to the signature, or correct the formula."
    )


def _find_components(body: str, vector_name: str) -> tuple[str, ...]:
    """Return the components `x1`, `x2`... of a vector `X`, if `body` uses no other variable."""
    pattern = f"{re.escape(vector_name)}[0-9]{{1,6}}"
    components = set(re.findall(pattern, normalize_variable_name(body), re.IGNORECASE))
    if not _is_tokenizable(body, components):
        return ()
    return tuple(sorted(components, key=_split_subscript))


def _is_tokenizable(body: str, names: Collection[str]) -> bool:
    try:
        tokenize_formula(body, names)
    except InputError:
        return False
    return True


def _find_undeclared_name(body: str, names: tuple[str, ...]) -> str:
    """Return the first variable of `body` outside `names`; raise any other tokenizer error."""
    # Mask each multi-letter name, which the tokenizer would split into single-letter variables.
    masked_body = normalize_variable_name(body)
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 1:
            masked_body = re.sub(f"{re.escape(name)}(?![0-9])", " 1 ", masked_body)
    for token in tokenize_formula(masked_body, None):
        if token.kind == "name" and token.parts[0] not in names:
            return str(token.parts[0])
    raise InputError(f"`{truncate_text(body)}` must use only {truncate_text(', '.join(names))}.")


def _split_subscript(name: str) -> tuple[str, int]:
    """Return a sort key that orders `x2` before `x10`."""
    stem = name.rstrip("0123456789")
    return stem, int(name[len(stem) :] or -1)


class _Parser:
    """A recursive-descent parser that rejects notation with two plausible interpretations."""

    def __init__(self, text: str, variables: Collection[str] | None) -> None:
        self.used_variables: set[str] = set()
        self._text = text
        # A stack, with the next token last.
        self._tokens = [Node("end", ()), *reversed(tokenize_formula(text, variables))]
        self._depth = 0
        self._open_bar_count = 0

    def parse(self) -> Node:
        """Parse the whole text, or raise InputError."""
        if not self._text:
            raise InputError("needs a formula, such as `x^2 + 1`.")
        tree = self._parse_sum()
        if self._accept(","):
            raise self._build_error("has a comma. Write decimals with a point, as 0.5.")
        if not self._accept("end"):
            raise self._build_error("closes a bracket that was not opened. Check the brackets.")
        return tree

    def _build_error(self, message: str) -> InputError:
        return InputError(f"`{truncate_text(self._text)}` {message}")

    def _peek_kind(self) -> str:
        return self._tokens[-1].kind

    def _accept(self, *kinds: str) -> str:
        """Consume the next token and return its kind if that is in `kinds`; else return ""."""
        return self._tokens.pop().kind if self._peek_kind() in kinds else ""

    def _expect_closing(self, bracket: str) -> None:
        if not self._accept(bracket):
            message = f"lacks a closing `{bracket}`, or has a comma where none belongs."
            raise self._build_error(message)

    def _is_division_by_number_next(self) -> bool:
        return [token.kind for token in self._tokens[-2:]] == ["number", "/"]

    def _parse_sum(self) -> Node:
        first = self._parse_product()
        rest: list[str | Node] = []
        while operator := self._accept("+", "-"):
            rest += [operator, self._parse_product()]
        return _build_chain(first, rest)

    def _parse_product(self) -> Node:
        first = self._parse_unary()
        rest: list[str | Node] = []
        while (operator := self._accept("*", "/")) or self._has_implicit_factor():
            if not operator and rest and rest[-2] == "/":
                raise self._build_error("has two readings after `/`. Write (1/2)x or 1/(2x).")
            rest += [operator or "*", self._parse_unary()]
        return _build_chain(first, rest)

    def _has_implicit_factor(self) -> bool:
        kind = self._peek_kind()
        if kind == "number":
            raise self._build_error("has a number with no operator before it. Add * or ^.")
        if kind == "|":
            return not self._open_bar_count
        return kind in ("name", "constant", "function", "(")

    def _parse_unary(self) -> Node:
        if self._depth > MAX_NESTING_DEPTH:
            raise self._build_error(f"is nested deeper than the limit of {MAX_NESTING_DEPTH}.")
        self._depth += 1
        if self._accept("+"):
            node = self._parse_unary()
        elif self._accept("-"):
            node = Node("negate", (self._parse_unary(),))
        else:
            node = self._parse_atom()
            if self._accept("^"):
                node = self._parse_power(node)
        self._depth -= 1
        return node

    def _parse_power(self, base: Node) -> Node:
        """Parse an exponent. One without brackets ends as early as possible: x^2y is (x^2)y."""
        is_bracketed = self._peek_kind() == "("
        exponent = self._parse_unary()
        if not is_bracketed and (rewrites := self._suggest_power_rewrites(base, exponent)):
            raise self._build_error(f"has two readings after `^`. Write {rewrites}.")
        return Node("^", (base, exponent))

    def _suggest_power_rewrites(self, base: Node, exponent: Node) -> str:
        """Return unambiguous forms if the next tokens could belong to the exponent; else ""."""
        is_divided = self._is_division_by_number_next()
        if not base.find_variables():
            is_constant = not exponent.find_variables()
            if self._peek_kind() == "name" or (self._peek_kind() == "(" and is_constant):
                return "e^(2x) or e^2 * x"
            if is_divided and not is_constant:
                return "e^(x/2) or (e^x)/2"
        if not is_divided:
            return ""
        return _UNIT_EXPONENT_REWRITES.get(exponent, "")

    def _parse_atom(self) -> Node:
        if self._accept("("):
            outer_bar_count = self._open_bar_count
            self._open_bar_count = 0
            node = self._parse_sum()
            self._open_bar_count = outer_bar_count
            self._expect_closing(")")
            return node
        if self._accept("|"):
            self._open_bar_count += 1
            node = self._parse_sum()
            self._open_bar_count -= 1
            self._expect_closing("|")
            return Node("abs", (node,))
        token = self._tokens[-1]
        if not self._accept("number", "name", "constant", "function"):
            raise self._build_error("lacks a number or a name beside an operator.")
        if token.kind == "function":
            return self._parse_function(token.parts[0])
        if token.kind == "name":
            self.used_variables.add(token.parts[0])
        return token

    def _parse_function(self, name: str) -> Node:
        """Parse what follows a function's name, including a power such as sin^2(x)."""
        if not self._accept("^"):
            return self._parse_call(name)
        is_bracketed = self._accept("(")
        exponent = self._tokens[-1]
        if not self._accept("number") or (is_bracketed and not self._accept(")")):
            raise self._build_error(f"has two readings after `{name}^`. Write asin(x) or 1/sin(x).")
        return Node("^", (self._parse_call(name), exponent))

    def _parse_call(self, name: str) -> Node:
        if name in RECIPROCALS:
            return Node("chain", (_ONE, "/", self._parse_call(RECIPROCALS[name])))
        if not self._accept("("):
            return Node(name, (self._parse_unbracketed_argument(name),))
        arguments = [self._parse_sum()]
        while name in ("min", "max") and self._accept(","):
            arguments.append(self._parse_sum())
        self._expect_closing(")")
        return Node(name, tuple(arguments))

    def _parse_unbracketed_argument(self, name: str) -> Node:
        if self._peek_kind() in ("number", "name", "constant"):
            argument = self._parse_unary()
            # sin x cos x is a product, but the argument in sin 2x or sin x/2 is ambiguous.
            is_multiplied = self._peek_kind() in ("name", "constant", "(", "number")
            is_divided = name != "sqrt" and self._is_division_by_number_next()
            if not is_multiplied and not is_divided:
                return argument
        raise self._build_error(f"needs brackets after {name}, as {name}(2x).")


def _build_chain(first: Node, rest: list[str | Node]) -> Node:
    return Node("chain", (first, *rest)) if rest else first

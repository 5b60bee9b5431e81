"""The grammar shared by the expressions of `find` and the conditions of rules."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from softcalc.errors import InputError, truncate_text
from softcalc.limits import MAX_FORMULA_LENGTH
from softcalc.parsing.formulas.tokens import DASHES

MAX_DEPTH = 100
_WORD_END = r"(?![^\W²³ᶜ])"
# Each operator table maps a node kind to the pattern of its spellings.
_PREFIX_OPERATORS = {
    "not": rf"not{_WORD_END}|[~¬]",
    "very": rf"very{_WORD_END}",
    "somewhat": rf"(?:somewhat|more[ -]or[ -]less){_WORD_END}",
}
AND = {"and": rf"and{_WORD_END}|[∩∧]|&&?"}
OR = {"or": rf"or{_WORD_END}|[∪∨]"}


class Node(NamedTuple):
    """An operation on `children`, or a leaf whose `value` has a type that depends on `kind`."""

    kind: str
    children: tuple["Node", ...]
    text: str
    value: Any = None
    depth: int = 0

    def contains_kind(self, kind: str) -> bool:
        """Return whether this node or a descendant has the given `kind`."""
        return self.kind == kind or any(child.contains_kind(kind) for child in self.children)

    def iter_leaves(self) -> Iterator["Node"]:
        """Yield the leaves from left to right."""
        if not self.children:
            yield self
        for child in self.children:
            yield from child.iter_leaves()


class Parser:
    """A recursive-descent parser for brackets, hedges and infix operators.

    `precedence_levels` lists the infix operators, lowest precedence first. A subclass implements
    `parse_leaf` and `build_operand_error`.
    """

    precedence_levels: tuple[dict[str, str], ...] = (OR, AND)

    def __init__(self, text: str) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise InputError(f"is over the limit of {MAX_FORMULA_LENGTH:,} characters.")
        self.text = " ".join(text.split())
        self.position = 0
        self.nesting_depth = 0

    def build_error(self, message: str) -> InputError:
        """Build an InputError that quotes the expression before `message`."""
        return InputError(f"`{truncate_text(self.text, 100)}` {message}")

    @property
    def remaining_text(self) -> str:
        """The text that is not yet consumed."""
        return self.text[self.position :].strip()

    @property
    def next_word(self) -> str:
        """The next word or symbol, for an error message; empty at the end of the text."""
        match = re.match(r"\w+|\S", self.remaining_text)
        return truncate_text(match[0]) if match else ""

    def accept(self, pattern: str) -> str:
        """Consume and return the text that matches `pattern`, ignoring case; else return ""."""
        match = re.compile(f" ?({pattern})", re.IGNORECASE).match(self.text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match[1]

    def accept_name(self, names: Collection[str], end_pattern: str = _WORD_END) -> str | None:
        """Consume the longest of `names` that comes next and is followed by `end_pattern`.

        An exact-case match is preferred. Return None if no name matches or the match is ambiguous.
        """
        start = self.position + self.text.startswith(" ", self.position)
        lookahead = self.text[start:].lower()
        candidates = []
        for length, names_by_spelling in _group_names(tuple(names)).items():
            for name in set(names_by_spelling.get(lookahead[:length], ())):
                spelling = _normalize_whitespace(name)
                if re.match(end_pattern, self.text[start + len(spelling) :]):
                    candidates.append((len(spelling), self.text.startswith(spelling, start), name))
        candidates.sort(reverse=True)
        if not candidates or (len(candidates) > 1 and candidates[1][:2] == candidates[0][:2]):
            return None
        length, _, name = candidates[0]
        self.position = start + length
        return name

    def _accept_operator(self, operators: Mapping[str, str]) -> str | None:
        return next((kind for kind, pattern in operators.items() if self.accept(pattern)), None)

    def build_node(self, kind: str, start: int, *children: Node, value: object = None) -> Node:
        """Build a node for the text from the index `start` to the current position."""
        depth = max((child.depth + 1 for child in children), default=0)
        if depth > MAX_DEPTH:
            raise self.build_error(f"has over {MAX_DEPTH} chained operations, the limit.")
        return Node(kind, children, self.text[start : self.position].strip(), value, depth)

    def parse(self) -> Node:
        """Parse the entire text. Raise InputError for a syntax error."""
        tree = self.parse_expression()
        if self.remaining_text:
            raise self.build_error(
                f"has an unexpected `{self.next_word}`. {self.get_syntax_hint()}"
            )
        return tree

    def get_syntax_hint(self) -> str:
        """Return the advice that follows a syntax error at the current position."""
        return "Join its parts with and or or, and check the brackets."

    def parse_expression(self, level: int = 0) -> Node:
        """Parse left-associative infix operators of precedence `level` and higher."""
        if level == len(self.precedence_levels):
            return self.parse_unary()
        start = self.position
        tree = self.parse_expression(level + 1)
        while kind := self._accept_operator(self.precedence_levels[level]):
            tree = self.build_node(kind, start, tree, self.parse_expression(level + 1))
        return tree

    def parse_unary(self) -> Node:
        """Parse an operand with its hedges. A declared name such as `very low` takes priority."""
        if self.nesting_depth > MAX_DEPTH // 2:
            raise self.build_error(f"is nested deeper than the limit of {MAX_DEPTH // 2}.")
        self.nesting_depth += 1
        start = self.position
        tree = self.parse_leaf()
        if tree is None and (kind := self._accept_operator(_PREFIX_OPERATORS)):
            tree = self.build_node(kind, start, self.parse_unary())
        else:
            tree = self.parse_suffixes(tree or self.parse_bracketed(), start)
        self.nesting_depth -= 1
        return tree

    def parse_bracketed(self) -> Node:
        """Parse an expression in round or square brackets."""
        if not self.accept(r"[(\[]"):
            raise self.build_operand_error()
        tree = self.parse_expression()
        self.expect_closing_bracket()
        return tree

    def expect_closing_bracket(self) -> None:
        """Consume a closing bracket, or raise InputError."""
        if not self.accept(r"[)\]]"):
            actual = f"has `{self.next_word}`" if self.remaining_text else "ends"
            raise self.build_error(
                f"{actual} where a bracket should close. {self.get_syntax_hint()}"
            )

    def parse_suffixes(self, tree: Node, start: int) -> Node:
        """Parse the postfix operators after `tree`. The base grammar has none."""
        return tree

    def parse_leaf(self) -> Node | None:
        """Parse an operand with no prefix or brackets; return None if there is none."""
        raise NotImplementedError

    def build_operand_error(self) -> InputError:
        """Build the error for a missing or unknown operand at the current position."""
        raise NotImplementedError


def normalize_symbols(text: str) -> str:
    """Replace typographic dashes and primes by their ASCII forms."""
    return text.translate(DASHES).replace("′", "'").replace("’", "'")


@functools.lru_cache
def _group_names(names: tuple[str, ...]) -> dict[int, dict[str, list[str]]]:
    """Group `names` by length and lowercase spelling, so that a lookup need not try each one."""
    index: dict[int, dict[str, list[str]]] = {}
    for name in names:
        spelling = _normalize_whitespace(name).lower()
        index.setdefault(len(spelling), {}).setdefault(spelling, []).append(name)
    return index


@functools.lru_cache(maxsize=16_384)
def _normalize_whitespace(name: str) -> str:
    return " ".join(name.split())

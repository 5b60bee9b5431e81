"""Expression trees: prefix notation, subtrees, evaluation and random generation."""

import functools
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from softcalc.errors import InputError, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_FORMULA_LENGTH
from softcalc.numeric.numbers import Array, Scalar, to_floats
from softcalc.parsing.formulas.evaluation import FUNCTIONS
from softcalc.parsing.formulas.tokens import DASHES
from softcalc.parsing.notation import read_number
from softcalc.parsing.yaml_tree import RawValue

# Above this node count, a random tree is completed with leaves, whatever its depth.
MAX_GENERATED_NODES = 200


class Node(NamedTuple):
    """A function of `arity` arguments, or a terminal if `arity` is 0."""

    label: str
    arity: int = 0


@immutable
class Tree:
    """An expression tree, stored in pre-order. Node numbers start at 1, as in the report."""

    nodes: tuple[Node, ...]

    def __str__(self) -> str:
        return "".join(self.partition_text())

    def partition_text(self, node_number: int = 1) -> tuple[str, str, str]:
        """Return the prefix text before the subtree at `node_number`, of it, and after it."""
        text, start, end = "", 0, 0
        # Each item is [node number, count of children not yet written].
        open_nodes: list[list[int]] = []
        for number, (label, arity) in enumerate(self.nodes, 1):
            if number > 1:
                text += " "
            if number == node_number:
                start = len(text)
            text += f"({label}" if arity else label
            open_nodes.append([number, arity])
            while open_nodes and not open_nodes[-1][1]:
                closed_number = open_nodes.pop()[0]
                if self.nodes[closed_number - 1].arity:
                    text += ")"
                if closed_number == node_number:
                    end = len(text)
                if open_nodes:
                    open_nodes[-1][1] -= 1
        return text[:start], text[start:end], text[end:]

    def find_subtree_end(self, node_number: int) -> int:
        """Return the number of the last node of the subtree at `node_number`."""
        end, pending_count = node_number - 1, 1
        while pending_count:
            pending_count += self.nodes[end].arity - 1
            end += 1
        return end

    def get_subtree(self, node_number: int) -> "Tree":
        """Return the subtree rooted at `node_number`."""
        return Tree(self.nodes[node_number - 1 : self.find_subtree_end(node_number)])

    def replace_subtree(self, node_number: int, subtree: "Tree") -> "Tree":
        """Return a copy with `subtree` at `node_number`."""
        end = self.find_subtree_end(node_number)
        return Tree(self.nodes[: node_number - 1] + subtree.nodes + self.nodes[end:])

    def list_parent_numbers(self) -> list[int]:
        """Return the number of each node's parent, with 0 for the root."""
        parents, pending_parents = [], [0]
        for number, node in enumerate(self.nodes, 1):
            parents.append(pending_parents.pop())
            pending_parents += [number] * node.arity
        return parents


def enforce_node_limit(children: Array, parents: Array, max_nodes: int | None) -> Array:
    """Replace each child of more than `max_nodes` nodes with its parent. None means no limit."""
    if max_nodes is None:
        return children
    is_too_large = np.array([[len(tree.nodes) > max_nodes] for tree in children[:, 0]])
    return np.where(is_too_large, parents, children)


def parse_tree(raw: RawValue) -> Tree:
    """Parse prefix notation, such as `(+ x (* 2 y))`, or raise InputError."""
    if not isinstance(raw, str) or not raw.strip():
        raise InputError("needs a tree in prefix text, as (+ x (* 2 y)).")
    if len(raw) > 10 * MAX_FORMULA_LENGTH:
        raise InputError(f"has a tree over the limit of {10 * MAX_FORMULA_LENGTH:,} characters.")
    nodes = _parse_nodes(re.findall(r"\(\s*[^\s(),]+|[()]|[^\s(),]+", raw.translate(DASHES)))
    if not nodes:
        raise InputError(
            f"`{truncate_text(raw)}` is not a tree. Put each function first, in brackets with its "
            "arguments, as (+ x (* 2 y))."
        )
    return Tree(nodes)


def _parse_nodes(tokens: list[str]) -> tuple[Node, ...]:
    """Return the nodes in pre-order, or no nodes if `tokens` are not exactly one tree."""
    labels: list[str] = []
    arities: list[int] = []
    open_indexes: list[int] = []
    for token in tokens:
        if token == "(" or (not open_indexes and (labels or token == ")")):
            return ()
        if token == ")":
            open_indexes.pop()
            continue
        if open_indexes:
            arities[open_indexes[-1]] += 1
        if token[0] == "(":
            open_indexes.append(len(labels))
        labels.append(token.lstrip("(").strip())
        arities.append(0)
    if open_indexes:
        return ()
    return tuple(map(Node, labels, arities))


def _divide_protected(a: Array, b: Array) -> Array:
    """Return a / b, or 1 where b is 0."""
    is_zero = b == 0
    return (a * ~is_zero + is_zero) / (b + is_zero)


def _compute_protected_log(a: Array) -> Array:
    """Return ln |a|, or 0 where a is 0."""
    return FUNCTIONS["ln"](abs(a) + (a == 0))


_UNARY_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: FUNCTIONS[name] for name in ("sin", "cos", "tanh", "exp", "abs")},
    "sqrt": lambda a: FUNCTIONS["sqrt"](abs(a)),
    **dict.fromkeys(("ln", "log"), _compute_protected_log),
    "-": operator.neg,
}
_BINARY_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "+": operator.add,
    "-": operator.sub,
    **dict.fromkeys("*×", operator.mul),
    **dict.fromkeys("/%÷", _divide_protected),
    **{name: FUNCTIONS[name] for name in ("min", "max")},
}


def create_function_node(label: str) -> Node:
    """Return the node for the function `label`, or raise InputError if it is unknown."""
    if label in _BINARY_FUNCTIONS:
        return Node(label, 2)
    if label in _UNARY_FUNCTIONS:
        return Node(label, 1)
    labels = " ".join(_BINARY_FUNCTIONS | _UNARY_FUNCTIONS)
    raise InputError(f"`{truncate_text(label)}` is not a known function. Use: {labels}.")


def evaluate_tree(tree: Tree, inputs: Mapping[str, Array]) -> Array:
    """Return the output for each case of `inputs`. Division by zero gives 1."""
    template = next(iter(inputs.values()))
    stack: list[Array] = []
    for label, arity in reversed(tree.nodes):
        if not arity and label in inputs:
            stack.append(inputs[label])
        elif not arity:
            constant = _parse_constant(label, tuple(inputs))
            if not template.dtype.hasobject:
                constant = to_floats(constant)
            stack.append(np.full_like(template, constant))
        elif arity == 1 and label in _UNARY_FUNCTIONS:
            stack.append(_UNARY_FUNCTIONS[label](stack.pop()))
        elif arity > 1 and label in _BINARY_FUNCTIONS:
            arguments = [stack.pop() for _ in range(arity)]
            stack.append(functools.reduce(_BINARY_FUNCTIONS[label], arguments))
        else:
            expected = format_count(create_function_node(label).arity, "argument")
            raise InputError(f"`{label}` takes {expected}, but has {arity}. Check the brackets.")
    return stack[0]


@functools.lru_cache(maxsize=1024)
def _parse_constant(label: str, input_names: tuple[str, ...]) -> Scalar:
    try:
        return read_number(label)
    except InputError:
        raise InputError(
            f"`{truncate_text(label)}` is not a number or an input. Use "
            f"{truncate_text(', '.join(input_names))}, and put each function first, as (+ x 1)."
        ) from None


def generate_tree(
    rng: "np.random.Generator",
    functions: Sequence[Node],
    terminals: Sequence[Node],
    max_depth: int,
    is_full: bool = False,
) -> Tree:
    """Return a random tree of at most `max_depth`. If `is_full`, every leaf is at that depth."""
    nodes: list[Node] = []
    pending_depths = [max_depth]
    while pending_depths:
        remaining_depth = pending_depths.pop()
        candidates = terminals
        if remaining_depth and functions:
            candidates = functions if is_full else [*functions, *terminals]
        nodes.append(candidates[int(rng.random() * len(candidates))])
        pending_depths += [remaining_depth - 1] * nodes[-1].arity
        if len(nodes) + len(pending_depths) > MAX_GENERATED_NODES:
            pending_depths = [0] * len(pending_depths)
    return Tree(tuple(nodes))

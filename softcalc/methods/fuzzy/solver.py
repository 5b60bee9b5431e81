"""Evaluation of expressions on sets and relations, recorded one operation at a time."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import field
from functools import partial

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, KeyPath, prefix_error_key, truncate_text
from softcalc.fuzzy.notation.expressions import Node
from softcalc.fuzzy.notation.relation_parser import mark_unused_domain_keys
from softcalc.fuzzy.notation.set_parser import add_open_end_notes
from softcalc.fuzzy.sets.cuts import Cut, FuzzySet, compute_support
from softcalc.fuzzy.sets.discrete import DiscreteSet
from softcalc.fuzzy.sets.operations import (
    POINTWISE_OPERATIONS,
    align_discrete_sets,
    describe_type,
    select_by_type,
)
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.methods.fuzzy.functions import FUNCTIONS, is_grade
from softcalc.methods.fuzzy.grades import POINTWISE_KINDS, insert_sampling
from softcalc.methods.fuzzy.longhand import EXTENSION_KINDS, explain_cell, format_cell_symbol
from softcalc.methods.fuzzy.model import FuzzyProblem
from softcalc.methods.fuzzy.result_type import RESULT, UNSPLIT_RESULT, Result, ResultType

# The node kinds whose discrete operands must be on a common universe.
_ELEMENTWISE_KINDS = (
    *POINTWISE_KINDS,
    "equals",
    "subsethood",
    "cut",
    "strong_cut",
    "support",
    "core",
)
_BOOLEAN_OPERATIONS: dict[str, Equation] = {
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
}


def _create_crisp_operation(operation: Callable[..., FuzzySet]) -> Callable[..., Cut]:
    return lambda *sets: compute_support(operation(*sets))


# Applied to cuts, these are the operations of crisp sets, and return a cut.
CRISP_OPERATIONS = {
    kind: _create_crisp_operation(POINTWISE_OPERATIONS[kind])
    for kind in ("not", "and", "or", "difference")
}


@immutable
class FuzzyState:
    """The given sets and the results by name, and the expression that each step evaluates.

    With `at`, `sampled_results` has the grades there of each result that is a set.
    """

    variables: dict[str, Result]
    sampled_results: dict[str, Result] = field(default_factory=dict)
    trees: dict[str, Node] = field(default_factory=dict)

    def get_leaf_value(self, leaf: Node) -> Result:
        """Return the set or result that `leaf` names, or else its literal value."""
        scopes = {"name": self.variables, "sampled_name": self.sampled_results}
        value: Result = scopes[leaf.kind][leaf.value] if leaf.kind in scopes else leaf.value
        return value


class _Evaluator:
    """Evaluates one expression, recording inner operations under `working`, the last as `value`."""

    def __init__(
        self, recorder: Recorder, state: FuzzyState, value_type: ResultType = RESULT
    ) -> None:
        self.recorder = recorder
        self.value_type = value_type
        self.state = state
        self.cache: dict[str, Result] = {}

    def evaluate(self, node: Node, name: str = "", context: Sequence[DiscreteSet] = ()) -> Result:
        """Return the value of `node`, extended to the elements of the sets in `context`.

        `name` is the name of the result for the root node, and empty for any other.
        """
        if node.children:
            if node.text not in self.cache:
                self.cache[node.text] = self._apply_operation(node, name, context)
            return self._extend_elements(self.cache[node.text], context)
        value = self._extend_elements(self.state.get_leaf_value(node), context)
        if name:
            return self.recorder.record_value(
                _build_copy_quantity("value", name, self.value_type), value
            )
        return value

    def _find_context(self, node: Node) -> list[DiscreteSet]:
        """Return one set with all elements of the discrete sets that `node` combines, if any."""
        if node.kind in _ELEMENTWISE_KINDS:
            sets = [operand for child in node.children for operand in self._find_context(child)]
            return sets and align_discrete_sets(sets)[:1]
        if node.kind == "name":
            return select_by_type([self.state.get_leaf_value(node)], DiscreteSet)
        return []

    def _extend_elements(self, value: Result, context: Sequence[DiscreteSet]) -> Result:
        if not context or not isinstance(value, DiscreteSet):
            return value
        extended = align_discrete_sets([*context, value])[-1]
        if len(extended.elements) > len(value.elements):
            self.recorder.add_note(
                "Sets that list different elements are combined over all of them: an element "
                "that a given set leaves out has grade 0. `universe` would state the elements."
            )
        return extended

    def _evaluate_operands(self, node: Node, context: Sequence[DiscreteSet]) -> list[Result]:
        if node.kind not in _ELEMENTWISE_KINDS:
            return [self.evaluate(child) for child in node.children]
        context = context or self._find_context(node)
        operands = [self.evaluate(child, context=context) for child in node.children]
        sets = select_by_type(operands, DiscreteSet)
        if len(sets) > 1:
            return [self._extend_elements(operand, sets) for operand in operands]
        return operands

    def _apply_operation(self, node: Node, name: str, context: Sequence[DiscreteSet]) -> Result:
        equation, operands = _resolve_operation(node, self._evaluate_operands(node, context))
        path = ("value",) if name else ("working", node.text)
        title = name or node.text
        symbol = partial(format_cell_symbol, title)
        explain = partial(explain_cell, node, title)
        quantity = Quantity(path, symbol, equation, value_type=self.value_type, explain=explain)
        try:
            value = self.recorder.record_value(quantity, *operands)
        except InputError as error:
            raise InputError(f"`{truncate_text(node.text)}` {error.message}") from None
        if value is None:
            self.recorder.add_note(f"`{node.text}` divides by a size of 0, so it has no value.")
        if node.kind == "difference" and "/" in node.text and isinstance(value, Shape):
            self.recorder.add_note("A/B is the difference of sets. For a quotient, use `divide`.")
        return value


def _resolve_operation(node: Node, operands: list[Result]) -> tuple[Equation, list[Result]]:
    """Select the equation for the operand types, and convert each cut to a fuzzy set."""
    if node.kind in _BOOLEAN_OPERATIONS and all(isinstance(operand, bool) for operand in operands):
        return _BOOLEAN_OPERATIONS[node.kind], operands
    if node.kind in POINTWISE_OPERATIONS and all(map(is_grade, operands)):
        return POINTWISE_OPERATIONS[node.kind].equation, operands
    equation = FUNCTIONS[node.kind].equation
    if node.kind in CRISP_OPERATIONS and all(isinstance(operand, Cut) for operand in operands):
        equation = CRISP_OPERATIONS[node.kind]
    operands = [x.to_fuzzy_set() if isinstance(x, Cut) else x for x in operands]
    _check_operand_types(node, operands)
    return equation, operands


def _check_operand_types(node: Node, operands: list[Result]) -> None:
    operand_types = FUNCTIONS[node.kind].operand_types
    for operand, child, expected in zip(operands, node.children, operand_types, strict=False):
        if not expected.accepts(operand):
            actual = "has no value" if operand is None else f"is {describe_type(operand)}"
            raise InputError(
                f"`{truncate_text(node.text)}` needs {expected.description} as an operand, but "
                f"`{truncate_text(child.text)}` {actual}."
            )


def _build_copy_quantity(key: str | KeyPath, name: str, value_type: ResultType) -> Quantity:
    """Build the quantity that records an already computed result under `key`."""
    return Quantity(key, partial(format_cell_symbol, name), value_type=value_type)


def find_names_with_computed_elements(problem: FuzzyProblem) -> set[str]:
    """Return the results whose elements come from the extension principle, and so are answers."""
    names: set[str] = set()
    for name, query in problem.queries.items():
        used_names = {leaf.value for leaf in query.tree.iter_leaves() if leaf.kind == "name"}
        if used_names & names or any(map(query.tree.contains_kind, EXTENSION_KINDS)):
            names.add(name)
    return names


def solve(problem: FuzzyProblem, recorder: Recorder) -> FuzzyState:
    """Record each expression of `find` as a step, and its value as part of the answer."""
    variables: dict[str, Result] = dict(problem.given_sets)
    mark_unused_domain_keys(problem, problem.definitions.values())
    recorder.keep_exact()
    depends_on_range = any(
        query.tree.contains_kind("not") or query.tree.contains_kind("relative_cardinality")
        for query in problem.queries.values()
    )
    for name, value in variables.items():
        if not isinstance(value, Shape):
            continue
        if depends_on_range and not problem.asks_only_for_grades:
            recorder.resolve_key(
                problem,
                "range",
                [value.low, value.high],
                meaning="the range is the shapes' span, {}",
            )
        add_open_end_notes(recorder, name, problem.definitions[name], value)
    state = FuzzyState(variables)
    for name, query in problem.queries.items():
        with prefix_error_key(*query.path):
            _record_query(problem, recorder, state, name)
    if not state.sampled_results:
        problem.mark_unused("at")
    return state


def _record_query(problem: FuzzyProblem, recorder: Recorder, state: FuzzyState, name: str) -> None:
    tree = problem.queries[name].tree
    results = state.variables
    if problem.points:
        # A later expression such as `cardinality` needs the whole set, which is not recorded.
        scratch_recorder = Recorder(problem)
        scratch_recorder.keep_exact()
        scratch_recorder.start_step()
        state.variables[name] = _Evaluator(scratch_recorder, state).evaluate(tree, name)
        if isinstance(state.variables[name], Shape | DiscreteSet):
            tree = insert_sampling(tree, problem.points, state.sampled_results)
            results = state.sampled_results
    state.trees[name] = tree
    recorder.start_step({"name": name})
    value_type = RESULT
    if (
        recorder.is_blank
        and not problem.points
        and name in find_names_with_computed_elements(problem)
    ):
        value_type = UNSPLIT_RESULT
    value = _Evaluator(recorder, state, value_type).evaluate(tree, name)
    # Each answer is recorded at once, so that a replay uses the student's value from here on.
    recorder.start_answer()
    results[name] = recorder.record_value(_build_copy_quantity((name,), name, value_type), value)

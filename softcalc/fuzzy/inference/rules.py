"""If-then rules, and the system that they form with their variables."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from softcalc.errors import InputError, truncate_text
from softcalc.fuzzy.curves.segments import create_multiplier
from softcalc.fuzzy.inference.conditions import Connectives, Grades, evaluate_condition
from softcalc.fuzzy.inference.variables import Variable
from softcalc.fuzzy.notation.expressions import Node
from softcalc.fuzzy.sets.discrete import DiscreteSet
from softcalc.fuzzy.sets.operations import POINTWISE_OPERATIONS
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import ONE, Value

MAX_RULES = 5_000


class OutputFormula(Protocol):
    """A rule's crisp output as a function of the inputs."""

    @property
    def variables(self) -> Sequence[str]:
        """The names of the inputs that the formula uses."""

    def __call__(self, values: Mapping[str, Value], /) -> Value: ...


# A possibly hedged term of the output, or a formula.
Consequent = Node | OutputFormula


class Rule(NamedTuple):
    """A condition, and a consequent for each output that the rule names."""

    condition: Node
    consequents: dict[str, Consequent]
    # The row and column of a rule that comes from a table.
    table_position: tuple[int, int] | None = None
    weight: Value = ONE

    def compute_strength(self, grades: Grades, connectives: Connectives) -> Value:
        """Return the grade of the condition, multiplied by the rule's weight."""
        grade = evaluate_condition(self.condition, grades, connectives)
        return grade if self.weight == 1 else create_multiplier(self.weight)(grade)


@immutable
class RuleSystem:
    """Rules, and the variables that they may use."""

    variables: dict[str, Variable]
    rules: list[Rule]

    @cached_property
    def inputs(self) -> dict[str, Variable]:
        """The variables that a condition or a formula uses, in the order of `variables`."""
        names = {leaf.value[0] for rule in self.rules for leaf in rule.condition.iter_leaves()}
        for consequent in self.list_consequents():
            if not isinstance(consequent, Node):
                names.update(consequent.variables)
        return {name: variable for name, variable in self.variables.items() if name in names}

    @cached_property
    def outputs(self) -> list[str]:
        """The names of the outputs, in order of first use."""
        return list(dict.fromkeys(name for rule in self.rules for name in rule.consequents))

    @cached_property
    def rule_indexes(self) -> dict[str, list[int]]:
        """For each output, the indexes of the rules that name it."""
        return {
            name: [index for index, rule in enumerate(self.rules) if name in rule.consequents]
            for name in self.outputs
        }

    def list_consequents(self) -> list[Consequent]:
        """Return the consequents of all rules, for all outputs."""
        return [consequent for rule in self.rules for consequent in rule.consequents.values()]

    def list_used_connectives(self) -> list[str]:
        """Return those of `and` and `or` that occur in a condition."""
        return [
            kind
            for kind in ("and", "or")
            if any(rule.condition.contains_kind(kind) for rule in self.rules)
        ]

    def describe_null_rule_output(self, output: str, *reasons: str) -> str:
        """Return the note that lists the `reasons` why a rule may have no value for `output`."""
        if len(self.rule_indexes[output]) < len(self.rules):
            reasons = (f"it does not name {output}", *reasons)
        return f"A rule has no value of its own, and is left out, where {', or '.join(reasons)}."

    def resolve_output_terms(
        self, output: str
    ) -> tuple[dict[str, Shape | DiscreteSet], list[str | None]]:
        """Return the sets of `output`, hedged terms included, and the term that each rule names.

        Raise InputError if a rule gives `output` a formula, or if one of its terms has no set.
        """
        variable = self.variables.get(output, Variable(output, {}))
        sets = dict(variable.sets)
        rule_terms: list[str | None] = []
        for index, rule in enumerate(self.rules):
            consequent = rule.consequents.get(output)
            if consequent is None:
                rule_terms.append(None)
            elif not isinstance(consequent, Node):
                raise InputError(
                    f"gives `{truncate_text(output)}` a formula, but this method needs one of its "
                    "terms. Declare it under `variables`, or use `sugeno`.",
                    ("rules", index),
                )
            elif variable.has_undefined_terms:
                message = "needs a set for each term of an output."
                raise InputError(message, ("variables", output, "terms"))
            elif consequent.children:
                rule_terms.append(consequent.text)
                sets[consequent.text] = evaluate_condition(
                    consequent, {output: sets}, POINTWISE_OPERATIONS
                )
            else:
                rule_terms.append(consequent.value[1])
        return sets, rule_terms

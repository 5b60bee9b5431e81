"""ANFIS's hybrid learning: least squares for the consequents, a gradient step for the premises."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from softcalc.fuzzy.curves.segments import add_signed
from softcalc.fuzzy.inference.conditions import (
    AND_OPERATIONS,
    OR_OPERATIONS,
    Grades,
    build_connectives,
    evaluate_condition,
)
from softcalc.fuzzy.inference.controller import compute_strengths, fuzzify
from softcalc.fuzzy.inference.rules import RuleSystem
from softcalc.fuzzy.inference.variables import Variable
from softcalc.fuzzy.notation.expressions import Node
from softcalc.fuzzy.numerics import divide_arrays, fill_missing
from softcalc.fuzzy.sets.curve_shapes import CURVE_PARAMETERS
from softcalc.fuzzy.sets.shape_specs import ShapeSpec
from softcalc.immutable import immutable
from softcalc.methods.anfis.derivatives import (
    CONNECTIVE_DERIVATIVES,
    differentiate_grades,
    is_trainable,
)
from softcalc.numeric.numbers import Array, Value

# The smallest magnitude of a curve's width, exponent or slope.
MIN_PARAMETER = 1e-6
STEP_INCREASE = 1.1
STEP_DECREASE = 0.9
# Jang's rule examines this many changes of the error, and repeats an adjustment no sooner.
ADAPTATION_WINDOW = 4
# Below this error, relative to Σt², the fit is exact and the gradient is only rounding error.
EXACT_FIT_TOLERANCE = 1e-24

# An array for each (variable, term).
TermArrays = dict[tuple[str, str], Array]


@immutable
class LinearFormula:
    """A trained consequent: a coefficient for each variable, followed by a constant."""

    variables: tuple[str, ...]
    coefficients: tuple[Value, ...]

    def __call__(self, values: Mapping[str, Value]) -> Value:
        result = self.coefficients[0] * values[self.variables[0]]
        for coefficient, name in zip(self.coefficients[1:-1], self.variables[1:], strict=True):
            # Subtraction makes the traced formula print as `a - 2x`, not `a + -2x`.
            term = abs(coefficient) * values[name]
            result = result - term if coefficient < 0 else result + term
        return add_signed(result, self.coefficients[-1])


class TrainingData(NamedTuple):
    """A column of floats for each input, and the target of each pattern."""

    columns: dict[str, Array]
    targets: Array


class TrainingResult(NamedTuple):
    """The trained system, and ½Σe² after each epoch's least squares and at the end."""

    system: RuleSystem
    epoch_errors: list[float]
    final_error: float
    first_gradient: TermArrays
    system_after_first_step: RuleSystem


class HybridTrainer:
    """Trains rule systems on `data`, with the problem's `and` and `or` options."""

    def __init__(self, data: TrainingData, and_name: str, or_name: str) -> None:
        self.columns, self.targets = data
        self.connectives = build_connectives(and_name, or_name)
        self._connective_names = {"and": AND_OPERATIONS[and_name], "or": OR_OPERATIONS[or_name]}
        self._augmented_inputs = np.array([*self.columns.values(), np.ones(len(self.targets))])

    def compute_firing(self, system: RuleSystem) -> tuple[Grades, Array]:
        """Return the grades and the strengths, with a column per pattern."""
        grades = {name: fuzzify(system.variables[name], x) for name, x in self.columns.items()}
        return grades, compute_strengths(system.rules, grades, self.connectives)

    def fit_consequents(self, strengths: Array) -> Array:
        """Return the minimum-norm least-squares coefficients, with a row per rule."""
        normalized = fill_missing(divide_arrays(strengths, strengths.sum(axis=0)))
        design = (normalized[:, None] * self._augmented_inputs).reshape(-1, len(self.targets)).T
        return np.linalg.lstsq(design, self.targets, rcond=None)[0].reshape(len(strengths), -1)

    def predict(self, strengths: Array, consequents: Array) -> Array:
        """Return the output for each pattern, which is 0 where no rule fires."""
        weighted_total = (strengths * (consequents @ self._augmented_inputs)).sum(axis=0)
        return fill_missing(divide_arrays(weighted_total, strengths.sum(axis=0)))

    def compute_error(self, strengths: Array, consequents: Array) -> float:
        """Return ½Σe² over the patterns."""
        return float(((self.targets - self.predict(strengths, consequents)) ** 2).sum() / 2)

    def compute_gradient(
        self, system: RuleSystem, grades: Grades, strengths: Array, consequents: Array
    ) -> TermArrays:
        """Return the derivative of ½Σe² by each parameter of each trainable term."""
        y = self.predict(strengths, consequents)
        numerators = (y - self.targets) * (consequents @ self._augmented_inputs - y)
        strength_gradients = fill_missing(divide_arrays(numerators, strengths.sum(axis=0)))
        grade_gradients: TermArrays = {}

        def propagate(node: Node, gradient: Array) -> None:
            if not node.children:
                grade_gradients[node.value] = grade_gradients.get(node.value, 0.0) + gradient
                return
            operands = (
                evaluate_condition(child, grades, self.connectives) for child in node.children
            )
            differentiate = CONNECTIVE_DERIVATIVES[self._connective_names.get(node.kind, node.kind)]
            for child, derivative in zip(node.children, differentiate(*operands), strict=True):
                propagate(child, gradient * derivative)

        for rule, gradient in zip(system.rules, strength_gradients, strict=True):
            propagate(rule.condition, gradient * float(rule.weight))
        parameter_gradients = {}
        for (name, term), gradient in grade_gradients.items():
            spec = system.variables[name].shape_specs[term]
            if is_trainable(spec):
                derivatives = differentiate_grades(spec, self.columns[name], grades[name][term])
                parameter_gradients[name, term] = derivatives @ gradient
        return parameter_gradients

    def train(
        self, system: RuleSystem, epochs: int, step: float, is_fixed_rate: bool, should_refit: bool
    ) -> TrainingResult:
        """Train `system`. With `should_refit`, fit the consequents again after the last epoch.

        `step` is a learning rate if `is_fixed_rate`, and otherwise an adaptive step length.
        """
        errors: list[float] = []
        last_adaptation = {STEP_INCREASE: 0, STEP_DECREASE: 0}
        for epoch in range(epochs):
            grades, strengths = self.compute_firing(system)
            consequents = self.fit_consequents(strengths)
            errors.append(self.compute_error(strengths, consequents))
            gradient = self.compute_gradient(system, grades, strengths, consequents)
            system = self._take_step(system, gradient, errors[-1], step, is_fixed_rate)
            if epoch == 0:
                first_gradient, system_after_first_step = gradient, system
            factor = 1 if is_fixed_rate else compute_step_factor(errors)
            if factor != 1 and epoch - last_adaptation[factor] >= ADAPTATION_WINDOW:
                step *= factor
                last_adaptation[factor] = epoch
        _, strengths = self.compute_firing(system)
        if should_refit:
            consequents = self.fit_consequents(strengths)
        error = self.compute_error(strengths, consequents)
        system = self._replace_consequents(system, consequents)
        return TrainingResult(system, errors, error, first_gradient, system_after_first_step)

    def _take_step(
        self, system: RuleSystem, gradient: TermArrays, error: float, step: float, is_rate: bool
    ) -> RuleSystem:
        norm = np.sqrt(sum(row @ row for row in gradient.values()))
        if error > EXACT_FIT_TOLERANCE * (self.targets @ self.targets) and norm:
            rate = step if is_rate else step / norm
            return update_premises(system, {key: -rate * row for key, row in gradient.items()})
        return system

    def _replace_consequents(self, system: RuleSystem, consequents: Array) -> RuleSystem:
        output = system.outputs[0]
        rules = [
            rule._replace(consequents={output: LinearFormula(tuple(self.columns), tuple(row))})
            for rule, row in zip(system.rules, consequents, strict=True)
        ]
        return RuleSystem(system.variables, rules)


def compute_step_factor(errors: Sequence[float]) -> float:
    """Apply Jang's rule: 1.1 after four decreases of the error, 0.9 after two oscillations."""
    signs = np.sign(np.diff(errors[-ADAPTATION_WINDOW - 1 :])).tolist()
    if signs == [-1, -1, -1, -1]:
        return STEP_INCREASE
    if signs in ([1, -1, 1, -1], [-1, 1, -1, 1]):
        return STEP_DECREASE
    return 1


def update_premises(system: RuleSystem, changes: TermArrays) -> RuleSystem:
    """Return `system` with `changes` added to the parameters of its terms."""
    variables = {}
    for name, variable in system.variables.items():
        terms = dict(variable.terms)
        for term, spec in variable.shape_specs.items():
            if (name, term) in changes:
                parameters = np.array(spec.parameters, float) + changes[name, term]
                terms[term] = _replace_parameters(spec, parameters)
        variables[name] = Variable(name, terms, variable.range)
    return RuleSystem(variables, system.rules)


def _replace_parameters(spec: ShapeSpec, parameters: Array) -> ShapeSpec:
    """Return `spec` with `parameters` made valid: corners sorted, and widths above 0."""
    if spec.kind not in CURVE_PARAMETERS:
        return dataclasses.replace(spec, parameters=tuple(np.sort(parameters)))
    for index, name in enumerate(CURVE_PARAMETERS[spec.kind]):
        if name == "a" or name.endswith("sigma"):
            parameters[index] = max(abs(parameters[index]), MIN_PARAMETER)
        elif name == "b":
            parameters[index] = max(parameters[index], MIN_PARAMETER)
        elif name == "slope" and parameters[index] == 0:
            parameters[index] = MIN_PARAMETER
    return dataclasses.replace(spec, parameters=tuple(parameters))

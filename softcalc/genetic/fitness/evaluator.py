"""Evaluate a population: its decoded values, objective values and fitness."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from softcalc.core.method import Mistake
from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.document.inline import Inline, format_math
from softcalc.document.longhand import format_calculation
from softcalc.errors import InputError, KeyPath
from softcalc.genetic.fitness.objectives import FormulaObjective
from softcalc.genetic.fitness.population import PopulationProblem, parse_fitness_formula
from softcalc.numeric.numbers import Array, Value
from softcalc.numeric.tracing import create_symbol
from softcalc.parsing.formulas.parser import Formula

DEFAULT_COST_FITNESS = "1/(1+f)"
_NULL_VALUES = Quantity(
    "values", "x", null_reason="`values` is null, as f reads the genes undecoded."
)
_NULL_FITNESS_REASON = (
    "`fitness` is null where an f is negative, as the default 1/(1 + f) needs f ≥ 0."
)


class Evaluator:
    """Records the decoded values, the objective f and the fitness of populations."""

    def __init__(self, problem: PopulationProblem, recorder: Recorder) -> None:
        if problem.initial.objective is None:
            raise InputError("or `minimize` is needed, as `maximize: x^2`.", "maximize")
        self._problem, self._recorder = problem, recorder
        self.objective, self.decoder = problem.initial.objective, problem.initial.decoder
        self.direction = problem.direction
        self.is_fitness_reported = problem.fitness is not None
        self._uses_cost_fitness = self.direction < 0 and problem.fitness is None
        self.fitness_formula: Formula | None = None
        if isinstance(problem.fitness, Formula):
            self.fitness_formula = problem.fitness
        elif self._uses_cost_fitness:
            self.fitness_formula = parse_fitness_formula(DEFAULT_COST_FITNESS)
        self.fitness_symbol = "F" if self.fitness_formula else "f"
        self._last_evaluation: tuple[Value, bool, Value] = (None, False, None)
        self._objective_quantities = {
            prefix: Quantity(
                f"{prefix}objective", "f", self._evaluate_objective, explain=self._explain_objective
            )
            for prefix in ("", "new_")
        }
        self._fitness_quantity = Quantity(
            "fitness",
            self.fitness_symbol,
            self._compute_fitness,
            explain=self._explain_fitness if self.fitness_formula else None,
            null_reason=_NULL_FITNESS_REASON,
            is_optional=not self.is_fitness_reported,
        )

    def require_fitness(self) -> None:
        """Report the default fitness as an assumption. Call this only if a result depends on it."""
        if self._uses_cost_fitness:
            self._recorder.resolve_key(
                self._problem,
                "fitness",
                DEFAULT_COST_FITNESS,
                meaning="a cost f has the fitness {}",
            )
            self.is_fitness_reported = True
            self._fitness_quantity = replace(self._fitness_quantity, is_optional=False)

    def record_objective(self, population: Array, key_prefix: str = "") -> Array:
        """Record and return the objective values. `key_prefix` is "new_" for the children."""
        recorder, operand = self._recorder, population
        if self.decoder:
            values = self.decoder.decode(recorder, population, key_prefix)
            if isinstance(self.objective, FormulaObjective):
                operand = values
        elif not key_prefix:
            recorder.record_value(_NULL_VALUES, None)
        quantity = self._objective_quantities[key_prefix]
        return recorder.record_value(quantity, operand, recorder.is_exact)

    def record_fitness(self, objective: Array) -> Array | None:
        """Record and return the fitness, which is None if the default meets a negative cost."""
        return self._recorder.record_value(self._fitness_quantity, objective)

    def _evaluate_objective(self, operand: Array, is_exact: bool) -> Array:
        """Return f, which is reused where the last generation's children are now the parents."""
        last_operand, was_exact, values = self._last_evaluation
        if operand is not last_operand or is_exact != was_exact:
            values = self.objective.evaluate(operand, is_exact)
            self._last_evaluation = (operand, is_exact, values)
        return values

    def _apply_fitness_formula(self, f: Value) -> Value:
        return self.fitness_formula({"f": f}) if self.fitness_formula else f

    def _compute_fitness(self, f: Array) -> Array | None:
        if self._uses_cost_fitness and f.min() < 0:
            return None
        fitness = self._apply_fitness_formula(f)
        if isinstance(fitness, np.ndarray):
            return fitness
        return np.full_like(f, fitness)

    def _explain_objective(self, index: KeyPath, f: Array, population: Array, _: bool) -> Inline:
        row = int(index[0])
        return self.objective.explain(format_math("f_{}", row + 1), population[row], f[row])

    def _explain_fitness(self, index: KeyPath, fitness: Array, f: Array) -> Inline:
        row = int(index[0])
        traced = self._apply_fitness_formula(create_symbol("f", (row,), f[row]))
        return format_calculation(format_math("F_{}", row + 1), traced, fitness[row])

    def list_mistakes(self) -> Iterator[Mistake]:
        """Yield the known mistakes in decoding, in the objective and in the fitness."""
        if self.decoder:
            yield from self.decoder.list_mistakes()
        yield from self.objective.list_mistakes()
        if self.direction < 0:
            explanation = "taking the cost itself for the fitness, which favours the worst"
            yield Mistake("cost-as-fitness", explanation, {"fitness": lambda f: f})
        if self._uses_cost_fitness:
            yield Mistake("other-fitness", "taking 1/f for the fitness", keys={"fitness": "1/f"})

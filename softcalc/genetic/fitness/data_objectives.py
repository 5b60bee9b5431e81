"""The objectives defined by a data table: knapsack, tour length and curve fitting."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar

import numpy as np

from softcalc.core.method import Mistake
from softcalc.document import inline
from softcalc.document.blocks import Cell, Table
from softcalc.document.inline import EquationChain, Inline, Math, Numeral, format_math, format_text
from softcalc.document.report_builder import build_label_cell, build_matrix_table
from softcalc.errors import InputError, format_count, truncate_text
from softcalc.genetic.encoding.chromosomes import Encoding, Gene
from softcalc.genetic.encoding.trees import Tree, evaluate_tree
from softcalc.genetic.fitness.objectives import (
    MAX_SUM_TERMS,
    Objective,
    build_objective_mistake,
    format_sum,
)
from softcalc.numeric.numbers import Array, Scalar, to_exact, to_floats
from softcalc.parsing.models import FieldParser, NonNegative, ProblemModel, Vector, define_key
from softcalc.parsing.notation import read_array, read_vector
from softcalc.parsing.yaml_tree import RawValue

# The error assigned to a tree whose output overflows.
MAX_ERROR = 1e100
MAX_TABLE_COLUMNS = 24


def _build_data_cells(rows: Iterable[Array]) -> list[list[Cell]]:
    return [list(map(build_label_cell, row)) for row in rows]


class KnapsackOptions(ProblemModel):
    """The keys of a `knapsack` objective."""

    aliases: ClassVar[dict[str, str]] = {"profits": "values"}

    weights: Vector = define_key("The weight of each item.", ...)
    values: Vector = define_key("The value of each item.", ...)
    capacity: NonNegative = define_key("The most that may be carried.", ...)


class KnapsackObjective(Objective):
    """The total value of the selected items, or 0 if their weight exceeds the capacity."""

    description = "the value in a knapsack"
    encodings = ("binary", "value")

    def __init__(self, raw: RawValue) -> None:
        options = KnapsackOptions.parse_tree(raw)
        weights, values = options.weights, options.values
        if len(weights) != len(values):
            message = f"has {len(values)} for {format_count(len(weights), 'weight')}."
            raise InputError(f"{message} Give a value for each.", "values")
        self.items, self.capacity = np.column_stack([weights, values]), options.capacity
        self.length, self.operand_count = len(self.items), self.items.size
        self._float_items = to_floats(self.items)
        # In floats 0.1 + 0.2 > 0.3, so an exactly full knapsack needs a tolerance.
        self._float_capacity = to_floats(self.capacity) * (1 + 1e-12)

    def _compute_totals(self, population: Array, is_exact: bool) -> Array:
        """Return two rows: each chromosome's total weight and its total value."""
        items = self.items if is_exact else self._float_items
        return (population @ items).T

    def evaluate(self, population: Array, is_exact: bool) -> Array:
        """Return the total value of each row that fits, and 0 for the others."""
        weight, value = self._compute_totals(population, is_exact)
        capacity = self.capacity if is_exact else self._float_capacity
        return value * (weight <= capacity)

    def explain(self, name: Math, chromosome: Array, value: Scalar) -> Inline:
        """Return the sum of the values, and the comparison of the weight with the capacity."""
        weights, values = (to_exact(chromosome)[:, None] * self.items)[chromosome != 0].T.tolist()
        weight_sum = inline.join_math([*format_sum(weights), sum(weights)], "=", True)
        if sum(weights) > self.capacity:
            reason = format_text("as it weighs ${} > {}$", weight_sum, self.capacity)
            return EquationChain((name, Numeral(value)), reason)
        reason = format_text("as it weighs ${} ≤ {}$", weight_sum, self.capacity)
        return EquationChain((name, *format_sum(values), Numeral(value)), reason)

    def describe(self) -> Inline:
        """Return the definition of f, with the capacity."""
        template = "$f$, the value of the items taken, or 0 if they weigh over {}"
        return format_text(template, self.capacity)

    def build_data_tables(self) -> list[Table]:
        """Return the table of weights and values."""
        rows, item_numbers = _build_data_cells(self.items.T), range(1, len(self.items) + 1)
        return [build_matrix_table(rows, ("weight", "value"), item_numbers, corner="item")]

    def suggest_alleles(self, length: int) -> Sequence[Gene]:
        """Return 0 and 1."""
        return list(to_exact([0, 1]))

    def list_mistakes(self) -> Iterator[Mistake]:
        """Yield the mistake of ignoring the capacity."""
        yield build_objective_mistake(
            "capacity-ignored",
            "counting the value of a knapsack that is too heavy",
            lambda population, is_exact: self._compute_totals(population, is_exact)[1],
        )


class TourObjective(Objective):
    """The length of a closed tour, given the matrix of distances."""

    description = "the length of a tour"
    encodings = ("permutation",)
    needs_numeric_genes = False

    def __init__(self, raw: RawValue) -> None:
        from softcalc.parsing.interchange.tsplib import read_distances

        self.distances = read_distances(raw)
        self.length = self.operand_count = len(self.distances)
        self._float_distances = to_floats(self.distances)

    def bind_encoding(self, encoding: Encoding) -> None:
        """Also take the city names from the alphabet of `encoding`."""
        super().bind_encoding(encoding)
        self.cities = encoding.build_matrix([encoding.alphabet])[0]

    def _get_edge_lengths(self, tours: Array, is_exact: bool) -> Array:
        indexes = np.searchsorted(self.cities, tours)
        distances = self.distances if is_exact else self._float_distances
        return distances[indexes, np.roll(indexes, -1, -1)]

    def evaluate(self, population: Array, is_exact: bool) -> Array:
        """Sum the edges of each tour, including the edge back to its first city."""
        return self._get_edge_lengths(population, is_exact).sum(axis=1)

    def explain(self, name: Math, chromosome: Array, value: Scalar) -> Inline:
        """Return the sum of the edge lengths."""
        edge_lengths = self._get_edge_lengths(chromosome, is_exact=True).tolist()
        return EquationChain((name, *format_sum(edge_lengths), Numeral(value)))

    def describe(self) -> Inline:
        """Return the definition of f."""
        return format_text("$f$, the length of the tour, back to its first city")

    def build_data_tables(self) -> list[Table]:
        """Return the table of distances, unless it is too wide."""
        if len(self.cities) > MAX_TABLE_COLUMNS:
            return []
        rows, cities = _build_data_cells(self.distances), self.cities.tolist()
        return [build_matrix_table(rows, cities, cities, corner="from, to")]

    def list_mistakes(self) -> Iterator[Mistake]:
        """Yield the mistake of omitting the closing edge."""
        yield build_objective_mistake(
            "tour-not-closed",
            "leaving out the way back to the first city",
            lambda tours, is_exact: self._get_edge_lengths(tours, is_exact)[:, :-1].sum(axis=1),
        )


def _parse_inputs(raw: RawValue) -> dict[str, Array]:
    if isinstance(raw, dict) and raw:
        return {str(name): read_vector(column) for name, column in raw.items()}
    table = read_array(raw)
    columns = table.reshape(len(table), -1).T
    if len(columns) == 1:
        return {"x": columns[0]}
    return {f"x{number}": column for number, column in enumerate(columns, 1)}


class FitOptions(ProblemModel):
    """The keys of a `fit` objective."""

    inputs: Annotated[dict[str, Array], FieldParser(_parse_inputs)] = define_key(
        "The values of x; a row of x1, x2... for each case; or a list under each name.", ...
    )
    targets: Vector = define_key("The wanted output in each case.", ...)


class FitObjective(Objective):
    """The sum of squared errors of a tree on the given cases."""

    description = "the error of a formula"
    encodings = ("tree",)
    needs_numeric_genes = False

    def __init__(self, raw: RawValue) -> None:
        options = FitOptions.parse_tree(raw)
        self.inputs, self.targets = options.inputs, options.targets
        for column in self.inputs.values():
            if len(column) != len(self.targets):
                message = f"has {len(self.targets)} for {format_count(len(column), 'input')}."
                raise InputError(f"{message} Give a target for each.", "targets")
        aliases = {"x": "x1", "y": "x2", "z": "x3"}
        aliased = {
            alias: self.inputs[name] for alias, name in aliases.items() if name in self.inputs
        }
        self._variables = aliased | self.inputs
        self.operand_count = 10 * len(self.targets)
        self._float_data = to_floats((self._variables, self.targets))
        # Most trees of a generation also occur in the previous one.
        self._get_error = functools.lru_cache(maxsize=10_000)(self._compute_error)

    def _compute_error(self, tree: Tree, is_exact: bool) -> Scalar:
        variables, targets = (self._variables, self.targets) if is_exact else self._float_data
        try:
            residuals = evaluate_tree(tree, variables) - targets
            return min((residuals * residuals).sum(), MAX_ERROR)
        except ArithmeticError:
            return MAX_ERROR
        except InputError as error:
            raise InputError(f"in `{truncate_text(tree)}`, {error.message}", "population") from None

    def evaluate(self, population: Array, is_exact: bool) -> Array:
        """Return the squared error of each tree, capped at MAX_ERROR."""
        errors = [self._get_error(tree, is_exact) for tree in population[:, 0]]
        return np.array(errors, object if is_exact else float)

    def explain(self, name: Math, chromosome: Array, value: Scalar) -> Inline:
        """Return the sum of the squared residuals."""
        if value >= MAX_ERROR:
            return format_text("${} = {}$, the most that an error counts for", name, value)
        first_cases = {key: column[: MAX_SUM_TERMS + 1] for key, column in self._variables.items()}
        cases = zip(evaluate_tree(chromosome[0], first_cases), self.targets, strict=False)
        squares = [format_math("({} - {})^2", y, inline.format_signed(t)) for y, t in cases]
        return EquationChain((name, *(format_sum(squares) or squares), Numeral(value)))

    def describe(self) -> Inline:
        """Return the definition of f."""
        return format_text(
            "$f = Σ(y - t)^2$ for a tree's outputs $y$, where a division by 0 gives 1"
        )

    def build_data_tables(self) -> list[Table]:
        """Return the table of cases, unless it is too wide."""
        if len(self.targets) > MAX_TABLE_COLUMNS:
            return []
        rows = _build_data_cells([*self.inputs.values(), self.targets])
        case_numbers = range(1, len(self.targets) + 1)
        return [build_matrix_table(rows, (*self.inputs, "t"), case_numbers, corner="case")]

    def suggest_alleles(self, length: int) -> Sequence[Gene]:
        """Return the input names, which are the default terminals."""
        return list(self.inputs)

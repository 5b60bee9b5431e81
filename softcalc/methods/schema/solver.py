"""Schemata: order, defining length, and the copies that the schema theorem expects."""

from dataclasses import replace

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count, truncate_text
from softcalc.genetic.fitness.evaluator import Evaluator
from softcalc.immutable import immutable
from softcalc.methods.schema import counting, quantities
from softcalc.methods.schema.model import SchemaProblem
from softcalc.numeric.numbers import ZERO, Array, Value, to_exact


@immutable
class SchemaState:
    """Each string's fitness, if known, and the evaluator that computed it, if it is not listed."""

    fitness: Array | None = None
    evaluator: Evaluator | None = None


def solve(problem: SchemaProblem, recorder: Recorder) -> SchemaState:
    """Record a step for each schema."""
    record = recorder.record_value
    space = counting.record_counts(problem, recorder)
    if not problem.resolved_schemata:
        if space is None:
            message = 'is needed, as ["1**0*"]; or give a `length` to count the schemata.'
            raise InputError(message, "schemata")
        problem.mark_unused("population", "It needs `schemata`. To count, use `population_size`.")
        return SchemaState()
    strings = _build_character_matrix(problem)
    _validate_schemata(problem, strings)
    state = _resolve_fitness(problem, recorder)
    fitness = state.fitness
    mean = None if fitness is None else record(quantities.MEAN, fitness)
    survival_quantity, pc, pm = _resolve_survival(problem, recorder, fitness is not None)
    matches_quantity = quantities.define_matches(strings)
    recorder.keep_exact()
    for schema in problem.resolved_schemata:
        recorder.start_step()
        record(quantities.SCHEMA, schema)
        order = to_exact(record(quantities.ORDER, schema))
        delta = to_exact(record(quantities.DEFINING_LENGTH, schema))
        if space:
            record(counting.INSTANCE_COUNT, *space, order)
        matches = record(matches_quantity, schema, strings)
        # Avoid dividing by L - 1 = 0. A single gene has δ = 0, so any length gives the same result.
        length = to_exact(max(len(schema), 2))
        survival = record(survival_quantity, pc, delta, length, pm, order)
        if fitness is None:
            record(quantities.TRIVIAL_EXPECTED_COPIES, None)
        elif not len(matches):
            record(quantities.NULL_SCHEMA_MEAN, recorder.get_missing_value())
            record(quantities.TRIVIAL_EXPECTED_COPIES, ZERO)
        else:
            schema_mean = record(quantities.SCHEMA_MEAN, fitness[matches - 1])
            record(quantities.EXPECTED_COPIES, to_exact(len(matches)), schema_mean, mean, survival)
    return state


def _resolve_survival(
    problem: SchemaProblem, recorder: Recorder, has_fitness: bool
) -> tuple[Quantity, Value, Value]:
    """Return the survival's quantity, p_c and p_m. It is optional if no result depends on it."""
    if not (has_fitness or problem.has_probabilities):
        return replace(quantities.SURVIVAL, is_optional=True), ZERO, ZERO
    return (
        quantities.SURVIVAL,
        recorder.resolve_key(problem, "crossover_probability", meaning="no crossover"),
        recorder.resolve_key(problem, "mutation_probability", meaning="no mutation"),
    )


def _build_character_matrix(problem: SchemaProblem) -> Array | None:
    """Return the population with each gene as text, or None if there is no population."""
    if problem.population is None:
        if problem.maximize is not None or problem.minimize is not None:
            raise InputError("is needed with `maximize` or `minimize`. List it.", "population")
        return None
    encoding, _, chromosomes, *_ = problem.initial
    if chromosomes is None or encoding.name == "tree":
        raise InputError("must list strings, as [01101, 11000].", "population")
    return np.array([list(map(str, row)) for row in encoding.split_cells(chromosomes)])


def _validate_schemata(problem: SchemaProblem, strings: Array | None) -> None:
    for schema in problem.resolved_schemata:
        invalid_genes = set(schema) - set("01*")
        if problem.encoding in (None, "binary") and problem.alphabet == 2 and invalid_genes:
            message = f"`{truncate_text(schema)}` has `{min(invalid_genes)}`. Use 0, 1 and *"
            raise InputError(f"{message}; or add `encoding: value`.", "schemata")
        if strings is not None and len(schema) != strings.shape[1]:
            raise InputError(
                f"`{truncate_text(schema)}` has {format_count(len(schema), 'position')}, but the "
                f"strings have {strings.shape[1]}. Make them agree.",
                "schemata",
            )


def _resolve_fitness(problem: SchemaProblem, recorder: Recorder) -> SchemaState:
    """Take the listed fitness values, or else evaluate the objective if there is one."""
    has_population = problem.population is not None
    has_objective = has_population and problem.initial.objective is not None
    if not has_objective:
        problem.mark_unused("decode")
    if isinstance(problem.fitness, np.ndarray):
        if not has_population or has_objective or len(problem.fitness) != problem.initial.size:
            message = "as a list, needs a `population`, a number for each string, and no objective."
            raise InputError(message, "fitness")
        _validate_fitness(problem.fitness, advice="Shift it.")
        return SchemaState(problem.fitness)
    if has_objective:
        evaluator = Evaluator(problem, recorder)
        evaluator.require_fitness()
        objective = evaluator.record_objective(np.asarray(problem.initial.chromosomes))
        fitness = evaluator.record_fitness(objective)
        _validate_fitness(fitness, advice="Shift it, as by `fitness: f + 10`.")
        return SchemaState(fitness, evaluator)
    problem.mark_unused("fitness", "A formula in f needs `maximize` or `minimize`. Add one.")
    if has_population:
        recorder.add_note("The expected copies need `maximize`, `minimize` or a `fitness` list.")
    return SchemaState()


def _validate_fitness(fitness: Array | None, advice: str) -> None:
    if fitness is None or fitness.min() < 0 or not fitness.any():
        raise InputError(
            "must be 0 or more for every string, and not 0 for all, as the schema theorem "
            f"assumes roulette-wheel selection. {advice}",
            "fitness",
        )

"""The Hopfield network: patterns are stored by outer products and recalled as the energy falls."""

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.hopfield.model import HopfieldProblem
from softcalc.methods.hopfield.network import KNOWN_ENERGY, HopfieldNetwork, RecallResult
from softcalc.neural.associative import encoding, storage
from softcalc.neural.associative.recall import (
    recall_probes,
    recall_without_steps,
    resolve_recall_keys,
)
from softcalc.neural.patterns.model import mark_target_encoding_unused
from softcalc.neural.patterns.pattern_set import to_integers
from softcalc.neural.training import CONVERGED
from softcalc.neural.units import broadcast_bias
from softcalc.numeric.numbers import Array

FINAL_STATES = Quantity("state", "s", value_type=DISCRETE)
PROBE_ENERGY = Quantity("probe_energy", "E_0", is_optional=True)
TEST_STATES = Quantity("test", '"test"', value_type=DISCRETE)


@immutable
class HopfieldState:
    """The network and each probe's result.

    `stored` holds the patterns as unit states, and `factors` the vectors whose outer products were
    summed. Either is None if the problem has no patterns, or states its weights, respectively.
    """

    network: HopfieldNetwork
    stored: Array | None
    factors: Array | None
    results: list[RecallResult]


def solve(problem: HopfieldProblem, recorder: Recorder) -> HopfieldState:
    """Record the weights, then recall from each probe, or by default from each stored pattern."""
    recorder.keep_exact()
    stored = _load_patterns(problem, recorder)
    factors, weights = _record_weights(problem, recorder, stored)
    unit_count = len(weights.matrix)
    off_state = _resolve_off_state(problem, recorder, stored, unit_count)
    probes = encoding.convert_probes(problem, recorder, "probe", "inputs", stored, off_state)
    tests = encoding.convert_probes(problem, recorder, "test", "inputs", stored, off_state)
    mark_target_encoding_unused(problem)
    network = _build_network(problem, recorder, weights, off_state)
    if stored is not None:
        stored = encoding.to_states(stored, off_state)
    if probes is None:
        probes = stored
    assert probes is not None

    if problem.iterations:
        recorder.expect_steps(len(probes) * problem.iterations, "iterations")
    else:
        recorder.expect_steps(len(probes) * unit_count, "probe")
    energies = [network.compute_energy(probe, probe) for probe in probes]
    recorder.record_value(PROBE_ENERGY, energies if len(probes) > 1 else energies[0])
    results = recall_probes(network.recall, recorder, list(probes))

    recorder.start_answer()
    _record_results(network, recorder, results)
    if tests is not None:
        test_results = recall_without_steps(network.recall, problem, list(tests))
        recorder.record_value(TEST_STATES, [result.states for result in test_results])
    return HopfieldState(network, stored, factors, results)


def _load_patterns(problem: HopfieldProblem, recorder: Recorder) -> Array | None:
    """Return the patterns to store, or None if `weights` and `probe` replace them."""
    if problem.data and problem.inputs:
        raise InputError("cannot be used with `inputs`. Remove one of them.", "data")
    if problem.data:
        dataset = problem.load_dataset()
        for note in dataset.notes:
            recorder.add_note(note)
        rows = to_integers(dataset.inputs)
        encoding.validate_two_valued(rows, "data")
        return rows
    patterns = encoding.load_rows(problem, recorder, "inputs", "inputs")
    encoding.validate_two_valued(patterns, "inputs")
    if patterns is None and problem.weights is None:
        message = "is needed: the patterns to store. Or give `weights` and a `probe`."
        raise InputError(message, "inputs")
    if patterns is None and problem.probe is None:
        raise InputError("is needed: the state to start from, as [1 -1 1].", "probe")
    return patterns


def _record_weights(
    problem: HopfieldProblem, recorder: Recorder, stored: Array | None
) -> tuple[Array | None, storage.MemoryWeights]:
    """Return the factors of the outer products, if they are computed, and the weights."""
    if problem.weights is not None:
        matrix = storage.load_stated_weights(problem)
        _validate_stated_weights(matrix, stored, recorder)
        if problem.is_stated("diagonal") and problem.diagonal == "zero":
            np.fill_diagonal(matrix, 0)
        is_stated = not problem.is_stated("diagonal")
        return None, storage.record_weights(problem, recorder, matrix, is_stated)
    assert stored is not None
    factors = storage.encode_for_storage(stored, problem, recorder)
    matrix = storage.sum_outer_products(factors, factors)
    if recorder.resolve_key(problem, "diagonal", meaning="no unit has a self-connection") == "zero":
        np.fill_diagonal(matrix, 0)
    return factors, storage.record_weights(problem, recorder, matrix, is_stated=False)


def _validate_stated_weights(matrix: Array, stored: Array | None, recorder: Recorder) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        message = "is {} × {}, but must be square: one row and column per unit.".format(
            *matrix.shape
        )
        raise InputError(message, "weights")
    encoding.validate_width(stored, len(matrix), "inputs")
    if (matrix != matrix.T).any():
        recorder.add_note(
            "The weights are not symmetric, so the energy need not fall at each step."
        )


def _resolve_off_state(
    problem: HopfieldProblem, recorder: Recorder, stored: Array | None, unit_count: int
) -> int:
    """Infer the off state from the patterns and probes, and validate the probes' widths."""
    probes = encoding.load_rows(problem, recorder, "probe", "inputs")
    tests = encoding.load_rows(problem, recorder, "test", "inputs")
    off_state = encoding.infer_off_state(problem, "inputs", stored, probes, tests)
    encoding.record_encoding(problem, recorder, off_state)
    encoding.validate_width(probes, unit_count, "probe")
    encoding.validate_width(tests, unit_count, "test")
    return off_state


def _build_network(
    problem: HopfieldProblem, recorder: Recorder, weights: storage.MemoryWeights, off_state: int
) -> HopfieldNetwork:
    resolve_recall_keys(problem, recorder)
    recorder.resolve_key(
        problem,
        "external_input",
        meaning="the probe is not added to the net input",
        is_neutral=True,
    )
    unit_count = len(weights.matrix)
    thresholds = broadcast_bias(to_integers(problem.threshold), unit_count, "threshold")
    assert thresholds is not None
    order = _resolve_order(problem, recorder, unit_count)
    return HopfieldNetwork(problem, weights, thresholds, off_state, order)


def _resolve_order(problem: HopfieldProblem, recorder: Recorder, unit_count: int) -> list[int]:
    update = recorder.resolve_key(problem, "update", meaning="one unit is updated at a time")
    if update == "synchronous":
        problem.mark_unused("order", "It applies only to `update: asynchronous`.")
        return []
    order = recorder.resolve_key(
        problem,
        "order",
        list(range(1, unit_count + 1)),
        meaning="the units are updated in numerical order",
    )
    if not all(1 <= number <= unit_count for number in order):
        raise InputError(f"needs the units' numbers, from 1 to {unit_count}.", "order")
    if len(set(order)) < unit_count:
        recorder.add_note("`order` leaves some units out, and these never change.")
    return order


def _record_results(
    network: HopfieldNetwork, recorder: Recorder, results: list[RecallResult]
) -> None:
    """Record the final states and energies: as lists, unless there is a single probe."""
    if len(results) == 1:
        (result,) = results
        result.states = recorder.record_value(FINAL_STATES, result.states)
        recorder.record_value(KNOWN_ENERGY, network.compute_energy(result.states, result.probe))
    else:
        recorded = recorder.record_value(FINAL_STATES, [result.states for result in results])
        for result, states in zip(results, recorded, strict=True):
            result.states = states
        energies = [network.compute_energy(result.states, result.probe) for result in results]
        recorder.record_value(KNOWN_ENERGY, energies)
    recorder.record_value(CONVERGED, all(result.has_converged for result in results))

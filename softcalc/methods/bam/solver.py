"""Bidirectional associative memory: pairs are stored by outer products and recalled by passes."""

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.bam.model import BamProblem
from softcalc.methods.bam.network import (
    LAYERS,
    X_LAYER,
    Y_LAYER,
    BamNetwork,
    Probe,
    RecallResult,
    get_other_layer,
)
from softcalc.neural.associative import encoding, storage
from softcalc.neural.associative.recall import (
    recall_probes,
    recall_without_steps,
    resolve_recall_keys,
)
from softcalc.numeric.numbers import Array

# The key that holds each layer's stored patterns.
PATTERN_KEYS = ("inputs", "targets")
LAYER_BY_PROBE_KEY = {"probe": X_LAYER, "probe_output": Y_LAYER, "test": X_LAYER}
OUTPUTS = Quantity("outputs", "y", value_type=DISCRETE)
TEST_OUTPUTS = Quantity("test", '"test"', value_type=DISCRETE)


@immutable
class BamState:
    """The network and each probe's result.

    By layer, `stored` holds the patterns as unit states, and `factors` the vectors whose outer
    products were summed. Either is empty if the problem has no pairs, or states its weights,
    respectively.
    """

    network: BamNetwork
    stored: dict[int, Array]
    factors: dict[int, Array]
    results: list[RecallResult]


def solve(problem: BamProblem, recorder: Recorder) -> BamState:
    """Record the weights, then recall from each probe, or by default from each stored input."""
    recorder.keep_exact()
    pairs = _load_pairs(problem, recorder)
    factors, weights = _record_weights(problem, recorder, pairs)
    off_states = _resolve_off_states(problem, recorder, pairs, weights.matrix)
    probes = _load_probes(problem, recorder, "probe", pairs, off_states)
    output_probes = _load_probes(problem, recorder, "probe_output", pairs, off_states)
    probes = _combine_probes(problem, probes, output_probes)
    tests = _load_probes(problem, recorder, "test", pairs, off_states)
    resolve_recall_keys(problem, recorder)
    stored = {layer: encoding.to_states(rows, off_states[layer]) for layer, rows in pairs.items()}
    if not probes:
        probes = [Probe(X_LAYER, x) for x in stored[X_LAYER]]

    network = BamNetwork(problem, weights, off_states)
    results = recall_probes(network.recall, recorder, probes)

    recorder.start_answer()
    recorder.record_value(OUTPUTS, [result.output for result in results])
    if tests:
        test_results = recall_without_steps(network.recall, problem, tests)
        recorder.record_value(TEST_OUTPUTS, [result.output for result in test_results])
    return BamState(network, stored, factors, results)


def _combine_probes(
    problem: BamProblem, x_probes: list[Probe], y_probes: list[Probe]
) -> list[Probe]:
    """Return the probes of both layers in sequence or, with `simultaneous`, paired in order."""
    if not (x_probes and y_probes and problem.simultaneous):
        return x_probes + y_probes
    if len(x_probes) != len(y_probes):
        raise InputError(
            f"has {format_count(len(y_probes), 'pattern')}, but `probe` has {len(x_probes)}. "
            "With `simultaneous`, give one for each.",
            "probe_output",
        )
    return [x._replace(other_states=y.states) for x, y in zip(x_probes, y_probes, strict=True)]


def _load_pairs(problem: BamProblem, recorder: Recorder) -> dict[int, Array]:
    """Return the unconverted patterns by layer; none if `weights` and a probe replace them."""
    x, y = (encoding.load_rows(problem, recorder, key, key) for key in PATTERN_KEYS)
    if x is None and y is None and problem.weights is not None:
        if not (problem.probe or problem.probe_output):
            raise InputError("is needed: the pattern to start from, as [1 -1 1].", "probe")
        return {}
    if x is None or y is None:
        raise InputError(
            "is needed: `inputs` and `targets` are the pairs to store. Or give only `weights`.",
            "inputs" if x is None else "targets",
        )
    y = _orient_targets(problem, y, len(x))
    encoding.validate_two_valued(x, "inputs")
    encoding.validate_two_valued(y, "targets")
    return {X_LAYER: x, Y_LAYER: y}


def _orient_targets(problem: BamProblem, targets: Array, input_count: int) -> Array:
    """Return a row of `targets` per input, reading a single vector as one value for each."""
    is_pixel_grid = problem.targets and problem.targets.grid
    if targets.shape == (1, input_count) and not is_pixel_grid:
        return targets.T
    if len(targets) != input_count:
        patterns, inputs = format_count(len(targets), "pattern"), format_count(input_count, "input")
        raise InputError(f"has {patterns} for {inputs}. Give a row for each.", "targets")
    return targets


def _record_weights(
    problem: BamProblem, recorder: Recorder, pairs: dict[int, Array]
) -> tuple[dict[int, Array], storage.MemoryWeights]:
    """Return the factors of the outer products, if they are computed, and the weights."""
    if problem.weights is not None:
        matrix = storage.load_stated_weights(problem)
        return {}, storage.record_weights(problem, recorder, matrix, is_stated=True)
    factors = {
        layer: storage.encode_for_storage(rows, problem, recorder) for layer, rows in pairs.items()
    }
    matrix = storage.sum_outer_products(factors[X_LAYER], factors[Y_LAYER])
    return factors, storage.record_weights(problem, recorder, matrix, is_stated=False)


def _resolve_off_states(
    problem: BamProblem, recorder: Recorder, pairs: dict[int, Array], weights: Array
) -> list[int]:
    """Infer each layer's off state from its patterns and probes, and validate their widths."""
    pattern_sets = [[pairs.get(layer)] for layer in LAYERS]
    for key, layer in LAYER_BY_PROBE_KEY.items():
        probes = encoding.load_rows(problem, recorder, key, PATTERN_KEYS[layer])
        encoding.validate_width(probes, weights.shape[layer], key)
        pattern_sets[layer].append(probes)
    off_states = []
    for layer, key in enumerate(PATTERN_KEYS):
        encoding.validate_width(pairs.get(layer), weights.shape[layer], key)
        evidence = pattern_sets[layer]
        if all(rows is None or (rows == 1).all() for rows in evidence):
            # Patterns of ones fit either encoding, so the other layer decides.
            evidence = pattern_sets[get_other_layer(layer)]
        off_states.append(encoding.infer_off_state(problem, key, *evidence))
    encoding.record_encoding(problem, recorder, *off_states)
    return off_states


def _load_probes(
    problem: BamProblem,
    recorder: Recorder,
    key: str,
    pairs: dict[int, Array],
    off_states: list[int],
) -> list[Probe]:
    """Return the probes of `key`, converted to their layer's states."""
    layer = LAYER_BY_PROBE_KEY[key]
    rows = encoding.convert_probes(
        problem, recorder, key, PATTERN_KEYS[layer], pairs.get(layer), off_states[layer]
    )
    if rows is None:
        return []
    return [Probe(layer, states) for states in rows]

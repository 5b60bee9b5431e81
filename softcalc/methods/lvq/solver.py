"""Learning vector quantization: a winner of the wrong class moves away from the input."""

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document.inline import format_yaml_value
from softcalc.errors import InputError, truncate_text
from softcalc.methods.lvq.codebook import initialize_codebook
from softcalc.methods.lvq.model import LvqProblem
from softcalc.neural.classification import record_confusions
from softcalc.neural.competitive.training import (
    ClassLabel,
    CompetitiveState,
    Neighborhood,
    build_winner_only_factors,
    record_answer,
    train_network,
)
from softcalc.neural.patterns.loading import load_patterns
from softcalc.neural.patterns.pattern_set import Patterns, ensure_exact
from softcalc.neural.training import Training
from softcalc.numeric.array_loops import trace_as_call
from softcalc.numeric.numbers import Array, Value, to_floats

TARGET_CLASS = Quantity("t", "t", value_type=DISCRETE, is_given=True)


def solve(problem: LvqProblem, recorder: Recorder) -> CompetitiveState:
    """Train the codebook on the patterns not copied into it; record each step and the answer."""
    patterns = load_patterns(problem, recorder, encodes_targets=False)
    pattern_classes = _list_pattern_classes(patterns, "target" if problem.data else "targets")
    codebook = initialize_codebook(problem, recorder, patterns, pattern_classes)
    state = CompetitiveState(
        problem,
        patterns,
        codebook.weights,
        unit_classes=codebook.classes,
        pattern_classes=pattern_classes,
    )
    _report_missing_class(state, recorder)
    indexes = np.delete(np.arange(len(patterns)), codebook.pattern_indexes)
    # Targets must be numeric but a class may be a name, so each target is the pattern's index.
    training_patterns = Patterns(patterns.inputs[indexes], indexes, numbers=(indexes + 1).tolist())
    get_winner_factors = build_winner_only_factors(state.unit_count)

    @trace_as_call
    def get_pattern_class(pattern_index: Value) -> ClassLabel:
        """Return the class of the pattern at `pattern_index`."""
        return pattern_classes[int(pattern_index)]

    @trace_as_call
    def get_direction(winner_index: int, target_class: ClassLabel) -> int:
        """Return 1 if the winner has the class `target_class`, and otherwise -1."""
        return 1 if target_class == codebook.classes[winner_index] else -1

    def compute_factors(winner_index: int, pattern_index: Value, radius: Value) -> Array:
        """Move the winner towards an input of its own class, and away from any other."""
        target_class = recorder.record_value(TARGET_CLASS, get_pattern_class(pattern_index))
        return get_winner_factors(winner_index, get_direction(winner_index, target_class))

    training = Training(problem, recorder, training_patterns)
    train_network(state, training, Neighborhood(compute_factors))
    _report_divergence(state, recorder)
    record_answer(state, recorder)
    if problem.data and state.final_weights is not None:
        _record_confusions(state, state.final_weights, recorder)
    return state


def _record_confusions(state: CompetitiveState, weights: Array, recorder: Recorder) -> None:
    inputs, _ = state.patterns.get_arrays(recorder)
    actual = list(map(format_yaml_value, state.pattern_classes))
    predicted = list(map(format_yaml_value, state.classify(inputs, weights)))
    record_confusions(recorder, actual, predicted, list(dict.fromkeys(actual + predicted)))


def _list_pattern_classes(patterns: Patterns, error_key: str) -> list[ClassLabel]:
    if patterns.labels:
        return list(patterns.labels)
    assert patterns.targets is not None
    if patterns.targets.ndim > 1:
        raise InputError("needs one class for each pattern, a number or a name.", error_key)
    return list(ensure_exact(patterns.targets))


def _report_missing_class(state: CompetitiveState, recorder: Recorder) -> None:
    """Add a note for the first pattern class that no unit has."""
    unit_classes = set(state.unit_classes)
    for label in state.pattern_classes:
        if label not in unit_classes:
            recorder.add_note(
                f"No unit has the class {truncate_text(label)}, so it is never the output."
            )
            return


def _report_divergence(state: CompetitiveState, recorder: Recorder) -> None:
    """Add a note if a unit ends further outside the initial bounding box than that box is wide.

    The box holds the inputs and the initial weights. At a rate of at most 1, attraction never
    takes a unit out of it, and a single repulsion takes it at most one box width out. A unit that
    wins no pattern has stopped moving, so it is not reported as divergence.
    """
    if state.final_weights is None or state.problem.normalize:
        return
    inputs = state.patterns.float_inputs
    weights = to_floats(state.final_weights)
    points = np.vstack([inputs, to_floats(state.initial_weights)])
    low, high = points.min(axis=0), points.max(axis=0)
    distances_outside = np.maximum(low - weights, weights - high).max(axis=1)
    outliers = (np.flatnonzero(distances_outside > (high - low).max()) + 1).tolist()
    if not outliers:
        return
    winners = set(state.find_winners(inputs, weights))
    diverging_units = [unit for unit in outliers if unit in winners]
    advice = "Try other start `weights`, more units for each class, or a smaller `rate`."
    if diverging_units:
        recorder.add_note(
            f"The run diverges: unit {diverging_units[0]} ends far outside the range of "
            f"the inputs, so the final weights do not represent the classes. {advice}"
        )
    else:
        recorder.add_note(
            f"Unit {outliers[0]} ends far outside the range of the inputs, and wins no "
            f"pattern. {advice}"
        )

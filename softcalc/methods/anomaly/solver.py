"""The `anomaly` solver: fit a detector, score each point, and compare with the threshold."""

from dataclasses import replace

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.immutable import immutable
from softcalc.methods.anomaly.context import Context, get_values
from softcalc.methods.anomaly.fences import fit_fences
from softcalc.methods.anomaly.model import AnomalyProblem
from softcalc.methods.anomaly.moments import fit_gaussian, fit_mahalanobis, fit_z_score
from softcalc.methods.anomaly.point_list_type import build_point_list_type
from softcalc.methods.anomaly.proximity import fit_knn, fit_lof
from softcalc.methods.anomaly.reconstruction import fit_reconstruction
from softcalc.numeric.numbers import ZERO, Array, Value, to_floats
from softcalc.points.loading import MAX_EXACT_DATA_SIZE, PointSet, load_points

DEFAULT_Z_THRESHOLD = 3
# A score this close to the threshold, relatively, equals it and is not an outlier.
THRESHOLD_TOLERANCE = 1e-10
_DETECTORS = {
    "z-score": fit_z_score,
    "iqr": fit_fences,
    "gaussian": fit_gaussian,
    "mahalanobis": fit_mahalanobis,
    "knn": fit_knn,
    "lof": fit_lof,
    "reconstruction": fit_reconstruction,
}


@immutable
class AnomalyState:
    """The points, and the score that an outlier passes, if there is one."""

    context: Context
    threshold: Value | None


def compute_severities(scores: Value, detector: str) -> Value:
    """Convert scores to floats that are larger for a more anomalous point."""
    floats = np.asarray(scores, dtype=float)
    return -floats if detector == "gaussian" else abs(floats)


def find_outliers(scores: Array, threshold: Value, detector: str) -> tuple[int, ...]:
    """Return the numbers, from 1, of the points whose scores pass `threshold`."""
    limit = compute_severities(threshold, detector)
    is_outlier = compute_severities(scores, detector) > limit + THRESHOLD_TOLERANCE * abs(limit)
    return tuple((np.flatnonzero(is_outlier) + 1).tolist())


POINT = Quantity("x", "x", is_given=True)
SCORES = Quantity("scores", '"score"')
NO_OUTLIERS = Quantity(
    "outliers", '"outliers"', null_reason="`outliers` is null, as there is no `threshold`."
)


def solve(problem: AnomalyProblem, recorder: Recorder) -> AnomalyState:
    """Record the detector's statistics, a step per scored point, the scores and the outliers."""
    detector = recorder.resolve_key(problem, "detector", meaning="points are scored by z-score")
    context = _load_context(problem, recorder)
    record_score = _DETECTORS[detector](context)
    names = context.scored.names
    scores = []
    for index, x in enumerate(get_values(context.scored)):
        recorder.start_step({"name": names[index]} if names else {})
        recorder.record_value(POINT, x)
        scores.append(record_score(index))
    recorder.start_answer()
    recorded_scores = recorder.record_value(
        SCORES, np.array(scores, dtype=context.inputs.rows.dtype)
    )
    threshold = _resolve_threshold(problem, recorder)
    if threshold is None:
        recorder.record_value(NO_OUTLIERS, None)
    else:
        list_type = build_point_list_type(context.scored)
        outliers = Quantity("outliers", '"outliers"', find_outliers, value_type=list_type)
        recorder.record_value(outliers, recorded_scores, threshold, detector)
    return AnomalyState(context, threshold)


def _load_context(problem: AnomalyProblem, recorder: Recorder) -> Context:
    """Load the points: all in Fractions if they are few, and otherwise all in floats."""
    inputs = load_points(problem, recorder)
    test = None if problem.detector == "reconstruction" else problem.test
    size = inputs.rows.size + (test.values.size if test else 0)
    if recorder.is_exact and size > MAX_EXACT_DATA_SIZE:
        recorder.switch_to_floats()
        inputs = replace(inputs, rows=to_floats(inputs.rows))
    scored = PointSet(inputs.convert_points(test, "test"), test.names) if test else inputs
    recorder.keep_exact()
    return Context(problem, recorder, inputs, scored)


def _resolve_threshold(problem: AnomalyProblem, recorder: Recorder) -> Value | None:
    """Return the threshold of the scores. For `iqr`, the key has already set the fences."""
    if problem.detector == "iqr":
        return ZERO
    if problem.detector == "z-score":
        meaning = "an outlier has $|z| > {}$"
        return recorder.resolve_key(problem, "threshold", DEFAULT_Z_THRESHOLD, meaning)
    return problem.threshold

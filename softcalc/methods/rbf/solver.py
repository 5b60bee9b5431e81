"""A Gaussian radial basis function network (Haykin, Neural Networks, 2nd edition, chapter 5)."""

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.methods.rbf.model import RbfProblem
from softcalc.numeric.distances import compute_squared_distance
from softcalc.numeric.functions import dot, exp
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.points.loading import PointSet, load_points, select_arithmetic

# A fitted value this small, relative to the weights, is rounding error.
NOISE_TOLERANCE = 1e-13


@immutable
class RbfState:
    """The points and centers and, if the weights were fitted, the targets and the design matrix."""

    points: PointSet
    centers: Array
    targets: Array | None = None
    design_matrix: Array | None = None


def compute_unit_gaussian(squared_distance: Value) -> Value:
    """Return exp(-d²), the activation when no width is given."""
    return exp(-squared_distance)


def compute_gaussian(squared_distance: Value, sigma: Value) -> Value:
    """Return exp(-d²/2σ²)."""
    return exp(-squared_distance / (2 * sigma**2))


def compute_output(phi: Array, w: Array, b: Value) -> Value:
    """Return b + Σw·φ. In floating point, a result that is only rounding error is 0."""
    y = b + dot(w, phi)
    if isinstance(y, float) and abs(y) <= NOISE_TOLERANCE * (abs(b) + dot(abs(w), phi)):
        return 0.0
    return y


def fit_parameters(design_matrix: Array, targets: Array) -> Array:
    """Return the least-squares parameters, of minimum norm if they are not unique."""
    parameters = np.linalg.lstsq(to_floats(design_matrix), to_floats(targets), rcond=None)[0]
    return np.where(abs(parameters) <= NOISE_TOLERANCE * abs(parameters).max(), 0, parameters)


INPUT = Quantity("x", "x", is_given=True)
TARGET = Quantity("t", "t", is_given=True)
SQUARED_DISTANCES = Quantity("squared_distances", "d^2", compute_squared_distance, "x c")
UNIT_ACTIVATIONS = Quantity("activations", "φ", compute_unit_gaussian, "d^2")
ACTIVATIONS = Quantity("activations", "φ", compute_gaussian, "d^2 σ")
OUTPUT = Quantity("y", "y", compute_output, "φ w b")
GIVEN_WEIGHTS = Quantity("weights", "w", is_given=True)
GIVEN_BIAS = Quantity("bias", "b", is_given=True)
WEIGHTS = Quantity("weights", "w")
BIAS = Quantity("bias", "b", null_reason="`bias` is null where there is no bias.")
OUTPUTS = Quantity("outputs", "y")
TEST_OUTPUTS = Quantity("test", "y_test")


class _Network:
    """The hidden layer, whose values pass through the recorder."""

    def __init__(self, problem: RbfProblem, recorder: Recorder, centers: Array) -> None:
        self.recorder = recorder
        self.centers = centers
        self.sigma = recorder.resolve_key(problem, "sigma", meaning="each unit gives exp(−d²)")
        if self.sigma is not None:
            self.sigma = _validate_sigma(self.sigma, len(centers))
            if not centers.dtype.hasobject:
                self.sigma = to_floats(self.sigma)

    def record_activations(self, x: Array) -> Array:
        """Record the squared distance to each center, and each unit's activation."""
        squared_distances = self.recorder.record_value(SQUARED_DISTANCES, x, self.centers)
        if self.sigma is None:
            return self.recorder.record_value(UNIT_ACTIVATIONS, squared_distances)
        return self.recorder.record_value(ACTIVATIONS, squared_distances, self.sigma)

    def compute_activations(self, rows: Array) -> Array:
        """Return a row of activations per point, rounded as in the steps but not recorded."""
        self.recorder.pause_recording()
        activations = np.array([self.record_activations(x) for x in rows])
        self.recorder.start_answer()
        return activations


def solve(problem: RbfProblem, recorder: Recorder) -> RbfState:
    """Record a step per point, and then the weights, the bias and the outputs."""
    points, centers = _load_points_and_centers(problem, recorder)
    network = _Network(problem, recorder, centers)
    targets = _load_targets(problem, points)
    w, b = problem.weights, None
    if targets is not None:
        # Each step's output needs the weights, which need every step's activations.
        design_matrix = _build_design_matrix(problem, network.compute_activations(points.rows))
        w, b = _split_parameters(fit_parameters(design_matrix, targets), len(centers))
    elif w is not None:
        b = recorder.resolve_key(problem, "bias", meaning="the bias is 0")
        if not centers.dtype.hasobject:
            w = to_floats(w)
    activations, outputs = [], []
    for index, x in enumerate(points.rows):
        recorder.start_step()
        activations.append(network.record_activations(recorder.record_value(INPUT, x)))
        if targets is not None:
            recorder.record_value(TARGET, targets[index])
        if w is not None:
            outputs.append(recorder.record_value(OUTPUT, activations[-1], w, b or 0))
    recorder.start_answer()
    if w is None:
        recorder.record_value(Quantity("activations", "φ"), np.array(activations))
        return RbfState(points, centers)
    state = RbfState(points, centers)
    if targets is None:
        recorder.record_value(GIVEN_WEIGHTS, w)
        recorder.record_value(GIVEN_BIAS, b)
    else:
        design_matrix = _build_design_matrix(problem, np.array(activations))
        state = RbfState(points, centers, targets, design_matrix)
        w, b = _record_fit(problem, recorder, design_matrix, targets, len(centers))
    recorder.record_value(OUTPUTS, np.array(outputs))
    if problem.test is not None:
        rows = network.compute_activations(points.convert_points(problem.test, "test"))
        recorder.record_value(TEST_OUTPUTS, [compute_output(phi, w, b or 0) for phi in rows])
    return state


def _record_fit(
    problem: RbfProblem, recorder: Recorder, design_matrix: Array, targets: Array, unit_count: int
) -> tuple[Array, Value]:
    if recorder.resolve_key(problem, "bias", "fitted", "a bias is fitted too") is not None:
        problem.mark_unused("bias")
    if np.linalg.matrix_rank(to_floats(design_matrix)) < design_matrix.shape[1]:
        recorder.add_note("Many weights fit equally well. These have the smallest norm.")
    w, b = _split_parameters(fit_parameters(design_matrix, targets), unit_count)
    return recorder.record_value(WEIGHTS, w), recorder.record_value(BIAS, b)


def _build_design_matrix(problem: RbfProblem, activations: Array) -> Array:
    if problem.bias is None:
        return activations
    return np.column_stack([activations, np.ones(len(activations), dtype=int)])


def _split_parameters(parameters: Array, unit_count: int) -> tuple[Array, Value]:
    bias = parameters[unit_count] if len(parameters) > unit_count else None
    return parameters[:unit_count], bias


def _load_points_and_centers(problem: RbfProblem, recorder: Recorder) -> tuple[PointSet, Array]:
    assert problem.centers is not None
    values = problem.centers.values
    points = load_points(problem, recorder, values.shape[1] if values.ndim == 2 else None)
    center_count = len(problem.centers.to_rows("centers", points.dimension))
    points = select_arithmetic(points, center_count, recorder)
    centers = points.convert_points(problem.centers, "centers")
    if len(points.rows) * len(centers) > MAX_WEIGHTS:
        size = f"{len(points.rows):,} × {len(centers):,} activations"
        raise InputError(f"makes {size}, but the limit is {MAX_WEIGHTS:,}.", "centers")
    if problem.weights is not None and len(problem.weights) != len(centers):
        message = f"has {len(problem.weights)} values for {format_count(len(centers), 'center')}."
        raise InputError(f"{message} If one of them is the bias, move it to `bias`.", "weights")
    return points, centers


def _load_targets(problem: RbfProblem, points: PointSet) -> Array | None:
    """Return a target per point, or None if the weights are not to be fitted."""
    key, targets = "targets", problem.targets
    if points.dataset is not None:
        problem.mark_unused("targets", "Name the data's column by `target`.")
        key, targets = "target", points.dataset.targets
        if points.dataset.labels or (targets is not None and targets.ndim > 1):
            raise InputError("must name one column of numbers.", key)
    if targets is not None and problem.weights is not None:
        raise InputError("conflicts with `weights`, which it would fit. Give one of the two.", key)
    if targets is not None and len(targets) != len(points.rows):
        point_count = format_count(len(points.rows), "point")
        raise InputError(f"has {format_count(len(targets), 'value')} for {point_count}.", key)
    return targets


def _validate_sigma(sigma: Array, center_count: int) -> Value:
    if len(sigma) not in (1, center_count):
        message = f"has {len(sigma)} values for {format_count(center_count, 'center')}."
        raise InputError(f"{message} Give one, or one each.", "sigma")
    if sigma.min() <= 0:
        raise InputError(f"contains {float(sigma.min()):g}, but must be above 0.", "sigma")
    return sigma[0] if len(sigma) == 1 else sigma

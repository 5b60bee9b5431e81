"""What k-means and fuzzy c-means share: their keys, initial centers and recording of steps."""

from typing import Annotated, ClassVar

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.numeric.distances import compute_squared_distance
from softcalc.numeric.numbers import Array, Value, to_floats
from softcalc.parsing.models import FieldParser, PositiveInteger, SamplingKind, define_key
from softcalc.parsing.normalize import suggest_alternative
from softcalc.parsing.yaml_tree import RawValue
from softcalc.points.loading import PointSet, load_points, select_arithmetic
from softcalc.points.model import Distance, ParsedPoints, PointKeys, parse_names, parse_points

# With more point-to-center distances than this, a step holds no per-point values.
MAX_RECORDED_DISTANCES = 5_000

CENTERS = Quantity("centers", "c")


def _parse_centers(raw: RawValue) -> ParsedPoints | list[str]:
    return parse_names(raw) or parse_points(raw)


class ClusterProblem(PointKeys):
    """Points, and the initial centers or their number."""

    aliases: ClassVar[dict[str, str]] = {
        **PointKeys.aliases,
        "centroids": "centers",
        "clusters": "k",
        "max_iterations": "iterations",
    }
    practice_sampling: ClassVar[dict[str, SamplingKind]] = {"centers": "numbers"}

    centers: Annotated[ParsedPoints | list[str] | None, FieldParser(_parse_centers)] = define_key(
        "The initial center of each cluster: its coordinates, or the name of a point."
    )
    k: PositiveInteger | None = define_key(
        "The number of clusters. Alone, it starts from points that `seed` selects."
    )
    distance: Distance = define_key("euclidean, squared or manhattan.", "euclidean")


@immutable
class ClusterState:
    """The points, the initial centers if the run starts from centers, and how the run ended."""

    points: PointSet
    initial_centers: Array | None
    has_converged: bool


def load_cluster_points(problem: ClusterProblem, recorder: Recorder) -> tuple[PointSet, Array]:
    """Return the points and the initial centers, from `centers` or else from `k`."""
    centers = problem.centers
    if centers is None:
        if problem.k is None:
            raise InputError("is needed; or give `k` to start from seeded points.", "centers")
        points = prepare_points(load_points(problem, recorder), problem.k, recorder, "k")
        return points, points.rows[_sample_center_indexes(points.rows, problem.k, recorder)]
    if isinstance(centers, list):
        points = prepare_points(load_points(problem, recorder), len(centers), recorder, "centers")
        rows = points.rows[[_find_point_index(points, name) for name in centers]]
    else:
        if centers.values.size == 1 and problem.k != 1:
            raise InputError(
                "is a single number. Give the number of clusters as `k`, or list the centers. "
                "For one center at that coordinate, add `k: 1`.",
                "centers",
            )
        dimension = centers.values.shape[1] if centers.values.ndim == 2 else None
        points = load_points(problem, recorder, dimension)
        center_count = len(centers.to_rows("centers", points.dimension))
        points = prepare_points(points, center_count, recorder, "centers")
        rows = points.convert_points(centers, "centers")
    validate_cluster_count(problem, len(rows), "centers")
    return points, rows


def prepare_points(points: PointSet, cluster_count: int, recorder: Recorder, key: str) -> PointSet:
    """Return the points in the run's number type. Raise InputError for `key` past the limit."""
    point_count = len(points.rows)
    if key == "k" and cluster_count > point_count:
        message = f"is {cluster_count:,}, but must be at most the number of points"
        raise InputError(f"{message}, {point_count:,}.", key)
    if point_count * cluster_count > MAX_WEIGHTS:
        size = f"{point_count:,} × {cluster_count:,} distances"
        raise InputError(f"makes {size}, but the limit is {MAX_WEIGHTS:,}.", key)
    return select_arithmetic(points, cluster_count, recorder)


def validate_cluster_count(problem: ClusterProblem, cluster_count: int, key: str) -> None:
    """Raise InputError if `k` is stated and differs from the number of clusters in `key`."""
    if problem.k not in (None, cluster_count):
        clusters = format_count(cluster_count, "cluster")
        raise InputError(f"is {problem.k:,}, but `{key}` gives {clusters}.", "k")


def _find_point_index(points: PointSet, name: str) -> int:
    if name in points.names:
        return points.names.index(name)
    advice = "Give coordinates, or name the points, as `inputs: {A: [1 2], B: [3 4]}`."
    if points.names:
        advice = suggest_alternative(name, points.names)
    raise InputError(f"no point is named `{truncate_text(name)}`. {advice}", "centers")


def _sample_center_indexes(rows: Array, k: int, recorder: Recorder) -> list[int]:
    """Sample `k` distinct points by k-means++ (Arthur and Vassilvitskii, 2007)."""
    rows = to_floats(rows)
    rng = recorder.get_random_generator("centers")
    indexes = [int(rng.integers(len(rows)))]
    weights = np.full(len(rows), np.inf)
    while len(indexes) < k:
        weights = np.minimum(weights, compute_squared_distance(rows, rows[indexes[-1]]))
        if not weights.any():
            message = f"is {k:,}, but must be at most the number of distinct points"
            raise InputError(f"{message}, {len(indexes):,}.", "k")
        indexes.append(int(rng.choice(len(rows), p=weights / weights.sum())))
    return indexes


class IterationRecorder:
    """Records the values of an iteration. Of a large problem, it retains no per-point array."""

    def __init__(self, recorder: Recorder, distance_count: int) -> None:
        self.recorder = recorder
        self.is_detailed = distance_count <= MAX_RECORDED_DISTANCES
        if not self.is_detailed:
            recorder.add_note(
                f"With more than {MAX_RECORDED_DISTANCES:,} distances in an iteration, the steps "
                "omit the values of each point."
            )

    def record_point_values(self, quantity: Quantity, *operands: Value) -> Array:
        """Evaluate a quantity that has values for each point, and record it if they are few."""
        if self.is_detailed:
            return self.recorder.record_value(quantity, *operands)
        return quantity.equation(*operands)

    def record_centers(self, quantity: Quantity, *operands: Value) -> Array:
        """Record the new centers, with their operands if the points are few."""
        if self.is_detailed:
            return self.recorder.record_value(quantity, *operands)
        return self.recorder.record_value(CENTERS, quantity.equation(*operands))

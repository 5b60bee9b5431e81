"""Load a problem's points from `inputs` or from its data file."""

from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.neural.patterns.pattern_set import ensure_exact
from softcalc.numeric.numbers import Array, to_floats
from softcalc.parsing.data.dataset import Dataset
from softcalc.points.model import ParsedPoints, PointKeys

# A data file with more numbers than this is worked in floating point from the start.
MAX_EXACT_DATA_SIZE = MAX_EXACT_OPERANDS // 100
# A distance matrix that takes more subtractions than this is computed in floating point.
MAX_EXACT_DIFFERENCES = 2_000


@immutable
class PointSet:
    """A row per point, as Fractions if the run is exact. `dataset` is None for typed points."""

    rows: Array
    names: tuple[str, ...] = ()
    dataset: Dataset | None = None

    @property
    def dimension(self) -> int:
        """The number of coordinates of a point."""
        return int(self.rows.shape[1])

    def get_name(self, index: int) -> str:
        """Return the point's name, or else its number from 1."""
        return self.names[index] if self.names else str(index + 1)

    def convert_points(self, points: ParsedPoints, key: str) -> Array:
        """Return further points, such as `test` or `centers`, scaled and typed like `rows`."""
        rows = points.to_rows(key, self.dimension)
        if self.dataset and self.dataset.scaler:
            rows = self.dataset.scaler.scale_rows(rows)
        return ensure_exact(rows) if self.rows.dtype.hasobject else to_floats(rows)


def load_points(problem: PointKeys, recorder: Recorder, dimension: int | None = None) -> PointSet:
    """Load the points, and switch the run to floating point if there are many.

    With `dimension`, a flat vector of that length is one point.
    """
    if problem.inputs is not None and problem.data is not None:
        raise InputError("conflicts with `inputs`. Give the points one way.", "data")
    if problem.inputs is not None:
        rows = problem.inputs.to_rows("inputs", dimension)
        if rows.size > MAX_EXACT_OPERANDS:
            recorder.switch_to_floats()
            rows = to_floats(rows)
        return PointSet(rows, problem.inputs.names)
    if problem.data is None:
        raise InputError("is needed: give a row for each point, or a `data` file.", "inputs")
    dataset = problem.load_dataset()
    for note in dataset.notes:
        recorder.add_note(note)
    if dataset.inputs.size <= MAX_EXACT_DATA_SIZE:
        return PointSet(ensure_exact(dataset.inputs), dataset=dataset)
    recorder.switch_to_floats()
    return PointSet(to_floats(dataset.inputs), dataset=dataset)


def select_arithmetic(points: PointSet, other_count: int, recorder: Recorder) -> PointSet:
    """Return the points as floats if their distances to `other_count` points are too many."""
    if points.rows.size * other_count <= MAX_EXACT_DIFFERENCES:
        return points
    recorder.switch_to_floats()
    return PointSet(to_floats(points.rows), points.names, points.dataset)


def resolve_distance(problem: PointKeys, recorder: Recorder) -> str:
    """Return the `distance` key of `problem`, recording its default as an assumption."""
    return str(recorder.resolve_key(problem, "distance", meaning="Euclidean distance"))

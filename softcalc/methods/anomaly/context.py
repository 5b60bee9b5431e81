"""What every detector receives, and what it returns."""

from collections.abc import Callable

from softcalc.core.recorder import Recorder
from softcalc.immutable import immutable
from softcalc.methods.anomaly.model import AnomalyProblem
from softcalc.numeric.numbers import Array, Value
from softcalc.points.loading import PointSet

# With more inputs than this, the working that involves all of them is not shown.
MAX_WORKED_POINTS = 20

# Records the working of the scored point with the given index, and returns its score.
Scorer = Callable[[int], Value]


@immutable
class Context:
    """The `inputs` that a detector is fitted to, and the points that it scores."""

    problem: AnomalyProblem
    recorder: Recorder
    inputs: PointSet
    scored: PointSet

    @property
    def has_test(self) -> bool:
        """Whether the scored points are other than the inputs."""
        return self.scored is not self.inputs

    @property
    def is_hand_sized(self) -> bool:
        """Whether the inputs are few enough to show each term of a sum, and each distance."""
        return len(self.inputs.rows) <= MAX_WORKED_POINTS

    @property
    def input_key(self) -> str:
        """The key that supplies the inputs, for an error message."""
        return "inputs" if self.inputs.dataset is None else "data"


def get_values(points: PointSet) -> Array:
    """Return a number per point if the points are one-dimensional, and otherwise their rows."""
    return points.rows[:, 0] if points.dimension == 1 else points.rows

"""The figure of `gan`: each sample on the curve of its logarithm."""

import numpy as np

from softcalc.document.figures import Chart, Curve, Mark, Points
from softcalc.methods.gan.solver import compute_logarithms
from softcalc.numeric.numbers import Array, to_floats

# The curves extend at least this close to their singularities.
_MAX_GAP = 0.03


def plot_logarithms(real: Array, fake: Array, base: str, objective: str) -> Chart:
    """Plot log D and log(1 - D) with the samples of each term, except those that are infinite."""
    real_outputs = to_floats(real)
    fake_outputs = to_floats(fake)
    # 1 - D is computed before the conversion, which could round D to 1.
    complements = to_floats(1 - fake)
    distances = np.concatenate([real_outputs, fake_outputs, complements])
    d = np.geomspace(distances[distances > 0].min(initial=_MAX_GAP), 1, 100)
    d = np.sort(np.append(d, np.linspace(_MAX_GAP, 1, 100)))
    fake_x, fake_arguments = fake_outputs, complements
    if objective == "non-saturating":
        fake_x, fake_arguments = np.tile(fake_outputs, 2), np.append(complements, fake_outputs)
    with np.errstate(divide="ignore"):
        marks: list[Mark] = [
            Curve(d, compute_logarithms(d, base), "log D", series=0),
            Curve(1 - d, compute_logarithms(d, base), "log(1 − D)", series=1),
            Points(real_outputs, compute_logarithms(real_outputs, base), "real", series=0),
            Points(fake_x, compute_logarithms(fake_arguments, base), "generated", series=1),
        ]
    return Chart(marks, "D", "logarithm", x_range=(0, 1))

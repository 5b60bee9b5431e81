"""Feature scaling, fitted to a data file's rows and applied to further points."""

import numpy as np

from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, to_exact, to_floats

# Up to this many values, min-max scaling is done in Fractions, so that 1/3 stays exact.
_MAX_EXACT_VALUES = 2_000
SCALING_FORMULAS = {
    "min-max": "(x − min) / (max − min)",
    "z-score": "(x − mean) / σ, with the population standard deviation σ",
}


@immutable
class Scaler:
    """Maps each column x to (x - offset) / divisor. The arrays hold Fractions or floats."""

    offsets: Array
    divisors: Array

    def scale_rows(self, rows: Array) -> Array:
        """Return the rows scaled, in the number type of `offsets`."""
        converted = to_exact(rows) if self.offsets.dtype.hasobject else to_floats(rows)
        return (converted - self.offsets) / self.divisors


def fit_scaler(rows: Array, method: str) -> Scaler:
    """Fit `min-max` or `z-score` scaling to float rows. A constant column maps to 0."""
    minimums, maximums = rows.min(axis=0), rows.max(axis=0)
    is_constant = minimums == maximums
    if method == "z-score":
        means = np.where(is_constant, minimums, rows.mean(axis=0))
        return Scaler(means, np.where(is_constant, 1.0, rows.std(axis=0)))
    if rows.size <= _MAX_EXACT_VALUES:
        minimums, maximums = to_exact(minimums), to_exact(maximums)
    return Scaler(minimums, np.where(is_constant, 1, maximums - minimums))

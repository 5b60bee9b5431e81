"""The weight matrix of an associative memory: a sum of outer products, or a stated matrix."""

import functools

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.immutable import immutable
from softcalc.neural.associative.encoding import to_states
from softcalc.neural.associative.model import MemoryProblem
from softcalc.neural.patterns.pattern_set import to_integers
from softcalc.neural.units import validate_weight_count
from softcalc.numeric.numbers import Array, Value, apply_elementwise


@immutable
class MemoryWeights:
    """`matrix` is `scale` times `unscaled`. Net inputs use `unscaled`, as integers are faster."""

    matrix: Array
    unscaled: Array
    scale: Value


def encode_for_storage(patterns: Array, problem: MemoryProblem, recorder: Recorder) -> Array:
    """Return the factors of the outer products: bipolar patterns, unless `store: as-typed`."""
    if (patterns == 0).any():
        recorder.resolve_key(problem, "store", meaning="each 0 is stored as -1")
    if problem.store == "bipolar":
        return to_states(patterns, -1)
    return patterns


def sum_outer_products(x: Array, y: Array) -> Array:
    """Return the integer matrix Σ xᵀy over the paired rows of `x` and `y`."""
    validate_weight_count(x.shape[1] * y.shape[1], "inputs")
    return (x.T.astype(float) @ y.astype(float)).astype(int).astype(object)


def load_stated_weights(problem: MemoryProblem) -> Array:
    """Return the problem's `weights`, which must be stated, transposed for `layout: columns`."""
    assert problem.weights is not None
    if problem.layout == "columns":
        return to_integers(problem.weights.T)
    return to_integers(problem.weights)


def record_weights(
    problem: MemoryProblem, recorder: Recorder, unscaled: Array, is_stated: bool
) -> MemoryWeights:
    """Scale and record the weights. They are a given if `is_stated` and `scale` is 1."""
    scale = problem.scale
    scaled = unscaled
    if scale != 1:
        scaled = apply_elementwise(functools.cache(lambda weight: scale * weight), unscaled)
    quantity = Quantity("weights", "w", is_given=is_stated and scale == 1)
    recorded = recorder.record_value(quantity, scaled)
    if recorded is not scaled:
        # Rounding or a replay replaced the matrix, so it is no longer a multiple of `unscaled`.
        return MemoryWeights(recorded, recorded, 1)
    return MemoryWeights(recorded, unscaled, scale)

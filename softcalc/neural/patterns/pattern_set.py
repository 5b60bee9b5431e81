"""The pattern set of a problem, in exact or floating-point arithmetic."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from softcalc.core.recorder import MAX_EXACT_OPERANDS, Recorder
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, Value, apply_elementwise, to_exact, to_floats


@immutable
class Patterns:
    """The input vectors of a problem, with their targets and metadata.

    inputs:      a row per pattern: Fractions, or floats from a data file.
    targets:     a number per pattern, or a row where there are several outputs.
    test:        further input rows for the trained network.
    grid:        the row and column count of patterns given as pixels.
    labels:      the class name of each pattern; `targets` then has a column per class.
    subject:     the report's subtitle, such as "AND, bipolar".
    numbers:     the original 1-based numbers of patterns that are a subset of the problem's.
    class_order: the class names, where their order differs from that of first appearance. Without
                 `labels`, the negative and the positive class of a single output.
    conversions: a sentence for each change that `encoding` or `order` made to the patterns.
    """

    inputs: Array
    targets: Array | None = None
    test: Array | None = None
    grid: tuple[int, int] | None = None
    labels: Sequence[str] = ()
    subject: str = ""
    numbers: Sequence[int] = ()
    class_order: Sequence[str] = ()
    conversions: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def width(self) -> int:
        """The number of inputs per pattern."""
        return int(self.inputs.shape[1])

    @property
    def classes(self) -> list[str]:
        """The distinct class names, in the order of the output units."""
        return list(self.class_order or dict.fromkeys(self.labels))

    @cached_property
    def float_arrays(self) -> tuple[Array, Array | None]:
        """The inputs and the targets as floats."""
        return to_floats((self.inputs, self.targets))

    @property
    def float_inputs(self) -> Array:
        """The inputs as floats."""
        return self.float_arrays[0]

    @property
    def float_targets(self) -> Array:
        """The targets as floats. The set must have targets."""
        _, targets = self.float_arrays
        assert targets is not None
        return targets

    def has_targets_in(self, *levels: int) -> bool:
        """Return whether there are targets and each of them is one of `levels`."""
        return self.targets is not None and bool(np.isin(self.float_targets, levels).all())

    def get_arrays(self, recorder: Recorder) -> tuple[Array, Array | None]:
        """Return the inputs and targets: exact if the run is, up to MAX_EXACT_OPERANDS inputs."""
        if not recorder.is_exact or self.inputs.size > MAX_EXACT_OPERANDS:
            return self.float_arrays
        return ensure_exact(self.inputs), ensure_exact(self.targets)


def ensure_exact(values: Value) -> Value:
    """Convert a data file's floats to Fractions. Parsed values may be irrational and are kept."""
    if getattr(values, "dtype", object) == object:  # noqa: E721
        return values
    return to_exact(values)


def match_arithmetic(array: Value, *values: Value) -> tuple[Value, ...]:
    """Convert `values` to floats if `array` holds floats, so that they can be combined with it."""
    if getattr(array, "dtype", None) == np.float64:
        return to_floats(values)
    return values


def to_integers(values: Array) -> Array:
    """Return exact values with each whole number as an `int`, which is faster than a Fraction."""
    return apply_elementwise(_to_integer_if_whole, ensure_exact(values))


def _to_integer_if_whole(number: Value) -> Value:
    return int(number) if number == int(number) else number

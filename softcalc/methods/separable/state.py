"""The system of inequalities that a separating plane must satisfy."""

from fractions import Fraction

from softcalc.immutable import immutable
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.separability.linear import list_numbered_names
from softcalc.numeric.numbers import Array


@immutable
class SeparableState:
    """Two classes of patterns, and the inequalities a·w > 0 that separate them.

    Each of `rows` is an input, extended by 1 if `has_bias`, and negated for the negative class.
    """

    patterns: Patterns
    rows: Array
    negative_target: Fraction
    positive_target: Fraction
    has_bias: bool

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the unknowns: w1, w2, ..., and b if there is a bias."""
        weight_names = list_numbered_names("w", self.patterns.width)
        if self.has_bias:
            return (*weight_names, "b")
        return weight_names

"""An activation's derivative as a formula, which is the answer of a problem without inputs."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from softcalc.core.value_types import ValueType
from softcalc.document.inline import Math, to_full_precision
from softcalc.document.typeset import typeset_symbols
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.neural.activations import Activation
from softcalc.numeric.numbers import NumberFormat, Value
from softcalc.numeric.tracing import create_symbol
from softcalc.parsing.formulas.evaluation import Formula
from softcalc.parsing.formulas.parser import parse_formula
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render.text import to_plain_text

# The net inputs at which a submitted formula is compared with the derivative.
SAMPLE_NETS = (-1.7, -0.4, 0.3, 0.9, 2.2)
_OUTPUT_NAMES = ("y", "o", "f")
_NET_NAMES = ("net", "x")


@immutable
class Derivative:
    """The derivative of `activation`, whose steepness is `parameter`."""

    activation: Activation
    parameter: Value

    def to_math(self) -> Math:
        """Typeset the derivative in terms of the output y and the net input."""
        y, net = create_symbol("y"), create_symbol("net")
        return typeset_symbols(self.activation.derivative(y, net, self.parameter))

    def matches_formula(self, formula: Formula) -> bool:
        """Return whether `formula` agrees with the derivative at the SAMPLE_NETS in its domain."""
        parameter = float(self.parameter)
        for net in SAMPLE_NETS:
            try:
                y = self.activation.function(net, parameter)
                expected = self.activation.derivative(y, net, parameter)
            except InputError:
                continue
            arrays = {name: np.array([y], dtype=float) for name in _OUTPUT_NAMES}
            arrays |= {name: np.array([net]) for name in _NET_NAMES}
            if not np.allclose(formula.evaluate_unchecked(arrays), float(expected)):
                return False
        return True


class DerivativeType(ValueType):
    """Derivatives, of which any equivalent formula in the output or the net input is correct."""

    is_roundable = False

    def to_json(self, cell: Derivative | Formula) -> str:
        """Return the formula as text."""
        return self.format_cell(cell, NumberFormat())

    def format_cell(self, cell: Derivative | Formula, number_format: NumberFormat) -> str:
        """Format the formula as plain text, always at full precision."""
        return to_plain_text(to_full_precision(self.to_inline(cell)), NumberFormat())

    def to_inline(self, cell: Derivative | Formula) -> Math:
        """Typeset the formula."""
        if isinstance(cell, Formula):
            return typeset_symbols(cell.to_expression())
        return cell.to_math()

    def parse_cell(self, raw: RawValue, reference: Derivative) -> Derivative | Formula:
        """Parse a formula. The printed text of `reference` is accepted even if it has cases."""
        if raw == self.to_json(reference):
            return reference
        return parse_formula(raw, (*_OUTPUT_NAMES, *_NET_NAMES))

    def matches_replay(
        self, submitted: Value, replayed: Sequence[Derivative], tolerance: Fraction
    ) -> bool:
        """Return whether `submitted` is equivalent to a replayed derivative."""
        if isinstance(submitted, Formula):
            return any(derivative.matches_formula(submitted) for derivative in replayed)
        return isinstance(submitted, Derivative)


DERIVATIVE = DerivativeType()

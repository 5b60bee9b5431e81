"""The value function and the two losses of a GAN (Goodfellow et al., 2014, section 3).

A term that contains the logarithm of 0 is infinite. It is None, as is all that depends on it.
"""

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.immutable import immutable
from softcalc.methods.gan.model import GanProblem
from softcalc.neural.softmax import LOGARITHMS
from softcalc.numeric.functions import sum_values
from softcalc.numeric.numbers import Array, Value

_INFINITE = "A value is null where it is infinite, as it contains the logarithm of 0."


@immutable
class GanState:
    """The generator's objective."""

    objective: str


def compute_logarithms(d: Value, base: str) -> Value:
    """Return log d for each output of the discriminator."""
    return LOGARITHMS[base](d)


def compute_complement_logarithms(d: Value, base: str) -> Value:
    """Return log(1 - d) for each output of the discriminator."""
    return LOGARITHMS[base](1 - d)


def compute_mean(logarithms: Array) -> Value:
    """Return the mean over the samples, which estimates the expectation."""
    return sum_values(logarithms) / len(logarithms)


def compute_value(real_term: Value, fake_term: Value) -> Value:
    """Return the value V(D, G), which the discriminator maximizes."""
    return real_term + fake_term


def negate_term(term: Value) -> Value:
    """Convert a term to maximize into a loss to minimize."""
    return -term


OUTPUTS = Quantity("outputs", "D", is_given=True)
LOGARITHMS_OF_OUTPUTS = Quantity("logarithms", "l", compute_logarithms, "D _")
LOGARITHMS_OF_COMPLEMENTS = Quantity("logarithms", "l", compute_complement_logarithms, "D _")
MEAN = Quantity("mean", "T", compute_mean, "l")
VALUE = Quantity("value", "V", compute_value, "T_1 T_2")
DISCRIMINATOR_LOSS = Quantity("discriminator_loss", "L_D", negate_term, "V")
NON_SATURATING_LOSS = Quantity("generator_loss", "L_G", negate_term, "T_3")
MINIMAX_LOSS = Quantity("generator_loss", "L_G", operand_symbols="T_2")


def solve(problem: GanProblem, recorder: Recorder) -> GanState:
    """Record a step per expectation, and then the value and both losses."""
    base = recorder.resolve_key(problem, "base", meaning="natural logarithms")
    objective = recorder.resolve_key(
        problem, "objective", meaning="the generator minimizes −log D(G(z))"
    )
    recorder.keep_exact()
    real_term = _record_term(recorder, "log D(x)", LOGARITHMS_OF_OUTPUTS, problem.real, base)
    fake_term = _record_term(
        recorder, "log(1 − D(G(z)))", LOGARITHMS_OF_COMPLEMENTS, problem.fake, base
    )
    generator_loss, generator_term = MINIMAX_LOSS, fake_term
    if objective == "non-saturating":
        generator_loss = NON_SATURATING_LOSS
        generator_term = _record_term(
            recorder, "log D(G(z))", LOGARITHMS_OF_OUTPUTS, problem.fake, base
        )
    recorder.start_answer()
    value = _record_if_finite(recorder, VALUE, real_term, fake_term)
    _record_if_finite(recorder, DISCRIMINATOR_LOSS, value)
    _record_if_finite(recorder, generator_loss, generator_term)
    return GanState(objective)


def _record_term(
    recorder: Recorder, name: str, logarithms: Quantity, outputs: Array, base: str
) -> Value:
    recorder.start_step({"term": name})
    outputs = recorder.record_value(OUTPUTS, outputs)
    singular_output = 1 if logarithms is LOGARITHMS_OF_COMPLEMENTS else 0
    if singular_output in outputs:
        recorder.add_note(f"{name} is infinite, as an output is exactly {singular_output}.")
        return _record_if_finite(recorder, MEAN, None)
    return recorder.record_value(MEAN, recorder.record_value(logarithms, outputs, base))


def _record_if_finite(recorder: Recorder, quantity: Quantity, *operands: Value) -> Value:
    """Record `quantity`, or None in its place if an operand is None."""
    if any(operand is None for operand in operands):
        infinite = Quantity(quantity.key, quantity.symbol, null_reason=_INFINITE)
        return recorder.record_value(infinite, None)
    return recorder.record_value(quantity, *operands)

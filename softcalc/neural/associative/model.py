"""The keys that every associative memory has."""

from typing import Annotated, ClassVar

from softcalc.neural.patterns.model import EncodingName, Inputs
from softcalc.neural.units import LayoutKeys
from softcalc.numeric.numbers import ONE, ZERO
from softcalc.parsing.models import Matrix, Number, Positive, Problem, define_choice, define_key


class MemoryProblem(LayoutKeys, Problem):
    """The patterns or weights of a memory, its probes, and the activation of its units."""

    aliases: ClassVar[dict[str, str]] = {
        **dict.fromkeys(("input", "patterns"), "inputs"),
        **dict.fromkeys(("theta", "θ"), "threshold"),
        "probes": "probe",
    }

    inputs: Inputs = define_key(
        "The patterns to store: 0/1 or ±1 vectors, bit strings or pixel grids."
    )
    weights: Matrix | None = define_key("The weight matrix, where the question gives it.")
    probe: Inputs = define_key("What to recall from; by default each stored pattern.")
    test: Inputs = define_key("Further probes, of which only the result is given.")
    encoding: EncodingName = define_key(
        "The units' states, binary or bipolar. Patterns of 0 and 1 make it binary.", "bipolar"
    )
    store: Annotated[str, define_choice("bipolar", "as-typed")] = define_key(
        "bipolar turns each 0 into -1 before multiplying; as-typed does not.", "bipolar"
    )
    scale: Positive = define_key("Multiplies the weights: 1/n in some books.", ONE)
    threshold: Number = define_key("The net input at which a unit switches.", ZERO)
    at_threshold: Annotated[str, define_choice("keep", "high", "low")] = define_key(
        "A unit's state where net equals the threshold; keep leaves it as it was.", "keep"
    )

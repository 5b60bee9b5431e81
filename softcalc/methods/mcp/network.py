"""McCulloch-Pitts units and networks, and their construction from a problem's keys."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from softcalc.document.inline import Math, MathText, format_symbol
from softcalc.errors import InputError, KeyPath, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.methods.mcp.model import NetworkUnitKeys, UnitKeys
from softcalc.neural.patterns.pattern_set import to_integers
from softcalc.neural.separability.linear import list_numbered_names
from softcalc.numeric.numbers import ZERO, Array, Value
from softcalc.parsing.normalize import suggest_alternative
from softcalc.parsing.yaml_tree import RawValue


@immutable
class Unit:
    """A threshold unit. Empty `weights` and a `threshold` of None are still to be designed.

    `sources` names the inputs and units that feed it, and `inhibitory` holds indexes into them.
    """

    name: str
    sources: tuple[str, ...]
    weights: tuple[Value, ...] = ()
    threshold: Value = None
    inhibitory: tuple[int, ...] = ()

    @property
    def excitatory(self) -> list[int]:
        """The indexes of the sources that contribute to the net input."""
        return [index for index in range(len(self.sources)) if index not in self.inhibitory]

    @property
    def excitatory_weights(self) -> Array:
        """The weights of the excitatory sources."""
        return to_integers(np.array(self.weights, dtype=object)[self.excitatory])

    def gather_inputs(self, signals: dict[str, Array]) -> Array:
        """Return a column for each source, taken by name from `signals`."""
        return np.column_stack([signals[source] for source in self.sources])

    def is_inhibited(self, x: Array) -> Array:
        """Return whether an inhibitory source is on, for one input vector or for each row."""
        return np.any(x[..., list(self.inhibitory)] > 0, axis=-1)

    def to_keys(self) -> dict[str, RawValue]:
        """Return the unit as an entry of `units`, without the values that it lacks."""
        keys = {
            "from": list(self.sources),
            "weights": list(self.weights) or None,
            "threshold": self.threshold,
            "inhibitory": [index + 1 for index in self.inhibitory] or None,
        }
        return {key: value for key, value in keys.items() if value is not None}


@immutable
class Network:
    """Units in evaluation order; the last is the output."""

    units: tuple[Unit, ...]

    @property
    def has_all_thresholds(self) -> bool:
        """Whether every unit has a threshold, so that nothing is left to design."""
        return all(unit.threshold is not None for unit in self.units)

    def matches_specification(self, specification: "Network") -> bool:
        """Return whether this network has the same units, with every value that is specified."""
        if len(self.units) != len(specification.units):
            return False
        for unit, specified in zip(self.units, specification.units, strict=True):
            if (
                unit.name != specified.name
                or not specified.to_keys().items() <= unit.to_keys().items()
            ):
                return False
        return True


def format_signal_name(name: str) -> Math:
    """Typeset the name of an input or unit, with a subscript if it has the form `z1`."""
    match = re.fullmatch("([A-Za-z])([1-9][0-9]*)?", name)
    if not match:
        return MathText(name)
    letter, number = match.groups()
    return format_symbol(letter, (int(number) - 1,) if number else ())


def build_unit(name: str, keys: UnitKeys, sources: Sequence[str], path: KeyPath = ()) -> Unit:
    """Build a unit from its keys, which are at `path` in the problem.

    `weights` has a value for every source or for every excitatory one; otherwise, or for an
    unknown `inhibitory` source, InputError is raised.
    """
    inhibitory = _find_inhibitory_indexes(keys.inhibitory or (), sources, path)
    unit = Unit(name, tuple(sources), (), keys.threshold, inhibitory)
    if keys.weights is None:
        return unit
    if len(keys.weights) == len(sources):
        return replace(unit, weights=tuple(keys.weights))
    if len(keys.weights) != len(unit.excitatory):
        weight_count = format_count(len(keys.weights), "weight")
        message = f"has {weight_count} for {format_count(len(sources), 'input')}."
        raise InputError(f"{message} Give one for each.", (*path, "weights"))
    weights_by_index = dict(zip(unit.excitatory, keys.weights, strict=True))
    weights = tuple(weights_by_index.get(index, ZERO) for index in range(len(sources)))
    return replace(unit, weights=weights)


def _find_inhibitory_indexes(
    references: Sequence[str], sources: Sequence[str], path: KeyPath
) -> tuple[int, ...]:
    """Return the sorted indexes of the sources that `references` gives by name or number."""
    indexes = {str(index + 1): index for index in range(len(sources))}
    indexes |= {source: index for index, source in enumerate(sources)}
    for reference in references:
        if reference not in indexes:
            message = f"`{truncate_text(reference)}` is not an input."
            advice = f"Use numbers from 1 to {len(sources)}."
            raise InputError(f"{message} {advice}", (*path, "inhibitory"))
    return tuple(sorted({indexes[reference] for reference in references}))


def build_network(
    keys_by_name: dict[str, NetworkUnitKeys], input_count: int, path: KeyPath = ()
) -> Network:
    """Build a network from the entries of `units`, raising InputError for a bad name or source.

    A unit with no `from` is fed by the inputs, except that the last of several units is fed by
    all the others.
    """
    inputs = list_numbered_names("x", input_count)
    signal_names = {spelling: x for x in inputs for spelling in (x[1:], x.upper(), x)}
    units: list[Unit] = []
    for name, keys in keys_by_name.items():
        if name in signal_names:
            raise InputError("is the name of an input. Rename the unit, as z1.", (*path, name))
        default_sources = inputs
        if units and len(units) == len(keys_by_name) - 1:
            default_sources = tuple(unit.name for unit in units)
        sources = [
            _resolve_source(source, signal_names, (*path, name, "from"))
            for source in keys.from_ or default_sources
        ]
        units.append(build_unit(name, keys, sources, (*path, name)))
        signal_names[name] = name
    return Network(tuple(units))


def _resolve_source(spelling: str, signal_names: dict[str, str], path: KeyPath) -> str:
    if spelling not in signal_names:
        advice = suggest_alternative(spelling, dict.fromkeys(signal_names.values()))
        raise InputError(
            f"`{truncate_text(spelling)}` is not an input or an earlier unit. {advice}", path
        )
    return signal_names[spelling]

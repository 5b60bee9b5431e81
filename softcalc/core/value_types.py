"""Value types: how a recorded value is split into cells, formatted, parsed and compared."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from softcalc.errors import InputError, KeyPath, truncate_text
from softcalc.numeric.numbers import ZERO, Array, NumberFormat, Value, is_number
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.notation import is_none, read_flag, read_number
from softcalc.parsing.yaml_tree import RawValue

if TYPE_CHECKING:
    from softcalc.document.inline import Inline

# A longer flat list can be handled as one Vector.
MAX_SHORT_LIST_LENGTH = 100
_CONTAINER_TYPES = (list, dict)
_NUMPY_TYPES = (np.ndarray, np.generic)


class ValueType:
    """Real numbers, which a student may round. Subclasses describe other values.

    A cell is the unit of grading: one number, word or flag of a value.
    """

    is_roundable = True

    def split_cells(self, value: Value) -> Value:
        """Convert `value` to nested lists and dicts of cells."""
        if isinstance(value, _NUMPY_TYPES):
            return value.tolist()
        if isinstance(value, list):
            return [item if type(item) is float else self.split_cells(item) for item in value]
        if isinstance(value, dict):
            return {name: self.split_cells(item) for name, item in value.items()}
        return value

    def join_cells(self, cells: Value, reference: Value) -> Value:
        """Invert `split_cells`, giving `cells` the types and shape of the `reference` value."""
        if isinstance(reference, np.ndarray):
            joined: Array = np.empty(reference.shape, dtype=reference.dtype)
            for index, cell in iter_cells(cells):
                joined[index] = cell  # type: ignore[index]
            return joined
        if isinstance(reference, list):
            return [
                self.join_cells(cell, item) for cell, item in zip(cells, reference, strict=True)
            ]
        if isinstance(reference, dict):
            return {name: self.join_cells(cells[name], item) for name, item in reference.items()}
        return cells

    def round_value(self, value: Value, rounding: Callable[[Value], Value]) -> Value:
        """Return `value` rounded. `rounding` accepts numbers, arrays, lists and dicts."""
        return rounding(value)

    def unpack_notation(self, raw: RawValue, reference: Value) -> RawValue:
        """Expand a value in type-specific notation to the structure that `split_cells` gives."""
        return raw

    def to_json(self, cell: Value) -> Value:
        """Return the JSON form of `cell`, leaving Fractions unconverted."""
        return cell

    def format_cell(self, cell: Value, number_format: NumberFormat) -> str:
        """Format `cell` as plain text that `parse_cell` accepts."""
        if isinstance(cell, bool | np.bool_):
            return "true" if cell else "false"
        if cell is None:
            return "none"
        return number_format.format_number(cell) if is_number(cell) else str(cell)

    def to_inline(self, cell: Value) -> "Inline":
        """Return `cell` as inline document content."""
        return cell

    def parse_cell(self, raw: RawValue, reference: Value) -> Value:
        """Parse a submitted cell as the type of `reference`, the solution's cell."""
        if is_none(raw):
            return None
        if isinstance(reference, bool):
            return read_flag(raw)
        if isinstance(reference, str):
            if isinstance(raw, list | dict):
                raise InputError(f"needs one word, not `{truncate_text(raw)}`.")
            return str(raw).strip()
        return read_number(raw)

    def matches_replay(
        self, submitted: Value, replayed: Sequence[Value], tolerance: Fraction
    ) -> bool:
        """Return whether `submitted` matches that cell's values in the reference replays.

        A roundable number may differ from their range by less than `tolerance`.
        """
        if self.is_roundable and tolerance and is_number(submitted):
            numbers = [cell for cell in replayed if is_number(cell)]
            return bool(numbers) and is_within_tolerance(submitted, numbers, tolerance)
        return any(are_values_equal(submitted, cell) for cell in replayed)


class DiscreteType(ValueType):
    """Counts and choices, such as the index of a winner, which must match exactly."""

    is_roundable = False


NUMBER = ValueType()
DISCRETE = DiscreteType()


def is_within_tolerance(submitted: Value, numbers: Sequence[Value], tolerance: Fraction) -> bool:
    """Return whether `submitted` is in the range of `numbers`, or less than `tolerance` from it."""
    value = to_float(submitted)
    if len(numbers) == 1:
        distance = abs(to_float(numbers[0]) - value)
    else:
        references = list(map(to_float, numbers))
        distance = max(min(references) - value, value - max(references))
    # Allow for floating-point error, since JSON stores fractions as floats.
    epsilon = 1e-11 * max(abs(value), 1e-3)
    return distance <= epsilon or distance < to_float(tolerance) - epsilon


def to_float(number: Value) -> float:
    """Return `float(number)`, which for a Fraction takes three times as long as this."""
    if type(number) is Fraction:
        numerator, denominator = number.as_integer_ratio()
        return numerator / denominator
    return float(number)


def are_values_equal(submitted: Value, cell: Value) -> bool:
    """Compare two cells: words after normalization, numbers up to floating-point error."""
    if isinstance(submitted, str) and isinstance(cell, str):
        return normalize_key(submitted) == normalize_key(cell)
    if is_number(submitted) and is_number(cell):
        return is_within_tolerance(submitted, [cell], ZERO)
    return type(submitted) is type(cell) and bool(submitted == cell)


def iter_cells(cells: Value, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Value]]:
    """Yield (path, cell) for each leaf of nested lists and dicts, depth first."""
    if not isinstance(cells, _CONTAINER_TYPES):
        yield path, cells
        return
    for part, item in enumerate(cells) if isinstance(cells, list) else cells.items():
        if isinstance(item, _CONTAINER_TYPES):
            yield from iter_cells(item, (*path, part))
        else:
            yield (*path, part), item


class Vector(tuple[Value, ...]):
    """The cells of a long flat list, as one unit."""


def iter_cell_groups(cells: Value, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Value]]:
    """Yield as `iter_cells` does, but a flat list over MAX_SHORT_LIST_LENGTH as one Vector."""
    if not isinstance(cells, _CONTAINER_TYPES):
        yield path, cells
    elif _is_long_flat_list(cells):
        yield path, Vector(cells)
    else:
        for part, item in enumerate(cells) if isinstance(cells, list) else cells.items():
            yield from iter_cell_groups(item, (*path, part))


def _is_long_flat_list(cells: Value) -> bool:
    if not isinstance(cells, list) or len(cells) <= MAX_SHORT_LIST_LENGTH:
        return False
    return not any(issubclass(item_type, _CONTAINER_TYPES) for item_type in set(map(type, cells)))


def set_cell(cells: Value, path: KeyPath, cell: Value) -> Value:
    """Set the cell at `path` in place, creating missing lists and dicts, and return the root."""
    if not path:
        return cell
    part, rest = path[0], path[1:]
    if isinstance(part, int):
        if cells is None:
            cells = []
        cells.extend([None] * (part + 1 - len(cells)))
        cells[part] = set_cell(cells[part], rest, cell)
    else:
        if cells is None:
            cells = {}
        cells[part] = set_cell(cells.get(part), rest, cell)
    return cells

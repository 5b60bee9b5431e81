"""Quantities (the values that a student writes down), and the steps that record them."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from types import NoneType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from softcalc.core.value_types import (
    DISCRETE,
    NUMBER,
    ValueType,
    Vector,
    iter_cell_groups,
    iter_cells,
    set_cell,
)
from softcalc.errors import KeyPath
from softcalc.numeric.numbers import Array, Value

if TYPE_CHECKING:
    from softcalc.document.inline import Inline

# A name such as `w`, `z_in` or `w^(2)`, to which a cell's index is appended; or a function from
# the index to inline document content.
Symbol = str | Callable[[KeyPath], object]
# A pure function of operands, which may be fractions, floats, traced symbols or arrays of them.
Equation = Callable[..., Value]
# The fields of a RecordedValue as a plain tuple, which is faster to create in a solver's loop.
RawRecord = tuple["Quantity", tuple[Value, ...], Value]


def identity(value: Value) -> Value:
    """Return `value` unchanged: the equation of a quantity that is not computed."""
    return value


def parse_key_path(key: str | KeyPath) -> KeyPath:
    """Convert a dotted key to a path: `layers.0.weights` to ("layers", 0, "weights")."""
    if not isinstance(key, str):
        return key
    return tuple(int(part) if part.isdigit() else part for part in key.split(".") if part)


def format_column_name(path: KeyPath) -> str:
    """Return a cell's CSV column name, with indexes from 1: `weights_2_1`."""
    return "_".join(str(part + 1) if isinstance(part, int) else part for part in path)


class InvalidDesignError(Exception):
    """A submitted design does not solve the problem. The message names the failing case."""


# Solvers define many quantities in each run, and a frozen one takes twice as long to create.
@dataclass(eq=False)
class Quantity:
    """A value that a student writes down, and the equation that computes it.

    Define each quantity once, outside the solver's loop, and pass it to `Recorder.record_value`.

    key:             the value's path in the JSON of its step or the answer, as `layers.0.weights`.
                     With "" the value is a dict, whose items are merged into that JSON object.
    symbol:          the textbook symbol.
    equation:        a pure function of the operands; it must not mutate them.
    operand_symbols: a symbol for each operand, as "w x b"; with none there is no longhand. An
                     operand named `_` is not traced: it prints as a bare number, and is omitted
                     where it is a factor of 1 or a term of 0.
    value_type:      how the value is split into cells, formatted, parsed and compared.
    is_given:        part of the question, and therefore printed on a blank sheet.
    is_optional:     not asked for by this question. It is marked if submitted, but earns no credit.
    is_running_sum:  a cumulative sum, along which a student's error propagates.
    is_copied:       looked up in the question, so a wrong cell is a transcription error. It is
                     not a given, because the student has to find it.
    explain:         for a value with no formula, maps (index, value, *operands) to the longhand
                     of that cell.
    complete_design: for a value with many correct answers, maps (submitted cells, *operands) to a
                     valid value that contains those cells; an omitted cell is None. It raises
                     InvalidDesignError if no such value exists.
    null_reason:     why the value, or a cell of it, is None. Reports omit such a value, so the
                     reason appears only in the JSON notes. A submitted cell there is not graded.
    """

    key: str | KeyPath
    symbol: Symbol
    equation: Equation = identity
    operand_symbols: str | tuple[Symbol, ...] = ""
    value_type: ValueType = NUMBER
    is_given: bool = False
    is_running_sum: bool = False
    is_optional: bool = False
    is_copied: bool = False
    explain: Callable[..., "Inline"] | None = None
    complete_design: Callable[..., Value] | None = None
    null_reason: str = ""
    path: KeyPath = field(init=False)

    def __post_init__(self) -> None:
        self.path = parse_key_path(self.key)

    @property
    def is_asked(self) -> bool:
        """Whether a complete solution must contain this value."""
        return not (self.is_given or self.is_optional)


class RecordedValue(NamedTuple):
    """One evaluation of a quantity: its operands and the result."""

    quantity: Quantity
    operands: tuple[Value, ...]
    value: Value

    def iter_cells(self) -> Iterator[tuple[KeyPath, Value]]:
        """Yield (index within the value, cell) for each cell."""
        return iter_cells(self.quantity.value_type.split_cells(self.value))

    def count_asked_cells(self) -> int:
        """Count the cells that a complete solution must contain, which excludes None."""
        if not self.quantity.is_asked:
            return 0
        is_array = self.quantity.value_type is NUMBER and isinstance(self.value, np.ndarray)
        if is_array and not self.value.dtype.hasobject:
            return int(self.value.size)
        count = 0
        for _, cell in iter_cell_groups(self.quantity.value_type.split_cells(self.value)):
            if isinstance(cell, Vector):
                count += len(cell) - list(map(type, cell)).count(NoneType)
            else:
                count += cell is not None
        return count

    def find_null_indexes(self) -> set[KeyPath]:
        """Return the indexes of the None cells, if the quantity has a `null_reason`."""
        if not self.quantity.null_reason:
            return set()
        return {index for index, cell in self.iter_cells() if cell is None}


class Step:
    """The records of one table row in evaluation order, or of the answer if `row` is None."""

    def __init__(
        self, row: int | None, labels: dict[str, Value], records: Iterable[RawRecord]
    ) -> None:
        self.row = row
        self.path: KeyPath = ("answer",) if row is None else ("steps", row - 1)
        self.records = [
            RecordedValue(get_label_quantity(name), (), value) for name, value in labels.items()
        ]
        self.records += map(RecordedValue._make, records)

    def __contains__(self, key: str | KeyPath) -> bool:
        return bool(self.find_records(key))

    def __getitem__(self, key: str | KeyPath) -> Value:
        return self.get_record(key).value

    def find_records(self, *keys: str | KeyPath) -> list[RecordedValue]:
        """Return the records at or below each key in turn: `net` matches `net.0` and `net.1`."""
        return [
            record
            for path in map(parse_key_path, keys)
            for record in self.records
            if record.quantity.path[: len(path)] == path
        ]

    def get_record(self, key: str | KeyPath) -> RecordedValue:
        """Return the last record with exactly this key, or raise KeyError."""
        records_by_path = {record.quantity.path: record for record in self.records}
        return records_by_path[parse_key_path(key)]

    def iter_cells(self) -> Iterator[tuple[KeyPath, Value, Quantity]]:
        """Yield (path within the step, cell, quantity) for each cell."""
        for record in self.records:
            for index, cell in record.iter_cells():
                yield record.quantity.path + index, cell, record.quantity

    def to_tree(
        self, blank: bool = False, split_array: Callable[[Array], Value] | None = None
    ) -> dict[str, Value]:
        """Return the step in its JSON structure, with exact numbers still as Fractions.

        With `blank`, each cell that is not a given is replaced by "_". Otherwise `split_array`, if
        given, converts each array of plain numbers in place of `split_cells`.
        """
        tree: dict[str, Value] = {}
        if self.row is not None:
            tree["row"] = self.row
        for quantity, _, value in self.records:
            is_array = quantity.value_type is NUMBER and isinstance(value, np.ndarray)
            if split_array and is_array and not blank:
                cells = split_array(value)
            else:
                cells = quantity.value_type.split_cells(value)
            if blank and not quantity.is_given:
                cells = _map_cells(lambda _: "_", cells)
            elif type(quantity.value_type).to_json is not ValueType.to_json:
                cells = _map_cells(quantity.value_type.to_json, cells)
            if quantity.path:
                set_cell(tree, quantity.path, cells)
            else:
                tree.update(cells)
        return tree


def _map_cells(function: Callable[[Value], Value], cells: Value) -> Value:
    if isinstance(cells, list):
        return [_map_cells(function, item) for item in cells]
    if isinstance(cells, dict):
        return {name: _map_cells(function, item) for name, item in cells.items()}
    return function(cells)


@functools.cache
def get_label_quantity(name: str) -> Quantity:
    """Return the shared quantity for a step label, such as `epoch`."""
    return Quantity(name, lambda _: name, value_type=DISCRETE, is_given=True)

"""Split one submitted row into unparsed cells, following the shape of the solution's row."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import RecordedValue, format_column_name
from softcalc.core.value_types import Vector, iter_cells, set_cell
from softcalc.errors import InputError, KeyPath, truncate_text
from softcalc.marking.list_notation import (
    align_single_row,
    group_flat_items,
    orient_matrix,
    parse_list_items,
)
from softcalc.marking.readings import is_placeholder
from softcalc.marking.submission import (
    RowNumber,
    Submission,
    UnreadableCell,
    describe_row,
    is_omitted,
)
from softcalc.marking.vectors import can_group_cells, is_exact_vector
from softcalc.numeric.numbers import Value, is_number
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.notation import is_none
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render.cell_names import get_cell_names, normalize_symbol

# Columns that a student or a teacher may add to a table for their own use.
_COMMENT_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks", "name", "student")
_NUMBERED_NAME = re.compile(r"(.*[^0-9])([1-9][0-9]{0,2})")


class RawCell(NamedTuple):
    """A cell as it was submitted. `is_extra` means that it lies past the end of its list."""

    raw: RawValue
    expected: Value
    is_extra: bool


class RowReader:
    """The raw cells of one row. Raises InputError for a name that is unknown or given twice."""

    def __init__(
        self,
        submission: Submission,
        row: RowNumber,
        records: list[RecordedValue],
        groups_vectors: bool = False,
    ) -> None:
        self.submission = submission
        self.row = row
        self.location = submission.locations[row]
        self.unreadable_cells: list[UnreadableCell] = []
        self._records = {record.quantity.path: record for record in records}
        self._groups_vectors = groups_vectors
        self._names = get_cell_names(records)
        self._expected_tree: Value = {}
        for quantity, _, value in records:
            cells = quantity.value_type.split_cells(value)
            if quantity.path:
                set_cell(self._expected_tree, quantity.path, cells)
            else:
                self._expected_tree |= cells
        # The lists that were assembled from separately named items.
        self._assembled_paths: set[KeyPath] = set()
        # Grouped by the first part of the path, so that finding a quantity's cells is cheap.
        self._raw_cells: dict[str | int, dict[KeyPath, RawCell]] = {}
        self._match_mapping(self._build_tree(submission.rows[row]), self._expected_tree, (), False)

    def take_cells(self, record: RecordedValue) -> Iterator[tuple[KeyPath, RawCell]]:
        """Yield (path, cell) for the cells of this record's quantity, each only once."""
        quantity = record.quantity
        # A value that the solution does not need is not wrong, and cannot be graded.
        null_indexes = set() if quantity.complete_design else record.find_null_indexes()
        if () in null_indexes:
            return
        depth = len(quantity.path)
        for head in quantity.path[:1] or quantity.value_type.split_cells(record.value):
            raw_cells = self._raw_cells.get(head, {})
            for path in [path for path in raw_cells if path[:depth] == quantity.path]:
                raw_cell = raw_cells.pop(path)
                if path[depth:] not in null_indexes:
                    yield path, raw_cell

    def add_unreadable_cell(self, path: KeyPath, error: InputError) -> None:
        """Record that `error` leaves the value at `path` without a reading."""
        name = self._names.headings.get(path) or format_column_name(path)
        cell = UnreadableCell(self.row, path, name, error.message, self.location)
        self.unreadable_cells.append(cell)

    def _build_tree(self, values: dict[str, RawValue]) -> dict[str, RawValue]:
        """Put each of `values` at the path that its name stands for."""
        tree: dict[str, RawValue] = {}
        given_paths: set[KeyPath] = set()
        for name, raw in values.items():
            path = self._find_path(str(name), raw)
            if not path or is_omitted(raw):
                continue
            parents = {path[:depth] for depth in range(len(path))}
            if path in given_paths or path in self._assembled_paths or parents & given_paths:
                message = f"repeats a value of {describe_row(self.row)}. Keep one."
                raise InputError(message, (truncate_text(name),), self.location)
            given_paths.add(path)
            self._assembled_paths |= parents
            set_cell(tree, path, raw)
        return tree

    def _find_path(self, name: str, raw: RawValue) -> KeyPath | None:
        """Return the path of `name`, or None for a table's cell that holds nothing to mark."""
        paths = self._names.find_paths(name) or self._find_null_list_item(name)
        if len(paths) == 1:
            return next(iter(paths))
        if paths:
            choices = ", ".join(sorted(f"`{format_column_name(path)}`" for path in paths))
            message = f"names several values of {describe_row(self.row)}. Write one of {choices}."
            raise InputError(message, (truncate_text(name),), self.location)
        if not self.submission.is_table:
            raise self._build_name_error(name, self._expected_tree, ())
        if normalize_key(name) in _COMMENT_COLUMNS or is_placeholder(str(raw)):
            return None
        error = self._build_name_error(name, self._names.headings.values(), ())
        if re.search("[0-9]", str(raw)):
            raise error
        self.add_unreadable_cell(error.key, error)
        return None

    def _find_null_list_item(self, name: str) -> set[KeyPath]:
        """Match a blank sheet's column for an item of a list that this solution lacks."""
        match = _NUMBERED_NAME.fullmatch(normalize_symbol(name))
        if match is None:
            return set()
        null_paths = {path for path, cell in iter_cells(self._expected_tree) if cell is None}
        list_paths = self._names.find_paths(match[1]) & null_paths
        return {(*path, int(match[2]) - 1) for path in list_paths}

    def _build_name_error(self, name: str, names: Collection[str], path: KeyPath) -> InputError:
        suggestion = suggest_alternative(name, map(str, names))
        if not path and (parents := self._find_parent_lists(name)):
            examples = (f"`{parent}: [{{{name}: ...}}, ...]`" for parent in parents)
            suggestion = f"Nest it in a list, as {' or '.join(examples)}."
        message = f"is not a value of {describe_row(self.row)}. {suggestion}"
        return InputError(message, (*path, truncate_text(name)), self.location)

    def _find_parent_lists(self, name: str) -> list[str]:
        """Return the keys of this row's lists whose items are mappings with the key `name`."""
        return [
            str(key)
            for key, items in self._expected_tree.items()
            if isinstance(items, list)
            and any(isinstance(item, dict) and name in item for item in items)
        ]

    def _resolve_key(self, spelling: str, keys: Collection[str], path: KeyPath) -> str:
        """Return the one of `keys`, those of the mapping at `path`, that `spelling` stands for."""
        if spelling in keys:
            return spelling
        for normalize in (str, _normalize_name):
            for key in keys:
                if normalize(str(key)) == normalize(str(spelling)):
                    return key
        for symbol_path in self._names.find_paths(str(spelling)):
            if symbol_path[:-1] == path:
                return str(symbol_path[-1])
        raise self._build_name_error(str(spelling), keys, path)

    def _match_value(self, raw: RawValue, expected: Value, path: KeyPath, is_extra: bool) -> None:
        if isinstance(raw, np.ndarray | np.generic):
            raw = raw.tolist()
        if is_omitted(raw) or (expected is None and is_none(raw)):
            return
        if self._groups_vectors and not is_extra and self._is_vector(raw, expected, path):
            self._add_raw_cell(raw, Vector(expected), path, is_extra)
            return
        is_nested = isinstance(expected, dict | list)
        try:
            raw = self._unpack_notation(raw, path, is_nested)
        except InputError as error:
            self.add_unreadable_cell(path, error)
            return
        if isinstance(expected, dict) and isinstance(raw, dict):
            self._match_mapping(raw, expected, path, is_extra)
        elif is_nested and not is_none(raw):
            self._match_items(raw, expected, path, is_extra)
        else:
            self._add_raw_cell(raw, expected, path, is_extra)

    def _is_vector(self, raw: RawValue, expected: Value, path: KeyPath) -> bool:
        if not is_exact_vector(raw, expected):
            return False
        quantities = (record.quantity for record in self._records.values())
        return any(
            quantity.path == path[: len(quantity.path)] and can_group_cells(quantity)
            for quantity in quantities
        )

    def _match_mapping(
        self, raw: dict[str, RawValue], expected: dict[str, Value], path: KeyPath, is_extra: bool
    ) -> None:
        items = {self._resolve_key(name, expected, path): item for name, item in raw.items()}
        for key, expected_item in expected.items():
            self._match_value(items.get(key), expected_item, (*path, key), is_extra)

    def _unpack_notation(self, raw: RawValue, path: KeyPath, is_nested: bool) -> RawValue:
        if is_nested and isinstance(raw, str) and is_placeholder(raw.strip()):
            raise InputError(f"`{truncate_text(raw)}` is not a value.")
        record = self._records.get(path)
        if record is None:
            return raw
        return record.quantity.value_type.unpack_notation(raw, record.value)

    def _add_raw_cell(self, raw: RawValue, expected: Value, path: KeyPath, is_extra: bool) -> None:
        if isinstance(raw, list) and len(raw) == 1 and is_number(expected):
            raw = raw[0]
        if isinstance(expected, dict | list):
            expected = None
        self._raw_cells.setdefault(path[0], {})[path] = RawCell(raw, expected, is_extra)

    def _match_items(self, raw: RawValue, expected: Value, path: KeyPath, is_extra: bool) -> None:
        is_mapping = isinstance(expected, dict)
        expected_pairs = list(expected.items() if is_mapping else enumerate(expected))
        expected_items = [item for _, item in expected_pairs]
        try:
            items = self._parse_items(raw, expected_items, path)
        except InputError as error:
            self.add_unreadable_cell(path, error)
            return
        if is_mapping and len(items) != len(expected):
            example = truncate_text(", ".join(f"{name}: ..." for name in expected))
            raise InputError(f"needs names with values, as {{{example}}}.", path, self.location)
        last_expected = expected_items[-1] if expected_items else None
        for index, item in enumerate(items):
            # A program that writes JSON pads a list with null.
            if isinstance(item, str) and item in ("null", "~"):
                continue
            if index < len(expected_pairs):
                name, expected_item = expected_pairs[index]
                self._match_value(item, expected_item, (*path, name), is_extra)
            else:
                self._match_value(item, last_expected, (*path, index), True)

    def _parse_items(self, raw: RawValue, expected: list[Value], path: KeyPath) -> list[RawValue]:
        if path in self._assembled_paths and isinstance(raw, list):
            return raw
        items = parse_list_items(raw, expected)
        if isinstance(raw, dict):
            return items
        if path not in self._records:
            return group_flat_items(items, expected)
        if self.submission.has_column_layout:
            return orient_matrix(items, expected)
        return align_single_row(items, expected)


def _normalize_name(name: str) -> Fraction | str:
    """Make `0.50` equal to `0.5`, and `Net Input` to `net_input`."""
    if re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", name):
        return Fraction(name)
    return normalize_key(name)

"""The names of a row's cells: the headings that CSV prints, and the spellings that are read."""

import contextlib
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from softcalc.core.quantity import RecordedValue, Symbol, format_column_name
from softcalc.core.value_types import DISCRETE, MAX_SHORT_LIST_LENGTH, NUMBER
from softcalc.document.inline import Inline, format_symbol
from softcalc.errors import KeyPath
from softcalc.numeric.numbers import NumberFormat, is_number
from softcalc.parsing.normalize import normalize_key
from softcalc.render.text import to_encodable_text, to_plain_text

# The items of a longer list have no symbols. In the answer, each has a CSV row of its own.
MAX_LIST_COLUMNS = MAX_SHORT_LIST_LENGTH
_RESERVED_HEADINGS = ("", "row", "part", "notes")
_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
# Characters that look the same as those that the page prints.
_HOMOGLYPHS = str.maketrans("∆µ’", "Δμ′")

# The path, the symbol and the cells' indexes of each quantity of a row.
_RowShape = tuple[tuple[KeyPath, Symbol, tuple[KeyPath, ...]], ...]
_NamedPaths = Iterable[tuple[str, KeyPath]]


def format_heading(heading: Inline) -> str:
    """Format a table heading as text that can be typed, with plain digits as subscripts."""
    return to_plain_text(heading, NumberFormat()).translate(_PLAIN_DIGITS).strip()


@functools.lru_cache(maxsize=4096)
def _format_symbol_heading(symbol: Symbol, index: KeyPath) -> str:
    return format_heading(format_symbol(symbol, index))


@functools.lru_cache(maxsize=4096)
def normalize_symbol(name: str) -> str:
    """Return the canonical spelling of a symbol, keeping its case: `dw12` for `Δw_{1,2}`."""
    name = name.translate(_HOMOGLYPHS)
    text = to_encodable_text(name, "ascii")
    if "?" in text:
        text = unicodedata.normalize("NFKC", name)
    text = re.sub(r"(?<=[0-9])[_ ](?=[0-9])", ",", text)
    if not re.search("[0-9]{2}", text):
        text = text.replace(",", "")
    return re.sub(r"[\s_(){}$\\]", "", text)


def _fold_symbol(name: str) -> str:
    return normalize_symbol(name).lower().replace("delta", "d")


def _strip_symbol(name: str) -> str:
    return re.sub(r"[\W_]", "", _fold_symbol(name))


def _is_long_list(indexes: tuple[KeyPath, ...]) -> bool:
    """Return whether `indexes`, which are in order, span more than MAX_LIST_COLUMNS items."""
    last_item = indexes[-1][0] if indexes[-1] else None
    return isinstance(last_item, int) and last_item >= MAX_LIST_COLUMNS


def _index_paths(names: _NamedPaths, normalize: Callable[[str], str]) -> dict[str, set[KeyPath]]:
    paths: dict[str, set[KeyPath]] = {}
    for name, path in names:
        paths.setdefault(normalize(name), set()).add(path)
    return paths


class CellNames:
    """The names of the values in rows of one shape.

    A value is named by its JSON key (`weights`), its key name (`weights_1_2`) or its symbol
    (`w`, `w12`). A key takes precedence over a symbol. Without `has_item_names`, the items of a
    long list have no key names.
    """

    def __init__(self, shape: _RowShape, has_item_names: bool = True) -> None:
        self._shape = shape
        self._has_item_names = has_item_names
        self._long_list_paths = [
            path for path, _, indexes in shape if path and _is_long_list(indexes)
        ]

    def has_cell(self, path: KeyPath) -> bool:
        """Return whether `path` is that of one cell, and not of a list or mapping of cells."""
        if path in self._long_list_paths:
            return False
        is_item = any(path[: len(prefix)] == prefix for prefix in self._long_list_paths)
        return path in (self if is_item else self._abridged_names)._cell_paths

    def find_paths(self, name: str) -> set[KeyPath]:
        """Return the paths that `name` matches best: none if unknown, several if ambiguous."""
        if self._long_list_paths and self._has_item_names and not self._may_name_item(name):
            return self._abridged_names.find_paths(name)
        for normalize, paths_by_name in self._iter_indexes():
            if paths := paths_by_name.get(normalize(name)):
                return paths
        return set()

    @functools.cached_property
    def headings(self) -> dict[KeyPath, str]:
        """Each cell's symbol or, if a symbol of its quantity is ambiguous, its key name."""
        headings: dict[KeyPath, str] = {}
        for quantity_path, _, indexes in self._shape:
            paths = [quantity_path + index for index in indexes]
            if all(map(self._has_unique_symbol, paths)):
                headings |= {path: self._cell_symbols[path] for path in paths}
            else:
                headings |= {path: format_column_name(path) for path in paths}
        return headings

    @functools.cached_property
    def _cell_paths(self) -> dict[KeyPath, None]:
        """The path of each cell. Without item names, a long list has its own path instead."""
        paths: dict[KeyPath, None] = {}
        for path, _, indexes in self._shape:
            is_abridged = not self._has_item_names and path in self._long_list_paths
            paths |= dict.fromkeys([path] if is_abridged else (path + index for index in indexes))
        return paths

    @functools.cached_property
    def _abridged_names(self) -> "CellNames":
        """The names without those of long lists' items, which take long to index."""
        return CellNames(self._shape, has_item_names=False) if self._long_list_paths else self

    def _may_name_item(self, name: str) -> bool:
        """Return whether `name` has a digit and the key of a long list."""
        folded = _strip_symbol(name)
        keys = (_strip_symbol(str(path[0])) for path in self._long_list_paths)
        return any(map(str.isdigit, folded)) and any(key in folded for key in keys)

    def _has_unique_symbol(self, path: KeyPath) -> bool:
        symbol = self._cell_symbols.get(path, "")
        return normalize_key(symbol) not in _RESERVED_HEADINGS and self.find_paths(symbol) == {path}

    def _iter_indexes(self) -> Iterator[tuple[Callable[[str], str], dict[str, set[KeyPath]]]]:
        """Yield each normalization with its index, the strictest first, and build them lazily."""
        yield str, self._key_index
        yield from self._symbol_indexes

    @functools.cached_property
    def _key_names(self) -> list[tuple[str, KeyPath]]:
        names = [(str(path[0]), path[:1]) for path in self._cell_paths]
        for path in self._cell_paths:
            names.append((format_column_name(path), path))
            # An item of a long list is read from the row `answer N` as `name N`.
            if len(path) > 1 and isinstance(path[1], int):
                names.append((f"{format_column_name((path[0], *path[2:]))} {path[1] + 1}", path))
        return names

    @functools.cached_property
    def _key_index(self) -> dict[str, set[KeyPath]]:
        return _index_paths(self._key_names, str)

    @functools.cached_property
    def _cell_symbols(self) -> dict[KeyPath, str]:
        return {
            path + index: _format_symbol_heading(symbol, index)
            for path, symbol, indexes in self._shape
            if not _is_long_list(indexes)
            for index in indexes
        }

    @functools.cached_property
    def _symbol_indexes(self) -> list[tuple[Callable[[str], str], dict[str, set[KeyPath]]]]:
        cell_symbols = [(symbol, path) for path, symbol in self._cell_symbols.items()]
        symbols = [*cell_symbols, *self._iter_list_symbols()]
        # A spreadsheet that saves in a legacy encoding replaces `Δ` by `?`.
        degraded = [(symbol.encode("ascii", "replace").decode(), path) for symbol, path in symbols]
        unqualified = [(symbol.removesuffix("(new)"), path) for symbol, path in symbols]
        tiers: list[tuple[Callable[[str], str], _NamedPaths]] = [
            (str, cell_symbols),
            (normalize_symbol, cell_symbols),
            (normalize_symbol, symbols),
            (normalize_key, self._key_names),
            (normalize_symbol, [*unqualified, *degraded]),
            (_fold_symbol, [*self._key_names, *symbols]),
        ]
        return [(normalize, _index_paths(names, normalize)) for normalize, names in tiers]

    def _iter_list_symbols(self) -> Iterator[tuple[str, KeyPath]]:
        """Yield the symbol of each vector and matrix, and of each row of a matrix."""
        for path, symbol, indexes in self._shape:
            parents = {index[:-1] for index in indexes if index}
            prefixes = {parent[:depth] for parent in parents for depth in range(len(parent) + 1)}
            for prefix in prefixes:
                if path + prefix and len(prefixes) <= MAX_LIST_COLUMNS + 1:
                    # A symbol function need only be defined for the index of a cell.
                    with contextlib.suppress(LookupError, ValueError):
                        yield _format_symbol_heading(symbol, prefix), path + prefix


_build_cell_names = functools.lru_cache(maxsize=64)(CellNames)


def get_cell_names(records: Iterable[RecordedValue]) -> CellNames:
    """Return the names for a row of `records`. Rows of one shape share the result."""
    return _build_cell_names(
        tuple(
            (record.quantity.path, record.quantity.symbol, _list_indexes(record))
            for record in records
            if record.quantity.path or record.value
        )
    )


def _list_indexes(record: RecordedValue) -> tuple[KeyPath, ...]:
    """Return the index of each cell. An empty list is named as one cell."""
    value = record.value
    is_array = isinstance(value, np.ndarray) and value.size and is_number(value.flat[0])
    if is_array and record.quantity.value_type in (NUMBER, DISCRETE):
        return _list_array_indexes(value.shape)
    return tuple(index for index, _ in record.iter_cells()) or ((),)


@functools.lru_cache(maxsize=32)
def _list_array_indexes(shape: tuple[int, ...]) -> tuple[KeyPath, ...]:
    return tuple(itertools.product(*map(range, shape)))

"""The matrix of ratings, parsed from a problem or read from a data file."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from softcalc.errors import InputError, format_count, prefix_error_key, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.numeric.numbers import ZERO, Array, Value, is_number, to_exact, to_floats
from softcalc.parsing.data.class_labels import normalize_label
from softcalc.parsing.data.columns import select_features
from softcalc.parsing.data.dataset import Selection, skip_incomplete_rows
from softcalc.parsing.data.layout import is_numeric
from softcalc.parsing.data.table import MISSING_VALUES, DataTable
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.notation import is_none, parse_nested, read_number, to_list
from softcalc.parsing.yaml_tree import RawValue

# A matrix with more cells is held in floats.
MAX_EXACT_CELLS = 400
_UNKNOWN_MARKS = MISSING_VALUES | {"_", "-"}
_RATING_HEADINGS = ("rating", "ratings")
_NAME_HEADINGS = ("", "id", "index", "name")
_LAYOUT_ADVICE = (
    "Add `layout: triples` if a row is a user, an item and a rating, or `layout: matrix` if each "
    "user has one row."
)

# The name of a user or an item, or else its number from 1.
Label = str | int


@immutable
class Ratings:
    """A row per user and a column per item. `values` is 0 wherever `is_known` is false."""

    values: Array
    is_known: Array
    users: Sequence[Label]
    items: Sequence[Label]
    notes: Sequence[str] = ()

    def transpose(self) -> "Ratings":
        """Return the ratings with the roles of users and items exchanged."""
        return Ratings(self.values.T, self.is_known.T, self.items, self.users, self.notes)


def _build_ratings(
    values: Array, is_known: Array, users: Sequence[str] = (), items: Sequence[str] = ()
) -> Ratings:
    if not is_known.any():
        raise InputError("has no known rating. Give at least one.")
    if values.size > MAX_EXACT_CELLS:
        values = to_floats(values)
    elif not values.dtype.hasobject:
        values = to_exact(values)
    user_numbers, item_numbers = (range(1, count + 1) for count in values.shape)
    return Ratings(values, is_known, users or user_numbers, items or item_numbers)


def find_label(reference: str, labels: Sequence[Label], key: str) -> int:
    """Return the index of a name or, unless the names are numeric, of a number from 1."""
    names = list(map(str, labels))
    for normalize in (str, normalize_label):
        if normalize(reference) in (candidates := list(map(normalize, names))):
            return candidates.index(normalize(reference))
    numbers = [str(index + 1) for index in range(len(labels))]
    if reference in numbers and not any(map(str.isdigit, names)):
        return numbers.index(reference)
    advice = suggest_alternative(reference, names)
    if names == numbers:
        advice = f"They count from 1 to {len(labels):,}."
    raise InputError(f"`{truncate_text(reference)}` is not in the ratings. {advice}", key)


def parse_ratings(raw: RawValue) -> Ratings:
    """Parse a matrix with `?` or `_` where unknown, or a mapping of user names to its rows."""
    users = list(raw) if isinstance(raw, dict) else []
    rows = list(map(parse_nested, raw.values())) if users else to_list(parse_nested(raw))
    if not users and not any(isinstance(row, list) for row in rows):
        rows = [rows]
    cells = []
    for index, row in enumerate(map(to_list, rows)):
        with prefix_error_key(users[index] if users else index):
            cells.append(list(map(_parse_rating, row)))
            if len(row) != len(cells[0]):
                message = f"has {format_count(len(row), 'rating')}, but row 1 has {len(cells[0])}."
                raise InputError(f"{message} Write ? for an unknown rating.")
    values = np.array(cells, dtype=object)
    is_known = np.vectorize(is_number, otypes=[bool])(values)
    values[~is_known] = ZERO
    return _build_ratings(values, is_known, users)


def _parse_rating(cell: RawValue) -> Value:
    return None if _is_unknown(cell) else read_number(cell)


def _is_unknown(cell: RawValue) -> bool:
    return is_none(cell) or str(cell).strip() in _UNKNOWN_MARKS


def read_ratings(table: DataTable, selection: Selection, layout: str | None) -> Ratings:
    """Read a data table in `layout`: `matrix`, `triples`, or None to detect it."""
    columns = select_features(table, [], selection.features, selection.ignore)
    notes = list(table.notes)
    headings = [normalize_key(table.header[column]) for column in columns]
    with prefix_error_key("data"):
        if layout == "triples" or (layout is None and set(headings) & set(_RATING_HEADINGS)):
            if not selection.features:
                columns = _order_triple_columns(columns, headings)
            ratings = _read_triples(table, columns, selection.skip_missing, notes)
        else:
            ratings = _read_matrix(table, columns)
            if layout is None and ratings.is_known.all():
                raise InputError(f"has two readings. {_LAYOUT_ADVICE}")
    return replace(ratings, notes=notes)


def _order_triple_columns(columns: list[int], headings: list[str]) -> list[int]:
    """Return the user, item and rating columns: by heading where possible, else in order."""
    pairs = list(zip(columns, headings, strict=True))
    user = [column for column, heading in pairs if heading.startswith("user")][:1]
    rating = [column for column, heading in pairs if heading in _RATING_HEADINGS][:1]
    others = [column for column, heading in pairs if heading not in ("", "index")]
    others = [column for column in others if column not in user + rating]
    item_count = 2 - len(user)
    return [*user, *others[:item_count], *(rating or others[item_count : item_count + 1])]


def _read_triples(
    table: DataTable, columns: list[int], skip_missing: bool, notes: list[str]
) -> Ratings:
    if len(columns) != 3:
        raise InputError("needs 3 columns. List the user, item and rating under `features`.")
    table = table.name_columns(columns)
    headings = [truncate_text(table.header[column]) for column in columns]
    notes.append("The data's columns {}, {} and {} are user, item and rating.".format(*headings))
    if skip_missing:
        table = skip_incomplete_rows(table, columns, notes)
    users, user_indexes = _encode_names(table, columns[0])
    items, item_indexes = _encode_names(table, columns[1])
    if len(users) * len(items) > MAX_WEIGHTS:
        size = f"{len(users):,} users × {len(items):,} items"
        raise InputError(f"has {size}, but the limit is {MAX_WEIGHTS:,} cells.")
    cell_indexes = user_indexes * len(items) + item_indexes
    is_repeated = np.ones(len(cell_indexes), dtype=bool)
    is_repeated[np.unique(cell_indexes, return_index=True)[1]] = False
    if is_repeated.any():
        location = table.get_row_location(int(is_repeated.argmax()))
        raise InputError("rates the same user and item again. Keep one row.", location=location)
    values = np.zeros((len(users), len(items)))
    is_known = np.zeros(values.shape, dtype=bool)
    values.flat[cell_indexes] = table.read_numbers(columns[2:])[:, 0]
    is_known.flat[cell_indexes] = True
    return _build_ratings(values, is_known, users, items)


def _encode_names(table: DataTable, column: int) -> tuple[list[str], Array]:
    """Return a column's distinct names and each row's index. Numeric names are sorted."""
    cells = table.read_cells(column)
    names = list(dict.fromkeys(cells))
    for name in filter(MISSING_VALUES.__contains__, names):
        raise table.build_missing_error(name, cells.index(name), column)
    if all(map(str.isdecimal, names)):
        names.sort(key=lambda name: (len(name), name))
    indexes = {name: index for index, name in enumerate(names)}
    return names, np.array([indexes[cell] for cell in cells])


def _read_user_names(table: DataTable) -> list[str]:
    """Return the first column of a matrix if it names the users, and otherwise nothing."""
    heading, first_cell = normalize_key(table.header[0]), table.read_first_row()[0]
    has_name_heading = heading.startswith("user") or heading in _NAME_HEADINGS
    if not has_name_heading and (is_numeric(first_cell) or _is_unknown(first_cell)):
        return []
    users = table.read_cells(0)
    name, count = Counter(users).most_common(1)[0]
    if count > 1:
        raise InputError(f"has {count} rows for `{truncate_text(name)}`. {_LAYOUT_ADVICE}")
    return users


def _read_matrix(table: DataTable, columns: list[int]) -> Ratings:
    rows, users = table.read_rows(), _read_user_names(table)
    if users:
        columns = [column for column in columns if column]
    is_known = np.array([[row[j] not in _UNKNOWN_MARKS for j in columns] for row in rows], bool)
    values = np.zeros(is_known.shape)
    for index, column in enumerate(columns):
        mask = is_known[:, index]
        cells = [row[column] for row in itertools.compress(rows, mask)]
        if cells:
            values[mask, index] = table.select_rows(mask.tolist()).parse_cells(cells, 0, column)
    items = [table.header[column] for column in columns] if table.has_header else []
    return _build_ratings(values, is_known, users, items)

"""A data table as a method uses it: selected rows, input columns, and targets or class labels."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from softcalc.errors import InputError, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array
from softcalc.parsing.data.cell_numbers import parse_cell_number
from softcalc.parsing.data.cells import is_value
from softcalc.parsing.data.class_labels import merge_labels, normalize_label
from softcalc.parsing.data.columns import (
    drop_identifiers,
    find_columns,
    match_variables,
    select_features,
)
from softcalc.parsing.data.layout import is_numeric
from softcalc.parsing.data.scaling import SCALING_FORMULAS, Scaler, fit_scaler
from softcalc.parsing.data.table import MISSING_VALUES, DataTable
from softcalc.parsing.normalize import suggest_alternative

_MAX_LINES_LISTED = 5


class Selection(NamedTuple):
    """The values of the data-file keys."""

    features: Sequence[str] = ()
    ignore: Sequence[str] = ()
    skip_missing: bool = False
    scale: str = "none"
    target: Sequence[str] = ()
    classes: Sequence[str] = ()


@immutable
class Dataset:
    """The selected rows of a table. The method must show the `notes`.

    A target column of class names, or any with `classes`, gives `labels`, one for each row.
    `class_names` are in the order of `classes`, or else of first appearance.
    """

    table: DataTable
    feature_columns: list[int]
    target_columns: list[int]
    labels: list[str]
    class_names: list[str]
    scale: str
    notes: list[str]

    @cached_property
    def _numbers(self) -> Array:
        numeric_targets = [] if self.labels else self.target_columns
        return self.table.read_numbers(self.feature_columns + numeric_targets)

    @cached_property
    def scaler(self) -> Scaler | None:
        """The scaling fitted to the input columns, or None without `scale`."""
        if self.scale == "none":
            return None
        return fit_scaler(self._numbers[:, : len(self.feature_columns)], self.scale)

    @cached_property
    def inputs(self) -> Array:
        """The scaled inputs, a row each: floats, or Fractions from min-max on a small table."""
        rows = self._numbers[:, : len(self.feature_columns)]
        return self.scaler.scale_rows(rows) if self.scaler else rows

    @property
    def targets(self) -> Array | None:
        """A float for each row, or a row for several columns; None with `labels` or no target."""
        if self.labels or not self.target_columns:
            return None
        numbers = self._numbers[:, len(self.feature_columns) :]
        return numbers[:, 0] if len(self.target_columns) == 1 else numbers


def load_dataset(table: DataTable, selection: Selection, variables: Sequence[str] = ()) -> Dataset:
    """Apply `selection` to `table`. With `variables`, the inputs are those, in that order."""
    targets = find_columns(table, selection.target, "target")
    features, column_notes = _select_inputs(table, selection, targets, variables)
    notes = [*table.notes, *column_notes]
    if selection.features:
        table = table.name_columns(features)
    table = table.name_columns(targets)
    if selection.skip_missing:
        table = skip_incomplete_rows(table, features + targets, notes)
    labels = _read_labels(table, targets, bool(selection.classes), notes)
    class_names = list(dict.fromkeys(labels))
    if selection.classes:
        class_names = _find_classes(selection.classes, class_names)
        table, labels = _keep_classes(table, labels, class_names, notes)
    if selection.scale != "none":
        notes.append(
            f"Each input x is scaled to {SCALING_FORMULAS[selection.scale]}, over its column of "
            "the data. Test inputs are scaled alike, and the page shows scaled values."
        )
    return Dataset(table, features, targets, labels, class_names, selection.scale, notes)


def _select_inputs(
    table: DataTable, selection: Selection, targets: list[int], variables: Sequence[str]
) -> tuple[list[int], list[str]]:
    """Return the indexes of the input columns, and notes on the columns that were left out."""
    columns = select_features(table, targets, selection.features, selection.ignore)
    if variables:
        key = next((name for name in ("features", "ignore") if getattr(selection, name)), None)
        return match_variables(table, columns, variables, key)
    if selection.features:
        return columns, []
    return drop_identifiers(table, columns, keep_all=bool(selection.ignore))


def skip_incomplete_rows(table: DataTable, columns: list[int], notes: list[str]) -> DataTable:
    """Return `table` without the rows that lack a value in `columns`, and append a note on them."""
    skipped_rows = table.find_incomplete_rows(columns)
    if not skipped_rows:
        return table
    if len(skipped_rows) == len(table.lines):
        message = "skips every row of the data. Leave the incomplete column out by `ignore`."
        raise InputError(message, "missing")
    line_numbers = [
        str(table.line_numbers[row]) for row in sorted(skipped_rows)[:_MAX_LINES_LISTED]
    ]
    if len(skipped_rows) > _MAX_LINES_LISTED:
        line_numbers.append("...")
    notes.append(
        f"Skipped for a missing value: {len(skipped_rows):,} of the data's "
        f"{format_count(len(table.lines), 'row')} (line {', '.join(line_numbers)})."
    )
    return table.select_rows([row not in skipped_rows for row in range(len(table.lines))])


def _is_label(cell: str) -> bool:
    return cell in ("+", "-") or (cell[:1].isalpha() and "(" not in cell) or not is_value(cell)


def _read_labels(
    table: DataTable, targets: list[int], has_classes: bool, notes: list[str]
) -> list[str]:
    """Return the target column as class labels, or an empty list if it is numeric."""
    if has_classes and len(targets) != 1:
        raise InputError("needs `target` to name one column, which holds the classes.", "classes")
    if len(targets) != 1 or (not has_classes and is_numeric(table.read_first_row()[targets[0]])):
        return []
    cells = table.read_raw_cells(targets[0])
    distinct_cells = dict.fromkeys(cells)
    for cell in distinct_cells:
        if cell.strip() in MISSING_VALUES:
            raise table.build_missing_error(cell.strip(), cells.index(cell), targets[0])
    if not has_classes and not all(_is_label(cell.strip()) for cell in distinct_cells):
        return []
    spellings = {cell: format_label(cell) for cell in distinct_cells}
    labels, merge_notes = merge_labels([spellings[cell] for cell in cells])
    notes += merge_notes
    return labels


def format_label(label: str) -> str:
    """Return a numeric label in one form, so that `2` and `2.0` are one class."""
    if not is_numeric(label.strip()):
        return label
    try:
        return repr(parse_cell_number(label.strip())).removesuffix(".0")
    except InputError:
        return label


def _find_classes(requested: Sequence[str], available: list[str]) -> list[str]:
    spellings = {normalize_label(name): name for name in available}
    class_names = []
    for name in requested:
        spelling = spellings.get(normalize_label(format_label(name)))
        if spelling is None:
            suggestion = suggest_alternative(name, available)
            message = f"no row has the class `{truncate_text(name)}`. {suggestion}"
            raise InputError(message, "classes")
        class_names.append(spelling)
    if len(set(class_names)) < max(len(class_names), 2):
        raise InputError("needs two or more classes, each listed once, as [B, M].", "classes")
    return class_names


def _keep_classes(
    table: DataTable, labels: list[str], class_names: list[str], notes: list[str]
) -> tuple[DataTable, list[str]]:
    kept_names = set(class_names)
    kept_labels = [label for label in labels if label in kept_names]
    if len(kept_labels) < len(labels):
        row_count = format_count(len(labels), "row")
        notes.append(f"`classes` keeps {len(kept_labels):,} of the data's {row_count}.")
    return table.select_rows([label in kept_names for label in labels]), kept_labels

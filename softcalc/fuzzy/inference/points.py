"""The input points at which rules are evaluated, from the `at` key or the rows of a data file."""

from collections.abc import Mapping, Sequence
from dataclasses import field

import numpy as np

from softcalc.errors import InputError, format_count, prefix_error_key, truncate_text
from softcalc.fuzzy.inference.variables import Variable, Variables, resolve_name
from softcalc.fuzzy.notation.shape_parser import read_grade
from softcalc.fuzzy.sets.discrete import normalize_element, parse_numeric_element, to_element_value
from softcalc.fuzzy.sets.shape_specs import Range
from softcalc.immutable import immutable
from softcalc.numeric.numbers import ZERO, Array, NumberFormat, Value, to_exact, to_floats
from softcalc.parsing.data.dataset import Dataset
from softcalc.parsing.data.table import DataTable
from softcalc.parsing.normalize import suggest_alternative
from softcalc.parsing.notation import read_array, read_number
from softcalc.parsing.yaml_tree import RawValue


@immutable
class InputPoint:
    """Each input's value, and any grades that the problem gives. In bulk, a value is a column."""

    values: dict[str, Value]
    grades: dict[str, dict[str, Value]] = field(default_factory=dict)


@immutable
class InputPoints:
    """A sequence of points. `columns` has each input as floats, if bulk evaluation is possible."""

    exact_points: Sequence[InputPoint] = ()
    columns: dict[str, Array] | None = None
    is_list: bool = True
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.exact_points) or max(map(len, (self.columns or {}).values()), default=0)

    def __getitem__(self, index: int) -> InputPoint:
        if self.exact_points or not self.columns:
            return self.exact_points[index]
        return InputPoint({name: to_exact(column[index]) for name, column in self.columns.items()})

    def find_span(self, name: str) -> Range | None:
        """Return the lowest and highest value of the input `name`; None if it has no values."""
        if self.columns and not self.exact_points:
            return to_exact(self.columns[name].min()), to_exact(self.columns[name].max())
        values = [point.values[name] for point in self.exact_points if name in point.values]
        return (min(values), max(values)) if values else None


def has_named_values(raw: RawValue) -> bool:
    """Return whether the value of `at` has a mapping, as opposed to values in input order."""
    items = raw if isinstance(raw, list | tuple) else [raw]
    return any(isinstance(item, dict) for item in items)


def convert_ordered_values(raw: RawValue, names: Sequence[str]) -> RawValue:
    """Convert `[3, 7]` to a point over the inputs `names`, and `[[3, 7], ...]` to a list of them.

    With a single input, a flat list of several values is a list of points.
    """
    with prefix_error_key("at"):
        values = read_array(raw)
    if len(names) == 1 and values.ndim == 1 and len(values) > 1:
        values = values[:, None]
    if values.shape[-1] != len(names):
        message = (
            f"has {format_count(values.shape[-1], 'value')} for {format_count(len(names), 'input')}"
            f". Give them in order, as [{truncate_text(', '.join(names), 200)}], or by name."
        )
        raise InputError(message, "at")
    points = [dict(zip(names, row, strict=True)) for row in np.atleast_2d(values)]
    return points if values.ndim > 1 else points[0]


def list_raw_points(raw: RawValue) -> list[dict[str, RawValue]]:
    """Return the value of `at` as a list of non-empty mappings, or raise InputError."""
    points = raw if isinstance(raw, list | tuple) else [raw]
    if not points or not all(isinstance(point, dict) and point for point in points):
        message = "needs each input with its value, as {x: 3, y: 8}, or a list of points."
        raise InputError(message, "at")
    return list(points)


def parse_points(raw: RawValue, inputs: Variables, extra_names: Sequence[str] = ()) -> InputPoints:
    """Parse the value of `at`. A point may also name the variables in `extra_names`."""
    is_list = isinstance(raw, list | tuple)
    points = []
    for index, raw_point in enumerate(list_raw_points(raw)):
        path = ("at", index) if is_list else ("at",)
        with prefix_error_key(*path):
            points.append(_parse_point(raw_point, inputs, extra_names))
    has_discrete_input = any(variable.elements for variable in inputs.values())
    if has_discrete_input or any(point.grades for point in points):
        return InputPoints(points, None, is_list)
    columns = {name: np.array([point.values[name] for point in points], float) for name in inputs}
    return InputPoints(points, columns, is_list)


def _parse_point(
    raw_point: Mapping[str, RawValue], inputs: Variables, extra_names: Sequence[str] = ()
) -> InputPoint:
    raw_inputs = {}
    for key, raw in raw_point.items():
        name = resolve_name(str(key), {*inputs, *extra_names})
        if name is None:
            advice = suggest_alternative(str(key), inputs)
            raise InputError(f"is not an input. {advice}", (truncate_text(key),))
        if name in raw_inputs:
            raise InputError(f"repeats `{truncate_text(name)}`. Keep one.", (truncate_text(key),))
        raw_inputs[name] = raw
    point = InputPoint({})
    for name, variable in inputs.items():
        if name not in raw_inputs:
            raise InputError(f"gives no value for `{name}`, which the rules use. Add one.")
        with prefix_error_key(name):
            _add_input(point, variable, raw_inputs[name])
    return point


def _add_input(point: InputPoint, variable: Variable, raw: RawValue) -> None:
    """Parse a crisp value, or {term: grade} with an optional `value`, into `point`."""
    has_value_key = isinstance(raw, dict) and "value" in raw and "value" not in variable.terms
    if has_value_key and len(raw) == 1:
        raw = raw["value"]
    if isinstance(raw, dict):
        point.grades[variable.name] = _parse_grades(raw, variable)
        if has_value_key and "value" in raw:
            point.values[variable.name] = _parse_value(raw["value"], variable)
    elif variable.has_undefined_terms:
        example = next(iter(variable.terms))
        raise InputError(f"has terms with no sets, so give its grades, as {{{example}: 0.4}}.")
    else:
        point.values[variable.name] = _parse_value(raw, variable)


def _parse_grades(raw: Mapping[str, RawValue], variable: Variable) -> dict[str, Value]:
    grades = dict.fromkeys(variable.terms, ZERO)
    seen_terms = set()
    for key, raw_grade in raw.items():
        term = resolve_name(str(key), grades)
        with prefix_error_key(truncate_text(key)):
            if term in seen_terms:
                raise InputError(f"repeats `{truncate_text(term)}`. Keep one.")
            if term is not None:
                seen_terms.add(term)
                grades[term] = read_grade(raw_grade)
            elif key != "value":
                advice = suggest_alternative(str(key), grades)
                raise InputError(f"is not a term of {variable.name}. {advice}")
    return grades


def _parse_value(raw: RawValue, variable: Variable) -> Value:
    if variable.elements:
        return _parse_element(raw, variable)
    number = read_number(raw)
    if variable.bounds and not variable.bounds[0] <= number <= variable.bounds[1]:
        raise InputError(_describe_range_error(variable.name, number, variable.bounds))
    return number


def _parse_element(raw: RawValue, variable: Variable) -> Value:
    element = normalize_element(raw)
    if element in variable.elements:
        return to_element_value(element)
    # A number is not a misspelling, so no similar element is suggested for it.
    spelling = element if parse_numeric_element(element) is None else ""
    advice = suggest_alternative(spelling, variable.elements)
    raise InputError(f"`{truncate_text(raw)}` is not an element of {variable.name}. {advice}")


def _describe_range_error(name: str, number: Value, bounds: Range) -> str:
    value, low, high = (NumberFormat().format_number(x, True) for x in (to_exact(number), *bounds))
    return (
        f"{name} = {value} lies outside its range, {low} to {high}. Correct the value, or "
        "widen `range`."
    )


def check_column_ranges(
    columns: Mapping[str, Array], inputs: Variables, source: DataTable | str
) -> None:
    """Raise InputError for a value out of bounds, located in `source`: a data file or a key."""
    for name, column in columns.items():
        bounds = inputs[name].bounds
        if not bounds:
            continue
        invalid_rows = np.flatnonzero((column < float(bounds[0])) | (column > float(bounds[1])))
        if invalid_rows.size:
            row = int(invalid_rows[0])
            message = _describe_range_error(name, column[row], bounds)
            if isinstance(source, DataTable):
                raise InputError(message, location=source.get_row_location(row))
            raise InputError(message, (source, row))


def extract_data_points(dataset: Dataset, inputs: Variables) -> InputPoints:
    """Return a point for each row of `dataset`, whose feature columns correspond to `inputs`."""
    if any(variable.elements or variable.has_undefined_terms for variable in inputs.values()):
        return InputPoints(_parse_data_rows(dataset, inputs), notes=dataset.notes)
    columns = dict(zip(inputs, to_floats(dataset.inputs).T.copy(), strict=True))
    check_column_ranges(columns, inputs, dataset.table)
    return InputPoints(columns=columns, notes=dataset.notes)


def _parse_data_rows(dataset: Dataset, inputs: Variables) -> list[InputPoint]:
    table = dataset.table
    if dataset.scale != "none":
        raise InputError("cannot rescale a variable with listed elements. Remove it.", "scale")
    for column in dataset.feature_columns:
        if incomplete_rows := table.find_incomplete_rows([column]):
            index = min(incomplete_rows)
            raise table.build_missing_error(table.read_cells(column)[index], index, column)
    columns = dict(zip(inputs, dataset.feature_columns, strict=True))
    points = []
    for index, row in enumerate(table.read_rows()):
        try:
            raw_point = {
                name: table.normalize_decimal_mark(row[column]) for name, column in columns.items()
            }
            points.append(_parse_point(raw_point, inputs))
        except InputError as error:
            raise InputError(error.message, error.key, table.get_row_location(index)) from None
    return points

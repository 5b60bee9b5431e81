"""Read names that only a table of the page uses, such as a `chromosome` column or `move`."""

import functools
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from softcalc.core.quantity import Step, format_column_name
from softcalc.core.question import Solution
from softcalc.document.blocks import Cell, Table
from softcalc.document.compose import DisplayOptions, build_report
from softcalc.errors import InputError, KeyPath, SourceLocation, format_count
from softcalc.marking.submission import RowNumber, Submission, is_omitted, parse_row_number
from softcalc.numeric.numbers import NumberFormat
from softcalc.parsing.notation import parse_items
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render.cell_names import format_heading, get_cell_names, normalize_symbol
from softcalc.render.text import to_plain_text


class _Page(NamedTuple):
    """The result paths in each column, by normalized heading, and the headings of step numbers."""

    columns: dict[str, list[list[KeyPath]]]
    step_number_headings: set[str]


class PageColumns:
    """The table columns of a solution's page, by heading. The page is built on first use."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._steps = {step.row: step for step in (*solution.steps, solution.answer)}

    def replace_headings(self, submission: Submission) -> Submission:
        """Return `submission` with each such heading replaced by the key names of its cells.

        A column of step numbers moves its row, and a column with no value to mark is dropped.
        """
        result = replace(submission, rows={}, locations={})
        for row, values in submission.rows.items():
            location = submission.locations[row]
            result.add_row(*self._convert_row(row, values, location), location)
        return result

    def _convert_row(
        self, row: RowNumber, values: dict[str, RawValue], location: SourceLocation
    ) -> tuple[RowNumber, dict[str, RawValue]]:
        step = self._get_step(row)
        names = get_cell_names(step.records)
        paths_by_name = {name: names.find_paths(str(name)) for name in values}
        name_counts = Counter(map(frozenset, paths_by_name.values()))
        converted: dict[str, RawValue] = {}
        for name, raw in values.items():
            paths = paths_by_name[name]
            # A symbol of a list may also head a column, and a column may be headed by a key.
            is_symbol_of_list = _is_list(raw) and paths != {(name,)}
            is_needed = paths and name_counts[frozenset(paths)] == 1
            if row and not is_needed and self._is_step_number(name) and not is_omitted(raw):
                row = parse_row_number(raw, location, name)
            elif len(paths) != 1 or is_symbol_of_list or _is_list(raw) == names.has_cell(*paths):
                converted |= self._split_column(name, raw, step, bool(paths), location)
            else:
                converted[name] = raw
        return row, converted

    def _is_step_number(self, name: str) -> bool:
        """Return whether `name` heads the step numbers."""
        return normalize_symbol(str(name)) in self._page.step_number_headings

    def _split_column(
        self, name: str, raw: RawValue, step: Step, is_known: bool, location: SourceLocation
    ) -> dict[str, RawValue]:
        """Return the items of `raw` by key name if `name` heads one column, and else as given.

        If `is_known`, `name` also stands for other values, so the items must fill the column.
        """
        # An equation, such as a boundary, is no column, so the page need not be built.
        if is_known and _is_equation(raw):
            return {name: raw}
        columns = self._page.columns.get(normalize_symbol(str(name)), [])
        if columns and not is_known and not any(map(any, columns)):
            return {}
        candidates = _list_step_columns(columns, step)
        if len(candidates) > 1 and not is_known:
            keys = ", ".join(f"`{paths[0][0]}`" for paths in candidates)
            raise InputError(f"heads several columns. Write one of {keys}.", name, location)
        if len(candidates) != 1:
            return {name: raw}
        (paths,) = candidates
        try:
            items = parse_items(raw) if len(paths) > 1 else [raw]
        except InputError:
            return {name: raw}
        if is_known and len(items) != len(paths):
            return {name: raw}
        if len(items) > len(paths):
            message = f"has {len(items)} values for a column of {format_count(len(paths), 'cell')}."
            raise InputError(message, name, location)
        return dict(zip(map(format_column_name, paths), items, strict=False))

    def _get_step(self, row: RowNumber) -> Step:
        """Return the step of `row`, or the last step for a row that the solution omits."""
        return self._steps.get(row) or (self._solution.steps or [self._solution.answer])[-1]

    @functools.cached_property
    def _page(self) -> _Page:
        page = _Page({}, set())
        for table in build_report(self._solution, DisplayOptions(), has_longhand=False).working:
            if isinstance(table, Table):
                _add_table(page, table)
        return page


def _is_list(raw: RawValue) -> bool:
    return isinstance(raw, list | dict) or (isinstance(raw, str) and " " in raw)


def _is_equation(raw: RawValue) -> bool:
    return isinstance(raw, str) and "=" in raw


def _add_table(page: _Page, table: Table) -> None:
    rows = [row.cells for row in table.rows if row.cells]
    headings = [normalize_symbol(format_heading(column.heading)) for column in table.columns]
    for heading, cells in zip(headings, zip(*rows, strict=False), strict=False):
        if heading:
            page.columns.setdefault(heading, []).append([cell.path for cell in cells if cell.path])
    if _is_numbered_by_step(rows):
        page.step_number_headings.add(headings[0])


def _is_numbered_by_step(rows: list[list[Cell]]) -> bool:
    """Return whether each row with cells of a step starts with that step's number."""
    matches = [
        to_plain_text(cells[0].content, NumberFormat()) == format_column_name(cell.path[1:2])
        for cells in rows
        for cell in cells
        if cell.path and cell.path[0] == "steps"
    ]
    return bool(matches) and all(matches)


def _list_step_columns(columns: list[list[KeyPath]], step: Step) -> list[tuple[KeyPath, ...]]:
    """Return the distinct, non-empty parts of `columns` that lie in `step`, as paths within it."""
    depth = len(step.path)
    parts = [
        tuple(path[depth:] for path in column if path[:depth] == step.path) for column in columns
    ]
    return list(dict.fromkeys(filter(None, parts)))

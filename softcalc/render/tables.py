"""Table layout for paged formats: cells as spans, in panels that each fit the page width."""

from typing import NamedTuple

from softcalc.document.blocks import Cell, Table
from softcalc.numeric.numbers import NumberFormat
from softcalc.render.measure import Span, measure_height, measure_width
from softcalc.render.spans import build_spans
from softcalc.render.splitting import split_columns

# In ems: a cell's total horizontal padding, and the widths of blank cells for handwriting.
PADDING = 1.2
BLANK_WIDTH = 3.6
WIDE_BLANK_WIDTH = 16
_MIN_WRAP_WIDTH = 6
_MAX_UNBROKEN_ROWS = 17
_REDUCED_SCALES = (0.9, 0.8)


class CellLayout(NamedTuple):
    """A `Cell` with its content converted to spans."""

    spans: list[Span]
    is_emphasized: bool = False
    is_blank: bool = False
    mark: str | None = None

    @property
    def is_highlighted(self) -> bool:
        """Whether the cell has a shaded background."""
        return self.is_emphasized or self.mark == "wrong"


class ColumnLayout(NamedTuple):
    """A column with its estimated `width` in ems, which is enforced only if `is_wrapped`."""

    heading: list[Span]
    width: float
    is_wrapped: bool
    is_left_aligned: bool
    has_left_border: bool


class RowLayout(NamedTuple):
    """The cells of a `Row` that are in one panel."""

    cells: list[CellLayout]
    has_top_border: bool
    omission_text: str


class Panel(NamedTuple):
    """The columns of a table that fit on a page. A font `scale` below 1 avoids a split."""

    columns: list[ColumnLayout]
    rows: list[RowLayout]
    caption: list[Span]
    scale: float

    @property
    def is_blank(self) -> bool:
        """Whether any cell is to be filled in by hand."""
        return any(cell.is_blank for row in self.rows for cell in row.cells)

    @property
    def is_short(self) -> bool:
        """Whether the panel is short enough to be kept on one page."""
        if len(self.rows) > _MAX_UNBROKEN_ROWS or any(column.is_wrapped for column in self.columns):
            return False
        cells = ([span for cell in row.cells for span in cell.spans] for row in self.rows)
        line_count = sum(max(map(measure_height, row), default=1) for row in cells)
        return line_count <= 2 * _MAX_UNBROKEN_ROWS


_ColumnWithCells = tuple[ColumnLayout, list[CellLayout]]


def lay_out_table(table: Table, number_format: NumberFormat, max_width: float) -> list[Panel]:
    """Split `table` into panels of at most `max_width` ems. Empty continuations are dropped."""
    columns = _lay_out_columns(table, number_format, max_width)
    widths = [column.width + PADDING for column, _ in columns]
    caption = build_spans(table.caption, number_format, max_width)
    scale = _choose_font_scale(columns, sum(widths), max_width)
    index_groups = split_columns(table, widths, max_width / scale)
    panels: list[Panel] = []
    for indices in index_groups:
        panel_columns = [columns[index][0] for index in indices]
        if panel_columns:
            panel_columns[0] = panel_columns[0]._replace(has_left_border=False)
        rows = _build_rows(table, [columns[index][1] for index in indices])
        if len(index_groups) > 1:
            rows = _remove_empty_rows(rows, table.key_column_count)
        if not panels:
            panels.append(Panel(panel_columns, rows, caption, scale))
        elif any(row.cells for row in rows):
            panels.append(Panel(panel_columns, rows, ["(continued)"], scale))
    return panels


def _choose_font_scale(columns: list[_ColumnWithCells], width: float, max_width: float) -> float:
    if any(column.is_wrapped for column, _ in columns) or _has_blanks(columns):
        return 1
    return next((scale for scale in (1, *_REDUCED_SCALES) if width * scale <= max_width), 1)


def _build_rows(table: Table, cells_by_column: list[list[CellLayout]]) -> list[RowLayout]:
    rows = []
    for index, row in enumerate(table.rows):
        cells = [] if row.omission_text else [column[index] for column in cells_by_column]
        rows.append(RowLayout(cells, row.has_top_border, row.omission_text))
    return rows


def _remove_empty_rows(rows: list[RowLayout], key_column_count: int) -> list[RowLayout]:
    """Remove rows with no value in this panel, as the row of initial weights can be."""
    return [row for row in rows if row.omission_text or any(map(any, row.cells[key_column_count:]))]


def _lay_out_columns(
    table: Table, number_format: NumberFormat, max_width: float
) -> list[_ColumnWithCells]:
    """Lay out all columns, narrowing blank cells or wrapping the widest column to avoid a split."""
    key_columns = [
        _lay_out_column(table, index, number_format, max_width / 3 / table.key_column_count)
        for index in range(table.key_column_count)
    ]
    wrap_width = _compute_free_width(key_columns, max_width) - PADDING
    value_indices = range(table.key_column_count, len(table.columns))
    columns = key_columns + [
        _lay_out_column(table, index, number_format, wrap_width) for index in value_indices
    ]
    if _compute_free_width(columns, max_width) >= 0:
        return columns
    if _has_blanks(columns):
        for blank_scale in (0.85, 0.7, 0.6, 0.5):
            narrowed_columns = key_columns + [
                _lay_out_column(table, index, number_format, wrap_width, blank_scale)
                for index in value_indices
            ]
            if _compute_free_width(narrowed_columns, max_width) >= 0:
                return narrowed_columns
    widest_index = max(range(len(columns)), key=lambda index: columns[index][0].width)
    wrap_width = _compute_free_width(columns, max_width) + columns[widest_index][0].width
    if wrap_width >= max_width / 3:
        columns[widest_index] = _lay_out_column(
            table, widest_index, number_format, wrap_width - 0.01
        )
    return columns


def _has_blanks(columns: list[_ColumnWithCells]) -> bool:
    return any(cell.is_blank for _, cells in columns for cell in cells)


def _compute_free_width(columns: list[_ColumnWithCells], max_width: float) -> float:
    return max_width - sum(column.width + PADDING for column, _ in columns)


def _lay_out_column(
    table: Table, index: int, number_format: NumberFormat, wrap_width: float, blank_scale: float = 1
) -> _ColumnWithCells:
    column = table.columns[index]
    wrap_width = max(wrap_width, _MIN_WRAP_WIDTH)
    heading = build_spans(column.heading, number_format, wrap_width)
    cells = [
        _lay_out_cell(Cell() if row.omission_text else row.cells[index], number_format, wrap_width)
        for row in table.rows
    ]
    blank_width = blank_scale * (WIDE_BLANK_WIDTH if column.is_left_aligned else BLANK_WIDTH)
    cell_widths = (_measure_cell(cell, blank_width) for cell in cells)
    width = max(sum(map(measure_width, heading)), *cell_widths, 0)
    layout = ColumnLayout(
        heading,
        min(width, wrap_width),
        width > wrap_width,
        column.is_left_aligned,
        column.starts_group,
    )
    return layout, cells


def _lay_out_cell(cell: Cell, number_format: NumberFormat, max_width: float) -> CellLayout:
    return CellLayout(
        build_spans(cell.content, number_format, max_width),
        cell.is_emphasized,
        cell.is_blank,
        cell.mark,
    )


def _measure_cell(cell: CellLayout, blank_width: float) -> float:
    if cell.is_blank:
        return blank_width
    width = sum(map(measure_width, cell.spans))
    if cell.is_emphasized:
        width *= 1.15
    if cell.mark:
        width += 1.1
    return width

"""Tables as the JSON that `page.typ` reads.

Typst lays out each cell of a table several times, which is most of the cost of a page. So a short
table of one-line cells is positioned here, and passed as rules and one line of text per row.
"""

import itertools
import re

from softcalc.document.inline import Code
from softcalc.render import paper
from softcalc.render.chunking import TemplateBlock
from softcalc.render.measure import Span, measure_text
from softcalc.render.pdf_spans import encode_cell, encode_spans
from softcalc.render.spans import is_tall
from softcalc.render.tables import PADDING, CellLayout, ColumnLayout, Panel, RowLayout
from softcalc.render.text import sanitize_text

# In ems: the padding at each side of a cell, and above and below each kind of row.
CELL_PADDING = {"x": PADDING / 2, "heading": 0.55, "filled": 0.38, "blank": 0.75}
# The metrics of the template's fonts, in ems. `measure_text` is exact for a number.
_CAP_HEIGHT = 0.683
_CODE_CHARACTER_WIDTH = 0.518
_BOLD_SCALE = 1.15
_MARK_WIDTH = 0.995
_NUMBER = re.compile("[0-9./−]*")
# A box exceeds its column's estimated width by this many ems, so that its text does not wrap.
_BOX_SLACK = 2
_BLACK, _GREY = 0, 150


def encode_panel(panel: Panel) -> TemplateBlock:
    """Encode a panel, with the `width` in points that it needs beside another block."""
    width: float = paper.WIDTH
    if panel.is_short:
        table_width = sum(column.width + PADDING for column in panel.columns) * paper.TABLE_SIZE
        width = paper.compute_block_width(table_width, panel.caption)
    item = {
        "kind": "table",
        "width": width,
        "caption": encode_spans(panel.caption),
        "is_short": panel.is_short,
        "scale": panel.scale,
    }
    if panel.is_short and _has_only_single_lines(panel):
        return item | {"fixed": _encode_fixed_table(panel)}
    columns = [
        column._asdict() | {"heading": encode_spans(column.heading)} for column in panel.columns
    ]
    rows = list(map(_encode_flowing_row, panel.rows))
    return item | {"columns": columns, "rows": rows, "is_blank": panel.is_blank}


def _encode_flowing_row(row: RowLayout) -> list[object]:
    cells = list(map(encode_cell, row.cells))
    return [cells, row.has_top_border, sanitize_text(row.omission_text)]


def _has_only_single_lines(panel: Panel) -> bool:
    if any(row.omission_text for row in panel.rows):
        return False
    spans = [span for column in panel.columns for span in column.heading]
    spans += (span for row in panel.rows for cell in row.cells for span in cell.spans)
    return all(map(_is_single_line, spans))


def _is_single_line(span: Span) -> bool:
    if isinstance(span, Code):
        span = span.text
    if isinstance(span, str):
        return "\n" not in span
    return not is_tall(span)


def _encode_fixed_table(panel: Panel) -> TemplateBlock:
    """Return the table's size, shaded cells, rules, and lines with their baselines, in ems."""
    is_blank = panel.is_blank
    row_padding = CELL_PADDING["blank" if is_blank else "filled"]
    paddings = [CELL_PADDING["heading"], *[row_padding] * len(panel.rows)]
    xs = [0.0, *itertools.accumulate(column.width + PADDING for column in panel.columns)]
    ys = [0.0, *itertools.accumulate(_CAP_HEIGHT + 2 * padding for padding in paddings)]
    headings = [CellLayout(column.heading) for column in panel.columns]
    lines = []
    fills = []
    for index, cells in enumerate([headings, *(row.cells for row in panel.rows)]):
        top, bottom = ys[index : index + 2]
        if items := _encode_line(cells, panel.columns, xs):
            lines.append((bottom - paddings[index], items))
        for cell, left, right in zip(cells, xs, xs[1:], strict=False):
            if cell.is_highlighted:
                fills.append((left, top, right - left, bottom - top))
    rules = _list_rules(panel, xs, ys, is_blank)
    return {"width": xs[-1], "height": ys[-1], "fills": fills, "rules": rules, "lines": lines}


def _list_rules(panel: Panel, xs: list[float], ys: list[float], is_blank: bool) -> list[object]:
    """Return the thickness in points, the luminance and the segments of each style of rule."""
    horizontals = [(0, y, xs[-1], y) for y in ys]
    verticals = [(x, 0, x, ys[-1]) for x in xs]
    borders = [
        *itertools.compress(verticals, (column.has_left_border for column in panel.columns)),
        *itertools.compress(horizontals[1:], (row.has_top_border for row in panel.rows)),
    ]
    rules: list[object] = [
        (0.4, _BLACK, borders),
        (0.5, _BLACK, [horizontals[1]]),
        (0.9, _BLACK, [horizontals[0], horizontals[-1]]),
    ]
    if is_blank:
        rules.insert(0, (0.3, _GREY, horizontals + verticals))
    return rules


def _encode_line(
    cells: list[CellLayout], columns: list[ColumnLayout], xs: list[float]
) -> list[object]:
    """Return the non-empty cells, each after the gap in ems that aligns it in its column."""
    items: list[object] = []
    end = 0.0
    for cell, column, left in zip(cells, columns, xs, strict=False):
        if not (cell.spans or cell.mark):
            continue
        item = encode_cell(cell)
        width = _measure_exactly(cell)
        if width is None:
            width = column.width + _BOX_SLACK
            alignment = "left" if column.is_left_aligned else "right"
            item = {"box": item, "width": width, "alignment": alignment}
        start = left + CELL_PADDING["x"]
        if not column.is_left_aligned:
            start += column.width - width
        items += [round(start - end, 3), item]
        end = start + width
    return items


def _measure_exactly(cell: CellLayout) -> float | None:
    """Return the printed width in ems of a cell of numbers or ASCII code, and otherwise None."""
    width = _MARK_WIDTH if cell.mark else 0.0
    for span in cell.spans:
        if isinstance(span, Code) and span.text.isascii() and span.text.isalnum():
            width += len(span.text) * _CODE_CHARACTER_WIDTH
        elif isinstance(span, str) and _NUMBER.fullmatch(span):
            width += measure_text(span) * (_BOLD_SCALE if cell.is_emphasized else 1)
        else:
            return None
    return width

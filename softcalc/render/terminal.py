"""Plain-text output for a terminal, a pipe or a text file."""

import itertools
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from softcalc.document.blocks import (
    MARK_SIGNS,
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Passage,
    Table,
)
from softcalc.document.inline import Code, EquationChain, Inline, Math
from softcalc.immutable import immutable
from softcalc.numeric.numbers import NumberFormat
from softcalc.render.splitting import split_columns
from softcalc.render.text import to_encodable_text, to_plain_text

MARGIN = 10
BLANK_WIDTH = 7
_ANSI_STYLES = {"bold": "1", "dim": "2", "correct": "32", "carried": "33", "wrong": "1;31"}
# Characters that may occupy 0 or 2 columns. The negated class compiles five times faster.
_NON_UNIT_WIDTH = re.compile("[^\x00-\u02ff\u0370-\u0482\u1d00-\u2e7f]")
# Placeholder for a space at which a line must not break.
_NO_BREAK_SPACE = "\x00"


@immutable
class Terminal:
    """The output stream's capabilities. `plot` includes figures as text plots."""

    width: int = 80
    colour: bool = False
    encoding: str = "utf-8"
    plot: bool = False


def render_document(document: Document, terminal: Terminal) -> str:
    """Return `document` as text wrapped to `terminal.width`, ending in a newline."""
    lines: list[str] = []
    for section in document.sections:
        renderer = _BlockRenderer(terminal, section.number_format)
        previous: Block | None = None
        for block in section.blocks:
            if isinstance(block, Figure) and not terminal.plot:
                continue
            block_lines = list(renderer.render_block(block))
            if lines and block_lines and not _is_continuation(previous, block):
                lines.append("")
            lines += block_lines
            previous = block
    return "\n".join(lines) + "\n"


def _is_continuation(previous: Block | None, block: Block) -> bool:
    """Return whether `block` follows `previous` without a blank line."""
    if not isinstance(block, Passage):
        return False
    is_preamble = block.is_given or block.label == "Rule"
    return isinstance(previous, Heading) or (
        isinstance(previous, Passage) and previous.is_given and is_preamble
    )


def _count_columns(text: str) -> int:
    if text.isascii() or not _NON_UNIT_WIDTH.search(text):
        return len(text)
    return sum(map(_count_character_columns, text))


def _count_character_columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


class _PanelColumn(NamedTuple):
    """A column of one panel. `separator` is printed to its left."""

    table_index: int
    separator: str
    width: int
    is_left_aligned: bool


class _BlockRenderer:
    """Renders the blocks of one section as lines."""

    def __init__(self, terminal: Terminal, number_format: NumberFormat) -> None:
        self.terminal = terminal
        self.number_format = number_format
        self.width = max(terminal.width, 30)

    def format_text(self, item: Inline) -> str:
        """Return `item` as unwrapped text that the terminal's encoding can represent."""
        return to_encodable_text(to_plain_text(item, self.number_format), self.terminal.encoding)

    def apply_style(self, text: str, style: str | None) -> str:
        """Wrap `text` in the ANSI codes of `style`, if the terminal supports colour."""
        if self.terminal.colour and style and text.strip():
            return f"\x1b[{_ANSI_STYLES[style]}m{text}\x1b[0m"
        return text

    def render_block(self, block: Block) -> Iterator[str]:
        """Yield the lines of any block."""
        if isinstance(block, Heading):
            yield from (
                self.apply_style(line, "bold") for line in self.wrap_inline(block.text, self.width)
            )
        elif isinstance(block, Passage):
            yield from self.render_passage(block)
        elif isinstance(block, Table):
            yield from self.render_table(block)
        else:
            yield from self.render_figure(block)

    def render_figure(self, figure: Figure) -> Iterator[str]:
        """Yield the caption and the text plot, or nothing if the figure has no text form."""
        from softcalc.render.plots import plot_drawing

        if lines := plot_drawing(figure.build_drawing(), self.width, self.terminal.colour):
            yield from self.wrap_inline(figure.caption, self.width)
            yield from (to_encodable_text(line, self.terminal.encoding) for line in lines)

    def render_passage(self, passage: Passage) -> Iterator[str]:
        """Yield the indented lines, with the label in the margin or, if too long, above them."""
        label = self.format_text(passage.label)
        if _count_columns(label) >= MARGIN:
            yield from (
                self.apply_style(line, "bold") for line in self.wrap_inline(label, self.width)
            )
            label = ""
        for item in passage.lines:
            for line in self.wrap_inline(item, self.width - MARGIN):
                margin = self.apply_style(label, "bold") + " " * (MARGIN - _count_columns(label))
                yield (
                    margin + self.apply_style(line, "bold" if passage.is_emphasized else None)
                ).rstrip()
                label = ""

    def wrap_inline(self, item: Inline, width: int) -> list[str]:
        """Return `item` as lines of at most `width` columns."""
        text = self.format_text(item)
        if _count_columns(text) <= width and "\n" not in text:
            return [text]
        if isinstance(item, EquationChain):
            return self.wrap_equation(item, width)
        return [
            line
            for part in self.mask_spaces(item).split("\n")
            for line in _wrap_text(part, width, "  ")
        ]

    def mask_spaces(self, item: Inline) -> str:
        """Return `item` as text, with no-break placeholders inside short formulas and code."""
        if isinstance(item, tuple):
            return "".join(map(self.mask_spaces, item))
        text = self.format_text(item)
        is_short = isinstance(item, Math | Code | EquationChain) and len(text) < self.width // 2
        return text.replace(" ", _NO_BREAK_SPACE) if is_short else text

    def wrap_equation(self, chain: EquationChain, width: int) -> list[str]:
        """Wrap `chain` before its equals signs, and align them."""
        first, *rest = map(self.format_text, chain.parts)
        indent = " " * (_count_columns(first) + 1 if _count_columns(first) < 12 else 2)
        pieces = [f"= {part}" for part in rest]
        if chain.remark:
            pieces[-1:] = [f"{piece}," for piece in pieces[-1:]]
            pieces.append(self.mask_spaces(chain.remark))
        lines = _wrap_text(first, width, "  ")
        for index, piece in enumerate(pieces):
            has_space = _count_columns(lines[-1]) + 1 + _count_columns(piece) <= width
            prefix = f"{lines.pop()} " if has_space or (index == 0 and len(indent) > 2) else indent
            lines += _wrap_text(
                prefix + re.sub(r"(?<= [-+−=]) |(?<=^=) ", _NO_BREAK_SPACE, piece),
                width,
                indent + "  ",
            )
        return lines

    def format_cell(self, cell: Cell) -> str:
        """Return the text of `cell`, with its mark or emphasis symbol."""
        if cell.is_blank:
            return "_" * BLANK_WIDTH
        text = self.format_text(cell.content).replace("\n", " ")
        if cell.mark:
            return f"{text} {self.format_text(MARK_SIGNS[cell.mark])}"
        return f"*{text}" if cell.is_emphasized else text

    def render_table(self, table: Table) -> Iterator[str]:
        """Yield the caption and the table, split into panels that fit the terminal."""
        headings = [self.format_text(column.heading).replace("\n", " ") for column in table.columns]
        row_texts = [list(map(self.format_cell, row.cells)) for row in table.rows]
        widths = self._compute_widths([headings, *filter(None, row_texts)], table.key_column_count)
        padded_widths = [
            width + (3 if column.starts_group else 2)
            for width, column in zip(widths, table.columns, strict=True)
        ]
        if table.caption:
            yield from self.wrap_inline(table.caption, self.width)
        for panel_index, indices in enumerate(split_columns(table, padded_widths, self.width + 1)):
            if panel_index > 0:
                yield ""
            columns = self._build_panel_columns(table, indices, widths)
            yield from self._render_panel(table, columns, headings, row_texts)

    def _compute_widths(self, rows: list[list[str]], key_count: int) -> list[int]:
        """Return the column widths, capped so that any column fits beside the key columns."""
        widths = [max(map(_count_columns, column)) for column in zip(*rows, strict=True)]
        widths[:key_count] = [min(width, self.width // 3) for width in widths[:key_count]]
        free_width = self.width - sum(width + 2 for width in widths[:key_count]) - 3
        return [min(width, max(free_width, 12)) for width in widths]

    def _build_panel_columns(
        self, table: Table, indices: list[int], widths: list[int]
    ) -> list[_PanelColumn]:
        columns = []
        for index in indices:
            column = table.columns[index]
            separator = self.format_text(" │ ") if column.starts_group else "  "
            columns.append(_PanelColumn(index, separator, widths[index], column.is_left_aligned))
        return [columns[0]._replace(separator=" "), *columns[1:]]

    def _render_panel(
        self,
        table: Table,
        columns: list[_PanelColumn],
        headings: list[str],
        row_texts: list[list[str]],
    ) -> Iterator[str]:
        bar, dash, cross = map(self.format_text, "│─┼")
        segments = (
            column.separator.replace(" ", dash).replace(bar, cross) + dash * column.width
            for column in columns
        )
        border = self.apply_style("".join(segments), "dim")
        yield from self._render_row(columns, headings, ["bold"] * len(headings))
        yield border
        for row, texts in zip(table.rows, row_texts, strict=True):
            if row.has_top_border:
                yield border
            if row.omission_text:
                yield self.apply_style(f" ... {row.omission_text}", "dim")
            elif self.terminal.colour:
                yield from self._render_row(columns, texts, list(map(_get_cell_style, row.cells)))
            else:
                yield from self._render_row(columns, texts)

    def _render_row(
        self, columns: list[_PanelColumn], texts: list[str], styles: list[str | None] | None = None
    ) -> Iterator[str]:
        cell_lines = [_wrap_cell(texts[index], width) for index, _, width, _ in columns]
        for line_texts in itertools.zip_longest(*cell_lines, fillvalue=""):
            line = ""
            for text, (index, separator, width, is_left_aligned) in zip(
                line_texts, columns, strict=True
            ):
                padding = " " * (width - _count_columns(text))
                if styles:
                    text = self.apply_style(text, styles[index])
                line += separator + (text + padding if is_left_aligned else padding + text)
            yield line.rstrip()


def _get_cell_style(cell: Cell) -> str | None:
    return cell.mark or ("bold" if cell.is_emphasized else None)


def _wrap_cell(text: str, width: int) -> list[str]:
    if _count_columns(text) <= width:
        return [text]
    return _wrap_text(text, width, "", is_table_cell=True)


def _wrap_text(text: str, width: int, indent: str, is_table_cell: bool = False) -> list[str]:
    """Wrap `text` at spaces, splitting words only if one is longer than `width`.

    If `is_table_cell`, the threshold is at least 45 characters, so that numbers stay whole.
    """
    max_word_length = max(map(len, text.split()), default=0)
    lines = textwrap.wrap(
        text,
        width,
        subsequent_indent=indent,
        break_long_words=max_word_length > (max(width, 45) if is_table_cell else width),
        break_on_hyphens=False,
    )
    return [line.replace(_NO_BREAK_SPACE, " ") for line in lines] or [""]

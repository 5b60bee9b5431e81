"""PDF output. The document is passed to `page.typ` as JSON, so its text is never markup."""

import itertools
from collections.abc import Callable, Iterable
from functools import partial

from softcalc.document.blocks import (
    MARK_SIGNS,
    Block,
    Document,
    Figure,
    Heading,
    Passage,
    Section,
    Table,
)
from softcalc.errors import InputError
from softcalc.limits import MAX_PDF_ROWS
from softcalc.numeric.numbers import NumberFormat
from softcalc.render import paper
from softcalc.render.chunking import TemplateBlock, split_into_chunks
from softcalc.render.formats import OutputTarget
from softcalc.render.pdf_spans import encode_math, encode_spans
from softcalc.render.pdf_tables import CELL_PADDING, encode_panel
from softcalc.render.spans import (
    UPRIGHT_LETTERS,
    LineLayout,
    align_lines,
    build_spans,
)
from softcalc.render.tables import lay_out_table
from softcalc.render.text import sanitize_text
from softcalc.render.typesetter import compile_document

# The (width, height) in points of a single chart, and of one with an adjacent figure.
_CHART_SIZE = (320, 150)
_HALF_CHART_SIZE = (218, 150)
# An attached answer reserves space on every page of its table, which is wasteful in a long one.
_MAX_ROWS_WITH_ANSWER = 100
_WORKING_KINDS = ("passage", "table", "tables")
# The scales that are tried to save a page. Below the last, tick labels are hard to read.
_FIGURE_SCALES = (1, 0.95, 0.9, 0.85, 0.8, 0.75)


class RowLimitError(InputError):
    """A section has `row_count` rows, which is more than `MAX_PDF_ROWS`."""

    def __init__(self, row_count: int) -> None:
        message = (
            f"a PDF holds at most {MAX_PDF_ROWS:,} rows for one problem or one student, and this "
            f"one would have {row_count:,}. Show fewer, as by --steps 1-20,last, "
            "or use --format csv."
        )
        super().__init__(message, "--steps")
        self.row_count = row_count


def render_document(document: Document, target: OutputTarget) -> bytes:
    """Return `document` as a PDF file. Raise RowLimitError if a section is too long."""
    return prepare_compilation(document, target)()


def prepare_compilation(document: Document, target: OutputTarget) -> Callable[[], bytes]:
    """Lay out `document`, and return a function that runs typst and may be called in a thread."""
    for section in document.sections:
        _check_row_limit(section)
    sections = (
        _encode_blocks(paper.iter_printed_blocks(section, target.figures), section.number_format)
        for section in document.sections
    )
    settings = {
        "paper": "us-letter" if target.paper == "letter" else "a4",
        "sizes": {
            "text": paper.TEXT_SIZE,
            "table": paper.TABLE_SIZE,
            "width": paper.WIDTH,
            "margin": paper.MARGIN,
            "gutter": paper.GUTTER,
        },
        "cell-padding": CELL_PADDING,
        "figure-scales": _FIGURE_SCALES,
        "upright": UPRIGHT_LETTERS,
        "marks": {name: [sign, paper.MARK_COLOURS[name]] for name, sign in MARK_SIGNS.items()},
    }
    properties = {
        "title": sanitize_text(document.title),
        "footer": sanitize_text(document.footer),
        "contents": document.has_contents,
    }
    return partial(compile_document, settings, properties, list(split_into_chunks(sections)))


def _check_row_limit(section: Section) -> None:
    blocks = section.blocks
    tables = [block for block in blocks if isinstance(block, Table)]
    table_row_count = sum(not row.omission_text for table in tables for row in table.rows)
    line_count = sum(len(block.lines) for block in blocks if isinstance(block, Passage))
    row_count = max(table_row_count, line_count)
    if row_count > MAX_PDF_ROWS:
        raise RowLimitError(row_count)


def _encode_blocks(blocks: Iterable[Block], number_format: NumberFormat) -> list[TemplateBlock]:
    """Encode one section. Adjacent tables, and adjacent figures, share a row where they fit."""
    items: list[TemplateBlock] = []
    for _, group in itertools.groupby(blocks, type):
        items += _encode_adjacent_blocks(list(group), number_format)
    items = _attach_closing_passages(items)
    if items and items[-1]["kind"] == "figures":
        items[-1]["is_last"] = True
    return _attach_answers(items)


def _encode_adjacent_blocks(
    blocks: list[Block], number_format: NumberFormat
) -> list[TemplateBlock]:
    """Encode consecutive `blocks` that all have the same type."""
    items, figures, panels = [], [], []
    for block in blocks:
        if isinstance(block, Heading):
            items.append(_encode_heading(block, number_format))
        elif isinstance(block, Passage):
            items.append(_encode_passage(block, number_format))
        elif isinstance(block, Table):
            panels += lay_out_table(block, number_format, paper.TABLE_WIDTH)
        else:
            figures.append(_encode_figure(block, number_format, len(blocks) > 1))
    if figures:
        rows = _pack_into_rows(figures)
        items.append({"kind": "figures", "rows": rows, "is_last": False, "closing": []})
    for row in _pack_into_rows(map(encode_panel, panels)):
        items.append({"kind": "tables", "items": row, "is_short": True} if row[1:] else row[0])
    return items


def _attach_closing_passages(items: list[TemplateBlock]) -> list[TemplateBlock]:
    """Nest in a group of figures the short answer that follows it, and that answer's notes."""
    merged_items = items[:1]
    for item in items[1:]:
        closing = merged_items[-1].get("closing")
        is_short_passage = item["kind"] == "passage" and item["is_short"]
        position = 0 if item.get("is_emphasized") else 1
        if is_short_passage and closing is not None and len(closing) == position:
            closing.append(item)
        else:
            merged_items.append(item)
    return merged_items


def _attach_answers(items: list[TemplateBlock]) -> list[TemplateBlock]:
    """Nest each short answer in the preceding block, so that both end on the same page."""
    merged_items = items[:1]
    for previous, item in itertools.pairwise(items):
        is_answer = item["kind"] == "passage" and item["is_emphasized"] and item["is_short"]
        is_working = previous["kind"] in _WORKING_KINDS and previous is merged_items[-1]
        if is_answer and is_working and len(previous.get("rows", ())) <= _MAX_ROWS_WITH_ANSWER:
            previous["answer"] = item
        else:
            merged_items.append(item)
    return merged_items


def _encode_heading(heading: Heading, number_format: NumberFormat) -> TemplateBlock:
    text = encode_spans(build_spans(heading.text, number_format, paper.HEADING_WIDTH))
    return {"kind": "heading", "level": heading.level, "text": text}


def _encode_passage(passage: Passage, number_format: NumberFormat) -> TemplateBlock:
    if passage.fills_page:
        return {"kind": "frame", "label": sanitize_text(passage.label)}
    groups = align_lines(passage.lines, number_format, paper.PASSAGE_WIDTH)
    label = sanitize_text(passage.label)
    return {
        "kind": "passage",
        "label": label,
        "is_label_in_margin": paper.can_fit_margin(label),
        "is_emphasized": passage.is_emphasized,
        "is_sticky": passage.keeps_with_next,
        "is_short": paper.is_short_passage(groups),
        "groups": [list(map(_encode_line, group)) for group in groups],
    }


def _encode_line(line: LineLayout) -> list[object]:
    return [encode_math(line.left_side), list(map(encode_spans, line.rows))]


def _encode_figure(
    figure: Figure, number_format: NumberFormat, has_neighbour: bool
) -> TemplateBlock:
    """Encode a figure. Labels stay outside the SVG, where typst would not shape Devanagari."""
    from softcalc.render.drawing import draw_cached_scene, svg
    from softcalc.render.drawing.scene import Text

    chart_size = _HALF_CHART_SIZE if has_neighbour else _CHART_SIZE
    scene = draw_cached_scene(figure.build_drawing(), chart_size)
    caption = build_spans(figure.caption, number_format, paper.PASSAGE_WIDTH)
    _, _, right, top = scene.box
    return {
        "svg": svg.render_scene(scene, include_text=False),
        "size": (right, top),
        "scale": scene.scale,
        "labels": [text._asdict() for text in scene.items if isinstance(text, Text)],
        "caption": encode_spans(caption),
        "width": paper.compute_block_width(right * scene.scale, caption),
    }


def _pack_into_rows(items: Iterable[TemplateBlock]) -> list[list[TemplateBlock]]:
    """Group consecutive `items` into rows that fit the page width."""
    rows: list[list[TemplateBlock]] = []
    used_width = 0.0
    for item in items:
        if not rows or used_width + item["width"] > paper.WIDTH:
            rows.append([])
            used_width = 0
        rows[-1].append(item)
        used_width += item["width"] + paper.GUTTER
    return rows

"""Dimensions, colours and page-break rules that the paged formats share."""

import dataclasses
import itertools
from collections.abc import Iterator

from softcalc.document.blocks import Block, Figure, Passage, Section
from softcalc.render.measure import Span, count_wrapped_lines, measure_text, measure_width
from softcalc.render.spans import LineLayout

# In points. A4 and letter paper have the same text width, so lines break identically.
WIDTH, MARGIN = 480, 60
# The gap between side-by-side blocks.
GUTTER = 16
TEXT_SIZE, TABLE_SIZE = 10, 9.5
# In ems of the respective font size.
PASSAGE_WIDTH = (WIDTH - MARGIN) / TEXT_SIZE - 2
HEADING_WIDTH = 26
TABLE_WIDTH = WIDTH / TABLE_SIZE
MARK_COLOURS = {"correct": "#1a6b2f", "carried": "#8a5a00", "wrong": "#b3261e"}


def iter_printed_blocks(section: Section, include_figures: bool) -> Iterator[Block]:
    """Yield the blocks of `section`, numbering its figures or, if not included, skipping them."""
    numbers = itertools.count(1)
    for block in section.blocks:
        if isinstance(block, Passage) and block.is_terminal_only:
            continue
        if not isinstance(block, Figure):
            yield block
        elif include_figures:
            yield dataclasses.replace(block, caption=(f"Figure {next(numbers)}. ", block.caption))


def compute_block_width(content_width: float, caption: list[Span]) -> float:
    """Return `content_width` in points, widened up to half a page to fit `caption` on one line."""
    caption_width = sum(map(measure_width, caption)) * TABLE_SIZE
    return max(content_width, min(caption_width, (WIDTH - GUTTER) / 2))


def can_fit_margin(label: str) -> bool:
    """Return whether `label`, in bold, fits in the margin beside its passage."""
    return 1.15 * measure_text(label) * TEXT_SIZE < MARGIN - 3


def is_short_passage(groups: list[list[LineLayout]]) -> bool:
    """Return whether the passage is short enough to be kept on one page."""
    rows = [row for group in groups for line in group for row in line.rows]
    return sum(count_wrapped_lines(row, PASSAGE_WIDTH) for row in rows[:9]) < 9

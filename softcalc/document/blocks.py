"""The block-level elements of a document, independent of output formats and of methods."""

from collections.abc import Callable
from dataclasses import field
from typing import NamedTuple

from softcalc.document.figures import Drawing
from softcalc.document.inline import Inline
from softcalc.errors import KeyPath
from softcalc.immutable import immutable
from softcalc.numeric.numbers import NumberFormat


@immutable
class Heading:
    """A heading: `level` 1 starts a problem, 2 a part, and 3 a stage of the solution."""

    text: Inline
    level: int = 3
    is_given: bool = True


@immutable
class Passage:
    """Lines of text with an optional margin label, such as "Given" or "Step 1".

    A blank worksheet keeps the passage only if `is_given`. `is_emphasized` marks a result.
    `is_terminal_only` marks advice on the command line, which a printed page omits. With
    `fills_page`, a PDF has instead a frame for handwriting down to the end of the page. With
    `keeps_with_next`, it has no page break after the passage.
    """

    label: str
    lines: list[Inline]
    is_given: bool = False
    is_emphasized: bool = False
    is_terminal_only: bool = False
    fills_page: bool = False
    keeps_with_next: bool = False


class Cell(NamedTuple):
    """A table cell. `path` is the key path of its recorded value, used to attach grades.

    Unless `is_given`, a blank worksheet replaces it by a cell with `is_blank` set. `is_emphasized`
    highlights a winner or a fired rule. `mark` is a key of `MARK_SIGNS`.
    """

    content: Inline = ""
    path: KeyPath | None = None
    is_given: bool = False
    is_emphasized: bool = False
    is_blank: bool = False
    mark: str | None = None


# Each mark has its own symbol, so that it remains distinguishable in monochrome print.
MARK_SIGNS = {"correct": "✓", "carried": "~", "wrong": "✗"}


class Column(NamedTuple):
    """A table column. `starts_group` adds a left border and a preferred split point."""

    heading: Inline
    starts_group: bool = False
    is_left_aligned: bool = False


class Row(NamedTuple):
    """A table row. If `omission_text` is set, it spans all columns and `cells` is empty."""

    cells: list[Cell]
    has_top_border: bool = False
    omission_text: str = ""


@immutable
class Table:
    """A table whose first `key_column_count` columns are repeated in each panel of a split.

    `is_given` is false if the table's shape reveals the answer, so a blank worksheet omits it.
    """

    columns: list[Column]
    rows: list[Row]
    caption: Inline = ""
    key_column_count: int = 1
    is_given: bool = True


@immutable
class Figure:
    """A captioned figure. `build_drawing` is called only if the output includes figures."""

    caption: Inline
    build_drawing: Callable[[], Drawing]
    is_given: bool = False


Block = Heading | Passage | Table | Figure


@immutable
class Section:
    """One problem with all its parts. In a booklet it starts a page and has a contents entry."""

    title: str
    blocks: list[Block]
    number_format: NumberFormat = field(default_factory=NumberFormat)


@immutable
class Document:
    """The root of the model. `has_contents` adds a table of contents.

    A PDF prints `footer` beside each page number.
    """

    title: str
    sections: list[Section]
    has_contents: bool = False
    footer: str = ""

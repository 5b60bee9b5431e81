"""Moodle XML: categories of questions, whose text and feedback are HTML."""

import base64
import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from softcalc.document.blocks import Block, Cell, Figure, Heading, Passage, Section, Table
from softcalc.document.inline import Inline
from softcalc.errors import KeyPath
from softcalc.render import paper
from softcalc.render.mathml import render_spans
from softcalc.render.spans import align_lines, build_spans
from softcalc.render.text import format_label

# `{` would open a gap and `@` a file reference. MathJax finds no delimiter that spans elements.
_MARKUP_ESCAPES = str.maketrans(
    {"{": "&#123;", "@": "&#64;", "$": "<span>$</span>", "\\": "<span>\\</span>"}
)
# The size of Moodle's database column. Its import does not shorten a category's name.
_MAX_NAME_LENGTH = 255
_CELL_STYLE = "border: 1px solid #bbb; padding: 0.2em 0.5em; white-space: nowrap"


class MoodleQuestion(NamedTuple):
    """A question. `gaps` has the cloze source for the blank cells of `text`, by their path."""

    name: str
    text: Section
    gaps: Mapping[KeyPath, str]
    feedback: Section


class Category(NamedTuple):
    """The variants of one question. `path` names its parent categories and then itself."""

    path: tuple[str, ...]
    questions: Iterable[MoodleQuestion]


def render_quiz(categories: Iterable[Category], include_figures: bool = True) -> str:
    """Return the XML file of `categories`."""
    elements = []
    for category in categories:
        elements.append(render_category(category.path))
        elements += (render_question(item, None, include_figures) for item in category.questions)
    return join_elements(elements)


def render_category(path: Sequence[str]) -> str:
    """Return the element that puts the questions after it in the category `path`."""
    element = Element("question", type="category")
    # Moodle splits the path at each single `/`, and then trims each name and halves its slashes.
    names = filter(None, (_format_name(name).replace("/", "//") for name in path))
    padded_names = (f" {name} " if "/" in name else name for name in names)
    _add_text_element(element, "category", "/".join(["$course$/top", *padded_names]))
    return _serialize_element(element)


def render_question(question: MoodleQuestion, points: float | None, include_figures: bool) -> str:
    """Return the element of `question`: with no gap an essay, as Moodle rejects such a cloze."""
    element = Element("question", type="cloze" if question.gaps else "essay")
    _add_text_element(element, "name", _format_name(question.name))
    for tag, section in (("questiontext", question.text), ("generalfeedback", question.feedback)):
        element.append(_HtmlField(section, question.gaps).build_element(tag, include_figures))
    if points is not None:
        SubElement(element, "defaultgrade").text = f"{points:g}"
    return _serialize_element(element)


def join_elements(elements: Iterable[str]) -> str:
    """Return the XML file of the results of `render_category` and `render_question`."""
    return "\n".join(["<?xml version='1.0' encoding='utf-8'?>", "<quiz>", *elements, "</quiz>", ""])


def _serialize_element(element: Element) -> str:
    ElementTree.indent(element)
    # XML forbids these two noncharacters, which ElementTree writes as they are.
    return re.sub("[\ufffe\uffff]", "\ufffd", ElementTree.tostring(element, "unicode"))


def _format_name(name: str) -> str:
    """Escape `name`, since Moodle strips its tags and displays the rest as HTML."""
    escaped_name = html.escape(format_label(name), quote=False)
    if len(escaped_name) <= _MAX_NAME_LENGTH:
        return escaped_name
    return html.escape(format_label(name, _MAX_NAME_LENGTH // len("&amp;")), quote=False)


def _add_text_element(parent: Element, tag: str, text: str) -> None:
    SubElement(SubElement(parent, tag), "text").text = text


class _HtmlField:
    """Renders a section as HTML that needs no stylesheet, and collects its figures as files."""

    def __init__(self, section: Section, gaps: Mapping[KeyPath, str]) -> None:
        self._section = section
        self._gaps = gaps
        self._files: list[Element] = []

    def build_element(self, tag: str, include_figures: bool) -> Element:
        """Return the element `tag`, with the section's text and files."""
        element = Element(tag, format="html")
        blocks = paper.iter_printed_blocks(self._section, include_figures)
        SubElement(element, "text").text = "\n".join(map(self._render_block, blocks))
        element.extend(self._files)
        return element

    def _render_inline(self, item: Inline) -> str:
        spans = build_spans(item, self._section.number_format, paper.PASSAGE_WIDTH)
        return render_spans(spans).translate(_MARKUP_ESCAPES)

    def _render_block(self, block: Block) -> str:
        if isinstance(block, Heading):
            tag = f"h{block.level + 2}"
            return f"<{tag}>{self._render_inline(block.text)}</{tag}>"
        if isinstance(block, Passage):
            return self._render_passage(block)
        if isinstance(block, Table):
            return self._render_table(block)
        return self._render_figure(block)

    def _render_passage(self, passage: Passage) -> str:
        lines = [f"<b>{self._render_inline(passage.label)}</b>"] if passage.label else []
        for group in align_lines(passage.lines, self._section.number_format, paper.PASSAGE_WIDTH):
            for left_side, rows in group:
                line = "<br>&emsp;&emsp;".join(map(render_spans, rows))
                if left_side:
                    line = f"{render_spans([left_side])} {line}"
                lines.append(line.translate(_MARKUP_ESCAPES))
        return f"<p>{'<br>'.join(lines)}</p>"

    def _render_table(self, table: Table) -> str:
        rows = [
            "".join(
                f'<th scope="col" style="{_CELL_STYLE}">{self._render_inline(column.heading)}</th>'
                for column in table.columns
            )
        ]
        for row in table.rows:
            cells = "".join(
                f'<td style="{_CELL_STYLE}">{self._render_cell(cell)}</td>' for cell in row.cells
            )
            if row.omission_text:
                text = self._render_inline(row.omission_text)
                cells = f'<td colspan="{len(table.columns)}"><i>{text}</i></td>'
            rows.append(cells)
        caption = f"<p>{self._render_inline(table.caption)}</p>" if table.caption else ""
        body = "\n".join(f"<tr>{cells}</tr>" for cells in rows)
        return (
            f'{caption}<div style="overflow-x: auto; margin-bottom: 1em">'
            f'<table style="border-collapse: collapse">\n{body}\n</table></div>'
        )

    def _render_cell(self, cell: Cell) -> str:
        if cell.is_blank:
            return self._gaps.get(cell.path or (), "—")
        text = self._render_inline(cell.content)
        return f"<b>{text}</b>" if cell.is_emphasized else text

    def _render_figure(self, figure: Figure) -> str:
        from softcalc.render.drawing import draw_scene, svg

        number = len(self._files) + 1
        file = Element("file", name=f"figure-{number}.svg", path="/", encoding="base64")
        image = svg.render_scene(draw_scene(figure.build_drawing()))
        file.text = base64.b64encode(image.encode()).decode()
        self._files.append(file)
        return (
            f'<p><img src="@@PLUGINFILE@@/{file.get("name")}" alt="Figure {number}" '
            f'style="max-width: 100%"><br>{self._render_inline(figure.caption)}</p>'
        )

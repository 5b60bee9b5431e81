"""A table that is positioned in Python lines up when Typst sets it, and PDFs concatenate."""

import io
import itertools

import pytest
from pypdf import PdfReader

from softcalc.document.blocks import Cell, Column, Document, Row, Section, Table
from softcalc.document.inline import Code, format_math
from softcalc.render import pdf
from softcalc.render.formats import OutputTarget
from softcalc.render.pdf_concatenation import PdfConcatenator
from tests.render.sample_documents import build_sample_document
from tests.render.text_extraction import extract_page_texts

CELLS = [
    Cell(""),
    Cell(-1234.5678),
    Cell("1/3"),
    Cell(-0.25, is_emphasized=True),
    Cell(7, mark="correct"),
    Cell(-8.5, mark="wrong", is_emphasized=True),
    Cell((Code("0110"), Code("1", is_highlighted=True), Code("001"))),
    Cell("Wide words"),
    Cell(format_math("Δw_{}", 12)),
]


def find_text_positions(content, expected_text):
    positions = []

    def visit_text(text, matrix, text_matrix, *_):
        if text.strip() == expected_text:
            positions.append((matrix[4] + text_matrix[4], matrix[5] + text_matrix[5]))

    PdfReader(io.BytesIO(content)).pages[0].extract_text(visitor_text=visit_text)
    return positions


def test_column_is_aligned_after_every_kind_of_cell():
    columns = [Column("a"), Column("b"), Column("c", is_left_aligned=True)]
    rows = [Row([cell, cell, Cell(Code("END", is_highlighted=True))]) for cell in CELLS]
    document = Document("Title", [Section("Title", [Table(columns, rows)])])
    positions = find_text_positions(pdf.render_document(document, OutputTarget("pdf")), "END")
    xs, ys = zip(*positions, strict=True)
    assert len(xs) == len(CELLS)
    assert max(xs) - min(xs) < 0.2
    gaps = [upper - lower for upper, lower in itertools.pairwise(ys)]
    assert gaps == pytest.approx([gaps[0]] * len(gaps), abs=0.01)


def test_concatenation_keeps_each_page():
    content = pdf.render_document(build_sample_document(), OutputTarget("pdf"))
    texts = extract_page_texts(content)
    stream = io.BytesIO()
    concatenator = PdfConcatenator(stream)
    for title in ("1 0 R (first", "李"):
        concatenator.append_document(content, title)
    concatenator.finish()
    assert extract_page_texts(stream.getvalue()) == texts + texts
    reader = PdfReader(stream, strict=True)
    bookmarks = [(x.title, reader.get_destination_page_number(x)) for x in reader.outline]
    assert bookmarks == [("1 0 R (first", 0), ("李", len(texts))]

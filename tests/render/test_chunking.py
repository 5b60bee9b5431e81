"""A long PDF is compiled in chunks of bounded size, and reads as one document."""

import io
import re

import pytest
from pypdf import PdfReader

from softcalc.document.blocks import Document, Heading, Passage, Section
from softcalc.errors import InputError
from softcalc.render import chunking, pdf
from softcalc.render.formats import OutputTarget
from tests.render.sample_documents import build_numbered_table, build_sample_document
from tests.render.text_extraction import extract_page_texts


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunking, "MAX_CHUNK_NODES", 300)


def build_booklet():
    answer = Passage("Answer", ["final value"], is_emphasized=True)
    lines = Passage("Lines", [f"line{number}." for number in range(1, 151)])
    blocks = {"First": [build_numbered_table(150, 3), answer], "Second": [Heading("Stage"), lines]}
    sections = [Section(title, [Heading(title, 1), *body]) for title, body in blocks.items()]
    return Document("Booklet", sections, has_contents=True)


def test_chunks_keep_every_row_once_and_in_order(small_chunks):
    text = "\n".join(extract_page_texts(pdf.render_document(build_booklet(), OutputTarget("pdf"))))
    expected = [str(number) for number in range(1, 151)]
    assert re.findall(r"row(\d+)", text) == expected
    assert re.findall(r"line(\d+)\.", text) == expected
    assert text.count("final value") == 1
    assert text.index("row150") < text.index("final value") < text.index("line1.")


def test_page_numbers_contents_and_bookmarks_span_the_chunks(small_chunks):
    content = pdf.render_document(build_booklet(), OutputTarget("pdf"))
    pages, reader = extract_page_texts(content), PdfReader(io.BytesIO(content))
    for page_number, text in enumerate(pages, 1):
        assert re.findall(r"(\d+) of (\d+)", text) == [(str(page_number), str(len(pages)))]
    bookmarks = [entry for entry in reader.outline if not isinstance(entry, list)]
    assert [bookmark.title for bookmark in bookmarks] == ["First", "Second"]
    for bookmark in bookmarks:
        page_index = reader.get_destination_page_number(bookmark)
        assert pages[page_index].strip().startswith(bookmark.title)
        assert re.search(rf"{bookmark.title}[ .]*{page_index + 1}\b", pages[0])


def test_a_chunk_continues_on_the_last_page_of_the_previous_chunk(small_chunks):
    # A chunk has 50 of these rows and a page has room for more, so no page ends with a chunk.
    pages = extract_page_texts(
        pdf.render_document(build_sample_document(build_numbered_table(80, 3)), OutputTarget("pdf"))
    )
    assert any({"50", "51"} <= set(re.findall(r"row(\d+)", text)) for text in pages)


def test_a_chunked_pdf_is_reproducible(small_chunks):
    source = build_sample_document(build_numbered_table(60, 3))
    assert pdf.render_document(source, OutputTarget("pdf")) == pdf.render_document(
        source, OutputTarget("pdf")
    )


def test_a_missing_glyph_raises_in_any_chunk(small_chunks):
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        pdf.render_document(
            build_sample_document(build_numbered_table(60, 3), Passage("", ["\U0010fff0"])),
            OutputTarget("pdf"),
        )


def test_the_row_limit_is_per_section_and_typst_gets_bounded_chunks(monkeypatch):
    compiled_chunks = []
    monkeypatch.setattr(
        pdf, "compile_document", lambda *arguments: compiled_chunks.extend(arguments[-1])
    )
    sections = [Section("Paper", [build_numbered_table(5_001, 1)])] * 2
    pdf.render_document(Document("Papers", sections), OutputTarget("pdf"))
    row_counts = [
        sum(len(item["rows"]) for items in chunk.sections for item in items)
        for chunk in compiled_chunks
    ]
    assert sum(row_counts) == 10_002
    assert max(row_counts) <= 3_000

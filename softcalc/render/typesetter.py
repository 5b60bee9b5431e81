"""Running typst on `page.typ`, with fonts that can print the text."""

import functools
import importlib
import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from softcalc.errors import InputError
from softcalc.render.chunking import Chunk
from softcalc.render.text import suggest_font

if TYPE_CHECKING:
    import typst

# The default font has Devanagari glyphs but does not shape them, so one of these is required.
DEVANAGARI_FONTS = (
    "Noto Serif Devanagari",
    "Noto Sans Devanagari",
    "Nirmala UI",
    "Mangal",
    "Kohinoor Devanagari",
    "Devanagari Sangam MN",
    "Lohit Devanagari",
    "FreeSerif",
)
# The typst package evicts a cached layout once this many compilations have not used it.
_CACHE_MAX_AGE = 11


class MissingFontError(InputError):
    """No installed font has a character of the document."""


def compile_document(
    settings: Mapping[str, object], properties: Mapping[str, object], chunks: Sequence[Chunk]
) -> bytes:
    """Return the PDF of `chunks`. `settings` are shared by documents, and `properties` are not.

    Several chunks are compiled one at a time, to bound memory. A last run then embeds their
    pages and adds the page numbers, the bookmarks and the table of contents.
    """
    _require_typst()
    try:
        with tempfile.TemporaryDirectory(prefix="softcalc") as directory_name:
            directory = Path(directory_name)
            if len(chunks) == 1:
                document = {**properties, "sections": chunks[0].sections}
            else:
                pages = _compile_chunks(settings, properties, chunks, directory)
                document = {**properties, "pages": pages}
            return _compile_template(settings, document, directory)[0]
    except OSError as error:
        message = f"the PDF's temporary files cannot be written ({error.strerror})."
        raise InputError(message, "--format") from None


def _compile_chunks(
    settings: Mapping[str, object],
    properties: Mapping[str, object],
    chunks: Sequence[Chunk],
    directory: Path,
) -> list[dict[str, list[object]]]:
    """Write each chunk's PDF to `directory`, and return the layers and headings of each page.

    A continuation starts at the offset where the previous chunk ended, so its first page is
    a second layer of that chunk's last page.
    """
    pages: list[dict[str, list[object]]] = []
    end_offset = None
    for chunk_index, chunk in enumerate(chunks):
        data = {
            **properties,
            "contents": False,
            "sections": chunk.sections,
            "start-offset": end_offset if chunk.is_continuation else None,
        }
        pdf, compiler = _compile_template(settings, data, directory)
        layout = json.loads(compiler.query("<chunk-layout>", field="value", one=True))
        _clear_cache(compiler)
        file_name = f"{chunk_index}.pdf"
        (directory / file_name).write_bytes(pdf)
        first_index = len(pages) - chunk.is_continuation
        for page_index in range(layout["page-count"]):
            if first_index + page_index == len(pages):
                pages.append({"layers": [], "headings": []})
            pages[first_index + page_index]["layers"].append((file_name, page_index + 1))
        headings = (item for items in chunk.sections for item in items if item["kind"] == "heading")
        for heading, (page_number, offset) in zip(headings, layout["headings"], strict=True):
            pages[first_index + page_number - 1]["headings"].append((heading, offset))
        end_offset = layout["end-offset"]
    return pages


def _clear_cache(compiler: "typst.Compiler") -> None:
    """Free typst's process-wide layout cache, which has no API, by compiling blank documents."""
    for _ in range(_CACHE_MAX_AGE):
        compiler.compile(b" ", format="svg")


@functools.cache
def _load_fonts(include_system_fonts: bool) -> "typst.Fonts":
    import typst

    return typst.Fonts(include_system_fonts=include_system_fonts)


def _find_devanagari_font(text: str) -> str | None:
    """Return the font for the Devanagari in `text`, if any, or raise MissingFontError."""
    match = re.search("[\u0900-\u097f]", text)
    if not match:
        return None
    families = _load_fonts(include_system_fonts=True).families()
    for name in DEVANAGARI_FONTS:
        if name in families:
            return name
    raise _build_font_error(match[0])


def _write_inputs(
    settings: Mapping[str, object], document: Mapping[str, object], directory: Path
) -> bool:
    """Write `page.typ` and its inputs, and return whether they need a system font.

    They are files, because a change of `sys_inputs` would invalidate typst's layout cache.
    """
    text = json.dumps(document, ensure_ascii=False)
    devanagari_font = _find_devanagari_font(text)
    settings = {**settings, "devanagari-font": devanagari_font}
    footer = f"{document['footer']} · " if document["footer"] else ""
    (directory / "document.json").write_text(text, "utf-8")
    (directory / "settings.json").write_text(json.dumps(settings), "utf-8")
    (directory / "footer.json").write_text(json.dumps(footer), "utf-8")
    template = resources.files(__package__).joinpath("page.typ")
    (directory / "page.typ").write_bytes(template.read_bytes())
    return devanagari_font is not None


def _compile_template(
    settings: Mapping[str, object], document: Mapping[str, object], directory: Path
) -> tuple[bytes, "typst.Compiler"]:
    """Run `page.typ` in `directory`, and return the PDF and the compiler that can query it."""
    import typst

    needs_system_font = _write_inputs(settings, document, directory)
    # PDF/A makes a character that no font has an error, instead of an empty box.
    # It cannot embed the pages of chunks, which have already passed that check.
    standards: typst.PDFStandards = [] if "pages" in document else "a-2b"
    # The system's fonts are slow to list, so they are tried only when the built-in ones fail.
    for use_system_fonts in (True,) if needs_system_font else (False, True):
        fonts = _load_fonts(include_system_fonts=use_system_fonts)
        compiler = typst.Compiler(directory / "page.typ", font_paths=fonts)
        try:
            # PDF/A demands a date, which is fixed so that the same input gives the same bytes.
            pdf = compiler.compile(
                format="pdf", pdf_standards=standards, pdf_tags=False, timestamp=0
            )
        except typst.TypstError as error:
            match = re.search(r'text `?"(.*?)"`? could not be displayed', error.message)
            if not match:
                raise
            unprintable_text = match[1]
        else:
            assert isinstance(pdf, bytes)
            return pdf, compiler
    raise _build_font_error(unprintable_text)


def _require_typst() -> None:
    try:
        importlib.import_module("typst")
    except ImportError:
        message = (
            "a PDF needs the typst package, which is not installed. Run `pip install typst`, "
            "or save as .html and print that from a browser."
        )
        raise InputError(message, "--format") from None


def _build_font_error(escaped_text: str) -> InputError:
    text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), escaped_text)
    character = max(text, default="?")
    message = (
        f"no font on this computer can print `{character}` (U+{ord(character):04X}). "
        f"Install one that can, such as {suggest_font(character)}, or save as .html."
    )
    return MissingFontError(message, "--format")

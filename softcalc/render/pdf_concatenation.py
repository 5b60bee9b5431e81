"""Concatenate PDFs into a stream. pypdf's own writer would keep every page in memory."""

import io
import itertools
import re
from collections import deque
from typing import BinaryIO

from pypdf import PdfReader
from pypdf.generic import PdfObject, TextStringObject

# The object numbers of the document's three roots.
_CATALOG, _PAGE_TREE, _OUTLINE = 1, 2, 3
_REFERENCE = re.compile(rb"([0-9]+) 0 R\b")


class PdfConcatenator:
    """Writes the pages of several PDFs to `stream`. Call `finish` after the last one.

    The PDFs must be as Typst writes them without tags: a flat page tree, no object streams, and no
    user's text in the dictionaries that a page refers to.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._last_number = _OUTLINE
        self._offsets: dict[int, int] = {}
        self._page_numbers: list[int] = []
        # The title and the page's object number of each bookmark.
        self._bookmarks: list[tuple[str, int]] = []
        self._media_box = ""
        stream.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def append_document(self, content: bytes, title: str, starts_on_odd_page: bool = False) -> None:
        """Append the pages of the PDF `content`, under a bookmark named `title`."""
        if starts_on_odd_page and len(self._page_numbers) % 2:
            self._page_numbers.append(self._allocate_number())
            entries = f"/Type/Page/Parent {_PAGE_TREE} 0 R/Resources<<>>/MediaBox{self._media_box}"
            self._write_dictionary(self._page_numbers[-1], entries)
        reader = PdfReader(io.BytesIO(content))
        new_numbers = {}
        for page in reader.pages:
            assert page.indirect_reference is not None
            new_numbers[page.indirect_reference.idnum] = self._allocate_number()
            self._media_box = f"[0 0 {page.mediabox.width} {page.mediabox.height}]"
        self._bookmarks.append((title, min(new_numbers.values())))
        self._page_numbers += new_numbers.values()
        pending = deque(new_numbers)
        new_numbers[reader.root_object.raw_get("/Pages").idnum] = _PAGE_TREE
        self._copy_objects(_split_objects(content, reader.xref[0]), pending, new_numbers)

    def _copy_objects(
        self, bodies: dict[int, bytes], pending: deque[int], new_numbers: dict[int, int]
    ) -> None:
        """Write the objects of `pending`, and every object that they refer to, renumbered."""

        def renumber_reference(match: re.Match[bytes]) -> bytes:
            number = int(match[1])
            if number not in new_numbers:
                new_numbers[number] = self._allocate_number()
                pending.append(number)
            return b"%d 0 R" % new_numbers[number]

        while pending:
            number = pending.popleft()
            entries, keyword, stream_data = bodies[number].partition(b"\nstream\n")
            entries = _REFERENCE.sub(renumber_reference, entries)
            self._write_object(new_numbers[number], entries + keyword + stream_data)

    def finish(self) -> None:
        """Write the bookmarks, the page tree and the cross-reference table."""
        self._write_outline()
        kids = " ".join(f"{number} 0 R" for number in self._page_numbers)
        page_count = len(self._page_numbers)
        self._write_dictionary(_PAGE_TREE, f"/Type/Pages/Count {page_count}/Kids[{kids}]")
        entries = f"/Type/Catalog/Pages {_PAGE_TREE} 0 R/Outlines {_OUTLINE} 0 R"
        self._write_dictionary(_CATALOG, entries)
        table_offset, size = self._stream.tell(), self._last_number + 1
        self._stream.write(f"xref\n0 {size}\n0000000000 65535 f \n".encode())
        for number in range(1, size):
            self._stream.write(f"{self._offsets[number]:010} 00000 n \n".encode())
        trailer = f"trailer\n<</Size {size}/Root {_CATALOG} 0 R>>\nstartxref\n{table_offset}\n"
        self._stream.write(f"{trailer}%%EOF\n".encode())

    def _write_outline(self) -> None:
        numbers = [self._allocate_number() for _ in self._bookmarks]
        for number, (title, page_number) in zip(numbers, self._bookmarks, strict=True):
            entries = f"/Title{_serialize_object(TextStringObject(title)).decode()}"
            entries += f"/Parent {_OUTLINE} 0 R/Dest[{page_number} 0 R/Fit]"
            if number > numbers[0]:
                entries += f"/Prev {number - 1} 0 R"
            if number < numbers[-1]:
                entries += f"/Next {number + 1} 0 R"
            self._write_dictionary(number, entries)
        entries = f"/First {numbers[0]} 0 R/Last {numbers[-1]} 0 R/Count {len(numbers)}"
        self._write_dictionary(_OUTLINE, entries)

    def _allocate_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def _write_dictionary(self, number: int, entries: str) -> None:
        self._write_object(number, f"<<{entries}>>".encode())

    def _write_object(self, number: int, body: bytes) -> None:
        self._offsets[number] = self._stream.tell()
        self._stream.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))


def _split_objects(content: bytes, offsets: dict[int, int]) -> dict[int, bytes]:
    """Return the body of each object, from its offset. Parsing them would take far longer."""
    starts = sorted(offsets.values())
    ends = dict(itertools.pairwise([*starts, len(content)]))
    return {
        number: content[start : ends[start]].partition(b" obj\n")[2].rpartition(b"\nendobj")[0]
        for number, start in offsets.items()
    }


def _serialize_object(item: PdfObject) -> bytes:
    buffer = io.BytesIO()
    item.write_to_stream(buffer)
    return buffer.getvalue()

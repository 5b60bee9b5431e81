"""Reading text files, and resolving the file names in a problem."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from typing import BinaryIO

from softcalc.errors import InputError, SourceLocation

# Invisible characters and ligatures that text copied from a PDF or a web page contains.
_UNICODE_REPLACEMENTS = {
    **dict.fromkeys("\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u202a\u202c\u2060\u2061\u2062\ufeff", ""),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
}
# Line endings, the form feed and the DOS end-of-file marker.
_ASCII_REPLACEMENTS = {"\r\n": "\n", "\r": "\n", "\v": "\n", "\f": "", "\x1a": ""}
_CHUNK_BYTES = 1 << 24
_BASE_DIRECTORY: ContextVar[str] = ContextVar("base_directory", default="")
_INPUT_FILES: ContextVar[set[str] | None] = ContextVar("input_files", default=None)


@contextlib.contextmanager
def set_base_directory(directory: str) -> Iterator[None]:
    """Resolve relative file names against `directory` within the block."""
    token = _BASE_DIRECTORY.set(directory)
    try:
        yield
    finally:
        _BASE_DIRECTORY.reset(token)


@contextlib.contextmanager
def track_input_files() -> Iterator[set[str]]:
    """Collect the files read or named in the block, to watch them and never overwrite them."""
    input_files: set[str] = set()
    token = _INPUT_FILES.set(input_files)
    try:
        yield input_files
    finally:
        _INPUT_FILES.reset(token)


def _register_input_file(file: str) -> None:
    input_files = _INPUT_FILES.get()
    if input_files is not None and file != "-":
        input_files.add(file)


def resolve_input_path(name: object) -> str:
    """Resolve a file name, with either kind of slash, against the base directory."""
    if not isinstance(name, str | os.PathLike):
        raise InputError("needs the name of a file.")
    if not os.fspath(name).strip().isprintable():
        raise InputError("has a `\\` inside double quotes. Write the file's name with `/`.")
    file = os.path.join(
        _BASE_DIRECTORY.get() or os.curdir, os.fspath(name).strip().replace("\\", "/")
    )
    # `./-` must not be normalized to `-`, which means standard input.
    if not file.endswith("-"):
        file = os.path.normpath(file)
    _register_input_file(file)
    return file


def read_text(file: str, max_bytes: int) -> str:
    """Read a file, or standard input for `-`, and normalize its line endings and spaces.

    Raise InputError if it is unreadable, longer than `max_bytes` or not text.
    """
    location = SourceLocation("standard input" if file == "-" else file)
    _register_input_file(file)
    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
            data = _read_limited(stream, max_bytes)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({reason}). Check the name.", location=location) from None
    if data is None:
        raise InputError(f"is over the limit of {max_bytes // 10**6} MB.", location=location)
    return decode_text(data, location)


def decode_text(data: bytes, location: SourceLocation) -> str:
    """Decode and normalize the content of a file. Raise InputError at `location` if not text."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        message = "is a document or a workbook. Save it as plain text, or a sheet as CSV UTF-8."
        raise InputError(message, location=location)
    try:
        # UTF-8, or the UTF-16 that PowerShell's `>` writes.
        text = normalize_text(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        location = location._replace(line=data.count(b"\n", 0, error.start) + 1)
        message = "is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as CSV UTF-8)."
        raise InputError(message, location=location) from None
    if text.startswith("```"):
        # Blank the code fence of an example copied from Markdown, keeping the line numbers.
        return re.sub(r"(?m)^```\w* *$", "", text)
    return text


def _read_limited(stream: BinaryIO, max_bytes: int) -> bytes | None:
    """Read a whole stream, or return None if it exceeds `max_bytes`.

    It reads in chunks, because a single `read(max_bytes)` would allocate that much memory.
    """
    file_size = os.fstat(stream.fileno()).st_size
    if file_size > max_bytes:
        return None
    chunks = []
    size = 0
    chunk_size = max(file_size, min(_CHUNK_BYTES, max_bytes + 1))
    while size <= max_bytes and (chunk := stream.read(chunk_size)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks) if size <= max_bytes else None


def normalize_text(text: str) -> str:
    """Replace line endings, invisible characters and ligatures by their plain equivalents."""
    replacements = _ASCII_REPLACEMENTS
    if not text.isascii():
        replacements = _ASCII_REPLACEMENTS | _UNICODE_REPLACEMENTS
    for original, replacement in replacements.items():
        if original[0] in text:
            text = text.replace(original, replacement)
    return text

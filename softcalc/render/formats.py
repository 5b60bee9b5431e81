"""Format selection. A format's module is imported only when it is used."""

import importlib
import os
from dataclasses import field

from softcalc.document.blocks import Document
from softcalc.errors import InputError, truncate_text
from softcalc.immutable import immutable
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.render import terminal
from softcalc.render.terminal import Terminal

SUFFIXES = {
    "table": (".txt",),
    "json": (".json",),
    "csv": (".csv",),
    "xlsx": (".xlsx",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "pdf": (".pdf",),
    "moodle": (".xml",),
}
PAPER_SIZES = ("a4", "letter")


@immutable
class OutputTarget:
    """The output format and its options. `figures=False` skips drawing."""

    format: str = "table"
    paper: str = "a4"
    figures: bool = True
    terminal: Terminal = field(default_factory=Terminal)


def resolve_format(requested_name: str | None, output_path: str | None) -> str:
    """Return `requested_name`'s format, else that of `output_path`'s suffix, else "table".

    Raise InputError if the name or the suffix is unknown.
    """
    format_by_suffix = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
    if requested_name is not None:
        name = format_by_suffix.get(
            f".{normalize_key(requested_name)}", normalize_key(requested_name)
        )
        if name not in SUFFIXES:
            suggestion = suggest_alternative(requested_name, SUFFIXES)
            message = f"`{truncate_text(requested_name)}` is not a format. {suggestion}"
            raise InputError(message, "--format")
        return name
    suffix = os.path.splitext(output_path or "")[1].lower()
    if suffix and suffix not in format_by_suffix:
        known_suffixes = " ".join(format_by_suffix)
        message = (
            f"`{truncate_text(suffix)}` names no format. Add --format, or use {known_suffixes}"
        )
        raise InputError(message, "-o")
    return format_by_suffix.get(suffix, "table")


def render_document(document: Document, target: OutputTarget) -> str | bytes:
    """Render `document` in any format except JSON and CSV, which are built from solutions."""
    if target.format == "table":
        return terminal.render_document(document, target.terminal)
    if target.format == "moodle":
        raise InputError("Moodle XML holds questions, not marked work. Use csv.", "--format")
    module = importlib.import_module(f"softcalc.render.{target.format}")
    return module.render_document(document, target)


def parse_paper_size(requested_name: str) -> str:
    """Return the canonical paper size for `requested_name`, or raise InputError."""
    if normalize_key(requested_name) not in PAPER_SIZES:
        suggestion = suggest_alternative(requested_name, PAPER_SIZES)
        message = f"`{truncate_text(requested_name)}` is not a paper size. {suggestion}"
        raise InputError(message, "--paper")
    return normalize_key(requested_name)

"""Labelled training glyphs, from the user's sample pages or from the bundled fonts."""

import importlib.util
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import ImageFont

from softcalc.errors import InputError, KeyPath, format_count, truncate_text
from softcalc.methods.recognize.features import extract_features
from softcalc.methods.recognize.glyphs import Glyph, trim_glyph
from softcalc.methods.recognize.resegmentation import resegment_lines
from softcalc.methods.recognize.scanning import scan_image
from softcalc.methods.recognize.segmentation import remove_small_glyphs
from softcalc.methods.recognize.spacing import measure_gaps
from softcalc.methods.recognize.text import has_dots, remove_whitespace

# These are distributed with matplotlib. Pillow's default font is used too.
_FONT_NAMES = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono", "DejaVuSerif", "STIXGeneral")
_FONT_SIZES = (22, 40)
_RESEGMENTATION_GRID = (10, 10)


@dataclass
class Samples:
    """Glyphs and their labels. A gap within a word exceeds the median by up to `gap_tolerance`."""

    source: str
    glyphs: list[Glyph] = field(default_factory=list)
    characters: list[str] = field(default_factory=list)
    gap_tolerance: float = 0


def load_page_samples(pages: Sequence[tuple[str, str]]) -> Samples:
    """Label the glyphs of each (image path, text) pair. Raise InputError if the counts differ."""
    samples = Samples(format_count(len(pages), "sample page"))
    for index, (image_path, page_text) in enumerate(pages):
        allow_dots = has_dots(page_text)
        scan = scan_image(image_path, ("train", index, "image"), allow_dots)
        texts = [text for text in page_text.splitlines() if text.strip()]
        lines = _align_lines(scan.lines, [remove_whitespace(text) for text in texts], allow_dots)
        _validate_counts(lines, texts, ("train", index, "text"))
        gaps: list[float] = []
        for line, text in zip(lines, texts, strict=True):
            samples.glyphs += line
            samples.characters += remove_whitespace(text)
            gaps += _measure_gaps_within_words(line, text)
        if gaps:
            tolerance = 1.05 * (max(gaps) - float(np.median(gaps)))
            samples.gap_tolerance = max(samples.gap_tolerance, tolerance)
    return samples


def _measure_gaps_within_words(line: list[Glyph], text: str) -> list[float]:
    word_ends = set(np.cumsum([len(remove_whitespace(word)) for word in text.split()]))
    gaps = measure_gaps(line, remove_whitespace(text))
    return [gap for position, gap in enumerate(gaps, 1) if position not in word_ends]


def _align_lines(
    scanned_lines: list[list[Glyph]], texts: list[str], allow_dots: bool
) -> list[list[Glyph]]:
    """Resegment each line whose glyph count differs from its text's, if that makes them equal.

    The count does not guide the resegmentation, or a typo in the text would be learned instead of
    reported.
    """
    lines = remove_small_glyphs(scanned_lines, allow_dots)
    if not len(scanned_lines) == len(lines) == len(texts):
        return lines
    mismatches = [index for index, line in enumerate(lines) if len(line) != len(texts[index])]
    if not mismatches:
        return lines
    references = _list_reference_glyphs(lines, texts)
    if not references:
        return lines
    features = np.array([extract_features(glyph, _RESEGMENTATION_GRID) for glyph in references])
    new_lines = resegment_lines(scanned_lines, features, _RESEGMENTATION_GRID)
    new_lines = remove_small_glyphs(new_lines, allow_dots)
    if len(new_lines) != len(lines):
        return lines
    for index in mismatches:
        if len(new_lines[index]) == len(texts[index]):
            lines[index] = new_lines[index]
    return lines


def _list_reference_glyphs(lines: list[list[Glyph]], texts: list[str]) -> list[Glyph]:
    """Return the glyphs of the lines that match their text, and the text in the bundled fonts."""
    pairs = zip(lines, texts, strict=True)
    matched = [glyph for line, text in pairs if len(line) == len(text) for glyph in line]
    printable = "".join(filter(is_printable_ascii, set("".join(texts))))
    return matched + render_font_samples(printable).glyphs


def is_printable_ascii(characters: str) -> bool:
    """Return whether all `characters` are printable ASCII, which every bundled font has."""
    return characters.isascii() and characters.isprintable()


def _validate_counts(lines: list[list[Glyph]], texts: list[str], key: KeyPath) -> None:
    """Raise InputError at `key` unless `lines` and `texts` have equal line and character counts."""
    if len(lines) != len(texts):
        line_number = min(len(lines), len(texts)) + 1
        raise InputError(
            f"has {format_count(len(texts), 'line')}, but the image has {len(lines)}, so line "
            f"{line_number} has no match. Type each line on a line of its own, under `text: |`.",
            key,
        )
    for line_number, (line, text) in enumerate(zip(lines, texts, strict=True), 1):
        character_count = len(remove_whitespace(text))
        if len(line) == character_count:
            continue
        cause = (
            "touch, so space them out" if len(line) < character_count else "are broken or smudged"
        )
        raise InputError(
            f"line {line_number} (`{truncate_text(text.strip(), 30)}`) has "
            f"{format_count(character_count, 'character')}, but that line of the image has "
            f"{len(line)}. Correct the text; if it is right, some characters {cause}.",
            key,
        )


def render_font_samples(characters: str) -> Samples:
    """Render each of `characters` in every bundled font and size."""
    samples = Samples("the bundled fonts")
    for font in _load_fonts():
        _, top, _, baseline = _render_glyph("H", font).box
        for character in characters:
            glyph = _render_glyph(character, font)
            samples.glyphs.append(glyph._replace(baseline=baseline, cap_height=baseline - top))
            samples.characters.append(character)
    return samples


def _load_fonts() -> Iterator[ImageFont.FreeTypeFont]:
    # Importing matplotlib to locate its fonts would take longer than recognizing a page.
    spec = importlib.util.find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    font_directory = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    paths = [font_directory / f"{name}.ttf" for name in _FONT_NAMES]
    for size in _FONT_SIZES:
        default_font = ImageFont.load_default(size)
        assert isinstance(default_font, ImageFont.FreeTypeFont)
        yield default_font
        yield from (ImageFont.truetype(str(path), size) for path in paths if path.exists())


def _render_glyph(character: str, font: ImageFont.FreeTypeFont) -> Glyph:
    mask, (_, top) = font.getmask2(character, "L")
    levels = np.frombuffer(bytes(mask), dtype=np.uint8).reshape(mask.size[::-1])
    ink = levels.astype(np.float32) / 255
    return trim_glyph(Glyph((0, top, 0, 0), ink, baseline=0, cap_height=1))

"""The stages before classification: load, clean, deskew, binarize and segment an image."""

from softcalc.errors import InputError, KeyPath
from softcalc.immutable import immutable
from softcalc.methods.recognize.binarization import compute_otsu_threshold
from softcalc.methods.recognize.components import label_components, select_text_components
from softcalc.methods.recognize.deskew import deskew_image, estimate_skew, rotate_point
from softcalc.methods.recognize.glyphs import Box, Glyph
from softcalc.methods.recognize.images import MAX_WORKING_PIXELS, GreyscaleImage, load_image
from softcalc.methods.recognize.preprocessing import CleanedImage, clean_image
from softcalc.methods.recognize.segmentation import segment_lines
from softcalc.numeric.numbers import Array

MAX_CHARACTERS = 20_000
# Fewer characters do not determine the skew angle.
MIN_DESKEW_CHARACTERS = 4
# In pixels: shorter components are not text, and shorter text is upscaled for segmentation.
MIN_TEXT_HEIGHT, MIN_UNSCALED_HEIGHT = 5, 16


@immutable
class Scan:
    """The result of each stage. `lines` is empty if the image has no text."""

    image: GreyscaleImage
    cleaned: CleanedImage
    skew_angle: float
    upscaling_factor: int
    deskewed: Array
    threshold: float
    lines: list[list[Glyph]]

    def to_original_box(self, box: Box) -> list[int]:
        """Map a box of the deskewed image to an upright box in the file's pixel coordinates."""
        left, top, right, bottom = (edge / self.upscaling_factor for edge in box)
        deskewed_height, deskewed_width = (
            size / self.upscaling_factor for size in self.deskewed.shape
        )
        height, width = self.cleaned.ink.shape
        centre = (left + right - deskewed_width) / 2, (top + bottom - deskewed_height) / 2
        x, y = rotate_point(*centre, self.skew_angle)
        x += (width - right + left) / 2
        y += (height - bottom + top) / 2
        edges = (x, y, x + right - left, y + bottom - top)
        limits = self.image.original_size * 2
        return [
            min(max(round(edge * self.image.downsampling_factor), 0), limit)
            for edge, limit in zip(edges, limits, strict=True)
        ]


def scan_image(path: str, key: str | KeyPath, allow_dots: bool) -> Scan:
    """Segment the image at `path` into lines of glyphs. An InputError is raised at `key`.

    `allow_dots` keeps small components, such as full stops and the dot of i.
    """
    image = load_image(path, key)
    cleaned = clean_image(image.pixels)
    ink = cleaned.ink
    threshold = min(compute_otsu_threshold(ink), 0.5)
    angle = 0.0
    if not ink.any():
        return Scan(image, cleaned, angle, 1, ink, threshold, [])
    components = label_components(ink > threshold)
    is_text, text_height = select_text_components(components)
    is_tall = is_text & (components.heights >= text_height / 2)
    character_count = is_tall.sum()
    if character_count > MAX_CHARACTERS:
        message = (
            f"has {character_count:,} characters, but the limit is {MAX_CHARACTERS:,}. Crop it."
        )
        raise InputError(message, key)
    labels = components.labels
    if character_count >= MIN_DESKEW_CHARACTERS:
        angle = estimate_skew(is_tall[labels] & (labels >= 0))
    scale = 2 if text_height < MIN_UNSCALED_HEIGHT and ink.size < MAX_WORKING_PIXELS / 2 else 1
    if angle or scale > 1:
        # Erase non-text components first: after rotation, a dark border is no longer at the edge.
        ink = deskew_image(ink * (is_text[labels] | (labels < 0)), angle, scale)
        components = label_components(ink > threshold)
        is_text, text_height = select_text_components(components)
    lines = []
    if text_height >= MIN_TEXT_HEIGHT * scale:
        lines = segment_lines(ink, components, is_text, text_height, allow_dots)
    return Scan(image, cleaned, angle, scale, ink, threshold, lines)

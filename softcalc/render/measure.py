"""Size estimates for text and formulas in a serif font. Widths are in ems, and err high.

All paged formats break lines and split tables by these estimates, so their layouts agree.
"""

import functools
import unicodedata

from softcalc.document import inline
from softcalc.document.inline import Code, Math

# Inline content after number formatting: plain text, an unbreakable formula, or code.
Span = str | Math | Code

_SCRIPT_SCALE = 0.75
_CHARACTER_WIDTHS = {
    character: width
    for characters, width in (
        (".,:;'′!|il·", 0.28),
        (" fj", 0.33),
        ("()[]rtsI₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹", 0.4),
        ("0123456789/{}acegoz", 0.5),
        ("w+−=<>≤≥≠≈×±∪∩", 0.78),
        ("m%MW→←⇒⇔…—∞", 0.98),
    )
    for character in characters
}


@functools.cache
def _measure_character(character: str) -> float:
    if character in _CHARACTER_WIDTHS:
        return _CHARACTER_WIDTHS[character]
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.78 if character.isupper() or character > "\u08ff" else 0.56


@functools.lru_cache(maxsize=4096)
def measure_text(text: str) -> float:
    """Estimate the width of plain text, in ems."""
    return sum(map(_measure_character, text))


def measure_width(item: Span | None) -> float:
    """Estimate the width of `item` in ems. None has width 0."""
    match item:
        case str():
            return measure_text(item)
        case Code(text):
            return sum(max(_measure_character(c), 0.54) for c in text)
        case inline.Operator(text, spaced=True):
            return measure_text(text) + 0.56
        case inline.Operator(text):
            return measure_text(text) + (0.25 if text in ",;:·" else 0)
        case inline.Name(text):
            return measure_text(text) + 0.05
        case inline.MathText(text):
            return measure_text(text)
        case inline.MathSequence(items):
            return sum(map(measure_width, items))
        case inline.Script(base, subscript, superscript):
            script_width = max(measure_width(subscript), measure_width(superscript))
            return measure_width(base) + _SCRIPT_SCALE * script_width + 0.05
        case inline.Ratio(numerator, denominator):
            return max(measure_width(numerator), measure_width(denominator)) + 0.3
        case inline.Root(body) | inline.Bracket(_, body, _):
            return measure_width(body) + 0.9
        case inline.MathMatrix(rows):
            return _measure_matrix_width(rows)
        case inline.Cases():
            return _measure_cases_width(item)
    return 0


def _measure_matrix_width(rows: tuple[tuple[Math, ...], ...]) -> float:
    return sum(max(map(measure_width, column)) + 1 for column in zip(*rows, strict=False)) + 0.5


def _measure_cases_width(node: inline.Cases) -> float:
    # The word "otherwise" is 4.3 ems wide.
    condition_width = max(
        measure_width(condition) + 1 if condition else 4.3 for _, condition in node.cases
    )
    return max(measure_width(result) for result, _ in node.cases) + condition_width + 2


def measure_height(item: Span | None) -> float:
    """Estimate the height of `item`, in lines."""
    match item:
        case inline.MathSequence(items):
            return max(map(measure_height, items), default=1)
        case inline.Script(body) | inline.Root(body) | inline.Bracket(_, body, _):
            return measure_height(body)
        case inline.Ratio(numerator, denominator):
            return measure_height(numerator) + measure_height(denominator)
        case inline.MathMatrix(rows) | inline.Cases(rows):
            return sum(max(map(measure_height, row), default=1) for row in rows)
    return 1


def count_wrapped_lines(spans: list[Span], line_width: float) -> float:
    """Estimate the height in lines of `spans` when wrapped at `line_width` ems."""
    return (1 + sum(map(measure_width, spans)) // line_width) * max(
        map(measure_height, spans), default=1
    )

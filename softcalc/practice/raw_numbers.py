"""Find and replace the numbers in a raw tree, keeping the text around them."""

import functools
import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from softcalc.numeric.numbers import NumberFormat
from softcalc.parsing.formulas.tokens import DASHES
from softcalc.parsing.yaml_tree import RawValue

NUMBER = re.compile(r"(?<![\w.^])(?<!sqrt\()[-+]?[0-9]{0,9}\.?[0-9]{1,9}(?:/[1-9][0-9]?)?(?![\w.])")


def iter_texts(raw: RawValue) -> Iterator[str]:
    """Yield each text in `raw`, with ASCII minus signs."""
    if isinstance(raw, str):
        yield raw.translate(DASHES)
        return
    for item in raw.values() if isinstance(raw, dict) else raw:
        yield from iter_texts(item)


def map_texts(raw: RawValue, function: Callable[[str], str]) -> RawValue:
    """Return a copy of `raw` with `function` applied to each text."""
    if isinstance(raw, dict):
        return {name: map_texts(item, function) for name, item in raw.items()}
    if isinstance(raw, list):
        return [map_texts(item, function) for item in raw]
    return function(raw.translate(DASHES))


def extract_numbers(raw: RawValue, pattern: re.Pattern[str] = NUMBER) -> list[Fraction]:
    """List the numbers in `raw` that match `pattern`, in reading order."""
    return [_parse_number(match) for text in iter_texts(raw) for match in pattern.findall(text)]


@functools.lru_cache(maxsize=1024)
def _parse_number(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(numerator) / Fraction(denominator or 1)


def replace_numbers(
    raw: RawValue, numbers: list[Fraction], pattern: re.Pattern[str] = NUMBER
) -> RawValue:
    """Return a copy of `raw` with `numbers` in place of those that match `pattern`."""
    texts = (NumberFormat().format_number(number, full_precision=True) for number in numbers)
    return map_texts(raw, lambda text: pattern.sub(lambda _: next(texts), text))


def find_resolution(numbers: list[Fraction]) -> Fraction:
    """Return the coarsest usual step of which all `numbers` are multiples; at least 1/100."""
    for denominator in (1, 2, 10, 20):
        if all(denominator % number.denominator == 0 for number in numbers):
            return Fraction(1, denominator)
    return Fraction(1, 100)

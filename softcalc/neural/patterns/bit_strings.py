"""Patterns given as bit strings, such as [00, 01, 10, 11], which may also be decimal numbers."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from softcalc.errors import InputError, format_count, truncate_text
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, to_exact
from softcalc.parsing import notation
from softcalc.parsing.yaml_tree import RawValue

# A longer string of 0s and 1s is never read as a decimal number.
MAX_DECIMAL_DIGITS = 20
# An error message lists at most this many strings.
MAX_EXAMPLE_COUNT = 4

_BIT_STRING = re.compile("[01]{2,}")
_ZERO_PREFIXED = re.compile("0[01]+")
_POSSIBLE_BIT_STRING = re.compile(r"(?<![0-9.])[01]{2,}(?![0-9.])")
_BLANK_LINE = re.compile(r"\n\s*\n")

# Whether one interpretation, a row per pattern, agrees with the problem's other keys.
Constraint = Callable[[Array], bool]


@immutable
class BitStrings:
    """Equally long strings of 0s and 1s.

    bits:     a row for each string.
    decimals: the same text read as numbers, or None where a leading zero rules that out.
    """

    strings: Sequence[str]
    bits: Array
    decimals: Array | None

    def select_interpretation(self, key: str, *constraints: Constraint) -> Array:
        """Return `bits` or `decimals`, by the first constraint that exactly one of them meets.

        Raise an InputError for `key`, with both spellings, if no constraint decides.
        """
        if self.decimals is None:
            return self.bits
        for constraint in constraints:
            candidates = [rows for rows in (self.bits, self.decimals) if constraint(rows)]
            if len(candidates) == 1:
                return candidates[0]
        separator = "; " if len(self.decimals) > 1 else " "
        as_bits = _format_example([" ".join(string) for string in self.strings], "; ")
        as_decimals = _format_example([f"{string}.0" for string in self.strings], separator)
        raise InputError(
            f"has two readings. For {format_count(len(self.bits), 'bit string')}, write {as_bits}. "
            f"For decimal numbers, write {as_decimals}.",
            key,
        )


def parse_bit_strings(raw: RawValue) -> BitStrings | None:
    """Parse one row or one column of bit strings; return None for any other value.

    Raise an InputError if a zero-prefixed bit string is among values that are not such a list.
    """
    if not any(map(_POSSIBLE_BIT_STRING.search, _iter_strings(raw))):
        return None
    items = notation.parse_nested(raw)
    if not isinstance(items, list):
        items = [items]
    strings = [_unwrap_singleton(item) for item in items]
    zero_prefixed = next(filter(_ZERO_PREFIXED.fullmatch, _iter_strings(items)), None)
    if not _are_bit_strings(strings):
        if zero_prefixed:
            raise _build_leading_zero_error(zero_prefixed)
        return None
    if isinstance(raw, str) and _BLANK_LINE.search(raw.strip()):
        raise InputError(
            "has two readings: a pattern on each line, or one between blank lines. Write each "
            "pattern as one bit string, with no blank lines."
        )
    bits = to_exact([list(map(int, string)) for string in strings])
    if zero_prefixed or len(strings[0]) > MAX_DECIMAL_DIGITS:
        return BitStrings(strings, bits, None)
    return BitStrings(strings, bits, np.atleast_2d(notation.read_array(raw)))


def _unwrap_singleton(item: RawValue) -> RawValue:
    if isinstance(item, list) and len(item) == 1:
        return item[0]
    return item


def _iter_strings(raw: RawValue) -> Iterator[str]:
    if isinstance(raw, str):
        yield raw
    elif isinstance(raw, list | tuple):
        for item in raw:
            yield from _iter_strings(item)


def _are_bit_strings(items: list[RawValue]) -> bool:
    is_binary = all(isinstance(item, str) and _BIT_STRING.fullmatch(item) for item in items)
    return is_binary and len(set(map(len, items))) == 1


def _build_leading_zero_error(string: str) -> InputError:
    return InputError(
        f"`{truncate_text(string)}` has two readings. For bit strings, give each pattern one "
        "string, all of the same length, as [001, 110]. For a decimal number, remove the leading "
        f"zero: {truncate_text(string.lstrip('0') or '0')}."
    )


def _format_example(items: list[str], separator: str) -> str:
    examples = items[:MAX_EXAMPLE_COUNT]
    if len(items) > MAX_EXAMPLE_COUNT:
        examples.append("...")
    return f"[{separator.join(examples)}]"

"""The gaps of a Moodle cloze question, in the grammar of Moodle's `multianswer` question type."""

import html
import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from typing import NamedTuple

from softcalc.render.text import sanitize_text

_TOLERANCE_CONTEXT = Context(prec=2, rounding=ROUND_CEILING)
# `}`, `#` and `~` are delimiters, and `*` is a wildcard. A backslash before `~` would be kept.
_ANSWER_ESCAPES = str.maketrans({"}": r"\}", "#": r"\#", "*": r"\*", "~": "&#126;", "\\": "&#92;"})


class NumericAnswer(NamedTuple):
    """A correct number, and the absolute error that is accepted."""

    value: float
    tolerance: float


def format_numerical_gap(answers: Sequence[NumericAnswer]) -> str:
    """Return a gap that accepts any of `answers`. Each tolerance is rounded up."""
    alternatives = (
        f"={value + 0.0:.15g}:{_TOLERANCE_CONTEXT.create_decimal(f'{tolerance:.6g}')}"
        for value, tolerance in answers
    )
    return f"{{1:NUMERICAL:{'~'.join(dict.fromkeys(alternatives))}}}"


def format_short_answer_gap(answers: Sequence[str]) -> str | None:
    """Return a gap that accepts any of `answers`, or None if one is empty, which Moodle ignores."""
    if not answers or not all(map(str.strip, answers)):
        return None
    alternatives = (f"={_escape_answer(answer)}" for answer in answers)
    return f"{{1:SHORTANSWER:{'~'.join(dict.fromkeys(alternatives))}}}"


def _escape_answer(answer: str) -> str:
    """Escape `answer` for Moodle, which splits a gap, decodes entities, and removes backslashes."""
    text = html.escape(sanitize_text(answer).replace("−", "-"), quote=False)
    # A delimiter that follows `&amp;` does not end an answer.
    return re.sub("&amp;$", "&#38;", text.translate(_ANSWER_ESCAPES))

"""The stated keys that a method's report does not show, for the end of the "Given" block."""

import re
from collections.abc import Iterator

from softcalc.document import inline
from softcalc.document.blocks import Heading, Table
from softcalc.document.inline import Code, EquationChain, Inline, Math, Numeral
from softcalc.document.key_wording import describe_key
from softcalc.document.report_builder import ReportBuilder
from softcalc.errors import KeyPath, format_key, truncate_text
from softcalc.numeric.numbers import NumberFormat, is_number
from softcalc.parsing.models import Problem
from softcalc.parsing.yaml_tree import RawValue

_TOKEN = re.compile(r"[0-9]*\.?[0-9]+|[^\W\d_]+")
# Formulas, schemata and strings of genes are typeset anew, so their tokens cannot be compared.
_RETYPESET_NOTATION = re.compile(r"[\^*+(²]|(?<![.0-9])[0-9]{5}")
# A vector of bits, which also mentions the bit string that it was typed as.
_BIT_VECTOR = re.compile(r"(?<![.0-9])[01](?:[ ,]+[01](?![.0-9]))+")
# A report mentions such a value by the name of its key, as in "no bias".
_FLAG_WORDS = ("true", "false", "yes", "no", "none")
_CONTAINER_TYPES = (Math, EquationChain, Code)
_NUMBER_FORMAT = NumberFormat()


def list_unmentioned_keys(report: ReportBuilder) -> list[Inline]:
    """Describe each stated or preset key with a word or a number that the givens lack."""
    question = report.solution.question
    text_tokens = _find_tokens((report.subject, *report.givens, *_iter_given_headings(report)))
    all_tokens = text_tokens | _find_tokens(tuple(_iter_given_cells(report)))
    bit_strings = _find_bit_strings(tuple(report.givens))
    presets = report.problem.get_presets(question.keys)
    settings = []
    for path, raw in _iter_leaves({**presets, **question.keys}, ()):
        key, text = format_key(path), inline.format_yaml_value(raw)
        is_ignored = key in Problem.model_fields or not question.uses_key(path)
        if is_ignored or path[-1] in report.described_keys or _RETYPESET_NOTATION.search(text):
            continue
        if isinstance(raw, list) and raw and set(map(str, raw)) <= bit_strings:
            continue
        tokens = _find_tokens(str(path[-1]) if text.lower() in _FLAG_WORDS else text)
        # A lone value could match a table cell by coincidence.
        is_lone_value = len(tokens) == 1 and len(path) <= 2 and not text.startswith("[")
        if not tokens <= (text_tokens if is_lone_value else all_tokens):
            value = truncate_text(" ".join(text.split()))
            settings.append(describe_key(question.method_name, key, value))
    return list(filter(None, settings))


def _iter_leaves(raw: RawValue, path: KeyPath) -> Iterator[tuple[KeyPath, RawValue]]:
    """Yield the path and value of each key that holds no further keys."""
    if isinstance(raw, dict):
        for key, item in raw.items():
            yield from _iter_leaves(item, (*path, key))
    elif isinstance(raw, list) and any(isinstance(item, dict) for item in raw):
        for index, item in enumerate(raw):
            yield from _iter_leaves(item, (*path, index))
    else:
        yield path, raw


def _iter_given_headings(report: ReportBuilder) -> Iterator[Inline]:
    return (block.text for block in report.working if isinstance(block, Heading) and block.is_given)


def _iter_given_cells(report: ReportBuilder) -> Iterator[Inline]:
    for block in (*report.given_tables, *report.working):
        if isinstance(block, Table) and block.is_given:
            yield block.caption
            yield from (column.heading for column in block.columns)
            yield from (cell.content for row in block.rows for cell in row.cells if cell.is_given)


def _find_tokens(content: Inline) -> set[str | float]:
    """Return the lowercase words and the unsigned numbers of `content`."""
    tokens = _TOKEN.findall(_to_text(content).lower())
    return {float(x) if x[-1] in "0123456789" else x for x in tokens}


def _find_bit_strings(content: Inline) -> set[str]:
    """Return each vector of bits in `content` as a bit string: 110 for (1, 1, 0)."""
    return {re.sub("[ ,]", "", vector) for vector in _BIT_VECTOR.findall(_to_text(content))}


def _to_text(content: Inline) -> str:
    """Return the strings of `content` and its numbers in full, in order."""
    texts = []
    stack: list[object] = [content]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, tuple):
            stack += item[::-1]
        elif isinstance(item, Numeral):
            stack.append(item.value)
        elif isinstance(item, _CONTAINER_TYPES):
            stack += reversed(vars(item).values())
        elif is_number(item):
            texts.append(_NUMBER_FORMAT.format_number(item, full_precision=True))
    return " ".join(texts)

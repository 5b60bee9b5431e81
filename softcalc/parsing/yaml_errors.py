"""Diagnosis of YAML syntax errors: the offending line and a suggested correction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
BULLET = re.compile(r"\s*[•◦▪–—] ")
BULLET_MESSAGE = (
    "starts with a bullet or a long dash. Start each item of a list with a hyphen, as `- `."
)
_MAX_LINE_LENGTH = 2_000

_INSIDE_BRACKETS_MESSAGE = (
    "is inside the brackets opened on line {}. Check that one comma stands between each two items, "
    "and put paper notation in quotes."
)
# These are compiled only on an error, to save start-up time.
_KEYED_LINE = r"(\s*(?:- +)*(?:[\w' -]+: +)?)(\S.*?)(\s+#\s+\w.*)?\s*"
_UNPRINTABLE = "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
# Flow items that need quotes: a schema such as `1*0`, or a transposed vector.
_NEEDS_QUOTES = r"(?<![\w*])[01]*\*[*01]*(?![\w*(])|\[[^\[\]]*\][tTᵀᵗ']"


class Diagnosis(NamedTuple):
    """An error message, and the 0-based index of the line that it refers to."""

    line_index: int
    message: str


def describe_yaml_error(error: Exception, lines: list[str]) -> Diagnosis:
    """Find the likely cause of a PyYAML `error` in the source `lines`."""
    marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
    marked_indexes = [min(mark.line, len(lines) - 1) for mark in marks if mark]
    if not marked_indexes:
        return _diagnose_control_character(lines)
    index = marked_indexes[0]
    if re.match(r" *\t", lines[index]):
        return Diagnosis(index, "is indented with a tab. Indent with spaces.")
    if BULLET.match(lines[index]):
        return Diagnosis(index, BULLET_MESSAGE)
    return (
        _diagnose_unclosed_delimiter(error, lines, marked_indexes)
        or _diagnose_key_separator(lines, [*marked_indexes, max(index - 1, 0)])
        or Diagnosis(index, _describe_line(lines[index]))
    )


def suggest_quoting(line: str) -> str:
    """Return the message for a line that YAML misparses, with a quoted version if one is valid."""
    corrected_line = next(filter(_is_valid_yaml, _iter_quoted_variants(line)), None)
    if corrected_line:
        advice = f"Put the value in quotes:  {corrected_line.strip()}"
    else:
        advice = "Check its brackets and commas, and put paper notation in quotes."
    return f"YAML cannot read this as it stands. {advice}"


def _diagnose_control_character(lines: list[str]) -> Diagnosis:
    index = next((index for index, line in enumerate(lines) if re.search(_UNPRINTABLE, line)), 0)
    message = "holds a control character. Type the line again, or save it as plain text."
    return Diagnosis(index, message)


def _diagnose_unclosed_delimiter(
    error: Exception, lines: list[str], marked_indexes: list[int]
) -> Diagnosis | None:
    description = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
    if not re.search("flow|quoted scalar", description):
        return None
    start = marked_indexes[-1]
    while start > 0 and not lines[start].strip():
        start -= 1
    if not _has_unclosed_delimiter(lines[start]):
        return None
    if _has_unclosed_bracket(lines[start]) and not _has_unclosed_bracket("".join(lines[start:])):
        return Diagnosis(marked_indexes[0], _INSIDE_BRACKETS_MESSAGE.format(start + 1))
    return Diagnosis(start, "a bracket or quote opened here is not closed. Close it.")


def _diagnose_key_separator(lines: list[str], indexes: list[int]) -> Diagnosis | None:
    for index in indexes:
        if re.match(r" *\w[ \w-]*(:\S|=)", lines[index]):
            return Diagnosis(index, "write `key: value`, with a space after the colon.")
    return None


def _describe_line(line: str) -> str:
    if _is_valid_yaml(line):
        return "does not line up with the lines around it. Check its indent and colon."
    return suggest_quoting(line)


def _iter_quoted_variants(line: str) -> Iterator[str]:
    """Yield `line` with its value quoted in different ways, the least intrusive first."""
    if len(line) > _MAX_LINE_LENGTH:
        return
    match = re.fullmatch(_KEYED_LINE, line)
    if not match or not match[1].strip():
        return
    prefix, value = match[1], match[2]
    is_mapping = re.match(r"\[? *\{[^{}]*: ", value)
    if is_mapping or re.fullmatch(r"\[[*01, ]*\]", value):
        yield prefix + re.sub(_NEEDS_QUOTES, r'"\g<0>"', value)
    if is_mapping:
        return
    value = _strip_quotes(value)
    if '"' in value or "\\" in value:
        yield prefix + "'" + value.replace("'", "''") + "'"
    yield f'{prefix}"{value}"'


def _strip_quotes(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return value[1:-1]
    return value


def _has_unclosed_bracket(text: str) -> bool:
    return sum(map(text.count, "[{")) > sum(map(text.count, "]}"))


def _has_unclosed_delimiter(line: str) -> bool:
    is_quote_open = line.count('"') % 2 == 1 or (": '" in line and line.count("'") == 1)
    return is_quote_open or _has_unclosed_bracket(line)


def _is_valid_yaml(line: str) -> bool:
    try:
        events = list(yaml.parse(line[:_MAX_LINE_LENGTH].strip(), Loader=LOADER))
    except (yaml.YAMLError, UnicodeError):
        return False
    return not any(isinstance(event, yaml.AliasEvent) for event in events)

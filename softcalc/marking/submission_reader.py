"""Read submissions from files, from trees shaped like the JSON result, and from `--answer`."""

import json
import re
import string
from collections.abc import Iterator, Sequence

from softcalc.errors import InputError, SourceLocation, format_count, truncate_text
from softcalc.limits import MAX_FILE_BYTES
from softcalc.marking.submission import Submission, is_omitted, parse_row_number
from softcalc.marking.table_reader import read_table_submissions, read_workbook_submissions
from softcalc.parsing.files import read_text
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.overrides import (
    apply_override,
    copy_mapping,
    find_key_spelling,
    read_assignment,
)
from softcalc.parsing.yaml_tree import RawValue, parse_tree, read_tree

TABLE_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
ANSWER_SUFFIXES = (*TABLE_SUFFIXES, *WORKBOOK_SUFFIXES, ".yaml", ".yml", ".json")
# The start of a further assignment in a line such as `w = (2, 2), b = -2`.
_NEXT_ASSIGNMENT = re.compile(r",\s+(?=[^\W\d][\w′]*\s*=)")
_MAX_TABLE_PARTS = 1_000
_MIN_LONG_JSON_LENGTH = 50_000
_MAX_JSON_DEPTH = 10
_IGNORED_KEYS = ("method", "assumptions", "notes", "title", "name", "student")


def read_submissions(file: str, part_count: int) -> list[Submission]:
    """Return a submission for each of a problem's parts. The suffix of `file` gives its format."""
    if file.lower().endswith(TABLE_SUFFIXES):
        return read_table_submissions(file, part_count)
    if file.lower().endswith(WORKBOOK_SUFFIXES):
        return read_workbook_submissions(file, part_count)
    source_name = "standard input" if file == "-" else file
    text = read_text(file, MAX_FILE_BYTES)
    tree = _parse_long_json(text) or parse_tree(text, source_name)
    return parse_submission_tree(tree, source_name, part_count)


def _parse_long_json(text: str) -> RawValue:
    """Return the tree of `text` if it is long, plain JSON; else None. It has no line numbers.

    The YAML parser reads JSON too, but takes thirty times as long.
    """
    if len(text) < _MIN_LONG_JSON_LENGTH:
        return None
    try:
        tree = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_to_mapping
        )
        return _restore_words(tree, _MAX_JSON_DEPTH)
    except (ValueError, RecursionError):
        return None


def _to_mapping(pairs: list[tuple[str, RawValue]]) -> dict[str, RawValue]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key is repeated")
    return mapping


def _restore_words(tree: RawValue, max_depth: int) -> RawValue:
    """Return `tree` with `true`, `false` and `null` as text. Raise ValueError if it is too deep."""
    if max_depth < 0:
        raise ValueError("the nesting is too deep")
    if isinstance(tree, dict):
        return {key: _restore_words(item, max_depth - 1) for key, item in tree.items()}
    if isinstance(tree, list):
        if set(map(type, tree)) <= {str}:
            return tree
        return [_restore_words(item, max_depth - 1) for item in tree]
    return tree if isinstance(tree, str) else json.dumps(tree)


def read_all_parts(file: str, is_table: bool) -> list[Submission]:
    """Read `file` without knowing its problem's part count. `is_table` overrides its suffix."""
    if is_table or file.lower().endswith(TABLE_SUFFIXES):
        return read_table_submissions(file, _MAX_TABLE_PARTS)
    tree = read_tree(file)
    return parse_submission_tree(tree, file, len(_to_list(tree)))


def parse_submission_tree(tree: RawValue, file: str, part_count: int) -> list[Submission]:
    """Parse work shaped like the JSON result: one mapping, or a list with one per part."""
    part_trees = _to_list(tree)
    if len(part_trees) > part_count or (part_count > 1 and isinstance(tree, dict)):
        advice = "Put the rows under `steps:`."
        if part_count > 1:
            advice = "Write a list with `steps` or `answer` for each; _ leaves a part out."
        message = f"does not fit a problem of {format_count(part_count, 'part')}. {advice}"
        raise InputError(message, location=SourceLocation(file))
    padding = [None] * (part_count - len(part_trees))
    return [_parse_part(part_tree, file) for part_tree in [*part_trees, *padding]]


def _to_list(raw: RawValue) -> list[RawValue]:
    return raw if isinstance(raw, list) else [raw]


def _parse_part(tree: RawValue, file: str) -> Submission:
    submission = Submission(file)
    if is_omitted(tree):
        return submission
    if not isinstance(tree, dict):
        message = "needs `steps` or `answer`, as `answer: {bias: 1}`. A table must be a .csv file."
        raise InputError(message, location=SourceLocation(file))
    for name, value in tree.items():
        location = getattr(tree, "locations", {}).get(name, SourceLocation(file))
        key = normalize_key(name)
        if key in _IGNORED_KEYS or is_omitted(value):
            continue
        if key == "answer":
            submission.add_row(None, _require_mapping(value, location), location)
        elif key == "steps":
            _add_steps(submission, _to_list(value), location)
        else:
            suggestion = suggest_alternative(name, ["steps", "answer"])
            message = (
                f"is not a key of an answers file. {suggestion} Final values go under `answer`."
            )
            raise InputError(message, (truncate_text(name),), location)
    return submission


def _add_steps(submission: Submission, steps: list[RawValue], location: SourceLocation) -> None:
    row = 0
    step_locations = getattr(steps, "locations", [location] * len(steps))
    for step, step_location in zip(steps, step_locations, strict=True):
        row += 1
        if is_omitted(step):
            continue
        values = copy_mapping(_require_mapping(step, step_location))
        stated_row = values.pop(find_key_spelling(values, "row"), None)
        if not is_omitted(stated_row):
            row = parse_row_number(stated_row, step_location)
        if values:
            submission.add_row(row, values, step_location)


def _require_mapping(raw: RawValue, location: SourceLocation) -> dict[str, RawValue]:
    if not isinstance(raw, dict):
        message = "needs keys with values, as {weights: [1, 2], bias: 0}."
        raise InputError(message, location=location)
    return raw


def parse_answer_options(
    assignments: Sequence[str], part_count: int, part_labels: Sequence[str] = ()
) -> list[Submission]:
    """Parse final values given as `weights=2 2` or, for a part, as `b.weights=2 2`.

    `part_labels` are the printed labels, such as "(ii)"; by default the parts are lettered.
    """
    location = SourceLocation("--answer")
    submissions = [Submission("--answer", is_answer_only=True) for _ in range(part_count)]
    names = [label.strip("()") for label in part_labels] or list(
        string.ascii_lowercase[:part_count]
    )
    for path, value in _iter_assignments(assignments, part_count):
        name = path.pop(0) if part_count > 1 else names[0]
        if name not in names or not path:
            example = f"{names[0]}.{truncate_text(name)}=..."
            message = f"the problem has parts, so start with one's letter, as {example}"
            raise InputError(message, location=location)
        submission = submissions[names.index(name)]
        submission.rows[None] = apply_override(submission.rows.get(None, {}), path, value, location)
        submission.locations[None] = location
    return submissions


def _iter_assignments(
    options: Sequence[str], part_count: int
) -> Iterator[tuple[list[str], RawValue]]:
    """Yield (key path, value) for each assignment. Those of one option share a part's letter."""
    for option in options:
        first, *others = _NEXT_ASSIGNMENT.split(option)
        path, value = read_assignment(first, "--answer")
        part_prefix = f"{path[0]}." if part_count > 1 else ""
        yield path, value
        for assignment in others:
            yield read_assignment(part_prefix + assignment, "--answer")

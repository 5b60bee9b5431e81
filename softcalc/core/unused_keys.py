"""Detection of the keys that the user stated and the solver did not use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from softcalc.errors import KeyPath
from softcalc.parsing.models import ProblemModel

# Valid whether or not the solver reads them. A `book` acts through the keys that it implies.
_UNIVERSAL_KEYS = frozenset({"title", "question", "method", "seed", "book"})


class UnusedKey(NamedTuple):
    """The path of a key that had no effect, and a sentence that names the alternative."""

    path: KeyPath
    hint: str


def find_unused_keys(problem: ProblemModel, include_unread: bool) -> list[UnusedKey]:
    """List the stated keys of a solved problem, at any depth, that had no effect.

    A key is unused if the solver marked it so or, with `include_unread`, never read it. A key
    stated at its default value is never listed, since it cannot misrepresent the result.
    """
    unused_keys = _walk_model(problem, (), include_unread)
    return [key for key in unused_keys if key.path[0] not in _UNIVERSAL_KEYS]


def describe_ignored_key(key: str, method_name: str) -> str:
    """Return the note for a key of the file's own method that the chosen method ignores."""
    return f"`{key}` is for the file's own `method`, and is not used by `{method_name}`."


def _walk_model(model: ProblemModel, path: KeyPath, include_unread: bool) -> Iterator[UnusedKey]:
    usage = model.key_usage
    values, stated_names = vars(model), model.model_fields_set
    for name, field in type(model).model_fields.items():
        value = values.get(name)
        if name not in stated_names or _is_default(value, field.default):
            continue
        key_path = (*path, name.rstrip("_"))
        if name in usage.unused_hints:
            yield UnusedKey(key_path, usage.unused_hints[name] or model.get_unused_hint(name))
        elif include_unread and name not in usage.read_names:
            yield UnusedKey(key_path, model.get_unused_hint(name))
        else:
            yield from _walk_value(value, key_path, include_unread)


def _walk_value(value: object, path: KeyPath, include_unread: bool) -> Iterator[UnusedKey]:
    if isinstance(value, ProblemModel):
        yield from _walk_model(value, path, include_unread)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _walk_value(item, (*path, name), include_unread)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _walk_value(item, (*path, index), include_unread)


def _is_default(value: object, default: object) -> bool:
    if default is None or value is None:
        return value is default
    if isinstance(value, np.ndarray):
        return isinstance(default, np.ndarray) and np.array_equal(value, default)
    return bool(value == default)

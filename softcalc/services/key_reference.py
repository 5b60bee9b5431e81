"""The keys of a problem model with their defaults, for `--help` and the manual."""

import typing
from collections.abc import Iterator
from typing import NamedTuple

from pydantic.fields import FieldInfo

from softcalc.document.inline import format_yaml_value
from softcalc.parsing.models import Problem, ProblemModel


class KeyInfo(NamedTuple):
    """A dotted key. `default` is YAML text, or empty where the description gives the default."""

    key: str
    is_required: bool
    default: str
    description: str

    def strip_parents(self) -> "KeyInfo":
        """Return this row under the last component of its key."""
        return self._replace(key=self.key.rpartition(".")[2])


def list_keys(model: type[ProblemModel]) -> list[KeyInfo]:
    """List the keys of `model` at every depth, except those that every problem has.

    A nested key that repeats an earlier row is only named, in its parent's description.
    """
    fields = {
        name: field
        for name, field in model.model_fields.items()
        if model is Problem or name not in Problem.model_fields
    }
    listed_rows: set[KeyInfo] = set()
    return [row for name in fields for row in _list_field_keys(name, fields[name], listed_rows)]


def _describe_field(key: str, field: FieldInfo) -> KeyInfo:
    description = field.description or ""
    return KeyInfo(key.rstrip("_"), field.is_required(), _format_default(field), description)


def _list_field_keys(key: str, field: FieldInfo, listed_rows: set[KeyInfo]) -> list[KeyInfo]:
    """List the row of `key` and of its nested keys, and add them to `listed_rows`."""
    row = _describe_field(key, field)
    listed_rows.add(row.strip_parents())
    nested_rows, repeated_keys = [], []
    for nested_model in dict.fromkeys(iter_nested_models(field.annotation)):
        for name, nested_field in nested_model.model_fields.items():
            if _describe_field(name, nested_field) in listed_rows:
                repeated_keys.append(f"`{name}`")
            else:
                nested_rows += _list_field_keys(f"{row.key}.{name}", nested_field, listed_rows)
    if repeated_keys:
        description = f"{row.description} It takes {', '.join(repeated_keys)}, as above."
        row = row._replace(description=description)
    return [row, *nested_rows]


def iter_nested_models(annotation: object) -> Iterator[type[ProblemModel]]:
    """Yield each model class that occurs in a field's type annotation."""
    if isinstance(annotation, type) and issubclass(annotation, ProblemModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from iter_nested_models(argument)


def _format_default(field: FieldInfo) -> str:
    default = field.default
    if field.is_required() or default is None:
        return ""
    if isinstance(default, ProblemModel) or hasattr(default, "shape"):
        return ""
    return format_yaml_value(default)

"""The base classes and field types of the problem models."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, core_schema

from softcalc.errors import InputError, truncate_text
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, Value
from softcalc.parsing import notation
from softcalc.parsing.normalize import normalize_key, suggest_alternative
from softcalc.parsing.overrides import copy_mapping
from softcalc.parsing.yaml_tree import RawMapping, RawValue

_MAX_REPORTED_ERRORS = 10
_get_attribute = object.__getattribute__
# Messages by pydantic error type.
_VALIDATION_MESSAGES = {
    "missing": "is needed. Add it; `softcalc new METHOD` shows an example.",
    "list_type": "needs a list, as [a, b].",
    "dict_type": "needs names with values, as {a: ..., b: ...}.",
}


class FieldParser:
    """Field metadata that names the parser of a key: `Annotated[Array, FieldParser(read_vector)]`.

    `schema` is the key's JSON schema, for editors. By default it accepts any value, as textbook
    notation requires.
    """

    def __init__(
        self, parse: Callable[[RawValue], object], schema: Mapping[str, object] | None = None
    ) -> None:
        self.parse = parse
        self.schema = schema or {}

    def __get_pydantic_core_schema__(self, source: type, handler: object) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(self.parse)

    def __get_pydantic_json_schema__(
        self, schema: core_schema.CoreSchema, handler: object
    ) -> dict[str, object]:
        return dict(self.schema)


def define_choice(*words: str, aliases: Mapping[str, str] | None = None) -> FieldParser:
    """Return a parser that accepts one of `words`. `aliases` maps other names to those words."""
    choices = {normalize_key(word): word for word in words}
    choices |= {normalize_key(alias): word for alias, word in (aliases or {}).items()}

    def parse_choice(raw: RawValue) -> str:
        if not isinstance(raw, str) or normalize_key(raw) not in choices:
            suggestion = suggest_alternative(str(raw), words)
            raise InputError(f"`{truncate_text(raw)}` is not known here. {suggestion}")
        return choices[normalize_key(raw)]

    return FieldParser(parse_choice, {"anyOf": [{"enum": list(words)}, _SCALAR_SCHEMA]})


def define_range(
    parse: Callable[[RawValue], Value],
    low: int,
    high: float | None = None,
    exclude_low: bool = False,
) -> FieldParser:
    """Return a parser of numbers from `low` to `high`, inclusive unless `exclude_low` is set."""

    def parse_bounded(raw: RawValue) -> Value:
        number = parse(raw)
        if number < low or (exclude_low and number == low):
            bound = "above" if exclude_low else "at least"
            raise InputError(f"is {truncate_text(raw)}, but must be {bound} {low}.")
        if high is not None and number > high:
            raise InputError(f"is {truncate_text(raw)}, but the limit is {high:,}.")
        return number

    return FieldParser(parse_bounded, _SCALAR_SCHEMA)


def _read_text(raw: RawValue) -> str:
    if isinstance(raw, list | dict):
        raise InputError("needs plain text. Put it in quotes.")
    return str(raw).strip()


_SCALAR_SCHEMA = {"type": ["number", "string"]}
Number = Annotated[Value, FieldParser(notation.read_number, _SCALAR_SCHEMA)]
Positive = Annotated[Value, define_range(notation.read_number, 0, exclude_low=True)]
NonNegative = Annotated[Value, define_range(notation.read_number, 0)]
Proportion = Annotated[Value, define_range(notation.read_number, 0, 1)]
PositiveInteger = Annotated[int, define_range(notation.read_integer, 1)]
NonNegativeInteger = Annotated[int, define_range(notation.read_integer, 0)]
Flag = Annotated[bool, FieldParser(notation.read_flag, {"type": ["boolean", "string"]})]
Text = Annotated[str, FieldParser(_read_text, _SCALAR_SCHEMA)]
Vector = Annotated[Array, FieldParser(notation.read_vector)]
Matrix = Annotated[Array, FieldParser(notation.read_matrix)]
VectorOrMatrix = Annotated[Array, FieldParser(notation.read_array)]
Integers = Annotated[list[int], FieldParser(notation.read_integers)]


@immutable
class _UnusedHint:
    text: str


def define_key(description: str, default: Any = None, unused_hint: str = "") -> Any:
    """Declare a key with the sentence that documents it. A default of `...` makes it required.

    `unused_hint` ends the error for a problem on which the key has no effect. It says where the
    key applies, or which key to use instead.
    """
    field_info = Field(default, description=description)
    if unused_hint:
        field_info.metadata.append(_UnusedHint(unused_hint))
    return field_info


@dataclass
class KeyUsage:
    """The fields of one model instance that were read, and those marked unused, with hints."""

    read_names: set[str] = field(default_factory=set)
    unused_hints: dict[str, str] = field(default_factory=dict)


class ProblemModel(BaseModel):
    """One mapping of a problem file. The key of a field such as `and_` has no underscore."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, alias_generator=lambda name: name.rstrip("_")
    )
    # Maps alternative key names to canonical ones.
    aliases: ClassVar[dict[str, str]] = {}

    # Hidden from type checkers, which would otherwise accept any attribute name.
    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> object:
            # Solvers read fields constantly, so this avoids re-entering itself.
            if name in type(self).__pydantic_fields__:
                usage = _get_attribute(self, "__dict__").get("_key_usage") or self.key_usage
                usage.read_names.add(name)
            return _get_attribute(self, name)

    @property
    def key_usage(self) -> KeyUsage:
        """The record of field reads, from which unused keys are found after a solve."""
        attributes = vars(self)
        if "_key_usage" not in attributes:
            attributes["_key_usage"] = KeyUsage()
        return attributes["_key_usage"]

    @classmethod
    def get_field_name(cls, key: str) -> str:
        """Return the name of the field for `key`: `and_` for `and`, and otherwise `key` itself."""
        return key if key in cls.__pydantic_fields__ else f"{key}_"

    def mark_unused(self, name: str, hint: str = "") -> None:
        """Declare that the key `name` has no effect on this problem, even if it was read.

        If the user stated it, it is refused after the solve, with `hint` or else the field's own.
        """
        field_name = self.get_field_name(name)
        if field_name not in type(self).model_fields:
            raise KeyError(f"{type(self).__name__} has no key {name!r}")
        self.key_usage.unused_hints[field_name] = hint

    @classmethod
    def get_unused_hint(cls, field_name: str) -> str:
        """Return the sentence that ends the error when this field has no effect."""
        field_info = cls.model_fields[field_name]
        for item in field_info.metadata:
            if isinstance(item, _UnusedHint):
                return item.text
        return "Remove it."

    @classmethod
    def find_key(cls, spelling: str) -> str | None:
        """Return the canonical key for a spelling or an alias, or None if there is none."""
        return _build_key_lookup(cls).get(normalize_key(spelling))

    @classmethod
    def build_unknown_key_error(cls, spelling: str) -> InputError:
        """Return the error for an unknown key, which suggests the closest known one."""
        names = [name.rstrip("_") for name in cls.model_fields]
        return InputError(
            f"is not a key here. {suggest_alternative(spelling, names)}", (truncate_text(spelling),)
        )

    @model_validator(mode="before")
    @classmethod
    def _canonicalize_keys(cls, raw: RawValue) -> RawValue:
        if not isinstance(raw, dict):
            example = next(iter(cls.model_fields)).rstrip("_")
            raise InputError(f"needs keys with values, as {{{example}: ...}}.")
        canonical: dict[str, RawValue] = {}
        for spelling, value in raw.items():
            name = cls.find_key(str(spelling))
            if name is None:
                raise cls.build_unknown_key_error(str(spelling))
            if name in canonical:
                raise InputError(f"repeats `{name}` under another name. Keep one.", (spelling,))
            if isinstance(value, str) and not value:
                raise InputError("has no value. Give one, or remove the key.", (spelling,))
            canonical[name] = value
        return canonical

    @classmethod
    def parse_tree(cls, raw: RawValue) -> Self:
        """Validate a raw tree. Raise the first InputError, with the rest as `related_errors`."""
        try:
            return cls.model_validate(raw)
        except ValidationError as failure:
            first_error, *others = map(_to_input_error, failure.errors()[:_MAX_REPORTED_ERRORS])
            first_error.related_errors = others
            raise first_error from None

    def is_stated(self, name: str) -> bool:
        """Return whether the file, or the preset of its `book`, sets the key `name`."""
        stated_names = self.__pydantic_fields_set__
        return name in stated_names or f"{name}_" in stated_names


def _to_input_error(error: ErrorDetails) -> InputError:
    path = error["loc"]
    cause = error.get("ctx", {}).get("error")
    if not isinstance(cause, InputError):
        return InputError(_VALIDATION_MESSAGES.get(error["type"], f"{error['msg']}."), path)
    # A formula's error carries its own key, which pydantic has already put in the path.
    if cause.key != path[-len(cause.key) :]:
        path = (*path, *cause.key)
    return InputError(cause.message, path, cause.location)


@functools.cache
def _build_key_lookup(model: type[ProblemModel]) -> dict[str, str]:
    """Map each normalized key name and alias of `model` to its canonical key."""
    names = {normalize_key(name.rstrip("_")): name.rstrip("_") for name in model.model_fields}
    aliases = {
        normalize_key(alias): name
        for alias, name in model.aliases.items()
        if normalize_key(name) in names
    }
    return aliases | names


SamplingKind = Literal[
    "numbers", "each-number", "rate", "probabilities", "positions", "shuffled", "fixed"
]


class Problem(ProblemModel):
    """The keys common to all methods."""

    # How `practice` varies a key, at any depth, that its shared table lacks or treats otherwise.
    practice_sampling: ClassVar[dict[str, SamplingKind]] = {}
    # Whether a `layout` key also orients the matrices of the result, and not only the givens.
    layout_applies_to_results: ClassVar[bool] = True

    title: Text | None = define_key("A heading for the working.")
    question: Text | None = define_key("The question as it was set, printed above the working.")
    method: Text | None = define_key("The method that `solve` and `check` use.")
    seed: NonNegativeInteger = define_key("Fixes every random draw.", 0)
    round: Annotated[int | None, define_range(notation.read_integer, 0, 15)] = define_key(
        "Carry each value forward rounded to this many decimals, as by hand."
    )

    @classmethod
    def merge_part(cls, shared: RawMapping, part: RawMapping) -> RawMapping:
        """Return the keys of one part, given in canonical spelling. Each replaces a shared one."""
        keys = copy_mapping(shared)
        keys.update(part)
        keys.locations.update(part.locations)
        return keys

    @classmethod
    def get_presets(cls, keys: Mapping[str, RawValue]) -> dict[str, RawValue]:
        """Return the values that `keys` imply, as a `book` does. Stated keys override them."""
        return {}

"""The decorator of the package's value classes."""

import dataclasses
from operator import attrgetter
from typing import TypeVar

from typing_extensions import dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def immutable(cls: type[T]) -> type[T]:
    """Make `cls` a dataclass that compares and hashes by value, and whose fields are read-only.

    Only mypy enforces the last. `dataclass(frozen=True)` would do so at run time, but it compiles
    six methods for each class, which slows start-up, and it doubles the cost of an instance.
    """
    dataclasses.dataclass(cls, eq=False, repr=False)
    fields = dataclasses.fields(cls)  # type: ignore[arg-type]
    get_key = attrgetter("__class__", *(field.name for field in fields if field.compare))

    def compare_equal(self: T, other: T) -> bool:
        if other.__class__ is not self.__class__:
            return NotImplemented
        return get_key(self) == get_key(other)

    def compute_hash(self: T) -> int:
        return hash(get_key(self))

    def format_repr(self: T) -> str:
        items = (f"{field.name}={getattr(self, field.name)!r}" for field in fields)
        return f"{type(self).__qualname__}({', '.join(items)})"

    methods = {"__eq__": compare_equal, "__hash__": compute_hash, "__repr__": format_repr}
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls

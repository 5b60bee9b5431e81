"""Find the methods in `softcalc.methods`. A method's code is imported only when it is requested.

Each method is a package named after its command, with `_` for `-`. Its `__init__` defines `TOPIC`,
`RANK`, `SUMMARY`, `RULE` and optionally `ALIASES`, and its `method` module defines `METHOD`.
"""

import functools
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from softcalc import methods
from softcalc.core.method import Method
from softcalc.errors import InputError, truncate_text
from softcalc.parsing.normalize import normalize_key, suggest_alternative

# The order of topics in listings. A topic that is not named here comes last.
TOPICS = (
    "Neural networks",
    "Deep and spiking networks",
    "Clustering and evaluation",
    "Character recognition",
    "Fuzzy sets and inference",
    "Genetic algorithms",
    "Optimization",
)
_METHODS_DIRECTORY = Path(methods.__file__).parent


class MethodInfo(NamedTuple):
    """A method's entry in listings: `rank` orders it within its topic, and `rule` is for --help."""

    topic: str
    rank: int
    summary: str
    rule: str
    aliases: tuple[str, ...]


@functools.cache
def _find_directories() -> dict[str, Path]:
    directories = (path for path in _METHODS_DIRECTORY.iterdir() if (path / "method.py").exists())
    return {path.name.replace("_", "-"): path for path in directories}


def has_method(name: str) -> bool:
    """Return whether `name` is exactly the command of a method, without importing any."""
    return name in _find_directories()


def get_method_directory(name: str) -> Path:
    """Return the directory that holds the method's code, starter and practice templates."""
    return _find_directories()[name]


def _get_package_name(name: str) -> str:
    return f"{methods.__name__}.{get_method_directory(name).name}"


def load_method_info(name: str) -> MethodInfo:
    """Return the method's topic and help text, without importing its solver."""
    package = importlib.import_module(_get_package_name(name))
    aliases = tuple(getattr(package, "ALIASES", ()))
    return MethodInfo(package.TOPIC, package.RANK, package.SUMMARY, package.RULE, aliases)


def _compute_sort_key(name: str) -> tuple[int, str, int, str]:
    info = load_method_info(name)
    return (*TOPICS, info.topic).index(info.topic), info.topic, info.rank, name


def list_method_names() -> list[str]:
    """List every method's command, by topic and then by rank."""
    return sorted(_find_directories(), key=_compute_sort_key)


def load_aliases() -> dict[str, str]:
    """Map each textbook name of a method, normalized, to its command."""
    return {
        normalize_key(alias): name
        for name in list_method_names()
        for alias in load_method_info(name).aliases
    }


def find_method_name(typed_name: object) -> str | None:
    """Return the command that a user's spelling or an alias denotes, or None."""
    name = normalize_key(str(typed_name))
    return name if has_method(name) else load_aliases().get(name)


def resolve_method_name(typed_name: object) -> str:
    """Return `find_method_name(typed_name)`, or raise InputError with the nearest name."""
    name = find_method_name(typed_name)
    if name is None:
        suggestion = suggest_alternative(str(typed_name), [*list_method_names(), *load_aliases()])
        raise InputError(f"`{truncate_text(typed_name)}` is not a method. {suggestion}", "method")
    return name


def load_method(name: str) -> Method:
    """Import and return the method with this command."""
    return importlib.import_module(f"{_get_package_name(name)}.method").METHOD


def get_starter_path(name: str) -> Path:
    """Return the path of the method's commented problem file, which solves as it stands."""
    return get_method_directory(name) / "starter.yaml"


def read_starter(name: str) -> str:
    """Return the text of the method's starter."""
    return get_starter_path(name).read_text("utf-8")


def iter_methods_with_key(key: str, near_method: str) -> Iterator[str]:
    """Yield each method whose model has `key`, importing the methods as it goes.

    Those in the topic of `near_method` come first, as they import the least.
    """
    topic = load_method_info(near_method).topic
    names = sorted(list_method_names(), key=lambda name: load_method_info(name).topic != topic)
    return (name for name in names if load_method(name).model.find_key(key))

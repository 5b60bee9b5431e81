"""Works and marks soft-computing exam problems, step by step."""

from typing import TYPE_CHECKING

from softcalc.errors import InputError

if TYPE_CHECKING:
    from softcalc.api import Marked, Solved, check, solve

__version__ = "0.2.0"
__all__ = ["InputError", "Marked", "Solved", "check", "solve"]


def __getattr__(name: str) -> object:
    # The commands need none of the Python interface, so it is loaded when first used.
    if name not in __all__:
        raise AttributeError(f"module 'softcalc' has no attribute '{name}'")
    from softcalc import api

    return getattr(api, name)

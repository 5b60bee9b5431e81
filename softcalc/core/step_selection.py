"""The selection of steps that a report includes."""

import re
import sys
from typing import NamedTuple

from softcalc.errors import InputError, truncate_text

MAX_UNABRIDGED_STEPS = 100
ABRIDGED_END_LENGTH = 10
# By default JSON, CSV and Python's `.steps` hold every step of a run within both limits.
MAX_EXPORTED_STEPS = 10_000
MAX_EXPORTED_VALUES = 10_000_000


class StepSelection(NamedTuple):
    """The rows in any of `spans`, and the last `tail_length` rows. Rows are numbered from 1.

    A run of at most `max_unabridged_length` steps is selected in full.
    """

    spans: tuple[range, ...] = (range(1, ABRIDGED_END_LENGTH + 1),)
    tail_length: int = ABRIDGED_END_LENGTH
    max_unabridged_length: int = MAX_UNABRIDGED_STEPS
    # The row limit of a PDF. The run is aborted as soon as it selects more steps.
    max_step_count: int = sys.maxsize

    def find_next_kept_row(self, row: int) -> int:
        """Return the first row from `row` on that must be stored even if it is not in the tail."""
        if row <= self.max_unabridged_length:
            return row
        starts = (max(span.start, row) for span in self.spans if span.stop > row)
        return min(starts, default=sys.maxsize)

    def select_rows(self, step_count: int) -> list[int]:
        """Return the selected rows of a run of `step_count` steps, in ascending order."""
        stop = step_count + 1
        if step_count <= self.max_unabridged_length:
            return list(range(1, stop))
        rows = set(range(max(stop - self.tail_length, 1), stop))
        for span in self.spans:
            rows.update(range(span.start, min(span.stop, stop)))
        return sorted(rows)


ALL_STEPS = StepSelection((range(1, sys.maxsize),), 0, 0)


def parse_step_selection(text: str | None) -> StepSelection:
    """Parse `--steps`: `all`, `none`, or a list such as `1-4,last`. None gives the default."""
    if text is None:
        return StepSelection()
    text = text.strip().lower()
    if text == "all":
        return ALL_STEPS
    if text == "none":
        return StepSelection((), 0, 0)
    items = re.sub(r"\s", "", text).replace("–", "-").split(",")
    spans = tuple(_parse_span(item) for item in items if item != "last")
    return StepSelection(spans, tail_length=int("last" in items), max_unabridged_length=0)


def _parse_span(text: str) -> range:
    """Parse `3`, `3-7` or `3-last`."""
    match = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}|last))?", text)
    if match:
        first = int(match[1])
        last = sys.maxsize - 1 if match[2] == "last" else int(match[2] or first)
        if 1 <= first <= last:
            return range(first, last + 1)
    advice = "Write all, none or a list like 1-4,last."
    raise InputError(f"`{truncate_text(text)}` is not a step or a range. {advice}", "--steps")

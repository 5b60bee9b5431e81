"""A student's attempt at an exam, and the choice among several attempts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from softcalc.exam.manifest import Student
from softcalc.marking.submission import Submission

# Parses one question's work, given its part count. It is picklable, and may read a file.
WorkParser = Callable[[int], list[Submission]]


@dataclass
class Attempt:
    """One returned file or form row. `student` is None if it matches nobody.

    `parsers` has the work by 0-based question index, and is empty if there is an `error`.
    With `is_doubtful`, it counts only for questions that the student's other attempts omit.
    """

    source: str
    timestamp: float
    student: Student | None = None
    parsers: dict[int, WorkParser] = field(default_factory=dict)
    error: str = ""
    flags: list[str] = field(default_factory=list)
    is_doubtful: bool = False


def select_work(attempts: Sequence[Attempt]) -> tuple[dict[int, WorkParser], list[str]]:
    """Return the latest work on each question among one student's `attempts`, and the flags."""
    ordered = sorted(attempts, key=_get_precedence)
    latest = {index: attempt for attempt in ordered for index in attempt.parsers}
    flags = [flag for attempt in ordered for flag in attempt.flags]
    if sum(len(attempt.parsers) for attempt in ordered) > len(latest):
        count = sum(bool(attempt.parsers) for attempt in ordered)
        sources = ", ".join(dict.fromkeys(attempt.source for attempt in latest.values()))
        flags.append(f"several submissions ({count}): marked {sources}")
    flags += [f"unreadable file: {item.source} {item.error}" for item in ordered if item.error]
    return {index: attempt.parsers[index] for index, attempt in latest.items()}, flags


def _get_precedence(attempt: Attempt) -> tuple[bool, float, list[int]]:
    """Order by time. An export may give all files one time, but numbers later uploads higher."""
    numbers = list(map(int, re.findall("[0-9]{1,18}", attempt.source)))
    return not attempt.is_doubtful, attempt.timestamp, numbers

"""Find the slowest of many commands, without timing each one repeatedly."""

import statistics
from dataclasses import dataclass

from benchmarks.timing import STARTUP_COMMAND, Measurement, time_commands

WORST_COUNT = 10


@dataclass
class Case:
    """A command, its goal in start-ups, and its lowest measured time in start-ups."""

    label: str
    command: list
    goal: float | None = None
    ratio: float = float("inf")
    is_confirmed: bool = False

    @property
    def severity(self):
        """The time as a multiple of the goal, or in start-ups if there is none."""
        return self.ratio / (self.goal or 1)


def time_cases_once(cases):
    """Time each case once. Noise only adds time, so each `ratio` is an upper bound."""
    (startup_run,) = time_commands(STARTUP_COMMAND, repeat_count=10)
    for case in cases:
        (run,) = time_commands(case.command, repeat_count=1)
        case.ratio = run.seconds / startup_run.seconds


def find_worst_cases(cases, repeat_count):
    """Yield the WORST_COUNT most severe of the timed cases, each at its best of `repeat_count`."""
    while True:
        worst_cases = sorted(cases, key=lambda case: -case.severity)[:WORST_COUNT]
        unconfirmed = [case for case in worst_cases if not case.is_confirmed]
        if not unconfirmed:
            break
        commands = [case.command for case in unconfirmed]
        startup_run, *runs = time_commands(STARTUP_COMMAND, *commands, repeat_count=repeat_count)
        for case, run in zip(unconfirmed, runs, strict=True):
            case.ratio = min(case.ratio, run.seconds / startup_run.seconds)
            case.is_confirmed = True
    for case in worst_cases:
        yield Measurement(case.label, case.ratio, "start-ups", case.goal)


def compute_median(label, cases):
    """Return the median time of the timed cases."""
    median = statistics.median(case.ratio for case in cases)
    return Measurement(f"{label}, median of {len(cases)}", median, "start-ups")

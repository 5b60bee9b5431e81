"""Timing of processes and functions, and the result type of a benchmark."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
SOFTCALC = [str(Path(sys.executable).with_name("softcalc"))]
# The unit "start-ups": an empty typer command that imports rich's tables, PyYAML and NumPy.
STARTUP_COMMAND = [
    sys.executable,
    "-c",
    "import numpy, rich.table, typer, yaml; typer.run(lambda: None)",
]


class Measurement(NamedTuple):
    """A measured value and its goal, which is an upper bound unless `is_lower_bound`."""

    label: str
    value: float
    unit: str
    goal: float | None = None
    is_lower_bound: bool = False

    @property
    def meets_goal(self):
        """Whether the value is within its goal, or has none."""
        if self.goal is None:
            return True
        return self.value >= self.goal if self.is_lower_bound else self.value <= self.goal


class TimedRun(NamedTuple):
    """The wall-clock time and the output of a process."""

    seconds: float
    stdout: str


def time_commands(*commands, repeat_count=3, allowed_statuses=(0,)):
    """Return the fastest run of each command. Runs are interleaved, so load affects all alike."""
    best = [TimedRun(float("inf"), "")] * len(commands)
    for _ in range(repeat_count):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            process = subprocess.run(list(map(str, command)), capture_output=True, check=False)
            seconds = time.perf_counter() - start
            if process.returncode not in allowed_statuses:
                raise RuntimeError(f"{command} failed:\n{process.stderr.decode()}")
            best[index] = min(
                best[index], TimedRun(seconds, process.stdout.decode(errors="replace"))
            )
    return best


def measure_startup_ratio(label, command, goal=None, repeat_count=5, allowed_statuses=(0,)):
    """Measure the time of `command` as a multiple of that of STARTUP_COMMAND."""
    softcalc_run, startup_run = time_commands(
        command, STARTUP_COMMAND, repeat_count=repeat_count, allowed_statuses=allowed_statuses
    )
    # A slow start-up would flatter a job that runs only once.
    startup_run = min([startup_run, *time_commands(STARTUP_COMMAND, repeat_count=5 - repeat_count)])
    return Measurement(label, softcalc_run.seconds / startup_run.seconds, "start-ups", goal)


def build_peer_command(name, *arguments):
    """Return the command that runs `peers/NAME.py`."""
    python = ROOT / ".venv-peers" / "bin" / "python"
    return [python, ROOT / "benchmarks" / "peers" / f"{name}.py", *arguments]


def compute_speedup(label, softcalc_run, peer_run, goal=None):
    """Return the peer's time divided by softcalc's."""
    return Measurement(
        label, peer_run.seconds / softcalc_run.seconds, "times as fast", goal, is_lower_bound=True
    )


def time_function(function, repeat_count=3):
    """Return the shortest of `repeat_count` wall-clock times, in seconds."""
    durations = []
    for _ in range(repeat_count):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)

"""Each stated limit, at its largest accepted size and just above, under resource caps.

`python -m benchmarks.jobs.limits PATTERN` runs the limits whose names match, and includes the
accepted sizes that take minutes. This job needs a POSIX system.
"""

import collections
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.__main__ import format_measurement
from benchmarks.limit_cases import LIMITS
from benchmarks.timing import SOFTCALC, Measurement

MEMORY_CAP_BYTES = 4 * 2**30
CPU_CAP_SECONDS = 120
SLOW_CPU_CAP_SECONDS = 1_800
REFUSAL_GOAL_SECONDS = 5


class CappedRun(NamedTuple):
    """A process's exit status, the end of its output, and its resource usage."""

    status: int
    output: str
    cpu_seconds: float
    peak_megabytes: float


def run_capped(invocation, output_directory, cpu_cap_seconds):
    """Write the files of `invocation`, and run it with its address space and CPU time capped."""

    def set_caps():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_cap_seconds, cpu_cap_seconds))

    with tempfile.TemporaryDirectory(dir=output_directory) as directory:
        for name, content in invocation.files.items():
            # A function streams a large file, as a child's peak memory starts at its parent's.
            if callable(content):
                content(Path(directory, name))
            else:
                Path(directory, name).write_text(content, "utf-8")
        if invocation.setup_arguments:
            setup_command = [*SOFTCALC, *invocation.setup_arguments]
            subprocess.run(setup_command, cwd=directory, capture_output=True, check=True)
        with subprocess.Popen(
            [*SOFTCALC, *map(str, invocation.arguments)],
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=set_caps,
        ) as process:
            chunks = collections.deque(iter(lambda: process.stdout.read(2**16), b""), maxlen=2)
            _, wait_status, usage = os.wait4(process.pid, 0)
    status = os.waitstatus_to_exitcode(wait_status)
    output = " ".join(b"".join(chunks).decode(errors="replace").split())
    return CappedRun(status, output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _build_measurement(label, run, is_expected, goal):
    if not is_expected:
        label = f"{label} FAILS with status {run.status} and {run.output[-300:]!r}"
        goal = 0
    return Measurement(f"{label} ({run.peak_megabytes:.0f} MB)", run.cpu_seconds, "CPU s", goal)


def measure_limit(limit, output_directory, includes_slow=False):
    """Yield a measurement of the refused size, and one of the accepted size unless it is slow."""
    run = run_capped(limit.build(limit.size + 1), output_directory, CPU_CAP_SECONDS)
    is_refused = run.status == limit.refusal_status and limit.message in run.output
    yield _build_measurement(f"{limit.name}, above", run, is_refused, REFUSAL_GOAL_SECONDS)
    if includes_slow or not limit.is_slow:
        cap = SLOW_CPU_CAP_SECONDS if limit.is_slow else CPU_CAP_SECONDS
        run = run_capped(limit.build(limit.size), output_directory, cap)
        # `check` exits with 1 for a mistake, as Python does for an exception.
        is_accepted = run.status in (0, 1) and not re.search("Traceback|the limit of", run.output)
        yield _build_measurement(f"{limit.name}, at the limit", run, is_accepted, cap)


def run_benchmark(output_directory):
    for limit in LIMITS:
        yield from measure_limit(limit, output_directory)


def main(pattern):
    with tempfile.TemporaryDirectory() as output_directory:
        for limit in LIMITS:
            if re.search(pattern, limit.name):
                for measurement in measure_limit(limit, output_directory, includes_slow=True):
                    print(format_measurement(measurement), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

"""Fuzz parsers for a given duration: `python -m tests.fuzzing [TARGET...] --seconds 600`."""

import argparse
import collections
import itertools
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path

from tests.fuzzing.oracle import generate_case, run_case
from tests.fuzzing.targets import GENERATORS

MAX_SAVED_CASES_PER_FAILURE = 3


def save_failure(case, outcome, directory):
    """Write the files of a failed case to `directory`, with its command and traceback."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in case.files.items():
        (directory / name).write_bytes(content)
    command = shlex.join(["softcalc", *case.arguments])
    (directory / "failure.txt").write_text(f"{command}\n{outcome.details}", "utf-8")


def fuzz_target(target, seconds, first_seed, output_directory):
    """Run cases for `seconds` of wall time, print a summary and return the failure count."""
    wall_start, cpu_start = time.monotonic(), time.process_time()
    statuses, failures = collections.Counter(), collections.Counter()
    with tempfile.TemporaryDirectory() as working_directory:
        for seed in itertools.count(first_seed):
            if time.monotonic() - wall_start >= seconds:
                break
            case = generate_case(target, seed)
            outcome = run_case(case, Path(working_directory))
            statuses[outcome.status] += 1
            if outcome.failure:
                failures[outcome.failure] += 1
                if failures[outcome.failure] <= MAX_SAVED_CASES_PER_FAILURE:
                    name = re.sub(r"\W+", "-", f"{target} {outcome.failure} {seed}")
                    save_failure(case, outcome, output_directory / name)
    print(
        f"{target}: {statuses.total():,} cases, {statuses[0] + statuses[1]:,} accepted, "
        f"{failures.total():,} failed; {time.monotonic() - wall_start:.0f} s wall, "
        f"{time.process_time() - cpu_start:.0f} s CPU",
        *(f"  {count} x {failure}" for failure, count in failures.most_common()),
        sep="\n",
        flush=True,
    )
    return failures.total()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzzing", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(GENERATORS)}; by default, all")
    parser.add_argument("--seconds", type=float, default=60, help="wall time per target")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--output", type=Path, default=Path("build/fuzzing"), help="for failures")
    options = parser.parse_args()
    if unknown_targets := set(options.targets) - set(GENERATORS):
        parser.error(f"unknown targets: {', '.join(sorted(unknown_targets))}")
    failure_counts = [
        fuzz_target(target, options.seconds, options.seed, options.output)
        for target in options.targets or GENERATORS
    ]
    return int(any(failure_counts))


if __name__ == "__main__":
    sys.exit(main())

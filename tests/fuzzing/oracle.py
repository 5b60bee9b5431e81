"""Run a fuzz case, and detect an exception, a warning, a timeout or `nan` in the output."""

import contextlib
import random
import re
import signal
import traceback
import warnings
from pathlib import Path
from typing import NamedTuple

from tests.fuzzing.targets import GENERATORS
from tests.helpers import run_command

CPU_TIMEOUT_SECONDS = 10
_NAN = re.compile(r"(?<![A-Za-z])(nan|NaN)(?![A-Za-z])")


class CpuTimeout(BaseException):
    """A case exceeded CPU_TIMEOUT_SECONDS. No `except Exception` in the product catches it."""


class Outcome(NamedTuple):
    """A case's exit status or, if it fails, a signature that groups failures of one cause."""

    status: int | None
    failure: str = ""
    details: str = ""


def generate_case(target, seed):
    """Return the case of `target` that `seed` determines."""
    return GENERATORS[target](target, random.Random(f"{target} {seed}"))


def _raise_timeout(signal_number, frame):
    raise CpuTimeout


@contextlib.contextmanager
def _limit_cpu_time():
    # Windows has no interval timer, so a hang there is left to the test runner.
    if not hasattr(signal, "setitimer"):
        yield
        return
    previous_handler = signal.signal(signal.SIGPROF, _raise_timeout)
    signal.setitimer(signal.ITIMER_PROF, CPU_TIMEOUT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous_handler)


def _describe_exception(error):
    frames = traceback.extract_tb(error.__traceback__)
    frame = [frame for frame in frames if "softcalc" in Path(frame.filename).parts][-1]
    signature = f"{type(error).__name__} in {Path(frame.filename).stem}.{frame.name}"
    return Outcome(None, signature, "".join(traceback.format_exception(error, limit=-25)))


def run_case(case, directory):
    """Write the files of `case` to `directory`, run its command there and return the outcome."""
    for name, content in case.files.items():
        (directory / name).write_bytes(content)
    try:
        with contextlib.chdir(directory), warnings.catch_warnings(), _limit_cpu_time():
            warnings.simplefilter("error", RuntimeWarning)
            status, stdout, stderr = run_command(*case.arguments)
    except (Exception, CpuTimeout) as error:
        return _describe_exception(error)
    if status == 2 and not stderr.startswith(("Error: ", "Warning: ", "Note: ")):
        return Outcome(status, "refusal without a message", stderr)
    if status != 2 and not stdout:
        return Outcome(status, "no output", stderr)
    is_echo = any(_NAN.search(content.decode(errors="replace")) for content in case.files.values())
    if not is_echo and (match := _NAN.search(stdout)):
        context = stdout[max(match.start() - 200, 0) : match.end() + 200]
        method = re.search(rb"method: \W?([\w-]+)", case.files.get("q.yaml", b""))
        return Outcome(status, f"nan in {method[1].decode() if method else 'output'}", context)
    return Outcome(status)

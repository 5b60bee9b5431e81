"""The time and memory to generate an exam of four questions.

`python -m benchmarks.jobs.exam --students 3000` runs it on another class size.
"""

import argparse
import resource
import tempfile
from pathlib import Path

from benchmarks.__main__ import format_measurement
from benchmarks.timing import SOFTCALC, Measurement, measure_startup_ratio
from softcalc.exam.parallel import count_workers

STUDENT_COUNT = 300
STARTUPS_PER_STUDENT = 100 / 300
EXAM = """\
seed: 7
questions: [{method: perceptron}, {method: backprop}, {method: mamdani}, {method: ga}]
"""


def measure_memory_bound(student_count):
    """Bound the memory of all processes. It covers every earlier child, so run the job alone."""
    # Linux reports kilobytes.
    kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = (count_workers(student_count) + 1) * kilobytes / 1000
    return Measurement("Peak memory of one process, times their number", megabytes, "MB", 1000)


def run_benchmark(output_directory, student_count=STUDENT_COUNT):
    """Yield the time to generate the exam, and a bound on its memory."""
    exam_file = output_directory / "exam.yaml"
    exam_file.write_text(EXAM)
    exam_directory = output_directory / "exam"
    command = [*SOFTCALC, "exam", exam_file, "--count", student_count, "-o", exam_directory]
    goal = STARTUPS_PER_STUDENT * student_count
    yield measure_startup_ratio(f"An exam for {student_count:,} students", command, goal, 1)
    assert len(list((exam_directory / "students").glob("*.pdf"))) == student_count
    yield measure_memory_bound(student_count)


def print_measurements(run_job, description):
    """Print the measurements of `run_job` for the class size on the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--students", type=int, default=STUDENT_COUNT)
    student_count = parser.parse_args().students
    with tempfile.TemporaryDirectory() as output_directory:
        for measurement in run_job(Path(output_directory), student_count):
            print(format_measurement(measurement), flush=True)


if __name__ == "__main__":
    print_measurements(run_benchmark, __doc__)

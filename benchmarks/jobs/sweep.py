"""Every method through every interface, on random problems; prints the ten worst of each size.

A small problem is exam-sized, and a large one has 100 times that in one dimension.
"""

import json
import sys

from benchmarks.ranking import Case, compute_median, find_worst_cases, time_cases_once
from benchmarks.sizes import SCALABLE_PROBLEMS, build_scaled_problem
from benchmarks.timing import SOFTCALC
from softcalc import registry

# In start-ups, for a small problem.
GOALS = {"table": 1.25, "JSON": 1.25, "PDF": 2.5, "check": 1.5, "Python": 1.25, "practice": 2.5}
LARGE_SCALE = 100
LARGE_PAPER_COUNT = 30
PYTHON_PROGRAM = "import sys, softcalc; softcalc.solve(sys.argv[1]).answer"


def build_commands(method, dimension, scale, output_directory):
    """Write the problem, and return a command for each interface. `check` reads the JSON."""
    path = output_directory / f"{method}-{dimension}-{scale}.yaml"
    path.write_text(json.dumps(build_scaled_problem(method, dimension, scale, output_directory)))
    solve_command = [*SOFTCALC, method, path]
    return {
        "table": solve_command,
        "JSON": [*solve_command, "-o", path.with_suffix(".json")],
        "PDF": [*solve_command, "-o", path.with_suffix(".pdf")],
        "check": [*SOFTCALC, "check", path, path.with_suffix(".json")],
        "Python": [sys.executable, "-c", PYTHON_PROGRAM, path],
    }


def list_practice_commands(paper_count):
    """Return (method, command) for each method that `practice` supports."""
    return [
        (name, [*SOFTCALC, "practice", name, "--count", paper_count, "--seed", 1])
        for name in registry.list_method_names()
        if (registry.get_method_directory(name) / "practice.yaml").exists()
    ]


def list_small_cases(output_directory):
    """Return each interface's cases. `recognize` trains a network, so it has its own benchmark."""
    cases = {interface: [] for interface in GOALS}
    for method, dimensions in SCALABLE_PROBLEMS.items():
        if method == "recognize":
            continue
        commands = build_commands(method, next(iter(dimensions)), 1, output_directory)
        for interface, command in commands.items():
            cases[interface].append(Case(f"{method}, {interface}", command, GOALS[interface]))
    for method, command in list_practice_commands(1):
        cases["practice"].append(Case(f"{method}, practice", command, GOALS["practice"]))
    return cases


def list_large_cases(output_directory):
    """Return each interface's cases, for every dimension of every method."""
    cases = {interface: [] for interface in GOALS}
    for method, dimensions in SCALABLE_PROBLEMS.items():
        for dimension in dimensions:
            commands = build_commands(method, dimension, LARGE_SCALE, output_directory)
            for interface, command in commands.items():
                cases[interface].append(Case(f"{method}, many {dimension}, {interface}", command))
    for method, command in list_practice_commands(LARGE_PAPER_COUNT):
        cases["practice"].append(Case(f"{method}, {LARGE_PAPER_COUNT} practice papers", command))
    return cases


def measure_cases(size, cases_by_interface, repeat_count):
    """Yield each interface's median time in start-ups, and then the worst cases."""
    for interface, cases in cases_by_interface.items():
        time_cases_once(cases)
        yield compute_median(f"{size}, {interface}", cases)
    all_cases = [case for cases in cases_by_interface.values() for case in cases]
    yield from find_worst_cases(all_cases, repeat_count)


def run_benchmark(output_directory):
    """Yield the measurements of the small problems, and then of the large ones."""
    assert set(registry.list_method_names()) == set(SCALABLE_PROBLEMS)
    yield from measure_cases("Small", list_small_cases(output_directory), repeat_count=5)
    yield from measure_cases("Large", list_large_cases(output_directory), repeat_count=1)

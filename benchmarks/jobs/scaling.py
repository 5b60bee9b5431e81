"""Every method through every interface, at exam size and at 10 and 100 times that.

Ten times the size should take at most ten times as long. The goal allows 50% more for noise.
"""

import json
import multiprocessing
import resource
import sys
import time

import softcalc
from benchmarks.sizes import SCALABLE_PROBLEMS, build_scaled_problem
from benchmarks.timing import Measurement
from softcalc import registry
from softcalc.cli.main import run

SCALES = (1, 10, 100)
# These scale quadratically: the problem or its result has a value for each pair of items.
QUADRATIC_DIMENSIONS = {
    ("hopfield", "units"),
    ("newton", "variables"),
    ("aco", "cities"),
    ("stdp", "spikes"),
}


def _time_interfaces(problem, output_directory):
    """Return the CPU seconds of each interface, and the peak memory in MB."""
    path = str(output_directory / "problem.yaml")
    (output_directory / "problem.yaml").write_text(json.dumps(problem))

    def run_command(*arguments, output):
        assert run([*arguments, "-o", str(output_directory / output)]) == 0, problem

    interfaces = {
        "terminal": lambda: run_command("solve", path, output="out.txt"),
        "JSON": lambda: run_command("solve", path, output="out.json"),
        "PDF": lambda: run_command("solve", path, output="out.pdf"),
        "check": lambda: run_command(
            "check", path, str(output_directory / "out.json"), output="marks.txt"
        ),
        "Python": lambda: softcalc.solve(problem).answer,
    }
    seconds = {}
    for name, interface in interfaces.items():
        # Once only, as a second run would find its derivatives cached.
        start = time.process_time()
        interface()
        seconds[name] = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def _time_scales(method, dimension, output_directory):
    problems = [
        build_scaled_problem(method, dimension, scale, output_directory) for scale in SCALES
    ]
    # The first run is a warm-up that absorbs the import time.
    return [_time_interfaces(problem, output_directory) for problem in (problems[0], *problems)][1:]


def run_benchmark(output_directory, methods=SCALABLE_PROBLEMS):
    """Yield the worst time ratio between scales 10 and 100, for each method and dimension."""
    assert set(registry.list_method_names()) == set(SCALABLE_PROBLEMS)
    for method in methods:
        for dimension in SCALABLE_PROBLEMS[method]:
            # A spawned process would start with this process's peak memory.
            with multiprocessing.get_context("forkserver").Pool(1) as pool:
                (small, _), (medium, _), (large, peak) = pool.apply(
                    _time_scales, (method, dimension, output_directory)
                )
            worst_scaling = max(large, key=lambda name: large[name] / medium[name])
            slowest = max(large, key=large.get)
            yield Measurement(
                f"{method}, {dimension}: {slowest} {small[slowest]:.2f} to {large[slowest]:.2f} s, "
                f"{peak:.0f} MB; from 10× to 100×, {worst_scaling}",
                large[worst_scaling] / medium[worst_scaling],
                "times as long",
                150 if (method, dimension) in QUADRATIC_DIMENSIONS else 15,
            )

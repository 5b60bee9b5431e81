"""OneMax against DEAP, as whole processes, with softcalc printing its default output.

Both use tournaments of 3, single-point crossover of every pair, and a bit-flip rate of 1/100.
"""

import re

from benchmarks.timing import SOFTCALC, build_peer_command, compute_speedup, time_commands

POPULATION_SIZE, LENGTH, GENERATIONS = 200, 100, 500
PROBLEM = f"""\
population: {{size: {POPULATION_SIZE}, length: {LENGTH}}}
maximize: ones
selection: {{kind: tournament, size: 3}}
crossover: {{kind: single-point, probability: 1}}
mutation: {{probability: 1/{LENGTH}}}
generations: {GENERATIONS}
"""


def run_benchmark(output_directory):
    """Yield the speedup over DEAP, after checking that both runs converge alike."""
    problem_path = output_directory / "onemax.yaml"
    problem_path.write_text(PROBLEM)
    softcalc_run, peer_run = time_commands(
        [*SOFTCALC, "ga", problem_path],
        build_peer_command("deap_onemax", POPULATION_SIZE, LENGTH, GENERATIONS),
        repeat_count=5,
    )
    last_row = re.search(
        rf"^ +{GENERATIONS} \D+([\d.]+) +([\d.]+)$", softcalc_run.stdout, re.MULTILINE
    )
    best, mean = map(float, last_row.groups())
    peer_best, peer_mean = map(float, peer_run.stdout.split())
    # The means agree only if both programs apply the same selection and mutation.
    if not (best == peer_best == LENGTH and abs(mean - peer_mean) < 1):
        raise RuntimeError(f"the runs differ: {best}, {mean} against {peer_best}, {peer_mean}")
    yield compute_speedup("OneMax against DEAP", softcalc_run, peer_run, goal=4)

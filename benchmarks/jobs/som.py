"""A 10 × 10 Gaussian SOM, 1,000 rows, 100 epochs, against MiniSom with equal initial weights."""

import json
import subprocess

import numpy as np

from benchmarks.timing import SOFTCALC, build_peer_command, compute_speedup, time_commands

GRID_SIZE, ROW_COUNT, INPUT_COUNT, EPOCHS, RATE, SIGMA = 10, 1_000, 4, 100, 0.1, 1.5


def run_benchmark(output_directory):
    """Yield the speedup over MiniSom, after checking that the final weights agree."""
    rng = np.random.default_rng(0)
    data_path, weights_path, problem_path = (
        output_directory / name for name in ("data.csv", "start.txt", "som.yaml")
    )
    header = ",".join(f"x{number}" for number in range(1, INPUT_COUNT + 1))
    np.savetxt(
        data_path, rng.random((ROW_COUNT, INPUT_COUNT)), "%.4f", ",", header=header, comments=""
    )
    weights = rng.random((GRID_SIZE * GRID_SIZE, INPUT_COUNT)).round(4)
    np.savetxt(weights_path, weights)
    problem_path.write_text(
        f"data: data.csv\nweights: {weights.tolist()}\ngrid: [{GRID_SIZE}, {GRID_SIZE}]\n"
        f"neighborhood: gaussian\nradius: {SIGMA}\nrate: {RATE}\nepochs: {EPOCHS}\n"
    )
    command = [*SOFTCALC, "som", problem_path]
    softcalc_run, peer_run = time_commands(
        command,
        build_peer_command("minisom_som", data_path, weights_path, GRID_SIZE, EPOCHS, RATE, SIGMA),
    )
    result = json.loads(subprocess.check_output([*command, "--format", "json"]))
    if result["steps"][-1]["row"] != ROW_COUNT * EPOCHS or not np.allclose(
        result["answer"]["weights"], json.loads(peer_run.stdout), rtol=0, atol=1e-9
    ):
        raise RuntimeError("softcalc and MiniSom did not end at the same weights")
    yield compute_speedup(
        "SOM 10 × 10, 1,000 rows, 100 epochs, against MiniSom", softcalc_run, peer_run, 3
    )

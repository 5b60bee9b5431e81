"""The learning rules against a bare NumPy loop and scikit-learn, and their peak memory."""

import json
import subprocess
import sys

import numpy as np

from benchmarks.timing import (
    SOFTCALC,
    Measurement,
    build_peer_command,
    compute_speedup,
    measure_startup_ratio,
    time_commands,
    time_function,
)
from softcalc.services.load import read_questions

RATE = 0.01
# Runs in a separate process, so that RUSAGE_CHILDREN covers only the measured command.
PEAK_MEMORY_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_benchmark(output_directory):
    """Yield the speed and memory measurements of the learning rules."""
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(100_000, 4))
    desired = signal @ [0.5, -0.3, 0.2, 0.1] + rng.normal(0, 0.1, len(signal))
    lms_path = write_problem(output_directory, "lms", signal, desired, method="adaline", rate=RATE)
    yield compare_with_numpy_loop(lms_path)
    yield compare_with_sklearn("LMS, 100,000 rows of 4 inputs", 3, lms_path, "lms", RATE)
    yield compare_wide_lms(output_directory, input_count=50, goal=2)

    gate_inputs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    gate_path = write_problem(
        output_directory, "and", gate_inputs, [1, -1, -1, -1], method="perceptron"
    )
    yield compare_with_sklearn("Perceptron on AND", 3, gate_path, "perceptron")
    label = "Backpropagation, XOR, 2-4-1, 9,000 epochs"
    yield compare_backprop(output_directory, label, 4, gate_inputs, [-1, 1, 1, -1], 4, 9_000)
    classes = np.eye(10)[rng.integers(0, 10, 1_800)]
    pixels = (classes @ rng.random((10, 64)) + rng.random((1_800, 64))) / 2
    label = "Backpropagation, 64-32-10, 1,800 rows, 10 epochs"
    yield compare_backprop(output_directory, label, 4, pixels, classes, 32, 10)

    for method, keys in (("adaline", []), ("backprop", ["layers=2 1", "activation=tanh"])):
        settings = [f"--set={key}" for key in ("gate=XOR", "rate=0.01", "epochs=250000", *keys)]
        yield Measurement(
            f"A million steps of {method}", measure_peak_megabytes(method, *settings), "MB", 200
        )

    points = rng.normal(size=(500, 10)).round(4)
    labels = points @ rng.normal(size=10) > 0.3
    for is_separable, targets in ((True, labels), (False, rng.permutation(labels))):
        path = write_problem(output_directory, "points", points, targets, method="separable")
        assert run_solve_command(path)["separable"] is is_separable
        certificate = "a plane" if is_separable else "a proof"
        label = f"Separability of 500 points in 10 dimensions, {certificate}"
        yield measure_startup_ratio(label, [*SOFTCALC, "solve", path], 5, repeat_count=3)


def write_problem(output_directory, name, inputs, targets, **keys):
    """Write NAME.csv and a problem file that reads it, and return the path of the latter."""
    table = np.column_stack([inputs, targets])
    names = [f"c{column}" for column in range(table.shape[1])]
    np.savetxt(
        output_directory / f"{name}.csv", table, "%.4f", ",", header=",".join(names), comments=""
    )
    path = output_directory / f"{name}.yaml"
    path.write_text(json.dumps({"data": f"{name}.csv", "target": names[len(inputs[0]) :], **keys}))
    return path


def solve_file(path):
    """Solve the problem at `path` in this process."""
    return read_questions(str(path))[0].solve()


def run_solve_command(path):
    """Solve the problem at `path` in a subprocess, and return its JSON answer."""
    command = [*SOFTCALC, "solve", path, "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["answer"]


def compare_with_numpy_loop(path):
    """Time LMS against a NumPy loop. Both read the file, train, and sum the squared errors."""

    def train_with_numpy():
        table = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)
        w, b, squared_error_sum = np.zeros(4), 0.0, 0.0
        for x, t in zip(table[:, :-1], table[:, -1], strict=True):
            error = t - (w @ x + b)
            squared_error_sum += error * error
            w = w + RATE * error * x
            b += RATE * error
        return [*w, b, squared_error_sum]

    answer = solve_file(path).answer
    np.testing.assert_allclose(
        [*answer["weights"], answer["bias"], *answer["epoch_errors"]], train_with_numpy()
    )
    ratio = time_function(lambda: solve_file(path), 5) / time_function(train_with_numpy, 5)
    return Measurement("100,000 CSV rows through the single-layer loop", ratio, "bare loops", 2)


def compare_with_sklearn(label, goal, path, name, *arguments):
    """Time the problem against the peer's job `name`, and check that the weights agree."""
    peer_command = build_peer_command(
        "sklearn_learning", name, path.with_suffix(".csv"), *arguments
    )
    softcalc_run, peer_run = time_commands([*SOFTCALC, "solve", path], peer_command, repeat_count=5)
    result = run_solve_command(path)
    parameters = [np.append(x["weights"], x["bias"]) for x in result.get("layers", [result])]
    np.testing.assert_allclose(np.concatenate(parameters), json.loads(peer_run.stdout), atol=1e-6)
    return compute_speedup(label, softcalc_run, peer_run, goal)


def compare_wide_lms(output_directory, input_count, goal):
    """Time one epoch of LMS on 100,000 noisy samples of a random linear function."""
    rng = np.random.default_rng(input_count)
    signal = rng.normal(size=(100_000, input_count))
    desired = signal @ rng.uniform(-0.5, 0.5, input_count) + rng.normal(0, 0.1, len(signal))
    path = write_problem(output_directory, "wide", signal, desired, method="adaline", rate=RATE)
    label = f"LMS, 100,000 rows of {input_count} inputs"
    return compare_with_sklearn(label, goal, path, "lms", RATE)


def compare_backprop(output_directory, label, goal, inputs, targets, hidden_unit_count, epochs):
    """Time a network with a linear output layer; both start from softcalc's random weights."""
    layers = [{"units": hidden_unit_count}, {"units": np.size(targets[0]), "activation": "linear"}]
    keys = {"method": "backprop", "layers": layers, "activation": "tanh", "rate": RATE}
    path = write_problem(output_directory, "net", inputs, targets, iterations=1, **keys)
    initial_layers = solve_file(path).state.layers
    parameters = [
        part.astype(float) for layer in initial_layers for part in (layer.weights, layer.bias)
    ]
    np.savez(output_directory / "start.npz", *parameters)
    path = write_problem(output_directory, "net", inputs, targets, epochs=epochs, **keys)
    return compare_with_sklearn(
        label, goal, path, "backprop", RATE, epochs, output_directory / "start.npz"
    )


def measure_peak_megabytes(*arguments):
    """Return the peak resident memory of a softcalc command."""
    command = [sys.executable, "-c", PEAK_MEMORY_SCRIPT, *SOFTCALC, *arguments]
    peak = int(subprocess.run(command, capture_output=True, check=True).stdout)
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

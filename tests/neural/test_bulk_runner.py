"""Skipping undisplayed rows with a compiled step gives bitwise identical results."""

from fractions import Fraction
from functools import partial
from unittest import mock

import numpy as np
import pytest

from softcalc.core.recorder import Recorder
from softcalc.core.step_selection import parse_step_selection
from softcalc.numeric.array_loops import compile_array_step, trace_as_call
from softcalc.numeric.functions import tanh
from softcalc.numeric.unrolling import unroll_step
from tests.helpers import check_to_json, solve_to_json

# At this rate the run is chaotic, so a difference in one last bit would soon be in every digit.
CHAOTIC_PROBLEM = (
    "gate: XOR\nlayers: [3, 1]\nactivation: tanh\nrate: 0.9\nmomentum: 0.5\nepochs: 400"
)


def solve_with_and_without_skipping(method, text, steps=None):
    """Assert that rows are skipped and that this does not change the result; return it."""
    with mock.patch.object(
        Recorder, "skip_to_row", autospec=True, side_effect=Recorder.skip_to_row
    ) as skip_to_row:
        result = solve_to_json(method, text, step_selection=parse_step_selection(steps))
    with mock.patch.object(Recorder, "get_last_skippable_row", return_value=0):
        assert result == solve_to_json(method, text, step_selection=parse_step_selection(steps))
    assert skip_to_row.called
    return result


def format_matrix(matrix):
    return str(matrix.round(2).tolist())


@pytest.mark.parametrize("seed", range(40))
def test_random_run_is_bitwise_identical(seed):
    rng = np.random.default_rng(seed)
    row_count, input_count, output_count = (
        int(rng.choice(n)) for n in ([1, 3, 7, 520], [1, 2, 9], [1, 2, 4])
    )
    if seed >= 24:
        # Too wide to be unrolled.
        row_count, input_count = min(row_count, 7), 41 + input_count
    method = ["adaline", "delta", "backprop", "backprop"][seed % 4]
    keys = {
        "inputs": format_matrix(rng.uniform(-1, 1, (row_count, input_count))),
        "targets": format_matrix(rng.uniform(0, 1, (row_count, output_count))),
        # An irrational rate switches the run to floats immediately.
        "rate": f"sqrt(2)/{10 * row_count * input_count}",
        "iterations": rng.integers(1_100, 1_300),
        "update": rng.choice(["online", "batch"]),
        "bias": rng.choice(["none", "0.1"]),
        "bias_input": rng.choice([1, -1]),
        "factor": rng.choice(["1", "1/2"]),
    }
    if method != "adaline":
        keys["activation"] = rng.choice(["linear", "logistic", "bipolar-sigmoid", "tanh"])
        keys["steepness"] = rng.choice([1, 1.5])
    if method == "backprop":
        keys["layers"] = [*rng.integers(1, 5, seed % 3).tolist(), output_count]
        keys["momentum"] = rng.choice([0, 0.3])
    if keys["bias"] == "none":
        del keys["bias_input"]
    if keys.get("activation") == "linear":
        del keys["steepness"]
    text = "\n".join(f"{name}: {value}" for name, value in keys.items())
    solve_with_and_without_skipping(
        method, text, rng.choice([None, "none", "last", "1,200-202,last"])
    )


@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("wta", "distance: dot"),
        ("wta", "distance: euclidean\ndecay: 0.99"),
        ("lvq", "targets: [a, b, a, b, a]\nclasses: [a, b, a, b, a, b]\ndecay: 0.9"),
        ("som", "grid: [2, 3]\nradius: 2\nradius_decay: 0.99"),
        ("som", "grid: [3, 2]\nradius: 2\nradius_decay: 0.96\nneighborhood: gaussian"),
    ],
)
def test_competitive_run_is_bitwise_identical(method, keys):
    inputs, weights = map(format_matrix, np.split(np.random.default_rng(0).random((11, 3)), [5]))
    text = f"inputs: {inputs}\nweights: {weights}\nrate: sqrt(2)/50\niterations: 703\n{keys}"
    solve_with_and_without_skipping(method, text)


@pytest.mark.parametrize("activation", ["relu", "bipolar-ramp"])
def test_piecewise_activation_is_bitwise_identical(activation):
    text = f"gate: XOR\nlayers: [4, 1]\nactivation: {activation}\nrate: sqrt(2)/20\nepochs: 170"
    solve_with_and_without_skipping("backprop", text)


def test_wide_run_reports_the_step_at_which_it_diverges():
    # With x·x = 50, each step multiplies the error by 1 - 50 × 0.044 = -1.2, as in the test below.
    text = f"inputs: {[[1] * 50]}\ntargets: [1]\nbias: none\nrate: 0.044\nepochs: 5000"
    result = solve_with_and_without_skipping("adaline", text)
    assert "at step 1,896 " in " ".join(result["notes"])


def test_wide_run_continues_from_a_submitted_row():
    # Each step multiplies the error by 1 - 50 × 0.00002, so the weights sum to 1 - 0.999^n.
    text = f"inputs: {[[1] * 50]}\ntargets: [1]\nbias: none\nrate: 0.00002\nepochs: 1500"
    weight = round((1 - 0.999**1500) / 50, 6)
    steps = f"steps: [{{row: 700, error: {0.999**699:.6f}}}]"
    result = check_to_json("adaline", text, f"{steps}\nanswer: {{weights: {[weight] * 50}}}")
    assert result["verdict"] == "correct"


def test_chaotic_run_is_identical_and_graded_correct():
    answer = solve_with_and_without_skipping("backprop", CHAOTIC_PROBLEM)["answer"]
    weights = [{"weights": np.round(layer["weights"], 6).tolist()} for layer in answer["layers"]]
    result = check_to_json("backprop", CHAOTIC_PROBLEM, f"answer: {{layers: {weights}}}")
    assert result["verdict"] == "correct"


def test_converged_run_displays_its_last_rows():
    # The error of epoch n is 0.998^(2n - 2), which is first below 0.001 at n = 1,727.
    text = "inputs: [1]\ntargets: [1]\nbias: none\nrate: 0.002\nmax_error: 0.001"
    result = solve_with_and_without_skipping("adaline", text)
    assert [step["row"] for step in result["steps"]] == [*range(1, 11), *range(1_718, 1_728)]
    assert result["answer"]["epoch_errors"] == pytest.approx(0.998 ** (2 * np.arange(1_727)))


def test_diverged_run_displays_its_last_rows():
    # The squared error of step n is 1.2^(2n - 2), which first exceeds 1e300 at n = 1,896.
    text = "inputs: [1]\ntargets: [1]\nbias: none\nrate: 2.2\nepochs: 5000"
    result = solve_with_and_without_skipping("adaline", text)
    assert [step["row"] for step in result["steps"][-3:]] == [1_893, 1_894, 1_895]
    assert "at step 1,896 " in " ".join(result["notes"])


def test_hebb_rule_accumulates_skipped_rows():
    # Each epoch of bipolar AND adds (2, 2) to the weights and -2 to the bias.
    answer = solve_with_and_without_skipping("hebb", "gate: AND\nepochs: 5000")["answer"]
    assert (answer["weights"], answer["bias"]) == ([10_000, 10_000], -10_000)


def test_unrolled_step_supports_each_operator():
    def run_step(state, x):
        w, b = state
        return [(1 - w * x) / 2 + -b, 8 / b - Fraction(1, 2) * b**2]

    loop = unroll_step(run_step, [np.zeros(2), 0.0], [np.zeros(2)])
    assert loop([1, 2, 4], [[3, 5]]) == (-5, -8.5, -6)


def test_array_step_branches_only_within_a_traced_call():
    def run_step(find_maximum, state, x):
        return [1 * state[0] + find_maximum(x) * x**2]

    sample = [np.zeros(2)]
    loop = compile_array_step(partial(run_step, trace_as_call(max)), sample, sample)
    (total,) = loop(sample, [[np.array([1.0, 2.0])], [np.array([3.0, -1.0])]])
    assert total.tolist() == [2 * 1 + 3 * 9, 2 * 4 + 3 * 1]
    with pytest.raises(TypeError):
        compile_array_step(partial(run_step, lambda x: 1 if x > 0 else 0), sample, sample)


def test_sigmoid_does_not_mask_an_overflow():
    loop = unroll_step(lambda state, x: [tanh(state[0] * x)], [0.0], [0.0])
    with pytest.raises(OverflowError):
        loop([1e200], [[1e200]])


@pytest.mark.parametrize("predicate", [bool, lambda x: x == 0, lambda x: x > 0])
def test_branching_step_cannot_be_unrolled(predicate):
    with pytest.raises(TypeError):
        unroll_step(lambda state, x: [x if predicate(x) else -x], [0.0], [0.0])

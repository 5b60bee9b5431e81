"""The `perceptron` method: textbook examples, convergence, cycles and grading."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from softcalc.core.step_selection import StepSelection
from softcalc.errors import InputError
from tests.helpers import (
    ROOT,
    check_to_json,
    get_column,
    render_table,
    solve_question,
    solve_to_json,
)


def solve_example(name):
    return solve_to_json("perceptron", (ROOT / "problems" / f"{name}.yaml").read_text("utf-8"))


def render_unwrapped(text, **options):
    return " ".join(render_table("perceptron", text, **options).split())


def test_bipolar_and_matches_fausett():
    result = solve_to_json("perceptron", "{gate: AND, book: fausett}")
    assert get_column(result, "epoch") == [1] * 4 + [2] * 4
    assert get_column(result, "pattern") == [1, 2, 3, 4] * 2
    assert get_column(result, "net") == [0, 1, 2, -3, 1, -1, -1, -3]
    assert get_column(result, "y") == [0, 1, 1, -1, 1, -1, -1, -1]
    assert get_column(result, "weights")[:4] == [[1, 1], [0, 2], [1, 1], [1, 1]]
    answer = result["answer"]
    assert (answer["bias"], answer["epochs"], answer["converged"]) == (-1, 2, True)


def test_dead_zone_training_matches_fausett():
    text = "{gate: AND, encoding: {inputs: binary, targets: bipolar}, book: fausett, theta: 0.2}"
    result = solve_to_json("perceptron", text)
    assert get_column(result, "net")[:12] == [0, 2, 1, -1, -1, 1, 0, -2, -2, 0, -1, -2]
    assert get_column(result, "net")[-4:] == [1, -2, -1, -4]
    answer = result["answer"]
    assert (answer["weights"], answer["bias"], answer["epochs"]) == ([2, 3], -4, 10)
    assert "dead zone" in result["notes"][0]


def test_net_equal_to_the_threshold_outputs_one():
    result = solve_example("perceptron-and-threshold")
    assert get_column(result, "weights")[3::4] == [
        [0.3, 0],
        [0.2, 0],
        [0.2, 0.1],
        *[[0.1, 0.1]] * 2,
    ]
    assert result["answer"]["outputs"] == [0, 0, 0, 1]


def test_two_output_training_matches_hagan():
    result = solve_example("perceptron-two-outputs")
    assert get_column(result, "error")[:3] == [[-1, -1], [0, 0], [-1, 1]]
    assert result["steps"][2]["weights"] == [[-2, 0], [1, -1]]
    assert result["steps"][8]["net"] == [-3, 1]
    assert (result["answer"]["weights"], result["answer"]["bias"]) == ([[-2, 0], [0, -2]], [-1, 0])


def test_iteration_limit_stops_mid_epoch_as_in_zurada():
    text = """
        book: zurada
        inputs: [1 -2 0 -1; 0 1.5 -0.5 -1; -1 1 0.5 -1]
        targets: -1 -1 1
        weights: 1 -1 0 0.5
        c: 0.1
        iterations: 4
    """
    result = solve_to_json("perceptron", text)
    assert get_column(result, "net") == [2.5, -1.6, -2.1, 0.9]
    assert get_column(result, "error") == [-2, 0, 2, -2]
    assert result["answer"]["weights"] == [0.4, 0, 0.1, 0.7]
    assert "mid-epoch" in result["notes"][0]


def test_negative_bias_input_reverses_the_bias_change():
    result = solve_to_json("perceptron", "{gate: OR, encoding: binary, bias_input: -1, rate: .5}")
    assert get_column(result, "net")[:7] == [0, -0.5, 0, 0.5, 0, 0, -0.5]
    assert get_column(result, "bias")[:6] == [0.5, 0, 0, 0, 0.5, 0.5]


def test_at_threshold_low_applies_to_test_inputs():
    text = """
        inputs: [2 2; 1 -2; -2 2; -1 1]
        targets: [0 1 0 1]
        bias: none
        at_threshold: low
        iterations: 4
        test: [3 -1; 3 0]
    """
    answer = solve_to_json("perceptron", text)["answer"]
    assert (answer["weights"], answer["test"], answer["converged"]) == ([0, -1], [1, 0], False)


def test_xor_report_states_the_cycle_and_inseparability():
    assert get_column(solve_example("perceptron-xor"), "net") == [0, -1, -2, 3]
    report = render_unwrapped("gate: XOR")
    assert "the same weights (w = (0, 0), b = 0) that the run started with" in report
    assert "No line separates the classes" in report


def test_cycle_without_bias_reports_separable_classes():
    assert "A line does separate" in render_unwrapped("{gate: AND, encoding: binary, bias: none}")


def test_stated_epochs_continue_after_a_cycle_but_stop_on_convergence():
    assert solve_to_json("perceptron", "{gate: XOR, epochs: 3}")["answer"]["epochs"] == 3
    assert solve_to_json("perceptron", "{gate: OR, epochs: 30}")["answer"]["epochs"] < 5


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        ("{gate: AND, weights: [0.1 0.2 0.3]}", "weights", "`bias`"),
        ("{gate: AND, encoding: binary, rule: target}", "rule", "rule: error"),
        ("{inputs: [1 2; 3 4], targets: [1 2]}", "targets", "adaline"),
        ("{gate: AND, epochs: 1e9}", "epochs", "limit"),
    ],
)
def test_invalid_input_raises_error_for_its_key(text, key, message):
    with pytest.raises(InputError, match=message) as error_info:
        solve_to_json("perceptron", text)
    assert error_info.value.key == (key,)


def test_sigmoid_activation_adds_a_warning():
    result = solve_to_json("perceptron", "{gate: OR, activation: tanh, epochs: 1}")
    assert "`softcalc delta`" in result["notes"][0]


@pytest.mark.parametrize(
    ("keys", "negative_target"), [("", 0), ("rule: target", -1), ("activation: sign", -1)]
)
def test_each_class_name_gets_an_output_unit(tmp_path, keys, negative_target):
    (tmp_path / "pets.csv").write_text("a,b,kind\n0,3,cat\n3,0,dog\n-3,-3,eel\n")
    text = f"data: pets.csv\ntarget: kind\ntest: [4 0]\n{keys}"
    answer = solve_to_json("perceptron", text, directory=tmp_path)["answer"]
    assert answer["outputs"] == [
        [1, negative_target, negative_target],
        [negative_target, 1, negative_target],
        [negative_target, negative_target, 1],
    ]
    assert answer["test"] == [[negative_target, 1, negative_target]]


POINTS = st.tuples(st.integers(-2, 2), st.integers(-2, 2))


@given(st.dictionaries(POINTS, st.sampled_from([-1, 1]), min_size=2, max_size=6))
def test_training_converges_if_and_only_if_classes_are_separable(classes):
    assume(len(set(classes.values())) == 2)
    text = f"{{inputs: {list(map(list, classes))}, targets: {list(classes.values())}}}"
    solution = solve_question("perceptron", text, StepSelection())
    assert solution.answer["converged"] == solve_to_json("separable", text)["answer"]["separable"]
    assert solution.answer["converged"] or solution.state.training.cycle


@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("hebb", "factor: 1/3"),
        ("perceptron", "threshold: 0.1, epochs: 2"),
        ("perceptron", "activation: sign, update: batch, epochs: 2"),
        ("adaline", "epochs: 2, bias_input: -1"),
        ("delta", "activation: linear"),
        ("delta", "activation: tanh, round: 3"),
        ("backprop", "layers: [2, 1], activation: relu, momentum: 0.5, iterations: 2"),
        ("backprop", "layers: [2, 1], activation: tanh, round: 3, update: batch"),
        ("separable", "bias: none"),
    ],
)
def test_every_value_of_an_exact_run_is_rational(tmp_path, method, keys):
    (tmp_path / "d.csv").write_text("a,b,t\n0.1,0.7,1\n-0.3,0.2,-1\n0.9,-0.4,1\n")
    rate = "" if method == "separable" else "rate: 0.3, "
    text = f"{{data: d.csv, target: t, {rate}test: [0.2 0.1], {keys}}}"
    solution = solve_question(method, text, directory=tmp_path)
    cell_types = {
        type(cell)
        for step in (*solution.steps, solution.answer)
        for _, cell, _ in step.iter_cells()
    }
    assert Fraction in cell_types
    assert not any(issubclass(cell_type, float) for cell_type in cell_types)


def test_weights_match_scikit_learn(tmp_path):
    from sklearn.linear_model import Perceptron

    rng = np.random.default_rng(0)
    x = rng.integers(-9, 10, (400, 5))
    t = np.where(x @ [3, -2, 1, 0, 2] + rng.normal(0, 4, 400) > 1, 1, -1)
    np.savetxt(tmp_path / "d.csv", np.c_[x, t], "%d", ",", header="a,b,c,d,e,t", comments="")
    text = "{data: d.csv, target: t, rate: 0.5, epochs: 5}"
    answer = solve_to_json("perceptron", text, step_selection=StepSelection(), directory=tmp_path)[
        "answer"
    ]
    reference = Perceptron(eta0=0.5, max_iter=5, tol=None, shuffle=False).fit(x, t)
    assert (answer["weights"], answer["bias"]) == (
        reference.coef_[0].tolist(),
        reference.intercept_[0],
    )


FULLY_STATED_PROBLEM = """
    inputs: [2 1; 1 -2; -1 2]
    targets: [1 1 -1]
    weights: [0 1]
    bias: 0.5
    rate: 0.5
    bias_rate: 0.5
    bias_input: 1
    factor: 1
    activation: sign
    at_threshold: high
    error_sign: target-minus-output
    restart: false
"""


@pytest.mark.parametrize(
    ("rule", "steps", "cause"),
    [
        ("target", "[{net: 1}]", "bias-left-out"),
        ("target", "[{weights: [1, 1.5]}]", "updated-when-correct"),
        ("error", "[{weights: [1, 1.5]}]", "updated-when-correct"),
        ("target", "[{row: 2, weights: [1, -1]}]", "rate-left-out"),
        ("target", "[{row: 2, weights: [-0.5, 2]}]", "sign-reversed"),
        ("error", "[{row: 2, error: -2}]", "sign-reversed"),
        ("error", "[{row: 2, weights: [1, -1], bias: 0.5}]", "bias-not-updated"),
        ("error", "[{row: 2, y: 0}]", "wrong-activation"),
        ("error", "[{row: 3, net: 2.5}]", "stale-weights"),
    ],
)
def test_known_mistake_is_diagnosed(rule, steps, cause):
    result = check_to_json(
        "perceptron", f"{FULLY_STATED_PROBLEM}    rule: {rule}", f"steps: {steps}"
    )
    assert cause in result["causes"]


def test_early_stop_is_diagnosed():
    text = "{gate: AND, encoding: {inputs: binary, targets: bipolar}, book: fausett, theta: 0.2}"
    submission = "answer: {weights: [0, 0], bias: -1}"
    assert "stopped-early" in check_to_json("perceptron", text, submission)["causes"]


def test_sign_activation_is_an_open_convention():
    submission = "steps: [{net: 0, y: 1, weights: [2, 2], bias: -2}]"
    assert check_to_json("perceptron", "gate: AND", submission)["convention"] == {
        "activation": "sign"
    }


def test_hagan_preset_learns_a_gate_with_targets_that_its_step_can_output():
    answer = solve_to_json("perceptron", "{gate: AND, book: hagan}")["answer"]
    assert (answer["outputs"], answer["converged"]) == ([0, 0, 0, 1], True)

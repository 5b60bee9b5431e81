"""Rounding habits, evidence for a convention, and a small run of the fairness benchmark."""

import itertools
import random
from fractions import Fraction

import pytest

import softcalc
from benchmarks import students
from benchmarks.jobs import fairness
from softcalc.practice.templates import choose_template
from softcalc.services.load import build_questions

ADALINE = {
    "method": "adaline",
    "inputs": [[1, 1], [1, -1]],
    "targets": [1, -1],
    "weights": [0.3, 0.1],
    "bias": -0.2,
    "rate": 0.2,
}
TRAPEZOID = {
    "method": "defuzzify",
    "set": {"trapezoid": [0, 10, 30, 50]},
    "defuzzifier": "centroid",
}


def test_sheet_kept_to_one_decimal_is_correct():
    # The true weights are 0.46 and 0.26, and the bias is -0.04.
    row = {"net": "0.2", "error": "0.8", "weights": ["0.5", "0.3"], "bias": "0.0"}
    assert softcalc.check(ADALINE, {"steps": [row]}).verdict == "correct"


@pytest.mark.parametrize("weights", [["0.5", "0.26"], ["0.6", "0.3"]])
def test_one_decimal_excuses_only_consistent_rounding(weights):
    row = {"net": "0.2", "error": "0.8", "weights": weights}
    assert softcalc.check(ADALINE, {"steps": [row]}).first_error == "steps[0].weights[0]"


@pytest.mark.parametrize(
    ("target", "weight", "verdict"),
    [(0.01, "0.01", "wrong"), (0.01, "0.00", "correct"), (0.12, "0.01", "correct")],
)
def test_small_value_must_be_rounded_correctly(target, weight, verdict):
    # w = 0.1 × t × 0.5, which is 0.0005 or 0.006.
    problem = {"method": "adaline", "inputs": [[0.5]], "targets": [target], "bias": "none"}
    assert softcalc.check(problem, {"answer": {"weights": weight}}, rate=0.1).verdict == verdict


@pytest.mark.parametrize(
    ("moment", "verdict"), [("33.35", "correct"), ("33.30", "correct"), ("33.37", "wrong")]
)
def test_moment_may_come_from_a_rounded_center(moment, verdict):
    # The center 20/3 rounds to 6.67 and truncates to 6.66.
    row = {"from": 0, "to": 10, "area": "5.00", "moment": moment}
    assert softcalc.check(TRAPEZOID, {"steps": [row]}).verdict == verdict


@pytest.mark.parametrize(("net", "verdict"), [("0.64", "correct"), ("0.65", "wrong")])
def test_sum_may_come_from_rounded_products(net, verdict):
    # Each product is 0.155, and rounds to 0.16. The true sum is 0.62.
    problem = {"method": "neuron", "inputs": [[0.5] * 4], "weights": [0.31] * 4}
    assert softcalc.check(problem, {"steps": [{"net": net}]}, activation="step").verdict == verdict


def test_corner_written_to_one_decimal_stands_for_the_true_corner():
    # The sets cross at 312/43 = 7.26, where the grade is 0.465. From 6 to there, the area is
    # 0.794 and the moment 5.22; to 7.3 the moment would be 5.37.
    sets = [{"trapezoid": [0, 3, 6, 9], "height": 0.8}, {"triangle": [4, 11, 14]}]
    problem = {"method": "defuzzify", "sets": sets, "defuzzifier": "centroid"}
    row = {"row": 3, "from": "6", "to": "7.3", "area": "0.8", "moment": "5.2"}
    assert softcalc.check(problem, {"steps": [row]}).verdict == "correct"


def test_one_short_number_is_no_evidence_for_one_of_many_conventions():
    problem = {"method": "perceptron", "gate": "AND"}
    # Fausett's run ends at b = -1. With `bias_input: -1` it ends at 1.
    for bias in (1, -2):
        assert softcalc.check(problem, {"answer": {"bias": bias}}).verdict == "wrong"


def test_labels_of_a_restarted_run_do_not_move_its_rows():
    # Pattern 1 has a net of -2, so the weights become (1, 1) and the run restarts.
    problem = {"method": "perceptron", "inputs": [[2, 1], [-1, -2]], "targets": [1, 0]}
    steps = [
        {"epoch": 1, "pattern": 1, "net": -2, "y": 0, "weights": [1, 1], "bias": 1},
        {"epoch": 2, "pattern": 1, "net": 4, "y": 1, "weights": [1, 1], "bias": 1},
        {"epoch": 2, "pattern": 2, "net": -2, "y": 0, "weights": [1, 1], "bias": 1},
    ]
    assert softcalc.check(problem, {"steps": steps}, weights=[-1, 0]).verdict != "wrong"


@pytest.mark.parametrize("method_name", ["wta", "sugeno", "selection", "descent"])
def test_simulated_students_meet_the_goals(method_name):
    trials = fairness.run_trials([method_name], question_count=1, seed=7)
    # One question is too few for a median.
    goals = [goal for goal in fairness.GOALS if goal.kind not in ("slip-score", "other-key")]
    measurements = [fairness.measure_goal(g, trials[g.kind]) for g in goals if trials[g.kind]]
    assert len(measurements) >= 8
    assert [item for item in measurements if not item.meets_goal] == []


def test_truncated_sum_of_an_unrounded_weight_is_correct():
    # w3 = 0.336 is written as 0.34 but kept, and 0.336 - 0.14 = 0.196 is truncated to 0.19.
    problem = {
        "method": "delta",
        "inputs": [[2.5, -1, -1], [1, 2, 0.5]],
        "targets": [1, -1],
        "weights": [0.6, -0.3, 0.4],
        "bias": "none",
        "rate": 0.5,
        "activation": "bipolar-sigmoid",
    }
    steps = [
        {"y": "0.60", "dw": ["0.16", "-0.06", "-0.06"], "weights": ["0.76", "-0.36", "0.34"]},
        {"net": "0.20", "dw": ["-0.28", "-0.55", "-0.14"], "weights": ["0.48", "-0.91", "0.19"]},
    ]
    assert softcalc.check(problem, {"steps": steps}).verdict == "correct"


@pytest.mark.parametrize(("first", "verdict"), [("-0.2", "correct"), ("-0.3", "wrong")])
def test_two_decimals_may_drop_their_trailing_zero(first, verdict):
    # ln 0.82 = -0.198, ln 0.45 = -0.799 and ln 0.1 = -2.303 round to -0.20, -0.80 and -2.30.
    problem = {"method": "gan", "real": [0.82, 0.45], "fake": [0.81, 0.9]}
    steps = [
        {"logarithms": [first, "-0.8"]},
        {"logarithms": ["-1.661", "-2.3"], "mean": "-1.982"},
        {"logarithms": ["-0.211", "-0.105"], "mean": "-0.158"},
    ]
    assert softcalc.check(problem, {"steps": steps}).verdict == verdict


@pytest.mark.parametrize(("loss", "verdict"), [("6.0203", "correct"), ("6.0190", "wrong")])
def test_a_value_may_follow_from_rounded_operands_of_an_unrounded_one(loss, verdict):
    # -ln(0.0498 / 20.5032) = 6.0203. The exact loss is 6.0206, and -ln 0.0024 = 6.0323.
    problem = {"method": "softmax", "logits": "-1 -3 3", "targets": "2"}
    step = {
        "exponentials": ["0.3679", "0.0498", "20.0855"],
        "probabilities": ["0.0179", "0.0024", "0.9796"],
        "loss": loss,
    }
    assert softcalc.check(problem, {"steps": [step]}).verdict == verdict


@pytest.mark.parametrize(("third", "verdict"), [("1.5", "correct"), ("1.4", "wrong")])
def test_padded_exact_numbers_do_not_narrow_a_short_number(third, verdict):
    # 529 / 352.5 = 1.5007, which truncates to 1.500.
    problem = {"method": "ga", "population": "10010 01110 10111 10011", "maximize": "x^2"}
    problem["selection"] = {"kind": "roulette", "draws": [0.34, 0.14, 0.44, 0.08]}
    padded = ["324.0000", "196.0000", "529.0000", "361.0000"]
    step = {
        "objective": padded,
        "fitness": padded,
        "probability": ["0.230", "0.139", "0.375", "0.256"],
        "expected_count": ["0.919", "0.556", third, "1.024"],
    }
    assert softcalc.check(problem, {"steps": [step]}).verdict == verdict


@pytest.mark.parametrize(("first", "verdict"), [("0.7", "correct"), ("0.6", "wrong")])
def test_a_short_number_may_be_rounded_to_one_decimal_fewer(first, verdict):
    # 0.76 - 0.2 * (0.28 + 0.04) = 0.696.
    problem = {"method": "maxnet", "activations": "1 0.6 0.4 0.2", "epsilon": 0.2}
    rows = [["0.760", "0.280", "0.040", "0.000"], [first, "0.12", "0", "0"]]
    steps = [{"activations": row} for row in rows]
    assert softcalc.check(problem, {"steps": steps}).verdict == verdict


@pytest.mark.parametrize(("answer", "verdict"), [("1", "correct"), ("0.9", "wrong")])
def test_a_short_number_may_be_rounded_to_two_decimals(answer, verdict):
    # tanh 1.5 = 0.905, and tanh(2.7 + 0.5 * 0.905) = 0.996, which is 1.00.
    problem = {"method": "rnn", "inputs": "1.5; 2.7", "input_weights": 1, "recurrent_weights": 0.5}
    steps = [{"net": ["1.500"], "hidden": ["0.905"]}, {"net": ["3.153"], "hidden": ["0.996"]}]
    work = {"steps": steps, "answer": {"hidden": [answer]}}
    assert softcalc.check(problem, work).verdict == verdict


def test_a_weight_that_is_not_updated_is_not_taken_for_rounding():
    # e = 1 - 0.5 * 1.111 - 0.4 = 0.0445, so the weight gains 0.05 * 0.0445 * 1.111 = 0.0025.
    problem = {"method": "adaline", "inputs": [[1.111]], "targets": [1], "weights": [0.5]}
    problem |= {"bias": 0.4, "rate": 0.05}
    step = {"net": "0.9555", "error": "0.0445", "weights": ["0.5"], "bias": "0.4022"}
    assert softcalc.check(problem, {"steps": [step]}).first_error == "steps[0].weights[0]"


def test_a_value_may_stay_in_the_calculator_after_its_operands_were_copied():
    bells = [{"bell": {"a": a, "b": 1, "c": c}} for a, c in ((5, 5), (5, 15), (4, 6), (4, 14))]
    problem = {
        "method": "anfis",
        "variables": {
            "x": {"range": [0, 20], "terms": {"A1": bells[0], "A2": bells[1]}},
            "y": {"range": [0, 20], "terms": {"B1": bells[2], "B2": bells[3]}},
        },
        "rules": [
            "if x is A1 and y is B1 then f = 2x + y + 1",
            "if x is A2 and y is B2 then f = x - 2y + 3",
        ],
        "at": {"x": 15, "y": 15},
    }
    # -12 * 0.9412 / (0.033 + 0.9412) = -11.59351, but -12 * 0.96613 = -11.59356.
    step = {
        "grades": {"x": {"A1": "0.20000", "A2": "1"}, "y": {"B1": "0.16495", "B2": "0.94118"}},
        "strengths": ["0.033", "0.9412"],
        "normalized": ["0.03387", "0.96613"],
        "weighted": ["1.5582", "-11.59351"],
    }
    assert softcalc.check(problem, {"steps": [step]}).verdict == "correct"
    step["weighted"][1] = "-11.59251"
    assert softcalc.check(problem, {"steps": [step]}).verdict == "wrong"


@pytest.mark.parametrize(
    ("losses", "answer"),
    [
        (("7.380", "8.380"), "7.880"),  # The mean of -log2 0.006 and -log2 0.003.
        (("5.115", "5.809"), "10.924"),  # The sum of -ln 0.006 and -ln 0.003.
    ],
)
def test_a_convention_is_found_where_truncation_is_amplified(losses, answer):
    problem = {"method": "softmax", "logits": "3 -2 -2.5; 1.5 3 -2.5", "targets": "2 3"}
    rows = (["0.989", "0.006", "0.004"], ["0.181", "0.814", "0.003"])
    steps = [{"probabilities": row, "loss": loss} for row, loss in zip(rows, losses, strict=True)]
    sheet = {"steps": steps, "answer": {"loss": answer}}
    assert softcalc.check(problem, sheet).verdict == "other-convention"


def test_the_layout_of_the_givens_does_not_transpose_an_attention_output():
    # With no scaling, the weights are softmax(2, 7, 5) and softmax(3, 10, 7).
    problem = {"method": "attention", "queries": "1 1; 1 2", "keys": "1 1; 4 3; 3 2"}
    problem["values"] = "0 5; 4 5; 5 0"
    answer = {"output": [["4.095", "4.408"], ["4.044", "4.763"]]}
    assert softcalc.check(problem, {"answer": answer}).verdict == "other-convention"


@pytest.mark.parametrize(
    ("outputs", "verdict"), [("1 -1", "correct"), ("-1 -1", "correct"), ("1 1", "wrong")]
)
def test_output_of_one_probe_is_read_as_its_row(outputs, verdict):
    # The inputs are orthogonal, so each recalls its own target.
    problem = {"method": "bam", "inputs": "1 -1 1 -1; 1 1 -1 -1", "targets": "1 -1; -1 -1"}
    assert softcalc.check(problem, {"answer": {"y": outputs}}).verdict == verdict


@pytest.mark.parametrize(("centers", "key"), [([3, 9], "top"), ([4.5, 10], "base")])
def test_answer_key_of_an_open_convention_is_read(centers, key):
    # The peaks are at 3 and 9, and the bases are 0 to 9 and 8 to 12.
    sets = {"A": {"triangle": [0, 3, 9]}, "B": {"triangle": [8, 9, 12]}}
    problem = {"method": "defuzzify", "sets": sets, "defuzzifier": "center-of-sums"}
    answers = {"answer": {"set_centers": centers}}
    assert softcalc.check(problem, answers, centers=key).verdict == "correct"
    assert softcalc.check(problem, answers).convention == {"centers": key}


@pytest.mark.parametrize(("offset", "expected"), [("0.003", True), ("0.03", False)])
def test_slip_within_rounding_is_identified_without_the_grader(offset, expected):
    # The net input 0.4 × 0.12 = 0.048 is written as 0.05 or 0.04, so 0.08 is beyond both.
    keys = {"method": "neuron", "inputs": ["0.4"], "weights": ["0.12"], "activation": "linear"}
    (question,) = build_questions(keys)
    slip = students.Slip(("steps", 0, "net"), lambda cell: cell + Fraction(offset))
    sheet = students.simulate_sheet(question, random.Random(0), "rounds", 2, slip)
    assert students.is_within_rounding(question, sheet, slip.path, 2) == expected


def test_practice_children_differ_from_their_parents():
    rng = random.Random(1)
    for exercise in itertools.islice(choose_template("crossover", rng).iter_exercises(rng), 40):
        (solution,) = exercise.solutions
        children = {"".join(map(str, child)) for child in solution.answer["children"]}
        assert children.isdisjoint(solution.question.keys["parents"])


def test_practice_sets_differ_in_their_core():
    rng = random.Random(1)
    exercises = itertools.islice(choose_template("alpha-cut", rng).iter_exercises(rng), 8)
    assert len({str(exercise.solutions[0].answer["core"]) for exercise in exercises}) > 1

"""`rbf`, against scikit-learn and the XOR example solved by hand."""

import json
import math

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel

from softcalc import InputError
from tests.helpers import check_to_json, solve_to_json

FORWARD = "{inputs: [1 2], centers: [0 0; 1 1], sigma: 1, weights: [1 2], bias: 0.5}"


def test_xor_is_fitted_exactly():
    text = "{inputs: [00, 01, 10, 11], targets: [0 1 1 0], centers: [1 1; 0 0]}"
    answer = solve_to_json("rbf", text)["answer"]
    weight = -1 / (1 - math.exp(-1)) ** 2
    assert answer["weights"] == pytest.approx([weight, weight])
    assert answer["bias"] == pytest.approx(-weight * (1 + math.exp(-2)))
    assert answer["outputs"] == [0, pytest.approx(1), pytest.approx(1), 0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("has_bias", [True, False])
def test_fit_agrees_with_scikit_learn(seed, has_bias):
    rng = np.random.default_rng(seed)
    inputs, centers, test = (rng.normal(size=(count, 2)).round(2) for count in (9, 3, 2))
    targets = rng.normal(size=9).round(2)
    arrays = {"inputs": inputs, "centers": centers, "test": test, "targets": targets}
    keys = {name: array.tolist() for name, array in arrays.items()} | {"sigma": 2}
    answer = solve_to_json("rbf", json.dumps(keys if has_bias else keys | {"bias": "none"}))[
        "answer"
    ]
    model = LinearRegression(fit_intercept=has_bias)
    model.fit(rbf_kernel(inputs, centers, gamma=1 / 8), targets)
    assert answer["weights"] == pytest.approx(model.coef_)
    assert answer["test"] == pytest.approx(model.predict(rbf_kernel(test, centers, gamma=1 / 8)))


def test_duplicate_centers_share_the_weight():
    result = solve_to_json("rbf", "{inputs: [0], centers: [0 0], targets: [4], bias: none}")
    assert result["answer"]["weights"] == pytest.approx([2, 2])
    assert any("smallest norm" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("centers: [1 2 3; 4 5 6]", "has 2 coordinates for a point, but needs 3"),
        ("centers: [1 2; 3 4], sigma: 0", "must be above 0"),
        ("centers: [1 2; 3 4], weights: [1 2 3]", "3 values for 2 centers"),
        ("centers: [1 2; 3 4], targets: [1 2 3]", "3 values for 2 points"),
    ],
)
def test_invalid_input_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        solve_to_json("rbf", f"{{inputs: [0 1; 1 0], {keys}}}")


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{activations: [0.0067, 0.3679]}", "wrong-width"),
        ("{activations: [0.3269, 0.6065]}", "distance-not-squared"),
        ("{y: 1.2951}", "bias-left-out"),
    ],
)
def test_cause_is_named(step, cause):
    assert cause in check_to_json("rbf", FORWARD, f"steps: [{step}]")["causes"]


def test_many_typed_points_and_centers_are_worked_in_floats():
    rows = "; ".join(f"{index} 0" for index in range(50))
    result = solve_to_json("rbf", f"{{inputs: [{rows}], centers: [{rows}], weights: {'1 ' * 50}}}")
    expected = sum(math.exp(-(distance**2)) for distance in range(50))
    assert result["answer"]["outputs"][0] == pytest.approx(expected)
    assert "floating point" in result["notes"][0]

"""`gan`, against the formulas of Goodfellow et al. evaluated with NumPy."""

import json
import math

import numpy as np
import pytest

from softcalc import InputError
from softcalc.methods.gan.figures import plot_logarithms
from tests.helpers import check_to_json, solve_to_json

PROBLEM = "{real: 0.8, fake: 0.3}"


@pytest.mark.parametrize("seed", range(5))
def test_losses_average_the_logarithms(seed):
    real, fake = np.split(np.random.default_rng(seed).uniform(0.01, 0.99, 5).round(2), [2])
    answer = solve_to_json("gan", json.dumps({"real": [*real], "fake": [*fake]}))["answer"]
    value = np.log(real).mean() + np.log(1 - fake).mean()
    expected = {
        "value": value,
        "discriminator_loss": -value,
        "generator_loss": -np.log(fake).mean(),
    }
    assert answer == pytest.approx(expected)


def test_equilibrium_value_is_minus_log_four():
    answer = solve_to_json("gan", "{real: 0.5, fake: 0.5, objective: minimax}")["answer"]
    assert answer["value"] == pytest.approx(-math.log(4))
    assert answer["generator_loss"] == pytest.approx(-math.log(2))


def test_infinite_loss_is_null():
    answer = solve_to_json("gan", "{real: 1, fake: 0}")["answer"]
    assert answer == {"value": 0, "discriminator_loss": 0, "generator_loss": None}


def test_output_above_one_is_refused():
    with pytest.raises(InputError, match=r"real: contains 1\.2"):
        solve_to_json("gan", "{real: 1.2, fake: 0.3}")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("{discriminator_loss: -0.5798}", "sign-reversed"),
        ("{value: -1.4271}", "complement-left-out"),
    ],
)
def test_cause_is_named(answer, cause):
    assert cause in check_to_json("gan", PROBLEM, f"answer: {answer}")["causes"]


def test_minimax_objective_is_a_convention():
    answers = "answer: {discriminator_loss: 0.5798, generator_loss: -0.3567}"
    assert check_to_json("gan", PROBLEM, answers)["convention"] == {"objective": "minimax"}


@pytest.mark.parametrize(
    ("objective", "expected"),
    [("minimax", [math.log2(0.75)]), ("non-saturating", [math.log2(0.75), -2])],
)
def test_figure_has_a_point_for_each_logarithm(objective, expected):
    chart = plot_logarithms(np.array([0.5, 0]), np.array([0.25]), "2", objective)
    *curves, real, generated = chart.marks
    assert list(real.y) == [-1, -math.inf]
    assert list(generated.y) == pytest.approx(expected)
    assert np.interp(0.25, curves[0].x, curves[0].y) == pytest.approx(-2, abs=0.01)
    assert 2 ** curves[1].y == pytest.approx(1 - curves[1].x)

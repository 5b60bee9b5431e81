"""Newton's method: its steps, singular Hessians and the classification of the final point."""

import numpy as np
import pytest
from scipy import optimize

from softcalc.document.blocks import Figure
from softcalc.document.compose import DisplayOptions, build_report
from softcalc.document.figures import Arrow, Contours
from softcalc.numeric.numbers import to_exact
from softcalc.optimize.matrices import classify_hessian, compute_determinant, invert_matrix
from tests.helpers import check_to_json, get_column, render_table, solve_question, solve_to_json

RAO_PROBLEM = "minimize: x1 - x2 + 2x1^2 + 2x1x2 + x2^2\nstart: (0, 0)\niterations: 1"


def test_one_step_reaches_the_minimum_of_raos_quadratic():
    result = solve_to_json("newton", RAO_PROBLEM)
    assert get_column(result, "gradient") == [[1, -1]]
    assert get_column(result, "hessian") == [[[4, 2], [2, 2]]]
    assert result["answer"] == {
        "point": [-1, 1.5],
        "value": -1.25,
        "converged": True,
        "reached": "minimum",
    }


def test_report_orders_symbolic_hessian_numeric_hessian_and_inverse():
    output = render_table(
        "newton", "minimize: x^4 + xy + y^2\nstart: 1 1\niterations: 1", fractions=True
    )
    positions = [
        output.index(text) for text in ("= 12x²\n", "12x² = 12·1² = 12", "det H = 23", "2/23")
    ]
    assert positions == sorted(positions)


def test_figure_plots_the_path_over_the_contours():
    report = build_report(solve_question("newton", RAO_PROBLEM), DisplayOptions())
    (figure,) = (block for block in report.working if isinstance(block, Figure))
    contours, arrow, _ = figure.build_drawing().marks
    assert isinstance(contours, Contours)
    x, y = contours.x[7], contours.y[90]
    assert contours.z[90, 7] == pytest.approx(x - y + 2 * x * x + 2 * x * y + y * y)
    assert arrow == Arrow((0, 0), (-1, 1.5), 1)


def test_rosenbrock_steps_match_scipy_derivatives():
    result = solve_to_json("newton", "minimize: 100(y - x^2)^2 + (1 - x)^2\nstart: -1.2 1")
    point = np.array([-1.2, 1])
    for step in result["steps"]:
        gradient, hessian = optimize.rosen_der(point), optimize.rosen_hess(point)
        point = point - np.linalg.solve(hessian, gradient)
        assert step["gradient"] == pytest.approx(gradient, abs=1e-7)
        assert np.array(step["hessian"]) == pytest.approx(hessian)
        assert step["point"] == pytest.approx(point)
    assert result["answer"]["point"] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("formula", "start", "expected_type"),
    [
        ("x^2 - y^2", "1 1", "saddle"),
        ("xy", "1 2", "saddle"),
        ("x^3 - 3x + y^2", "-2 1", "saddle"),
        ("x^3 - 3x + y^2", "2 1", "minimum"),
        ("sin(x) cos(y)", "1 0.2", "maximum"),
        ("(x + y)^2", "1 -1", "minimum"),
        ("x^2 - y^2 + z^4", "0 0 0", "saddle"),
        # The Hessian is positive at every point on the way, yet none of these is a minimum.
        ("x^3", "1", None),
        ("x^3 + y^2", "1 1", None),
        ("e^(-x)", "1", None),
    ],
)
def test_stationary_point_is_classified(formula, start, expected_type):
    text = f"minimize: {formula}\nstart: {start}"
    assert solve_to_json("newton", text)["answer"]["reached"] == expected_type
    output = " ".join(render_table("newton", text).split())
    assert (expected_type or "cannot tell") in output.split("Answer")[1]


@pytest.mark.parametrize(
    ("formula", "start"),
    [("(x + y)^2", [1, 1]), ("x^3 - 3x + y^2", [0, 1]), ("exp(0.1x + 0.3y)", [1, 2])],
)
def test_singular_hessian_terminates_the_run(formula, start):
    result = solve_to_json("newton", f"minimize: {formula}\nstart: {start}\niterations: 5")
    assert get_column(result, "point") == [None]
    assert (result["answer"]["point"], result["answer"]["converged"]) == (start, False)
    assert "singular" in result["notes"][0]


def test_badly_scaled_hessian_is_not_singular():
    result = solve_to_json("newton", "minimize: 1e10x^2 + 1e-10y^2\nstart: sqrt(2) 1")
    assert result["steps"][0]["point"] == pytest.approx([0, 0])


@pytest.mark.parametrize("seed", range(30))
def test_exact_matrix_operations_match_numpy(seed):
    rng = np.random.default_rng(seed)
    factor = rng.integers(-2, 3, (3, 3))
    matrix = [factor + factor.T, factor @ factor.T, -factor @ factor.T][seed % 3]
    signs = set(np.sign(np.linalg.eigvalsh(matrix).round(9)))
    expected = {(1,): "minimum", (-1,): "maximum"}.get(tuple(signs))
    if {1, -1} <= signs:
        expected = "saddle"
    assert classify_hessian(to_exact(matrix)) == classify_hessian(matrix * 1.0) == expected
    assert compute_determinant(to_exact(matrix)) == round(np.linalg.det(matrix))
    if 0 in signs:
        assert invert_matrix(to_exact(matrix)) is invert_matrix(matrix * 1.0) is None
    else:
        assert (invert_matrix(to_exact(matrix)) @ matrix == np.eye(3)).all()


def test_round_does_not_apply_to_the_inverse():
    text = "minimize: x^3 - 3x + y^2 + xy\nstart: 2 1\niterations: 1\nround: 2"
    result = solve_to_json("newton", text, fractions=True)
    assert result["steps"][0]["inverse"] == [["2/23", "-1/23"], ["-1/23", "12/23"]]
    assert result["answer"]["reached"] is None
    assert "`reached` is null" in result["notes"][-1]


def test_blank_sheet_hides_the_start_point_of_each_step():
    text = "minimize: x^4 + y^2\nstart: 3 1\niterations: 2"
    assert "Step 2: from" in render_table("newton", text, explain=True)
    assert "Step 2: from" not in render_table("newton", text, explain=True, blank=True)


@pytest.mark.parametrize(
    ("formula", "start", "expected_type"),
    [
        # Each decreases on some side of the origin, though its Hessian there is positive definite.
        ("x^2 - abs(x)", "0", None),
        ("x^2 - sqrt(x^2)", "0", None),
        ("x^2 + sign(x)", "0", None),
        ("x^2 + 3x*abs(x)", "1", None),
        ("x^2 + y^2 - abs(x - y)", "0 0", None),
        # It increases on every side, though its Hessian is indefinite.
        ("y^2 - x^2 + abs(x)", "0 0", None),
        ("x^2 + abs(x)", "0", "minimum"),
        ("x^2 - abs(x)", "3", "minimum"),
        ("abs(x)^3 - x", "2", "minimum"),
        ("y^2 - x^2 + abs(x)", "2 1", "saddle"),
    ],
)
def test_nonsmooth_point_is_not_misclassified_by_its_hessian(formula, start, expected_type):
    answer = solve_to_json("newton", f"minimize: {formula}\nstart: {start}")["answer"]
    assert (answer["converged"], answer["reached"]) == (True, expected_type)


UNIVARIATE_PROBLEM = "minimize: x^4 - 3x^2 + x\nstart: 2\niterations: 1"


def test_one_variable_is_worked_with_derivatives_and_no_matrix():
    output = render_table("newton", UNIVARIATE_PROBLEM)
    assert "x(new) = x − f′(x)/f′′(x) = 2 − 21/42 = 1.5" in output
    assert "Hessian" not in output


def test_one_variable_earns_the_full_score_without_the_inverse():
    step = {"f'(x)": 21, "f''(x)": 42, "x(new)": 1.5, "f": -0.1875}
    answer = {"point": [1.5], "value": -0.1875, "converged": False}
    result = check_to_json("newton", UNIVARIATE_PROBLEM, f"{{steps: [{step}], answer: {answer}}}")
    assert (result["verdict"], result["score"]) == ("correct", 1)

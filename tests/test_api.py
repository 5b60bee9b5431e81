"""The Python API."""

from fractions import Fraction

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

import softcalc
from tests.helpers import AND_PATH, ROOT

INPUTS = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
TARGETS = [-1, -1, -1, 1]
DATA_FRAME = pd.DataFrame(INPUTS, columns=["a", "b"]).assign(t=TARGETS)


@pytest.mark.parametrize(
    ("problem", "keys"),
    [
        (AND_PATH, {}),
        (str(AND_PATH), {}),
        ({"method": "hebb", "gate": "AND"}, {}),
        ({"method": "hebb", "gate": "OR"}, {"gate": "AND"}),
        (None, {"method": "hebb", "inputs": np.array(INPUTS), "targets": np.array(TARGETS, float)}),
        (None, {"method": "hebb", "inputs": DATA_FRAME[["a", "b"]], "targets": DATA_FRAME.t}),
        (None, {"method": "hebb", "data": DATA_FRAME, "target": "t"}),
        (None, {"method": "hebb", "inputs": tuple(map(tuple, INPUTS)), "targets": "-1 -1 -1 1"}),
    ],
)
def test_solve_accepts_each_problem_type(problem, keys):
    answer = softcalc.solve(problem, **keys).answer
    assert (answer["weights"], answer["bias"]) == ([2, 2], -2)


@pytest.mark.parametrize("rate", [0.1, Fraction(1, 10), np.float32(0.1), "1/10"])
def test_decimal_is_exact_in_each_number_type(rate):
    solved = softcalc.solve(method="hebb", inputs=[[3]], targets=[1], rate=rate, bias=None)
    assert solved.answer["weights"] == [0.3]
    assert solved.answer["bias"] is None


def test_steps_convert_to_a_data_frame():
    frame = pd.DataFrame(softcalc.solve(AND_PATH).steps)
    assert frame.bias.tolist() == [-1, -2, -3, -2]
    assert len(softcalc.solve(AND_PATH, epochs=50).steps) == 200
    assert len(softcalc.solve(AND_PATH, epochs=50, steps="all").steps) == 200


def test_large_array_matches_numpy():
    x = np.random.default_rng(0).normal(size=(15_000, 3)).round(3)
    t = np.sign(x[:, 0] + 1e-9)
    answer = softcalc.solve(method="hebb", inputs=x, targets=t).answer
    assert answer["weights"] == pytest.approx(t @ x)


def test_multipart_problem_has_an_answer_per_part():
    solved = softcalc.solve(method="hebb", parts=[{"gate": "AND"}, {"gate": "OR"}])
    assert [part.answer["bias"] for part in solved.parts] == [-2, 2]
    with pytest.raises(softcalc.InputError, match="parts"):
        _ = solved.answer


def test_result_renders_as_text_html_and_pdf(tmp_path):
    solved = softcalc.solve(AND_PATH)
    assert "w = (2, 2), b = −2" in str(solved)
    assert "<math" in solved._repr_html_()
    solved.save(tmp_path / "q.pdf")
    assert (tmp_path / "q.pdf").read_bytes().startswith(b"%PDF")


def test_save_refuses_to_overwrite_the_problem(tmp_path):
    problem_path = tmp_path / "q.json"
    problem_path.write_text('{"method": "hebb", "gate": "AND"}')
    with pytest.raises(softcalc.InputError, match="input of this run"):
        softcalc.solve(problem_path).save(problem_path)


def test_check_accepts_dicts_frames_and_solutions():
    marked = softcalc.check(AND_PATH, {"steps": [{"weights": np.array([1, 1]), "bias": 4}]})
    assert (marked.verdict, marked.first_error, marked.accuracy) == (
        "wrong",
        "steps[0].bias",
        2 / 3,
    )
    assert "First mistake" in marked._repr_html_()
    frame = pd.DataFrame({"bias": [-1, np.nan, -3]})
    assert len(softcalc.check(method="hebb", gate="AND", answers=frame).cells) == 2
    assert softcalc.check(AND_PATH, softcalc.solve(AND_PATH)).complete == 1


def build_cyclic_list():
    cyclic_list = []
    cyclic_list.append(cyclic_list)
    return cyclic_list


@pytest.mark.parametrize(
    ("problem", "keys"),
    [
        (None, {}),
        (7, {}),
        ("missing.yaml", {}),
        (AND_PATH, {"treshold": 1}),
        (AND_PATH, {"weights": [np.nan, 0]}),
        (AND_PATH, {"weights": object()}),
        (AND_PATH, {"weights": build_cyclic_list()}),
        (AND_PATH, {"steps": "some"}),
    ],
)
def test_invalid_input_raises_input_error(problem, keys):
    with pytest.raises(softcalc.InputError):
        softcalc.solve(problem, **keys)


def test_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any("<math" in data.get("text/html", "") for data in outputs)


@pytest.mark.parametrize("digits", [-1, 16, 2.5, "3"])
def test_invalid_digits_are_refused(digits, tmp_path):
    with pytest.raises(softcalc.InputError, match="digits: needs a whole number from 0 to 15"):
        softcalc.solve(method="hebb", gate="AND").save(tmp_path / "and.md", digits=digits)
    assert not (tmp_path / "and.md").exists()


@pytest.mark.parametrize("keys", [{"gat": "OR"}, {"gate": "OR", "rate": "x", "epochs": "y"}])
def test_keyword_error_names_no_command_line_option(keys):
    with pytest.raises(softcalc.InputError) as raised:
        softcalc.solve(method="hebb", **keys)
    assert "--set" not in str(raised.value)
    assert str(raised.value).startswith(raised.value.key[0])

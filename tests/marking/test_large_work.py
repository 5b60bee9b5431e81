"""Work that is not hand-sized, whose long lists of numbers are graded as units."""

import copy
import csv
import json
import random

import pytest

from softcalc.marking import row_reader
from softcalc.marking.grader import Grader
from softcalc.marking.results import build_part_result
from softcalc.marking.submission_reader import read_submissions
from softcalc.services.load import read_questions
from tests.helpers import run_command

UNIT_COUNT = 101
STEP_COUNT = 3


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("large")
    rng = random.Random(1)
    *inputs, probe = ([rng.choice((1, -1)) for _ in range(UNIT_COUNT)] for _ in range(3))
    problem = {"method": "hopfield", "inputs": inputs, "probe": probe, "iterations": STEP_COUNT}
    (directory / "problem.yaml").write_text(json.dumps(problem))
    for name in ("solution.json", "solution.csv"):
        assert run_command("solve", directory / "problem.yaml", "-o", directory / name).status == 0
    return directory


@pytest.fixture(scope="module")
def solution(directory):
    return json.loads((directory / "solution.json").read_text())


def grade_file(directory, path):
    (question,) = read_questions(str(directory / "problem.yaml"))
    return Grader(question).grade_submission(read_submissions(str(path), 1)[0])


def test_vectors_give_the_result_of_separate_cells(directory, solution, tmp_path, monkeypatch):
    work = copy.deepcopy(solution)
    work["answer"]["weights"][7][9] += 2
    work["steps"][1]["state"][50] *= -1
    (tmp_path / "work.json").write_text(json.dumps(work, indent=1))
    grouped = grade_file(directory, tmp_path / "work.json")
    monkeypatch.setattr(row_reader, "is_exact_vector", lambda *_: False)
    separate = grade_file(directory, tmp_path / "work.json")
    assert len(grouped.marks) < 5 * UNIT_COUNT < UNIT_COUNT**2 < len(separate.marks)
    assert [cell.result_path for cell in grouped.wrong_cells] == [
        ("answer", "weights", 7, 9),
        ("steps", 1, "state", 50),
    ]
    assert build_part_result(grouped) == build_part_result(separate)


def test_report_of_a_table_lists_the_wrong_cell_and_counts_the_rest(directory, tmp_path):
    with (directory / "solution.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    # A weight of two stored patterns is -2, 0 or 2.
    next(row for row in rows if row["row"] == "answer 8")["weights_10"] = "7"
    with (tmp_path / "work.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    result = run_command("check", directory / "problem.yaml", tmp_path / "work.csv")
    # The weights, a net input and the states in each step, and the final states with two energies
    # and the convergence flag.
    cell_count = UNIT_COUNT**2 + STEP_COUNT * (1 + UNIT_COUNT) + UNIT_COUNT + 3
    assert result.status == 1
    assert "First mistake: answer, w₈,₁₀" in result.stdout
    assert f"{cell_count - 1:,} of {cell_count:,} cells" in result.stdout
    assert len(result.stdout.splitlines()) < 60


def test_repeated_key_in_long_json_is_refused(directory, solution, tmp_path):
    text = json.dumps(solution, indent=1).replace('"converged"', '"energy": 0, "converged"')
    (tmp_path / "work.json").write_text(text)
    result = run_command("check", directory / "problem.yaml", tmp_path / "work.json")
    assert result.status == 2
    assert "energy" in result.stderr


def test_vectors_of_decimals_give_the_result_of_separate_cells(tmp_path, monkeypatch):
    activations = [round(0.2 + index / 200, 3) for index in range(UNIT_COUNT)]
    problem = {"method": "maxnet", "activations": activations, "epsilon": 0.008}
    (tmp_path / "problem.yaml").write_text(json.dumps(problem))
    result = run_command("solve", tmp_path / "problem.yaml", "--format", "json")
    steps = json.loads(result.stdout)["steps"][:60]
    steps[1]["activations"][-1] += 0.1
    (tmp_path / "work.json").write_text(json.dumps({"steps": steps}, indent=2))
    grouped = grade_file(tmp_path, tmp_path / "work.json")
    monkeypatch.setattr(row_reader, "is_exact_vector", lambda *_: False)
    separate = grade_file(tmp_path, tmp_path / "work.json")
    assert len(grouped.marks) < 2 * UNIT_COUNT < len(separate.marks)
    assert [cell.result_path for cell in grouped.wrong_cells] == [
        ("steps", 1, "activations", UNIT_COUNT - 1)
    ]
    assert (grouped.score, grouped.cell_count) == (separate.score, separate.cell_count)
    assert grouped.cell_grader.decimals == separate.cell_grader.decimals

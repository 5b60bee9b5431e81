"""Files that a release saved give that release's answers and marks. `record.py` recorded both."""

import json
from pathlib import Path

import pytest

from tests.helpers import run_command

RELEASE_DIRECTORIES = sorted(Path(__file__).parent.glob("version_*"))
# The changed cell of this sheet is `from` in row 4. Version 1 marked six correct cells wrong.
CORRECTED_RESULTS = {
    "sheets/starter-defuzzify-wrong.csv": {
        "first_error": "steps[3].from",
        "marks": "steps[3].from:wrong",
    }
}


def load_records(file_name, format_id):
    return [
        pytest.param(directory, record, id=f"{directory.name}/{format_id(record)}")
        for directory in RELEASE_DIRECTORIES
        for record in map(json.loads, (directory / file_name).read_text("utf-8").splitlines())
    ]


def run_to_json(*arguments):
    status, stdout, stderr = run_command(*arguments, "--format", "json")
    assert stdout, stderr
    results = json.loads(stdout)
    return status, results if isinstance(results, list) else [results]


def assert_contains(actual, expected, path):
    """Assert that `actual` has each value of `expected`. A later version may add keys."""
    if isinstance(expected, dict):
        assert expected.keys() <= actual.keys(), path
        for key, item in expected.items():
            assert_contains(actual[key], item, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, item in enumerate(expected):
            assert_contains(actual[index], item, f"{path}[{index}]")
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-6, abs=1e-9), path
    else:
        assert actual == expected, path


@pytest.mark.parametrize(
    ("directory", "record"), load_records("answers.jsonl", lambda record: record["problem"])
)
def test_problem_has_the_recorded_answers(directory, record):
    status, results = run_to_json("solve", directory / record["problem"], "--steps", "none")
    assert status == 0
    assert_contains([result["answer"] for result in results], record["answers"], "answers")


@pytest.mark.parametrize(
    ("directory", "record"),
    load_records("verdicts.jsonl", lambda record: " ".join(record["arguments"][:2])),
)
def test_work_has_the_recorded_marks(directory, record, monkeypatch):
    monkeypatch.chdir(directory)
    status, results = run_to_json("check", *record["arguments"])
    for result, expected in zip(results, record["results"], strict=True):
        cells = result.get("cells", [])
        marks = [f"{cell['at']}:{cell['mark']}" for cell in cells if cell["mark"] != "correct"]
        result.update(marks=" ".join(marks), cell_count=len(cells))
        expected = expected | CORRECTED_RESULTS.get(record["arguments"][-1], {})
        # The share of partial work may change, as when a cell becomes optional.
        is_complete = expected.pop("complete", None) == 1
        assert (result.get("complete") == 1) == is_complete
        assert_contains(result, expected, "result")
        if is_complete and expected["verdict"] == "correct":
            assert result["score"] == 1
    assert status == record["status"]

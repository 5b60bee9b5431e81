"""The first cases of each fuzz target pass, and the oracle detects each kind of failure."""

import signal

import pytest

from softcalc.services import export
from tests.fuzzing import oracle
from tests.fuzzing.oracle import generate_case, run_case
from tests.fuzzing.targets import GENERATORS, FuzzCase

CASE_COUNTS = dict.fromkeys(GENERATORS, 30) | {"sheets": 12}
VALID_CASE = FuzzCase(["hebb", "q.yaml", "--format", "json"], {"q.yaml": b"gate: AND"})


@pytest.mark.parametrize("target", GENERATORS)
def test_mutated_input_is_processed_or_refused(target, tmp_path):
    statuses = set()
    for seed in range(CASE_COUNTS[target]):
        case = generate_case(target, seed)
        outcome = run_case(case, tmp_path)
        assert not outcome.failure, f"{case}\n{outcome.details}"
        statuses.add(outcome.status)
    assert 2 in statuses
    assert statuses & {0, 1}


def loop_forever():
    while True:
        pass


@pytest.mark.parametrize(
    ("render", "expected_failure"),
    [
        (lambda: "[1, NaN]", "nan in output"),
        (lambda: 1 / 0, "ZeroDivisionError"),
        pytest.param(
            loop_forever,
            "CpuTimeout",
            marks=pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs setitimer"),
        ),
    ],
)
def test_oracle_detects_failure(render, expected_failure, tmp_path, monkeypatch):
    assert run_case(VALID_CASE, tmp_path) == (0, "", "")
    monkeypatch.setattr(export.json, "render_results", lambda *_: render())
    if render is loop_forever:
        monkeypatch.setattr(oracle, "CPU_TIMEOUT_SECONDS", 0.1)
    assert run_case(VALID_CASE, tmp_path).failure.startswith(expected_failure)

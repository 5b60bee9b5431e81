"""Reduced inputs that the fuzzer found, each with its expected exit status."""

import pytest

from tests.fuzzing.oracle import run_case
from tests.fuzzing.targets import FuzzCase

# Each name maps to the problem, the options of `solve` and the expected status.
PROBLEM_CASES = {
    "blank sheet of an extended set": (
        "{method: fuzzy, sets: {B: {1: 0.5, 2: 1}}, find: ['extend(B, x^2)', 'add(B, B)']}",
        "--blank",
        0,
    ),
    "derivative of a tower of powers": (
        f"{{method: descent, minimize: {'y^' * 40}2, start: [1], step: 0.1, iterations: 1}}",
        "--format markdown",
        0,
    ),
    "set expression at the nesting limit": (
        f"{{method: fuzzy, sets: {{A: [0.2, 1]}}, find: [{'(' * 50}A{')' * 50}]}}",
        "",
        0,
    ),
    "long chain of hedges": (
        "{method: mamdani, variables: {y: {terms: {M: {triangle: [10, 25, 40]}}}}, "
        f"at: {{x: {{low: 0.5}}}}, rules: [if x is low then y is {'very ' * 30}M]}}",
        "--format json",
        0,
    ),
    "control surface over a side too steep for floats": (
        "{method: sugeno, at: {x: 4}, rules: [if x is low then y = 5, if x is high then y = 9], "
        "variables: {x: {terms: {low: {triangle: [0, 0, 1e-320]}, high: {triangle: [0, 5, 9]}}}}}",
        "--format markdown",
        2,
    ),
    "bell narrower than floats": (
        "{method: defuzzify, range: [0, 9], set: {bell: {a: 1e-400, b: 1, c: 7}}}",
        "--format markdown",
        2,
    ),
    "range narrower than floats": (
        "{method: defuzzify, range: [0, 1e-400], set: {triangle: [0, 5, 10], clip: 0.5}}",
        "",
        2,
    ),
    "boundary with huge coefficients": (
        f"{{method: separable, inputs: [0 0; 0 1; 1 {'9' * 299}; 1 1], targets: 0 0 0 1}}",
        "--format html",
        0,
    ),
    "figure of a side too steep for floats": (
        "{method: fuzzy, sets: {A: {triangle: [0, 1e-320, 1]}}, find: [not A]}",
        "--format html",
        2,
    ),
    "figure of a set narrower than floats": (
        "{method: fuzzy, sets: {C: {triangle: [1, 2, 4]}}, find: ['extend(C, 1e-400x - 1)']}",
        "--format markdown",
        0,
    ),
}


@pytest.mark.parametrize(
    ("problem", "options", "expected_status"), PROBLEM_CASES.values(), ids=PROBLEM_CASES
)
def test_problem_is_solved_or_refused(problem, options, expected_status, tmp_path):
    case = FuzzCase(["solve", "q.yaml", *options.split()], {"q.yaml": problem.encode()})
    assert run_case(case, tmp_path) == (expected_status, "", "")

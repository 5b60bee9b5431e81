"""The method `alpha-cut`: set notations, cuts and their grading."""

import itertools
import math
import random

import pytest

from softcalc.errors import InputError
from tests.helpers import check_to_json, get_column, render_table, solve_to_json

DISCRETE_PROBLEM = "set: {a: 0.2, b: 0.9, c: 0.5, d: 1, e: 0.7}\nalphas: [0.5, 0.7]"


def test_default_levels_are_distinct_grades():
    result = solve_to_json(
        "alpha-cut", "set: {((1, 0.2), (2, 0.5), (3, 0.8), (4, 1), (5, 0.7), (6, 0.3))}"
    )
    cuts = [[1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6], [2, 3, 4, 5], [3, 4, 5], [3, 4], [4]]
    assert get_column(result, "alpha") == [0.2, 0.3, 0.5, 0.7, 0.8, 1]
    assert get_column(result, "cut") == cuts
    assert get_column(result, "strong") == [*cuts[1:], []]
    assert result["answer"] == {
        "support": [1, 2, 3, 4, 5, 6],
        "core": [4],
        "height": 1,
        "cardinality": 3.5,
        "crossover_points": [2],
    }


@pytest.mark.parametrize(
    "notation",
    [
        "{1: 0.2, 2: 0.5, 3: 0.5}",
        "0.2/1 + 0.5/2 + 0.5/3",
        "{0.2/1.0, 0.5/+2, 1/2/3}",
        "[0.2/1, 0.5/2, 0.5/3]",
        "{(1, 0.2), (2, 1/2), (3, 0.5)}",
        "[(1, 0.2), (2, 0.5), (3, 0.5)]",
        "[[1, 0.2], [2, 0.5], [3, 0.5]]",
        "[0.2 0.5 0.5]",
        "[1/5, 1/2, 1/2]",
        "{(0.2, 1), (0.5, 2), (0.5, 3)}\npairs: grade-first",
        "{formula: min(0.5, 0.2x^2), elements: 1..3}",
    ],
)
def test_all_notations_parse_to_same_set(notation):
    result = solve_to_json("alpha-cut", f"set: {notation}")
    assert get_column(result, "alpha") == [0.2, 0.5]
    assert get_column(result, "cut") == [[1, 2, 3], [2, 3]]


def test_keyword_elements_stay_strings():
    result = solve_to_json(
        "alpha-cut", "set: {no: 0.4, on: 0.9, null: 0.6, triangle: 1}\nalphas: 0.4"
    )
    assert result["steps"][0]["strong"] == ["on", "null", "triangle"]


def test_level_zero_gives_universe_and_zero_plus_gives_support():
    text = "universe: [a, b, c, d, e]\nset: {1/a + 0.9/b + 0.6/c + 0.3/d}\nalphas: [0, 0+, 0.6]"
    result = solve_to_json("alpha-cut", text)
    assert get_column(result, "cut") == [list("abcde"), list("abcd"), list("abc")]
    assert get_column(result, "strong") == [list("abcd"), list("abcd"), list("ab")]


def test_formula_grades_are_exact():
    result = solve_to_json(
        "alpha-cut", "set: {formula: 1 - x/10, elements: 6..10}\nalphas: [0.1, 0.3]"
    )
    assert get_column(result, "cut") == [[6, 7, 8, 9], [6, 7]]
    assert get_column(result, "strong") == [[6, 7, 8], [6]]
    rational_result = solve_to_json(
        "alpha-cut", "set: {formula: x/(x+2), elements: 0..10}\nalphas: 0.5"
    )
    assert rational_result["steps"][0]["cut"] == list(range(2, 11))


@pytest.mark.parametrize(
    ("shape", "alpha", "expected"),
    [
        ("{trapezoid: [0, 6, 7, 10]}", 0.2, [1.2, 9.4]),
        ("{triangle: [-2, 3, 5]}", 0.25, [-0.75, 4.5]),
        ("{triangle: [-2, 3, 5]}", 1, [3, 3]),
        ("{triangle: [0, 0, 4], height: 0.5}", 0.25, [0, 2]),
        ("{triangle: [0, 2, 4], clip: 0.5}", 0.5, [1, 3]),
        ("{rising: [1, 3], range: [0, 9]}", 0.5, [2, 9]),
        ("{points: [[0, 0], [1, 1], [2, 0], [4, 0], [5, 1]]}", 0.5, [0.5, 1.5, 4.5, 5]),
        ("{bell: {a: 2, b: 3, c: 5}, range: [0, 10]}", 0.5, [3, 7]),
        ("{gaussian: {mean: 5, sigma: 2}, range: [0, 10]}", math.exp(-0.5), [3, 7]),
        ("{sigmoid: {slope: -2, center: 4}, range: [0, 10]}", 0.5, [0, 4]),
        ("{formula: 1 - x^2, range: [-1, 1]}", 0.75, [-0.5, 0.5]),
        # The 0-cut is the closed support, whatever the range.
        ("{triangle: [-2, 3, 5], range: [-9, 9]}", 0, [-2, 5]),
        ("{formula: max(0, 1 - abs(x - 2)), range: [-5, 9]}", 0, [1, 3]),
        ("{singleton: 2, range: [0, 9]}", 0, [2, 2]),
    ],
)
def test_shape_cut_is_union_of_intervals(shape, alpha, expected):
    (step,) = solve_to_json("alpha-cut", f"set: {shape}\nalphas: {alpha}")["steps"]
    assert [end for interval in step["cut"] for end in interval] == pytest.approx(expected)


def test_strong_cut_prints_open_bounds():
    output = render_table("alpha-cut", "set: {triangle: [0, 0, 4]}\nalphas: [0.5, 1]")
    assert "cut = [0, 2], strong cut = [0, 2)" in output
    assert "∅" in output


def test_relation_cut_is_binary_matrix():
    (step,) = solve_to_json("alpha-cut", "relation: [1 0.8 0.1; 0.7 1 0.4]\nalphas: 0.7")["steps"]
    assert (step["cut"], step["strong"]) == ([[1, 1, 0], [1, 1, 0]], [[1, 1, 0], [0, 1, 0]])


@pytest.mark.parametrize("seed", range(15))
def test_cuts_are_nested(seed):
    generator = random.Random(seed)
    points = [[x, generator.randint(0, 4) / 4] for x in sorted(generator.choices(range(9), k=7))]
    steps = solve_to_json("alpha-cut", f"set: {{points: {points}}}")["steps"]
    for outer, inner in itertools.pairwise(s[key] for s in steps for key in ("cut", "strong")):
        assert all(any(a <= low and high <= b for a, b in outer) for low, high in inner)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set: {(0.3, 1), (0.6, 2)}", "pairs: grade-first"),
        ("set: {a: 0.4, b: 1.2}", "1.2"),
        ("set: 0.2/a + 0.5/a", "twice"),
        ("set: {0,2/a + 0,5/b}", "point"),
        ("set: {a: 1}\nuniverse: [b]", "universe"),
        ("set: {triangel: [1, 2, 3]}", "triangle"),
        ("set: {triangle: [3, 2, 1]}", "order"),
        ("set: {gaussian: [1, 2]}", "sigma"),
        ("set: {gaussian: {mean: 1, sigma: 2}}", "range"),
        ("set: {formula: 1 - x, range: [0, 2]}", "a grade lies in"),
        ("set: {formula: 1/x, elements: 1..99999999}", "limit"),
        ("set: {triangle: [0, 1e200, 2e200]}", "limit"),
        ("set: {a: 1}\nalphas: [2]", "alphas"),
        ("alphas: [1]", "relation"),
    ],
)
def test_invalid_problem_raises_input_error(text, message):
    with pytest.raises(InputError, match=message):
        solve_to_json("alpha-cut", text)


@pytest.mark.parametrize("cut", ["[e, d, c, b]", "{b, c, d, e}", "b c d e", "0/a+1/b+1/c+1/d+1/e"])
def test_cuts_are_graded_as_sets(cut):
    assert (
        check_to_json("alpha-cut", DISCRETE_PROBLEM, f"steps:\n- cut: {cut}")["verdict"]
        == "correct"
    )


@pytest.mark.parametrize(
    ("step", "cause"),
    [("{strong: [b, c, d, e]}", "strong-cut-inclusive"), ("{cut: [b, d, e]}", "cut-exclusive")],
)
def test_boundary_mistakes_are_diagnosed(step, cause):
    assert check_to_json("alpha-cut", DISCRETE_PROBLEM, f"steps: [{step}]")["causes"] == [cause]


@pytest.mark.parametrize(
    ("cut", "verdict"),
    [
        ("[0.33, 2.33]", "correct"),
        ("(1/3, 7/3)", "correct"),
        ("[[0.333, 2.333]]", "correct"),
        ("[0.33, 2.5]", "wrong"),
        ("[]", "wrong"),
    ],
)
def test_rounded_interval_bounds_are_accepted(cut, verdict):
    problem = "set: {triangle: [0, 1, 3]}\nalphas: 1/3"
    assert check_to_json("alpha-cut", problem, f"steps:\n- cut: {cut}")["verdict"] == verdict


@pytest.mark.parametrize(
    ("formula", "elements", "alpha", "expected_cut", "expected_strong_cut"),
    [
        ("1 - 0.9 log10(x)", "[1, 10]", 0.1, [1, 10], [1]),
        ("0.1 + 0.2 log2(x)", "[2, 4]", 0.3, [2, 4], [4]),
        ("sin(pi x/6)", "0..6", 0.5, [1, 2, 3, 4, 5], [2, 3, 4]),
        ("sin(pi x/6)", "[0, 3, 6]", 0, [0, 3, 6], [3]),
        ("sin(pi x/6)^2", "[3, 6]", 0, [3, 6], [3]),
        # cos(3π/2) is slightly negative in floating point.
        ("cos(pi x/2)", "[3, 4]", 0, [3, 4], [4]),
        ("exp(-x^2)", "[0, 6, 20]", 0, [0, 6, 20], [0, 6, 20]),
    ],
)
def test_rounding_error_of_a_formula_does_not_move_an_element_across_a_cut(
    formula, elements, alpha, expected_cut, expected_strong_cut
):
    text = f"set: {{formula: {formula}, elements: {elements}}}\nalphas: {alpha}"
    (step,) = solve_to_json("alpha-cut", text)["steps"]
    assert (step["cut"], step["strong"]) == (expected_cut, expected_strong_cut)


def test_sampled_shape_is_zero_at_a_root_and_positive_in_a_tail():
    text = """
        sets: {A: {formula: sin(pi x/6)}, B: {gaussian: {mean: 0, sigma: 0.5}}}
        range: [0, 6]
        find: {root: A(6), tail: B(6)}
    """
    answer = solve_to_json("fuzzy", text)["answer"]
    assert answer == {"root": 0, "tail": pytest.approx(math.exp(-72), abs=0)}

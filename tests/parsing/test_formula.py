import math
from fractions import Fraction

import numpy as np
import pytest

from softcalc.errors import InputError, TooLargeError
from softcalc.parsing.formulas.derivatives import differentiate
from softcalc.parsing.formulas.parser import parse_formula

X, Y = 0.7, 1.3
POINT = {"x": np.float64(X), "y": np.float64(Y), "x1": np.float64(X), "x2": np.float64(Y)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x1^2 + 2x1x2 - sin(x)", 2 * X**2 + 2 * X * Y - math.sin(X)),
        ("2xy", 2 * X * Y),
        ("x**2 + y² + x^{3}", X**2 + Y**2 + X**3),
        ("x^2y", X**2 * Y),
        ("x^2/2", X**2 / 2),
        ("-x^2", -(X**2)),
        ("2^3^2 - 8/4/2 - 1 - x", 510 - X),
        ("pi e^-x^2", math.pi * math.exp(-X * X)),
        ("e^x/(1 + e^x)", 1 / (1 + math.exp(-X))),
        ("e^x sin(y)", math.exp(X) * math.sin(Y)),
        ("3e + 1e2x", 3 * math.e + 100 * X),
        ("||x| - 1| + |2(|-y|)|", 1 - X + 2 * Y),
        ("max(0, 1-x) + min(x, y, 2)", 1),
        ("log(x) + log2(y) + ln2", math.log(2 * X) + math.log2(Y)),
        ("sin²x + COS^2(x) + sin x cos y", 1 + math.sin(X) * math.cos(Y)),
        ("cot(x) + sec(x)", 1 / math.tan(X) + 1 / math.cos(X)),
        ("f(x, y) = x(y + 1)", X * (Y + 1)),
        ("x_1 x_{2} + x₂", X * Y + Y),
        ("½𝑥₁² − 3 × 𝑦 ∙ √x ÷ 2", X * X / 2 - 1.5 * Y * math.sqrt(X)),
        ("x1½ + 1½y", X / 2 + 1.5 * Y),
        ("e⁻ˣ + 2π", math.exp(-X) + 2 * math.pi),
    ],
)
def test_textbook_notation_evaluates_correctly(text, expected):
    formula = parse_formula(text)
    assert formula(POINT) == pytest.approx(expected)
    assert formula({name: Fraction(str(x)) for name, x in POINT.items()}) == pytest.approx(expected)
    assert formula({name: np.full(2, x) for name, x in POINT.items()}) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["1/2x", "x/2(y+1)", "e^2x", "2^-2x", "e^-x^2/2", "x^1/2", "x^-1/2", "sin⁻¹(x)", "0·5x"]
)
def test_ambiguous_notation_is_rejected(text):
    with pytest.raises(InputError, match="two readings"):
        parse_formula(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a formula"),
        ("sin 2x", "needs brackets"),
        ("sin x/2", "needs brackets"),
        ("(x + 1)2", "no operator before it"),
        ("0,5x", "with a point"),
        ("(x", "closing"),
        ("x)", "not opened"),
        ("x +", "lacks a number"),
        ("x!", "`!` means nothing"),
        ("sqr(x)", "not a function"),
        ("x = x^2", "is an equation"),
        ("x+" * 1000 + "1", "2,000 characters"),
        ("(" * 60 + "x" + ")" * 60, "nested deeper"),
    ],
)
def test_invalid_formula_reports_its_key_and_cause(text, message):
    with pytest.raises(InputError, match=message) as error_info:
        parse_formula(text, key="minimize")
    assert error_info.value.key == ("minimize",)


def test_only_declared_variables_are_accepted():
    formula = parse_formula("2net + x12 - x1 + e", ["net", "x1", "x12", "e", "unused"])
    assert formula.variables == ("e", "net", "x1", "x12")
    assert formula({"net": 3, "x1": 1, "x12": 10, "e": 100}) == 115
    with pytest.raises(InputError, match="`x13` means nothing"):
        parse_formula("x13", ["x1"])


def test_integers_stay_exact_without_overflow():
    assert parse_formula("x/y")({"x": 1, "y": 3}) == Fraction(1, 3)
    cube = parse_formula("x x x")
    assert cube({"x": np.int64(2**22)}) == 2**66
    assert cube({"x": np.array([2**22])})[0] == 2**66


@pytest.mark.parametrize("x", [Fraction(-8), np.float64(-8), np.array([-8.0])])
def test_odd_root_of_a_negative_number_is_real_for_every_number_type(x):
    assert parse_formula("x^(1/3) + x^(2/3)")({"x": x}) == pytest.approx(2)


def test_array_error_reports_the_failing_point():
    with pytest.raises(InputError, match="no value at x = 777"):
        parse_formula("1/(x - 777)")({"x": np.arange(100_000.0)})


@pytest.mark.parametrize("text", ["x + 9^9^9^9", "exp(999x)", "(1e299x * 100)/1e10"])
@pytest.mark.parametrize("x", [Fraction(1), np.float64(1), np.ones(2)])
def test_intermediate_overflow_is_rejected(text, x):
    with pytest.raises(TooLargeError, match="1e300"):
        parse_formula(text)({"x": x})


def test_a_very_long_fraction_becomes_a_float():
    assert isinstance(parse_formula("x^1500 x^1500")({"x": Fraction(2, 3)}), float)


@pytest.mark.parametrize(
    "text",
    [
        "x^3y - x/y + 2",
        "e^(-x y) + 2^x + x^x",
        "|ln(x)| + |x - 1|",
        "sqrt(x^2 + y^2) + (-x)^(1/3)",
        "tan(x) + asin(x) + acos(x/2) + atan(x y) + tanh(x) + sinh(x) cosh(x)",
        "log10(x) + log2(x) + max(x, 0)^2 + min(x, y) + sign(x)",
        "(2 + x - x)^3 x",
    ],
)
def test_derivatives_match_central_differences(text):
    formula, h = parse_formula(text), 1e-6
    for _ in range(2):
        upper_value, lower_value = (
            formula(POINT | {"x": np.float64(X + step)}) for step in (h, -h)
        )
        formula = differentiate(formula, "x")
        assert formula(POINT) == pytest.approx(
            (upper_value - lower_value) / (2 * h), rel=1e-6, abs=1e-6
        )


LONG_PRODUCT = "".join(f"(x+{offset})" for offset in range(300))


@pytest.mark.parametrize(
    "text", ["(2x)^1e9", "exp(1e9 ln(2x))", "x + 9^9^9^9", LONG_PRODUCT], ids=range(4)
)
def test_huge_derivative_is_rejected(text):
    with pytest.raises(InputError, match="too large"):
        differentiate(parse_formula(text), "x")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^4 + x y + (1 + x)^2", "4*x^3 + 2*x + y + 2"),
        ("100(y - x^2)^2 + (1 - x)^2", "-400*x*(-x^2 + y) + 2*x - 2"),
        ("x - x^2", "1 - 2*x"),
        ("x^2 + 54/x", "2*x - 54/x^2"),
        ("x ln(x)", "ln(x) + 1"),
        ("e^(-x)", "-exp(-x)"),
        ("sqrt(x^2)", "sign(x)"),
        ("sqrt(4)x + x floor(2.5)", "4"),
        ("exp(2ln(x))", "2*x"),
    ],
)
def test_derivative_is_simplified_and_ordered(text, expected):
    assert differentiate(parse_formula(text), "x").text == expected


@pytest.mark.parametrize("text", ["floor(x)", "x/0"])
def test_formula_without_a_derivative_is_rejected(text):
    with pytest.raises(InputError, match="has no derivative"):
        differentiate(parse_formula(text), "x")


def test_suggestion_for_a_negative_exponent_keeps_its_sign():
    with pytest.raises(InputError, match=r"x\^\(-1/2\) or \(x\^-1\)/2"):
        parse_formula("x^-1/2")


def test_nesting_is_accepted_up_to_the_stated_limit():
    assert parse_formula("(" * 50 + "x" + ")" * 50)({"x": 2}) == 2
    with pytest.raises(InputError, match="limit of 50"):
        parse_formula("(" * 51 + "x" + ")" * 51)

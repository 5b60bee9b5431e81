"""What every method's page has in common: givens, assumptions, longhand and figures."""

import functools
import itertools
import math
import re
from fractions import Fraction

import pytest

from softcalc import registry
from softcalc.cli.help import CORE_METHODS
from softcalc.document.blocks import Figure, Passage
from softcalc.document.compose import DisplayOptions, build_report, build_section
from softcalc.document.equations import adjust_equations
from softcalc.document.inline import EquationChain, Name, Numeral, Ratio, format_math
from softcalc.numeric.numbers import NumberFormat
from softcalc.render.text import to_plain_text
from softcalc.services.load import read_questions
from tests.helpers import HAND_WORKED_STARTERS, format_path_id, render_table, solve_question

for_each_starter = pytest.mark.parametrize("path", HAND_WORKED_STARTERS, ids=format_path_id)
PYTHON_SPELLINGS = {"−": "-", "·": "*", "×": "*", "^": "**", "²": "**2", "³": "**3", "½": "0.5"}
CALCULATOR = {"e": math.e, "ln": math.log, "tanh": math.tanh, "sqrt": math.sqrt}


@functools.cache
def solve_file(path):
    return [question.solve() for question in read_questions(str(path))]


def list_printed_equations(path, digits):
    """List the stages of each equation in the full working, as text."""
    section = build_section(solve_file(path), DisplayOptions(digits=digits, explain=True))
    passages = [block for block in section.blocks if isinstance(block, Passage)]
    return [
        [to_plain_text(part, section.number_format) for part in line.parts]
        for passage in passages
        for line in passage.lines
        if isinstance(line, EquationChain)
    ]


def calculate(text):
    """Evaluate printed arithmetic with Python, or return None if it has other notation."""
    source = text.translate(str.maketrans(PYTHON_SPELLINGS)).replace("√(", "sqrt(")
    if not re.fullmatch(r"(max|min|sqrt|tanh|ln|e\*\*\(|[0-9]e-|[-+*/(), .0-9])+", source):
        return None
    if re.search(r"[0-9)]\(|\)[0-9]", source):
        return None
    try:
        value = eval(source, dict(CALCULATOR))
    except (SyntaxError, NameError):
        return None
    return value if isinstance(value, int | float) else None


def get_passage_text(page, label):
    """Return the passage with the margin label `label`, on one line."""
    match = re.search(rf"^{label} +(.*?)(?=^\S|\Z)", page, re.DOTALL | re.MULTILINE)
    return " ".join(match[1].split())


@for_each_starter
@pytest.mark.parametrize("digits", [2, 4])
def test_printed_operands_give_the_printed_result_without_repetition(path, digits):
    for *stages, result in list_printed_equations(path, digits):
        assert all(a != b for a, b in itertools.pairwise([*stages, result])), stages
        if not re.fullmatch(r"−?[0-9.]+", result):
            continue
        for value in map(calculate, stages[1:]):
            if value is not None:
                assert abs(value - calculate(result)) <= 0.5001 * 10**-digits, (stages, result)


def test_operands_gain_only_the_digits_that_they_need():
    a, b = 0.00243, 0.005052
    chain = EquationChain((Name("p"), Ratio(Numeral(a), Numeral(b)), Numeral(a / b)))
    text = to_plain_text(adjust_equations(chain, NumberFormat()), NumberFormat())
    assert text == "p = 0.00243/0.005052 = 0.4810"


def test_stages_that_print_alike_are_merged():
    stages = [format_math("max(0, {})", Numeral(Fraction(5), exact)) for exact in (False, True)]
    chain = EquationChain((Name("y"), *stages, Numeral(5)))
    text = to_plain_text(adjust_equations(chain, NumberFormat()), NumberFormat())
    assert text == "y = max(0, 5) = 5"


@for_each_starter
def test_no_figure_follows_the_answer(path):
    blocks = build_section(solve_file(path)[:1], DisplayOptions()).blocks
    labels = [getattr(block, "label", "") for block in blocks]
    assert not any(isinstance(block, Figure) for block in blocks[labels.index("Answer") :])


@pytest.mark.parametrize("name", [*CORE_METHODS, "som", "mcp", "selection", "sugeno"])
def test_page_mentions_explain_only_where_it_adds_working(name):
    path = registry.get_starter_path(name)

    def count_lines(explain):
        blocks = build_report(solve_file(path)[0], DisplayOptions(explain=explain)).working
        return sum(len(block.lines) for block in blocks if isinstance(block, Passage))

    page = str(build_section(solve_file(path)[:1], DisplayOptions()))
    assert ("--explain" in page) == (count_lines(True) > count_lines(False))


@for_each_starter
def test_every_assumption_is_described_in_words(path):
    assumptions = solve_file(path)[0].assumptions
    assert [key for key, assumption in assumptions.items() if not assumption.meaning] == []


@pytest.mark.parametrize(("weights", "has_tie"), [("[1 -1]", True), ("[1 2]", False)])
def test_output_at_the_threshold_is_assumed_only_with_a_tie(weights, has_tie):
    page = render_table("neuron", f"inputs: [1 1]\nweights: {weights}\nactivation: step")
    assert ("at_threshold: high" in get_passage_text(page, "Assumed")) == has_tie


@pytest.mark.parametrize(("weights", "is_ambiguous"), [("[1 2; 3 4]", True), ("[1 2]", False)])
def test_layout_is_assumed_only_for_a_square_matrix(weights, is_ambiguous):
    text = f"inputs: [1 2]\nweights: {weights}\nactivation: logistic"
    assert ("layout: rows" in render_table("neuron", text)) == is_ambiguous
    assert "layout" in solve_question("neuron", text).assumptions


def test_neutral_assumption_appears_only_on_a_page_without_the_rule():
    assert "(factor: 1)" not in render_table("hebb", "gate: AND")
    assert "(factor: 1)" in render_table("hebb", "gate: AND", blank=True)


@pytest.mark.parametrize("blank", [False, True])
def test_given_lists_a_key_that_the_report_does_not_mention(blank):
    page = render_table("hebb", "gate: AND\nbook: fausett\nrate: 0.5", blank=blank)
    given = get_passage_text(page, "Given")
    assert "from all-true to all-false" in given
    assert "rate:" not in given

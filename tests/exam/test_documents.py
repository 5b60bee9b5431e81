"""The wording of papers and keys, for every bundled practice template."""

import re
from random import Random

import pytest

from softcalc import registry
from softcalc.core.step_selection import ALL_STEPS
from softcalc.document import compose
from softcalc.document.blocks import Passage, Table
from softcalc.document.compose import DisplayOptions
from softcalc.document.key_wording import describe_key
from softcalc.exam import documents
from softcalc.exam.definition import ExamDefinition
from softcalc.exam.manifest import Student
from softcalc.practice.templates import choose_template
from softcalc.render.cell_names import format_heading
from softcalc.services.solve import solve_question as solve_steps
from tests.helpers import solve_question

STUDENT = Student("007", "A", "007")
METHODS = [name for name in registry.list_method_names() if name != "recognize"]
NEURON = "inputs: [0.6 0.2]\ntargets: [0.8]\nrate: 0.5\n"


def solve_blank(question):
    return solve_steps(question, ALL_STEPS, is_blank=True)


def build_paper_blocks(question, **exam_keys):
    definition = ExamDefinition.parse_tree({"questions": [{"method": "hebb"}], **exam_keys})
    (section,) = documents.build_paper(definition, STUDENT, [[solve_blank(question)]]).sections
    return section.blocks


def get_passage_text(blocks, label):
    passages = [block for block in blocks if isinstance(block, Passage) and block.label == label]
    return " ".join(format_heading(line) for passage in passages for line in passage.lines)


def list_answer_labels(blocks):
    form = [block for block in blocks if isinstance(block, Table)][-1]
    return [format_heading(row.cells[0].content) for row in form.rows]


@pytest.mark.parametrize("method", METHODS)
def test_paper_has_rules_and_no_raw_key(method):
    question = choose_template(method, Random(0)).trials[0].question
    blocks = build_paper_blocks(question)
    assert get_passage_text(blocks, "Rule")
    text = get_passage_text(blocks, "Given") + get_passage_text(blocks, "Take")
    for key in question.keys.keys() - {"question"}:
        assert not re.search(rf"(^|; ){key}[a-z .]*: ", text), text
    assert not any(re.match("[a-z]{2,}_[a-z]", label) for label in list_answer_labels(blocks))


@pytest.mark.parametrize(("formulas", "has_rule"), [("true", True), ("false", False)])
def test_formulas_selects_equations_or_conventions_in_words(formulas, has_rule):
    question = solve_question("adaline", NEURON + "weights: [0.1 0.3]\nepochs: 1").question
    blocks = build_paper_blocks(question, formulas=formulas)
    assert ("Δw = α·e·x" in get_passage_text(blocks, "Rule")) == has_rule
    assert ("the error is the target minus" in get_passage_text(blocks, "Take")) != has_rule


def test_book_is_replaced_by_its_presets():
    text = NEURON + "weights: [0.1 0.3]\nepochs: 1\nbook: hagan"
    blocks = build_paper_blocks(solve_question("adaline", text).question, formulas="false")
    assert "2" in re.findall(r"(?:factor|multiplied by) (\d)", get_passage_text(blocks, "Given"))


def test_answer_boxes_name_each_layer():
    layers = "layers: [{weights: [0.3 -0.2; 0.4 0.1]}, {weights: [0.5 -0.3]}]"
    labels = list_answer_labels(
        build_paper_blocks(solve_question("backprop", NEURON + layers).question)
    )
    assert {"weights v11, v12, v21, v22", "weights w11, w12"} <= set(labels)


def test_answer_box_does_not_reveal_the_output_shape():
    solution = solve_question("cnn", "input: [1 2 0; 3 1 2; 0 2 4]\nkernel: [1 0; -1 2]")
    blank = compose.build_section([solve_blank(solution.question)], DisplayOptions(blank=True))
    assert "output" in list_answer_labels(blank.blocks)


def test_key_value_is_never_parsed_as_markup():
    assert describe_key("hebb", "data", "$a$ {}.csv") == ("data from ", "$a$ {}.csv")


def test_art_has_a_winner_column_although_no_unit_accepts_the_last_pattern():
    text = "inputs: [1 1 0 0; 0 0 1 1]\nunits: 1\nvigilance: 0.9"
    blocks = build_paper_blocks(solve_question("art", text).question)
    table = next(block for block in blocks if isinstance(block, Table))
    assert format_heading(table.columns[-1].heading) == "winner"

"""Moodle XML, read back by a parser that follows Moodle's cloze grammar."""

import base64
import html
import itertools
import re
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from softcalc.core.recorder import Recorder
from softcalc.core.step_selection import ALL_STEPS
from softcalc.document.compose import DisplayOptions
from softcalc.numeric.numbers import NumberFormat, is_number
from softcalc.render.cloze import format_short_answer_gap
from softcalc.render.moodle import Category, render_category, render_quiz
from softcalc.services.load import read_questions
from softcalc.services.moodle import build_question
from tests.helpers import AND_PATH, HAND_WORKED_STARTERS, format_path_id, run_command
from tests.helpers import solve_question as solve_text

# An answer ends at the first delimiter that does not follow a backslash or an ampersand.
ALTERNATIVE = r"=(.+?)(?<![\\&])(?<!&amp;)(?=[~#}]|\Z)"
GAP = re.compile(
    rf"\{{[0-9]*:(NUMERICAL|SHORTANSWER):({ALTERNATIVE}(?:~{ALTERNATIVE})*)\}}", re.DOTALL
)
NUMBER = r"-?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
NEURON = "inputs: [0.8, 0.6, 0.4]\nweights: [0.1, 0.3, -0.2]\nbias: 0.35\nactivation: sigmoid\n"


class Gap(NamedTuple):
    kind: str
    answers: list[str]

    def accepts(self, response):
        if self.kind == "NUMERICAL":
            pairs = (re.fullmatch(f"({NUMBER}):({NUMBER})", text).groups() for text in self.answers)
            return any(
                abs(float(response) - float(value)) <= float(tolerance) + 1e-14
                for value, tolerance in pairs
            )
        for answer in self.answers:
            pieces = (piece.replace(r"\*", "*") for piece in re.split(r"(?<!\\)\*+", answer))
            if re.fullmatch(".*".join(map(re.escape, pieces)), response.strip(), re.IGNORECASE):
                return True
        return False


def parse_gaps(text):
    gaps = []
    for kind, body, *_ in GAP.findall(text):
        sources = re.findall(ALTERNATIVE, body, re.DOTALL)
        assert "~".join(f"={source}" for source in sources) == body
        answers = [html.unescape(x).replace(r"\}", "}").replace(r"\#", "#") for x in sources]
        gaps.append(Gap(kind, answers))
    return gaps


def export_question(parts):
    """Return the question, and its XML element."""
    question = build_question(parts, DisplayOptions())
    quiz = render_quiz([Category((question.name,), [question])], include_figures=False)
    return question, ElementTree.fromstring(quiz)[1]


def solve_parts(questions, decimals=None):
    solutions = []
    for question in questions:
        recorder = Recorder(question.problem, ALL_STEPS)
        recorder.decimals = recorder.decimals or decimals
        solutions.append(question.solve(recorder))
    return solutions


def collect_cells(solutions):
    return {
        (index, *step.path, *path): (value, quantity)
        for index, solution in enumerate(solutions)
        for step in (*solution.steps, solution.answer)
        for path, value, quantity in step.iter_cells()
    }


@pytest.mark.parametrize("path", HAND_WORKED_STARTERS, ids=format_path_id)
def test_gaps_accept_exact_and_rounded_working_and_reject_errors(path):
    questions = read_questions(str(path), path.parent.name.replace("_", "-"))
    solutions = solve_parts(questions)
    question, element = export_question(solutions)
    text = element.findtext("questiontext/text")
    assert (element.get("type") == "essay") == (path.parent.name == "mcp")
    assert "{" not in GAP.sub("", text)
    assert {match[0] for match in GAP.finditer(text)} == set(question.gaps.values())
    exact_cells, rounded_cells = collect_cells(solutions), collect_cells(solve_parts(questions, 4))
    for cell_path, source in question.gaps.items():
        (gap,) = parse_gaps(source)
        assert "−" not in source
        for value, quantity in (exact_cells[cell_path], rounded_cells[cell_path]):
            if is_number(value):
                assert gap.accepts(f"{float(value):.4f}"), cell_path
                assert not gap.accepts(float(value) + 0.02 * max(1, abs(value))), cell_path
            else:
                assert gap.accepts(quantity.value_type.format_cell(value, NumberFormat()))
                assert not gap.accepts("wrong")


def test_neuron_gaps_match_an_independent_calculation():
    # net = 0.35 + 0.08 + 0.18 - 0.08 = 0.53, and 1 / (1 + exp(-0.53)) = 0.629483.
    _, element = export_question([solve_text("neuron", NEURON)])
    gaps = parse_gaps(element.findtext("questiontext/text"))
    assert any(gap.accepts("0.53") for gap in gaps)
    responses = ("0.6294", "0.6295", "0.629483", "0.629", "0.63")
    assert [gaps[-1].accepts(text) for text in responses] == [True, True, True, False, False]
    assert "0.6295" not in GAP.sub("", element.findtext("questiontext/text"))
    assert "0.6295" in element.findtext("generalfeedback/text")


def test_round_sets_the_stated_precision_and_the_tolerance():
    _, element = export_question([solve_text("neuron", NEURON + "round: 2")])
    text = element.findtext("questiontext/text")
    assert "Keep 2 decimals" in text
    gap = parse_gaps(text)[-1]
    assert [gap.accepts(text) for text in ("0.63", "0.6295", "0.65")] == [True, True, False]


def test_short_answer_keeps_special_characters():
    pieces = ["a", "}", "{", "#", "~", "*", "\\", "&", "&amp;", "&#35;", "<b>", '"', "=", "%50%"]
    for answer in map("".join, itertools.product(pieces, repeat=3)):
        source = format_short_answer_gap([answer, "other"])
        gap, next_gap = parse_gaps(f"{source} {{1:SHORTANSWER:=next}}")
        assert (len(gap.answers), next_gap.answers) == (2, ["next"]), answer
        assert gap.accepts(answer), answer
        assert not gap.accepts(answer.replace("*", "zz") + "z" * ("*" not in answer)), answer


def test_empty_answer_has_no_gap():
    assert format_short_answer_gap([" "]) is None


@pytest.mark.parametrize("name", ["A/B", "/", "/a//b/", "<b>x</b> & 李", "$system$", "&" * 80])
def test_category_name_survives_the_import(name):
    path = ElementTree.fromstring(render_category([name, "", "Q1"])).findtext("category/text")
    names = [part.replace("//", "/").strip() for part in re.split("(?<!/)/(?!/)", path)]
    assert (names[:2], names[3:]) == (["$course$", "top"], ["Q1"])
    assert "<" not in names[2]
    assert len(names[2]) <= 255
    assert html.unescape(names[2])[:50] == name[:50]


def test_user_text_stays_text():
    user_text = r"{1:SHORTANSWER:=x} {#1} <b>a/b $$x$$ \(y\) @@PLUGINFILE@@"
    solution = solve_text("neuron", f"{NEURON}title: '{user_text}'\nquestion: '{user_text}'")
    _, element = export_question([solution])
    text = element.findtext("questiontext/text")
    for markup in ("{1:SHORTANSWER:=x}", "{#1}", "<b>a", "$$", r"\(", "@@"):
        assert markup not in text
    assert user_text in html.unescape(re.sub("<[^>]*>", "", text))
    assert "&lt;b&gt;" in element.findtext("name/text")


def test_solving_command_embeds_each_figure(tmp_path):
    assert run_command("hebb", AND_PATH, "-o", tmp_path / "q.xml").status == 0
    question = ElementTree.parse(tmp_path / "q.xml").getroot()[1]
    assert question.findall("generalfeedback/file")
    for field in (question.find("questiontext"), question.find("generalfeedback")):
        files = field.findall("file")
        names = re.findall('src="@@PLUGINFILE@@/([^"]+)"', field.findtext("text"))
        assert names == [file.get("name") for file in files]
        for file in files:
            assert ElementTree.fromstring(base64.b64decode(file.text)).tag.endswith("svg")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hebb", "--blank"], "--blank"),
        (["adaline", "--set", "epochs=500", "--set", "rate=0.1"], "limited to 2,000"),
    ],
)
def test_unsuitable_request_is_refused(arguments, message):
    result = run_command(*arguments, AND_PATH, "--format", "moodle")
    assert result.status == 2
    assert message in result.stderr


def test_practice_has_a_category_per_question():
    arguments = ("--count", 2, "--seed", 1, "--no-figures", "--format", "moodle")
    quiz = ElementTree.fromstring(run_command("practice", "hebb", "maxnet", *arguments).stdout)
    assert [element.get("type") for element in quiz] == ["category", "cloze", "cloze"] * 2


def test_exam_keeps_points_and_exports_a_fixed_question_once(tmp_path):
    (tmp_path / "fixed.yaml").write_text("method: neuron\n" + NEURON)
    (tmp_path / "exam.yaml").write_text(
        "title: A/B\nquestions: [{method: mutation, points: 10}, {file: fixed.yaml, points: 2.5}]"
    )
    result = run_command("exam", tmp_path / "exam.yaml", "--count", 2, "-o", tmp_path / "q.xml")
    assert result.status == 0, result.stderr
    quiz = ElementTree.parse(tmp_path / "q.xml").getroot()
    assert [item.findtext("defaultgrade") for item in quiz] == [None, "10", "10", None, "2.5"]
    names = re.split("(?<!/)/(?!/)", quiz[0].findtext("category/text"))
    assert [name.strip() for name in names[:3]] == ["$course$", "top", "A//B"]
    assert names[3].startswith("Question 1 (10 points)")


def test_exam_instructions_are_exported_and_set_the_tolerance(tmp_path):
    (tmp_path / "fixed.yaml").write_text("method: neuron\n" + NEURON)
    (tmp_path / "exam.yaml").write_text(
        "instructions: Keep two decimals {1:SA:=x}\nquestions: [{file: fixed.yaml}]"
    )
    arguments = ("--count", 1, "--format", "moodle", "--no-figures")
    question = ElementTree.fromstring(
        run_command("exam", tmp_path / "exam.yaml", *arguments).stdout
    )[1]
    text = question.findtext("questiontext/text")
    assert "Keep two decimals &#123;1:SA:=x}" in text
    assert not question.findall("*/file")
    # The output is 1 / (1 + exp(-0.53)) = 0.629483.
    assert [parse_gaps(text)[-1].accepts(x) for x in ("0.63", "0.66")] == [True, False]

"""Practice question generation and the `practice` command."""

import csv
import json
import shutil
from itertools import islice
from random import Random

import pypdf
import pytest

import softcalc
from softcalc import registry
from softcalc.practice import templates
from softcalc.render.json import build_result
from tests.cli.processes import needs_posix, spawn_command
from tests.helpers import HAND_WORKED_METHODS, PROBLEMS, run_command

QUIZ_ARGUMENTS = ["practice", "hebb", "defuzzify", "ga", "--count", 3, "--seed", 7]


def generate_exercises(method, seed, count):
    template = templates.choose_template(method, Random(seed))
    return list(islice(template.iter_exercises(Random(seed)), count))


def list_exercise_steps(method, count=25):
    return [
        build_result(exercise.solutions[0])["steps"]
        for exercise in generate_exercises(method, 3, count)
    ]


@pytest.mark.parametrize("method", HAND_WORKED_METHODS)
def test_exercises_are_distinct_solvable_and_reproducible(method, tmp_path):
    texts = [exercise.text for exercise in generate_exercises(method, 1, 6)]
    assert len(set(texts)) == 6
    assert [exercise.text for exercise in generate_exercises(method, 1, 2)] == texts[:2]
    assert generate_exercises(method, 2, 1)[0].text != texts[0]
    (tmp_path / "q.yaml").write_text(texts[0], "utf-8")
    solved = softcalc.solve(tmp_path / "q.yaml")
    assert len(solved.steps) <= 15
    assert set(solved.assumptions) <= {"bias", "layout"}, "every convention is stated"
    assert "layout" not in solved.assumptions or "layout:" in texts[0]


@pytest.mark.parametrize("method", HAND_WORKED_METHODS)
def test_answer_key_is_graded_correct(method, tmp_path):
    quiz_directory = tmp_path / "quiz"
    assert (
        run_command("practice", method, "--seed", 4, "-o", quiz_directory, "--format", "csv").status
        == 0
    )
    (problem,) = quiz_directory.glob("*.yaml")
    result = json.loads(
        run_command("check", problem, quiz_directory / "key.csv", "--format", "json").stdout
    )
    assert (result["verdict"], result["complete"]) == ("correct", 1)


def test_perceptron_exercise_updates_and_avoids_the_threshold():
    for steps in list_exercise_steps("perceptron"):
        assert any(any(step["dw"]) for step in steps)
        assert all(abs(step["net"]) > 0.005 for step in steps)


def test_lvq_exercise_has_no_near_tie():
    for steps in list_exercise_steps("lvq"):
        assert all(abs(step["scores"][0] - step["scores"][1]) >= 0.005 for step in steps)


@pytest.mark.parametrize("method", ["mamdani", "sugeno", "tsukamoto"])
def test_controller_exercise_fires_several_rules(method):
    assert all(sum(map(bool, step["strengths"])) > 1 for (step,) in list_exercise_steps(method))


def test_method_without_templates_is_refused():
    status, _, stderr = run_command("practice", "recognize")
    assert status == 2
    assert "not worked by hand" in stderr


@pytest.mark.parametrize("path", PROBLEMS, ids=lambda path: path.stem)
def test_example_is_varied_or_refused_with_a_reason(path, tmp_path, monkeypatch):
    # A problem with no valid variant uses every attempt, which takes seconds at the default.
    monkeypatch.setattr("softcalc.practice.generator.MAX_ATTEMPTS", 100)
    status, _, stderr = run_command(
        "practice", "--like", path, "--seed", 1, "-o", tmp_path, "--format", "json"
    )
    if status:
        assert any(reason in stderr for reason in ("by hand", "data file", "too few numbers")), (
            stderr
        )
    else:
        (variant,) = tmp_path.glob("*.yaml")
        assert len(softcalc.solve(variant).parts) == len(softcalc.solve(path).parts)


def test_like_keeps_the_structure_and_drops_text_with_numbers(tmp_path):
    template_path = tmp_path / "like.yaml"
    keys = ["method: adaline", "question: Start from 0.3.", "inputs: [1 2 3]", "targets: [2]"]
    template_path.write_text("\n".join([*keys, "weights: [0.3 0.1 0.2]", "rate: 0.1", "factor: 2"]))
    options = ["--seed", 1, "-o", tmp_path / "quiz", "--format", "csv"]
    assert run_command("practice", "--like", template_path, *options).status == 0
    (variant,) = (tmp_path / "quiz").glob("*.yaml")
    assert "Start from" not in variant.read_text()
    assert "factor: 2" in variant.read_text()
    assert len(softcalc.solve(variant).answer["weights"]) == 3


@pytest.fixture(scope="module")
def quiz_directory(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("set") / "quiz"
    assert run_command(*QUIZ_ARGUMENTS, "-o", output_directory).status == 0
    return output_directory


def test_each_paper_starts_a_page_and_omits_answers(quiz_directory):
    assert len(list(quiz_directory.glob("*.yaml"))) == len(list(quiz_directory.glob("*.csv"))) == 9
    paper, key = (
        [page.extract_text() for page in pypdf.PdfReader(quiz_directory / name).pages]
        for name in ("paper.pdf", "key.pdf")
    )
    assert sum(page.startswith("Paper ") for page in paper) == 3
    assert sum(page.startswith("Key to paper ") for page in key) == 3
    centroid = f"{softcalc.solve(quiz_directory / '1b-defuzzify.yaml').answer['centroid']:.4f}"
    assert centroid in "".join(key)
    assert centroid not in "".join(paper)


def test_same_seed_gives_identical_files(quiz_directory, tmp_path):
    run_command(*QUIZ_ARGUMENTS, "-o", tmp_path)
    assert all(
        (tmp_path / path.name).read_bytes() == path.read_bytes()
        for path in quiz_directory.iterdir()
    )


def test_existing_files_are_not_overwritten(tmp_path):
    (tmp_path / "key.pdf").write_text("mine")
    status, _, stderr = run_command("practice", "hebb", "-o", tmp_path)
    assert status == 2
    assert "key.pdf" in stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_generated_seed_is_printed_and_reproduces_the_paper():
    seed_line, *paper = run_command("practice", "hebb").stdout.splitlines()
    seed = seed_line.split()[1].rstrip(":")
    assert run_command("practice", "hebb", "--seed", seed).stdout.splitlines() == paper


def test_submissions_are_graded_against_their_variants(quiz_directory, tmp_path):
    run_command("solve", quiz_directory / "1c-ga.yaml", "-o", tmp_path / "first_1c-ga.csv")
    run_command("solve", quiz_directory / "1c-ga.yaml", "-o", tmp_path / "2c-ga (copied).csv")
    shutil.copy(quiz_directory / "3a-hebb.csv", tmp_path)
    shutil.copy(tmp_path / "first_1c-ga.csv", tmp_path / "unnamed.csv")
    stdout = run_command("check", quiz_directory, tmp_path, "--format", "csv").stdout
    verdicts = [row["verdict"] for row in csv.DictReader(stdout.lstrip("\ufeff").splitlines())]
    assert verdicts == ["wrong", "unreadable", "correct", "unreadable"]


@needs_posix
def test_interactive_practice_grades_then_offers_the_solution():
    child = spawn_command("practice", "hebb", "--seed", 1, NO_COLOR="1")
    for prompt, text in (
        ("Δw (4 values):", "9 9 9 9"),
        ("Δb:", "!q"),
        ("Show the worked solution?", "y"),
    ):
        child.expect_exact(prompt)
        child.sendline(text)
    assert "Boundary" in child.read()
    child.close()
    assert child.exitstatus == 1


def test_pdf_row_limit_applies_per_student(tmp_path, monkeypatch):
    # A Hebb question has fewer than 30 rows, and 12 of them have more.
    monkeypatch.setattr("softcalc.render.pdf.MAX_PDF_ROWS", 30)
    options = ["--seed", 1, "--no-figures", "-o"]
    assert run_command("practice", "hebb", "--count", 12, *options, tmp_path / "class").status == 0
    status, _, stderr = run_command("practice", *["hebb"] * 12, *options, tmp_path / "student")
    assert status == 2
    assert "fewer questions" in stderr
    assert "--steps" not in stderr
    assert not (tmp_path / "student").exists()


def test_hyphen_output_is_standard_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Paper 1" in run_command("practice", "hebb", "--seed", 1, "-o", "-").stdout
    assert not list(tmp_path.iterdir())


def test_key_without_a_sampler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(registry.load_method("softmax").model, "practice_sampling", {})
    (tmp_path / "q.yaml").write_text("{method: softmax, logits: [2, 1, 0.1]}")
    status, _, stderr = run_command("practice", "--like", tmp_path / "q.yaml")
    assert status == 2
    assert "in `logits`, for which the method defines no `practice_sampling`" in stderr

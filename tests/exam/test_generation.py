"""`softcalc exam`: the files of an exam directory, and running the command again."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml
from pypdf import PdfReader

import softcalc
from softcalc.exam.definition import read_definition
from softcalc.exam.manifest import load_manifest
from softcalc.exam.variants import load_sources
from softcalc.parsing.data.workbooks import parse_sheets
from tests.helpers import run_command

SEED = "918273"
EXAM = f"""
title: "Midterm #1 *bold*"
duration: 90 minutes
seed: {SEED}
questions:
  - {{like: neuron.yaml, points: 7.5}}
  - {{file: and.yaml, points: 5}}
  - {{method: softmax}}
"""
PROBLEMS = {
    "neuron.yaml": "method: delta\nquestion: Use the rate {rate}.\ninputs: [0.2 0.6]\n"
    "targets: [0.8]\nweights: [0.3 0.1]\nrate: 0.25\n",
    "and.yaml": "method: hebb\ndata: gates/and.csv\ntarget: t\n",
    "gates/and.csv": "x1,x2,t\n1,1,1\n1,-1,-1\n-1,1,-1\n-1,-1,-1\n",
}
NAMES = {"007": "=1+1", "../x": "O'Neil", "李": "李"}


def write_inputs(directory, exam=EXAM):
    (directory / "gates").mkdir(exist_ok=True)
    for name, text in {"exam.yaml": exam, **PROBLEMS}.items():
        (directory / name).write_text(text, "utf-8")


def run_exam(directory, names, *options):
    roster = directory / "roster.csv"
    rows = "".join(f"{student_id},{name}\n" for student_id, name in names.items())
    roster.write_text(f"id,name\n{rows}", "utf-8")
    output = directory / "out"
    return run_command("exam", directory / "exam.yaml", "--roster", roster, "-o", output, *options)


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def read_pages(file):
    return [page.extract_text() for page in PdfReader(file).pages]


def read_sheets(file):
    return parse_sheets(file.read_bytes(), str(file), 10_000)


@pytest.fixture(scope="module")
def exam_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("exam")
    write_inputs(directory)
    result = run_exam(directory, NAMES)
    assert result.status == 0, result.stderr
    return directory / "out"


@pytest.fixture
def copied_directory(exam_directory, tmp_path):
    return Path(shutil.copytree(exam_directory.parent, tmp_path / "copy"))


def test_paper_has_the_title_block_and_the_variant_rate(exam_directory):
    pages = read_pages(exam_directory / "students/007.pdf")
    problem = yaml.safe_load((exam_directory / "instructor/problems/007-q1.yaml").read_text())
    assert len(pages) == 3
    for text in ("Midterm #1 *bold*", "=1+1", "007", "90 minutes", "13.5 points", "(7.5 points)"):
        assert text in pages[0]
    assert f"Use the rate {problem['rate']}." in pages[0]


def test_each_printed_paper_starts_on_an_odd_page(exam_directory):
    pages = read_pages(exam_directory / "papers.pdf")
    assert [number for number, text in enumerate(pages, 1) if "Midterm" in text] == [1, 5, 9]
    assert pages[:4] == [*read_pages(exam_directory / "students/007.pdf"), ""]
    reader = PdfReader(exam_directory / "papers.pdf", strict=True)
    bookmarks = [(item.title, reader.get_destination_page_number(item)) for item in reader.outline]
    assert bookmarks == [("007 =1+1", 0), ("../x O'Neil", 4), ("李 李", 8)]


def test_key_divides_the_points_among_the_rows(exam_directory):
    text = " ".join(" ".join(read_pages(exam_directory / "instructor/keys.pdf")).split())
    # Each of the four rows asks for three changes and three new weights.
    assert text.count("each of steps 1 to 4 6") == len(NAMES)
    assert "Key for O'Neil (../x)" in text


def test_student_files_hold_no_answer_or_seed(exam_directory):
    answer = softcalc.solve(exam_directory / "instructor/problems/007-q1.yaml").answer
    weight = f"{abs(answer['weights'][0]):.4f}".rstrip("0")
    assert weight in str(read_sheets(exam_directory / "instructor/keys/007.xlsx"))
    with zipfile.ZipFile(exam_directory / "students/007.xlsx") as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()
    assert "<f>" not in text
    assert 'state="hidden"' not in text
    paper = exam_directory / "students/007.pdf"
    text += "".join(read_pages(paper)) + str(PdfReader(paper).metadata)
    assert weight not in text
    assert SEED not in text


def test_workbooks_keep_ids_and_names_as_text(exam_directory):
    students = load_manifest(str(exam_directory)).students
    assert len(list((exam_directory / "students").iterdir())) == 2 * len(NAMES)
    for student, (student_id, name) in zip(students, NAMES.items(), strict=True):
        sheets = read_sheets(exam_directory / f"students/{student.file_stem}.xlsx")
        assert list(sheets) == ["Q1", "Q2", "Q3"]
        assert [row[1] for row in sheets["Q2"][1:3]] == [student_id, name]


def test_fixed_problem_is_copied_with_its_data(exam_directory):
    problem_file = load_manifest(str(exam_directory)).students[0].problem_files[1]
    assert softcalc.solve(exam_directory / problem_file).answer["weights"] == [2, 2]


def test_adding_a_student_changes_no_other_file(copied_directory):
    previous_files = read_files(copied_directory / "out")
    assert run_exam(copied_directory, {"new": ""} | dict(reversed(NAMES.items()))).status == 0
    files = read_files(copied_directory / "out")
    changed_paths = {path for path, content in previous_files.items() if files[path] != content}
    assert changed_paths == {"papers.pdf", "instructor/keys.pdf", "instructor/exam.json"}


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("exam.yaml", EXAM.replace(SEED, "1"), "problems differ"),
        ("exam.yaml", EXAM + "  - {method: softmax}", "number of questions"),
        ("gates/and.csv", "x1,x2,t\n1,1,1\n1,-1,1\n", "problems differ"),
        ("out/students/007.xlsx", "saved by a student", "was edited"),
        ("out/instructor/exam.json", json.dumps({"format_version": 99}), "Upgrade"),
    ],
)
def test_rerun_is_refused_and_changes_nothing(copied_directory, path, content, message):
    (copied_directory / path).write_text(content)
    previous_files = read_files(copied_directory / "out")
    result = run_exam(copied_directory, NAMES)
    assert result.status == 2
    assert message in result.stderr
    assert read_files(copied_directory / "out") == previous_files


def test_force_removes_a_student_and_keeps_other_files(copied_directory):
    students_directory = copied_directory / "out/students"
    (students_directory / "notes.txt").write_text("")
    assert "is not listed" in run_exam(copied_directory, {"007": ""}).stderr
    assert run_exam(copied_directory, {"007": ""}, "--force").status == 0
    assert set(read_files(students_directory)) == {"007.pdf", "007.xlsx", "notes.txt"}


def test_worker_processes_write_the_same_files(tmp_path, monkeypatch):
    write_inputs(tmp_path, "questions: [{method: softmax}]")
    assert run_exam(tmp_path, {"1": "", "2": ""}).status == 0
    monkeypatch.setattr("softcalc.exam.workers.count_workers", lambda _: 2)
    output = tmp_path / "parallel"
    assert run_command("exam", tmp_path / "exam.yaml", "--count", 2, "-o", output).status == 0
    assert read_files(output) == read_files(tmp_path / "out")


@pytest.mark.parametrize(
    ("method", "count_activity"),
    [
        ("perceptron", lambda steps: sum(step["error"] != 0 for step in steps)),
        ("sugeno", lambda steps: sum(strength > 0 for strength in steps[0]["strengths"])),
    ],
)
def test_variants_are_equally_hard(method, count_activity, tmp_path):
    write_inputs(tmp_path, f"questions: [{{method: {method}}}]")
    (source,) = load_sources(read_definition(str(tmp_path / "exam.yaml")))
    exercises = [source.generate_exercise(str(number)) for number in range(6)]
    runs = [[step.to_tree() for step in item.solutions[0].steps] for item in exercises]
    counts = list(map(count_activity, runs))
    assert len({exercise.text for exercise in exercises}) == 6
    assert len(set(map(len, runs))) == 1
    assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize(
    ("exam", "message"),
    [
        ("method: hebb", "needs a list of `questions`"),
        ("questions: []", "needs from 1"),
        ("questions: [{points: 3}]", "needs one of"),
        ("questions: [{like: and.yaml, file: and.yaml}]", "needs one of"),
        ("questions: [{method: hebb, points: 0}]", "line 1: questions.1.points"),
        ("questions: [{method: hebb, pints: 2}]", "`points`"),
        ("questions: [{method: hebbb}]", "`hebb`"),
        ("questions: [{file: missing.yaml}]", "cannot be read"),
    ],
)
def test_invalid_exam_is_refused(exam, message, tmp_path):
    write_inputs(tmp_path, exam)
    result = run_exam(tmp_path, NAMES)
    assert result.status == 2
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Use the rate 0.25.", "`{rate}`"),
        ("Start from (0.3, 0.1)", "`{weights}`"),
        ("Use {momentum}", "no key `momentum`"),
    ],
)
def test_text_that_a_variant_would_falsify_is_refused(text, message, tmp_path):
    write_inputs(tmp_path)
    problem = PROBLEMS["neuron.yaml"].replace("Use the rate {rate}.", text)
    (tmp_path / "neuron.yaml").write_text(problem)
    assert message in run_exam(tmp_path, NAMES).stderr


def test_text_with_a_constant_number_is_kept(tmp_path):
    write_inputs(tmp_path)
    problem = PROBLEMS["neuron.yaml"].replace("Use the rate {rate}.", "Train for 2 epochs.")
    (tmp_path / "neuron.yaml").write_text(problem + "epochs: 2\n")
    source = load_sources(read_definition(str(tmp_path / "exam.yaml")))[0]
    assert "Train for 2 epochs." in source.generate_exercise("1").text


def test_variants_have_distinct_patterns(tmp_path):
    write_inputs(tmp_path, "seed: 7\nquestions: [{method: perceptron}]")
    (source,) = load_sources(read_definition(str(tmp_path / "exam.yaml")))
    for index in range(12):
        (inputs,) = yaml.safe_load(source.generate_exercise(f"{index:03}").text)["inputs"]
        assert len(set(inputs.split("; "))) == 4

"""Blank sheets, booklets and output files, from the command line."""

import csv
import math
import subprocess
import sys

import pytest

from softcalc.render.csv import format_rows
from tests.helpers import run_command
from tests.render.text_extraction import (
    DOCUMENT_FORMATS,
    ParsedHtml,
    extract_page_texts,
    extract_text,
    remove_whitespace,
)

NETWORK = """
method: backprop
question: Make one pass.
inputs: [[0, 1]]
targets: [1]
rate: 0.25
layers:
  - {weights: [0.6 -0.1; -0.3 0.4], bias: [0.3, 0.5]}
  - {weights: [0.4 0.1], bias: [-0.2]}
"""


@pytest.fixture
def problem_path(tmp_path):
    (tmp_path / "q.yaml").write_text(NETWORK)
    return tmp_path / "q.yaml"


def export_and_read(format_name, directory, *arguments):
    file = directory / "saved"
    result = run_command(*arguments, "--format", format_name, "-o", file, "--force")
    assert result.status == 0, result.stderr
    return file.read_bytes() if format_name == "pdf" else file.read_text("utf-8")


@pytest.mark.parametrize("format_name", [*DOCUMENT_FORMATS, "csv", "json"])
def test_blank_worksheet_omits_computed_values(format_name, problem_path, tmp_path):
    solution_text, blank_text = (
        extract_text(
            export_and_read(format_name, tmp_path, "solve", problem_path, *options), format_name
        )
        for options in ([], ["--blank"])
    )
    hidden = [1 / (1 + math.exp(-net)) for net in (0.2, 0.9)]
    output = 1 / (1 + math.exp(0.2 - 0.4 * hidden[0] - 0.1 * hidden[1]))
    for value in (*hidden, output):
        assert f"{value:.4f}"[:5] in solution_text
        assert f"{value:.4f}"[:5] not in blank_text
    if format_name in DOCUMENT_FORMATS:
        assert all(
            given in remove_whitespace(blank_text) for given in ("Makeonepass.", "0.25", "0.6")
        )


@pytest.fixture
def gate_paths(tmp_path):
    gates = ("AND", "OR", "NAND", "NOR", "XOR")
    for gate in gates:
        (tmp_path / f"{gate}.yaml").write_text(f"method: mcp\ngate: {gate}\ntitle: {gate} first")
    return [tmp_path / f"{gate}.yaml" for gate in gates]


def test_a_short_booklet_has_no_contents(gate_paths, tmp_path):
    tags = ParsedHtml(export_and_read("html", tmp_path, "solve", *gate_paths[:2])).tags
    assert [tag for tag, _ in tags if tag in ("nav", "section")] == ["section", "section"]


def test_a_booklet_lists_the_page_on_which_each_problem_starts(gate_paths, tmp_path):
    contents, *pages = extract_page_texts(export_and_read("pdf", tmp_path, "solve", *gate_paths))
    entries = contents.splitlines()[1:3]
    for title, entry in zip(("AND first", "OR first"), entries, strict=True):
        assert title in entry
        assert title in pages[int(entry[-1]) - 2].splitlines()[0]


def test_html_contents_link_to_each_section(gate_paths, tmp_path):
    tags = ParsedHtml(export_and_read("html", tmp_path, "solve", *gate_paths)).tags
    links = [attributes["href"] for tag, attributes in tags if tag == "a"]
    assert len(links) == len(gate_paths)
    assert links == [f"#{attributes['id']}" for tag, attributes in tags if tag == "section"]


@pytest.mark.parametrize(
    ("name", "invalid_setting"),
    [("a.pdf", "rate=fast"), ("a.pdf", "title=\U0010fff0"), ("a.tex", "title=क")],
)
def test_failed_run_leaves_the_output_file_unchanged(name, invalid_setting, problem_path, tmp_path):
    (tmp_path / name).write_text("before")
    assert (
        run_command("solve", problem_path, "--set", invalid_setting, "-o", tmp_path / name).status
        == 2
    )
    assert (tmp_path / name).read_text() == "before"
    assert {file.name for file in tmp_path.iterdir()} == {name, "q.yaml"}


def test_the_output_never_replaces_an_input(tmp_path):
    inputs = {"q.yaml": "method: hebb\ndata: and.csv\n", "and.csv": "a,b,t\n1,1,1\n1,-1,-1\n"}
    for name, text in inputs.items():
        (tmp_path / name).write_text(text)
    for name, text in inputs.items():
        result = run_command("solve", tmp_path / "q.yaml", "--format", "csv", "-o", tmp_path / name)
        assert result.status == 2
        assert "is an input" in result.stderr
        assert (tmp_path / name).read_text() == text


def test_drawing_libraries_are_imported_lazily(tmp_path):
    script = (
        "import sys; from softcalc.cli.main import run\n"
        "for more in ([], ['--plot'], ['--format', 'html']):\n"
        "    run(['hebb', '--set', 'gate=AND', '-o', sys.argv[1], *more])\n"
        "    heavy = {'matplotlib', 'contourpy', 'softcalc.render.drawing', 'typst'}\n"
        "    print(*sorted(heavy & set(sys.modules)))"
    )
    arguments = [sys.executable, "-c", script, tmp_path / "a.txt"]
    stdout = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert stdout.splitlines() == ["", "", "softcalc.render.drawing"]


def test_long_answer_list_is_written_as_csv_rows_and_graded(tmp_path):
    points = [[n % 7 - 3, n % 5 - 2] for n in range(120)]
    targets = [[1 if x > 0 else -1, 1 if y > 0 else -1] for x, y in points]
    problem_path, csv_path = tmp_path / "q.yaml", tmp_path / "sheet.csv"
    problem_path.write_text(f"method: hebb\ninputs: {points}\ntargets: {targets}")
    assert run_command("solve", problem_path, "-o", csv_path).status == 0
    rows = list(csv.DictReader(csv_path.read_text("utf-8-sig").splitlines()))
    assert [row["row"] for row in rows[-121:]] == [
        "answer",
        *(f"answer {n + 1}" for n in range(120)),
    ]
    assert len(rows[0]) < 40
    assert {row["outputs_2"] for row in rows[-120:]} == {"1", "-1"}
    assert run_command("check", problem_path, csv_path).status == 0
    rows[-3]["outputs_2"] = str(-int(rows[-3]["outputs_2"]))
    csv_path.write_text(
        format_rows([list(rows[0]), *(list(row.values()) for row in rows)]), "utf-8"
    )
    assert run_command("check", problem_path, csv_path).status == 1

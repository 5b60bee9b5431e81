"""Record a release's files and results as fixtures.

Run this with the release's own interpreter:

    RELEASE/.venv/bin/python tests/releases/record.py RELEASE/problems tests/releases/version_N
"""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import sys
from pathlib import Path

import yaml

from softcalc.cli.main import run

PRACTICE_METHODS = ["perceptron", "mcp", "defuzzify", "ga"]
# The forms that an export does not produce: omitted cells, `row`, named steps and parts.
TYPED_SHEETS = {
    "starter-adaline": """\
steps:
  - {net: 0.3, error: 0.7, weights: [0.17 0.17], bias: 0.17}
  - {net: _, weights: [_ 0.087]}
  - {row: 4, error: -1.0043, weights: [0.2621]}
answer: {weights: [null, 0.2787]}
""",
}


def run_command(*arguments):
    """Return the exit status and the standard output of one of the release's commands."""
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    with contextlib.redirect_stdout(stream):
        status = run(list(map(str, arguments)))
    stream.flush()
    return status, stream.buffer.getvalue().decode()


def run_to_json(*arguments):
    """Return the command's JSON results as a list, with an item per part or sheet."""
    results = json.loads(run_command(*arguments, "--format", "json")[1])
    return results if isinstance(results, list) else [results]


def write_json_lines(path, records):
    lines = [json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records]
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def save_problems(example_directory):
    """Copy the bundled examples, write each starter, and return the methods' names."""
    shutil.copytree(example_directory, "problems")
    texts = [path.read_text("utf-8") for path in Path("problems").glob("*.yaml")]
    methods = sorted({re.search(r"^method: ([\w-]+)", text, re.MULTILINE)[1] for text in texts})
    for method in methods:
        Path(f"problems/starter-{method}.yaml").write_text(run_command("new", method)[1], "utf-8")
    return methods


def record_answers():
    for path in sorted(Path("problems").glob("*.yaml")):
        results = run_to_json("solve", path, "--steps", "none")
        yield {"problem": path.as_posix(), "answers": [result["answer"] for result in results]}


def write_csv(path, rows, delimiter=","):
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


def read_csv_export(problem, *options):
    text = run_command("solve", problem, "--format", "csv", *options)[1]
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def change_one_cell(problem):
    """Return the solved table with 3 added to the middle number to fill in, or None if none is."""
    rows, blank_rows = read_csv_export(problem), read_csv_export(problem, "--blank")
    positions = [
        (row_index, column_index)
        for row_index, (row, blank_row) in enumerate(zip(rows[:-1], blank_rows, strict=False))
        for column_index, (cell, blank_cell) in enumerate(zip(row, blank_row, strict=False))
        if not blank_cell and re.fullmatch(r"-?\d\d?(\.\d+)?", cell)
    ]
    if not positions:
        return None
    row_index, column_index = positions[len(positions) // 2]
    rows[row_index][column_index] = f"{float(rows[row_index][column_index]) + 3:g}"
    return rows


def write_other_form(problem, stem, form_index):
    """Write a correct sheet in one of five forms, and return its arguments to `check`."""
    results = run_to_json("solve", problem)
    rows = read_csv_export(problem)
    if form_index == 0:
        run_command("solve", problem, "-o", f"{stem}.json")
        return [f"{stem}.json"]
    if form_index == 1:
        # A spreadsheet in a locale with decimal commas saves this.
        rows = [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
        return [write_csv(f"{stem}-semicolons.csv", rows, ";")]
    if form_index == 2:
        rows = [[*rows[0], "notes"], *([*row, "by hand"] for row in rows[1:])]
        return [write_csv(f"{stem}-notes.tsv", rows, "\t")]
    if form_index == 3 and len(results) == 1:
        items = results[0]["answer"].items()
        return [f"--answer={key}={json.dumps(value)}" for key, value in items if value is not None]
    # A step that names itself may stand anywhere.
    parts = [{"steps": result["steps"], "answer": result["answer"]} for result in results]
    for part in parts:
        if all({"alpha", "name"} & step.keys() for step in part["steps"]):
            part["steps"].reverse()
    tree = parts if len(parts) > 1 else parts[0]
    text = yaml.safe_dump(tree, default_flow_style=None, sort_keys=False, allow_unicode=True)
    Path(f"{stem}.yaml").write_text(text, "utf-8")
    return [f"{stem}.yaml"]


def write_sheets(names):
    """Write the sheets of each named problem, and yield their arguments to `check`."""
    os.mkdir("sheets")
    for index, name in enumerate(names):
        problem, stem = f"problems/{name}.yaml", f"sheets/{name}"
        run_command("solve", problem, "-o", f"{stem}.csv")
        yield [problem, f"{stem}.csv"]
        yield [problem, *write_other_form(problem, stem, index % 5)]
        if rows := change_one_cell(problem):
            yield [problem, write_csv(f"{stem}-wrong.csv", rows)]
    for name, text in TYPED_SHEETS.items():
        Path(f"sheets/{name}-typed.yaml").write_text(text, "utf-8")
        yield [f"problems/{name}.yaml", f"sheets/{name}-typed.yaml"]


def write_practice_directory():
    """Write a practice directory with its sheets filled in, and yield the arguments to `check`."""
    options = ["--count", 2, "--seed", 7, "--no-figures", "--format", "markdown"]
    run_command("practice", *PRACTICE_METHODS, *options, "-o", "quiz")
    os.mkdir("returns")
    for problem in sorted(Path("quiz").glob("*.yaml")):
        rows = read_csv_export(problem)
        write_csv(f"returns/student_{problem.stem}.csv", change_one_cell(problem) or rows)
        if problem.name.startswith("1"):
            write_csv(problem.with_suffix(".csv"), rows)
    yield ["quiz"]
    yield ["quiz", "returns"]


def record_verdict(arguments):
    results = [
        {
            **{key: result[key] for key in ("verdict", "first_error", "complete") if key in result},
            "marks": " ".join(
                f"{cell['at']}:{cell['mark']}"
                for cell in result.get("cells", [])
                if cell["mark"] != "correct"
            ),
            "cell_count": len(result.get("cells", [])),
        }
        for result in run_to_json("check", *arguments)
    ]
    status = run_command("check", *arguments, "--format", "json")[0]
    return {"arguments": arguments, "status": status, "results": results}


def main(example_directory, output_directory):
    example_directory = Path(example_directory).resolve()
    os.mkdir(output_directory)
    os.chdir(output_directory)
    methods = save_problems(example_directory)
    write_json_lines("answers.jsonl", record_answers())
    names = [f"starter-{method}" for method in methods if method != "recognize"]
    commands = [*write_sheets([*names, "crossover-bits"]), *write_practice_directory()]
    write_json_lines("verdicts.jsonl", map(record_verdict, commands))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Check that workbooks filled in and saved by LibreOffice are marked the same.

    python -m benchmarks.oracles.libreoffice [UNO_PYTHON]

UNO_PYTHON is an interpreter that can import `uno`: by default /usr/bin/python3, with Debian's
python3-uno. LibreOffice enters each student's values into their blank workbook, typed as text or
pasted as numbers, in English and in German, and saves it as .xlsx and as .ods. One student has the
key's values, and one an error on each sheet. The exit status is 1 if a gradebook differs from that
of the same values in a workbook that LibreOffice never opened.
"""

import csv
import io
import itertools
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from softcalc.parsing.data.workbooks import parse_sheets

METHODS = (
    *("perceptron", "backprop", "mamdani", "ga", "fuzzy", "defuzzify", "alpha-cut", "hopfield"),
    *("kmeans", "pso", "aco", "crossover", "schema", "metrics", "descent", "lvq"),
)
CORRECT_ID, WRONG_ID = "007", "012"
DECIMAL_SIGNS = {"en-US": ".", "de-DE": ","}
ENTRY_MODES = ("typed", "pasted")
SUFFIXES = (".xlsx", ".ods")
MAX_CELLS = 100_000
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")

Sheets = dict[str, list[list[str]]]


def run_softcalc(*arguments: str | Path) -> str:
    """Return the output of the command, which may find mistakes but must not fail."""
    command = [sys.executable, "-m", "softcalc", *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if result.returncode > 1:
        sys.exit(result.stderr)
    return result.stdout


def generate_exam(directory: Path) -> Path:
    """Write an exam with a question per method, and return its directory."""
    questions = [{"method": method, "points": 10} for method in METHODS]
    (directory / "exam.yaml").write_text(json.dumps({"seed": 1, "questions": questions}))
    (directory / "roster.csv").write_text(f"id\n{CORRECT_ID}\n{WRONG_ID}\n")
    exam = directory / "exam"
    run_softcalc("exam", directory / "exam.yaml", "--roster", directory / "roster.csv", "-o", exam)
    return exam


def read_sheets(path: Path) -> Sheets:
    """Return the text of each cell of the workbook at `path`."""
    sheets = parse_sheets(path.read_bytes(), path.name, MAX_CELLS)
    return {name: list(map(list, rows)) for name, rows in sheets.items()}


def iter_entries(blank: Sheets, filled: Sheets) -> Iterator[tuple[str, int, int, str]]:
    """Yield the sheet, row index, column index and text of each cell that the student fills in."""
    for name, rows in filled.items():
        # The blank sheet's spare rows precede its answer, so rows are matched by their label.
        row_indexes = {row[0]: index for index, row in enumerate(blank[name]) if row}
        for row in filter(any, rows):
            blank_row = blank[name][row_indexes[row[0]]]
            for column, (text, given) in enumerate(itertools.zip_longest(row, blank_row)):
                if text and not given:
                    yield name, row_indexes[row[0]], column, text


def add_errors(blank: Sheets, filled: Sheets) -> None:
    """Add 0.125 to the first computed number of each sheet, which gives it three decimals."""
    for name, entries in itertools.groupby(list(iter_entries(blank, filled)), lambda item: item[0]):
        for _, row, column, text in entries:
            if NUMBER.fullmatch(text) and len(text) < 7:
                label = blank[name][row][0]
                filled_row = next(cells for cells in filled[name] if cells[:1] == [label])
                filled_row[column] = f"{float(text) + 0.125:g}"
                break


def write_reference(sheets: Sheets, path: Path) -> None:
    """Write `sheets` as text, without LibreOffice."""
    with xlsxwriter.Workbook(path) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for row_index, row in enumerate(rows):
                for column_index, text in enumerate(row):
                    sheet.write_string(row_index, column_index, text)


def convert_entry(text: str, mode: str, decimal_sign: str) -> str | float:
    """Return what a student enters for the key's `text`."""
    if not NUMBER.fullmatch(text):
        return text
    return float(text) if mode == "pasted" else text.replace(".", decimal_sign)


def fill_workbooks(exam: Path, work: dict[str, Sheets], locale: str, uno_python: str) -> list[Path]:
    """Have LibreOffice enter each student's `work`, and return a directory per mode and format."""
    directories = {
        (mode, suffix): exam.parent / f"{locale}-{mode}-{suffix[1:]}"
        for mode, suffix in itertools.product(ENTRY_MODES, SUFFIXES)
    }
    for directory in directories.values():
        directory.mkdir()
    jobs = []
    for mode, (student_id, filled) in itertools.product(ENTRY_MODES, work.items()):
        source = exam / "students" / f"{student_id}.xlsx"
        cells = [
            (*position, convert_entry(text, mode, DECIMAL_SIGNS[locale]))
            for *position, text in iter_entries(read_sheets(source), filled)
        ]
        outputs = [str(directories[mode, x] / f"work{len(jobs)}{x}") for x in SUFFIXES]
        jobs.append({"source": str(source), "cells": cells, "outputs": outputs})
    peer = Path(__file__).with_name("libreoffice_peer.py")
    command = [uno_python, peer, locale, exam.parent / f"profile-{locale}"]
    half = subprocess.check_output(command, input=json.dumps(jobs), text=True).strip()
    if half != f"0{DECIMAL_SIGNS[locale]}5":
        sys.exit(f"LibreOffice did not use the locale {locale}: it displays 0.5 as {half}.")
    return list(directories.values())


def mark_returns(exam: Path, returns: Path) -> list[dict[str, str]]:
    """Return the rows of the gradebook."""
    gradebook = run_softcalc("check", exam, returns, "--format", "csv")
    return list(csv.DictReader(io.StringIO(gradebook)))


def main() -> int:
    """Compare the gradebook of each locale, entry mode and format with the reference."""
    uno_python = sys.argv[1] if len(sys.argv) > 1 else "/usr/bin/python3"
    with tempfile.TemporaryDirectory() as directory:
        exam = generate_exam(Path(directory))
        work = {x: read_sheets(exam / f"instructor/keys/{x}.xlsx") for x in (CORRECT_ID, WRONG_ID)}
        add_errors(read_sheets(exam / f"students/{WRONG_ID}.xlsx"), work[WRONG_ID])
        reference = Path(directory, "reference")
        reference.mkdir()
        for student_id, sheets in work.items():
            write_reference(sheets, reference / f"{student_id}.xlsx")
        expected = mark_returns(exam, reference)
        correct_total, wrong_total = (float(row["total"]) for row in expected)
        print(f"reference: {correct_total} and {wrong_total} of {10 * len(METHODS)}")
        has_failure = not wrong_total < correct_total == 10 * len(METHODS)
        for locale in DECIMAL_SIGNS:
            for returns in fill_workbooks(exam, work, locale, uno_python):
                actual = mark_returns(exam, returns)
                print(f"{returns.name}: {'same' if actual == expected else (actual, expected)}")
                has_failure |= actual != expected
    return int(has_failure)


if __name__ == "__main__":
    sys.exit(main())

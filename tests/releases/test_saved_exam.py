"""An exam directory of format version 1, and its workbooks, are marked by this release."""

import csv
from pathlib import Path

from tests.helpers import run_command

FIXTURE_DIRECTORY = Path(__file__).parent / "exam_version_1"


def test_key_earns_every_point_and_blank_workbook_earns_none(tmp_path):
    gradebook_file = tmp_path / "gradebook.csv"
    exam, returns = FIXTURE_DIRECTORY / "exam", FIXTURE_DIRECTORY / "returns"
    run_command("check", exam, returns, "-o", gradebook_file)
    rows = list(csv.DictReader(gradebook_file.read_text("utf-8-sig").splitlines()))
    points = [[float(row[question]) for question in ("q1", "q2", "q3")] for row in rows]
    assert [(row["status"], row["flags"]) for row in rows] == [("marked", "")] * 2
    assert points == [[10, 15, 5], [0, 0, 0]]

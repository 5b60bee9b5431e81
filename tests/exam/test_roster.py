"""Rosters as course platforms export them, and the students' file names."""

import re

import pytest

from softcalc.errors import InputError
from softcalc.exam.roster import build_students, read_roster


def read_names(tmp_path, text, id_column=None):
    file = tmp_path / "roster.csv"
    file.write_text(text, "utf-8")
    return {student.id: student.name for student in read_roster(str(file), id_column)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\n007\n7\n", {"007": "", "7": ""}),
        ("\ufeffName;Roll No.\r\nA, B;007\r\n", {"007": "A, B"}),
        ('Class list\n\nStudent_ID,Name\n="007",A\n', {"007": "A"}),
        ("First name,Last name,ID number,Email address\nA,B,007,a@x\n", {"007": "A B"}),
        ("First name,Surname,ID number,Email address\nA,B,,a@x\n", {"a@x": "A B"}),
        ('Student,ID,Section,Quiz\n    Points Possible,,,10\n"B, A",12,S,\n', {"12": "B, A"}),
    ],
)
def test_exported_roster_is_read(tmp_path, text, expected):
    assert read_names(tmp_path, text) == expected


def test_id_column_overrides_the_usual_headings(tmp_path):
    assert read_names(tmp_path, "id,SIS User ID\n1,u9\n", "sis user id") == {"u9": ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,A\n1,B\n", "line 3: repeats the id `1`"),
        ("id,name\n1,A\n,B\n", "line 3: has no id"),
        ("name,id\nB, A,1\n", "more cells"),
        ("name,grade\nA,1\n", "--id-column"),
        ("id,name\n", "0 students"),
    ],
)
def test_invalid_roster_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_names(tmp_path, text)


def test_file_stems_are_portable_and_distinct():
    ids = ["007", "ab", "AB", "../x", "..\\x", "a/b", "a_b", "CON", ".", "x" * 300, "x" * 301]
    stems = [student.file_stem for student in build_students(dict.fromkeys(ids, ""))]
    assert stems[:2] == ["007", "ab"]
    assert len({stem.lower() for stem in stems}) == len(ids)
    assert all(re.fullmatch(r"(?!CON$)\w[\w-]{0,99}", stem) for stem in stems)


def test_assignment_rows_below_the_header_are_skipped(tmp_path):
    (tmp_path / "roster.csv").write_text(
        "Last Name,First Name,Email Address,Quiz\nDate,,,1 Jan\n,,,100\nA,Student,a@example.org,\n"
    )
    students = read_roster(str(tmp_path / "roster.csv"))
    assert [(item.id, item.name) for item in students] == [("a@example.org", "Student A")]

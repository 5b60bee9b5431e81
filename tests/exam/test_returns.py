"""Reading returned files, and matching their paths to the roster."""

import io
import pickle
import zipfile

import pytest
import xlsxwriter

from softcalc.errors import InputError
from softcalc.exam import returns
from softcalc.exam.manifest import Student
from softcalc.exam.matching import RosterIndex
from softcalc.exam.returns import ReturnedFile, list_returned_files
from softcalc.exam.workbook_limits import parse_untrusted_sheets
from softcalc.parsing.data.workbooks import parse_sheets

NAMES_BY_ID = {
    "1": "",
    "7": "Ann Lee",
    "17": "Ann Lee Park",
    "007": "Seán O'Neil",
    "ab": "李",
    "AB": "Bob Smith",
    "cs-7": "",
}
ROSTER = RosterIndex([Student(key, name, key) for key, name in NAMES_BY_ID.items()])


def build_archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def read_archive(tmp_path, members):
    path = tmp_path / "returns.zip"
    path.write_bytes(build_archive(members))
    return {file.relative_path: file for file in list_returned_files([str(path)])}


@pytest.mark.parametrize(
    ("path", "expected_id"),
    [
        ("7.csv", "7"),
        ("17_q1.csv", "17"),
        ("007/question 1.yaml", "007"),
        ("CS_7 q1.csv", "cs-7"),
        ("AB-q1.csv", "AB"),
        ("ab-q1.csv", "ab"),
        ("李.csv", "ab"),
        ("Bob Smith_17_assignsubmission_file_/7.csv", "AB"),
        ("Sean ONeil_1_assignsubmission_file_work.csv", "007"),
        ("smithbob_LATE_7_17_work-1.csv", "AB"),
        ("Ann Lee Park - Midterm(1).csv", "17"),
        ("Lee, Ann/work.csv", "7"),
    ],
)
def test_path_matches_student(path, expected_id):
    assert ROSTER.find_by_path(ReturnedFile(f"quiz-1.zip/{path}", path)).id == expected_id


@pytest.mark.parametrize(
    "path", ["170.csv", "work (1).csv", "7 and 17.csv", "Eve_7_assignsubmission_file_/work.csv"]
)
def test_path_without_exactly_one_student_is_rejected(path):
    with pytest.raises(InputError, match="path"):
        ROSTER.find_by_path(ReturnedFile(f"quiz-1.zip/{path}", path))


def test_archive_is_read_in_memory_without_metadata(tmp_path):
    members = {"../7.csv": "a", "__MACOSX/7.csv": "b", "17.zip": build_archive({"q1.csv": "c"})}
    files = read_archive(tmp_path, members)
    assert {path: file.read_data() for path, file in files.items()} == {
        "../7.csv": b"a",
        "17.zip/q1.csv": b"c",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["returns.zip"]


def test_member_is_expanded_only_when_it_is_read(tmp_path):
    data = bytearray(build_archive({"7.csv": "a" * 50, "8.csv": "b"}))
    # The first member's content follows a header of 30 bytes and its name.
    data[30 + len("7.csv")] ^= 0xFF
    (tmp_path / "returns.zip").write_bytes(data)
    corrupt, intact = list_returned_files([str(tmp_path / "returns.zip")])
    assert not corrupt.error
    with pytest.raises(InputError, match="cannot be read"):
        corrupt.read_data()
    returns.close_archives()
    assert pickle.loads(pickle.dumps(intact)).read_data() == b"b"


def test_file_that_grows_after_listing_is_read_to_its_listed_size(tmp_path):
    (tmp_path / "7.csv").write_text("a")
    (file,) = list_returned_files([str(tmp_path)])
    (tmp_path / "7.csv").write_text("b" * 100)
    assert file.read_data() == b"b"


def test_member_over_a_limit_does_not_affect_the_others(tmp_path):
    members = {
        "large.csv": b"0" * 2_000_001,
        "deep.zip": build_archive({"inner.zip": build_archive({"7.csv": "a"})}),
        "expanding.zip": build_archive({"7.csv": b"0" * 20_000_001}),
        "corrupt.zip": "a",
        "7.csv": "a",
    }
    files = read_archive(tmp_path, members)
    assert files.pop("7.csv").read_data() == b"a"
    assert "cannot be read" in files.pop("corrupt.zip").error
    assert ["over the limit" in file.error for file in files.values()] == [True] * 3


@pytest.mark.parametrize("limit_name", ["MAX_FILE_COUNT", "MAX_TOTAL_BYTES"])
def test_total_over_a_limit_is_rejected(tmp_path, monkeypatch, limit_name):
    monkeypatch.setattr(returns, limit_name, 2)
    with pytest.raises(InputError, match="over the limit"):
        read_archive(tmp_path, {"1.csv": "a", "2.csv": "a", "3.csv": "a"})


def test_cell_limit_counts_all_sheets():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        for _ in range(3):
            workbook.add_worksheet().write(19, 19, "x")
    assert len(parse_sheets(stream.getvalue(), "work.xlsx", 1200)) == 3
    with pytest.raises(InputError, match="1,199 cells"):
        parse_sheets(stream.getvalue(), "work.xlsx", 1199)


def test_long_shared_string_is_rejected_before_it_is_expanded():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        workbook.add_worksheet().write_column(0, 0, ["x" * 2001] * 10)
    with pytest.raises(InputError, match="2,000 characters"):
        parse_untrusted_sheets(stream.getvalue(), "work.xlsx")

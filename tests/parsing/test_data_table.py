import numpy as np
import pandas as pd
import pytest

from softcalc.errors import InputError
from softcalc.parsing.data import table as table_module
from softcalc.parsing.data.source import read_data


@pytest.fixture
def load_table(tmp_path):
    def load(text):
        (tmp_path / "data.csv").write_bytes(text.encode())
        return table_module.read_table(str(tmp_path / "data.csv"))

    return load


def read_all_numbers(table):
    return table.read_numbers(list(range(len(table.header))))


@pytest.mark.parametrize(
    "text",
    [
        "x,t\n1.5,-1\n0.25,2",
        "\ufeffx,t\r\n1.5,-1\r\n\r\n0.25,2\r\n,\r\n\x1a",
        "x\tt\n1.5\t-1\n0.25\t2",
        "x\tt\n1,5\t-1\n0,25\t2",
        "sep=;\nx;t\n1,5;-1\n;\n0,25;2",
        "x;t\n1.5;-1\n0.25;2",
        '"x","t"\n"1,5","-1"\n"0,25","2"',
        "x , t,\n1.5 ,\xa0−1,\n0.25, 2",
        "Sheet 1, as saved\nx,t\n1.5,-1\n0.25,2",
        "Marks\n2024\n\nx,t\n1.5,-1\n0.25,2",
        '"A title\non two lines",\nx,t\n1.5,-1\n0.25,2',
        ",,,\n,x,,t\n,1.5,,-1\n,0.25,,2",
        "```csv\nx,t\n1.5,-1\n0.25,2\n```",
        "x,t\n3/2,-1/1\n25%,'2",
    ],
)
def test_csv_dialects_give_the_same_table(load_table, text):
    table = load_table(text)
    assert table.header == ["x", "t"]
    assert read_all_numbers(table).tolist() == [[1.5, -1], [0.25, 2]]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("x,t\n1,2\n\n3,", 4, "column t: is empty"),
        ("x,t\n1,2\nTotal,2", 3, "`Total` is not a number"),
        ("x,t\nnan,1\n1,2", 2, "`nan` is a missing value"),
        ("x,t\n#DIV/0!,1\n1,2", 2, "is not a number"),
        ("x,t\n2024-01-05,1\n1,2", 2, "is not a number"),
        ("x,t\n1,2\n5%3,1", 3, "is not a number"),
        ("x,t\n1e400,1", 2, "limit"),
        ("x,t\n(5),1", 2, "two readings"),
        ("x,t\n1,2\n1,5,2", 3, "3 cells under 2 headings"),
        ('x,t\n1,2\n"1,500",2', 3, "two readings"),
        ("x;t\n1.500;2,5", 2, "two readings"),
        ("x;t\n1,500;2.5", 2, "two readings"),
        ("x;t\n1.234,5;2", 2, "thousands separators"),
        ("x,note\n1,checked", 2, "only a note"),
        ("x t\n1 2", 2, "Separate columns"),
        ('x,t\n"1,2', 2, "not closed"),
        ("1,2\n3,4", 1, "no header"),
        ("x,t", 1, "no rows"),
        (",x,t\n0,1,2\n1,3,4", None, "no name"),
        ("\n,,\n", None, "is empty"),
    ],
)
def test_error_reports_cause_and_line(load_table, text, line, message):
    with pytest.raises(InputError, match=message) as error_info:
        read_all_numbers(load_table(text))
    assert error_info.value.location.line == line


def test_other_cells_disambiguate_the_decimal_mark(load_table):
    assert read_all_numbers(load_table('x,t\n"1,500","0,5"')).tolist() == [[1.5, 0.5]]
    assert read_all_numbers(load_table("x;t\n1.500;0.5")).tolist() == [[1.5, 0.5]]


def test_text_and_numeric_columns_are_read_from_one_table(load_table):
    table = load_table('kind,x\n"a, b",1\n5" nail,2\nc,3')
    assert table.read_cells(table.find_column("Kind", "target")) == ["a, b", '5" nail', "c"]
    assert table.read_numbers([1]).tolist() == [[1], [2], [3]]
    with pytest.raises(InputError, match="Did you mean `kind`"):
        table.find_column("knd", "target")


def test_text_data_row_is_not_detected_as_the_header(load_table):
    assert load_table("row,reached\nanswer,minimum").read_rows() == [["answer", "minimum"]]
    assert len(load_table("a,b,x\nred,big,1\nblue,small,2").lines) == 2


def test_multiple_blocks_preserve_row_order_and_line_numbers(load_table, monkeypatch):
    monkeypatch.setattr(table_module, "_BLOCK_CELL_COUNT", 1)
    numbers = np.random.default_rng(0).normal(size=(350, 2))
    text = pd.DataFrame(numbers, columns=["x", "t"]).to_csv(sep=";", decimal=",", index=False)
    assert (read_all_numbers(load_table(text)) == numbers).all()
    with pytest.raises(InputError, match="line 352: column t"):
        read_all_numbers(load_table(text + "1;?"))


def test_cell_limit_is_enforced(load_table, monkeypatch):
    monkeypatch.setattr(table_module, "MAX_DATA_CELLS", 4)
    assert len(load_table("x,t\n1,2\n3,4").lines) == 2
    with pytest.raises(InputError, match="limit of 4 cells"):
        load_table("x,t\n1,2\n3,4\n5,6")


def test_dataframe_is_read_like_its_csv():
    table = read_data(pd.DataFrame({"x": [0.1, 2], "kind": ["a\nb", "c"]})).read_table(None)
    assert table.read_numbers([0]).tolist() == [[0.1], [2]]
    assert table.read_cells(1) == ["a b", "c"]


@pytest.mark.parametrize("spelling", ["{!r}", "{:.4f}", " {:.0f} ", "{:.25e}", "{:+g}"])
def test_plain_numbers_are_correctly_rounded(load_table, spelling):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(900, 3)) * 10.0 ** rng.integers(-30, 30, (900, 3))
    rows = [[spelling.format(number) for number in row] for row in numbers.tolist()]
    table = load_table("x,y,t\n" + "\n".join(map(",".join, rows)))
    assert read_all_numbers(table).tolist() == [list(map(float, row)) for row in rows]


@pytest.mark.parametrize(
    "row",
    ["true,1", "null,1", "NaN,1", "1e999,1", "9" * 400 + ",1", "{},1", "1,2],[3,4", "1,2,3\n4"],
)
def test_json_syntax_is_not_a_plain_number(load_table, row):
    with pytest.raises(InputError):
        read_all_numbers(load_table(f"x,t\n1,2\n{row}\n3,4"))

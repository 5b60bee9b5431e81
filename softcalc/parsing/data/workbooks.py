"""The sheets of an .xlsx, .xls or .ods workbook, as rows of text."""

import csv
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import IO
from xml.etree import ElementTree

from softcalc.errors import InputError, SourceLocation, truncate_text
from softcalc.limits import MAX_DATA_CELLS

_MAX_XML_BYTES_PER_CELL = 100
# A spreadsheet keeps this many significant digits of a number.
_SIGNIFICANT_DIGITS = 15
_CHUNK_BYTES = 1 << 22
# The reference of a cell with content. A cell that has only a style is a self-closing element.
_CELL_REFERENCE = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)([0-9]+)["'][^>]*(?<!/)>""")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_RELATIONSHIP_ID = re.compile(r"\{.*relationships\}id")


def read_workbook(file: str, max_bytes: int) -> str:
    """Return the first sheet as CSV text with one line for each sheet row, at full precision."""
    data = read_workbook_bytes(file, max_bytes)
    (rows,) = _load_sheets(data, file, MAX_DATA_CELLS, sheet_count=1).values()
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_format_cell, row) for row in rows)
    return text.getvalue()


def read_workbook_bytes(file: str, max_bytes: int) -> bytes:
    """Return the content of `file`. Raise InputError if it is unreadable or over `max_bytes`."""
    location = SourceLocation(file)
    try:
        with open(file, "rb") as stream:
            if stream.seek(0, io.SEEK_END) > max_bytes:
                message = f"is over the limit of {max_bytes // 10**6} MB."
                raise InputError(message, location=location)
            stream.seek(0)
            return stream.read()
    except OSError as error:
        message = f"cannot be read ({error.strerror or error}). Check the name."
        raise InputError(message, location=location) from None


def parse_sheets(data: bytes, file: str, max_cells: int) -> dict[str, list[list[str]]]:
    """Return the rows of each sheet of the workbook `data`, by the sheet's name.

    A number has the digits that a spreadsheet shows at most. Raise InputError, which names `file`,
    if `data` is not a workbook or its sheets together span more than `max_cells`.
    """
    return {
        name: [list(map(_format_displayed_cell, row)) for row in rows]
        for name, rows in _load_sheets(data, file, max_cells).items()
    }


def _load_sheets(
    data: bytes, file: str, max_cells: int, sheet_count: int | None = None
) -> dict[str, Sequence[Sequence[object]]]:
    """Load the first `sheet_count` sheets, or all of them.

    calamine allocates a sheet's whole bounding rectangle, so its size is checked beforehand.
    """
    import python_calamine

    location = SourceLocation(file)
    try:
        if _exceeds_cell_limit(data, max_cells, sheet_count):
            message = (
                f"spans over the limit of {max_cells:,} cells. Use fewer rows or columns, and "
                "clear any cell far outside the table."
            )
            raise InputError(message, location=location)
        with python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            if not workbook.sheet_names:
                raise LookupError("it has no sheet")
            return {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in workbook.sheet_names[:sheet_count]
            }
    except InputError:
        raise
    except (
        python_calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        LookupError,
        OSError,
        ValueError,
    ) as error:
        message = (
            f"is not a readable workbook ({truncate_text(error)}). Save it again, or as CSV UTF-8."
        )
        raise InputError(message, location=location) from None


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return " ".join(str(value).splitlines())


def _format_displayed_cell(value: object) -> str:
    # Most cells are text of one line.
    if isinstance(value, str) and value.isprintable():
        return value
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value:.{_SIGNIFICANT_DIGITS}G}"
    return _format_cell(value)


def _exceeds_cell_limit(data: bytes, max_cells: int, sheet_count: int | None) -> bool:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False  # An .xls sheet has at most 65,536 rows of 256 cells.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        xml_byte_count = sum(member.file_size for member in archive.infolist())
        if xml_byte_count > _MAX_XML_BYTES_PER_CELL * max_cells:
            return True
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as stream:
                return _exceeds_ods_limit(stream, max_cells)
        for member_name in _list_sheet_members(archive)[:sheet_count]:
            with archive.open(member_name) as stream:
                max_cells -= _count_xlsx_cells(stream)
            if max_cells < 0:
                return True
        return False


def _list_sheet_members(archive: zipfile.ZipFile) -> list[str]:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {item.attrib["Id"]: item.attrib["Target"] for item in relationships}
    return [
        posixpath.join("xl", targets[identifier]).lstrip("/")
        for sheet in sheets
        for name, identifier in sheet.items()
        if _RELATIONSHIP_ID.fullmatch(name)
    ]


def _count_xlsx_cells(stream: IO[bytes]) -> int:
    row_count = column_count = 0
    overlap = b""
    while chunk := stream.read(_CHUNK_BYTES):
        if references := _CELL_REFERENCE.findall(overlap + chunk):
            columns, rows = zip(*references, strict=True)
            row_count = max(row_count, *map(int, set(rows)))
            column_count = max(column_count, *map(_parse_column_letters, set(columns)))
        overlap = chunk[-200:]
    return row_count * column_count


def _parse_column_letters(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _exceeds_ods_limit(stream: IO[bytes], max_cells: int) -> bool:
    """Check every sheet, since calamine expands them all when it opens an .ods file."""
    row_count = column_count = cell_count = 0
    for _, element in ElementTree.iterparse(stream):
        if element.tag == f"{_ODS_TABLE}table":
            max_cells -= cell_count
            row_count = column_count = cell_count = 0
        elif element.tag == f"{_ODS_TABLE}table-row":
            row_count += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
            row_width = _measure_ods_row(element)
            column_count = max(column_count, row_width)
            if row_width:
                cell_count = row_count * column_count
            if cell_count > max_cells:
                return True
            element.clear()
    return False


def _measure_ods_row(row: ElementTree.Element) -> int:
    """Return the column number of the row's last cell with content, or 0."""
    column_number = width = 0
    for cell in row:
        column_number += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
        if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
            width = column_number
    return width

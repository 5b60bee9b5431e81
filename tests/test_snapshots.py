"""Layout snapshots. After an intended change, run this file with `--snapshot-update`."""

import io
import re

import pypdf
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from softcalc import registry
from tests.helpers import AND_PATH, run_command

TEXT_FORMATS = ["table", "json", "csv", "markdown", "latex", "html"]


class TextSnapshotExtension(SingleFileSnapshotExtension):
    """One text file per snapshot, so that a diff reads as the output does."""

    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def text_snapshot(snapshot):
    return snapshot.use_extension(TextSnapshotExtension)


@pytest.mark.parametrize("method_name", registry.list_method_names())
def test_starter(method_name, text_snapshot, tmp_path):
    problem_path = tmp_path / "starter.yaml"
    problem_path.write_text(registry.read_starter(method_name), "utf-8")
    output = run_command(method_name, problem_path).stdout
    assert max(map(len, output.splitlines())) <= 80
    assert output == text_snapshot


@pytest.mark.parametrize("format_name", TEXT_FORMATS)
def test_format(format_name, text_snapshot):
    output = run_command("solve", AND_PATH, "--format", format_name).stdout
    # Figures are left out, since their coordinates would swamp the snapshot.
    assert remove_figures(output).replace("\r\n", "\n") == text_snapshot


def test_pdf_text(text_snapshot, tmp_path):
    pdf_path = tmp_path / "and.pdf"
    run_command("solve", AND_PATH, "-o", pdf_path)
    pages = pypdf.PdfReader(io.BytesIO(pdf_path.read_bytes())).pages
    # Spacing depends on the version of pypdf, so only the characters are compared.
    assert "\n".join("".join(page.extract_text().split()) for page in pages) == text_snapshot


def remove_figures(text):
    pattern = r"<svg.*?</svg>|\\begin\{tikzpicture\}.*?\\end\{tikzpicture\}|data:image/[^)\"]*"
    return re.sub(pattern, "FIGURE", text, flags=re.DOTALL)

"""The manual's generated tables, links and examples."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from docs.tables import DOC_PATHS, update_tables
from softcalc import registry
from tests.helpers import ROOT, run_command

CODE_BLOCK_PATTERN = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
LOCAL_LINK_PATTERN = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
for_each_document = pytest.mark.parametrize("doc_path", DOC_PATHS, ids=lambda path: path.name)


@for_each_document
def test_generated_tables_are_up_to_date(doc_path):
    text = doc_path.read_text("utf-8")
    assert update_tables(text) == text, "run `make docs`"


def test_every_method_is_documented():
    manual = "".join(path.read_text("utf-8") for path in DOC_PATHS)
    assert set(re.findall(r"<!-- keys: (\S+) -->\n", manual)) == set(registry.list_method_names())


def list_anchors(doc_path):
    headings = re.findall(r"^#+ (.*)", doc_path.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@for_each_document
def test_local_links_resolve(doc_path):
    for relative_path, anchor in LOCAL_LINK_PATTERN.findall(doc_path.read_text("utf-8")):
        target_path = doc_path.parent / (relative_path or doc_path.name)
        assert target_path.exists()
        if anchor:
            assert anchor in list_anchors(target_path)


@for_each_document
def test_no_example_is_skipped(doc_path):
    text = doc_path.read_text("utf-8")
    for language, block in CODE_BLOCK_PATTERN.findall(text):
        assert language in ("yaml", "python", "console", "text", "sh")
        if language == "yaml" and not re.search("^method:", block, re.MULTILINE):
            # Such a block is tested only as the input of a command.
            file_name = block.splitlines()[0].removeprefix("# ")
            assert re.search(f"^softcalc .* {re.escape(file_name)}", text, re.MULTILINE), block
        if language in ("console", "sh"):
            # An `sh` block holds the commands of other programs, such as pip.
            is_run = {line.startswith("softcalc ") for line in block.splitlines()}
            assert is_run == {language == "console"}, block


def expand_wildcards(arguments):
    """Expand each pattern to two files only, as the booklet of all problems has its own test."""
    for argument in arguments:
        if "*." in argument:
            yield from sorted(Path().glob(argument))[:2]
        else:
            yield argument


def run_shell_line(line):
    """Run a documented command, with any `>` redirection, and return its standard output."""
    _, *arguments = shlex.split(line, comments=True)
    redirect_path = None
    if arguments[-2:-1] == [">"]:
        *arguments, _, redirect_path = arguments
    command = arguments[0]
    if "q.yaml" in arguments and registry.has_method(command):
        Path("q.yaml").write_text(registry.read_starter(command), "utf-8")
    status, stdout, stderr = run_command(*expand_wildcards(arguments))
    assert status == 0 or (status == 1 and command == "check"), f"{line}\n{stderr}"
    if redirect_path:
        Path(redirect_path).write_text(stdout, "utf-8")
    return stdout


def run_yaml_block(block):
    """Save the block under the name in its first comment, and solve it if it is a problem."""
    name_match = re.match(r"# (\S+\.yaml)\n", block)
    file_name = name_match[1] if name_match else "example.yaml"
    Path(file_name).write_text(block, "utf-8")
    if re.search("^method:", block, re.MULTILINE):
        run_shell_line(f"softcalc solve {file_name}")


@for_each_document
def test_every_example_runs(doc_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "problems", "problems")
    output = ""
    for language, block in CODE_BLOCK_PATTERN.findall(doc_path.read_text("utf-8")):
        lines = block.splitlines()
        if language == "yaml":
            run_yaml_block(block)
        elif language == "python":
            exec(block, {})
        elif language == "console":
            output = "".join(run_shell_line(line) for line in lines if line.startswith("softcalc "))
        elif language == "text":
            # A text block is an excerpt of the preceding console block's output.
            assert [line for line in lines if line != "..." and line not in output] == []

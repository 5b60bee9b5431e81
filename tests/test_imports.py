"""Lazy imports. The layers are checked by the import-linter contracts in pyproject.toml."""

import subprocess
import sys

import pytest

from softcalc import registry

UNUSED_MODULES = {
    *("matplotlib", "contourpy", "sympy", "typst", "PIL", "openpyxl", "xlsxwriter"),
    *(f"softcalc.{name}" for name in ("marking", "practice", "exam", "parsing.interchange")),
    *(f"softcalc.cli.{name}" for name in ("check", "convert", "exam", "examples", "practice")),
}


@pytest.mark.parametrize("method", ["hebb", "mamdani", "newton"])
def test_starter_imports_only_what_it_needs(method):
    program = (
        "import sys; from softcalc.cli.main import run; status = run(sys.argv[1:]);"
        "print(*sys.modules); sys.exit(status)"
    )
    command = [sys.executable, "-c", program, method, registry.get_starter_path(method)]
    process = subprocess.run(command, capture_output=True, check=True)
    modules = set(process.stdout.decode(errors="replace").split())
    method_packages = {name.split(".")[2] for name in modules if "softcalc.methods." in name}
    assert method_packages == {method}
    assert not modules & UNUSED_MODULES

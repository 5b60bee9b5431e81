"""Generate the manual's tables of keys and causes from the methods. Run by `make docs`."""

import re
from collections import defaultdict
from pathlib import Path

from softcalc import registry
from softcalc.core.recorder import Recorder
from softcalc.parsing.models import Problem
from softcalc.services.key_reference import KeyInfo, list_keys
from softcalc.services.load import read_questions

ROOT = Path(__file__).parent.parent
DOC_PATHS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_TABLE_PATTERN = re.compile(
    r"<!-- (?P<marker>keys: (?P<method>[\w-]+)|common keys|causes) -->\n"
    r".*?(?P<end><!-- /(keys|causes) -->)",
    re.DOTALL,
)
# The keys that "Data files" explains, where a method describes them as `hebb` does.
_DATA_KEYS = ("data", "header", "features", "ignore", "missing", "scale", "target", "classes")
_KEY_TABLE_HEADER = ["| Key | Default | Meaning |", "|---|---|---|"]


class _SingleRoundRecorder(Recorder):
    """Stops an iterative solver after one round, which is enough to list its mistakes."""

    def should_stop(self, at_limit: bool = False, converged: bool = False) -> bool:
        return super().should_stop(True, converged)


def _format_key_row(info: KeyInfo) -> str:
    default = f"`{info.default}`" if info.default else ""
    if info.is_required:
        default = "required"
    description = info.description.replace("|", "\\|")
    return f"| `{info.key}` | {default} | {description} |"


def format_key_table(method_name: str, source_by_row: dict[KeyInfo, str]) -> str:
    """Format a method's keys, and add its new rows to `source_by_row`.

    A row that `source_by_row` has is replaced by a reference to its source. A nested key is also
    the source of an equal top-level key, as `selection.count` in `ga` is for `selection`.
    """
    lines = []
    repeated_keys = defaultdict(list)
    for row in list_keys(registry.load_method(method_name).model):
        parent_key = row.key.rpartition(".")[0]
        if row not in source_by_row:
            lines.append(_format_key_row(row))
            source_by_row[row] = f"`{method_name}`"
            source_by_row.setdefault(row.strip_parents(), f"`{method_name}`, under `{parent_key}`")
        elif not parent_key:
            repeated_keys[source_by_row[row]].append(f"`{row.key}`")
    if lines:
        lines = [*_KEY_TABLE_HEADER, *lines, ""]
    lines += [f"As in {source}: {', '.join(keys)}." for source, keys in repeated_keys.items()]
    return "\n".join(lines)


def _list_data_keys() -> list[KeyInfo]:
    return [row for row in list_keys(registry.load_method("hebb").model) if row.key in _DATA_KEYS]


def format_cause_table() -> str:
    """Format the causes that each method lists for its starter and its example problems."""
    causes = {name: set() for name in registry.list_method_names()}
    for path in [*map(registry.get_starter_path, causes), *(ROOT / "problems").glob("*.yaml")]:
        for question in read_questions(str(path)):
            if is_worked_by_hand(question.method_name):
                state = question.solve(_SingleRoundRecorder(question.problem)).state
                mistakes = question.method.list_mistakes(question.problem, state)
                causes[question.method_name].update(f"`{mistake.cause}`" for mistake in mistakes)
    rows = [f"| `{name}` | {' '.join(sorted(ids))} |" for name, ids in causes.items() if ids]
    return "\n".join(["| Method | Causes |", "|---|---|", *rows])


def is_worked_by_hand(method_name: str) -> bool:
    """Return whether the method has practice templates, as every hand calculation does."""
    return (registry.get_method_directory(method_name) / "practice.yaml").exists()


def update_tables(text: str) -> str:
    """Return a Markdown document with the table between each pair of markers regenerated."""
    source_by_row = dict.fromkeys(_list_data_keys(), "[data files](problem-files.md#data-files)")

    def format_table(match: re.Match[str]) -> str:
        if match["method"]:
            table = format_key_table(match["method"], source_by_row)
        elif match["marker"] == "common keys":
            table = "\n".join([*_KEY_TABLE_HEADER, *map(_format_key_row, list_keys(Problem))])
        else:
            table = format_cause_table()
        return f"<!-- {match['marker']} -->\n{table.strip()}\n{match['end']}"

    return _TABLE_PATTERN.sub(format_table, text)


if __name__ == "__main__":
    for doc_path in DOC_PATHS:
        doc_path.write_text(update_tables(doc_path.read_text("utf-8")), "utf-8")

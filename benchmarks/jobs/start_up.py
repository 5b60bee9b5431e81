"""Each hand-sized starter and example, as a table and as JSON; prints the ten slowest."""

from benchmarks.ranking import Case, compute_median, find_worst_cases, time_cases_once
from benchmarks.timing import ROOT, SOFTCALC
from softcalc import registry
from softcalc.practice.validation import TrialRun
from softcalc.services.load import read_questions


def is_hand_sized(path):
    """Return whether `practice` would accept the problem as one to work by hand."""
    questions = read_questions(str(path))
    if questions[0].method_name == "recognize":
        return False
    if any("data" in question.keys for question in questions):
        return False
    return all(TrialRun(question).solution for question in questions)


def run_benchmark(output_directory):
    """Yield the median time in start-ups, and the worst."""
    paths = {name: registry.get_starter_path(name) for name in registry.list_method_names()}
    paths |= {path.name: path for path in sorted((ROOT / "problems").glob("*.yaml"))}
    cases = [
        Case(f"{name}, {format_name}", [*SOFTCALC, "solve", path, "--format", format_name], 1.25)
        for name, path in paths.items()
        if is_hand_sized(path)
        for format_name in ("table", "json")
    ]
    time_cases_once(cases)
    yield compute_median("Hand-sized problems", cases)
    yield from find_worst_cases(cases, repeat_count=5)

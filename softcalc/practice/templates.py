"""Load the templates that practice questions are generated from."""

from collections.abc import Sequence
from functools import cache
from random import Random

from softcalc import registry
from softcalc.core.question import Question, Solution
from softcalc.errors import InputError, SourceLocation
from softcalc.parsing.yaml_tree import RawValue, parse_tree, read_tree
from softcalc.practice.generator import Template
from softcalc.practice.question_text import TEXT_KEYS, validate_text
from softcalc.practice.validation import MAX_HAND_SIZED_STEPS, MAX_HAND_SIZED_VALUES, TrialRun
from softcalc.services.load import build_questions

_DEFAULT_TEXT = "Work this problem, showing every step."


def select_templates(
    method_names: Sequence[str], files: Sequence[str], seed: int
) -> list[Template]:
    """Return a bundled template per method and one per file.

    If there are as many methods as files, each method instead says how to solve its file.
    """
    if len(method_names) == len(files):
        return list(map(load_template_file, files, method_names))
    bundled = [
        choose_template(name, Random(f"{seed} {index}")) for index, name in enumerate(method_names)
    ]
    return bundled + [load_template_file(file, None) for file in files]


@cache
def _load_bundled_templates(method_name: str) -> list[RawValue]:
    """Load a method's `practice.yaml`, or raise InputError if it has none.

    A variant keeps its template's text, so no `question` there quotes a number that can change.
    """
    path = registry.get_method_directory(method_name) / "practice.yaml"
    if not path.exists():
        raise InputError(f"{method_name} is not worked by hand, so it has no practice questions.")
    return parse_tree(path.read_text("utf-8"), path.name)


def choose_template(method_name: str, rng: Random) -> Template:
    """Choose one of the method's bundled templates at random."""
    keys = rng.choice(_load_bundled_templates(method_name))
    return Template({"method": method_name, **keys}, method_name)


def load_template_file(file: str, method_name: str | None, requires_text: bool = False) -> Template:
    """Load a user's problem as a template, or raise InputError if it cannot be varied.

    A title or question that quotes a varied number is omitted or, with `requires_text`, refused.
    """
    questions = build_questions(read_tree(file), method_name, file=file)
    _validate_questions(questions, SourceLocation(file))
    part_keys = [_extract_template_keys(question, requires_text) for question in questions]
    keys = {
        name: value
        for name, value in part_keys[0].items()
        if all(part.get(name) == value for part in part_keys)
    }
    if questions[0].part:
        keys["parts"] = [
            {name: value for name, value in part.items() if name not in keys} for part in part_keys
        ]
    return Template(keys, file)


def _validate_questions(questions: Sequence[Question], location: SourceLocation) -> None:
    if any("data" in question.keys for question in questions):
        message = "takes its numbers from a data file. Type them into the problem to vary them."
        raise InputError(message, location=location)
    # This raises for a method that is not worked by hand.
    _load_bundled_templates(questions[0].method_name)
    solve_hand_sized(questions, location)


def solve_hand_sized(questions: Sequence[Question], location: SourceLocation) -> list[Solution]:
    """Solve each part with every step, or raise InputError if one is too long to do by hand."""
    solutions = [solution for item in questions if (solution := TrialRun(item).solution)]
    if len(solutions) < len(questions):
        message = (
            f"is too long to do by hand: the limit is {MAX_HAND_SIZED_STEPS} steps and "
            f"{MAX_HAND_SIZED_VALUES:,} values. Ask for fewer steps, or make it smaller."
        )
        raise InputError(message, location=location)
    return solutions


def _extract_template_keys(question: Question, requires_text: bool) -> dict[str, RawValue]:
    """Copy the question's keys. Text that a variant would falsify is refused or omitted."""
    keys: dict[str, RawValue] = {"method": question.method_name, "question": _DEFAULT_TEXT}
    omitted_names = {"method"}
    for name in filter(question.keys.__contains__, TEXT_KEYS):
        try:
            with question.locate_errors():
                validate_text(name, question.keys, question.method.model)
        except InputError:
            if requires_text:
                raise
            omitted_names.add(name)
    return keys | {name: item for name, item in question.keys.items() if name not in omitted_names}

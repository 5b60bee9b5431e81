"""Export an exam as Moodle XML, with a category per question."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from softcalc.document.blocks import Passage
from softcalc.document.compose import DisplayOptions
from softcalc.exam.definition import read_definition
from softcalc.exam.manifest import Student
from softcalc.exam.parallel import count_workers, map_in_processes
from softcalc.exam.variants import FixedQuestion, load_sources
from softcalc.render import moodle
from softcalc.services.moodle import build_question

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six")
_STATED_DECIMALS = re.compile(
    rf"\b([0-9]{{1,2}}|{'|'.join(_NUMBER_WORDS)}) (?:decimal|d\.?p\b)", re.IGNORECASE
)


class ExportOptions(NamedTuple):
    """The user's `--digits` and `--no-figures` options."""

    digits: int | None = None
    include_figures: bool = True


class _QuestionRenderer:
    """Renders the categories and the variants of the exam in `exam_file`."""

    def __init__(self, exam_file: str, options: ExportOptions) -> None:
        self._definition = read_definition(exam_file)
        self._sources = load_sources(self._definition)
        self._include_figures = options.include_figures
        digits = options.digits
        if digits is None:
            digits = _find_stated_decimals(self._definition.instructions)
        self._display_options = DisplayOptions(digits)

    def render_categories(self) -> list[str]:
        """Return the category element of each question."""
        paths = ((self._definition.title, self._format_name(i)) for i in range(len(self._sources)))
        return list(map(moodle.render_category, paths))

    def render_variants(self, numbered_id: tuple[int, str]) -> dict[int, str]:
        """Return a student's elements by question index. Only the first has the fixed ones."""
        number, student_id = numbered_id
        return {
            index: self._render_variant(index, number, student_id)
            for index, source in enumerate(self._sources)
            if number == 1 or not isinstance(source, FixedQuestion)
        }

    def _render_variant(self, index: int, number: int, student_id: str) -> str:
        definition = self._definition
        solutions = self._sources[index].generate_exercise(student_id).solutions
        question = build_question(solutions, self._display_options, definition.formulas)
        if definition.instructions:
            note = Passage("Exam", list(definition.instructions.splitlines()))
            question.text.blocks.insert(1, note)
        question = question._replace(name=f"{self._format_name(index)}, variant {number}")
        points = float(definition.questions[index].points)
        return moodle.render_question(question, points, self._include_figures)

    def _format_name(self, index: int) -> str:
        points = float(self._definition.questions[index].points)
        unit = "point" if points == 1 else "points"
        return f"Question {index + 1} ({points:g} {unit}): {self._sources[index].title}"


def render_exam(
    exam_file: str,
    students: Sequence[Student],
    options: ExportOptions,
    advance_progress: Callable[[], None],
) -> str:
    """Return each student's variant of each question, and a fixed question once.

    `advance_progress` is called after each student.
    """
    renderer = _QuestionRenderer(exam_file, options)
    categories = [[element] for element in renderer.render_categories()]
    render_variants: Callable[[tuple[int, str]], dict[int, str]] = renderer.render_variants
    # A pipe cannot be read again by a worker.
    worker_count = count_workers(len(students)) if os.path.isfile(exam_file) else 1
    if worker_count > 1:
        render_variants = partial(_render_in_worker, exam_file, options)
    numbered_ids = enumerate((student.id for student in students), 1)
    with contextlib.closing(
        map_in_processes(render_variants, numbered_ids, worker_count)
    ) as results:
        for elements in results:
            for index, element in elements.items():
                categories[index].append(element)
            advance_progress()
    return moodle.join_elements(element for category in categories for element in category)


def _find_stated_decimals(instructions: str) -> int | None:
    """Return the fewest decimals that `instructions` name, as in "Keep two decimals", or None."""
    counts = (
        int(word) if word.isdigit() else _NUMBER_WORDS.index(word.lower())
        for word in _STATED_DECIMALS.findall(instructions)
    )
    return min(counts, default=None)


_load_renderer = cache(_QuestionRenderer)


def _render_in_worker(
    exam_file: str, options: ExportOptions, numbered_id: tuple[int, str]
) -> dict[int, str]:
    return _load_renderer(exam_file, options).render_variants(numbered_id)

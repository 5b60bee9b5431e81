"""Generate the papers, keys and answer sheets of a class, and write them to a directory."""

import dataclasses
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

from softcalc.core.question import Solution
from softcalc.core.step_selection import ALL_STEPS
from softcalc.document import compose
from softcalc.document.blocks import Block, Document, Heading, Passage, Section
from softcalc.document.compose import DisplayOptions
from softcalc.errors import InputError, SourceLocation, format_count
from softcalc.limits import MAX_PDF_ROWS
from softcalc.practice.generator import Exercise, Template
from softcalc.render import formats, pdf
from softcalc.render.formats import SUFFIXES, OutputTarget
from softcalc.services import export, output_files
from softcalc.services.solve import solve_question

Paper = Sequence[Exercise]
# For each exercise, a solution for each of its parts.
ExerciseSolutions = Sequence[Sequence[Solution]]
MAX_QUESTIONS = 26
# On a paper an assumption is an instruction, and the heading already says "Question".
_PAPER_LABELS = {"Assumed": "Take", "Question": ""}


def generate_papers(templates: Sequence[Template], count: int, seed: int) -> list[Paper]:
    """Generate `count` distinct papers, with an exercise per template.

    Each template has its own random stream, so the first papers do not depend on `count`.
    """
    if len(templates) > MAX_QUESTIONS:
        raise InputError(f"a paper is limited to {MAX_QUESTIONS} questions. Name fewer.")
    streams = [
        template.iter_exercises(Random(f"{seed} {index}"))
        for index, template in enumerate(templates)
    ]
    return [[next(stream) for stream in streams] for _ in range(count)]


def list_exercises(papers: Sequence[Paper]) -> list[Exercise]:
    """List the exercises of all papers, in order."""
    return [exercise for paper in papers for exercise in paper]


def solve_blank(exercise: Exercise) -> list[Solution]:
    """Solve each part for a blank sheet, whose length does not reveal the answer."""
    return [solve_question(part.question, ALL_STEPS, is_blank=True) for part in exercise.solutions]


def _iter_file_stems(papers: Sequence[Paper]) -> Iterator[tuple[int, str]]:
    """Yield each exercise's paper number and file stem, such as `07b-ga`."""
    width = len(str(len(papers)))
    for number, paper in enumerate(papers, 1):
        for index, exercise in enumerate(paper):
            yield number, f"{number:0{width}}{chr(ord('a') + index)}-{exercise.method_name}"


def replace_paper_label(block: Block) -> Block:
    """Return `block` with the margin label that it has on a paper."""
    if isinstance(block, Passage) and block.label in _PAPER_LABELS:
        return dataclasses.replace(block, label=_PAPER_LABELS[block.label])
    return block


def render_papers(papers: Sequence[Paper], target: OutputTarget) -> str | bytes:
    """Render the blank papers as one document."""
    blanks = list(map(solve_blank, list_exercises(papers)))
    return _prepare_rendering(papers, blanks, DisplayOptions(blank=True), target)()


def render_question_bank(papers: Sequence[Paper], options: DisplayOptions, figures: bool) -> str:
    """Render Moodle XML with a category per question, and a variant from each paper."""
    from softcalc.render.moodle import render_quiz
    from softcalc.services.moodle import build_category

    categories = []
    for number, exercises in enumerate(zip(*papers, strict=True), 1):
        name = f"Question {number}: {exercises[0].solutions[0].question.method.title}"
        variants = [exercise.solutions for exercise in exercises]
        categories.append(build_category(("Practice", name), variants, options))
    return render_quiz(categories, figures)


def _build_document(
    papers: Sequence[Paper], solutions: ExerciseSolutions, options: DisplayOptions
) -> Document:
    """Build the papers if `options` is blank, or else their keys."""
    title_prefix, title = ("Paper", "Papers") if options.blank else ("Key to paper", "Keys")
    sections: dict[int, Section] = {}
    for (number, stem), parts in zip(_iter_file_stems(papers), solutions, strict=True):
        question = compose.build_section(parts, options)
        if number not in sections:
            paper_title = f"{title_prefix} {number}"
            header: list[Block] = [Heading(paper_title, 1)]
            if options.blank:
                header.append(Passage("Name", ["_" * 40], is_given=True))
            sections[number] = Section(paper_title, header, question.number_format)
        blocks = sections[number].blocks
        blocks.append(Heading(f"Question {stem.partition('-')[0]}. {question.title}", 2))
        blocks += map(replace_paper_label, question.blocks[1:])
    return Document(title, list(sections.values()))


def _prepare_rendering(
    papers: Sequence[Paper],
    solutions: ExerciseSolutions,
    options: DisplayOptions,
    target: OutputTarget,
) -> Callable[[], str | bytes]:
    """Do the Python part of rendering, and return a function that does typst's part."""
    if target.format in export.DATA_FORMATS:
        content = export.render_solutions(solutions, options, target)
        return lambda: content
    document = _build_document(papers, solutions, options)
    if target.format != "pdf":
        content = formats.render_document(document, target)
        return lambda: content
    try:
        return pdf.prepare_compilation(document, target)
    except pdf.RowLimitError as error:
        message = (
            f"one paper or key would have {error.row_count:,} rows, and a PDF holds at most "
            f"{MAX_PDF_ROWS:,} for one student. Set fewer questions, or use --format html."
        )
        raise InputError(message, "--format") from None


def _render_files(
    papers: Sequence[Paper], options: DisplayOptions, target: OutputTarget
) -> list[str | bytes]:
    """Render the papers, the keys, and then each exercise's problem file and answer sheet."""
    exercises = list_exercises(papers)
    blank_options = dataclasses.replace(options, blank=True)
    exercise_files: list[str | bytes] = []
    with ThreadPoolExecutor(2) as executor:
        # typst takes longest on the keys, so they start first and the rest overlaps with them.
        solutions = [exercise.solutions for exercise in exercises]
        keys = executor.submit(_prepare_rendering(papers, solutions, options, target))
        blanks = list(map(solve_blank, exercises))
        questions = executor.submit(_prepare_rendering(papers, blanks, blank_options, target))
        for exercise, parts in zip(exercises, blanks, strict=True):
            answer_sheet = export.render_solutions([parts], blank_options, OutputTarget("csv"))
            exercise_files += [exercise.text, answer_sheet]
    return [questions.result(), keys.result(), *exercise_files]


def _reject_existing_files(directory: str, names: Sequence[str]) -> None:
    existing = [name for name in names if os.path.lexists(os.path.join(directory, name))]
    if not existing:
        return
    description = existing[0]
    if len(existing) > 1:
        description += f" and {format_count(len(existing) - 1, 'other file')}"
    message = f"already holds {description}, which would be lost. Choose another directory."
    raise InputError(message, location=SourceLocation(directory))


def write_papers(
    papers: Sequence[Paper], directory: str, options: DisplayOptions, target: OutputTarget
) -> None:
    """Write every file into `directory`. If any exists, raise InputError and write none."""
    suffix = SUFFIXES[target.format][0]
    names = [f"paper{suffix}", f"key{suffix}"]
    for _, stem in _iter_file_stems(papers):
        names += [f"{stem}.yaml", f"{stem}.csv"]
    _reject_existing_files(directory, names)
    contents = _render_files(papers, options, target)
    # Rendering can take minutes, in which another process may have created one of the files.
    _reject_existing_files(directory, names)
    try:
        os.makedirs(directory, exist_ok=True)
    except OSError as error:
        message = f"cannot be made a directory ({error.strerror}). Choose another name."
        raise InputError(message, location=SourceLocation(directory)) from None
    for name, content in zip(names, contents, strict=True):
        output_files.save_output(content, os.path.join(directory, name))

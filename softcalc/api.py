"""The Python API: `solve` and `check`, on the same services as the commands."""

import abc
import contextlib
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from softcalc.core.question import Question, Solution
from softcalc.core.step_selection import parse_step_selection
from softcalc.document.blocks import Document
from softcalc.document.compose import DisplayOptions, build_document, join_sections
from softcalc.errors import InputError
from softcalc.limits import MAX_DIGITS
from softcalc.parsing.files import track_input_files
from softcalc.parsing.python_values import convert_problem_keys, convert_value
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render import formats, json
from softcalc.render.formats import OutputTarget
from softcalc.services import export, output_files
from softcalc.services.load import SETTINGS_LOCATION, build_questions, read_questions
from softcalc.services.solve import describe_omitted_steps, restore_omitted_steps, solve_question

if TYPE_CHECKING:
    from softcalc.marking.results import GradedSubmission

FilePath = str | os.PathLike[str]
ProblemSource = FilePath | Mapping[str, object] | None
_PartT = TypeVar("_PartT")


class _Result(abc.ABC):
    """A result that prints as the command would, and is typeset in Jupyter."""

    def __init__(self, input_files: set[str]) -> None:
        # Absolute paths still identify the inputs after a change of working directory.
        self._input_files = set(map(os.path.abspath, input_files))

    def _get_sheet_solutions(self) -> list[Solution] | None:
        """Return the marked problem's solutions, or None if `save` may replace an answer sheet."""
        return None

    @abc.abstractmethod
    def _render(self, options: DisplayOptions, target: OutputTarget) -> str | bytes: ...

    @abc.abstractmethod
    def _build_document(self) -> Document: ...

    def save(
        self,
        file: FilePath,
        *,
        format: str | None = None,
        paper: str = "a4",
        digits: int | None = None,
        fractions: bool = False,
        explain: bool = False,
        force: bool = False,
    ) -> None:
        """Write a file in the format of its suffix.

        Without `force` it never replaces an input of the run, nor does marked work replace a
        filled-in answer sheet.
        """
        if digits is not None:
            if digits not in range(MAX_DIGITS + 1):
                raise InputError(f"needs a whole number from 0 to {MAX_DIGITS}.", "digits")
            digits = int(digits)
        path = os.fspath(file)
        target = OutputTarget(formats.resolve_format(format, path), formats.parse_paper_size(paper))
        if not force:
            solutions = self._get_sheet_solutions()
            output_files.reject_overwrite(path, self._input_files, solutions, "force=True")
        content = self._render(DisplayOptions(digits, fractions, explain), target)
        output_files.save_output(content, path)

    def __str__(self) -> str:
        return str(self._render(DisplayOptions(), OutputTarget()))

    def _repr_html_(self) -> str:
        from softcalc.render import html

        return html.render_fragment(self._build_document(), OutputTarget("html"))


class _SolvedPart:
    """One part's `solution` as a report shows it, and as JSON, CSV and `.steps` hold it."""

    def __init__(self, solution: Solution, uses_default_steps: bool) -> None:
        self.solution = solution
        self._uses_default_steps = uses_default_steps
        if hasattr(solution.problem, "image"):
            # The solver reads the image file, which may change before the steps are requested.
            _ = self.exported_solution

    @cached_property
    def exported_solution(self) -> Solution:
        """The solution with the steps that data formats hold."""
        return restore_omitted_steps(self.solution) if self._uses_default_steps else self.solution

    def warn_of_omitted_steps(self, stack_level: int) -> None:
        """Issue a UserWarning if the default selection omits steps from the export."""
        message = describe_omitted_steps(self.exported_solution, 'steps="all"')
        if message and self._uses_default_steps:
            warnings.warn(message, stacklevel=stack_level + 1)


class Solved(_Result):
    """A worked problem. Its values are those of the JSON result, as plain Python.

    A problem with `parts` has one Solved for each in `parts`, and no values of its own.
    """

    def __init__(self, parts: list[_SolvedPart], input_files: set[str]) -> None:
        super().__init__(input_files)
        self._parts = parts
        self._solutions = [part.solution for part in parts]

    @property
    def parts(self) -> list["Solved"]:
        """A Solved for each part."""
        return [Solved([part], self._input_files) for part in self._parts]

    @cached_property
    def _exported_steps(self) -> Any:
        return json.build_result(_get_only_part(self._parts).exported_solution)["steps"]

    @cached_property
    def _result(self) -> dict[str, Any]:
        return json.build_result(_get_only_part(self._solutions))

    @cached_property
    def answer(self) -> dict[str, Any]:
        """The final values, by name."""
        return json.to_plain_values(_get_only_part(self._solutions).answer.to_tree())

    @property
    def steps(self) -> list[dict[str, Any]]:
        """A mapping for each step, ready for `pandas.DataFrame`. Warns if steps are omitted."""
        _get_only_part(self._parts).warn_of_omitted_steps(stack_level=2)
        return self._exported_steps

    @property
    def assumptions(self) -> dict[str, Any]:
        """Each default that could change the result, by key."""
        return self._result["assumptions"]

    @property
    def notes(self) -> list[str]:
        """Remarks on the problem and its result."""
        return self._result["notes"]

    def _render(self, options: DisplayOptions, target: OutputTarget) -> str | bytes:
        if target.format not in export.DATA_FORMATS:
            return export.render_solutions([self._solutions], options, target)
        for part in self._parts:
            part.warn_of_omitted_steps(stack_level=3)
        solutions = [part.exported_solution for part in self._parts]
        return export.render_solutions([solutions], options, target)

    def _build_document(self) -> Document:
        return build_document([self._solutions], DisplayOptions())

    def __repr__(self) -> str:
        first = self._solutions[0]
        size = f"{len(self._parts)} parts" if len(self._parts) > 1 else f"{first.step_count} steps"
        return f"<Solved {first.question.method_name}, {size}>"


class Marked(_Result):
    """Marked work. Its values are those of `check`'s JSON result.

    Work on several parts has a `verdict`, `score` and `accuracy`, and one Marked for each part
    attempted in `parts`.
    """

    def __init__(self, submission: "GradedSubmission", hint: bool, input_files: set[str]) -> None:
        super().__init__(input_files)
        self._submission = submission
        self._hint = hint

    @property
    def parts(self) -> list["Marked"]:
        """A Marked for each part that was attempted."""
        from softcalc.marking.results import GradedSubmission

        return [
            Marked(GradedSubmission(self._submission.file, [part]), self._hint, self._input_files)
            for part in self._submission.graded_parts
        ]

    @cached_property
    def _result(self) -> dict[str, Any]:
        from softcalc.marking.results import build_part_result

        part = _get_only_part(self._submission.graded_parts)
        return json.to_plain_values(build_part_result(part, self._hint))

    @property
    def verdict(self) -> str:
        """`correct`, `other-convention` or `wrong`."""
        return self._submission.verdict

    @property
    def first_error(self) -> str | None:
        """The path of the first wrong cell in working order."""
        return self._result["first_error"]

    @property
    def causes(self) -> list[str]:
        """The id of each known mistake that reproduces the first wrong cell."""
        return self._result["causes"]

    @property
    def convention(self) -> dict[str, Any]:
        """The open keys under which the work was marked, where they are not the defaults."""
        return self._result["convention"]

    @property
    def score(self) -> float:
        """The share of the credit that the work earns. Of several parts, their mean score."""
        return self._submission.score

    @property
    def accuracy(self) -> float:
        """The share of the given cells that are correct or carried."""
        return self._submission.accuracy

    @property
    def complete(self) -> float:
        """The share of the solution's cells that were given."""
        return self._result["complete"]

    @property
    def notes(self) -> list[str]:
        """Remarks on the problem and the submission."""
        return self._submission.notes

    @property
    def cells(self) -> list[dict[str, Any]]:
        """The `at`, `given`, `expected` and `mark` of each cell."""
        return self._result["cells"]

    def _get_sheet_solutions(self) -> list[Solution]:
        return [part.solution for part in self._submission.graded_parts]

    def _render(self, options: DisplayOptions, target: OutputTarget) -> str | bytes:
        from softcalc.services.check import render_results

        return render_results([self._submission], False, options, target, self._hint)

    def _build_document(self) -> Document:
        from softcalc.marking.report import build_section

        section = build_section(self._submission.graded_parts, DisplayOptions(), self._hint)
        return join_sections([section])

    def __repr__(self) -> str:
        return f"<Marked {self.verdict}>"


def solve(problem: ProblemSource = None, /, *, steps: str | None = None, **keys: object) -> Solved:
    """Work a problem given as a file, as a mapping, as keywords, or as both.

    Keywords override the problem's keys; write `and_` for `and`. `steps` is as for `--steps`.
    Bad input raises InputError.
    """
    step_selection = parse_step_selection(None if steps is None else str(steps))
    with track_input_files() as input_files, _hide_settings_location():
        parts = [
            _SolvedPart(solve_question(question, step_selection), steps is None)
            for question in _load_questions(problem, keys)
        ]
        return Solved(parts, input_files)


def check(
    problem: ProblemSource = None,
    answers: FilePath | Mapping[str, object] | Sequence[object] | None = None,
    *,
    hint: bool = False,
    **keys: object,
) -> Marked:
    """Mark `answers`: a file, or a mapping with `steps` or `answer`, or a list with one per part.

    The problem is given as to `solve`. Bad input raises InputError.
    """
    from softcalc.marking.grader import Grader
    from softcalc.marking.submission_reader import parse_submission_tree, read_submissions
    from softcalc.services.check import grade_parts

    with track_input_files() as input_files, _hide_settings_location():
        graders = [Grader(question) for question in _load_questions(problem, keys)]
        if isinstance(answers, str | os.PathLike):
            submissions = read_submissions(os.fspath(answers), len(graders))
        else:
            tree = _convert_answers(answers)
            submissions = parse_submission_tree(tree, "the answers", len(graders))
        return Marked(grade_parts(graders, submissions), hint, input_files)


@contextlib.contextmanager
def _hide_settings_location() -> Iterator[None]:
    """Remove the location `--set` from an InputError, since a keyword is not that option."""
    try:
        yield
    except InputError as raised:
        for error in (raised, *raised.related_errors):
            if error.location == SETTINGS_LOCATION:
                error.location = None
        raise


def _get_only_part(parts: Sequence[_PartT]) -> _PartT:
    if len(parts) > 1:
        raise InputError("the problem has several, so take one first, as `.parts[0]`.", "parts")
    return parts[0]


def _load_questions(problem: ProblemSource, keys: Mapping[str, object]) -> list[Question]:
    settings = [([name.rstrip("_")], raw) for name, raw in convert_problem_keys(keys).items()]
    if isinstance(problem, str | os.PathLike):
        return read_questions(os.fspath(problem), None, settings)
    return build_questions(convert_problem_keys({} if problem is None else problem), None, settings)


def _convert_answers(answers: object) -> RawValue:
    """Convert answers to a raw tree. None and NaN omit a cell, and steps may be a DataFrame."""
    if isinstance(answers, Solved):
        answers = [{"steps": part._exported_steps, "answer": part.answer} for part in answers.parts]
    if isinstance(answers, list | tuple):
        return [_convert_answers(part) for part in answers]
    if hasattr(answers, "columns"):
        answers = {"steps": answers}
    if isinstance(answers, Mapping) and hasattr(answers.get("steps"), "columns"):
        answers = {**answers, "steps": answers["steps"].to_dict("records")}
    return convert_value(answers, missing="_")

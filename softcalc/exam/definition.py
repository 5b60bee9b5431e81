"""The exam file: its title block, its seed and the source of each question."""

import os
from typing import Annotated, Self

from pydantic import model_validator

from softcalc.errors import InputError, SourceLocation
from softcalc.numeric.numbers import Value
from softcalc.parsing import notation
from softcalc.parsing.files import resolve_input_path, set_base_directory
from softcalc.parsing.models import (
    FieldParser,
    Flag,
    NonNegativeInteger,
    ProblemModel,
    Text,
    define_key,
    define_range,
)
from softcalc.parsing.overrides import find_location
from softcalc.parsing.yaml_tree import read_tree
from softcalc.practice.papers import MAX_QUESTIONS

MAX_POINTS = 10_000
InputPath = Annotated[str, FieldParser(resolve_input_path)]


class QuestionDefinition(ProblemModel):
    """One item of `questions`. With `like` or `file`, `method` says how to solve that file."""

    method: Text | None = define_key("The method of a generated question.")
    like: InputPath | None = define_key("A problem file, whose numbers differ for each student.")
    file: InputPath | None = define_key("A problem file, which is the same for every student.")
    points: Annotated[
        Value, define_range(notation.read_number, 0, MAX_POINTS, exclude_low=True)
    ] = define_key("The question's maximum points.", 1)

    @model_validator(mode="after")
    def _require_one_source(self) -> Self:
        if (self.like and self.file) or not (self.method or self.like or self.file):
            raise InputError("needs one of `method`, `like` and `file`, as {method: hebb}.")
        return self


class ExamDefinition(ProblemModel):
    """The keys of an exam file. Problem paths are already resolved against its directory."""

    title: Text = define_key("The heading of each paper.", "Exam")
    course: Text = define_key("Printed in the title block.", "")
    date: Text = define_key("Printed in the title block.", "")
    duration: Text = define_key("Printed in the title block.", "")
    instructions: Text = define_key("Printed below the title block.", "")
    formulas: Flag = define_key("Whether each question states its method's equations.", True)
    seed: NonNegativeInteger = define_key("With a student's id, fixes their variants.", 0)
    questions: list[QuestionDefinition] = define_key("The questions, in order.", ...)

    @model_validator(mode="after")
    def _limit_question_count(self) -> Self:
        if not 0 < len(self.questions) <= MAX_QUESTIONS:
            message = f"has {len(self.questions)} items, and needs from 1 to {MAX_QUESTIONS}."
            raise InputError(message, "questions")
        return self


def read_definition(file: str) -> ExamDefinition:
    """Read and validate an exam file. An InputError has the line of its key."""
    tree = read_tree(file)
    if not (isinstance(tree, dict) and "questions" in map(str.lower, tree)):
        message = "needs a list of `questions`, as `questions: [{method: hebb, points: 10}]`."
        raise InputError(message, location=SourceLocation(file))
    try:
        with set_base_directory(os.path.dirname(file)):
            return ExamDefinition.parse_tree(tree)
    except InputError as failure:
        for error in (failure, *failure.related_errors):
            error.location = find_location(tree, error.key) or SourceLocation(file)
        raise

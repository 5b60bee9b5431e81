"""The source of each question, which gives a student's variant from the seed and the id."""

import os
from pathlib import Path, PurePath
from random import Random

from softcalc import registry
from softcalc.errors import InputError, SourceLocation, prefix_error_key
from softcalc.exam.definition import ExamDefinition, QuestionDefinition
from softcalc.exam.manifest import PROBLEMS_DIRECTORY, Student
from softcalc.immutable import immutable
from softcalc.parsing.files import track_input_files
from softcalc.parsing.yaml_tree import read_tree
from softcalc.practice import templates
from softcalc.practice.generator import Exercise, Template
from softcalc.practice.serialization import format_problem_file
from softcalc.services.load import FOREIGN_SUFFIXES, read_questions


@immutable
class VariedQuestion:
    """Question `number` of an exam, with a variant of `template` for each student."""

    number: int
    template: Template
    seed: int

    @property
    def title(self) -> str:
        """The title of the question's method."""
        return self.template.trials[0].question.method.title

    def generate_exercise(self, student_id: str) -> Exercise:
        """Return the student's variant, which depends on no other student."""
        rng = Random(f"{self.seed} {self.number} {student_id}")
        return self.template.generate_equivalent_exercise(rng)

    def get_problem_path(self, student: Student) -> str:
        """Return the path of the student's problem file within the exam directory."""
        return f"{PROBLEMS_DIRECTORY}/{student.file_stem}-q{self.number}.yaml"


@immutable
class FixedQuestion:
    """A question that is the same for every student.

    `files` has the content of the problem file and its data files, by path in the exam directory.
    """

    exercise: Exercise
    problem_path: str
    files: dict[str, bytes]

    @property
    def title(self) -> str:
        """The title of the question's method."""
        return self.exercise.solutions[0].question.method.title

    def generate_exercise(self, student_id: str) -> Exercise:
        """Return the one exercise, whatever `student_id` is."""
        return self.exercise

    def get_problem_path(self, student: Student) -> str:
        """Return the path of the shared problem file within the exam directory."""
        return self.problem_path


QuestionSource = VariedQuestion | FixedQuestion


def load_sources(definition: ExamDefinition) -> list[QuestionSource]:
    """Load the source of each question, or raise InputError if one cannot be set."""
    return [
        _load_source(question, number, definition.seed)
        for number, question in enumerate(definition.questions, 1)
    ]


def _load_source(question: QuestionDefinition, number: int, seed: int) -> QuestionSource:
    method_name = None
    if question.method:
        with prefix_error_key("questions", number - 1):
            method_name = registry.resolve_method_name(question.method)
    if question.file:
        return _load_fixed_question(question.file, method_name, number)
    if question.like:
        template = templates.load_template_file(question.like, method_name, requires_text=True)
    else:
        template = templates.choose_template(str(method_name), Random(f"{seed} {number}"))
    return VariedQuestion(number, template, seed)


def _load_fixed_question(file: str, method_name: str | None, number: int) -> FixedQuestion:
    if file.lower().endswith(FOREIGN_SUFFIXES):
        message = "is not a problem file. Make one from it by `softcalc convert`."
        raise InputError(message, location=SourceLocation(file))
    with track_input_files() as input_files:
        questions = read_questions(file, method_name)
        solutions = templates.solve_hand_sized(questions, SourceLocation(file))
    keys = read_tree(file)
    if method_name:
        keys = {**keys, "method": method_name}
    exercise = Exercise(questions[0].method_name, format_problem_file(keys), solutions)
    problem_path = f"{PROBLEMS_DIRECTORY}/q{number}/problem.yaml"
    files = {problem_path: exercise.text.encode()}
    for data_file in input_files - {file}:
        relative_path = PurePath(os.path.relpath(data_file, os.path.dirname(file) or os.curdir))
        if os.pardir in relative_path.parts:
            message = f"reads {data_file}, which is outside its directory. Move that file into it."
            raise InputError(message, location=SourceLocation(file))
        path = f"{PROBLEMS_DIRECTORY}/q{number}/{relative_path.as_posix()}"
        files[path] = Path(data_file).read_bytes()
    return FixedQuestion(exercise, problem_path, files)

"""The layout of an exam directory, and the manifest that lists its students and problems."""

import json
import os
from dataclasses import asdict

from pydantic import TypeAdapter

from softcalc.core.question import Question
from softcalc.errors import InputError, SourceLocation
from softcalc.immutable import immutable
from softcalc.parsing.files import read_text
from softcalc.services.load import read_questions

# Every later release must load a manifest of this version.
FORMAT_VERSION = 1
# Paths within an exam directory, with `/` on every platform.
MANIFEST_PATH = "instructor/exam.json"
PROBLEMS_DIRECTORY = "instructor/problems"
KEYS_DIRECTORY = "instructor/keys"
KEYS_PATH = "instructor/keys.pdf"
STUDENTS_DIRECTORY = "students"
PAPERS_PATH = "papers.pdf"
_MAX_MANIFEST_BYTES = 100_000_000


@immutable
class ExamQuestion:
    """A question's title and its maximum points."""

    title: str
    points: float


@immutable
class Student:
    """A roster entry. `name` may be empty.

    `file_stem` is a portable file name that is unique in the exam, even ignoring case.
    `problem_files` has a path per question, relative to the exam directory.
    """

    id: str
    name: str
    file_stem: str
    problem_files: tuple[str, ...] = ()


@immutable
class Manifest:
    """The title, questions and students of a generated exam."""

    title: str
    questions: tuple[ExamQuestion, ...]
    students: tuple[Student, ...]


def format_manifest(manifest: Manifest) -> str:
    """Return the JSON text of `manifest`, with the format version."""
    data = {"format_version": FORMAT_VERSION, **asdict(manifest)}
    return json.dumps(data, ensure_ascii=True, indent=1) + "\n"


def is_exam_directory(path: str) -> bool:
    """Return whether `path` is a directory with a manifest."""
    return os.path.isfile(os.path.join(path, MANIFEST_PATH))


def load_manifest(exam_directory: str) -> Manifest:
    """Load the manifest. Raise InputError if it is unreadable, invalid or of a later version."""
    file = os.path.join(exam_directory, MANIFEST_PATH)
    text = read_text(file, _MAX_MANIFEST_BYTES)
    try:
        data = json.loads(text)
        if data["format_version"] <= FORMAT_VERSION:
            return TypeAdapter(Manifest).validate_python(data)
        message = (
            f"has format version {data['format_version']}, and this release supports up to "
            f"{FORMAT_VERSION}. Upgrade softcalc."
        )
    except (ValueError, LookupError, TypeError):
        message = "is not a valid exam manifest. Restore it, or run `softcalc exam` again."
    raise InputError(message, location=SourceLocation(file))


def read_problem(exam_directory: str, problem_file: str) -> list[Question]:
    """Read one of a student's `problem_files`, and return a question per part."""
    return read_questions(os.path.join(exam_directory, problem_file))

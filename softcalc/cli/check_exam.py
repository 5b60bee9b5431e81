"""`softcalc check` on an exam directory: the gradebook, the feedback and the summary."""

import os
from collections.abc import Sequence

import typer

from softcalc.cli import console
from softcalc.cli.paths import OutputFile
from softcalc.document.compose import join_sections
from softcalc.errors import InputError, SourceLocation
from softcalc.exam import class_marking, feedback, gradebook
from softcalc.exam.class_marking import FeedbackOptions
from softcalc.exam.manifest import Manifest, load_manifest
from softcalc.exam.returns import close_archives, list_returned_files
from softcalc.marking.submission_files import get_file_identity, list_files
from softcalc.parsing.normalize import normalize_key
from softcalc.render import terminal
from softcalc.render.formats import OutputTarget
from softcalc.services.output_files import save_output


def check_exam(
    exam_directory: str,
    return_paths: Sequence[str],
    output_file: OutputFile,
    format_name: str | None,
    feedback_options: FeedbackOptions | None,
) -> int:
    """Mark `return_paths`, write the gradebook and any feedback, and return the exit status.

    Every output path is checked before anything is marked or written.
    """
    if not return_paths:
        message = "is an exam directory. Name the returned files, directories or archives after it."
        raise InputError(message, location=SourceLocation(exam_directory))
    manifest = load_manifest(exam_directory)
    format_name = _resolve_gradebook_format(format_name, output_file.path)
    earlier_outputs = _check_gradebook_path(output_file, [exam_directory, *return_paths])
    if feedback_options:
        earlier_outputs += _check_feedback_paths(feedback_options.directory, manifest)
    try:
        files = list_returned_files(return_paths, [*earlier_outputs, exam_directory])
        if not files:
            raise InputError("holds no returned files.", location=SourceLocation(return_paths[0]))
        with console.show_count_progress("Reading", len(files)) as advance_progress:
            attempts = class_marking.read_attempts(manifest, files, return_paths, advance_progress)
        if feedback_options:
            _create_directory(feedback_options.directory)
        with console.show_count_progress("Marking", len(manifest.students)) as advance_progress:
            rows = class_marking.mark_class(
                exam_directory, manifest, attempts, feedback_options, advance_progress
            )
    finally:
        close_archives()
    table = gradebook.build_cells(rows, len(manifest.questions))
    if format_name == "csv":
        console.write_output(gradebook.render_csv(table), OutputTarget("csv"), output_file.path)
    elif output_file.path:
        save_output(gradebook.render_workbook(table), output_file.path)
    if output_file.path or format_name == "table":
        summary = join_sections([gradebook.build_summary(manifest, rows, not output_file.path)])
        typer.echo(terminal.render_document(summary, console.detect_terminal()), nl=False)
    has_mistake = any(causes for row in rows for causes in row.causes)
    return console.EXIT_MISTAKE if has_mistake else 0


def _resolve_gradebook_format(format_name: str | None, path: str | None) -> str:
    """Return "csv", "xlsx" for a file, or "table" for the terminal."""
    if path is None:
        name, allowed_names = normalize_key(format_name or "table"), ("table", "csv")
    else:
        suffix = os.path.splitext(path)[1].removeprefix(".")
        name, allowed_names = normalize_key(format_name or suffix or "csv"), ("csv", "xlsx")
    if name not in allowed_names:
        message = "a gradebook is a .csv or .xlsx file. Use -o gradebook.csv or -o gradebook.xlsx."
        raise InputError(message, "--format" if format_name else "-o")
    return name


def _check_gradebook_path(output_file: OutputFile, input_paths: Sequence[str]) -> list[str]:
    """Return the output path if it holds an earlier gradebook. Refuse to replace another file.

    `--force` allows that, except for a file at or below `input_paths`.
    """
    path = output_file.path
    if path is None:
        return []
    location = SourceLocation(path)
    if not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise InputError("is in a directory that does not exist.", location=location)
    if not os.path.isfile(path) or not os.path.getsize(path) or gradebook.is_gradebook(path):
        return [path]
    if get_file_identity(path) in map(get_file_identity, list_files(input_paths)):
        message = "is an input of this run, and would be lost. Choose another output name."
        raise InputError(message, location=location)
    if not output_file.force:
        message = "is not a gradebook, and would be lost. Choose another name, or use --force."
        raise InputError(message, location=location)
    return []


def _check_feedback_paths(directory: str, manifest: Manifest) -> list[str]:
    paths = [feedback.get_feedback_path(directory, student) for student in manifest.students]
    feedback.reject_other_files(paths)
    return paths


def _create_directory(directory: str) -> None:
    try:
        os.makedirs(directory, exist_ok=True)
    except OSError as error:
        message = f"cannot be created as a directory ({error.strerror}). Choose another name."
        raise InputError(message, location=SourceLocation(directory)) from None

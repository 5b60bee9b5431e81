"""The time and memory to mark an exam of four questions, with feedback, from a zip of workbooks.

`python -m benchmarks.jobs.exam_marking --students 3000` runs it on another class size.
"""

import csv
import dataclasses
import functools
import operator
import random
import zipfile

from benchmarks.jobs.exam import EXAM, STUDENT_COUNT, measure_memory_bound, print_measurements
from benchmarks.students import STEADY_HABITS, sample_slip, simulate_sheet
from benchmarks.timing import SOFTCALC, measure_startup_ratio
from softcalc.core.value_types import iter_cells
from softcalc.document.compose import DisplayOptions
from softcalc.exam import manifest, workbook_layout
from softcalc.exam.definition import read_definition
from softcalc.exam.roster import build_numbered_students
from softcalc.exam.variants import load_sources
from softcalc.practice.papers import solve_blank
from softcalc.render import xlsx
from softcalc.render.cell_names import get_cell_names
from softcalc.render.grid import CellRole
from softcalc.services.export import build_solution_grid

# Of every six answers, one has a slip that is carried on and one has a known mistake.
ANSWER_KINDS = ("slip", "mistake", "right", "right", "right", "right")
STARTUPS_PER_STUDENT = 50 / 300
# A slip within rounding, or a mistake that changes no value of a variant, keeps full points.
MIN_PENALIZED_SHARE = 0.75


def simulate_answer(solution, kind, rng, habit, decimal_count):
    """Return a student's work of one of ANSWER_KINDS, as a JSON result."""
    question = solution.question
    mistakes = list(question.method.list_mistakes(solution.problem, solution.state))
    sheet = None
    # A mistake can make the problem invalid, and a slip can give an index that does not exist.
    while sheet is None:
        slip = sample_slip(solution, solution, rng, decimal_count) if kind == "slip" else None
        mistake = rng.choice(mistakes) if kind == "mistake" else None
        sheet = simulate_sheet(question, rng, habit, decimal_count, slip, mistake)
    return sheet


def format_written_cell(sheet, path):
    """Return the text that the student types for the cell at `path`, or "" if `sheet` lacks it."""
    try:
        value = functools.reduce(operator.getitem, path, sheet)
    except (LookupError, TypeError):
        return ""
    return " ".join(str(item) for _, item in iter_cells(value) if item is not None)


def fill_grid(blank_solution, sheet):
    """Return the blank grid of a question, with the values of `sheet` in its open cells."""
    header, *rows = build_solution_grid([blank_solution], DisplayOptions(blank=True))
    for cells, step in zip(rows, (*blank_solution.steps, blank_solution.answer), strict=True):
        paths = {name: path for path, name in get_cell_names(step.records).headings.items()}
        for index, cell in enumerate(cells):
            path = paths.get(header[index].text)
            if path and cell.role is CellRole.COMPUTED:
                cells[index] = cell._replace(text=format_written_cell(sheet, step.path + path))
    return [header, *rows]


def write_student(exam_directory, title, sources, student):
    """Write the student's problem files. Return their workbook, and the kind of each answer."""
    rng = random.Random(student.id)
    habit, decimal_count = rng.choice(STEADY_HABITS), rng.choice((3, 4))
    sheets, kinds = [], []
    for number, source in enumerate(sources, 1):
        exercise = source.generate_exercise(student.id)
        (exam_directory / source.get_problem_path(student)).write_text(exercise.text, "utf-8")
        kinds.append(rng.choice(ANSWER_KINDS))
        answer = simulate_answer(exercise.solutions[0], kinds[-1], rng, habit, decimal_count)
        grid = fill_grid(solve_blank(exercise)[0], answer)
        header_rows = workbook_layout.build_header_rows(title, student, f"{number}. {source.title}")
        sheets.append(xlsx.Sheet(workbook_layout.format_sheet_name(number), grid, header_rows))
    return xlsx.render_workbook(sheets), kinds


def write_class(output_directory, student_count):
    """Write `exam`, without its papers, and `returns.zip`. Return the answers' kinds by id."""
    exam_file = output_directory / "exam.yaml"
    exam_file.write_text(EXAM)
    definition = read_definition(str(exam_file))
    sources = load_sources(definition)
    exam_directory = output_directory / "exam"
    (exam_directory / manifest.PROBLEMS_DIRECTORY).mkdir(parents=True)
    students, kinds_by_id = [], {}
    with zipfile.ZipFile(output_directory / "returns.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in build_numbered_students(student_count):
            workbook, kinds = write_student(exam_directory, definition.title, sources, student)
            archive.writestr(f"{student.id}_1_assignsubmission_file/answers.xlsx", workbook)
            kinds_by_id[student.id] = kinds
            problem_files = tuple(source.get_problem_path(student) for source in sources)
            students.append(dataclasses.replace(student, problem_files=problem_files))
    questions = tuple(manifest.ExamQuestion(source.title, 10) for source in sources)
    text = manifest.format_manifest(manifest.Manifest(definition.title, questions, tuple(students)))
    (exam_directory / manifest.MANIFEST_PATH).write_text(text)
    return kinds_by_id


def assert_gradebook(gradebook_file, kinds_by_id):
    """Assert full points for right work, partial points for most other work, and no flags."""
    with gradebook_file.open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["id"].strip('="') for row in rows] == list(kinds_by_id)
    flawed_points = []
    for row, kinds in zip(rows, kinds_by_id.values(), strict=True):
        assert (row["status"], row["flags"]) == ("marked", ""), row
        for number, kind in enumerate(kinds, 1):
            points = float(row[f"q{number}"])
            if kind == "right":
                assert points == 10, row
            else:
                flawed_points.append(points)
    penalized_count = sum(0 < points < 10 for points in flawed_points)
    assert penalized_count >= MIN_PENALIZED_SHARE * len(flawed_points)


def run_benchmark(output_directory, student_count=STUDENT_COUNT):
    """Yield the time to mark the class, and a bound on the memory of all processes together."""
    kinds_by_id = write_class(output_directory, student_count)
    gradebook_file = output_directory / "gradebook.csv"
    feedback_directory = output_directory / "feedback"
    command = [*SOFTCALC, "check", output_directory / "exam", output_directory / "returns.zip"]
    command += ["-o", gradebook_file, "--feedback", feedback_directory]
    label = f"Marking {student_count:,} students, with feedback"
    goal = STARTUPS_PER_STUDENT * student_count
    yield measure_startup_ratio(label, command, goal, 1, allowed_statuses=(0, 1))
    assert_gradebook(gradebook_file, kinds_by_id)
    assert len(list(feedback_directory.glob("*.pdf"))) == student_count
    yield measure_memory_bound(student_count)


if __name__ == "__main__":
    print_measurements(run_benchmark, __doc__)

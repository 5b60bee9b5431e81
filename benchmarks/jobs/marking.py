"""Marking 300 submissions in one process; a third have an arithmetic error or a known mistake.

Also marking the full solution of a large Hopfield network, against solving it.
"""

import csv
import json
import random

from benchmarks.sizes import build_scaled_problem
from benchmarks.students import STEADY_HABITS, sample_slip, simulate_sheet
from benchmarks.timing import SOFTCALC, Measurement, measure_startup_ratio, time_commands
from softcalc.practice.templates import choose_template

CLASS_SIZE = 300


def write_submissions(output_directory, method, student_count=CLASS_SIZE):
    """Write a problem and its simulated submissions, and return the `check` command."""
    rng = random.Random(method)
    exercise = next(choose_template(method, rng).iter_exercises(rng))
    (question,), (solution,) = exercise.questions, exercise.solutions
    mistakes = list(question.method.list_mistakes(solution.problem, solution.state))
    submission_directory = output_directory / method
    submission_directory.mkdir()
    problem_path = output_directory / f"{method}.yaml"
    problem_path.write_text(exercise.text, "utf-8")
    for index in range(student_count):
        habit, decimal_count = rng.choice(STEADY_HABITS), rng.choice((3, 4))
        slip = sample_slip(solution, solution, rng, decimal_count)
        error_cycle = [{"slip": slip}, {"mistake": rng.choice(mistakes)}, {}, {}, {}, {}]
        sheet = None
        for deviations in (error_cycle[index % 6], {"slip": slip}):
            # A mistake that overrides a key can make the problem invalid.
            sheet = sheet or simulate_sheet(question, rng, habit, decimal_count, **deviations)
        (submission_directory / f"{index}.yaml").write_text(json.dumps({"steps": sheet["steps"]}))
    marks_path = output_directory / "marks.csv"
    return [*SOFTCALC, "check", problem_path, submission_directory, "-o", marks_path]


def measure_large_checks(output_directory):
    """Yield the time to check a 400-unit network's solution, over the time to write that file."""
    problem_path = output_directory / "hopfield.yaml"
    problem = build_scaled_problem("hopfield", "units", 100, output_directory)
    problem_path.write_text(json.dumps(problem))
    for suffix, corrupt_text in (("json", corrupt_json), ("csv", corrupt_csv)):
        right_path = output_directory / f"right.{suffix}"
        wrong_path = output_directory / f"wrong.{suffix}"
        solve_command = [*SOFTCALC, "solve", problem_path, "--format", suffix]
        (solve_run,) = time_commands(solve_command, repeat_count=1)
        right_path.write_text(solve_run.stdout, "utf-8")
        wrong_path.write_text(corrupt_text(solve_run.stdout), "utf-8")
        check_commands = [
            [*SOFTCALC, "check", problem_path, path] for path in (right_path, wrong_path)
        ]
        solve_run, right_run, wrong_run = time_commands(
            solve_command, *check_commands, allowed_statuses=(0, 1)
        )
        assert "Correct: all" in right_run.stdout
        assert "First mistake: step 6, net" in wrong_run.stdout
        for label, run in (("all right", right_run), ("one wrong cell", wrong_run)):
            ratio = run.seconds / solve_run.seconds
            yield Measurement(f"400 Hopfield units, {suffix}, {label}", ratio, "times solving", 3)


def corrupt_json(text):
    """Return the JSON solution `text` with a wrong net input in step 6."""
    result = json.loads(text)
    result["steps"][5]["net"] += 2
    return json.dumps(result)


def corrupt_csv(text):
    """Return the CSV solution `text` with a wrong net input in step 6."""
    rows = list(csv.reader(text.splitlines()))
    column = rows[0].index("net")
    rows[6][column] = str(int(rows[6][column]) + 2)
    return "\n".join(map(",".join, rows))


def run_benchmark(output_directory):
    """Yield the marking time for each method, and its scaling with the class and problem size."""
    yield from measure_large_checks(output_directory)
    for method in ("adaline", "backprop", "lvq"):
        command = write_submissions(output_directory, method)
        yield measure_startup_ratio(
            f"{CLASS_SIZE} sheets on {method}", command, 20, 2, allowed_statuses=(0, 1)
        )
        verdicts = [
            row["verdict"] for row in csv.DictReader((output_directory / "marks.csv").open())
        ]
        assert len(verdicts) == CLASS_SIZE
        assert verdicts.count("correct") >= CLASS_SIZE * 2 / 3
    commands = []
    for student_count in (30, 300, 3_000):
        (output_directory / str(student_count)).mkdir()
        commands.append(
            write_submissions(output_directory / str(student_count), "adaline", student_count)
        )
    small, medium, large = time_commands(*commands, repeat_count=1, allowed_statuses=(0, 1))
    yield Measurement("300 sheets against 30", medium.seconds / small.seconds, "times as long", 15)
    yield Measurement(
        "3,000 sheets against 300", large.seconds / medium.seconds, "times as long", 15
    )

"""How fairly `check` marks simulated students, on every method that `practice` covers.

`python -m benchmarks.jobs.fairness [METHOD...] [--questions N] [--seed N]` runs a part of it.
"""

import argparse
import random
import statistics
from collections import defaultdict
from typing import NamedTuple

from benchmarks import students
from benchmarks.__main__ import format_measurement
from benchmarks.students import STEADY_HABITS, sample_slip, simulate_sheet
from benchmarks.timing import Measurement
from softcalc import registry
from softcalc.errors import InputError
from softcalc.marking.grader import Grader
from softcalc.marking.submission_reader import parse_submission_tree
from softcalc.parsing.python_values import convert_value
from softcalc.practice.templates import choose_template

QUESTION_COUNT = 5
# A held-out seed: tune the grader on other seeds, or replace this one afterwards.
SEED = 16180
DECIMAL_COUNTS = (2, 3, 4)
GUESSES_PER_QUESTION = 2
CONVENTIONS_PER_QUESTION = 3


class Trial(NamedTuple):
    """One measured `value` of a `sheet`, with the problem's `keys` to reproduce it."""

    value: float
    method_name: str
    keys: dict
    sheet: dict


class Goal(NamedTuple):
    """A bound on the `statistic` of the trials of one `kind`."""

    label: str
    kind: str
    statistic: object
    bound: float | None
    is_lower_bound: bool = False


def compute_percentage(values):
    """Return the percentage of `values` that are true."""
    return 100 * statistics.fmean(values)


GOALS = (
    Goal("Falsely accused, steady habit (%)", "steady", compute_percentage, 0),
    Goal("Falsely accused, one decimal (%)", "one-decimal", compute_percentage, 0),
    Goal("Falsely accused, mixed habits (%)", "mixed", compute_percentage, 0.3),
    Goal("Falsely accused, open convention (%)", "convention", compute_percentage, 0),
    Goal("Slips located, of all (%)", "any-slip", compute_percentage, None, True),
    Goal("Slips located, of those beyond rounding (%)", "slip", compute_percentage, 99, True),
    Goal("Causes named (%)", "cause", compute_percentage, 95, True),
    Goal("Guesses accepted (%)", "guess", compute_percentage, 2),
    Goal("Score, all right: lowest", "right-score", min, 1, True),
    Goal("Score, one slip: median", "slip-score", statistics.median, 0.85, True),
    Goal("Score, known mistake: median", "mistake-score", statistics.median, None, True),
    Goal("Known mistake above no work (%)", "mistake-rank", compute_percentage, 100, True),
    Goal("Score, no arithmetic: median", "no-arithmetic", statistics.median, 0.15),
    Goal("Score, no arithmetic: highest", "no-arithmetic", max, 0.35),
    Goal("Score, another variant's key: median", "other-key", statistics.median, 0.25),
)


def list_practice_methods():
    """List the methods that have practice questions."""
    names = registry.list_method_names()
    return [n for n in names if (registry.get_method_directory(n) / "practice.yaml").exists()]


def grade_sheet(grader, sheet, is_answer_only=False):
    """Return the graded part, or None if `sheet` is empty or refused."""
    try:
        (submission,) = parse_submission_tree(convert_value(sheet, missing="_"), "sheet", 1)
        submission.is_answer_only = is_answer_only
        return grader.grade_submission(submission)
    except InputError:
        return None


class SimulatedClass:
    """The sheets on one practice question. Each method yields (kind, value, sheet) triples."""

    def __init__(self, exercise, other_exercise, rng):
        self.grader = Grader(exercise.questions[0])
        # Unlike the problem file, this question does not state its conventions.
        self.open_grader = Grader(exercise.solutions[0].question)
        self.other_solution = other_exercise.solutions[0]
        self.rng = rng

    def _simulate(self, habit=None, question=None, **deviations):
        habit = habit or self.rng.choice(STEADY_HABITS)
        decimal_count = self.rng.choice(DECIMAL_COUNTS)
        question = question or self.grader.question
        return simulate_sheet(question, self.rng, habit, decimal_count, **deviations)

    def iter_honest_trials(self):
        """Grade correct work with each rounding habit, and under the open conventions."""
        sheets = [("steady", self._simulate(habit)) for habit in STEADY_HABITS]
        sheets += [("mixed", self._simulate("mixed")) for _ in STEADY_HABITS]
        habit = self.rng.choice(("calculator", "rounds"))
        sheets.append(("one-decimal", simulate_sheet(self.grader.question, self.rng, habit, 1)))
        for convention in self._sample_conventions():
            sheet = self._simulate(question=self.open_grader.question, convention=convention)
            sheets.append(("convention", sheet and self._drop_unasked_keys(sheet)))
        for kind, sheet in sheets:
            if sheet:
                part = grade_sheet(self.open_grader if kind == "convention" else self.grader, sheet)
                is_accused = part is None or part.verdict == "wrong"
                yield kind, is_accused, sheet
                if not is_accused and (kind != "convention" or part.complete == 1):
                    yield "right-score", part.score, sheet

    def _drop_unasked_keys(self, sheet):
        """Drop the answer's keys that only the student's convention has, as no blank asks them."""
        asked = self.open_grader.solution.answer.to_tree()
        answer = {key: value for key, value in sheet["answer"].items() if key in asked}
        return sheet | {"answer": answer}

    def _sample_conventions(self):
        solution = self.open_grader.solution
        open_keys = solution.question.method.list_conventions(solution.problem, frozenset())
        conventions = [
            {name: value}
            for name, values in open_keys.items()
            for value in values
            if name in solution.assumptions and str(value) != str(solution.assumptions[name].value)
        ]
        return self.rng.sample(conventions, min(len(conventions), CONVENTIONS_PER_QUESTION))

    def iter_slip_trials(self):
        """Grade work with one wrong cell, from which the rest follows."""
        for habit in STEADY_HABITS:
            decimal_count = self.rng.choice(DECIMAL_COUNTS)
            slip = sample_slip(self.grader.solution, self.other_solution, self.rng, decimal_count)
            question = self.grader.question
            if sheet := slip and simulate_sheet(question, self.rng, habit, decimal_count, slip):
                part = grade_sheet(self.grader, sheet)
                first_error = part and part.first_error
                is_located = bool(first_error) and first_error.result_path == slip.path
                yield "any-slip", is_located, sheet
                if not students.is_within_rounding(question, sheet, slip.path, decimal_count):
                    yield "slip", is_located, sheet
                yield "slip-score", part.score if part else 0, sheet

    def iter_score_trials(self):
        """Grade the sheets that take no work, and one with a known mistake throughout."""
        solution = self.grader.solution
        sheets = [("no-arithmetic", students.fill_with_constant(solution, n)) for n in (0, 1)]
        sheets.append(("no-arithmetic", students.copy_start_values(solution)))
        sheets.append(("other-key", self._simulate("calculator", self.other_solution.question)))
        best_score = 0
        for kind, sheet in sheets:
            if part := sheet and grade_sheet(self.grader, sheet):
                best_score = max(best_score, part.score)
                yield kind, part.score, sheet
        mistakes = list(solution.question.method.list_mistakes(solution.problem, solution.state))
        for mistake in self.rng.sample(mistakes, min(len(mistakes), 2)):
            sheet = self._simulate(mistake=mistake)
            part = sheet and grade_sheet(self.grader, sheet)
            # A mistake that changes no cell by more than rounding cannot be seen.
            if part and part.first_error:
                yield "cause", mistake.cause in [cause.name for cause in part.causes], sheet
                yield "mistake-score", part.score, sheet
                yield "mistake-rank", part.score > best_score, sheet

    def iter_guess_trials(self):
        """Grade guessed final answers, with every convention open."""
        for _ in range(GUESSES_PER_QUESTION):
            if sheet := students.guess_answer(self.open_grader.solution, self.rng):
                part = grade_sheet(self.open_grader, sheet, is_answer_only=True)
                yield "guess", part is not None and part.verdict != "wrong", sheet


def run_trials(method_names, question_count, seed):
    """Return the trials of each kind, from `question_count` questions on each method."""
    trials = defaultdict(list)
    for name in method_names:
        for index in range(question_count):
            rng = random.Random(f"{seed} {name} {index}")
            exercises = choose_template(name, rng).iter_exercises(rng)
            simulated = SimulatedClass(next(exercises), next(exercises), rng)
            for kind, value, sheet in (
                *simulated.iter_honest_trials(),
                *simulated.iter_slip_trials(),
                *simulated.iter_score_trials(),
                *simulated.iter_guess_trials(),
            ):
                trials[kind].append(Trial(value, name, simulated.open_grader.question.keys, sheet))
    return trials


def measure_goal(goal, trials):
    """Return the goal's statistic over all `trials`, with that of the worst method in its unit."""
    values_by_method = defaultdict(list)
    for trial in trials:
        values_by_method[trial.method_name].append(trial.value)
    results = {name: goal.statistic(values) for name, values in values_by_method.items()}
    worst = (min if goal.is_lower_bound else max)(results, key=results.get)
    unit = f"on {len(trials):,} sheets; worst {worst}, {results[worst]:.3g}"
    value = goal.statistic([trial.value for trial in trials])
    return Measurement(goal.label, value, unit, goal.bound, goal.is_lower_bound)


def run_benchmark(output_directory, method_names=(), question_count=QUESTION_COUNT, seed=SEED):
    """Yield a measurement for each of GOALS, by default over every method."""
    trials = run_trials(method_names or list_practice_methods(), question_count, seed)
    return (measure_goal(goal, trials[goal.kind]) for goal in GOALS if trials[goal.kind])


def main():
    """Print the measurements for the methods and the sample size on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--questions", type=int, default=QUESTION_COUNT, help="for each method")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    for measurement in run_benchmark(None, arguments.methods, arguments.questions, arguments.seed):
        print(format_measurement(measurement))


if __name__ == "__main__":
    main()

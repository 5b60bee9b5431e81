"""Generate exercises from a template, by rejection sampling."""

import operator
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, islice
from random import Random
from typing import NamedTuple

from softcalc.core.question import Question, Solution
from softcalc.errors import InputError, SourceLocation
from softcalc.immutable import immutable
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.yaml_tree import RawValue, parse_tree
from softcalc.practice.difficulty import Difficulty, choose_difficulty_limit, measure_difficulty
from softcalc.practice.perturbation import count_duplicates, list_unsampled_keys, perturb_keys
from softcalc.practice.question_text import fill_placeholders
from softcalc.practice.serialization import format_problem_file, to_raw_value
from softcalc.practice.validation import TrialRun
from softcalc.render.json import build_result
from softcalc.services.load import build_questions

MAX_ATTEMPTS = 500
# An exam's test of difficulty rejects more samples.
MAX_EXAM_ATTEMPTS = 2_000
_CALIBRATION_SAMPLE_COUNT = 10
_EXAM_ADVICE = ". Add some, or set it for every student by `file`."


@immutable
class Exercise:
    """A generated problem file, `text`, which states what its `solutions` list as assumed."""

    method_name: str
    text: str
    solutions: list[Solution]

    @property
    def questions(self) -> list[Question]:
        """A question per part, parsed from `text`."""
        return _parse_questions(self.text)


class _Variant(NamedTuple):
    keys: dict[str, RawValue]
    solutions: list[Solution]


class _Calibration(NamedTuple):
    """The difficulty limit of a fixed sample, its statable assumptions, and its valid variants."""

    limit: Difficulty
    is_statable: dict[str, bool]
    variants: list[_Variant]


def _parse_questions(text: str) -> list[Question]:
    return build_questions(parse_tree(text, "the exercise"), file="the exercise")


class Template:
    """A problem whose structure every variant keeps. `source_name` names it in errors."""

    def __init__(self, keys: dict[str, RawValue], source_name: str) -> None:
        self.keys = keys
        self.source_name = source_name
        self.trials = list(map(TrialRun, _parse_questions(format_problem_file(keys))))
        self._model = self.trials[0].question.method.model
        self._duplicate_count = count_duplicates(keys)
        self._part_duplicate_counts = [count_duplicates(x.question.keys) for x in self.trials]

    def iter_exercises(self, rng: Random) -> Iterator[Exercise]:
        """Yield distinct exercises, and raise InputError when no new one can be found."""
        writer = _ProblemWriter({})
        for variant in self._iter_variants(rng):
            yield writer.build_exercise(variant)
        raise self._build_exhausted_error(" for so many papers. Ask for fewer, or add some.")

    def generate_equivalent_exercise(self, rng: Random) -> Exercise:
        """Return an exercise that depends only on `rng`. All such exercises are equally hard."""
        limit, is_statable, samples = self._calibration
        # Valid variants can be so rare that a search misses all. A known one is then repeated.
        variant = next(self._iter_variants(rng, limit), None) or rng.choice(samples)
        return _ProblemWriter(dict(is_statable)).build_exercise(variant)

    @cached_property
    def _calibration(self) -> _Calibration:
        variants = list(islice(self._iter_variants(Random(0)), _CALIBRATION_SAMPLE_COUNT))
        if not variants:
            raise self._build_exhausted_error(_EXAM_ADVICE)
        writer = _ProblemWriter({})
        writer.build_exercise(variants[0])
        samples = [measure_difficulty(variant.solutions) for variant in variants]
        template = measure_difficulty([trial.solution for trial in self.trials if trial.solution])
        limit = choose_difficulty_limit(samples, template)
        is_within_limit = (sample.is_within(limit) for sample in samples)
        return _Calibration(limit, writer.is_statable, list(compress(variants, is_within_limit)))

    def _build_exhausted_error(self, advice: str) -> InputError:
        message = f"has too few numbers to vary{advice}"
        if names := list_unsampled_keys(self.keys, self._model.practice_sampling):
            quoted_names = ", ".join(f"`{name}`" for name in names)
            message = (
                f"cannot be varied in {quoted_names}, for which the method defines no "
                f"`practice_sampling`. Otherwise it {message}"
            )
        return InputError(message, location=SourceLocation(self.source_name))

    def _iter_variants(self, rng: Random, limit: Difficulty | None = None) -> Iterator[_Variant]:
        """Yield distinct valid variants, until too many consecutive samples are rejected."""
        max_attempts = MAX_ATTEMPTS if limit is None else MAX_EXAM_ATTEMPTS
        seen = {str(self.keys)}
        attempt_count = 0
        while attempt_count < max_attempts:
            attempt_count += 1
            keys = perturb_keys(self.keys, rng, self._model.practice_sampling)
            if any(trial.has_random_draws for trial in self.trials):
                keys["seed"] = str(rng.randrange(10_000))
            if str(keys) not in seen:
                seen.add(str(keys))
                keys = fill_placeholders(keys, self._model)
                if solutions := self._solve_if_valid(keys, limit):
                    attempt_count = 0
                    yield _Variant(keys, solutions)

    def _solve_if_valid(
        self, keys: dict[str, RawValue], limit: Difficulty | None
    ) -> list[Solution]:
        """Return a solution per part, or none unless comparable to the template and in `limit`."""
        try:
            if count_duplicates(keys) > self._duplicate_count:
                return []
            questions = _parse_questions(format_problem_file(keys))
            # The rows of `[1 2; 3 4]` are visible only after parsing. `practice` omits this test,
            # which would change the papers that its seeds give.
            duplicate_counts = (count_duplicates(question.keys) for question in questions)
            if limit and any(map(operator.gt, duplicate_counts, self._part_duplicate_counts)):
                return []
            trials = list(map(_run_trial, questions, self.trials))
            solutions = [trial.solution for trial in trials if trial.solution]
            if limit and not measure_difficulty(solutions).is_within(limit):
                return []
            if all(map(TrialRun.is_comparable_to, trials, self.trials)):
                return solutions
        except InputError:
            pass
        return []


def _run_trial(question: Question, reference: TrialRun) -> TrialRun:
    step_count = reference.solution.step_count if reference.solution else 0
    return TrialRun(question, step_count * 3 // 2)


@immutable
class _ProblemWriter:
    """Writes problem files. `is_statable` caches whether a key can state each assumption."""

    is_statable: dict[str, bool]

    def build_exercise(self, variant: _Variant) -> Exercise:
        """Return the exercise of `variant`, whose text states the assumptions."""
        keys, solutions = variant
        text = self._format_with_assumptions(keys, solutions)
        return Exercise(solutions[0].question.method_name, text, solutions)

    def _format_with_assumptions(self, keys: dict[str, RawValue], solutions: list[Solution]) -> str:
        """Format the problem file, with a key for each assumption that one can state."""
        part_keys = list(map(self._add_assumptions, solutions))
        if not solutions[0].question.part:
            return format_problem_file(part_keys[0])
        shared = {name: value for name, value in keys.items() if normalize_key(name) != "parts"}
        parts = [
            {name: value for name, value in part.items() if shared.get(name) != value}
            for part in part_keys
        ]
        return format_problem_file(shared | {"parts": parts})

    def _add_assumptions(self, solution: Solution) -> dict[str, RawValue]:
        overrides = {
            name: to_raw_value(assumption.value)
            for name, assumption in solution.assumptions.items()
            if self._can_state(solution, name)
        }
        return solution.question.override_keys(overrides).keys

    def _can_state(self, solution: Solution, name: str) -> bool:
        """Return whether stating the assumption `name` as a key leaves the answer unchanged."""
        if name not in self.is_statable:
            value = to_raw_value(solution.assumptions[name].value)
            question = solution.question.override_keys({name: value})
            try:
                answer = build_result(question.solve())["answer"]
                self.is_statable[name] = answer == build_result(solution)["answer"]
            except InputError:
                self.is_statable[name] = False
        return self.is_statable[name]

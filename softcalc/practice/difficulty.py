"""Compare the difficulty of variants by counting their work, whatever the method."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from softcalc.core.question import Solution
from softcalc.numeric.numbers import is_number

_RULE_STRENGTHS_KEY = "strengths"


class Difficulty(NamedTuple):
    """The step count of each part, and an activity count for each (part index, key).

    An activity count is the number of steps in which the key has a non-zero computed value, as an
    update has. For rule strengths, and in a run of one step, it is the number of non-zero values.
    """

    step_counts: tuple[int, ...]
    activity_counts: Counter[tuple[int, str | int]]

    def is_within(self, limit: "Difficulty") -> bool:
        """Return whether the steps equal `limit`'s, and each activity count is equal or one less.

        Two variants within one limit therefore differ by at most one in each count.
        """
        counts, max_counts = self.activity_counts, limit.activity_counts
        return self.step_counts == limit.step_counts and all(
            0 <= max_counts[key] - counts[key] <= 1 for key in counts | max_counts
        )


def measure_difficulty(parts: Sequence[Solution]) -> Difficulty:
    """Count the work in `parts`, which must hold every step."""
    counts: Counter[tuple[int, str | int]] = Counter()
    for index, solution in enumerate(parts):
        for step in solution.steps:
            keys = [
                (index, record.quantity.path[0])
                for record in step.records
                if record.quantity.is_asked
                for _, cell in record.iter_cells()
                if (is_number(cell) or isinstance(cell, bool)) and cell
            ]
            if solution.step_count > 1:
                fired_rules = [key for key in keys if key[1] == _RULE_STRENGTHS_KEY]
                keys = [*set(keys).difference(fired_rules), *fired_rules]
            counts.update(keys)
    return Difficulty(tuple(solution.step_count for solution in parts), counts)


def choose_difficulty_limit(samples: Sequence[Difficulty], template: Difficulty) -> Difficulty:
    """Return the sample that most samples are within, with `template`'s steps if any has them."""
    candidates = [sample for sample in samples if sample.step_counts == template.step_counts]
    return max(
        candidates or samples, key=lambda limit: sum(sample.is_within(limit) for sample in samples)
    )

"""Find the variant that a student's values fit, through an index of all variants' values."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from softcalc.core.question import Solution
from softcalc.errors import KeyPath
from softcalc.marking.cell_grader import CORRECT
from softcalc.marking.results import GradedSubmission
from softcalc.numeric.numbers import Value, is_number

# A hash per cell, of its part, its path and its value.
Fingerprint = NDArray[np.uint32]
# Fewer cells may agree by chance with one of a class's variants.
MIN_EVIDENCE_CELLS = 5
MIN_WRONG_CELLS = 3
MIN_SCORE_GAIN = 0.2
MIN_OTHER_SCORE = 0.4
MIN_CORRECT_SHARE = 0.8
MAX_CANDIDATES = 2
_HASHED_DECIMALS = 2


def hash_solutions(solutions: Sequence[Solution]) -> Fingerprint:
    """Return the fingerprint of the computed cells of a variant's parts."""
    return _hash_cells(
        (solution.question.part, (*step.path, *path), value)
        for solution in solutions
        for step in (*solution.steps, solution.answer)
        for path, value, quantity in step.iter_cells()
        if not quantity.is_given
    )


def hash_submission(graded: GradedSubmission) -> Fingerprint:
    """Return the fingerprint of the submitted cells, or an empty one if mistakes explain them.

    A slip that is carried on, or a known mistake such as an omitted rate, can reproduce another
    variant exactly.
    """
    parts = graded.graded_parts
    wrong_count = sum(len(part.wrong_cells) for part in parts)
    is_explained = all(part.explained_cells.issuperset(part.wrong_cells) for part in parts)
    if wrong_count < MIN_WRONG_CELLS or is_explained:
        parts = []
    return _hash_cells(
        (part.solution.question.part, cell.result_path, cell.value)
        for part in parts
        for cell in part.marks
    )


def _hash_cells(cells: Iterable[tuple[str, KeyPath, Value]]) -> Fingerprint:
    hashes = []
    for part, path, value in cells:
        if is_number(value):
            value = int(round(float(value) * 10**_HASHED_DECIMALS, 0))
        hashes.append(zlib.crc32(f"{part} {path} {value}".encode()))
    return np.array(hashes, np.uint32)


class VariantIndex:
    """An inverted index from a cell's hash to the variants of one question that have it."""

    def __init__(self, fingerprints: Sequence[Fingerprint]) -> None:
        hashes = np.concatenate(fingerprints)
        variants = np.repeat(np.arange(len(fingerprints)), list(map(len, fingerprints)))
        order = np.argsort(hashes)
        self._hashes, self._variants = hashes[order], variants[order]
        self._variant_count = len(fingerprints)

    def find_candidates(self, fingerprint: Fingerprint, own_index: int) -> list[int]:
        """Return the variants that share clearly more of `fingerprint` than `own_index` does."""
        if len(fingerprint) < MIN_EVIDENCE_CELLS:
            return []
        counts = np.zeros(self._variant_count, int)
        starts = np.searchsorted(self._hashes, fingerprint, "left")
        ends = np.searchsorted(self._hashes, fingerprint, "right")
        for start, end in zip(starts, ends, strict=True):
            counts[self._variants[start:end]] += 1
        best_indexes = np.argsort(-counts, kind="stable")[:MAX_CANDIDATES]
        min_count = counts[own_index] + MIN_EVIDENCE_CELLS
        return [int(index) for index in best_indexes if counts[index] >= min_count]


def is_better_fit(other: GradedSubmission, own_score: float) -> bool:
    """Return whether work that earns `own_score` clearly fits the variant of `other` better.

    Most of its cells must be that variant's true values, which carried cells are not.
    """
    marks = [mark for part in other.graded_parts for mark in part.marks.values()]
    min_score = max(MIN_OTHER_SCORE, own_score + MIN_SCORE_GAIN)
    return other.score >= min_score and marks.count(CORRECT) >= MIN_CORRECT_SHARE * len(marks)

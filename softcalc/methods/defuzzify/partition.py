"""Interpret a student's own division of a union, whose rows may be stacked or miswritten."""

import bisect
import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import field
from fractions import Fraction
from typing import NamedTuple

from softcalc.fuzzy.sets.shape_operations import clip_shape
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import ZERO, Value, round_exact

# Beyond this many rows, each is marked by its own bounds alone.
MAX_INTERPRETED_ROWS = 60
# With more distinct corner grades than this, a row is cut only at the grades of its own ends.
MAX_LEVELS = 8
_MAX_DECIMALS = 4

# An area and a moment.
Integrals = tuple[Value, Value]


class SubmittedRow(NamedTuple):
    """The step `number`, with its submitted cells. An empty area or moment is None.

    `area_unit` is the finest decimal unit among the areas of all rows.
    """

    number: int
    start: Value
    end: Value
    area: Value
    moment: Value
    area_unit: Fraction = Fraction(1, 100)


@immutable
class Partition:
    """What the submitted rows mean, by step number.

    corrected_bounds: for "start" and "end", the bound that a row's other cells were computed from.
    stacks:           the rows that share an interval with a row, including itself.
    exclusions:       the integrals over a stacked row's interval that belong to other rows.
    """

    corrected_bounds: dict[tuple[int, str], Value] = field(default_factory=dict)
    stacks: dict[int, frozenset[int]] = field(default_factory=dict)
    exclusions: dict[int, Integrals] = field(default_factory=dict)


@functools.lru_cache(maxsize=8)
def interpret_rows(union: Shape, rows: tuple[SubmittedRow, ...]) -> Partition:
    """Find the miswritten bounds among `rows`, and divide the integrals among stacked rows."""
    partition = Partition()
    if len(rows) > MAX_INTERPRETED_ROWS:
        return partition
    units = [_get_unit(row.area, min_decimals=2) for row in rows if row.area is not None]
    if units:
        rows = tuple(row._replace(area_unit=min(units)) for row in rows)
    corrected_rows = []
    for row in rows:
        if correction := _find_miswritten_bound(union, row, rows):
            name, bound = correction
            partition.corrected_bounds[row.number, name] = bound
            row = row._replace(**{name: bound})
        corrected_rows.append(row)
    for stack in _iter_stacks(corrected_rows):
        for row, (area, moment) in _divide_stack(union, stack).items():
            whole_area, whole_moment = union.integrate(row.start, row.end)
            partition.exclusions[row.number] = whole_area - area, whole_moment - moment
            partition.stacks[row.number] = frozenset(member.number for member in stack)
    return partition


def snap_to_knot(x: Value, union: Shape) -> Value:
    """Return the knot that `x` rounds to 2 to 6 decimals, as 11/3 for 3.67, or else `x`."""
    index = bisect.bisect_left(union.knots, x)
    neighbours = union.knots[max(index - 1, 0) : index + 1]
    if x in neighbours or round_exact(x, 1) == x:
        return x
    for decimals in range(2, 7):
        if round_exact(x, decimals) == x:
            knot = min(neighbours, key=lambda knot: abs(knot - x))
            return knot if abs(knot - x) < Fraction(1, 10**decimals) else x
    return x


def _get_unit(x: Value, min_decimals: int = 1) -> Fraction:
    """Return the unit of the last decimal of `x`, which has at least `min_decimals`."""
    counts = (n for n in range(min_decimals, _MAX_DECIMALS) if round_exact(x, n) == x)
    return Fraction(1, 10 ** next(counts, _MAX_DECIMALS))


def _compute_misfit(row: SubmittedRow, integrals: Integrals) -> float:
    """Return the greater error of the row's area and moment. Rounding gives less than 1."""
    area, moment = integrals
    unit = row.area_unit
    misfit = abs(row.area - area) / unit
    if row.moment is not None:
        # The moment may be the product of a rounded area and a rounded center.
        tolerance = (1 + abs(area)) / 100 + unit * max(abs(row.start), abs(row.end))
        misfit = max(misfit, abs(row.moment - moment) / tolerance)
    return float(misfit)


def _fit_band(union: Shape, row: SubmittedRow) -> tuple[float, Integrals]:
    """Return the misfit and integrals of the horizontal band of `union` that is nearest `row`."""
    if row.area is None or row.start >= row.end:
        return math.inf, (ZERO, ZERO)
    section = union.with_range(row.start, row.end)
    whole = section.integrate()
    if _compute_misfit(row, whole) < 1:
        return _compute_misfit(row, whole), whole
    levels = {grade for _, grade in union.corners}
    if len(levels) > MAX_LEVELS or not union.is_straight:
        levels = set()
    levels |= {section.pieces[0].end_grades[0], section.pieces[-1].end_grades[1]}
    inner_levels = sorted(level for level in levels if 0 < level < section.height)
    layers = [(ZERO, ZERO), *(clip_shape(section, level).integrate() for level in inner_levels)]
    pairs = itertools.combinations([*layers, whole], 2)
    bands = [(upper[0] - lower[0], upper[1] - lower[1]) for lower, upper in pairs]
    return min((_compute_misfit(row, band), band) for band in bands)


def _list_suspect_bounds(union: Shape, row: SubmittedRow, others: list[SubmittedRow]) -> list[str]:
    """Name both bounds if `row` is no band of `union`; else any that partly overlaps `others`."""
    if _fit_band(union, row)[0] >= 1:
        return ["start", "end"]
    names = []
    if any(other.start < row.start < other.end < row.end for other in others):
        names.append("start")
    if any(row.start < other.start < row.end < other.end for other in others):
        names.append("end")
    return names


def _list_candidate_bounds(
    union: Shape, name: str, submitted: Value, others: list[SubmittedRow]
) -> list[Value]:
    """List the values that a row's bound `name` could have in place of `submitted`."""
    starts, ends = {other.start for other in others}, {other.end for other in others}
    lows = {piece.low for piece in union.nonzero_pieces}
    highs = {piece.high for piece in union.nonzero_pieces}
    candidates, taken = ends | (lows - highs), starts
    if name == "end":
        candidates, taken = starts | (highs - lows), ends
    # A bound that meets a neighbor is suspect only if another neighbor is left unmet.
    if submitted in candidates:
        candidates -= taken
    return [bound for bound in candidates if abs(bound - submitted) >= _get_unit(submitted)]


def _find_miswritten_bound(
    union: Shape, row: SubmittedRow, rows: tuple[SubmittedRow, ...]
) -> tuple[str, Value] | None:
    """Return the name of a suspect bound of `row`, and a neighbor's bound that its area fits."""
    others = [other for other in rows if other is not row]
    fits = []
    for name in _list_suspect_bounds(union, row, others):
        submitted = getattr(row, name)
        for bound in _list_candidate_bounds(union, name, submitted, others):
            misfit, _ = _fit_band(union, row._replace(**{name: bound}))
            if misfit < 1:
                fits.append((abs(bound - submitted), name, bound))
    return min(fits)[1:] if fits else None


def _iter_stacks(rows: list[SubmittedRow]) -> Iterator[list[SubmittedRow]]:
    """Yield each group of rows that lie within the interval of the first, if there are several."""
    remaining = [row for row in rows if row.start < row.end]
    remaining.sort(key=lambda row: row.start - row.end)
    while remaining:
        base = remaining[0]
        stack = [row for row in remaining if base.start <= row.start and row.end <= base.end]
        remaining = [row for row in remaining if row not in stack]
        if len(stack) > 1:
            yield stack


def _divide_stack(union: Shape, stack: list[SubmittedRow]) -> dict[SubmittedRow, Integrals]:
    """Give each row integrals that add up to those of the stack; empty if that is undetermined.

    The row that is least like a band of `union` gets the remainder, so an error is located there.
    """
    fits = {row: _fit_band(union, row) for row in stack}
    misfits = {row: max(misfit, 1) for row, (misfit, _) in fits.items()}
    remainder_row = max(stack, key=lambda row: (misfits[row], row.number))
    shares = {}
    for row in stack:
        if row is remainder_row:
            continue
        misfit, band = fits[row]
        if misfit < 1:
            shares[row] = band
        elif row.area is None or remainder_row.area is None or row.area < 0:
            return {}
        else:
            shares[row] = row.area, band[1] if row.moment is None else row.moment
    area, moment = union.integrate(stack[0].start, stack[0].end)
    for other_area, other_moment in shares.values():
        area, moment = area - other_area, moment - other_moment
    # If nothing remains, the rows do not share the interval but count part of it twice.
    return shares | {remainder_row: (area, moment)} if area > 0 else {}

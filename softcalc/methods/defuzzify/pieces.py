"""The area and moment of a union, one piece per row. A student may choose other pieces."""

import bisect
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from softcalc.core.quantity import InvalidDesignError, Quantity
from softcalc.core.recorder import Recorder
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.methods.defuzzify.partition import (
    Partition,
    SubmittedRow,
    interpret_rows,
    snap_to_knot,
)
from softcalc.numeric.numbers import ZERO, NumberFormat, Value

Bounds = tuple[Value, Value]


@immutable
class Coverage:
    """The part of `union` that the rows so far cover, to within `tolerance` of its corners."""

    union: Shape
    partition: Partition
    tolerance: Value = ZERO
    rows: tuple[Bounds, ...] = ()
    # The rows in sorted order, merged where there is no area between them.
    merged_rows: tuple[Bounds, ...] = ()

    @property
    def next_row(self) -> int:
        """The number of the step that follows `rows`."""
        return len(self.rows) + 1

    def get_corrected_bound(self, name: str) -> Value:
        """Return the intended "start" or "end" of the next row if it is miswritten, else None."""
        return self.partition.corrected_bounds.get((self.next_row, name))

    def list_unstacked_rows(self) -> list[Bounds]:
        """Return the earlier rows that the next row may not overlap."""
        stack = self.partition.stacks.get(self.next_row, frozenset())
        return [bounds for number, bounds in enumerate(self.rows, 1) if number not in stack]

    def with_row(self, start: Value, end: Value) -> "Coverage":
        """Return the coverage after one more row, from `start` to `end`."""
        merged: list[Bounds] = []
        for low, high in sorted([*self.merged_rows, (start, end)]):
            if merged and low <= self._find_next_area(merged[-1][1]):
                low, previous_high = merged.pop()
                high = max(high, previous_high)
            merged.append((low, high))
        return replace(self, rows=(*self.rows, (start, end)), merged_rows=tuple(merged))

    def _find_next_area(self, x: Value) -> Value:
        """Return the first position from `x` on where the union has area, or else `x`."""
        pieces = self.union.nonzero_pieces
        index = bisect.bisect_right(pieces, x, key=lambda piece: piece.high)
        return max(x, pieces[index].low) if index < len(pieces) else x

    def iter_gaps(self) -> Iterator[Bounds]:
        """Yield, from left to right, each part of a piece that no row covers."""
        pieces = self.union.nonzero_pieces
        index = 0
        while index < len(pieces):
            low, high, _ = pieces[index]
            for start, end in self.merged_rows:
                if start <= low + self.tolerance and end > low - self.tolerance:
                    low = end
                elif low < start < high:
                    yield low, start
                    low = end
            if high - low >= self.tolerance and high > low:
                yield low, high
            index = bisect.bisect_right(pieces, low, index + 1, key=lambda piece: piece.high)

    @cached_property
    def first_gap(self) -> Bounds | None:
        """The leftmost gap, or None if the union is covered."""
        return next(self.iter_gaps(), None)

    def check_no_overlap(self, start: Value, end: Value) -> None:
        """Raise InvalidDesignError if [start, end] shares area with an earlier row."""
        # Two roundings of the same corner may overlap slightly.
        max_overlap = min(Fraction(1, 100), (self.union.high - self.union.low) / 200)
        for row_start, row_end in self.list_unstacked_rows():
            low, high = max(start, row_start), min(end, row_end)
            if high - low > max_overlap and compute_piece_area(self.union, low, high):
                bounds = " to ".join(NumberFormat().format_number(x) for x in (low, high))
                raise InvalidDesignError(f"An earlier row already covers {bounds}.")


def find_next_start(coverage: Coverage) -> Value:
    """Return the start of the first gap, or the end of the union if there is none."""
    if (start := coverage.get_corrected_bound("start")) is not None:
        return start
    return coverage.first_gap[0] if coverage.first_gap else coverage.union.high


def find_next_end(coverage: Coverage, start: Value) -> Value:
    """Return the first end of a gap after `start`, or `start` if there is none."""
    if (end := coverage.get_corrected_bound("end")) is not None:
        return end
    for _, high in coverage.iter_gaps():
        if high > start and high - start >= coverage.tolerance:
            return high
    return start


def _check_bound(coverage: Coverage, name: str, verb: str) -> None:
    if (bound := coverage.get_corrected_bound(name)) is not None:
        text = NumberFormat().format_number(bound)
        raise InvalidDesignError(f"The area in this row is that of a piece that {verb} at {text}.")


def _validate_start(submitted_start: Value, coverage: Coverage) -> Value:
    if submitted_start is None:
        return find_next_start(coverage)
    _check_bound(coverage, "start", "starts")
    # Rows may come in any order, so only a start inside an earlier row is certain to overlap it.
    for low, high in coverage.list_unstacked_rows():
        if low <= submitted_start < high:
            coverage.check_no_overlap(submitted_start, high)
    return submitted_start


def _validate_end(submitted_end: Value, coverage: Coverage, start: Value) -> Value:
    if submitted_end is None:
        return find_next_end(coverage, start)
    _check_bound(coverage, "end", "ends")
    if submitted_end < start:
        raise InvalidDesignError("A piece cannot end to the left of its start.")
    coverage.check_no_overlap(start, submitted_end)
    return submitted_end


def compute_piece_area(union: Shape, start: Value, end: Value, excluded: Value = ZERO) -> Value:
    """Integrate μ(x) from `start` to `end`, less the part `excluded`, which other rows have."""
    return union.integrate(start, end)[0] - excluded


def compute_piece_moment(union: Shape, start: Value, end: Value, excluded: Value = ZERO) -> Value:
    """Integrate x·μ(x) from `start` to `end`, less the part `excluded`, which other rows have."""
    return union.integrate(start, end)[1] - excluded


START = Quantity("from", '"from"', find_next_start, complete_design=_validate_start)
END = Quantity("to", '"to"', find_next_end, complete_design=_validate_end)
AREA = Quantity("area", '"area"', compute_piece_area)
MOMENT = Quantity("moment", '"moment"', compute_piece_moment)


def _interpret_submission(recorder: Recorder, union: Shape) -> Partition:
    """Interpret the submitted rows that have both bounds. Outside a replay there are none."""
    starts, ends, areas, moments = map(recorder.get_submitted_values, (START, END, AREA, MOMENT))
    rows = []
    for number in sorted(starts.keys() & ends.keys()):
        start, end = (snap_to_knot(x, union) for x in (starts[number], ends[number]))
        rows.append(SubmittedRow(number, start, end, areas.get(number), moments.get(number)))
    return interpret_rows(union, tuple(rows)) if rows else Partition()


def record_pieces(recorder: Recorder, union: Shape) -> tuple[list[Value], list[Value]]:
    """Record a step for each piece of `union`, and return the areas and the moments."""
    partition = _interpret_submission(recorder, union)
    tolerance = ZERO if recorder.decimals is None else Fraction(1, 10**recorder.decimals)
    coverage = Coverage(union, partition, tolerance)
    areas, moments = [], []
    while union.nonzero_pieces:
        recorder.start_step()
        start = recorder.record_value(START, coverage)
        end = recorder.record_value(END, coverage, start)
        if recorder.decimals is None:
            start, end = snap_to_knot(start, union), snap_to_knot(end, union)
        excluded_area, excluded_moment = partition.exclusions.get(coverage.next_row, (ZERO, ZERO))
        areas.append(recorder.record_value(AREA, union, start, end, excluded_area))
        moments.append(recorder.record_value(MOMENT, union, start, end, excluded_moment))
        coverage = coverage.with_row(start, end)
        has_stacked_rows_left = coverage.next_row <= max(partition.stacks, default=0)
        if recorder.should_stop(converged=not (coverage.first_gap or has_stacked_rows_left)):
            break
    return areas, moments

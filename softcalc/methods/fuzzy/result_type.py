"""The value type of the results of `find`: how each is split, formatted, parsed and compared."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from softcalc.core.value_types import ValueType
from softcalc.document.inline import Inline, join_text
from softcalc.errors import InputError
from softcalc.fuzzy.formatting import describe_shape
from softcalc.fuzzy.notation.cut_type import CUT, are_all_within_tolerance
from softcalc.fuzzy.notation.set_parser import SetProblem, read_set
from softcalc.fuzzy.notation.shape_parser import read_shape_spec
from softcalc.fuzzy.sets.cuts import DEFAULT_LEVELS, Cut, FuzzySet, compute_cut
from softcalc.fuzzy.sets.discrete import DiscreteSet, Relation
from softcalc.fuzzy.sets.shape_specs import compute_outline, compute_span, infer_spec
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Array, NumberFormat, Scalar, Value
from softcalc.parsing.notation import read_number
from softcalc.parsing.overrides import read_value
from softcalc.parsing.yaml_tree import RawValue

# The value of an expression. It is None after a division by a size of 0.
Result = FuzzySet | Cut | Scalar | Array | bool | None

# A submitted corner whose grade is this close to a straight side is treated as lying on it.
_COLLINEARITY_TOLERANCE = 5e-3


@immutable
class SubmittedCuts:
    """A curved shape submitted as (alpha, cut) pairs. A replay continues with `shape`."""

    cuts: tuple[tuple[Value, Cut], ...]
    shape: Shape


class ResultType(ValueType):
    """A discrete set or a relation has one cell per grade; a cut or a shape is one cell."""

    def split_cells(self, value: Result) -> Value:
        """Split a discrete set into a dict of grades, and a relation into rows."""
        if isinstance(value, DiscreteSet):
            return value.grades_by_element
        if isinstance(value, Relation):
            return super().split_cells(value.grades)
        return super().split_cells(value)

    def join_cells(self, cells: Value, reference: Result) -> Result:
        """Rebuild a value of the same type and labels as `reference` from its cells."""
        if isinstance(reference, DiscreteSet):
            cells = [cells[element] for element in reference.elements]
        if isinstance(reference, DiscreteSet | Relation):
            return replace(reference, grades=np.array(cells, dtype=object))
        if isinstance(cells, SubmittedCuts):
            return cells.shape
        if isinstance(reference, np.ndarray):
            return np.array(cells, dtype=object)
        return cells

    def round_value(self, value: Result, rounding: Callable[[Value], Value]) -> Result:
        """Round the grades, interval bounds or number in `value`."""
        if isinstance(value, DiscreteSet | Relation):
            return replace(value, grades=rounding(value.grades))
        if isinstance(value, Cut):
            return CUT.round_value(value, rounding)
        return rounding(value)

    def unpack_notation(self, raw: RawValue, reference: Result) -> RawValue:
        """Convert textbook notation to a dict of grades, with 0 for each omitted element."""
        if not isinstance(reference, DiscreteSet) or isinstance(raw, dict):
            return raw
        if isinstance(raw, list) and "/" not in str(raw) and "(" not in str(raw):
            return dict(zip(reference.elements, raw, strict=False))
        submitted = read_set(raw, SetProblem())
        assert isinstance(submitted, DiscreteSet)
        elements = submitted.elements if submitted.has_labels else reference.elements
        grades = dict.fromkeys(reference.elements, 0)
        grades.update(zip(elements, submitted.grades, strict=False))
        format_number = NumberFormat(15).format_number
        return {x: format_number(grade, full_precision=True) for x, grade in grades.items()}

    def to_json(self, cell: Result | SubmittedCuts) -> Value:
        """Represent a polyline by its points, and a curved shape by its cuts."""
        if isinstance(cell, Shape) and cell.is_straight:
            return {"points": [list(corner) for corner in compute_outline(cell)]}
        if isinstance(cell, Shape | SubmittedCuts):
            rows = [{"alpha": alpha, "cut": CUT.to_json(cut)} for alpha, cut in _list_cuts(cell)]
            return {"cuts": rows}
        if isinstance(cell, Cut):
            return CUT.to_json(cell)
        return cell

    def format_cell(self, cell: Result | SubmittedCuts, number_format: NumberFormat) -> str:
        """Format the cell as text that `parse_cell` accepts."""
        if isinstance(cell, Shape | SubmittedCuts):
            return _format_flow_yaml(self.to_json(cell), number_format)
        if isinstance(cell, Cut):
            return CUT.format_cell(cell, number_format)
        return super().format_cell(cell, number_format)

    def to_inline(self, cell: Value) -> Inline:
        """Typeset the cell. A curved shape is summarized by its support."""
        if isinstance(cell, Shape) and cell.is_straight:
            return describe_shape(infer_spec(cell)) if cell.height else "∅"
        if isinstance(cell, Shape):
            return ("curved, on ", CUT.to_inline(compute_cut(cell, 0)))
        if isinstance(cell, SubmittedCuts):
            return join_text((CUT.to_inline(cut), " at ", alpha) for alpha, cut in cell.cuts)
        if isinstance(cell, bool):
            return str(cell).lower()
        if isinstance(cell, Cut):
            return CUT.to_inline(cell)
        return cell

    def parse_cell(self, raw: RawValue, reference: Result) -> Result | SubmittedCuts:
        """Parse a submitted cell of the same type as `reference`."""
        if isinstance(reference, Shape):
            return _read_shape(raw, reference)
        if isinstance(reference, Cut):
            return CUT.parse_cell(raw, reference)
        return super().parse_cell(raw, reference)

    def matches_replay(
        self, submitted: Result | SubmittedCuts, replayed: Sequence[Value], unit: Fraction
    ) -> bool:
        """Compare a polyline by its corners, and a curved shape by its cuts."""
        if isinstance(submitted, Cut):
            return CUT.matches_replay(submitted, replayed, unit)
        if not isinstance(submitted, Shape | SubmittedCuts):
            return super().matches_replay(submitted, replayed, unit)
        if isinstance(submitted, Shape) and submitted.is_straight:
            outlines = [_flatten_corners(shape) for shape in replayed if shape.is_straight]
            return are_all_within_tolerance(_flatten_corners(submitted), outlines, unit)
        return all(
            CUT.matches_replay(cut, [compute_cut(shape, alpha) for shape in replayed], unit)
            for alpha, cut in _list_cuts(submitted)
        )


class _UnsplitResultType(ResultType):
    """A discrete set is one cell, so that a blank sheet does not list its elements."""

    def split_cells(self, value: Result) -> Value:
        """Keep a discrete set whole."""
        return value if isinstance(value, DiscreteSet) else super().split_cells(value)


RESULT = ResultType()
UNSPLIT_RESULT = _UnsplitResultType()


def _list_cuts(cell: Shape | SubmittedCuts) -> Sequence[tuple[Value, Cut]]:
    if isinstance(cell, SubmittedCuts):
        return cell.cuts
    return [(alpha, compute_cut(cell, alpha)) for alpha in DEFAULT_LEVELS]


def _convert_description(text: str) -> str:
    """Convert the page's `triangle (1, 2, 4)` or `lines through (1, 0), (2, 1)` to YAML."""
    match = re.fullmatch(r"(lines through|[a-z]+) ?(\(.*\))", text.strip())
    if match is None:
        return text
    numbers = match[2].replace("(", "[").replace(")", "]")
    if match[1] == "lines through":
        return f"{{points: [{numbers}]}}"
    return f"{{{match[1]}: {numbers}}}"


def _read_shape(raw: RawValue, reference: Shape) -> Shape | SubmittedCuts:
    if isinstance(raw, str):
        raw = read_value(_convert_description(raw), "the shape")
    if not isinstance(raw, dict):
        raise InputError("needs a shape, as {triangle: [1, 2, 4]} or {points: [[1, 0], ...]}.")
    if "cuts" in raw:
        return _read_cuts(raw["cuts"], reference)
    spec = read_shape_spec(raw)
    if not spec.is_bounded:
        return spec.to_shape(reference.low, reference.high)
    low, high = compute_span([spec])
    return spec.to_shape(min(low, reference.low), max(high, reference.high))


def _read_cuts(rows: RawValue, reference: Shape) -> SubmittedCuts:
    if not rows or not all(isinstance(row, dict) and set(row) == {"alpha", "cut"} for row in rows):
        raise InputError("needs a list under `cuts`, as [{alpha: 0.5, cut: [2, 7]}].")
    reference_cut = compute_cut(reference, 0)
    cuts = [(read_number(row["alpha"]), CUT.parse_cell(row["cut"], reference_cut)) for row in rows]
    return SubmittedCuts(tuple(cuts), reference)


def _flatten_corners(shape: Shape) -> list[Value]:
    """Return [x0, y0, x1, y1, ...], omitting rounded points that lie on a straight side."""
    outline = compute_outline(shape)
    corners = outline[:1]
    for (x, y), (next_x, next_y) in itertools.pairwise(outline):
        last_x, last_y = corners[-1]
        if next_x != last_x:
            interpolated = last_y + (next_y - last_y) * (x - last_x) / (next_x - last_x)
            if abs(interpolated - y) <= _COLLINEARITY_TOLERANCE:
                continue
        corners.append((x, y))
    return [coordinate for corner in (*corners, outline[-1]) for coordinate in corner]


def _format_flow_yaml(tree: Value, number_format: NumberFormat) -> str:
    if isinstance(tree, dict):
        items = (f"{key}: {_format_flow_yaml(item, number_format)}" for key, item in tree.items())
        return "{" + ", ".join(items) + "}"
    if isinstance(tree, list):
        return "[" + ", ".join(_format_flow_yaml(item, number_format) for item in tree) + "]"
    if isinstance(tree, str):
        return tree
    return number_format.format_number(tree)

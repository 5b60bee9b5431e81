"""`ReportBuilder`, through which a method presents its solution, and helpers for its tables."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, cast

from typing_extensions import TypeVar

from softcalc.core.quantity import Quantity, RecordedValue, Step, parse_key_path
from softcalc.core.question import Solution
from softcalc.core.value_types import iter_cells
from softcalc.document import inline, longhand
from softcalc.document.blocks import Block, Cell, Column, Figure, Heading, Passage, Row, Table
from softcalc.document.figures import Drawing
from softcalc.document.inline import Inline
from softcalc.errors import KeyPath
from softcalc.numeric.numbers import NumberFormat, Value
from softcalc.parsing.models import Problem

# The maximum number of cells of one quantity that get longhand, without and with --explain.
DEFAULT_LONGHAND_CELLS = 12
MAX_LONGHAND_CELLS = 200
# A value with more cells than this is omitted from the step table.
MAX_TABLE_VALUE_SIZE = 100

ProblemT_co = TypeVar("ProblemT_co", bound=Problem, default=Problem, covariant=True)
StateT_co = TypeVar("StateT_co", default=object, covariant=True)


class SharedWorking(NamedTuple):
    """The first `block_count` blocks of a working, and the plural `noun` for what they compute."""

    noun: str
    block_count: int


class ReportBuilder(Generic[ProblemT_co, StateT_co]):
    """Collects the givens, rule, working and answer, which print in that order.

    Without `has_longhand` or `has_rules`, the page omits those, so a method need not build them.
    """

    def __init__(
        self,
        solution: Solution,
        number_format: NumberFormat,
        explain: bool = False,
        has_longhand: bool = True,
        has_rules: bool = True,
    ) -> None:
        self.has_longhand = has_longhand
        self.has_rules = has_rules
        self.solution = solution
        self.number_format = number_format
        self.explain = explain
        # `Method` ties these two types to those of its solver.
        self.problem = cast(ProblemT_co, solution.problem)
        self.state = cast(StateT_co, solution.state)
        self.steps = solution.steps
        self.answer = solution.answer
        self.subject = ""
        self.givens: list[Inline] = []
        self.given_tables: list[Table] = []
        # Keys, at any depth, that the givens summarize or paraphrase and so need not repeat.
        self.described_keys: set[str] = set()
        self.rules: list[Inline] = []
        # Rules that the working states where they apply, for a page that has rules but no working.
        self.working_rules: list[Inline] = []
        self.working: list[Block] = []
        self.answers: list[Inline] = []
        # The opening blocks of `working` that a later part of the problem may have in common.
        self.shared_working: SharedWorking | None = None
        self._has_several_steps = False

    @property
    def longhand_steps(self) -> list[Step]:
        """The steps that get longhand: the first selected step, or all of them with --explain."""
        return self.select_longhand_steps(lambda _: True)

    @property
    def is_longhand_abridged(self) -> bool:
        """Whether --explain would work more steps or cells. Read it once the report is built."""
        passages = [block for block in self.working if isinstance(block, Passage)]
        lines = [line for passage in passages for line in passage.lines]
        if self.explain or not lines:
            return False
        return self._has_several_steps or any(map(longhand.is_omission_line, lines))

    def select_longhand_steps(self, has_change: Callable[[Step], object]) -> list[Step]:
        """Return the first step that `has_change`, or else the first; all steps with --explain.

        Use this in place of `longhand_steps` where a step may change nothing.
        """
        if self.explain or len(self.steps) <= 1:
            return self.steps
        self._has_several_steps = True
        return [next(filter(has_change, self.steps), self.steps[0])]

    def add_givens(self, *lines: Inline | Table) -> None:
        """Add lines and tables to the "Given" block. Numbers in the lines are not rounded."""
        self.givens += [
            inline.to_full_precision(line) for line in lines if not isinstance(line, Table)
        ]
        self.given_tables += [line for line in lines if isinstance(line, Table)]

    def add_rules(self, *lines: Inline | RecordedValue) -> None:
        """Add `lines` to the "Rule" block, skipping duplicates. A record adds its equation."""
        if not self.has_rules:
            return
        rules = [
            longhand.format_rule(line) if isinstance(line, RecordedValue) else line
            for line in lines
        ]
        self.rules += [rule for rule in dict.fromkeys(rules) if rule not in self.rules]

    def add_heading(self, text: Inline, is_given: bool = True) -> None:
        """Add a heading. Pass `is_given=False` if it reveals a result, to hide it in --blank."""
        self.working.append(Heading(text, is_given=is_given))

    def add_text(self, label: str, *lines: Inline, is_given: bool = False) -> None:
        """Add a passage with the margin label `label`, unless `lines` is empty."""
        if lines:
            self.working.append(Passage(label, list(lines), is_given))

    def add_longhand(
        self, label: str, records: Iterable[RecordedValue], opening_line: Inline = None
    ) -> None:
        """Add the longhand of `records`, if they have any, preceded by `opening_line`."""
        if not self.has_longhand:
            return
        max_cell_count = MAX_LONGHAND_CELLS if self.explain else DEFAULT_LONGHAND_CELLS
        lines = [
            text for record in records for text in longhand.format_longhand(record, max_cell_count)
        ]
        if opening_line and lines:
            lines.insert(0, opening_line)
        self.add_text(label, *lines)

    def add_table(self, table: Table) -> None:
        """Add `table` to the working."""
        self.working.append(table)

    def share_working(self, noun: str) -> None:
        """Print the working so far, which computes `noun`, only in the first part that has it."""
        self.shared_working = SharedWorking(noun, len(self.working))

    def add_answers(self, *lines: Inline) -> None:
        """Add `lines` to the "Answer" block."""
        self.answers += lines

    def add_figure(
        self, caption: Inline, build_drawing: Callable[[], Drawing], is_given: bool = False
    ) -> None:
        """Add a figure at this point of the working, so call it after the step that it explains.

        `build_drawing` is called only if the output includes figures.
        """
        self.working.append(Figure(caption, build_drawing, is_given))

    def format_number(self, number: Value) -> str:
        """Format `number` as plain text, for a label in a figure."""
        return self.number_format.format_number(number).replace("-", "−")

    def add_step_table(
        self,
        *groups: Sequence[str | KeyPath],
        start: Mapping[str, Value] | None = None,
        caption: Inline = "",
        heading: Inline = "step",
        section: str = "",
    ) -> None:
        """Add a table with a row per selected step and a column per cell of the keys in `groups`.

        `start` maps keys to their values before the first step. A border is drawn wherever the
        value of the key `section` changes.
        """
        if not self.steps:
            return
        self._has_several_steps |= len(self.steps) > 1
        path_prefixes = {parse_key_path(key)[:1] for group in groups for key in group}
        columns, paths = self._build_step_columns(groups)
        rows = []
        if start and self.steps[0].row == 1:
            rows.append(_build_start_row(start, paths))
        rows += build_omission_rows(0, self.steps[0].row)
        rows.append(_build_step_row(self.steps[0], paths, path_prefixes))
        for previous_step, step in itertools.pairwise(self.steps):
            rows += build_omission_rows(previous_step.row, step.row)
            is_new_section = bool(section and previous_step[section] != step[section])
            rows.append(_build_step_row(step, paths, path_prefixes, is_new_section))
        rows += build_omission_rows(self.steps[-1].row, self.solution.step_count + 1)
        self.add_table(Table([Column(heading), *columns], rows, caption))

    def _build_step_columns(
        self, groups: Sequence[Sequence[str | KeyPath]]
    ) -> tuple[list[Column], list[KeyPath]]:
        """Return the columns and their key paths, and add a note on any oversized value."""
        columns: dict[KeyPath, Column] = {}
        oversized_symbols = []
        for group_index, records in enumerate(_group_records(self.steps, groups)):
            group_start = len(columns)
            for record in records:
                quantity = record.quantity
                if _count_cells(record) > MAX_TABLE_VALUE_SIZE:
                    oversized_symbols.append(inline.format_symbol(quantity.symbol))
                    continue
                for index, cell in record.iter_cells():
                    if cell is not None or index:
                        starts_group = group_index > 0 and len(columns) == group_start
                        column = Column(inline.format_symbol(quantity.symbol, index), starts_group)
                        columns.setdefault(quantity.path + index, column)
        if oversized_symbols:
            symbols = inline.join_text(dict.fromkeys(oversized_symbols))
            note = inline.format_text(
                "Too wide for the table: {}. `--format csv` has all.", symbols
            )
            self.add_text("", note)
        return list(columns.values()), list(columns)


def _count_cells(record: RecordedValue) -> int:
    return getattr(record.value, "size", 1)


def _group_records(
    steps: list[Step], groups: Sequence[Sequence[str | KeyPath]]
) -> list[list[RecordedValue]]:
    """Return the records of each group of keys, from one step of each distinct structure."""
    # Steps can record different quantities: a batch updates its weights only in its last step.
    distinct_steps = {tuple(record.quantity for record in step.records): step for step in steps}
    return [
        [
            record
            for key in group
            for step in distinct_steps.values()
            for record in step.find_records(key)
        ]
        for group in groups
    ]


def _build_step_row(
    step: Step, paths: list[KeyPath], path_prefixes: set[KeyPath], has_top_border: bool = False
) -> Row:
    cells = _map_paths_to_cells(step, path_prefixes)
    empty_cell = build_label_cell("")
    values = [cells.get(path, empty_cell) for path in paths]
    return Row([build_label_cell(step.row), *values], has_top_border)


def _build_start_row(start: Mapping[str, Value], paths: list[KeyPath]) -> Row:
    initial_values = {
        parse_key_path(key) + index: cell
        for key, value in start.items()
        if value is not None
        for index, cell in iter_cells(Quantity(key, "").value_type.split_cells(value))
    }
    return Row(
        [
            build_label_cell("start"),
            *(build_label_cell(initial_values.get(path, "")) for path in paths),
        ]
    )


def _map_paths_to_cells(step: Step, path_prefixes: set[KeyPath]) -> dict[KeyPath, Cell]:
    """Return the table cells of the records whose path starts with one of `path_prefixes`."""
    return {
        record.quantity.path + index: _build_cell(step, record.quantity, index, cell)
        for record in step.records
        if record.quantity.path[:1] in path_prefixes
        and _count_cells(record) <= MAX_TABLE_VALUE_SIZE
        for index, cell in record.iter_cells()
    }


def _build_cell(step: Step, quantity: Quantity, index: KeyPath, value: Value) -> Cell:
    content = quantity.value_type.to_inline(value)
    if quantity.is_given:
        content = inline.to_full_precision(content)
    return Cell(content, step.path + quantity.path + index, quantity.is_given)


def build_cells(step: Step, key: str | KeyPath) -> Any:
    """Return the value recorded at `key` as `Cell` objects.

    The result has the shape of the value: a single cell, or nested lists and dicts of cells.
    """
    quantity, _, value = step.get_record(key)

    def build_nested_cells(nested: Value, index: KeyPath) -> Any:
        if isinstance(nested, list):
            return [
                build_nested_cells(item, (*index, position)) for position, item in enumerate(nested)
            ]
        if isinstance(nested, dict):
            return {name: build_nested_cells(item, (*index, name)) for name, item in nested.items()}
        return _build_cell(step, quantity, index, nested)

    return build_nested_cells(quantity.value_type.split_cells(value), ())


def build_label_cell(content: Inline) -> Cell:
    """Return a cell that a blank worksheet keeps, such as a row label."""
    return Cell(inline.to_full_precision(content), is_given=True)


def build_omission_rows(
    previous_number: int | None, next_number: int | None, noun: str = "step"
) -> list[Row]:
    """Return a row that names the omitted range between two row numbers, or no row if it is empty.

    Neither number may be None, which is the `Step.row` of the answer.
    """
    assert previous_number is not None
    assert next_number is not None
    first, last = previous_number + 1, next_number - 1
    if first > last:
        return []
    subject = f"{noun} {first:,} is" if first == last else f"{noun}s {first:,} to {last:,} are"
    return [Row([], omission_text=f"{subject} left out")]


def build_matrix_table(
    rows: Sequence[Sequence[Cell]],
    row_names: Iterable[Inline],
    column_names: Iterable[Inline],
    caption: Inline = "",
    corner: Inline = "",
) -> Table:
    """Return `rows` as a labelled matrix. `corner` is the heading of the row labels."""
    columns = [
        Column(name, starts_group=position == 0) for position, name in enumerate(column_names)
    ]
    labelled_rows = [
        Row([build_label_cell(name), *row]) for name, row in zip(row_names, rows, strict=True)
    ]
    return Table([Column(corner, is_left_aligned=True), *columns], labelled_rows, caption)

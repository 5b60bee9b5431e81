"""The parts of a report that every associative memory has."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from softcalc.core.quantity import Symbol
from softcalc.document.blocks import Cell, Table
from softcalc.document.inline import (
    Code,
    EquationChain,
    Inline,
    Math,
    format_math,
    format_symbol,
    format_text,
    format_yaml_value,
    join_text,
)
from softcalc.document.longhand import format_calculation
from softcalc.document.report_builder import (
    MAX_LONGHAND_CELLS,
    ReportBuilder,
    build_cells,
    build_matrix_table,
)
from softcalc.document.typeset import typeset_symbols
from softcalc.errors import format_count
from softcalc.neural.associative.model import MemoryProblem
from softcalc.neural.associative.recall import get_state_equation
from softcalc.neural.associative.storage import load_stated_weights, sum_outer_products
from softcalc.neural.units import compute_net_input, mark_as_old
from softcalc.numeric.numbers import Array, Value
from softcalc.numeric.tracing import create_symbol

MAX_LISTED_PATTERNS = 12
MAX_TABULATED_UNITS = 40
# Outer products are printed up to this many cells in all, and this many tables without --explain.
MAX_PRODUCT_CELLS = 300
MAX_PRODUCT_TABLES = 4
# Without --explain, a layer of more than MAX_EXPANDED_UNITS has longhand for only a sample.
MAX_EXPANDED_UNITS = 6
SAMPLE_UNIT_COUNT = 2
_OPTION_KEYS = (
    *("encoding", "store", "scale", "threshold", "at_threshold"),
    *("diagonal", "update", "order", "external_input", "iterations", "passes"),
)


def format_numbered_list(noun: str, items: Sequence[Inline]) -> Iterator[Inline]:
    """Yield a line per item up to MAX_LISTED_PATTERNS, numbered if there are several."""
    if len(items) == 1:
        yield (f"{noun}: ", items[0])
        return
    for number, item in enumerate(items[:MAX_LISTED_PATTERNS], 1):
        yield (f"{noun} {number}: ", item)
    if len(items) > MAX_LISTED_PATTERNS:
        yield f"and {len(items) - MAX_LISTED_PATTERNS:,} more"


def add_probe_results(report: ReportBuilder, results: Sequence[Inline]) -> None:
    """Add each probe's result to the answer, numbered if there are several."""
    if len(results) > 1:
        report.add_answers(*format_numbered_list("Probe", results))
    else:
        report.add_answers(*results)


def add_stated_options(report: ReportBuilder[MemoryProblem, object]) -> None:
    """Add a given that lists the options that the problem states, if it states any."""
    # Each probe is listed as a vector, whatever its notation.
    report.described_keys |= {"probe", "probe_output"}
    options = [
        Code(f"{key}: {format_yaml_value(getattr(report.problem, key))}")
        for key in _OPTION_KEYS
        if report.problem.is_stated(key)
    ]
    if options:
        report.add_givens(join_text(options))


def add_outer_products(
    report: ReportBuilder[MemoryProblem, object], x: Array, y: Array, symbols: str, remark: str = ""
) -> None:
    """Add the storage rule, ending in `remark`, and the outer products of the rows if few.

    `symbols` has one letter for `x` and one for `y`.
    """
    product = format_math(f"{symbols[0]}^T*{symbols[1]}")
    rule = format_math("Σ{}", product)
    if report.problem.scale != 1:
        rule = format_math("{}*Σ{}", report.problem.scale, product)
    report.add_rules(format_text("$W = {}$ over the stored patterns{}", rule, remark))
    cell_count = len(x) * report.answer["weights"].size
    if cell_count <= MAX_PRODUCT_CELLS and (report.explain or len(x) <= MAX_PRODUCT_TABLES):
        for number, (x_row, y_row) in enumerate(zip(x, y, strict=True), 1):
            caption = format_text("{} of pattern {}:", product, number)
            report.add_table(_build_outer_product_table(x_row, y_row, caption))


def _build_outer_product_table(x: Array, y: Array, caption: Inline) -> Table:
    """Build a multiplication table with a row for each value of `x` and a column for `y`."""
    rows = [list(map(Cell, row)) for row in sum_outer_products(x[None, :], y[None, :])]
    return dataclasses.replace(build_matrix_table(rows, x, y, caption, "×"), is_given=False)


def add_weight_matrix(report: ReportBuilder[MemoryProblem, object], symbols: str) -> None:
    """Add the weight matrix. `symbols` has one letter for its rows and one for its columns."""
    row_count, column_count = report.answer["weights"].shape
    if max(row_count, column_count) > MAX_TABULATED_UNITS:
        template = "$W$ is {} × {}, too large to print. `--format json` has it."
        report.add_text("", format_text(template, row_count, column_count))
        return
    table = build_matrix_table(
        build_cells(report.answer, "weights"),
        [format_symbol(symbols[0], (index,)) for index in range(row_count)],
        [format_symbol(symbols[1], (index,)) for index in range(column_count)],
        "The weights:",
        format_math("W"),
    )
    if report.answer.get_record("weights").quantity.is_given:
        report.add_givens(table)
        return
    if report.problem.weights is not None:
        report.add_givens(format_text("Weights {}", load_stated_weights(report.problem)))
    report.add_table(table)
    report.share_working("weights")


def count_longhand_units(report: ReportBuilder, unit_count: int) -> int:
    """Return how many of a step's `unit_count` units have longhand."""
    if report.explain or unit_count <= MAX_EXPANDED_UNITS:
        return min(unit_count, MAX_LONGHAND_CELLS)
    return SAMPLE_UNIT_COUNT


def format_state_rule(problem: MemoryProblem, off_state: int, symbol: str) -> EquationChain:
    """Typeset the general rule for the state that is named `symbol`."""
    compute_state = get_state_equation(off_state, problem.at_threshold)
    threshold = create_symbol("θ") if np.any(problem.threshold) else 0
    expression = compute_state(create_symbol("net"), create_symbol(mark_as_old(symbol)), threshold)
    return EquationChain((format_math(symbol), typeset_symbols(expression)))


def format_net_longhand(
    unit_index: int,
    weight_symbols: Sequence[Value],
    source_symbol: Symbol,
    source_states: Array,
    external_input: Value,
    net: Value,
) -> EquationChain:
    """Format one unit's net input as a sum over the states that feed it."""
    signals = np.array(
        [create_symbol(source_symbol, (index,), value) for index, value in enumerate(source_states)]
    )
    expression = compute_net_input(signals, np.array(weight_symbols), external_input, 1)
    return format_calculation(format_symbol("net", (unit_index,)), expression, net)


def format_state_longhand(
    problem: MemoryProblem,
    off_state: int,
    symbol: str,
    unit_index: int,
    operands: tuple[Value, Value, Value],
    result: Value,
) -> EquationChain:
    """Format one unit's next state from `operands`: its net input, previous state and threshold."""
    net, previous, threshold = operands
    name: Math = format_symbol(symbol, (unit_index,))
    expression = get_state_equation(off_state, problem.at_threshold)(
        create_symbol(format_symbol("net", (unit_index,)), (), net),
        create_symbol(mark_as_old(lambda _: name), (), previous),
        create_symbol("θ", (), threshold) if threshold else 0,
    )
    return format_calculation(name, expression, result)


def describe_match(
    states: Array, stored: Array | None, off_state: int, noun: str = "stored pattern"
) -> str:
    """Return a clause that names the stored pattern, complement or nearest pattern to `states`."""
    if stored is None:
        return ""
    complements = 1 + off_state - stored
    for prefix, patterns in ("", stored), ("the complement of ", complements):
        matches = np.flatnonzero((patterns == states).all(axis=1))
        if len(matches):
            return f", which is {prefix}{noun} {matches[0] + 1}"
    distances = (stored != states).sum(axis=1)
    difference = format_count(int(distances.min()), "position")
    nearest = f"{noun} {distances.argmin() + 1}"
    return f", which was not stored: it differs from {nearest} in {difference}"

"""The report of backpropagation: the forward pass, the errors and the new weights."""

import functools
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from softcalc.core.quantity import Step
from softcalc.document import inline
from softcalc.document.blocks import Cell, Column, Row, Table
from softcalc.document.inline import (
    Inline,
    format_math,
    format_symbol,
    format_text,
)
from softcalc.document.longhand import format_longhand
from softcalc.document.report_builder import (
    DEFAULT_LONGHAND_CELLS,
    ReportBuilder,
    build_cells,
    build_label_cell,
)
from softcalc.methods.backprop.model import BackpropProblem
from softcalc.neural import figures, formatting
from softcalc.neural.classification import add_classification
from softcalc.neural.multilayer.backpropagation import (
    Network,
)
from softcalc.neural.multilayer.formatting import (
    MAX_PRINTED_WEIGHTS,
    describe_layers,
    describe_weight_indexing,
)
from softcalc.neural.multilayer.layers import (
    Layer,
    list_initial_parameters,
)

BackpropReport = ReportBuilder[BackpropProblem, Network]

# For a network above MAX_PRINTED_WEIGHTS: the longhand cells per quantity, and the output columns.
LARGE_NETWORK_LONGHAND_CELLS = 1
LARGE_NETWORK_MAX_OUTPUTS = 10
_KEYS_BY_STAGE = {
    "Forward": ("net", "out"),
    "Errors": ("error", "delta"),
    "Gradients": ("gradients",),
}
_RULE_KEYS = ("net", "out", "error", "delta", "gradients", "changes")
_CROSS_ENTROPY_RULES = {
    "softmax": "$E = -Σ t*ln(y)$",
    "logistic": "$E = -Σ(t*ln(y) + (1 - t)*ln(1 - y))$",
}


def build_report(report: BackpropReport) -> None:
    """Add the initial network, the rules, the longhand, the step tables and the answer."""
    layers = report.state.layers
    _add_givens(report)
    _add_network_figure(report)
    _add_rules(report)
    report.add_rules(*formatting.describe_update(report.problem.update, report.state.signs))
    for step in _select_longhand_steps(report):
        _add_step_longhand(report, step)
    if _is_large(layers):
        _add_summary_table(report)
    elif report.solution.step_count == 1 and report.steps:
        report.add_table(_build_unit_table(report.steps[0], layers))
        report.add_table(_build_weight_table(report.steps[0], layers))
    else:
        _add_step_tables(report)
    if report.answer["outputs"] is None:
        report.add_answers(formatting.DIVERGENCE_MESSAGE)
        return
    _add_trained_network(report)
    _add_outputs(report)


def _is_large(layers: Sequence[Layer]) -> bool:
    return sum(layer.weights.size for layer in layers) > MAX_PRINTED_WEIGHTS


def _add_rules(report: BackpropReport) -> None:
    """Add the equations of the first step. A cross-entropy is stated in its textbook form."""
    network = report.state
    for record in report.steps[0].records if report.steps else ():
        key = record.quantity.path[0]
        if key == "error" and network.loss == "cross-entropy":
            report.add_rules(format_text(_CROSS_ENTROPY_RULES[network.layers[-1].activation.name]))
        elif key in _RULE_KEYS:
            report.add_rules(record)


def _add_givens(report: BackpropReport) -> None:
    layers = report.state.layers
    patterns = report.state.patterns
    layout = report.problem.layout
    sizes = [patterns.width, *(len(layer.weights) for layer in layers)]
    report.subject = patterns.subject or f"{'-'.join(map(str, sizes))} network"
    parameters = list_initial_parameters(layers)
    report.add_givens(*describe_layers(layers, parameters, layout, include_activation=True))
    constants = inline.join_text(formatting.describe_stated_constants(report.problem))
    report.add_givens(constants, describe_weight_indexing(layers, layout))
    if report.state.loss == "cross-entropy":
        report.add_givens("Cross-entropy loss")
    formatting.add_pattern_givens(report, patterns)
    formatting.add_class_givens(report, patterns)


def _select_longhand_steps(report: BackpropReport) -> list[Step]:
    """Select the default steps, and the first that ends a batch or, online, has momentum."""
    extra_row = 1
    if report.problem.update == "batch":
        extra_row = len(report.state.patterns)
    elif report.problem.momentum:
        extra_row = 2
    default_steps = set(report.longhand_steps)
    return [step for step in report.steps if step in default_steps or step.row == extra_row]


def _add_step_longhand(report: BackpropReport, step: Step) -> None:
    layers = report.state.layers
    max_cell_count = formatting.get_longhand_limit(report)
    if _is_large(layers) and not report.explain:
        max_cell_count = LARGE_NETWORK_LONGHAND_CELLS
    title: Inline = f"Step {step.row}"
    if step["x"].size <= DEFAULT_LONGHAND_CELLS:
        title = format_text("Step {}: {}", step.row, formatting.format_pattern(step))
    report.add_heading(title, is_given=False)
    if not report.has_longhand:
        return
    for stage, keys in _KEYS_BY_STAGE.items():
        lines: list[Inline] = []
        for record in step.records:
            if record.quantity.path[0] in keys:
                lines += format_longhand(record, max_cell_count)
        report.add_text(stage, *lines)
    update_lines: list[Inline] = []
    for depth in range(len(layers)):
        for name in ("weights", "bias"):
            records = step.find_records(("changes", depth, name), ("layers", depth, name))
            update_lines += formatting.interleave_longhand(records, max_cell_count)
    report.add_text("Weights", *update_lines)


def _build_unit_table(step: Step, layers: Sequence[Layer]) -> Table:
    """Tabulate the net input, the output and the delta of each unit in one step."""
    rows = []
    for depth, layer in enumerate(layers):
        cell_columns = [build_cells(step, (key, depth)) for key in ("net", "out", "delta")]
        for unit, cells in enumerate(zip(*cell_columns, strict=True)):
            label = build_label_cell(format_symbol(layer.symbols.out, (unit,)))
            rows.append(Row([label, *cells], has_top_border=depth > 0 and unit == 0))
    label = build_label_cell(format_text("error $E$"))
    error_cells = [label, build_label_cell(""), build_cells(step, "error"), build_label_cell("")]
    rows.append(Row(error_cells, has_top_border=True))
    columns = [
        Column("unit", is_left_aligned=True),
        Column("net input", starts_group=True),
        Column("output"),
        Column(format_math("δ")),
    ]
    return Table(columns, rows)


def _build_weight_table(step: Step, layers: Sequence[Layer]) -> Table:
    """Tabulate the old value, the change and the new value of each weight and bias in one step."""
    rows: list[Row] = []
    for depth, layer in enumerate(layers):
        cell_rows = list(_iter_parameter_cells(step, layer, depth, "weights"))
        if layer.bias is not None:
            cell_rows += _iter_parameter_cells(step, layer, depth, "bias")
        for index, cells in enumerate(cell_rows):
            rows.append(Row(cells, has_top_border=depth > 0 and index == 0))
    columns = [
        Column("weight", is_left_aligned=True),
        Column("old", starts_group=True),
        Column("change"),
        Column("new"),
    ]
    if "gradients" in step:
        columns.insert(2, Column("gradient"))
    return Table(columns, rows)


def _iter_parameter_cells(step: Step, layer: Layer, depth: int, name: str) -> Iterator[list[Cell]]:
    """Yield (symbol, old, any gradient, change, new) for a layer's "weights" or its "bias"."""
    keys = [key for key in ("gradients", "changes", "layers") if key in step]
    columns = [build_cells(step, (key, depth, name)) for key in keys]
    for index, old_value in np.ndenumerate(getattr(layer, name)):
        label = build_label_cell(format_symbol(getattr(layer.symbols, name), index))
        cells = [functools.reduce(operator.getitem, index, column) for column in columns]
        yield [label, build_label_cell(old_value), *cells]


def _add_summary_table(report: BackpropReport) -> None:
    """Tabulate only each step's error and, if there are few, its outputs."""
    layers = report.state.layers
    output_keys = []
    if len(layers[-1].weights) <= LARGE_NETWORK_MAX_OUTPUTS:
        output_keys.append(f"out.{len(layers) - 1}")
    report.add_step_table(["epoch", "pattern"], output_keys, ["error"], section="epoch")


def _add_step_tables(report: BackpropReport) -> None:
    layers = report.state.layers
    depths = range(len(layers))
    forward_groups = [[f"net.{depth}", f"out.{depth}"] for depth in depths]
    error_group = ["error", *(f"delta.{depth}" for depth in reversed(depths))]
    report.add_step_table(
        formatting.list_pattern_columns(report, report.state.patterns),
        *forward_groups,
        error_group,
        caption="Forward pass and errors:",
        section="epoch",
    )
    if report.state.has_gradients:
        gradient_groups = [[f"gradients.{depth}"] for depth in depths]
        report.add_step_table(*gradient_groups, caption="The gradients:", section="epoch")
    initial_values = {
        f"layers.{depth}.{name}": getattr(layers[depth], name)
        for depth in depths
        for name in ("weights", "bias")
    }
    layer_groups = [[f"layers.{depth}"] for depth in depths]
    report.add_step_table(
        *layer_groups, start=initial_values, caption="The weights after each step:", section="epoch"
    )


def _add_trained_network(report: BackpropReport) -> None:
    layers = report.state.layers
    parameters = [
        (report.answer["layers", depth, "weights"], report.answer["layers", depth, "bias"])
        for depth in range(len(layers))
    ]
    report.add_answers(*describe_layers(layers, parameters, report.problem.layout))
    if report.solution.step_count > 1:
        formatting.add_epoch_errors(report, format_math("ΣE"), len(report.state.patterns))


def _add_outputs(report: BackpropReport) -> None:
    """Add the trained network's outputs and, with class names, its training accuracy."""
    answer = report.answer
    patterns = report.state.patterns
    if len(patterns) <= formatting.MAX_TABULATED_PATTERNS and not _is_large(report.state.layers):
        groups = {"y": build_cells(answer, "outputs"), "t": patterns.targets}
        caption = "The outputs with the new weights:"
        report.add_table(formatting.build_pattern_table(patterns.inputs, groups, caption))
    if patterns.test is not None:
        groups = {"y": build_cells(answer, "test")}
        report.add_table(formatting.build_pattern_table(patterns.test, groups, "The test inputs:"))
        report.add_answers(format_text("Test outputs {}", answer["test"]))
        report.add_answers(*formatting.describe_test_classes(patterns, answer["test"]))
    add_classification(report, patterns)
    if patterns.labels and "accuracy" not in answer:
        predicted_classes = answer["outputs"].astype(float).argmax(axis=1)
        correct_count = int((predicted_classes == patterns.float_targets.argmax(axis=1)).sum())
        report.add_answers(
            f"The largest output names the class of {correct_count:,} of {len(patterns):,} "
            "patterns."
        )


def _add_network_figure(report: BackpropReport) -> None:
    layers = report.state.layers
    weights = [layer.weights for layer in layers]
    if not figures.can_plot_network(weights):
        return
    biases = [layer.bias for layer in layers]
    letters = ["x", *(layer.symbols.letter for layer in layers)]
    report.add_figure(
        "The network at the start",
        lambda: figures.plot_network(report, weights, biases, letters),
        is_given=True,
    )

"""The report of a single layer's training."""

from collections.abc import Iterator, Sequence

import numpy as np

from softcalc.core.quantity import Step
from softcalc.document import inline
from softcalc.document.figures import Panels
from softcalc.document.inline import Inline, format_text
from softcalc.document.longhand import format_longhand
from softcalc.document.report_builder import ReportBuilder, build_cells
from softcalc.errors import format_count
from softcalc.neural import figures, formatting
from softcalc.neural.classification import add_classification
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.single_layer.layer import Layer, LayerKeys
from softcalc.neural.single_layer.learning import SingleLayerState
from softcalc.numeric.numbers import Array, Value

SingleLayerReport = ReportBuilder[LayerKeys, SingleLayerState]

MAX_PLOTTED_BOUNDARIES = 9
# A boundary in more inputs than this is not printed.
MAX_BOUNDARY_INPUTS = 10
# A boundary's lowest terms are printed only if no term exceeds this.
MAX_REDUCED_TERM = 1_000


def build_layer_report(
    report: SingleLayerReport, response_keys: Sequence[str], error_formula: Inline = None
) -> None:
    """Add the givens, the rules, the longhand, the step table and the answer.

    response_keys: the quantities that the rule records between the pattern and the changes.
    error_formula: the formula of an epoch's error, if the answer has `epoch_errors`.
    """
    state = report.state
    layer = state.layer
    patterns = layer.patterns
    report.subject = patterns.subject
    report.add_givens(inline.join_text(_describe_givens(layer)))
    formatting.add_pattern_givens(report, patterns)
    formatting.add_class_givens(report, patterns)
    _add_rules(report, response_keys)
    if report.has_longhand:
        for step in _select_longhand_steps(report):
            lines = _format_step_longhand(report, step, response_keys)
            report.add_text(f"Step {step.row}", formatting.format_pattern(step), *lines)
    report.add_step_table(
        formatting.list_pattern_columns(report, patterns),
        response_keys,
        ["dw", "db"],
        ["weights", "bias"],
        start={"weights": layer.initial_weights, "bias": layer.initial_bias},
        section="epoch",
    )
    if state.weights is None:
        report.add_answers(formatting.DIVERGENCE_MESSAGE)
        return
    report.add_answers(formatting.format_parameters(state.weights, state.bias))
    if error_formula:
        formatting.add_epoch_errors(report, error_formula, len(patterns))
    if layer.activation.is_limiter:
        _add_decisions(report, state.weights, state.bias)
    _add_figures(report, state.weights, state.bias)
    _add_outputs(report, state.weights, state.bias)
    add_classification(report, patterns)


def _describe_givens(layer: Layer) -> Iterator[Inline]:
    yield format_text("$w = {}$", layer.initial_weights)
    if layer.initial_weights.ndim > 1:
        yield "a row for each unit"
    if layer.has_bias:
        yield format_text("$b = {}$", layer.initial_bias)
    else:
        yield "no bias"
    yield from formatting.describe_stated_constants(layer.problem)
    if layer.problem.is_stated("activation"):
        yield f"activation {layer.activation.name}"


def _add_rules(report: SingleLayerReport, response_keys: Sequence[str]) -> None:
    if report.steps:
        keys = [key for key in response_keys if key != "squared_error"]
        records = report.steps[0].find_records(*keys, "dw", "db")
        report.add_rules(*(record for record in records if record.quantity.operand_symbols))
    report.add_rules(*formatting.describe_update(report.problem.update, report.state.layer.signs))
    if report.state.training.restarts_on_error:
        report.add_rules("After each update, a new epoch starts at the first pattern.")


def _select_longhand_steps(report: SingleLayerReport) -> list[Step]:
    """Select the first step with a nonzero change and, in a batch, the one that applies it."""
    selected_steps = set(report.select_longhand_steps(_has_nonzero_change))
    if report.problem.update == "batch":
        updating_steps = [
            step for step in report.steps if step.get_record("weights").quantity.operand_symbols
        ]
        selected_steps.update(updating_steps[:1])
    return [step for step in report.steps if step in selected_steps]


def _has_nonzero_change(step: Step) -> bool:
    return any(np.any(record.value != 0) for record in step.find_records("dw", "db"))


def _format_step_longhand(
    report: SingleLayerReport, step: Step, response_keys: Sequence[str]
) -> Iterator[Inline]:
    max_cell_count = formatting.get_longhand_limit(report)
    for record in step.records:
        if record.quantity.key in response_keys:
            yield from format_longhand(record, max_cell_count)
    if report.problem.update == "online" and not _has_nonzero_change(step):
        yield "The weights do not change."
        return
    for keys in (("dw", "weights"), ("db", "bias")):
        yield from formatting.interleave_longhand(step.find_records(*keys), max_cell_count)


def _add_decisions(report: SingleLayerReport, w: Array, b: Value) -> None:
    patterns = report.state.layer.patterns
    if patterns.targets is not None and "accuracy" not in report.answer:
        report.add_answers(_describe_accuracy(report.answer["outputs"], patterns))
    if patterns.width <= MAX_BOUNDARY_INPUTS:
        report.add_answers(*_describe_boundaries(report, w, b))


def _describe_accuracy(outputs: Array, patterns: Patterns) -> str:
    """State that every pattern is classified correctly, or list the misclassified ones."""
    pattern_count = len(patterns)
    is_wrong = (outputs.astype(float) != patterns.float_targets).reshape(pattern_count, -1)
    wrong_numbers = np.flatnonzero(is_wrong.any(axis=1)) + 1
    wrong_count = len(wrong_numbers)
    if wrong_count == 0:
        subjects = {1: "The pattern is", 2: "Both patterns are"}
        subject = subjects.get(pattern_count, f"All {pattern_count:,} patterns are")
        return f"{subject} classified correctly."
    verb = "is" if wrong_count == 1 else "are"
    summary = f"{wrong_count:,} of {format_count(pattern_count, 'pattern')} {verb} misclassified"
    if wrong_count > formatting.MAX_TABULATED_PATTERNS:
        return f"{summary}."
    return f"{summary}: {', '.join(map(str, wrong_numbers))}."


def _describe_boundaries(report: SingleLayerReport, w: Array, b: Value) -> Iterator[Inline]:
    """Describe each boundary in terms of its weights, and in lowest terms if that is simpler."""
    lines = _list_boundary_lines(report.state.layer, w, b)
    variables = [inline.format_symbol("x", (index,)) for index in range(w.shape[-1])]
    relations = report.answer["boundary"]
    if not isinstance(relations, list):
        relations = [relations]
    for number, ((weights, constant, _), relation) in enumerate(
        zip(lines, relations, strict=True), 1
    ):
        if relation is None:
            continue
        label = f"Boundary of unit {number}:" if len(lines) > 1 else "Boundary"
        left_side = inline.format_linear_sum([*weights, -constant], [*variables, None])
        is_reduced = not constant and list(weights) == list(relation.coefficients)
        reduced_form: Inline = ""
        if not is_reduced and max(map(abs, relation.list_terms())) <= MAX_REDUCED_TERM:
            reduced_form = (", that is ", relation.to_math())
        yield label, " ", inline.format_math("{} = 0", left_side), reduced_form


def _list_boundary_lines(layer: Layer, w: Array, b: Value) -> list[figures.Boundary]:
    rows = np.atleast_2d(w)
    constants = np.resize(layer.compute_boundary_constant(b), len(rows))
    return [(row, constant, "") for row, constant in zip(rows, constants, strict=True)]


def _add_outputs(report: SingleLayerReport, w: Array, b: Value) -> None:
    """Tabulate the trained layer's response to the training patterns and the test inputs."""
    layer = report.state.layer
    patterns = layer.patterns
    if patterns.targets is not None and len(patterns) <= formatting.MAX_TABULATED_PATTERNS:
        nets = layer.compute_nets(patterns.inputs, w, b)
        outputs = build_cells(report.answer, "outputs")
        groups = {"net": nets, "y": outputs, "t": patterns.targets}
        caption = "The trained network on each pattern:"
        report.add_table(formatting.build_pattern_table(patterns.inputs, groups, caption))
    if patterns.test is not None:
        nets = layer.compute_nets(patterns.test, w, b)
        groups = {"net": nets, "y": build_cells(report.answer, "test")}
        report.add_table(formatting.build_pattern_table(patterns.test, groups, "The test inputs:"))
        report.add_answers(format_text("Test outputs {}", report.answer["test"]))
        report.add_answers(*formatting.describe_test_classes(patterns, nets))


def _add_figures(report: SingleLayerReport, w: Array, b: Value) -> None:
    layer = report.state.layer
    if layer.activation.is_limiter and layer.patterns.width == 2 and report.steps:
        report.add_figure("The boundary after each change", lambda: _plot_boundaries(report))
    weights = [np.atleast_2d(w)]
    if figures.can_plot_network(weights):
        biases = [None if b is None else np.atleast_1d(b)]
        report.add_figure(
            "The trained network", lambda: figures.plot_network(report, weights, biases, "xy")
        )


def _plot_boundaries(report: SingleLayerReport) -> Panels:
    """Plot the boundaries after the first weight changes and after the last one."""
    layer = report.state.layer
    *earlier_steps, last_step = _find_changing_steps(report) or report.steps[-1:]
    charts = []
    for step in [*earlier_steps[: MAX_PLOTTED_BOUNDARIES - 1], last_step]:
        title = f"step {step.row}"
        if not step["weights"].any():
            title += ": no line"
        lines = _list_boundary_lines(layer, step["weights"], step["bias"])
        charts.append(figures.plot_decision_boundaries(report, layer.patterns, lines, title))
    column_count = 4 if len(charts) in (4, 7, 8) else 3
    return figures.lay_out_panels(charts, column_count)


def _find_changing_steps(report: SingleLayerReport) -> list[Step]:
    """Find the steps whose weights or bias differ from those of the preceding displayed step."""
    previous_weights = report.state.layer.initial_weights
    previous_bias = report.state.layer.initial_bias
    steps = []
    for step in report.steps:
        if np.any(step["weights"] != previous_weights) or np.any(step["bias"] != previous_bias):
            steps.append(step)
        previous_weights = step["weights"]
        previous_bias = step["bias"]
    return steps

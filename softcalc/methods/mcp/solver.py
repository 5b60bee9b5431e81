"""McCulloch-Pitts units: verified against a truth table, or designed for one."""

from dataclasses import replace

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.mcp.answer import DESIGNED_UNIT, build_network_quantity
from softcalc.methods.mcp.design import complete_network, design_two_layers, design_unit
from softcalc.methods.mcp.evaluation import record_steps
from softcalc.methods.mcp.model import McpProblem, UnitKeys
from softcalc.methods.mcp.network import Network, Unit, build_network, build_unit
from softcalc.methods.mcp.truth_table import TruthTable
from softcalc.neural.activations import get_activation
from softcalc.neural.patterns.loading import load_patterns
from softcalc.neural.patterns.model import get_encoding
from softcalc.neural.patterns.pattern_set import Patterns, to_integers
from softcalc.neural.patterns.two_classes import TwoClassTargets
from softcalc.neural.training import record_null_answer
from softcalc.numeric.numbers import ONE, Value

# Units are evaluated in fractions, which detects ties at the threshold but limits the size.
MAX_INPUT_CELLS = 100_000

GIVEN_WEIGHTS = Quantity("weights", "w", is_given=True)
GIVEN_THRESHOLD = Quantity("threshold", "θ", is_given=True)
OUTPUTS = Quantity("outputs", "y", value_type=DISCRETE)
IS_CORRECT = Quantity("correct", '"correct"', value_type=DISCRETE)
TEST_OUTPUTS = Quantity("test", '"test"', value_type=DISCRETE)


@immutable
class McpState:
    """The network as `specified` by the problem, and as `completed`; None if no design exists."""

    patterns: Patterns
    table: TruthTable
    specified: Network
    completed: Network | None

    @property
    def is_design_problem(self) -> bool:
        """Whether the problem leaves a threshold to be found."""
        return not self.specified.has_all_thresholds


def solve(problem: McpProblem, recorder: Recorder) -> McpState:
    """Design any missing values, then record the network's output for each pattern."""
    recorder.keep_exact()
    patterns = load_patterns(
        problem, recorder, needs_targets=False, two_class=TwoClassTargets((-1, 0, 1))
    )
    table = _build_truth_table(problem, recorder, patterns)
    specified = _build_specified_network(problem, recorder, table)
    completed = _record_design(problem, recorder, specified, table)
    evaluated = completed or Network(())
    if completed is None and len(specified.units) == 1 and specified.units[0].weights:
        # No threshold suits the weights, but the net inputs can still be shown.
        evaluated = specified
    outputs = record_steps(recorder, table, evaluated, _is_free_design(problem, specified))

    recorder.start_answer()
    outputs = recorder.record_value(OUTPUTS, completed and outputs)
    if patterns.targets is not None:
        recorder.record_value(IS_CORRECT, bool(completed and (patterns.targets == outputs).all()))
    if completed is None:
        record_null_answer(recorder, patterns)
        recorder.add_note("With what the question fixes, no threshold gives the targets.")
    elif patterns.test is not None:
        test_table = replace(table, inputs=patterns.test, targets=None)
        recorder.record_value(TEST_OUTPUTS, test_table.evaluate_network(completed))
    return McpState(patterns, table, specified, completed)


def _is_free_design(problem: McpProblem, specified: Network) -> bool:
    """Return whether the problem leaves the number of units to the student."""
    unit = specified.units[0]
    return not (problem.units or unit.weights or unit.inhibitory) and unit.threshold is None


def _build_truth_table(problem: McpProblem, recorder: Recorder, patterns: Patterns) -> TruthTable:
    if patterns.inputs.size > MAX_INPUT_CELLS:
        message = f"has {patterns.inputs.size:,} numbers, but the limit is {MAX_INPUT_CELLS:,}."
        raise InputError(message, "data" if problem.data else "inputs")
    off_output = _resolve_off_output(problem, patterns)
    at_threshold = recorder.resolve_key(
        problem,
        "at_threshold",
        meaning="a unit fires when its net equals the threshold",
        alternatives=("low",),
    )
    limiter = get_activation("sign" if off_output else "step", at_threshold)
    return TruthTable(to_integers(patterns.inputs), patterns.targets, off_output, limiter.function)


def _resolve_off_output(problem: McpProblem, patterns: Patterns) -> int:
    """Return 0 or -1, as the targets show, or else by `encoding`."""
    default = 0 if get_encoding(problem.encoding, "targets") == "binary" else -1
    targets = patterns.targets
    if targets is None:
        return default
    if targets.ndim > 1 or not (patterns.has_targets_in(0, 1) or patterns.has_targets_in(-1, 1)):
        message = "needs one number for each pattern: 0 or 1, or else -1 or 1."
        raise InputError(message, "target" if problem.data else "targets")
    if (targets == 1).all():
        return default
    return int(targets.min())


def _build_specified_network(problem: McpProblem, recorder: Recorder, table: TruthTable) -> Network:
    """Build the network that the problem states, recording the defaults that it assumes."""
    if problem.units is None:
        unit = build_unit("y", problem, table.input_names)
        _report_inhibitory_weights((unit,), recorder)
        return Network((_resolve_weights(unit, problem, recorder, ""),))
    for key in UnitKeys.model_fields:
        problem.mark_unused(key, "Give it inside the entry of `units` that it is for.")
    units = build_network(problem.units, len(table.input_names), ("units",)).units
    _report_inhibitory_weights(units, recorder)
    resolved_units = []
    for unit in units:
        keys, parent_key = problem.units[unit.name], f"units.{unit.name}"
        if len(units) > 1 and unit is units[-1]:
            recorder.resolve_key(
                keys, "from", unit.sources, parent_key=parent_key, meaning="the unit is fed by {}"
            )
        resolved_units.append(_resolve_weights(unit, keys, recorder, parent_key))
    return Network(tuple(resolved_units))


def _resolve_weights(unit: Unit, keys: UnitKeys, recorder: Recorder, parent_key: str) -> Unit:
    """Default the weights to ones if the unit has a threshold but no weights."""
    if unit.weights or unit.threshold is None:
        return unit
    ones = (ONE,) * len(unit.sources)
    return replace(
        unit,
        weights=recorder.resolve_key(
            keys, "weights", ones, parent_key=parent_key, meaning="every weight is 1"
        ),
    )


def _report_inhibitory_weights(units: tuple[Unit, ...], recorder: Recorder) -> None:
    if any(unit.weights and unit.weights[index] for unit in units for index in unit.inhibitory):
        recorder.add_note(
            "An `inhibitory` input vetoes the unit, and its weight is not part of net. To add "
            "the weight to net instead, remove `inhibitory`."
        )


def _record_design(
    problem: McpProblem, recorder: Recorder, specified: Network, table: TruthTable
) -> Network | None:
    """Record the units in the answer, and return the network that the steps must evaluate."""
    if not specified.has_all_thresholds:
        _validate_design_targets(table)
    if problem.units:
        network: Network | None = specified
        if not specified.has_all_thresholds:
            network = complete_network(specified, table)
        quantity = build_network_quantity(len(table.input_names), specified)
        return recorder.record_value(quantity, network, specified, table)
    (unit,) = specified.units
    if unit.weights:
        recorder.record_value(GIVEN_WEIGHTS, list(unit.weights))
    if unit.threshold is None:
        return _record_unit_design(recorder, unit, table)
    recorder.record_value(GIVEN_THRESHOLD, unit.threshold)
    return specified


def _record_unit_design(recorder: Recorder, specified: Unit, table: TruthTable) -> Network | None:
    """Design one unit; or two layers, if one cannot suffice and the problem constrains nothing."""
    fixed_values = [*specified.weights, None] if specified.weights else []
    unit = design_unit(specified, table, fixed_values)
    is_free = not (specified.weights or specified.inhibitory)
    if is_free and recorder.is_blank:
        # A blank sheet has the cells of one unit, or its columns would reveal how many are needed.
        unit = replace(specified, weights=(ONE,) * len(specified.sources), threshold=ONE)
    values = recorder.record_value(DESIGNED_UNIT, unit, specified, table)
    if is_free:
        network = None if unit else design_two_layers(table)
        quantity = build_network_quantity(len(table.input_names), None)
        network = recorder.record_value(quantity, network, None, table)
        if network is not None:
            return network
    if values["threshold"] is None:
        return None
    weights = specified.weights or tuple(values["weights"])
    return Network((replace(specified, weights=weights, threshold=values["threshold"]),))


def _validate_design_targets(table: TruthTable) -> None:
    """Raise InputError if there are no targets, or two equal inputs have different ones."""
    if table.targets is None:
        raise InputError("is needed; or give `targets` or a `gate` to design for.", "threshold")
    first_indexes: dict[tuple[Value, ...], int] = {}
    for index, x in enumerate(table.inputs):
        first_index = first_indexes.setdefault(tuple(x), index)
        if table.targets[first_index] != table.targets[index]:
            raise InputError(
                f"differ for patterns {first_index + 1} and {index + 1}, whose inputs are the "
                "same. Correct one of them.",
                "targets",
            )

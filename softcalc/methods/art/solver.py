"""ART1 with fast learning (Fausett, Fundamentals of Neural Networks, section 5.2)."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE
from softcalc.document.inline import Inline, format_text
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.limits import MAX_WEIGHTS
from softcalc.methods.art.model import ArtProblem
from softcalc.neural.patterns.pattern_set import ensure_exact
from softcalc.numeric.functions import sum_values
from softcalc.numeric.numbers import ONE, Array, Value, to_floats

# No match reaches this, so a blank sheet has a cell for every unit, however many are tried.
UNREACHABLE_VIGILANCE = 2
# Floating-point net inputs that agree to this many decimals are tied.
TIE_DECIMALS = 12


@immutable
class ArtState:
    """The patterns and the initial weights, a row per unit."""

    patterns: Array
    initial_bottom_up: Array
    initial_top_down: Array


def compute_net_inputs(b: Array, s: Array) -> Array:
    """Return each unit's net input b·s."""
    return b @ s


def rank_units(net: Array) -> list[int]:
    """Return the unit indexes by descending net input, the lowest first on a tie."""
    if not net.dtype.hasobject:
        net = net.round(TIE_DECIMALS)
    return np.argsort(-net, kind="stable").tolist()


def compute_overlap(s: Value, t: Value) -> Value:
    """Return x, the part of the pattern that a unit's top-down weights match."""
    return s * t


def compute_match(s: Array, t: Array) -> Value:
    """Return ‖x‖/‖s‖ for one unit."""
    return compute_overlap(s, t).sum() / s.sum()


def build_search(match_equation: Callable[[Array, Array], Value]) -> Equation:
    """Return the equation that lists the matches in ranked order, up to the first accepted."""

    def _list_matches(s: Array, top_down: Array, ranking: list[int], vigilance: Value) -> Array:
        matches = []
        for index in ranking:
            matches.append(match_equation(s, top_down[index]))
            if matches[-1] >= vigilance:
                break
        return np.array(matches, dtype=s.dtype)

    return _list_matches


def find_winner(matches: Array, ranking: list[int], vigilance: Value) -> int | None:
    """Return the number (from 1) of the first unit whose match reaches the vigilance."""
    for match, index in zip(matches, ranking, strict=False):
        if match >= vigilance:
            return index + 1
    return None


def compute_bottom_up(x: Value, constant: Value) -> Value:
    """Return the winner's new bottom-up weights, L·x/(L - 1 + ‖x‖)."""
    return constant * x / (constant - 1 + sum_values(x))


def _explain_match(
    index: tuple[int], matches: Array, s: Array, top_down: Array, ranking: list[int], rho: Value
) -> Inline:
    unit_index, match = ranking[index[0]], matches[index]
    x = compute_overlap(s, top_down[unit_index])
    outcome = "≥ ρ$: accept" if match >= rho else "< ρ$: reset"
    template = "Unit {}: $x = s*t = {}$, $‖x‖/‖s‖ = {}/{} = {} " + outcome
    return format_text(template, unit_index + 1, x, x.sum(), s.sum(), match)


PATTERN = Quantity("s", "s", is_given=True)
NET = Quantity("net", "net", compute_net_inputs, "b s")
MATCHES = Quantity("matches", '"match"', build_search(compute_match), explain=_explain_match)
WINNER = Quantity("winner", '"winner"', find_winner, value_type=DISCRETE)
NEW_TOP_DOWN = Quantity("top_down", 't"(new)"', compute_overlap, "s t")
NEW_BOTTOM_UP = Quantity("bottom_up", 'b"(new)"', compute_bottom_up, "x L")
BOTTOM_UP = Quantity("bottom_up", "b")
TOP_DOWN = Quantity("top_down", "t")
CLUSTERS = Quantity("clusters", '"cluster"', value_type=DISCRETE)


def solve(problem: ArtProblem, recorder: Recorder) -> ArtState:
    """Record a step per pattern presented, and then the weights and each pattern's cluster."""
    patterns = _load_patterns(problem, recorder)
    state = ArtState(patterns, *_initialize_weights(problem, recorder, patterns.shape[1]))
    bottom_up, top_down = state.initial_bottom_up.copy(), state.initial_top_down.copy()
    vigilance, constant = problem.vigilance, recorder.resolve_key(problem, "L", meaning="L = 2")
    epoch_count = recorder.resolve_key(problem, "epochs", meaning="one epoch")
    recorder.expect_steps(epoch_count * len(patterns), "epochs")
    clusters: list[int | None] = [None] * len(patterns)
    while not recorder.should_stop(at_limit=recorder.step_count >= epoch_count * len(patterns)):
        epoch_index, index = divmod(recorder.step_count, len(patterns))
        recorder.start_step({"epoch": epoch_index + 1, "pattern": index + 1})
        if recorder.switched_to_floats:
            bottom_up, top_down, vigilance, constant = to_floats(
                (bottom_up, top_down, vigilance, constant)
            )
        s = ensure_exact(patterns[index]) if recorder.is_exact else to_floats(patterns[index])
        s = recorder.record_value(PATTERN, s)
        clusters[index] = winner = _record_search(recorder, s, bottom_up, top_down, vigilance)
        if winner is not None:
            # Earlier records hold the old matrices, so these are copied before they change.
            bottom_up, top_down = bottom_up.copy(), top_down.copy()
            x = recorder.record_value(NEW_TOP_DOWN, s, top_down[winner - 1].copy())
            top_down[winner - 1] = x
            bottom_up[winner - 1] = recorder.record_value(NEW_BOTTOM_UP, x, constant)
    recorder.start_answer()
    recorder.record_value(BOTTOM_UP, bottom_up)
    recorder.record_value(TOP_DOWN, top_down)
    recorder.record_value(CLUSTERS, clusters)
    return state


def _record_search(
    recorder: Recorder, s: Array, bottom_up: Array, top_down: Array, vigilance: Value
) -> int | None:
    ranking = rank_units(recorder.record_value(NET, bottom_up, s))
    search_vigilance = UNREACHABLE_VIGILANCE if recorder.is_blank else vigilance
    matches = recorder.record_value(MATCHES, s, top_down, ranking, search_vigilance)
    # A blank sheet always has a winner, as missing cells would reveal that no unit accepts.
    winner = recorder.record_value(WINNER, matches, ranking, 0 if recorder.is_blank else vigilance)
    if winner is None:
        recorder.add_note("Where no unit accepts a pattern, it has no cluster. Add `units`.")
    return winner


def _load_patterns(problem: ArtProblem, recorder: Recorder) -> Array:
    if problem.data is not None and problem.inputs is not None:
        raise InputError("conflicts with `inputs`. Give the patterns one way.", "data")
    if problem.data is not None:
        dataset = problem.load_dataset()
        for note in dataset.notes:
            recorder.add_note(note)
        key, patterns = "data", dataset.inputs
    elif problem.inputs is not None:
        key, patterns = "inputs", problem.inputs.rows
        if problem.inputs.grid:
            patterns = (patterns + 1) / 2
    else:
        raise InputError("is needed: give patterns of 0s and 1s, or a `data` file.", "inputs")
    _require_binary(patterns, key)
    for index in np.flatnonzero((patterns == 0).all(axis=1))[:1]:
        message = f"pattern {index + 1} is all zeros, so its match ‖x‖/‖s‖ is undefined. Remove it."
        raise InputError(message, key)
    return patterns


def _require_binary(values: Array, key: str) -> None:
    for value in values[(values != 0) & (values != 1)][:1]:
        raise InputError(f"contains {float(value):g}, but ART1 takes only 0 and 1 here.", key)


def _initialize_weights(problem: ArtProblem, recorder: Recorder, width: int) -> tuple[Array, Array]:
    """Return the bottom-up and top-down weights, a row per unit."""
    default_weight = Fraction(1, 1 + width)
    bottom_up = recorder.resolve_key(problem, "bottom_up", default_weight, "b starts at 1/(1 + n)")
    top_down = recorder.resolve_key(problem, "top_down", ONE, "t starts at 1")
    if np.size(bottom_up) > 1:
        is_by_rows = (
            recorder.resolve_key(problem, "layout", meaning="a row of b per unit") == "rows"
        )
        bottom_up = bottom_up if is_by_rows else bottom_up.T
    weights = {"bottom_up": np.atleast_2d(bottom_up), "top_down": np.atleast_2d(top_down)}
    row_counts = [len(matrix) for matrix in weights.values() if matrix.size > 1]
    unit_count = problem.units or max(row_counts, default=0)
    if not unit_count:
        raise InputError("is needed: give the number of cluster units.", "units")
    if unit_count * width > MAX_WEIGHTS:
        message = f"makes {unit_count * width:,} weights, but the limit is {MAX_WEIGHTS:,}."
        raise InputError(message, "units")
    shape = (unit_count, width)
    for key, matrix in weights.items():
        if matrix.size > 1 and matrix.shape != shape:
            needed = f"{format_count(unit_count, 'row')} of {width}"
            message = (
                f"has {format_count(len(matrix), 'row')} of {matrix.shape[1]}, but needs {needed}."
            )
            raise InputError(f"{message} If each column is a unit, add `layout: columns`.", key)
    _require_binary(weights["top_down"], "top_down")
    return np.resize(weights["bottom_up"], shape), np.resize(weights["top_down"], shape)

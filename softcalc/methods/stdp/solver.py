"""Pair-based spike-timing-dependent plasticity (Song, Miller and Abbott, 2000, equation 1)."""

import bisect
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.stdp.model import StdpProblem
from softcalc.numeric.functions import elementwise, exp, piecewise, sum_values
from softcalc.numeric.numbers import ONE, ZERO, Array, Value, to_floats


class Window(NamedTuple):
    """The amplitude and time constant of each side. An unspecified side has amplitude 0."""

    a_plus: Value
    tau_plus: Value
    a_minus: Value
    tau_minus: Value


@immutable
class StdpState:
    """The learning window."""

    window: Window


def compute_lag(post: Value, pre: Value) -> Value:
    """Return how long the postsynaptic spike follows the presynaptic one."""
    return post - pre


@elementwise
def compute_change(
    lag: Value, a_plus: Value, tau_plus: Value, a_minus: Value, tau_minus: Value
) -> Value:
    """Return the weight change of one pair: positive if `lag` is, and 0 for simultaneous spikes."""
    return piecewise(
        (lag > 0, lambda: a_plus * exp(-lag / tau_plus)),
        (lag < 0, lambda: -a_minus * exp(lag / tau_minus)),
        otherwise=ZERO,
    )


def update_weight(weight: Value, change: Value) -> Value:
    """Return the weight after the total change."""
    return weight + change


PRE = Quantity("pre", "t_pre", is_given=True)
POST = Quantity("post", "t_post", is_given=True)
LAG = Quantity("lag", "Δt", compute_lag, "t_post t_pre")
CHANGE = Quantity("change", "Δw", compute_change, "Δt A_+ τ_+ A_- τ_-")
TOTAL_CHANGE = Quantity("change", "ΣΔw", sum_values, "Δw")
WEIGHT = Quantity("weight", 'w"(new)"', update_weight, "w ΣΔw")


def solve(problem: StdpProblem, recorder: Recorder) -> StdpState:
    """Record a step per pair of spikes, and then the total change and the new weight."""
    window = _build_window(problem)
    changes = []
    for pre, post in _pair_spikes(problem, recorder):
        _require_window_side(problem, post - pre, recorder)
        recorder.start_step()
        if recorder.switched_to_floats:
            window = Window(*map(to_floats, window))
        pre = recorder.record_value(PRE, pre)
        post = recorder.record_value(POST, post)
        lag = recorder.record_value(LAG, post, pre)
        changes.append(recorder.record_value(CHANGE, lag, *window))
    recorder.start_answer()
    total_change = recorder.record_value(TOTAL_CHANGE, np.array(changes, dtype=object))
    weight = recorder.resolve_key(problem, "weight", meaning="the weight starts at 0")
    recorder.record_value(WEIGHT, weight, total_change)
    return StdpState(window)


def _build_window(problem: StdpProblem) -> Window:
    sides = []
    for suffix in ("plus", "minus"):
        amplitude = getattr(problem, f"a_{suffix}")
        if amplitude is None:
            sides += [ZERO, ONE]
            problem.mark_unused(f"tau_{suffix}", f"Give `a_{suffix}` too.")
            continue
        tau = getattr(problem, f"tau_{suffix}") or problem.tau
        if tau is None:
            raise InputError(f"is needed with `a_{suffix}`; or give `tau_{suffix}`.", "tau")
        sides += [amplitude, tau]
    return Window(*sides)


def _require_window_side(problem: StdpProblem, lag: Value, recorder: Recorder) -> None:
    key = "a_plus" if lag > 0 else "a_minus"
    if lag == 0:
        recorder.add_note("Simultaneous spikes leave the weight unchanged.")
    elif not problem.is_stated(key):
        raise InputError(f"is needed, as a pair has post − pre = {float(lag):g}.", key)


def _pair_spikes(problem: StdpProblem, recorder: Recorder) -> Iterable[tuple[Value, Value]]:
    """Return the (pre, post) times of each pair."""
    pre_times, post_times = problem.pre, problem.post
    pairing = recorder.resolve_key(problem, "pairing", meaning="spikes pair in the order listed")
    if pairing == "all":
        recorder.expect_steps(len(pre_times) * len(post_times), "pairing")
        return itertools.product(pre_times, post_times)
    if pairing == "nearest":
        sorted_times = np.sort(post_times)
        return [(time, _find_nearest(sorted_times, time)) for time in pre_times]
    if len(pre_times) != len(post_times):
        message = f"has {format_count(len(post_times), 'spike')}, but `pre` has {len(pre_times)}."
        raise InputError(f"{message} Add `pairing: nearest` or `pairing: all`.", "post")
    return zip(pre_times, post_times, strict=True)


def _find_nearest(sorted_times: Array, time: Value) -> Value:
    """Return the element of `sorted_times` nearest to `time`, the earlier on a tie."""
    index = bisect.bisect(sorted_times, time)
    return min(sorted_times[max(index - 1, 0) : index + 1], key=lambda other: abs(other - time))

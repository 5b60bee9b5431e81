"""Winner-take-all learning: only the unit with the best score is updated."""

from softcalc.core.recorder import Recorder
from softcalc.methods.wta.model import WtaProblem
from softcalc.neural.competitive.initialization import initialize_weights, load_unlabeled_patterns
from softcalc.neural.competitive.training import (
    CompetitiveState,
    Neighborhood,
    build_winner_only_factors,
    record_answer,
    train_network,
)
from softcalc.neural.training import Training
from softcalc.numeric.numbers import Array, Value


def solve(problem: WtaProblem, recorder: Recorder) -> CompetitiveState:
    """Train the network, and record each step and the answer."""
    patterns = load_unlabeled_patterns(problem, recorder)
    state = CompetitiveState(problem, patterns, initialize_weights(problem, recorder, patterns))
    get_winner_factors = build_winner_only_factors(state.unit_count)

    def compute_factors(winner_index: int, target: None, radius: Value) -> Array:
        """Move the winner, and no other unit, towards the input."""
        return get_winner_factors(winner_index, 1)

    train_network(state, Training(problem, recorder, patterns), Neighborhood(compute_factors))
    record_answer(state, recorder)
    return state

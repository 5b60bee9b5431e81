"""The α-cuts of a set or a relation, and its support, core, height and cardinality."""

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.document.inline import format_math
from softcalc.errors import InputError
from softcalc.fuzzy.notation.cut_type import CUT
from softcalc.fuzzy.notation.relation_parser import mark_unused_domain_keys
from softcalc.fuzzy.notation.set_parser import add_open_end_notes
from softcalc.fuzzy.sets import cuts
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.immutable import immutable
from softcalc.methods.alpha_cut.model import AlphaCutProblem

# The limit on the number of levels times the number of grades.
MAX_COMPARISONS = 2_000_000

ALPHA = Quantity("alpha", "α", is_given=True)
WEAK_CUT = Quantity("cut", "A_α", cuts.compute_cut, value_type=CUT)
STRONG_CUT = Quantity(
    "strong",
    lambda _: format_math("A_{}", format_math("α+")),
    cuts.compute_strong_cut,
    value_type=CUT,
)
FEATURES = (
    Quantity("support", '"support"', cuts.compute_support, value_type=CUT),
    Quantity("core", '"core"', cuts.compute_core, value_type=CUT),
    Quantity("height", '"height"', cuts.compute_height),
    Quantity("cardinality", '"cardinality"', cuts.compute_cardinality),
    Quantity("crossover_points", '"crossover points"', cuts.find_crossover_points, value_type=CUT),
)


@immutable
class AlphaCutState:
    """The set or relation that was cut."""

    fuzzy_set: cuts.FuzzySet


def solve(problem: AlphaCutProblem, recorder: Recorder) -> AlphaCutState:
    """Record both cuts at each level as a step, and the features of the set as the answer."""
    fuzzy_set = problem.fuzzy_set
    mark_unused_domain_keys(problem, [problem.definition])
    recorder.keep_exact()
    if isinstance(fuzzy_set, Shape):
        add_open_end_notes(recorder, "The set", problem.definition, fuzzy_set)
        alphas = recorder.resolve_key(
            problem, "alphas", cuts.DEFAULT_LEVELS, meaning="the levels are {}"
        )
        grade_count = len(fuzzy_set.knots)
    else:
        positive_grades = sorted(set(fuzzy_set.grades.flat) - {0})
        alphas = recorder.resolve_key(
            problem, "alphas", positive_grades, meaning="a cut at each grade above 0"
        )
        grade_count = fuzzy_set.grades.size
    if len(alphas) * grade_count > MAX_COMPARISONS:
        message = f"asks for over {MAX_COMPARISONS:,} comparisons, the limit. List fewer levels."
        raise InputError(message, "alphas")
    for alpha in alphas:
        recorder.start_step()
        alpha = recorder.record_value(ALPHA, alpha)
        recorder.record_value(WEAK_CUT, fuzzy_set, alpha)
        recorder.record_value(STRONG_CUT, fuzzy_set, alpha)
    recorder.start_answer()
    for quantity in FEATURES:
        recorder.record_value(quantity, fuzzy_set)
    return AlphaCutState(fuzzy_set)

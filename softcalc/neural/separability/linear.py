"""Linear equations and inequalities as recorded values, such as a decision boundary."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from softcalc.core.value_types import ValueType
from softcalc.document import inline
from softcalc.errors import InputError, truncate_text
from softcalc.immutable import immutable
from softcalc.numeric.numbers import NumberFormat, Value, round_exact, to_exact
from softcalc.parsing.formulas.parser import parse_formula
from softcalc.parsing.notation import is_none
from softcalc.parsing.yaml_tree import RawValue
from softcalc.render.text import to_plain_text

# Above these magnitudes, integer terms are harder to read than decimals.
_MAX_EXACT_TERM = 10**12
_MAX_FLOAT_TERM = 10**6
# A bracket, or the end of a term: before a sign that is not that of an exponent, as in 1e-5.
_BRACKET_OR_TERM_END = re.compile(r"[()\[\]]|(?<=[\w.)\]])(?<![0-9.][eE])(?=\s*[-+−–])")
_OPERATOR = re.compile("(<=|>=|[=<>≤≥])")
# Books differ on which class includes the boundary, so ≥ is parsed as >.
_STRICT_OPERATORS = {"≤": "<", "<=": "<", "≥": ">", ">=": ">"}
_CONSTANT_KEY = ""


@immutable
class LinearRelation:
    """Σ coefficient·variable, an operator (`=`, `<` or `>`) and a constant, as x1 + 2x2 = 1."""

    coefficients: tuple[Value, ...]
    variables: tuple[str, ...]
    operator: str
    constant: Value

    def to_math(self) -> inline.Inline:
        """Typeset the relation at full precision, with the variables' numbers as subscripts."""
        symbols = [
            inline.format_math(re.sub(r"(?=[0-9])", "_", name, count=1)) for name in self.variables
        ]
        left_side = inline.format_linear_sum(self.coefficients, symbols)
        return inline.to_full_precision(
            inline.join_math([left_side, self.constant], self.operator, spaced=True)
        )

    def list_terms(self) -> list[Value]:
        """List the coefficients and the constant, negated where that turns `<` into `>`."""
        terms = [*self.coefficients, self.constant]
        if self.operator == "<":
            return [-term for term in terms]
        return terms


def list_numbered_names(prefix: str, count: int) -> tuple[str, ...]:
    """List `count` variable names, as x1, x2, x3."""
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def get_boundary_name(dimension_count: int) -> str:
    """Return the geometric name of a linear boundary in a space of this dimension."""
    return {1: "point", 2: "line", 3: "plane"}.get(dimension_count, "hyperplane")


def reduce_to_integers(numbers: Sequence[Fraction | int]) -> list[int]:
    """Scale rational numbers by a positive factor to integers with no common divisor."""
    multiple = math.lcm(*(number.denominator for number in numbers))
    integers = [number.numerator * (multiple // number.denominator) for number in numbers]
    divisor = math.gcd(*integers) or 1
    return [integer // divisor for integer in integers]


def compute_boundary(
    weights: Sequence[Value], constant: Value, keep_exact: bool = False
) -> LinearRelation | None:
    """Return w·x = constant in lowest terms with a positive leading coefficient.

    Very large terms are replaced by rounded decimals unless `keep_exact` is set. The result is
    None if every weight is 0.
    """
    numbers = [_to_rational(number) for number in (*weights, constant)]
    leading_weight = next(filter(None, numbers[:-1]), None)
    if leading_weight is None:
        return None
    ratios = [Fraction(number) / leading_weight for number in numbers]
    terms: Sequence[Fraction | int] = reduce_to_integers(ratios)
    max_term = _MAX_EXACT_TERM
    if any(isinstance(weight, float) for weight in weights):
        max_term = _MAX_FLOAT_TERM
    if not keep_exact and any(not -max_term <= term <= max_term for term in terms):
        terms = [_round_ratio(ratio) for ratio in ratios]
    return LinearRelation(tuple(terms[:-1]), list_numbered_names("x", len(weights)), "=", terms[-1])


def _to_rational(number: Fraction | float) -> Fraction | int:
    if isinstance(number, float):
        return to_exact(float(f"{number:.10g}"))
    return number


def _round_ratio(ratio: Fraction) -> Fraction:
    if abs(ratio) < 1:
        return to_exact(float(f"{float(ratio):.5g}"))
    return round_exact(ratio, 4)


class LinearRelationType(ValueType):
    """Linear relations, which are equal up to rearrangement and scaling."""

    is_roundable = False

    def to_json(self, cell: LinearRelation | None) -> str | None:
        """Return the relation as text."""
        if cell is None:
            return None
        return self.format_cell(cell, NumberFormat())

    def format_cell(self, cell: LinearRelation | None, number_format: NumberFormat) -> str:
        """Format the relation as ASCII text, always at full precision."""
        if cell is None:
            return "none"
        symbols = map(inline.MathText, cell.variables)
        left_side = inline.format_linear_sum(cell.coefficients, symbols)
        sides = [
            to_plain_text(inline.to_full_precision(side), NumberFormat())
            for side in (left_side, cell.constant)
        ]
        return f" {cell.operator} ".join(sides).replace("−", "-")

    def to_inline(self, cell: LinearRelation | None) -> inline.Inline:
        """Typeset the relation."""
        if cell is None:
            return None
        return cell.to_math()

    def parse_cell(self, raw: RawValue, reference: LinearRelation | None) -> LinearRelation | None:
        """Parse a relation in the variables of `reference`; raise InputError if nonlinear."""
        if is_none(raw):
            return None
        parts = _OPERATOR.split(raw) if isinstance(raw, str) else []
        if len(parts) != 3:
            raise InputError(f"`{truncate_text(raw)}` needs two sides, as x1 + 2x2 = 1.")
        left_side, operator, right_side = parts
        variables = reference.variables if reference else None
        totals: dict[str, Fraction] = defaultdict(Fraction)
        for sign, side in (1, left_side), (-1, right_side):
            for term in _split_terms(side):
                for name, coefficient in _parse_term(term, variables).items():
                    totals[name] += sign * coefficient
        constant = -totals.pop(_CONSTANT_KEY)
        variables = variables or tuple(sorted(totals))
        coefficients = tuple(totals[name] for name in variables)
        operator = _STRICT_OPERATORS.get(operator, operator)
        return LinearRelation(coefficients, variables, operator, constant)

    def matches_replay(
        self,
        submitted: LinearRelation | None,
        replayed: Sequence[LinearRelation | None],
        unit: Fraction,
    ) -> bool:
        """Return whether `submitted` is a multiple of a replayed relation, to within `unit`."""
        return any(_are_equivalent(submitted, expected, unit) for expected in replayed)


LINEAR_RELATION = LinearRelationType()


def _split_terms(side: str) -> Iterator[str]:
    """Yield the top-level terms, since a whole side may exceed the formula length limit."""
    start = depth = 0
    for match in _BRACKET_OR_TERM_END.finditer(side):
        if match[0] in ("(", "["):
            depth += 1
        elif match[0]:
            depth -= 1
        elif not depth:
            yield side[start : match.start()]
            start = match.start()
    yield side[start:]


def _parse_term(term: str, variables: Sequence[str] | None) -> dict[str, Fraction]:
    """Return each variable's coefficient in `term`, and its constant under `_CONSTANT_KEY`."""
    formula = parse_formula(term, None)
    if variables and not all(name in variables for name in formula.variables):
        formula = parse_formula(term, variables)
    origin = dict.fromkeys(formula.variables, Fraction(0))
    constant = formula(origin)
    coefficients = {name: formula(origin | {name: Fraction(1)}) - constant for name in origin}
    probe_value = formula(dict.fromkeys(origin, Fraction(3)))
    if abs(probe_value - constant - 3 * sum(coefficients.values())) > 1e-9:
        raise InputError(
            f"`{truncate_text(term.strip())}` is not linear. Write it as x1 + 2x2 = 1."
        )
    return {**coefficients, _CONSTANT_KEY: constant}


def _are_equivalent(
    submitted: LinearRelation | None, expected: LinearRelation | None, unit: Fraction
) -> bool:
    """Return whether a multiple of `expected` is within rounding of `submitted`.

    Only an equation may be multiplied by a negative factor.
    """
    if submitted is None or expected is None:
        return submitted is expected
    is_equation = expected.operator == "="
    if submitted.variables != expected.variables or (submitted.operator == "=") != is_equation:
        return False
    factors = _find_scale_factors(submitted.list_terms(), expected.list_terms(), unit)
    if factors is None:
        return False
    low, high = factors
    return low > 0 or (high < 0 and is_equation) or not any(expected.list_terms())


def _find_scale_factors(
    submitted_terms: list[Value], expected_terms: list[Value], unit: Fraction
) -> tuple[float, float] | None:
    """Return the interval of factors that scale the expected terms to the submitted, if any."""
    tolerance = min(unit, max(map(abs, submitted_terms)) / 20)
    low, high = -math.inf, math.inf
    for submitted, expected in zip(submitted_terms, expected_terms, strict=True):
        if expected:
            ends = sorted(((submitted - tolerance) / expected, (submitted + tolerance) / expected))
            low, high = max(low, ends[0]), min(high, ends[1])
        elif submitted and abs(submitted) >= tolerance:
            return None
    if low <= high:
        return low, high
    return None

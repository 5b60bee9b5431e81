"""Expressions in a canonical form: like terms and powers are collected, in textbook order.

Brackets are not expanded, except that a number is distributed over a single sum.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from softcalc.immutable import immutable
from softcalc.numeric import functions
from softcalc.parsing.formulas.evaluation import FUNCTIONS

MAX_NODE_COUNT = 200_000
MAX_NUMBER_BITS = 20_000
# The order of the factors in a product. Other functions follow, by name.
_KIND_ORDER = "number constant name product sum ^ exp ln sin cos tan sinh cosh tanh"
_KIND_RANKS = {kind: rank for rank, kind in enumerate(_KIND_ORDER.split())}


@immutable
class Term:
    """An expression. Build compound ones with this module's functions, which keep them canonical.

    `kind` is "number" (with `value`), "name" or "constant" (with `name`), "sum", "product", "^" or
    a function's name. Raises OverflowError above MAX_NODE_COUNT nodes.
    """

    kind: str
    operands: tuple["Term", ...] = ()
    value: Fraction = Fraction(0)
    name: str = ""

    def __post_init__(self) -> None:
        if self.node_count > MAX_NODE_COUNT:
            raise OverflowError

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.operands, self.value, self.name))

    @cached_property
    def node_count(self) -> int:
        """The size of the tree, counting a shared subtree at each occurrence."""
        return 1 + sum(operand.node_count for operand in self.operands)

    @cached_property
    def variables(self) -> frozenset[str]:
        """The names of the variables that occur."""
        if self.kind == "name":
            return frozenset([self.name])
        return frozenset().union(*(operand.variables for operand in self.operands))

    @cached_property
    def sort_key(self) -> tuple[object, ...]:
        """A total order: by the base's kind and operands, then exponent, then coefficient."""
        if self.kind == "number":
            return 0, "", (), (), self.value
        coefficient, rest = split_coefficient(self)
        base, exponent = split_power(rest)
        if base == E and exponent != ONE:
            base, exponent = Term("exp", (exponent,)), ONE
        operand_keys = [operand.sort_key for operand in base.operands]
        rank = _KIND_RANKS.get(base.kind, len(_KIND_RANKS))
        content = (base.name, base.value, len(operand_keys), operand_keys)
        return rank, base.kind, content, exponent.sort_key, coefficient


@lru_cache(maxsize=4096)
def create_number(value: Fraction | int) -> Term:
    """Return the term for an exact number."""
    return Term("number", value=Fraction(value))


ZERO, ONE, MINUS_ONE, HALF = map(create_number, (0, 1, -1, Fraction(1, 2)))
E = Term("constant", name="e")


def list_operands(term: Term, kind: str) -> tuple[Term, ...]:
    """Return the operands of `term` if it is of `kind`, and otherwise `term` alone."""
    return term.operands if term.kind == kind else (term,)


def split_coefficient(term: Term) -> tuple[Fraction, Term]:
    """Return the numeric factor of `term`, and the product of its other factors."""
    first, *rest = list_operands(term, "product")
    if first.kind != "number":
        return Fraction(1), term
    return first.value, _join_operands("product", rest, ONE)


def split_power(term: Term) -> tuple[Term, Term]:
    """Return the base and the exponent, which is 1 unless `term` is a power."""
    if term.kind == "^":
        return term.operands[0], term.operands[1]
    return term, ONE


def _join_operands(kind: str, operands: list[Term], identity: Term) -> Term:
    if len(operands) > 1:
        return Term(kind, tuple(operands))
    return operands[0] if operands else identity


@lru_cache(maxsize=4096)
def add_terms(*terms: Term) -> Term:
    """Return the sum, with like terms collected."""
    coefficients: dict[Term, Fraction] = defaultdict(Fraction)
    for term in terms:
        for addend in list_operands(term, "sum"):
            coefficient, rest = split_coefficient(addend)
            coefficients[rest] += coefficient
    addends = [_scale_term(rest, total) for rest, total in coefficients.items() if total]
    return _join_operands("sum", _sort_addends(addends), ZERO)


def _scale_term(term: Term, coefficient: Fraction) -> Term:
    """Multiply by a nonzero `coefficient` a term that has none."""
    if coefficient == 1:
        return term
    if term == ONE:
        return create_number(coefficient)
    if term.kind == "sum":
        factor = create_number(coefficient)
        return add_terms(*(multiply_terms(factor, addend) for addend in term.operands))
    return Term("product", (create_number(coefficient), *list_operands(term, "product")))


def _sort_addends(addends: list[Term]) -> list[Term]:
    """Sort by descending powers of each base in turn, but write 1 - x rather than -x + 1."""
    if len(addends) < 2:
        return addends
    addends = sorted(addends, key=lambda addend: addend.sort_key)
    if len(addends) == 2 and addends[0].value > 0:
        coefficient, rest = split_coefficient(addends[1])
        if coefficient < 0 and rest.kind != "product":
            return addends
    degrees = {addend: _find_degrees(addend) for addend in addends}
    bases = sorted(set().union(*degrees.values()), key=lambda base: base.sort_key)
    indexes = {base: index for index, base in enumerate(bases)}

    def compute_key(addend: Term) -> list[tuple[int, ...]]:
        # A sparse form of the negated degree vector: (0,) stands for its trailing zeros.
        entries = sorted((indexes[base], degree) for base, degree in degrees[addend].items())
        keys = [(-1, i, -degree) if degree > 0 else (1, -i, -degree) for i, degree in entries]
        return [*keys, (0,)]

    return sorted(addends, key=compute_key)


def _find_degrees(term: Term) -> dict[Term, int]:
    """Write each variable factor as an integer power: x^(3/2) has degree 3 in x^(1/2)."""
    degrees = {}
    for factor in list_operands(term, "product"):
        if factor.variables:
            base, exponent = split_power(factor)
            coefficient, rest = split_coefficient(exponent)
            root = raise_to_power(base, _scale_term(rest, Fraction(1, coefficient.denominator)))
            degrees[root] = coefficient.numerator
    return degrees


@lru_cache(maxsize=4096)
def multiply_terms(*terms: Term) -> Term:
    """Return the product, with the powers of each base collected."""
    coefficient = Fraction(1)
    factors: list[Term] = []
    for term in terms:
        term_coefficient, rest = split_coefficient(term)
        coefficient *= term_coefficient
        if _count_bits(coefficient) > MAX_NUMBER_BITS:
            raise OverflowError
        if rest != ONE:
            factors += list_operands(rest, "product")
    if not coefficient:
        return ZERO
    powers = _collect_powers(factors)
    if len(powers) < len(factors):
        # A collected power may be a number or a product, as √2·√2 is.
        return multiply_terms(create_number(coefficient), *powers)
    powers.sort(key=lambda power: power.sort_key)
    return _scale_term(_join_operands("product", powers, ONE), coefficient)


def _collect_powers(factors: Iterable[Term]) -> list[Term]:
    """Merge the factors that have one base, and exponents that differ only in their coefficient."""
    exponents = defaultdict(list)
    for factor in factors:
        base, exponent = split_power(factor)
        exponents[base, split_coefficient(exponent)[1]].append(factor)
    return [_merge_powers(base, powers) for (base, _), powers in exponents.items()]


def _merge_powers(base: Term, powers: list[Term]) -> Term:
    if len(powers) == 1:
        return powers[0]
    return raise_to_power(base, add_terms(*(split_power(power)[1] for power in powers)))


def negate_term(term: Term) -> Term:
    """Return -term."""
    return multiply_terms(MINUS_ONE, term)


def invert_term(term: Term) -> Term:
    """Return 1/term. Raise ZeroDivisionError if `term` is 0."""
    return raise_to_power(term, MINUS_ONE)


def raise_to_power(base: Term, exponent: Term) -> Term:
    """Return the power. Raise OverflowError if a number would exceed MAX_NUMBER_BITS."""
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent == ONE:
        return base
    coefficient, rest = split_coefficient(exponent)
    if base == E and rest.kind == "ln":
        return raise_to_power(rest.operands[0], create_number(coefficient))
    if base.kind == exponent.kind == "number":
        return _raise_number(base, exponent)
    if base.kind == "^":
        return _raise_power(base, exponent)
    if base.kind == "product" and _is_multiple(exponent, 1):
        return multiply_terms(*(raise_to_power(factor, exponent) for factor in base.operands))
    if base.kind == "abs" and _is_multiple(exponent, 2):
        return raise_to_power(base.operands[0], exponent)
    return Term("^", (base, exponent))


def _is_multiple(term: Term, divisor: int) -> bool:
    return term.kind == "number" and term.value % divisor == 0


def _count_bits(value: Fraction) -> int:
    """Return the integer part of log2 of the numerator or the denominator, whichever is larger."""
    return max(abs(value.numerator), value.denominator).bit_length() - 1


def _raise_number(base: Term, exponent: Term) -> Term:
    if _count_bits(base.value) * abs(exponent.value) > MAX_NUMBER_BITS:
        raise OverflowError
    if _is_multiple(exponent, 1):
        return create_number(base.value**exponent.value.numerator)
    return _fold_numbers("^", (base, exponent))


def _raise_power(power: Term, exponent: Term) -> Term:
    """Multiply the exponents where that holds for a negative base too: √(x²) is |x|."""
    base, inner_exponent = power.operands
    if base == E or _is_multiple(exponent, 1):
        return raise_to_power(base, multiply_terms(inner_exponent, exponent))
    if _is_multiple(inner_exponent, 2):
        return raise_to_power(apply_function("abs", base), multiply_terms(inner_exponent, exponent))
    return Term("^", (power, exponent))


def apply_function(name: str, *arguments: Term) -> Term:
    """Return a call of one of FUNCTIONS. Roots and exponentials become powers."""
    first = arguments[0]
    if name == "sqrt":
        return raise_to_power(first, HALF)
    if name == "exp":
        return raise_to_power(E, first)
    if name in ("log2", "log10"):
        divisor = apply_function("ln", create_number(int(name.removeprefix("log"))))
        return multiply_terms(apply_function("ln", first), invert_term(divisor))
    if name == "ln" and split_power(first)[0] == E:
        return split_power(first)[1]
    if name in ("min", "max") and len(arguments) == 1:
        return first
    return _fold_numbers(name, arguments)


def _fold_numbers(kind: str, operands: Collection[Term]) -> Term:
    """Return an operation's value if it is rational, and otherwise the unevaluated operation."""
    if all(operand.kind == "number" for operand in operands):
        function = FUNCTIONS.get(kind, functions.power)
        with np.errstate(all="raise", under="ignore"):
            value = function(*(operand.value for operand in operands))
        if isinstance(value, Fraction | int):
            return create_number(value)
    return Term(kind, tuple(operands))

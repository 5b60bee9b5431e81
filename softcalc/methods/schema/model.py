"""The problem model of `schema`."""

import itertools
import math
import re
from functools import cached_property
from typing import Annotated, ClassVar

from softcalc.errors import InputError
from softcalc.genetic.encoding.notation import split_chromosomes
from softcalc.genetic.fitness.population import PopulationProblem, parse_fitness_formula
from softcalc.limits import MAX_VALUES
from softcalc.numeric.numbers import ZERO, Array
from softcalc.parsing.formulas.parser import Formula
from softcalc.parsing.models import (
    FieldParser,
    PositiveInteger,
    Proportion,
    define_key,
    define_range,
)
from softcalc.parsing.notation import parse_nested, read_integer, read_vector
from softcalc.parsing.yaml_tree import RawValue

MAX_ENUMERATED_SCHEMATA = 1_000
MAX_ENUMERATED_LENGTH = 500


def _enumerate_schemata(length: int, order: int) -> list[str]:
    """Return every binary schema of `length` genes that has `order` fixed positions."""
    if order > length:
        raise InputError(f"is {order}, but a string has only {length} genes.", "order")
    if (
        length > MAX_ENUMERATED_LENGTH
        or math.comb(length, order) * 2**order > MAX_ENUMERATED_SCHEMATA
    ):
        message = (
            f"gives over {MAX_ENUMERATED_SCHEMATA:,} schemata or {MAX_ENUMERATED_LENGTH} genes, "
            "the limit. List `schemata`."
        )
        raise InputError(message, "order")
    schemata = []
    for positions in itertools.combinations(range(length), order):
        for bits in itertools.product("01", repeat=order):
            bit_by_position = dict(zip(positions, bits, strict=True))
            schemata.append("".join(bit_by_position.get(index, "*") for index in range(length)))
    return schemata


def _parse_schemata(raw: RawValue) -> list[str]:
    """Parse a list of schemata, normalizing each wildcard to `*`."""
    schemata = []
    for number, item in enumerate(split_chromosomes(raw), 1):
        schema = re.sub(r"\s", "", item) if isinstance(item, str) else ""
        if not schema or not re.fullmatch(r"[^\W_]*(?:[*#∗][^\W_]*)*", schema):
            raise InputError(f'schema {number} needs a character for each gene, as "1**0*".')
        schemata.append(re.sub("[#∗]", "*", schema))
    if not schemata:
        raise InputError('is empty. List them, as ["1****", "*10**"].')
    return schemata


def _parse_fitness(raw: RawValue) -> Formula | Array:
    if isinstance(raw, str) and "f" in raw:
        return parse_fitness_formula(raw)
    return read_vector(raw)


def _read_alphabet_size(raw: RawValue) -> int:
    symbols = parse_nested(raw)
    return len(set(map(str, symbols))) if isinstance(symbols, list) else read_integer(raw)


class SchemaProblem(PopulationProblem):
    """Schemata, and optionally a population in which to count their instances."""

    aliases: ClassVar[dict[str, str]] = {
        **dict.fromkeys(("schema", "schemas"), "schemata"),
        **dict.fromkeys(("string_length", "bits"), "length"),
        **dict.fromkeys(("alphabet_size", "cardinality"), "alphabet"),
        "pc": "crossover_probability",
        "pm": "mutation_probability",
    }

    schemata: Annotated[list[str], FieldParser(_parse_schemata)] = define_key(
        'Each in quotes, with * where any gene matches, as "1**0*". Counting needs none.', []
    )
    order: PositiveInteger | None = define_key(
        "In place of `schemata`: every binary schema with this many fixed positions."
    )
    length: PositiveInteger | None = define_key(
        "The genes in a string. With it, the strings and the schemata are counted."
    )
    alphabet: Annotated[int, define_range(_read_alphabet_size, 2, MAX_VALUES)] = define_key(
        "For counting: the number of values that a gene can take, or a list of them.", 2
    )
    population_size: Annotated[int | None, define_range(read_integer, 1, MAX_VALUES)] = define_key(
        "The strings in a population. With it, the schemata that they match are bounded."
    )
    fitness: Annotated[Formula | Array | None, FieldParser(_parse_fitness)] = define_key(
        "A formula in f, as in `ga`; or, with no objective, a list of each string's fitness."
    )
    crossover_probability: Proportion = define_key("The chance of a single-point crossover.", ZERO)
    mutation_probability: Proportion = define_key("The chance that a gene mutates.", ZERO)

    @cached_property
    def resolved_schemata(self) -> list[str]:
        """The listed `schemata`, or all those of the given `order`."""
        if self.order is None:
            return self.schemata
        if self.schemata:
            raise InputError("cannot be used together with `schemata`. Keep one.", "order")
        length = self.length if self.population is None else self.initial.encoding.length
        if length is None or self.encoding not in (None, "binary") or self.alphabet != 2:
            raise InputError("needs binary strings: a `population`, or their `length`.", "order")
        return _enumerate_schemata(length, self.order)

    @property
    def has_probabilities(self) -> bool:
        """Whether the problem states the probability of crossover or of mutation."""
        return self.is_stated("crossover_probability") or self.is_stated("mutation_probability")

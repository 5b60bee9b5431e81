"""Mutation: resolve which genes change and how, and record the children."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from softcalc.core.method import Mistake
from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE, NUMBER
from softcalc.errors import InputError, format_count, prefix_error_key, truncate_text
from softcalc.genetic.encoding.alleles import AlleleSampler
from softcalc.genetic.encoding.chromosomes import TiedEncoding
from softcalc.genetic.encoding.notation import wrap_in_list
from softcalc.genetic.encoding.positions import POSITION_SET, parse_positions
from softcalc.genetic.encoding.trees import enforce_node_limit, parse_tree
from softcalc.genetic.operators.mutation_operators import MUTATION_OPERATORS, MutationSites
from softcalc.genetic.operators.options import MutationOptions
from softcalc.genetic.operators.stage import Stage, mark_unused_except
from softcalc.numeric.numbers import Array, Value, round_floats, to_exact
from softcalc.parsing.draws import choose_decimals
from softcalc.parsing.notation import parse_nested
from softcalc.parsing.yaml_tree import RawValue

# Above this gene count a draw per gene is too much to read, so the positions are sampled directly.
MAX_GENE_DRAWS = 400
NEW_SUBTREE_DEPTH = 2
_KIND_BY_ENCODING = {"binary": "flip", "permutation": "swap", "value": "reset", "tree": "subtree"}

# A gene or an increment, a segment's new order, or a subtree's text, for each mutation.
MutationValues = Array | list[Array] | list[str]


def find_mutated_positions(draws: Array, probability: Value) -> Array:
    """Return the one-based positions whose draw is below `probability`."""
    return np.flatnonzero(draws < probability) + 1


class MutationStage(Stage[MutationOptions]):
    """Mutates a pool. A position is one-based, and counts on from one chromosome to the next."""

    name = "Mutation"

    def __init__(
        self,
        options: MutationOptions,
        recorder: Recorder,
        parent_key: str,
        sampler: AlleleSampler,
        max_nodes: int | None = None,
    ) -> None:
        super().__init__(options, recorder, parent_key)
        self.sampler, self.encoding, self.max_nodes = sampler, sampler.encoding, max_nodes
        result_key, value_type = "after_mutation", self.encoding
        if not parent_key:
            result_key, value_type = "child", TiedEncoding(self.encoding)
        if options.kind == "none":
            self.kind = "none"
            self.quantity = Quantity(result_key, '"child"', value_type=value_type)
            hint = "`kind` is none. Set another `kind`."
            mark_unused_except(options, type(options), ("kind",), hint)
            return
        default_kind = (
            "add" if options.is_stated("scale") else _KIND_BY_ENCODING[self.encoding.name]
        )
        self.kind = self.resolve_option("kind", default_kind, meaning="{} mutation")
        self.operator = self.get_operator(MUTATION_OPERATORS, self.kind, self.encoding)
        if self.kind == "add" and not self.encoding.is_numeric:
            raise self.build_error("kind", "add needs numbers for genes. Use reset.")
        if self.operator.needs_partner and self.encoding.length < 2:
            raise self.build_error("kind", f"{self.kind} needs at least 2 genes. Use another kind.")
        self._mark_keys_of_other_kinds()
        if self.kind == "add":
            sampler.record_use("range")
        self.quantity = Quantity(
            result_key, '"child"', self.compute_children, value_type=value_type
        )
        positions_key = self.get_full_key("positions")
        self._positions_quantity = Quantity(
            positions_key, '"positions"', find_mutated_positions, value_type=POSITION_SET
        )

    def _mark_keys_of_other_kinds(self) -> None:
        operators = MUTATION_OPERATORS.items()
        kinds_by_key = {
            "values": [kind for kind, operator in operators if operator.needs_value],
            "scale": ["add"],
            "partners": [kind for kind, operator in operators if operator.needs_partner],
        }
        for name, kinds in kinds_by_key.items():
            if self.kind not in kinds:
                hint = f"It is for `kind: {'`, `'.join(kinds)}`. For {self.kind}, use `positions`."
                self.options.mark_unused(name, hint)

    @property
    def bounds(self) -> Array | None:
        """The range to which `add` clips a mutated gene, if there is one."""
        return self.sampler.options.range if self.kind == "add" else None

    def compute_children(self, pool: Array, sites: MutationSites) -> Array:
        """Return a copy of `pool` that is mutated at `sites`."""
        children = pool.copy()
        self.operator.mutate(children, sites)
        if self.bounds is not None:
            index = sites.rows, sites.genes
            children[index] = children[index].clip(*self.to_run_arithmetic(self.bounds))
        return enforce_node_limit(children, pool, self.max_nodes)

    def mutate(self, pool: Array) -> Array:
        """Record the mutation sites, and record and return the mutated `pool`."""
        if self.kind == "none":
            return self.recorder.record_value(self.quantity, pool)
        lengths = self.encoding.count_genes(pool)
        ends = lengths.cumsum()
        starts = ends - lengths
        positions, partners = self._record_given_positions(starts, ends)
        if positions is None:
            positions = self._record_random_positions(int(ends[-1]))
        self.validate_positions("positions", positions, ends[-1], "genes")
        rows = ends.searchsorted(positions)
        sites = MutationSites(rows, positions - 1 - starts[rows])
        if self.operator.needs_partner:
            sites = sites._replace(partners=self._record_partners(sites, partners) - 1)
        if self.operator.needs_value:
            sites = sites._replace(values=self._record_values(sites))
        self.is_first_generation = False
        return self.recorder.record_value(self.quantity, pool, sites)

    def _find_site_option(self) -> tuple[str, Array] | None:
        """Return the name and value of the option that lists the mutated genes, if one does."""
        names = ["mask", "positions", "draws"]
        if self.parent_key:
            names.insert(0, "sites")
        givens = [(name, value) for name in names if (value := self.get_given(name)) is not None]
        if len(givens) > 1:
            message = f"and `{givens[0][0]}` both say which genes mutate. Keep one."
            raise self.build_error(givens[1][0], message)
        if not givens or givens[0][0] == "draws":
            return None
        return givens[0]

    def _record_given_positions(
        self, starts: Array, ends: Array
    ) -> tuple[Array | None, Array | None]:
        """Return the given positions and partners. `starts` and `ends` delimit the chromosomes."""
        option = self._find_site_option()
        if option is None:
            return None, None
        name, value = option
        if name == "sites":
            rows, genes = self._locate_sites(value, ends - starts)
        else:
            rows, genes = self._locate_positions(name, value, starts, ends)
        positions = starts[rows] + genes[:, 0]
        if not self.operator.needs_partner and len(set(positions.flat)) < len(positions):
            raise self.build_error(name, "names the same gene twice. Name each once.")
        partners = genes[:, 1] if genes.shape[1] == 2 else None
        return self.record_given("positions", positions, POSITION_SET), partners

    def _locate_sites(self, sites: Array, lengths: Array) -> tuple[Array, Array]:
        """Return each mutation's zero-based row, and its one or two one-based genes."""
        width, genes, example = 2, "a gene", "[[2, 4]]"
        if self.operator.needs_partner:
            width, genes, example = 3, "two genes", "[[2, 1, 4]]"
        if sites.size and (sites.ndim not in (1, 2) or sites.shape[-1] != width):
            message = f"needs a string and {genes} for each {self.kind}, as {example}."
            raise self.build_error("sites", message)
        sites = sites.reshape(-1, width)
        rows = self.validate_positions("sites", sites[:, 0], len(lengths), "strings") - 1
        return rows, self.validate_positions("sites", sites[:, 1:], lengths[rows, None], "genes")

    def _locate_positions(
        self, name: str, value: Array, starts: Array, ends: Array
    ) -> tuple[Array, Array]:
        """Return the same as `_locate_sites`, from the `value` of `mask` or `positions`."""
        if name == "mask":
            if (ends - starts == value.size).all():
                value = np.tile(value.ravel(), len(ends))
            if value.size != ends[-1]:
                message = f"has {format_count(value.size, 'bit')}, but needs {ends[-1]:,}"
                raise self.build_error(name, f"{message}: one for each gene.")
            value = np.flatnonzero(value) + 1
        width = 2 if self.operator.needs_partner and not self.is_given("partners") else 1
        if value.size % width:
            raise self.build_error(name, f"needs two positions for each {self.kind}, as [2, 7].")
        positions = self.validate_positions(name, value.reshape(-1, width), ends[-1], "genes")
        rows = ends.searchsorted(positions[:, 0])
        if (ends.searchsorted(positions[:, -1]) != rows).any():
            raise self.build_error(name, "pairs genes of different strings. Keep each pair in one.")
        return rows, positions - starts[rows, None]

    def _record_random_positions(self, gene_count: int) -> Array:
        if self.is_given("draws") and self.options.probability is None:
            raise self.build_error("probability", "is needed to compare the `draws` with. Add it.")
        if not self.parent_key and self.options.probability is None:
            positions = self.rng.integers(1, gene_count + 1, 1)
            return self.record_given("positions", positions, POSITION_SET)
        default, meaning = (
            Fraction(1, self.encoding.length),
            "one gene in a string mutates, on average",
        )
        if self.encoding.name == "tree":
            default, meaning = Fraction(1, 100), "each node mutates with probability {}"
        probability = self.resolve_option("probability", default, meaning)
        if gene_count <= MAX_GENE_DRAWS or self.is_given("draws"):
            draws = self.record_draws(gene_count, "gene", choose_decimals(probability))
            threshold = self.to_run_arithmetic(probability)
            return self.recorder.record_value(self._positions_quantity, draws, threshold)
        count = self.rng.binomial(gene_count, float(probability))
        positions = np.sort(self.rng.choice(gene_count, count, replace=False, shuffle=False)) + 1
        return self.record_given("positions", positions, POSITION_SET)

    def _record_partners(self, sites: MutationSites, partners: Array | None) -> Array:
        """Record each site's one-based second gene: from `partners`, the option, or at random."""
        length, count = self.encoding.length, len(sites.rows)
        if partners is None:
            given = self.get_given("partners")
            if given is not None:
                partners = self.take_entries("partners", given.ravel(), count, "mutation")
            else:
                # Skip the site's own gene, so that the two always differ.
                draws = self.rng.integers(1, length, count)
                partners = draws + (draws > sites.genes)
        recorded = self.record_given("partners", partners, DISCRETE)
        return self.validate_positions("partners", recorded, length, "genes")

    def _record_values(self, sites: MutationSites) -> MutationValues:
        if self.is_given("values"):
            with prefix_error_key(self.parent_key, "values"):
                values = self._parse_values(self.options.values)
            values = self.take_entries("values", values, len(sites.rows), "mutation")
        else:
            values = self._sample_values(sites)
        if self.kind == "scramble":
            orders = self.record_given("values", values, DISCRETE)
            self._validate_orders(sites, orders)
            return orders
        return self.record_given(
            "values", values, NUMBER if self.encoding.is_roundable else DISCRETE
        )

    def _validate_orders(self, sites: MutationSites, orders: list[Array]) -> None:
        for (_, segment), order in zip(sites.iter_segments(), orders, strict=True):
            first, last = segment.start + 1, segment.stop
            if sorted(order) != list(range(first, last + 1)):
                message = f"needs the positions {first} to {last}, each once, in their new order."
                raise self.build_error("values", message)

    def _parse_values(self, raw: RawValue) -> MutationValues:
        if self.kind == "subtree":
            return [str(parse_tree(item)) for item in wrap_in_list(raw)]
        items = wrap_in_list(parse_nested(raw))
        if self.kind != "scramble":
            return self._parse_genes(items)
        if not all(isinstance(item, list) for item in items):
            items = [items]
        return [parse_positions(item).ravel() for item in items]

    def _parse_genes(self, items: list[RawValue]) -> Array:
        genes = np.array([self.encoding.parse_gene(item) for item in items], dtype=object)
        for item, gene in zip(items, genes, strict=True):
            if isinstance(item, list | dict) or not self.encoding.is_valid_gene(gene):
                raise InputError(
                    f"`{truncate_text(item)}` cannot be a gene here. Match the other genes."
                )
        return self.to_run_arithmetic(genes) if self.encoding.is_numeric else genes

    def _sample_values(self, sites: MutationSites) -> MutationValues:
        rng, count = self.rng, len(sites.rows)
        if self.kind == "reset":
            return self.sampler.sample_genes(rng, count)
        if self.kind == "subtree":
            # The keys apply even if `count` is 0.
            self.sampler.record_use("functions", "terminals")
            return [str(self.sampler.sample_tree(rng, NEW_SUBTREE_DEPTH)) for _ in range(count)]
        if self.kind == "scramble":
            return [
                rng.permutation(np.arange(segment.start, segment.stop)) + 1
                for _, segment in sites.iter_segments()
            ]
        scale = self.resolve_option(
            "scale", Fraction(1), meaning="what is added has the standard deviation {}"
        )
        self.sampler.record_use("decimals")
        decimals = self.sampler.options.decimals
        if decimals is None:
            decimals = choose_decimals(scale)
        increments = round_floats(rng.normal(0, float(scale), count), decimals)
        return to_exact(increments) if self.recorder.is_exact else increments

    def list_mistakes(self) -> Iterator[Mistake]:
        """Yield the known mistakes in counting genes."""
        if self.kind in ("none", "subtree", "scramble"):
            return
        last_index = self.encoding.length - 1
        yield self._build_mistake(
            "gene-off-by-one",
            "counting the genes from 0, not from 1",
            lambda genes: np.minimum(genes + 1, last_index),
        )
        explanation = "counting the genes from the right"
        yield self._build_mistake(
            "counted-from-right", explanation, lambda genes: last_index - genes
        )

    def _build_mistake(
        self, cause: str, explanation: str, transform: Callable[[Array], Array]
    ) -> Mistake:
        """Return the mistake of applying `transform` to the gene indexes before mutating."""

        def compute_children(pool: Array, sites: MutationSites) -> Array:
            if sites.partners is not None:
                sites = sites._replace(partners=transform(sites.partners))
            return self.compute_children(pool, sites._replace(genes=transform(sites.genes)))

        return Mistake(cause, explanation, {str(self.quantity.key): compute_children})

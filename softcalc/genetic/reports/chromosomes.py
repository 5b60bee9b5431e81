"""Format chromosomes for a report, with cuts marked and genes highlighted."""

import itertools
from collections.abc import Collection, Iterator

from softcalc.core.quantity import Step
from softcalc.document.blocks import Cell
from softcalc.document.inline import Code, Inline
from softcalc.document.report_builder import ReportBuilder
from softcalc.genetic.encoding.chromosomes import Chromosome, Encoding
from softcalc.genetic.encoding.trees import Tree
from softcalc.genetic.reports.tables import build_visible_cells, count_visible_rows
from softcalc.numeric.numbers import Array

# Only JSON and CSV contain the genes beyond this count.
MAX_VISIBLE_GENES = 500


def format_chromosome(report: ReportBuilder, encoding: Encoding, chromosome: Chromosome) -> Code:
    """Format a chromosome for running text, in the notation of the input."""
    text = encoding.format_cell(chromosome[:MAX_VISIBLE_GENES], report.number_format)
    return Code(text + _describe_omitted_genes(chromosome))


def _describe_omitted_genes(chromosome: Chromosome) -> str:
    omitted_count = len(chromosome) - MAX_VISIBLE_GENES
    return f" and {omitted_count:,} more" if omitted_count > 0 else ""


class ChromosomeFormatter:
    """Formats chromosomes for a table, so that the genes of all `populations` are aligned."""

    def __init__(self, report: ReportBuilder, encoding: Encoding, *populations: Array) -> None:
        self._report, self._encoding = report, encoding
        rows = [row for population in populations for row in self.list_visible(population)]
        self._separator = ""
        self._gene_widths = [0] * MAX_VISIBLE_GENES
        if not all(map(encoding.can_format_compactly, rows)):
            self._separator = " "
            columns = zip(*map(self._format_genes, rows), strict=True)
            self._gene_widths = [max(map(len, column)) for column in columns]

    def list_visible(self, population: Array) -> list[Chromosome]:
        """Return the chromosomes of `population` that a table displays."""
        visible_count = count_visible_rows(self._report, len(population))
        return self._encoding.split_cells(population[:visible_count])

    def format(
        self, chromosome: Chromosome, cuts: Collection[int] = (), highlighted: Collection[int] = ()
    ) -> Inline:
        """Format with a bar at each cut. A tree highlights the subtree of the first such node."""
        if isinstance(chromosome[0], Tree):
            before, subtree, after = chromosome[0].partition_text(min(highlighted, default=1))
            parts = Code(before), Code(subtree, bool(highlighted)), Code(after)
            return tuple(part for part in parts if part.text)
        fragments = [
            part for part in self._iter_fragments(chromosome, cuts, highlighted) if part.text
        ]
        runs = itertools.groupby(fragments, key=lambda part: part.is_highlighted)
        return tuple(
            Code("".join(part.text for part in run), is_highlighted) for is_highlighted, run in runs
        )

    def build_cells(self, step: Step, key: str) -> list[Cell]:
        """Return the table cells of the population recorded at `key`."""
        rows = zip(build_visible_cells(step, key), self.list_visible(step[key]), strict=False)
        return [cell._replace(content=self.format(chromosome)) for cell, chromosome in rows]

    def _format_genes(self, chromosome: Chromosome) -> list[str]:
        genes = chromosome[:MAX_VISIBLE_GENES]
        return self._encoding.format_genes(genes, self._report.number_format)

    def _iter_fragments(
        self, chromosome: Chromosome, cuts: Collection[int], highlighted: Collection[int]
    ) -> Iterator[Code]:
        """Yield each gene and the gap before it, which is highlighted if both neighbors are."""
        texts = self._format_genes(chromosome)
        if not (len(cuts) or len(highlighted) or self._separator):
            texts = ["".join(texts)]
        for position, text in enumerate(texts, 1):
            gap = ""
            if position > 1:
                gap = self._separator
                if position - 1 in cuts:
                    gap += "|" + self._separator
            gap += " " * (self._gene_widths[position - 1] - len(text))
            yield Code(gap, position in highlighted and position - 1 in highlighted)
            yield Code(text, position in highlighted)
        yield Code(_describe_omitted_genes(chromosome))

"""Splitting the input of `page.typ` into chunks, as typst's memory grows with what it lays out."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

# One block of `page.typ`, as JSON.
TemplateBlock = dict[str, Any]

# Typst needs up to about 15 kB for each node that `count_nodes` counts.
MAX_CHUNK_NODES = 12_000
_CHARACTERS_PER_NODE = 20
_SEQUENCE_TYPES = (list, tuple)
_CONTAINER_TYPES = (list, tuple, dict)


class Chunk(NamedTuple):
    """The items of one typst run, by section.

    If `is_continuation`, the first section continues the last section of the previous chunk.
    """

    sections: list[list[TemplateBlock]]
    is_continuation: bool


def split_into_chunks(sections: Iterable[list[TemplateBlock]]) -> Iterator[Chunk]:
    """Yield at least one chunk. A chunk exceeds `MAX_CHUNK_NODES` only by an indivisible item."""
    chunk, chunk_nodes = Chunk([], is_continuation=False), 0
    for section in sections:
        parts = (part for item in section for part in _split_item(item))
        for index, part in enumerate(parts):
            part_nodes = count_nodes(part)
            if chunk_nodes + part_nodes > MAX_CHUNK_NODES and _can_end(chunk):
                yield chunk
                chunk, chunk_nodes = Chunk([], is_continuation=index > 0), 0
            if index == 0 or not chunk.sections:
                chunk.sections.append([])
            chunk.sections[-1].append(part)
            chunk_nodes += part_nodes
    yield chunk


def count_nodes(value: object) -> int:
    """Estimate the layout cost of a JSON value. An SVG image is not laid out, and counts as 0."""
    if isinstance(value, dict):
        value = [child for key, child in value.items() if key != "svg"]
    elif not isinstance(value, _SEQUENCE_TYPES):
        value = [value]
    count = 0
    for child in value:
        if isinstance(child, str):
            count += 1 + len(child) // _CHARACTERS_PER_NODE
        elif isinstance(child, _CONTAINER_TYPES):
            count += count_nodes(child)
        else:
            count += 1
    return count


def _can_end(chunk: Chunk) -> bool:
    """Return whether the chunk is non-empty and would not separate a heading from its text."""
    return bool(chunk.sections) and chunk.sections[-1][-1]["kind"] != "heading"


def _split_item(item: TemplateBlock) -> list[TemplateBlock]:
    """Split an oversized table by rows, or passage by lines. Its answer goes in the last part."""
    if not item.keys() & {"columns", "groups"} or count_nodes(item) <= MAX_CHUNK_NODES:
        return [item]
    if item["kind"] == "table":
        contents = [{"rows": rows} for rows in _split_list(item["rows"])]
        continuation: TemplateBlock = {"caption": ["(continued)"]}
    else:
        groups = [lines for group in item["groups"] for lines in _split_list(group)]
        contents = [{"groups": batch} for batch in _split_list(groups)]
        continuation = {"label": "", "is_label_in_margin": True}
    shared = {key: value for key, value in item.items() if key != "answer"}
    parts = [shared | contents[0], *(shared | continuation | other for other in contents[1:])]
    if "answer" in item:
        parts[-1]["answer"] = item["answer"]
    return parts


def _split_list(values: Iterable[object]) -> list[list[object]]:
    """Split `values` into consecutive batches of at most `MAX_CHUNK_NODES` nodes."""
    batches: list[list[object]] = [[]]
    batch_nodes = 0
    for value in values:
        value_nodes = count_nodes(value)
        if batches[-1] and batch_nodes + value_nodes > MAX_CHUNK_NODES:
            batches.append([])
            batch_nodes = 0
        batches[-1].append(value)
        batch_nodes += value_nodes
    return batches

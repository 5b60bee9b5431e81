"""Change a problem's numbers while keeping its structure. A key's name selects the sampler.

A sampler takes a raw value and a random generator. Its result need not be valid: each variant is
solved, and most are rejected.
"""

import functools
import math
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from random import Random

from softcalc.parsing.models import SamplingKind
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.notation import parse_nested
from softcalc.parsing.yaml_tree import RawValue
from softcalc.practice.raw_numbers import (
    extract_numbers,
    find_resolution,
    iter_texts,
    map_texts,
    replace_numbers,
)

Sampler = Callable[[RawValue, Random], RawValue]
_COEFFICIENT = re.compile(r"(?<![\w.^])(?<!\*\*)[0-9]{1,3}(?![0-9.])")
_GRADE = re.compile(r"(?<![\w.])0?\.[0-9]+(?![0-9])")
_TERM_GRADE = re.compile(r"(?<![\w./])[01](?:\.[0-9]+)?(?=/[^\W\d])")
_PIXELS = re.compile(r"[#*+.\-\s]{4,}")
_ZERO_PREFIXED_BITS = re.compile(r"(?<![\w.])0[01]+(?![\w.])")
_GENE = re.compile(r"[-\w.*]+|[^\s,()\[\]]")
_FLIPPED_PIXELS = {"#": ".", "*": ".", "+": "-", ".": "#", "-": "+"}
_PIXEL_FLIP_PROBABILITY = 0.2
_SHAPE_KEYS = ("triangle", "trapezoid", "rising", "falling", "singleton", "range", "points")
_FIXED_SET_KEYS = ("formula", "elements", "rows", "columns", "gaussian", "bell", "sigmoid")
_RATES = ("0.1", "0.2", "0.25", "0.3", "0.4", "0.5")
_GATE_GROUPS = (("AND", "OR", "NAND", "NOR", "ANDNOT"), ("XOR", "XNOR"))


def sample_similar_value(raw: RawValue, rng: Random) -> RawValue:
    """Sample numbers of the same size and resolution. Two levels, such as ±1, stay those two."""
    if all(map(_PIXELS.fullmatch, iter_texts(raw))):
        return map_texts(raw, lambda grid: _flip_pixels(grid, rng))
    if any(map(_ZERO_PREFIXED_BITS.search, iter_texts(raw))):
        return map_texts(raw, lambda text: re.sub("[01]", lambda _: rng.choice("01"), text))
    numbers = extract_numbers(raw)
    if isinstance(raw, list) and not numbers:
        return rng.sample(raw, len(raw))
    if not any(numbers):
        return raw
    return replace_numbers(raw, _sample_similar_numbers(numbers, rng))


def _sample_similar_numbers(numbers: list[Fraction], rng: Random) -> list[Fraction]:
    levels = sorted(set(numbers))
    resolution = find_resolution(numbers)
    is_categorical = set(levels) <= {-1, 0, 1} or len(levels) == 2 < len(numbers)
    if resolution == 1 and len(numbers) > 1 and is_categorical:
        return rng.choices(levels, k=len(numbers))
    if resolution == Fraction(1, 2) and len(numbers) == 1:
        resolution = Fraction(1, 10)
    low, high = _compute_sampling_bounds(levels, resolution)
    samples: list[Fraction] = []
    while len(samples) < len(numbers):
        unit_count = rng.randint(low, high)
        if unit_count or 0 in levels:
            samples.append(Fraction(unit_count, resolution.denominator))
    return samples


def _compute_sampling_bounds(levels: list[Fraction], resolution: Fraction) -> tuple[int, int]:
    """Return bounds in units of `resolution`. Fractions within [-1, 1] stay within it."""
    max_units = max(abs(levels[0]), abs(levels[-1])) / resolution
    high = math.ceil(max_units + max(Fraction(2), max_units / 4))
    if max_units * resolution <= 1 and resolution < 1:
        high = min(high, int(1 / resolution))
    if levels[0] < 0:
        return -high, high
    return int(levels[0] / resolution / 2), high


def _flip_pixels(grid: str, rng: Random) -> str:
    return "".join(
        _FLIPPED_PIXELS.get(pixel, pixel) if rng.random() < _PIXEL_FLIP_PROBABILITY else pixel
        for pixel in grid
    )


def _sample_each_value(raw: RawValue, rng: Random) -> RawValue:
    """Sample values that have separate scales, such as a controller's inputs."""
    return map_texts(raw, lambda text: sample_similar_value(text, rng))


def _sample_rate(raw: RawValue, rng: Random) -> RawValue:
    numbers = extract_numbers(raw)
    if len(numbers) != 1 or numbers[0] >= 1:
        return raw
    rates = [rate for rate in _RATES if numbers[0] / 2 <= Fraction(rate) <= numbers[0] * 2]
    return rng.choice(rates) if rates else sample_similar_value(raw, rng)


def _sample_coefficients(raw: RawValue, rng: Random) -> RawValue:
    """Sample a formula's integers, but not its exponents."""
    if not isinstance(raw, str):
        return perturb_keys(raw, rng)
    numbers = extract_numbers(raw, _COEFFICIENT)
    for index, number in enumerate(numbers):
        if number > 1:
            numbers[index] = Fraction(rng.randint(max(2, int(number) - 3), int(number) + 3))
    return replace_numbers(raw, numbers, _COEFFICIENT)


def _sample_draws(raw: RawValue, rng: Random) -> RawValue:
    return replace_numbers(raw, [Fraction(rng.randint(1, 99), 100) for _ in extract_numbers(raw)])


def _sample_positions(raw: RawValue, rng: Random) -> RawValue:
    """Sample cuts or positions, which stay in ascending order if they were."""
    numbers = extract_numbers(raw)
    samples = [Fraction(rng.randint(1, int(max(numbers)) + 1)) for _ in numbers]
    if numbers == sorted(numbers):
        samples.sort()
    return replace_numbers(raw, samples)


def _sample_alpha_levels(raw: RawValue, rng: Random) -> RawValue:
    count = len(extract_numbers(raw, _GRADE))
    if not 0 < count < 10:
        return raw
    levels = [Fraction(tenths, 10) for tenths in sorted(rng.sample(range(1, 10), count))]
    return replace_numbers(raw, levels, _GRADE)


def _sample_fuzzy_sets(raw: RawValue, rng: Random) -> RawValue:
    """Sample new grades, and new corners of shapes in the same order along the axis."""
    corners = sorted(set(_iter_corners(raw)))
    resolution = find_resolution(corners)
    new_corners = {corner: corner for corner in corners[:1]}
    # The first corner stays, but consumes a draw so that a seed keeps giving the same problems.
    for previous, corner in zip(corners[:1] + corners, corners, strict=False):
        gap = (corner - previous) / resolution
        new_gap = rng.randint(math.ceil(gap / 2), math.ceil(gap * 3 / 2))
        new_corners[corner] = new_corners[previous] + new_gap * resolution
    return _rewrite_sets(raw, "", new_corners, rng)


def _rewrite_sets(
    raw: RawValue, key: str, new_corners: dict[Fraction, Fraction], rng: Random
) -> RawValue:
    if normalize_key(key) in _SHAPE_KEYS:
        numbers = extract_numbers(raw)
        stride = _get_corner_stride(key)
        numbers[::stride] = [new_corners[corner] for corner in numbers[::stride]]
        return replace_numbers(raw, numbers)
    if normalize_key(key) in _FIXED_SET_KEYS:
        return raw
    if isinstance(raw, dict):
        return {name: _rewrite_sets(item, name, new_corners, rng) for name, item in raw.items()}
    if isinstance(raw, list):
        return [_rewrite_sets(item, "", new_corners, rng) for item in raw]
    return _shuffle_grades(_GRADE.sub(lambda _: f"0.{rng.randint(1, 9)}", raw), rng)


def _shuffle_grades(text: str, rng: Random) -> str:
    """Shuffle the grades of a set such as `0/a + 1/b`, so that its support and core vary."""
    grades = _TERM_GRADE.findall(text)
    if not {"0", "1"} <= set(grades):
        return text
    rng.shuffle(grades)
    return _TERM_GRADE.sub(lambda _: grades.pop(), text)


def _iter_corners(raw: RawValue, key: str = "") -> Iterator[Fraction]:
    """Yield the x coordinates of every shape in `raw`."""
    if normalize_key(key) in _SHAPE_KEYS:
        yield from extract_numbers(raw)[:: _get_corner_stride(key)]
    elif isinstance(raw, dict):
        for name, item in raw.items():
            yield from _iter_corners(item, name)
    elif isinstance(raw, list):
        for item in raw:
            yield from _iter_corners(item)


def _get_corner_stride(shape_key: str) -> int:
    """Return 2 for `points`, where every second number is a grade, and otherwise 1."""
    return 2 if normalize_key(shape_key) == "points" else 1


def _sample_chromosome(raw: RawValue, rng: Random) -> RawValue:
    """Sample new bits, or the same genes in a new order. A tree is unchanged."""
    genes = [gene for text in iter_texts(raw) for gene in _GENE.findall(text)]
    if len(genes) == 1:
        return "".join(_sample_chromosome(list(genes[0]), rng))
    is_binary = set(genes) <= set("01*")
    if not is_binary and set(genes) & set("+-*/^"):
        return raw
    genes = rng.sample(genes, len(genes))
    if is_binary:
        return [gene if gene == "*" else rng.choice("01") for gene in genes]
    return genes


def _sample_chromosomes(raw: RawValue, rng: Random) -> RawValue:
    if isinstance(raw, dict):
        return perturb_keys(raw, rng)
    chromosomes = raw if isinstance(raw, list) else [raw]
    if len(chromosomes) == 1 and isinstance(chromosomes[0], str):
        chromosomes = chromosomes[0].split()
    return [_sample_chromosome(chromosome, rng) for chromosome in chromosomes]


def _sample_gate(raw: RawValue, rng: Random) -> RawValue:
    """Sample a gate that is linearly separable if and only if this one is."""
    for gates in _GATE_GROUPS:
        if str(raw).upper() in gates:
            return rng.choice(gates)
    return raw


def _shuffle_items(raw: RawValue, rng: Random) -> RawValue:
    items = parse_nested(raw)
    return rng.sample(items, len(items)) if isinstance(items, list) else raw


def _keep_value(raw: RawValue, rng: Random) -> RawValue:
    return raw


_KEYS_BY_SAMPLER: dict[Sampler, str] = {
    sample_similar_value: (
        "inputs targets weights bias threshold test net activations probe probe-output start "
        "candidates temperature values changes"
    ),
    _sample_each_value: "at",
    _sample_rate: "rate learning-rate step",
    _sample_coefficients: "minimize maximize",
    _sample_draws: "draws",
    _sample_positions: "cuts positions sites nodes",
    _sample_alpha_levels: "alphas",
    _sample_fuzzy_sets: "set sets relation",
    _sample_chromosome: "chromosome mask match",
    _sample_chromosomes: "population parents schemata",
    _sample_gate: "gate",
    # The names under these keys are chosen by the user, and are not keys.
    _keep_value: "variables rules find output decode",
}
_SAMPLERS = {key: sampler for sampler, keys in _KEYS_BY_SAMPLER.items() for key in keys.split()}
_SAMPLERS_BY_KIND: dict[SamplingKind, Sampler] = {
    "numbers": sample_similar_value,
    "each-number": _sample_each_value,
    "rate": _sample_rate,
    "probabilities": _sample_draws,
    "positions": _sample_positions,
    "shuffled": _shuffle_items,
    "fixed": _keep_value,
}
_DISTINCT_ITEM_KEYS = ("inputs", "population", "parents", "activations", "schemata", "candidates")


def perturb_keys(
    raw: RawValue, rng: Random, sampling: Mapping[str, SamplingKind] | None = None
) -> RawValue:
    """Return a copy of a problem's keys, or of nested keys, with new numbers.

    `sampling` is the model's `practice_sampling`, which takes precedence over the shared table.
    """
    if isinstance(raw, list):
        return [perturb_keys(item, rng, sampling) for item in raw]
    if not isinstance(raw, dict):
        return raw
    return {
        name: _select_sampler(name, item, sampling or {})(item, rng) for name, item in raw.items()
    }


def _select_sampler(name: str, raw: RawValue, sampling: Mapping[str, SamplingKind]) -> Sampler:
    return _find_sampler(name, raw, sampling) or functools.partial(perturb_keys, sampling=sampling)


def _find_sampler(name: str, raw: RawValue, sampling: Mapping[str, SamplingKind]) -> Sampler | None:
    key = normalize_key(name)
    if kind := sampling.get(key.replace("-", "_")):
        return _SAMPLERS_BY_KIND[kind]
    is_formula = isinstance(raw, str) and re.search("[a-z]", raw)
    if key == "fitness" and not is_formula:
        return sample_similar_value
    return _SAMPLERS.get(key)


def list_unsampled_keys(
    keys: dict[str, RawValue], sampling: Mapping[str, SamplingKind]
) -> list[str]:
    """List the keys that hold several numbers, but have no sampler at any depth."""
    return [
        name
        for name, raw in keys.items()
        if name not in ("title", "question")
        and len(extract_numbers(raw)) > 1
        and not _has_sampler({name: raw}, sampling)
    ]


def _has_sampler(raw: RawValue, sampling: Mapping[str, SamplingKind]) -> bool:
    if isinstance(raw, list):
        return any(_has_sampler(item, sampling) for item in raw)
    return isinstance(raw, dict) and any(
        _find_sampler(name, item, sampling) or _has_sampler(item, sampling)
        for name, item in raw.items()
    )


def count_duplicates(keys: dict[str, RawValue]) -> int:
    """Count the repeated patterns, chromosomes or values under keys whose items should differ."""
    count = 0
    for name in _DISTINCT_ITEM_KEYS:
        items = keys.get(name, {})
        if isinstance(items, dict):
            continue
        if not (isinstance(items, list) and len(items) > 1):
            items = parse_nested(items)
        if isinstance(items, list):
            count += len(items) - len(set(map(str, items)))
    return count

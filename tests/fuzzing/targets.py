"""A generator of fuzz cases for each parser. The seeds are the project's own files."""

import functools
import json
import re
from typing import NamedTuple

from softcalc.parsing.yaml_tree import parse_tree
from tests.fuzzing.mutations import mutate_bytes, mutate_text, split_tokens
from tests.helpers import HAND_WORKED_STARTERS, PROBLEMS, ROOT, run_command
from tests.parsing.interchange import samples

SEED_PROBLEMS = sorted((ROOT / "tests" / "fuzzing" / "seeds").glob("*.yaml"))
# These problems and keys make a run long by design, which the timeout would report as a hang.
LONG_PROBLEMS = re.compile(
    r"recognize-|anfis-sinc|anneal-many|backprop-xor|adaline-lms|ga-(formula|knapsack|queens|tour)"
)
RUN_LENGTH_KEYS = {
    *("epochs", "iterations", "generations", "moves", "samples", "size", "length", "bits"),
    *("units", "grid", "layers", "depth", "count", "filters", "dense", "shape", "padding"),
}
# By default these stop after 10,000 line searches or epochs, which can exceed the timeout.
OPEN_ENDED_METHODS = {"descent", "perceptron"}
TEXT_KEYS = {"method", "title", "question"}
FORMULA_PATTERN = re.compile(r"\d[a-z]|[a-z]\d?(\^| [-+*/] )|\(-?[a-z]|\w\([A-Z]|[A-Z] (o|and|or) ")
WORDS = {
    "notation": "t T e pi sqrt to none true triangle trapezoid gaussian bell sigmoid singleton",
    "formulas": "x y x1 x_2 e pi exp ln log10 sqrt abs sign floor min max sin tan cot asin cosh "
    "not and or o very cut extend implies",
    "rules": "if then is and or not very somewhat slightly extremely with else also",
    "fis": "gaussmf gauss2mf gbellmf sigmf dsigmf psigmf smf zmf pimf trimf trapmf linear constant "
    "prod probor sum bisector mom som lom wtsum",
    "fcl": "trian trape gauss gbell sigm COGS COA LM RM MM PROD BDIF ASUM BSUM NSUM WITH NOT NC",
    "fll": "Bell Gaussian Sigmoid Ramp Rectangle Discrete Constant Linear Function SShape ZShape "
    "PiShape Cosine Spike Bisector MeanOfMaximum WeightedSum AlgebraicProduct very any none with",
    "tsplib": "ATSP CEIL_2D MAN_2D EUC_3D LOWER_ROW UPPER_COL DISPLAY_DATA_SECTION COMMENT",
    "sheets": "steps answer row part none true null x1 sqrt",
}
TSPLIB_SEEDS = [
    *(
        f"NAME: four\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: {weight_type}\n"
        "NODE_COORD_SECTION\n1 0 0\n2 3.5 4\n3 10.25 -2\n4 7 12\nEOF\n"
        for weight_type in ("EUC_2D", "GEO", "ATT")
    ),
    *(
        f"TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
        f"EDGE_WEIGHT_SECTION\n{weights}\nEOF\n"
        for layout, weights in [
            ("FULL_MATRIX", "0 1 2\n1 0 4\n2 4 0"),
            ("UPPER_ROW", "1 2\n4"),
            ("LOWER_DIAG_ROW", "0 1 0 2 4 0"),
        ]
    ),
]
FORMATS = ["table", "table", "json", "json", "csv", "markdown", "latex", "html"]
SOLVE_OPTIONS = [[], [], [], ["--explain"], ["--fractions"], ["--blank"]]
BYTE_MUTATION_PROBABILITY = 0.12
_PLACEHOLDER = "<mutated value>"


class FuzzCase(NamedTuple):
    """A command line, and the content of each file that it reads."""

    arguments: list[str]
    files: dict[str, bytes]


class ValueSeed(NamedTuple):
    """One value of a problem, and the problem's text with a placeholder for that value."""

    text: str
    template: str
    is_scalar: bool


@functools.cache
def _list_problem_paths():
    paths = [*HAND_WORKED_STARTERS, *PROBLEMS, *SEED_PROBLEMS]
    return [
        path
        for path in paths
        if not LONG_PROBLEMS.match(path.name) and "\ndata:" not in path.read_text("utf-8")
    ]


def _format_flow(value):
    """Format a tree as YAML in flow style, without quotes."""
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def _iter_values(container, keys=()):
    """Yield (container, index, key path) for each value at any depth below `container`."""
    for index in list(container) if isinstance(container, dict) else range(len(container)):
        yield container, index, (*keys, index)
        if isinstance(container[index], dict | list):
            yield from _iter_values(container[index], (*keys, index))


def _classify_value(keys, text):
    """Return the name of the target that mutates this value, or None."""
    if (RUN_LENGTH_KEYS | TEXT_KEYS) & {*keys, *split_tokens(text)}:
        return None
    if "rules" in keys:
        return "rules"
    if FORMULA_PATTERN.search(text):
        return "formulas"
    return "notation" if re.search(r"[\d#]", text) else None


@functools.cache
def _load_value_seeds():
    """Map each target's name to a list of seeds per problem. SEED_PROBLEMS weigh 4 times."""
    seeds = {}
    for path in _list_problem_paths():
        tree = json.loads(json.dumps(parse_tree(path.read_text("utf-8"), path.name)))
        if tree["method"] in OPEN_ENDED_METHODS:
            tree.setdefault("iterations", "100")
        for container, index, keys in _iter_values(tree):
            value = container[index]
            text = value if isinstance(value, str) else _format_flow(value)
            if target := _classify_value(keys, text):
                container[index] = _PLACEHOLDER
                template = "".join(f"{key}: {json.dumps(tree[key])}\n" for key in tree)
                container[index] = value
                seed = ValueSeed(text, template, isinstance(value, str))
                seeds.setdefault(target, {}).setdefault(path, []).append(seed)
    return {
        target: [
            *by_path.values(),
            *[by_path[path] for path in SEED_PROBLEMS if path in by_path] * 3,
        ]
        for target, by_path in seeds.items()
    }


def _mutate_content(text, target, rng):
    if rng.random() < BYTE_MUTATION_PROBABILITY:
        return mutate_bytes(text.encode(), rng)
    vocabulary = [*WORDS[target].split(), *sorted(set(re.findall(r"[^\W\d]\w*", text)))]
    return mutate_text(text, vocabulary, rng).encode()


def _choose_solve_options(rng):
    return ["--format", rng.choice(FORMATS), *rng.choice(SOLVE_OPTIONS)]


def generate_value_case(target, rng):
    """Mutate one value of a problem. A scalar is usually quoted, so that YAML passes it on."""
    seed = rng.choice(rng.choice(_load_value_seeds()[target]))
    value = _mutate_content(seed.text, target, rng)
    if seed.is_scalar and rng.random() < 0.8:
        value = json.dumps(value.decode(errors="replace"), ensure_ascii=False).encode()
    content = seed.template.encode().replace(json.dumps(_PLACEHOLDER).encode(), value)
    return FuzzCase(["solve", "q.yaml", *_choose_solve_options(rng)], {"q.yaml": content})


@functools.cache
def _load_system_seeds(suffix):
    """Return the text of each fuzzy system in the format `suffix`, with its inputs' values."""
    texts = [samples.SAMPLES[suffix], *[samples.SUGENO_FIS] * (suffix == "fis")]
    for name in ("mamdani-tipper", "mamdani-washing-machine", "sugeno-tipper"):
        path = ROOT / "problems" / f"{name}.yaml"
        texts.append(run_command("convert", path, "--format", suffix).stdout)
    return [(text, _choose_input_values(text, suffix)) for text in texts if text]


def _choose_input_values(text, suffix):
    names = {
        "fis": re.findall(r"\[Input\d+\]\s+Name='(\w+)'", text),
        "fcl": re.findall(r"\bFUZZIFY (\w+)", text),
        "fll": re.findall(r"InputVariable: (\w+)", text),
    }
    return dict.fromkeys(names[suffix], 10)


def generate_system_case(suffix, rng):
    """Mutate a .fis, .fcl or .fll file, and solve or convert it."""
    text, input_values = rng.choice(_load_system_seeds(suffix))
    name = f"system.{suffix}"
    arguments = ["solve", name, "--set", f"at={_format_flow(input_values)}"]
    arguments += _choose_solve_options(rng)
    if rng.random() < 0.25:
        arguments = ["convert", name, "--format", rng.choice(["yaml", "fis", "fcl", "fll"])]
    return FuzzCase(arguments, {name: _mutate_content(text, suffix, rng)})


def generate_tsplib_case(target, rng):
    """Mutate a TSPLIB file, and solve or convert it."""
    arguments = rng.choice(
        [
            ["solve", "cities.tsp", "--set", "population.size=4", *_choose_solve_options(rng)],
            [
                "aco",
                "cities.tsp",
                "--set",
                "iterations=1",
                "--set",
                "evaporation=0.5",
                *_choose_solve_options(rng),
            ],
            ["convert", "cities.tsp", "--format", "yaml"],
        ]
    )
    content = _mutate_content(rng.choice(TSPLIB_SEEDS), target, rng)
    return FuzzCase(arguments, {"cities.tsp": content})


@functools.cache
def _export_sheet(problem_path, suffix):
    """Return the first steps and the answer of a solved problem, as a sheet with `suffix`."""
    if suffix == "csv":
        lines = run_command("solve", problem_path, "--format", "csv").stdout.splitlines(True)
        return "".join(lines[:7] + lines[7:][-3:])
    result = json.loads(run_command("solve", problem_path, "--format", "json").stdout)
    is_list = isinstance(result, list)
    parts = [
        {"steps": part["steps"][:6], "answer": part["answer"]}
        for part in (result if is_list else [result])
    ]
    text = json.dumps(parts if is_list else parts[0], ensure_ascii=False)
    if suffix == "json":
        return text
    return re.sub(r'"(\w+)":', r"\1:", text).replace("}, {", "},\n {")


def generate_sheet_case(target, rng):
    """Mutate a correct answer sheet, and mark it."""
    problem_path = rng.choice(_list_problem_paths())
    suffix = rng.choice(["csv", "csv", "yaml", "json"])
    name = f"sheet.{suffix}"
    options = ["--format", rng.choice(FORMATS), *rng.choice([[], [], ["--hint"], ["--fractions"]])]
    files = {
        "q.yaml": problem_path.read_bytes(),
        name: _mutate_content(_export_sheet(problem_path, suffix), target, rng),
    }
    return FuzzCase(["check", "q.yaml", name, *options], files)


GENERATORS = {
    "notation": generate_value_case,
    "formulas": generate_value_case,
    "rules": generate_value_case,
    "fis": generate_system_case,
    "fcl": generate_system_case,
    "fll": generate_system_case,
    "tsplib": generate_tsplib_case,
    "sheets": generate_sheet_case,
}

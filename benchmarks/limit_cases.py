# ruff: noqa: E501
"""The stated limits, each with a function that builds an input of a given size."""

import functools
import random
import re
import struct
import zipfile
import zlib
from collections.abc import Callable
from typing import NamedTuple

import xlsxwriter


class Invocation(NamedTuple):
    """A command line, and each file's text or a function that writes the file at a path.

    `setup_arguments` is a command line that runs first, and is not measured.
    """

    arguments: list
    files: dict
    setup_arguments: list | None = None


class Limit(NamedTuple):
    """`build(size)` must be accepted, and `build(size + 1)` refused with `message` in the error."""

    name: str
    size: int
    message: str
    build: Callable[[int], Invocation]
    is_slow: bool = False
    refusal_status: int = 2


def define_problem_limit(name, size, message, format_problem, *options, is_slow=False, data=None):
    """Define a limit of `solve`. `data` maps a size to the rows and columns of `data.csv`."""

    def build(size):
        files = {"q.yaml": format_problem(size)}
        if data:
            files["data.csv"] = functools.partial(write_data_file, *data(size))
        return Invocation(["solve", "q.yaml", *options], files)

    return Limit(name, size, message, build, is_slow)


def write_data_file(row_count, column_count, path):
    """Write seeded random numbers, of which the rows repeat after 1,009."""
    rng = random.Random(0)
    rows = [
        ",".join(str(rng.randrange(1, 100)) for _ in range(column_count)) + "\n"
        for _ in range(min(row_count, 1_009))
    ]
    with path.open("w") as stream:
        stream.writelines(rows[index % len(rows)] for index in range(row_count))


def write_padded_file(head, byte_count, path):
    """Write `head`, and then lines of spaces up to `byte_count` bytes."""
    line_count, remainder = divmod(byte_count - len(head), 1_000)
    with path.open("w") as stream:
        stream.write(head + " " * remainder)
        stream.writelines(" " * 999 + "\n" for _ in range(line_count))


def write_page_image(height, path):
    """Write a PNG that is 10,000 pixels wide, with three black bars on white."""

    def pack_chunk(chunk):
        return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))

    blank_row = b"\0" + b"\xff" * 10_000
    bar_row = b"\0" + (b"\xff" * 500 + b"\0" * 40) * 3 + b"\xff" * 8_380
    compressor = zlib.compressobj(1)
    rows = (bar_row if 500 < y < 800 else blank_row for y in range(height))
    pixels = b"".join(map(compressor.compress, rows)) + compressor.flush()
    header = b"IHDR" + struct.pack(">IIBBBBB", 10_000, height, 8, 0, 0, 0, 0)
    chunks = map(pack_chunk, [header, b"IDAT" + pixels, b"IEND"])
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def join_items(template, count, separator=", "):
    """Format `template` with each number from 1 to `count`, and join the results."""
    return separator.join(template.format(number) for number in range(1, count + 1))


def format_matrix(row_count, column_count, cell="0.5"):
    return "[" + "; ".join([" ".join([cell] * column_count)] * row_count) + "]"


def format_cities(count):
    rng = random.Random(0)
    lines = (f"{n} {rng.randrange(9999)} {rng.randrange(9999)}\n" for n in range(1, count + 1))
    return f"DIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{''.join(lines)}"


def format_rule_system(term_count=2, rule_count=1, rule="if x is t1 then y is low"):
    terms = ", ".join(f"t{n + 1}: {{triangle: [{n}, {n + 1}, {n + 2}]}}" for n in range(term_count))
    return (
        f"method: mamdani\nat: {{x: 1.5}}\nvariables:\n  x: {{terms: {{{terms}}}}}\n"
        "  y: {terms: {low: {triangle: [0, 1, 3]}}}\nrules:\n" + f"  - {rule}\n" * rule_count
    )


def format_fll(input_count):
    variable = "InputVariable: x{}\n  range: 0 1\n  term: low Triangle 0 0 1\n"
    return (
        f"Engine: test\n{join_items(variable, input_count, '')}"
        "OutputVariable: y\n  range: 0 1\n  aggregation: Maximum\n  defuzzifier: Centroid\n"
        "  term: low Triangle 0 0 1\n"
        "RuleBlock:\n  implication: Minimum\n  rule: if x1 is low then y is low\n"
    )


def format_fuzzy_query(definition, query):
    return f"method: fuzzy\nsets: {{A: {definition}}}\nfind: [{query}]"


def format_descent(formula):
    return f"method: descent\nstart: [1]\nstep: 0.001\niterations: 1\nminimize: {formula}"


def format_aliases(count):
    """Return answers whose ignored `notes` expand to about `count` times 1,001 values."""
    return f"answer: {{bias: -2}}\nnotes: [&a [{'1,' * 1_000}], {'*a,' * (count - 1)}]"


def build_check(answers):
    files = {"q.yaml": HEBB, "work.yaml": answers}
    return Invocation(["check", "q.yaml", "work.yaml"], files)


def build_exam(student_count=1, question_count=1, points=1):
    questions = f"  - {{file: q.yaml, points: {points}}}\n" * question_count
    files = {
        "q.yaml": HEBB,
        "exam.yaml": f"title: Test\nquestions:\n{questions}",
        "roster.csv": "id,name\n" + join_items("s{0},Student {0}\n", student_count, ""),
    }
    return Invocation(["exam", "exam.yaml", "--roster", "roster.csv", "-o", "exam"], files)


def build_exam_check(name, write_file, size):
    """Mark the returned file `name`, which `write_file(size, path)` writes."""
    exam = build_exam()
    files = exam.files | {name: functools.partial(write_file, size)}
    return Invocation(["check", "exam", name], files, exam.arguments)


def write_archive(file_count, path):
    with zipfile.ZipFile(path, "w") as archive:
        for index in range(file_count):
            archive.writestr(f"s1/{index}.yaml", ANSWERS)


def write_nested_archive(file_count, path):
    with zipfile.ZipFile(path, "w") as archive, archive.open("s1.zip", "w") as stream:
        write_archive(file_count, stream)


def write_large_archive(megabyte_count, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index in range(megabyte_count):
            archive.writestr(f"s1/{index}.yaml", ANSWERS.ljust(10**6))


def write_workbook(cell_count, path, last_text=" "):
    """Write a sheet with an answer, whose used range of two columns has `cell_count` cells."""
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Q1")
        sheet.write_row(0, 0, ["row", "bias"])
        sheet.write_row(1, 0, ["answer", -2])
        sheet.write((cell_count + 1) // 2 - 1, 0, last_text)


HEBB = "method: hebb\ngate: AND\n"
ANSWERS = "answer: {bias: -2}\n"
NEURON = "method: neuron\nactivation: linear\n"
ADALINE = "method: adaline\ngate: AND\nrate: 0.01\n"
SMALL_SET = "{a: 0.2, b: 1}"
JSON = ("--format", "json")

FILE_LIMITS = [
    Limit(
        "problem file bytes",
        2_000_000,
        "2 MB",
        lambda n: Invocation(
            ["solve", "q.yaml"], {"q.yaml": functools.partial(write_padded_file, HEBB, n)}
        ),
    ),
    Limit(
        "nesting depth",
        32,
        "32",
        lambda n: build_check(f"answer: {{bias: -2}}\nnotes: {'[' * (n - 1)}{']' * (n - 1)}"),
    ),
    Limit("expanded values", 998, "1,000,000", lambda n: build_check(format_aliases(n))),
    define_problem_limit(
        "data file cells",
        1_000_000,
        "20,000,000",
        lambda _: "method: kmeans\ndata: data.csv\nk: 2\niterations: 1",
        data=lambda n: (n, 20),
    ),
    Limit(
        "data file bytes",
        500_000_000,
        "500 MB",
        lambda n: Invocation(
            ["hebb", "--set", "data=data.csv", "--set", "target=last"],
            {"data.csv": functools.partial(write_padded_file, "1,1,1\n1,-1,-1\n", n)},
        ),
    ),
    Limit(
        "TSPLIB cities",
        2_000,
        "2,000",
        lambda n: Invocation(["solve", "cities.tsp"], {"cities.tsp": format_cities(n)}),
    ),
    Limit(
        "TSPLIB bytes",
        10_000_000,
        "10 MB",
        lambda n: Invocation(
            ["solve", "cities.tsp"],
            {"cities.tsp": functools.partial(write_padded_file, format_cities(5), n)},
        ),
    ),
    Limit(
        "image pixels",
        5_000,
        "50 megapixels",
        lambda n: Invocation(
            ["recognize", "--set", "image=page.png"],
            {"page.png": functools.partial(write_page_image, n)},
        ),
    ),
]

# Each item is the arguments of `define_problem_limit`.
_PROBLEM_LIMITS = [
    ("number magnitude", 299, "1e300", lambda n: f"{NEURON}net: 1e{n}"),
    ("number digits", 400, "400", lambda n: f"{NEURON}net: 0.{'3' * (n - 2)}"),
    ("round", 15, "15", lambda n: f"{HEBB}round: {n}"),
    ("formula length", 2_000, "2,000", lambda n: format_descent("x+" * 998 + "x".rjust(n - 1996, "1"))),
    ("formula brackets", 50, "50", lambda n: format_descent("sin(" * n + "x" + ")" * n)),
    ("gate inputs", 12, "12", lambda n: f"{HEBB}arity: {n}"),
    ("steps", 5_000_000, "20,000,000", lambda n: f"{ADALINE}epochs: {n}"),
    ("weights", 5_000_000, "10,000,000", lambda n: f"method: wta\ninputs: [1 2; 3 4]\nrate: 0.5\nunits: {n}"),
    ("genes", 100_000, "10,000,000", lambda n: f"method: ga\nmaximize: ones\npopulation: {{size: {n}, length: 100}}"),
    ("population size", 1_000_000, "1,000,000", lambda n: f"method: ga\nmaximize: ones\npopulation: {{size: {n}, length: 4}}"),
    ("field bits", 990, "990", lambda n: f"method: ga\nmaximize: x\npopulation: {{size: 4, length: {n}}}"),
    ("queens", 1_000, "1,000", lambda n: f"method: ga\nmaximize: queens\nencoding: permutation\npopulation: {{size: 4, length: {n}}}"),
    ("listed schemata", 500, "1,000", lambda n: f"method: schema\nlength: {n}\norder: 1"),
    ("backprop layers", 100, "100", lambda n: f"method: backprop\ngate: XOR\nrate: 0.5\nlayers: [{'2, ' * (n - 1)}1]"),
    ("neuron activations", 20, "20", lambda n: f"method: neuron\nnet: 1\nactivation: [{join_items('{}net + 1', n)}]"),
    ("mcp units", 100, "100", lambda n: f"method: mcp\ngate: OR\nunits: {{{join_items('u{}: {{from: [x1, x2], weights: [1, 1], threshold: 1}}', n)}}}"),
    ("art weights", 2_500_000, "10,000,000", lambda n: f"method: art\ninputs: [1100, 0011]\nvigilance: 0.5\nunits: {n}"),
    ("cnn layers", 200, "200", lambda n: f"method: cnn\ninput: [1 2; 3 4]\nlayers: [{'{kernel: [[1]]}, ' * n}]"),
    ("cnn output cells", 2_235, "20,000,000", lambda n: f"method: cnn\ninput: [1 2; 3 4]\nlayers: [{{kernel: [[0.3]], bias: 0.1, padding: {n}}}]"),
    ("cnn output cells as JSON", 2_235, "20,000,000", lambda n: f"method: cnn\ninput: [1 2; 3 4]\nlayers: [{{kernel: [[0.3]], bias: 0.1, padding: {n}}}]", *JSON),
    ("cnn window cells", 1_178, "50,000,000", lambda n: f"method: cnn\ninput: [1 2; 3 4]\nlayers: [{{kernel: {format_matrix(3, 3)}, padding: {n}}}]"),
    ("attention weights", 3_162, "10,000,000", lambda n: f"method: attention\ninputs: {format_matrix(n, 2)}"),
    ("metrics classes", 1_000, "1,000", lambda n: f"method: metrics\nactual: [{join_items('c{}', n)}]\npredicted: [{join_items('c{}', n)}]"),
    ("recommend factors", 2_500_000, "10,000,000", lambda n: f"method: recommend\nkind: factorization\nratings: [5 3; 4 ?]\nrate: 1e-9\nfactors: {n}"),
    ("fcm fuzzifier", 50, "50", lambda n: f"method: fcm\ninputs: [1 1; 2 1; 5 4]\ncenters: [0 1; 4 4]\nm: {n}"),
    ("set elements", 10_000, "10,000", lambda n: format_fuzzy_query(f"{{formula: 1/x, elements: 1..{n}}}", "not A")),
    ("pairs of grades", 1_000, "1,000,000", lambda n: format_fuzzy_query(f"{{formula: 1/x, elements: 1..{n}}}", "A x A")),
    ("shape coordinates", 99, "1e100", lambda n: f"method: defuzzify\nset: {{triangle: [0, 1, 1e{n}]}}"),
    ("shape width", 300, "1e-300", lambda n: f"method: defuzzify\nset: {{triangle: [0, 1e-{n}, 1]}}"),
    ("shape points", 1_000, "1,000", lambda n: f"method: defuzzify\nset: {{points: [{join_items('[{0}, 0.{0}]', n)}]}}"),
    ("fuzzy expressions", 200, "200", lambda n: format_fuzzy_query(SMALL_SET, join_items("0.{:03}A", n))),
    ("fuzzy expression brackets", 50, "50", lambda n: format_fuzzy_query(SMALL_SET, "(" * n + "A" + ")" * n)),
    ("alpha-cut comparisons", 200, "2,000,000", lambda n: f"method: alpha-cut\nset: {{formula: 1/x, elements: 1..10000}}\nalphas: [{join_items('0.{:03}', n)}]"),
    ("defuzzify sets", 1_000, "1,000", lambda n: f"method: defuzzify\nsets: [{join_items('{{triangle: [{0}, {0}.4, {0}.9]}}', n)}]"),
    ("defuzzify samples", 1_000_001, "1,000,001", lambda n: f"method: defuzzify\nset: {{triangle: [0, 1, 3]}}\nsamples: {n}"),
    ("terms", 1_000, "1,000", lambda n: format_rule_system(term_count=n)),
    ("rules", 5_000, "5,000", lambda n: format_rule_system(rule_count=n)),
    ("rule length", 4_000, "4,000", lambda n: format_rule_system(rule="if x is t1".ljust(n - 13) + "then y is low")),
    ("fuzzy chained operations", 100, "100", lambda n: format_fuzzy_query(SMALL_SET, "A or " * n + "A")),
    ("vector brackets", 9, "9", lambda n: f"{NEURON}net: '{'(' * n}1{')' * n}'"),
    ("tree nodes", 1_000, "1,000", lambda n: f"method: ga\nencoding: tree\npopulation: {{size: 4}}\nminimize: {{fit: {{inputs: [1, 2], targets: [2, 5]}}}}\nmax_nodes: {n}"),
    ("tournament entrants", 10_000, "10,000,000", lambda n: f"method: selection\nkind: tournament\nfitness: [{join_items('{}', n)}]\ncount: 1000\nsize: {n}"),
    ("pso coordinates", 5_000_000, "10,000,000", lambda n: f"method: pso\nminimize: x^2 + y^2\nbounds: [-1, 1]\ninertia: 0.5\nc1: 1\nc2: 1\niterations: 1\nparticles: {n}"),
    ("tree characters", 20_000, "20,000", lambda n: f"method: crossover\nnodes: [1, 1]\nparents: ['{'(+ x'.ljust(n - 2)}1)', (* x x)]"),
    ("metrics count", 10**12, "1,000,000,000,000", lambda n: f"method: metrics\nmatrix: [{n} 1; 2 3]"),
    ("cnn length", 10**9, "1,000,000,000", lambda n: f"method: cnn\nshape: [{n}, 5, 1]\nlayers: [{{filters: 1, size: 3}}]"),
    ("extend turning points", 28, "30", lambda n: format_fuzzy_query(f"{{triangle: [0.2, 1, {n}.2]}}", "'extend(A, sin(pi*x))'")),
    ("rbf activations", 3_162, "10,000,000", lambda n: f"method: rbf\ninputs: [{join_items('{} 1', n, '; ')}]\ncenters: [{join_items('{} 0', n, '; ')}]\nweights: [{'1 ' * n}]"),
    ("recognize grid", 64, "64", lambda n: f"method: recognize\nimage: sample\ngrid: {n}\ncharacters: '01'\nepochs: 1"),
    ("PDF rows", 2_495, "10,000", lambda n: f"{ADALINE}epochs: {n}", "--steps", "all", "-o", "q.pdf"),
    ("Moodle values", 53, "2,000", lambda n: f"{ADALINE}epochs: {n}", "--steps", "all", "-o", "q.xml"),
]  # fmt: skip

DATA_LIMITS = [
    define_problem_limit(
        "kmeans distances",
        100_000,
        "10,000,000",
        lambda _: "method: kmeans\ndata: data.csv\nk: 100\niterations: 1",
        data=lambda n: (n, 2),
    ),
    define_problem_limit(
        "anomaly pairs",
        100_000,
        "10,000,000,000",
        lambda _: "method: anomaly\ndata: data.csv\ndetector: knn\nk: 2",
        data=lambda n: (n, 3),
    ),
    define_problem_limit(
        "anomaly neighbors",
        20_000,
        "10,000,000",
        lambda _: "method: anomaly\ndata: data.csv\ndetector: knn\nk: 500",
        data=lambda n: (n, 3),
    ),
    define_problem_limit(
        "mcp input values",
        10_000,
        "100,000",
        lambda _: f"method: mcp\ndata: data.csv\nweights: {'1 ' * 10}\nthreshold: 500",
        data=lambda n: (n, 10),
    ),
    define_problem_limit(
        "fitness evaluations",
        200,
        "20,000,000",
        lambda n: (
            f"method: ga\nmaximize: ones\npopulation: {{size: 100000, length: 8}}\ngenerations: {n}"
        ),
    ),
]

COMMAND_LIMITS = [
    Limit(
        "TSPLIB coordinates",
        10**14,
        "1e14",
        lambda n: Invocation(
            ["solve", "cities.tsp"],
            {"cities.tsp": re.sub(r"\n1 \d+", f"\n1 {n}", format_cities(4))},
        ),
    ),
    Limit(
        "fll variables",
        1_000,
        "1,000",
        lambda n: Invocation(["convert", "system.fll"], {"system.fll": format_fll(n)}),
    ),
    Limit(
        "answer workbook cells",
        1_000_000,
        "1,000,000",
        lambda n: Invocation(
            ["check", "q.yaml", "work.xlsx"],
            {"q.yaml": HEBB, "work.xlsx": functools.partial(write_workbook, n)},
        ),
    ),
    Limit(
        "recommend cells",
        3_162,
        "10,000,000",
        lambda n: Invocation(
            ["recommend", "--set", "data=ratings.csv", "--set", "user=1", "--set", "item=2"],
            {"ratings.csv": "user,item,rating\n" + join_items("{0},{0},4\n", n, "")},
        ),
    ),
    define_problem_limit(
        "aco moves",
        10_000,
        "20,000,000",
        lambda n: (
            f"method: aco\ndistances: [0 2 5 4; 2 0 3 6; 5 3 0 1; 4 6 1 0]\nevaporation: 0.5\nants: 500\niterations: {n}"
        ),
    ),
    Limit(
        "continuation rows",
        1_004,
        "1,000",
        lambda n: build_check(f"steps: [{{row: {n}, bias: 1}}]"),
    ),
    Limit(
        "practice papers",
        1_000,
        "1000",
        lambda n: Invocation(
            ["practice", "adaline", "--count", n, "--seed", 1, "--format", "json", "-o", "quiz"], {}
        ),
    ),
    Limit(
        "practice questions",
        26,
        "26",
        lambda n: Invocation(["practice", *["adaline"] * n, "--seed", 1, "-o", "quiz"], {}),
    ),
    Limit(
        "practice steps",
        60,
        "60",
        lambda n: Invocation(
            ["practice", "--like", "q.yaml", "--seed", 1], {"q.yaml": f"{ADALINE}iterations: {n}"}
        ),
    ),
    Limit("exam questions", 26, "26", lambda n: build_exam(question_count=n)),
    Limit("exam points", 10_000, "10,000", lambda n: build_exam(points=n)),
    Limit("exam students", 10_000, "10,000", lambda n: build_exam(student_count=n), is_slow=True),
]

# Each item has the fields of a Limit, then the returned file's name and the function that writes it.
# One file over a limit is reported as unreadable, with status 0.
_RETURN_LIMITS = [
    ("return bytes", 2_000_000, "2 MB", 0, "s1.yaml", functools.partial(write_padded_file, ANSWERS)),
    ("return count", 50_000, "50,000", 2, "returns.zip", write_archive),
    ("return megabytes", 500, "500 MB", 2, "returns.zip", write_large_archive),
    ("return nested files", 5_000, "5,000", 0, "returns.zip", write_nested_archive),
    ("return workbook cells", 100_000, "100,000", 0, "s1.xlsx", write_workbook),
    ("return cell length", 2_000, "2,000", 0, "s1.xlsx", lambda n, path: write_workbook(6, path, " " * n)),
]  # fmt: skip

LIMITS = [
    *FILE_LIMITS,
    *(define_problem_limit(*arguments) for arguments in _PROBLEM_LIMITS),
    *DATA_LIMITS,
    *COMMAND_LIMITS,
    *(
        Limit(
            name,
            size,
            message,
            functools.partial(build_exam_check, file_name, write_file),
            refusal_status=status,
        )
        for name, size, message, status, file_name, write_file in _RETURN_LIMITS
    ),
]

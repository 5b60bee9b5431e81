"""For each method and dimension, a function from a scale to a problem. Scale 1 is exam-sized."""

import random

from tests.methods.recognize.page_images import generate_text, render_page

_rng = random.Random(0)


def _generate_matrix(count, width, levels=None):
    def sample_value():
        return _rng.choice(levels) if levels else round(_rng.uniform(-1, 1), 2)

    return [[sample_value() for _ in range(width)] for _ in range(count)]


def _build_alternating_signs(count):
    return [(-1) ** index for index in range(count)]


def _define_learning_scales(**keys):
    def build_problem(patterns=4, inputs=2, epochs=1):
        return {
            "inputs": _generate_matrix(patterns, inputs),
            "targets": _build_alternating_signs(patterns),
            "epochs": epochs,
            **keys,
        }

    return {
        "patterns": lambda scale: build_problem(patterns=4 * scale),
        "inputs": lambda scale: build_problem(inputs=2 * scale),
        "epochs": lambda scale: build_problem(epochs=2 * scale),
    }


def _define_competitive_scales(has_classes=False):
    def build_problem(patterns=4, inputs=3, units=2, epochs=1):
        keys = {
            "inputs": _generate_matrix(patterns, inputs),
            "weights": _generate_matrix(units, inputs),
            "epochs": epochs,
        }
        labels = {"targets": [1, 2] * (patterns // 2), "classes": [1, 2] * (units // 2)}
        return keys | {"rate": 0.3} | (labels if has_classes else {})

    return {
        "patterns": lambda scale: build_problem(patterns=4 * scale),
        "inputs": lambda scale: build_problem(inputs=3 * scale),
        "units": lambda scale: build_problem(units=2 * scale),
        "epochs": lambda scale: build_problem(epochs=2 * scale),
    }


def _generate_memberships(count):
    return [_rng.randint(0, 10) / 10 for _ in range(count)]


def _define_controller_scales(format_consequent, build_output=None):
    def build_problem(rules=3, points=1):
        terms = {f"t{n}": {"triangle": [n - 1, n, n + 1]} for n in range(rules)}
        variables = {"x": {"range": [0, rules - 1], "terms": terms}}
        if build_output:
            variables |= build_output(rules)
        input_points = [{"x": round(_rng.uniform(0, rules - 1), 2)} for _ in range(points)]
        return {
            "variables": variables,
            "rules": [f"if x is t{n} then {format_consequent(n)}" for n in range(rules)],
            "at": input_points,
        }

    return {
        "rules": lambda scale: build_problem(rules=3 * scale),
        "points": lambda scale: build_problem(points=2 * scale),
    }


def _define_output_variable(build_shape):
    return lambda rules: {
        "z": {"range": [0, rules + 2], "terms": {f"u{n}": build_shape(n) for n in range(rules)}}
    }


def _generate_bits(count):
    return "".join(_rng.choices("01", k=count))


def _build_ga_problem(size=4, length=6, generations=1):
    return {
        "population": {"size": size, "length": length},
        "maximize": "ones",
        "generations": generations,
    }


def _build_quartic_problem(variables, iterations):
    terms = " + ".join(f"x{n}^4 + {n}x{n}^2" for n in range(1, variables + 1))
    return {"minimize": terms, "start": [0.5] * variables, "iterations": iterations}


def _define_optimizer_scales(**keys):
    return {
        "variables": lambda scale: _build_quartic_problem(scale, 2) | keys,
        "iterations": lambda scale: _build_quartic_problem(2, 3 * scale) | keys,
    }


def _define_point_scales(build_keys):
    def build_problem(points=6, inputs=2):
        matrix = _generate_matrix(points, inputs)
        return {"inputs": matrix, **build_keys(matrix)}

    return {
        "points": lambda scale: build_problem(points=6 * scale),
        "inputs": lambda scale: build_problem(inputs=2 * scale),
    }


def _generate_labels(count):
    return ["a", "b", *_rng.choices("ab", k=count - 2)]


def _generate_probabilities(count):
    return [_rng.randint(1, 99) / 100 for _ in range(count)]


def _build_rating_problem(users=4, items=4):
    ratings = _generate_matrix(users, items, (1, 2, 3, 4, 5))
    ratings[0][:3] = ["?", 1, 5]
    return {"ratings": ratings, "user": 1, "item": 1, "k": 2}


def _build_swarm_problem(particles=3, iterations=2):
    return {
        "minimize": "x^2 + 3y^2 - xy",
        "positions": _generate_matrix(particles, 2),
        "iterations": iterations,
    }


def _build_colony_problem(cities=4, iterations=1):
    indices = range(cities)
    distances = [[(i != j) * (1 + (i * j + i + j) % 9) for j in indices] for i in indices]
    return {"distances": distances, "ants": 2, "evaporation": 0.5, "iterations": iterations}


SCALABLE_PROBLEMS = {
    "hebb": _define_learning_scales(),
    "perceptron": _define_learning_scales(),
    "adaline": _define_learning_scales(rate=0.001),
    "delta": _define_learning_scales(rate=0.1),
    "madaline": {
        name: build_scaled
        for name, build_scaled in _define_learning_scales(
            rate=0.1, weights=[[0.1, 0.2], [0.3, -0.1]]
        ).items()
        if name != "inputs"
    },
    "backprop": _define_learning_scales(rate=0.1, layers=[2, 1], activation="tanh")
    | {
        "units": lambda scale: {
            "gate": "XOR",
            "layers": [2 * scale, 1],
            "rate": 0.1,
            "activation": "tanh",
        }
    },
    "separable": {
        "patterns": lambda scale: {
            "inputs": _generate_matrix(4 * scale, 2),
            "targets": _build_alternating_signs(4 * scale),
        },
        "inputs": lambda scale: {
            "inputs": _generate_matrix(4, 2 * scale),
            "targets": _build_alternating_signs(4),
        },
    },
    "neuron": {
        "patterns": lambda scale: {
            "inputs": _generate_matrix(2 * scale, 2),
            "weights": [1, 2],
            "activation": "tanh",
        },
        "inputs": lambda scale: {
            "inputs": _generate_matrix(1, 3 * scale),
            "weights": _generate_matrix(1, 3 * scale),
            "activation": "tanh",
        },
    },
    "mcp": {
        "patterns": lambda scale: {"inputs": _generate_matrix(4 * scale, 3, (0, 1)), "threshold": 2}
    },
    "wta": _define_competitive_scales(),
    "som": _define_competitive_scales(),
    "lvq": _define_competitive_scales(has_classes=True),
    "cnn": {
        "rows": lambda scale: {
            "input": _generate_matrix(4 * scale, 4),
            "kernel": _generate_matrix(2, 2),
        },
        "filters": lambda scale: {
            "input": _generate_matrix(4, 4),
            "kernels": [_generate_matrix(2, 2) for _ in range(2 * scale)],
        },
    },
    "rnn": {
        "steps": lambda scale: {
            "inputs": _generate_matrix(3 * scale, 2),
            "input_weights": _generate_matrix(2, 2),
            "recurrent_weights": _generate_matrix(2, 2),
        }
    },
    "attention": {
        "keys": lambda scale: {
            "queries": _generate_matrix(2, 2),
            "keys": _generate_matrix(3 * scale, 2),
            "values": _generate_matrix(3 * scale, 2),
        }
    },
    "maxnet": {
        "units": lambda scale: {
            "activations": [n / (4 * scale) for n in range(4 * scale)],
            "epsilon": 0.2 / scale,
        }
    },
    "hopfield": {
        "units": lambda scale: {
            "inputs": _generate_matrix(2, 4 * scale, (1, -1)),
            "probe": _generate_matrix(1, 4 * scale, (1, -1))[0],
        }
    },
    "bam": {
        "units": lambda scale: {
            "inputs": _generate_matrix(2, 4 * scale, (1, -1)),
            "targets": _generate_matrix(2, 3, (1, -1)),
        }
    },
    "alpha-cut": {"elements": lambda scale: {"set": _generate_memberships(6 * scale)}},
    "defuzzify": {
        "elements": lambda scale: {"set": [1, *_generate_memberships(6 * scale)]},
        "sets": lambda scale: {
            "sets": [
                {"triangle": [n, n + 1, n + 3], "clip": 0.3 + n % 3 / 4} for n in range(2 * scale)
            ]
        },
    },
    "fuzzy": {
        "elements": lambda scale: {
            "sets": {"A": _generate_memberships(4 * scale), "B": _generate_memberships(4 * scale)},
            "find": ["A or not B"],
        },
        "rows": lambda scale: {
            "sets": {
                "R": [_generate_memberships(3) for _ in range(3 * scale)],
                "S": [_generate_memberships(3)] * 3,
            },
            "find": ["R o S"],
        },
    },
    "mamdani": _define_controller_scales(
        lambda n: f"z is u{n}", _define_output_variable(lambda n: {"triangle": [n, n + 1, n + 3]})
    ),
    "tsukamoto": _define_controller_scales(
        lambda n: f"z is u{n}", _define_output_variable(lambda n: {"rising": [n, n + 2]})
    ),
    "sugeno": _define_controller_scales(lambda n: f"z = {n} + 2x"),
    "anfis": _define_controller_scales(lambda n: f"z = {n} + 2x"),
    "recognize": {
        "lines": lambda scale: {"expected": generate_text(scale, line_count=scale), "epochs": 2}
    },
    "ga": {
        "population": lambda scale: _build_ga_problem(size=4 * scale),
        "genes": lambda scale: _build_ga_problem(length=6 * scale),
        "generations": lambda scale: _build_ga_problem(generations=2 * scale),
    },
    "selection": {"population": lambda scale: {"fitness": [1 + n % 7 for n in range(4 * scale)]}},
    "crossover": {
        "genes": lambda scale: {"parents": [_generate_bits(8 * scale), _generate_bits(8 * scale)]}
    },
    "mutation": {
        "genes": lambda scale: {"chromosome": _generate_bits(8 * scale), "probability": 0.1}
    },
    "schema": {
        "population": lambda scale: {
            "schemata": ["1****", "*01**"],
            "population": [_generate_bits(5) for _ in range(4 * scale)],
            "maximize": "x + 1",
        }
    },
    "descent": _define_optimizer_scales(step=0.001),
    "newton": _define_optimizer_scales(),
    "anneal": _define_optimizer_scales(temperature=10, cooling=0.99, spread=1),
    "art": {
        "patterns": lambda scale: {
            "inputs": [f"1{_generate_bits(4)}" for _ in range(4 * scale)],
            "vigilance": 0.5,
            "units": 16,
        }
    },
    "rbf": {
        "patterns": lambda scale: {
            "inputs": _generate_matrix(4 * scale, 2),
            "centers": _generate_matrix(2, 2),
            "targets": _build_alternating_signs(4 * scale),
        }
    },
    "softmax": {
        "patterns": lambda scale: {
            "logits": _generate_matrix(2 * scale, 3),
            "targets": [1, 3] * scale,
        }
    },
    "gan": {
        "patterns": lambda scale: {
            "real": _generate_probabilities(2 * scale),
            "fake": _generate_probabilities(2 * scale),
        }
    },
    "lif": {
        "steps": lambda scale: {
            "decay": 0.9,
            "current": _generate_probabilities(8 * scale),
            "threshold": 1,
        }
    },
    "stdp": {
        "spikes": lambda scale: {
            "pre": [20 * n for n in range(3 * scale)],
            "post": [20 * n + _rng.randint(1, 19) for n in range(3 * scale)],
            "a_plus": 0.1,
            "a_minus": 0.12,
            "tau": 20,
        }
    },
    "kmeans": _define_point_scales(lambda points: {"centers": points[:2]}),
    "fcm": _define_point_scales(lambda points: {"centers": points[:2], "iterations": 2}),
    "knn": _define_point_scales(
        lambda points: {"targets": _generate_labels(len(points)), "test": points[:2], "k": 3}
    ),
    "anomaly": _define_point_scales(lambda points: {"detector": "knn", "k": 2}),
    "metrics": {
        "patterns": lambda scale: {
            "actual": _generate_labels(8 * scale),
            "scores": _generate_probabilities(8 * scale),
            "positive": "a",
        }
    },
    "recommend": {
        "users": lambda scale: _build_rating_problem(users=4 * scale),
        "items": lambda scale: _build_rating_problem(items=4 * scale),
    },
    "pso": {
        "particles": lambda scale: _build_swarm_problem(particles=3 * scale),
        "iterations": lambda scale: _build_swarm_problem(iterations=2 * scale),
    },
    "aco": {
        "cities": lambda scale: _build_colony_problem(cities=2 + 2 * scale),
        "iterations": lambda scale: _build_colony_problem(iterations=scale),
    },
}


def build_scaled_problem(method, dimension, scale, output_directory):
    """Return the problem's keys. An image that it needs is written to `output_directory`."""
    problem = {"method": method, **SCALABLE_PROBLEMS[method][dimension](scale)}
    if method == "recognize":
        problem["image"] = str(output_directory / f"page-{scale}.png")
        render_page(problem["expected"]).save(problem["image"])
    return problem

"""The grades of a set at given points, for `A(350)` and for the key `at`."""

from collections.abc import Collection, Sequence

import numpy as np

from softcalc.errors import InputError, truncate_text
from softcalc.fuzzy.notation.expressions import Node
from softcalc.fuzzy.sets.cuts import FuzzySet
from softcalc.fuzzy.sets.discrete import DiscreteSet, Elements, Relation, parse_numeric_element
from softcalc.fuzzy.sets.formula_shapes import evaluate_grade
from softcalc.fuzzy.sets.operations import POINTWISE_OPERATIONS
from softcalc.fuzzy.sets.shapes import Shape
from softcalc.numeric.numbers import Value
from softcalc.parsing.normalize import suggest_alternative

POINTWISE_KINDS = (*POINTWISE_OPERATIONS, "power", "times")


def get_grade(fuzzy_set: Shape | DiscreteSet, point: str) -> Value:
    """Return the grade at `point`. Raise InputError for a word that is not an element."""
    x = parse_numeric_element(point)
    if isinstance(fuzzy_set, Shape):
        if x is None:
            raise InputError(f"is a shape, so `{truncate_text(point)}` must be a number.")
        return evaluate_grade(fuzzy_set, x)
    if x is not None and parse_numeric_element(fuzzy_set.elements[0]) is not None:
        return fuzzy_set.grades_by_element.get(point, fuzzy_set.default_grade)
    return fuzzy_set.grades[_find_label(point, fuzzy_set.elements)]


def _find_label(label: str, labels: Elements) -> int:
    if label not in labels:
        advice = suggest_alternative(label, labels)
        raise InputError(f"has no element `{truncate_text(label)}`. {advice}")
    return labels.index(label)


def compute_grades(fuzzy_set: FuzzySet, points: Elements) -> Value:
    """Return the grade at one point, or an array for several. A relation takes (row, column)."""
    if isinstance(fuzzy_set, Relation):
        if len(points) != 2:
            raise InputError(
                "is a grade of a relation, which needs a row and a column, as R(a, b)."
            )
        row, column = map(_find_label, points, (fuzzy_set.rows, fuzzy_set.columns))
        return fuzzy_set.grades[row, column]
    grades = sample_set(fuzzy_set, points).grades
    return grades[0] if len(points) == 1 else grades


def sample_set(fuzzy_set: Shape | DiscreteSet, points: Elements) -> DiscreteSet:
    """Return the discrete set of the grades at `points`."""
    return DiscreteSet(points, np.array([get_grade(fuzzy_set, x) for x in points], dtype=object))


def insert_sampling(tree: Node, points: Elements, sampled_names: Collection[str]) -> Node:
    """Rewrite a set-valued `tree` so that its pointwise operations work on grades at `points`.

    The results called `sampled_names` have been sampled already.
    """
    if tree.kind == "number":
        return tree
    if tree.kind == "name" and tree.value in sampled_names:
        return tree._replace(kind="sampled_name")
    if tree.kind in POINTWISE_KINDS:
        children = (insert_sampling(child, points, sampled_names) for child in tree.children)
        return tree._replace(children=tuple(children))
    # The text is the key of the recorded value, so it must differ from that of an operation.
    text = f"({tree.text})" if tree.children else tree.text
    return Node("sample", (tree, Node("points", (), "", points)), text)


def list_numeric_points(trees: Sequence[Node]) -> list[Value]:
    """Return the numbers at which `trees` ask for a grade."""
    leaves = [leaf for tree in trees for leaf in tree.iter_leaves() if leaf.kind == "points"]
    numbers = (parse_numeric_element(point) for leaf in leaves for point in leaf.value)
    return [x for x in numbers if x is not None]


def is_pointwise(tree: Node) -> bool:
    """Return whether the value of `tree` at a point depends only on grades at given points."""
    if tree.children and tree.kind not in (*POINTWISE_KINDS, "grade"):
        return False
    return all(map(is_pointwise, tree.children))

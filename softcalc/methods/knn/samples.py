"""Load the training and test points of `knn`, with their targets."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.document.inline import format_yaml_value
from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.knn.model import KnnProblem
from softcalc.numeric.numbers import Array, to_exact, to_floats
from softcalc.parsing.data.class_labels import merge_labels, normalize_label
from softcalc.parsing.data.dataset import Dataset, Selection, load_dataset
from softcalc.parsing.data.source import DataFile
from softcalc.parsing.data.table import DataTable
from softcalc.parsing.normalize import normalize_key
from softcalc.points.loading import PointSet, load_points, select_arithmetic
from softcalc.points.model import ParsedPoints

Target = str | Fraction | float


@immutable
class Samples:
    """Points and a target for each. Test points may have no targets."""

    points: PointSet
    targets: list[Target]


def load_samples(problem: KnnProblem, recorder: Recorder) -> tuple[Samples, Samples | None]:
    """Return the training and the test samples. The latter are None for leave-one-out."""
    points = load_points(problem, recorder)
    targets = _load_training_targets(problem, points, recorder)
    if problem.test is None:
        if points.dataset is None:
            raise InputError("is needed: give the points to predict, as [3 7].", "test")
        points = select_arithmetic(points, len(points.rows), recorder)
        return Samples(points, _convert_targets(problem, points, targets)), None
    if isinstance(problem.test, DataFile):
        test, test_targets = _read_test_file(problem, problem.test, points, recorder)
    else:
        test, test_targets = problem.test, _list_targets(problem.test_targets)
    test_count = len(test.to_rows("test", points.dimension))
    if test_targets:
        _validate_targets(problem, test_targets, test_count, "test_targets")
    points = select_arithmetic(points, test_count, recorder)
    training = Samples(points, _convert_targets(problem, points, targets))
    samples = Samples(PointSet(points.convert_points(test, "test"), test.names), test_targets)
    if test_targets and not problem.regression:
        samples = _match_classes(problem, samples, targets, recorder)
    return training, samples


def _list_targets(values: Array | list[str] | None) -> list[Target]:
    return [] if values is None else list(values)


def _list_dataset_targets(dataset: Dataset) -> list[Target]:
    if dataset.targets is None:
        return list(dataset.labels)
    values, indexes = np.unique(dataset.targets, return_inverse=True)
    # An int hashes much faster than a Fraction, and each vote hashes its class.
    numbers = [int(value) if value.is_integer() else to_exact(value) for value in values]
    return [numbers[index] for index in indexes.tolist()]


def _convert_targets(problem: KnnProblem, points: PointSet, targets: list[Target]) -> list[Target]:
    """Convert regression targets to the number type of the points."""
    if not problem.regression:
        return targets
    values = np.array(targets, dtype=object)
    return list(to_exact(values) if points.rows.dtype.hasobject else to_floats(values))


def _load_training_targets(
    problem: KnnProblem, points: PointSet, recorder: Recorder
) -> list[Target]:
    if points.dataset is not None:
        if len(points.dataset.target_columns) != 1:
            raise InputError("must name the one column to predict, as `target: last`.", "target")
        key, targets = "target", _list_dataset_targets(points.dataset)
    elif problem.targets is None:
        raise InputError("is needed: give a class for each point.", "targets")
    elif isinstance(problem.targets, list):
        labels, notes = merge_labels(problem.targets)
        key, targets = "targets", list(labels)
        for note in notes:
            recorder.add_note(note)
    else:
        key, targets = "targets", list(problem.targets)
    _validate_targets(problem, targets, len(points.rows), key)
    return targets


def _validate_targets(
    problem: KnnProblem, targets: list[Target], point_count: int, key: str
) -> None:
    if len(targets) != point_count:
        sizes = f"{format_count(len(targets), 'value')} for {format_count(point_count, 'point')}"
        raise InputError(f"has {sizes}.", key)
    if problem.regression and isinstance(targets[0], str):
        raise InputError("needs numbers as targets, but finds class names.", "regression")


def _read_test_file(
    problem: KnnProblem, file: DataFile, points: PointSet, recorder: Recorder
) -> tuple[ParsedPoints, list[Target]]:
    """Return the unscaled points of a test file, and their targets if it has that column."""
    training = points.dataset
    table = file.read_table(problem.header, training.table.header if training else ())
    selection = Selection(skip_missing=problem.missing == "skip")
    if training is not None:
        features, target = _match_columns(table, training)
        selection = selection._replace(features=features, target=target)
    dataset = load_dataset(table, selection)
    for note in dataset.notes:
        recorder.add_note(f"In `test`: {note}")
    return ParsedPoints(dataset.inputs), _list_dataset_targets(dataset)


def _match_columns(table: DataTable, training: Dataset) -> tuple[list[str], list[str]]:
    """Return references to the test table's feature columns, and to its target column if any."""
    header, features = training.table.header, training.feature_columns
    if table.has_header and training.table.has_header:
        for column in features:
            table.find_column(header[column], "test")
        target = header[training.target_columns[0]]
        has_target = normalize_key(target) in map(normalize_key, table.header)
        return [header[column] for column in features], [target] * has_target
    if len(table.header) == len(header):
        return [str(column + 1) for column in features], [str(training.target_columns[0] + 1)]
    if len(table.header) == len(features):
        return [str(sorted(features).index(column) + 1) for column in features], []
    raise InputError(
        f"has {format_count(len(table.header), 'column')}, but needs the data's {len(header)}, or "
        f"only its {format_count(len(features), 'input')}.",
        "test",
    )


def _match_classes(
    problem: KnnProblem, test: Samples, training_targets: list[Target], recorder: Recorder
) -> Samples:
    """Spell the test classes as the training data does, and drop those that `classes` excludes."""
    classes = {_normalize_class(target): target for target in set(training_targets)}
    spellings = {target: classes.get(_normalize_class(target)) for target in set(test.targets)}
    matches = [spellings[target] for target in test.targets]
    if None in spellings.values() and problem.classes:
        rows = test.points.rows[[match is not None for match in matches]]
        if not len(rows):
            raise InputError("has no point of the classes that `classes` keeps.", "test")
        recorder.add_note(f"`classes` keeps {len(rows):,} of the {len(matches):,} test points.")
        return Samples(PointSet(rows), [match for match in matches if match is not None])
    if None in spellings.values():
        recorder.add_note("A test point has a class that no training point has.")
    pairs = zip(test.targets, matches, strict=True)
    return replace(test, targets=[target if match is None else match for target, match in pairs])


def _normalize_class(target: Target) -> str:
    return normalize_label(format_yaml_value(target))

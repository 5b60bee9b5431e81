"""Two class labels of a data file, as the targets of one output unit."""

from typing import NamedTuple

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import truncate_text
from softcalc.numeric.numbers import Array
from softcalc.parsing.data.dataset import Dataset
from softcalc.parsing.data.keys import ClassDataKeys


class TwoClassTargets(NamedTuple):
    """The targets that a two-class method accepts unchanged: `levels`, and optionally names."""

    levels: tuple[int, ...]
    accepts_names: bool = False


def encode_two_classes(
    dataset: Dataset,
    keys: ClassDataKeys,
    recorder: Recorder,
    negative_target: int,
    accepted: TwoClassTargets | None,
) -> Array | None:
    """Return 1 for the positive class and `negative_target` for the other, or None if not needed.

    Two `classes` are always encoded. Otherwise two labels are encoded only if they are not
    `accepted`, and the one that sorts last is positive.
    """
    if keys.get_kept_classes():
        names = dataset.class_names
    elif accepted is None:
        return None
    elif dataset.labels:
        if accepted.accepts_names:
            return None
        names = sorted(dataset.class_names, key=str.casefold)
    else:
        return _encode_numbers(dataset.targets, keys, recorder, negative_target, accepted.levels)
    if len(names) != 2:
        return None
    _report_classes(names, keys, recorder, negative_target)
    return np.where(np.array(dataset.labels) == names[1], 1.0, negative_target)


def _encode_numbers(
    targets: Array | None,
    keys: ClassDataKeys,
    recorder: Recorder,
    negative_target: int,
    levels: tuple[int, ...],
) -> Array | None:
    if targets is None or targets.ndim > 1 or np.isin(targets, levels).all():
        return None
    values = np.unique(targets).tolist()
    if len(values) != 2:
        return None
    _report_classes(list(map(format_class_label, values)), keys, recorder, negative_target)
    return np.where(targets == values[1], 1.0, negative_target)


def _report_classes(
    names: list[str], keys: ClassDataKeys, recorder: Recorder, negative_target: int
) -> None:
    recorder.resolve_key(
        keys, "classes", names, meaning="the classes are {}, the positive one last"
    )
    negative, positive = map(truncate_text, names)
    recorder.add_note(
        f"Class {positive} is positive, with target 1; "
        f"class {negative} has target {negative_target}."
    )


def format_class_label(label: str | float) -> str:
    """Format a class name or a numeric label, the latter without a trailing `.0`."""
    return label if isinstance(label, str) else repr(label).removesuffix(".0")


def find_class_targets(targets: Array | None) -> list[float] | None:
    """Return the lower and the higher target, if one float column holds just two whole numbers."""
    if targets is None or targets.size != len(targets):
        return None
    # `np.unique` would sort the column and import `numpy.ma`.
    low, high = targets.item(targets.argmin()), targets.item(targets.argmax())
    is_whole = low == int(low) and high == int(high)
    if low < high and is_whole and ((targets == low) | (targets == high)).all():
        return [low, high]
    return None


def report_numeric_labels(targets: Array | None, keys: ClassDataKeys, recorder: Recorder) -> None:
    """Add a note if a data file's numeric targets look like two class labels."""
    if keys.data is None or targets is None or len(targets) < 3:
        return
    if class_targets := find_class_targets(targets):
        low, high = map(int, class_targets)
        if not -1 <= low < high <= 1:
            recorder.add_note(
                f"The targets {low} and {high} are used as numbers. If they are class labels, add "
                f"`classes: [{low}, {high}]`."
            )

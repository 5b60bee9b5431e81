"""The problem model of the perceptron."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from softcalc.neural.signs import SignKeys
from softcalc.neural.single_layer.layer import LayerKeys
from softcalc.numeric.numbers import ONE
from softcalc.parsing.models import Flag, Positive, define_choice, define_key
from softcalc.parsing.yaml_tree import RawValue


class PerceptronProblem(SignKeys, LayerKeys):
    """A layer of hard-limited units to train by the perceptron rule."""

    books: ClassVar[dict[str, dict[str, RawValue]]] = {
        "zurada": {"bias": "none", "activation": "sign"},
        "hagan": {"activation": "step"},
        "negnevitsky": {"bias": "none", "activation": "step"},
    }

    rate: Positive = define_key("The learning rate; also `alpha`, `eta` or `c`.", ONE)
    rule: Annotated[str | None, define_choice("target", "error")] = define_key(
        "target is rate·t·x on a mistake; error is rate·(t - y)·x."
    )
    restart: Flag = define_key(
        "Whether each update ends the epoch, so that training resumes at the first pattern.",
        False,
        unused_hint="It applies only to `update: online`.",
    )
    max_error: Positive | None = define_key("Stop after an epoch with fewer mistakes than this.")

    @classmethod
    def get_presets(cls, keys: Mapping[str, RawValue]) -> dict[str, RawValue]:
        """Return the `book`'s keys, with a binary gate where its `step` cannot output -1."""
        presets = super().get_presets(keys)
        if "gate" in keys and "activation" not in keys and presets.get("activation") == "step":
            presets["encoding"] = "binary"
        return presets

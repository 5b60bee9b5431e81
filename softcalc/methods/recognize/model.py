"""The problem model of character recognition."""

import string
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from softcalc.errors import InputError
from softcalc.methods.recognize.features import GridShape
from softcalc.methods.recognize.pipeline import DEFAULT_HIDDEN_UNITS, RecognizeState, run_pipeline
from softcalc.neural.activations import ActivationName
from softcalc.neural.multilayer.layers import Layers
from softcalc.neural.multilayer.model import MultilayerProblem
from softcalc.neural.units import Bias
from softcalc.numeric.numbers import ONE, ZERO
from softcalc.parsing.files import resolve_input_path
from softcalc.parsing.models import (
    FieldParser,
    NonNegative,
    Number,
    Positive,
    PositiveInteger,
    Problem,
    ProblemModel,
    Proportion,
    Text,
    define_choice,
    define_key,
)
from softcalc.parsing.notation import read_integers
from softcalc.parsing.yaml_tree import RawValue

SAMPLE_IMAGE = str(Path(__file__).with_name("sample.png"))
DEFAULT_CHARACTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + ".,-?!:"
MAX_GRID_SIZE = 64


def _parse_image_path(raw: RawValue) -> str:
    return SAMPLE_IMAGE if str(raw).strip().lower() == "sample" else resolve_input_path(raw)


def _parse_grid_shape(raw: RawValue) -> GridShape:
    if type(raw) is str:
        raw = raw.lower().replace("x", " ").replace("×", " ")
    sizes = read_integers(raw)
    if len(sizes) > 2 or not all(2 <= size <= MAX_GRID_SIZE for size in sizes):
        raise InputError(f"needs rows and columns from 2 to {MAX_GRID_SIZE}, as [12, 8] or 10.")
    return sizes[0], sizes[-1]


def _wrap_single_page(raw: RawValue) -> RawValue:
    return [raw] if isinstance(raw, dict) else raw


ImagePath = Annotated[str, FieldParser(_parse_image_path, {"type": "string"})]


class SamplePage(ProblemModel):
    """A training image and its transcription."""

    image: ImagePath = define_key("A PNG or JPEG of characters that do not touch.", ...)
    text: Text = define_key("What it says, line by line.", ...)


class RecognizeProblem(Problem):
    """An image, the training samples, and the classifier's `backprop` settings."""

    aliases: ClassVar[dict[str, str]] = MultilayerProblem.aliases

    image: ImagePath = define_key("The PNG or JPEG to read; `sample` is a bundled page.", ...)
    train: Annotated[list[SamplePage] | None, BeforeValidator(_wrap_single_page)] = define_key(
        "Sample pages to learn from, each {image, text}; without it, the bundled fonts."
    )
    characters: Text = define_key(
        "What to learn from the bundled fonts; ranges such as A-Z0-9 are expanded.",
        DEFAULT_CHARACTERS,
    )
    expected: Text | None = define_key("The true text, to measure the accuracy by.")
    grid: Annotated[GridShape, FieldParser(_parse_grid_shape)] = define_key(
        "Rows and columns of features.", (10, 10)
    )
    layers: Layers = define_key(
        f"The hidden layers ({DEFAULT_HIDDEN_UNITS} units), as in `backprop`; an output layer is "
        "added."
    )
    activation: ActivationName = define_key(
        "Of every layer that names none (relu in the hidden layers, logistic at the output)."
    )
    steepness: Positive = define_key("A sigmoid's λ.", ONE)
    rate: Positive = define_key("The learning rate; also `alpha`, `eta` or `c`.", Fraction(3, 10))
    momentum: Proportion = define_key(
        "The share of the last change that is added to the next.", ZERO
    )
    epochs: PositiveInteger = define_key("At most so many passes through the training patterns.", 4)
    iterations: PositiveInteger | None = define_key("At most so many patterns presented.")
    max_error: Positive | None = define_key("Stop after an epoch whose error is below this.")
    update: Annotated[str, define_choice("online", "batch")] = define_key(
        "When the weights change.", "online"
    )
    bias: Bias = define_key("The start bias of every unit (small and random), or `none`.")
    bias_input: Number = define_key("The constant that the bias multiplies.", ONE)
    bias_rate: NonNegative = define_key("The biases' own rate (`rate`); 0 freezes them.")
    factor: Positive = define_key("Multiplies every change.", ONE)

    @cached_property
    def pipeline_result(self) -> RecognizeState:
        """The result of `run_pipeline`, cached because marking replays the solver many times."""
        return run_pipeline(self)

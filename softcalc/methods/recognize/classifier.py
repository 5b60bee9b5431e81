"""The character classifier: a network that is trained on the samples by backpropagation."""

import math
import sys
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.core.step_selection import StepSelection
from softcalc.errors import InputError
from softcalc.immutable import immutable
from softcalc.methods.recognize.features import GridShape, augment_features, extract_features
from softcalc.methods.recognize.samples import Samples
from softcalc.neural.activations import get_activation
from softcalc.neural.multilayer.backpropagation import Network, build_network, train_network
from softcalc.neural.multilayer.layers import LayerSpec, compute_outputs
from softcalc.neural.multilayer.model import MultilayerProblem
from softcalc.neural.patterns.pattern_set import Patterns
from softcalc.neural.training import Training
from softcalc.numeric.numbers import Array

# Augmentation brings the training set up to this many patterns.
MIN_PATTERN_COUNT = 6_000
# The target of the other classes' outputs, above the activation's minimum. With 0 a sigmoid
# saturates, and then never learns a sample that it misclassifies.
OFF_TARGET_MARGIN = 0.03
# The last epoch divides the learning rate by this, or its last patterns would dominate.
FINAL_RATE_DIVISOR = 5
# An output unit starts near its minimum, which is its target for all classes but one.
INITIAL_OUTPUT_BIAS = "-3"

# The weights and the biases of each layer.
Parameters = list[tuple[Array, Array | None]]


@immutable
class Classifier:
    """A trained network. Its inputs are centred on the mean of `sample_features`."""

    grid_shape: GridShape
    classes: list[str]
    sample_features: Array
    problem: MultilayerProblem
    network: Network
    parameters: Parameters

    def predict_scores(self, features: Array) -> Array:
        """Return a score from 0 to 1 for each row of `features` and each class."""
        layers = self.network.layers
        inputs = features - self.sample_features.mean(axis=0)
        outputs = compute_outputs(inputs, layers, self.parameters, self.problem)
        min_output = layers[-1].activation.min_output or 0
        return np.clip((outputs - min_output) / (1 - min_output), 0, 1)


# Holds the latest classifier: the parts of a question, or a watched file, usually repeat it.
_cache: dict[Hashable, Classifier] = {}


def train_classifier(
    samples: Samples, grid_shape: GridShape, problem: MultilayerProblem
) -> Classifier:
    """Train on `samples` with the settings of `problem`, whose `layers` may omit the output layer.

    Raise InputError if the training diverges.
    """
    features = np.array([extract_features(glyph, grid_shape) for glyph in samples.glyphs])
    with np.printoptions(threshold=sys.maxsize):
        settings = repr(
            [(name, getattr(problem, name)) for name in sorted(problem.model_fields_set)]
        )
    cache_key = (features.tobytes(), tuple(samples.characters), grid_shape, settings)
    if cache_key not in _cache:
        _cache.clear()
        _cache[cache_key] = _fit_classifier(features, samples.characters, grid_shape, problem)
    return _cache[cache_key]


def _fit_classifier(
    features: Array, characters: list[str], grid_shape: GridShape, problem: MultilayerProblem
) -> Classifier:
    classes = sorted(set(characters))
    problem = problem.model_copy(update={"layers": _build_layer_specs(problem, len(classes))})
    recorder = _create_recorder(problem)
    rng = recorder.get_random_generator("samples")
    inputs, labels = _build_training_set(
        features, np.searchsorted(classes, characters), grid_shape, rng
    )
    output_activation = get_activation(problem.layers[-1].activation or problem.activation)
    off_target = (output_activation.min_output or 0) + OFF_TARGET_MARGIN
    targets = np.where(labels[:, None] == np.arange(len(classes)), 1.0, off_target)
    network = build_network(problem, recorder, Patterns(inputs - features.mean(axis=0), targets))
    epochs = problem.epochs
    if epochs is None or epochs == 1 or problem.iterations or problem.max_error:
        parameters = _train_epochs(problem, network, recorder, epochs)
    else:
        parameters = _train_epochs(problem, network, recorder, epochs - 1)
        final_network = _reduce_rate(network, parameters)
        parameters = _train_epochs(problem, final_network, _create_recorder(problem), 1)
        network.epoch_errors.extend(final_network.epoch_errors)
    return Classifier(grid_shape, classes, features, problem, network, parameters)


def _create_recorder(problem: MultilayerProblem) -> Recorder:
    """Return a recorder that works in floats and keeps no step."""
    recorder = Recorder(problem, StepSelection((), 0, 0))
    recorder.switch_to_floats()
    return recorder


def _train_epochs(
    problem: MultilayerProblem, network: Network, recorder: Recorder, epochs: int | None
) -> Parameters:
    training = Training(problem.model_copy(update={"epochs": epochs}), recorder, network.patterns)
    parameters = train_network(problem, network, training)
    if parameters is None:
        raise InputError("is so large that the training diverges. Use a smaller one.", "rate")
    return parameters


def _reduce_rate(network: Network, parameters: Parameters) -> Network:
    """Return a copy that resumes from `parameters` at the final rate, with no `epoch_errors`."""
    pairs = zip(network.layers, parameters, strict=True)
    layers = [replace(layer, weights=weights, bias=bias) for layer, (weights, bias) in pairs]
    rates = replace(network.rates, factor=network.rates.factor / FINAL_RATE_DIVISOR)
    return replace(network, layers=layers, rates=rates, epoch_errors=[])


def _build_layer_specs(problem: MultilayerProblem, class_count: int) -> list[LayerSpec]:
    """Return the stated layers with this method's defaults, and an output layer if it is absent."""
    *hidden_layers, output_layer = problem.layers
    if output_layer.weights is None and (output_layer.units != class_count or not hidden_layers):
        hidden_layers.append(output_layer)
        output_layer = LayerSpec.parse_tree({"units": str(class_count)})
    return [
        *(_apply_defaults(problem, layer, activation="relu") for layer in hidden_layers),
        _apply_defaults(problem, output_layer, activation="logistic", bias=INITIAL_OUTPUT_BIAS),
    ]


def _apply_defaults(problem: MultilayerProblem, layer: LayerSpec, **defaults: str) -> LayerSpec:
    """Return `layer` with each of the `defaults` that neither it nor `problem` states."""
    default_layer = LayerSpec.parse_tree(defaults)
    names = [name for name in defaults if not (problem.is_stated(name) or layer.is_stated(name))]
    return layer.model_copy(update={name: getattr(default_layer, name) for name in names})


def _build_training_set(
    features: Array, labels: Array, grid_shape: GridShape, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return the shuffled features and labels, with augmented copies that balance the classes."""
    class_indexes = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    class_size = math.ceil(MIN_PATTERN_COUNT / len(class_indexes))
    source_indexes = np.concatenate(
        [np.resize(indexes, max(class_size - len(indexes), 1)) for indexes in class_indexes]
    )
    order = rng.permutation(len(features) + len(source_indexes))
    inputs = np.vstack([features, augment_features(features[source_indexes], grid_shape, rng)])
    return inputs[order], np.append(labels, labels[source_indexes])[order]

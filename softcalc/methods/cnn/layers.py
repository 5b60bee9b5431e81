"""The layers of a `cnn` problem, with their defaults resolved and their shapes validated."""

import math

import numpy as np

from softcalc.core.recorder import Recorder
from softcalc.errors import InputError, format_count, prefix_error_key
from softcalc.immutable import immutable
from softcalc.limits import MAX_DATA_CELLS
from softcalc.methods.cnn.equations import Axis, Window, compute_window_shape
from softcalc.methods.cnn.model import CnnProblem, DenseKeys, LayerKeys
from softcalc.methods.cnn.signals import Signal
from softcalc.neural.deep.arrays import format_shape, validate_size
from softcalc.neural.units import broadcast_bias, record_layout_assumption, to_weight_rows
from softcalc.numeric.numbers import Array
from softcalc.parsing.formulas.parser import Formula

# The limit on the cells of all the windows of one layer.
MAX_WINDOW_CELLS = 50_000_000
_KIND_KEYS = ("kernel", "kernels", "filters", "pool", "dense")


@immutable
class Layer:
    """A layer, with the descriptions of its input and its output.

    kind:    `convolution`, `dense`, or the value of `pool`.
    weights: kernels as (filter, channel, row, column), or a row per unit; None for sizes alone.
    bias:    one value or one per filter or unit; None if the layer has no bias.
    """

    kind: str
    input: Signal
    output: Signal
    window: Window | None = None
    weights: Array | None = None
    bias: Array | None = None
    activation: str | Formula = "linear"
    is_flipped: bool = False

    @property
    def operation_count(self) -> int:
        """About how many arithmetic operations the layer's output takes."""
        if not self.output.has_values:
            return 0
        if self.weights is not None:
            return self.output.size * self.weights[0].size
        assert self.window is not None
        return self.output.size * self.window.rows.size * self.window.columns.size


def build_layers(problem: CnnProblem, signal: Signal, recorder: Recorder) -> list[Layer]:
    """Build each layer on the output of the one before. Raise InputError if one does not fit."""
    if problem.layers is None:
        return [_LayerBuilder(problem, problem, signal, recorder).build_layer()]
    for name in _KIND_KEYS:
        problem.mark_unused(name, "Beside `layers`, make it one of them.")
    layers = []
    for index, keys in enumerate(problem.layers):
        with prefix_error_key("layers", index):
            builder = _LayerBuilder(problem, keys, signal, recorder)
            layers.append(builder.build_layer())
        signal = layers[-1].output
    return layers


@immutable
class _LayerBuilder:
    """Builds the layer that `keys` describes, on an input described by `signal`."""

    problem: CnnProblem
    keys: LayerKeys
    signal: Signal
    recorder: Recorder

    def build_layer(self) -> Layer:
        """Return the layer of the one kind that `keys` names."""
        names = [name for name in _KIND_KEYS if self.keys.is_stated(name)]
        if not names:
            raise InputError("needs a layer: `kernel`, `kernels`, `filters`, `pool` or `dense`.")
        if len(names) > 1:
            message = f"cannot be in one layer with `{names[0]}`. Keep one, or list `layers`."
            raise InputError(message, names[1])
        if self.keys.dense is not None:
            return self._build_dense(self.keys.dense)
        if len(self.signal.shape) == 1:
            raise InputError("cannot follow a `dense` layer, whose output is not a map.", names[0])
        if self.keys.pool is not None:
            return self._build_pooling(self.keys.pool)
        return self._build_convolution(names[0])

    def _get_shared_keys(self, name: str) -> LayerKeys:
        """Return the layer's keys if they state `name`, and otherwise the problem's."""
        return self.keys if self.keys.is_stated(name) else self.problem

    def _resolve_bias(self, count: int) -> Array | None:
        """Return the bias of a layer of `count` filters or units."""
        keys: LayerKeys | DenseKeys = self._get_shared_keys("bias")
        key = "bias"
        if self.keys.dense is not None and self.keys.dense.is_stated("bias"):
            keys, key = self.keys.dense, "dense.bias"
        meaning = "each filter or unit has a bias, which counts as a parameter"
        self.recorder.resolve_key(keys, "bias", 0, meaning)
        if keys.bias is not None and len(keys.bias) > 1:
            return broadcast_bias(keys.bias, count, key)
        return keys.bias

    def _resolve_activation(self) -> str | Formula:
        name = self._get_shared_keys("activation").activation or "linear"
        if name == "softmax" and self.keys.dense is None:
            raise InputError("is `softmax`, which applies only to a `dense` layer.", "activation")
        return name

    def _build_dense(self, dense: DenseKeys) -> Layer:
        weights = dense.weights
        if weights is not None:
            record_layout_assumption(self.problem, self.recorder)
            key = ("dense", "weights")
            weights = to_weight_rows(weights, self.problem.layout, self.signal.size, key)
            unit_count = len(weights)
        elif dense.units is not None:
            unit_count = dense.units
        else:
            raise InputError("needs its `weights`, or a number of `units`.", "dense")
        bias = self._resolve_bias(unit_count)
        output = Signal((unit_count,), self.signal.has_values and weights is not None)
        return Layer("dense", self.signal, output, None, weights, bias, self._resolve_activation())

    def _build_pooling(self, kind: str) -> Layer:
        height, width, channel_count = self.signal.shape
        if kind == "global-average":
            window = Window(Axis(height), Axis(width), self.signal.is_vector)
        else:
            stated_size = self._resolve_setting("size", [2])
            size = self._expand_lengths("size", stated_size)
            window = self._build_window(size, "size", default_stride=stated_size)
            window = window._replace(rounds_up=self.keys.rounding == "ceil")
            self._validate_pooling(window)
        output = self._build_output(window, channel_count, self.signal.has_values, "pool")
        return Layer(kind, self.signal, output, window)

    def _validate_pooling(self, window: Window) -> None:
        for length, axis in zip(self.signal.shape, window.axes, strict=False):
            if (padding := axis.padding - axis.leading_padding) >= axis.size:
                message = f"is {padding}, but must be less than the pool's size, {axis.size}."
                raise InputError(message, "padding")
            has_remainder = (length + axis.padding - axis.size) % axis.stride
            if has_remainder and self.keys is self.problem:
                meaning = "an incomplete last window is dropped"
                self.recorder.resolve_key(self.keys, "rounding", meaning=meaning)

    def _build_convolution(self, key: str) -> Layer:
        kernels = None
        if self.keys.filters is None:
            kernels = self._read_kernels(key)
            filter_count, size = len(kernels), list(kernels.shape[2:])
        elif self.keys.size is None:
            raise InputError("is needed beside `filters`, as `size: 3`.", "size")
        else:
            filter_count, key = self.keys.filters, "size"
            size = self._expand_lengths("size", self.keys.size)
        window = self._build_window(size, key, default_stride=[1])
        has_values = self.signal.has_values and kernels is not None
        output = self._build_output(window, filter_count, has_values, key)
        is_flipped = has_values and self.recorder.resolve_key(
            self._get_shared_keys("flip"),
            "flip",
            meaning="the kernel is not flipped, as in deep-learning libraries",
        )
        bias, activation = self._resolve_bias(filter_count), self._resolve_activation()
        return Layer(
            "convolution", self.signal, output, window, kernels, bias, activation, is_flipped
        )

    def _read_kernels(self, key: str) -> Array:
        """Return the kernels under `key` with the axes (filter, channel, row, column)."""
        stated = getattr(self.keys, key)
        kernels = stated if key == "kernels" else stated[None]
        if self.signal.is_vector:
            kernels = np.atleast_2d(kernels)[..., None, :]
        elif key == "kernel" and stated.ndim == 1:
            kernels = kernels[None]
        if kernels.ndim == 3:
            kernels = kernels[:, None]
        if kernels.ndim != 4:
            item = "vector" if self.signal.is_vector else "matrix"
            raise InputError(
                f"is {format_shape(stated.shape)}, which does not fit an input of "
                f"{format_shape(self.signal.shape)}. `kernel` is a {item} for each channel, and "
                "`kernels` is a list of such filters.",
                key,
            )
        if kernels.shape[1] != self.signal.shape[2]:
            raise InputError(
                f"has {format_count(kernels.shape[1], 'channel')}, but its input has "
                f"{self.signal.shape[2]}. Give each filter a kernel for each input channel, and "
                "list several filters under `kernels`.",
                key,
            )
        return kernels

    def _resolve_setting(self, name: str, default: list[int]) -> list[int]:
        """Return the layer's lengths `name`. Only a single layer's default is listed as assumed."""
        if self.keys is self.problem:
            value = default[0] if len(default) == 1 else default
            self.recorder.resolve_key(self.keys, name, value, f"{name} {{}}", is_neutral=True)
        return getattr(self.keys, name) or default

    def _expand_lengths(self, name: str, lengths: list[int], vector_height: int = 1) -> list[int]:
        """Return [height, width] from one number or two. A vector has only a width."""
        if not self.signal.is_vector:
            return [lengths[0], lengths[-1]]
        if len(lengths) > 1:
            raise InputError("has 2 numbers, but the input is a vector, so it takes 1.", name)
        return [vector_height, lengths[0]]

    def _build_window(self, size: list[int], size_key: str, default_stride: list[int]) -> Window:
        stride = self._expand_lengths("stride", self._resolve_setting("stride", default_stride))
        lengths = self.signal.shape[:2]
        if isinstance(self.keys.padding, str):
            totals = [
                _compute_named_padding(self.keys.padding, *axis)
                for axis in zip(lengths, size, stride, strict=True)
            ]
        else:
            padding = self._resolve_setting("padding", [0])
            totals = [2 * side for side in self._expand_lengths("padding", padding, 0)]
        padded = [length + total for length, total in zip(lengths, totals, strict=True)]
        if size[0] > padded[0] or size[1] > padded[1]:
            raise InputError(
                f"is {format_shape(size)}, but the padded input is only {format_shape(padded)}. "
                "Use a smaller window or more `padding`.",
                size_key,
            )
        rows, columns = map(Axis, size, stride, totals)
        return Window(rows, columns, self.signal.is_vector)

    def _build_output(
        self, window: Window, channel_count: int, has_values: bool, key: str
    ) -> Signal:
        """Describe the window's output. Raise InputError if computing it would exceed a limit."""
        shape = compute_window_shape(self.signal.shape, window, channel_count)
        output = Signal(tuple(shape), has_values, window.is_vector)
        if has_values:
            height, width, input_channels = self.signal.shape
            padded_area = (height + window.rows.padding) * (width + window.columns.padding)
            validate_size(padded_area * input_channels, MAX_DATA_CELLS, "padded cells", key)
            validate_size(output.size, MAX_DATA_CELLS, "output cells", key)
            window_volume = window.rows.size * window.columns.size * input_channels
            window_cells = math.prod(shape[:2]) * window_volume
            validate_size(window_cells, MAX_WINDOW_CELLS, "window cells", key)
        return output


def _compute_named_padding(name: str, length: int, size: int, stride: int) -> int:
    """Return the total padding of one axis. `same` gives ceil(length / stride) outputs."""
    if name == "same":
        return max(0, (length - 1) // stride * stride + size - length)
    return 2 * (size - 1) if name == "full" else 0

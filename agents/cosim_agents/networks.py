"""ReLU networks in one flat buffer, with the backward pass written out.

At these sizes, autograd's bookkeeping and torch's cost for each call exceed the arithmetic. The
tests compare every gradient in this package with autograd's.
"""

import copy
import itertools
import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import torch

from cosim_agents import kernels, layers
from cosim_agents.arrays import Array, Arrays
from cosim_agents.lanes import LANES

Initialisation = Literal["uniform", "truncated-normal"]


class Parameters:
    """A flat vector of trainable values, with its gradients and Adam's state."""

    def __init__(self, values: Array) -> None:
        self.values = np.array(values, np.float32)
        self.gradients = np.zeros_like(self.values)
        self._moments = np.zeros((2, len(values)), np.float32)
        self._steps = np.zeros((), np.float32)

    def clone(self) -> Self:
        """Return a copy with the same parameter values and a new optimiser state."""
        twin = copy.copy(self)
        Parameters.__init__(twin, self.values)
        return twin

    def gradient_step(self, learning_rate: float, max_norm: float | None = None) -> None:
        """Take one Adam step with the current `gradients`, cut to the L2 norm `max_norm`."""
        if max_norm:
            self.gradients /= max(float(np.linalg.norm(self.gradients)) / max_norm, 1)
        self._steps[()] = steps = int(self._steps) + 1
        kernels.adam(self.values, self.gradients, self._moments, steps, float(learning_rate))

    def follow(self, leader: Any, rate: float) -> None:
        """Move the values toward the leader's by the fraction `rate` (Polyak averaging)."""
        kernels.move_toward(self.values, leader.values, float(rate))

    def state(self) -> Arrays:
        """Return the values and Adam's state by name, for a checkpoint."""
        return {"values": self.values, "moments": self._moments, "steps": self._steps}

    def restore(self, state: Arrays) -> None:
        """Load all or some of a `state`."""
        for name, array in state.items():
            self.state()[name][...] = array


class _Scratch(NamedTuple):
    units: Array
    upstream: Array
    products: list[tuple[Array, Array, Array]]  # for each layer: two factors, and its gradients
    output_shape: tuple[int, int, int]


class Mlp(Parameters):
    """`members` multilayer perceptrons of one shape, computed together, such as twin critics."""

    def __init__(self, sizes: Sequence[int], members: int) -> None:
        self._shapes = [
            shape
            for inputs, outputs in itertools.pairwise(sizes)
            for shape in ((members, outputs, inputs), (members, outputs, 1))
        ]
        self._members, table, first_weight, first_unit = members, [], 0, 0
        for layer, (inputs, outputs) in enumerate(itertools.pairwise(sizes)):
            first_output = first_unit + inputs * (members if layer else 1)
            table.append([inputs, outputs, first_weight, first_unit, first_output])
            first_weight, first_unit = first_weight + members * outputs * (inputs + 1), first_output
        self._table = np.array(table)
        super().__init__(np.zeros(sum(map(math.prod, self._shapes))))
        self._make_views()

    def _make_views(self) -> None:
        self.layers = self.split(self.values)
        self._scratches: dict[int, _Scratch] = {}  # by the size of the batch

    def split(self, flat: Any) -> list[tuple[Any, Any]]:
        """Return views of each layer's weights [member, output, input] and biases in a vector."""
        ends = itertools.accumulate(map(math.prod, self._shapes))
        views = [
            flat[end - math.prod(shape) : end].reshape(shape)
            for end, shape in zip(ends, self._shapes, strict=True)
        ]
        return list(zip(views[::2], views[1::2], strict=True))

    def initialise(self, scheme: Initialisation, generator: torch.Generator) -> Self:
        """Draw the weights at the scale 1 / sqrt(layer inputs), set the biases, and return self."""
        for weight, bias in self.split(torch.from_numpy(self.values)):
            spread = weight.shape[-1] ** -0.5
            if scheme == "uniform":  # as torch.nn.Linear
                weight.uniform_(-spread, spread, generator=generator)
                bias.uniform_(-spread, spread, generator=generator)
            else:
                torch.nn.init.trunc_normal_(weight, generator=generator).mul_(spread)
                bias.fill_(0.001)
        return self

    def clone(self) -> Self:
        """Return a copy with the same parameter values and a new optimiser state."""
        twin = super().clone()
        twin._make_views()
        return twin

    def __call__(self, inputs: Array) -> Array:
        """Run the forward pass, from [feature, batch] to [member, output, batch]."""
        if (batch := inputs.shape[1]) not in self._scratches:
            self._scratches[batch] = self._make_scratch(batch)
        self._scratch = scratch = self._scratches[batch]
        outputs = np.empty(scratch.output_shape, np.float32)
        inputs = np.ascontiguousarray(inputs, np.float32)
        layers.forward(self.values, self._table, inputs, scratch.units, outputs)
        return outputs

    def _make_scratch(self, batch: int) -> _Scratch:
        _, outputs, _, _, first_output = self._table[-1].tolist()
        # Rows that are an odd number of vectors apart spread evenly over the processor's cache.
        shape = 2, first_output + self._members * outputs, (math.ceil(batch / LANES) | 1) * LANES
        spare = np.zeros(math.prod(shape) + LANES, np.float32)
        first = -spare.ctypes.data // 4 % LANES  # a vector across two cache lines loads slowly
        units, upstream = spare[first : first + math.prod(shape)].reshape(shape)
        products = [
            (
                upstream[above : above + self._members * height, :batch].reshape(-1, height, batch),
                units[below:above, :batch].reshape(-1, depth, batch).mT,
                at_weights,
            )
            for (depth, height, _, below, above), (at_weights, _) in zip(
                self._table, self.split(self.gradients), strict=True
            )
        ]
        return _Scratch(units, upstream, products, (self._members, outputs, batch))

    def backward(self, output_gradients: Array) -> None:
        """Set `gradients` from the loss's gradient at the outputs of the last call."""
        _, upstream, products, (members, _, batch) = self._backpropagate(output_gradients)
        layers.sum_biases(self._table, members, upstream, batch, self.gradients)
        for product in products:
            np.matmul(*product)

    def input_gradients(self, output_gradients: Array, first_input: int) -> Array:
        """Backpropagate to the last call's inputs from `first_input` on, as [input, batch].

        `output_gradients` is [member, output, batch]. The result is summed over the members.
        """
        at_first_layer = self._backpropagate(output_gradients).products[0][0]
        by_unit = at_first_layer.reshape(-1, at_first_layer.shape[-1])
        return np.asarray(self.layers[0][0].reshape(len(by_unit), -1)[:, first_input:].T @ by_unit)

    def _backpropagate(self, output_gradients: Array) -> _Scratch:
        scratch = self._scratch
        at_outputs = np.ascontiguousarray(output_gradients, np.float32)
        assert at_outputs.shape == scratch.output_shape, "the kernel checks no index"
        layers.backward(self.values, self._table, at_outputs, scratch.units, scratch.upstream)
        return scratch

    def _first_member(self, name: str) -> Arrays:
        return {
            f"{name}.{layer}.{kind}": view
            for layer, (weight, bias) in enumerate(self.layers)
            for kind, view in (("weight", weight[0].T), ("bias", bias[0, :, 0]))
        }

    def export(self, name: str) -> Arrays:
        """Return the first member's weights and biases, in the layout of `Policy`."""
        return {key: view.copy() for key, view in self._first_member(name).items()}

    def take_over(self, name: str, arrays: Arrays) -> None:
        """Load what `export` gave."""
        for key, view in self._first_member(name).items():
            view[...] = arrays[key]

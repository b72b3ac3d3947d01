"""ReLU networks in one flat buffer, with the backward pass written out.

At these sizes autograd's bookkeeping and per-tensor optimiser calls cost more than the arithmetic.
The tests compare every gradient in this package with autograd's.
"""

import copy
import itertools
from collections.abc import Sequence
from typing import Literal, Self

import torch
from torch import Tensor

from cosim_agents.policy import Arrays

Initialisation = Literal["uniform", "truncated-normal"]


class Parameters:
    """A flat vector of trainable values, with its gradients and Adam's state."""

    def __init__(self, values: Tensor) -> None:
        self.values = values
        self.gradients = torch.zeros_like(values)
        self._moments = torch.zeros((2, len(values)), device=values.device)
        self._steps = torch.zeros((), device=values.device)

    def clone(self) -> Self:
        """Return a copy with the same parameter values and a new optimiser state."""
        twin = copy.copy(self)
        Parameters.__init__(twin, self.values.clone())
        return twin

    def gradient_step(self, learning_rate: float) -> None:
        """Take one Adam step with the current `gradients`."""
        # The kernel behind torch.optim.Adam(fused=True), whose wrapper would double the time.
        first, second = self._moments
        torch._fused_adam_(
            [self.values], [self.gradients], [first], [second], [], [self._steps.add_(1)],
            lr=learning_rate, beta1=0.9, beta2=0.999, eps=1e-8,
            weight_decay=0, amsgrad=False, maximize=False,
        )  # fmt: skip

    def follow(self, leader: Parameters, rate: float) -> None:
        """Move the values toward the leader's by the fraction `rate` (Polyak averaging)."""
        self.values.lerp_(leader.values, rate)

    def tensors(self) -> dict[str, Tensor]:
        """Return the values and Adam's state by name, for a checkpoint."""
        return {"values": self.values, "moments": self._moments, "steps": self._steps}


class Mlp(Parameters):
    """`members` multilayer perceptrons of one shape, computed together, such as twin critics."""

    def __init__(self, sizes: Sequence[int], members: int, device: torch.device) -> None:
        self._shapes = [
            shape
            for inputs, outputs in itertools.pairwise(sizes)
            for shape in ((members, outputs, inputs), (members, outputs, 1))
        ]
        self.members = members
        super().__init__(torch.zeros(sum(a * b * c for a, b, c in self._shapes), device=device))
        self._make_views()

    def _make_views(self) -> None:
        self.layers = self._split(self.values)
        self._layer_gradients = self._split(self.gradients)
        self._transposed = [weight.mT for weight, _ in self.layers]
        self._inputs: list[Tensor] = []

    def _split(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        parts = flat.split_with_sizes([a * b * c for a, b, c in self._shapes])
        views = [part.view(shape) for part, shape in zip(parts, self._shapes, strict=True)]
        return list(zip(views[::2], views[1::2], strict=True))

    def initialise(self, scheme: Initialisation, generator: torch.Generator) -> Self:
        """Draw the weights at the scale 1 / sqrt(layer inputs), set the biases, and return self."""
        for weight, bias in self.layers:
            spread = weight.shape[-1] ** -0.5
            drawn = torch.empty(weight.shape)
            if scheme == "uniform":  # as torch.nn.Linear
                weight.copy_(drawn.uniform_(-spread, spread, generator=generator))
                bias.copy_(torch.empty(bias.shape).uniform_(-spread, spread, generator=generator))
            else:
                weight.copy_(spread * torch.nn.init.trunc_normal_(drawn, generator=generator))
                bias.fill_(0.001)
        return self

    def clone(self) -> Self:
        """Return a copy with the same parameter values and a new optimiser state."""
        twin = super().clone()
        twin._make_views()
        return twin

    def __call__(self, inputs: Tensor) -> Tensor:
        """Run the forward pass, from [feature, batch] to [member, output, batch].

        With the batch last, the narrow last layer multiplies several times as fast.
        """
        values = inputs.expand(self.members, -1, -1)
        self._inputs = []
        for layer, (weight, bias) in enumerate(self.layers):
            self._inputs.append(values.relu_() if layer else values)
            values = torch.baddbmm(bias, weight, values)
        return values

    def backward(self, output_gradients: Tensor) -> None:
        """Set `gradients` from the loss's gradient at the outputs of the last call."""
        upstream = output_gradients
        for layer in reversed(range(len(self.layers))):
            weight_gradients, bias_gradients = self._layer_gradients[layer]
            torch.bmm(upstream, self._inputs[layer].mT, out=weight_gradients)
            torch.sum(upstream, dim=2, keepdim=True, out=bias_gradients)
            if layer:
                upstream = self._through(layer, upstream)

    def input_gradients(self, output_gradients: Tensor, first_input: int) -> Tensor:
        """Backpropagate to the last call's inputs from `first_input` on, as [input, batch].

        `output_gradients` is [member, output, batch]. The result is summed over the members.
        """
        upstream = output_gradients
        for layer in range(len(self.layers) - 1, 0, -1):
            upstream = self._through(layer, upstream)
        return torch.bmm(self.layers[0][0][..., first_input:].mT, upstream).sum(dim=0)

    def _through(self, layer: int, upstream: Tensor) -> Tensor:
        at_relu = torch.bmm(self._transposed[layer], upstream)
        masked: Tensor = torch.ops.aten.threshold_backward.default(at_relu, self._inputs[layer], 0)
        return masked

    def export(self, name: str) -> Arrays:
        """Return the first member's weights and biases, in the layout of `Policy`."""
        return {
            f"{name}.{layer}.{kind}": tensor.cpu().numpy().copy()
            for layer, (weight, bias) in enumerate(self.layers)
            for kind, tensor in (("weight", weight[0].T), ("bias", bias[0, :, 0]))
        }

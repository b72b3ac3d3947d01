"""Networks in torch, with gradients from autograd: a user's own, and ours on a GPU.

They have the methods of `Mlp`. Their parameters stay on the device, and only the inputs, the
outputs and their gradients cross to NumPy, where the losses are.
"""

import copy
import functools
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from cosim_agents.arrays import Array, Arrays
from cosim_agents.networks import Mlp


class AutogradNetwork(ABC):
    """A function of inputs and of one flat tensor of values, which Adam trains."""

    def __init__(self, values: Tensor) -> None:
        self.values, self.gradients = values, torch.zeros_like(values)
        self._moments, self._steps = values.new_zeros((2, len(values))), values.new_zeros(())

    @abstractmethod
    def _run(self, values: Tensor, inputs: Tensor) -> Tensor:
        """From inputs [feature, batch] to [member, output, batch]."""

    @abstractmethod
    def export(self, name: str) -> Arrays:
        """Return the first member, in the layout of `Policy`."""

    @abstractmethod
    def take_over(self, name: str, arrays: Arrays) -> None:
        """Load what `export` gave."""

    def __call__(self, inputs: Array) -> Array:
        self._inputs = self._on_device(inputs).requires_grad_()
        self._tracked = self.values.detach().requires_grad_()
        self._outputs = self._run(self._tracked, self._inputs)
        return self._outputs.numpy(force=True).copy()

    def backward(self, output_gradients: Array) -> None:
        """Set `gradients` from the loss's gradient at the last outputs [member, output, batch]."""
        self.gradients = self._gradient(output_gradients, self._tracked)

    def input_gradients(self, output_gradients: Array, first_input: int) -> Array:
        """Backpropagate to the last call's inputs from `first_input` on, as [input, batch]."""
        return self._gradient(output_gradients, self._inputs)[first_input:].numpy(force=True)

    def _gradient(self, output_gradients: Array, at: Tensor) -> Tensor:
        return torch.autograd.grad(self._outputs, at, self._on_device(output_gradients))[0]

    def _on_device(self, array: Array) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.values.device)

    def clone(self) -> Self:
        """Return a copy with the same parameter values and a new optimiser state."""
        twin = copy.copy(self)
        AutogradNetwork.__init__(twin, self.values.clone())
        return twin

    def gradient_step(self, learning_rate: float, max_norm: float | None = None) -> None:
        """Take one Adam step with the current `gradients`, cut to the L2 norm `max_norm`."""
        if max_norm:
            self.gradients /= (self.gradients.norm() / max_norm).clamp_(min=1)
        first, second = self._moments
        adam(
            [self.values], [self.gradients], [first], [second], [], [self._steps], fused=True,
            lr=learning_rate, beta1=0.9, beta2=0.999, eps=1e-8,
            weight_decay=0, amsgrad=False, maximize=False,
        )  # fmt: skip

    def follow(self, leader: Any, rate: float) -> None:
        """Move the values toward the leader's by the fraction `rate` (Polyak averaging)."""
        self.values.lerp_(leader.values, rate)

    def _tensors(self) -> dict[str, Tensor]:
        return {"values": self.values, "moments": self._moments, "steps": self._steps}

    def state(self) -> Arrays:
        """Return the values and Adam's state by name, for a checkpoint."""
        return {name: tensor.numpy(force=True) for name, tensor in self._tensors().items()}

    def restore(self, state: Arrays) -> None:
        """Load all or some of a `state`."""
        for name, array in state.items():
            self._tensors()[name].copy_(torch.tensor(array))


class DeviceMlp(AutogradNetwork):
    """An `Mlp` on a torch device. Its checkpoints are the same, so a run can change devices."""

    def __init__(self, on_host: Mlp, device: str) -> None:
        self._on_host = on_host
        super().__init__(torch.tensor(on_host.values, device=device))

    def _run(self, values: Tensor, inputs: Tensor) -> Tensor:
        for layer, (weight, bias) in enumerate(self._on_host.split(values)):
            inputs = inputs.relu() if layer else inputs.expand(len(weight), -1, -1)
            inputs = torch.baddbmm(bias, weight, inputs)
        return inputs

    def export(self, name: str) -> Arrays:
        """Return the first member's weights and biases, in the layout of `Policy`."""
        self._on_host.values[:] = self.values.numpy(force=True)
        return self._on_host.export(name)

    def take_over(self, name: str, arrays: Arrays) -> None:
        """Load what `export` gave."""
        self._on_host.take_over(name, arrays)
        self.restore({"values": self._on_host.values})


class OwnNetwork(AutogradNetwork):
    """`members` modules of the class `name`, each from [batch, inputs] to [batch, outputs].

    Only parameters are trained and stored, so the modules run in evaluation mode.
    """

    def __init__(
        self, name: str, inputs: int, outputs: int, members: int, seed: int, device: str
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            modules = [pkgutil.resolve_name(name)(inputs, outputs) for _ in range(members)]
        self._name, self._module = name, modules[0].to(device).eval()
        self._size, self._members = outputs, members
        parameters = (each for module in modules for each in module.parameters())
        super().__init__(torch.cat([each.detach().flatten().to(device) for each in parameters]))

    def _run(self, values: Tensor, inputs: Tensor) -> Tensor:
        rows = inputs.T.contiguous()
        return torch.stack([self._run_one(own, rows) for own in values.chunk(self._members)]).mT

    def _run_one(self, values: Tensor, rows: Tensor) -> Tensor:
        named = dict(self._module.named_parameters())
        parts = values.split_with_sizes([each.numel() for each in named.values()])
        own = {key: part.view_as(named[key]) for key, part in zip(named, parts, strict=True)}
        results: Tensor = torch.func.functional_call(self._module, own, (rows,))
        if results.shape != (wanted := (len(rows), self._size)):
            raise ValueError(
                f"{self._name} should return shape {wanted}, not {tuple(results.shape)}."
            )
        return results

    def export(self, name: str) -> Arrays:
        """Return the first member's flat parameters and its output size, for `load_actor`."""
        first = self.values.chunk(self._members)[0].numpy(force=True).copy()
        return {f"{name}.parameters": first, f"{name}.outputs": np.array([self._size])}

    def take_over(self, name: str, arrays: Arrays) -> None:
        """Load what `export` gave."""
        self.restore({"values": arrays[f"{name}.parameters"]})


def load_actor(name: str, inputs: int, arrays: Arrays) -> Callable[[Array], Array]:
    """Rebuild an exported actor as a function from [..., inputs] to [..., outputs]."""
    with torch.inference_mode(False), torch.random.fork_rng(devices=[]):
        module = pkgutil.resolve_name(name)(inputs, int(arrays["actor.outputs"][0])).eval()
        if sum(each.numel() for each in module.parameters()) != len(arrays["actor.parameters"]):
            raise ValueError(f"{name} has changed its size since it was trained.")
        values = torch.tensor(arrays["actor.parameters"])
        torch.nn.utils.vector_to_parameters(values, module.parameters())
    return functools.partial(_apply, module)


@torch.no_grad()
def _apply(module: torch.nn.Module, values: Array) -> Array:
    results = module(torch.tensor(values.reshape(-1, values.shape[-1])))
    return np.asarray(results.numpy().reshape(*values.shape[:-1], -1))

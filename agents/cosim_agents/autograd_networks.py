"""A user's own torch module as a replacement for `Mlp`, with its gradients from autograd."""

import functools
import pkgutil
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from cosim_agents.networks import Parameters
from cosim_agents.policy import Array, Arrays


class AutogradNetwork(Parameters):
    """`members` modules of the class `name`, each from [batch, inputs] to [batch, outputs].

    It has the methods of `Mlp`. Only parameters are trained and stored, so the modules run in
    evaluation mode.
    """

    def __init__(
        self, name: str, inputs: int, outputs: int, members: int, seed: int, device: torch.device
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            modules = [pkgutil.resolve_name(name)(inputs, outputs) for _ in range(members)]
        self._name, self._module, self._outputs = name, modules[0].to(device).eval(), outputs
        self.members = members
        parameters = (each for module in modules for each in module.parameters())
        super().__init__(torch.cat([each.detach().flatten().to(device) for each in parameters]))

    def __call__(self, inputs: Tensor) -> Tensor:
        with torch.inference_mode(False), torch.enable_grad():
            self._inputs = inputs.T.clone(memory_format=torch.contiguous_format).requires_grad_()
            self._values = self.values.clone().requires_grad_()
            by_member = [self._run(own) for own in self._values.chunk(self.members)]
            self._results = torch.stack(by_member).mT
        return self._results.detach().clone(memory_format=torch.contiguous_format)

    def _run(self, values: Tensor) -> Tensor:
        named = dict(self._module.named_parameters())
        parts = values.split_with_sizes([each.numel() for each in named.values()])
        own = {key: part.view_as(named[key]) for key, part in zip(named, parts, strict=True)}
        results: Tensor = torch.func.functional_call(self._module, own, (self._inputs,))
        if results.shape != (wanted := (len(self._inputs), self._outputs)):
            raise ValueError(
                f"{self._name} should return shape {wanted}, not {tuple(results.shape)}."
            )
        return results

    def backward(self, output_gradients: Tensor) -> None:
        """Set `gradients` from the loss's gradient at the last outputs [member, output, batch]."""
        self.gradients.copy_(self._gradient(output_gradients, self._values))

    def input_gradients(self, output_gradients: Tensor, first_input: int) -> Tensor:
        """Backpropagate to the last call's inputs from `first_input` on, as [input, batch]."""
        return self._gradient(output_gradients, self._inputs).T[first_input:].clone()

    def _gradient(self, output_gradients: Tensor, at: Tensor) -> Tensor:
        with torch.inference_mode(False):
            return torch.autograd.grad(
                self._results, at, output_gradients.clone(), retain_graph=True
            )[0]

    def export(self, name: str) -> Arrays:
        """Return the first member's flat parameters and its output size, for `load_actor`."""
        first = self.values.chunk(self.members)[0].cpu().numpy().copy()
        return {f"{name}.parameters": first, f"{name}.outputs": np.array([self._outputs])}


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

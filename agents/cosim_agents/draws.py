"""An agent's random numbers."""

import functools

import torch

from cosim_agents.arrays import Array


class Draws:
    """Draws from torch's generator on the CPU, whatever the device. Checkpoints hold its state.

    A result lasts only until the next draw of the same kind and shape, which spares allocations.
    """

    def __init__(self, seed: int) -> None:
        self.generator = torch.Generator().manual_seed(seed)
        self._buffer = functools.cache(_buffer)

    def normal(self, *shape: int) -> Array:
        """Draw standard normal noise of this shape."""
        tensor, array = self._buffer(shape, torch.float32, "normal")
        tensor.normal_(generator=self.generator)
        return array

    def uniform(self, *shape: int) -> Array:
        """Draw uniform numbers in [0, 1) of this shape."""
        tensor, array = self._buffer(shape, torch.float32, "uniform")
        tensor.uniform_(generator=self.generator)
        return array

    def integers(self, end: int, count: int) -> Array:
        """Draw `count` whole numbers from 0 up to, but without, `end`."""
        tensor, array = self._buffer((count,), torch.int64, "integers")
        tensor.random_(end, generator=self.generator)
        return array

    def permutation(self, count: int) -> Array:
        """Draw an order of the numbers below `count`."""
        return torch.randperm(count, generator=self.generator).numpy()


def _buffer(shape: tuple[int, ...], dtype: torch.dtype, _: str) -> tuple[torch.Tensor, Array]:
    tensor = torch.empty(shape, dtype=dtype)
    return tensor, tensor.numpy()

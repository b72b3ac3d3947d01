"""PPO's two kinds of stochastic policy, over the actor's outputs [output, batch]."""

import math

import numpy as np

from cosim_agents.arrays import Array
from cosim_agents.networks import Parameters


class Gaussian(Parameters):
    """Independent normal draws round the outputs. Its values are their log standard deviations."""

    def __init__(self, size: int, first_std: float) -> None:
        super().__init__(np.full(size, math.log(first_std)))

    @property
    def stds(self) -> Array:
        """The standard deviations, [action, 1]."""
        return np.exp(self.values)[:, None]

    def log_densities(self, drawn: Array, means: Array) -> Array:
        """Return the log density [1, batch] of draws [action, batch], less a constant."""
        self._deviations = (drawn - means) / self.stds
        squares = np.square(self._deviations).sum(axis=0, keepdims=True)
        return np.asarray(-0.5 * squares - self.values.sum())

    def backward(self, at_log_densities: Array, entropy_bonus: float) -> Array:
        """From the loss's gradient at the last log densities, return that at the outputs."""
        at_log_stds = (at_log_densities * (np.square(self._deviations) - 1)).sum(axis=1)
        self.gradients[:] = at_log_stds - entropy_bonus
        return np.asarray(at_log_densities * self._deviations / self.stds)


class Categorical:
    """One choice, drawn by the softmax of the outputs."""

    def log_densities(self, drawn: Array, logits: Array) -> Array:
        """Return the log chance [1, batch] of the choices [1, batch]."""
        self._log_chances = logits - logits.max(axis=0)
        self._log_chances -= np.log(np.exp(self._log_chances).sum(axis=0))
        self._drawn = drawn.astype(int), np.arange(logits.shape[-1])
        return np.asarray(self._log_chances[self._drawn])

    def backward(self, at_log_densities: Array, entropy_bonus: float) -> Array:
        """From the loss's gradient at the last log chances, return that at the outputs."""
        chances, size = np.exp(self._log_chances), at_log_densities.shape[-1]
        surprises = (chances * self._log_chances).sum(axis=0) - self._log_chances  # less entropy
        at_logits: Array = -chances * (at_log_densities + entropy_bonus / size * surprises)
        at_logits[self._drawn] += at_log_densities
        return at_logits

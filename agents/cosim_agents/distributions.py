"""PPO's two kinds of stochastic policy, over the actor's outputs [output, batch]."""

import math

import torch
from torch import Tensor

from cosim_agents.networks import Parameters


class Gaussian(Parameters):
    """Independent normal draws round the outputs. Its values are their log standard deviations."""

    def __init__(self, size: int, first_std: float, device: torch.device) -> None:
        super().__init__(torch.full((size,), math.log(first_std), device=device))

    def log_densities(self, drawn: Tensor, means: Tensor) -> Tensor:
        """Return the log density [1, batch] of draws [action, batch], less a constant."""
        self._deviations = (drawn - means) * self.values.neg().exp()[:, None]
        return -0.5 * self._deviations.square().sum(dim=0, keepdim=True) - self.values.sum()

    def backward(self, at_log_densities: Tensor, entropy_bonus: float) -> Tensor:
        """From the loss's gradient at the last log densities, return that at the outputs."""
        at_log_stds = (at_log_densities * (self._deviations.square() - 1)).sum(dim=1)
        self.gradients.copy_(at_log_stds - entropy_bonus)
        return at_log_densities * self._deviations * self.values.neg().exp()[:, None]


class Categorical:
    """One choice, drawn by the softmax of the outputs."""

    def log_densities(self, drawn: Tensor, logits: Tensor) -> Tensor:
        """Return the log chance [1, batch] of the choices [1, batch]."""
        self._log_chances, self._drawn = logits.log_softmax(dim=0), drawn.long()
        return self._log_chances.gather(0, self._drawn)

    def backward(self, at_log_densities: Tensor, entropy_bonus: float) -> Tensor:
        """From the loss's gradient at the last log chances, return that at the outputs."""
        chances, size = self._log_chances.exp(), self._drawn.shape[-1]
        surprises = (chances * self._log_chances).sum(dim=0) - self._log_chances  # less the entropy
        at_logits = -chances * (at_log_densities + entropy_bonus / size * surprises)
        return at_logits.scatter_add_(0, self._drawn, at_log_densities)

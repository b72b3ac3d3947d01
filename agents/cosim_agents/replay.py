"""A replay buffer of n-step transitions that stores each reward term separately."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cosim_agents.agent import OffPolicySettings, Step, Task


class Batch(NamedTuple):
    """A minibatch of n-step transitions. Each tensor has the shape [feature, batch]."""

    observations: Tensor
    actions: Tensor
    next_observations: Tensor
    rewards: Tensor  # discounted and summed up to the next observation
    discounts: Tensor  # of the value at the next observation; 0 after a termination


class ReplayBuffer:
    """A ring buffer of n-step transitions, one in each row.

    A row is extended at each step, until it covers `return_steps` steps or its episode ends.
    """

    def __init__(self, task: Task, reward_size: int, settings: OffPolicySettings) -> None:
        features = task.observation_size
        self._widths = [features, task.action_size, features, reward_size, 1]
        self._discount = settings.discount
        self._team_size = task.team_size  # a team's rows are added, and sampled, side by side
        # The row numbers of the unfinished transitions, the newest first.
        self._growing = np.full((settings.return_steps, settings.envs), -1)
        capacity = max(settings.buffer_size // task.team_size * task.team_size, self._growing.size)
        self._rows = np.zeros((capacity, sum(self._widths)), np.float32)
        self.added = np.zeros((), np.int64)

    def __len__(self) -> int:
        return min(int(self.added), len(self._rows))

    def add(self, step: Step) -> None:
        """Start a transition for each environment that stepped, and extend the unfinished ones."""
        *_, next_start, reward_start = np.cumsum(self._widths[:3])
        growing, real = self._growing, np.flatnonzero(step.is_real)
        new_rows = (self.added + np.arange(len(real))) % len(self._rows)
        self.added += len(real)
        self._rows[new_rows, :next_start] = np.hstack([step.observations, step.actions])[real]
        self._rows[new_rows, reward_start:] = [*[0] * self._widths[3], 1]
        growing[1:] = growing[:-1]
        growing[0, real] = new_rows

        ages, envs = np.nonzero(growing >= 0)
        rows = growing[ages, envs]
        discounts = self._rows[rows, -1]
        self._rows[rows, next_start:reward_start] = step.next_observations[envs]
        self._rows[rows, reward_start:-1] += discounts[:, None] * step.rewards[envs]
        self._rows[rows, -1] = discounts * self._discount * ~step.terminated[envs]
        growing[:, step.ended] = -1

    def sample(self, size: int, generator: torch.Generator, device: torch.device) -> Batch:
        """Draw `size` transitions uniformly with replacement, rounded up to whole teams."""
        teams = self._rows.reshape(-1, self._team_size, self._rows.shape[1])
        count = math.ceil(size / self._team_size)
        chosen = torch.randint(len(self) // self._team_size, (count,), generator=generator).numpy()
        columns = np.ascontiguousarray(teams.take(chosen, axis=0).reshape(-1, teams.shape[2]).T)
        return Batch(*torch.from_numpy(columns).to(device).split_with_sizes(self._widths))

    def tensors(self) -> dict[str, Tensor]:
        """Return the buffer's state by name, as tensors that share its memory."""
        arrays = {"added": self.added, "growing": self._growing, "rows": self._rows[: len(self)]}
        return {f"replay.{name}": torch.from_numpy(array) for name, array in arrays.items()}

"""A replay buffer of n-step transitions that stores each reward term separately."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from cosim_agents import kernels
from cosim_agents.agent import Step, Task
from cosim_agents.arrays import Array, Arrays
from cosim_agents.draws import Draws
from cosim_agents.settings import OffPolicySettings


class Batch(NamedTuple):
    """A minibatch of n-step transitions. Each array has the shape [feature, batch]."""

    observations: Array
    actions: Array
    next_observations: Array
    rewards: Array  # discounted and summed up to the next observation
    discounts: Array  # of the value at the next observation; 0 after a termination


class ReplayBuffer:
    """A ring buffer of n-step transitions, one in each row.

    A row is extended at each step, until it covers `return_steps` steps or its episode ends.
    """

    def __init__(self, task: Task, reward_size: int, settings: OffPolicySettings) -> None:
        features = task.observation_size
        ends = np.cumsum([0, features, task.action_size, features, reward_size, 1]).tolist()
        self._parts = [slice(*pair) for pair in itertools.pairwise(ends)]
        self._discount = settings.discount
        self._team_size = task.team_size  # a team's rows are added, and sampled, side by side
        # The row numbers of the unfinished transitions, the newest first.
        self._growing = np.full((settings.return_steps, settings.envs), -1)
        capacity = max(settings.buffer_size // task.team_size * task.team_size, self._growing.size)
        self._rows = np.zeros((capacity, ends[-1]), np.float32)
        self.added = np.zeros((), np.int64)

    def __len__(self) -> int:
        return min(int(self.added), len(self._rows))

    def add(self, step: Step) -> None:
        """Start a transition for each environment that stepped, and extend the unfinished ones."""
        seen, done = self._parts[:2]
        growing, real = self._growing, np.flatnonzero(step.is_real)
        new_rows = np.zeros((len(step.is_real), self._rows.shape[1]), np.float32)
        new_rows[:, seen], new_rows[:, done], new_rows[:, -1] = step.observations, step.actions, 1
        growing[1:] = growing[:-1]
        growing[0, real] = numbers = (self.added + np.arange(len(real))) % len(self._rows)
        self._rows[numbers] = new_rows[real]
        self.added += len(real)
        discounts = self._discount * ~step.terminated
        kernels.extend_transitions(
            self._rows, growing, step.next_observations, step.rewards, discounts
        )
        growing[:, step.ended] = -1

    def sample(self, size: int, draws: Draws) -> Batch:
        """Draw `size` transitions uniformly with replacement, rounded up to whole teams."""
        count = math.ceil(size / self._team_size)
        numbers = draws.integers(len(self) // self._team_size, count)
        if self._team_size > 1:
            numbers = np.add.outer(numbers * self._team_size, range(self._team_size)).ravel()
        columns = np.empty((self._rows.shape[1], len(numbers)), np.float32)
        kernels.gather_columns(self._rows, numbers, columns)
        return Batch(*(columns[part] for part in self._parts))

    def state(self) -> Arrays:
        """Return the buffer's state by name, as arrays that share its memory."""
        return {"added": self.added, "growing": self._growing, "rows": self._rows[: len(self)]}

    def restore(self, state: Arrays) -> None:
        """Load a `state`."""
        self.added[...], self._growing[:] = state["added"], state["growing"]
        self._rows[: len(self)] = state["rows"]

"""MODDPG that is conditioned on a preference: the objectives' weights are part of its input.

The critic learns each term's value under each preference, and the actor climbs their weighted sum.
A transition tells about every preference, so each one is replayed with a newly drawn preference.
"""

import dataclasses

import numpy as np

from cosim_agents.agent import Step, Task
from cosim_agents.arrays import Array, Arrays
from cosim_agents.ddpg import Ddpg, DdpgSettings
from cosim_agents.moddpg import WIRELESS_POWER_TABLE
from cosim_agents.policy import Policy, even_preferences
from cosim_agents.replay import Batch, ReplayBuffer


class PcModdpg(Ddpg[DdpgSettings]):
    """One policy for every trade-off between the objectives."""

    paper_preset = WIRELESS_POWER_TABLE
    is_multi_objective = True

    def __init__(self, task: Task, settings: DdpgSettings, seed: int, device: str) -> None:
        inputs = task.observation_size + task.objectives
        super().__init__(dataclasses.replace(task, observation_size=inputs), settings, seed, device)
        self.replay = ReplayBuffer(task, task.reward_size, settings)
        self.preferences = self.draw_preferences(settings.envs)  # of the running episodes

    def draw_preferences(self, count: int) -> Array:
        """Draw weights [objective, count] that sum to 1, and are the same within a team."""
        team_size = self.task.team_size
        # Without the square they would be uniform, and seldom near a single objective.
        sizes = np.log(1 - self.draws.uniform(self.task.objectives, count // team_size)) ** 2 + 1e-9
        return np.repeat(sizes / np.add.reduce(sizes), team_size, axis=1)

    def noisy_actions(self, observations: Array) -> Array:
        """Return exploratory actions [action, env], each for its episode's preference."""
        return super().noisy_actions(np.concatenate([observations, self.preferences]))

    def learn(self, step: Step, steps_done: int) -> None:
        """Also draw a new preference for each episode that has ended."""
        super().learn(step, steps_done)
        if step.ended.any():
            self.preferences[:, step.ended] = self.draw_preferences(len(step.ended))[:, step.ended]

    def critic_outputs(self) -> int:
        """Return the number of reward terms."""
        return self.task.reward_size

    def update(self, batch: Batch) -> None:
        """Take DDPG's steps, with a random preference for each transition."""
        preferences = self.draw_preferences(batch.rewards.shape[1])
        seen, seen_next = (
            np.concatenate([x, preferences]) for x in (batch.observations, batch.next_observations)
        )
        super().update(batch._replace(observations=seen, next_observations=seen_next))

    def value_weights(self, batch: Batch) -> Array:
        """Return the weights [term, batch]: the preference, and 1 for auxiliary terms."""
        weights = np.ones_like(batch.rewards)
        weights[: self.task.objectives] = batch.observations[-self.task.objectives :]
        return weights

    def for_selection(self, policy: Policy, envs: int) -> Policy:
        """Return the policy with preferences that spread evenly over the environments."""
        return policy.preferring(self._spread(envs))

    def _spread(self, envs: int) -> Array:
        even = even_preferences(self.task.objectives)
        return even[np.arange(envs) // self.task.team_size % len(even)]

    def score(self, returns: Array) -> float:
        """Return the mean over the environments of the return that each one prefers."""
        weights = np.ones_like(returns)
        weights[:, : self.task.objectives] = self._spread(len(returns))
        return float((weights * returns).sum(axis=1).mean())

    def export(self) -> Arrays:
        """Return the averaged actor, with equal weights as its preference."""
        equal = np.full(self.task.objectives, 1 / self.task.objectives, np.float32)
        return super().export() | {"preference": equal}

"""Soft Actor-Critic, with twin critics and an automatic temperature."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import PositiveFloat

from cosim_agents import kernels
from cosim_agents.agent import Task
from cosim_agents.arrays import Array
from cosim_agents.networks import Parameters
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE, OffPolicyAgent
from cosim_agents.replay import Batch
from cosim_agents.settings import OffPolicySettings


class SacSettings(OffPolicySettings):
    """Hyperparameters of SAC."""

    first_temperature: PositiveFloat = 0.1
    """Initial entropy temperature alpha."""
    target_entropy: float = 0
    """Target entropy per action dimension, in nats, for the automatic tuning of alpha."""


class Draw(NamedTuple):
    """Sampled actions [action, batch], their log densities [batch], and terms for the gradient."""

    actions: Array
    log_densities: Array
    offset_slopes: Array  # of the number within the tanh, by the actor's output for the spread
    log_std_slopes: Array  # by the same output


class Sac(OffPolicyAgent[SacSettings]):
    """SAC: a tanh-squashed Gaussian actor, twin critics and a learned entropy temperature."""

    settings_type = SacSettings
    paper_preset = AOI_TABLE | AOI_REPLAY | {"first_temperature": 1, "target_entropy": -1}

    def __init__(self, task: Task, settings: SacSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, 2 * task.action_size)
        self.averaged_actor = self.actor.clone()
        self.critics = self.network(task.observation_size + task.action_size, 1, members=2)
        self.target_critics = self.critics.clone()
        self.log_temperature = Parameters(np.log([settings.first_temperature]))

    def draw(self, observations: Array) -> Draw:
        """Sample tanh-squashed Gaussian actions for observations [feature, batch]."""
        shape = self.task.action_size, observations.shape[1]
        drawn, log_densities = np.empty((3, *shape), np.float32), np.empty(shape[1], np.float32)
        outputs = self.actor(observations)[0]
        kernels.squash_gaussians(outputs, self.draws.normal(*shape), drawn, log_densities)
        return Draw(drawn[0], log_densities, drawn[1], drawn[2])

    def noisy_actions(self, observations: Array) -> Array:
        """Sample actions [action, batch] from the stochastic policy."""
        return self.draw(observations).actions

    def update(self, batch: Batch) -> None:
        """Take a gradient step for the critics, actor and temperature, then update the targets."""
        temperature = math.exp(self.log_temperature.values[0])

        following = self.draw(batch.next_observations)
        values = self.target_critics(np.concatenate([batch.next_observations, following.actions]))
        soft_values = np.minimum(values[0], values[1]) - temperature * following.log_densities
        self.fit_critic(self.critics, batch, batch.rewards + batch.discounts * soft_values)

        # The actor minimises temperature × log density − the smaller critic's value.
        actions, log_densities, offset_slopes, log_std_slopes = self.draw(batch.observations)
        values = self.critics(np.concatenate([batch.observations, actions]))
        is_smaller = (values < values[::-1]).astype(np.float32)
        value_slopes = self.critics.input_gradients(is_smaller, self.task.observation_size)
        at_means = value_slopes * (actions * actions - 1) + 2 * temperature * actions
        at_spreads = at_means * offset_slopes - temperature * log_std_slopes
        self.actor.backward(np.concatenate([at_means, at_spreads])[None] / len(log_densities))
        self.actor.gradient_step(self.settings.learning_rate)

        # The temperature falls while the entropy is above its target.
        entropy = -np.add.reduce(log_densities) / len(log_densities)
        target_entropy = self.settings.target_entropy * self.task.action_size
        self.log_temperature.gradients[0] = entropy - target_entropy
        self.log_temperature.gradient_step(self.settings.learning_rate)

        self.target_critics.follow(self.critics, self.settings.target_rate)

    def diagnostics(self) -> dict[str, float]:
        """Return the latest critic loss and the entropy temperature."""
        return super().diagnostics() | {"temperature": math.exp(self.log_temperature.values[0])}

"""Deep Deterministic Policy Gradient."""

import math

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from cosim_agents.agent import Task
from cosim_agents.arrays import Array
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE, OffPolicyAgent
from cosim_agents.replay import Batch
from cosim_agents.settings import OffPolicySettings, Share


class DdpgSettings(OffPolicySettings):
    """Hyperparameters of DDPG and its multi-objective variants."""

    first_noise_variance: NonNegativeFloat = 0.25
    """Initial variance of the Gaussian exploration noise on actions in [-1, 1]."""
    last_noise_variance: NonNegativeFloat = 0.04
    """Minimum variance of the exploration noise."""
    noise_decay: Share = 0.9999
    """Factor by which the exploration noise's variance is multiplied at each update."""
    actor_learning_rate: PositiveFloat = 3e-4
    """Adam's learning rate for the actor."""
    target_noise: NonNegativeFloat = 0.1
    """Standard deviation of the noise on the target action (target policy smoothing)."""
    saturation_penalty: NonNegativeFloat = 0.009
    """Weight of an L2 penalty on the actor's output before tanh, against vanishing gradients."""


PLAIN_DDPG = {"actor_learning_rate": 1e-3, "target_noise": 0, "saturation_penalty": 0}


class Ddpg[SettingsType: DdpgSettings](OffPolicyAgent[SettingsType]):
    """DDPG: a deterministic actor and one critic, each with a target network."""

    settings_type = DdpgSettings
    paper_preset = AOI_TABLE | AOI_REPLAY | PLAIN_DDPG
    critic_members = 1

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, task.action_size)
        inputs = task.observation_size + task.action_size
        self.critic = self.network(inputs, self.critic_outputs(), self.critic_members)
        self.averaged_actor = self.actor.clone()
        self.target_actor, self.target_critic = self.actor.clone(), self.critic.clone()

    def critic_outputs(self) -> int:
        """Return the number of values that the critic predicts."""
        return 1

    def critic_rewards(self, batch: Batch) -> Array:
        """Return the reward for each of the critic's outputs, [output, batch]."""
        return batch.rewards

    def value_weights(self, batch: Batch) -> Array:
        """Return the weight of each critic output in the actor's objective, [output, batch]."""
        return np.ones_like(batch.discounts)

    def noise_variance(self) -> float:
        """Return the current variance of the exploration noise, which decays with each update."""
        decay = self.settings.noise_decay ** int(self.updates)
        return max(self.settings.first_noise_variance * decay, self.settings.last_noise_variance)

    def noisy_actions(self, observations: Array) -> Array:
        """Return the actor's actions plus Gaussian noise, [action, batch], clipped to [-1, 1]."""
        return self.jittered(np.tanh(self.actor(observations)[0]), math.sqrt(self.noise_variance()))

    def jittered(self, actions: Array, spread: float, most: float = math.inf) -> Array:
        """Add Gaussian noise of at most the size `most` to actions, and clip them to [-1, 1]."""
        noise = np.minimum(np.maximum(spread * self.draws.normal(*actions.shape), -most), most)
        return np.asarray(np.minimum(np.maximum(actions + noise, -1), 1))

    def update(self, batch: Batch) -> None:
        """Take a gradient step for the critic, then for the actor, then update the targets."""
        next_actions = np.tanh(self.target_actor(batch.next_observations)[0])
        if spread := self.settings.target_noise:
            next_actions = self.jittered(next_actions, spread)
        next_values = self.target_critic(np.concatenate([batch.next_observations, next_actions]))[0]
        targets = self.critic_rewards(batch) + batch.discounts * next_values
        self.fit_critic(self.critic, batch, targets)
        self.improve_actor(batch)
        self.follow_with_targets()

    def follow_with_targets(self) -> None:
        """Move the target networks toward the actor and the critic."""
        self.target_actor.follow(self.actor, self.settings.target_rate)
        self.target_critic.follow(self.critic, self.settings.target_rate)

    def improve_actor(self, batch: Batch) -> Array:
        """Take one gradient step on the actor to raise the critic's weighted value.

        Returns the critic's values [output, batch] of the actor's actions before the step.
        """
        unsquashed = self.actor(batch.observations)[0]
        actions = np.tanh(unsquashed)
        values = self.critic(np.concatenate([batch.observations, actions]))
        weights = self.value_weights(batch).reshape(values.shape)
        value_slopes = self.critic.input_gradients(weights, self.task.observation_size)
        penalties = 2 * self.settings.saturation_penalty * unsquashed
        at_outputs = value_slopes * (actions * actions - 1) + penalties
        self.actor.backward(at_outputs[None] / values.shape[-1])
        self.actor.gradient_step(self.settings.actor_learning_rate)
        return np.asarray(values[0])

    def diagnostics(self) -> dict[str, float]:
        """Return the latest critic loss and the variance of the exploration noise."""
        return super().diagnostics() | {"noise_variance": self.noise_variance()}

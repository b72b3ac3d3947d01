"""Deep Deterministic Policy Gradient."""

import math
from typing import TypeVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor

from cosim_agents.agent import Share, Task
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE, OffPolicyAgent, OffPolicySettings
from cosim_agents.replay import Batch


class DdpgSettings(OffPolicySettings):
    first_noise_variance: NonNegativeFloat = 0.25
    """Variance of the Gaussian noise on the actions at the start."""
    last_noise_variance: NonNegativeFloat = 0.04
    """The variance falls no lower than this."""
    noise_decay: Share = 0.9999
    """The variance is multiplied by this at each update."""
    actor_learning_rate: PositiveFloat = 3e-4
    """Adam's step size for the actor."""
    target_noise: NonNegativeFloat = 0.1
    """Spread of the noise on the target action, which keeps the actor off the critic's spikes."""
    saturation_penalty: NonNegativeFloat = 0.009
    """On the square of the actor's output before its tanh, where gradients would vanish."""


PLAIN_DDPG = {"actor_learning_rate": 1e-3, "target_noise": 0, "saturation_penalty": 0}

SettingsType = TypeVar("SettingsType", bound=DdpgSettings)


class Ddpg(OffPolicyAgent[SettingsType]):
    settings_type = DdpgSettings
    paper_preset = AOI_TABLE | AOI_REPLAY | PLAIN_DDPG

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: torch.device) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, task.action_size)
        self.critic = self.network(task.observation_size + task.action_size, self.critic_outputs())
        self.averaged_actor = self.actor.clone()
        self.target_actor, self.target_critic = self.actor.clone(), self.critic.clone()

    def critic_outputs(self) -> int:
        return 1

    def critic_rewards(self, batch: Batch) -> Tensor:
        """The reward that each of the critic's outputs accumulates."""
        return batch.rewards

    def value_weights(self, batch: Batch) -> Tensor:
        """What each of the critic's outputs is worth to the actor."""
        return torch.ones_like(batch.discounts)

    def noise_variance(self) -> float:
        decayed = self.settings.first_noise_variance * self.settings.noise_decay ** int(
            self.updates
        )
        return max(decayed, self.settings.last_noise_variance)

    def noisy_actions(self, observations: Tensor) -> Tensor:
        actions = self.actor(observations)[0].tanh_()
        spread = math.sqrt(self.noise_variance())
        return actions.add_(self.noise(*actions.shape), alpha=spread).clamp_(-1, 1)

    def update(self, batch: Batch) -> None:
        next_actions = self.target_actor(batch.next_observations)[0].tanh_()
        if spread := self.settings.target_noise:
            next_actions.add_(self.noise(*next_actions.shape), alpha=spread).clamp_(-1, 1)
        next_values = self.target_critic(torch.cat([batch.next_observations, next_actions]))[0]
        targets = self.critic_rewards(batch).addcmul(batch.discounts, next_values)
        self.fit_critic(self.critic, batch, targets)
        self.improve_actor(batch)
        self.target_actor.follow(self.actor, self.settings.target_rate)
        self.target_critic.follow(self.critic, self.settings.target_rate)

    def improve_actor(self, batch: Batch) -> Tensor:
        """One step up the critic. Returns all of the critic's values of the actor's actions."""
        unsquashed = self.actor(batch.observations)[0]
        actions = unsquashed.tanh()
        values = self.critic(torch.cat([batch.observations, actions]))
        weights = self.value_weights(batch)[None]
        value_slopes = self.critic.input_gradients(weights, self.task.observation_size)
        at_outputs = value_slopes.mul_(actions.square_().sub_(1))
        at_outputs.add_(unsquashed, alpha=2 * self.settings.saturation_penalty)
        self.actor.backward(at_outputs.div_(values.shape[-1])[None])
        self.actor.gradient_step(self.settings.actor_learning_rate)
        return values[0]

    def diagnostics(self) -> dict[str, float]:
        return super().diagnostics() | {"noise_variance": self.noise_variance()}

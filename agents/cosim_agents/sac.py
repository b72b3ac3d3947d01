"""Soft Actor-Critic, with twin critics and an automatic temperature."""

import math
from typing import NamedTuple

import torch
from pydantic import PositiveFloat
from torch import Tensor
from torch.nn.functional import softplus

from cosim_agents.agent import OffPolicySettings, Task
from cosim_agents.networks import Parameters
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE, OffPolicyAgent
from cosim_agents.replay import Batch

LOG_STD_MIN, LOG_STD_RANGE = -5.0, 7.0


class SacSettings(OffPolicySettings):
    """Hyperparameters of SAC."""

    first_temperature: PositiveFloat = 0.1
    """Initial entropy temperature alpha."""
    target_entropy: float = 0
    """Target entropy per action dimension, in nats, for the automatic tuning of alpha."""


class Draw(NamedTuple):
    """Sampled actions [action, batch], their log densities [batch], and terms for the gradient."""

    actions: Tensor
    log_densities: Tensor
    offsets: Tensor  # from the mean, before the tanh
    openness: Tensor  # the log standard deviation, scaled from its range to [0, 1]


class Sac(OffPolicyAgent[SacSettings]):
    """SAC: a tanh-squashed Gaussian actor, twin critics and a learned entropy temperature."""

    settings_type = SacSettings
    paper_preset = AOI_TABLE | AOI_REPLAY | {"first_temperature": 1, "target_entropy": -1}

    def __init__(self, task: Task, settings: SacSettings, seed: int, device: torch.device) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, 2 * task.action_size)
        self.averaged_actor = self.actor.clone()
        self.critics = self.network(task.observation_size + task.action_size, 1, members=2)
        self.target_critics = self.critics.clone()
        first = math.log(settings.first_temperature)
        self.log_temperature = Parameters(torch.tensor([first], device=device))

    def draw(self, observations: Tensor) -> Draw:
        """Sample tanh-squashed Gaussian actions for observations [feature, batch]."""
        means, raw_spreads = self.actor(observations)[0].chunk(2)
        openness = raw_spreads.sigmoid()
        log_stds = openness.mul(LOG_STD_RANGE).add_(LOG_STD_MIN)
        noise = self.noise(*means.shape)
        offsets = log_stds.exp().mul_(noise)
        unsquashed = means + offsets
        # -log(1 - tanh(u)²) is 2 (softplus(2u) - u - log 2), which cannot overflow.
        terms = softplus(unsquashed, beta=2).mul_(4).sub_(unsquashed, alpha=2)
        terms.sub_(log_stds).addcmul_(noise, noise, value=-0.5)
        constant = len(means) * (0.5 * math.log(2 * math.pi) + 2 * math.log(2))
        return Draw(unsquashed.tanh_(), terms.sum(dim=0).sub_(constant), offsets, openness)

    def noisy_actions(self, observations: Tensor) -> Tensor:
        """Sample actions [action, batch] from the stochastic policy."""
        return self.draw(observations).actions

    def update(self, batch: Batch) -> None:
        """Take a gradient step for the critics, actor and temperature, then update the targets."""
        temperature = self.log_temperature.values.exp()

        following = self.draw(batch.next_observations)
        values = self.target_critics(torch.cat([batch.next_observations, following.actions]))
        soft_values = values.amin(dim=0).addcmul_(following.log_densities, temperature, value=-1)
        self.fit_critic(self.critics, batch, batch.rewards.addcmul(batch.discounts, soft_values))

        # The actor minimises temperature × log density − the smaller critic's value.
        draw = self.draw(batch.observations)
        values = self.critics(torch.cat([batch.observations, draw.actions]))
        is_smaller = torch.zeros_like(values).scatter_(0, values.min(0, keepdim=True).indices, 1)
        value_slopes = self.critics.input_gradients(is_smaller, self.task.observation_size)
        at_means = value_slopes.mul_(draw.actions.square().sub_(1))
        at_means.addcmul_(draw.actions, temperature, value=2)
        at_spreads = at_means.mul(draw.offsets).sub_(temperature)
        at_spreads.mul_(draw.openness).mul_(1 - draw.openness).mul_(LOG_STD_RANGE)
        self.actor.backward(torch.cat([at_means, at_spreads]).div_(values.shape[-1])[None])
        self.actor.gradient_step(self.settings.learning_rate)

        # The temperature falls while the entropy is above its target.
        target_entropy = self.settings.target_entropy * self.task.action_size
        self.log_temperature.gradients[0] = -target_entropy - draw.log_densities.mean()
        self.log_temperature.gradient_step(self.settings.learning_rate)

        self.target_critics.follow(self.critics, self.settings.target_rate)

    def diagnostics(self) -> dict[str, float]:
        """Return the latest critic loss and the entropy temperature."""
        return super().diagnostics() | {"temperature": self.log_temperature.values.exp().item()}

"""Twin Delayed DDPG (Fujimoto et al., 2018)."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from cosim_agents.arrays import Array
from cosim_agents.ddpg import PLAIN_DDPG, Ddpg, DdpgSettings
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE
from cosim_agents.replay import Batch


class Td3Settings(DdpgSettings):
    """Hyperparameters of TD3: those of DDPG, and its own two."""

    target_noise: NonNegativeFloat = 0.2
    """Standard deviation of the noise on the target action (target policy smoothing)."""
    target_noise_clip: NonNegativeFloat = 0.5
    """Largest size of that noise."""
    policy_delay: PositiveInt = 2
    """Updates of the critics for each update of the actor and of the target networks."""


class Td3(Ddpg[Td3Settings]):
    """DDPG with twin critics, clipped noise on the target action, and a delayed actor."""

    settings_type = Td3Settings
    paper_preset = AOI_TABLE | AOI_REPLAY | PLAIN_DDPG | {"target_noise": 0.2}
    critic_members = 2

    def update(self, batch: Batch) -> None:
        """Take a gradient step for the critics and, when it is due, for the actor."""
        settings, actions = self.settings, np.tanh(self.target_actor(batch.next_observations)[0])
        actions = self.jittered(actions, settings.target_noise, settings.target_noise_clip)
        next_values = self.target_critic(np.concatenate([batch.next_observations, actions]))
        targets = batch.rewards + batch.discounts * np.minimum(*next_values)
        self.fit_critic(self.critic, batch, targets)
        if (int(self.updates) + 1) % settings.policy_delay == 0:
            self.improve_actor(batch)
            self.follow_with_targets()

    def value_weights(self, batch: Batch) -> Array:
        """The actor climbs the first critic alone."""
        return np.array([np.ones_like(batch.discounts), np.zeros_like(batch.discounts)])

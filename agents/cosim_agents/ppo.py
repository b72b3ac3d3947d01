"""Proximal Policy Optimisation, with generalised advantage estimation."""

import math

import numpy as np
from gymnasium.spaces import Box, Discrete
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from cosim_agents.agent import Step, Task
from cosim_agents.arrays import Array
from cosim_agents.critics import CriticAgent
from cosim_agents.distributions import Categorical, Gaussian
from cosim_agents.off_policy import AOI_TABLE
from cosim_agents.settings import CriticSettings, Share


class PpoSettings(CriticSettings):
    """Hyperparameters of PPO."""

    discount: Share = 0.97
    """Discount factor gamma."""
    batch_size: PositiveInt = 512
    """Minibatch size: transitions in one gradient step."""
    rollout_size: PositiveInt = 32_000
    """Transitions collected, over all environments, before each round of updates."""
    first_rollout_size: PositiveInt = 512
    """Size of the first rollout. Rollouts double up to rollout_size, so short runs learn too."""
    epochs: PositiveInt = 5
    """Optimisation epochs (passes) over each rollout."""
    gae_lambda: Share = 0.8
    """Lambda of generalised advantage estimation: 0 is one-step TD, and 1 is Monte Carlo."""
    clip_range: PositiveFloat = 0.2
    """Clipping range epsilon of the probability ratio in the surrogate objective."""
    entropy_bonus: NonNegativeFloat = 0.03
    """Coefficient of the entropy bonus in the actor's objective."""
    first_std: PositiveFloat = 0.5
    """Initial standard deviation of the Gaussian policy, before the tanh."""
    max_gradient_norm: PositiveFloat = 0.5
    """Gradient clipping: the maximum L2 norm of each network's gradient."""


class Ppo(CriticAgent[PpoSettings]):
    """PPO with a clipped surrogate objective, and a tanh-squashed Gaussian or categorical policy.

    The Jacobian of the tanh cancels in the probability ratio, so the densities leave it out.
    """

    settings_type = PpoSettings
    action_spaces = (Box, Discrete)
    # What the AoI text does not state is as in the PPO paper's continuous-control experiments.
    paper_preset = AOI_TABLE | {
        "rollout_size": 2048,
        "first_rollout_size": 2048,
        "epochs": 10,
        "gae_lambda": 0.95,
        "first_std": 1,
        "entropy_bonus": 0,
    }

    def __init__(self, task: Task, settings: PpoSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, task.choices or task.action_size)
        self.averaged_actor = self.actor.clone()
        self.critic = self.network(task.observation_size, 1)
        self.log_stds = Gaussian(task.action_size, settings.first_std)
        self._categorical = Categorical()

        self._widths = [task.observation_size, task.observation_size, task.action_size, 1, 1, 1, 1]
        length = math.ceil(settings.rollout_size / settings.envs)
        self.rollout = np.zeros((length, settings.envs, sum(self._widths)), np.float32)
        self.rollout_filled = np.zeros((), np.int64)

    @property
    def distribution(self) -> Gaussian | Categorical:
        """The policy's distribution over the actor's outputs."""
        return self._categorical if self.task.choices else self.log_stds

    def explore(self, observations: Array, steps_done: int) -> Array:
        """Sample actions [env, action], and remember their values before any tanh for `learn`."""
        outputs = self.actor(observations.T)[0]
        if self.task.choices:  # by the Gumbel-max trick
            outputs -= np.log(-np.log(self.draws.uniform(*outputs.shape) + np.float32(1e-30)))
            self._drawn = outputs.argmax(axis=0).astype(np.float32)[:, None]
            return np.asarray(self._drawn)
        self._drawn = (outputs + self.draws.normal(*outputs.shape) * self.log_stds.stds).T
        return np.asarray(np.tanh(self._drawn))

    def learn(self, step: Step, steps_done: int) -> None:
        """Add the step to the rollout. When the rollout is complete, train on it for `epochs`."""
        columns = [step.observations, step.next_observations, self._drawn]
        columns += [self.shape_rewards(step.rewards), ~step.terminated, ~step.ended, step.is_real]
        self.rollout[int(self.rollout_filled)] = np.column_stack(columns)
        self.rollout_filled += 1
        filled = int(self.rollout_filled)
        wanted = max(self.settings.first_rollout_size, steps_done / 2)
        if filled == len(self.rollout) or filled * self.settings.envs >= wanted:
            self.rollout_filled[()] = 0
            samples = self.prepare_samples(self.rollout[:filled])
            for _ in range(self.settings.epochs):
                order, size = self.draws.permutation(len(samples)), self.settings.batch_size
                for first in range(0, len(order), size):
                    self.update(samples[order[first : first + size]].T.copy())
                    self.finish_update()

    def prepare_samples(self, rollout: Array) -> Array:
        """Compute advantages for a rollout [time, env, column], and return [sample, column].

        A row has the observation, the action before the tanh, its log density, the advantage and
        the return. Steps in which an environment only resets are left out.
        """
        columns = np.split(rollout.reshape(-1, sum(self._widths)).T, np.cumsum(self._widths[:-1]))
        seen, seen_next, drawn, rewards, is_alive, goes_on, is_real = columns
        values = self.critic(seen)[0]
        errors = rewards + self.settings.discount * is_alive * self.critic(seen_next)[0] - values
        advantages = errors.reshape(len(rollout), -1)
        decay = self.settings.discount * self.settings.gae_lambda
        carried = decay * goes_on.reshape(advantages.shape)
        for time in reversed(range(len(advantages) - 1)):
            advantages[time] += carried[time] * advantages[time + 1]
        advantages = advantages.reshape(1, -1)
        log_densities = self.distribution.log_densities(drawn, self.actor(seen)[0])
        rows = np.concatenate([seen, drawn, log_densities, advantages, advantages + values]).T
        return np.ascontiguousarray(rows[is_real[0] > 0])

    def update(self, batch: Array) -> None:
        """Take one gradient step for actor and critic on prepared samples [column, batch]."""
        widths = [self.task.observation_size, self.task.action_size, 1, 1]
        parts = np.split(batch, np.cumsum(widths))
        observations, drawn, old_log_densities, advantages, returns = parts
        size, clip_range = batch.shape[-1], self.settings.clip_range
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

        # The actor maximises min(ratio × advantage, clipped ratio × advantage).
        log_densities = self.distribution.log_densities(drawn, self.actor(observations)[0])
        ratios = np.exp(np.minimum(log_densities - old_log_densities, 20))
        still_pulls = (ratios - 1) * np.sign(advantages) < clip_range
        at_log_densities = -ratios * advantages * still_pulls / size
        at_outputs = self.distribution.backward(at_log_densities, self.settings.entropy_bonus)
        self.actor.backward(at_outputs[None])

        self.critic_backward(self.critic, self.critic(observations) - returns)

        for parameters in (self.actor, self.log_stds, self.critic):
            parameters.gradient_step(self.settings.learning_rate, self.settings.max_gradient_norm)

    def diagnostics(self) -> dict[str, float]:
        """Return the latest critic loss and, if it is Gaussian, the policy's mean spread."""
        spread = {} if self.task.choices else {"std": self.log_stds.stds.mean().item()}
        return super().diagnostics() | spread

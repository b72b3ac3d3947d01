"""What the off-policy agents share: random warm-up steps, replay and the update schedule."""

from abc import abstractmethod

import numpy as np

from cosim_agents.agent import Step, Task
from cosim_agents.arrays import Array
from cosim_agents.critics import CriticAgent, Network
from cosim_agents.replay import Batch, ReplayBuffer
from cosim_agents.settings import OffPolicySettings

# The AoI text's table of hyperparameters. It gives no target rate, so that is the usual one.
AOI_TABLE = {
    "steps": 100_000,
    "envs": 1,
    "evaluate_every": 2_500,
    "hidden": (256, 256),
    "learning_rate": 1e-3,
    "discount": 0.95,
    "batch_size": 64,
    "penalty_knee": None,
    "averaging_rate": 1,
}
AOI_REPLAY = {"buffer_size": 5000, "steps_per_update": 1, "return_steps": 1, "target_rate": 0.005}


class OffPolicyAgent[SettingsType: OffPolicySettings](CriticAgent[SettingsType]):
    """Base class of the agents that learn from a replay buffer."""

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        reward_size = task.reward_size if self.is_multi_objective else 1
        self.replay = ReplayBuffer(task, reward_size, settings)

    @abstractmethod
    def noisy_actions(self, observations: Array) -> Array:
        """Return exploratory actions [action, batch] for observations [feature, batch]."""

    @abstractmethod
    def update(self, batch: Batch) -> None:
        """Take one gradient step for each network on this minibatch."""

    def explore(self, observations: Array, steps_done: int) -> Array:
        """Return actions [env, action]: uniformly random during warm-up, then the noisy actor's."""
        if steps_done >= self.settings.random_steps:
            return self.noisy_actions(observations.T).T
        draws, choices = (
            self.draws.uniform(len(observations), self.task.action_size),
            self.task.choices,
        )
        return np.floor(choices * draws) if choices else 2 * draws - 1

    def learn(self, step: Step, steps_done: int) -> None:
        """Add the step to the replay buffer, and update once per `steps_per_update` transitions."""
        self.replay.add(step._replace(rewards=self.shape_rewards(step.rewards)))
        due = (steps_done - self.settings.random_steps) / self.settings.steps_per_update
        for _ in range(int(due) - int(self.updates)):
            self.update(self.replay.sample(self.settings.batch_size, self.draws))
            self.finish_update()

    def fit_critic(self, critic: Network, batch: Batch, targets: Array) -> None:
        """Take one gradient step on the critic's squared error from targets [output, batch]."""
        values = critic(np.concatenate([batch.observations, batch.actions]))
        self.critic_backward(critic, self.team_errors(values - targets))
        critic.gradient_step(self.settings.learning_rate)

    def team_errors(self, errors: Array) -> Array:
        """Replace each of the errors [member, output, batch] by the mean of its team's."""
        if self.task.team_size > 1:
            # A team's value is the mean of its members' (value decomposition, Sunehag et al.).
            # Each member's critic then need not explain what the others' actions earned.
            by_team = errors.reshape(*errors.shape[:2], -1, self.task.team_size)
            by_team[:] = by_team.mean(axis=-1, keepdims=True)
        return errors

"""Double Deep Q-Network (van Hasselt et al., 2016)."""

import numpy as np
from gymnasium.spaces import Discrete
from pydantic import PositiveFloat

from cosim_agents.agent import Task
from cosim_agents.arrays import Array
from cosim_agents.off_policy import AOI_REPLAY, AOI_TABLE, OffPolicyAgent
from cosim_agents.replay import Batch
from cosim_agents.settings import OffPolicySettings, Share


class DqnSettings(OffPolicySettings):
    """Hyperparameters of DQN."""

    learning_rate: PositiveFloat = 1e-3
    """Adam's learning rate."""
    last_epsilon: Share = 0.05
    """Lowest chance epsilon of a random action. It starts at 1."""
    epsilon_decay: Share = 0.9997
    """Factor by which epsilon is multiplied at each update."""


class Dqn(OffPolicyAgent[DqnSettings]):
    """Double DQN, with epsilon-greedy exploration. Its actor is the network of action values."""

    settings_type = DqnSettings
    paper_preset = AOI_TABLE | AOI_REPLAY
    action_spaces = (Discrete,)

    def __init__(self, task: Task, settings: DqnSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.actor = self.network(task.observation_size, task.choices)
        self.averaged_actor, self.target_actor = self.actor.clone(), self.actor.clone()

    def epsilon(self) -> float:
        """Return the current chance of a random action."""
        return max(self.settings.epsilon_decay ** int(self.updates), self.settings.last_epsilon)

    def noisy_actions(self, observations: Array) -> Array:
        """Return the best choices [1, batch], or with the chance epsilon random ones."""
        best = self.actor(observations).argmax(axis=1).astype(np.float32)
        chances, draws = self.draws.uniform(2, *best.shape)
        return np.where(chances < self.epsilon(), np.floor(self.task.choices * draws), best)

    def update(self, batch: Batch) -> None:
        """Take a gradient step on the squared error of the values of the choices that were made."""
        # The network picks the next action, and its target values that action.
        best = self.actor(batch.next_observations)[0].argmax(axis=0)
        samples, taken = np.arange(len(best)), batch.actions.astype(int)
        next_values = self.target_actor(batch.next_observations)[0, best, samples]
        targets = batch.rewards + batch.discounts * next_values
        values = self.actor(batch.observations)
        errors = np.zeros_like(values)
        errors[:, taken, samples] = self.team_errors(values[:, taken, samples] - targets)
        self.critic_backward(self.actor, errors)
        self.actor.gradient_step(self.settings.learning_rate)
        self.target_actor.follow(self.actor, self.settings.target_rate)

    def diagnostics(self) -> dict[str, float]:
        """Return the latest mean squared error of the values, and epsilon."""
        loss = self.critic_loss.item() * self.task.choices  # the other choices have no error
        return {"critic_loss": loss, "epsilon": self.epsilon()}

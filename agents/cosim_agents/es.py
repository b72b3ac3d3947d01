"""Evolution strategies (Salimans et al., 2017) for a policy that attends to rows.

Each team flies an episode twice: with noise added to the weights, and with the same noise taken
away. The difference of the two returns says which way to go. It needs no critic and no discount,
and is scaled by its own spread, so scenarios whose rewards differ a hundredfold train together.
"""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from cosim_agents import attention
from cosim_agents.agent import Agent, Step, Task
from cosim_agents.arrays import Array, Arrays
from cosim_agents.networks import Parameters
from cosim_agents.settings import EnvCount, Rate, Settings


class EsSettings(Settings):
    """Hyperparameters of evolution strategies."""

    envs: EnvCount = 128
    """Number of parallel environments."""
    evaluate_every: PositiveInt = 1_000_000
    """Transitions between evaluations. The policy with the best evaluation score is kept."""
    learning_rate: PositiveFloat = 0.02
    """Adam's learning rate. The DDPG family uses it for the critic only."""
    averaging_rate: Rate = 0.01
    """Per-update rate of the actor's moving average, which is the saved policy. 1: no average."""
    weight_noise: PositiveFloat = 0.06
    """Standard deviation of the noise on the policy's weights."""
    term_weights: tuple[NonNegativeFloat, ...] | None = None
    """A weight for each objective in the return. Default: 1 each."""


class _Weights(Parameters):
    def __init__(self, weights: Array) -> None:
        super().__init__(weights.ravel())
        self.shape = weights.shape

    def export(self, name: str) -> Arrays:
        return {f"{name}.attention": self.values.reshape(self.shape).copy()}

    def take_over(self, name: str, arrays: Arrays) -> None:
        self.values[:] = arrays[f"{name}.attention"].ravel()


class Es(Agent[EsSettings]):
    """Antithetic evolution strategies with Adam, on whole episodes that end together."""

    settings_type = EsSettings
    fine_tuning_preset = {"learning_rate": 0.005}
    observation = "rows"
    episode_repeats = 2

    def __init__(self, task: Task, settings: EsSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.tables = np.array([size for term in task.tables for size in term], int)
        if self.tables.sum() * attention.ROW != task.observation_size:
            raise ValueError("es needs an observation that is all tables, such as rows.")
        leads = [not number for number, term in enumerate(task.tables) for _ in term]
        noise = self.draws.normal(*attention.weights_shape(len(leads), task.action_size))
        self.actor = _Weights(attention.first_weights(leads, task.usual_action[2:], noise))
        self.averaged_actor = self.actor.clone()
        self.term_weights = task.term_weights(settings.term_weights or [1] * task.objectives)
        self.teams = np.zeros(settings.envs, int)
        self.noises = np.zeros((settings.envs, len(self.actor.values)), np.float32)
        self.gaps = np.zeros(settings.envs)  # for each team: the first return less the second
        self.sign = np.array(-1)
        self._tried: Array | None = None

    def begin_round(self, teams: Array) -> None:
        """Draw new noise for each team, or turn the last one round."""
        self.teams[:], self.sign[()], self._tried = teams, -self.sign, None
        if self.sign > 0:
            self.noises[:], self.gaps[:] = self.draws.normal(*self.noises.shape), 0

    def explore(self, observations: Array, steps_done: int) -> Array:
        """Return the actions [env, action] of each team's own weights."""
        if self._tried is None:
            tried = self.actor.values + int(self.sign) * self.settings.weight_noise * self.noises
            self._tried = tried.reshape(len(tried), len(self.tables), -1)
        return attention.act(self._tried, np.maximum(self.teams, 0), self.tables, observations)

    def learn(self, step: Step, steps_done: int) -> None:
        """Add up the returns, and take a gradient step after each pair of episodes."""
        earned = (step.rewards @ self.term_weights)[step.is_real]
        self.gaps += self.sign * np.bincount(self.teams[step.is_real], earned, len(self.gaps))
        if step.ended.all() and self.sign < 0:
            # Their roots keep one lucky pair from deciding the step.
            roots = np.sign(self.gaps) * np.sqrt(np.abs(self.gaps))
            self.actor.gradients[:] = -roots @ self.noises / (np.linalg.norm(roots) + 1e-12)
            self.actor.gradient_step(self.settings.learning_rate)
            self.finish_update()

    def score(self, returns: Array) -> float:
        """Return the mean weighted return, from that of each reward term [env, term]."""
        return float(returns.mean(axis=0) @ self.term_weights)

    def export(self) -> Arrays:
        """Return the averaged weights and the tables' sizes, in the layout of `Policy`."""
        return super().export() | {"actor.tables": self.tables.copy()}

"""Multi-objective DDPG: a fixed weight on each objective, and 1 on each auxiliary term."""

from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat

from cosim_agents.agent import Task
from cosim_agents.arrays import Array
from cosim_agents.ddpg import PLAIN_DDPG, Ddpg, DdpgSettings
from cosim_agents.replay import Batch

# The wireless-power paper's table 2. It gives no rate for the noise's decay.
WIRELESS_POWER_TABLE: dict[str, object] = {
    "steps": 1600 * 600,
    "envs": 1,
    "evaluate_every": 12_000,
    "hidden": (400, 300),
    "initialisation": "truncated-normal",
    "learning_rate": 1e-3,
    "discount": 0.9,
    "batch_size": 64,
    "penalty_knee": None,
    "averaging_rate": 1,
    "buffer_size": 8000,
    "steps_per_update": 1,
    "return_steps": 1,
    "target_rate": 0.001,
    "first_noise_variance": 2.0,
    "last_noise_variance": 0.1,
    "noise_decay": 0.9999,
    **PLAIN_DDPG,
}
_PAPER_WEIGHTS = {"dc": (1, 0, 0), "eh": (0, 1, 0), "ec": (0, 0, 1)}


class ModdpgSettings(DdpgSettings):
    """Hyperparameters of MODDPG: those of DDPG, and the objectives' weights."""

    weights: Literal["equal", "joint", "dc", "eh", "ec"] | tuple[NonNegativeFloat, ...] = "equal"
    """A weight per objective, or equal (1/n each), joint (1 each), dc/eh/ec (1st/2nd/3rd only)."""


class Moddpg(Ddpg[ModdpgSettings]):
    """DDPG on a fixed weighted sum of the reward terms (linear scalarisation)."""

    settings_type = ModdpgSettings
    paper_preset = WIRELESS_POWER_TABLE | {"weights": "joint"}
    is_multi_objective = True

    def __init__(self, task: Task, settings: ModdpgSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        count = task.objectives
        named = {"equal": (1 / count,) * count, "joint": (1,) * count, **_PAPER_WEIGHTS}
        weights = named[settings.weights] if isinstance(settings.weights, str) else settings.weights
        self.term_weights = task.term_weights(weights)[None]

    def critic_rewards(self, batch: Batch) -> Array:
        """Return the weighted sum of the reward terms, [1, batch]."""
        return np.asarray(self.term_weights @ batch.rewards)

    def score(self, returns: Array) -> float:
        """Return the mean of the returns [env, term], summed with the training weights."""
        return float(self.term_weights[0] @ returns.mean(axis=0))

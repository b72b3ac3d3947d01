"""MODDPG with dynamic weights: WeightNet sets the objectives' weights from the state.

The paper gives no loss for WeightNet, and maximising the weighted reward would only move all weight
to the largest term. So WeightNet has its own objective here. The critic learns the value of each
reward term. Each objective's value is normalised by its running range, and the result (its
"standing") says how well the objective is met in a state. WeightNet's target is the gradient of the
sum of the logs of the standings, so an objective that falls behind gains weight.
"""

from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from cosim_agents.agent import Task
from cosim_agents.arrays import Array, Arrays, softmax
from cosim_agents.ddpg import Ddpg, DdpgSettings
from cosim_agents.moddpg import WIRELESS_POWER_TABLE
from cosim_agents.replay import Batch
from cosim_agents.settings import LayerSizes, Rate


class DwModdpgSettings(DdpgSettings):
    """Hyperparameters of DW-MODDPG: those of DDPG, and those of WeightNet."""

    weighting: Literal["values", "rewards"] = "values"
    """What is weighted. With rewards (the paper), the actor seeks states where costs weigh less."""
    weight_hidden: LayerSizes = (64, 64)
    """Sizes of WeightNet's hidden layers."""
    weight_learning_rate: PositiveFloat = 1e-3
    """Adam's learning rate for WeightNet."""
    range_rate: Rate = 0.01
    """Moving-average rate of the minimum and maximum that normalise each objective's value."""
    lowest_standing: Rate = 0.25
    """Lower bound of an objective's normalised value, and so of the ratio of two target weights."""


class DwModdpg(Ddpg[DwModdpgSettings]):
    """DDPG with a value for each reward term, and objective weights that depend on the state."""

    settings_type = DwModdpgSettings
    paper_preset = WIRELESS_POWER_TABLE | {"weighting": "rewards"}
    is_multi_objective = True

    def __init__(self, task: Task, settings: DwModdpgSettings, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.weight_net = self.network(
            task.observation_size, task.objectives, hidden=settings.weight_hidden
        )
        self.target_weight_net = self.weight_net.clone()
        self.value_ranges = np.zeros((2, task.objectives, 1), np.float32)

    def term_weights(self, batch: Batch) -> Array:
        """Return the weights [term, batch]: the target WeightNet's, and 1 for auxiliary terms.

        They are computed when a batch is sampled, so old transitions get the current weights.
        """
        logits = self.target_weight_net(batch.observations)[0]
        weights = np.ones_like(batch.rewards)
        weights[: self.task.objectives] = softmax(logits)
        return weights

    def critic_outputs(self) -> int:
        """Return the number of reward terms, plus one for their sum if rewards are weighted."""
        return self.task.reward_size + (self.settings.weighting == "rewards")

    def critic_rewards(self, batch: Batch) -> Array:
        """Return the reward terms, then their sum if rewards are weighted, as [output, batch]."""
        if self.settings.weighting == "values":
            return batch.rewards
        weighted = (self.term_weights(batch) * batch.rewards).sum(axis=0, keepdims=True)
        return np.concatenate([batch.rewards, weighted])

    def value_weights(self, batch: Batch) -> Array:
        """Return the weight of each critic output in the actor's objective, [output, batch].

        If rewards are weighted, only the value of their weighted sum counts.
        """
        if self.settings.weighting == "values":
            return self.term_weights(batch)
        return np.concatenate([np.zeros_like(batch.rewards), np.ones_like(batch.discounts)])

    def improve_actor(self, batch: Batch) -> Array:
        """Take a gradient step for the actor and WeightNet. Return the values [output, batch]."""
        values = super().improve_actor(batch)
        wanted = self.wanted_weights(values[: self.task.objectives])
        self.improve_weights(batch.observations, wanted)
        return values

    def wanted_weights(self, objective_values: Array) -> Array:
        """Update the running ranges, and return WeightNet's targets [objective, batch].

        The targets sum to 1, and are inversely proportional to the normalised values.
        """
        extremes = np.array([objective_values.min(1), objective_values.max(1)])[..., None]
        rate = max(self.settings.range_rate, 1 / (1 + int(self.updates)))
        self.value_ranges += rate * (extremes - self.value_ranges)
        lowest, highest = self.value_ranges
        normalised = ((objective_values - lowest) / (highest - lowest + 1e-8)).clip(0, 1)
        floor = self.settings.lowest_standing
        slopes = 1 / (floor + (1 - floor) * normalised)  # of the sum of the standings' logs
        return np.asarray(slopes / slopes.sum(axis=0))

    def improve_weights(self, observations: Array, wanted: Array) -> None:
        """Take one gradient step on the cross-entropy from `wanted` to WeightNet's weights."""
        weights = softmax(self.weight_net(observations), axis=1)
        self.weight_net.backward((weights - wanted) / wanted.shape[-1])
        self.weight_net.gradient_step(self.settings.weight_learning_rate)
        self.target_weight_net.follow(self.weight_net, self.settings.target_rate)

    def score(self, returns: Array) -> float:
        """Return the mean of the objectives' returns plus the auxiliary returns.

        The weights are equal, because weights that change in training cannot rank checkpoints.
        """
        count, returns = self.task.objectives, returns.mean(axis=0)
        return float(returns[:count].mean() + returns[count:].sum())

    def export(self) -> Arrays:
        """Return the averaged actor and the target WeightNet, in the layout of `Policy`."""
        return super().export() | self.target_weight_net.export("weight_net")

"""MODDPG with dynamic weights: WeightNet sets the objectives' weights from the state.

The paper gives WeightNet no loss, and raising the weighted reward would only move all weight to
the largest term. So it has an aim of its own. The critic learns the value of each reward term.
Placed within its running range, an objective's value says how well it fares in a state.
WeightNet is drawn toward the gradient of the sum of the logs of these standings, so that
whichever objective lags gains weight.
"""

from typing import Annotated, Literal

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor

from cosim_agents.agent import LayerSizes, Task
from cosim_agents.ddpg import Ddpg, DdpgSettings
from cosim_agents.moddpg import WIRELESS_POWER_TABLE
from cosim_agents.policy import Array, Arrays
from cosim_agents.replay import Batch


class DwModdpgSettings(DdpgSettings):
    weighting: Literal["values", "rewards"] = "values"
    """The paper weights the rewards, which pays the actor to linger where costs weigh little."""
    weight_hidden: LayerSizes = (64, 64)
    """WeightNet's hidden layers."""
    weight_learning_rate: PositiveFloat = 1e-3
    """Adam's step size for WeightNet."""
    range_rate: Annotated[float, Field(gt=0, le=1)] = 0.01
    """How fast the running range of each objective's value follows the batches."""
    lowest_standing: Annotated[float, Field(gt=0, le=1)] = 0.25
    """What the bottom of a range maps to. No weight is less than this times another."""


class DwModdpg(Ddpg[DwModdpgSettings]):
    settings_type = DwModdpgSettings
    paper_preset = WIRELESS_POWER_TABLE | {"weighting": "rewards"}
    is_multi_objective = True

    def __init__(
        self, task: Task, settings: DwModdpgSettings, seed: int, device: torch.device
    ) -> None:
        super().__init__(task, settings, seed, device)
        self.weight_net = self.network(
            task.observation_size, task.objectives, hidden=settings.weight_hidden
        )
        self.target_weight_net = self.weight_net.clone()
        self.value_ranges = torch.zeros((2, task.objectives, 1), device=device)

    def term_weights(self, batch: Batch) -> Tensor:
        """Taken when a batch is sampled, so that old experience follows the present weights."""
        weights = torch.ones_like(batch.rewards)
        weights[: self.task.objectives] = self.target_weight_net(batch.observations)[0].softmax(
            dim=0
        )
        return weights

    def critic_outputs(self) -> int:
        """One for each term and, if rewards are weighted, one more for their weighted sum."""
        return self.task.reward_size + (self.settings.weighting == "rewards")

    def critic_rewards(self, batch: Batch) -> Tensor:
        if self.settings.weighting == "values":
            return batch.rewards
        weighted = (self.term_weights(batch) * batch.rewards).sum(dim=0, keepdim=True)
        return torch.cat([batch.rewards, weighted])

    def value_weights(self, batch: Batch) -> Tensor:
        if self.settings.weighting == "values":
            return self.term_weights(batch)
        return torch.cat([torch.zeros_like(batch.rewards), torch.ones_like(batch.discounts)])

    def improve_actor(self, batch: Batch) -> Tensor:
        values = super().improve_actor(batch)
        self.improve_weights(
            batch.observations, self.wanted_weights(values[: self.task.objectives])
        )
        return values

    def wanted_weights(self, objective_values: Tensor) -> Tensor:
        extremes = torch.stack(objective_values.aminmax(dim=1, keepdim=True))
        self.value_ranges.lerp_(
            extremes, max(self.settings.range_rate, 1 / (1 + int(self.updates)))
        )
        lowest, highest = self.value_ranges
        normalised = ((objective_values - lowest) / (highest - lowest + 1e-8)).clamp_(0, 1)
        standings = normalised.mul_(1 - self.settings.lowest_standing).add_(
            self.settings.lowest_standing
        )
        slopes: Tensor = standings.reciprocal_()  # of the sum of their logs
        return slopes.div_(slopes.sum(dim=0))

    def improve_weights(self, observations: Tensor, wanted: Tensor) -> None:
        """One step down the cross-entropy between the wanted weights and WeightNet's."""
        weights = self.weight_net(observations).softmax(dim=1)
        self.weight_net.backward(weights.sub_(wanted).div_(wanted.shape[-1]))
        self.weight_net.gradient_step(self.settings.weight_learning_rate)
        self.target_weight_net.follow(self.weight_net, self.settings.target_rate)

    def score(self, returns: Array) -> float:
        """With equal weights, since a yardstick that moves cannot rank checkpoints."""
        count = self.task.objectives
        return float(returns[:count].mean() + returns[count:].sum())

    def export(self) -> Arrays:
        return super().export() | self.target_weight_net.export("weight_net")

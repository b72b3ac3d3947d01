"""A batch of fleets as a batch of single UAVs, to train one policy that they all share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

from cosim.envs.common import uav_spaces
from cosim.envs.vector import Array, UavVectorEnv
from cosim.scenario import ScenarioLike
from cosim.support.jit import Floats, Singles


class EachUavVectorEnv(VectorEnv[Singles, Singles, Array]):
    """Row `fleet × count + uav` has that UAV's own observation, action and reward."""

    single_action_space: Box[Any]

    def __init__(self, fleets: int, scenario: ScenarioLike) -> None:
        self._fleets = UavVectorEnv(fleets, scenario)
        self.simulation, self.metadata = self._fleets.simulation, self._fleets.metadata
        self._count = self.simulation.scenario.uav.count
        scenario = self.simulation.scenario
        shares_reward = scenario.mission == "aoi" or scenario.models.reward
        self.team_size = self._count if shares_reward else 1
        self.num_envs = fleets * self._count
        self.single_observation_space, self.single_action_space = uav_spaces(self.simulation)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def metrics(self) -> dict[str, Floats]:
        return self._fleets.metrics

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        return self._fleets.reset(seed=seed)[0].reshape(self.num_envs, -1), {}

    def step(self, actions: Singles) -> tuple[Singles, Array, Array, Array, dict[str, Any]]:
        joint_actions = actions.reshape(self._fleets.num_envs, -1)
        observations, _, terminated, truncated, _ = self._fleets.step(joint_actions)
        terms = self.simulation.uav_rewards.astype(np.float32).reshape(self.num_envs, -1)
        return (
            observations.reshape(self.num_envs, -1),
            terms.sum(axis=1),
            terminated.repeat(self._count),
            truncated.repeat(self._count),
            {"vector_reward": terms},
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._fleets.close()

"""One environment: a batch of one."""

from typing import Any

import gymnasium as gym
import numpy as np

from cosim.envs.common import (
    DEFAULT_SCENARIO,
    RENDERING,
    TracePath,
    check_seed,
    draw_seed,
    make_renderer,
    make_spaces,
    open_simulation,
)
from cosim.scenario import Overrides, ScenarioLike
from cosim.support.jit import Singles


class UavEnv(gym.Env[Any, Any]):
    """`cosim/UAV-v0`. The reward is the sum of `info["vector_reward"]`.

    An episode lasts `duration_s` and ends as truncated. `metrics` then holds its figures, and
    keeps them through the next reset.
    """

    metadata = RENDERING.copy()  # Gymnasium's vector wrappers write into it

    def __init__(
        self,
        scenario: ScenarioLike = DEFAULT_SCENARIO,
        overrides: Overrides = None,
        trace: TracePath = None,
        render_mode: str | None = None,
    ) -> None:
        self.simulation = simulation = open_simulation(scenario, overrides, trace)
        self._uavs = simulation.scenario.uav.count
        self.observation_space, self.action_space, self.reward_space = make_spaces(
            simulation, self._uavs
        )
        self.render_mode, self._render = render_mode, make_renderer(self.simulation, render_mode)
        self.reward_dim = self.reward_space.shape[0]
        self.metrics: dict[str, float] = {}
        self._take_views()

    def _take_views(self) -> None:
        simulation = self.simulation
        self._action, self._observation = simulation.actions[0], simulation.observations[0]
        self._rewards, self._show = simulation.rewards[0], simulation.observation_layout.show

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._take_views()  # a view's copy is no view of the copy

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=check_seed(seed))
        self.simulation.reset([draw_seed(self.np_random) if seed is None else seed])
        return self._show(self._observation, self._uavs), {
            "vector_reward": self._rewards.astype(np.float32)
        }

    def step(self, action: Singles) -> tuple[Singles, Any, bool, bool, dict[str, Any]]:
        simulation = self.simulation
        if getattr(action, "shape", None) != self._action.shape:
            action = simulation.action_layout.encode(action, (), self._uavs)
        self._action[:] = action
        simulation.run_slot()
        truncated = not simulation.slots_left
        if truncated:
            self.metrics = {name: value.item() for name, value in simulation.metrics().items()}
        info = {"vector_reward": self._rewards.astype(np.float32)}
        observation = self._show(self._observation, self._uavs)
        return observation, simulation.total_rewards.item(), False, truncated, info

    def render(self) -> Any:
        return self._render()[0] if self._render else None

    def close(self) -> None:
        self.simulation.close()


class MultiObjectiveUavEnv(UavEnv):
    """`cosim/MultiObjectiveUAV-v0`. The reward is a vector, all of it to be maximised."""

    def step(self, action: Singles) -> tuple[Singles, Any, bool, bool, dict[str, Any]]:
        observation, _, terminated, truncated, info = super().step(action)
        return observation, info["vector_reward"].copy(), terminated, truncated, info

"""The Gymnasium environments that run one episode at a time."""

import functools
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from cosim.engine.simulation import Simulation
from cosim.envs.common import RENDERING, OneEpisodeEnv, check_seed, draw_seed, make_spaces
from cosim.support.jit import Singles


class UavEnv(OneEpisodeEnv, gym.Env[Any, Any]):
    """The Gymnasium environment `cosim/UAV-v0`. Its reward is the sum of `info["vector_reward"]`.

    An episode lasts `duration_s` and ends as truncated. `metrics` then holds the episode's metrics,
    and keeps them through the next reset.
    """

    metadata = RENDERING.copy()  # Gymnasium's vector wrappers write into it

    def _set_up(self, simulation: Simulation) -> None:
        self._uavs = simulation.scenario.uav.count
        spaces = make_spaces(simulation, self._uavs)
        self.observation_space, self.action_space, self.reward_space = spaces
        self.reward_dim = self.reward_space.shape[0]
        self._take_views()

    def _take_views(self) -> None:
        simulation = self.simulation
        self._action, self._observation = simulation.actions[0], simulation.observations[0]
        self._rewards = simulation.rewards[0]
        layout = simulation.observation_layout
        show = functools.partial(layout.show, self._observation, self._uavs)
        self._show: Callable[[], Any] = self._observation.copy if layout.is_flat else show

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_show": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._take_views()  # copied views no longer point into the simulation's arrays

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Start an episode, and return the first observation and the info."""
        super().reset(seed=check_seed(seed))
        self.simulation.reset([draw_seed(self.np_random) if seed is None else seed])
        return self._show(), {"vector_reward": self._rewards.astype(np.float32)}

    def step(self, action: Singles) -> tuple[Singles, Any, bool, bool, dict[str, Any]]:
        """Run one slot. Return observation, reward, terminated (always False), truncated, info."""
        simulation = self.simulation
        if getattr(action, "shape", None) != self._action.shape:
            action = simulation.action_layout.encode(action, (), self._uavs)
        self._action[:] = action
        simulation.run_slot()
        truncated = not simulation.slots_left
        if truncated:
            self._keep_metrics()
        info = {"vector_reward": self._rewards.astype(np.float32)}
        return self._show(), simulation.total_rewards.item(), False, truncated, info


class MultiObjectiveUavEnv(UavEnv):
    """`cosim/MultiObjectiveUAV-v0`: the reward is a vector, and every term is to be maximised."""

    def step(self, action: Singles) -> tuple[Singles, Any, bool, bool, dict[str, Any]]:
        """Run one slot as `UavEnv.step` does, but return the reward as a vector [term]."""
        observation, _, terminated, truncated, info = super().step(action)
        return observation, info["vector_reward"].copy(), terminated, truncated, info

"""The batched engine as a Stable-Baselines3 vector environment."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from cosim.envs.vector import UavVectorEnv


class SB3VecEnv(VecEnv):
    """Takes the arguments of `gym.make_vec`. An episode's last info holds its `metrics`."""

    def __init__(self, num_envs: int, **arguments: Any) -> None:
        self.envs = envs = UavVectorEnv(
            num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **arguments
        )
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> NDArray[Any]:
        seeds = [seed for seed in self._seeds if seed is not None]
        self._reset_seeds()
        return self.envs.reset(seed=seeds or None)[0]

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, _, truncations, info = self.envs.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for env in np.flatnonzero(truncations):
            metrics = {name: row[env].item() for name, row in self.envs.metrics.items()}
            infos[env] = {
                "TimeLimit.truncated": True,
                "terminal_observation": info["final_obs"][env],
                "episode": {"r": metrics["return"], "l": self.envs.simulation.scenario.slots},
                "metrics": metrics,
            }
        return observations, rewards.astype(np.float32), truncations, infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        result = getattr(self.envs, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

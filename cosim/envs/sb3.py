"""The batched engine as a Stable-Baselines3 vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from cosim.envs.common import RENDERING
from cosim.envs.vector import UavVectorEnv
from cosim.support.errors import InputError


class SB3VecEnv(VecEnv):
    """A Stable-Baselines3 `VecEnv` that behaves like a `DummyVecEnv` of single environments.

    It takes the arguments of `gym.make_vec`, or the vector environment that those made.
    An episode's last info also holds its `metrics`, and the `episode` that a `Monitor` would add.
    """

    def __init__(self, num_envs: int | UavVectorEnv, **arguments: Any) -> None:
        envs = (
            num_envs if isinstance(num_envs, UavVectorEnv) else UavVectorEnv(num_envs, **arguments)
        )
        envs.metadata["autoreset_mode"] = AutoresetMode.SAME_STEP
        self.envs, num_envs = envs, envs.num_envs
        self._rows = [_Row(envs, row) for row in range(num_envs)]
        actions = envs.single_action_space
        if isinstance(actions, spaces.Dict):  # which no algorithm of theirs takes
            actions = spaces.Box(-1, 1, envs.simulation.actions.shape[1:], np.float32)
        super().__init__(num_envs, envs.single_observation_space, actions)
        self.metadata = RENDERING.copy()

    def reset(self) -> NDArray[Any]:
        """Start an episode in every environment, and return the observations [env, ...]."""
        observations, info = self.envs.reset(seed=self._seeds)
        self.reset_infos = [{"vector_reward": terms} for terms in info["vector_reward"]]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        """Store the actions [env, ...] for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Run one slot, and return observations, rewards [env], dones [env] and infos.

        At the end of an episode, all environments reset in the same step.
        """
        observations, rewards, _, truncations, info = self.envs.step(self._actions)
        is_over = bool(truncations[0])  # all rows end together
        infos: list[dict[str, Any]] = [
            {"vector_reward": terms, "TimeLimit.truncated": is_over}
            for terms in (info["final_info"] if is_over else info)["vector_reward"]
        ]
        if is_over:
            self.reset_infos = [{"vector_reward": terms} for terms in info["vector_reward"]]
            for row, own, last in zip(self._rows, infos, info["final_obs"], strict=True):
                own |= {"terminal_observation": last, "metrics": row.metrics}
                own["episode"] = {"r": own["metrics"]["return"], "l": self.envs.episode_steps}
        return observations, rewards.astype(np.float32), truncations, infos

    def close(self) -> None:
        """Close the underlying vector environment and its simulation."""
        self.envs.close()

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        """Return each RGB image [height, width, 3], or a list of None without a render mode."""
        return list(self.envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute of each chosen environment (default: all)."""
        return [getattr(self._rows[row], attr_name) for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute on each chosen environment (default: all)."""
        for row in self._get_indices(indices):
            setattr(self._rows[row], attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method of each chosen environment. `reset` and `step` raise an `InputError`."""
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Return False for each chosen environment, as rows of a batch have no wrappers."""
        return [False for _ in self._get_indices(indices)]


class _Row(gym.Env[Any, Any]):
    """One row of the batch, with the attributes and methods of a single environment."""

    metadata = RENDERING.copy()

    def __init__(self, envs: UavVectorEnv, row: int) -> None:
        self._envs, self._row = envs, row
        self.simulation, self.render_mode = envs.simulation, envs.render_mode
        self.observation_space = envs.single_observation_space
        self.action_space = envs.single_action_space
        self.reward_space, self.reward_dim = envs.reward_space, envs.reward_dim

    @property
    def metrics(self) -> dict[str, float]:
        """The metrics of the episode that ended last in this row."""
        return {name: values[self._row].item() for name, values in self._envs.metrics.items()}

    @property
    def np_random(self) -> np.random.Generator:
        """The generator that seeds unseeded resets of this row."""
        return self._envs.generator(self._row)

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._envs.seed_row(self._row, generator)

    def render(self) -> Any:
        """Return an RGB image [height, width, 3] of this row, or None without a render mode."""
        return self._envs.render_rows([self._row])[0] if self.render_mode else None

    def reset(self, *_: Any, **__: Any) -> Any:
        """Raise an `InputError`, because rows can only reset and step together."""
        raise InputError("The environments share one clock, so they only reset and step together.")

    step = reset

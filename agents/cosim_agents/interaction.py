"""A Gymnasium vector environment as the agents need it: scaled, seeded and restorable."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv

from cosim_agents.agent import Step
from cosim_agents.arrays import Array, Arrays
from cosim_agents.policy import actions_in_bounds, unit_observations
from cosim_agents.seeds import TRAINING_SEEDS

type Envs = VectorEnv[Any, Any, Any]


def reward_terms(rewards: Array, info: dict[str, Any]) -> Array:
    """Return the rewards as [env, term]: `info["vector_reward"]` if present, else `rewards`."""
    return np.asarray(info.get("vector_reward", rewards), np.float32).reshape(len(rewards), -1)


def teams_in(info: dict[str, Any], envs: Envs) -> Array:
    """Return each environment's team [env], from a reset's `info["team"]`. -1 marks an idle one."""
    return np.asarray(info.get("team", np.arange(envs.num_envs)))


def _scaling(name: str, space: Space[Any]) -> Arrays:
    if isinstance(space, Discrete) and name == "action":
        return {"action.choices": np.array([space.n]), "action.first": np.array([space.start])}
    if not isinstance(space, Box) or len(space.shape) != 1:
        raise ValueError(f"The {name} space should be a flat Box, not {space}.")
    low, high = space.low.astype(np.float64), space.high.astype(np.float64)
    is_bounded = (np.abs(low) < 1e15) & (np.abs(high) < 1e15) & (low < high)
    low, high = np.where(is_bounded, low, -1), np.where(is_bounded, high, 1)
    return {
        f"{name}.centre": ((high + low) / 2).astype(np.float32),
        f"{name}.half_range": ((high - low) / 2).astype(np.float32),
    }


class Interaction:
    """Steps a vector environment with scaled observations and actions, and can restore it.

    Its state is the last reset's seed and the actions since, so any deterministic environment can
    be restored by replaying them. Each seed is used for `repeats` rounds of episodes.
    """

    def __init__(self, envs: Envs, seed: int, repeats: int = 1) -> None:
        if envs.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP) != AutoresetMode.NEXT_STEP:
            raise ValueError("The environments should reset in Gymnasium's default next-step mode.")
        self._envs, self._seed, self._repeats = envs, seed, repeats
        self.scaling = _scaling("observation", envs.single_observation_space)
        self.scaling |= _scaling("action", envs.single_action_space)
        centres, half_ranges = (self.scaling[f"observation.{x}"] for x in ("centre", "half_range"))
        self._is_unit = not centres.any() and (half_ranges == 1).all()
        self._begin_round(0)

    def _scaled(self, observations: Array) -> Array:
        if self._is_unit:
            return np.asarray(observations, np.float32)
        return unit_observations(self.scaling, observations)

    def _begin_round(self, number: int) -> None:
        self._round = number
        self._journal: list[Array] = []
        generator = np.random.default_rng([self._seed, number // self._repeats])
        seed = generator.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop)
        observations, info = self._envs.reset(seed=int(seed))
        self.teams = teams_in(info, self._envs)
        self.observations = self._scaled(observations)
        self._ended = np.zeros(self._envs.num_envs, bool)

    @property
    def is_new_round(self) -> bool:
        """Whether all episodes have just begun together."""
        return not self._journal

    def step(self, actions: Array) -> Step:
        """Apply actions [env, action] in [-1, 1]. Reset with a new seed if all episodes end."""
        self._journal.append(actions)
        scaled = actions_in_bounds(self.scaling, actions)
        observations, rewards, terminated, truncated, info = self._envs.step(scaled)
        following, ended = self._scaled(observations), terminated | truncated
        terms = reward_terms(rewards, info)
        is_real = ~self._ended & (self.teams >= 0)
        step = Step(self.observations, actions, terms, following, terminated, ended, is_real)
        self.observations, self._ended = following, ended
        if ended.all():
            self._begin_round(self._round + 1)
        return step

    def state(self) -> Arrays:
        """Return the number of the last reset and the actions since, [step, env, action]."""
        return {"round": np.array(self._round), "journal": np.array(self._journal, np.float32)}

    def restore(self, state: Arrays) -> None:
        """Bring the environments to a saved `state` by resetting and replaying its actions."""
        self._begin_round(int(state["round"]))
        for actions in state["journal"]:
            self.step(actions)

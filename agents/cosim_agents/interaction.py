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
    be restored by replaying them.
    """

    def __init__(self, envs: Envs, seed: int) -> None:
        if envs.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP) != AutoresetMode.NEXT_STEP:
            raise ValueError("The environments should reset in Gymnasium's default next-step mode.")
        self._envs, self._seed = envs, seed
        self.scaling = _scaling("observation", envs.single_observation_space)
        self.scaling |= _scaling("action", envs.single_action_space)
        self._begin_round(0)

    def _begin_round(self, number: int) -> None:
        self._round = number
        self._journal: list[Array] = []
        generator = np.random.default_rng([self._seed, number])
        seed = generator.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop)
        observations, _ = self._envs.reset(seed=int(seed))
        self.observations = unit_observations(self.scaling, observations)
        self._ended = np.zeros(self._envs.num_envs, bool)

    def step(self, actions: Array) -> Step:
        """Apply actions [env, action] in [-1, 1]. Reset with a new seed if all episodes end."""
        self._journal.append(actions)
        scaled = actions_in_bounds(self.scaling, actions)
        observations, rewards, terminated, truncated, info = self._envs.step(scaled)
        following, ended = unit_observations(self.scaling, observations), terminated | truncated
        terms = reward_terms(rewards, info)
        step = Step(self.observations, actions, terms, following, terminated, ended, ~self._ended)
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

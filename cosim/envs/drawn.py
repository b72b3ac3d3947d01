"""Several scenarios as one vector environment, to train one policy for all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

from cosim.envs.each_uav import Array, EachUavVectorEnv
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Singles


class DrawnVectorEnv(VectorEnv[Singles, Array, Array]):
    """At each reset, the seed picks the scenario for all rows. A row is one UAV.

    Rows that make no whole fleet are idle: their `info["team"]` is -1.
    """

    metadata = EachUavVectorEnv.metadata

    def __init__(self, rows: int, scenarios: Sequence[ResolvedScenario], is_discrete: bool) -> None:
        self._all = [EachUavVectorEnv(rows // x.uav.count, x, is_discrete) for x in scenarios]
        # A fleet has a term for separation, which is 0 for a single UAV.
        self._drawn = first = max(self._all, key=lambda each: each.simulation.rewards.shape[1])
        self._terms = first.simulation.rewards.shape[1]
        self.num_envs, self.simulation = rows, first.simulation
        spaces = first.single_observation_space, first.single_action_space
        if any((x.single_observation_space, x.single_action_space) != spaces for x in self._all):
            raise InputError(
                "One policy cannot fly all of these scenarios: an observation or an action that "
                "lists the nodes fits only one number of them, and `paper` only one area."
            )
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(each, rows) for each in spaces)

    @property
    def metrics(self) -> dict[str, Floats]:
        """The metrics of the episodes that ended last."""
        return self._drawn.metrics

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Start episodes of the scenario number `seed` modulo their count."""
        assert seed is not None
        self._drawn = self._all[seed % len(self._all)]
        observations, info = self._drawn.reset(seed=seed)
        return self._padded(observations, 0), {"team": self._padded(info["team"], -1)}

    def step(self, actions: Array) -> tuple[Singles, Array, Array, Array, dict[str, Any]]:
        """Run one slot with actions [row, action]. `info["vector_reward"]` is [row, term]."""
        observations, rewards, *flags, info = self._drawn.step(actions[: self._drawn.num_envs])
        terms = np.zeros((self.num_envs, self._terms), np.float32)
        own = info["vector_reward"]
        terms[: len(own), : own.shape[1]] = own
        terminated, truncated = (np.full(self.num_envs, each[0]) for each in flags)
        observations, rewards = self._padded(observations, 0), self._padded(rewards, 0)
        return observations, rewards, terminated, truncated, {"vector_reward": terms}

    def _padded(self, array: Array, value: int) -> Array:
        if not (idle := self.num_envs - len(array)):
            return array
        return np.concatenate([array, np.full((idle, *array.shape[1:]), value, array.dtype)])

    def close_extras(self, **kwargs: Any) -> None:
        """Close the simulations. Gymnasium's `close` calls this."""
        for each in self._all:
            each.close()

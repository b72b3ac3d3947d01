"""A batch of fleets as a batch of single UAVs, to train one policy that they all share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cosim.engine.simulation import Simulation
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.jit import Floats, Singles

Array = NDArray[Any]


class EachUavVectorEnv(VectorEnv[Singles, Array, Array]):
    """A vector environment with one row for each UAV: row `fleet × count + uav`.

    A row has that UAV's own reward, and its flat observation and action. Reset it with a seed
    after each episode. `metrics` holds the metrics of the episodes that ended last. With
    `is_discrete`, an action is the index of one of `ActionLayout.joint_choices`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, fleets: int, scenario: ResolvedScenario, is_discrete: bool = False) -> None:
        self.simulation = simulation = Simulation(scenario, fleets)
        self.num_envs = fleets * scenario.uav.count
        self._teams = np.arange(self.num_envs) // scenario.uav.count
        self.metrics: dict[str, Floats] = {}
        layout = simulation.observation_layout
        self.single_observation_space = Box(layout.low, layout.high, dtype=np.float32)
        self.single_action_space = Box(-1, 1, (simulation.action_layout.width,), np.float32)
        self._choices = simulation.action_layout.joint_choices() if is_discrete else None
        if self._choices is not None:
            self.single_action_space = Discrete(len(self._choices))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Start fleet i with the seed `seed + i`. `info["team"]` has each row's fleet."""
        assert seed is not None
        self.simulation.reset(range(seed, seed + len(self.simulation.actions)))
        return self.simulation.observations.reshape(self.num_envs, -1).copy(), {"team": self._teams}

    def step(self, actions: Array) -> tuple[Singles, Array, Array, Array, dict[str, Any]]:
        """Run one slot with actions [row, action]. `info["vector_reward"]` is [row, term]."""
        simulation = self.simulation
        continuous = actions if self._choices is None else self._choices[actions]
        simulation.step(continuous.reshape(simulation.actions.shape))
        if not simulation.slots_left:
            self.metrics = simulation.metrics()
        terms = simulation.uav_rewards.astype(np.float32).reshape(self.num_envs, -1)
        return (
            simulation.observations.reshape(self.num_envs, -1).copy(),
            terms.sum(axis=1),
            np.zeros(self.num_envs, bool),
            np.full(self.num_envs, not simulation.slots_left),
            {"vector_reward": terms},
        )

    def close_extras(self, **kwargs: Any) -> None:
        """Close the simulation. Gymnasium's `close` calls this."""
        self.simulation.close()

"""A fleet as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from gymnasium.utils import seeding

from cosim.engine.simulation import Simulation
from cosim.envs.common import RENDERING, OneEpisodeEnv, check_seed, draw_seed, make_spaces
from cosim.envs.global_state import GlobalState
from cosim.support.errors import InputError
from cosim.support.jit import Singles

try:
    from pettingzoo import ParallelEnv
except ImportError:
    raise InputError('This needs the pettingzoo extra: pip install ".[pettingzoo]"') from None

Infos = dict[str, dict[str, Any]]


class UavParallelEnv(OneEpisodeEnv, ParallelEnv[str, Singles, Singles]):  # type: ignore[misc]
    """The PettingZoo environment `cosim.parallel_env`, with agents uav_0, uav_1 and so on.

    All agents stay until the episode is truncated, even those that have landed. `metrics` then
    holds the episode's metrics.
    """

    metadata = RENDERING | {"name": "cosim_fleet_v0"}

    def _set_up(self, simulation: Simulation) -> None:
        self.possible_agents = [f"uav_{index}" for index in range(simulation.scenario.uav.count)]
        self.agents: list[str] = []
        spaces = {agent: make_spaces(simulation, 1) for agent in self.possible_agents}
        self.observation_spaces = {agent: pair[0] for agent, pair in spaces.items()}
        self.action_spaces = {agent: pair[1] for agent, pair in spaces.items()}
        self._state = GlobalState(simulation)
        self.state_space = Box(-1, 1, self._state.shape, np.float32)
        self.np_random = seeding.np_random()[0]

    @property
    def unwrapped(self) -> UavParallelEnv:
        """This environment itself, as it wraps no other."""
        return self

    def observation_space(self, agent: str) -> Space[Any]:
        """Return the space of one UAV's observation."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        """Return the space of one UAV's action."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Singles], Infos]:
        """Start an episode, and return the observations and infos, each by agent."""
        if seed is not None:
            self.np_random = seeding.np_random(check_seed(seed))[0]
        self.simulation.reset([draw_seed(self.np_random) if seed is None else seed])
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(
        self, actions: dict[str, Singles]
    ) -> tuple[dict[str, Singles], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Run one slot with an action for every agent.

        Returns observations, rewards, terminations (always False), truncations and infos, each by
        agent. An info has the agent's `vector_reward`, [term].
        """
        simulation, agents = self.simulation, self.agents
        rows = simulation.actions.reshape(len(self.possible_agents), -1)
        shape = rows.shape[1:]
        for index, agent in enumerate(agents):
            action = actions.get(agent)
            is_plain = getattr(action, "shape", None) == shape
            rows[index] = action if is_plain else self._encoded(agent, action)
        simulation.run_slot()
        truncated = not simulation.slots_left
        if truncated:
            self._keep_metrics()
            self.agents = []
        rewards: dict[str, float] = dict(
            zip(agents, map(sum, simulation.uav_rewards[0].tolist()), strict=True)
        )
        ends = dict.fromkeys(agents, False), dict.fromkeys(agents, truncated)
        return self._observations(), rewards, *ends, self._infos()

    def _encoded(self, agent: str, action: Any) -> Singles:
        try:
            return self.simulation.action_layout.encode(action, (), 1)
        except InputError as error:
            raise InputError(f"{agent}: {error}") from None

    def _observations(self) -> dict[str, Singles]:
        layout = self.simulation.observation_layout
        rows = layout.buffer[0].copy()
        shown = rows if layout.is_flat else [layout.show(row, 1) for row in rows]
        return {agent: shown[index] for index, agent in enumerate(self.possible_agents)}

    def _infos(self) -> Infos:
        terms = self.simulation.uav_rewards[0].astype(np.float32)
        return {agent: {"vector_reward": terms[i]} for i, agent in enumerate(self.possible_agents)}

    def state(self) -> Singles:
        """Return the global state for a centralised critic: a flat vector in [-1, 1]."""
        return self._state()


parallel_env = UavParallelEnv  # the name that PettingZoo's users look for

"""Many environments in one batched simulation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cosim.envs.common import (
    DEFAULT_SCENARIO,
    RENDERING,
    TracePath,
    make_renderer,
    make_spaces,
)
from cosim.missions import make_simulation
from cosim.scenario import Overrides, ScenarioLike, load_scenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Singles

Array = NDArray[Any]


class UavVectorEnv(VectorEnv[Singles, Singles, Array]):
    """Row i runs exactly as a single environment with the seed `seed + i` would.

    All episodes are equally long, so all rows end and restart together. `metrics` holds the
    figures of the episodes that ended last.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike = DEFAULT_SCENARIO,
        overrides: Overrides = None,
        trace: TracePath = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self._autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = RENDERING | {"autoreset_mode": self._autoreset_mode}
        self.num_envs = num_envs
        self.simulation = make_simulation(load_scenario(scenario, overrides, trace), num_envs)
        spaces = make_spaces(self.simulation)
        self.single_observation_space, self.single_action_space, self.reward_space = spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode, self._render = render_mode, make_renderer(self.simulation, render_mode)
        self.reward_dim = self.reward_space.shape[0]
        self.metrics: dict[str, Floats] = {}
        self._all, self._none = np.ones(num_envs, bool), np.zeros(num_envs, bool)
        self._restarts_next = False

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        if not np.all((options or {}).get("reset_mask", True)):
            raise InputError("The environments share one clock, so they can only reset together.")
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        if seeds is not None and len(seeds) != self.num_envs:
            raise InputError(f"Give one seed, or {self.num_envs}, not {len(seeds)}.")
        self.simulation.reset(seeds)
        super().reset(seed=None if seeds is None else int(seeds[0]))
        self._restarts_next = False
        return self.simulation.observations.copy(), self._info()

    def step(self, actions: Singles) -> tuple[Singles, Array, Array, Array, dict[str, Any]]:
        simulation = self.simulation
        if self._restarts_next:
            observations, info = self.reset()
            return observations, self._rewards(), self._none.copy(), self._none.copy(), info

        simulation.step(actions)
        observations, rewards, info = simulation.observations.copy(), self._rewards(), self._info()
        truncations = self._none if simulation.slots_left else self._all
        if not simulation.slots_left:
            self.metrics = simulation.metrics()
            self._restarts_next = self._autoreset_mode == AutoresetMode.NEXT_STEP
            if self._autoreset_mode == AutoresetMode.SAME_STEP:
                final = {"final_obs": observations, "final_info": info}
                observations, info = self.reset()
                info |= final | {f"_{key}": self._all.copy() for key in final}
        return observations, rewards, self._none.copy(), truncations.copy(), info

    def _rewards(self) -> Array:
        return self.simulation.total_rewards.copy()

    def _info(self) -> dict[str, Any]:
        vectors = self.simulation.rewards.astype(np.float32)
        return {"vector_reward": vectors, "_vector_reward": self._all.copy()}

    def render(self) -> Any:
        return tuple(self._render()) if self._render else None

    def close_extras(self, **kwargs: Any) -> None:
        self.simulation.close()


class MultiObjectiveUavVectorEnv(UavVectorEnv):
    """The rewards have shape [env, term]."""

    def _rewards(self) -> Array:
        return self.simulation.rewards.astype(np.float32)

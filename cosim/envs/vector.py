"""Many environments in one batched simulation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import NDArray

from cosim.envs import common
from cosim.scenario import Overrides, ScenarioLike
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Singles

Array = NDArray[Any]


class UavVectorEnv(VectorEnv[Any, Any, Array]):
    """A Gymnasium vector environment. Row i equals a single environment seeded `seed + i`.

    All episodes are equally long, so all rows end and restart together. `metrics` holds the
    metrics of the episodes that ended last. `max_episode_steps` acts as `TimeLimit` does.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike = common.DEFAULT_SCENARIO,
        overrides: Overrides = None,
        trace: common.TracePath = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        limit = None if max_episode_steps == -1 else max_episode_steps  # as in `gym.make`
        if limit is not None and not (isinstance(limit, int | np.integer) and limit > 0):
            raise InputError(f"max_episode_steps should be at least 1, not {limit!r}.")
        self.metadata = common.RENDERING | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.num_envs = num_envs
        self.simulation = common.open_simulation(scenario, overrides, trace, num_envs)
        self._uavs = self.simulation.scenario.uav.count
        spaces = common.make_spaces(self.simulation, self._uavs)
        self.single_observation_space, self.single_action_space, self.reward_space = spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode
        self._render = common.make_renderer(self.simulation, render_mode)
        self.reward_dim = self.reward_space.shape[0]
        self.metrics: dict[str, Floats] = {}
        self._all, self._none = np.ones(num_envs, bool), np.zeros(num_envs, bool)
        self._restarts_next = False
        slots = self.simulation.scenario.slots
        self.episode_steps = min(limit or slots, slots)
        self._slots_spared = slots - self.episode_steps
        # Each row's generator, or the seed to make it from when it is first needed.
        self._generators: list[np.random.Generator | int] = []

    def generator(self, row: int) -> np.random.Generator:
        """Return the generator that seeds a row's unseeded resets. Row 0 uses `np_random`."""
        if not self._generators or self._generators[0] is not self.np_random:  # it was replaced
            others = self.np_random.integers(2**63, size=self.num_envs - 1).tolist()
            self._generators = [self.np_random, *others]
        generator = self._generators[row]
        if isinstance(generator, int):
            generator = self._generators[row] = seeding.np_random(generator)[0]
        return generator

    def seed_row(self, row: int, generator: np.random.Generator | int) -> None:
        """Set a row's random number generator, from a generator or a seed."""
        self.generator(0)
        if row:
            self._generators[row] = generator
            return
        if isinstance(generator, int):
            super().reset(seed=generator)
        else:
            self.np_random = generator
        self._generators[0] = self.np_random

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Singles, dict[str, Any]]:
        """Start an episode in every row, and return the observations [env, ...] and the info.

        `seed` is one number, which gives row i the seed `seed + i`, or a seed or None for each row.
        """
        if not np.all((options or {}).get("reset_mask", True)):
            raise InputError("The environments share one clock, so they can only reset together.")
        if isinstance(seed, int | np.integer):
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(map(common.check_seed, seed))
        if len(seeds) != self.num_envs:
            raise InputError(f"Give one seed, or {self.num_envs}, not {len(seeds)}.")
        episode_seeds = []
        for row, given in enumerate(seeds):
            if given is not None:
                self.seed_row(row, given)
            episode_seeds.append(common.draw_seed(self.generator(row)) if given is None else given)
        self.simulation.reset(map(self._episode_seed, episode_seeds))
        self._restarts_next = False
        return self._observations(), self._info()

    def step(self, actions: Singles) -> tuple[Singles, Array, Array, Array, dict[str, Any]]:
        """Run one slot in every row, with actions [env, ...].

        Returns observations, rewards, terminations (always False), truncations and an info whose
        `vector_reward` is [env, term]. In next-step autoreset mode, the call after an episode's
        last step only resets.
        """
        simulation = self.simulation
        if self._restarts_next:
            observations, info = self.reset()
            return observations, self._rewards(), self._none.copy(), self._none.copy(), info

        simulation.step(simulation.action_layout.encode(actions, (self.num_envs,), self._uavs))
        observations, rewards, info = self._observations(), self._rewards(), self._info()
        is_over = simulation.slots_left <= self._slots_spared
        truncations = self._all if is_over else self._none
        if is_over:
            self.metrics = simulation.metrics()
            self._restarts_next = self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
            if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP:
                final = {"final_obs": self._by_row(observations), "final_info": info}
                observations, info = self.reset()
                info |= final | {f"_{key}": self._all.copy() for key in final}
        return observations, rewards, self._none.copy(), truncations.copy(), info

    def _episode_seed(self, seed: int) -> int:
        return seed

    def _observations(self) -> Any:
        return self.simulation.observation_layout.show(self.simulation.observations, self._uavs)

    def _by_row(self, observations: Any) -> Array:
        if not isinstance(observations, dict):
            return np.asarray(observations)
        return np.fromiter(iterate(self.observation_space, observations), object)

    def _rewards(self) -> Array:
        return self.simulation.total_rewards.copy()

    def _info(self) -> dict[str, Any]:
        vectors = self.simulation.rewards.astype(np.float32)
        return {"vector_reward": vectors, "_vector_reward": self._all.copy()}

    def render(self) -> Any:
        """Return each row's RGB image [height, width, 3], or None without a render mode."""
        return tuple(self.render_rows(range(self.num_envs))) if self._render else None

    def render_rows(self, rows: Sequence[int]) -> list[Any]:
        """Return an RGB image [height, width, 3] for each of these rows. It needs a render mode."""
        assert self._render
        return self._render(rows)

    def close_extras(self, **kwargs: Any) -> None:
        """Close the simulation. Gymnasium's `close` calls this."""
        self.simulation.close()


class MultiObjectiveUavVectorEnv(UavVectorEnv):
    """A `UavVectorEnv` whose rewards are vectors, [env, term]."""

    def _rewards(self) -> Array:
        return self.simulation.rewards.astype(np.float32)

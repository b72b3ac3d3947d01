"""Flights as an offline reinforcement-learning dataset for Minari."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from cosim.engine.simulation import Simulation
from cosim.scenario.nesting import code_among, with_code_named
from cosim.scenario.settings import FORMAT_VERSION
from cosim.support.cache import release
from cosim.support.code import is_code_name
from cosim.support.errors import InputError

try:
    import minari
    from minari.data_collector import EpisodeBuffer
    from minari.dataset.minari_dataset import parse_dataset_id
    from minari.storage import get_dataset_path
except ImportError:
    raise InputError('--minari needs the minari extra: pip install ".[minari]"') from None


class DatasetRecorder:
    """Collects the first environment's episodes as Minari episode buffers."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.episodes: list[EpisodeBuffer] = []

    def note(self) -> None:
        """Record the current slot. After the last slot, add the episode to `episodes`."""
        simulation = self._simulation
        if simulation.world.slot[0] == 0:
            self._slots: list[tuple[Any, ...]] = []
        arrays = simulation.observations, simulation.actions, simulation.rewards
        self._slots.append(
            (*(each[0].astype(np.float32) for each in arrays), simulation.total_rewards[0])
        )
        if not simulation.slots_left:
            observations, actions, vector_rewards, rewards = map(
                np.array, zip(*self._slots, strict=True)
            )
            uavs = simulation.scenario.uav.count
            is_last = np.arange(simulation.world.slots) == simulation.world.slots - 1
            self.episodes.append(
                EpisodeBuffer(
                    id=len(self.episodes),
                    seed=simulation.world.seeds[0].item(),
                    observations=simulation.observation_layout.show(observations, uavs),
                    actions=simulation.action_layout.decode(actions[1:], uavs),
                    rewards=rewards[1:].tolist(),
                    terminations=[False] * len(is_last),
                    truncations=is_last.tolist(),
                    infos={"vector_reward": vector_rewards},
                )
            )


@contextlib.contextmanager
def recording_dataset(
    dataset_id: str, simulation: Simulation, policy_name: str
) -> Iterator[DatasetRecorder]:
    """Yield a recorder, and write its episodes as a new Minari dataset when the block ends."""
    try:
        parse_dataset_id(dataset_id)
    except (ValueError, TypeError):
        hint = "Write it like cosim/city-v0, with at least two letters before the slash."
        raise InputError(f"'{dataset_id}' is no Minari id. {hint}") from None
    if get_dataset_path(dataset_id).exists():
        raise InputError(f"Minari has a dataset '{dataset_id}' already. Raise its version.")
    settings = {"version": FORMAT_VERSION, **with_code_named(simulation.scenario.given)}
    for name in code_among(settings).values():
        if not is_code_name(name):
            raise InputError(f"A dataset must be able to import {name}. Define it in a module.")
    recorder = DatasetRecorder(simulation)
    yield recorder

    env = gym.make("cosim/UAV-v0", scenario=settings)
    with env, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`.*` is set to None")  # of authors and links
        minari.create_dataset_from_buffers(
            dataset_id,
            recorder.episodes,
            env,
            algorithm_name=policy_name,
            description=f"Made with sumo-uav-cosim {release()}",
        )

"""Flights as an offline reinforcement-learning dataset for Minari."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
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


def _episode(number: int, slots: list[tuple[Any, ...]], simulation: Simulation) -> EpisodeBuffer:
    observations, actions, vector_rewards, rewards = map(np.array, zip(*slots, strict=True))
    uavs, steps = simulation.scenario.uav.count, simulation.world.slots
    return EpisodeBuffer(
        id=number,
        seed=simulation.world.seeds[0].item(),
        observations=simulation.observation_layout.show(observations, uavs),
        actions=simulation.action_layout.decode(actions[1:], uavs),
        rewards=rewards[1:].tolist(),
        terminations=[False] * steps,
        truncations=[False] * (steps - 1) + [True],
        infos={"vector_reward": vector_rewards},
    )


@contextlib.contextmanager
def recording_dataset(
    dataset_id: str, simulation: Simulation, policy_name: str
) -> Iterator[Callable[[], None]]:
    """Yield a recorder of the first environment, and write a new Minari dataset afterwards."""
    try:
        parse_dataset_id(dataset_id)
    except ValueError, TypeError:
        hint = "Write it like cosim/city-v0, with at least two letters before the slash."
        raise InputError(f"'{dataset_id}' is no Minari id. {hint}") from None
    if get_dataset_path(dataset_id).exists():
        raise InputError(f"Minari has a dataset '{dataset_id}' already. Raise its version.")
    settings = {"version": FORMAT_VERSION, **with_code_named(simulation.scenario.given)}
    for name in code_among(settings).values():
        if not is_code_name(name):
            raise InputError(f"A dataset must be able to import {name}. Define it in a module.")
    episodes: list[EpisodeBuffer] = []
    slots: list[tuple[Any, ...]] = []

    def note() -> None:
        arrays = simulation.observations, simulation.actions, simulation.rewards
        slots.append((*(x[0].astype(np.float32) for x in arrays), simulation.total_rewards[0]))
        if not simulation.slots_left:
            episodes.append(_episode(len(episodes), slots, simulation))
            slots.clear()

    yield note

    env = gym.make("cosim/UAV-v0", scenario=settings)
    with env, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`.*` is set to None")  # of authors and links
        description = f"Made with sumo-uav-cosim {release()}"
        minari.create_dataset_from_buffers(
            dataset_id, episodes, env, algorithm_name=policy_name, description=description
        )

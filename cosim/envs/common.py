"""What the single and the vector environment share."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box

from cosim.engine.simulation import Simulation
from cosim.support.errors import InputError
from cosim.support.streams import plain_seed

TracePath: TypeAlias = str | os.PathLike[str] | None

DEFAULT_SCENARIO = "z-road"
RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}


def draw_seed(generator: np.random.Generator) -> int:
    """For an episode whose reset names none."""
    return int(generator.integers(2**63))


def check_seed(seed: int | None) -> int | None:
    """As the plain int that Gymnasium insists on."""
    return None if seed is None else plain_seed(seed)


def uav_spaces(simulation: Simulation) -> tuple[Box[Any], Box[Any]]:
    """One UAV's observation and action spaces."""
    axes = simulation.actions.shape[1] // simulation.scenario.uav.count
    low, high = simulation.mission.observer.bounds
    return Box(low, high, dtype=np.float32), Box(-1, 1, (axes,), np.float32)


def make_spaces(simulation: Simulation) -> tuple[Box[Any], Box[Any], Box[Any]]:
    """One environment's observation, action and vector reward spaces: its UAVs' in a row."""
    uavs = simulation.scenario.uav.count
    low, high = (np.tile(bound, uavs) for bound in simulation.mission.observer.bounds)
    return (
        Box(low, high, dtype=np.float32),
        Box(-1, 1, simulation.actions.shape[1:], np.float32),
        Box(-np.inf, np.inf, simulation.rewards.shape[1:], np.float32),
    )


def make_renderer(simulation: Simulation, mode: str | None) -> Callable[..., list[Any]] | None:
    if mode is None:
        return None
    if mode not in RENDERING["render_modes"]:
        raise InputError(
            'The only render mode is rgb_array. For sumo-gui, set "traffic.backend" to "gui".'
        )
    from cosim.viz.frames import LiveFrames

    return LiveFrames(simulation)

"""What the single and the vector environment share."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box

from cosim.engine.simulation import Simulation
from cosim.support.errors import InputError

Overrides: TypeAlias = Mapping[str, Any] | None
TracePath: TypeAlias = str | os.PathLike[str] | None

DEFAULT_SCENARIO = "z-road"


def make_spaces(simulation: Simulation) -> tuple[Box[Any], Box[Any], Box[Any]]:
    """One environment's observation, action and vector reward spaces."""
    uavs = simulation.scenario.uav.count
    low, high = (np.tile(bound, uavs) for bound in simulation.mission.observation_bounds)
    return (
        Box(low, high, dtype=np.float32),
        Box(-1, 1, simulation.actions.shape[1:], np.float32),
        Box(-np.inf, np.inf, simulation.mission.rewards.shape[1:], np.float32),
    )


def check_render_mode(render_mode: str | None) -> None:
    if render_mode is not None:
        raise InputError('There is no render mode. To watch, set "traffic.backend" to "gui".')

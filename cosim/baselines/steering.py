"""From a point to fly to, to an action of any type."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cosim.engine.flight import Airframe, length
from cosim.engine.simulation import Simulation
from cosim.support.jit import Record, Singles, Stage, inlined

Policy: TypeAlias = Callable[[Singles], ArrayLike]  # [..., feature] to [..., action]


def blank_actions(simulation: Simulation) -> Singles:
    """Zeros of shape [env, uav, action]."""
    uavs = simulation.world.uavs
    return np.zeros(simulation.actions.shape, np.float32).reshape(*uavs.shape, -1)


def as_policy(decide: Stage, actions: Singles) -> Policy:
    """A policy for a stage that fills `actions`. It serves a batch and a single environment."""

    def policy(observations: Singles) -> Singles:
        decide()
        return actions.reshape(*observations.shape[:-1], -1).copy()

    return policy


@inlined
def head_for(
    airframe: Airframe, uav: Record, x_m: float, y_m: float, speed_mps: float, action: Singles
) -> bool:
    """Fly toward a point at up to this speed. True if this slot's move gets there."""
    east_m, north_m = x_m - uav.x_m, y_m - uav.y_m
    flight_s = max(airframe.slot_s - uav.hover_s, 1e-9)
    full_speed_mps = airframe.compass_speed_mps or airframe.max_speed_mps
    speed_mps = airframe.compass_speed_mps or min(speed_mps, full_speed_mps)
    needed_s = length(east_m, north_m) / speed_mps
    scale = 1 / (max(needed_s, flight_s) * full_speed_mps)
    action[0], action[1] = east_m * scale, north_m * scale
    return needed_s <= flight_s

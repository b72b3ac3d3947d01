"""The observation term `surroundings`: how the UAV moves, and what is in its way."""

import math
from typing import TYPE_CHECKING

import numpy as np

from cosim.engine.features import put_vector
from cosim.engine.observations import CompiledTerm
from cosim.engine.world import World
from cosim.physics.kinematics import length
from cosim.physics.obstacles import Obstacles, free_share
from cosim.scenario.fields import Area
from cosim.support.jit import Floats, Record, Singles, bind, inlined, kernel

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation

_DIAGONAL = math.sqrt(0.5)
EAST = (1.0, _DIAGONAL, 0.0, -_DIAGONAL, -1.0, -_DIAGONAL, 0.0, _DIAGONAL)
_RANGE_M = 100.0  # more than the way to stop from 20 m/s
_WIND_MPS = 10.0
_CHARGER_M = 500.0
_FIRST_RAY = 7


def surroundings(simulation: Simulation) -> CompiledTerm:
    """Its velocity (3), the wind (2), the way to the nearest charger (2), and eight rays.

    The rays go east, north-east and on round. Each is 1 at an obstacle or the area's edge, and
    falls to 0 when that is 100 m away.
    """
    scenario, roadmap = simulation.scenario, simulation.flight.roadmap
    wind_mps = float(scenario.wind_mps[0]), float(scenario.wind_mps[1])
    chargers_m = np.array(scenario.uav.points("chargers"), float).reshape(-1, 2)
    sources = simulation.world, roadmap and roadmap.obstacles, wind_mps, chargers_m
    return CompiledTerm(_FIRST_RAY + len(EAST), lambda out: bind(_observe, *sources, out))


@kernel
def _observe(
    world: World,
    obstacles: Obstacles | None,
    wind_mps: tuple[float, float],
    chargers_m: Floats,
    observations: Singles,
) -> None:
    airframe = world.airframe
    per_mps = 1 / airframe.max_speed_mps
    per_vertical_mps = 1 / max(airframe.max_climb_mps, airframe.max_descent_mps)
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[0] = min(max(uav.vx_mps * per_mps, -1.0), 1.0)
            features[1] = min(max(uav.vy_mps * per_mps, -1.0), 1.0)
            features[2] = uav.vz_mps * per_vertical_mps
            put_vector(features, 3, wind_mps[0], wind_mps[1], _WIND_MPS)
            nearness = 0.0
            for charger_m in chargers_m:
                east_m, north_m = charger_m[0] - uav.x_m, charger_m[1] - uav.y_m
                if _CHARGER_M / (length(east_m, north_m) + _CHARGER_M) > nearness:
                    nearness = put_vector(features, 5, east_m, north_m, _CHARGER_M)
            for ray in range(len(EAST)):
                free = free_share_ahead(airframe.area_m, obstacles, uav, EAST[ray], EAST[ray - 2])
                features[_FIRST_RAY + ray] = 1 - free


@inlined
def free_share_ahead(
    area_m: Area, obstacles: Obstacles | None, uav: Record, east: float, north: float
) -> float:
    """Return the share of the next 100 m in this direction that a UAV may fly."""
    free_m = _RANGE_M
    if east:
        free_m = min(free_m, ((area_m[2] if east > 0 else area_m[0]) - uav.x_m) * (1 / east))
    if north:
        free_m = min(free_m, ((area_m[3] if north > 0 else area_m[1]) - uav.y_m) * (1 / north))
    if obstacles is not None:
        end_m = uav.x_m + free_m * east, uav.y_m + free_m * north
        free_m *= free_share(obstacles, (uav.x_m, uav.y_m), end_m, uav.altitude_m)
    return max(free_m * (1 / _RANGE_M), 0.0)

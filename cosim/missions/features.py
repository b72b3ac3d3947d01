"""The parts of an observation that the missions share. Every feature lies in [-1, 1]."""

import math

import numpy as np

from cosim.engine.flight import PILOTED, length, slots_to_destination
from cosim.engine.world import World
from cosim.scenario import Scenario
from cosim.support.jit import Floats, Ints, Record, Singles, inlined

FLIGHT_FEATURES = 9
VEHICLE_SPEED_MPS = 20.0  # the scale of a node's velocity
_SPARE_TIME_S = 30.0
_SPARE_ENERGY_J = 10_000.0
_HOME_DISTANCE_M = 500.0
_ALTITUDE_M = 50.0


def unit_bounds(features: int) -> tuple[Singles, Singles]:
    return np.full(features, -1, np.float32), np.ones(features, np.float32)


def local_origin_m(scenario: Scenario) -> tuple[float, float]:
    """The area's point nearest to (0, 0). Map coordinates can be too large for float32."""
    x_m, y_m = np.clip((0.0, 0.0), scenario.area[:2], scenario.area[2:]).tolist()
    return x_m, y_m


def local_corners_m(scenario: Scenario) -> Floats:
    return np.array(np.reshape(scenario.area, (2, 2)) - local_origin_m(scenario))


@inlined
def squash(value: float, scale: float) -> float:
    """Nearly linear well below `scale`, and never beyond 1."""
    return value / (abs(value) + scale)


@inlined
def put_vector(features: Singles, at: int, x: float, y: float, scale: float) -> float:
    """Write a vector with its direction kept and its length squashed. Returns 1 - that length."""
    shrink = 1 / (length(x, y) + scale)
    features[at], features[at + 1] = x * shrink, y * shrink
    return scale * shrink


@inlined
def put_flight(world: World, uav: Record, features: Singles) -> None:
    """Where the UAV is, and how much time and energy it can spare before it must go home."""
    airframe = world.airframe
    x_min, y_min, x_max, y_max = airframe.area_m
    slots_home = slots_to_destination(airframe, uav.x_m, uav.y_m)
    slots_left = world.slots - world.slot[0]
    spare_j = airframe.battery_j - uav.energy_j - slots_home * airframe.cruise_step_j
    features[0] = 2 * (uav.x_m - x_min) / (x_max - x_min) - 1
    features[1] = 2 * (uav.y_m - y_min) / (y_max - y_min) - 1
    features[2] = squash(uav.altitude_m, _ALTITUDE_M)
    features[3] = slots_left / world.slots
    features[4] = squash((slots_left - slots_home) * airframe.slot_s, _SPARE_TIME_S)
    features[5] = squash(spare_j, _SPARE_ENERGY_J) if math.isfinite(spare_j) else 1.0
    features[6] = uav.mode != PILOTED
    home_x_m, home_y_m = airframe.destination_m if airframe.has_destination else (uav.x_m, uav.y_m)
    put_vector(features, 7, home_x_m - uav.x_m, home_y_m - uav.y_m, _HOME_DISTANCE_M)


@inlined
def rank(scores: Floats, leaders: Ints, count: int, score: float, node: int) -> int:
    """Enter a node among the `count` leaders so far, highest first. Returns their new number."""
    position = count
    while position > 0 and scores[position - 1] < score:
        if position < len(scores):
            scores[position], leaders[position] = scores[position - 1], leaders[position - 1]
        position -= 1
    if position < len(scores):
        scores[position], leaders[position] = score, node
    return min(count + 1, len(scores))

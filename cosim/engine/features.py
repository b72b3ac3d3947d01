"""The parts of an observation that the missions share. Every feature lies in [-1, 1]."""

import math

import numpy as np

from cosim.engine.flight.airframe import LANDED, PILOTED
from cosim.engine.world import World, squared_distance_m2
from cosim.physics.kinematics import Vector, length
from cosim.scenario.fields import Area
from cosim.support.jit import Floats, Record, Records, Singles, inlined, kernel, record

FLIGHT_FEATURES = 9
PEER_FEATURES = 8
DISTANCE_M = 300.0  # the scale of the way to a node
VEHICLE_SPEED_MPS = 20.0  # the scale of a node's velocity
_SPARE_TIME_S = 30.0
_SPARE_ENERGY_J = 10_000.0
_HOME_DISTANCE_M = 500.0
_ALTITUDE_M = 50.0
_PEER_DISTANCE_M = 300.0
_NEAR_MISS_M = 30.0

RANK = record(score=float, node=int)


def local_origin_m(area_m: Area) -> tuple[float, float]:
    """The area's point nearest to (0, 0). Map coordinates can be too large for float32."""
    x_m, y_m = np.clip((0.0, 0.0), area_m[:2], area_m[2:]).tolist()
    return x_m, y_m


def local_corners_m(area_m: Area) -> Floats:
    """The area's lowest and highest corner, counted from `local_origin_m`."""
    return np.array(np.reshape(area_m, (2, 2)) - local_origin_m(area_m))


@inlined
def squash(value: float, scale: float) -> float:
    """Map a value into (-1, 1) as value / (|value| + scale)."""
    return value / (abs(value) + scale)


@inlined
def put_vector(features: Singles, at: int, x: float, y: float, scale: float) -> float:
    """Write a vector with its direction kept and its length squashed. Returns 1 - that length."""
    shrink = 1 / (length(x, y) + scale)
    features[at], features[at + 1] = x * shrink, y * shrink
    return scale * shrink


@inlined
def added(sums: Vector, way_m: tuple[float, float], weight: float) -> Vector:
    """Add a way to weighted sums: east × weight, north × weight, and the weight."""
    return sums[0] + weight * way_m[0], sums[1] + weight * way_m[1], sums[2] + weight


@inlined
def put_position(world: World, thing: Record, features: Singles) -> None:
    """Write the x and y of a UAV or node into `features[:2]`, scaled to [-1, 1] over the area."""
    x_min, y_min, x_max, y_max = world.airframe.area_m
    features[0] = 2 * (thing.x_m - x_min) / (x_max - x_min) - 1
    features[1] = 2 * (thing.y_m - y_min) / (y_max - y_min) - 1


@inlined
def put_flight(world: World, uav: Record, features: Singles) -> None:
    """Write the UAV's 9 flight features: position, spare time and energy, and the way home."""
    airframe = world.airframe
    slots_left = world.slots - world.slot[0]
    spare_j = uav.battery_j - uav.energy_j - uav.reserve_j
    put_position(world, uav, features)
    features[2] = squash(uav.altitude_m, _ALTITUDE_M)
    features[3] = slots_left / world.slots
    features[4] = squash(slots_left * airframe.slot_s - uav.reserve_s, _SPARE_TIME_S)
    features[5] = squash(spare_j, _SPARE_ENERGY_J) if math.isfinite(spare_j) else 1.0
    features[6] = uav.mode != PILOTED
    if airframe.has_destination:
        east_m, north_m = uav.destination_x_m - uav.x_m, uav.destination_y_m - uav.y_m
        put_vector(features, 7, east_m, north_m, _HOME_DISTANCE_M)


@kernel
def observe_peers(world: World, observations: Singles) -> None:
    """Write features [env, uav, 8] of the two nearest flying UAVs, the nearest at two scales.

    Each is a pull toward it that fades with distance, so no peer looks like a very distant one.
    """
    for env in range(*world.span):
        uavs = world.uavs[env]
        for index, uav in enumerate(uavs):
            nearest, second, nearest_m2, second_m2 = index, index, math.inf, math.inf
            for other, peer in enumerate(uavs):
                distance_m2 = squared_distance_m2(uav, peer)
                if distance_m2 < second_m2 and other != index and peer.mode < LANDED:
                    second, second_m2 = other, distance_m2
                    if second_m2 < nearest_m2:
                        nearest, second = second, nearest
                        nearest_m2, second_m2 = second_m2, nearest_m2
            features = observations[env, index]
            features[:] = 0
            if nearest != index:
                _put_pull(features, 0, uav, uavs[nearest], _NEAR_MISS_M)
                features[4] = _put_pull(features, 2, uav, uavs[nearest], _PEER_DISTANCE_M)
            if second != index:
                features[7] = _put_pull(features, 5, uav, uavs[second], _PEER_DISTANCE_M)


@inlined
def _put_pull(features: Singles, at: int, uav: Record, peer: Record, scale_m: float) -> float:
    east_m, north_m = peer.x_m - uav.x_m, peer.y_m - uav.y_m
    distance_m = length(east_m, north_m)
    nearness = scale_m / (distance_m + scale_m)
    shrink = nearness / (distance_m + 1)
    features[at], features[at + 1] = east_m * shrink, north_m * shrink
    return nearness


@inlined
def rank(leaders: Records, count: int, score: float, node: int) -> int:
    """Enter a node among the `count` leaders so far, highest first. Returns their new number."""
    position = count
    while position > 0 and leaders[position - 1].score < score:
        if position < len(leaders):
            leaders[position] = leaders[position - 1]
        position -= 1
    if position < len(leaders):
        leaders[position].score, leaders[position].node = score, node
    return min(count + 1, len(leaders))

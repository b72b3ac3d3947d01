"""From a point to fly to, to the action that takes a UAV there."""

import math

from cosim.engine.flight.airframe import Airframe
from cosim.engine.world import World
from cosim.physics.kinematics import approach_mps, length
from cosim.physics.propulsion import power_w
from cosim.physics.roadmap import Roadmap, nearest_free, route
from cosim.physics.segments import Spot
from cosim.support.jit import Record, Singles, called, inlined

PACED = 0.0  # in place of a speed: as fast as the airframe and the battery allow


@inlined
def head_for(
    airframe: Airframe,
    roadmap: Roadmap | None,
    uav: Record,
    goal_m: Spot,
    speed_mps: float,
    action: Singles,
) -> bool:
    """Write the action that flies toward a point. Return True if this slot's move reaches it.

    It flies round obstacles, and brakes in time. The speed is at most `speed_mps`, except with
    compass actions, whose speed is fixed.
    """
    inertia, is_last_leg = airframe.inertia, True
    if roadmap is not None:
        free_m = nearest_free(roadmap, airframe.area_m, goal_m)
        goal_m = route(roadmap, (uav.x_m, uav.y_m), free_m)[0]
        is_last_leg = goal_m == free_m
    east_m = goal_m[0] - uav.x_m - uav.vx_mps * inertia.lag_s
    north_m = goal_m[1] - uav.y_m - uav.vy_mps * inertia.lag_s
    distance_m, flight_s = length(east_m, north_m), max(airframe.slot_s - uav.hover_s, 1e-9)
    full_speed_mps = airframe.compass_speed_mps or airframe.max_speed_mps
    speed_mps = airframe.compass_speed_mps or min(speed_mps, full_speed_mps)
    if inertia.lag_s and distance_m and not airframe.compass_speed_mps:
        speed_mps = min(speed_mps, approach_mps(inertia, distance_m) * (1 + 1e-9))
    needed_s = distance_m / speed_mps
    scale = 1 / (max(needed_s, flight_s) * full_speed_mps)
    action[0], action[1] = east_m * scale, north_m * scale
    return needed_s <= flight_s and is_last_leg


@called
def nearest_approach_m(airframe: Airframe, roadmap: Roadmap, uav: Record, point_m: Spot) -> float:
    """Return how near to a point `head_for` gets this UAV: infinite if it knows no way."""
    free_m = nearest_free(roadmap, airframe.area_m, point_m)
    if math.isinf(route(roadmap, (uav.x_m, uav.y_m), free_m)[1]):
        return math.inf
    return length(free_m[0] - point_m[0], free_m[1] - point_m[1])


@inlined
def allowed_speed_mps(world: World, uav: Record, speed_mps: float) -> float:
    """The given speed or, if that is PACED, the highest that the battery can keep up to the end."""
    airframe = world.airframe
    if speed_mps != PACED or math.isinf(uav.battery_j):
        return speed_mps or airframe.max_speed_mps
    spare_s = (world.slots - world.slot[0]) * airframe.slot_s - uav.reserve_s
    allowed_w = (uav.battery_j - uav.energy_j - uav.reserve_j) / max(spare_s, airframe.slot_s)
    slow_mps, fast_mps = airframe.power.endurance_speed_mps, airframe.max_speed_mps
    if power_w(airframe.power, fast_mps) <= allowed_w:
        return fast_mps
    while fast_mps - slow_mps > 0.01:
        middle_mps = (slow_mps + fast_mps) / 2
        if power_w(airframe.power, middle_mps) > allowed_w:
            fast_mps = middle_mps
        else:
            slow_mps = middle_mps
    return slow_mps

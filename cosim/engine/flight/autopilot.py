"""The reserve that gets a UAV down safely, and the legs on which the autopilot flies it there.

It brakes, climbs to its return height, follows the roadmap and descends. It stops at the end of
each straight leg, so the time and the energy of the whole trip have upper bounds.
"""

import math

from cosim.engine.flight.airframe import (
    CHARGING,
    LANDED,
    PILOTED,
    Airframe,
    position_m,
    velocity_mps,
)
from cosim.engine.flight.course import (
    CRUISING,
    DESTINATION,
    IN_PLACE,
    LANDING,
    NOWHERE,
    TAKING_OFF,
    Landing,
    leg_m,
    set_leg,
)
from cosim.physics.kinematics import (
    Vector,
    approach_mps,
    leg_overhead_s,
    length,
    norm,
    plus,
    scaled,
)
from cosim.physics.roadmap import Roadmap, route
from cosim.physics.segments import Spot
from cosim.physics.skyline import roof_m
from cosim.support.jit import Record, called, inlined

ANTENNA_M = 0.5  # the height of a UAV that stands on its legs
_THERE_M = 1e-6


@inlined
def _vertical_s(airframe: Airframe, distance_m: float, speed_mps: float) -> float:
    overhead_s = leg_overhead_s(airframe.inertia, speed_mps)
    return distance_m / speed_mps + overhead_s if distance_m > _THERE_M else 0.0


@inlined
def climb_cost(airframe: Airframe, landing: Landing, rise_m: float) -> tuple[float, float]:
    """Return the most seconds and joules that a climb in place takes."""
    time_s = _vertical_s(airframe, rise_m, airframe.max_climb_mps)
    return time_s, time_s * landing.peak_w[0] + airframe.weight_n * rise_m


@inlined
def landing_cost(airframe: Airframe, landing: Landing, altitude_m: float) -> tuple[float, float]:
    """Return the most seconds and joules that a descent to the ground takes."""
    time_s = _vertical_s(airframe, altitude_m, airframe.max_descent_mps)
    return time_s, time_s * landing.peak_w[0]


@called
def trip_cost(
    airframe: Airframe, landing: Landing, roadmap: Roadmap | None, start_m: Vector, pad_m: Spot
) -> tuple[float, float]:
    """Return the most seconds and joules from rest to the ground at a pad: infinite with no way."""
    way_m, speed_mps = length(pad_m[0] - start_m[0], pad_m[1] - start_m[1]), _cruise_mps(airframe)
    if roadmap is not None:
        way_m = route(roadmap, start_m[:2], pad_m)[1]
    level_s = way_m / speed_mps + leg_overhead_s(airframe.inertia, speed_mps) + landing.waiting_s
    top_m = max(start_m[2], landing.return_height_m)
    up_s, up_j = climb_cost(airframe, landing, top_m - start_m[2])
    down_s, down_j = landing_cost(airframe, landing, top_m)
    return up_s + level_s + down_s, up_j + level_s * landing.peak_w[1] + down_j


@inlined
def _cruise_mps(airframe: Airframe) -> float:
    return airframe.power.range_speed_mps


@called
def plan_landing(
    airframe: Airframe,
    landing: Landing,
    roadmap: Roadmap | None,
    uav: Record,
    index: int,
    start_m: Vector,
    left_s: float,
    left_j: float,
) -> tuple[int, float, float]:
    """Choose where a UAV at rest would land. Return that goal, and the reserve in s and J.

    It is the nearest charger if the battery may not last, else the destination. If neither is
    within reach, the goal is `NOWHERE`, with what the trip would take.
    """
    goal, needed_s, needed_j = NOWHERE, 0.0, math.inf
    if airframe.has_destination:
        pad_m = uav.destination_x_m, uav.destination_y_m
        needed_s, needed_j = trip_cost(airframe, landing, roadmap, start_m, pad_m)
        goal = DESTINATION if needed_s <= left_s and needed_j <= left_j else NOWHERE
        if goal == DESTINATION and left_j >= left_s * landing.peak_w[2]:
            return goal, needed_s, needed_j
    elif not landing.pads.shape[1]:
        needed_j = (
            landing_cost(airframe, landing, start_m[2])[1] + landing.waiting_s * landing.peak_w[0]
        )
        return IN_PLACE if needed_j <= left_j else NOWHERE, 0.0, needed_j

    least_j = math.inf
    for charger, pad in enumerate(landing.pads[index]):
        time_s, energy_j = trip_cost(airframe, landing, roadmap, start_m, (pad.x_m, pad.y_m))
        charging_s = max(pad.onward_j + energy_j - left_j, 0.0) / landing.recharge_power_w
        time_s = time_s + charging_s + pad.onward_s if airframe.has_destination else 0.0
        if energy_j <= min(left_j, least_j) and time_s <= left_s:
            goal, needed_s, needed_j, least_j = charger, time_s, energy_j, energy_j
        elif goal == NOWHERE and not airframe.has_destination:
            needed_j = min(needed_j, energy_j)
    return goal, needed_s, needed_j


@inlined
def along_leg_mps(airframe: Airframe, uav: Record, course: Record) -> Vector:
    """Return the velocity that takes the UAV along its leg, and stops it at the end."""
    coasted_m = plus(position_m(uav), velocity_mps(uav), airframe.inertia.lag_s)
    way_m = plus(leg_m(course), coasted_m, -1.0)
    distance_m = norm(way_m)
    if distance_m < _THERE_M / 10:
        return 0.0, 0.0, 0.0
    per_s = min(
        approach_mps(airframe.inertia, distance_m) / distance_m,
        _cruise_mps(airframe) / length(way_m[0], way_m[1]),
        (airframe.max_climb_mps if way_m[2] > 0 else airframe.max_descent_mps) / abs(way_m[2]),
    )
    return scaled(way_m, per_s)


@inlined
def has_ended_leg(uav: Record, course: Record) -> bool:
    """Return whether the UAV is at rest at the end of its leg."""
    return norm(plus(leg_m(course), position_m(uav), -1.0)) + norm(velocity_mps(uav)) < _THERE_M


@called
def begin_next_leg(
    airframe: Airframe,
    landing: Landing,
    roadmap: Roadmap | None,
    uav: Record,
    course: Record,
    index: int,
) -> None:
    """Go on from the end of a leg: to the next one, to the ground, or back to the policy."""
    uav.x_m, uav.y_m, uav.altitude_m = leg_m(course)
    uav.vx_mps = uav.vy_mps = uav.vz_mps = 0.0
    if course.phase == LANDING:
        uav.mode = CHARGING if course.goal >= 0 else LANDED
        course.recharges += course.goal >= 0
        uav.reserve_s = uav.reserve_j = 0.0
    elif course.phase == TAKING_OFF:
        uav.mode = PILOTED
        course.goal = DESTINATION if airframe.has_destination else course.goal
    if course.phase != CRUISING:
        course.phase = CRUISING
        return

    here_m = pad_m = uav.x_m, uav.y_m
    if course.goal == DESTINATION:
        pad_m = uav.destination_x_m, uav.destination_y_m
    elif course.goal >= 0:
        pad_m = landing.pads[index, course.goal].x_m, landing.pads[index, course.goal].y_m
    height_m = max(uav.altitude_m, landing.return_height_m)
    if length(pad_m[0] - here_m[0], pad_m[1] - here_m[1]) < _THERE_M:
        floor_m = 0.0
        if roadmap is not None:
            floor_m = roof_m(roadmap.obstacles.skyline, uav.x_m, uav.y_m)
        set_leg(course, (uav.x_m, uav.y_m, min(floor_m + ANTENNA_M, uav.altitude_m)), LANDING)
    elif uav.altitude_m < height_m - _THERE_M:
        set_leg(course, (uav.x_m, uav.y_m, height_m), CRUISING)
    else:
        if roadmap is not None:
            pad_m, way_m = route(roadmap, here_m, pad_m)
            if math.isinf(way_m):
                pad_m, course.goal, course.is_stranded = here_m, IN_PLACE, True
        set_leg(course, (pad_m[0], pad_m[1], height_m), CRUISING)


@inlined
def recharge(
    airframe: Airframe, landing: Landing, uav: Record, course: Record, index: int, left_s: float
) -> bool:
    """Charge for one step, after which `left_s` remain. Return whether it is time to take off."""
    room_j = course.capacity_j - (uav.battery_j - uav.energy_j)
    if course.phase != TAKING_OFF:
        uav.battery_j += min(landing.recharge_power_w * airframe.inertia.step_s, room_j)
        is_due = airframe.has_destination and left_s <= landing.pads[index, course.goal].onward_s
        if is_due or room_j <= landing.recharge_power_w * airframe.inertia.step_s:
            set_leg(course, (uav.x_m, uav.y_m, landing.flying_height_m), TAKING_OFF)
        return False
    return True

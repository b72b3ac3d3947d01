"""One slot of guarded flight: for each control step, who decides, the move, and its energy."""

import math

from cosim.engine.actions import term_value
from cosim.engine.flight.airframe import (
    AUTOPILOT,
    CHARGING,
    LANDED,
    PILOTED,
    Airframe,
    commanded_mps,
    position_m,
    velocity_mps,
)
from cosim.engine.flight.autopilot import (
    along_leg_mps,
    begin_next_leg,
    has_ended_leg,
    landing_cost,
    plan_landing,
    recharge,
)
from cosim.engine.flight.course import (
    CRUISING,
    DESTINATION,
    IN_PLACE,
    LANDING,
    NOWHERE,
    TAKING_OFF,
    Air,
    Landing,
    set_leg,
    stop_m,
)
from cosim.engine.flight.safety import (
    EDGE,
    FREELY,
    GIVING_WAY,
    NOTHING,
    ON_A_LEG,
    giving_way_mps,
    path_of,
    safe_velocity,
)
from cosim.engine.flight.separation import NO_WAY, lane_to_leave
from cosim.engine.world import NOBODY, World
from cosim.physics.kinematics import (
    Vector,
    accelerated,
    approach_mps,
    length,
    norm,
    plus,
    scaled,
)
from cosim.physics.propulsion import induced_power_w, power_w
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Floats, Record, Records, called, inlined, kernel

_PATIENCE_S = 8.0


@kernel
def fly_guarded(
    world: World,
    air: Air,
    roadmap: Roadmap | None,
    separation_m: float | None,
    landing: Landing | None,
    all_courses: Records,
    actions: Floats,
) -> None:
    """Fly every UAV through a slot, with actions [env, uav, action].

    The code for a part that is None is not even compiled.
    """
    airframe, step_s = world.airframe, world.airframe.inertia.step_s
    steps = round(airframe.slot_s / step_s)
    for env in range(*world.span):
        uavs, courses = world.uavs[env], all_courses[env]
        for index, uav in enumerate(uavs):
            uav.slot_energy_j, uav.was_clipped, courses[index].was_corrected = 0.0, False, False
        for step in range(steps):
            left_s = ((world.slots - world.slot[0] + 1) * steps - step - 1) * step_s
            for index, course in enumerate(courses):
                course.from_x_m, course.from_y_m, course.from_z_m = position_m(uavs[index])
            for index, uav in enumerate(uavs):
                is_flying = uav.mode < LANDED
                if landing is not None and uav.mode == CHARGING:
                    is_flying = recharge(airframe, landing, uav, courses[index], index, left_s)
                if is_flying:
                    turn = uavs, courses, index, actions[env, index], left_s
                    _step(airframe, air, roadmap, separation_m, landing, turn)
        for index, uav in enumerate(uavs):
            uav.boundary_hits += uav.was_clipped
            uav.interventions += courses[index].was_corrected


@inlined
def _step(
    airframe: Airframe,
    air: Air,
    roadmap: Roadmap | None,
    separation_m: float | None,
    landing: Landing | None,
    turn: tuple[Records, Records, int, Floats, float],
) -> None:
    uavs, courses, index, action, left_s = turn
    uav, course = uavs[index], courses[index]
    fleet, manner, wanted_mps = (uavs, courses, index), FREELY, _wanted_mps(airframe, uav, action)
    if landing is not None and uav.mode != PILOTED:
        manner, wanted_mps = ON_A_LEG, along_leg_mps(airframe, uav, course)
    after_mps, cause = safe_velocity(airframe, roadmap, separation_m, fleet, wanted_mps, manner)
    if landing is not None and separation_m is not None:
        is_held = manner == ON_A_LEG and cause != NOTHING
        held_s = course.held_s + airframe.inertia.step_s * (1 if is_held else -1)
        course.held_s = min(max(held_s, 0.0), _PATIENCE_S)
        other = lane_to_leave(separation_m, uavs, courses, index)
        if other != NOBODY:
            aside_mps, is_found = giving_way_mps(airframe, roadmap, separation_m, fleet, other)
            manner, after_mps = (GIVING_WAY, aside_mps) if is_found else (manner, after_mps)
    if uav.mode == CHARGING:
        if cause:
            return
        uav.mode = AUTOPILOT
    if landing is not None and manner != ON_A_LEG:
        if _asks_to_land(airframe, uav, course, action):
            uav.mode, after_mps = (
                AUTOPILOT,
                accelerated(airframe.inertia, velocity_mps(uav), NO_WAY),
            )
        elif not _keeps_reserve(
            airframe, air, landing, roadmap, uav, course, index, after_mps, left_s
        ):
            after_mps = accelerated(airframe.inertia, velocity_mps(uav), NO_WAY)
    if uav.mode == PILOTED:
        uav.was_clipped |= cause == EDGE
        course.was_corrected |= cause != NOTHING or manner == GIVING_WAY
    _move(airframe, air, uav, course, after_mps)
    if landing is not None and uav.mode == AUTOPILOT:
        if manner != ON_A_LEG:
            set_leg(course, stop_m(course), CRUISING)
        if separation_m is not None:
            if course.held_s == _PATIENCE_S and course.phase != TAKING_OFF and not norm(after_mps):
                course.held_s /= 2  # it tries to pass above
                set_leg(course, (uav.x_m, uav.y_m, uav.altitude_m + separation_m / 2), CRUISING)
            _land_before_running_flat(airframe, landing, uav, course)
        if has_ended_leg(uav, course):
            begin_next_leg(airframe, landing, roadmap, uav, course, index)


@inlined
def _wanted_mps(airframe: Airframe, uav: Record, action: Floats) -> Vector:
    """The action, slowed by the time that the mission asks it to hover."""
    east, north, up = scaled(commanded_mps(airframe, action), 1 - uav.hover_s / airframe.slot_s)
    above_m = uav.altitude_m + uav.vz_mps * airframe.inertia.lag_s - airframe.altitude_range_m[1]
    if above_m > 1e-9:  # after it has given way upward
        up = -min(approach_mps(airframe.inertia, above_m), airframe.max_descent_mps)
    return east, north, up


@inlined
def _asks_to_land(airframe: Airframe, uav: Record, course: Record, action: Floats) -> bool:
    """The term `land`, from -1 to 1, is the share of a full charge at which to go to a charger."""
    share = (term_value(action, airframe.land_index, 0, -1.0) + 1) / 2
    is_low = share > 0 and uav.battery_j - uav.energy_j <= share * course.capacity_j + 1e-6
    return bool(is_low and uav.mode == PILOTED and course.goal >= 0)


@inlined
def _step_energy_j(airframe: Airframe, air: Air, uav: Record, after_mps: Vector) -> float:
    """At the mean airspeed of the step, with its acceleration and any height that it gains."""
    inertia, change_mps = airframe.inertia, plus(after_mps, velocity_mps(uav), -1.0)
    east, north, up = plus(after_mps, change_mps, -inertia.lag_s / inertia.step_s)
    airspeed_mps = length(east - air.wind_mps[0], north - air.wind_mps[1])
    total_w = power_w(airframe.power, airspeed_mps) + airframe.weight_n * max(up, 0.0)
    if air.induced[0] and change_mps != NO_WAY:
        (hover_w, v0_mps), acceleration_mps2 = air.induced, norm(change_mps) / inertia.step_s
        total_w += induced_power_w(hover_w, v0_mps, airspeed_mps, acceleration_mps2)
        total_w -= induced_power_w(hover_w, v0_mps, airspeed_mps, 0.0)
    return float(total_w * inertia.step_s)


@inlined
def _move(airframe: Airframe, air: Air, uav: Record, course: Record, after_mps: Vector) -> None:
    energy_j = _step_energy_j(airframe, air, uav, after_mps)
    uav.slot_energy_j += energy_j
    uav.energy_j += energy_j
    _, end_m, stop = path_of(airframe, uav, after_mps)
    uav.x_m, uav.y_m, uav.altitude_m = _in_area(airframe, end_m)
    uav.vx_mps, uav.vy_mps, uav.vz_mps = after_mps
    course.stop_x_m, course.stop_y_m, course.stop_z_m = _in_area(airframe, stop)


@inlined
def _in_area(airframe: Airframe, point_m: Vector) -> Vector:
    """Rounding can put a point a hair outside."""
    x_min, y_min, x_max, y_max = airframe.area_m
    return min(max(point_m[0], x_min), x_max), min(max(point_m[1], y_min), y_max), point_m[2]


@inlined
def _braking_cost(
    airframe: Airframe, landing: Landing, speed_mps: float, rise_m: float
) -> tuple[float, float]:
    time_s = (speed_mps / airframe.inertia.step_mps + 1) * airframe.inertia.step_s
    return time_s, time_s * landing.peak_w[2] + airframe.weight_n * max(rise_m, 0.0)


@called
def _keeps_reserve(
    airframe: Airframe,
    air: Air,
    landing: Landing,
    roadmap: Roadmap | None,
    uav: Record,
    course: Record,
    index: int,
    after_mps: Vector,
    left_s: float,
) -> bool:
    """Whether the UAV may take this step. If time or energy forbids it, the autopilot takes over.

    A step to where no way home is known is refused too.
    """
    _, end_m, stop = path_of(airframe, uav, after_mps)
    brake_s, brake_j = _braking_cost(airframe, landing, norm(after_mps), stop[2] - end_m[2])
    spent_j = uav.energy_j + _step_energy_j(airframe, air, uav, after_mps) + brake_j
    left_s, left_j = left_s - brake_s, uav.battery_j - spent_j
    goal, needed_s, needed_j = plan_landing(
        airframe, landing, roadmap, uav, index, stop, left_s, left_j
    )
    if uav.mode != PILOTED:
        return math.isfinite(needed_j)
    if math.isinf(needed_j):  # it brakes, on the reserve of its present stop point
        step_s, course.was_corrected = airframe.inertia.step_s, True
        has_time = uav.reserve_s + step_s <= left_s or not airframe.has_destination
        if not (has_time and uav.reserve_j + step_s * landing.peak_w[2] <= left_j):
            uav.mode = AUTOPILOT
        return False
    # A last chance to recharge is taken, unless the episode is about to end anyway.
    loses_charger = course.goal >= 0 and goal == DESTINATION and left_j < left_s * landing.peak_w[0]
    if goal == NOWHERE or (loses_charger and left_s > uav.reserve_s + brake_s):
        uav.mode = AUTOPILOT
        return False
    course.goal, uav.reserve_j = goal, needed_j + brake_j
    uav.reserve_s = needed_s + brake_s * airframe.has_destination
    return True


@inlined
def _land_before_running_flat(
    airframe: Airframe, landing: Landing, uav: Record, course: Record
) -> None:
    """The last resort, should other UAVs have held it up for longer than its reserve allows."""
    if uav.energy_j > uav.battery_j:  # even its descent was blocked
        uav.energy_j, uav.mode, course.is_stranded = uav.battery_j, LANDED, True
    elif course.phase != LANDING and course.goal != IN_PLACE:
        stop, speed_mps = stop_m(course), norm(velocity_mps(uav))
        needed_j = _braking_cost(airframe, landing, speed_mps, stop[2] - uav.altitude_m)[1]
        if uav.battery_j - uav.energy_j < needed_j + landing_cost(airframe, landing, stop[2])[1]:
            course.goal, course.is_stranded = IN_PLACE, True
            set_leg(course, stop, CRUISING)

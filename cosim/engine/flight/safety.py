"""The safety layer between every policy and the airframe.

It allows a step only if the UAV could then still brake short of the area's edge, an obstacle and
another UAV. Otherwise it takes out the part of the velocity toward that, so that the UAV slides
along it, and as a last resort it brakes. Braking is always safe, as the step before was allowed.
"""

import math

from cosim.engine.flight.airframe import Airframe, position_m, velocity_mps
from cosim.engine.flight.course import stop_m
from cosim.engine.flight.separation import NO_WAY, Path, off_lane_m, peer_in_the_way
from cosim.physics.kinematics import (
    Vector,
    accelerated,
    dot,
    length,
    moved,
    norm,
    plus,
    scaled,
    stop_point,
)
from cosim.physics.obstacles import NO_WALL, Obstacles, offset_from_wall_m, wall_in_the_way
from cosim.physics.roadmap import Roadmap
from cosim.physics.skyline import roof_m
from cosim.support.jit import Record, Records, called, inlined

NOTHING, EDGE, HEIGHT, OBSTACLE, PEER = range(5)  # what was in the way
# A policy flies freely. So does a UAV that gives way, but it may leave its range of heights. The
# autopilot's legs are clear of obstacles, and it keeps to them.
FREELY, GIVING_WAY, ON_A_LEG = range(3)

type Fleet = tuple[Records, Records, int]  # the UAVs, their courses, and whose turn it is

_ATTEMPTS = 4
_HEADINGS = 16
_GIVING_WAY_MPS, _NUDGE_MPS = 8.0, 1.5
_SPARE_M = 0.05
_TOLERANCE_M = 1e-6
_UP, _DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


@inlined
def path_of(airframe: Airframe, uav: Record, after_mps: Vector) -> Path:
    """Return the start and end of a step that ends at this velocity, and the stop point then."""
    end_m = moved(airframe.inertia, position_m(uav), velocity_mps(uav), after_mps)
    return position_m(uav), end_m, stop_point(airframe.inertia, end_m, after_mps)


@inlined
def _conflict(
    airframe: Airframe,
    roadmap: Roadmap | None,
    separation_m: float | None,
    fleet: Fleet,
    after_mps: Vector,
    manner: int,
) -> tuple[int, Vector, float]:
    """What forbids a step that ends at this velocity, the way away from that, and the room."""
    uavs, courses, index = fleet
    path, cause, away, room_m = path_of(airframe, uavs[index], after_mps), NOTHING, NO_WAY, 0.0
    if manner != ON_A_LEG:
        highest_m = max(airframe.altitude_range_m[1], stop_m(courses[index])[2])
        cause, away, room_m = _limit(airframe, path, highest_m if manner == FREELY else math.inf)
        if roadmap is not None and not cause:
            cause, away, room_m = _obstacle(airframe, roadmap.obstacles, path)
    if separation_m is not None and not cause:
        minds_lanes = manner != GIVING_WAY
        away, room_m = peer_in_the_way(separation_m, uavs, courses, index, path, minds_lanes)
        cause = NOTHING if math.isinf(room_m) else PEER
    return cause, away, room_m


@called
def giving_way_mps(
    airframe: Airframe, roadmap: Roadmap | None, separation_m: float, fleet: Fleet, other: int
) -> tuple[Vector, bool]:
    """Return the safe velocity that leads farthest from another UAV's lane, and if there is one.

    Where there is no room at the side, there is room above.
    """
    uavs, courses, index = fleet
    now_mps, own_m = velocity_mps(uavs[index]), stop_m(courses[index])
    speed_mps = min(norm(now_mps) + _NUDGE_MPS, _GIVING_WAY_MPS, airframe.max_speed_mps)
    best_mps, is_found = NO_WAY, False
    farthest_m = off_lane_m(uavs[other], courses[other], own_m) - 1e-3
    for heading in range(_HEADINGS + 1):
        angle = 2 * math.pi * heading / _HEADINGS
        wanted_mps = speed_mps * math.cos(angle), speed_mps * math.sin(angle), 0.0
        if heading == _HEADINGS:
            wanted_mps = 0.0, 0.0, min(speed_mps, airframe.max_climb_mps)
        ahead_m = plus(own_m, wanted_mps, (1 - 0.2 * (heading == _HEADINGS)) / norm(wanted_mps))
        off_m = off_lane_m(uavs[other], courses[other], ahead_m)
        after_mps = accelerated(airframe.inertia, now_mps, wanted_mps)
        if (
            off_m > farthest_m
            and not (_conflict(airframe, roadmap, separation_m, fleet, after_mps, GIVING_WAY)[0])
        ):
            best_mps, is_found, farthest_m = after_mps, True, off_m
    return best_mps, is_found


@inlined
def safe_velocity(
    airframe: Airframe,
    roadmap: Roadmap | None,
    separation_m: float | None,
    fleet: Fleet,
    wanted_mps: Vector,
    manner: int,
) -> tuple[Vector, int]:
    """Return a safe velocity for the end of this step, and what stood in the wanted one's way."""
    inertia, now_mps, first_cause = airframe.inertia, velocity_mps(fleet[0][fleet[2]]), NOTHING
    for attempt in range(1 if manner == ON_A_LEG else _ATTEMPTS):
        after_mps = accelerated(inertia, now_mps, wanted_mps)
        cause, away, room_m = _conflict(airframe, roadmap, separation_m, fleet, after_mps, manner)
        if not cause:
            return after_mps, first_cause
        first_cause = first_cause or cause
        away = scaled(away, 1 / max(norm(away), 1e-9))
        room_m += dot(now_mps, away) * inertia.lag_s - _SPARE_M
        # Braking follows the whole velocity, so it takes longer than this part alone would need.
        closing_s = inertia.step_s * (1.5 + norm(now_mps) / inertia.step_mps / 2)
        allowed_mps = 0.0 if attempt else max(room_m, 0.0) / closing_s
        if attempt == _ATTEMPTS - 2:  # spend all of the acceleration on turning away
            wanted_mps = now_mps
        wanted_mps = _slid(airframe, wanted_mps, away, allowed_mps, cause == PEER and not attempt)
    return accelerated(inertia, now_mps, NO_WAY), first_cause


@inlined
def _slid(
    airframe: Airframe, wanted_mps: Vector, away: Vector, allowed_mps: float, passes: bool
) -> Vector:
    """Without its excess speed toward something. To pass it, some of that goes sideways."""
    excess_mps = max(-dot(wanted_mps, away) - allowed_mps, 0.0)
    east, north, up = plus(wanted_mps, away, excess_mps)
    if passes:  # on the side that it tends to, and head-on to the right
        aside_mps = math.copysign(excess_mps / 2, north * away[0] - east * away[1] + 1e-6)
        east, north = east - aside_mps * away[1], north + aside_mps * away[0]
    share = airframe.max_speed_mps / max(length(east, north), airframe.max_speed_mps)
    up = min(max(up, min(wanted_mps[2], 0.0)), max(wanted_mps[2], 0.0))
    return east * share, north * share, up


@inlined
def _limit(airframe: Airframe, path: Path, highest_m: float) -> tuple[int, Vector, float]:
    """The first face of the box of flight that the path leaves: the way back, and the room.

    A step's curve lies between its start, its end and the earlier stop point, all in the box.
    """
    x_min, y_min, x_max, y_max = airframe.area_m
    start, end, stop = path
    if min(end[0], stop[0]) < x_min - _TOLERANCE_M:
        return EDGE, (1.0, 0.0, 0.0), start[0] - x_min
    if max(end[0], stop[0]) > x_max + _TOLERANCE_M:
        return EDGE, (-1.0, 0.0, 0.0), x_max - start[0]
    if min(end[1], stop[1]) < y_min - _TOLERANCE_M:
        return EDGE, (0.0, 1.0, 0.0), start[1] - y_min
    if max(end[1], stop[1]) > y_max + _TOLERANCE_M:
        return EDGE, (0.0, -1.0, 0.0), y_max - start[1]
    if min(end[2], stop[2]) < airframe.altitude_range_m[0] - _TOLERANCE_M:
        return HEIGHT, _UP, start[2] - airframe.altitude_range_m[0]
    if stop[2] > highest_m + _TOLERANCE_M:
        return HEIGHT, _DOWN, highest_m - start[2]
    return NOTHING, NO_WAY, 0.0


@called
def _obstacle(airframe: Airframe, obstacles: Obstacles, path: Path) -> tuple[int, Vector, float]:
    """A wall or a roof that the path comes too near: the way back, and the room."""
    start, ceiling_m = path[0], airframe.altitude_range_m[1]
    lowest_m = min(start[2], path[1][2], path[2][2], ceiling_m) + _TOLERANCE_M
    sinks = lowest_m < min(start[2], ceiling_m)
    for piece in range(2):
        ends_m = path[piece][:2], path[piece + 1][:2]
        index = wall_in_the_way(obstacles, ends_m[0], ends_m[1], lowest_m)
        below_m = roof_m(obstacles.skyline, ends_m[1][0], ends_m[1][1]) if sinks else 0.0
        top_m = below_m if index == NO_WALL else obstacles.skyline.walls[index].height_m
        floor_m = top_m + obstacles.clearance_m
        if top_m and lowest_m < floor_m <= min(start[2], ceiling_m) + _TOLERANCE_M:
            return OBSTACLE, _UP, start[2] - floor_m
        if index != NO_WALL:
            east_m, north_m = offset_from_wall_m(obstacles, index, start[:2])
            return OBSTACLE, (east_m, north_m, 0.0), length(east_m, north_m) - obstacles.margin_m
    return NOTHING, NO_WAY, 0.0

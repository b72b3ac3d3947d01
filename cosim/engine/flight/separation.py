"""Keeps UAVs apart, and makes them give way to one that the autopilot is bringing down.

No two claims (see `COURSE`) come within the separation, so every UAV can always brake safely.
"""

import math
from typing import TypeAlias

from cosim.engine.flight.airframe import AUTOPILOT, LANDED, PILOTED, position_m
from cosim.engine.flight.course import CRUISING, TAKING_OFF, leg_m, stop_m
from cosim.physics.kinematics import Vector, length, norm, plus, scaled
from cosim.physics.segments import distance_between, offset_from
from cosim.support.jit import Record, Records, called, inlined

Path: TypeAlias = tuple[Vector, Vector, Vector]  # two straight pieces

# How much of its leg, beyond its stop point, others must leave free for a UAV on autopilot. Those
# on autopilot themselves would lose time by giving way too early.
_LANE_FOR_PILOTED_M, _LANE_FOR_AUTOPILOT_M = 150.0, 15.0
_LANE_SLACK_M = 1.0
NO_WAY = (0.0, 0.0, 0.0)


@inlined
def _heights_m(path: Path) -> tuple[float, float]:
    return min(path[0][2], path[1][2], path[2][2]), max(path[0][2], path[1][2], path[2][2])


@called
def _apart_m(first: Path, second: Path) -> float:
    """No more than the least distance between two paths."""
    (lowest_m, highest_m), (other_lowest_m, other_highest_m) = _heights_m(first), _heights_m(second)
    ground_m = math.inf
    for own in range(2):
        for other in range(2):
            ends_m = first[own][:2], first[own + 1][:2], second[other][:2], second[other + 1][:2]
            ground_m = min(ground_m, distance_between(ends_m[0], ends_m[1], ends_m[2], ends_m[3]))
    return length(ground_m, max(lowest_m - other_highest_m, other_lowest_m - highest_m, 0.0))


@inlined
def _may_meet(first: Path, second: Path, within_m: float) -> bool:
    for axis in range(2):
        own = first[0][axis], first[1][axis], first[2][axis]
        other = second[0][axis], second[1][axis], second[2][axis]
        if min(own) - max(other) > within_m or min(other) - max(own) > within_m:
            return False
    return True


@called
def _offset_m(path: Path, point_m: Vector) -> Vector:
    """The vector to a point from the nearest part of a path."""
    first = offset_from(path[0][:2], path[1][:2], point_m[:2])
    second = offset_from(path[1][:2], path[2][:2], point_m[:2])
    east_m, north_m = first if length(first[0], first[1]) < length(second[0], second[1]) else second
    lowest_m, highest_m = _heights_m(path)
    return east_m, north_m, point_m[2] - min(max(point_m[2], lowest_m), highest_m)


@inlined
def _rank(uav: Record, course: Record, index: int) -> float:
    """Higher goes first: landing or taking off, then the autopilot's other legs, then the rest."""
    is_due = uav.mode == AUTOPILOT or course.phase == TAKING_OFF
    return (1 + (course.phase != CRUISING) + 1 / (index + 2)) if is_due else 0.0


@inlined
def _lane(peer: Record, course: Record, mode: int) -> Path:
    """What a UAV in this mode leaves free for a peer of higher rank."""
    ahead_m = plus(leg_m(course), stop_m(course), -1.0)
    most_m = _LANE_FOR_PILOTED_M if mode == PILOTED else _LANE_FOR_AUTOPILOT_M
    share = most_m / max(norm(ahead_m), most_m)
    return position_m(peer), stop_m(course), plus(stop_m(course), ahead_m, share)


@called
def peer_in_the_way(
    separation_m: float, uavs: Records, courses: Records, index: int, path: Path, minds_lanes: bool
) -> tuple[Vector, float]:
    """Return the offset from a claim or a lane that this path comes too near, and the room left.

    The room is infinite if there is none. A path that starts too near may go on if it comes no
    nearer, unless it starts on the ground.
    """
    uav = uavs[index]
    rank = _rank(uav, courses[index], index)
    for other, peer in enumerate(uavs):
        course = courses[other]
        has_claim = other != index and peer.mode < LANDED
        has_lane = minds_lanes and _rank(peer, course, other) > rank
        for is_lane in range(0 if has_claim else 1, 2 if has_lane else 1):
            begun_m = course.from_x_m, course.from_y_m, course.from_z_m
            taken = begun_m, position_m(peer), stop_m(course)
            taken = _lane(peer, course, uav.mode) if is_lane else taken
            needed_m = separation_m + is_lane * 2 * _LANE_SLACK_M
            apart_m = _apart_m(path, taken) if _may_meet(path, taken, needed_m) else math.inf
            if apart_m < needed_m:
                offset_m = _offset_m(taken, path[0])
                if apart_m < norm(offset_m) - 1e-9 or uav.mode >= LANDED:
                    return offset_m, norm(offset_m) - needed_m
    return NO_WAY, math.inf


@called
def way_out(separation_m: float, uavs: Records, courses: Records, index: int) -> Vector:
    """Return the level direction out of any lane in which this UAV would stop, or `NO_WAY`."""
    uav = uavs[index]
    rank, own_m = _rank(uav, courses[index], index), stop_m(courses[index])
    for other in range(len(uavs) if rank < 2 else 0):
        if _rank(uavs[other], courses[other], other) > rank:
            lane = _lane(uavs[other], courses[other], uav.mode)
            if norm(_offset_m(lane, own_m)) < separation_m + _LANE_SLACK_M:
                east_m, north_m, _ = plus(lane[2], lane[0], -1.0)
                away_m = plus(own_m, lane[0], -1.0)
                if length(east_m, north_m) > 0.1:  # to the nearer side, if the lane is level
                    side = 1.0 if away_m[0] * north_m >= away_m[1] * east_m else -1.0
                    away_m = side * north_m, -side * east_m, 0.0
                level = away_m[0] or 1e-9, away_m[1], 0.0
                return scaled(level, 1 / norm(level))
    return NO_WAY

"""Keeps UAVs apart, and makes them give way to one that the autopilot is bringing down.

No two claims (see `COURSE`) come within the separation, so every UAV can always brake safely.
"""

import math

from cosim.engine.flight.airframe import AUTOPILOT, LANDED, PILOTED, position_m
from cosim.engine.flight.course import CRUISING, TAKING_OFF, leg_m, stop_m
from cosim.engine.world import NOBODY
from cosim.physics.kinematics import Vector, length, norm, plus
from cosim.physics.segments import distance_between, offset_from
from cosim.support.jit import Record, Records, called, inlined

type Path = tuple[Vector, Vector, Vector]  # two straight pieces

_LANE_M = 150.0  # of its leg, beyond its stop point
_HELD_UP_S = 2.5
_WIDENING_MPS = 3.0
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
def _has_lane(peer: Record, course: Record, other: int, mode: int, rank: float) -> bool:
    """Whether a UAV of this mode and rank must leave a lane free for a peer.

    One on autopilot would lose time by it, so it does only once it holds the peer up.
    """
    return _rank(peer, course, other) > rank and (mode == PILOTED or course.held_s > _HELD_UP_S)


@inlined
def _lane(peer: Record, course: Record) -> Path:
    """What others leave free for a UAV on autopilot."""
    ahead_m = plus(leg_m(course), stop_m(course), -1.0)
    share = _LANE_M / max(norm(ahead_m), _LANE_M)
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
        has_lane = minds_lanes and _has_lane(peer, course, other, uav.mode, rank)
        for is_lane in range(0 if has_claim else 1, 2 if has_lane else 1):
            begun_m = course.from_x_m, course.from_y_m, course.from_z_m
            taken = begun_m, position_m(peer), stop_m(course)
            taken = _lane(peer, course) if is_lane else taken
            needed_m = separation_m + is_lane * (_slack_m(course) + 1)
            apart_m = _apart_m(path, taken) if _may_meet(path, taken, needed_m) else math.inf
            if apart_m < needed_m:
                offset_m = _offset_m(taken, path[0])
                if apart_m < norm(offset_m) - 1e-9 or uav.mode >= LANDED:
                    return offset_m, norm(offset_m) - needed_m
    return NO_WAY, math.inf


@called
def lane_to_leave(separation_m: float, uavs: Records, courses: Records, index: int) -> int:
    """Return the UAV of highest rank in whose lane this one would stop, or `NOBODY`."""
    uav, own_m = uavs[index], stop_m(courses[index])
    first, highest = NOBODY, _rank(uav, courses[index], index)
    for other in range(len(uavs) if highest < 2 else 0):
        width_m = separation_m + _slack_m(courses[other])
        has_lane = _has_lane(uavs[other], courses[other], other, uav.mode, highest)
        if has_lane and off_lane_m(uavs[other], courses[other], own_m) < width_m:
            first, highest = other, _rank(uavs[other], courses[other], other)
    return first


@inlined
def off_lane_m(peer: Record, course: Record, point_m: Vector) -> float:
    """Return how far a point is from a UAV's lane."""
    return norm(_offset_m(_lane(peer, course), point_m))


@inlined
def _slack_m(course: Record) -> float:
    """A lane widens while its UAV is held up, so that a crowd loosens from the outside in."""
    return float(1 + _WIDENING_MPS * course.held_s)

"""What a UAV must keep clear of: no-fly zones, and buildings that reach its height."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cosim.formats.buildings import Building
from cosim.physics.kinematics import BULGE_M, length
from cosim.physics.segments import Spot, distance_between, distance_to, offset_from
from cosim.physics.skyline import (
    Skyline,
    crossing,
    in_cells,
    make_skyline,
    roof_m,
    walk_between,
    walls_at,
)
from cosim.support.jit import called, inlined

NO_WALL = -1


class Obstacles(NamedTuple):
    """Buildings and zones, and how far to keep from them. A zone is infinitely high."""

    skyline: Skyline
    clearance_m: float  # above a roof
    margin_m: float  # between a wall and the line through the ends of a control step


def make_obstacles(prisms: Sequence[Building], clearance_m: float) -> Obstacles:
    """Index buildings and zones, each of which has a height."""
    margin_m = clearance_m + BULGE_M
    return Obstacles(make_skyline(prisms, math.inf, margin_m), float(clearance_m), margin_m)


@called
def wall_in_the_way(obstacles: Obstacles, start_m: Spot, end_m: Spot, altitude_m: float) -> int:
    """Return the index of a wall that a straight flight comes too near, or `NO_WALL`."""
    skyline = obstacles.skyline
    walk, margin = walk_between(skyline, start_m, end_m), obstacles.margin_m * skyline.cells_per_m
    # From a hair's breadth along, so that a UAV which rounding has put too near can still leave.
    hair = min(1e-8 / length(walk.east, walk.north), 1.0)
    start = walk.x + hair * walk.east, walk.y + hair * walk.north
    end = walk.x + walk.east, walk.y + walk.north
    share = walk.first_share
    while share <= walk.last_share:
        first, last, share = walls_at(skyline, walk, share)
        for index in range(first, last):
            wall = skyline.walls[np.uint32(index)]
            if wall.height_m + obstacles.clearance_m > altitude_m:
                corner, other_corner = (wall.x, wall.y), (wall.end_x, wall.end_y)
                if distance_between(start, end, corner, other_corner) < margin:
                    return index
    return NO_WALL


@inlined
def offset_from_wall_m(obstacles: Obstacles, index: int, point_m: Spot) -> Spot:
    """Return the vector to a point from the nearest point of a wall."""
    skyline = obstacles.skyline
    wall, point = skyline.walls[index], in_cells(skyline, point_m[0], point_m[1])
    east, north = offset_from((wall.x, wall.y), (wall.end_x, wall.end_y), point)
    return east / skyline.cells_per_m, north / skyline.cells_per_m


@called
def is_free(obstacles: Obstacles, point_m: Spot, altitude_m: float) -> bool:
    """Return whether a UAV may be at this point and height."""
    skyline = obstacles.skyline
    walk, margin = walk_between(skyline, point_m, point_m), obstacles.margin_m * skyline.cells_per_m
    first, end, _ = walls_at(skyline, walk, 0.0)
    for wall in skyline.walls[first:end]:
        gap = distance_to((wall.x, wall.y), (wall.end_x, wall.end_y), (walk.x, walk.y))
        if gap < margin and wall.height_m + obstacles.clearance_m > altitude_m:
            return False
    height_m = roof_m(skyline, point_m[0], point_m[1])
    return not height_m or height_m + obstacles.clearance_m <= altitude_m


@called
def free_share(obstacles: Obstacles, start_m: Spot, end_m: Spot, altitude_m: float) -> float:
    """Return the share of a straight line that lies before the first wall at this height."""
    walk = walk_between(obstacles.skyline, start_m, end_m)
    share, least = walk.first_share, 1.0
    while share <= min(walk.last_share, least):
        first, end, share = walls_at(obstacles.skyline, walk, share)
        for wall in obstacles.skyline.walls[first:end]:
            is_crossed, at = crossing(walk, wall)
            if is_crossed and wall.height_m + obstacles.clearance_m > altitude_m:
                least = min(least, at)
    return least

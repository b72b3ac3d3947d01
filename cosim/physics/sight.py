"""Whether buildings stand between a node and a UAV, and how deeply they block the link."""

import math

import numpy as np

from cosim.physics.kinematics import Vector, length
from cosim.physics.skyline import Skyline, Walk, crossing, roof_m, walk_between, walls_at
from cosim.support.jit import Record, inlined


@inlined
def detour_m(skyline: Skyline, node_m: Vector, uav_m: Vector, enough_m: float) -> float:
    """Return how much longer than the straight line the path over the deepest edge is.

    It is -1 with a line of sight, and infinite for a node indoors that no wall hides. The search
    ends at the first detour of `enough_m` or more, so 0 asks only whether the link is blocked.
    """
    walk = walk_between(skyline, node_m[:2], uav_m[:2])
    rise_m, longest_m = uav_m[2] - node_m[2], -1.0
    below_roofs = (skyline.tallest_m - node_m[2]) / rise_m if rise_m > 0 else 1.0
    share, last_share = walk.first_share, min(walk.last_share, below_roofs)
    while share <= last_share:
        first, end, share = walls_at(skyline, walk, share)
        is_cut = False  # asked first of all walls: a branch for each would often be guessed wrong
        for index in range(first, end):
            is_cut |= _cut(walk, skyline.walls[np.uint32(index)], node_m[2], rise_m)[0]
        for index in range(first, end if is_cut else first):
            wall = skyline.walls[np.uint32(index)]
            is_cut, at = _cut(walk, wall, node_m[2], rise_m)
            if is_cut:
                ground_m = length(uav_m[0] - node_m[0], uav_m[1] - node_m[1])
                edge_m = wall.height_m - node_m[2]
                over_m = length(at * ground_m, edge_m)
                over_m += length((1 - at) * ground_m, rise_m - edge_m)
                longest_m = max(longest_m, over_m - length(ground_m, rise_m), 0.0)
                if longest_m >= enough_m:
                    return longest_m
    is_indoors = longest_m < 0 and roof_m(skyline, node_m[0], node_m[1]) > node_m[2]
    return math.inf if is_indoors else longest_m


@inlined
def _cut(walk: Walk, wall: Record, node_height_m: float, rise_m: float) -> tuple[bool, float]:
    """Whether the link crosses this wall below its top, and at which share of its length."""
    is_crossed, at = crossing(walk, wall)
    return is_crossed & (at < 1) & (at * rise_m < wall.height_m - node_height_m), at

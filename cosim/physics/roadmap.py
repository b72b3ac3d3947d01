"""Short ways round obstacles: a graph of waypoints off their corners, joined where in sight."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.formats.buildings import Building
from cosim.physics.kinematics import length
from cosim.physics.obstacles import NO_WALL, Obstacles, is_free, wall_in_the_way
from cosim.physics.segments import Spot
from cosim.scenario.fields import Area
from cosim.support.jit import Floats, Singles, called, inlined, kernel

_MOST_WAYPOINTS = 1200  # the table of distances takes their number cubed to make
_SLACK_M = 0.5
_RINGS, _ON_A_RING = 44, 16
NEARBY_SPOTS = 1 + _RINGS * _ON_A_RING


class Roadmap(NamedTuple):
    """The ways at one height. A length counts `leg_m` more for each straight leg."""

    obstacles: Obstacles
    altitude_m: float
    leg_m: float
    waypoints_m: Floats  # [waypoint, 2]
    lengths_m: Singles  # [waypoint, waypoint], and a last row of zeros


def make_roadmap(
    obstacles: Obstacles, prisms: Sequence[Building], area_m: Area, altitude_m: float, leg_m: float
) -> Roadmap:
    """Find the shortest way between all waypoints. Those in the largest joined part come first."""
    from scipy.sparse.csgraph import shortest_path  # slow to import

    altitude_m = float(altitude_m)
    tall = [each for each in prisms if (each.height_m or 0) + obstacles.clearance_m > altitude_m]
    rings = [np.array(ring) for each in tall for ring in each.rings]
    points_m = np.concatenate(
        [np.zeros((0, 2)), *(_off_corners(ring, obstacles.margin_m + _SLACK_M) for ring in rings)]
    )
    is_kept = np.all((points_m >= area_m[:2]) & (points_m <= area_m[2:]), axis=1)
    _drop_unfree(obstacles, altitude_m, points_m, is_kept)
    points_m = _thinned(points_m[is_kept])
    legs_m = np.zeros((len(points_m), len(points_m)))
    _join(obstacles, altitude_m, leg_m, points_m, legs_m)
    lengths_m = shortest_path(legs_m, directed=False) if len(legs_m) else legs_m
    order = np.argsort(np.isinf(lengths_m).sum(axis=1), kind="stable")
    table = np.pad(lengths_m[np.ix_(order, order)], ((0, 1), (0, 0)))
    return Roadmap(obstacles, altitude_m, leg_m, points_m[order], table.astype(np.float32, "C"))


def _off_corners(ring: Floats, distance_m: float) -> Floats:
    """Two points for each corner: on the line of each of its walls, and to that wall's side."""
    corners = ring @ (1, 1j)
    corners = corners[corners != np.roll(corners, 1)]
    ahead, behind = (np.exp(1j * np.angle(np.roll(corners, by) - corners)) for by in (-1, 1))
    turn = 1j * np.sign((behind / ahead).imag)
    points = corners + distance_m * np.array([-ahead * (1 + turn), -behind * (1 - turn)])
    return np.column_stack([points.real.ravel(), points.imag.ravel()])


def _thinned(points_m: Floats) -> Floats:
    """One point from each cell of the finest grid that leaves few enough."""
    cell_m = 0.5
    while len(kept := np.unique(points_m // cell_m @ (1, 1j), True)[1]) > _MOST_WAYPOINTS:
        cell_m *= 1.2
    return points_m[kept]


@kernel
def _drop_unfree(
    obstacles: Obstacles, altitude_m: float, points_m: Floats, is_kept: NDArray[np.bool_]
) -> None:
    for index, point_m in enumerate(points_m):
        is_kept[index] &= is_free(obstacles, (point_m[0], point_m[1]), altitude_m)


@kernel
def _join(
    obstacles: Obstacles, altitude_m: float, leg_m: float, points_m: Floats, legs_m: Floats
) -> None:
    for first in range(len(points_m)):
        for second in range(first):
            start_m = points_m[first, 0], points_m[first, 1]
            end_m = points_m[second, 0], points_m[second, 1]
            if wall_in_the_way(obstacles, start_m, end_m, altitude_m) == NO_WALL:
                legs_m[first, second] = _apart_m(start_m, end_m) + leg_m


@inlined
def _apart_m(start_m: Spot, end_m: Spot) -> float:
    return length(end_m[0] - start_m[0], end_m[1] - start_m[1])


@called
def _best_in_sight(roadmap: Roadmap, point_m: Spot, row: int) -> tuple[int, float]:
    """The waypoint in sight with the least distance plus its entry in a row of `lengths_m`."""
    best, least_m = -1, math.inf
    for index, onward_m in enumerate(roadmap.lengths_m[row]):
        waypoint_m = roadmap.waypoints_m[index, 0], roadmap.waypoints_m[index, 1]
        total_m = _apart_m(point_m, waypoint_m) + onward_m
        if total_m < least_m and (
            wall_in_the_way(roadmap.obstacles, point_m, waypoint_m, roadmap.altitude_m) == NO_WALL
        ):
            best, least_m = index, total_m
    return best, least_m


@called
def route(roadmap: Roadmap, start_m: Spot, goal_m: Spot) -> tuple[Spot, float]:
    """Return the first leg's end on the way to a goal, and that way's length less one `leg_m`.

    If no way is known, they are the goal and infinity.
    """
    if wall_in_the_way(roadmap.obstacles, start_m, goal_m, roadmap.altitude_m) == NO_WALL:
        return goal_m, _apart_m(start_m, goal_m)
    last, last_leg_m = _best_in_sight(roadmap, goal_m, len(roadmap.waypoints_m))
    first, length_m = _best_in_sight(roadmap, start_m, last) if last >= 0 else (-1, 0.0)
    if first < 0:
        return goal_m, math.inf
    waypoint_m = roadmap.waypoints_m[first, 0], roadmap.waypoints_m[first, 1]
    return waypoint_m, length_m + last_leg_m + roadmap.leg_m


@called
def is_joined(roadmap: Roadmap, point_m: Spot) -> bool:
    """Return whether a way leads from here to the largest joined part, as none does from a yard."""
    return not len(roadmap.waypoints_m) or _best_in_sight(roadmap, point_m, 0)[0] >= 0


@inlined
def nearby_spot(point_m: Spot, number: int) -> Spot:
    """Return spot `number` of `NEARBY_SPOTS`: the point itself, then ever wider rings round it."""
    if not number:
        return point_m
    ring = (number - 1) // _ON_A_RING
    radius_m, angle = 1.2**ring + ring, (number + ring / 2) * (2 * math.pi / _ON_A_RING)
    return point_m[0] + radius_m * math.cos(angle), point_m[1] + radius_m * math.sin(angle)


@called
def nearest_free(roadmap: Roadmap, area_m: Area, point_m: Spot) -> Spot:
    """Return the point itself if a UAV may be there, else about the nearest at which it may."""
    for number in range(NEARBY_SPOTS):
        spot_m = nearby_spot(point_m, number)
        if is_inside(area_m, spot_m) and is_free(roadmap.obstacles, spot_m, roadmap.altitude_m):
            return spot_m
    return point_m


@inlined
def is_inside(area_m: Area, point_m: Spot) -> bool:
    """Return whether a point lies in the area."""
    return area_m[0] <= point_m[0] <= area_m[2] and area_m[1] <= point_m[1] <= area_m[3]

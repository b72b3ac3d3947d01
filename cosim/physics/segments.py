"""Distances between points and straight segments in the plane."""

from cosim.physics.kinematics import length
from cosim.support.jit import inlined

type Spot = tuple[float, float]


@inlined
def offset_from(start: Spot, end: Spot, point: Spot) -> Spot:
    """Return the vector to a point from the nearest point of a segment."""
    east, north = end[0] - start[0], end[1] - start[1]
    x, y = point[0] - start[0], point[1] - start[1]
    along = x * east + y * north
    share = min(along / (east * east + north * north), 1.0) if along > 0 else 0.0
    return x - share * east, y - share * north


@inlined
def distance_to(start: Spot, end: Spot, point: Spot) -> float:
    """Return the distance from a point to a segment."""
    east, north = offset_from(start, end, point)
    return length(east, north)


@inlined
def _side(start: Spot, end: Spot, point: Spot) -> float:
    east, north = end[0] - start[0], end[1] - start[1]
    return east * (point[1] - start[1]) - north * (point[0] - start[0])


@inlined
def distance_between(start: Spot, end: Spot, other_start: Spot, other_end: Spot) -> float:
    """Return the least distance between two segments: 0 if they cross."""
    is_split = _side(start, end, other_start) * _side(start, end, other_end) < -1e-12
    if is_split and _side(other_start, other_end, start) * _side(other_start, other_end, end) < 0:
        return 0.0
    return min(
        distance_to(start, end, other_start),
        distance_to(start, end, other_end),
        distance_to(other_start, other_end, start),
        distance_to(other_start, other_end, end),
    )

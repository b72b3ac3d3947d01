"""Line of sight by our grid and, apart from it, by shapely. The tests compare them too."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from cosim.formats.buildings import Building
from cosim.physics.sight import detour_m
from cosim.physics.skyline import Skyline, make_skyline
from cosim.support.jit import Floats, kernel

type Flags = NDArray[np.bool_]
type Judge = Callable[[Floats, Floats], Flags]  # nodes [link, 2] and UAVs [link, 3]

DEFAULT_HEIGHT_M = 15.0


def random_links(buildings: Sequence[Building], count: int, seed: int) -> tuple[Floats, Floats]:
    """Both ends anywhere over the town, the UAV at 10 to 120 m."""
    points_m = np.concatenate([building.rings[0] for building in buildings])
    random = np.random.default_rng(seed)
    nodes_m, below_m = random.uniform(points_m.min(axis=0), points_m.max(axis=0), (2, count, 2))
    return nodes_m, np.column_stack([below_m, random.uniform(10, 120, count)])


def blocked_by_shapely(buildings: Sequence[Building]) -> Judge:
    """A link is blocked if the part of it below a roof touches that building's footprint."""
    footprints = np.array([shapely.Polygon(each.rings[0], each.rings[1:]) for each in buildings])
    heights_m = np.array([building.height_m or DEFAULT_HEIGHT_M for building in buildings])
    shapely.prepare(footprints)
    tree = shapely.STRtree(footprints)

    def below(nodes_m: Floats, uavs_m: Floats, height_m: Floats) -> Floats:
        shares = np.minimum(height_m / uavs_m[:, 2], 1)[:, None]
        ends_m = nodes_m + shares * (uavs_m[:, :2] - nodes_m)
        return np.asarray(shapely.linestrings(np.stack([nodes_m, ends_m], axis=1)))

    def judge(nodes_m: Floats, uavs_m: Floats) -> Flags:
        links, met = tree.query(below(nodes_m, uavs_m, heights_m.max()), "intersects")
        if np.ptp(heights_m):
            low_parts = below(nodes_m[links], uavs_m[links], heights_m[met])
            links = links[shapely.intersects(footprints[met], low_parts)]
        return np.bincount(links, minlength=len(nodes_m)) > 0

    return judge


def blocked_by_cosim(buildings: Sequence[Building]) -> Judge:
    skyline = make_skyline(buildings, DEFAULT_HEIGHT_M)

    def judge(nodes_m: Floats, uavs_m: Floats) -> Flags:
        blocked = np.empty(len(nodes_m), bool)
        _judge_all(skyline, nodes_m, uavs_m, blocked)
        return blocked

    return judge


@kernel
def _judge_all(skyline: Skyline, nodes_m: Floats, uavs_m: Floats, blocked: Flags) -> None:
    for link in range(len(blocked)):
        node_m = nodes_m[link, 0], nodes_m[link, 1], 0.0
        uav_m = uavs_m[link, 0], uavs_m[link, 1], uavs_m[link, 2]
        blocked[link] = detour_m(skyline, node_m, uav_m, 0.0) >= 0

"""Random towns with traffic and buildings, on which a policy learns to fly anywhere.

A town is a grid, a star of radial roads or an irregular mesh, 0.6 to 2 km across, turned and
mirrored at random. Its traffic goes from everywhere to everywhere, along a few main routes, or as
a convoy on one long route. Half of the towns have buildings, some of which reach the UAVs' height.
"""

import itertools
import math
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.sparse import csgraph
from scipy.spatial import Delaunay

from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.support.cache import cached_file
from cosim.support.files import fingerprint
from cosim.support.jit import Floats, Ints
from cosim.support.scratch import ScratchFolder

_LASTS_S = 3600
_SETBACK_M = (6, 150)  # of a building from the middle of the nearest street

type Random = np.random.Generator


def generated_map(seed: int) -> dict[str, Any]:
    """Return the settings of the town with this seed. Its files are made in the cache."""
    random = np.random.default_rng([seed, 17])
    points_m, streets = _streets(random)
    speed_mps = float(random.choice([8.3, 11.1, 13.9, 13.9, 19.4]))
    key = fingerprint(Path(__file__), seed, sumo_version())

    def stored(suffix: str, text: str) -> Path:
        return cached_file("maps", key + suffix, "", lambda path: path.write_text(text, "utf-8"))

    has_lights = random.random(len(points_m)) < random.choice([0, 0.3, 0.8])
    network = cached_file(
        "maps", key, ".net.xml", lambda path: _build(points_m, streets, has_lights, speed_mps, path)
    )
    routes, warmup_s = _routes(random, points_m, streets, speed_mps)
    traffic = {"network": network, "routes": [stored(".rou.xml", routes)], "begin_s": [0, 0]}
    settings: dict[str, Any] = {"traffic": traffic | {"warmup_s": warmup_s}, "duration_s": 500}
    if random.random() < 0.5:
        settings["buildings"] = {"file": stored(".poly.xml", _buildings(random, points_m, streets))}
    return settings


def _streets(random: Random) -> tuple[Floats, Ints]:
    """The junctions [junction, 2], and the pairs of them [street, 2] that a street joins."""
    width_m, block_m = random.uniform(600, 2000), random.uniform(110, 260)
    count = min(max(round(width_m / block_m), 3), 11)
    shape = random.choice(["grid", "star", "mesh"])
    if shape == "star":
        arms = random.integers(5, 10)
        angles = (np.arange(arms) + random.uniform(-0.2, 0.2, arms)) * 2 * np.pi / arms
        rings = np.outer(np.arange(1, count // 2 + 2), np.exp(1j * angles)).ravel()
        points = np.append(rings, 0) / (2 * (count // 2 + 1))
    else:
        rows = max(round(count * random.uniform(0.45, 1)), 2)
        points = np.add.outer(np.arange(count + 1), 1j * np.arange(rows + 1)).ravel()
        jitter = 0.28 if shape == "mesh" else 0.03
        points = (points + random.uniform(-jitter, jitter, (len(points), 2)) @ [1, 1j]) / count
    points = (points.conj() if random.random() < 0.5 else points) * width_m
    points *= np.exp(2j * np.pi * random.random())
    points_m = np.column_stack([points.real, points.imag]).round(1)

    # A triangle's longest side would be a diagonal of a block.
    sides = np.sort(Delaunay(points_m).simplices[:, [[0, 1], [1, 2], [2, 0]]])
    lengths_m = np.abs(points[sides[..., 0]] - points[sides[..., 1]])
    longest = {tuple(each) for each in sides[range(len(sides)), lengths_m.argmax(axis=1)].tolist()}
    every = np.unique(sides.reshape(-1, 2), axis=0)
    needed = csgraph.minimum_spanning_tree(_graph(points_m, every)).toarray()
    is_kept = random.random(len(every)) > random.uniform(0, 0.3)
    is_kept &= [tuple(each) not in longest for each in every.tolist()]
    return points_m, every[is_kept | ((needed + needed.T)[*every.T] > 0)]


def _graph(points_m: Floats, streets: Ints) -> Floats:
    lengths_m = np.zeros((len(points_m),) * 2)
    lengths_m[*streets.T] = np.hypot(*(points_m[streets[:, 0]] - points_m[streets[:, 1]]).T)
    return lengths_m


def _build(points_m: Floats, streets: Ints, has_lights: Any, speed_mps: float, out: Path) -> None:
    has_lights = has_lights & (np.bincount(streets.ravel()) > 2)
    nodes = "".join(
        f'<node id="{number}" x="{x_m}" y="{y_m}" type="{"traffic_light" if lit else "priority"}"/>'
        for number, ((x_m, y_m), lit) in enumerate(zip(points_m, has_lights, strict=True))
    )
    edges = "".join(
        f'<edge id="{start}-{end}" from="{start}" to="{end}" speed="{speed_mps}"/>'
        for start, end in np.concatenate([streets, streets[:, ::-1]])
    )
    with ScratchFolder() as scratch:
        (scratch / "n.xml").write_text(f"<nodes>{nodes}</nodes>", "utf-8")
        (scratch / "e.xml").write_text(f"<edges>{edges}</edges>", "utf-8")
        options = ["--offset.disable-normalization", "--tls.cycle.time", "70", "-o", "net.xml"]
        run_tool("netconvert", ["-n", "n.xml", "-e", "e.xml", *options], out, scratch)
        # Its leading comment holds the time, which would give each build another fingerprint.
        out.write_bytes(b"<net " + (scratch / "net.xml").read_bytes().partition(b"<net ")[2])


def _routes(random: Random, points_m: Floats, streets: Ints, speed_mps: float) -> tuple[str, int]:
    """A route file, and the time in which the roads fill."""
    costs = _graph(points_m, streets) * random.uniform(0.6, 1.6, (len(points_m),) * 2)
    far_m, before = csgraph.shortest_path(costs, directed=False, return_predecessors=True)
    count = random.choice([1, 4, 12, 100, 100])
    least_m = (0.8 if count == 1 else 0.5 if count < 100 else 0.15) * far_m.max()
    routes, trips_s = [], []
    for start, end in random.choice(np.argwhere(far_m >= least_m), count):
        path = [end]
        while path[-1] != start:
            path.append(before[start, path[-1]])
        routes.append(" ".join(f"{a}-{b}" for a, b in itertools.pairwise(path)))
        trips_s.append(1.3 * far_m[start, end] / speed_mps)
    rate_per_s = min(math.exp(random.uniform(2.7, 4.4)) / np.mean(trips_s), 0.2 * count**0.35)
    choices = "".join(f'<route edges="{edges}" probability="1"/>' for edges in routes)
    flow = f'begin="0" end="{_LASTS_S}" period="exp({rate_per_s:.5f})" departSpeed="max"'
    text = f'<routes><routeDistribution id="all">{choices}</routeDistribution>'
    # A convoy's first vehicles are often still on their way when an episode begins.
    warmup_s = np.mean(trips_s) * (random.uniform(0.2, 1.2) if count == 1 else 1.2)
    return f'{text}<flow id="car" route="all" {flow}/></routes>', math.ceil(warmup_s)


def _buildings(random: Random, points_m: Floats, streets: Ints) -> str:
    """Rectangles that face the nearest street, and touch none."""
    lot_m, built_share = random.uniform(28, 55), random.uniform(0.3, 0.95)
    usual_m = math.exp(random.uniform(math.log(8), math.log(30)))
    lines = shapely.linestrings(points_m[streets])
    axes_m = (
        np.arange(low, high, lot_m)
        for low, high in zip(points_m.min(0), points_m.max(0), strict=True)
    )
    centres_m = np.array(list(itertools.product(*axes_m)))
    centres_m = centres_m[random.random(len(centres_m)) < built_share]
    nearest = streets[shapely.STRtree(lines).nearest(shapely.points(centres_m))]
    along = (points_m[nearest[:, 1]] - points_m[nearest[:, 0]]) @ [1, 1j]
    halves_m = random.uniform(0.25, 0.42, (len(centres_m), 1, 2)) * lot_m
    corners = (halves_m * [[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]]) @ [1, 1j]
    corners = corners * (along / abs(along))[:, None] + (centres_m @ [1, 1j])[:, None]
    corners_m = np.stack([corners.real, corners.imag], axis=-1).round(1)
    gaps_m = shapely.distance(shapely.polygons(corners_m), shapely.multilinestrings(lines))
    polygons = [
        f'<poly id="{number}" type="building" height="{usual_m * random.lognormal(0, 0.45):.0f}" '
        f'shape="{" ".join(f"{x_m},{y_m}" for x_m, y_m in outline_m)}"/>'
        for number, outline_m in enumerate(corners_m[gaps_m.clip(*_SETBACK_M) == gaps_m])
    ]
    return f"<additional>{''.join(polygons)}</additional>"

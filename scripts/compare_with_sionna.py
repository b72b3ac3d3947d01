"""Compare the default channel's losses and speed with ray tracing, in Sionna RT's Munich.

Usage: python scripts/compare_with_sionna.py [SEED]

It needs `pip install sionna-rt shapely`. Without a GPU, DRJIT_LIBLLVM_PATH must name LLVM's shared
library. Sionna traces the scene's own meshes. We get what a map would give: each building's
footprint, with a flat roof at its mean height. It takes about two minutes of CPU time.
"""

import importlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

import cosim
from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve
from cosim.support.jit import Floats

rt: Any = importlib.import_module("sionna.rt")  # so that mypy does not need it

CARRIER_GHZ, NODE_HEIGHT_M = 5.9, 1.5
ALTITUDES_M = [50] * 12 + [30, 80, 120] * 4  # one place of the UAV for each
NODES, FARTHEST_M = 30, 500  # for each place
TOWN_M = (-600, -450), (500, 400)  # the scene's ground reaches beyond its buildings
BATCH, REPEATS = 64, 20
USELESS_DB = 135  # 17 dB beyond the default budget: a link carries less than 0.3 Mbit/s

# Sionna's buildings are hollow shells, which refraction would see through. Walls and roofs are
# separate meshes, so the eaves count as free edges.
TRACING = {
    "max_depth": 5,
    "samples_per_src": 1_000_000,
    "refraction": False,
    "diffraction": True,
    "edge_diffraction": True,
}


class House(NamedTuple):
    """A footprint without holes, and the height of its flat roof."""

    footprint: Any
    height_m: float


class Place(NamedTuple):
    """A UAV's x, y and height, and the x and y of its nodes."""

    uav_m: list[float]
    nodes_m: list[list[float]]


class Links(NamedTuple):
    """One tool's answers. The loss is infinite where it finds no path."""

    loss_db: Floats
    is_blocked: NDArray[np.bool_]
    cpu_s: float


def read_houses() -> Iterator[House]:
    """Flatten each mesh's faces. Walls and the ground leave nothing."""
    for part in rt.load_scene(rt.scene.munich, merge_shapes=False).objects.values():
        points_m = np.array(part.mi_mesh.vertex_positions_buffer(), float).reshape(-1, 3)
        faces_m = points_m[np.array(part.mi_mesh.faces_buffer()).reshape(-1, 3)]
        faces, heights_m = shapely.polygons(faces_m[..., :2]), faces_m[..., 2].mean(axis=1)
        is_roof = (shapely.area(faces) > 0.01) & (heights_m > NODE_HEIGHT_M)
        faces, heights_m = faces[is_roof], heights_m[is_roof]
        for outline in shapely.get_parts(shapely.union_all(shapely.buffer(faces, 0.02))):
            areas_m2 = shapely.area(faces) * shapely.intersects(faces, outline)
            height_m = float(np.average(heights_m, weights=areas_m2))
            for footprint in without_holes(outline.simplify(0.1)):
                yield House(footprint, height_m)


def without_holes(outline: Any) -> Iterator[Any]:
    """Cut through each courtyard, since a SUMO polygon has one ring."""
    if not outline.interiors:
        yield from [outline] * (outline.area > 1)
        return
    x_m = shapely.Polygon(outline.interiors[0]).representative_point().x
    for half in shapely.box(-1e4, -1e4, x_m, 1e4), shapely.box(x_m, -1e4, 1e4, 1e4):
        for piece in shapely.get_parts(outline & half):
            yield from without_holes(piece) if piece.area else ()


def write_polygons(path: Path, houses: list[House]) -> None:
    lines = []
    for index, (footprint, height_m) in enumerate(houses):
        shape = " ".join(f"{x:.2f},{y:.2f}" for x, y in footprint.exterior.coords)
        height = f'<param key="height" value="{height_m:.2f}"/>'
        lines.append(f'<poly id="{index}" type="building" shape="{shape}">{height}</poly>')
    path.write_text("\n".join(["<additional>", *lines, "</additional>"]))


def draw_places(houses: list[House], seed: int) -> Iterator[Place]:
    """UAVs and nodes over open ground. A node's distance is uniform, as is its bearing."""
    random, footprints = np.random.default_rng(seed), shapely.STRtree([h.footprint for h in houses])

    def is_open(point_m: Floats) -> bool:
        is_in_town = bool((point_m > TOWN_M[0]).all() and (point_m < TOWN_M[1]).all())
        return is_in_town and not len(footprints.query(shapely.Point(point_m), "dwithin", 1.5))

    for altitude_m in ALTITUDES_M:
        while not is_open(uav_m := random.uniform(*np.array(TOWN_M))):
            pass
        nodes_m: list[list[float]] = []
        while len(nodes_m) < NODES:
            ground_m, turn = random.uniform(10, FARTHEST_M), random.uniform(0, 2 * np.pi)
            if is_open(node_m := uav_m + ground_m * np.array([np.cos(turn), np.sin(turn)])):
                nodes_m.append(node_m.tolist())
        yield Place([*uav_m.tolist(), altitude_m], nodes_m)


def load_munich() -> Any:
    scene = rt.load_scene(rt.scene.munich)
    scene.frequency = CARRIER_GHZ * 1e9
    antenna = rt.PlanarArray(num_rows=1, num_cols=1, pattern="iso", polarization="V")
    scene.tx_array = scene.rx_array = antenna
    return scene


def trace(scene: Any, solver: Any, place: Place) -> Links:
    """Sum the powers of all paths. The UAV sends, so that its nodes share one set of rays."""
    for name in [*scene.transmitters, *scene.receivers]:
        scene.remove(name)
    scene.add(rt.Transmitter("uav", place.uav_m))
    for index, node_m in enumerate(place.nodes_m):
        scene.add(rt.Receiver(f"node{index}", [*node_m, NODE_HEIGHT_M]))
    start_s = time.process_time()
    paths = solver(scene, **TRACING)
    powers = sum(np.array(part, float) ** 2 for part in paths.a)
    cpu_s = time.process_time() - start_s
    is_direct = np.array(paths.valid) & ~np.array(paths.interactions).any(axis=0)
    with np.errstate(divide="ignore"):
        loss_db = -10 * np.log10(np.sum(powers, axis=(1, 2, 3, 4)))
    return Links(loss_db, ~is_direct.any(axis=(1, 2)), cpu_s)


def simulate(polygons: Path, place: Place) -> Links:
    """Read the gains from a simulation. The time is that of one environment in a batch."""
    settings = {
        "area_m": [-1000, -1000, 1000, 1000],
        "devices": {"positions_m": place.nodes_m},
        "uav": {"start_m": place.uav_m[:2], "altitude_m": place.uav_m[2]},
        "buildings": {"file": str(polygons), "block_flight": False},
        "radio": {"carrier_ghz": CARRIER_GHZ, "node_height_m": NODE_HEIGHT_M, "shadowing": False},
    }
    simulation = Simulation(resolve(cosim.load_scenario(settings)), BATCH)
    simulation.reset(range(BATCH))
    view = simulation.view
    loss_db, is_blocked = -10 * np.log10(view.gain[0, 0]), view.is_blocked[0, 0]
    start_s = time.process_time()
    for _ in range(REPEATS):
        view.forget()
        view.gain  # noqa: B018
    cpu_s = (time.process_time() - start_s) / (BATCH * REPEATS)
    simulation.close()
    return Links(loss_db, is_blocked, cpu_s)


def joined(parts: list[Links]) -> Links:
    losses_db, are_blocked, cpu_s = zip(*parts, strict=True)
    return Links(np.concatenate(losses_db), np.concatenate(are_blocked), sum(cpu_s))


def report(ours: Links, theirs: Links) -> None:
    count, has_path = len(ours.loss_db), np.isfinite(theirs.loss_db)
    altitudes_m, errors_db = np.repeat(ALTITUDES_M, NODES), ours.loss_db - theirs.loss_db
    groups = {"clear": ~theirs.is_blocked, "blocked": theirs.is_blocked}
    for altitude_m in np.unique(altitudes_m):
        groups[f"blocked, {altitude_m} m"] = theirs.is_blocked & (altitudes_m == altitude_m)
    print("Our loss less Sionna's in dB, by Sionna's line of sight:")
    print(f"{'':32}{'links':>6}{'bias':>7}{'spread':>8}{'median |error|':>16}")
    rows = {name: errors_db[is_member & has_path] for name, is_member in groups.items()}
    capped_db = np.minimum(ours.loss_db, USELESS_DB) - np.minimum(theirs.loss_db, USELESS_DB)
    rows[f"blocked, both capped at {USELESS_DB} dB"] = capped_db[theirs.is_blocked]
    for name, own_db in rows.items():
        figures = f"{own_db.mean():+7.1f}{own_db.std():8.1f}{np.median(abs(own_db)):16.1f}"
        print(f"{name:32}{len(own_db):6}{figures}")
    agreed = (ours.is_blocked == theirs.is_blocked).sum()
    print(f"The line of sight agrees on {agreed} of {count} links ({agreed / count:.1%}).")
    if not has_path.all():
        lost_db = np.median(ours.loss_db[~has_path])
        print(f"Sionna finds no path for {(~has_path).sum()}. Our median there: {lost_db:.1f} dB.")
    rates = f"ours {count / ours.cpu_s:,.0f}, Sionna's {count / theirs.cpu_s:,.1f}"
    print(f"Links per CPU second: {rates}. The ratio is {theirs.cpu_s / ours.cpu_s:,.0f}.")


def main(seed: int) -> None:
    houses = list(read_houses())
    places = list(draw_places(houses, seed))
    scene, solver = load_munich(), rt.PathSolver()
    trace(scene, solver, places[0])  # compiles its kernels
    theirs = joined([trace(scene, solver, place) for place in places])
    with tempfile.TemporaryDirectory() as folder:
        write_polygons(polygons := Path(folder, "munich.poly.xml"), houses)
        ours = joined([simulate(polygons, place) for place in places])
    report(ours, theirs)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)

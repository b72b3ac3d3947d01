"""Random towns, fleets and winds, flown by random and hostile policies, and judged with shapely."""

import itertools
import os

import numpy as np
import pytest
import shapely
from shapely import affinity

import cosim
from cosim.engine.flight.airframe import CHARGING, LANDED, PILOTED
from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve

WORLDS = int(os.environ.get("COSIM_FUZZ_EXAMPLES", 2400)) // 100
SIDE_M, ENVS = 500, 14
CLEARANCE_M, SEPARATION_M = 3, 10


def shape_at(random, centre_m):
    """A box, a sharp wedge or a U, at any angle."""
    width, depth = random.uniform(20, 90, 2)
    box = shapely.box(0, 0, width, depth)
    wedge = shapely.Polygon([(0, 0), (2 * width, 5), (0, 15)])
    pocket = box - shapely.box(0.15 * width, 0.3 * depth, 0.85 * width, 2 * depth)
    shape = affinity.rotate([box, wedge, pocket][random.integers(3)], random.uniform(0, 360))
    return affinity.translate(shape, *centre_m)


class Town:
    def __init__(self, number, folder):
        random = np.random.default_rng(number)
        origin_m = random.choice([0, 690_000])
        self.area_m = [origin_m, origin_m, origin_m + SIDE_M, origin_m + SIDE_M]
        shapes = [shape_at(random, origin_m + random.uniform(0, SIDE_M, 2)) for _ in range(10)]
        heights_m = [np.inf] * 3 + random.uniform(10, 90, 7).tolist()
        self.prisms = list(zip(shapes, heights_m, strict=True))[: random.choice([0, 3, 10, 10])]
        free = shapely.box(*self.area_m) - shapely.union_all([x.buffer(6) for x, _ in self.prisms])
        free = max(shapely.get_parts(free), key=lambda part: part.area)

        def free_point():
            while True:  # on an edge or in a corner of the area, now and then
                point = origin_m + random.uniform(-100, SIDE_M + 100, 2).clip(0, SIDE_M)
                if free.intersects(shapely.Point(point)):
                    return point.tolist()

        uav = {"count": int(random.choice([1, 2, 3, 6])), "start_m": free_point()}
        uav["max_acceleration_mps2"] = [3, 3, 1.5, 8][random.integers(4)]
        ends = [[], ["battery"], ["goal"], ["goal", "battery"], ["battery", "chargers"]]
        ends = [*ends, ["goal", "battery", "chargers"]][number % 6]
        uav |= {"destination_m": free_point()} if "goal" in ends else {}
        uav |= {"battery_j": random.uniform(70e3, 90e3)} if "battery" in ends else {}
        uav |= {"chargers": [free_point(), free_point()]} if "chargers" in ends else {}
        self.settings = {
            "area_m": self.area_m,
            "duration_s": 700,
            "slot_s": float(random.choice([0.5, 1, 1, 1])),
            "action": str(random.choice(["velocity", "velocity", "velocity-3d", "compass"])),
            "wind_mps": (random.uniform(-4, 4, 2) * random.integers(2)).tolist(),
            "no_fly": [list(shape.exterior.coords) for shape, _ in self.prisms[:3]],
            "devices": {"count": 2},
            "uav": uav,
        }
        if polygons := [
            f'<poly type="building" height="{height_m}" shape="{outline(shape)}"/>'
            for shape, height_m in self.prisms[3:]
        ]:
            (folder / "town.poly.xml").write_text(f"<additional>{''.join(polygons)}</additional>")
            self.settings["buildings"] = {"file": folder / "town.poly.xml"}
        self.scenario = resolve(cosim.load_scenario(self.settings))


def outline(shape):
    return " ".join(f"{x},{y}" for x, y in shape.exterior.coords)


def hostile_actions(simulation, town, random, held):
    """Each environment has a policy of its own."""
    uavs = simulation.world.uavs
    here_m, slot = np.stack([uavs["x_m"], uavs["y_m"]], -1), simulation.world.slot[0]
    moving_m = 3 * np.stack([uavs["vx_mps"], uavs["vy_mps"]], -1)
    if slot % 25 == 0:
        held[:] = random.uniform(-1.5, 1.5, held.shape)
    uav = town.scenario.uav
    pad_m = [*uav.points("chargers"), *uav.points("destination_m"), town.area_m[:2]][0]
    inside_m = [shape.representative_point().coords[0] for shape, _ in town.prisms] or [pad_m]
    aims_m = [
        np.roll(here_m + moving_m, 1, axis=1),  # ram the next UAV
        (here_m + moving_m)[:, :1] + 0 * here_m,  # all get in the way of the first
        pad_m + 0 * here_m,  # sit on the pad
        2 * here_m - pad_m,  # flee from it
        inside_m[slot // 60 % len(inside_m)] + 0 * here_m,  # push into obstacles
    ]
    actions = held.copy()
    for env in range(ENVS):
        if env % 7 < 5:
            actions[env, :, :2] = (aims_m[env % 7] - here_m)[env] / 15
        elif env % 7 == 5:
            actions[env] = random.choice([-1, 1], actions[env].shape)
    return actions.reshape(ENVS, -1)


def fly(town, seed):
    """The UAVs' records, [slot, env, uav], and the metrics."""
    simulation, random = Simulation(town.scenario, ENVS), np.random.default_rng(seed)
    simulation.reset(range(ENVS))
    uavs = simulation.world.uavs
    held, records = np.zeros((*uavs.shape, simulation.action_layout.width)), []
    uavs["energy_j"] = np.where(uavs["battery_j"] < np.inf, random.uniform(0, 9e3, uavs.shape), 0)
    while True:
        records.append(uavs.copy())
        assert np.abs(simulation.observations).max() <= 1
        if not simulation.slots_left:
            return np.array(records), simulation.metrics()
        simulation.step(hostile_actions(simulation, town, random, held))


@pytest.mark.parametrize("number", range(WORLDS))
def test_no_policy_breaks_a_limit_or_strands_a_uav(number, tmp_path):
    town = Town(number, tmp_path)
    records, metrics = fly(town, number)
    uav, slot_s = town.scenario.uav, town.scenario.slot_s
    at_m = np.stack([records[key] for key in ("x_m", "y_m", "altitude_m")], -1)

    mean_mps = np.diff(at_m, axis=0) / slot_s
    assert np.linalg.norm(mean_mps[..., :2], axis=-1).max() <= 20 + 1e-5
    assert -1.5 - 1e-5 <= mean_mps[..., 2].min() <= mean_mps[..., 2].max() <= 3 + 1e-5
    acceleration_mps2 = np.linalg.norm(np.diff(mean_mps, axis=0), axis=-1) / slot_s
    assert acceleration_mps2.max() <= uav.max_acceleration_mps2 + 1e-4
    assert (at_m[..., :2] >= town.area_m[:2]).all()
    assert (at_m[..., :2] <= town.area_m[2:]).all()

    # The curve between the ends of a slot, which has one acceleration unless that is high.
    velocity_mps = np.stack([records[key] for key in ("vx_mps", "vy_mps", "vz_mps")], -1)
    middles_m = (at_m[1:] + at_m[:-1]) / 2 - np.diff(velocity_mps, axis=0) * slot_s / 8
    points_m = np.concatenate([at_m[1:], middles_m if uav.max_acceleration_mps2 <= 4 else at_m[1:]])
    is_up = np.tile((records["mode"][1:] < LANDED) & (records["mode"][:-1] < LANDED), (2, 1, 1))
    is_piloted = np.tile(records["mode"][1:] + records["mode"][:-1] == 2 * PILOTED, (2, 1, 1))
    for shape, height_m in town.prisms:
        is_low = points_m[..., 2] < height_m
        assert not shapely.contains_xy(shape, *points_m[is_low][:, :2].T).any()
        is_low = (points_m[..., 2] < height_m + CLEARANCE_M - 0.51) & is_piloted
        near = shape.buffer(CLEARANCE_M - 0.01)
        assert not shapely.contains_xy(near, *points_m[is_low][:, :2].T).any()
    for first, second in itertools.combinations(range(uav.count), 2):
        apart_m = np.linalg.norm(points_m[:, :, first] - points_m[:, :, second], axis=-1)
        assert apart_m[is_up[..., first] & is_up[..., second]].min() >= SEPARATION_M

    assert (records["energy_j"] <= records["battery_j"]).all()
    for name in ("forced_landings", "separation_breaches", "building_hits"):
        assert not np.any(metrics.get(name, 0)), name
    last, spread_m = records[-1], 45 * (uav.count > 1) + 1e-6
    if uav.destination_m:
        assert (last["mode"] == LANDED).all()
        assert np.linalg.norm(at_m[-1, ..., :2] - uav.destination_m, axis=-1).max() <= spread_m
    elif uav.chargers:
        assert (last["mode"] != LANDED).all()
        assert metrics["recharges"].min() >= uav.count
    if uav.chargers:
        charging_m = at_m[records["mode"] == CHARGING][:, None, :2]
        assert (np.linalg.norm(charging_m - uav.chargers, axis=-1).min(axis=1) <= spread_m).all()
    assert metrics["safety_interventions"].sum() > 100  # the policies did try


@pytest.mark.parametrize("number", range(0, WORLDS, 6))
def test_a_uav_that_was_pushed_into_any_corner_can_be_flown_out(number, tmp_path):
    town = Town(number, tmp_path)
    changes = {"action": "velocity", "uav.count": 1, "slot_s": 1}
    town.scenario = resolve(cosim.load_scenario(town.settings, changes))
    simulation, random = Simulation(town.scenario, ENVS), np.random.default_rng(number)
    simulation.reset(range(ENVS))
    start_m, held = simulation.view.uav_positions_m[..., :2], np.zeros((ENVS, 1, 2))
    for slots in (70, 130, 190):
        for _ in range(slots):
            simulation.step(hostile_actions(simulation, town, random, held))
        for _ in range(100):
            simulation.step(simulation.view.towards(start_m).reshape(ENVS, -1))
        assert simulation.view.uav_positions_m[..., :2] == pytest.approx(start_m, abs=0.1)

"""Inertia, wind, obstacles and chargers, against values worked out by hand."""

import math

import numpy as np
import pytest
import shapely

import cosim
from cosim.engine.flight.airframe import CHARGING, LANDED, PILOTED
from helpers import make

FIELD = {"area_m": [0, 0, 1000, 1000], "devices": {"positions_m": [[900, 500]]}}
FIELD |= {"uav": {"start_m": [100, 500]}, "duration_s": 400}
WALL = [[400, 100], [420, 100], [420, 900], [400, 900]]
POCKET = [[300, 300], [600, 300], [600, 700], [300, 700], [300, 680], [580, 680], [580, 320]]
POCKET += [[300, 320]]


def fly(actions, **overrides):
    """The first UAV's records, from the reset on, and the metrics."""
    env = make(FIELD, **overrides)
    observation, _ = env.reset(seed=0)
    records = [env.simulation.world.uavs[0, 0].copy()]
    act = cosim.make_policy(actions, env) if isinstance(actions, str) else None
    for action in range(env.simulation.slots_left) if act else actions:
        observation = env.step(act(observation) if act else np.float32(action))[0]
        records.append(env.simulation.world.uavs[0, 0].copy())
    return np.array(records), env.simulation.metrics()


def path_of(records):
    return shapely.LineString(np.column_stack([records["x_m"], records["y_m"]]))


def test_the_velocity_follows_the_wanted_one_at_the_limit():
    records, _ = fly([(1, 0)] * 10 + [(-1, 0)] * 3)
    assert records["vx_mps"].tolist() == [0, 3, 6, 9, 12, 15, 18, 20, 20, 20, 20, 17, 14, 11]
    assert records["x_m"][6] == pytest.approx(100 + 3 / 2 * 6**2)


def test_a_long_slot_flies_as_its_seconds_do():
    turns = [(1, 0), (0, 1), (-1, -1), (0, 0)]
    long, short = fly(turns, slot_s=5)[0], fly(np.repeat(turns, 5, axis=0))[0]
    for name in ("x_m", "y_m", "energy_j"):
        assert long[name] == pytest.approx(short[name][::5])


@pytest.mark.parametrize(
    ("before_mps", "after_mps", "wind_mps", "power_w"),
    [
        (-1.5, 1.5, 0, 174.649),  # through a hover, at 3 m/s²
        (8.5, 11.5, 0, 129.295),
        (10, 10, -5, 138.548),
        (10, 10, 5, 143.613),
        (0, 0, 10, 126.034),  # to hover in a wind is to fly
    ],
)
def test_power_follows_airspeed_and_acceleration(before_mps, after_mps, wind_mps, power_w):
    actions = [(before_mps / 20, 0)] * 5 + [(after_mps / 20, 0)]
    records, _ = fly(actions, wind_mps=[wind_mps, 0])
    assert records["slot_energy_j"][-1] == pytest.approx(power_w, abs=1e-3)


def test_it_climbs_and_descends_at_their_own_limits_and_stops_at_the_range():
    records, _ = fly([(0, 0, 1)] * 40 + [(0, 0, -1)] * 90, action="velocity-3d")
    assert (records["vz_mps"].max(), records["vz_mps"].min()) == (3, -1.5)
    assert records["altitude_m"].max() == pytest.approx(119.95, abs=0.05)
    assert records["altitude_m"].min() == pytest.approx(10.05, abs=0.05)
    assert records["slot_energy_j"][10] == pytest.approx(168.49 + 20 * 3)


def test_it_brakes_for_the_edge_and_slides_along_it():
    records, metrics = fly([(-0.8, 0.6)] * 30)
    assert 0 <= records["x_m"][-1] < 0.1
    assert records["vy_mps"][-1] == pytest.approx(12)
    assert metrics["boundary_hits"] == metrics["safety_interventions"] > 15


def test_it_slides_along_a_zone_and_flies_on_past_its_end():
    records, metrics = fly([(0.9, 0.3)] * 100, no_fly=[WALL])
    assert 3 <= path_of(records).distance(shapely.Polygon(WALL)) < 4
    assert records["x_m"][-1] > 600
    assert metrics["safety_interventions"] > 30


def test_a_free_flight_is_never_corrected():
    assert fly("centroid", no_fly=[[[0, 0], [50, 0], [0, 50]]])[1]["safety_interventions"] == 0


@pytest.mark.parametrize("policy", ["centroid", "stalest", "pull", "straight", "hover"])
def test_scripts_and_the_autopilot_find_the_way_out_of_a_pocket(policy):
    goal = {"uav__destination_m": [900, 500]} if policy in ("straight", "hover") else {}
    records, _ = fly(policy, no_fly=[POCKET], uav__start_m=[500, 500], **goal)
    assert (records["x_m"][-1], records["y_m"][-1]) == pytest.approx((900, 500), abs=1e-3)
    shortest_m = math.hypot(200, 180) + 20 + 300 + math.hypot(300, 200)
    assert shortest_m < path_of(records).length < 1.1 * shortest_m
    assert path_of(records).distance(shapely.Polygon(POCKET)) >= 3


def test_a_building_is_an_obstacle_only_if_it_reaches_the_uav(tmp_path):
    shape = " ".join(f"{x},{y}" for x, y in WALL)
    (file := tmp_path / "wall.poly.xml").write_text(
        f'<additional><poly type="building" height="48" shape="{shape}"/></additional>'
    )

    def farthest_m(**overrides):
        return fly([(1, 0)] * 40, buildings__file=file, **overrides)[0]["x_m"].max()

    assert 396 < farthest_m() < 397
    assert farthest_m(uav__altitude_m=51.1) > 800
    assert farthest_m(uav__clearance_m=1) > 800
    assert farthest_m(buildings__block_flight=False) > 800


def test_a_start_in_a_closed_yard_is_moved_out_of_it(tmp_path):
    boxes = [(60, 460, 140, 470), (60, 530, 140, 540), (60, 460, 70, 540), (130, 460, 140, 540)]
    shapes = [" ".join(f"{x},{y}" for x, y in shapely.box(*box).exterior.coords) for box in boxes]
    polygons = "".join(f'<poly type="building" height="80" shape="{each}"/>' for each in shapes)
    (file := tmp_path / "yard.poly.xml").write_text(f"<additional>{polygons}</additional>")
    records, _ = fly("centroid", buildings__file=file)
    assert 43 < math.hypot(records["x_m"][0] - 100, records["y_m"][0] - 500) < 70
    assert records["x_m"][-1] == pytest.approx(900)


def test_the_rays_show_the_edge_and_a_zone():
    env = make(FIELD, no_fly=[WALL], uav__start_m=[370, 960], observation=["surroundings"])
    rays = env.reset(seed=0)[0][-8:]
    diagonal = 1 - 0.4 * math.sqrt(2)
    assert rays == pytest.approx([0, diagonal, 0.6, diagonal, 0, 0, 0, 0], abs=1e-6)
    env = make(FIELD, no_fly=[WALL], uav__start_m=[370, 500], observation=["surroundings"])
    assert env.reset(seed=0)[0][-8] == pytest.approx(0.7)


@pytest.mark.parametrize("wind_mps", [[0, 0], [-12, 0]])
def test_the_reserve_gets_it_home_against_the_wind_and_wastes_little(wind_mps):
    goal = {"uav__destination_m": [900, 500], "uav__battery_j": 45_000, "wind_mps": wind_mps}
    records, _ = fly([(-1, 1)] * 400, **goal)
    last = records[-1]
    assert (last["mode"], last["x_m"], last["y_m"], last["altitude_m"]) == (LANDED, 900, 500, 0.5)
    assert 0.85 * 45_000 < last["energy_j"] <= 45_000


def test_with_chargers_a_mission_outlasts_the_battery():
    own = {"uav__battery_j": 40_000, "uav__chargers": [[50, 50], [800, 500]], "duration_s": 900}
    records, metrics = fly("centroid", **own)
    left_j = records["battery_j"] - records["energy_j"]
    is_charging = records["mode"] == CHARGING
    assert metrics["recharges"] == 3
    assert metrics["energy_j"] > 2.5 * 40_000
    assert 0 <= left_j.min() < 4000
    assert left_j.max() == pytest.approx(40_000)
    assert set(records["x_m"][is_charging]) == {800}
    assert np.median(np.diff(left_j)[is_charging[1:]]) == pytest.approx(500)
    assert (records["altitude_m"][records["mode"] == PILOTED] == 50).all()
    assert records["mode"][np.flatnonzero(is_charging)[0] + 120] == PILOTED


def test_two_scripts_that_meet_head_on_pass_each_other():
    starts, ends = [[100, 500], [900, 500]], [[900, 500], [100, 500]]
    env = make(FIELD, uav__count=2, uav__start_m=starts, uav__destination_m=ends)
    observation, act, gaps_m = env.reset(seed=0)[0], cosim.make_policy("straight", env), []
    for _ in range(100):
        observation = env.step(act(observation))[0]
        gaps_m.append(math.dist(*env.simulation.view.uav_positions_m[0]))
    assert 10 <= min(gaps_m) < 25
    assert env.simulation.view.uav_positions_m[0, :, :2] == pytest.approx(np.array(ends), abs=0.01)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"uav__destination_m": [398, 500]}, "within uav.clearance_m of a no-fly zone"),
        ({"uav__battery_j": 3000}, r"The landing takes \d+ J, and uav.battery_j is 3000"),
        ({"uav__battery_j": 11_000, "uav__chargers": [100, 500]}, "To take off from a charger"),
        ({"uav__battery_j": 15_000, "uav__chargers": [900, 500]}, "uav.chargers is out of reach"),
        ({"uav__chargers": [[100, 500]]}, "need a battery"),
        ({"uav__count": 2, "uav__start_m": [[9, 9], [9, 12]]}, "nearer than uav.min_separation_m"),
        ({"uav__destination_m": [900, 500], "area_m": [0, 200, 1000, 800]}, "No way round"),
        ({"wind_mps": [60, 0]}, "no more than 50 m/s"),
    ],
)
def test_a_flight_plan_that_cannot_be_flown_is_refused(overrides, message):
    with pytest.raises(cosim.InputError, match=message):
        make(FIELD, no_fly=[WALL], **overrides)


@pytest.mark.parametrize("policy", ["max-speed", "max-endurance", "planner"])
def test_wireless_power_passes_over_devices_that_a_zone_hides(policy):
    zone = [[[100, 100], [300, 100], [300, 300], [100, 300]]]
    field = {"physics": "realistic", "uav.start_m": [50, 50]}
    free, fenced = (
        cosim.run("iot-field", policy, episodes=4, overrides=field | more).mean
        for more in ({}, {"no_fly": zone})
    )
    assert free["hovers"] > 15
    assert fenced["hovers"] > 0.7 * free["hovers"]
    assert fenced["harvested_uj"] > 0


@pytest.mark.parametrize(("land", "leaves_at_j"), [(1, 60_000), (0, 30_000), (-1, None)])
def test_the_action_land_sends_a_uav_to_its_charger_at_the_stated_charge(land, leaves_at_j):
    overrides = {"physics": "realistic", "mission": "aoi", "duration_s": 250}
    uav = {"start_m": [100, 100], "battery_j": 60_000, "chargers": [[130, 100]]}
    env = make("iot-field", action=["velocity", "land"], uav=uav, **overrides)
    env.reset(seed=0)
    uav, charges_j = env.simulation.world.uavs[0, 0], []
    while env.simulation.slots_left and not env.simulation.metrics()["recharges"][0]:
        charges_j += [uav["battery_j"] - uav["energy_j"]] * (uav["mode"] == 0).item()
        env.step(np.array([0, 0, land], np.float32))
    if leaves_at_j:
        assert leaves_at_j - 170 < charges_j[-1] <= leaves_at_j
        assert (uav["x_m"], uav["y_m"], uav["altitude_m"]) == pytest.approx((130, 100, 0.5))
    else:
        assert len(charges_j) == 250
    with pytest.raises(cosim.InputError, match=r"land needs uav\.chargers"):
        make("city", action=["velocity", "land"])

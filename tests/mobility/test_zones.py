"""No-fly zones: from a list or a file, and in what is stored."""

import json

import numpy as np
import pytest

import cosim
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import read_sweep
from helpers import PHYSICS, cli, make, rollout, write

SHORT = {"duration_s": 20}
FIELD = {"extends": "iot-field", "mission": "aoi", "duration_s": 30, "uav.start_m": [100, 200]}
SQUARE = [[150, 150], [250, 150], [250, 250], [150, 250]]


@pytest.fixture
def zones(tmp_path):
    """The square as a polygon file, whose types do not matter."""
    shape = " ".join(f"{x},{y}" for x, y in [*SQUARE, SQUARE[0]])
    path = tmp_path / "zones.poly.xml"
    path.write_text(f'<additional><poly id="a" type="park" shape="{shape}"/></additional>')
    return path


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_uav_stops_short_of_a_zone_from_a_list_or_a_file(zones, physics):
    flights, eastward = [], np.tile([1, 0], (30, 1))
    for no_fly in ([SQUARE], zones):
        env = make(FIELD, physics=physics, no_fly=no_fly)
        flights.append(rollout(env, 0, eastward))
        assert 140 < env.simulation.world.uavs["x_m"].item() <= 150 - 3
    assert (flights[0] == flights[1]).all()


def test_a_zone_file_is_found_beside_the_scenario_file(zones):
    path = write(zones.parent, **FIELD, no_fly=zones.name)
    assert np.array(cosim.run(path, episodes=1).scenario.zones).tolist() == [SQUARE]
    cleared = cosim.run(path, episodes=1, overrides={"no_fly": []})
    assert cleared.episodes == cosim.run(FIELD, episodes=1).episodes


@pytest.mark.parametrize(
    ("no_fly", "message"),
    [
        (SQUARE, "no_fly should be a file, or a list of polygons such as"),
        (5, "list of polygons"),
        (True, "list of polygons"),
        ({"a": 1}, "no_fly"),
        (["a.xml", "b.xml"], "list of polygons"),
        ([[[0, 0], [9, 0], [9, "x"]]], "list of polygons"),
        ([[[0, 0], [9, 0], [9, float("nan")]]], "list of polygons"),
        ([[[0, 0, 0], [9, 0, 0], [9, 9, 0]]], "list of polygons"),
        ([[]], "fewer than three points"),
        ([[[0, 0], [9, 0], [0, 0]]], "fewer than three points"),
        ("gone.xml", "gone.xml: no such file"),
    ],
    ids=str,
)
def test_bad_zones_are_named(no_fly, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run(FIELD, overrides={"no_fly": no_fly})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<additional/>", "holds no SUMO <poly>"),
        ('<a><poly id="a" shape="0,0 9;0 9,9"/></a>', "'9;0' in a shape"),
        ('<a><poly id="a" geo="1" shape="11,49 11.1,49 11,49.1"/></a>', "no place on the globe"),
        ("x,y\n0,0\n", "XML"),
    ],
)
def test_a_bad_zone_file_is_named(zones, text, message):
    zones.write_text(text)
    with pytest.raises(cosim.InputError, match=message) as caught:
        cosim.run(FIELD, overrides={"no_fly": zones})
    assert zones.name in str(caught.value)


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("name", ["start_m", "destination_m", "chargers"])
def test_a_point_of_the_flight_plan_in_a_zone_is_refused(zones, physics, name):
    plan = {"physics": physics, f"uav.{name}": [200, 200], "uav.battery_j": 1e5}
    for no_fly in ([SQUARE], zones):
        with pytest.raises(
            cosim.InputError, match=rf"uav\.{name} \[200.0, 200.0\] lies in .*no_fly"
        ):
            cosim.run(FIELD, overrides=plan | {"no_fly": no_fly})


def test_a_start_that_is_left_open_lies_outside_the_zones():
    chosen = {"area_m": [0, 0, 400, 400], "devices.count": 5, "no_fly": [SQUARE]}
    for scenario in (chosen, {"extends": "iot-field", "no_fly": [SQUARE]}):  # which draws its start
        env = make(scenario)
        for seed in range(20):
            env.reset(seed=seed)
            start_m = env.simulation.world.uavs[["x_m", "y_m"]].item()
            assert np.abs(np.subtract(start_m, 200)).max() >= 50
    with pytest.raises(cosim.InputError, match="no_fly covers all of area_m"):
        make(chosen, no_fly=[[[-1, -1], [900, -1], [-1, 900]]])


def test_zones_on_the_command_line():
    done = cli("run", "city", "--set", "no_fly=[[[300,300],[500,300],[400,500]]]")
    assert (done.returncode, "lies in a polygon of no_fly" in done.stderr) == (2, True)


def test_flights_and_traces_need_the_zone_file_no_more(zones, tmp_path):
    overrides = SHORT | {"no_fly": zones, "uav.start_m": [140, 200]}
    live = cosim.run("city", "random", episodes=1, overrides=overrides, out=tmp_path / "flight")
    trace = cosim.record("city", tmp_path / "t.parquet", episodes=1, overrides=overrides)
    zones.unlink()
    for source in (tmp_path / "flight", trace):
        again = cosim.run(source, "random", episodes=1)
        assert (again.episodes, np.array(again.scenario.zones).tolist()) == (
            live.episodes,
            [SQUARE],
        )
    assert cosim.view(tmp_path / "flight").exists()


def test_a_run_folder_needs_the_zone_file_no_more(zones, tmp_path):
    run = tmp_path / "run"
    cosim.train(FIELD, "sac", run, steps=64, overrides={"no_fly": zones}, evaluate=False)
    assert json.loads((run / "settings.json").read_text())["scenario"]["no_fly"] == [SQUARE]
    zones.write_text(zones.read_text().replace("250,250", "260,260"))
    with pytest.raises(cosim.InputError, match=r"started with scenario\.no_fly"):
        cosim.train(FIELD, "sac", run, steps=128, resume=True)
    zones.unlink()
    resumed = cosim.train(FIELD, "sac", run, steps=128, resume=True)
    assert np.array(resumed.evaluation.scenario.zones).tolist() == [SQUARE]


def test_a_sweeps_cells_carry_the_zones_and_follow_their_file(zones):
    spec = {"scenario": "iot-field", "policies": ["hover"], "also_evaluate_on": ["z-road"]}

    def cell(no_fly):
        path = write(zones.parent, **spec, set={"no_fly": no_fly, "mission": "aoi"})
        return plan_cells(read_sweep(path, False), path.parent, False)[0][0]

    from_file = cell(zones.name)
    assert from_file.job.scenarios["iot-field"]["no_fly"] == [SQUARE]
    assert "no_fly" not in from_file.job.scenarios["z-road"]
    assert not from_file.files[0]
    assert from_file.key == cell([SQUARE]).key
    zones.write_text(zones.read_text().replace("250,250", "260,260"))
    assert from_file.key != cell(zones.name).key

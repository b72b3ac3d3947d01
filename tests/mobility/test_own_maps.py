"""Bare networks, OpenStreetMap extracts, device tables, and whom to track."""

import gzip
import math
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.formats.trace import read_header
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo import survey
from cosim.mobility.sumo.install import binary, child_environment
from cosim.mobility.sumo.preparation import load_config
from helpers import cli, cli_json, make, rollout, snapshot, write_config


def write_osm(path, highway="secondary"):
    """A cross of roads 1 km wide at 48° N, with a footway and a road far out of bounds."""
    points = {
        1: (0, 0),
        2: (-7, 0),
        3: (7, 0),
        4: (0, -5),
        5: (0, 5),
        6: (3, 3),
        7: (90, 0),
        8: (99, 0),
    }
    ways = [((2, 1, 3), highway), ((4, 1, 5), highway), ((1, 6), "footway"), ((7, 8), highway)]
    text = (
        '<osm version="0.6"><bounds minlat="47.99" minlon="10.99" maxlat="48.01" maxlon="11.01"/>'
    )
    text += "".join(
        f'<node id="{i}" lon="{11 + x / 1000}" lat="{48 + y / 1000}"/>'
        for i, (x, y) in points.items()
    )
    for index, (nodes, kind) in enumerate(ways):
        references = "".join(f'<nd ref="{node}"/>' for node in nodes)
        text += f'<way id="{index + 1}">{references}<tag k="highway" v="{kind}"/></way>'
    path.write_text(text + "</osm>")
    return path


def recorded(scenario, tmp_path, episodes=1, **overrides):
    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    return cosim.record(
        scenario, tmp_path / "t.parquet", episodes=episodes, overrides=overrides, overwrite=True
    )


def device_positions(env):
    env.reset(seed=0)
    return np.array(
        env.simulation.world.nodes[0, : env.simulation.nodes.device_count][["x_m", "y_m"]].tolist()
    )


def test_a_network_takes_the_routes_beside_it(own_city):
    results = cosim.run(own_city / "city.net.xml", episodes=1, overrides={"duration_s": 50})
    assert results.chosen["traffic.routes"] == [str(own_city / "city.rou.xml")]


@pytest.mark.parametrize("density", [2, 6])
@pytest.mark.slow
def test_generated_traffic_has_about_the_chosen_density(own_city, tmp_path, density):
    network = tmp_path / "a,b.net.xml.gz"
    network.write_bytes(gzip.compress((own_city / "city.net.xml").read_bytes()))
    rows = pl.read_parquet(recorded(network, tmp_path, 2, traffic__density_per_km=density))
    road_km = 80 * 0.186
    assert len(rows) / (2 * 501) / road_km == pytest.approx(density, rel=0.35)
    assert len(rows.filter(episode=0)) != len(rows.filter(episode=1))


@pytest.mark.slow
def test_a_single_road_and_a_configuration_without_demand_get_traffic(own_city, tmp_path):
    road = shutil.copy(
        cosim.load_scenario("highway").traffic.config.with_name("highway.net.xml"), tmp_path
    )
    for source in (road, write_config(own_city, route_files="")):
        # With a channel for each vehicle, the data tells their number.
        results = cosim.run(source, episodes=1, overrides={"duration_s": 50, "physics": "paper"})
        assert results.chosen["traffic.density_per_km"] > 0
        assert results.mean["data_mbit"] > 4 * 50 * 40


@pytest.mark.slow
def test_osm_keeps_car_roads_within_its_bounds_on_either_side(tmp_path):
    osm = write_osm(tmp_path / "map.osm.xml")
    for left_hand in (False, True):
        roads = read_header(
            recorded(osm, tmp_path, duration_s=20, traffic__left_hand=left_hand)
        ).roads
        assert len(roads) == 8
        assert np.ptp(np.concatenate(roads), axis=0).max() < 1200
        eastward, westward = (
            np.mean(
                [
                    road[0][1] + road[-1][1]
                    for road in roads
                    if sign * (road[-1][0] - road[0][0]) > 300
                ]
            )
            for sign in (1, -1)
        )
        assert (eastward > westward) == left_hand


def test_maps_without_car_roads_say_so(own_city, tmp_path):
    network = tmp_path / "paths.net.xml"
    network.write_text(
        (own_city / "city.net.xml").read_text().replace("<lane ", '<lane allow="bicycle" ')
    )
    for source in (network, write_osm(tmp_path / "paths.osm", "footway")):
        with pytest.raises(
            cosim.InputError, match=f"{source.name}: has no road that is open to cars"
        ):
            make(source)


@pytest.mark.parametrize("name", ["city.net.xml", "city.rou.xml"])
def test_entities_never_reach_sumo(own_city, name):
    text = (own_city / name).read_text()
    (own_city / name).write_text('<!DOCTYPE x [<!ENTITY e "1">]>' + text.rpartition("?>")[2])
    with pytest.raises(cosim.InputError, match=f"{name}, line 1: declares the entity"):
        make(write_config(own_city))


def test_geographic_fcd_is_projected(tmp_path):
    config = load_config(make(write_osm(tmp_path / "map.osm")).simulation.scenario)
    spans_m = []
    for geo in ("true", "false"):
        files = [
            "-n",
            config.network,
            "-r",
            config.files["route-files"][0],
            "--fcd-output",
            tmp_path / "f.xml",
        ]
        command = [binary("sumo"), *files, "--end", "60", "--fcd-output.geo", geo]
        subprocess.run(command, check=True, capture_output=True, env=child_environment())
        rows = pl.read_parquet(cosim.import_trace(tmp_path / "f.xml", tmp_path / f"{geo}.parquet"))
        spans_m.append(math.dist(*rows[[0, -1]].select("x_m", "y_m").rows()))
    assert spans_m[0] == pytest.approx(spans_m[1], abs=1)
    assert spans_m[0] > 20


def test_huge_coordinates_lose_nothing(tmp_path):
    def flight(offset_m):
        lines = "".join(f"{t},{offset_m + 0.125 * t},{offset_m}\n" for t in range(21))
        (tmp_path / "t.csv").write_text("t,x_m,y_m\n" + lines)
        area_m = [offset_m, offset_m - 50, offset_m + 100, offset_m + 50]
        return rollout(make(tmp_path / "t.csv", area_m=area_m, observation="paper"), 0)[:, 3]

    assert flight(5_490_000).tolist() == [0.125 * t for t in range(21)]


@pytest.mark.parametrize(
    ("selection", "prefixes"),
    [({"classes": "truck"}, ("truck-",)), ({"id_pattern": "*-west.?"}, ("car-west", "truck-west"))],
)
def test_tracking_by_class_and_pattern_is_the_same_live_and_replayed(tmp_path, selection, prefixes):
    trace = recorded("highway", tmp_path, duration_s=60)
    with make("highway", duration_s=60, traffic=selection) as live:
        assert (rollout(live, 0) == rollout(make(trace, traffic=selection), 0)).all()
        tracked = list(filter(None, live.simulation.nodes.traffic.tracked_ids(0)))
    assert tracked
    assert all(name.startswith(prefixes) for name in tracked)


def test_pedestrians_count_on_request(own_city, tmp_path):
    (own_city / "p.rou.xml").write_text(
        '<routes><personFlow id="f" end="900" period="9"><walk edges="A0B0"/></personFlow>'
        '<flow id="f" end="900" period="9" from="A0B0" to="C0D0"/></routes>'
    )
    config = write_config(own_city, route_files="p.rou.xml")
    for traffic, kinds in [
        ({}, {False}),
        ({"pedestrians": True}, {False, True}),
        ({"classes": ["pedestrian"]}, {True}),
    ]:
        settings = {"duration_s": 150, "traffic": traffic | {"tracked": "all"}}
        with make(config, **settings) as live:
            assert (
                rollout(live, 0) == rollout(make(recorded(config, tmp_path, **settings)), 0)
            ).all()
            ids = filter(None, live.simulation.nodes.traffic.tracked_ids(0))
            assert {name.startswith("person ") for name in ids} == kinds


def test_a_device_table_brings_its_ids_and_rates(tmp_path):
    (tmp_path / "d.csv").write_text(
        "Sensors\nName;X;Y;Rate\nwell;10,5;20;0\nbarn;300;250,25;100\ngate;5;5;\n"
    )
    env = make(
        tmp_path / "d.csv",
        mission="wireless-power",
        duration_s=30,
        wireless_power__arrival_rates_pps=[10],
    )
    assert device_positions(env).tolist() == [[10.5, 20], [300, 250.25], [5, 5]]
    assert env.simulation.scenario.devices.ids == ("well", "barn", "gate")
    packets = env.simulation.mission.network.buffers["packets"][0]
    before = packets.copy()
    rollout(env, 0, np.zeros((30, 2)))
    assert (packets - before) / 30 == pytest.approx([0, 100, 10], rel=0.15)


def test_devices_in_degrees_land_on_the_network_live_and_replayed(tmp_path):
    osm = write_osm(tmp_path / "map.osm")
    (tmp_path / "d.csv").write_text("lat,lon\n48,11\n48.005,11\n")
    trace = recorded(osm, tmp_path, duration_s=20)
    live, replayed = (make(source, devices__file=tmp_path / "d.csv") for source in (osm, trace))
    with live:
        crossing_m, north_end_m = device_positions(live)
    assert (device_positions(replayed) == [crossing_m, north_end_m]).all()
    road_ends_m = np.concatenate(read_header(trace).roads)
    assert np.linalg.norm(road_ends_m - north_end_m, axis=1).min() < 3
    assert math.dist(crossing_m, north_end_m) == pytest.approx(556, abs=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\na,1,200\na,3,400\n", "line 3: id is 'a', as in an earlier row"),
        ("id,x,y\na,1,200\nb,3,400\nTotal,4,600\n", "line 4: .*row of totals"),
        ("x,y,data_rate\n100,200,1\n", "devices.table.rate"),
        ("lon,lat\n11.5,48.1\n0,0\n", "line 3: .*without a fix"),
        ("x,y,rate\n100,200,-1\n", "line 2: rate is '-1', which is negative"),
        ("x,y\n11.5,48.1\n", "devices.table.units"),
        ("lon,lat\n11.5,48.1\n", "no place on the globe"),
        ("x,y\n5000,0\n", "d.csv: devices.positions_m .* outside area_m"),
    ],
)
def test_faults_in_device_tables(tmp_path, text, message):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(cosim.InputError, match=message):
        make("city", devices__file=tmp_path / "d.csv")


@pytest.mark.parametrize(
    "text",
    [
        "id;x;y\na;691.234;5.334.567\nb;691.420;5.334.700\n",
        "id,x,y,date\na,691234,5334567,2023-05-01\nb,691420,5334700,2023-05-02\n",
        "x,y,power_dbm,Rate [pkt/s]\n691234,5334567,0,1\n691420,5334700,0,1\n691420,5334700,0,1",
    ],
)
def test_ordinary_device_tables(tmp_path, text):
    (tmp_path / "d.csv").write_text(text)
    assert device_positions(make(tmp_path / "d.csv"))[0].tolist() == [691_234, 5_334_567]


def test_devices_in_other_coordinates_than_the_traffic_are_noticed(own_city, tmp_path):
    pl.DataFrame({"x": [691_234], "y": [5_334_567], "geometry": [b"\xff"]}).write_parquet(
        tmp_path / "d.parquet"
    )
    with pytest.raises(cosim.InputError, match="km from the other nodes"):
        make(write_config(own_city), devices__file=tmp_path / "d.parquet")


def test_episodes_begin_when_the_wanted_vehicles_drive(own_city, tmp_path):
    (own_city / "b.rou.xml").write_text(
        '<routes><vType id="bus" vClass="bus"/><vType id="taxi" vClass="taxi"/>'
        '<flow id="f" end="3000" period="9" from="A0B0" to="C0D0"/>'
        '<trip id="taxi" type="taxi" depart="0" from="A4B4" to="A4B4">'
        '<stop edge="A4B4" duration="9999"/></trip>'
        '<trip id="bus1" type="bus" depart="1700" from="A2B2" to="D2E2"/></routes>'
    )
    config = write_config(own_city, route_files="b.rou.xml", end=3000)
    for selection in ({"classes": "bus"}, {"tracked": ["bus1"]}):
        assert not cosim.run(config, episodes=2, overrides={"traffic": selection}).notes
    assert cosim.trace_info(recorded(config, tmp_path, 2))["classes"]["taxi"] == 2
    assert (
        "buss1"
        in cosim.run(config, episodes=1, overrides={"traffic.tracked": ["bus1", "buss1"]}).notes[0]
    )
    with pytest.raises(cosim.InputError, match="Did you mean 'bus'"):
        make(config, traffic__classes="buss")


def test_a_saved_state_sets_the_begin(own_city):
    options = [
        "--save-state.times",
        "200",
        "--save-state.files",
        own_city / "state.xml",
        "--end",
        "201",
    ]
    subprocess.run(
        [binary("sumo"), "-c", write_config(own_city), *options], check=True, capture_output=True
    )
    results = cosim.run(write_config(own_city, load_state="state.xml", end=2000), episodes=1)
    assert results.chosen["traffic.begin_s"] == (200, 200)


def test_clustered_devices():
    settings = {"layout": "clustered", "count": 3000, "clusters": 3, "cluster_spread_m": 4}
    positions_m = device_positions(make("iot-field", devices=settings, area_m=[0, 0, 9000, 9000]))
    assert positions_m.reshape(-1, 3, 2).std(axis=0) == pytest.approx(np.full((3, 2), 4), rel=0.1)
    wide = device_positions(make("iot-field", devices=settings | {"cluster_spread_m": 300}))
    assert 10 < wide.min() < wide.max() < 390


def test_new_writes_a_commented_scenario_that_flies_the_same_and_can_move(own_city, tmp_path):
    config = write_config(own_city)
    assert cli("new", "mine/study", "--from", "mine/my.sumocfg", cwd=tmp_path).returncode == 0
    text = (own_city / "study" / "scenario.yaml").read_text()
    assert "# How long SUMO runs before the episode begins" in text
    assert len(text.splitlines()) < 35
    expected = cosim.run(config, episodes=1).episodes
    results = cosim.run(own_city.rename(tmp_path / "moved") / "study", episodes=1)
    assert (results.episodes, results.chosen) == (expected, {})
    with pytest.raises(cosim.InputError, match="exists already"):
        cosim.new_scenario(tmp_path / "moved" / "study", "city")


@pytest.mark.parametrize(
    "name",
    [
        "bologna_pasubio/run.sumocfg",
        "erlangen_old/erlangen.sumo.cfg",
        "ingolstadt7/ingolstadt7.sumocfg",
        "osm_shibuya/shibuya.osm",
        "shibuya_lefthand/shibuya.net.xml",
    ],
)
@pytest.mark.slow(but="ingolstadt")
def test_public_maps_run_and_replay_identically(real_data, tmp_path, name):
    folder = shutil.copytree((real_data / name).parent, tmp_path / "copy")
    folder.chmod(0o755)
    before, source = snapshot(folder), folder / (real_data / name).name
    live = cli_json("run", source, "--episodes", 1)
    assert cosim.run(source, trace=recorded(source, tmp_path)).episodes == live["episodes"]
    assert live["mean"]["data_mbit"] > 0
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("name", "vehicles"),
    [
        ("fcd_circles/fcd.xml", None),
        ("ns2_default/default.ns_movements", 2),
        ("ns2_default/bonnmotion.ns_movements", 1),
    ],
)
def test_public_traces_run(real_data, name, vehicles):
    assert cli_json("run", real_data / name)["mean"]["data_mbit"] > 0
    assert vehicles in (None, cosim.trace_info(real_data / name)["vehicles"])


def test_a_large_city_is_surveyed_mesoscopically_with_much_the_same_result(own_city, monkeypatch):
    """The city counts as large here. Its episodes still run the microscopic model."""
    config = make(write_config(own_city, end=1500)).simulation.scenario.sumo_config
    exact = survey._survey(config, 0, Eligibility())
    monkeypatch.setattr(survey, "_LARGE_NETWORK_BYTES", 0)
    assert survey._survey(config, 0, Eligibility()) == exact  # as it has few vehicles
    monkeypatch.setattr(survey, "_LARGE_CITY", 20)
    coarse = survey._survey(config, 0, Eligibility())
    assert (np.diff(exact.times_s[:2]), np.diff(coarse.times_s[:2])) == (5, 30)
    assert np.mean(coarse.counts) == pytest.approx(np.mean(exact.counts), rel=0.25)
    assert coarse.filling_s == pytest.approx(exact.filling_s, rel=0.25)
    assert coarse.busy_period_s() == pytest.approx(exact.busy_period_s(), abs=60)
    assert "mesosim" not in config.options

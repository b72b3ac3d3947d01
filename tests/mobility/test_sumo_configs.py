"""Configurations as users have them."""

import gzip
import shutil

import numpy as np
import polars as pl
import pytest

import cosim
from helpers import make, rollout, snapshot, write_config


def flown(config, **overrides):
    return cosim.run(config, episodes=1, overrides={"duration_s": 60, **overrides}).episodes


def write_routes(folder, body):
    (folder / "own.rou.xml").write_text(f"<routes>{body}</routes>")
    return "own.rou.xml"


@pytest.mark.parametrize("backend", ["libsumo", "traci"])
def test_nothing_is_written_beside_the_users_files(own_city, tmp_path, monkeypatch, backend):
    detector = '<inductionLoop id="{}" lane="A0B0_0" pos="5" period="10" file="{}"/>'
    detectors = detector.format("a", "loop.xml") + detector.format("b", own_city / "absolute.xml")
    (own_city / "d.add.xml").write_text(f"<additional>{detectors}</additional>")
    outputs = {"tripinfo_output": "trips.xml", "log": "log.txt", "output_prefix": "TIME"}
    config = write_config(own_city, additional_files="d.add.xml", **outputs)
    monkeypatch.chdir(own_city)
    before = snapshot(tmp_path)
    flown(config, **{"traffic.backend": backend})
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("backend", ["libsumo", "traci"])
def test_options_that_would_hang_or_unseed_sumo_are_overridden(own_city, backend):
    traps = {"remote_port": 1, "num_clients": 2, "gui_settings_file": "gone.xml", "random": "true"}
    trapped = write_config(own_city, "trapped.sumocfg", **traps)
    assert flown(trapped, **{"traffic.backend": backend}) == flown(write_config(own_city))


@pytest.mark.parametrize("name", ["a,b", "a%20b", "${HOME}", "with space ü", "~x"])
def test_awkward_folder_names(own_city, name):
    expected = flown(write_config(own_city))
    folder = shutil.copytree(own_city, own_city.with_name(name))
    assert flown(folder / "my.sumocfg") == expected


def test_synonyms_gzip_and_clock_times(own_city):
    (own_city / "c.net.xml.gz").write_bytes(gzip.compress((own_city / "city.net.xml").read_bytes()))
    (own_city / "old.sumo.cfg").write_text(
        '<configuration><n v="c.net.xml.gz"/><routes value=".\\city.rou.xml"/>'
        '<e value="00:15:00"/></configuration>'
    )
    assert flown(own_city / "old.sumo.cfg") == flown(write_config(own_city))


@pytest.mark.parametrize("begin_s", [0, 25_200])
def test_choices_follow_where_and_when_the_traffic_is(own_city, begin_s):
    flow = '<flow id="f" from="A4B4" to="B4C4" begin="25200" end="27000" period="4"/>'
    config = write_config(own_city, route_files=write_routes(own_city, flow), begin=begin_s, end=-1)
    # With a channel for each vehicle, the data tells their number.
    results = cosim.run(config, episodes=3, overrides={"physics": "paper"})
    x_min, y_min, x_max, y_max = results.chosen["area_m"]
    assert -100 <= x_min < 0 < 400 <= x_max <= 500
    assert 700 <= y_min < 800 < y_max <= 900
    first_s, last_s = results.chosen["traffic.begin_s"]
    assert 25_100 < first_s + 500 < last_s < 26_500
    assert all(episode["data_mbit"] > 0.9 * 5 * 500 * 60 for episode in results.episodes)


def test_a_short_scenario_gives_short_episodes(own_city):
    assert cosim.run(write_config(own_city, end=200), episodes=1).chosen["duration_s"] < 200


def test_sub_second_steps_and_varied_begins_agree_on_every_backend(own_city, tmp_path):
    config = write_config(own_city, step_length=0.25)
    settings = {"duration_s": 40, "traffic": {"begin_s": [0, 500], "warmup_s": 60}}
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=3, overrides=settings)
    with (
        make(config, **settings) as live,
        make(config, **settings, traffic__backend="traci") as socket,
    ):
        for seed in range(3):
            replayed = rollout(make(trace), seed)
            assert (rollout(live, seed) == replayed).all()
            assert (rollout(socket, seed) == replayed).all()


def test_teleporting_vehicles_are_masked(own_city, tmp_path):
    config = write_config(own_city, time_to_teleport=3, scale=3, end=300)
    settings = {"duration_s": 120, "traffic__tracked": "all"}
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=1, overrides={"duration_s": 120})
    rows = pl.read_parquet(trace).with_columns(
        pl.col("time_s", "x_m", "y_m").diff().over("id").name.prefix("d")
    )
    assert rows["dtime_s"].max() > 1  # some did teleport
    steps = rows.filter(pl.col("dtime_s") == 1)
    assert np.hypot(steps["dx_m"], steps["dy_m"]).max() < 25
    assert rows["x_m"].min() > -50
    with make(config, **settings) as live:
        assert (rollout(live, 0) == rollout(make(config, trace, **settings), 0)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"net_file": "gone.net.xml"}, r"my.sumocfg, line 2: no such file: .*gone.net.xml"),
        ({"net_file": ""}, "names no net-file"),
        ({"net_file": "city.rou.xml"}, "sumo refuses it"),
        ({"step_lenght": 1}, "no option 'step-lenght'; try 'step-length'"),
        ({"step_length": 0.3}, "no multiple of the step length"),
        ({"begin": "noon"}, "'noon' is not a time"),
        ({"scale": "lots"}, "scale"),
    ],
)
def test_a_broken_configuration_is_named(own_city, options, message):
    with pytest.raises(cosim.InputError, match=message):
        make(write_config(own_city, **options))


def test_a_late_bad_route_is_found_before_the_first_episode(own_city):
    vehicles = "".join(
        f'<trip id="v{t}" depart="{t}" from="A0B0" to="{"nowhere" if t == 9000 else "B0C0"}"/>'
        for t in range(0, 9001, 100)
    )
    with pytest.raises(cosim.InputError, match="nowhere"):
        make(write_config(own_city, route_files=write_routes(own_city, vehicles)))


def test_an_error_inside_libsumo_is_one_error_and_the_next_reset_works(own_city):
    vehicles = '<flow id="f" from="A0B0" to="B0C0" end="99" period="5"/>'
    vehicles += '<vehicle id="lost" depart="50"><route edges="A0B0 D4E4"/></vehicle>'
    config = write_config(own_city, route_files=write_routes(own_city, vehicles))
    with make("city", traffic={"config": config, "warmup_s": 1}) as env:
        with pytest.raises(cosim.SumoError, match="'lost' has no valid route"):
            rollout(env, 0)
        assert rollout(env, 0, np.zeros((20, 2)))[-1].any()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<configuration><net-file value=", "cut short"),
        ("<configuration><begin>100</begin></configuration>", "begin value="),
        ("net-file = a", "not valid XML"),
        ('<!DOCTYPE c [<!ENTITY e "city.net.xml">]><c><n value="&e;"/></c>', "entity 'e'"),
    ],
)
def test_bad_xml_is_named(own_city, text, message):
    (own_city / "bad.sumocfg").write_text(text)
    with pytest.raises(cosim.InputError, match=f"bad.sumocfg, line 1: .*{message}"):
        make(own_city / "bad.sumocfg")


def test_a_configuration_without_traffic_says_so(own_city):
    late = '<trip id="a" depart="5000" from="A0B0" to="B0C0"/>'
    with pytest.raises(cosim.InputError, match="no vehicle to track drives"):
        make(write_config(own_city, route_files=write_routes(own_city, late)))


def test_an_edited_scenario_is_surveyed_again(own_city):
    def area(edges):
        flow = f'<flow id="f" end="300" period="5"><route edges="{edges}"/></flow>'
        (own_city / "included.xml").write_text(f"<routes>{flow}</routes>")
        routes = write_routes(own_city, '<include href="included.xml"/>')
        return make(write_config(own_city, route_files=routes)).simulation.scenario.area_m

    assert area("A0B0")[3] < 200 < area("A4B4")[1]

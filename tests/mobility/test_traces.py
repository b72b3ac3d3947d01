import json
import subprocess
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest

import cosim
from helpers import make, scripted_trace, write_config


def rewritten(source, path, change_rows=lambda rows: rows, **header_changes):
    header = json.loads(pl.read_parquet_metadata(source)["cosim"]) | header_changes
    change_rows(pl.read_parquet(source)).write_parquet(path, metadata={"cosim": json.dumps(header)})
    return path


def test_a_trace_is_a_plain_table_of_all_vehicles_with_its_metadata(z_trace):
    rows, header = pl.read_parquet(z_trace), json.loads(pl.read_parquet_metadata(z_trace)["cosim"])
    assert rows.columns == ["episode", "time_s", "id", "vehicle_class", "x_m", "y_m"]
    assert rows["episode"].unique().sort().to_list() == [0, 1, 2, 3]
    assert (rows["time_s"].min(), rows["time_s"].max()) == (0, 500)
    assert rows["id"].n_unique() > 40
    assert (header["version"], header["seeds"]) == (2, [10, 11, 12, 13])
    assert (header["sumo_version"], header["settings"]["uav"]["altitude_m"]) == ("1.28.0", 50)
    assert len(header["roads"]) == 3
    assert header["settings"]["traffic"]["config"] == "z-road.sumocfg"


def test_a_trace_is_a_scenario_of_its_own(city_trace):
    assert cosim.run(city_trace).episodes == cosim.run("city", seed=10, episodes=4).episodes


def test_a_trace_keeps_its_settings_when_others_change(tmp_path):
    overrides = {"mission": "wireless-power", "slot_s": 2, "duration_s": 10}
    trace = cosim.record("city", tmp_path / "t.parquet", episodes=1, overrides=overrides)
    scenario = cosim.run(trace, overrides={"area_m": [0, 0, 900, 900]}).scenario
    assert (scenario.mission, scenario.slot_s, scenario.traffic.tracked) == ("wireless-power", 2, 8)


@pytest.mark.parametrize(
    "code", [{"models": {"propulsion": "absent:f"}}, {"models.propulsion": "absent:f"}]
)
def test_a_trace_cannot_name_code(z_trace, tmp_path, code):
    scenario = json.loads(pl.read_parquet_metadata(z_trace)["cosim"])["scenario"] | code
    trace = rewritten(z_trace, tmp_path / "t.parquet", scenario=scenario)
    assert cosim.run(trace).episodes == cosim.run(z_trace).episodes


def test_replay_needs_neither_sumo_nor_the_network(own_city, tmp_path):
    config = write_config(own_city)
    live = cosim.run(config, episodes=2).episodes
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=2)
    (own_city / "city.net.xml").unlink()
    program = f"""if True:
        import json, subprocess, sys
        sys.modules.update(dict.fromkeys(["libsumo", "traci", "sumolib", "sumo"]))
        import cosim
        from cosim.mobility.sumo import install
        install._wheel = None
        print(json.dumps(cosim.run({str(config)!r}, trace={str(trace)!r}).episodes))
    """
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == live


def test_places_go_evenly_to_the_vehicles_inside_the_area(tmp_path):
    vehicles = {f"in{i}": lambda t: (0, 0) for i in range(5)} | {"out": lambda t: (5000, 0)}
    env = make(scripted_trace(tmp_path / "t.parquet", 1, **vehicles), traffic__tracked=2)
    pairs = Counter()
    for seed in range(3000):
        env.reset(seed=seed)
        pairs[tuple(env.simulation.nodes.traffic.tracked_ids(0))] += 1
    assert len(pairs) == 10
    assert all(240 < count < 360 for count in pairs.values())


def test_city_places_are_kept_until_their_vehicles_leave(city_trace):
    rows = pl.read_parquet(city_trace).filter(episode=0)
    last_seen_s = dict(rows.group_by("id").agg(pl.col("time_s").max()).iter_rows())
    env = make(city_trace)
    env.reset(seed=10)
    held, changes = env.simulation.nodes.traffic.tracked_ids(0), 0
    for time_s in range(500):
        env.step(np.zeros(2))
        before, held = held, env.simulation.nodes.traffic.tracked_ids(0)
        assert len(set(held) - {None}) == 8
        for old, new in zip(before, held, strict=True):
            assert (old != new) == (last_seen_s[old] == time_s)
            changes += old != new
    assert changes > 20


def test_an_interrupted_recording_leaves_the_old_file(tmp_path):
    def interrupt(share):
        raise KeyboardInterrupt

    path = tmp_path / "t.parquet"
    path.write_text("precious")
    with pytest.raises(cosim.InputError, match="exists already"):
        cosim.record("z-road", path, episodes=2)
    with pytest.raises(KeyboardInterrupt):
        cosim.record("z-road", path, episodes=2, overwrite=True, progress=interrupt)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "precious")]


@pytest.mark.parametrize(
    ("scenario", "arguments", "message"),
    [
        ("city", {}, "recorded from z-road.sumocfg, not city.sumocfg"),
        ("z-road", {"overrides": {"duration_s": 600}}, "500 s only"),
        ("z-road", {"overrides": {"slot_s": 2}}, "made with slot_s 1"),
        ("z-road", {"overrides": {"traffic.scale": 2}}, "traffic.scale has no effect"),
        ("z-road", {"overrides": {"traffic.tracked": ["x"]}}, "has no 'x'"),
        ("z-road", {"episodes": 5}, "holds 4 episodes"),
    ],
)
def test_a_trace_that_does_not_fit_is_refused(z_trace, scenario, arguments, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run(scenario, trace=z_trace, **arguments)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "formats up to 2, not 3"),
        ({"seeds": [10]}, "out of order"),
        ({"change_rows": lambda rows: rows.reverse()}, "out of order"),
        ({"change_rows": lambda rows: pl.concat([rows[:1], rows])}, "twice"),
        ({"change_rows": lambda rows: rows.drop("x_m")}, "x_m"),
        ({"change_rows": lambda rows: rows.with_columns(pl.col("y_m").shift())}, "empty cells"),
    ],
)
def test_a_damaged_trace_is_refused(z_trace, tmp_path, changes, message):
    with pytest.raises(cosim.InputError, match=message):
        make(rewritten(z_trace, tmp_path / "t.parquet", **changes))


def test_a_truncated_trace_is_refused(z_trace, tmp_path):
    (tmp_path / "t.parquet").write_bytes(z_trace.read_bytes()[:5000])
    with pytest.raises(cosim.InputError, match="damaged or cut short"):
        make(tmp_path / "t.parquet")

"""Changed by the user, each setting changes the run or is refused."""

import contextlib
import functools
import json
import shutil

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.scenario import Scenario, parts
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.scenario.messages import dotted_fields
from helpers import make, osm, way, write_config

FIELDS = [*dotted_fields(Scenario)]
for registry in (parts.MISSIONS, parts.CHANNELS):
    for part in map(registry.find, registry.built_in):
        FIELDS += dotted_fields(part.Settings, f"{part.section()}.")
SECTIONS = {key.rpartition(".")[0] for key, _ in FIELDS}
SETTINGS = [key for key, _ in FIELDS if key not in SECTIONS]

# By design these leave the flight as it is. The test beside each shows what it does.
ELSEWHERE = {
    "version": "test_physics_bundles.py: 1 keeps the papers' physics",
    "description": "test_cli.py: it is listed",
    "pretrained": "below",
    "devices.ids": "below",
    **{
        f"{table}.table.{name}": "below"
        for table in ("traffic", "devices")
        for name in ("units", "decimal")
    },
    **{
        f"{table}.table.sheet": "test_meanings.py: it picks one" for table in ("traffic", "devices")
    },
    "traffic.backend": "test_bridge.py: all back ends must agree",
    "traffic.timeout_s": "test_bridge.py: it ends a hung SUMO",
}
CHANGES = {
    "mission": ["aoi", "wireless-power"],
    "physics": ["realistic", "paper"],
    "duration_s": [30],
    "slot_s": [2],
    "area_m": [[-2000, -2000, 3000, 3000]],
    "no_fly": [[[[110, 110], [290, 110], [290, 140]]], "zone.poly.xml"],
    "wind_mps": [[-2, 4]],
    "observation": ["paper"],
    "action": ["velocity", "compass"],
    "reward": ["paper"],
    "traffic.config": ["other.sumocfg"],
    "traffic.network": ["other.osm"],
    "traffic.routes": [["other.rou.xml"]],
    "traffic.density_per_km": [1],
    "traffic.left_hand": [True],
    "traffic.trace": ["other.csv"],
    "traffic.tracked": [2],
    "traffic.id_pattern": ["*1"],
    "traffic.classes": [["truck"]],
    "traffic.pedestrians": [True],
    "traffic.refill": [False],
    "traffic.begin_s": [[20, 40]],
    "traffic.warmup_s": [70],
    "traffic.scale": [2],
    "traffic.split": ["select"],
    "traffic.max_gap_s": [100],
    "traffic.max_speed_mps": [500],
    **{f"{table}.table.time": ["clock"] for table in ("traffic", "devices")},
    **{f"{table}.table.id": ["team"] for table in ("traffic", "devices")},
    **{f"{table}.table.x": ["b"] for table in ("traffic", "devices")},
    **{f"{table}.table.y": ["b"] for table in ("traffic", "devices")},
    **{f"{table}.table.rate": ["b"] for table in ("traffic", "devices")},
    **{f"{table}.table.time_format": ["min"] for table in ("traffic", "devices")},
    **{f"{table}.table.interval_s": [2] for table in ("traffic", "devices")},
    "devices.count": [7],
    "devices.layout": ["uniform", "clustered"],
    "devices.clusters": [2],
    "devices.cluster_spread_m": [5],
    "devices.margin_m": [30],
    "devices.seed": [3],
    "devices.positions_m": [[[150, 150], [160, 170]]],
    "devices.rates_pps": [[1, 90, 5]],
    "devices.file": ["other-devices.csv"],
    "uav.count": [2],
    "uav.altitude_m": [15],
    "uav.max_speed_mps": [12],
    "uav.max_acceleration_mps2": [1],
    "uav.max_descent_mps": [1],
    "uav.chargers": [[[230, 250]]],
    "uav.clearance_m": [9],
    "uav.start_m": [[130, 140]],
    "uav.start_area_m": [[120, 120, 150, 150]],
    "uav.destination_m": [[150, 150]],
    "uav.battery_j": [3000],
    "uav.min_separation_m": [0.1],
    "uav.breach_penalty": [3],
    "uav.grid_cell_m": [4],
    "uav.altitude_range_m": [[9, 51]],
    "radio.channel": ["free-space", "probabilistic-los", "3gpp-rma"],
    "radio.line_of_sight": ["mean"],
    "radio.shadowing": [False],
    "radio.channels": [2],
    "radio.max_bits_per_hz": [0.5],
    "radio.bands": ["shared"],
    "radio.fading": ["averaged", "rician", "none"],
    "radio.bandwidth_hz": [3e6],
    "radio.uplink_power_dbm": [10],
    "radio.noise_dbm": [-93],
    "radio.path_loss_exponent": [2.1],
    "radio.reference_gain_db": [-32],
    "buildings.file": [["other.poly.xml"]],
    "buildings.types": [["*"]],
    "buildings.default_height_m": [2],
    "buildings.block_flight": [True, False],
    "al_hourani.environment": ["high-rise"],
    "aoi.update_size_mbit": [85],
    "aoi.scheduler": ["round-robin"],
    "aoi.share_bandwidth": [True],
    "coverage.demand_mbps": [50],
    "offloading.task_mbit": [2],
    "offloading.cycles_per_bit": [[200, 300]],
    "offloading.deadline_s": [0.1],
    "wireless_power.scheduler": ["route"],
    "wireless_power.collection_radius_m": [3],
    "wireless_power.trigger_radius_m": [3, 500],
    "wireless_power.charging_radius_m": [3],
    "wireless_power.serve_in_flight": [True, False],
    "wireless_power.buffer_packets": [600],
    "wireless_power.start_packets": [50],
    "wireless_power.arrival_rates_pps": [[50]],
    "models.channel": [lambda uavs_m, _: np.full(len(uavs_m), 2e-7)],
    "models.propulsion": [lambda speeds_mps: 90 + speeds_mps**2],
    "models.scheduler": [
        lambda simulation: (
            -simulation.mission.urgency()[0][:, None] + 0 * simulation.world.links["gain"]
        )
    ],
    "models.reward": [lambda _, terms: 2 * terms],
    "models.on_slot": [lambda sumo, *_: sumo.lane.setMaxSpeed("A0B0_0", 1)],
}
FIELD = {"extends": "iot-field", "duration_s": 80, "devices": {"count": 60}}
AREA = {"area_m": [-100, -100, 900, 900], "uav": {"start_m": [100, 100]}, "duration_s": 40}
LIVE = AREA | {"traffic": {"begin_s": 0, "warmup_s": 30}}
OWN_MODELS = {
    "channel": lambda uavs_m, nodes_m: 1e-4 / (1 + np.square(uavs_m[:, :2] - nodes_m).sum(axis=1)),
    "propulsion": lambda speeds_mps: 100 + speeds_mps,
    "scheduler": lambda simulation: (
        simulation.mission.urgency()[0][:, None] + 0 * simulation.world.links["gain"]
    ),
}
UNDER_PAPER = {
    "field": FIELD,
    "fleet in 3D among buildings": FIELD
    | {
        "mission": "aoi",
        "action": "velocity-3d",
        "uav": {"count": 6, "start_area_m": [195, 195, 205, 205]},
        "devices": {"count": 60, "layout": "clustered"},
        "buildings": {"file": "my.poly.xml"},
    },
    "own models": FIELD | {"models": OWN_MODELS},
    "listed devices": AREA
    | {
        "mission": "wireless-power",
        "devices": {"positions_m": [[126, 100], [130, 110], [90, 140]]},
    },
    "device table": AREA | {"mission": "wireless-power", "devices": {"file": "devices.csv"}},
    "compass on a table": AREA | {"action": "compass", "traffic": {"trace": "trace.csv"}},
    "recording": AREA | {"extends": "recorded.parquet"},
    "configuration": LIVE | {"extends": "my.sumocfg"},
    "extract": LIVE | {"extends": "map.osm"},
}
# Its batteries do not last for an episode.
GUARDED_FLEET = FIELD | {
    "mission": "aoi",
    "duration_s": 120,
    "action": "velocity-3d",
    "no_fly": [[[205, 150], [260, 150], [260, 190], [205, 190]]],
    "wind_mps": [3, 1],
    "devices": {"count": 12},
    "uav": {
        "count": 2,
        "altitude_m": 12,
        "start_m": [[200, 200], [212, 200]],
        "battery_j": 15_000,
        "chargers": [[220, 240]],
    },
    "buildings": {"file": "my.poly.xml", "block_flight": True},
    "radio": {"channel": "3gpp-umi", "channels": 1, "noise_dbm": None},
}
AL_HOURANI = {"channel": "al-hourani", "fading": "averaged", "channels": 1, "uplink_power_dbm": 5}
LONE = FIELD | {"mission": "aoi", "duration_s": 40, "devices": {"count": 12}}
UNDER_PAPER |= {"guarded fleet": GUARDED_FLEET, "al-hourani": LONE | {"radio": AL_HOURANI}}
UNDER_REALISTIC = {
    **{name: UNDER_PAPER[name] for name in ("field", "guarded fleet", "al-hourani", "recording")},
    "own models": LONE | {"models": OWN_MODELS},
    "coverage": LONE | {"mission": "coverage"},
    "offloading": LONE | {"mission": "offloading", "offloading": {"deadline_s": [0.1, 2]}},
    "free space": LONE | {"radio": {"channel": "free-space", "uplink_power_dbm": 0}},
}
BASES = {name: base | {"physics": "paper"} for name, base in UNDER_PAPER.items()} | {
    f"realistic {name}": base | {"physics": "realistic"} for name, base in UNDER_REALISTIC.items()
}
# The parts of realistic physics can be set on their own, so each must act in either bundle.
UNDER_BOTH = (
    *("physics", "no_fly", "wind_mps", "buildings.block_flight", "aoi.scheduler"),
    *("uav.max_acceleration_mps2", "uav.max_descent_mps", "uav.clearance_m", "uav.chargers"),
    *("uav.recharge_power_w", "radio.carrier_ghz", "radio.node_height_m", "radio.line_of_sight"),
    *("radio.shadowing", "radio.channels", "radio.max_bits_per_hz", "radio.noise_figure_db"),
    "al_hourani.environment",
)
NEVER_ACT = ("traffic.table.rate", "devices.table.time", "devices.table.time_format")
NEVER_ACT += ("devices.table.interval_s",)
# Here a setting is heeded, and the result happens to be the same.
HEEDED = {
    "uav.altitude_range_m": {"realistic guarded fleet"},  # it stays within 9 to 51 m
    "no_fly": {"realistic coverage", "realistic offloading"},  # they stay over 100 m from it
    "traffic.pedestrians": {"compass on a table", "extract"},  # there are none
    "uav.max_speed_mps": {"compass on a table"},  # the moves stay below it
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    shutil.copy(BUILTIN_FOLDER / "city" / "city.net.xml", folder)
    for name, period_s in [("city", 5), ("other", 7)]:
        (folder / f"{name}.rou.xml").write_text(
            '<routes><vType id="lorry" vClass="truck"/>'
            f'<flow id="car" begin="0" end="900" period="{period_s}" from="A0B0" to="B0C0"/>'
            '<flow id="lorry" type="lorry" begin="0" end="900" period="9" from="A1B1" to="B1C1"/>'
            '<personFlow id="p" begin="0" end="900" period="4"><walk edges="A0B0"/></personFlow>'
            "</routes>"
        )
    write_config(folder), write_config(folder, "other.sumocfg", route_files="other.rou.xml")
    osm(folder, way(1, [0, 3, 15], highway="residential")).rename(folder / "other.osm")
    osm(
        folder, way(1, [0, 3, 15, 12, 0], highway="residential"), way(2, [1, 13], highway="primary")
    )
    for name, shift in [("trace", 0), ("other", 9)]:
        # Each vehicle is silent for a while, and jumps once.
        rows = [
            f"{t},{2 * t},v{k},t{(k + t // 20) % 6},"
            f"{100 + 2 * t + 300 * (t % 40 > 25) + shift}.5,{30 * k},{t + k}"
            for t in range(161)
            for k in range(6)
            if not 5 < (t + k) % 40 < 16
        ]
        (folder / f"{name}.csv").write_text("\n".join(["time,clock,id,team,x,y,b", *rows]))
    for name, x_m in [("devices", 126), ("other-devices", 120)]:
        (folder / f"{name}.csv").write_text(
            f"id,team,x,y,b\na,c,{x_m}.5,100,110\nb,d,130,110,120\ne,f,90,140,9"
        )
    for name, x_m in [("my", 150), ("other", 220)]:
        shapes = [("building", x_m, 100), ("shed", 100, 220)]
        polygons = "".join(
            f'<poly id="{kind}" type="{kind}" '
            f'shape="{x},{y} {x + 40},{y} {x + 40},{y + 150} {x},{y + 150}"/>'
            for kind, x, y in shapes
        )
        (folder / f"{name}.poly.xml").write_text(f"<additional>{polygons}</additional>")
    (folder / "zone.poly.xml").write_text(
        '<a><poly id="z" shape="110,260 290,260 290,290 60,290 60,120 90,120 90,260"/></a>'
    )
    with contextlib.chdir(folder):
        cosim.record(BASES["configuration"], "recorded.parquet", episodes=3)
    return folder


def flown(base, overrides):
    """All that a policy and a reader of the results get to see."""
    scenario = cosim.load_scenario({"version": 2, **BASES[base]}, overrides)
    with make(scenario) as env:
        script = scenario.mission_type.default_baseline
        act, (observation, _) = cosim.make_policy(script, env), env.reset(seed=0)
        seen = []
        for slot in range(env.simulation.scenario.slots):
            action = act(observation)
            if scenario.action == "velocity-3d":
                action[2::3] = np.cos(slot / 8)
            observation, *_, info = env.step(action)
            seen += [observation.tolist(), info["vector_reward"].tolist()]
        devices = env.simulation.scenario.devices
        return json.dumps([seen, env.metrics, devices and devices.ids])


unchanged = functools.cache(lambda base: flown(base, {}))


def value_of(scenario, key):
    section, _, name = key.partition(".")
    if section not in Scenario.model_fields:
        return getattr(scenario.settings_of(parts.part_with_section(section)), name)
    return functools.reduce(lambda part, name: getattr(part, name, None), key.split("."), scenario)


@pytest.mark.parametrize("key", [key for key in SETTINGS if key not in ELSEWHERE])
def test_a_setting_changes_the_run_or_is_refused(files, monkeypatch, key):
    monkeypatch.chdir(files)
    outcomes = {"acts": set(), "is refused": set(), "is ignored": set()}
    for base, settings in BASES.items():
        before = value_of(cosim.load_scenario(settings), key)
        for value in CHANGES.get(key) or [0.7 * before]:
            if value == before:
                continue
            usual = unchanged(base)
            try:
                is_same = flown(base, {key: value}) == usual
            except cosim.CosimError:
                outcomes["is refused"].add(base)
            else:
                outcomes["is ignored" if is_same else "acts"].add(base)
    assert outcomes["is ignored"] == HEEDED.get(key, set())
    assert bool(outcomes["acts"]) != (key in NEVER_ACT)
    if key in UNDER_BOTH:
        assert {BASES[base]["physics"] for base in outcomes["acts"]} == {"paper", "realistic"}


@pytest.mark.parametrize(("section", "key"), [("traffic", "trace"), ("devices", "file")])
@pytest.mark.parametrize("change", [{"units": "degrees"}, {"decimal": "comma"}], ids=str)
def test_the_settings_that_settle_a_doubt_do_so(tmp_path, section, key, change):
    (tmp_path / "t.csv").write_text("time;x;y\n0;1.234;2.345\n100;1.236;2.346")

    def spread_m(table):
        with make({section: {key: tmp_path / "t.csv", "table": table}, "slot_s": 50}) as env:
            env.reset(seed=0), env.step(np.zeros(2))
            nodes = env.simulation.world.nodes[0]
            return np.ptp(nodes["x_m"]) + 100 * nodes["vx_mps"].max()

    as_typed = {"units": "metres", "decimal": "point"}
    assert spread_m(as_typed) == pytest.approx(0.002)
    assert spread_m(as_typed | change) == pytest.approx(2 if "decimal" in change else 222, rel=0.01)


def test_the_settings_that_name_things_do_so(tmp_path):
    named = {"devices": {"positions_m": [[150, 150]], "ids": ["well"]}, "duration_s": 2}
    cosim.run("iot-field", episodes=1, overrides=named, out=tmp_path)
    assert set(pl.read_parquet(tmp_path / "nodes.parquet")["id"]) == {"well"}
    short = {"mission": "aoi", "duration_s": 5}
    runs = [
        cosim.run("iot-field", "pretrained", overrides=short | {"pretrained": name}).mean
        for name in ("city", "highway")
    ]
    assert runs[0] != runs[1]
    with pytest.raises(cosim.InputError, match="no built-in 'town'"):
        cosim.run("iot-field", "pretrained", overrides={"pretrained": "town"})


def test_what_a_file_carries_along_is_accepted_and_its_own_part_noted(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: iot-field\naoi: {age_price: 1}\nduration_s: 20")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\nradio: {rician_k: 3}")
    (note,) = cosim.run(tmp_path / "mine.yaml").notes
    assert note.startswith("radio.rician_k has no effect here: radio.fading is none.")
    assert not cosim.run(tmp_path / "mine.yaml", overrides={"radio.fading": "rician"}).notes


def test_the_settings_of_a_recording_may_be_repeated_for_its_replay(tmp_path):
    settings = {"traffic.scale": 2, "traffic.begin_s": 30, "duration_s": 10}
    trace = cosim.record("highway", tmp_path / "t.parquet", episodes=1, overrides=settings)
    live = cosim.run("highway", episodes=1, overrides=settings)
    assert cosim.run("highway", trace=trace, overrides=settings).episodes == live.episodes


def test_every_entrance_refuses(tmp_path, z_trace):
    idle = {"radio.los_a": 5}
    (tmp_path / "s.yaml").write_text(
        "{scenario: z-road, policies: [hover], settings: {radio.los_a: [5, 6]}}"
    )
    for enter in [
        lambda: cosim.run("z-road", overrides=idle),
        lambda: cosim.run({"extends": "z-road", **idle}),
        lambda: cosim.run(cosim.load_scenario("z-road", idle)),
        lambda: cosim.compare("z-road", ["hover", "random"], overrides=idle),
        lambda: cosim.record("z-road", tmp_path / "t.parquet", episodes=1, overrides=idle),
        lambda: cosim.train("z-road", "sac", tmp_path / "run", overrides=idle),
        lambda: cosim.new_scenario(tmp_path / "new", "z-road", overrides=idle),
        lambda: cosim.trace_info(z_trace, overrides=idle),
        lambda: cosim.sweep(tmp_path / "s.yaml", tmp_path / "out"),
        lambda: cosim.parallel_env("z-road", idle),
        lambda: make("z-road", **idle),
    ]:
        with pytest.raises(cosim.InputError, match=r"radio\.los_a has no effect"):
            enter()
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]

"""The two bundles of defaults, and the physics that stored data keeps."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import read_sweep
from cosim.formats.trace import METADATA_KEY
from cosim.scenario.nesting import flatten
from helpers import PAPER, PHYSICS, cli_json, make, rollout, write

FIXTURES = Path(__file__).parents[1] / "fixtures"
REALISTIC = {"physics": "realistic"}
SHORT = {"duration_s": 20}
FIELD = {"extends": "iot-field", "mission": "aoi", "duration_s": 30, "uav.start_m": [100, 200]}
IN_3D = FIELD | {"action": "velocity-3d"}
KEEPS_PAPER = "is of format version 1, and so keeps physics: paper"

DEFAULTS = {  # realistic, paper
    "uav.max_speed_mps": (20, 30),
    "uav.max_acceleration_mps2": (3, None),
    "uav.max_climb_mps": (3, 5),
    "uav.max_descent_mps": (1.5, None),
    "radio.channel": ("3gpp-umi", "free-space"),
    "radio.channels": (1, None),
    "radio.fading": ("averaged", "rician"),
    "radio.rician_k": (pytest.approx(10**1.5, rel=1e-5), 10),
    "radio.bandwidth_hz": (10e6, 4e6),
    "radio.max_bits_per_hz": (7.4063, None),
    "radio.uplink_power_dbm": (23, 30),
    "radio.noise_dbm": (None, -100),
    "radio.reference_gain_db": (pytest.approx(-47.859, abs=1e-3), -30),
    "buildings.block_flight": (True, False),
    "aoi.update_size_mbit": (16, 72),
}


def settings_of(scenario, overrides=None):
    return flatten(cosim.load_scenario(scenario, overrides).as_json())


def physics_of(results):
    """Also checks that the user is told if, and only if, an old file is the cause."""
    return results.scenario.physics, any(KEEPS_PAPER in note for note in results.notes)


@pytest.fixture
def old(tmp_path):
    """What release 0.2.0 stored."""
    return shutil.copytree(FIXTURES / "version-1-release-0.2.0", tmp_path / "old")


def test_the_bundles_differ_in_these_defaults_and_no_others():
    realistic, paper = settings_of("city"), settings_of("city", PAPER)
    differing = {
        key: (value, paper[key]) for key, value in realistic.items() if value != paper[key]
    }
    assert differing == DEFAULTS | {"physics": ("realistic", "paper")}


def test_wireless_power_keeps_its_own_radio_in_both():
    keys = [f"radio.{name}" for name in ("channel", "fading", "noise_dbm", "path_loss_exponent")]
    paper, realistic = settings_of("iot-field"), settings_of("iot-field", REALISTIC)
    assert [paper[key] for key in keys] == ["probabilistic-los", "none", -90, 2.3]
    assert [realistic[key] for key in keys] == ["3gpp-umi", "averaged", None, 2]
    assert realistic["radio.carrier_ghz"] == 0.915
    for each in (paper, realistic):
        assert (each["radio.bandwidth_hz"], each["radio.uplink_power_dbm"]) == (1e6, -20)


@pytest.mark.parametrize("name", cosim.builtin_names())
def test_each_builtin_has_its_physics_and_flies_with_the_other(name):
    own, other = ("paper", "realistic")[:: 1 if name in ("z-road", "iot-field") else -1]
    short = SHORT | {"uav.destination_m": None}
    usual = cosim.run(name, episodes=1, overrides=short)
    changed = cosim.run(name, episodes=1, overrides=short | {"physics": other})
    assert (physics_of(usual), physics_of(changed)) == ((own, False), (other, False))
    assert usual.episodes != changed.episodes


def test_a_users_own_files_are_realistic(own_city, tmp_path):
    (tmp_path / "devices.csv").write_text("x,y\n0,0\n90,90\n")
    (tmp_path / "cars.csv").write_text("time,id,x,y\n0,a,0,0\n10,a,90,90\n20,a,200,200\n")
    assert cosim.load_scenario(own_city / "city.net.xml").physics == "realistic"
    imported = cosim.import_trace(tmp_path / "cars.csv", tmp_path / "cars.parquet")
    for source in (tmp_path / "devices.csv", tmp_path / "cars.csv", imported):
        assert physics_of(cosim.run(source, episodes=1, overrides=SHORT)) == ("realistic", False)


def test_paper_with_every_realistic_default_is_realistic():
    realistic = settings_of(IN_3D, REALISTIC)
    idle = "radio.reference_gain_db", "buildings.block_flight"
    by_parts = {key: realistic[key] for key in DEFAULTS if key not in idle}
    assert (rollout(make(IN_3D, **by_parts), 0) == rollout(make(IN_3D, **REALISTIC), 0)).all()


def test_realistic_with_every_default_of_paper_is_paper():
    by_parts = REALISTIC | {key: paper for key, (_, paper) in DEFAULTS.items()}
    assert (rollout(make(IN_3D, **by_parts), 0) == rollout(make(IN_3D), 0)).all()


def test_wind_under_paper_costs_the_power_of_the_airspeed():
    hovering = cosim.run(FIELD, "hover", episodes=1, overrides={"wind_mps": [3, -4]})
    assert hovering.mean["mean_power_w"] == pytest.approx(143.613, abs=1e-3)  # as at 5 m/s


@pytest.mark.parametrize(
    ("physics", "radio", "loss_db"),
    [
        ("paper", {"channel": "3gpp-umi", "shadowing": False}, 82.3928),
        ("realistic", {"channel": "free-space"}, 81.8382),  # 20 log(4π × 50 m × 5.9 GHz / c)
        ("realistic", {"channel": "free-space", "carrier_ghz": 0.59}, 61.8382),
        ("paper", {}, 63.9794),
    ],
)
def test_a_channel_serves_either_bundle(physics, radio, loss_db):
    env = make(FIELD, physics=physics, radio=radio, devices__positions_m=[[100, 200]])
    rollout(env, 0, np.zeros((1, 2)))
    assert -10 * np.log10(env.simulation.view.gain.item()) == pytest.approx(loss_db, abs=1e-3)


def test_under_paper_a_maps_buildings_can_block_the_flight_and_leave_the_links():
    simulation = make("city", **PAPER, buildings__block_flight=True).simulation
    assert simulation.buildings
    assert simulation.scenario.radio.channel == "free-space"


OF_PAPER = [
    {"aoi.share_bandwidth": True},
    {"radio.path_loss_exponent": 2.5},
    {"radio.reference_gain_db": -40},
    {"uav.breach_penalty": 3, "uav.count": 2},
    {"radio.los_a": 5, "mission": "wireless-power"},
]


@pytest.mark.parametrize("settings", OF_PAPER, ids=lambda settings: next(iter(settings)))
def test_a_setting_of_paper_is_refused_with_the_step_back(tmp_path, settings):
    step = rf"{next(iter(settings))} has no effect here: .* set physics: paper\.$"
    field = {"area_m": [0, 0, 400, 400], "devices.count": 5, **SHORT}
    file = write(tmp_path, version=2, **field, **settings)
    for scenario, overrides in [(field, settings), (file, {})]:
        with pytest.raises(cosim.InputError, match=step):
            cosim.run(scenario, overrides=overrides)
        assert not cosim.run(scenario, episodes=1, overrides=overrides | PAPER).scenario.notes


@pytest.mark.parametrize(
    "settings",
    [{"aoi.scheduler": "best-link"}, {"radio.carrier_ghz": 2}, {"radio.noise_figure_db": 5}],
    ids=str,
)
def test_a_realistic_setting_is_refused_under_paper_with_the_step_forward(settings):
    with pytest.raises(cosim.InputError, match=r"no effect here: .* set physics: realistic\.$"):
        cosim.run(FIELD, overrides=settings)
    assert cosim.run(FIELD, episodes=1, overrides=settings | REALISTIC).episodes


@pytest.mark.parametrize("setting", [{"uav.clearance_m": 9}, {"buildings.block_flight": False}])
def test_what_needs_buildings_is_refused_on_a_map_without(tmp_path, city_trace, setting):
    with pytest.raises(cosim.InputError, match="the map has no buildings"):
        cosim.run("highway", overrides=setting)
    crossed = {key: [value, settings_of("city")[key]] for key, value in setting.items()}
    with pytest.raises(cosim.InputError, match="the map has no buildings"):
        cosim.sweep(write(tmp_path, scenario="highway", policies=["hover"], settings=crossed))
    for with_buildings in ("city", city_trace):
        assert cosim.run(with_buildings, episodes=1, overrides=SHORT | setting).episodes


def test_a_step_that_would_not_help_is_not_advised():
    with pytest.raises(cosim.InputError, match=r"it needs action: compass\.$"):
        cosim.run("city", overrides={"uav.grid_cell_m": 5})


@pytest.mark.parametrize(
    ("chain", "physics"),
    [  # each file extends the one before it, and the first extends city
        ([{}], "paper"),
        ([{"version": 1}], "paper"),
        ([{"version": 2}], "realistic"),
        ([REALISTIC], "realistic"),
        ([{"version": 1, **REALISTIC}], "realistic"),
        ([{"wind_mps": [1, 0]}], "realistic"),
        ([{"radio": {"channel": "3gpp-uma"}}], "realistic"),
        ([{"radio.fading": "averaged"}], "realistic"),
        ([{"radio.fading": "none"}], "paper"),
        ([{"version": 1, "wind_mps": [1, 0]}], "paper"),
        ([{}, {}], "paper"),
        ([{}, {"version": 2}], "paper"),
        ([{}, {"wind_mps": [1, 0]}], "paper"),
        ([{}, REALISTIC, {}], "realistic"),
        ([{"version": 2}, {}], "realistic"),
        ([{"wind_mps": [1, 0]}, {}, {}], "realistic"),
    ],
    ids=str,
)
def test_the_physics_of_a_scenario_file(tmp_path, chain, physics):
    path = "city"
    for index, settings in enumerate(chain):
        path = write(tmp_path, f"{index}.yaml", extends=str(path), **settings)
    loaded = cosim.load_scenario(path)
    assert (loaded.physics, bool(loaded.old_source)) == (physics, physics == "paper")
    for chosen in ("paper", "realistic"):
        for source in (path, loaded):
            overridden = cosim.load_scenario(source, {"physics": chosen})
            assert (overridden.physics, overridden.old_source) == (chosen, "")


def test_a_dictionary_is_new_unless_it_says_otherwise():
    assert cosim.load_scenario({"extends": "city"}).physics == "realistic"
    assert cosim.load_scenario({"extends": "city", "version": 1}).physics == "paper"


def test_an_old_file_flies_as_physics_paper_does_and_says_so(tmp_path):
    flown = cosim.run(write(tmp_path, extends="highway", **SHORT), episodes=1)
    assert flown.episodes == cosim.run("highway", episodes=1, overrides=SHORT | PAPER).episodes
    assert f"{tmp_path / 's.yaml'} {KEEPS_PAPER}" in flown.notes[0]
    # There the version changes nothing.
    assert physics_of(cosim.run(write(tmp_path, **FIELD), episodes=1)) == ("paper", False)


def test_a_new_scenario_states_its_version_and_physics(tmp_path, old):
    sources = dict.fromkeys([old / "extends-highway.yaml", old / "recorded.parquet"], "paper")
    for source, physics in (sources | {Path("highway"): "realistic"}).items():
        path = cosim.new_scenario(tmp_path / source.stem, source)
        assert {"version: 2", f'physics: "{physics}"'} <= set(path.read_text().splitlines())
        assert cosim.load_scenario(path).physics == physics


@pytest.mark.parametrize("name", ["recorded.parquet", "imported.parquet"])
def test_an_old_trace_keeps_its_physics(old, tmp_path, name):
    flown = cosim.run(old / name, episodes=1)
    assert physics_of(flown) == ("paper", True)
    assert physics_of(cosim.run(old / name, episodes=1, overrides=REALISTIC)) == (
        "realistic",
        False,
    )
    copy = cosim.import_trace(old / name, tmp_path / "copy.parquet")
    assert cosim.run(copy, episodes=1).episodes == flown.episodes


def test_an_old_trace_brings_its_physics_to_a_builtin():
    trace = FIXTURES / "version-1-release-0.1.0" / "trace.parquet"
    printed = cli_json("run", "city", "--trace", trace, "--set", "duration_s=20")
    assert printed["episodes"] == cosim.run("city", trace=trace, overrides=SHORT | PAPER).episodes
    assert any(KEEPS_PAPER in note for note in printed["notes"])


def test_with_an_old_trace_a_default_of_paper_may_still_be_repeated(old):
    repeated = {"uav.max_climb_mps": 5}
    assert cosim.run(old / "recorded.parquet", episodes=1, overrides=repeated).episodes


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_new_trace_and_a_new_flight_keep_their_physics(tmp_path, physics):
    overrides = SHORT | ({} if physics == "realistic" else PAPER)
    live = cosim.run("highway", episodes=1, overrides=overrides, out=tmp_path / "flight")
    trace = cosim.record("highway", tmp_path / "t.parquet", episodes=1, overrides=overrides)
    for again in (cosim.run(trace), cosim.run(tmp_path / "flight", tmp_path / "flight")):
        assert (physics_of(again), again.episodes) == ((physics, False), live.episodes)


@pytest.mark.parametrize("policy", ["live-flight", "map-run", "map-run/best.safetensors"])
def test_an_old_policy_brings_its_physics_unless_the_scenario_states_one(old, policy):
    def flown(**stated):
        return cosim.run("roundabout", old / policy, episodes=1, overrides=SHORT | stated)

    assert physics_of(flown()) == ("paper", True)
    assert flown().episodes == flown(**PAPER).episodes
    assert physics_of(elsewhere := flown(**REALISTIC)) == ("realistic", False)
    assert ('physics "paper" (here "realistic")' in str(elsewhere.notes)) == ("run" in policy)


def test_an_old_run_is_not_resumed_under_other_physics(old):
    with pytest.raises(cosim.InputError, match="cannot be resumed"):
        cosim.train(old / "taxis.csv", "ddpg", old / "trace-run", resume=True, overrides=REALISTIC)


def physics_of_cells(path):
    cells, notes = plan_cells(read_sweep(path, False), path.parent, False)
    physics = [scenario["physics"] for cell in cells for scenario in cell.job.scenarios.values()]
    return physics, any(KEEPS_PAPER in note for note in notes)


@pytest.mark.parametrize(
    ("spec", "physics", "is_noted"),
    [
        ({}, ["paper"], True),
        ({"version": 1}, ["paper"], True),
        ({"version": 2}, ["realistic"], False),
        ({"also_evaluate_on": ["highway"]}, ["paper", "paper"], True),
        ({"set": {"wind_mps": [1, 0]}}, ["realistic"], False),
        ({"settings": {"radio.channel": ["free-space", "3gpp-uma"]}}, ["realistic"] * 2, False),
        ({"version": 1, "set": REALISTIC}, ["realistic"], False),
        ({"settings": {"physics": ["paper", "realistic"]}}, ["paper", "realistic"], False),
        ({"scenario": "new.yaml"}, ["realistic"], False),
        ({"version": 2, "scenario": "old.yaml"}, ["paper"], True),
    ],
    ids=str,
)
def test_the_physics_of_a_sweep_file(tmp_path, spec, physics, is_noted):
    write(tmp_path, "new.yaml", version=2, extends="city")
    write(tmp_path, "old.yaml", extends="city")
    path = write(tmp_path, **{"scenario": "city", "policies": ["hover"]} | spec)
    assert physics_of_cells(path) == (physics, is_noted)


@pytest.mark.parametrize(("version", "physics"), [(1, PAPER), (2, REALISTIC)])
def test_every_cell_of_a_sweep_flies_the_sweeps_physics_also_an_old_policy(old, version, physics):
    spec = {"scenario": "city", "set": SHORT, "policies": ["map-run"], "episodes": 2}
    table = pl.read_csv(cosim.sweep(write(old, version=version, **spec)).folder / "results.csv")
    alone = cosim.run("city", old / "map-run", episodes=2, seed=10_000, overrides=SHORT | physics)
    assert dict(table["metric", "mean"].rows()) == pytest.approx(alone.mean)


def test_a_newer_version_is_refused(old):
    def make_newer(path):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 3}))

    make_newer(old / "live-flight" / "flight.json"), make_newer(old / "trace-run" / "settings.json")
    header = json.loads(pl.read_parquet_metadata(old / "recorded.parquet")[METADATA_KEY])
    metadata = {METADATA_KEY: json.dumps(header | {"version": 3})}
    pl.read_parquet(old / "recorded.parquet").write_parquet(old / "t.parquet", metadata=metadata)
    for kind, enter in [
        ("scenario", lambda: cosim.run(write(old, version=3, extends="city"))),
        ("scenario", lambda: cosim.run(write(old, "child.yaml", extends="s.yaml"))),
        ("scenario", lambda: cosim.run({"version": 3, "extends": "city"})),
        ("sweep", lambda: cosim.sweep(write(old, version=3, scenario="city", unknown=1))),
        ("trace", lambda: cosim.run(old / "t.parquet")),
        ("flight", lambda: cosim.view(old / "live-flight")),
        ("run", lambda: cosim.train(old / "taxis.csv", "ddpg", old / "trace-run", resume=True)),
    ]:
        with pytest.raises(cosim.InputError, match=f"{kind} formats up to 2, not 3. Upgrade"):
            enter()


def test_a_grid_cell_is_judged_by_the_top_speed_of_the_physics_that_is_flown(old):
    compass = {"action": "compass", "uav.grid_cell_m": 25}
    assert cosim.run(old / "recorded.parquet", "random", overrides=compass).mean["energy_j"]
    with pytest.raises(cosim.InputError, match=r"more than uav\.max_speed_mps covers"):
        cosim.run("highway", "random", overrides=compass)


def test_buildings_that_nothing_heeds_are_refused_with_both_causes():
    unheeded = {"radio.line_of_sight": "random", "buildings.block_flight": False}
    with pytest.raises(cosim.InputError, match=r"random, and buildings\.block_flight is false"):
        cosim.run("city", overrides=unheeded | {"buildings.default_height_m": 40})

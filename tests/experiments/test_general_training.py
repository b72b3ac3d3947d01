"""Several scenarios in one run, generated towns, fine-tuning, and conditioned policies."""

import json
import shlex
import shutil

import numpy as np
import polars as pl
import pytest
import shapely
from safetensors.numpy import load_file

import cosim
from cosim.envs.drawn import DrawnVectorEnv
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim.experiments.training.generated_maps import generated_map
from cosim.experiments.training.variants import load_variants
from cosim.mobility.sumo.preparation import network_of
from helpers import cli, cli_json, make, snapshot

SMALL = {"mission": "aoi", "duration_s": 20, "devices.count": 6, "agent.envs": 4}
FLEETS = {"vary": {"uav.count": [1, 3, 5], "devices.count": "4..9"}, "draws": 3}


def weights(run, name="latest.safetensors"):
    return {k: v.tolist() for k, v in load_file(run / name).items() if "progress" not in k}


def test_draws_cover_lists_and_ranges_evenly_and_spare_scenarios_without_the_section():
    vary = {"uav.count": "1..4", "uav.altitude_m": "20..60.0", "traffic.tracked": [3, 9]}
    changes = {"mission": "aoi", "uav.min_separation_m": 20}  # which one UAV has no use for
    drawn = load_variants(["iot-field", "highway"], changes, vary, 8, 0, False)
    assert sorted(each.uav.count for each in drawn) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert sorted((each.uav.altitude_m - 20) // 5 for each in drawn) == [*range(8)]
    assert not any(each.traffic for each in drawn[::2])
    assert {each.traffic.tracked for each in drawn[1::2]} <= {3, 9}
    again, other = (
        load_variants(["iot-field", "highway"], changes, vary, 8, x, False) for x in (0, 1)
    )
    assert [x.given for x in again] == [x.given for x in drawn] != [x.given for x in other]


@pytest.mark.parametrize(
    ("scenarios", "options", "message"),
    [
        (["iot-field", "city"], {}, "missions aoi and wireless-power"),
        ("iot-field", {"vary": {"uav.count": "1-8"}}, r"a range such as 1\.\.8"),
        ("iot-field", {"vary": {"uav.count": []}}, "over a list"),
        ("iot-field", {"vary": {"uav.cuont": [1, 2]}}, "Did you mean"),
        ("iot-field", {"vary": {"uav.grid_cell_m": [5, 8]}}, "has no effect"),
        ("iot-field", {"vary": {"agent.discount": [0.9]}}, "A sweep can cross it"),
        ("iot-field", {"vary": {"slot_s": [2]}, "overrides": {"slot_s": 1}}, "both set and varied"),
        ("iot-field", {"vary": {"slot_s": [2]}, "draws": 10**9}, "1 to 1,000"),
        ("iot-field", {"draws": 4}, "needs --vary"),
        ("iot-field", FLEETS | {"overrides": {"observation": "dict"}}, "only one number"),
        ("iot-field", FLEETS | {"live": True}, "one scenario"),
        ("iot-field", {"agent": None}, "Name an agent"),
        ("iot-field", {"start_from": "pretrained"}, "only that can fine-tune"),
        ("iot-field", {"agent": "es", "overrides": {"observation": "rich"}}, "all tables"),
        (
            "iot-field",
            {
                "agent": None,
                "start_from": "pretrained",
                "overrides": {"action": ["velocity", "trigger"]},
            },
            r"has the action \[velocity\]",
        ),
        ("iot-field", {"agent": "es", "preset": "paper"}, "neither paper"),
    ],
)
def test_what_cannot_train_is_refused_and_leaves_nothing(tmp_path, scenarios, options, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.train(scenarios, **{"agent": "sac", "out": tmp_path / "run"} | options)
    assert not snapshot(tmp_path)


def test_the_seed_picks_the_scenario_and_rows_without_a_whole_fleet_are_idle():
    settings = {"mission": "aoi", "observation": "fleet", "devices.count": 6}
    scenarios = [make("iot-field", **settings, uav__count=x).simulation.scenario for x in (1, 3)]
    envs = DrawnVectorEnv(7, scenarios, False)
    assert envs.reset(seed=10)[1]["team"].tolist() == [*range(7)]
    assert envs.step(np.zeros((7, 2)))[4]["vector_reward"].shape == (7, 3)
    seen, info = envs.reset(seed=11)
    assert info["team"].tolist() == [0, 0, 0, 1, 1, 1, -1]
    assert (seen[3:6].ravel() == make(scenarios[1]).reset(seed=12)[0]).all()


@pytest.mark.parametrize("agent", ["es", "sac", "ppo", "pc-moddpg"])
@pytest.mark.slow(but="es|sac")
def test_a_run_over_fleets_of_many_sizes_resumes_to_the_same_result(tmp_path, agent):
    options = FLEETS | {"overrides": {k: v for k, v in SMALL.items() if "count" not in k}}
    whole = cosim.train("iot-field", agent, tmp_path / "whole", steps=3000, **options)
    cosim.train("iot-field", agent, tmp_path / "parts", steps=1300, **options)
    cosim.train("iot-field", None, tmp_path / "parts", steps=3000, resume=True)
    assert whole.history[-1]["updates"] > 1
    assert weights(tmp_path / "whole") == weights(tmp_path / "parts")
    with pytest.raises(cosim.InputError, match="cannot be resumed"):
        cosim.train("iot-field", agent, tmp_path / "parts", resume=True, draws=4)
    cosim.run("iot-field", tmp_path / "whole", overrides={"mission": "aoi", "uav.count": 2})


def test_each_of_several_traces_keeps_its_test_part_also_after_fine_tuning(
    tmp_path, z_trace, city_trace
):
    options = {"overrides": {"physics": "paper", "agent.envs": 2}, "steps": 10, "evaluate": False}
    cosim.train([z_trace, city_trace], "sac", tmp_path / "both", **options)
    cosim.train(z_trace, None, tmp_path / "tuned", start_from=tmp_path / "both", **options)
    for run in ("both", "tuned"):
        flown = cosim.run(city_trace, tmp_path / run, overrides={"physics": "paper"})
        assert flown.chosen["traffic.split"] == "test"


@pytest.mark.parametrize("seed", range(1, 9))
@pytest.mark.slow(but=r"\[4")
def test_a_generated_town_has_traffic_and_no_building_on_a_road(seed):
    settings = generated_map(seed)
    assert settings == generated_map(seed) != generated_map(seed + 1)
    with make(settings, duration_s=30) as env:
        env.reset(seed=0)
        assert env.simulation.view.present.sum() == 5
        roads = shapely.multilinestrings(
            [*map(shapely.LineString, network_of(settings["traffic"]["network"]).roads)]
        )
        assert bool(env.simulation.buildings) == ("buildings" in settings)
        assert not any(
            shapely.Polygon(x.rings[0]).intersects(roads) for x in env.simulation.buildings
        )


@pytest.mark.slow
def test_one_command_trains_on_generated_towns_and_its_header_holds_it(tmp_path):
    words = ["generated", "highway", "--agent", "es", "--draws", 3, "--vary", "uav.count=1..2"]
    words += ["--vary", "traffic.tracked=[3, 5]", "--set", "duration_s=20", "--steps", 20_000]
    cli_json("train", *words, "--out", tmp_path / "a")
    command = read_checkpoint(tmp_path / "a" / "best.safetensors").header.command
    assert not cli(*shlex.split(command)[1:-1], tmp_path / "b").returncode
    assert weights(tmp_path / "a") == weights(tmp_path / "b")


def test_fine_tuning_starts_from_the_policy_and_keeps_it_unless_it_finds_a_better(tmp_path):
    short = {"duration_s": 50}
    ruinous = short | {"agent.actor_learning_rate": 10, "agent.evaluate_every": 2000}
    run = cosim.train(
        "iot-field", None, tmp_path, start_from="pretrained", steps=4000, overrides=ruinous
    )
    first, *later = run.history
    assert first["steps"] == 0
    assert first["score"] > max(row["score"] for row in later)
    assert run.evaluation.episodes == cosim.run("iot-field", "pretrained", overrides=short).episodes


def test_fine_tuning_takes_over_the_layers_the_action_and_the_critics(tmp_path):
    own = {"duration_s": 20, "agent.hidden": [9], "action": ["velocity", "trigger"]}
    cosim.train("iot-field", "sac", tmp_path / "a", steps=2000, overrides=own, evaluate=False)
    options = {"steps": 64, "seed": 1, "overrides": {"duration_s": 20}, "evaluate": False}
    cosim.train("iot-field", None, tmp_path / "b", start_from=tmp_path / "a", **options)
    key = "state.agent.critics.values"
    assert weights(tmp_path / "b")[key] == weights(tmp_path / "a")[key]
    options["overrides"] |= {"agent.hidden": [8]}
    with pytest.raises(cosim.InputError, match="other sizes"):
        cosim.train("iot-field", None, tmp_path / "c", start_from=tmp_path / "a", **options)
    shutil.rmtree(tmp_path / "a")
    resumed = cosim.train("iot-field", None, tmp_path / "b", steps=128, resume=True, evaluate=False)
    assert [row["steps"] for row in resumed.history] == [0, 128]


class EastOrNorth(cosim.Mission):
    objectives = trade_off = ["east", "north"]
    metrics = [cosim.Metric(name, name) for name in objectives]

    def step(self, world):
        return dict(zip(self.objectives, world.uav_velocities_mps[:, 0].T / 30, strict=True))


TASK = {"mission": EastOrNorth, "duration_s": 3, "devices.count": 1}


@pytest.fixture(scope="module")
def conditioned(tmp_path_factory):
    run, tuning = (
        tmp_path_factory.mktemp("front"),
        {"agent.steps_per_update": 16, "agent.discount": 0},
    )
    cosim.train(
        "iot-field", "pc-moddpg", run, steps=50_000, overrides=TASK | tuning, evaluate=False
    )
    return run


def test_one_run_flies_each_preference_and_compare_draws_the_front(conditioned, tmp_path):
    """The best velocity for the weights (a, b) points along (a, b)."""
    comparison = cosim.compare("iot-field", ["hover", conditioned], episodes=4, overrides=TASK)
    names = comparison.fronts[str(conditioned)]
    assert names[3] == f"{conditioned}:east=0.7,north=0.3"
    angles = [
        np.angle(comparison.results[x].mean["east"] + 1j * comparison.results[x].mean["north"])
        for x in names
    ]
    assert angles == pytest.approx(np.arctan2(range(11), range(10, -1, -1)), abs=0.3)
    volumes, _ = comparison.hypervolumes()
    assert volumes["hover"] < 0.6 < volumes[str(conditioned)]  # a quarter of a disc is 0.79
    alone = cosim.run("iot-field", f"{conditioned}: north=3, east=7", episodes=4, overrides=TASK)
    assert alone.mean == pytest.approx(comparison.results[names[3]].mean, rel=1e-5)
    comparison.save_figure(tmp_path / "front.svg")
    assert json.dumps(comparison.as_dict()["hypervolumes"]) == json.dumps(volumes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("est=1", "Did you mean 'east'"),
        ("east=-1", "0 or more"),
        ("east=0", "above 0"),
        ("east=1,east=2", "twice"),
    ],
)
def test_a_wrong_preference_is_refused(conditioned, text, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run("iot-field", f"{conditioned}:{text}", overrides=TASK)


@pytest.mark.slow
def test_the_commands_take_preferences_and_print_the_front(tmp_path):
    cosim.train("iot-field", "pc-moddpg", tmp_path / "run", steps=2000, evaluate=False)
    table = cli("compare", "iot-field", "--policy", "run", "--episodes", 2, cwd=tmp_path).stdout
    assert table.count("run:") == 15
    assert "Hypervolume" in table
    (tmp_path / "s.yaml").write_text(
        "{scenario: iot-field, episodes: 2, policies: ['run:harvest=1', 'run:energy=1']}"
    )
    results = pl.read_csv(cosim.sweep(tmp_path / "s.yaml", tmp_path / "out").folder / "results.csv")
    flown = (
        cosim.run("iot-field", f"{tmp_path}/run:{x}=1", episodes=2, seed=10_000)
        for x in ("harvest", "energy")
    )
    assert results.filter(metric="energy_j")["mean"].to_list() == pytest.approx(
        [each.mean["energy_j"] for each in flown]
    )

"""Missions, actions, observations and channels of the user's own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import polars as pl
import pytest
from gymnasium import spaces
from stable_baselines3 import PPO

import cosim
from cosim.envs.sb3 import SB3VecEnv
from cosim.scenario.parts import MISSIONS
from helpers import GUARDED_FLEET, PHYSICS, cli, cli_json, make, scripted_trace

ROOT = Path(__file__).parents[2]
ESCORT = {"mission": "escort:Escort"}


@pytest.fixture(autouse=True)
def _examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.syspath_prepend(ROOT / "examples" / "downloads")


@pytest.fixture
def two_cars(tmp_path):
    """One drives away from the UAV at 10 m/s, and one stands 100 m from it."""
    return scripted_trace(tmp_path / "t.parquet", 30, a=lambda t: (10 * t, 0), b=lambda t: (0, 100))


def mission(step=lambda _, world: {"term": np.zeros(world.envs)}, **declared):
    return type("Mine", (cosim.Mission,), {"objectives": ["term"], "step": step, **declared})


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize(
    ("scenario", "overrides"),
    [("z-road", {}), ("iot-field", GUARDED_FLEET | {"duration_s": 80, "devices.count": 12})],
    ids=["in the open", "with zones, wind and chargers"],
)
@pytest.mark.parametrize(
    "name", [*MISSIONS.built_in, "escort:Escort", "cosim_downloads.mission:Downloads"]
)
@pytest.mark.slow(but="in the open")
def test_every_mission_passes_the_checks(name, scenario, overrides, physics):
    passed = cosim.check_mission(name, scenario, overrides | {"physics": physics})
    assert len(passed) == 9


def remember(self, world):
    self.count = getattr(self, "count", 0) + 1
    return {"term": np.full(world.envs, self.count)}


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (remember, "clear state in reset"),
        (lambda _, w: {"term": np.random.default_rng().random(w.envs)}, "Use world.uniform"),
        (lambda _, w: {"term": np.full(w.envs, w.distance_m.sum())}, "Never sum over the first"),
    ],
)
def test_the_checks_find_the_usual_mistakes(step, complaint):
    with pytest.raises(cosim.InputError, match=f"Mine fails .*{complaint}"):
        cosim.check_mission(mission(step), "iot-field")


@pytest.mark.parametrize(("radius_m", "slots_near"), [(150, 14 + 30), (55, 5)])
def test_escort_worked_by_hand(two_cars, radius_m, slots_near):
    overrides = ESCORT | {"escort.radius_m": radius_m}
    metrics = cosim.run(two_cars, "hover", overrides=overrides).mean
    assert metrics["near_share"] == pytest.approx(slots_near / 60)
    assert metrics["return"] == pytest.approx(slots_near / 2)


def test_escort_through_every_command(tmp_path):
    shutil.copy(ROOT / "examples" / "escort.py", tmp_path)
    own = "city", "--set", "mission=escort:Escort", "--set", "duration_s=100"
    flown = cli("run", *own, "--episodes", 2, "--out", "flight", cwd=tmp_path)
    assert "Nodes within reach" in flown.stdout
    (tmp_path / "escort.py").rename(tmp_path / "away.py")  # a flight opens without the code
    cli_json("view", "flight", cwd=tmp_path)
    assert (tmp_path / "flight" / "replay.html").stat().st_size > 10_000
    (tmp_path / "away.py").rename(tmp_path / "escort.py")

    cli_json("train", *own, "--agent", "sac", "--steps", 300_000, "--out", "sac", cwd=tmp_path)
    compared = cosim.compare(
        "city", ["hover", tmp_path / "sac"], episodes=16, overrides=ESCORT | {"duration_s": 100}
    )
    hover, sac = (
        [each["near_share"] for each in run.episodes] for run in compared.results.values()
    )
    gains = np.subtract(sac, hover)
    assert gains.mean() > 3 * gains.std() / np.sqrt(len(gains))

    (tmp_path / "study.yaml").write_text(
        "scenario: iot-field\nset: {mission: 'escort:Escort', duration_s: 20}\n"
        "policies: [hover]\nepisodes: 2\nsettings: {escort.radius_m: [1, 9999]}\n"
    )
    assert "--allow-code" in cli("sweep", "study.yaml", cwd=tmp_path).stderr
    cli_json("sweep", "study.yaml", "--allow-code", cwd=tmp_path)
    results = pl.read_csv(tmp_path / "study-results" / "results.csv").filter(metric="near_share")
    assert results["mean"].to_list() == [0, 1]
    assert "Nodes within reach" in (tmp_path / "study-results" / "results.tex").read_text()


def test_escort_in_a_batch_and_as_a_fleet(two_cars):
    envs = gym.make_vec("cosim/UAV-v0", 3, scenario=two_cars, overrides=ESCORT)
    envs.reset(seed=0)
    rewards = [envs.step(np.zeros((3, 2)))[1].tolist() for _ in range(15)]
    assert rewards == [[1] * 3] * 14 + [[0.5] * 3]

    fleet = cosim.parallel_env(scenario=two_cars, overrides=ESCORT | {"uav.count": 2})
    fleet.reset(seed=0)
    rewards = fleet.step({agent: np.zeros(2) for agent in fleet.agents})[1]
    assert list(rewards.values()) == [1, 1]


def test_an_installed_package_offers_a_mission_and_a_channel(tmp_path):
    source, site = shutil.copytree(ROOT / "examples" / "downloads", tmp_path / "source"), "site"
    offline = "--no-deps", "--no-build-isolation", "--no-index", "--target", site
    install = [sys.executable, "-m", "pip", "install", *offline, source]
    subprocess.run(install, check=True, cwd=tmp_path, capture_output=True)
    paths = os.pathsep.join([str(tmp_path / site), os.environ.get("PYTHONPATH", "")])
    installed = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": paths}}
    (tmp_path / "mine.yaml").write_text(
        "extends: iot-field\nmission: downloads\nradio: {channel: shadowed}\n"
        "shadowed: {sigma_db: 6}\nduration_s: 60\n"
    )
    assert "There is no mission 'downloads'" in cli("run", "mine.yaml", cwd=tmp_path).stderr
    assert cli_json("run", "mine.yaml", **installed)["mean"]["sent_mbit"] > 0
    assert {"downloads", "shadowed"} <= set(re.findall(r"\w+", cli("list", **installed).stdout))


@pytest.mark.parametrize(
    ("result", "complaint"),
    [
        ({}, "term"),
        ({"term": np.zeros(7)}, r"term.*shape"),
        ({"term": [np.nan]}, "term"),
        ({"term": [0], "trem": [0]}, "trem"),
        (None, "dictionary"),
    ],
)
def test_a_mistake_names_the_class_and_the_term(result, complaint):
    with pytest.raises(cosim.InputError, match=f"Mine.step.*{complaint}"):
        cosim.run("iot-field", episodes=1, overrides={"mission": mission(lambda *_: result)})


def test_a_mistyped_setting_of_a_mission_is_refused():
    with pytest.raises(cosim.InputError, match=r"escort\.radius_m"):
        cosim.load_scenario("city", ESCORT | {"escort.radius": 1})


@pytest.mark.parametrize(
    ("over_time", "expected"), [("mean", 7.5), ("sum", 225), ("max", 15), ("last", 0)]
)
def test_metrics_over_time(two_cars, over_time, expected):
    tent = mission(
        lambda _, world: {"term": [0], "tent": [15 - abs(world.time_s - 15)]},
        metrics=[cosim.Metric("tent", over_time=over_time)],
    )
    assert cosim.run(two_cars, episodes=1, overrides={"mission": tent}).mean["tent"] == expected


def test_action_terms_reach_the_mission(two_cars):
    def step(_, world):
        return {"term": 10 * world.actions["band"] + world.actions["power"][..., 0]}

    own = mission(step, actions=[cosim.Action("power"), cosim.Action("band", choices=3)])
    env = make(two_cars, mission=own)
    assert env.action_space["band"] == spaces.Discrete(3)
    env.reset(seed=0)
    assert env.step({"velocity": [0, 0], "power": [0.5], "band": 2})[1] == 20.5

    model = PPO("MlpPolicy", SB3VecEnv(2, scenario=two_cars, overrides={"mission": own}))
    model.env.reset()
    assert model.env.step(np.array([[0, 0, 0.5, 0, 1, 0]] * 2))[1].tolist() == [10.5] * 2
    assert np.isfinite(cosim.run(two_cars, model, overrides={"mission": own}).mean["return"])


@pytest.mark.parametrize(
    ("decided", "complaint"),
    [
        ({"band": [[-1]]}, "'band', should choose from 0 to 2"),
        ({"band": [[0.9]]}, "'band', should choose from 0 to 2"),
        ({"velocity": [[[15, 0]]]}, "share of the top speed"),
        ({"bnad": [[0]]}, "names no action term"),
    ],
)
def test_a_scripts_mistake_is_named(decided, complaint):
    own = mission(actions=[cosim.Action("band", choices=3)], baselines={"my": lambda _: decided})
    with pytest.raises(cosim.InputError, match=complaint):
        cosim.run("iot-field", "my", episodes=1, overrides={"mission": own})


@pytest.mark.parametrize(
    ("named", "advice"),
    [
        ("escort.py:Escort", "Leave out .py"),
        ("sched:Mine", "The module is .*sched.py"),
        (mission(__init__=lambda _: None), "Set up its state in reset"),
    ],
)
def test_a_newcomer_gets_advice(named, advice):
    with pytest.raises(cosim.InputError, match=advice):
        cosim.run("iot-field", overrides={"mission": named})


@pytest.mark.slow
def test_a_sweep_runs_again_when_an_imported_module_has_changed(tmp_path):
    (tmp_path / "steady.py").write_text(
        "import cosim\nfrom helping import level\n"
        "class Steady(cosim.Mission):\n    objectives = ['term']\n"
        "    def step(self, world): return {'term': [level.LEVEL] * world.envs}\n"
    )
    (tmp_path / "s.yaml").write_text(
        "scenario: iot-field\nset: {mission: 'steady:Steady', duration_s: 5}\npolicies: [hover]"
    )
    (tmp_path / "helping").mkdir()
    for level in (1, 100):
        (tmp_path / "helping" / "level.py").write_text(f"LEVEL = {level}")
        cli_json("sweep", "s.yaml", "--allow-code", cwd=tmp_path)
        results = pl.read_csv(tmp_path / "s-results" / "results.csv")
        assert results.filter(metric="return")["mean"].item() == 5 * level


def test_the_compass_is_discrete(two_cars):
    env = make(two_cars, action="compass", uav__max_acceleration_mps2=None)
    assert env.action_space == spaces.Discrete(5)
    env.reset(seed=0)
    moves = []
    for choice in range(5):
        env.step(choice)
        moves.append(np.sign(env.simulation.view.uav_velocities_mps[0, 0]).tolist())
    assert moves == [[0, 0], [0, 1], [1, 0], [0, -1], [-1, 0]]
    with pytest.raises(cosim.InputError, match="Discrete"):
        env.step(5)


def test_rows_with_a_mask_and_a_map(tmp_path):
    cars = {"a": lambda t: (0, 500), "b": lambda t: (9, 9) if t < 2 else None}
    trace = scripted_trace(tmp_path / "t.parquet", 5, **cars)
    env = make(trace, observation=["nodes", "map"])
    assert env.reset(seed=0)[0]["mask"].tolist() == [1, 1]
    seen = [env.step(np.zeros(2))[0] for _ in range(3)][-1]
    assert seen in env.observation_space
    assert seen["mask"].tolist() == [1, 0]
    assert seen["nodes"][0, 1] > 0 == seen["nodes"][0, 0]  # due north
    assert not seen["nodes"][1].any()
    assert {tuple(pixel[1:]) for pixel in np.argwhere(seen["map"])} == {(24, 24), (12, 24)}


def test_a_learner_with_the_trigger_can_do_all_that_the_planner_does():
    env = make("iot-field", action=["velocity", "trigger"])
    planner = cosim.make_policy("planner", env)
    observation, actions = env.reset(seed=0)[0], []
    for _ in range(env.simulation.scenario.slots):
        actions.append(np.array(planner(observation)))
        observation = env.step(actions[-1])[0]
    again = make("iot-field", action=["velocity", "trigger"])
    again.reset(seed=0)
    for action in actions:
        again.step(action)
    assert again.metrics == env.metrics
    assert len({action[2] for action in actions}) > 1


def test_a_channels_draws_are_the_same_for_every_policy_and_have_its_spread():
    overrides = {"radio.channel": "cosim_downloads.channel:Shadowed"}
    envs, shadows_db = (
        gym.make_vec("cosim/UAV-v0", 20, scenario="iot-field", overrides=overrides),
        [],
    )
    for heading in (-1, 1):
        envs.reset(seed=0)
        envs.step(np.full((20, 2), heading))
        world, radio = envs.simulation.view, envs.simulation.scenario.radio
        loss = np.hypot(world.distance_m, 10) ** radio.path_loss_exponent
        shadows_db.append(10 * np.log10(world.gain * loss) - radio.reference_gain_db)
    np.testing.assert_allclose(*shadows_db, atol=1e-6)
    assert np.std(shadows_db) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("physics", PHYSICS)
def test_planners_use_the_users_channel(two_cars, physics):
    class Weak(cosim.Channel):
        def mean_gain(self, links):
            return 10 ** ((self.radio.reference_gain_db - 3) / 10) / links.distance_m**2

    free_space = {"physics": physics, "radio.channel": "free-space"}
    free_space |= {} if physics == "paper" else {"radio.uplink_power_dbm": 0}  # or all is in reach
    gain_db = cosim.load_scenario(two_cars, free_space).radio.reference_gain_db
    own, same, usual = (
        cosim.run(two_cars, "lookahead", overrides=free_space | each).mean["energy_j"]
        for each in ({"radio.channel": Weak}, {"radio.reference_gain_db": gain_db - 3}, {})
    )
    assert own == same != usual


def test_only_a_missions_folder_knows_its_name():
    names = "|".join(json.dumps(name) for name in MISSIONS.built_in)
    branch = re.compile(rf"(==|!=| in |case )\W*({names})|({names}) *(==|!=| in )")
    sources = [*ROOT.glob("cosim/**/*.py"), *ROOT.glob("agents/**/*.py")]
    outside = [path for path in sources if "missions" not in path.relative_to(ROOT).parts]
    assert len(outside) > 100
    assert [path for path in outside if branch.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("name", ["coverage", "offloading"])
def test_the_newer_missions_import_only_what_users_may(name):
    for path in (Path(cosim.__file__).parent / "missions" / name).glob("*.py"):
        imported = re.findall(r"^ *(?:from|import) (cosim\S*)", path.read_text(), re.MULTILINE)
        assert {x for x in imported if f".{name}" not in x} <= {"cosim", "cosim.kernels"}

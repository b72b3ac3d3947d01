import json
import shutil
import signal
import subprocess
import sys

import gymnasium as gym
import mo_gymnasium as mo_gym
import numpy as np
import polars as pl
import pytest
from mo_gymnasium.wrappers.vector import MOSyncVectorEnv
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import cosim
from cosim.experiments.training import traffic as training_traffic
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim_agents.catalogue import AGENTS, make_settings
from cosim_agents.evaluation import evaluate
from cosim_agents.training import Trainer
from helpers import cli, cli_json, eventually, make, snapshot, write_config

CITY = cosim.load_scenario("city").traffic.config
SMALL = {"duration_s": 150, "agent": {"envs": 4, "evaluate_every": 1000}}
SMALL_PPO = {"duration_s": 150, "agent": SMALL["agent"] | {"rollout_size": 512}}
COMPASS = {"action": "compass"}
PENDULUM_OFF_POLICY = {"steps": 40_000, "envs": 8, "steps_per_update": 8, "discount": 0.98}
PENDULUM = {
    "sac": PENDULUM_OFF_POLICY,
    "ddpg": PENDULUM_OFF_POLICY,
    "td3": PENDULUM_OFF_POLICY | {"actor_learning_rate": 1e-3},
    "ppo": {
        "steps": 200_000,
        "envs": 16,
        "rollout_size": 3200,
        "epochs": 8,
        "batch_size": 256,
        "discount": 0.95,
    },
}


@pytest.fixture(autouse=True)
def _few_recordings(monkeypatch):
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 8)


def train(folder, agent="sac", scenario="iot-field", steps=2500, overrides=None, **options):
    overrides = (SMALL_PPO if agent == "ppo" else SMALL) | (overrides or {})
    overrides |= COMPASS if agent == "dqn" else {}
    return cosim.train(scenario, agent, folder, steps=steps, overrides=overrides, **options)


def same_weights(first, second, name="latest.safetensors"):
    ours, theirs = load_file(first / name), load_file(second / name)
    return all((ours[key] == theirs[key]).all() for key in ours if "progress" not in key)


@pytest.mark.parametrize("agent", PENDULUM)
@pytest.mark.slow(but="td3")
def test_agents_solve_pendulum(agent):
    settings = make_settings(agent, evaluate_every=10_000, **PENDULUM[agent])
    envs, selection, unseen = (gym.make_vec("Pendulum-v1", n) for n in (settings.envs, 10, 30))
    policy = Trainer(agent, settings, envs, selection).train().best
    observations, returns = unseen.reset(seed=0)[0], 0
    for _ in range(200):
        observations, rewards, *_ = unseen.step(policy(observations))
        returns += rewards
    assert returns.mean() > -250


@pytest.mark.parametrize(
    ("agent", "changes"),
    [
        ("dqn", {"steps": 80_000, "steps_per_update": 8, "return_steps": 3}),
        ("ppo", {"steps": 80_000, "rollout_size": 2048, "batch_size": 256}),
    ],
)
@pytest.mark.slow(but="dqn")
def test_agents_balance_the_cart_pole(agent, changes):
    """Random pushes keep it up for 22 steps, and an episode ends after 500."""
    settings = make_settings(agent, envs=16, evaluate_every=10_000, discount=0.99, **changes)
    envs, selection, unseen = (gym.make_vec("CartPole-v1", n) for n in (settings.envs, 10, 30))
    policy = Trainer(agent, settings, envs, selection).train().best
    assert evaluate(policy, unseen, 0, [])[0].mean() > 400


def test_an_agent_refuses_an_action_space_that_it_cannot_take(tmp_path):
    for agent, task, wanted in [("dqn", "Pendulum-v1", "Discrete"), ("td3", "CartPole-v1", "Box")]:
        with pytest.raises(ValueError, match=f"needs a {wanted} action"):
            Trainer(agent, make_settings(agent, envs=1), gym.make_vec(task), gym.make_vec(task))
    with pytest.raises(cosim.InputError, match=r"action=compass.*continuous: velocity"):
        cosim.train("city", "dqn", tmp_path / "run")


@pytest.mark.parametrize(("agent", "uavs"), [("dqn", 1), ("ppo", 1), ("dqn", 2)])
@pytest.mark.slow(but="dqn-1")
def test_a_discrete_learner_beats_hovering_and_chance_on_the_compass(tmp_path, agent, uavs):
    overrides = COMPASS | {
        "mission": "aoi",
        "devices.count": 4,
        "duration_s": 100,
        "uav.count": uavs,
    }
    overrides |= {"uav.grid_cell_m": 25, "area_m": [0, 0, 700, 700]}
    cosim.train("iot-field", agent, tmp_path, steps=300_000, overrides=overrides, evaluate=False)
    for rival in ("hover", "random"):
        comparison = cosim.compare("iot-field", [rival, tmp_path], episodes=60, overrides=overrides)
        gain = comparison.differences[str(tmp_path)]["return"]
        assert gain.mean > gain.ci95
    with make("iot-field", **overrides) as env:
        assert cosim.make_policy(tmp_path, env)(env.reset(seed=0)[0]) in env.action_space


@pytest.mark.filterwarnings("ignore:.*(precision|WARN)")
def test_moddpg_follows_its_weights_on_an_mo_gymnasium_task():
    """Releasing water prevents floods, and holding it back makes power."""

    def envs(count):
        options = {"normalized_action": True, "time_limit": 40, "nO": 3}
        return MOSyncVectorEnv([lambda: mo_gym.make("water-reservoir-v0", **options)] * count)

    def returns(weights):
        settings = make_settings("moddpg", steps=6000, envs=4, steps_per_update=4, weights=weights)
        return evaluate(
            Trainer("moddpg", settings, envs(4), envs(2)).train().best, envs(10), 0, []
        )[0].mean(axis=0)

    against_floods, for_power = returns((1, 0, 0)), returns((0, 0, 1))
    assert against_floods[0] > for_power[0]
    assert for_power[2] > against_floods[2]


@pytest.mark.slow
def test_dw_moddpg_learns_the_field_and_its_weights_follow_the_state(tmp_path):
    training = cosim.train("iot-field", "dw-moddpg", tmp_path, steps=300_000)
    benchmark = cosim.run("iot-field", "max-speed").mean
    assert training.evaluation.mean["data_mbit"] > 0.9 * benchmark["data_mbit"]
    assert training.evaluation.mean["harvested_uj"] > benchmark["harvested_uj"]
    last = training.history[-1]
    for objective in ("collection", "harvest", "energy"):
        assert 0.15 < last[f"weight_{objective}"] < 0.55
        assert last[f"weight_{objective}_std"] > 0.015


@pytest.mark.slow
def test_sac_learns_to_follow_the_vehicles(tmp_path):
    training = cosim.train("z-road", "sac", tmp_path, steps=250_000)
    assert training.evaluation.mean["mean_aoi_s"] < 20  # hovering gives 206


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("scenario", "mission"), [("iot-field", "aoi"), ("city", "wireless-power")]
)
@pytest.mark.slow(but="iot-field")
def test_stopping_and_resuming_changes_nothing(tmp_path, agent, scenario, mission):
    whole, halves = tmp_path / "whole", tmp_path / "halves"
    settings = {"overrides": {"mission": mission}, "seed": 3, "evaluate": False}
    expected = train(whole, agent, scenario, **settings).history
    train(halves, agent, scenario, 1300, **settings)
    resumed = cosim.train(scenario, agent, halves, steps=2500, resume=True, evaluate=False).history
    assert same_weights(whole, halves)
    assert same_weights(whole, halves, "best.safetensors")
    assert [row | {"seconds": 0} for row in resumed] == [row | {"seconds": 0} for row in expected]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow(but=r"\[15\]")
def test_a_stopped_command_resumes_to_the_same_result(tmp_path, stop):
    command = ["train", "iot-field", "--agent", "ddpg", "--out", tmp_path / "run"]
    arguments = [sys.executable, "-m", "cosim.cli", *command, "--steps", "1000000000"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        assert eventually((tmp_path / "run" / "latest.safetensors").exists, 90)
        if stop == signal.SIGKILL:
            with pytest.raises(cosim.InputError, match="Another process"):
                cosim.train("iot-field", "ddpg", tmp_path / "run", resume=True)
        process.send_signal(stop)
        assert ("--resume" in process.stderr.read()) == (stop != signal.SIGKILL)
    progress = load_file(tmp_path / "run" / "latest.safetensors")["state.trainer.progress"]
    steps = json.loads(progress.tobytes())[0] + 20_000
    cosim.train("iot-field", "ddpg", tmp_path / "run", steps=steps, resume=True, evaluate=False)
    cosim.train("iot-field", "ddpg", tmp_path / "whole", steps=steps, evaluate=False)
    assert same_weights(tmp_path / "run", tmp_path / "whole")


@pytest.mark.parametrize("agent", [name for name in AGENTS if AGENTS[name].paper_preset])
def test_paper_presets_use_the_papers_state_and_run_without_being_told(tmp_path, agent):
    overrides = {"duration_s": 50} | (COMPASS if agent == "dqn" else {})
    cosim.train("iot-field", agent, tmp_path, preset="paper", steps=1050, overrides=overrides)
    settings = json.loads((tmp_path / "settings.json").read_text())
    assert (settings["scenario"]["observation"], settings["scenario"]["reward"]) == (
        "paper",
        "paper",
    )
    assert settings["hyperparameters"]["hidden"] == (
        [400, 300] if "moddpg" in agent else [256, 256]
    )
    flown = cosim.run("iot-field", tmp_path, episodes=1, overrides=overrides)
    assert flown.scenario.observation == "paper"


def test_the_run_folder(tmp_path):
    printed = cli_json(
        "train",
        "iot-field",
        "--agent",
        "dw-moddpg",
        "--steps",
        3000,
        "--set",
        "agent.evaluate_every=1000",
        "--out",
        tmp_path,
    )
    settings, metrics = (
        json.loads((tmp_path / "settings.json").read_text()),
        pl.read_csv(tmp_path / "metrics.csv"),
    )
    assert (settings["seed"], settings["hyperparameters"]["steps"]) == (0, 3000)
    assert "torch" in settings["versions"]
    assert {"score", "harvested_uj", "weight_harvest", "weight_harvest_std"} <= set(metrics.columns)
    board = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.value for event in board.Scalars("score")] == pytest.approx(
        metrics["score"].to_list()
    )
    assert cosim.run("iot-field", tmp_path).episodes == printed["episodes"]
    assert "agent.steps=3000" in read_checkpoint(tmp_path / "best.safetensors").header.command


@pytest.mark.slow
def test_live_training_and_seeds(tmp_path):
    for name, seed in [("a", 0), ("b", 0), ("c", 1)]:
        cosim.train(
            "z-road", "sac", tmp_path / name, steps=1400, seed=seed, live=True, evaluate=False
        )
    assert same_weights(tmp_path / "a", tmp_path / "b")
    assert not same_weights(tmp_path / "a", tmp_path / "c", "best.safetensors")


def test_the_traffic_cache_follows_content_and_survives_damage(own_city):
    def cached(config):
        parts = training_traffic.prepare_traffic(
            make(config, duration_s=30).simulation.scenario, False, None
        )
        assert not set(cosim.trace_info(parts.training.traffic.trace)["seeds"]) & set(
            cosim.trace_info(parts.selection.traffic.trace)["seeds"]
        )
        return parts.training.traffic.trace

    config = write_config(own_city)
    first = cached(config)
    assert cached(shutil.copytree(own_city, own_city.with_name("copy")) / config.name) == first
    content = first.read_bytes()
    first.write_bytes(content[:-100])
    assert pl.read_parquet(cached(config)).equals(pl.read_parquet(content))
    routes = own_city / "city.rou.xml"
    routes.write_text(routes.read_text().replace("0.03", "0.04"))
    assert cached(config) != first


def test_a_policy_trained_on_a_trace_is_tested_on_other_parts_of_it(z_trace, tmp_path):
    training = train(tmp_path, scenario=z_trace)
    assert training.evaluation.chosen["traffic.split"] == "test"
    assert len(training.evaluation.episodes) == 1
    assert "traffic.split" not in cosim.run(z_trace, "stalest").chosen


def test_a_trace_cut_otherwise_has_no_unseen_part(tmp_path):
    (tmp_path / "t.csv").write_text("t,x,y\n" + "".join(f"{t},{t},0\n" for t in range(901)))
    train(
        tmp_path / "run", scenario=tmp_path / "t.csv", steps=100, overrides={"traffic.split": "all"}
    )
    assert (
        json.loads((tmp_path / "run" / "evaluation.json").read_text())["chosen"]["traffic.split"]
        == "test"
    )
    with pytest.raises(cosim.InputError, match="none of these is unseen"):
        cosim.run(tmp_path / "t.csv", tmp_path / "run", overrides={"duration_s": 100})


def test_training_on_never_loses_the_best_policy(tmp_path):
    assert (
        cosim.train("iot-field", "ppo", tmp_path, steps=2000, evaluate=False).history[-1]["updates"]
        > 0
    )
    best = load_file(tmp_path / "best.safetensors")
    with pytest.raises(KeyboardInterrupt):
        cosim.train(
            "iot-field",
            "ppo",
            tmp_path,
            steps=9000,
            resume=True,
            progress=lambda phase: lambda _: signal.raise_signal(signal.SIGINT),
        )
    kept = load_file(tmp_path / "best.safetensors")
    assert all(np.allclose(kept[name], best[name], atol=0.01) for name in best)
    (tmp_path / "latest.safetensors").unlink()
    with pytest.raises(cosim.InputError, match="is gone"):
        cosim.train("iot-field", "ppo", tmp_path, resume=True)


def test_a_run_is_never_overwritten_or_resumed_with_other_settings(tmp_path):
    train(tmp_path / "run", steps=100, evaluate=False)
    before = snapshot(tmp_path)
    for folder, options, message in [
        ("run", {}, "holds a run already"),
        ("", {"resume": True}, "not empty"),
        ("run", {"resume": True, "seed": 1}, "seed 0, not 1"),
        ("run", {"resume": True, "overrides": {"uav.altitude_m": 20}}, "altitude_m 10"),
        ("new", {"overrides": {"agent.learning_rat": 1}}, "Did you mean 'learning_rate'"),
        ("new", {"agent": "moddpg", "overrides": {"agent.weights": [1, 1]}}, "3 objectives"),
        ("run", {"resume": True, "steps": 10}, "at step 100 already"),
        ("run", {"resume": True, "overrides": {"traffic.config": CITY}}, "cannot be resumed"),
        ("new", {"agent": "a2c"}, "no agent 'a2c'"),
        ("new", {"device": "gpu"}, "no device 'gpu'"),
        ("new", {"live": True}, "needs SUMO traffic"),
    ]:
        with pytest.raises(cosim.InputError, match=message):
            train(tmp_path / folder, **options)
    assert snapshot(tmp_path) == before


def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path):
    train(tmp_path, steps=100, overrides={"mission": "aoi", "observation": "paper"}, evaluate=False)
    for overrides, message in [
        ({}, "mission 'aoi'"),
        ({"mission": "aoi", "action": "compass"}, "action 'velocity'"),
        ({"mission": "aoi", "observation": "rich"}, "observation 'paper'"),
        ({"mission": "aoi", "devices.count": 5}, "lists the nodes fits only one number"),
    ]:
        with pytest.raises(cosim.InputError, match=message):
            cosim.run("iot-field", tmp_path, overrides=overrides)
    best = tmp_path / "best.safetensors"
    best.write_bytes(best.read_bytes()[:-9])
    with pytest.raises(cosim.InputError, match="not a whole checkpoint"):
        cosim.run("iot-field", tmp_path)


def test_compare_pairs_the_episodes():
    names = "centroid:speed_mps=20,lead_s=0", "stalest:speed_mps=20,lead_s=0"
    printed = cli_json(
        "compare", "z-road", "--policy", names[0], "--policy", names[1], "--episodes", 3
    )
    ages_s = [
        [row["mean_aoi_s"] for row in cosim.run("z-road", name, episodes=3).episodes]
        for name in names
    ]
    differences = np.diff(ages_s, axis=0)
    expected = {"mean": differences.mean(), "ci95": 4.3027 * differences.std(ddof=1) / np.sqrt(3)}
    assert printed["differences"][names[1]]["mean_aoi_s"] == pytest.approx(expected, rel=1e-4)
    table = cli(
        "compare", "iot-field", "--policy", "hover", "--policy", "hover", "--episodes", 2
    ).stdout
    assert "Paired difference from hover" in table


@pytest.mark.parametrize(
    ("agent", "mission", "metric", "sign"),
    [("sac", "aoi", "mean_aoi_s", -1), ("dw-moddpg", "wireless-power", "data_mbit", 1)],
)
@pytest.mark.slow
def test_a_shared_policy_learns_and_flies_fleets_of_other_sizes(
    tmp_path, agent, mission, metric, sign
):
    task = {"mission": mission, "duration_s": 150, "devices.count": 20}
    task |= {"area_m": [0, 0, 900, 900]} if mission == "aoi" else {}
    tuning = {"uav.count": 2, "agent.steps_per_update": 32, "agent.evaluate_every": 50_000}
    cosim.train("iot-field", agent, tmp_path, steps=150_000, overrides=task | tuning)
    for count in (2, 3, 5):
        policies = {"random": "random", "trained": tmp_path}
        comparison = cosim.compare("iot-field", policies, overrides=task | {"uav.count": count})
        gain = comparison.differences["trained"][metric]
        assert sign * gain.mean > max(gain.ci95, 0.3 * comparison.results["random"].mean[metric])


@pytest.mark.parametrize("agent", ["sac", "dw-moddpg", "ppo"])
def test_a_fleets_training_resumes_to_the_same_result(tmp_path, agent):
    fleet = {"uav.count": 3, "mission": "aoi", "devices.count": 9}
    train(tmp_path / "whole", agent, overrides=fleet)
    train(tmp_path / "parts", agent, steps=1300, overrides=fleet)
    train(tmp_path / "parts", agent, overrides=fleet, resume=True)
    assert same_weights(tmp_path / "whole", tmp_path / "parts")

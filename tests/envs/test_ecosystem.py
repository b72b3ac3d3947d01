"""The examples, against the real libraries."""

import os
import re
import subprocess
import sys
from pathlib import Path

import minari
import numpy as np
import pandas as pd
import pytest
import stable_baselines3 as sb3

import cosim
from cosim.envs.sb3 import SB3VecEnv
from helpers import cli, cli_json, make, rollout

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _own_dataset_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))


def example(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def numbers(line):
    return [float(word) for word in re.findall(r"-?\d+\.?\d*", line)]


@pytest.mark.slow
def test_stable_baselines():
    *log, last = example("stable_baselines.py", "600").splitlines()
    assert sum("Eval num_timesteps" in line for line in log) == 2
    gain_mbit, ci95_mbit = numbers(last)
    assert gain_mbit - ci95_mbit > 100


def test_the_sb3_adapter_steps_like_a_single_environment():
    envs = SB3VecEnv(2, scenario="iot-field", overrides={"duration_s": 3})
    envs.seed(7)
    envs.reset()
    *_, (observations, _, dones, infos) = (envs.step(np.ones((2, 2))) for _ in range(3))
    env = make("iot-field", duration_s=3)
    assert (infos[1]["terminal_observation"] == rollout(env, 8, np.ones((3, 2)))[-1, :-4]).all()
    assert (dones.all(), infos[1]["TimeLimit.truncated"], infos[1]["metrics"]) == (
        True,
        True,
        env.metrics,
    )
    assert (observations[1] == env.reset()[0]).all()


@pytest.mark.parametrize(
    ("algorithm", "network", "overrides", "options"),
    [
        (sb3.DQN, "MlpPolicy", {"action": "compass"}, {"learning_starts": 32}),
        (sb3.PPO, "MultiInputPolicy", {"observation": "dict"}, {"n_steps": 64}),
        (sb3.PPO, "CnnPolicy", {"observation": ["map"]}, {"n_steps": 32, "n_epochs": 2}),
    ],
    ids=["dqn", "dict", "image"],
)
@pytest.mark.parametrize("is_batched", [False, True])
def test_stable_baselines_trains_on_each_kind_of_space(
    algorithm, network, overrides, options, is_batched
):
    overrides = {"mission": "coverage", "devices.count": 5, "duration_s": 20, **overrides}
    envs = SB3VecEnv(2, scenario="iot-field", overrides=overrides)
    envs = envs if is_batched else make("iot-field", **overrides)
    model = algorithm(network, envs, seed=0, batch_size=32, device="cpu", **options)
    first_layer = next(each for each in model.policy.parameters() if each.ndim > 1)
    before = first_layer.detach().clone()
    model.learn(128)
    assert first_layer.isfinite().all()
    assert (first_layer != before).any()
    assert cosim.run("iot-field", model, episodes=2, overrides=overrides).mean["sum_rate_mbps"] > 0


def test_mo_gymnasium():
    returns = numbers(example("multi_objective.py"))
    assert sum(returns) == pytest.approx(
        cosim.run("iot-field", "planner", episodes=1).mean["return"], abs=0.3
    )


def test_minari():
    assert "1500 steps; replayed exactly: True" in example("offline_dataset.py")


def test_a_dataset_keeps_the_trigger_radius_of_its_policy():
    planner = "--policy", "planner", "--episodes", 2, "--seed", 3
    cli_json("run", "iot-field", *planner, "--minari", "field-v0")
    dataset = minari.load_dataset("field-v0")
    again = rollout(dataset.recover_environment().unwrapped, 4, dataset[1].actions)
    assert (again == np.hstack([dataset[1].observations, dataset[1].infos["vector_reward"]])).all()
    for arguments, message in [
        (["field-v0"], "already"),
        (["../x"], "no Minari id"),
    ]:
        assert message in cli("run", "iot-field", "--episodes", 1, "--minari", *arguments).stderr


def test_own_models():
    data_mbit, power_w = numbers(example("own_models.py"))
    assert data_mbit > 600
    assert 79 < power_w < 100  # the least and the most that its propulsion model draws


def test_a_warning_from_the_uav_shortens_trips():
    unwarned_s, warned_s = numbers(example("blocked_road.py"))
    assert warned_s < 0.8 * unwarned_s


def test_pandas_reads_traces_and_flights(z_trace, tmp_path):
    cosim.run(z_trace, episodes=1, out=tmp_path / "flight")
    assert pd.read_parquet(z_trace)["id"].iloc[0] == "target.0"
    assert pd.read_parquet(tmp_path / "flight" / "uavs.parquet")["mode"].iloc[-1] == "landed"

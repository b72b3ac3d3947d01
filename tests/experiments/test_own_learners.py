"""Learners, networks, policies and run folders of the user's own."""

import os

import polars as pl
import pytest
from distributed import LocalCluster

import cosim
from helpers import cli, cli_json

MODULE = """
import numpy as np
import torch


def north(observation):
    return np.array([0, 0.5])


def learn(make_envs, seed, steps):
    envs = make_envs(4)
    envs.reset(seed=0)
    assert envs.step(np.zeros((4, 2)))[1].shape == (4,)
    assert envs.simulation.world.seeds.min() > 1000  # evaluations begin at 0
    action = np.array([0, steps / 128])
    return lambda observation: action


class Network(torch.nn.Sequential):
    def __init__(self, inputs, outputs):
        super().__init__(torch.nn.Linear(inputs, 64), torch.nn.ELU(), torch.nn.Linear(64, outputs))
"""
SHORT = {"duration_s": 20}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_learning.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_a_learners_policy_is_stored_and_flies_as_it_was_returned(folder):
    cosim.train("iot-field", "my_learning:learn", folder / "run", steps=64, overrides=SHORT)
    stored, direct = (
        cosim.run("iot-field", policy, overrides=SHORT).episodes
        for policy in (folder / "run", "my_learning:north")
    )
    assert stored == direct


def test_somebody_elses_pickle_is_not_loaded_unasked(folder):
    cosim.train("iot-field", "my_learning:learn", folder / "run", steps=64, overrides=SHORT)
    stranger = os.environ | {"COSIM_CACHE": str(folder / "cache")}
    refused = cli("run", "iot-field", "--policy", folder / "run", env=stranger)
    assert refused.returncode
    assert "--allow-code" in refused.stderr


def test_a_network_of_ones_own_learns(folder):
    class Eastward(cosim.Mission):
        objectives = ["east"]

        def step(self, world):
            return {"east": world.uav_velocities_mps[..., 0] / world.scenario.uav.max_speed_mps}

    task = {"mission": Eastward, "duration_s": 5}
    overrides = task | {"agent.network": "my_learning:Network"}
    cosim.train("iot-field", "sac", folder / "run", steps=60_000, overrides=overrides)
    assert cosim.run("iot-field", folder / "run", overrides=task).mean["return"] > 3  # of 5


@pytest.mark.slow
def test_a_cluster_gets_the_module_and_the_run_folder(folder):
    cosim.train("iot-field", "my_learning:learn", folder / "run", steps=64, overrides=SHORT)
    (folder / "study.yaml").write_text(
        "scenario: iot-field\nset: {duration_s: 20}\nseeds: [0]\nsteps: 64\nepisodes: 2\n"
        "agents: {mine: {agent: 'my_learning:learn'}}\npolicies: [run, 'my_learning:north']\n"
    )
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        on_cluster = "--scheduler", cluster.scheduler_address
        cli_json("sweep", "study.yaml", "--allow-code", *on_cluster, cwd=folder)
    results = pl.read_csv(folder / "study-results" / "results.csv").filter(metric="energy_j")
    expected = cosim.run("iot-field", "my_learning:north", episodes=2, seed=10_000, overrides=SHORT)
    assert results["mean"].to_list() == pytest.approx([expected.mean["energy_j"]] * 3)

"""Whatever is spread over cores or processes gives what one core does, to the bit."""

import contextlib
import functools
import os
import signal
import threading
import time

import gymnasium as gym
import numpy as np
import polars as pl
import psutil
import pytest

import cosim
from cosim.engine import cores
from cosim.experiments.evaluation import running
from cosim.experiments.traces import recording
from cosim.support.jit import Span
from helpers import GUARDED_FLEET, PAPER, eventually, sumo_workers, wander

AMONG_BUILDINGS = PAPER | {"radio.channel": "buildings"}


def batch_rollout(envs, slots=60):
    envs.reset(seed=10)
    actions = wander(0, slots, np.prod(envs.action_space.shape))
    steps = [envs.step(action.reshape(envs.action_space.shape)) for action in actions]
    return np.array([np.c_[step[0], step[4]["vector_reward"]] for step in steps])


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(cores, "usable_cores", lambda: 3)
    monkeypatch.setattr(cores, "_WORTH_A_CORE_S", 1e-9)


@pytest.mark.parametrize("mission", ["aoi", "wireless-power"])
@pytest.mark.parametrize(
    "own",
    [AMONG_BUILDINGS, AMONG_BUILDINGS | {"models.reward": lambda _, x: 2 * x}, GUARDED_FLEET],
    ids=["paper", "own reward", "realistic"],
)
def test_threads_share_a_batch_and_end_with_it(request, monkeypatch, city_trace, mission, own):
    overrides = {"mission": mission, "uav.count": 3, "duration_s": 40} | own
    overrides |= {"radio.bands": "shared", "traffic.tracked": 20}
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = batch_rollout(
        gym.make_vec("cosim/UAV-v0", 50, scenario=city_trace, overrides=overrides)
    )
    request.getfixturevalue("three_cores")
    before = set(threading.enumerate())
    envs = gym.make_vec("cosim/UAV-v0", 50, scenario=city_trace, overrides=overrides)
    shared = batch_rollout(envs)
    helpers = set(threading.enumerate()) - before
    assert len(helpers) == 2
    assert (shared == alone).all()
    envs.close()
    assert eventually(lambda: not any(helper.is_alive() for helper in helpers))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_threads_of_its_own(three_cores):
    envs = gym.make_vec("cosim/UAV-v0", 6, scenario="iot-field")
    expected = batch_rollout(envs)
    if not (pid := os.fork()):
        signal.alarm(20)
        os._exit(0 if (batch_rollout(envs) == expected).all() else 1)
    assert os.waitpid(pid, 0)[1] == 0


def test_sumos_that_work_ahead_can_be_reset_and_killed_at_any_time(city_trace):
    expected = batch_rollout(gym.make_vec("cosim/UAV-v0", 2, scenario=city_trace))
    with contextlib.closing(gym.make_vec("cosim/UAV-v0", 2, scenario="city")) as envs:
        for slots in (1, 26, 60):
            assert (batch_rollout(envs, slots) == expected[:slots]).all()
        bridge = envs.simulation.nodes.traffic.bridges[1]
        psutil.Process(bridge.backend.child.process.pid).kill()
        with pytest.raises(cosim.SumoError, match="status -9"):
            [envs.step(np.zeros((2, 2))) for _ in range(200)]
        assert (batch_rollout(envs) == expected).all()


@pytest.mark.slow
def test_long_live_runs_and_recordings_spread_over_processes(monkeypatch, city_trace, tmp_path):
    for module in (running, recording):
        monkeypatch.setattr(module, "processes_worth_starting", lambda _, jobs: min(jobs, 2))
    most, earlier = [], set(sumo_workers())

    def count_children(_):
        most.append(len(set(sumo_workers()) - earlier))

    options = {"seed": 10, "episodes": 4, "progress": count_children}
    assert cosim.run("city", **options).episodes == cosim.run(city_trace).episodes
    assert (most[0], most[-1]) == (0, 2)
    spread = cosim.record("city", tmp_path / "t.parquet", **options)
    assert most[-1] == 2
    assert pl.read_parquet(spread).equals(pl.read_parquet(city_trace))


@pytest.mark.parametrize("failing_env", [0, 5])
@pytest.mark.parametrize("error", [IndexError, ZeroDivisionError])
def test_a_stages_error_reaches_the_caller_from_any_thread(three_cores, error, failing_env):
    visits = np.zeros(6, int)

    def visit(span, *, last_slot):
        visits[slice(*span)] += 1
        time.sleep(0.002)  # so that the helpers get their share
        if failing_env in range(*span) and visits[failing_env] > last_slot:
            raise error

    stages = cores.Stages(
        [functools.partial(visit, Span(0, 6), last_slot=8), functools.partial(dict)], 6
    )
    for _ in range(8):
        stages.run()
    assert visits.tolist() == [8] * 6
    with pytest.raises(error):
        stages.run()

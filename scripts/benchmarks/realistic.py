"""Steps with the realistic physics, in the open and among a real town's buildings."""

import functools
import os
import tempfile
from pathlib import Path

import gymnasium as gym

import cosim
from benchmarks.stepping import BATCH, cartpole, pilot_actions, replay_flights
from benchmarks.timing import rates, report, seconds_each

TWELVE_VEHICLES = {"traffic.tracked": 12}


def compare(name: str, scenario: str | Path, episodes: int, target: float, folder: Path) -> None:
    path = folder / f"{episodes}.parquet"
    trace = cosim.record(scenario, path, episodes=episodes, overrides=TWELVE_VEHICLES)
    envs = (
        gym.make("cosim/UAV-v0", scenario=trace),
        gym.make_vec("cosim/UAV-v0", BATCH, scenario=trace),
    )
    jobs = [functools.partial(replay_flights, env, pilot_actions(env, "pull")) for env in envs]
    one_s, batch_s, rival_s = seconds_each(
        *jobs, functools.partial(cartpole, gym.make("CartPole-v1"))
    )
    report(f"one step {name} / CartPole step", rates(one_s, rival_s), one_s / rival_s, at_most=4)
    report(f"{BATCH} {name}, rate / CartPole", rates(batch_s, rival_s), rival_s / batch_s, target)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare("without buildings", "highway", BATCH, 5, Path(folder))
        if data := os.environ.get("COSIM_TEST_DATA"):
            town = Path(data, "erlangen_old", "erlangen.sumo.cfg")
            compare("among Erlangen's buildings", town, 32, 2, Path(folder))

"""The coverage and offloading missions, beside the Age of Information on the same nodes."""

import functools
import tempfile
from pathlib import Path

import gymnasium as gym

import cosim
from benchmarks.stepping import BATCH, pilot_actions, replay_flights
from benchmarks.timing import rates, report, seconds_each

MISSIONS = "aoi", "coverage", "offloading"


def compare(name: str, count: int, scenario: str | Path, **overrides: object) -> None:
    jobs = []
    for mission in MISSIONS:
        settings = {"mission": mission, **overrides}
        envs = gym.make_vec("cosim/UAV-v0", count, scenario=scenario, overrides=settings)
        jobs.append(functools.partial(replay_flights, envs, pilot_actions(envs, "centroid")))
    aoi_s, *others_s = seconds_each(*jobs, rounds=3)
    for mission, own_s in zip(MISSIONS[1:], others_s, strict=True):
        report(f"{count} {name}: {mission} rate / aoi", rates(own_s, aoi_s), aoi_s / own_s, 0.5)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("city", "highway"):
            trace = cosim.record(name, Path(folder, f"{name}.parquet"), episodes=32)
            for count in (BATCH, 1):
                compare(name, count, trace)
    field = {"area_m": [0, 0, 3000, 3000], "devices.count": 1000, "uav.count": 8, "duration_s": 100}
    compare("field of 1,000 devices and 8 UAVs", 4, "iot-field", physics="realistic", **field)

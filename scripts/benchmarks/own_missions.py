"""A mission written in NumPy, beside the compiled ones on the same nodes."""

import functools
import runpy
import tempfile
from pathlib import Path

import gymnasium as gym

import cosim
from benchmarks.stepping import BATCH, pilot_actions, replay_flights
from benchmarks.timing import rates, report, seconds_each

ESCORT = Path(__file__).parents[2] / "examples" / "escort.py"


def main() -> None:
    escort = {"mission": runpy.run_path(str(ESCORT))["Escort"]}
    with tempfile.TemporaryDirectory() as folder:
        scenarios: dict[str, str | Path] = {"iot-field": "iot-field"}
        for name in ("z-road", "city"):
            scenarios[name] = cosim.record(name, Path(folder, f"{name}.parquet"), episodes=32)
        for name, scenario in scenarios.items():
            for count, target in ((BATCH, 0.5), (1, None)):
                jobs = []
                for overrides in (escort, {}):
                    envs = gym.make_vec(
                        "cosim/UAV-v0", count, scenario=scenario, overrides=overrides
                    )
                    jobs.append(
                        functools.partial(replay_flights, envs, pilot_actions(envs, "centroid"))
                    )
                own_s, built_in_s = seconds_each(*jobs, rounds=5)
                what = f"{count} {name}: escort rate / built-in mission"
                report(what, rates(own_s, built_in_s), built_in_s / own_s, target)

"""Memory and file handles over 10,000 resets, those of child processes included."""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

import gymnasium as gym
import psutil

import cosim
from benchmarks.timing import report

RESETS, SETTLING_RESETS = 10_000, 500


def footprint() -> tuple[float, int]:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    # What is allocated: the resident size also shrinks when the system pages things out.
    memory_mb = sum(process.memory_info().data for process in processes) / 1e6
    return memory_mb, sum(process.num_fds() for process in processes)


def endure(name: str, envs: int, **settings: Any) -> None:
    with contextlib.closing(gym.make_vec("cosim/UAV-v0", envs, **settings)) as env:
        readings = []
        for resets in (SETTLING_RESETS, RESETS):
            for seed in range(resets):
                env.reset(seed=seed)
                env.step(env.action_space.sample())
            readings.append(footprint())
    (first_mb, first_handles), (last_mb, last_handles) = readings
    detail = f"{last_mb:.1f} and {first_mb:.1f} MB; {last_handles} and {first_handles} handles"
    report(
        f"memory after {RESETS:,} resets / before: {name}", detail, last_mb / first_mb, at_most=1.02
    )


def main() -> None:
    endure("live", 1, scenario="z-road")
    endure("two live", 2, scenario="z-road")
    endure("field", 1, scenario="iot-field")
    with tempfile.TemporaryDirectory() as folder:
        endure("replay", 1, scenario=cosim.record("z-road", Path(folder, "z.parquet"), episodes=8))

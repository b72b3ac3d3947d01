"""Two cores against one."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym

import cosim
from benchmarks.startup import COSIM, run
from benchmarks.stepping import FIELD, pilot_actions, replay_flights
from benchmarks.timing import rates, report, seconds_each, times

SWEEP = "{scenario: iot-field, agents: [sac, dw-moddpg], seeds: [0, 1, 2], steps: 500000}"
CORES = sorted(os.sched_getaffinity(0))


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Threads and children that start within this stay on those cores."""
    os.sched_setaffinity(0, CORES[:count])
    yield
    os.sched_setaffinity(0, CORES)


def flying(cores: int, envs: int | None, policy: str, **settings: Any) -> Callable[[], int]:
    with on_cores(cores):
        env: Any = (
            gym.make_vec("cosim/UAV-v0", envs, **settings)
            if envs
            else gym.make("cosim/UAV-v0", **settings)
        )
        actions = pilot_actions(env, policy)

    def job() -> int:
        with on_cores(cores):
            return replay_flights(env, actions)

    return job


def stepping(trace: Path) -> None:
    cases: list[tuple[str, str, list[int], dict[str, Any]]] = [
        ("live z-road", "stalest", [2, 8], {"scenario": "z-road"}),
        ("live city", "stalest", [2], {"scenario": "city"}),
        ("replayed z-road", "stalest", [1024, 4096], {"scenario": "z-road", "trace": trace}),
        ("iot-field", "max-speed", [1024, 4096], FIELD),
    ]
    for name, policy, sizes, settings in cases:
        for envs in sizes:
            # The best that one core can do live is a single environment, without any child.
            alone = None if name.startswith("live") else envs
            two_s, one_s = seconds_each(
                flying(2, envs, policy, **settings), flying(1, alone, policy, **settings)
            )
            report(f"{envs} {name} on two cores / one", rates(two_s, one_s), one_s / two_s, 1.6)


def command(name: str, *words: str, at_least: float | None = None) -> None:
    def job(cores: int) -> int:
        with on_cores(cores), tempfile.TemporaryDirectory() as folder:
            Path(folder, "sweep.yaml").write_text(SWEEP)
            return run(COSIM, name, *(word.format(folder) for word in words))

    two_s, one_s = seconds_each(lambda: job(2), lambda: job(1), rounds=1, warm_up=False)
    report(f"cosim {name} on two cores / one", times(two_s, one_s), one_s / two_s, at_least)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        stepping(cosim.record("z-road", Path(folder, "z.parquet"), episodes=256))
    command("run", "city", "--episodes", "200")
    command("record", "city", "--episodes", "200", "--out", "{}/city.parquet")
    command("sweep", "{}/sweep.yaml", "--out", "{}/out", at_least=1.7)

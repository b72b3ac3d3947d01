"""Ten times the work through each interface, which should take about ten times as long at most."""

import functools
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium as gym

import cosim
from benchmarks.fleets import POLICIES, fleet_job
from benchmarks.startup import COSIM, run
from benchmarks.stepping import FIELD, pilot_actions, replay_flights
from benchmarks.timing import report, seconds_each, times
from benchmarks.traces import forget_imports

Job = Callable[[], object]
DAY_S = 86_400


def tenfold(what: str, size: int, make_job: Callable[[int], Job], rounds: int = 1) -> None:
    jobs = [functools.partial(_once, make_job(each)) for each in (size, size // 10)]
    large_s, small_s = seconds_each(*jobs, rounds=rounds, warm_up=rounds > 1)
    report(f"{what.format(size)} / a tenth", times(large_s, small_s), large_s / small_s, at_most=12)


def _once(job: Job) -> int:
    job()
    return 1


def command(*words: object) -> Callable[[int], Job]:
    """In the words, {} stands for the size."""
    return lambda size: lambda: run(COSIM, *(str(word).format(size) for word in words))


def devices(folder: Path, mission: str) -> None:
    settings = {"mission": mission}
    for interface in ("single", "vector", "PettingZoo"):
        job = functools.partial(fleet_job, interface, 1, settings=settings)
        tenfold(f"{mission}, {{:,}} devices, {interface}", 10_000, job, rounds=2)

    def through_the_api(count: int) -> Job:
        overrides = settings | {"devices.count": count}
        return lambda: cosim.run("iot-field", episodes=20, overrides=overrides)

    tenfold(f"{mission}, {{:,}} devices, cosim.run", 10_000, through_the_api, rounds=2)
    field = [
        "iot-field",
        "--episodes",
        1,
        "--set",
        f"mission={mission}",
        "--set",
        "devices.count={}",
    ]
    flight = folder / f"{mission}-{{}}"
    tenfold(
        f"{mission}, {{:,}} devices, run --out", 10_000, command("run", *field, "--out", flight)
    )
    tenfold(f"{mission}, {{:,}} devices, view", 10_000, command("view", flight))


def a_day(folder: Path) -> None:
    trace, table = folder / "{}.parquet", folder / "{}.csv"
    day = ["city", "--episodes", 1, "--set", "duration_s={}", "--set", "traffic.warmup_s=0"]
    for what, *words in [
        ("record", "record", *day, "--out", trace),
        ("run", "run", trace),
        ("run --out", "run", trace, "--out", folder / "flight-{}"),
        ("view", "view", folder / "flight-{}"),
        ("view as GIF", "view", folder / "flight-{}", "--out", folder / "{}.gif"),
        ("trace info", "trace", "info", trace),
        ("trace export", "trace", "export", trace, "--out", table),
        ("trace import", "trace", "import", table, "--out", folder / "imported-{}.parquet"),
    ]:
        tenfold(f"{{:,}} s of city, {what}", DAY_S, command(*words))


def batches(folder: Path) -> None:
    trace = cosim.record("z-road", folder / "z.parquet", episodes=256)
    cases: list[tuple[str, dict[str, Any]]] = [
        ("stalest", {"scenario": "z-road", "trace": trace}),
        ("max-speed", FIELD),
    ]
    for policy, settings in cases:

        def job(count: int, policy: str = policy, settings: dict[str, Any] = settings) -> Job:
            envs = gym.make_vec("cosim/UAV-v0", count, **settings)
            return functools.partial(replay_flights, envs, pilot_actions(envs, policy))

        tenfold(f"{{:,}} environments of {settings['scenario']}", 4096, job, rounds=2)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for mission in POLICIES:
            devices(folder, mission)
        forget_imports()
        a_day(folder)
        batches(folder)

"""A generated grid with 5,000 vehicles at once, beside bare libsumo on the same traffic."""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import gymnasium as gym

import cosim
from benchmarks.timing import report, times
from cosim.mobility.sumo.bridge import episode_start
from cosim.mobility.sumo.install import import_libsumo, run_tool
from cosim.mobility.sumo.preparation import load_config

SLOTS, SLOTS_PER_TURN = 300, 20
BLOCK_M = 200


def make_city(folder: Path, junctions: int, density_per_km: float) -> dict[str, Any]:
    network = folder / f"grid-{junctions}.net.xml"
    shape = ["--grid", "--grid.number", str(junctions), "--grid.length", str(BLOCK_M)]
    run_tool("netgenerate", [*shape, "--default.lanenumber", "2", "-o", str(network)], network)
    side_m = junctions * BLOCK_M
    traffic = {"network": network, "density_per_km": density_per_km, "begin_s": 0, "warmup_s": 500}
    return {
        "traffic": traffic,
        "area_m": [-BLOCK_M, -BLOCK_M, side_m, side_m],
        "uav.start_m": [side_m / 2, side_m / 2],
        "duration_s": SLOTS,
    }


def start_bare(city: dict[str, Any]) -> None:
    scenario, libsumo = cosim.load_scenario(city), import_libsumo()
    config, start = load_config(scenario), episode_start(scenario, 0)
    with config.scratch_folder() as scratch:
        libsumo.load([*config.arguments(scratch), "--seed", str(start.sumo_seed)])
    libsumo.simulationStep(start.warmup_s)


def step_bare(reads_all: bool) -> tuple[float, int]:
    libsumo, started_s = import_libsumo(), time.perf_counter()
    for _ in range(SLOTS_PER_TURN):
        libsumo.simulationStep()
        if reads_all:
            list(map(libsumo.vehicle.getPosition, libsumo.vehicle.getIDList()))
    return time.perf_counter() - started_s, libsumo.vehicle.getIDCount()


def beside_bare(city: dict[str, Any], tracked: int | str) -> None:
    """The bare loop has a process of its own, so that the two can take short turns.

    With all vehicles tracked, it reads every position too. Warm-ups are left out.
    """
    with (
        gym.make("cosim/UAV-v0", scenario=city, overrides={"traffic.tracked": tracked}) as env,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as bare,
    ):
        policy, (observation, _) = cosim.make_policy("stalest", env), env.reset(seed=0)
        bare.submit(start_bare, city).result()
        ours_s = bare_s = 0.0
        for _ in range(SLOTS // SLOTS_PER_TURN):
            started_s = time.perf_counter()
            for _ in range(SLOTS_PER_TURN):
                observation = env.step(policy(observation))[0]
            ours_s += (time.perf_counter() - started_s) / SLOTS
            turn_s, vehicles = bare.submit(step_bare, tracked == "all").result()
            bare_s += turn_s / SLOTS
    what = f"{vehicles:,} vehicles, {tracked} tracked: rate / bare libsumo"
    report(what, times(ours_s, bare_s), bare_s / ours_s, 0.8 if tracked == 20 else None)


def first_run(city: dict[str, Any], folder: Path) -> None:
    """Whole commands, with the area and the times left open, so that the first must survey."""
    config = load_config(cosim.load_scenario(city))
    routes = config.files["route-files"][0].copy(folder / "first.rou.xml")
    with routes.open("a", encoding="utf-8") as file:
        file.write(f"<!-- {folder} -->")  # which makes it new to the cache
    command = [sys.executable, "-m", "cosim.cli", "run", str(config.network), "--episodes", "1"]
    for setting in (f"traffic.routes={routes}", "traffic.tracked=all", "duration_s=100"):
        command += ["--set", setting]
    seconds = []
    for _ in range(2):
        started_s = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - started_s)
    report(
        "a first run's time / a later one's", times(*seconds), seconds[0] / seconds[1], at_most=1.3
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for city in (make_city(Path(folder), 8, 8), make_city(Path(folder), 24, 10.5)):
            beside_bare(city, 20)
            beside_bare(city, "all")
        first_run(city, Path(folder))

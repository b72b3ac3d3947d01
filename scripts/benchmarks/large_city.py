"""A generated grid with 5,000 vehicles at once, beside bare libsumo on the same traffic."""

import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium as gym

import cosim
from benchmarks.timing import report, times
from cosim.mobility.sumo.bridge import episode_start
from cosim.mobility.sumo.install import import_libsumo, run_tool
from cosim.mobility.sumo.preparation import load_config

SLOTS = 300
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


def beside_bare(city: dict[str, Any], tracked: int | str) -> tuple[float, float, int]:
    """Our seconds for a slot, bare libsumo's, and the vehicles at the end. Warm-ups are left out.

    With all vehicles tracked, the bare loop reads every position too.
    """
    with gym.make("cosim/UAV-v0", scenario=city, overrides={"traffic.tracked": tracked}) as env:
        policy, (observation, _) = cosim.make_policy("stalest", env), env.reset(seed=0)
        started_s = time.perf_counter()
        for _ in range(SLOTS):
            observation = env.step(policy(observation))[0]
        ours_s = time.perf_counter() - started_s

    scenario, libsumo = cosim.load_scenario(city), import_libsumo()
    config, start = load_config(scenario), episode_start(scenario, 0)
    with config.scratch_folder() as scratch:
        libsumo.load([*config.arguments(scratch), "--seed", str(start.sumo_seed)])
        libsumo.simulationStep(start.warmup_s)
        started_s = time.perf_counter()
        for _ in range(SLOTS):
            libsumo.simulationStep()
            if tracked == "all":
                list(map(libsumo.vehicle.getPosition, libsumo.vehicle.getIDList()))
        bare_s, vehicles = time.perf_counter() - started_s, libsumo.vehicle.getIDCount()
        libsumo.close()
    return ours_s / SLOTS, bare_s / SLOTS, vehicles


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for city in (make_city(Path(folder), 8, 13), make_city(Path(folder), 24, 13)):
            tracked: int | str
            for tracked in (20, "all"):
                rounds = [beside_bare(city, tracked) for _ in range(3)]
                ours_s, bare_s, vehicles = (sorted(each)[1] for each in zip(*rounds, strict=True))
                what = f"{vehicles:,} vehicles, {tracked} tracked: rate / bare libsumo"
                report(what, times(ours_s, bare_s), bare_s / ours_s, 0.8 if tracked == 20 else None)

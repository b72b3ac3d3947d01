"""The cost of a link in small and large fleets, and line of sight beside shapely."""

import functools
import os
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

import cosim
from benchmarks import sight_oracle
from benchmarks.stepping import WITH_TRIGGER, pilot_actions, replay_flights
from benchmarks.timing import report, seconds_each
from cosim.formats.buildings import read_polygons
from cosim.scenario.loading import BUILTIN_FOLDER

POLICIES = {"aoi": "stalest", "wireless-power": "max-speed"}
LINKS = 100_000


def fleet_job(interface: str, uavs: int, nodes: int, settings: dict[str, Any]) -> Any:
    """The field grows with the nodes. The job counts links."""
    side_m = 40 * nodes**0.5
    overrides = settings | {
        "area_m": [0, 0, side_m, side_m],
        "devices.count": nodes,
        "duration_s": 200,
        "uav": {"count": uavs, "start_area_m": [0, 0, side_m, side_m]},
    }
    overrides |= WITH_TRIGGER if settings["mission"] == "wireless-power" else {}
    arguments: dict[str, Any] = {"scenario": "iot-field", "overrides": overrides}
    env: Any = gym.make("cosim/UAV-v0", **arguments)
    if interface == "vector":
        env = gym.make_vec("cosim/UAV-v0", 32, **arguments)
    actions = pilot_actions(env, POLICIES[settings["mission"]])
    if interface == "PettingZoo":
        env = cosim.parallel_env(**arguments)
        actions = [
            dict(zip(env.possible_agents, a.reshape(uavs, -1), strict=True)) for a in actions
        ]
    return lambda: replay_flights(env, actions) * uavs * nodes


def per_link() -> None:
    cases = [("single", "separate"), ("single", "shared"), ("PettingZoo", "separate")]
    for mission in POLICIES:
        for interface, bands in [*cases, ("vector", "separate")]:
            settings = {"mission": mission, "radio.bands": bands}
            large_s, small_s = seconds_each(
                fleet_job(interface, 16, 1000, settings),
                fleet_job(interface, 2, 100, settings),
                rounds=3,
            )
            what = f"link of 16x1000 / 2x100: {mission}, {interface}, {bands}"
            detail = f"{large_s * 1e9:.1f} and {small_s * 1e9:.1f} ns"
            report(what, detail, large_s / small_s, at_most=1)


def line_of_sight(path: Path) -> None:
    buildings = read_polygons(path, ["building"]).in_metres
    links = sight_oracle.random_links(buildings, LINKS, seed=0)
    judges = sight_oracle.blocked_by_cosim(buildings), sight_oracle.blocked_by_shapely(buildings)

    def job(judge: sight_oracle.Judge) -> int:
        return len(judge(*links))

    ours_s, theirs_s = seconds_each(*(functools.partial(job, judge) for judge in judges))
    ours, theirs = (judge(*links) for judge in judges)
    detail = (
        f"{ours_s * 1e9:.0f} and {theirs_s * 1e9:,.0f} ns a link; {ours.mean():.0%} blocked, "
        f"{np.sum(ours != theirs)} of {LINKS:,} differ"
    )
    report(f"line of sight rate / shapely: {path.name}", detail, theirs_s / ours_s, at_least=50)


def main() -> None:
    per_link()
    line_of_sight(BUILTIN_FOLDER / "city" / "city.poly.xml")
    if data := os.environ.get("COSIM_TEST_DATA"):
        for path in Path(data).rglob("*.poly.xml"):
            line_of_sight(path)

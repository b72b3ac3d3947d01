"""Scripted policies and planners. They read the simulation's state, not the observation."""

from collections.abc import Callable
from typing import NamedTuple

from cosim.baselines import lookahead, planner, simple
from cosim.baselines.steering import Policy
from cosim.engine.simulation import Simulation
from cosim.support.errors import InputError

__all__ = ["BASELINES", "DEFAULT_BASELINES", "Policy", "baseline_names", "find_baseline"]


class Baseline(NamedTuple):
    make: Callable[[Simulation], Policy]
    mission: str | None  # None for both
    summary: str


_POWER = "wireless-power"
BASELINES = {
    "random": Baseline(simple.random, None, "uniform random actions"),
    "hover": Baseline(simple.hover, None, "stays put until the autopilot takes over"),
    "straight": Baseline(simple.straight, None, "to the destination at the speed of least power"),
    "centroid": Baseline(simple.centroid, None, "to the centre of the nodes"),
    "stalest": Baseline(simple.stalest, "aoi", "to the node with the oldest data, else the centre"),
    "lookahead": Baseline(lookahead.Lookahead, "aoi", "plans with 48 s of future traffic in view"),
    "max-speed": Baseline(simple.max_speed, _POWER, "overhead each target at top speed"),
    "max-endurance": Baseline(simple.max_endurance, _POWER, "the same at the speed of least power"),
    "planner": Baseline(planner.planner, _POWER, "picks hover points that also charge neighbours"),
}
DEFAULT_BASELINES = {"aoi": "stalest", _POWER: "max-speed"}


def baseline_names(mission: str) -> list[str]:
    return [name for name, baseline in BASELINES.items() if baseline.mission in (None, mission)]


def find_baseline(name: str, mission: str) -> Baseline:
    if name not in baseline_names(mission):
        raise InputError(
            f"The policy '{name}' is for the {BASELINES[name].mission} mission. "
            f"For {mission}, choose from: {', '.join(baseline_names(mission))}."
        )
    return BASELINES[name]

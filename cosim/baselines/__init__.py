"""Scripted policies and planners. They read the simulation's state, not the observation."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cosim.baselines import chasing, simple
from cosim.baselines.steering import PACED, Policy
from cosim.missions.aoi import lookahead
from cosim.missions.wireless_power import planner
from cosim.scenario import Scenario
from cosim.support.errors import InputError, suggest

__all__ = ["BASELINES", "DEFAULT_BASELINES", "Policy", "baseline_names", "find_baseline"]

_SPEED_SHARES = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.35)
_OTHER_VALUES = {"lead_s": (0, 2, 5, 10, 20), "harvest_price": (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)}


class Baseline(NamedTuple):
    make: Callable[..., Policy]  # from a simulation and the parameters
    mission: str | None  # None for both
    summary: str
    defaults: dict[str, float] = {}  # of its parameters


_POWER = "wireless-power"
_CHASE = {"speed_mps": PACED, "lead_s": 0.0}
BASELINES = {
    "random": Baseline(simple.random, None, "uniform random actions"),
    "hover": Baseline(simple.hover, None, "stays put until the autopilot takes over"),
    "straight": Baseline(simple.straight, None, "to the destination", {"speed_mps": 0.0}),
    "centroid": Baseline(chasing.centroid, None, "to the centre of the nodes", _CHASE),
    "stalest": Baseline(chasing.stalest, "aoi", "to the node with the oldest data", _CHASE),
    "pull": Baseline(
        chasing.pull, "aoi", "to where stale and near nodes pull", _CHASE | {"lead_s": 5.0}
    ),
    "lookahead": Baseline(lookahead.Lookahead, "aoi", "plans with 48 s of future traffic in view"),
    "max-speed": Baseline(simple.max_speed, _POWER, "overhead each target at top speed"),
    "max-endurance": Baseline(simple.max_endurance, _POWER, "the same at the speed of least power"),
    "planner": Baseline(
        planner.planner,
        _POWER,
        "picks hover points that also charge neighbours",
        {"speed_mps": PACED, "harvest_price": 0.2},
    ),
}
DEFAULT_BASELINES = {"aoi": "stalest", _POWER: "max-speed"}


class Script(NamedTuple):
    """A baseline, with a value for each parameter, and other values to try for those not stated."""

    make: Callable[..., Policy]
    parameters: dict[str, float]
    candidates: dict[str, list[float]]


def baseline_names(mission: str) -> list[str]:
    return [name for name, baseline in BASELINES.items() if baseline.mission in (None, mission)]


def names_baseline(text: str) -> bool:
    """Whether this is a baseline's name, alone or as in stalest:speed_mps=20,lead_s=2."""
    name, colon, parameters = text.partition(":")
    return name in BASELINES and (not colon or "=" in parameters)


def find_baseline(text: str, scenario: Scenario) -> Script:
    name, _, assignments = text.partition(":")
    baseline, top_mps = BASELINES[name], scenario.uav.max_speed_mps
    if name not in (names := baseline_names(scenario.mission)):
        raise InputError(
            f"The policy '{name}' is for the {baseline.mission} mission. "
            f"For {scenario.mission}, choose from: {', '.join(names)}."
        )
    stated = dict(_parameter(text, each, baseline) for each in assignments.split(",") if each)
    if stated.get("speed_mps", 0) > top_mps:
        raise InputError(f"{text}: speed_mps is more than uav.max_speed_mps, {top_mps:g}.")
    parameters = baseline.defaults | stated
    if baseline.make is not simple.straight and scenario.uav.battery_j is None:
        parameters |= {"speed_mps": float(top_mps)} if parameters.get("speed_mps") == PACED else {}
    values = _OTHER_VALUES | {"speed_mps": [round(top_mps * share, 6) for share in _SPEED_SHARES]}
    candidates = {
        key: [default, *map(float, values[key])]
        for key, default in parameters.items()
        if key not in stated
    }
    return Script(baseline.make, parameters, candidates)


def _parameter(text: str, assignment: str, baseline: Baseline) -> tuple[str, float]:
    key, _, value = (part.strip() for part in assignment.partition("="))
    if key not in baseline.defaults:
        hint = suggest(key, baseline.defaults) if baseline.defaults else "It has none."
        raise InputError(f"{text}: there is no parameter '{key}'. {hint}")
    try:
        number = 0.0 if (key, value) == ("speed_mps", "auto") else float(value)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf or (key == "speed_mps" and not number and value != "auto"):
        least = "above 0, or auto" if key == "speed_mps" else "of 0 or more"
        raise InputError(f"{text}: {key} should be a number {least}.")
    return key, number


def spell_parameters(parameters: dict[str, float]) -> dict[str, float | str]:
    """As `find_baseline` reads them."""
    return {
        key: "auto" if (key, value) == ("speed_mps", PACED) else value
        for key, value in parameters.items()
    }

"""Scripted policies and planners. They read the simulation's state, not the observation."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from cosim.baselines import chasing, simple
from cosim.baselines.steering import PACED, Policy, as_policy, blank_actions
from cosim.engine.actions import continuous_forms
from cosim.engine.mission import Baseline
from cosim.engine.own_models import checked
from cosim.engine.simulation import Simulation
from cosim.scenario import Scenario
from cosim.support.errors import InputError, suggest

__all__ = ["Policy", "baselines_of", "find_baseline", "names_baseline", "spell_parameters"]

_SPEED_SHARES = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.35)
GENERAL_BASELINES = {
    "random": Baseline(simple.random, "uniform random actions", is_compiled=True),
    "hover": Baseline(simple.hover, "stays put until the autopilot takes over", is_compiled=True),
    "straight": Baseline(
        simple.straight, "to the destination", {"speed_mps": (PACED,)}, is_compiled=True
    ),
    "centroid": chasing.CENTROID,
}


class Script(NamedTuple):
    """A baseline that is ready to fly.

    Attributes:
        make: From a simulation and the parameters to a policy.
        parameters: A value for each parameter.
        candidates: The values to try for those that the user did not state.
        actions: The optional action terms that it needs.
    """

    make: Callable[..., Policy]
    parameters: dict[str, float]
    candidates: dict[str, list[float]]
    actions: tuple[str, ...]


def baselines_of(mission: Any) -> dict[str, Baseline]:
    """The scripts that can fly a subclass of `Mission`, by name."""
    own = mission.baselines.items()
    return GENERAL_BASELINES | {
        name: x if isinstance(x, Baseline) else Baseline(x) for name, x in own
    }


def names_baseline(text: str, mission: Any) -> bool:
    """Whether this is a baseline's name, alone or as in stalest:speed_mps=20,lead_s=2."""
    name, colon, parameters = text.partition(":")
    return name in baselines_of(mission) and (not colon or "=" in parameters)


def find_baseline(text: str, scenario: Scenario) -> Script:
    """Look up a baseline and parse its parameters. `names_baseline` must accept the text."""
    name, _, assignments = text.partition(":")
    baseline, top_mps = baselines_of(scenario.mission_type)[name], scenario.uav.max_speed_mps
    stated = dict(_parameter(text, each, baseline) for each in assignments.split(",") if each)
    if stated.get("speed_mps", 0) > top_mps:
        raise InputError(f"{text}: speed_mps is more than uav.max_speed_mps, {top_mps:g}.")
    values = {key: list(map(float, each)) for key, each in baseline.parameters.items()}
    if values.get("speed_mps") == [PACED]:
        values["speed_mps"] += [round(top_mps * share, 6) for share in _SPEED_SHARES]
        if baseline.act is not simple.straight and scenario.uav.battery_j is None:
            del values["speed_mps"][0]  # which is then the top speed
    return Script(
        baseline.act if baseline.is_compiled else functools.partial(_in_numpy, name, baseline),
        {key: each[0] for key, each in values.items()} | stated,
        {key: each for key, each in values.items() if key not in stated},
        tuple(baseline.actions),
    )


def _in_numpy(
    name: str, baseline: Baseline, simulation: Simulation, /, **parameters: float
) -> Policy:
    layout, actions = simulation.action_layout, blank_actions(simulation)
    in_use = {term.name: term for term in layout.terms} | {"velocity": layout.terms[0]}
    names = ["velocity", "climb", *(each.name for each in simulation.mission.actions)]

    def decide() -> None:
        result = baseline.act(simulation.view, **parameters)
        decided = result if isinstance(result, Mapping) else {"velocity": result}
        for key, values in decided.items():
            source = f"The baseline {name}, for '{key}',"
            if key not in names:
                raise InputError(f"{source} names no action term. {suggest(key, names)}")
            if term := in_use.get(key):
                own = actions[..., layout.slices[term.name]]
                if term.choices and key != "velocity":
                    choices = checked(source, values, own.shape[:2])
                    if not np.isin(choices, range(term.choices)).all():
                        raise InputError(f"{source} should choose from 0 to {term.choices - 1}.")
                    values = continuous_forms(term)[choices.astype(int)]
                shapes = [own.shape, *[own.shape[:2]] * (own.shape[2] == 1)]
                own[:] = np.reshape(checked(source, values, *shapes), own.shape)
                if np.abs(own).max() > 1.001:
                    hint = " It is a share of the top speed: use world.towards."
                    hint = hint if key == "velocity" else ""
                    raise InputError(f"{source} should stay within [-1, 1].{hint}")

    return as_policy(decide, actions)


def _parameter(text: str, assignment: str, baseline: Baseline) -> tuple[str, float]:
    key, _, value = (part.strip() for part in assignment.partition("="))
    if key not in baseline.parameters:
        hint = suggest(key, baseline.parameters) if baseline.parameters else "It has none."
        raise InputError(f"{text}: there is no parameter '{key}'. {hint}")
    try:
        number = 0.0 if (key, value) == ("speed_mps", "auto") else float(value)
    except ValueError:
        number = math.nan
    is_speed = key == "speed_mps" and value != "auto"
    if not math.isfinite(number) or (is_speed and number <= 0):
        least = " above 0, or auto" * is_speed
        raise InputError(f"{text}: {key} should be a number{least}.")
    return key, number


def spell_parameters(parameters: dict[str, float]) -> dict[str, float | str]:
    """Return the parameters as users write them, with "auto" for a paced speed."""
    return {
        key: "auto" if (key, value) == ("speed_mps", PACED) else value
        for key, value in parameters.items()
    }

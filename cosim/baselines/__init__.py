"""Scripted policies and planners. They read the simulation's state, not the observation."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from cosim.baselines import chasing, planning, simple
from cosim.baselines.futures import Extrapolation, TrueFuture
from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.actions import continuous_forms
from cosim.engine.flight.steering import PACED
from cosim.engine.mission import Baseline
from cosim.engine.own_models import checked
from cosim.engine.simulation import Simulation
from cosim.scenario import Scenario
from cosim.support.errors import InputError, suggest

__all__ = [
    "Policy",
    "baselines_in",
    "baselines_of",
    "find_baseline",
    "names_baseline",
    "spell_parameters",
]

_QUICK = 10  # the highest cost of a script that a planner may choose to follow
_SPEED_SHARES = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.35)
GENERAL_BASELINES = {
    "random": Baseline(simple.random, "uniform random actions", is_compiled=True),
    "hover": Baseline(simple.hover, "stays put until the autopilot takes over", is_compiled=True),
    "straight": Baseline(
        simple.straight, "to the destination", {"speed_mps": (PACED,)}, is_compiled=True
    ),
    "centroid": chasing.CENTROID,
}
# Each also has the parameter `follows`, the name of a script, and that script's own parameters.
PLANNERS = {
    "mpc": Baseline(
        Extrapolation,
        "improves on a script, in copies of the simulation with the nodes extrapolated",
        {"horizon_s": (40, 20, 80), "trust_s": (20, 5, 80)},
        cost=planning.COST,
    ),
    "lookahead": Baseline(
        TrueFuture,
        "the same with the true future",
        {"horizon_s": (80, 40, 20)},
        cost=planning.COST,
    ),
}
GENERAL_BASELINES |= PLANNERS


class Script(NamedTuple):
    """A baseline that is ready to fly.

    Attributes:
        make: From a simulation and the parameters to a policy.
        parameters: A value for each parameter.
        candidates: The values to try for those that the user did not state.
        actions: The optional action terms that it needs.
        cost: Of a slot, against a simple script's.
    """

    make: Callable[..., Policy]
    parameters: dict[str, Any]
    candidates: dict[str, list[Any]]
    actions: tuple[str, ...]
    cost: float


def baselines_of(mission: Any) -> dict[str, Baseline]:
    """The scripts that can fly a subclass of `Mission`, by name."""
    own = mission.baselines.items()
    return GENERAL_BASELINES | {
        name: x if isinstance(x, Baseline) else Baseline(x) for name, x in own
    }


def baselines_in(scenario: Scenario) -> dict[str, Baseline]:
    """Those of the mission's scripts that suit this scenario."""
    scripts = baselines_of(scenario.mission_type).items()
    return {name: x for name, x in scripts if x.suits(scenario)}


def names_baseline(text: str, mission: Any) -> bool:
    """Whether this is a baseline's name, alone or as in stalest:speed_mps=20,lead_s=2."""
    name, colon, parameters = text.partition(":")
    return name in baselines_of(mission) and (not colon or "=" in parameters)


def find_baseline(text: str, scenario: Scenario) -> Script:
    """Look up a baseline and parse its parameters. `names_baseline` must accept the text."""
    name, _, assignments = text.partition(":")
    baseline = baselines_of(scenario.mission_type)[name]
    if name not in baselines_in(scenario):
        raise InputError(f"{name} needs {baseline.needs}.")
    pairs = (each.partition("=") for each in assignments.split(",") if each)
    texts = {key.strip(): value.strip() for key, _, value in pairs}
    if baseline is not PLANNERS.get(name):
        return _script(name, baseline, texts, scenario)

    scripts = {key: x for key, x in baselines_in(scenario).items() if x is not PLANNERS.get(key)}
    default = scenario.mission_type.script_to_follow(scenario)
    follows = texts.get("follows", default if default in scripts else "centroid")
    if follows not in scripts:
        raise InputError(f"{name} can follow no script '{follows}'. {suggest(follows, scripts)}")
    known = ["follows", *baseline.parameters, *scripts[follows].parameters]
    for key in texts.keys() - known:
        raise InputError(f"{name}: there is no parameter '{key}'. {suggest(key, known)}")
    its_texts = {key: texts[key] for key in texts.keys() - {"follows", *baseline.parameters}}
    script = _script(follows, scripts[follows], its_texts, scenario)
    own_texts = {key: texts[key] for key in texts.keys() & baseline.parameters.keys()}
    own = _script(name, baseline, own_texts, scenario)
    quick = [key for key, each in scripts.items() if each.cost <= _QUICK and key != "random"]
    return Script(
        functools.partial(_planner, baseline.act, list(own.parameters), script.make),
        {**own.parameters, "follows": follows, **script.parameters},
        own.candidates | {"follows": [follows] if "follows" in texts or its_texts else quick},
        script.actions,
        own.cost * script.cost,
    )


def _planner(
    make_future: Callable[..., Any],
    own_keys: list[str],
    make_script: Callable[..., Policy],
    simulation: Simulation,
    /,
    follows: str,
    **parameters: float,
) -> Policy:
    own = {key: parameters.pop(key) for key in own_keys}
    horizon_s, script = own.pop("horizon_s"), functools.partial(make_script, **parameters)
    return planning.Planner(simulation, make_future(simulation, **own), script, horizon_s)


def _script(name: str, baseline: Baseline, texts: Mapping[str, str], scenario: Scenario) -> Script:
    stated = {key: _parameter(name, key, value, baseline) for key, value in texts.items()}
    top_mps = scenario.uav.max_speed_mps
    if stated.get("speed_mps", 0) > top_mps:
        raise InputError(f"{name}: speed_mps is more than uav.max_speed_mps, {top_mps:g}.")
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
        baseline.cost,
    )


def _in_numpy(
    name: str, baseline: Baseline, simulation: Simulation, /, **parameters: float
) -> Policy:
    layout, actions = simulation.action_layout, simulation.blank_actions()
    in_use = {term.name: term for term in layout.terms} | {"velocity": layout.terms[0]}
    names = ["velocity", "climb", "land", *(each.name for each in simulation.mission.actions)]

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


def _parameter(name: str, key: str, value: str, baseline: Baseline) -> float:
    if key not in baseline.parameters:
        hint = suggest(key, baseline.parameters) if baseline.parameters else "It has none."
        raise InputError(f"{name}: there is no parameter '{key}'. {hint}")
    try:
        number = 0.0 if (key, value) == ("speed_mps", "auto") else float(value)
    except ValueError:
        number = math.nan
    is_speed = key == "speed_mps" and value != "auto"
    if not math.isfinite(number) or (is_speed and number <= 0):
        least = " above 0, or auto" * is_speed
        raise InputError(f"{name}: {key} should be a number{least}.")
    return number


def spell_parameters(parameters: dict[str, Any]) -> dict[str, float | str]:
    """Return the parameters as users write them, with "auto" for a paced speed."""
    return {
        key: "auto" if (key, value) == ("speed_mps", PACED) else value
        for key, value in parameters.items()
    }

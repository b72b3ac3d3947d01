"""An agent's settings: its preset, what suits the task, and the user's own."""

import math
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from cosim.scenario import Scenario, load_scenario
from cosim.scenario.messages import explain
from cosim.support.errors import InputError, suggest
from cosim_agents.agent import Settings
from cosim_agents.catalogue import AGENTS, PRESETS, make_settings

PREFIX = "agent."
_LIVE_ENVS = 2
# Nodes all over a map are a long flight apart, so the reward for going there comes late.
_FOR_SCATTERED_NODES = {"discount": 0.98, "return_steps": 8, "target_entropy": -1}
# This mission is learnt sooner, and every slot of it costs energy, which the knee should leave be.
_FOR_WIRELESS_POWER = {"steps": 4_000_000, "penalty_knee": 3}
# A hover pays within a few slots, and a far horizon mostly adds noise to DDPG's critic.
_WIRELESS_POWER_DISCOUNTS = {"ddpg": 0.87, "moddpg": 0.87, "dw-moddpg": 0.75}


def _suited(agent: str, scenario: Scenario) -> dict[str, Any]:
    if scenario.mission == "wireless-power":
        discount = _WIRELESS_POWER_DISCOUNTS.get(agent)
        return _FOR_WIRELESS_POWER | ({"discount": discount} if discount else {})
    if scenario.uav.count > 1:
        return {}  # each UAV's own nodes are near it
    if scenario.traffic and not scenario.traffic.refill and not scenario.devices:
        return {}  # one group of vehicles, as on the Z-road
    known = AGENTS[agent].settings_type.model_fields
    return {key: value for key, value in _FOR_SCATTERED_NODES.items() if key in known}


def choose_hyperparameters(
    agent: str, preset: str, scenario: Scenario, live: bool, changes: Mapping[str, Any]
) -> Settings:
    for kind, name, names in [("agent", agent, AGENTS), ("preset", preset, PRESETS)]:
        if name not in names:
            raise InputError(f"There is no {kind} '{name}'. {suggest(name, names)}")
    chosen: dict[str, Any] = {}
    if preset == "default":
        fleets = math.ceil(Settings().envs / scenario.uav.count)  # each UAV gives a transition
        chosen = _suited(agent, scenario) | {"envs": _LIVE_ENVS if live else fleets}
    chosen |= {key.removeprefix(PREFIX): changes[key] for key in changes if key.startswith(PREFIX)}
    try:
        return make_settings(agent, preset, **chosen)
    except ValidationError as error:
        raise explain(error, AGENTS[agent].settings_type, {"": f"{agent} agent"}) from None


def as_preset_sees(scenario: Scenario, preset: str) -> Scenario:
    """The paper preset brings the paper's state and reward, unless others are stated."""
    unstated = [key for key in ("observation", "reward") if key not in scenario.given]
    return (
        load_scenario(scenario, dict.fromkeys(unstated, "paper")) if preset == "paper" else scenario
    )

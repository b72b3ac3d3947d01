"""An agent's settings: its preset, what suits the task, and the user's own."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from cosim.scenario import Scenario
from cosim.scenario.messages import explain
from cosim.support.errors import InputError, suggest
from cosim_agents.agent import Settings
from cosim_agents.catalogue import AGENTS, PRESETS, make_settings

PREFIX = "agent."
_LIVE_ENVS = 2
# This mission is learnt sooner, and every slot of it costs energy, which the knee should leave be.
_FOR_WIRELESS_POWER = {"steps": 4_000_000, "penalty_knee": 3}
# A hover pays within a few slots, and a far horizon mostly adds noise to DDPG's critic.
_WIRELESS_POWER_DISCOUNTS = {"ddpg": 0.87, "moddpg": 0.87, "dw-moddpg": 0.75}


def choose_hyperparameters(
    agent: str, preset: str, scenario: Scenario, live: bool, changes: Mapping[str, Any]
) -> Settings:
    for kind, name, names in [("agent", agent, AGENTS), ("preset", preset, PRESETS)]:
        if name not in names:
            raise InputError(f"There is no {kind} '{name}'. {suggest(name, names)}")
    chosen: dict[str, Any] = {}
    if preset == "default" and live:
        chosen["envs"] = _LIVE_ENVS
    if preset == "default" and scenario.mission == "wireless-power":
        chosen |= _FOR_WIRELESS_POWER
        if agent in _WIRELESS_POWER_DISCOUNTS:
            chosen["discount"] = _WIRELESS_POWER_DISCOUNTS[agent]
    chosen |= {key.removeprefix(PREFIX): changes[key] for key in changes if key.startswith(PREFIX)}
    try:
        return make_settings(agent, preset, **chosen)
    except ValidationError as error:
        raise explain(error, AGENTS[agent].settings_type, {"": f"{agent} agent"}) from None

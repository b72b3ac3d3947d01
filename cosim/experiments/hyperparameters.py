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
# A hover pays within a few slots, so a far horizon only adds noise. But where the objectives are
# not weighted down, the auxiliary term is too weak to make haste pay within a near one.
_FOR_ITS_WEIGHTED_OBJECTIVES = {"discount": 0.75}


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
        chosen |= _FOR_ITS_WEIGHTED_OBJECTIVES if AGENTS[agent].is_multi_objective else {}
    chosen |= {key.removeprefix(PREFIX): changes[key] for key in changes if key.startswith(PREFIX)}
    try:
        return make_settings(agent, preset, **chosen)
    except ValidationError as error:
        raise explain(error, AGENTS[agent].settings_type, {"": f"{agent} agent"}) from None

"""An agent's settings: its preset, what suits the task, and the user's own."""

import math
from collections.abc import Mapping
from typing import Any

from gymnasium.spaces import Box, Discrete
from pydantic import ValidationError

from cosim.engine.actions import choose_terms
from cosim.scenario import Scenario, load_scenario
from cosim.scenario.messages import explain
from cosim.support.code import code_name, load_code
from cosim.support.errors import InputError, suggest
from cosim_agents.catalogue import AGENTS, PRESETS, make_settings
from cosim_agents.settings import Settings

PREFIX = "agent."
_LIVE_ENVS = 2


def choose_hyperparameters(
    agent: str,
    preset: str,
    scenario: Scenario,
    live: bool,
    changes: Mapping[str, Any],
    fine_tunes: bool = False,
) -> Settings:
    """Return an agent's hyperparameters: its preset with the user's agent.* changes.

    The default preset is first adapted to the mission, the fleet's size and live traffic.
    """
    for kind, name, names in [("agent", agent, AGENTS), ("preset", preset, PRESETS)]:
        if name not in names:
            raise InputError(f"There is no {kind} '{name}'. {suggest(name, names)}")
    if preset == "paper" and not AGENTS[agent].paper_preset:
        raise InputError(f"{agent} is in neither paper, so it has only the default preset.")
    if Box not in AGENTS[agent].action_spaces and not takes_choices(agent, scenario):
        raise InputError(
            f"{agent} needs discrete actions, such as with --set action=compass. "
            f"These terms are continuous: {', '.join(_continuous(scenario))}."
        )
    chosen: dict[str, Any] = {}
    if preset == "default":
        known = AGENTS[agent].settings_type.model_fields
        usual = known["envs"].default
        fleets = math.ceil(usual / scenario.uav.count)  # each UAV gives a transition
        suited = scenario.mission_type.hyperparameters(scenario, agent)
        chosen = {key: value for key, value in suited.items() if key in known}
        chosen |= {"envs": _LIVE_ENVS if live else fleets}
    chosen |= AGENTS[agent].fine_tuning_preset if fine_tunes else {}
    chosen |= {key.removeprefix(PREFIX): changes[key] for key in changes if key.startswith(PREFIX)}
    if network := chosen.get("network"):
        chosen["network"] = code_name(network)
        load_code(chosen["network"])  # by its name, as a checkpoint will
    try:
        return make_settings(agent, preset, **chosen)
    except ValidationError as error:
        raise explain(error, AGENTS[agent].settings_type, {"": f"{agent} agent"}) from None


def takes_choices(agent: str, scenario: Scenario) -> bool:
    """Whether this agent would be given a discrete action, and not its continuous form."""
    return Discrete in AGENTS[agent].action_spaces and not _continuous(scenario)


def _continuous(scenario: Scenario) -> list[str]:
    terms = choose_terms(scenario.action_names, scenario.mission_type.actions)
    return [term.name for term in terms if not term.choices]


def as_agent_sees(scenario: Scenario, agent: object, preset: str) -> Scenario:
    """Apply the agent's own observation, or the paper's with its reward, unless others are set."""
    wanted = dict(scenario.mission_type.paper_settings) if preset == "paper" else {}
    if isinstance(agent, str) and agent in AGENTS and AGENTS[agent].observation:
        wanted["observation"] = AGENTS[agent].observation
    return load_scenario(
        scenario, {key: wanted[key] for key in wanted.keys() - scenario.given.keys()}
    )

"""The settings that a policy adapts to in training, and does not observe when it flies."""

import fnmatch
import json
from collections.abc import Mapping
from typing import Any

from cosim.scenario import Scenario
from cosim.scenario.nesting import flatten
from cosim.scenario.relevance import without_effect

_PATTERNS = (
    *("physics", "slot_s", "radio.*", "models.channel", "models.propulsion", "models.scheduler"),
    *("uav.altitude_m", "uav.max_*", "uav.grid_cell_m", "uav.rotor.*"),
)


def conditions_among(settings: Mapping[str, Any], mission: Any) -> dict[str, Any]:
    """Pick the slot, radio, aircraft and mission settings from a scenario's JSON, by dotted key."""
    flat = flatten(settings)
    sections = mission.section(), flat["radio.channel"].replace("-", "_")
    patterns = (*_PATTERNS, *(f"{section}.*" for section in sections))
    keys = (
        key
        for pattern in patterns
        for key in fnmatch.filter(flat, pattern)
        if key != "buildings.file"
    )
    return {key: flat[key] for key in keys if key not in mission.reward_settings}


def note_on_conditions(trained_in: Mapping[str, Any], scenario: Scenario) -> list[str]:
    """Return a warning if the scenario differs from the conditions of training, or else []."""
    now = conditions_among(scenario.as_json(), scenario.mission_type)
    changed = [key for key in now if key in trained_in and trained_in[key] != now[key]]
    changed = ["physics"] if "physics" in changed else changed  # and much else with it
    idle = without_effect(scenario, changed)
    changes = [
        f"{key} {json.dumps(trained_in[key])} (here {json.dumps(now[key])})"
        for key in changed
        if key not in idle
    ]
    return [f"The policy was trained with {', '.join(changes)}, and may fly badly."] * bool(changes)

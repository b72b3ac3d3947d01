"""The settings that a policy adapts to in training, and does not observe when it flies."""

import fnmatch
import json
from collections.abc import Mapping
from typing import Any

from cosim.scenario import Scenario
from cosim.scenario.loading import flatten
from cosim.scenario.relevance import without_effect

_PATTERNS = (
    *("slot_s", "radio.*", "models.channel", "models.propulsion", "models.scheduler"),
    *("uav.altitude_m", "uav.max_*_mps", "uav.grid_cell_m", "uav.rotor.*"),
    *("aoi.update_size_mbit", "aoi.share_bandwidth", "wireless_power.*"),
)


def conditions_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """From a scenario as JSON, by dotted key."""
    flat = flatten(settings)
    return {key: flat[key] for pattern in _PATTERNS for key in fnmatch.filter(flat, pattern)}


def note_on_conditions(trained_in: Mapping[str, Any], scenario: Scenario) -> list[str]:
    """One sentence if this scenario differs from those conditions, and else none."""
    now = conditions_among(scenario.model_dump(mode="json"))
    changed = [key for key in now if key in trained_in and trained_in[key] != now[key]]
    idle = without_effect(scenario, changed)
    changes = [
        f"{key} {json.dumps(trained_in[key])} (here {json.dumps(now[key])})"
        for key in changed
        if key not in idle
    ]
    return [f"The policy was trained with {', '.join(changes)}, and may fly badly."] * bool(changes)

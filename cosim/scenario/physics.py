"""The two bundles of defaults that the setting `physics` chooses between.

The settings' own defaults are those of `physics: realistic`.
"""

import math
from collections.abc import Mapping
from typing import Any

from cosim.scenario.model_settings import Radio

PAPER = {
    "uav.max_speed_mps": 30,
    "uav.max_acceleration_mps2": None,
    "uav.max_climb_mps": 5,
    "uav.max_descent_mps": None,
    "radio.channel": "free-space",
    "radio.channels": None,
    "radio.fading": "rician",
    "radio.rician_k": 10,
    "radio.bandwidth_hz": 4e6,
    "radio.max_bits_per_hz": None,
    "radio.uplink_power_dbm": 30,
    "radio.noise_dbm": -100,
    "buildings.block_flight": False,
}

# Format version 1 knew only the papers' physics, and none of these.
_SINCE_VERSION_2 = {
    *("physics", "no_fly", "wind_mps", "buildings.block_flight", "aoi.scheduler"),
    *("uav.max_acceleration_mps2", "uav.max_descent_mps", "uav.clearance_m", "uav.chargers"),
    *("uav.recharge_power_w", "radio.carrier_ghz", "radio.node_height_m", "radio.line_of_sight"),
    *("radio.shadowing", "radio.channels", "radio.max_bits_per_hz", "radio.noise_figure_db"),
    *("al_hourani.environment", "3gpp-umi", "3gpp-uma", "3gpp-rma", "al-hourani", "averaged"),
    *("coverage", "offloading"),
}


def is_paper(given: Mapping[str, Any]) -> bool:
    """Whether these settings choose `physics: paper`."""
    return given.get("physics") == "paper"


def names_buildings(given: Mapping[str, Any]) -> bool:
    """Whether these settings say which buildings there are, or how high."""
    section = given.get("buildings")
    return isinstance(section, Mapping) and bool(section.keys() - {"block_flight"})


def free_space_gain_db(flat: Mapping[str, Any]) -> float:
    """The gain at 1 m, -20 log(4π f / c), for the carrier among these dotted settings."""
    carrier_ghz = flat.get("radio.carrier_ghz")
    if not (isinstance(carrier_ghz, int | float) and 0 < carrier_ghz < 1000):  # checked later
        carrier_ghz = Radio().carrier_ghz
    return round(-20 * math.log10(40 * math.pi * carrier_ghz / 3), 4)


def version_of(flat: Mapping[str, Any]) -> int:
    """The format version of a file that states none: 1, unless these settings came later."""
    names = {*flat, *(str(flat.get(key)) for key in ("radio.channel", "radio.fading", "mission"))}
    return 2 if names & _SINCE_VERSION_2 else 1

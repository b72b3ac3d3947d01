"""What each mission brings, whatever the nodes are."""

from collections.abc import Mapping
from typing import Any

_UPDATE_MBIT_PER_S = 72
_AOI: dict[str, Any] = {
    "uav": {"altitude_m": 50, "max_speed_mps": 30},
    "radio": {
        "channel": "free-space",
        "fading": "rician",
        "bandwidth_hz": 4e6,
        "uplink_power_dbm": 30,
        "noise_dbm": -100,
        "path_loss_exponent": 2,
    },
}
_WIRELESS_POWER = {
    "uav": {"altitude_m": 10, "max_speed_mps": 20},
    "radio": {
        "channel": "probabilistic-los",
        "fading": "none",
        "bandwidth_hz": 1e6,
        "uplink_power_dbm": -20,
        "noise_dbm": -90,
        "path_loss_exponent": 2.3,
    },
}
# A vehicle crosses a 10 m radius within one slot, and leaves a hovering UAV behind.
_WIRELESS_POWER_ON_TRAFFIC = _WIRELESS_POWER | {
    "wireless_power": {"collection_radius_m": 40, "charging_radius_m": 60, "serve_in_flight": True}
}


def mission_defaults(given: Mapping[str, Any]) -> Mapping[str, Any]:
    if given.get("mission") != "wireless-power":
        # A fixed size would reach everybody in a long slot, and nobody in a short one.
        slot_s = given.get("slot_s")
        scale = slot_s if isinstance(slot_s, int | float) and slot_s > 0 else 1
        return _AOI | {"aoi": {"update_size_mbit": _UPDATE_MBIT_PER_S * scale}}
    return _WIRELESS_POWER_ON_TRAFFIC if given.get("traffic") else _WIRELESS_POWER


def implied_settings(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Whoever names buildings means them to block links, and a fleet needs to see its peers."""
    uav = given.get("uav")
    is_fleet = isinstance(uav, Mapping) and str(uav.get("count", 1)) not in ("1", "1.0")
    implied: dict[str, Any] = {"observation": "fleet"} if is_fleet else {}
    return implied | ({"radio": {"channel": "buildings"}} if given.get("buildings") else {})

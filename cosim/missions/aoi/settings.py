"""The settings of the Age of Information mission."""

from typing import Literal

from cosim.scenario.fields import NotNegative, Positive, Settings


class AoiSettings(Settings):
    """Settings of the Age of Information (AoI) mission."""

    update_size_mbit: Positive = 16
    """Size of an update. Default without radio.channels, when it must fit one slot: 72 × slot_s."""
    scheduler: Literal["max-weight", "whittle", "oldest-first", "round-robin", "best-link"] = (
        "max-weight"
    )
    """Which node gets a free channel. For your own rule, set models.scheduler."""
    share_bandwidth: bool = False
    """Without radio.channels: whether a UAV's nodes share the bandwidth, or each has all of it."""
    efficiency_price: NotNegative = 0.002
    """Reward weight of energy efficiency (data over UAV energy), per kbit/J."""
    age_price: NotNegative = 0.1
    """Penalty weight of the Age of Information, per second of age."""

"""The settings of the Age of Information mission."""

from cosim.scenario.fields import NotNegative, Positive, Settings


class AoiSettings(Settings):
    """Settings of the Age of Information (AoI) mission."""

    update_size_mbit: Positive = 72
    """Size of an update. It arrives if one slot's faded link carries it. Default: 72 × slot_s."""
    share_bandwidth: bool = False
    """If true, a UAV's nodes share the bandwidth equally. If false, each node has all of it."""
    efficiency_price: NotNegative = 0.002
    """Reward weight of energy efficiency (link capacity over UAV energy), per kbit/J."""
    age_price: NotNegative = 0.1
    """Penalty weight of the Age of Information, per second of age."""

"""The settings of the Age of Information mission."""

from cosim.scenario.fields import NotNegative, Positive, Settings


class AoiSettings(Settings):
    """The Age of Information mission."""

    update_size_mbit: Positive = 72
    """An update is delivered when one slot's faded capacity carries this. Default: 72 × slot_s."""
    share_bandwidth: bool = False
    """Whether the nodes split one band equally, or each has its own."""
    efficiency_price: NotNegative = 0.002
    """Reward per kbit/J."""
    age_price: NotNegative = 0.1
    """Penalty per second of age."""

"""What each metric of an episode is called, and which way is better."""

from typing import Literal, NamedTuple


class Metric(NamedTuple):
    label: str
    better: Literal["higher", "lower"]
    is_reward: bool = False  # its value depends on how the reward is set


METRICS = {
    "mean_aoi_s": Metric("Mean AoI (s)", "lower"),
    "peak_aoi_s": Metric("Peak AoI (s)", "lower"),
    "reward_per_vehicle": Metric("Reward per vehicle", "higher", is_reward=True),
    "efficiency_kbit_per_j": Metric("Link capacity per energy (kbit/J)", "higher"),
    "data_mbit": Metric("Data (Mbit)", "higher"),
    "delivered_mbit": Metric("Delivered data (Mbit)", "higher"),
    "sum_rate_mbps": Metric("Sum rate (Mbit/s)", "higher"),
    "harvested_uj": Metric("Harvested energy (µJ)", "higher"),
    "dropped_fraction": Metric("Share of packets dropped", "lower"),
    "hovers": Metric("Finished uploads", "higher"),
    "mean_charged_devices": Metric("Devices charged during an upload", "higher"),
    "energy_j": Metric("Energy (J)", "lower"),
    "mean_power_w": Metric("Mean power (W)", "lower"),
    "boundary_hits": Metric("Moves clipped at the area's edge", "lower"),
    "building_hits": Metric("Slots inside a building", "lower"),
    "separation_breaches": Metric("Breaches of separation", "lower"),
    "return": Metric("Return", "higher", is_reward=True),
}
HEADLINE_METRICS = (
    "mean_aoi_s",
    "reward_per_vehicle",
    "delivered_mbit",
    "harvested_uj",
    "mean_power_w",
)
# These count what the links could carry, as the AoI paper's reward does, and not what arrived.
_CAPACITIES = ("data_mbit", "efficiency_kbit_per_j")


def heading(metric: str, mission: str) -> str:
    """A metric's name in a table."""
    return f"{metric} (capacity)" if mission == "aoi" and metric in _CAPACITIES else metric

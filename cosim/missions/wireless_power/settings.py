"""The settings of the wireless-power mission."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cosim.scenario.fields import ArrivalRate, Decibels, NotNegative, Positive, Settings, Whole


class PowerSettings(Settings):
    """Settings of the data collection and wireless power transfer mission."""

    scheduler: Literal["priority", "route"] = "priority"
    """Next target: highest arrival rate × buffer fill (priority), or backlog per second (route)."""
    collection_radius_m: Positive = 10
    """Maximum horizontal distance at which a node can upload to the UAV."""
    trigger_radius_m: Positive | None = None
    """Horizontal distance to the target within which uploads start. Default: collection radius."""
    charging_radius_m: Positive = 30
    """Maximum horizontal distance at which the UAV charges a node."""
    serve_in_flight: bool = False
    """If true, the UAV keeps flying during an upload. If false, it hovers."""
    charging_power_dbm: Decibels = 40
    """The UAV's transmit power for wireless charging."""
    harvester_limit_uw: Positive = 9.079
    """Saturation (maximum) output power of a node's energy harvester."""
    harvester_steepness_per_w: Positive = 47_083
    """Steepness of the harvester's logistic curve of output power against input power."""
    harvester_turn_on_uw: NotNegative = 2.9
    """Input power at the midpoint (steepest point) of the harvester's logistic curve."""
    buffer_packets: Annotated[Whole, Field(ge=1, le=10**9)] = 5000
    """Capacity of a node's buffer."""
    buffer_mbit: Positive = 10
    """Data in a full buffer. One packet is buffer_mbit / buffer_packets."""
    start_packets: Whole = 499
    """Maximum initial backlog. Each buffer starts with a uniform draw from 0 to this number."""
    arrival_rates_pps: Annotated[tuple[ArrivalRate, ...], Field(min_length=1)] = (4, 8, 15, 20)
    """Poisson arrival rates, in packets per second. Each node draws one of them at random."""

    @model_validator(mode="after")
    def _start_fits(self) -> Self:
        if self.start_packets > self.buffer_packets:
            raise ValueError(f"start_packets ({self.start_packets}) exceeds buffer_packets")
        return self

"""The settings of the wireless-power mission."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cosim.scenario.fields import ArrivalRate, Decibels, NotNegative, Positive, Settings, Whole


class PowerSettings(Settings):
    """The data collection and wireless power mission."""

    scheduler: Literal["priority", "route"] = "priority"
    """The next target: the most urgent node, or the most backlog per second spent."""
    collection_radius_m: Positive = 10
    """Horizontal reach of an upload."""
    trigger_radius_m: Positive | None = None
    """An upload starts only this near to its target. Default: the collection radius."""
    charging_radius_m: Positive = 30
    """Horizontal reach of charging."""
    serve_in_flight: bool = False
    """Whether the UAV flies on during an upload, or hovers."""
    charging_power_dbm: Decibels = 40
    """The UAV's transmit power."""
    harvester_limit_uw: Positive = 9.079
    """The most that a harvester puts out."""
    harvester_steepness_per_w: Positive = 47_083
    """Steepness of the harvester's curve."""
    harvester_turn_on_uw: NotNegative = 2.9
    """Input power at the curve's steepest point."""
    buffer_packets: Annotated[Whole, Field(ge=1, le=10**9)] = 5000
    """Capacity of a node's buffer."""
    buffer_mbit: Positive = 10
    """The size of a full buffer."""
    start_packets: Whole = 499
    """A buffer starts with anything from no packets to this many."""
    arrival_rates_pps: Annotated[tuple[ArrivalRate, ...], Field(min_length=1)] = (4, 8, 15, 20)
    """Each node draws its mean packets per second from these."""

    @model_validator(mode="after")
    def _start_fits(self) -> Self:
        if self.start_packets > self.buffer_packets:
            raise ValueError(f"start_packets ({self.start_packets}) exceeds buffer_packets")
        return self

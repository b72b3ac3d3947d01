"""The settings of the aircraft, the radio and buildings."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from cosim.scenario.fields import (
    Area,
    Decibels,
    NotNegative,
    Number,
    Point,
    Positive,
    Settings,
    Whole,
    in_order,
    listed,
    none_if_empty,
    one_or_each,
)

MAX_UAVS = 1000

Points = Annotated[Point | tuple[Point, ...], one_or_each(Point, depth=1)]


class Rotor(Settings):
    """The rotary-wing power model."""

    blade_power_w: Positive = 79.86
    """Blade profile power in hover."""
    induced_power_w: Positive = 88.63
    """Induced power in hover."""
    tip_speed_mps: Positive = 120
    """Speed of the blade tips."""
    induced_speed_mps: Positive = 4.03
    """Mean induced velocity in hover."""
    drag_ratio: NotNegative = 0.6
    """Fuselage drag ratio."""
    air_density_kg_m3: Positive = 1.225
    """Air density."""
    solidity: Positive = 0.05
    """Rotor solidity: the fraction of the rotor disc that the blades cover."""
    disc_area_m2: Positive = 0.503
    """Rotor disc area."""


class Uav(Settings):
    """The aircraft and its flight plan."""

    count: Annotated[Whole, Field(ge=1, le=MAX_UAVS)] = 1
    """The number of UAVs."""
    altitude_m: Positive = 50
    """Flying height, or the height at the start with velocity-3d actions."""
    max_speed_mps: Annotated[Positive, Field(le=200)] = 20
    """Top horizontal speed over the ground."""
    max_acceleration_mps2: Annotated[Number, Field(ge=0.1, le=100)] | None = 3
    """The real velocity follows the wanted one at no more than this. null: at once."""
    start_m: Points | None = None
    """Start [x, y], or one for each UAV. Default: in start_area_m, else among the nodes."""
    start_area_m: Area | None = None
    """Without start_m, each UAV starts at a random point of [x_min, y_min, x_max, y_max]."""
    destination_m: Points | None = None
    """End point [x, y], or one for each UAV. An autopilot takes over to arrive in time."""
    battery_j: Annotated[float | tuple[float, ...], one_or_each(Positive, depth=0)] | None = None
    """The usable energy of each UAV: a number, or one for each. Default: no limit."""
    chargers: Annotated[Points | None, BeforeValidator(none_if_empty)] = None
    """Points [x, y] to which the autopilot flies in time, to land, recharge and take off again."""
    recharge_power_w: Positive = 500
    """The power at which a charger refills the battery."""
    clearance_m: Annotated[NotNegative, Field(le=1000)] = 3
    """Smallest distance from a no-fly zone, and from a building's walls and roof."""
    min_separation_m: NotNegative = 10
    """Smallest distance between two flying UAVs. With physics: paper, it is only penalised."""
    breach_penalty: NotNegative = 1
    """Reward that both UAVs lose in each slot in which they are closer than min_separation_m."""
    grid_cell_m: Positive = 10
    """Distance flown in one slot with compass actions."""
    altitude_range_m: Annotated[tuple[Positive, Positive], AfterValidator(in_order)] = (10, 120)
    """Lowest and highest flying height with velocity-3d actions."""
    max_climb_mps: Positive = 3
    """Top speed upward."""
    max_descent_mps: Positive | None = 1.5
    """Top speed downward. null: the same as upward."""
    weight_n: Positive = 20
    """Weight of the UAV. The energy to climb is this weight times the height gained."""
    rotor: Rotor = Rotor()

    def points(self, name: str) -> tuple[Point, ...]:
        """Return the points of start_m, destination_m or chargers, of which there may be none."""
        value = getattr(self, name) or ()
        return (value,) if value and not isinstance(value[0], tuple) else value

    @model_validator(mode="after")
    def _one_for_each_uav(self) -> Self:
        batteries_j = self.battery_j if isinstance(self.battery_j, tuple) else ()
        lists = {name: self.points(name) for name in ("start_m", "destination_m")}
        for name, values in (lists | {"battery_j": batteries_j}).items():
            if len(values) not in (0, 1, self.count):
                raise ValueError(f"has a count of {self.count}, and {len(values)} values of {name}")
        return self


class Radio(Settings):
    """The link between a node and the UAV."""

    channel: str = "3gpp-umi"
    """The channel model: one that `cosim list` shows, or your own module:Class."""
    carrier_ghz: Annotated[Number, Field(ge=0.03, le=100)] = 5.9
    """Carrier frequency."""
    node_height_m: Annotated[NotNegative, Field(le=150)] = 1.5
    """Height of a node's antenna, in the 3GPP models and al-hourani."""
    line_of_sight: Literal["auto", "random", "mean"] = "auto"
    """auto: by the map's buildings, or random if it has none. mean: the mean loss in dB of both."""
    shadowing: bool = True
    """Whether the 3GPP models add log-normal shadowing."""
    channels: Annotated[Whole, Field(ge=1, le=1000)] | None = 1
    """aoi: each UAV's channels, which carry one node at a time. null: one for every node."""
    bands: Literal["separate", "shared"] = "separate"
    """separate: each UAV has its own band. shared: uplinks to different UAVs interfere."""
    fading: Literal["averaged", "rician", "none"] = "averaged"
    """Fast fading. averaged: rates are means over it. rician: one draw for each link and slot."""
    rician_k: NotNegative = 31.6228
    """Rician K-factor: direct power divided by scattered power, not in dB. 0 is Rayleigh."""
    bandwidth_hz: Positive = 10e6
    """Bandwidth of one channel."""
    max_bits_per_hz: Positive | None = 7.4063
    """Highest spectral efficiency, here that of 5G NR's 256-QAM. null: no limit."""
    uplink_power_dbm: Decibels = 23
    """A node's transmit power."""
    noise_figure_db: Decibels = 9
    """Noise figure of the UAV's receiver, on top of −174 dBm/Hz."""
    noise_dbm: Decibels | None = None
    """Noise power at the UAV, in place of the thermal noise."""
    reference_gain_db: Decibels = -30
    """Power gain at 1 m. With physics: realistic, it follows the carrier as in free space."""
    path_loss_exponent: Annotated[Positive, Field(le=10)] = 2
    """Path-loss exponent n: the mean gain is proportional to distance ^ −n."""
    nlos_attenuation: Annotated[Number, Field(gt=0, le=1)] = 0.2
    """Factor by which the gain is multiplied when there is no line of sight."""
    los_a: Positive = 10
    """probabilistic-los: a in P(line of sight) = 1 / (1 + a exp(−b (θ − a))), θ in degrees."""
    los_b: Positive = 0.6
    """probabilistic-los: b in the formula of los_a, per degree of the elevation angle θ."""


class Buildings(Settings):
    """Buildings, which block links and flight."""

    file: Annotated[tuple[Path, ...], BeforeValidator(listed), Field(min_length=1)] | None = None
    """SUMO polygon, OpenStreetMap or GIS files. Default: those of the SUMO files or trace."""
    types: Annotated[tuple[str, ...], BeforeValidator(listed), Field(min_length=1)] = ("building*",)
    """The types of SUMO polygon that are buildings, with * and ? as wildcards."""
    default_height_m: Positive = 15
    """Height of a building whose file gives neither a height nor a number of storeys."""
    block_flight: bool = True
    """Whether the UAVs must fly round the buildings that reach their height."""

"""The settings of traffic and devices."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from cosim.formats.people import PEDESTRIAN
from cosim.formats.table_options import TableOptions
from cosim.scenario.fields import (
    ArrivalRate,
    NotNegative,
    Point,
    Positive,
    Settings,
    Whole,
    in_order,
    listed,
)

MAX_NODES = 1_000_000


def _as_range(value: object) -> object:
    return (value, value) if isinstance(value, int | float) else value


def _tracked(value: object) -> object:
    if isinstance(value, list | tuple) and value:
        return tuple(dict.fromkeys(map(str, value)))
    if value == "all" or (type(value) is int and 1 <= value <= MAX_NODES):
        return value
    raise ValueError(f"should be a number from 1 to {MAX_NODES:,}, a list of ids, or all")


class Traffic(Settings):
    """Moving nodes."""

    config: Path | None = None
    """A SUMO configuration to run live."""
    network: Path | None = None
    """In place of a configuration: a SUMO network or an OpenStreetMap extract."""
    routes: Annotated[tuple[Path, ...], BeforeValidator(listed)] | None = None
    """Route files. Default: the configuration's, or NAME.rou.xml beside NAME.net.xml."""
    density_per_km: Annotated[Positive, Field(le=200)] | None = None
    """Generate about this many vehicles on each km of road and direction, in place of routes."""
    left_hand: bool | None = None
    """Whether an OpenStreetMap extract drives on the left."""
    trace: Path | None = None
    """A trace to replay in place of SUMO: recorded, FCD, ns-2 or a table."""
    backend: Literal["libsumo", "child", "traci", "gui"] = "libsumo"
    """libsumo in this process or in a child, with no port; or sumo or sumo-gui over a socket."""
    tracked: Annotated[int | tuple[str, ...] | Literal["all"], BeforeValidator(_tracked)] = 5
    """The vehicles that the UAV serves: a number of places, a list of ids, or all."""
    id_pattern: str | None = None
    """Track only ids that match this, with * and ? as wildcards."""
    classes: Annotated[tuple[str, ...], BeforeValidator(listed), Field(min_length=1)] | None = None
    """Track only these SUMO vehicle classes, or these types of an imported trace."""
    pedestrians: bool = False
    """Whether persons count as vehicles, under the id 'person NAME'."""
    refill: bool = True
    """Whether a place goes to another vehicle when its own has left."""
    begin_s: (
        Annotated[
            tuple[NotNegative, NotNegative], BeforeValidator(_as_range), AfterValidator(in_order)
        ]
        | None
    ) = None
    """Each episode starts SUMO at a time drawn from this range. Default: while it is busy."""
    warmup_s: NotNegative | None = None
    """How long SUMO runs before time 0. Default: until the roads have filled."""
    scale: Positive | None = None
    """Multiplies SUMO's demand."""
    timeout_s: Positive = 300
    """A SUMO in another process counts as hung when it is silent for this long."""
    split: Literal["all", "train", "select", "test"] | None = None
    """The part of a trace to replay. Default: all, or test for a policy trained on it."""
    max_gap_s: Positive | None = None
    """Importing interpolates across no longer silence. Default: five usual intervals."""
    max_speed_mps: Positive = 70
    """Importing takes a faster move for a teleport."""
    table: TableOptions = TableOptions()

    @property
    def sumo_file(self) -> Path | None:
        return self.config or self.network

    @property
    def with_pedestrians(self) -> bool:
        return self.pedestrians or PEDESTRIAN in (self.classes or ())

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.sumo_file is None and self.trace is None:
            raise ValueError("needs a config, a network or a trace")
        if self.config and self.network:
            raise ValueError("has both a config and a network: set one to null")
        if self.routes and self.density_per_km:
            raise ValueError("has both routes and a density_per_km: set one to null")
        return self


class Devices(Settings):
    """Static nodes."""

    count: Annotated[Whole, Field(ge=1, le=MAX_NODES)] = 100
    """How many to lay out."""
    layout: Literal["uniform", "clustered", "roadside"] = "uniform"
    """Uniform over the area, round a few centres, or along the roads."""
    clusters: Annotated[Whole, Field(ge=1, le=MAX_NODES)] = 5
    """clustered: the number of centres."""
    cluster_spread_m: Positive = 20
    """clustered: the standard deviation round a centre, along each axis."""
    margin_m: NotNegative = 10
    """The distance kept from the area's edge."""
    seed: Whole | None = None
    """Fixes the layout. Default: a new one in each episode."""
    positions_m: Annotated[tuple[Point, ...], Field(min_length=1)] | None = None
    """Given positions, in place of a count and a layout."""
    ids: tuple[str, ...] | None = None
    """A name for each of the given positions."""
    rates_pps: tuple[ArrivalRate | None, ...] | None = None
    """Mean packets per second for each of the given positions; null draws one."""
    file: Path | None = None
    """A table that gives the positions, and optionally ids and rates."""
    table: TableOptions = TableOptions()

    @model_validator(mode="after")
    def _one_for_each_position(self) -> Self:
        for name, values in [("ids", self.ids), ("rates_pps", self.rates_pps)]:
            if values is not None and len(values) != len(self.positions_m or ()):
                raise ValueError(f"needs as many {name} as positions_m")
        return self

"""The settings of traffic and devices."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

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
_Times = tuple[NotNegative, NotNegative]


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
    """A SUMO, OpenStreetMap or OpenDRIVE map to run live, instead of a configuration."""
    routes: Annotated[tuple[Path, ...], BeforeValidator(listed)] | None = None
    """Route files. Default: the configuration's, or NAME.rou.xml beside NAME.net.xml."""
    density_per_km: Annotated[Positive, Field(le=200)] | None = None
    """Generate traffic instead of using routes: about this many vehicles per km and direction."""
    left_hand: bool | None = None
    """Vehicles drive on the left. This applies only to an OpenStreetMap extract."""
    trace: Path | None = None
    """A trace to replay instead of running SUMO: a recording, another format, or a folder."""
    backend: Literal["libsumo", "child", "traci", "gui"] = "libsumo"
    """How SUMO runs: libsumo (this process), child (another one), or traci or gui (a socket)."""
    tracked: Annotated[int | tuple[str, ...] | Literal["all"], BeforeValidator(_tracked)] = 5
    """The vehicles that the UAVs serve: how many to track at once, a list of ids, or all."""
    id_pattern: str | None = None
    """Track only vehicles whose id matches this pattern, with * and ? as wildcards."""
    classes: Annotated[tuple[str, ...], BeforeValidator(listed), Field(min_length=1)] | None = None
    """Track only these SUMO vehicle classes, or these types of an imported trace."""
    pedestrians: bool = False
    """Track pedestrians as well as vehicles. Their ids have the form 'person NAME'."""
    refill: bool = True
    """When a tracked vehicle leaves, start tracking another one."""
    begin_s: Annotated[_Times, BeforeValidator(_as_range), AfterValidator(in_order)] | None = None
    """Each episode starts SUMO at a random time in this range. Default: while roads are busy."""
    warmup_s: NotNegative | None = None
    """How long SUMO runs before the episode begins. Default: until the roads have filled."""
    scale: Positive | None = None
    """Factor on the number of vehicles that SUMO inserts (its traffic demand)."""
    timeout_s: Positive = 300
    """How long to wait for an answer from a SUMO in another process before giving up."""
    split: Literal["all", "train", "select", "test"] | None = None
    """The part of a trace to replay. Default: all, or test for a policy trained on it."""
    max_gap_s: Positive | None = None
    """On import, the longest gap to interpolate across. Default: five usual sample intervals."""
    max_speed_mps: Positive = 70
    """On import, a move faster than this counts as a jump (a teleport), not as driving."""
    table: TableOptions = TableOptions()

    @property
    def sumo_file(self) -> Path | None:
        """The SUMO configuration or network to run, or None if there is only a trace."""
        return self.config or self.network

    @property
    def with_pedestrians(self) -> bool:
        """Whether pedestrians are tracked, because of `pedestrians` or `classes`."""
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
    """The number of devices."""
    layout: Literal["uniform", "clustered", "roadside"] = "uniform"
    """Where the devices stand: uniform over the area, in clusters, or along the roads."""
    clusters: Annotated[Whole, Field(ge=1, le=MAX_NODES)] = 5
    """clustered: the number of clusters."""
    cluster_spread_m: Positive = 20
    """clustered: standard deviation of a device's x and y from the centre of its cluster."""
    margin_m: NotNegative = 10
    """Smallest distance between a device and the edge of the area."""
    seed: Whole | None = None
    """Seed that gives every episode the same layout. Default: a new layout in each episode."""
    positions_m: Annotated[tuple[Point, ...], Field(min_length=1)] | None = None
    """The [x, y] of each device, instead of count and layout."""
    ids: tuple[str, ...] | None = None
    """A name for each device in positions_m."""
    rates_pps: tuple[ArrivalRate | None, ...] | None = None
    """Mean packets per second of each device in positions_m. null gives a random rate."""
    file: Path | None = None
    """A table or GIS file with the devices' positions, and optionally their ids and rates."""
    table: TableOptions = TableOptions()

    @model_validator(mode="after")
    def _one_for_each_position(self) -> Self:
        for name, values in [("ids", self.ids), ("rates_pps", self.rates_pps)]:
            if values is not None and len(values) != len(self.positions_m or ()):
                raise ValueError(f"needs as many {name} as positions_m")
        return self

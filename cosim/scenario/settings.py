"""A scenario: its own settings, and whether those of its parts fit together."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, PrivateAttr, model_validator

from cosim.scenario.fields import Area, Names, Number, Point, Positive, Settings
from cosim.scenario.model_settings import Buildings, Radio, Uav
from cosim.scenario.node_settings import Devices, Traffic
from cosim.scenario.zones import Polygon, Zones
from cosim.support.code import code_name, is_code_name

FORMAT_VERSION = 2
COUPLING_REASON = "models.on_slot lets the flight change the traffic"
MAX_SLOTS = 10_000_000
MAX_WIND_MPS = 50


def action_names(action: str | tuple[str, ...]) -> list[str]:
    """Return the action terms that a value of the setting `action` stands for."""
    names = [action] if isinstance(action, str) else action
    joined = {"velocity-3d": ["velocity", "climb"]}
    return [term for name in names for term in joined.get(name, [name])]


def _below_storm(wind_mps: Point) -> Point:
    if math.hypot(*wind_mps) > MAX_WIND_MPS:
        raise ValueError(f"should be no more than {MAX_WIND_MPS} m/s")
    return wind_mps


def _code(value: object) -> object:
    if callable(value) or (isinstance(value, str) and is_code_name(value)):
        return value
    raise ValueError("should be a function, or name one as module:attribute")


Code = Annotated[Any, AfterValidator(_code), PlainSerializer(code_name)]


class Models(Settings):
    """Your own functions, as objects or as module:attribute. A file needs --allow-code for them."""

    channel: Code | None = None
    """Function (uavs_m [link, 3], nodes_m [link, 2]) that returns the mean power gains [link]."""
    propulsion: Code | None = None
    """Function (speeds in m/s) that returns the propulsion power in W at each speed."""
    scheduler: Code | None = None
    """Function (simulation) that scores [env, uav, node]. The top node with data is the target."""
    reward: Code | None = None
    """Function (simulation, terms [env, term]) that returns rewards [env] or [env, objective]."""
    on_slot: Code | None = None
    """Function (sumo, simulation, env) that is called after each slot and may change traffic."""


class Scenario(Settings):
    """Nodes, area, aircraft and mission. Make one with `load_scenario`."""

    version: Literal[2] = 2
    """The version of this file format."""
    description: str = ""
    """A one-line summary of the scenario, which `cosim list` shows."""
    pretrained: Annotated[str, Field(pattern=r"^[a-z-]+$")] | None = None
    """Built-in scenario whose own policy, if one fits, `--policy pretrained` flies."""
    mission: str = "aoi"
    """The mission to fly: one that `cosim list` shows, or a `cosim.Mission` of your own."""
    physics: Literal["realistic", "paper"] = "realistic"
    """The defaults for flight, radio and spectrum: an engineer's, or those of the two papers."""
    duration_s: Positive | None = None
    """Length of an episode. Default: 500 s, or less if the traffic is over sooner."""
    slot_s: Annotated[Number, Field(ge=0.001, le=3600)] = 1
    """Length of one time slot, which is one step of the environment."""
    area_m: Area | None = None
    """The flight area [x_min, y_min, x_max, y_max]. Default: where the nodes are."""
    no_fly: Zones = None
    """Where no UAV may be: a list of polygons, each a list of [x, y], or a file of polygons."""
    wind_mps: Annotated[Point, AfterValidator(_below_storm)] = (0, 0)
    """The air's velocity [east, north]: [5, 0] blows from the west."""
    observation: Names = "rich"
    """What a policy sees: rich, fleet, rows, dict, image, paper, or a list of terms."""
    action: Names = "velocity"
    """What a policy decides: velocity, compass, velocity-3d, or a list of terms."""
    reward: Literal["default", "paper"] = "default"
    """The reward: cosim's default, or the paper's. They differ only in wireless-power."""
    traffic: Traffic | None = None
    devices: Devices | None = None
    uav: Uav = Uav()
    radio: Radio = Radio()
    buildings: Buildings = Buildings()
    models: Models = Models()

    _given: dict[str, Any] = PrivateAttr(default_factory=dict)
    _parts: tuple[Any, ...] = PrivateAttr(())
    _sections: dict[str, Settings] = PrivateAttr(default_factory=dict)
    _files: tuple[Path, ...] = PrivateAttr(())
    _asked: frozenset[str] = PrivateAttr(frozenset())
    _in_own_file: frozenset[str] = PrivateAttr(frozenset())
    _old_source: str = PrivateAttr("")
    _has_new_file: bool = PrivateAttr(False)

    @property
    def mission_type(self) -> Any:
        """The subclass of `cosim.Mission` that `mission` names."""
        return self._parts[0]

    @property
    def channel_type(self) -> Any:
        """The subclass of `cosim.Channel` that `radio.channel` names."""
        return self._parts[1]

    def settings_of(self, part: Any) -> Any:
        """Return the settings of a mission class or a channel class in this scenario."""
        return self._sections.get(part.section()) or part.Settings()

    if not TYPE_CHECKING:  # or mypy would take any name for a section

        def __getattr__(self, name: str) -> Any:
            sections = self.__pydantic_private__["_sections"] if name[0] != "_" else {}
            return sections[name] if name in sections else super().__getattr__(name)

    def as_json(self) -> dict[str, Any]:
        """Every setting with its default filled in, nested in sections."""
        sections = {name: each.model_dump(mode="json") for name, each in self._sections.items()}
        return self.model_dump(mode="json") | sections

    @property
    def action_names(self) -> list[str]:
        """The terms that `action` stands for."""
        return action_names(self.action)

    @property
    def observation_terms(self) -> dict[str, Any]:
        """The `cosim.Observation` terms that `observation` stands for, by name."""
        return dict(self.mission_type.observation_terms(self.observation, self))

    @property
    def zones(self) -> tuple[Polygon, ...]:
        """The polygons of `no_fly`. Those of a file are there once the scenario is resolved."""
        return self.no_fly if isinstance(self.no_fly, tuple) else ()

    @property
    def has_safety_layer(self) -> bool:
        """Whether the flight has any of the parts that the papers' instant flight lacks."""
        uav = self.uav
        parts = uav.max_acceleration_mps2, uav.chargers, self.no_fly, self.buildings.block_flight
        return any(parts) or any(self.wind_mps)

    @property
    def reads_buildings(self) -> bool:
        """Whether the map's buildings matter, to the links or to the flight."""
        return self.channel_type.sees_buildings(self) or self.buildings.block_flight

    @property
    def files(self) -> tuple[Path, ...]:
        """The scenario files that it was read from."""
        return self._files

    @property
    def asked(self) -> frozenset[str]:
        """The dotted keys that overrides changed, and that have yet to be checked for an effect."""
        return self._asked

    @property
    def in_own_file(self) -> frozenset[str]:
        """The dotted keys that the user's scenario file changed, not counting those it extends."""
        return self._in_own_file

    @property
    def old_source(self) -> str:
        """The file of format version 1 because of which the physics is the papers', if any."""
        return self._old_source

    @property
    def has_new_file(self) -> bool:
        """Whether it was read from a file of the user's that is newer than format version 1."""
        return self._has_new_file

    def accepting(self, keys: Iterable[str]) -> Self:
        """Return a copy that does not refuse these overrides if they have no effect."""
        copy = self.model_copy()
        copy._asked = self._asked.difference(keys)
        return copy

    @property
    def given(self) -> Mapping[str, Any]:
        """The settings as they were stated, without defaults."""
        return self._given

    @property
    def is_live(self) -> bool:
        """Whether the traffic comes from a running SUMO, and not from a trace."""
        return self.traffic is not None and self.traffic.trace is None

    def whole_slots_s(self, duration_s: float) -> float:
        """Round a time in seconds down to whole slots, but to no less than one slot."""
        return round(max(math.floor(duration_s / self.slot_s + 1e-9), 1) * self.slot_s, 6)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.traffic is None and self.devices is None:
            raise ValueError("There are no nodes: set traffic, devices or extends")
        if self.models.on_slot and not self.is_live:
            raise ValueError(f"{COUPLING_REASON}, so it needs live SUMO and cannot use a trace")
        if self.duration_s is not None:
            slots = round(self.duration_s / self.slot_s)
            if not math.isclose(slots * self.slot_s, self.duration_s):
                raise ValueError(
                    f"duration_s ({self.duration_s:g}) is no multiple of slot_s ({self.slot_s:g})"
                )
            if slots > MAX_SLOTS:
                raise ValueError(f"duration_s is more than {MAX_SLOTS:,} slots")
        lowest_m, highest_m = self.uav.altitude_range_m
        if "climb" in self.action_names and not lowest_m <= self.uav.altitude_m <= highest_m:
            raise ValueError("uav.altitude_m lies outside uav.altitude_range_m")
        if self.uav.chargers and self.uav.battery_j is None:
            raise ValueError("uav.chargers need a battery to charge: set uav.battery_j")
        if "land" in self.action_names and not self.uav.chargers:
            raise ValueError("The action term land needs uav.chargers to land at")
        if self.area_m is not None:
            self._check_inside(self.area_m)
        return self

    def _check_inside(self, area_m: Area) -> None:
        x_min, y_min, x_max, y_max = area_m
        names, devices = ("start_m", "destination_m", "chargers"), self.devices
        points = [(f"uav.{name}", point) for name in names for point in self.uav.points(name)]
        if self.uav.start_m is None and (box := self.uav.start_area_m):
            points += [("uav.start_area_m", box[:2]), ("uav.start_area_m", box[2:])]
        width_m = min(x_max - x_min, y_max - y_min)
        if devices and devices.positions_m:
            points += [("devices.positions_m", point) for point in devices.positions_m]
        elif devices and not devices.file and 2 * devices.margin_m >= width_m:
            raise ValueError("devices.margin_m leaves no room in area_m")
        for name, point in points:
            if not (x_min <= point[0] <= x_max and y_min <= point[1] <= y_max):
                raise ValueError(f"{name} {list(point)} lies outside area_m {list(area_m)}")

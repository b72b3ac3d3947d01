"""The standard channels: 3GPP's aerial models and Al-Hourani's, over fields or buildings."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from cosim.engine.channels import Channel, table_axes
from cosim.engine.flight.airframe import position_m
from cosim.engine.world import World, ground_distance_m
from cosim.physics import path_loss
from cosim.physics.channel import GainTable, power_law
from cosim.physics.fields import Placement, Tile, cell_at, make_tile, place_tile
from cosim.physics.kinematics import length
from cosim.physics.path_loss import Laws, Site, chance_of_sight, laws_at, losses_db
from cosim.physics.sight import detour_m
from cosim.physics.skyline import Skyline
from cosim.scenario.fields import Settings
from cosim.support.jit import Floats, Record, Stage, bind, inlined, kernel

_PER_DB = -math.log(10) / 10
_SIGHT, _CLEAR_SHADOW, _BLOCKED_SHADOW = range(3)  # the fields


class Effects(NamedTuple):
    """What comes on top of the path loss."""

    per_distances: tuple[float, float, float]  # 1 / the correlation distance of each field
    has_shadowing: bool
    is_mean: bool  # whether the loss is the mean in dB, over the line of sight


class UrbanMicro(Channel):
    """3GPP's urban micro cell (TR 36.777 UMi-AV), for antennas below the roofs.

    The other standard models differ from it only in their coefficients.

    Attributes:
        model: Its number in `cosim.physics.path_loss`.
        correlation_m: The distances of the line of sight, and of the shadowing with and without.
    """

    name = "3gpp-umi"
    model: ClassVar[int] = path_loss.UMI
    correlation_m: ClassVar[tuple[float, float, float]] = 50, 10, 13
    reads: ClassVar[Sequence[str]] = [
        f"radio.{name}" for name in ("carrier_ghz", "node_height_m", "line_of_sight", "shadowing")
    ]

    @classmethod
    def sees_buildings(cls, scenario: Any) -> bool:
        """Whether buildings decide the line of sight, where the map has them."""
        return scenario.radio.line_of_sight == "auto" and not scenario.models.channel

    def site(self) -> Site:
        """The model with its parameters."""
        return Site(self.model, float(self.radio.carrier_ghz), float(self.radio.node_height_m))

    def stages(self, world: World, skyline: Skyline | None) -> list[Stage]:
        """Return the compiled stage that sets the wanted links' gains."""
        sight, clear, blocked = (1 / distance_m for distance_m in self.correlation_m)
        is_mean = self.radio.line_of_sight == "mean"
        effects = Effects((sight, clear, blocked), self.radio.shadowing and not is_mean, is_mean)
        return [bind(_set_gains, world, self.site(), effects, make_tile(), skyline)]

    def gain_table(self, world: World, heights_m: Sequence[float]) -> GainTable:
        """Tabulate the mean loss in dB over the line of sight, without shadowing or buildings."""
        rows_m, columns_m, steps = table_axes(world, heights_m)
        gains = np.empty((len(rows_m), len(columns_m)))
        _tabulate(self.site(), rows_m, columns_m, gains)
        return GainTable(power_law(self.radio), gains, *steps)


class UrbanMacro(UrbanMicro):
    """3GPP's urban macro cell (TR 36.777 UMa-AV), fitted for antennas 25 m high."""

    name, model, correlation_m = "3gpp-uma", path_loss.UMA, (50, 37, 50)


class RuralMacro(UrbanMicro):
    """3GPP's rural macro cell (TR 36.777 RMa-AV), fitted for antennas 35 m high."""

    name, model, correlation_m = "3gpp-rma", path_loss.RMA, (60, 37, 120)


# a, b, and the loss in dB beyond free space with and without a line of sight
_ENVIRONMENTS = {
    "suburban": (4.88, 0.43, 0.1, 21.0),
    "urban": (9.61, 0.16, 1.0, 20.0),
    "dense-urban": (12.08, 0.11, 1.6, 23.0),
    "high-rise": (27.23, 0.08, 2.3, 34.0),
}


class AlHourani(UrbanMicro):
    """Free space plus a fixed loss, with a line of sight whose chance grows with the elevation."""

    name, model, correlation_m = "al-hourani", path_loss.AL_HOURANI, (50, 50, 50)
    reads = [key for key in UrbanMicro.reads if key != "radio.shadowing"]

    class Settings(Settings):
        """Settings of Al-Hourani's channel model."""

        environment: Literal["suburban", "urban", "dense-urban", "high-rise"] = "urban"
        """The kind of town, which gives the model's four parameters."""

    def site(self) -> Site:
        """The model with its environment's parameters."""
        return Site(*super().site()[:3], *_ENVIRONMENTS[self.settings.environment])


@inlined
def _mean_loss_db(site: Site, laws: Laws, ground_m: float, altitude_m: float) -> float:
    clear_db, blocked_db, _ = losses_db(laws, length(ground_m, altitude_m - site.node_height_m))
    return blocked_db - chance_of_sight(site, laws, ground_m, altitude_m) * (blocked_db - clear_db)


@kernel
def _tabulate(site: Site, heights_m: Floats, distances_m: Floats, gains: Floats) -> None:
    for row, altitude_m in enumerate(heights_m):
        laws = laws_at(site, altitude_m)
        for column, ground_m in enumerate(distances_m):
            gains[row, column] = math.exp(_PER_DB * _mean_loss_db(site, laws, ground_m, altitude_m))


@kernel
def _set_gains(
    world: World, site: Site, effects: Effects, tile: Tile, skyline: Skyline | None
) -> None:
    altitude_m = world.uavs[world.span.first, 0].altitude_m
    laws = laws_at(site, altitude_m)
    for env in range(*world.span):
        placement = place_tile(world.seeds[env])
        for index, uav in enumerate(world.uavs[env]):
            if not uav.has_links:
                continue
            if uav.altitude_m != altitude_m:
                altitude_m, laws = uav.altitude_m, laws_at(site, uav.altitude_m)
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    node = world.nodes[env, node_index]
                    ground_m = ground_distance_m(uav, node)
                    if effects.is_mean:
                        loss_db = _mean_loss_db(site, laws, ground_m, altitude_m)
                    else:
                        loss_db, link.is_blocked = _loss_db(
                            site, laws, effects, tile, placement, skyline, uav, node, ground_m
                        )
                    link.gain = math.exp(_PER_DB * loss_db)


@inlined
def _loss_db(
    site: Site,
    laws: Laws,
    effects: Effects,
    tile: Tile,
    placement: Placement,
    skyline: Skyline | None,
    uav: Record,
    node: Record,
    ground_m: float,
) -> tuple[float, bool]:
    """One link's loss, and whether it is blocked.

    What blocks a link stands near the node. So each field is read one correlation distance from
    the node toward the UAV, and flying in circles does not throw the dice anew.
    """
    rise_m, per_m = uav.altitude_m - site.node_height_m, 1 / (ground_m + 1e-9)
    east, north = (uav.x_m - node.x_m) * per_m, (uav.y_m - node.y_m) * per_m
    clear_db, blocked_db, spread_db = losses_db(laws, length(ground_m, rise_m))
    if skyline is None:
        scale = effects.per_distances[_SIGHT]
        cell = cell_at(placement, _SIGHT, node.x_m * scale + east, node.y_m * scale + north)
        is_blocked = tile.quantiles[cell] >= chance_of_sight(site, laws, ground_m, uav.altitude_m)
    else:
        node_m = node.x_m, node.y_m, site.node_height_m
        enough_m = path_loss.deepest_detour_m(site)
        longer_m = detour_m(skyline, node_m, position_m(uav), enough_m)
        is_blocked = longer_m >= 0
        if is_blocked:
            blocked_db = path_loss.behind_buildings_db(site, longer_m, clear_db, blocked_db)
    loss_db = blocked_db if is_blocked else clear_db
    if effects.has_shadowing:
        field = _BLOCKED_SHADOW if is_blocked else _CLEAR_SHADOW
        scale = effects.per_distances[field]
        cell = cell_at(placement, field, node.x_m * scale + east, node.y_m * scale + north)
        loss_db += (laws.spreads_db[2] if is_blocked else spread_db) * tile.values[cell]
    return loss_db, is_blocked

"""The gains of the standard channels: path loss, the line of sight and shadowing.

Links are worked out in batches of one height, a formula at a time, so that the processor can take
several links at once.
"""

import math
from typing import NamedTuple

import numpy as np

from cosim.engine.world import World
from cosim.physics.fields import Placement, Tile, cell_at, place_tile
from cosim.physics.kinematics import length
from cosim.physics.path_loss import (
    Laws,
    Site,
    chance_of_sight,
    detour_for_m,
    diffraction_db,
    laws_at,
    losses_db,
)
from cosim.physics.sight import detour_m
from cosim.physics.skyline import Skyline
from cosim.support.elementary import exp
from cosim.support.jit import Floats, Record, Records, called, inlined, kernel, record

_PER_DB = -math.log(10) / 10
_SIGHT, _CLEAR_SHADOW, _BLOCKED_SHADOW = range(3)  # the fields
_LINKS = 128
_NUMBERS, _INDICES = np.dtype((float, _LINKS)), np.dtype((int, _LINKS))

BATCH = record(
    link=_INDICES,  # into all links, flat
    x_m=_NUMBERS,  # of the node
    y_m=_NUMBERS,
    east_m=_NUMBERS,  # from there to the UAV
    north_m=_NUMBERS,
    cosine=_NUMBERS,  # the placement of its episode's fields
    sine=_NUMBERS,
    shifts=_INDICES,
    ground_m=_NUMBERS,
    chance=_NUMBERS,  # of a line of sight
    deepest_m=_NUMBERS,  # the detour over a building at which diffraction reaches its bound
    clear_db=_NUMBERS,
    blocked_db=_NUMBERS,
    spread_db=_NUMBERS,
    cells=np.dtype((np.uint32, (3, _LINKS))),  # in each field
    loss_db=_NUMBERS,
    gain=_NUMBERS,
)


class Effects(NamedTuple):
    """What comes on top of the path loss."""

    per_distances: tuple[float, float, float]  # 1 / the correlation distance of each field
    has_shadowing: bool
    is_mean: bool  # whether the loss is the mean in dB, over the line of sight


@kernel
def set_gains(
    world: World,
    site: Site,
    effects: Effects,
    tile: Tile,
    skyline: Skyline | None,
    scratch: Records,
) -> None:
    """Set the gain of each wanted link, and whether it is blocked. `scratch` is [env] of BATCH."""
    batch, count, altitude_m = scratch[world.span.first], 0, 0.0
    uavs, nodes = world.links.shape[1:]
    for env in range(*world.span):
        placement = place_tile(world.seeds[env])
        for index, uav in enumerate(world.uavs[env]):
            for node_index in range(nodes if uav.has_links else 0):
                if world.links[env, index, node_index].wanted:
                    if count == _LINKS or (count and uav.altitude_m != altitude_m):
                        _work_out(world, site, effects, tile, skyline, batch, count, altitude_m)
                        count = 0
                    node, at = world.nodes[env, node_index], np.uint32(count)
                    batch.link[at] = (env * uavs + index) * nodes + node_index
                    batch.x_m[at], batch.east_m[at] = node.x_m, uav.x_m - node.x_m
                    batch.y_m[at], batch.north_m[at] = node.y_m, uav.y_m - node.y_m
                    batch.cosine[at], batch.sine[at], batch.shifts[at] = placement
                    count, altitude_m = count + 1, uav.altitude_m
    _work_out(world, site, effects, tile, skyline, batch, count, altitude_m)


@called
def _work_out(
    world: World,
    site: Site,
    effects: Effects,
    tile: Tile,
    skyline: Skyline | None,
    batch: Record,
    count: int,
    altitude_m: float,
) -> None:
    laws, links = laws_at(site, altitude_m), world.links.flat
    for at in range(count):
        batch.ground_m[at] = length(batch.east_m[at], batch.north_m[at])
        distance_m = length(batch.ground_m[at], altitude_m - site.node_height_m)
        batch.clear_db[at], batch.blocked_db[at], batch.spread_db[at] = losses_db(laws, distance_m)
    for at in range(count if skyline is None else 0):
        batch.chance[at] = chance_of_sight(site, laws, batch.ground_m[at], altitude_m)
    for at in range(0 if skyline is None else count):
        batch.deepest_m[at] = detour_for_m(site, batch.blocked_db[at] - batch.clear_db[at])
    for field in range(3):
        _find_cells(batch, count, field, effects.per_distances[field])
    for at in range(count):
        if effects.is_mean:
            batch.loss_db[at] = _between_db(
                batch.clear_db[at], batch.blocked_db[at], batch.chance[at]
            )
            continue
        if skyline is None:
            is_blocked = tile.quantiles[batch.cells[_SIGHT, at]] >= batch.chance[at]
        else:
            is_blocked = _diffract(site, skyline, batch, at, altitude_m)
        links[batch.link[at]].is_blocked = is_blocked
        batch.loss_db[at] = _shadowed_db(laws, effects, tile, batch, at, int(is_blocked))
    for at in range(count):
        batch.gain[at] = exp(_PER_DB * batch.loss_db[at])
    for at in range(count):
        links[batch.link[at]].gain = batch.gain[at]


@inlined
def _find_cells(batch: Record, count: int, field: int, per_distance: float) -> None:
    """What blocks a link stands near the node. So a field is read one correlation distance from the
    node toward the UAV, and flying in circles does not throw the dice anew.
    """
    for at in range(count):
        per_m = 1 / (batch.ground_m[at] + 1e-9)
        x = batch.x_m[at] * per_distance + batch.east_m[at] * per_m
        y = batch.y_m[at] * per_distance + batch.north_m[at] * per_m
        placement = Placement(batch.cosine[at], batch.sine[at], batch.shifts[at])
        batch.cells[field, at] = cell_at(placement, field, x, y)


@inlined
def _diffract(site: Site, skyline: Skyline, batch: Record, at: int, altitude_m: float) -> bool:
    """Return whether buildings block a link, and set its loss by diffraction over them.

    Reflections carry what diffraction does not, so the model's blocked loss is the bound.
    """
    node_m = batch.x_m[at], batch.y_m[at], site.node_height_m
    uav_m = node_m[0] + batch.east_m[at], node_m[1] + batch.north_m[at], altitude_m
    longer_m = detour_m(skyline, node_m, uav_m, batch.deepest_m[at])
    if 0 <= longer_m < batch.deepest_m[at]:
        batch.blocked_db[at] = batch.clear_db[at] + diffraction_db(site, longer_m)
    return longer_m >= 0


@inlined
def _shadowed_db(
    laws: Laws, effects: Effects, tile: Tile, batch: Record, at: int, is_blocked: int
) -> float:
    """By arithmetic, and not by a branch that the processor would often guess wrong."""
    spread_db = _between_db(batch.spread_db[at], laws.spreads_db[2], 1 - is_blocked)
    shadow_db = spread_db * tile.values[batch.cells[_CLEAR_SHADOW + is_blocked, at]]
    loss_db = _between_db(batch.clear_db[at], batch.blocked_db[at], 1 - is_blocked)
    return float(loss_db + effects.has_shadowing * shadow_db)


@inlined
def _between_db(clear_db: float, blocked_db: float, chance_of_clear: float) -> float:
    return blocked_db + chance_of_clear * (clear_db - blocked_db)


@kernel
def tabulate_gains(site: Site, heights_m: Floats, distances_m: Floats, gains: Floats) -> None:
    """Write gains [height, distance] for the mean loss in dB over the line of sight."""
    for row, altitude_m in enumerate(heights_m):
        laws = laws_at(site, altitude_m)
        for column, ground_m in enumerate(distances_m):
            clear_db, blocked_db, _ = losses_db(
                laws, length(ground_m, altitude_m - site.node_height_m)
            )
            chance = chance_of_sight(site, laws, ground_m, altitude_m)
            gains[row, column] = exp(_PER_DB * _between_db(clear_db, blocked_db, chance))

"""Observation terms that are tables, with a row for each thing that a UAV might fly toward.

A row is a way (x, y), a second vector such as a velocity, a 1 if the row is in use, and eleven
features that do not change when the map is turned or mirrored. The agent `es` scores each row with
one small network, so its policy suits any map, any fleet and any number of nodes.
"""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cosim.engine.features import RANK, added, rank, squash
from cosim.engine.flight.airframe import LANDED
from cosim.engine.flight.steering import PACED, allowed_speed_mps, head_for
from cosim.engine.observations import CompiledTerm
from cosim.engine.world import World, ground_distance_m
from cosim.physics.kinematics import length
from cosim.physics.rates import rate_bps
from cosim.physics.roadmap import Roadmap
from cosim.support.elementary import log
from cosim.support.jit import Floats, Record, Records, Singles, Stage, bind, inlined, kernel

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation

ROW = 16
FEATURE = 5  # the index of the first
LISTED_NODES = 10
_LISTED_WITH_OTHERS = 5  # other UAVs' nodes only fill the list up to this length
_LISTED_PEERS = 3
_LEAD_S = 5.0
_SOFTENING_M = 100.0
_WAY_S = 3.0  # a way has the length 1 from this long a flight on
_LEAST_URGENCY = 0.01


def tables(
    sizes: Sequence[int], make_stage: Callable[[Singles], Stage | list[Stage]], *memory: Records
) -> CompiledTerm:
    """Make a term of tables with these numbers of rows. Its stage fills [env, uav, row, 16]."""
    return CompiledTerm(
        sum(sizes) * ROW,
        lambda out: make_stage(out.reshape(*out.shape[:2], -1, ROW, copy=False)),
        memory=memory,
        tables=tuple(sizes),
    )


def own_rows(simulation: Simulation) -> CompiledTerm:
    """Three ways: to where the urgent nodes pull, to the nodes' usual centre, to the area's."""
    world, urgency = simulation.world, simulation.mission.urgency()
    usual = np.zeros((len(world.seeds), 3))
    sources = world, simulation.flight.roadmap, *urgency, usual
    return tables([3], lambda out: bind(_observe_own, *sources, out), usual)


def node_rows(simulation: Simulation) -> CompiledTerm:
    """The ways to the ten nodes that pull most, with their velocities."""
    world, urgency = simulation.world, simulation.mission.urgency()
    listed = np.zeros((len(world.seeds), LISTED_NODES), RANK)
    return tables([LISTED_NODES], lambda out: bind(_observe_nodes, world, *urgency, listed, out))


def peer_rows(simulation: Simulation) -> CompiledTerm:
    """The ways to the three nearest flying UAVs, with their velocities."""
    world = simulation.world
    listed = np.zeros((len(world.seeds), _LISTED_PEERS), RANK)
    return tables([_LISTED_PEERS], lambda out: bind(_observe_peers, world, listed, out))


@inlined
def on_log_scale(value: float, middle: float, reach: float) -> float:
    """Return ln(value / middle) / reach, cut to [-1, 1]."""
    return min(max(log(value / middle) / reach, -1.0), 1.0)


@inlined
def put_within_one(row: Singles, at: int, x: float, y: float, scale: float) -> None:
    """Write a vector in units of `scale`, shortened to the length 1 if it is longer."""
    shrink = 1 / max(length(x, y), scale)
    row[at], row[at + 1] = x * shrink, y * shrink


@inlined
def begin_row(
    world: World, uav: Record, x_m: float, y_m: float, mover: Record, row: Singles
) -> float:
    """Write the way to a point and the velocity of `mover`. Return the distance as a feature."""
    top_mps, east_m, north_m = world.airframe.max_speed_mps, x_m - uav.x_m, y_m - uav.y_m
    put_within_one(row, 0, east_m, north_m, _WAY_S * top_mps)
    put_within_one(row, 2, mover.vx_mps, mover.vy_mps, top_mps)
    row[FEATURE - 1] = 1
    return on_log_scale(length(east_m, north_m) + 20, 200.0, 2.5)


@inlined
def urgency_of(value: float, full_scale: float) -> float:
    """Return a node's urgency as a weight above 0."""
    return abs(value) / full_scale + _LEAST_URGENCY


@inlined
def _pull(uav: Record, node: Record, urgency: float) -> float:
    return urgency * (_SOFTENING_M / (ground_distance_m(uav, node) + _SOFTENING_M)) ** 2


@inlined
def list_nodes(
    world: World, env: int, index: int, values: Floats, full_scale: float, listed: Records
) -> tuple[int, int]:
    """Rank a UAV's own nodes by their pull, then the others. Return how many, and its own."""
    count = own = 0
    for node_index, node in enumerate(world.nodes[env]):
        if node.present:
            pull = _pull(world.uavs[env, index], node, urgency_of(values[node_index], full_scale))
            own += node.keeper == index
            count = rank(listed, count, pull if node.keeper == index else -1 / pull, node_index)
    return min(count, max(own, _LISTED_WITH_OTHERS)), own


@inlined
def nearest_peer_m(uavs: Records, index: int, node: Record) -> float:
    """Return the distance from a node to the nearest flying UAV but this one, or infinity."""
    least_m = math.inf
    for other, peer in enumerate(uavs):
        if other != index and peer.mode < LANDED:
            least_m = min(least_m, ground_distance_m(peer, node))
    return least_m


@inlined
def _speeds(row: Singles) -> tuple[float, float]:
    """The length of a row's velocity, and its part along the way. Both stay a little below 1."""
    return 0.999 * length(row[2], row[3]), 0.999 * (row[0] * row[2] + row[1] * row[3])


@inlined
def _load(nodes: Records, index: int) -> float:
    count = 0
    for node in nodes:
        count += node.present and node.keeper == index
    return squash(count, 2.0)


@kernel
def _observe_own(
    world: World,
    roadmap: Roadmap | None,
    values: Floats,
    full_scale: float,
    usual: Floats,
    observations: Singles,
) -> None:
    airframe = world.airframe
    x_min, y_min, x_max, y_max = airframe.area_m
    for env in range(*world.span):
        sums = (usual[env, 0], usual[env, 1], usual[env, 2])
        if not world.slot[0]:
            sums = (x_min + x_max) / 2, (y_min + y_max) / 2, 1.0
        for node in world.nodes[env]:
            sums = added(sums, (node.x_m, node.y_m), 1.0) if node.present else sums
        usual[env, 0], usual[env, 1], usual[env, 2] = sums
        for index, uav in enumerate(world.uavs[env]):
            rows, pulls = (
                observations[env, index],
                added((0.0, 0.0, 0.0), (uav.x_m, uav.y_m), 1e-15),
            )
            rows[:] = 0
            for node_index, node in enumerate(world.nodes[env]):
                if node.present:
                    pull = _pull(uav, node, urgency_of(values[env, node_index], full_scale))
                    ahead_m = node.x_m + _LEAD_S * node.vx_mps, node.y_m + _LEAD_S * node.vy_mps
                    pulls = added(pulls, ahead_m, pull if node.keeper == index else 1e-4 * pull)
            x_m = min(max(pulls[0] / pulls[2], x_min), x_max)
            y_m = min(max(pulls[1] / pulls[2], y_min), y_max)
            points_m = (
                (x_m, y_m),
                (sums[0] / sums[2], sums[1] / sums[2]),
                ((x_min + x_max) / 2, (y_min + y_max) / 2),
            )
            speed_mps, load = allowed_speed_mps(world, uav, PACED), _load(world.nodes[env], index)
            for number, row in enumerate(rows):
                features, point_m = row[FEATURE:], points_m[number]
                features[number] = 1
                features[3] = begin_row(world, uav, point_m[0], point_m[1], uav, row)
                features[4], features[5] = load, on_log_scale(pulls[2], 0.02, 4.0)
                features[6] = squash(world.uavs.shape[1] - 1, 2.0)
                features[7], features[8] = _speeds(row)
                features[9] = on_log_scale(uav.altitude_m + 1, 50.0, 2.0)
                features[10] = 1 - speed_mps / airframe.max_speed_mps
            head_for(airframe, roadmap, uav, (x_m, y_m), speed_mps, rows[0])


@kernel
def _observe_nodes(
    world: World, values: Floats, full_scale: float, listed: Records, observations: Singles
) -> None:
    for env in range(*world.span):
        nodes, uavs = world.nodes[env], world.uavs[env]
        for index, uav in enumerate(uavs):
            rows = observations[env, index]
            rows[:] = 0
            count, own = list_nodes(world, env, index, values[env], full_scale, listed[env])
            for number, entry in enumerate(listed[env, :count]):
                node, link = nodes[entry.node], world.links[env, index, entry.node]
                row, urgency = rows[number], urgency_of(values[env, entry.node], full_scale)
                features = row[FEATURE:]
                features[0] = on_log_scale(urgency, 0.1, 3.0)
                features[1] = begin_row(world, uav, node.x_m, node.y_m, node, row)
                features[2] = node.keeper == index
                if link.in_use and world.slot[0]:
                    link_bps = rate_bps(world.channel, link.gain, link.is_blocked)
                    features[3], features[4] = 1, link.is_blocked
                    features[5] = on_log_scale(link_bps + 1, 0.5 * world.channel.bandwidth_hz, 3.0)
                features[6], features[7] = _speeds(row)
                features[8] = on_log_scale(
                    min(nearest_peer_m(uavs, index, node), 1e5) + 20, 200.0, 2.5
                )
                features[9] = squash(own, 2.0)
                features[10] = features[9] if node.keeper == index else _load(nodes, node.keeper)


@kernel
def _observe_peers(world: World, listed: Records, observations: Singles) -> None:
    for env in range(*world.span):
        nodes, uavs = world.nodes[env], world.uavs[env]
        for index, uav in enumerate(uavs):
            rows, count = observations[env, index], 0
            rows[:] = 0
            for other, peer in enumerate(uavs):
                if other != index and peer.mode < LANDED:
                    count = rank(listed[env], count, -ground_distance_m(uav, peer), other)
            for number, entry in enumerate(listed[env, :count]):
                row, peer = rows[number], uavs[entry.node]
                features = row[FEATURE:]
                features[0] = -begin_row(world, uav, peer.x_m, peer.y_m, peer, row)
                features[1], features[2] = _load(nodes, index), _load(nodes, entry.node)
                features[3], features[4] = _speeds(row)
                features[5] = squash(len(uavs) - 1, 2.0)

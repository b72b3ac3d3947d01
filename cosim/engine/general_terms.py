"""The observation terms that suit any mission. Every feature lies in [-1, 1]."""

import math
from typing import TYPE_CHECKING

import numpy as np

from cosim.engine.features import (
    DISTANCE_M,
    FLIGHT_FEATURES,
    PEER_FEATURES,
    RANK,
    VEHICLE_SPEED_MPS,
    added,
    observe_peers,
    put_flight,
    put_vector,
    rank,
    squash,
)
from cosim.engine.heading_rows import heading_rows
from cosim.engine.observations import CompiledTerm, Observation
from cosim.engine.probes import probes
from cosim.engine.rows import node_rows, own_rows, peer_rows
from cosim.engine.surroundings import surroundings
from cosim.engine.world import World
from cosim.physics.rates import rate_bps
from cosim.physics.skyline import Skyline, roof_m
from cosim.support.jit import Floats, Record, Records, Singles, bind, inlined, kernel

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation

_LISTED_NODES, _ROW = 4, 7
_CROWDS, _CROWD_FEATURES = 4, 3
_NEAR_M = 150.0
_PIXELS = 48


def _flight(simulation: Simulation) -> CompiledTerm:
    return CompiledTerm(FLIGHT_FEATURES, lambda out: bind(_observe_flight, simulation.world, out))


def _peers(simulation: Simulation) -> CompiledTerm:
    return CompiledTerm(PEER_FEATURES, lambda out: bind(observe_peers, simulation.world, out))


def _nearest(simulation: Simulation) -> CompiledTerm:
    world, urgency = simulation.world, simulation.mission.urgency()
    rankings = np.zeros((len(world.seeds), _LISTED_NODES), RANK)
    size = _CROWDS * _CROWD_FEATURES + _LISTED_NODES * _ROW
    return CompiledTerm(size, lambda out: bind(_observe_nearest, world, *urgency, rankings, out))


def _nodes(simulation: Simulation) -> CompiledTerm:
    world, urgency = simulation.world, simulation.mission.urgency()
    nodes = world.nodes.shape[1]
    low = np.repeat(np.array([-1, 0], np.float32), [nodes * _ROW, nodes])
    shown = (low, np.ones_like(low)), {"nodes": (nodes, _ROW), "mask": (nodes,)}
    return CompiledTerm(len(low), lambda out: bind(_observe_nodes, world, *urgency, out), *shown)


def _rates(simulation: Simulation) -> CompiledTerm:
    world, urgency = simulation.world, simulation.mission.urgency()
    size = 2 * world.nodes.shape[1]
    return CompiledTerm(size, lambda out: bind(_observe_rates, world, *urgency, out))


def _map(simulation: Simulation) -> CompiledTerm:
    world, urgency, shape = simulation.world, simulation.mission.urgency(), (4, _PIXELS, _PIXELS)
    x_min, y_min, x_max, y_max = world.airframe.area_m
    middles = (np.arange(_PIXELS) + 0.5) / _PIXELS
    buildings = np.zeros(_PIXELS**2, np.float32)
    xs_m, ys_m = x_min + middles * (x_max - x_min), y_max - middles * (y_max - y_min)
    roadmap = simulation.flight.roadmap
    for skyline in filter(None, [simulation.skyline, roadmap and roadmap.obstacles.skyline]):
        _mark_roofs(skyline, xs_m, ys_m, buildings)
    zeros = np.zeros(math.prod(shape), np.float32)
    sources, shown = (world, *urgency, buildings), ((zeros, zeros + 1), {"map": shape})
    return CompiledTerm(len(zeros), lambda out: bind(_observe_map, *sources, out), *shown)


GENERAL_TERMS = [
    Observation(build.__name__.lstrip("_"), compile=build)
    for build in (
        *(_flight, _nearest, _peers, _nodes, _rates, _map, surroundings, probes),
        *(own_rows, node_rows, heading_rows, peer_rows),
    )
]


@kernel
def _observe_flight(world: World, observations: Singles) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            put_flight(world, uav, observations[env, index])


@inlined
def _put_node(uav: Record, node: Record, urgency: float, is_own: bool, row: Singles) -> None:
    """The way to it, its nearness, its velocity, its urgency, and whether this UAV serves it."""
    row[2] = put_vector(row, 0, node.x_m - uav.x_m, node.y_m - uav.y_m, DISTANCE_M)
    put_vector(row, 3, node.vx_mps, node.vy_mps, VEHICLE_SPEED_MPS)
    row[5], row[6] = urgency, is_own


@kernel
def _observe_nearest(
    world: World, values: Floats, full_scale: float, rankings: Records, observations: Singles
) -> None:
    """Four weighted centres of the nodes that this UAV serves, then the nearest of them.

    The weights are equal; by urgency; falling off within 300 m; and falling off within 150 m.
    """
    for env in range(*world.span):
        nodes, nearest = world.nodes[env], rankings[env]
        for index, uav in enumerate(world.uavs[env]):
            features, count = observations[env, index], 0
            features[:] = 0
            every = urgent = wide = near = (0.0, 0.0, 0.0)
            for node_index in range(len(nodes)):
                node = nodes[node_index]
                if node.present and node.keeper == index:
                    way_m = node.x_m - uav.x_m, node.y_m - uav.y_m
                    spread = (way_m[0] ** 2 + way_m[1] ** 2) * _NEAR_M**-2
                    every = added(every, way_m, 1.0)
                    urgent = added(urgent, way_m, abs(squash(values[env, node_index], full_scale)))
                    wide = added(wide, way_m, 1 / (1 + spread / 4) ** 2)
                    near = added(near, way_m, 1 / (1 + spread) ** 2)
                    if count < _LISTED_NODES or -spread > nearest[-1].score:
                        count = rank(nearest, count, -spread, node_index)
            for crowd, (east_m, north_m, total) in enumerate((every, urgent, wide, near)):
                if total > 0:
                    put_vector(features, crowd * _CROWD_FEATURES, east_m, north_m, _NEAR_M * total)
                    features[crowd * _CROWD_FEATURES + 2] = squash(total, 3.0)
            for position, leader in enumerate(nearest[:count]):
                row = features[_CROWDS * _CROWD_FEATURES + position * _ROW :]
                urgency = squash(values[env, leader.node], full_scale)
                _put_node(uav, nodes[leader.node], urgency, True, row)


@kernel
def _observe_nodes(world: World, values: Floats, full_scale: float, observations: Singles) -> None:
    """A row for each node, then a 1 for each that is present."""
    for env in range(*world.span):
        nodes = world.nodes[env]
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[:] = 0
            for node_index, node in enumerate(nodes):
                if node.present:
                    urgency = squash(values[env, node_index], full_scale)
                    row = features[node_index * _ROW :]
                    _put_node(uav, node, urgency, node.keeper == index, row)
                    features[len(nodes) * _ROW + node_index] = 1


@kernel
def _observe_rates(world: World, values: Floats, full_scale: float, observations: Singles) -> None:
    """For each node whose link to this UAV was in use in the last slot: its rate and urgency."""
    for env in range(*world.span):
        for index, features in enumerate(observations[env]):
            features[:] = 0
            for node_index, link in enumerate(world.links[env, index]):
                if link.in_use and world.slot[0]:
                    link_bps = rate_bps(world.channel, link.gain, link.is_blocked)
                    features[2 * node_index] = squash(link_bps, world.channel.bandwidth_hz)
                    features[2 * node_index + 1] = squash(values[env, node_index], full_scale)


@kernel
def _mark_roofs(skyline: Skyline, xs_m: Floats, ys_m: Floats, pixels: Singles) -> None:
    for row, y_m in enumerate(ys_m):
        for column, x_m in enumerate(xs_m):
            if roof_m(skyline, x_m, y_m) > 0:
                pixels[row * len(xs_m) + column] = 1


@kernel
def _observe_map(
    world: World, values: Floats, full_scale: float, buildings: Singles, observations: Singles
) -> None:
    """Four layers, north up: nodes, brighter the more urgent; this UAV; its peers; obstacles."""
    layer = _PIXELS**2
    for env in range(*world.span):
        for index in range(world.uavs.shape[1]):
            image = observations[env, index]
            image[:] = 0
            for node_index, node in enumerate(world.nodes[env]):
                if node.present:
                    level = 0.5 + abs(squash(values[env, node_index], full_scale)) / 2
                    image[_pixel(world, node)] = max(image[_pixel(world, node)], level)
            for other, uav in enumerate(world.uavs[env]):
                image[(1 if other == index else 2) * layer + _pixel(world, uav)] = 1
            for pixel, is_built in enumerate(buildings):
                image[3 * layer + pixel] = is_built


@inlined
def _pixel(world: World, thing: Record) -> int:
    x_min, y_min, x_max, y_max = world.airframe.area_m
    column = min(max(int(_PIXELS * (thing.x_m - x_min) / (x_max - x_min)), 0), _PIXELS - 1)
    row = min(max(int(_PIXELS * (y_max - thing.y_m) / (y_max - y_min)), 0), _PIXELS - 1)
    return _PIXELS * row + column

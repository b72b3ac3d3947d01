"""The observation term `heading_rows`: what the links would be after flying each way.

Its rows are eight headings, and standing still. For each, the channel is worked out as from a
radio map, to the nodes where they will be if they go straight on. Slots take turns between a short
and a long flight.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from cosim.engine.features import RANK, squash
from cosim.engine.flight.airframe import LANDED
from cosim.engine.observations import CompiledTerm
from cosim.engine.rows import (
    FEATURE,
    LISTED_NODES,
    list_nodes,
    nearest_peer_m,
    tables,
    urgency_of,
)
from cosim.engine.surroundings import EAST, free_share_ahead
from cosim.engine.world import World, ground_distance_m
from cosim.physics.channel import GainTable, planned_gain
from cosim.physics.kinematics import length
from cosim.physics.obstacles import Obstacles
from cosim.physics.rates import rate_bps
from cosim.support.elementary import log
from cosim.support.jit import Floats, Record, Records, Singles, Stage, bind, inlined, kernel, record

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation

_HEADINGS = len(EAST) + 1
_FLIGHTS_S = (4.0, 11.0)
_TRUST_S = 30.0  # a node's velocity tells less and less about where it will be
_CROWDED_M = 150.0
_LEAST_BITS_PER_HZ = 0.05  # a node out of reach does not wait for ever
_SCALES = (0.12, 0.1, 0.04)  # of each measure's differences between the headings
_MEASURES = len(_SCALES)
_LISTED = record(
    urgency=float,
    peer=int,  # the other UAV with the best link to it; the next two are that link's
    gain=float,
    bits_per_hz=float,
)
_SHARE = record(nodes=float, slowness=float)  # of one UAV


def heading_rows(simulation: Simulation) -> CompiledTerm:
    """Make the term for this simulation."""
    world, urgency, roadmap = (
        simulation.world,
        simulation.mission.urgency(),
        simulation.flight.roadmap,
    )
    envs, uavs = world.uavs.shape
    # Each UAV has a world of its own, in which its headings are the UAVs.
    probes = np.zeros((uavs, envs, _HEADINGS), world.uavs.dtype)
    ahead = np.zeros((uavs, envs, LISTED_NODES), world.nodes.dtype)
    links = np.zeros((*probes.shape, LISTED_NODES), world.links.dtype)
    listed, ranking = np.zeros(ahead.shape, _LISTED), np.zeros((envs, LISTED_NODES), RANK)
    shares = np.zeros((envs, uavs), _SHARE)
    measures = np.zeros((envs, uavs, len(_FLIGHTS_S), _MEASURES, _HEADINGS))
    worlds = [
        world._replace(uavs=a, nodes=b, links=c)
        for a, b, c in zip(probes, ahead, links, strict=True)
    ]
    table, obstacles = simulation.gain_table, roadmap and roadmap.obstacles

    def stages(out: Singles) -> list[Stage]:
        return [
            bind(_place, world, table, *urgency, ranking, listed, probes, ahead, links),
            *(stage for each in worlds for stage in simulation.gain_stages(each)),
            bind(_observe, world, obstacles, listed, probes, links, shares, measures, out),
        ]

    return tables([_HEADINGS], stages, measures)


@inlined
def _direction(heading: int) -> tuple[float, float]:
    return (EAST[heading], EAST[heading - 2]) if heading < len(EAST) else (0.0, 0.0)


@inlined
def _fly(world: World, uav: Record, heading: int, flight_s: float, probe: Record) -> None:
    """Put the probe where the UAV would be, after turning as fast as it can."""
    airframe, (east, north) = world.airframe, _direction(heading)
    east_mps, north_mps = east * airframe.max_speed_mps, north * airframe.max_speed_mps
    change_x, change_y, lag_s = east_mps - uav.vx_mps, north_mps - uav.vy_mps, 0.0
    if airframe.inertia.lag_s:
        turn_s = length(change_x, change_y) * airframe.inertia.step_s / airframe.inertia.step_mps
        lag_s = turn_s / 2 if turn_s <= flight_s else flight_s - flight_s**2 / (2 * turn_s)
    x_min, y_min, x_max, y_max = airframe.area_m
    probe.x_m = min(max(uav.x_m + east_mps * flight_s - change_x * lag_s, x_min), x_max)
    probe.y_m = min(max(uav.y_m + north_mps * flight_s - change_y * lag_s, y_min), y_max)
    probe.altitude_m, probe.has_links = uav.altitude_m, uav.mode < LANDED


@kernel
def _place(
    world: World,
    table: GainTable,
    values: Floats,
    full_scale: float,
    ranking: Records,
    listed: Records,
    probes: Records,
    ahead: Records,
    links: Records,
) -> None:
    flight_s = _FLIGHTS_S[world.slot[0] % 2]
    lead_s = flight_s / (1 + flight_s / _TRUST_S)
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            count, _ = list_nodes(world, env, index, values[env], full_scale, ranking[env])
            count *= uav.mode < LANDED
            for heading, probe in enumerate(probes[index, env]):
                _fly(world, uav, heading, flight_s, probe)
                for number, link in enumerate(links[index, env, heading]):
                    link.wanted = number < count
            for number, entry in enumerate(ranking[env, :count]):
                node, there = world.nodes[env, entry.node], ahead[index, env, number]
                there.x_m, there.y_m = (
                    node.x_m + lead_s * node.vx_mps,
                    node.y_m + lead_s * node.vy_mps,
                )
                listed[index, env, number].urgency = urgency_of(values[env, entry.node], full_scale)
                _find_peer(world, table, env, index, entry.node, listed[index, env, number])


@inlined
def _find_peer(
    world: World, table: GainTable, env: int, index: int, node_index: int, entry: Record
) -> None:
    """Where the mission has not worked a link out, the usual gain at its distance stands in."""
    entry.peer, entry.gain, is_blocked = index, 0.0, False
    for other, peer in enumerate(world.uavs[env]):
        if other != index and peer.mode < LANDED:
            link = world.links[env, other, node_index]
            gain = link.gain
            if not gain:
                ground_m = ground_distance_m(peer, world.nodes[env, node_index])
                gain = planned_gain(table, ground_m, peer.altitude_m)
            if gain > entry.gain:
                entry.peer, entry.gain = other, gain
                is_blocked = link.is_blocked
    entry.bits_per_hz = rate_bps(world.channel, entry.gain, is_blocked) / world.channel.bandwidth_hz


@inlined
def _measure(
    world: World, index: int, listed: Records, links: Records, shares: Records
) -> tuple[float, float, float]:
    """How good the service is: in the mean rate, in the wait for a turn, and for urgent nodes.

    Each node goes to the UAV with the higher gain, whose nodes share its time. If they take turns
    at best, their waits add up to half the square of the summed roots of their upload times.
    """
    for share in shares:
        share.nodes = share.slowness = 0.0
    product, wait, urgent, urgency, count = 1.0, 1e-9, 0.0, 1e-9, 0
    for link, entry in zip(links, listed):  # noqa: B905
        shares[index if link.gain >= entry.gain else entry.peer].nodes += link.wanted
    for link, entry in zip(links, listed):  # noqa: B905
        if link.wanted:
            share, bits = shares[entry.peer], entry.bits_per_hz
            if link.gain >= entry.gain:
                link_bps = rate_bps(world.channel, link.gain, link.is_blocked)
                share, bits = shares[index], link_bps / world.channel.bandwidth_hz
            product *= 1 + 10 * bits / share.nodes
            wait += 1 / (bits + _LEAST_BITS_PER_HZ)
            share.slowness += 1 / math.sqrt(bits + _LEAST_BITS_PER_HZ)
            urgent += entry.urgency * squash(bits, 1.0)
            urgency, count = urgency + entry.urgency, count + 1
    for share in shares:
        wait += share.slowness**2 / 2
    return log(product) / max(count, 1), -log(wait) / 2, urgent / urgency


@kernel
def _observe(
    world: World,
    obstacles: Obstacles | None,
    listed: Records,
    probes: Records,
    links: Records,
    shares: Records,
    measures: Floats,
    observations: Singles,
) -> None:
    airframe = world.airframe
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            rows, own = observations[env, index], measures[env, index]
            if not world.slot[0]:
                own[:] = 0
            newest = own[world.slot[0] % 2]
            for heading in range(_HEADINGS):
                found = _measure(
                    world, index, listed[index, env], links[index, env, heading], shares[env]
                )
                newest[0, heading], newest[1, heading], newest[2, heading] = found
            for flight in range(len(_FLIGHTS_S)):
                for measure, scale in enumerate(_SCALES):
                    values = own[flight, measure]
                    mean = values.sum() / _HEADINGS
                    for heading in range(_HEADINGS):
                        at = FEATURE + flight * _MEASURES + measure
                        rows[heading, at] = squash(values[heading] - mean, scale)
            for heading, row in enumerate(rows):
                (east, north), features = _direction(heading), row[FEATURE:]
                row[0], row[1], row[FEATURE - 1] = east, north, 1
                features[6] = 1 - free_share_ahead(airframe.area_m, obstacles, uav, east, north)
                along = (east * uav.vx_mps + north * uav.vy_mps) / airframe.max_speed_mps
                features[7], features[8] = min(max(along, -1.0), 1.0), heading == len(EAST)
                features[9] = own[0, 2, _HEADINGS - 1]
                peer_m = nearest_peer_m(world.uavs[env], index, probes[index, env, heading])
                features[10] = _CROWDED_M / (_CROWDED_M + peer_m)

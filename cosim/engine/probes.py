"""The observation term `probes`: where round a UAV its nodes' links would be better.

Positions alone do not tell, since buildings and shadowing decide. So in each slot the links are
worked out for one more point, as from a radio map, and the latest points are remembered.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from cosim.engine.features import put_vector, squash
from cosim.engine.observations import CompiledTerm
from cosim.engine.world import World
from cosim.physics.kinematics import length
from cosim.physics.rates import rate_bps
from cosim.support.jit import Record, Records, Singles, Stage, bind, inlined, kernel, record

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation

_PROBE = record(x_m=float, y_m=float, quality=float)
_KEPT, _FEATURES = 16, 10
_RADII_M = (20.0, 80.0, 40.0, 160.0)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_HALF_BITS_PER_HZ = 3.0  # the spectral efficiency at which a link has the quality 0.5
_LEAD_S = 5.0
_GAIN = 0.03  # in quality: the scale of a probe's lead


def probes(simulation: Simulation) -> CompiledTerm:
    """Make the term for this simulation."""
    world, kept = simulation.world, np.zeros((*simulation.world.uavs.shape, _KEPT), _PROBE)
    there = world._replace(
        uavs=world.uavs.copy(), nodes=world.nodes.copy(), links=world.links.copy()
    )

    def stages(out: Singles) -> list[Stage]:
        observe = bind(_observe, world, there.uavs, there.links, kept, out)
        return [
            bind(_place, world, there.uavs, there.nodes, there.links),
            *simulation.gain_stages(there),
            observe,
        ]

    return CompiledTerm(_FEATURES, stages, memory=[kept])


@kernel
def _place(world: World, probing: Records, ahead: Records, links: Records) -> None:
    """The points spiral round each UAV. The nodes are taken where they will soon be."""
    slot, (x_min, y_min, x_max, y_max) = world.slot[0], world.airframe.area_m
    radius_m, angle = _RADII_M[slot % len(_RADII_M)], slot * _GOLDEN_ANGLE
    east_m, north_m = radius_m * math.cos(angle), radius_m * math.sin(angle)
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            probe = probing[env, index]
            probe.x_m = min(max(uav.x_m + east_m, x_min), x_max)
            probe.y_m = min(max(uav.y_m + north_m, y_min), y_max)
            probe.altitude_m, probe.has_links = uav.altitude_m, slot > 0
            for node_index, node in enumerate(world.nodes[env]):
                links[env, index, node_index].wanted = node.present and node.keeper == index
        for node_index, node in enumerate(world.nodes[env]):
            ahead[env, node_index].x_m = node.x_m + _LEAD_S * node.vx_mps
            ahead[env, node_index].y_m = node.y_m + _LEAD_S * node.vy_mps


@kernel
def _observe(
    world: World, probing: Records, links: Records, kept: Records, observations: Singles
) -> None:
    slot = world.slot[0]
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[:] = 0
            if slot:
                newest, at = kept[env, index, (slot - 1) % _KEPT], probing[env, index]
                newest.x_m, newest.y_m = at.x_m, at.y_m
                newest.quality = _quality(world, links[env, index], links[env, index])
                own = _quality(world, world.links[env, index], links[env, index])
                _put_probes(uav, kept[env, index, :slot], own, features)


@inlined
def _quality(world: World, links: Records, counted: Records) -> float:
    """The mean, over the nodes that the UAV serves, of a rate squashed into [0, 1)."""
    total, count, scale_bps = 0.0, 0, _HALF_BITS_PER_HZ * world.channel.bandwidth_hz
    for node_index, link in enumerate(links):
        count += counted[node_index].wanted
        if counted[node_index].wanted and link.wanted:
            total += squash(rate_bps(world.channel, link.gain, link.is_blocked), scale_bps)
    return total / max(count, 1)


@inlined
def _put_probes(uav: Record, kept: Records, own: float, features: Singles) -> None:
    """The way to the best probe at two scales, and its lead; the slope; the quality here."""
    best, mean = kept[0], 0.0
    for probe in kept:
        best = probe if probe.quality > best.quality else best
        mean += probe.quality / len(kept)
    east = north = 0.0
    for probe in kept:
        east_m, north_m = probe.x_m - uav.x_m, probe.y_m - uav.y_m
        pull = (probe.quality - mean) / (length(east_m, north_m) + _RADII_M[0])
        east, north = east + pull * east_m, north + pull * north_m
    put_vector(features, 0, best.x_m - uav.x_m, best.y_m - uav.y_m, _RADII_M[0])
    put_vector(features, 2, best.x_m - uav.x_m, best.y_m - uav.y_m, _RADII_M[-1])
    put_vector(features, 4, east, north, _GAIN * 4)
    features[6], features[7] = squash(best.quality - own, _GAIN), squash(mean - own, _GAIN)
    features[8], features[9] = own, best.quality

"""What simultaneous uploads do to each other, and to the nodes that they charge."""

import math

from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.state import Network, could_send
from cosim.physics.harvesting import harvested_w
from cosim.support.jit import inlined, kernel


@kernel
def cross_links(world: World, network: Network, shares_band: bool) -> None:
    """A node that uploads to one UAV is not charged by another, but may be overheard by it."""
    for env in range(*world.span):
        errands = network.errands[env]
        for index, errand in enumerate(errands):
            for other in range(len(errands) if errand.source != NOBODY else 0):
                if other != index and errands[other].source != NOBODY:
                    link = world.links[env, index, errands[other].source]
                    link.wanted, link.in_use = shares_band, False


@kernel
def interfere(world: World, network: Network) -> None:
    """Uploads that share a slot interfere for the whole of it."""
    for env in range(*world.span):
        errands = network.errands[env]
        for index, errand in enumerate(errands):
            if errand.source != NOBODY:
                links, heard = world.links[env, index], 0.0
                for other, theirs in enumerate(errands):
                    if other != index and theirs.source != NOBODY:
                        heard += links[theirs.source].gain * links[theirs.source].fading
                links[errand.source].interference = heard


@kernel
def share_harvest(world: World, network: Network) -> None:
    """Replace what each UAV would charge alone with its share of what they charge together."""
    for env in range(*world.span):
        for index, errand in enumerate(network.errands[env]):
            if _beam_s(world, network, env, index):
                harvest_j = 0.0
                for place, link in enumerate(world.links[env, index]):
                    if link.in_use and place != errand.source:
                        harvest_j += _share_j(world, network, env, index, place)
                errand.charging_w = harvest_j / errand.sending_s


@inlined
def _beam_s(world: World, network: Network, env: int, index: int) -> float:
    """For how long, from the start of the slot just flown, a UAV has been charging."""
    errand = network.errands[env, index]
    is_on = errand.source != NOBODY and could_send(network, world.uavs[env, index])
    return float(errand.sending_s) if is_on else 0.0


@inlined
def _share_j(world: World, network: Network, env: int, index: int, place: int) -> float:
    """A node's input is the sum of the beams still on. Its output is credited in proportion."""
    own = world.links[env, index, place]
    from_s = share_j = 0.0
    while from_s < network.errands[env, index].sending_s:
        gain, until_s = 0.0, math.inf
        for other in range(world.uavs.shape[1]):
            link, beam_s = world.links[env, other, place], _beam_s(world, network, env, other)
            if link.in_use and beam_s > from_s:
                gain += link.gain * link.fading
                until_s = min(until_s, beam_s)
        if gain:
            output_w = harvested_w(network.harvester, network.charging_power_w * gain)
            share_j += output_w * (until_s - from_s) * own.gain * own.fading / gain
        from_s = until_s
    return share_j

"""The uplinks: which UAV of a fleet a node sends to, at what power, and their interference."""

import numpy as np

from cosim.engine.actions import power_share
from cosim.engine.links import attach
from cosim.engine.world import NOBODY, World
from cosim.support.jit import Floats, Ints, Records, Stage, bind, kernel, record

_UPLINK = record(uav=int, channel=int)
_CHANNEL = record(mean_interference=float, interference=float)


def fleet_stages(
    world: World, shares_band: bool, take_turns: bool
) -> tuple[list[Stage], list[Stage]]:
    """Return the association stages, run before fading, and the interference stages, run after.

    Both lists are empty for one UAV. The second is empty unless the UAVs share a band.
    """
    if world.uavs.shape[1] == 1:
        return [], []
    uplinks, loads = np.zeros(world.nodes.shape, _UPLINK), np.zeros(world.uavs.shape, int)
    attaching = bind(_attach_nodes, world, shares_band, uplinks, loads)
    if not shares_band:
        return [attaching], []
    channels = np.zeros(world.nodes.shape, _CHANNEL)
    return [attaching], [bind(_interfere, world, take_turns, uplinks, loads, channels)]


@kernel
def _attach_nodes(world: World, shares_band: bool, uplinks: Records, loads: Ints) -> None:
    """A node sends to the UAV with the highest mean gain, on that UAV's next free channel."""
    for env in range(*world.span):
        links = world.links[env]
        loads[env] = 0
        for node_index, uplink in enumerate(uplinks[env]):
            uplink.uav = best = attach(links, node_index)
            for index in range(0 if shares_band else len(links)):
                links[index, node_index].wanted = index == best
            if best != NOBODY:
                uplink.channel = loads[env, best]
                loads[env, best] += 1


@kernel
def set_powers(world: World, actions: Floats, start: int) -> None:
    """Each node sends at the power that its own UAV asks for, which scales all of its gains."""
    for env in range(*world.span):
        for index, links in enumerate(world.links[env]):
            share = power_share(actions[env, index], start)
            for node_index, link in enumerate(links):
                for to_any in world.links[env, :, node_index]:
                    to_any.gain *= share if link.in_use and to_any.wanted else 1.0


@kernel
def _interfere(
    world: World, take_turns: bool, uplinks: Records, loads: Ints, channels: Records
) -> None:
    """Sum the interference: a UAV's k-th node shares a channel with every other UAV's k-th.

    Nodes that take turns are all on one channel, and each is heard for its share of the time.
    """
    for env in range(*world.span):
        for index, links in enumerate(world.links[env]):
            used = min(loads[env, index], 1) if take_turns else loads[env, index]
            heard = channels[env]
            for channel in heard[:used]:
                channel.mean_interference = channel.interference = 0.0
            for node_index, uplink in enumerate(uplinks[env]):
                number = 0 if take_turns else uplink.channel
                if uplink.uav != NOBODY and uplink.uav != index and number < used:
                    gain = links[node_index].gain / (loads[env, uplink.uav] if take_turns else 1)
                    heard[number].mean_interference += gain
                    heard[number].interference += gain * links[node_index].fading
            for node_index, uplink in enumerate(uplinks[env]):
                if uplink.uav == index:
                    channel = heard[0 if take_turns else uplink.channel]
                    links[node_index].mean_interference = channel.mean_interference
                    links[node_index].interference = channel.interference

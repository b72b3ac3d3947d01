"""Interference between a fleet's simultaneous uploads, and charging by several UAVs at once."""

import math

from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.harvesting import harvested_w
from cosim.missions.wireless_power.state import PowerState, could_send
from cosim.support.jit import inlined, kernel


@kernel
def cross_links(world: World, state: PowerState, shares_band: bool) -> None:
    """Mark a node that uploads to one UAV as not charged by the others.

    On a shared band its links to them are still computed, because it interferes there.
    """
    for env in range(*world.span):
        tasks = state.tasks[env]
        for index, task in enumerate(tasks):
            for other in range(len(tasks) if task.source != NOBODY else 0):
                if other != index and tasks[other].source != NOBODY:
                    link = world.links[env, index, tasks[other].source]
                    link.wanted, link.in_use = shares_band, False


@kernel
def interfere(world: World, state: PowerState) -> None:
    """Set each upload's interference: the summed faded gains of the other uploading nodes.

    Uploads that share a slot interfere for all of it.
    """
    for env in range(*world.span):
        tasks = state.tasks[env]
        for index, task in enumerate(tasks):
            if task.source != NOBODY:
                links, heard = world.links[env, index], 0.0
                for other, theirs in enumerate(tasks):
                    if other != index and theirs.source != NOBODY:
                        heard += links[theirs.source].gain * links[theirs.source].fading
                links[task.source].interference = heard


@kernel
def share_harvest(world: World, state: PowerState) -> None:
    """Set each UAV's charging power to its share of what the nodes harvest from all UAVs."""
    for env in range(*world.span):
        for index, task in enumerate(state.tasks[env]):
            if _beam_s(world, state, env, index):
                harvest_j = 0.0
                for node_index, link in enumerate(world.links[env, index]):
                    if link.in_use and node_index != task.source:
                        harvest_j += _share_j(world, state, env, index, node_index)
                task.charging_w = harvest_j / task.sending_s


@inlined
def _beam_s(world: World, state: PowerState, env: int, index: int) -> float:
    """For how long, from the start of the slot just flown, a UAV has been charging."""
    task = state.tasks[env, index]
    is_on = task.source != NOBODY and could_send(state, world.uavs[env, index])
    return float(task.sending_s) if is_on else 0.0


@inlined
def _share_j(world: World, state: PowerState, env: int, index: int, node_index: int) -> float:
    """Return one UAV's share, in J, of the energy that a node harvests in this slot.

    The node's input is the sum of the active beams. Its output is split in proportion to them.
    """
    own = world.links[env, index, node_index]
    from_s = share_j = 0.0
    while from_s < state.tasks[env, index].sending_s:
        gain, until_s = 0.0, math.inf
        for other in range(world.uavs.shape[1]):
            link, beam_s = world.links[env, other, node_index], _beam_s(world, state, env, other)
            if link.in_use and beam_s > from_s:
                gain += link.gain * link.fading
                until_s = min(until_s, beam_s)
        if gain:
            output_w = harvested_w(state.harvester, state.charging_power_w * gain)
            share_j += output_w * (until_s - from_s) * own.gain * own.fading / gain
        from_s = until_s
    return share_j

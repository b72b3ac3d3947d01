"""Buffers and the fly-hover-communicate cycle.

The links evaluated at the end of one slot carry the upload and the charging of the next.
"""

import math

from cosim.engine.links import capacity_bps
from cosim.engine.world import NOBODY, World, ground_distance_m, is_within
from cosim.missions.wireless_power.harvesting import harvested_w
from cosim.missions.wireless_power.state import PowerState, can_serve, could_send
from cosim.physics.arrivals import draw_poisson
from cosim.support.jit import Floats, Record, Records, inlined, kernel
from cosim.support.streams import Purpose, open_stream, random_bits, uniform


@kernel
def fill_first_buffers(world: World, state: PowerState) -> None:
    """Give each present node its arrival rate and a random backlog, at an episode's start."""
    for env in range(*world.span):
        for node_index, node in enumerate(world.nodes[env]):
            if node.present:
                state.tallies[env].start_packets += _new_buffer(world, state, env, node_index)


@inlined
def _new_buffer(world: World, state: PowerState, env: int, node_index: int) -> int:
    stream = open_stream(world.seeds[env], Purpose.NEW_BUFFER, world.slot[0])
    buffer = state.buffers[env, node_index]
    drawn = int(uniform(stream, 2 * node_index) * state.drawn_rates)
    given = state.given_rates[node_index]
    buffer.rate_index = drawn if given < 0 else given
    buffer.packets = int(uniform(stream, 2 * node_index + 1) * (state.start_packets + 1))
    return int(buffer.packets)


@kernel
def set_triggers(world: World, state: PowerState, triggers: Floats) -> None:
    """Set each UAV's trigger radius from `triggers` [env, uav], a fraction of the maximum."""
    for env in range(*world.span):
        for index, task in enumerate(state.tasks[env]):
            task.trigger_radius_m = triggers[env, index] * state.trigger_radius_m


@kernel
def serve(world: World, state: PowerState) -> None:
    """Advance the uploads and packet arrivals by one slot, then start uploads and select links."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            task, outcome = state.tasks[env, index], state.outcomes[env, index]
            outcome.collection = outcome.harvest_j = outcome.gained_m = 0.0
            outcome.finished_rate_bps = outcome.finished_harvest_j = 0.0
            outcome.finished_nodes = 0
            if task.source != NOBODY:
                _continue_upload(world, state, env, uav, task, outcome)
            _approach_target(world.nodes[env], uav, task, outcome)
        _generate_packets(world, state, env)
        for index, uav in enumerate(world.uavs[env]):
            task = state.tasks[env, index]
            _try_to_start_upload(state, env, uav, task)
            _choose_links(state, world.nodes[env], uav, task, world.links[env, index])


@inlined
def _has_left(node: Record) -> bool:
    return bool(node.entered or not node.present)


@inlined
def _continue_upload(
    world: World, state: PowerState, env: int, uav: Record, task: Record, outcome: Record
) -> None:
    has_sent = could_send(state, uav)
    if has_sent:
        _transfer(state, state.tallies[env], task, outcome, task.sending_s < world.airframe.slot_s)
    if task.source == NOBODY:
        return
    node = world.nodes[env, task.source]
    if not has_sent or _has_left(node) or not is_within(uav, node, state.collection_radius_m):
        state.buffers[env, task.source].packets += math.ceil(task.unsent_packets)
        task.source, task.unsent_packets = NOBODY, 0.0


@inlined
def _transfer(
    state: PowerState, tally: Record, task: Record, outcome: Record, is_last_slot: bool
) -> None:
    sent_packets = task.rate_bps * task.sending_s / state.packet_bit
    unsent_packets = 0.0 if is_last_slot else max(task.unsent_packets - sent_packets, 0.0)
    tally.delivered_packets += math.ceil(task.unsent_packets) - math.ceil(unsent_packets)
    outcome.collection += task.rate_bps / 1e6 * sent_packets / state.buffer_packets
    task.unsent_packets = unsent_packets
    task.elapsed_s += task.sending_s

    harvest_j = task.charging_w * task.sending_s
    task.upload_harvest_j += harvest_j
    outcome.harvest_j += harvest_j
    tally.harvest_j += harvest_j

    if unsent_packets == 0:
        mean_rate_bps = task.taken_packets * state.packet_bit / task.elapsed_s
        outcome.finished_rate_bps += mean_rate_bps
        outcome.finished_harvest_j += task.upload_harvest_j
        outcome.finished_nodes += task.charged_nodes + 1
        tally.hovers += 1
        tally.sum_rate_bps += mean_rate_bps
        tally.charged_nodes += task.charged_nodes
        task.source = NOBODY


@inlined
def _approach_target(nodes: Records, uav: Record, task: Record, outcome: Record) -> None:
    if task.target == NOBODY or _has_left(nodes[task.target]):
        task.target = NOBODY
    else:
        distance_m = ground_distance_m(uav, nodes[task.target])
        outcome.gained_m += task.target_distance_m - distance_m
        task.target_distance_m = distance_m


@inlined
def _generate_packets(world: World, state: PowerState, env: int) -> None:
    """Add Poisson arrivals. Drop what overflows, and the backlog of a vehicle that has left."""
    stream = open_stream(world.seeds[env], Purpose.ARRIVALS, world.slot[0])
    generated = dropped = overflowing = 0
    for node_index, buffer in enumerate(state.buffers[env]):
        node = world.nodes[env, node_index]
        if _has_left(node):
            dropped += buffer.packets
            buffer.packets = 0
            if node.present:
                generated += _new_buffer(world, state, env, node_index)
        else:
            bits = random_bits(stream, node_index)
            arrivals = draw_poisson(state.arrivals, buffer.rate_index, bits)
            excess = max(buffer.packets + arrivals - state.buffer_packets, 0)
            buffer.packets += arrivals - excess
            generated += arrivals
            dropped += excess
            overflowing += excess > 0
    state.tallies[env].generated_packets += generated
    state.tallies[env].dropped_packets += dropped
    state.tallies[env].overflowing_nodes = overflowing


@inlined
def _try_to_start_upload(state: PowerState, env: int, uav: Record, task: Record) -> None:
    if not can_serve(state, uav) or task.source != NOBODY or task.target == NOBODY:
        return
    if task.target_distance_m > min(task.trigger_radius_m, state.collection_radius_m):
        return
    buffer = state.buffers[env, task.target]
    if buffer.packets:
        task.source = task.target
        task.unsent_packets = task.taken_packets = buffer.packets
        task.elapsed_s = task.upload_harvest_j = 0.0
        buffer.packets = 0
    task.target = NOBODY


@inlined
def _choose_links(
    state: PowerState, nodes: Records, uav: Record, task: Record, links: Records
) -> None:
    uav.has_links = task.source != NOBODY
    if uav.has_links:
        for node_index, node in enumerate(nodes):
            is_charged = node.present and is_within(uav, node, state.charging_radius_m)
            link = links[node_index]
            link.wanted = link.in_use = is_charged or node_index == task.source
    elif task.sending_s:
        for link in links:
            link.wanted = link.in_use = link.is_active = False


@kernel
def judge_links(world: World, state: PowerState) -> None:
    """Compute each UAV's upload rate, charging power and sending time for the next slot.

    The UAV is full duplex: one node uploads while every other node in range is charged.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            task = state.tasks[env, index]
            task.rate_bps = task.charging_w = task.sending_s = 0.0
            task.charged_nodes = 0
            if task.source != NOBODY:
                for node_index, link in enumerate(world.links[env, index]):
                    link.is_active = link.in_use
                    if node_index == task.source:
                        task.rate_bps = capacity_bps(world.channel, link)
                    elif link.in_use:
                        received_w = state.charging_power_w * link.gain * link.fading
                        task.charging_w += harvested_w(state.harvester, received_w)
                        task.charged_nodes += 1
                needed_s = task.unsent_packets * state.packet_bit / task.rate_bps
                task.sending_s = min(needed_s, world.airframe.slot_s)
            uav.hover_s = 0.0 if state.serve_in_flight else task.sending_s

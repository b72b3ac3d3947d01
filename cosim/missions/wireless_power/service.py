"""Buffers and the fly-hover-communicate cycle.

The links judged at the end of one slot carry the upload and the charging of the next.
"""

import math

from cosim.engine.links import capacity_bps
from cosim.engine.world import NOBODY, World, ground_distance_m, is_within
from cosim.missions.wireless_power.state import Network, can_serve, could_send
from cosim.physics.arrivals import draw_poisson
from cosim.physics.harvesting import harvested_w
from cosim.support.jit import Record, Records, inlined, kernel
from cosim.support.streams import Purpose, open_stream, random_bits, uniform


@kernel
def fill_first_buffers(world: World, network: Network) -> None:
    for env in range(*world.span):
        for place, node in enumerate(world.nodes[env]):
            if node.present:
                network.tallies[env].start_packets += _new_buffer(world, network, env, place)


@inlined
def _new_buffer(world: World, network: Network, env: int, place: int) -> int:
    stream = open_stream(world.seeds[env], Purpose.NEW_BUFFER, world.slot[0])
    buffer = network.buffers[env, place]
    network.tallies[env].nodes += 1
    drawn = int(uniform(stream, 2 * place) * network.drawn_rates)
    buffer.rate_index = drawn if network.given_rates[place] < 0 else network.given_rates[place]
    buffer.packets = int(uniform(stream, 2 * place + 1) * (network.start_packets + 1))
    return int(buffer.packets)


@kernel
def serve(world: World, network: Network) -> None:
    """Settle the slot's uploads and arrivals, then start new uploads and name their links."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            errand, outcome = network.errands[env, index], network.outcomes[env, index]
            outcome.collection = outcome.harvest_j = outcome.gained_m = 0.0
            outcome.finished_rate_bps = outcome.finished_harvest_j = 0.0
            outcome.finished_nodes = 0
            if errand.source != NOBODY:
                _continue_upload(world, network, env, uav, errand, outcome)
            _approach_target(world.nodes[env], uav, errand, outcome)
        _generate_packets(world, network, env)
        for index, uav in enumerate(world.uavs[env]):
            errand = network.errands[env, index]
            _try_to_start_upload(network, env, uav, errand)
            _choose_links(network, world.nodes[env], uav, errand, world.links[env, index])


@inlined
def _has_left(node: Record) -> bool:
    return bool(node.entered or not node.present)


@inlined
def _continue_upload(
    world: World, network: Network, env: int, uav: Record, errand: Record, outcome: Record
) -> None:
    has_sent = could_send(network, uav)
    if has_sent:
        _transfer(
            network, network.tallies[env], errand, outcome, errand.sending_s < world.airframe.slot_s
        )
    if errand.source == NOBODY:
        return
    node = world.nodes[env, errand.source]
    if not has_sent or _has_left(node) or not is_within(uav, node, network.collection_radius_m):
        network.buffers[env, errand.source].packets += math.ceil(errand.unsent_packets)
        errand.source, errand.unsent_packets = NOBODY, 0.0


@inlined
def _transfer(
    network: Network, tally: Record, errand: Record, outcome: Record, is_last_slot: bool
) -> None:
    sent_packets = errand.rate_bps * errand.sending_s / network.packet_bit
    unsent_packets = 0.0 if is_last_slot else max(errand.unsent_packets - sent_packets, 0.0)
    tally.delivered_packets += math.ceil(errand.unsent_packets) - math.ceil(unsent_packets)
    outcome.collection += errand.rate_bps / 1e6 * sent_packets / network.buffer_packets
    errand.unsent_packets = unsent_packets
    errand.elapsed_s += errand.sending_s

    harvest_j = errand.charging_w * errand.sending_s
    errand.upload_harvest_j += harvest_j
    outcome.harvest_j += harvest_j
    tally.harvest_j += harvest_j

    if unsent_packets == 0:
        mean_rate_bps = errand.taken_packets * network.packet_bit / errand.elapsed_s
        outcome.finished_rate_bps += mean_rate_bps
        outcome.finished_harvest_j += errand.upload_harvest_j
        outcome.finished_nodes += errand.charged_nodes + 1
        tally.hovers += 1
        tally.sum_rate_bps += mean_rate_bps
        tally.charged_nodes += errand.charged_nodes
        errand.source = NOBODY


@inlined
def _approach_target(nodes: Records, uav: Record, errand: Record, outcome: Record) -> None:
    if errand.target == NOBODY or _has_left(nodes[errand.target]):
        errand.target = NOBODY
    else:
        distance_m = ground_distance_m(uav, nodes[errand.target])
        outcome.gained_m += errand.target_distance_m - distance_m
        errand.target_distance_m = distance_m


@inlined
def _generate_packets(world: World, network: Network, env: int) -> None:
    """What overflows is dropped, and so is what a vehicle takes with it when it leaves."""
    stream = open_stream(world.seeds[env], Purpose.ARRIVALS, world.slot[0])
    generated = dropped = overflowing = 0
    for place, buffer in enumerate(network.buffers[env]):
        node = world.nodes[env, place]
        if _has_left(node):
            dropped += buffer.packets
            buffer.packets = 0
            if node.present:
                generated += _new_buffer(world, network, env, place)
        else:
            arrivals = draw_poisson(network.arrivals, buffer.rate_index, random_bits(stream, place))
            excess = max(buffer.packets + arrivals - network.buffer_packets, 0)
            buffer.packets += arrivals - excess
            generated += arrivals
            dropped += excess
            overflowing += excess > 0
    network.tallies[env].generated_packets += generated
    network.tallies[env].dropped_packets += dropped
    network.tallies[env].overflowing_nodes = overflowing


@inlined
def _try_to_start_upload(network: Network, env: int, uav: Record, errand: Record) -> None:
    if not can_serve(network, uav) or errand.source != NOBODY or errand.target == NOBODY:
        return
    if errand.target_distance_m > min(errand.trigger_radius_m, network.collection_radius_m):
        return
    buffer = network.buffers[env, errand.target]
    if buffer.packets:
        errand.source = errand.target
        errand.unsent_packets = errand.taken_packets = buffer.packets
        errand.elapsed_s = errand.upload_harvest_j = 0.0
        buffer.packets = 0
    errand.target = NOBODY


@inlined
def _choose_links(
    network: Network, nodes: Records, uav: Record, errand: Record, links: Records
) -> None:
    uav.has_links = errand.source != NOBODY
    if uav.has_links:
        for place, node in enumerate(nodes):
            is_charged = node.present and is_within(uav, node, network.charging_radius_m)
            links[place].wanted = links[place].in_use = is_charged or place == errand.source
    elif errand.sending_s:
        for link in links:
            link.wanted = link.in_use = False


@kernel
def judge_links(world: World, network: Network) -> None:
    """Full duplex: the source uploads while every other node in reach is charged."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            errand = network.errands[env, index]
            errand.rate_bps = errand.charging_w = errand.sending_s = 0.0
            errand.charged_nodes = 0
            if errand.source != NOBODY:
                for place, link in enumerate(world.links[env, index]):
                    if place == errand.source:
                        errand.rate_bps = capacity_bps(world.channel, link)
                    elif link.in_use:
                        received_w = network.charging_power_w * link.gain * link.fading
                        errand.charging_w += harvested_w(network.harvester, received_w)
                        errand.charged_nodes += 1
                needed_s = errand.unsent_packets * network.packet_bit / errand.rate_bps
                errand.sending_s = min(needed_s, world.airframe.slot_s)
            uav.hover_s = 0.0 if network.serve_in_flight else errand.sending_s

"""Which node a UAV serves next. It keeps that target until it gets there or the node leaves."""

import math

from cosim.engine.world import NOBODY, World, ground_distance_m
from cosim.missions.wireless_power.state import Network, can_serve
from cosim.physics.channel import mean_gain, rate_bps
from cosim.support.jit import Floats, inlined, kernel

_FOR_ANOTHERS_NODE = 1e-9


@kernel
def score_by_priority(world: World, network: Network, scores: Floats) -> None:
    """Mean rate times fill (wireless-power paper, eq. 3). It ignores distance.

    So that a fleet divides the field, a UAV puts all of its own nodes before any of another's.
    """
    for env in range(*world.span):
        for index, errand in enumerate(network.errands[env]):
            if errand.target == NOBODY:
                for place, buffer in enumerate(network.buffers[env]):
                    fill = buffer.packets / network.buffer_packets
                    share = 1.0 if world.nodes[env, place].keeper == index else _FOR_ANOTHERS_NODE
                    scores[env, index, place] = share * network.rates_pps[buffer.rate_index] * fill


@kernel
def score_by_route(world: World, network: Network, scores: Floats) -> None:
    """Backlog per second spent on it, up to three times as much for a buffer that is full."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if network.errands[env, index].target != NOBODY:
                continue
            overhead_bps = rate_bps(world.channel, mean_gain(world.channel, 0.0, uav.altitude_m))
            for place, buffer in enumerate(network.buffers[env]):
                gap_m = (
                    ground_distance_m(uav, world.nodes[env, place]) - network.collection_radius_m
                )
                flight_s = max(gap_m, 0.0) / world.airframe.max_speed_mps
                upload_s = buffer.packets * network.packet_bit / overhead_bps
                # Without the one slot that any visit costs, it would poll a neighbour for ever.
                spent_s = flight_s + world.airframe.slot_s + upload_s
                fill = buffer.packets / network.buffer_packets
                scores[env, index, place] = buffer.packets * (1 + 2 * fill**2) / spent_s


@kernel
def choose_targets(world: World, network: Network, scores: Floats) -> None:
    """Give each UAV without a target the node of the highest score that has data waiting."""
    for env in range(*world.span):
        for index, errand in enumerate(network.errands[env]):
            if errand.target != NOBODY:
                continue
            best, best_score, own_scores = NOBODY, -math.inf, scores[env, index]
            _rule_out_taken(world, network, env, index, own_scores)
            for place, buffer in enumerate(network.buffers[env]):
                if buffer.packets and own_scores[place] > best_score:
                    best, best_score = place, own_scores[place]
            errand.target = best
            if best != NOBODY:
                uav = world.uavs[env, index]
                errand.target_distance_m = ground_distance_m(uav, world.nodes[env, best])


@inlined
def _rule_out_taken(world: World, network: Network, env: int, index: int, scores: Floats) -> None:
    """A node is served by one UAV at a time. One that has gone home holds on to no target."""
    for other, errand in enumerate(network.errands[env]):
        if other != index:
            if errand.source != NOBODY:
                scores[errand.source] = -math.inf
            if errand.target != NOBODY and can_serve(network, world.uavs[env, other]):
                scores[errand.target] = -math.inf

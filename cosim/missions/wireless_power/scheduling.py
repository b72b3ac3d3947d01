"""Which node a UAV serves next. It keeps that target until it gets there or the node leaves."""

from cosim.engine.world import World, ground_distance_m
from cosim.missions.wireless_power.state import NOBODY, Network
from cosim.physics.channel import mean_gain, rate_bps
from cosim.support.jit import Floats, kernel


@kernel
def score_by_priority(world: World, network: Network, scores: Floats) -> None:
    """Mean rate times fill (wireless-power paper, eq. 3). It ignores distance."""
    for env in range(len(scores)):
        for index, errand in enumerate(network.errands[env]):
            if errand.target == NOBODY:
                for place, buffer in enumerate(network.buffers[env]):
                    fill = buffer.packets / network.buffer_packets
                    scores[env, index, place] = network.rates_pps[buffer.rate_index] * fill


@kernel
def score_by_route(world: World, network: Network, scores: Floats) -> None:
    """Backlog per second spent on it, up to three times as much for a buffer that is full."""
    for env in range(len(scores)):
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
    for env in range(len(scores)):
        for index, errand in enumerate(network.errands[env]):
            if errand.target != NOBODY:
                continue
            best, own_scores = NOBODY, scores[env, index]
            for place, buffer in enumerate(network.buffers[env]):
                if buffer.packets and (best == NOBODY or own_scores[place] > own_scores[best]):
                    best = place
            errand.target = best
            if best != NOBODY:
                uav = world.uavs[env, index]
                errand.target_distance_m = ground_distance_m(uav, world.nodes[env, best])

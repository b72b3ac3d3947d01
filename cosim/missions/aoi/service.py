"""The nodes' Age of Information and the reward, and the paper's updates, which fit one slot."""

from typing import NamedTuple

from cosim.engine.world import World
from cosim.physics.rates import LinkBudget, averages_fading, gain_for_rate, net_gain, rate_bps
from cosim.support.jit import Floats, Records, inlined, kernel, record

TALLY = record(
    present=int,  # summed over the slots and nodes, like the next two
    age_s=float,
    efficiency_kbit_per_j=float,
    peak_age_s=float,
    data_bit=float,  # what arrived or, in the paper, what the links could carry at their mean rates
    updates=int,
    abandoned_bit=float,
    departures=int,
    unheard_departures=int,
)


class Freshness(NamedTuple):
    """The parameters and state arrays of the AoI mission, as its kernels receive them."""

    update_rate_bps: float  # the rate that carries an update within one slot
    share_bandwidth: bool
    efficiency_price: float
    age_price: float
    tracking_slots: int  # what the reward is divided by; 0 for the number of nodes present
    ages_s: Floats  # [env, node]
    tallies: Records  # [env] of TALLY


@inlined
def needed_gain(channel: LinkBudget, state: Freshness, nodes: int) -> float:
    """Return the least linear gain that delivers an update when a UAV serves this many nodes."""
    return gain_for_rate(channel, state.update_rate_bps * (nodes if state.share_bandwidth else 1))


@kernel
def collect_updates(
    world: World, state: Freshness, terms: tuple[int, int], rewards: Floats
) -> None:
    """Deliver this slot's updates, advance the ages, and write the rewards [env, uav, term]."""
    own_band_gain = needed_gain(world.channel, state, 1)
    for env in range(*world.span):
        ages_s, tally, present = state.ages_s[env], state.tallies[env], 0
        for node_index, node in enumerate(world.nodes[env]):
            present += node.present
            is_older = node.present and not node.entered
            ages_s[node_index] = ages_s[node_index] + world.airframe.slot_s if is_older else 0.0

        capacity_bit = age_s = 0.0
        for index in range(world.uavs.shape[1]):
            capacity_bit += _receive(world, state, env, index, own_band_gain)
        for own_age_s in ages_s:
            age_s += own_age_s
            tally.peak_age_s = max(tally.peak_age_s, own_age_s)
        close_slot(world, state, env, present, age_s, capacity_bit, terms, rewards[env])


@inlined
def close_slot(
    world: World,
    state: Freshness,
    env: int,
    present: int,
    age_s: float,
    data_bit: float,
    terms: tuple[int, int],
    rewards: Floats,
) -> None:
    """Tally a slot's nodes, summed age and data, and write its rewards [uav, term].

    All UAVs of a fleet get the same reward. Its efficiency is total data over total energy.
    """
    tally, energy_j = state.tallies[env], 0.0
    for uav in world.uavs[env]:
        energy_j += uav.slot_energy_j
    efficiency_kbit_per_j = data_bit / 1e3 / energy_j if data_bit else 0.0
    tally.present += present
    tally.age_s += age_s
    tally.data_bit += data_bit
    tally.efficiency_kbit_per_j += efficiency_kbit_per_j
    tracking_slots = state.tracking_slots or max(present, 1)
    for reward in rewards:
        reward[terms[0]] = state.efficiency_price * efficiency_kbit_per_j / tracking_slots
        reward[terms[1]] = -state.age_price * age_s / tracking_slots


@inlined
def _receive(world: World, state: Freshness, env: int, index: int, least_gain: float) -> float:
    """Reset the age of each node whose update reaches one UAV. Return its capacity in bits."""
    links, ages_s, tally = world.links[env, index], state.ages_s[env], state.tallies[env]
    channel, sharers, capacity_bit = world.channel, 1, 0.0
    if state.share_bandwidth:
        sharers = 0
        for link in links:
            sharers += link.in_use
        least_gain = needed_gain(channel, state, sharers)
    for node_index, link in enumerate(links):
        if link.in_use:
            gain = net_gain(channel, link.gain, link.mean_interference)
            mean_bps = rate_bps(channel, gain, link.is_blocked)
            capacity_bit += mean_bps * world.airframe.slot_s / sharers
            is_lost = net_gain(channel, link.gain * link.fading, link.interference) < least_gain
            if averages_fading(channel):
                is_lost = mean_bps < state.update_rate_bps * sharers
            ages_s[node_index] *= is_lost
            link.is_active = not is_lost
            tally.updates += link.is_active
    return capacity_bit

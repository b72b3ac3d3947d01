"""Updates, ages and the reward."""

from typing import NamedTuple

from cosim.engine.world import World
from cosim.physics.channel import gain_for_rate, rate_bps
from cosim.support.jit import Floats, Records, kernel, record

TALLY = record(
    slot_present=int,
    slot_age_s=float,  # summed over the nodes present, like the next
    slot_efficiency_kbit_per_j=float,
    present=int,
    age_s=float,
    efficiency_kbit_per_j=float,
    peak_age_s=float,
    data_bit=float,
)


class Freshness(NamedTuple):
    update_rate_bps: float  # what carries an update within one slot
    share_bandwidth: bool
    efficiency_price: float
    age_price: float
    places: int  # what the reward is divided by; 0 for the number of nodes present
    ages_s: Floats  # [env, node]
    tallies: Records  # [env] of TALLY


@kernel
def choose_links(world: World) -> None:
    for env in range(len(world.uavs)):
        for index, uav in enumerate(world.uavs[env]):
            for place, link in enumerate(world.links[env, index]):
                link.wanted = world.nodes[env, place].present and uav.slot_energy_j > 0


@kernel
def collect_updates(world: World, state: Freshness) -> None:
    slot_s = world.airframe.slot_s
    needed_gain = gain_for_rate(world.channel, state.update_rate_bps)
    for env, tally in enumerate(state.tallies):
        nodes, ages_s = world.nodes[env], state.ages_s[env]
        tally.slot_present = 0
        for place, node in enumerate(nodes):
            tally.slot_present += node.present
            ages_s[place] = ages_s[place] + slot_s if node.present and not node.entered else 0.0

        sharers = max(tally.slot_present, 1) if state.share_bandwidth else 1
        if state.share_bandwidth:
            needed_gain = gain_for_rate(world.channel, state.update_rate_bps * sharers)
        tally.slot_efficiency_kbit_per_j = 0.0
        for index, uav in enumerate(world.uavs[env]):
            data_bit = 0.0
            for place, link in enumerate(world.links[env, index]):
                if link.wanted:
                    data_bit += rate_bps(world.channel, link.gain) * slot_s / sharers
                    ages_s[place] *= link.gain * link.fading < needed_gain
            if data_bit:
                tally.data_bit += data_bit
                tally.slot_efficiency_kbit_per_j += data_bit / 1e3 / uav.slot_energy_j

        tally.slot_age_s = 0.0
        for age_s in ages_s:
            tally.slot_age_s += age_s
            tally.peak_age_s = max(tally.peak_age_s, age_s)
        tally.present += tally.slot_present
        tally.age_s += tally.slot_age_s
        tally.efficiency_kbit_per_j += tally.slot_efficiency_kbit_per_j


@kernel
def pay(state: Freshness, rewards: Floats) -> None:
    for env, tally in enumerate(state.tallies):
        places = state.places or max(tally.slot_present, 1)
        rewards[env, 0] = state.efficiency_price * tally.slot_efficiency_kbit_per_j / places
        rewards[env, 1] = -state.age_price * tally.slot_age_s / places

"""The downlink: who serves whom, at what rate, and what that earns."""

import math
from typing import NamedTuple

import numpy as np

from cosim.kernels import (
    NOBODY,
    Floats,
    Record,
    Records,
    Simulation,
    World,
    attach,
    inlined,
    kernel,
    power_share,
    powered_bps,
    record,
    spend,
)

STATION = record(users=int, power_share=float)
USER = record(
    uav=int,
    rate_mbps=float,
    shortfall=float,  # the share of the demand that the rate lacks
    slots=int,  # since it came
    summed_mbps=float,
)
TALLY = record(
    user_slots=int,
    covered_slots=int,
    summed_mbps=float,
    departed=int,  # vehicles; the next two sum their mean rates
    departed_mbps=float,
    departed_squares=float,
)


class Downlink(NamedTuple):
    """The arrays in which one slot's service is worked out."""

    shares_band: bool
    power_start: int  # of that action term, or 0
    stations: Records  # [env, uav] of STATION
    users: Records  # [env, node] of USER
    utilities: Floats  # [env]: the mean of ln(1 + rate in Mbit/s)


class Accounts(NamedTuple):
    """The prices, and the totals of the episode."""

    demand_mbps: float
    transmitter_j: float  # in one slot at full power
    energy_price: float
    tallies: Records  # [env] of TALLY
    lowest_mbps: Floats  # [env, some]: the lowest mean rates of departed vehicles


def blank_downlink(simulation: Simulation) -> Downlink:
    """Return new arrays for `share_downlinks` to work in."""
    world, shares_band = simulation.world, simulation.scenario.radio.bands == "shared"
    arrays = np.zeros(world.uavs.shape, STATION), np.zeros(world.nodes.shape, USER)
    start = simulation.action_layout.start("power")
    return Downlink(shares_band, start, *arrays, np.zeros(len(world.seeds)))


@kernel
def share_downlinks(world: World, downlink: Downlink, actions: Floats) -> None:
    """Serve each node from the UAV with the best gain, which gives its nodes equal time."""
    for env in range(*world.span):
        links, stations, users = world.links[env], downlink.stations[env], downlink.users[env]
        for index, station in enumerate(stations):
            station.users = 0
            station.power_share = power_share(actions[env, index], downlink.power_start)
        for node_index, user in enumerate(users):
            user.uav = attach(links, node_index)
            if user.uav != NOBODY:
                stations[user.uav].users += 1
        present, utility = 0, 0.0
        for node_index, user in enumerate(users):
            present += world.nodes[env, node_index].present
            user.rate_mbps = 0.0
            if user.uav != NOBODY:
                link, station = links[user.uav, node_index], stations[user.uav]
                heard = _heard(links, stations, node_index) if downlink.shares_band else 0.0
                link_bps = powered_bps(world.channel, link, station.power_share, heard)
                user.rate_mbps = link_bps / 1e6 / station.users
                utility += math.log(1 + user.rate_mbps)
        downlink.utilities[env] = utility / max(present, 1)


@inlined
def _heard(links: Records, stations: Records, node_index: int) -> float:
    """The interference at a node, from each other UAV that has somebody to serve."""
    heard = 0.0
    for index, station in enumerate(stations):
        link = links[index, node_index]
        if station.users and not link.in_use:
            heard += station.power_share * link.gain * link.fading
    return heard


@kernel
def close_slot(
    world: World, downlink: Downlink, accounts: Accounts, terms: tuple[int, int], rewards: Floats
) -> None:
    """Pay for the transmitters, tally the rates, and write the rewards [env, uav, term]."""
    for env in range(*world.span):
        tally, uavs, energy_j = accounts.tallies[env], world.uavs[env], 0.0
        for index, station in enumerate(downlink.stations[env]):
            if station.users:
                spend(uavs[index], station.power_share * accounts.transmitter_j)
            energy_j += uavs[index].slot_energy_j
        for node_index, user in enumerate(downlink.users[env]):
            node = world.nodes[env, node_index]
            if user.slots and (node.entered or not node.present):
                _note_departure(user, tally, accounts.lowest_mbps[env])
            is_covered = user.rate_mbps >= accounts.demand_mbps
            user.shortfall = node.present * max(1 - user.rate_mbps / accounts.demand_mbps, 0.0)
            user.slots += node.present
            user.summed_mbps += user.rate_mbps
            tally.user_slots += node.present
            tally.covered_slots += is_covered
            tally.summed_mbps += user.rate_mbps
            if user.uav != NOBODY:
                world.links[env, user.uav, node_index].is_active = is_covered
        for reward in rewards[env]:
            reward[terms[0]] = downlink.utilities[env]
            reward[terms[1]] = -accounts.energy_price * energy_j / len(uavs) / world.airframe.slot_s


@inlined
def _note_departure(user: Record, tally: Record, lowest_mbps: Floats) -> None:
    mean_mbps, at = user.summed_mbps / user.slots, tally.departed
    if at >= len(lowest_mbps):  # it takes the place of the highest
        at = 0
        for other, kept_mbps in enumerate(lowest_mbps):
            at = other if kept_mbps > lowest_mbps[at] else at
    lowest_mbps[at] = min(lowest_mbps[at], mean_mbps)
    tally.departed += 1
    tally.departed_mbps += mean_mbps
    tally.departed_squares += mean_mbps**2
    user.slots, user.summed_mbps = 0, 0.0

"""The stages that work out the wanted links: mean gain, buildings, fading."""

from cosim.engine.flight.airframe import can_spare, position_m
from cosim.engine.world import NOBODY, World, ground_distance_m
from cosim.physics.channel import PowerLaw, mean_gain
from cosim.physics.rates import LinkBudget, net_gain, rate_bps, rician_power
from cosim.physics.sight import detour_m
from cosim.physics.skyline import Skyline, roof_m
from cosim.support.jit import Floats, Record, Records, inlined, kernel
from cosim.support.streams import Purpose, open_stream, uniform


@kernel
def choose_links(world: World, payload_j: float) -> None:
    """Select the links from each present node to each UAV that flew, and can spare this energy."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            uav.has_links = can_spare(uav, payload_j) if payload_j else uav.slot_energy_j > 0
            for node_index, link in enumerate(world.links[env, index]):
                link.is_active = False
                link.wanted = link.in_use = world.nodes[env, node_index].present and uav.has_links


@inlined
def attach(links: Records, node_index: int) -> int:
    """Put only a node's strongest wanted link [uav, node] in use. Return its UAV, or `NOBODY`."""
    best, best_gain = NOBODY, -1.0
    for index in range(len(links)):
        link = links[index, node_index]
        gain = link.gain if link.wanted else -1.0
        best = index if gain > best_gain else best
        best_gain, link.in_use = max(gain, best_gain), False
    if best != NOBODY:
        links[best, node_index].in_use = True
    return best


@kernel
def compute_gains(world: World, law: PowerLaw) -> None:
    """Set the mean linear power gain of each wanted link, from its distance and height."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if not uav.has_links:
                continue
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    ground_m = ground_distance_m(uav, world.nodes[env, node_index])
                    link.gain = mean_gain(law, ground_m, uav.altitude_m)


@kernel
def shade_links(world: World, skyline: Skyline, nlos_attenuation: float) -> None:
    """Mark the wanted links that a building blocks, and multiply their gain by the attenuation."""
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if not uav.has_links:
                continue
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    node = world.nodes[env, node_index]
                    node_m = node.x_m, node.y_m, 0.0
                    link.is_blocked = detour_m(skyline, node_m, position_m(uav), 0.0) >= 0
                    link.gain *= nlos_attenuation if link.is_blocked else 1.0


@kernel
def count_building_hits(world: World, skyline: Skyline) -> None:
    """Count the UAVs that end a slot of flight inside a building."""
    for env in range(*world.span):
        for uav in world.uavs[env]:
            if uav.slot_energy_j and uav.altitude_m < skyline.tallest_m:
                uav.building_hits += uav.altitude_m < roof_m(skyline, uav.x_m, uav.y_m)


@kernel
def draw_fading(world: World) -> None:
    """Draw each wanted link's fading power for this slot: Rician, or Rayleigh if blocked."""
    for env in range(*world.span):
        stream = open_stream(world.seeds[env], Purpose.FADING, world.slot[0])
        for index, uav in enumerate(world.uavs[env]):
            if not uav.has_links:
                continue
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    draw = (index << 32) + 2 * node_index
                    first, second = uniform(stream, draw), uniform(stream, draw + 1)
                    rician_k = 0.0 if link.is_blocked else world.channel.rician_k
                    link.fading = rician_power(rician_k, first, second)


@inlined
def capacity_bps(channel: LinkBudget, link: Record) -> float:
    """Return an uplink's capacity in this slot in bit/s, with fading and interference."""
    return powered_bps(channel, link, 1.0, link.interference)


@inlined
def powered_bps(channel: LinkBudget, link: Record, power_share: float, heard: float) -> float:
    """Return a link's rate in bit/s at a share of the full power.

    `heard` is the interference: the sum of gain × fading × power share of the other transmitters.
    """
    gain = net_gain(channel, power_share * link.gain * link.fading, heard)
    return rate_bps(channel, gain, link.is_blocked)


@kernel
def fill_capacities(world: World, capacities: Floats) -> None:
    """Write `capacity_bps` of the first environment's links in use, in Mbit/s: [uav, node]."""
    capacities[:] = 0
    for index, links in enumerate(world.links[0]):
        for node_index, link in enumerate(links):
            if link.in_use:
                capacities[index, node_index] = capacity_bps(world.channel, link) / 1e6

"""The stages that work out the wanted links: mean gain, buildings, fading."""

from cosim.engine.world import World, ground_distance_m
from cosim.physics.channel import Channel, mean_gain, net_gain, rate_bps, rician_power
from cosim.physics.sight import Skyline, is_blocked, is_indoors
from cosim.support.jit import Record, inlined, kernel
from cosim.support.streams import Purpose, open_stream, uniform


@kernel
def compute_gains(world: World) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if not uav.has_links:
                continue
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    ground_m = ground_distance_m(uav, world.nodes[env, node_index])
                    link.gain = mean_gain(world.channel, ground_m, uav.altitude_m)


@kernel
def shade_links(world: World, skyline: Skyline, nlos_attenuation: float) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if uav.slot_energy_j:
                uav.building_hits += is_indoors(skyline, uav.x_m, uav.y_m, uav.altitude_m)
            if not uav.has_links:
                continue
            for node_index, link in enumerate(world.links[env, index]):
                if link.wanted:
                    node = world.nodes[env, node_index]
                    link.is_blocked = is_blocked(
                        skyline, node.x_m, node.y_m, uav.x_m, uav.y_m, uav.altitude_m
                    )
                    link.gain *= nlos_attenuation if link.is_blocked else 1.0


@kernel
def draw_fading(world: World) -> None:
    """A blocked link has no direct ray, and fades as Rayleigh's."""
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
def capacity_bps(channel: Channel, link: Record) -> float:
    """What an uplink carries in this slot, with its fading and interference."""
    return rate_bps(channel, net_gain(channel, link.gain * link.fading, link.interference))

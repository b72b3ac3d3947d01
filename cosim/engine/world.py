"""The state that every stage shares."""

from typing import NamedTuple

from cosim.engine.flight import Airframe, length
from cosim.physics.channel import Channel, mean_gain, rician_power
from cosim.support.jit import Ints, Record, Records, Seeds, inlined, kernel, record
from cosim.support.streams import Purpose, open_stream, uniform

LINK = record(
    wanted=bool,  # set by the mission: only these links are worked out
    gain=float,  # mean power gain
    fading=float,  # power factor of this slot
)


class World(NamedTuple):
    """A batch of episodes that share one clock."""

    seeds: Seeds  # [env]
    slot: Ints  # [1]: the slots begun so far
    slots: int
    airframe: Airframe
    channel: Channel
    uavs: Records  # [env, uav] of UAV
    nodes: Records  # [env, node] of NODE
    links: Records  # [env, uav, node] of LINK


@inlined
def ground_distance_m(first: Record, second: Record) -> float:
    return length(first.x_m - second.x_m, first.y_m - second.y_m)


@inlined
def is_within(first: Record, second: Record, radius_m: float) -> bool:
    return bool((first.x_m - second.x_m) ** 2 + (first.y_m - second.y_m) ** 2 <= radius_m**2)


@kernel
def compute_gains(world: World) -> None:
    for env in range(len(world.uavs)):
        for index, uav in enumerate(world.uavs[env]):
            for place, link in enumerate(world.links[env, index]):
                if link.wanted:
                    ground_m = ground_distance_m(uav, world.nodes[env, place])
                    link.gain = mean_gain(world.channel, ground_m, uav.altitude_m)


@kernel
def draw_fading(world: World) -> None:
    for env in range(len(world.uavs)):
        stream = open_stream(world.seeds[env], Purpose.FADING, world.slot[0])
        for index in range(world.uavs.shape[1]):
            for place, link in enumerate(world.links[env, index]):
                if link.wanted:
                    draw = (index << 32) + 2 * place
                    first, second = uniform(stream, draw), uniform(stream, draw + 1)
                    link.fading = rician_power(world.channel.rician_k, first, second)

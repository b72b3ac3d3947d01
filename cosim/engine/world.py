"""The state that every stage shares."""

from typing import NamedTuple

from cosim.engine.flight.airframe import Airframe
from cosim.physics.kinematics import length
from cosim.physics.rates import LinkBudget
from cosim.support.jit import Ints, Record, Records, Seeds, Span, inlined, record

NOBODY = -1  # in place of the number of a node or a UAV

LINK = record(
    wanted=bool,  # set by the mission: only these links are worked out
    in_use=bool,  # it carries data or power; a link that is merely wanted can still interfere
    is_active=bool,  # pictures draw it: it is in use, and something got through
    is_blocked=bool,  # it has no line of sight
    gain=float,  # mean power gain
    fading=float,  # power factor of this slot
    mean_interference=float,  # the summed gains of the nodes that talk over this uplink
    interference=float,  # the same with their fading
)


class World(NamedTuple):
    """A batch of episodes that share one clock."""

    span: Span
    seeds: Seeds  # [env]
    slot: Ints  # [1]: the slots begun so far
    slots: int
    airframe: Airframe
    channel: LinkBudget
    uavs: Records  # [env, uav] of UAV
    nodes: Records  # [env, node] of NODE
    links: Records  # [env, uav, node] of LINK


@inlined
def ground_distance_m(first: Record, second: Record) -> float:
    """Return the horizontal distance in metres between two UAVs or nodes."""
    return length(first.x_m - second.x_m, first.y_m - second.y_m)


@inlined
def squared_distance_m2(first: Record, second: Record) -> float:
    """Return the squared horizontal distance in m² between two UAVs or nodes."""
    return float((first.x_m - second.x_m) ** 2 + (first.y_m - second.y_m) ** 2)


@inlined
def is_within(first: Record, second: Record, radius_m: float) -> bool:
    """Return whether two UAVs or nodes are at most `radius_m` apart horizontally."""
    return squared_distance_m2(first, second) <= radius_m**2

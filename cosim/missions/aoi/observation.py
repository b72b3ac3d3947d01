"""What a policy sees of the Age of Information mission."""

import numpy as np

from cosim.engine.world import World, squared_distance_m2
from cosim.missions.features import (
    FLIGHT_FEATURES,
    VEHICLE_SPEED_MPS,
    local_corners_m,
    put_flight,
    put_vector,
    rank,
    squash,
)
from cosim.scenario import Scenario
from cosim.support.jit import Floats, Record, Records, Singles, inlined, kernel

LISTED_NODES = 5
_CROWD_FEATURES = 7
_NODE_FEATURES = 6
RICH_FEATURES = FLIGHT_FEATURES + _CROWD_FEATURES + LISTED_NODES * _NODE_FEATURES
_DISTANCE_M = 300.0
_AGE_S = 20.0


@kernel
def observe_rich(world: World, ages_s: Floats, rankings: Records, observations: Singles) -> None:
    """The flight, the nodes that this UAV keeps as a crowd, then the stalest of them one by one."""
    for env in range(*world.span):
        nodes, stalest = world.nodes[env], rankings[env]
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[:] = 0
            put_flight(world, uav, features)
            _put_crowd(uav, index, nodes, ages_s[env], features[FLIGHT_FEATURES:])

            count = 0
            for place, node in enumerate(nodes):
                if node.keeper == index and node.present:
                    # Among equal ages, the farthest is the next to go stale.
                    tie_break = 1e-12 * squared_distance_m2(node, uav)
                    count = rank(stalest, count, ages_s[env, place] + tie_break, place)
            for position in range(count):
                node = nodes[stalest[position].node]
                at = FLIGHT_FEATURES + _CROWD_FEATURES + position * _NODE_FEATURES
                east_m, north_m = node.x_m - uav.x_m, node.y_m - uav.y_m
                features[at + 2] = put_vector(features, at, east_m, north_m, _DISTANCE_M)
                put_vector(features, at + 3, node.vx_mps, node.vy_mps, VEHICLE_SPEED_MPS)
                features[at + 5] = squash(ages_s[env, stalest[position].node], _AGE_S)


@inlined
def _put_crowd(uav: Record, index: int, nodes: Records, ages_s: Floats, features: Singles) -> None:
    """The centre, the centre weighted by age, the mean velocity and the mean age."""
    count = age_s = east_m = north_m = stale_east_m = stale_north_m = vx_mps = vy_mps = 0.0
    for place, node in enumerate(nodes):
        if node.keeper == index and node.present:
            count += 1
            age_s += ages_s[place]
            east_m += node.x_m - uav.x_m
            north_m += node.y_m - uav.y_m
            stale_east_m += (node.x_m - uav.x_m) * ages_s[place]
            stale_north_m += (node.y_m - uav.y_m) * ages_s[place]
            vx_mps += node.vx_mps
            vy_mps += node.vy_mps
    if count:
        put_vector(features, 0, east_m, north_m, _DISTANCE_M * count)
        put_vector(features, 2, stale_east_m, stale_north_m, _DISTANCE_M * (age_s + 1))
        put_vector(features, 4, vx_mps, vy_mps, VEHICLE_SPEED_MPS * count)
        features[6] = squash(age_s, _AGE_S * count)


def paper_bounds(scenario: Scenario, nodes: int) -> tuple[Singles, Singles]:
    lowest_m, highest_m = local_corners_m(scenario)
    ceiling_m = max(scenario.uav.altitude_range_m[1], scenario.uav.altitude_m)
    oldest_s = (scenario.slots + 1) * scenario.slot_s
    low = [*lowest_m, 0, *np.tile(lowest_m, nodes), *[0] * nodes]
    high = [*highest_m, ceiling_m, *np.tile(highest_m, nodes), *[oldest_s] * nodes]
    return np.array(low, np.float32), np.array(high, np.float32)


@kernel
def observe_paper(
    world: World, ages_s: Floats, origin_m: tuple[float, float], observations: Singles
) -> None:
    """The UAV's x, y and height, each node's x and y, then the ages. An empty place is zeros."""
    nodes = world.nodes.shape[1]
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[0], features[1] = uav.x_m - origin_m[0], uav.y_m - origin_m[1]
            features[2] = uav.altitude_m
            for place, node in enumerate(world.nodes[env]):
                features[3 + 2 * place] = node.x_m - origin_m[0] if node.present else 0.0
                features[4 + 2 * place] = node.y_m - origin_m[1] if node.present else 0.0
                features[3 + 2 * nodes + place] = ages_s[env, place]

"""What a policy sees of the wireless-power mission."""

import numpy as np

from cosim.engine.features import (
    FLIGHT_FEATURES,
    RANK,
    VEHICLE_SPEED_MPS,
    local_corners_m,
    local_origin_m,
    put_flight,
    put_vector,
    rank,
    squash,
)
from cosim.engine.observations import CompiledTerm, Observation
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World, ground_distance_m, is_within
from cosim.missions.wireless_power.state import PowerState, state_of
from cosim.missions.wireless_power.target_rows import target_rows
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.kinematics import length
from cosim.support.jit import Record, Records, Singles, bind, inlined, kernel

LISTED_NEIGHBOURS = 3
_UPLOAD_FEATURES = 4
_TARGET_FEATURES = 9
_NEIGHBOUR_FEATURES = 3
_OWN_FEATURES = _UPLOAD_FEATURES + _TARGET_FEATURES + (1 + LISTED_NEIGHBOURS) * _NEIGHBOUR_FEATURES
RICH_FEATURES = FLIGHT_FEATURES + _OWN_FEATURES
_DISTANCE_M = 100.0
_PULL = 0.5


def _target(simulation: Simulation) -> CompiledTerm:
    world, state = simulation.world, state_of(simulation)
    rankings = np.zeros((len(world.seeds), LISTED_NEIGHBOURS), RANK)
    return CompiledTerm(RICH_FEATURES, lambda out: bind(observe_rich, world, state, rankings, out))


def _paper(simulation: Simulation) -> CompiledTerm:
    scenario, world, state = simulation.scenario, simulation.world, state_of(simulation)
    bounds = _paper_bounds(scenario, world.nodes.shape[1])
    sources = world, state, local_origin_m(scenario.area_m)
    return CompiledTerm(len(bounds[0]), lambda out: bind(observe_paper, *sources, out), bounds)


TERMS = (
    Observation("target", compile=_target),
    Observation("paper", compile=_paper),
    Observation("target_rows", compile=target_rows),
)


@kernel
def observe_rich(world: World, state: PowerState, rankings: Records, observations: Singles) -> None:
    """Write the term `target`, [env, uav, feature].

    It has the UAV's flight features, the running upload, the target and its nearest neighbours.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            task, features = state.tasks[env, index], observations[env, index]
            features[:] = 0
            put_flight(world, uav, features)
            features = features[FLIGHT_FEATURES:]
            features[0] = squash(state.tallies[env].overflowing_nodes, 20.0)
            if task.source != NOBODY:
                remaining_s = task.unsent_packets * state.packet_bit / (task.rate_bps + 1)
                features[1] = task.sending_s / world.airframe.slot_s
                features[2] = squash(remaining_s, 2.0)
                features[3] = squash(task.charging_w, 10e-6)
            if task.target != NOBODY:
                features = features[_UPLOAD_FEATURES:]
                _put_target(world, state, env, uav, task.target, features)
                features = features[_TARGET_FEATURES:]
                _put_neighbours(world, state, env, task.target, rankings[env], features)


@inlined
def _put_target(
    world: World, state: PowerState, env: int, uav: Record, target: int, features: Singles
) -> None:
    node = world.nodes[env, target]
    east_m, north_m = node.x_m - uav.x_m, node.y_m - uav.y_m
    features[2] = put_vector(features, 0, east_m, north_m, _DISTANCE_M)
    # Again at a finer scale, which is linear from wherever one move can start an upload.
    final_m = state.collection_radius_m + world.airframe.max_speed_mps * world.airframe.slot_s
    shrink = 1 / max(length(east_m, north_m), final_m)
    features[3], features[4], features[5] = east_m * shrink, north_m * shrink, final_m * shrink
    put_vector(features, 6, node.vx_mps, node.vy_mps, VEHICLE_SPEED_MPS)
    features[8] = state.buffers[env, target].packets / state.buffer_packets


@inlined
def _put_neighbours(
    world: World, state: PowerState, env: int, target: int, nearest: Records, features: Singles
) -> None:
    """The nodes that could be charged during the target's upload: all together, then singly.

    Each is a vector from the target toward the node, which is longer for a nearer node.
    """
    nodes, radius_m = world.nodes[env], state.collection_radius_m + state.charging_radius_m
    centre, count = nodes[target], 0
    total_east = total_north = total = 0.0
    for node_index, node in enumerate(nodes):
        if is_within(centre, node, radius_m) and node.present and node_index != target:
            east, north, closeness = _pull(centre, node, radius_m)
            total_east, total_north = total_east + east, total_north + north
            total += closeness
            count = rank(nearest, count, closeness, node_index)
    put_vector(features, 0, total_east, total_north, _PULL)
    features[2] = squash(total, _PULL)
    for position in range(count):
        at, node = (1 + position) * _NEIGHBOUR_FEATURES, nodes[nearest[position].node]
        features[at], features[at + 1], features[at + 2] = _pull(centre, node, radius_m)


@inlined
def _pull(centre: Record, node: Record, radius_m: float) -> tuple[float, float, float]:
    distance_m = ground_distance_m(centre, node)
    closeness = 1 - distance_m / radius_m
    scale = closeness / (distance_m + 1)
    return (node.x_m - centre.x_m) * scale, (node.y_m - centre.y_m) * scale, closeness


def _paper_bounds(scenario: ResolvedScenario, nodes: int) -> tuple[Singles, Singles]:
    lowest_m, highest_m = local_corners_m(scenario.area_m)
    low = [*(lowest_m - highest_m), *lowest_m, 0, 0]
    high = [*(highest_m - lowest_m), *highest_m, scenario.slots, nodes]
    return np.array(low, np.float32), np.array(high, np.float32)


@kernel
def observe_paper(
    world: World, state: PowerState, origin_m: tuple[float, float], observations: Singles
) -> None:
    """Write the paper's observation (its eq. 28), [env, uav, 6].

    It has the offset to the target and the UAV's position, in metres, and then the numbers of
    boundary hits and overflowing nodes.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            features, target = observations[env, index], state.tasks[env, index].target
            features[0] = world.nodes[env, target].x_m - uav.x_m if target != NOBODY else 0.0
            features[1] = world.nodes[env, target].y_m - uav.y_m if target != NOBODY else 0.0
            features[2], features[3] = uav.x_m - origin_m[0], uav.y_m - origin_m[1]
            features[4] = uav.boundary_hits
            features[5] = state.tallies[env].overflowing_nodes

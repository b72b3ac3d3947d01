"""What a policy sees of the Age of Information mission."""

import math
from typing import Any

import numpy as np

from cosim.engine.features import (
    DISTANCE_M,
    FLIGHT_FEATURES,
    VEHICLE_SPEED_MPS,
    added,
    local_corners_m,
    local_origin_m,
    put_flight,
    put_vector,
    squash,
)
from cosim.engine.observations import CompiledTerm, Observation
from cosim.engine.simulation import Simulation
from cosim.engine.world import World, squared_distance_m2
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.kinematics import length
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Record, Records, Singles, bind, inlined, kernel

type Entry = tuple[float, float]  # a score, and a node's number

LISTED_NODES = 5
_NO_LEADERS = ((-math.inf, 0.0),) * LISTED_NODES
_CROWD_FEATURES = 7
_NODE_FEATURES = 6
RICH_FEATURES = FLIGHT_FEATURES + _CROWD_FEATURES + LISTED_NODES * _NODE_FEATURES
_AGE_S = 20.0

_PULL_FEATURES = 13
_DIAGONAL = math.sqrt(0.5)
_LEAD_S = 3.0  # a node pulls from where it will be this much later
_NEAR_M = 190.0  # about the link's reach: a node well within it needs no flight
_FRESH_PULL_S = 2.0  # even a fresh node pulls, as it is about to age

_LINK_FEATURES = 9
_FAR_LEAD_S = 5.0
_SOFTENING_M = 100.0


def _ages(simulation: Simulation) -> CompiledTerm:
    world, ages_s = simulation.world, simulation.mission.columns["age_s"]
    return CompiledTerm(RICH_FEATURES, lambda out: bind(observe_rich, world, ages_s, out))


def _pulls(simulation: Simulation) -> CompiledTerm:
    world, ages_s = simulation.world, simulation.mission.columns["age_s"]
    return CompiledTerm(_PULL_FEATURES, lambda out: bind(observe_pulls, world, ages_s, out))


def _links(simulation: Simulation) -> CompiledTerm:
    world, ages_s = simulation.world, simulation.mission.columns["age_s"]
    return CompiledTerm(_LINK_FEATURES, lambda out: bind(observe_links, world, ages_s, out))


def _paper(simulation: Simulation) -> CompiledTerm:
    scenario, world = simulation.scenario, simulation.world
    if scenario.is_live and scenario.traffic and scenario.traffic.tracked == "all":
        raise InputError("observation: paper lists every node, so give traffic.tracked a number.")
    bounds, ages_s = _paper_bounds(scenario, simulation.view.nodes), simulation.mission.urgency()[0]
    sources = world, ages_s, local_origin_m(scenario.area_m)
    return CompiledTerm(len(bounds[0]), lambda out: bind(observe_paper, *sources, out), bounds)


TERMS = (
    Observation("ages", compile=_ages),
    Observation("pulls", compile=_pulls),
    Observation("links", compile=_links),
    Observation("paper", compile=_paper),
)


@kernel
def observe_rich(world: World, ages_s: Floats, observations: Singles) -> None:
    """Write the term `ages`, [env, uav, feature].

    It has the UAV's flight features, a summary of the nodes that it serves, and then the five of
    them with the highest age.
    """
    for env in range(*world.span):
        nodes = world.nodes[env]
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[:] = 0
            put_flight(world, uav, features)
            _put_crowd(uav, index, nodes, ages_s[env], features[FLIGHT_FEATURES:])

            stalest = _NO_LEADERS
            for node_index, node in enumerate(nodes):
                if node.keeper == index and node.present:
                    # Among equal ages, the farthest is the next to go stale.
                    tie_break = 1e-12 * squared_distance_m2(node, uav)
                    stalest = _ranked(
                        stalest, (ages_s[env, node_index] + tie_break, 1.0 * node_index)
                    )
            for position, (score, number) in enumerate(stalest):
                if score == -math.inf:
                    break
                node = nodes[int(number)]
                at = FLIGHT_FEATURES + _CROWD_FEATURES + position * _NODE_FEATURES
                east_m, north_m = node.x_m - uav.x_m, node.y_m - uav.y_m
                features[at + 2] = put_vector(features, at, east_m, north_m, DISTANCE_M)
                put_vector(features, at + 3, node.vx_mps, node.vy_mps, VEHICLE_SPEED_MPS)
                features[at + 5] = squash(ages_s[env, int(number)], _AGE_S)


@inlined
def _ranked(leaders: Any, new: Entry) -> Any:
    """The five highest scores with a new one, without a branch for the processor to guess."""
    first, second, third, fourth, fifth = leaders
    return (
        new if new[0] > first[0] else first,
        _entry_after(first, second, new),
        _entry_after(second, third, new),
        _entry_after(third, fourth, new),
        _entry_after(fourth, fifth, new),
    )


@inlined
def _entry_after(above: Entry, own: Entry, new: Entry) -> Entry:
    number = new[1] if new[0] > own[0] else own[1]
    return min(above[0], max(own[0], new[0])), above[1] if new[0] > above[0] else number


@inlined
def _put_crowd(uav: Record, index: int, nodes: Records, ages_s: Floats, features: Singles) -> None:
    """Write the served nodes' centre, age-weighted centre, mean velocity and mean age."""
    count = age_s = east_m = north_m = stale_east_m = stale_north_m = vx_mps = vy_mps = 0.0
    for node_index, node in enumerate(nodes):
        if node.keeper == index and node.present:
            count += 1
            age_s += ages_s[node_index]
            east_m += node.x_m - uav.x_m
            north_m += node.y_m - uav.y_m
            stale_east_m += (node.x_m - uav.x_m) * ages_s[node_index]
            stale_north_m += (node.y_m - uav.y_m) * ages_s[node_index]
            vx_mps += node.vx_mps
            vy_mps += node.vy_mps
    if count:
        put_vector(features, 0, east_m, north_m, DISTANCE_M * count)
        put_vector(features, 2, stale_east_m, stale_north_m, DISTANCE_M * (age_s + 1))
        put_vector(features, 4, vx_mps, vy_mps, VEHICLE_SPEED_MPS * count)
        features[6] = squash(age_s, _AGE_S * count)


@kernel
def observe_pulls(world: World, ages_s: Floats, observations: Singles) -> None:
    """Write the term `pulls`, [env, uav, feature]: where the nodes with old data are.

    A pull is a vector toward a node that grows with the node's age. The pulls of the nodes that
    this UAV serves are summed in eight directions, and those of all other nodes in one vector.
    Unlike a list sorted by age, these sums change smoothly, and opposite directions do not cancel.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            sums = observations[env, index]
            sums[:] = 0
            for node_index, node in enumerate(world.nodes[env]):
                if node.present:
                    _add_pull(uav, node, node.keeper == index, ages_s[env, node_index], sums)
            for at, value in enumerate(sums):
                sums[at] = squash(value, _AGE_S)


@inlined
def _add_pull(uav: Record, node: Record, is_own: bool, age_s: float, sums: Singles) -> None:
    east_m = node.x_m + _LEAD_S * node.vx_mps - uav.x_m
    north_m = node.y_m + _LEAD_S * node.vy_mps - uav.y_m
    distance_m = length(east_m, north_m) + 1
    per_m = 1 / distance_m
    if is_own:
        strength = (age_s + _FRESH_PULL_S) * min((distance_m / _NEAR_M) ** 3, _NEAR_M * per_m)
        east, north = strength * east_m * per_m, strength * north_m * per_m
        axes = east, north, (east + north) * _DIAGONAL, (east - north) * _DIAGONAL
        for axis, pull in enumerate(axes):
            sums[2 * axis + (pull < 0)] += abs(pull)
        sums[8] += age_s / 2
        sums[9] += _FRESH_PULL_S
    else:
        strength = (age_s + 1) * min(DISTANCE_M * per_m, 1.0) ** 2
        sums[10] += strength * east_m * per_m
        sums[11] += strength * north_m * per_m
        sums[12] += age_s / 4


@kernel
def observe_links(world: World, ages_s: Floats, observations: Singles) -> None:
    """Write the term `links`, [env, uav, feature], of the nodes that this UAV serves.

    Each node pulls with age / (distance + 100 m)², from where it will be in 5 s. The term has the
    centre of the pulls and their strength: of all nodes, of those without a line of sight in the
    last slot, and of all again with the square of each pull, which picks out the strongest.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            every = blocked = strongest = (0.0, 0.0, 0.0)
            for node_index, node in enumerate(world.nodes[env]):
                if node.present and node.keeper == index:
                    east_m = node.x_m + _FAR_LEAD_S * node.vx_mps - uav.x_m
                    north_m = node.y_m + _FAR_LEAD_S * node.vy_mps - uav.y_m
                    nearness = _SOFTENING_M / (length(east_m, north_m) + _SOFTENING_M)
                    pull, way_m = ages_s[env, node_index] * nearness**2, (east_m, north_m)
                    is_blocked = world.links[env, index, node_index].is_blocked
                    every = added(every, way_m, pull)
                    blocked = added(blocked, way_m, pull * is_blocked)
                    strongest = added(strongest, way_m, pull**2)
            features = observations[env, index]
            for at, (east_m, north_m, total) in enumerate((every, blocked, strongest)):
                put_vector(features, 3 * at, east_m, north_m, _SOFTENING_M * total + 1e-9)
                features[3 * at + 2] = squash(total, 5.0)


def _paper_bounds(scenario: ResolvedScenario, nodes: int) -> tuple[Singles, Singles]:
    lowest_m, highest_m = local_corners_m(scenario.area_m)
    ceiling_m = max(scenario.uav.altitude_range_m[1], scenario.uav.altitude_m)
    oldest_s = (scenario.slots + 1) * scenario.slot_s
    low = [*lowest_m, 0, *np.tile(lowest_m, nodes), *[0] * nodes]
    high = [*highest_m, ceiling_m, *np.tile(highest_m, nodes), *[oldest_s] * nodes]
    return np.array(low, np.float32), np.array(high, np.float32)


@kernel
def observe_paper(
    world: World, ages_s: Floats, origin_m: tuple[float, float], observations: Singles
) -> None:
    """Write the paper's observation, [env, uav, feature], in metres and seconds.

    It has the UAV's x, y and altitude, each node's x and y, and then the ages. An empty tracking
    slot is all zeros.
    """
    nodes = world.nodes.shape[1]
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            features = observations[env, index]
            features[0], features[1] = uav.x_m - origin_m[0], uav.y_m - origin_m[1]
            features[2] = uav.altitude_m
            for node_index, node in enumerate(world.nodes[env]):
                features[3 + 2 * node_index] = node.x_m - origin_m[0] if node.present else 0.0
                features[4 + 2 * node_index] = node.y_m - origin_m[1] if node.present else 0.0
                features[3 + 2 * nodes + node_index] = ages_s[env, node_index]

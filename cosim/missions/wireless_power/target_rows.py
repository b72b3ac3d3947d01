"""The observation term `target_rows`: the ways to the target, and the points to hover at.

Near a static target, the table of hover points is in use. Otherwise the table of pursuit is.
"""

import numpy as np

from cosim.engine.features import squash
from cosim.engine.flight.steering import PACED, allowed_speed_mps, head_for
from cosim.engine.observations import CompiledTerm
from cosim.engine.rows import FEATURE, begin_row, put_within_one, tables
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World, ground_distance_m
from cosim.missions.wireless_power.hover_points import POINT, POINTS, survey_points
from cosim.missions.wireless_power.scheduling import priority
from cosim.missions.wireless_power.state import PowerState, state_of
from cosim.missions.wireless_power.visiting import can_aim, pursue
from cosim.physics.channel import GainTable
from cosim.physics.kinematics import length
from cosim.physics.obstacles import NO_WALL, wall_in_the_way
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Ints, Record, Records, Singles, bind, inlined, kernel

_PURSUITS = 3
_HARVEST_J, _TIME_S = 60e-6, 6.0  # the scales of one upload
_NEAR_S = 3.0  # of flight, beyond the collection radius


def target_rows(simulation: Simulation) -> CompiledTerm:
    """Make the term for this simulation."""
    world, devices = simulation.world, simulation.nodes.device_count
    points, surveyed = np.zeros((*world.uavs.shape, POINTS), POINT), np.zeros(world.uavs.shape, int)
    sources = world, simulation.flight.roadmap, state_of(simulation), simulation.gain_table, devices
    return tables(
        [_PURSUITS, POINTS],
        lambda out: bind(_observe, *sources, surveyed, points, out),
        *(surveyed, points),
    )


@kernel
def _observe(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    table: GainTable,
    devices: int,
    surveyed: Ints,
    points: Records,
    observations: Singles,
) -> None:
    near_m = state.collection_radius_m + _NEAR_S * world.airframe.max_speed_mps
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            task, rows, own = state.tasks[env, index], observations[env, index], points[env, index]
            rows[:] = 0
            speed_mps, in_sight = allowed_speed_mps(world, uav, PACED), 0
            aims = can_aim(world, state, task, devices)
            aims = aims and ground_distance_m(uav, world.nodes[env, task.target]) < near_m
            if aims:
                if surveyed[env, index] != task.target or not world.slot[0]:
                    survey_points(world, state, table, env, task.target, uav.altitude_m, own)
                in_sight = _put_points(
                    world, roadmap, state, env, index, speed_mps, own, rows[_PURSUITS:]
                )
            surveyed[env, index] = task.target if aims else NOBODY
            if not in_sight:
                _put_pursuits(world, state, env, uav, task, rows)
                pursue(world, roadmap, state, env, uav, task, speed_mps, rows[0])


@inlined
def _is_in_sight(roadmap: Roadmap | None, uav: Record, point: Record) -> bool:
    if roadmap is not None:
        ends_m = (uav.x_m, uav.y_m), (point.x_m, point.y_m)
        return wall_in_the_way(roadmap.obstacles, *ends_m, roadmap.altitude_m) == NO_WALL
    return True


@inlined
def _put_points(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    env: int,
    index: int,
    speed_mps: float,
    points: Records,
    rows: Singles,
) -> int:
    """Write a row for each point to which the way is free, and return their number."""
    uav, number, airframe = world.uavs[env, index], state.tasks[env, index].target, world.airframe
    target, onward = (
        world.nodes[env, number],
        world.nodes[env, _likely_next(world, state, env, index)],
    )
    backlog_bit = state.buffers[env, number].packets * state.packet_bit
    direct_m = ground_distance_m(uav, target) + ground_distance_m(target, onward)
    most_j_per_bit, in_sight = 1e-30, 0
    for point in points:
        most_j_per_bit = max(most_j_per_bit, point.harvest_w / (point.rate_bps + 1))
    for at, point in enumerate(points):
        if _is_in_sight(roadmap, uav, point):
            row, s_per_bit, in_sight = rows[at], 1 / (point.rate_bps + 1), in_sight + 1
            features, flight_m = row[FEATURE:], ground_distance_m(uav, point)
            put_within_one(row, 2, uav.vx_mps, uav.vy_mps, airframe.max_speed_mps)
            row[FEATURE - 1] = 1
            arrives = head_for(airframe, None, uav, (point.x_m, point.y_m), speed_mps, row)
            detour_s = (flight_m + ground_distance_m(point, onward) - direct_m) / speed_mps
            forgone_j = (most_j_per_bit - point.harvest_w * s_per_bit) * backlog_bit
            features[0] = -min(forgone_j / _HARVEST_J, 1.0)
            features[1] = not arrives
            features[2] = squash(point.rate_bps, 5 * world.channel.bandwidth_hz)
            features[3] = min(backlog_bit * s_per_bit / _TIME_S, 1.0)
            features[4], features[5] = (
                squash(flight_m / speed_mps, _TIME_S),
                squash(detour_s, _TIME_S),
            )
            features[6] = min(ground_distance_m(target, point) / state.trigger_radius_m, 1.0)
            features[7] = squash(point.harvest_w, 30e-6)
            features[8] = squash(most_j_per_bit * backlog_bit, _HARVEST_J)
            features[9] = squash(length(uav.vx_mps, uav.vy_mps), airframe.max_speed_mps)
            features[10] = squash(uav.hover_s, airframe.slot_s)
    return in_sight


@inlined
def _likely_next(world: World, state: PowerState, env: int, index: int) -> int:
    """The node of the highest priority but for the target, or the target if there is none."""
    best = target = int(state.tasks[env, index].target)
    highest = 0.0
    for node_index in range(world.nodes.shape[1]):
        score = priority(world, state, env, index, node_index)
        if score > highest and node_index != target:
            best, highest = node_index, score
    return best


@inlined
def _put_pursuits(
    world: World, state: PowerState, env: int, uav: Record, task: Record, rows: Singles
) -> None:
    """The way that `pursue` takes, then the straight ones to the uploading node and the target."""
    busy = task.source if state.serve_in_flight and task.source != NOBODY else task.target
    for number, node_index in enumerate((busy, task.source, task.target)):
        if node_index != NOBODY:
            row, node = rows[number], world.nodes[env, node_index]
            features = row[FEATURE:]
            features[number] = 1
            features[3] = begin_row(world, uav, node.x_m, node.y_m, node, row)
            features[4] = squash(ground_distance_m(uav, node), state.collection_radius_m)
            features[5] = task.source != NOBODY
            features[6] = squash(task.unsent_packets * state.packet_bit / (task.rate_bps + 1), 2.0)
            features[7] = squash(task.charging_w, 10e-6)
            features[8] = state.buffers[env, node_index].packets / state.buffer_packets
            features[9] = squash(length(node.vx_mps, node.vy_mps), world.airframe.max_speed_mps)
            features[10] = squash(length(uav.vx_mps, uav.vy_mps), world.airframe.max_speed_mps)

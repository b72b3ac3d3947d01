"""Which node a UAV serves next. It keeps that target until it gets there or the node leaves."""

import math

from cosim.engine.actions import gives_scores, term_value
from cosim.engine.flight.steering import nearest_approach_m
from cosim.engine.world import NOBODY, World, ground_distance_m
from cosim.missions.wireless_power.state import PowerState, can_serve
from cosim.physics.channel import GainTable, planned_gain
from cosim.physics.rates import rate_bps
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Floats, Record, Records, inlined, kernel

_OF_ANOTHER = 1e-9  # the weight of a node that another UAV serves


@kernel
def score_by_priority(world: World, state: PowerState, scores: Floats) -> None:
    """Write scores [env, uav, node]: arrival rate × buffer fill (wireless-power paper, eq. 3).

    Distance is ignored. A UAV ranks the nodes that it serves above all others, so that a fleet
    divides the field.
    """
    for env in range(*world.span):
        for index, task in enumerate(state.tasks[env]):
            if task.target == NOBODY:
                for node_index in range(world.nodes.shape[1]):
                    scores[env, index, node_index] = priority(world, state, env, index, node_index)


@inlined
def priority(world: World, state: PowerState, env: int, index: int, node_index: int) -> float:
    """Return one score of `score_by_priority`."""
    buffer = state.buffers[env, node_index]
    share = 1.0 if world.nodes[env, node_index].keeper == index else _OF_ANOTHER
    return float(
        share * state.rates_pps[buffer.rate_index] * (buffer.packets / state.buffer_packets)
    )


@kernel
def score_by_route(world: World, state: PowerState, table: GainTable, scores: Floats) -> None:
    """Write scores [env, uav, node]: backlog in packets per second of flight and upload.

    The score is multiplied by 1 + 2 × fill², so a full buffer counts three times as much.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            if state.tasks[env, index].target != NOBODY:
                continue
            overhead_gain = planned_gain(table, 0.0, uav.altitude_m)
            overhead_bps = rate_bps(world.channel, overhead_gain, False)
            for node_index, buffer in enumerate(state.buffers[env]):
                ground_m = ground_distance_m(uav, world.nodes[env, node_index])
                gap_m = max(ground_m - state.collection_radius_m, 0.0)
                flight_s = gap_m / world.airframe.max_speed_mps
                upload_s = buffer.packets * state.packet_bit / overhead_bps
                # Without the one slot that any visit costs, it would poll a neighbour for ever.
                spent_s = flight_s + world.airframe.slot_s + upload_s
                fill = buffer.packets / state.buffer_packets
                scores[env, index, node_index] = buffer.packets * (1 + 2 * fill**2) / spent_s


@kernel
def choose_targets(
    world: World, roadmap: Roadmap | None, state: PowerState, scores: Floats
) -> None:
    """Give each UAV without a target the best-scored free node with data that it can fly to."""
    for env in range(*world.span):
        for index, task in enumerate(state.tasks[env]):
            if task.target == NOBODY:
                _choose_target(world, roadmap, state, env, index, scores[env, index])


@kernel
def follow_scores(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    actions: Floats,
    start: int,
    scores: Floats,
) -> None:
    """Choose the target anew by the action term `scores`, for each UAV that gives any."""
    for env in range(*world.span):
        for index, action in enumerate(actions[env]):
            own_scores = scores[env, index]
            if gives_scores(action, start, len(own_scores)):
                for node_index in range(len(own_scores)):
                    own_scores[node_index] = term_value(action, start, node_index, 0.0)
                _choose_target(world, roadmap, state, env, index, own_scores)


@inlined
def _choose_target(
    world: World, roadmap: Roadmap | None, state: PowerState, env: int, index: int, scores: Floats
) -> None:
    uav, task, nodes = world.uavs[env, index], state.tasks[env, index], world.nodes[env]
    _rule_out_taken(world, state, env, index, scores)
    best = _best_with_data(state.buffers[env], scores)
    if roadmap is not None:
        while best not in (NOBODY, task.target) and not _in_reach(
            world, roadmap, state, uav, nodes[best]
        ):
            scores[best] = -math.inf
            best = _best_with_data(state.buffers[env], scores)
    if best not in (NOBODY, task.target):
        task.target_distance_m = ground_distance_m(uav, nodes[best])
    task.target = best


@inlined
def _best_with_data(buffers: Records, scores: Floats) -> int:
    best, best_score = NOBODY, -math.inf
    for node_index, buffer in enumerate(buffers):
        if buffer.packets and scores[node_index] > best_score:
            best, best_score = node_index, scores[node_index]
    return best


@inlined
def _in_reach(world: World, roadmap: Roadmap, state: PowerState, uav: Record, node: Record) -> bool:
    """A device deep in a zone or in a closed yard would otherwise stay the target for ever."""
    nearest_m = nearest_approach_m(world.airframe, roadmap, uav, (node.x_m, node.y_m))
    return nearest_m < state.trigger_radius_m


@inlined
def _rule_out_taken(world: World, state: PowerState, env: int, index: int, scores: Floats) -> None:
    """Exclude other UAVs' uploading nodes, and their targets if they can still serve them."""
    for other, task in enumerate(state.tasks[env]):
        if other != index:
            if task.source != NOBODY:
                scores[task.source] = -math.inf
            if task.target != NOBODY and can_serve(state, world.uavs[env, other]):
                scores[task.target] = -math.inf

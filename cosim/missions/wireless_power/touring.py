"""The travelling salesman's tour, on which the UAV also chooses its targets."""

import numpy as np

from cosim.baselines.scripts import Policy, as_policy
from cosim.baselines.tours import Tours, blank_tours, plan_tours
from cosim.engine.flight.steering import allowed_speed_mps, head_for
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World, ground_distance_m
from cosim.missions.wireless_power.state import PowerState, state_of
from cosim.missions.wireless_power.visiting import pursue, triggers_in
from cosim.physics.obstacles import is_free
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Records, Singles, bind, inlined, kernel


def tour(simulation: Simulation, speed_mps: float, reach: float, slack_m: float) -> Policy:
    """Return a policy that serves the devices in the order of a shortest closed tour.

    Devices within `reach` × the trigger radius of one point share it. An upload starts within
    `slack_m` of that point.
    """
    world, state, actions = simulation.world, state_of(simulation), simulation.blank_actions()
    tours, start = blank_tours(simulation), simulation.action_layout.start("scores")
    scores = actions[..., start:] if start else np.zeros(world.links.shape, np.float32)
    decided = actions, triggers_in(simulation, actions), scores
    fly = bind(_fly, world, simulation.flight.roadmap, state, tours, speed_mps, slack_m, *decided)

    def decide() -> None:
        plan_tours(world, tours, 0.99 * reach * state.trigger_radius_m)
        fly()

    return as_policy(decide, actions, *tours)


@kernel
def _fly(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    tours: Tours,
    speed_mps: float,
    slack_m: float,
    actions: Singles,
    triggers: Singles,
    scores: Singles,
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            task, loop, action = (
                state.tasks[env, index],
                tours.loops[env, index],
                actions[env, index],
            )
            stops = tours.stops[env, loop.first : loop.end]
            at = _place_of(stops, task.target)
            if world.slot[0] and at != NOBODY:
                loop.next = at
            scores[env, index, : world.nodes.shape[1]] = -1
            for place, stop in enumerate(stops):
                scores[env, index, stop.device] = 1 - (place - loop.next) % len(stops) / len(stops)

            allowed_mps, triggers[env, index] = allowed_speed_mps(world, uav, speed_mps), 1
            is_busy = state.serve_in_flight and task.source != NOBODY
            at = _place_of(stops, task.source if is_busy else task.target)
            if roadmap is not None and at != NOBODY:
                point_m = stops[at].x_m, stops[at].y_m
                at = at if is_free(roadmap.obstacles, point_m, roadmap.altitude_m) else NOBODY
            if at == NOBODY or world.airframe.compass_speed_mps:
                pursue(world, roadmap, state, env, uav, task, allowed_mps, action)
                continue
            stop = stops[at]
            arrives = head_for(
                world.airframe, roadmap, uav, (stop.x_m, stop.y_m), allowed_mps, action
            )
            left_m = ground_distance_m(uav, stop) - allowed_mps * (
                world.airframe.slot_s - uav.hover_s
            )
            triggers[env, index] = 1 if arrives or left_m <= slack_m else -1


@inlined
def _place_of(stops: Records, device: int) -> int:
    for at, stop in enumerate(stops):
        if stop.device == device:
            return at
    return NOBODY

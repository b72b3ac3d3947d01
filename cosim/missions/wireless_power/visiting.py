"""The paper's two benchmark policies, which fly straight to each target."""

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.flight.steering import head_for
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.state import PowerState, state_of
from cosim.physics.obstacles import is_free
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Record, Singles, bind, inlined, kernel

_OVERHEAD_M = 1.0


def max_speed(simulation: Simulation) -> Policy:
    """Return a policy that flies to each target at top speed."""
    return _visit_at(simulation, simulation.world.airframe.max_speed_mps)


def max_endurance(simulation: Simulation) -> Policy:
    """Return a policy that flies to each target at the speed of least power."""
    return _visit_at(simulation, simulation.world.airframe.power.endurance_speed_mps)


def triggers_in(simulation: Simulation, actions: Singles) -> Singles:
    """Return a view [env, uav] of the action term `trigger`, or a dummy array if there is none."""
    start = simulation.action_layout.start("trigger")
    return (actions if start else actions.copy())[..., start]


def _visit_at(simulation: Simulation, speed_mps: float) -> Policy:
    world, state, actions = simulation.world, state_of(simulation), simulation.blank_actions()
    is_stated = simulation.mission.settings.trigger_radius_m
    overhead = 1.0 if is_stated else min(_OVERHEAD_M / state.trigger_radius_m, 1.0)
    devices, triggers = simulation.nodes.device_count, triggers_in(simulation, actions)
    sources = world, simulation.flight.roadmap, state
    decide = bind(_visit_targets, *sources, devices, speed_mps, overhead, actions, triggers)
    return as_policy(decide, actions)


@inlined
def pursue(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    env: int,
    uav: Record,
    task: Record,
    speed_mps: float,
    action: Singles,
) -> None:
    """Write an action that heads for the target's position one slot from now.

    During an upload in flight, it follows the uploading node instead.
    """
    is_busy = state.serve_in_flight and task.source != NOBODY
    goal = task.source if is_busy else task.target
    action[:2] = 0
    if goal != NOBODY:
        node, slot_s = world.nodes[env, goal], world.airframe.slot_s
        goal_m = node.x_m + node.vx_mps * slot_s, node.y_m + node.vy_mps * slot_s
        head_for(world.airframe, roadmap, uav, goal_m, speed_mps, action)


@inlined
def can_aim(world: World, state: PowerState, task: Record, devices: int) -> bool:
    """Return whether the UAV can hover at an exact point near its target.

    It cannot if the target is a vehicle, if it serves in flight, or if it has only compass moves.
    """
    is_static = 0 <= task.target < devices
    return bool(is_static and not state.serve_in_flight and not world.airframe.compass_speed_mps)


@kernel
def _visit_targets(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    devices: int,
    speed_mps: float,
    overhead: float,
    actions: Singles,
    triggers: Singles,
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            task = state.tasks[env, index]
            aims = can_aim(world, state, task, devices)
            if roadmap is not None and aims:
                node = world.nodes[env, task.target]
                aims = is_free(roadmap.obstacles, (node.x_m, node.y_m), roadmap.altitude_m)
            triggers[env, index] = overhead if aims else 1.0
            pursue(world, roadmap, state, env, uav, task, speed_mps, actions[env, index])

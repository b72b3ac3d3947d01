"""Policies of one rule each."""

from cosim.baselines.steering import Policy, as_policy, blank_actions, head_for
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.mission import WirelessPowerMission
from cosim.missions.wireless_power.state import PowerState
from cosim.support.jit import Record, Singles, bind, inlined, kernel
from cosim.support.streams import Purpose, uniforms

_OVERHEAD_M = 1.0


def random(simulation: Simulation) -> Policy:
    world, actions = simulation.world, blank_actions(simulation)

    def decide() -> None:
        draws = uniforms(world.seeds, Purpose.POLICY, *actions.shape[1:], slot=world.slot.item())
        actions[:] = 2 * draws - 1

    return as_policy(decide, actions)


def hover(simulation: Simulation) -> Policy:
    return as_policy(lambda: None, blank_actions(simulation))


def straight(simulation: Simulation, speed_mps: float) -> Policy:
    """Fly to the destination. A speed of 0 stands for that of least power."""
    world, actions = simulation.world, blank_actions(simulation)
    speed_mps = speed_mps or world.airframe.power.endurance_speed_mps
    return as_policy(bind(_go_home, world, speed_mps, actions), actions)


def max_speed(simulation: Simulation) -> Policy:
    return _visit_at(simulation, simulation.world.airframe.max_speed_mps)


def max_endurance(simulation: Simulation) -> Policy:
    return _visit_at(simulation, simulation.world.airframe.power.endurance_speed_mps)


def _visit_at(simulation: Simulation, speed_mps: float) -> Policy:
    assert isinstance(simulation.mission, WirelessPowerMission)
    world, state, actions = (
        simulation.world,
        simulation.mission.network,
        blank_actions(simulation),
    )
    devices = simulation.nodes.device_count
    return as_policy(bind(_visit_targets, world, state, devices, speed_mps, actions), actions)


@kernel
def _go_home(world: World, speed_mps: float, actions: Singles) -> None:
    airframe = world.airframe
    for env in range(len(actions) if airframe.has_destination else 0):
        for index, uav in enumerate(world.uavs[env]):
            x_m, y_m = uav.destination_x_m, uav.destination_y_m
            head_for(airframe, uav, x_m, y_m, speed_mps, actions[env, index])


@inlined
def pursue(
    world: World,
    state: PowerState,
    env: int,
    uav: Record,
    task: Record,
    speed_mps: float,
    action: Singles,
) -> None:
    """Head for where the target will be. An upload in flight keeps its source in reach first."""
    is_busy = state.serve_in_flight and task.source != NOBODY
    goal = task.source if is_busy else task.target
    action[:] = 0
    if goal != NOBODY:
        node, slot_s = world.nodes[env, goal], world.airframe.slot_s
        x_m, y_m = node.x_m + node.vx_mps * slot_s, node.y_m + node.vy_mps * slot_s
        head_for(world.airframe, uav, x_m, y_m, speed_mps, action)


@inlined
def can_aim(world: World, state: PowerState, task: Record, devices: int) -> bool:
    """Whether a hover point can be hit: not over a vehicle, in flight, or with compass moves."""
    is_static = 0 <= task.target < devices
    return bool(is_static and not state.serve_in_flight and not world.airframe.compass_speed_mps)


@kernel
def _visit_targets(
    world: World, state: PowerState, devices: int, speed_mps: float, actions: Singles
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            task = state.tasks[env, index]
            overhead = can_aim(world, state, task, devices)
            own_radius_m = _OVERHEAD_M if overhead else state.collection_radius_m
            task.trigger_radius_m = state.trigger_radius_m or own_radius_m
            pursue(world, state, env, uav, task, speed_mps, actions[env, index])

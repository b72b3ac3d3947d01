"""Policies of one rule each."""

import math

import numpy as np

from cosim.baselines.steering import Policy, as_policy, blank_actions, head_for
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World
from cosim.missions.aoi.mission import AoiMission
from cosim.missions.wireless_power.mission import WirelessPowerMission
from cosim.missions.wireless_power.state import Network
from cosim.support.jit import Floats, Record, Records, Singles, bind, inlined, kernel
from cosim.support.streams import Purpose, uniforms

_CHASE_SPEED_MPS = 20.0
_OVERHEAD_M = 1.0
_ANY_KEEPER = -2


def random(simulation: Simulation) -> Policy:
    world, actions = simulation.world, blank_actions(simulation)

    def decide() -> None:
        draws = uniforms(world.seeds, Purpose.POLICY, *actions.shape[1:], slot=world.slot.item())
        actions[:] = 2 * draws - 1

    return as_policy(decide, actions)


def hover(simulation: Simulation) -> Policy:
    return as_policy(lambda: None, blank_actions(simulation))


def straight(simulation: Simulation) -> Policy:
    actions = blank_actions(simulation)
    return as_policy(bind(_go_home, simulation.world, actions), actions)


def centroid(simulation: Simulation) -> Policy:
    actions, no_ages_s = blank_actions(simulation), np.zeros(simulation.world.nodes.shape)
    return as_policy(bind(_chase, simulation.world, no_ages_s, actions), actions)


def stalest(simulation: Simulation) -> Policy:
    assert isinstance(simulation.mission, AoiMission)
    actions, ages_s = blank_actions(simulation), simulation.mission.state.ages_s
    return as_policy(bind(_chase, simulation.world, ages_s, actions), actions)


def max_speed(simulation: Simulation) -> Policy:
    return _visit_at(simulation, simulation.world.airframe.max_speed_mps)


def max_endurance(simulation: Simulation) -> Policy:
    return _visit_at(simulation, simulation.world.airframe.power.endurance_speed_mps)


def _visit_at(simulation: Simulation, speed_mps: float) -> Policy:
    assert isinstance(simulation.mission, WirelessPowerMission)
    world, network, actions = (
        simulation.world,
        simulation.mission.network,
        blank_actions(simulation),
    )
    devices = simulation.nodes.device_count
    return as_policy(bind(_visit_targets, world, network, devices, speed_mps, actions), actions)


@kernel
def _go_home(world: World, actions: Singles) -> None:
    airframe = world.airframe
    for env in range(len(actions) if airframe.has_destination else 0):
        for index, uav in enumerate(world.uavs[env]):
            x_m, y_m = uav.destination_x_m, uav.destination_y_m
            head_for(
                airframe, uav, x_m, y_m, airframe.power.endurance_speed_mps, actions[env, index]
            )


@kernel
def _chase(world: World, ages_s: Floats, actions: Singles) -> None:
    """Each UAV looks after its own nodes. One that has none joins in with all of them."""
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            x_m, y_m = _oldest_or_centre(world.nodes[env], ages_s[env], index)
            if math.isnan(x_m):
                x_m, y_m = _oldest_or_centre(world.nodes[env], ages_s[env], _ANY_KEEPER)
            actions[env, index] = 0
            if not math.isnan(x_m):
                head_for(world.airframe, uav, x_m, y_m, _CHASE_SPEED_MPS, actions[env, index])


@inlined
def _oldest_or_centre(nodes: Records, ages_s: Floats, keeper: int) -> tuple[float, float]:
    """Of one keeper's nodes: the centre if none has aged, and NaN if there are none."""
    oldest, oldest_s, count, x_m, y_m = 0, 0.0, 0.0, 0.0, 0.0
    for place, node in enumerate(nodes):
        if node.present and (keeper == _ANY_KEEPER or node.keeper == keeper):
            count, x_m, y_m = count + 1, x_m + node.x_m, y_m + node.y_m
            if ages_s[place] > oldest_s:
                oldest, oldest_s = place, ages_s[place]
    return (nodes[oldest].x_m, nodes[oldest].y_m) if oldest_s else (x_m / count, y_m / count)


@inlined
def pursue(
    world: World,
    network: Network,
    env: int,
    uav: Record,
    errand: Record,
    speed_mps: float,
    action: Singles,
) -> None:
    """Head for where the target will be. An upload in flight keeps its source in reach first."""
    is_busy = network.serve_in_flight and errand.source != NOBODY
    goal = errand.source if is_busy else errand.target
    action[:] = 0
    if goal != NOBODY:
        node, slot_s = world.nodes[env, goal], world.airframe.slot_s
        x_m, y_m = node.x_m + node.vx_mps * slot_s, node.y_m + node.vy_mps * slot_s
        head_for(world.airframe, uav, x_m, y_m, speed_mps, action)


@inlined
def can_aim(world: World, network: Network, errand: Record, devices: int) -> bool:
    """Whether a hover point can be hit: not over a vehicle, in flight, or with compass moves."""
    is_static = 0 <= errand.target < devices
    return bool(is_static and not network.serve_in_flight and not world.airframe.compass_speed_mps)


@kernel
def _visit_targets(
    world: World, network: Network, devices: int, speed_mps: float, actions: Singles
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            errand = network.errands[env, index]
            overhead = can_aim(world, network, errand, devices)
            errand.trigger_radius_m = _OVERHEAD_M if overhead else network.collection_radius_m
            pursue(world, network, env, uav, errand, speed_mps, actions[env, index])

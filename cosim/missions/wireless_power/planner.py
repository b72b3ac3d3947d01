"""A scripted policy that chooses the best hover point within the collection radius."""

import math
from typing import NamedTuple

import numpy as np

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.flight.steering import allowed_speed_mps, head_for, nearest_approach_m
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.hover_points import POINT, POINTS, survey_points
from cosim.missions.wireless_power.state import PowerState, state_of
from cosim.missions.wireless_power.visiting import can_aim, pursue, triggers_in
from cosim.physics.channel import GainTable
from cosim.physics.kinematics import length
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Record, Records, Singles, bind, inlined, kernel, record

_COST_PER_S = 0.8

_PLAN = record(target=int, x_m=float, y_m=float)


class _Aims(NamedTuple):
    table: GainTable
    speed_mps: float
    harvest_price: float
    points: Records  # scratch


def planner(simulation: Simulation, speed_mps: float, harvest_price: float) -> Policy:
    """Return a policy that flies to the best-scoring hover point near each target.

    A point's score is its rate in Mbit/s, plus `harvest_price` for each µJ harvested, minus 0.8 for
    each second of flight and upload.
    """
    world, state, actions = simulation.world, state_of(simulation), simulation.blank_actions()
    plans, scratch = np.zeros(world.uavs.shape, _PLAN), np.zeros(POINTS, POINT)
    devices = simulation.nodes.device_count
    aims = _Aims(simulation.gain_table, speed_mps, harvest_price, scratch)
    roadmap, triggers = simulation.flight.roadmap, triggers_in(simulation, actions)
    decide = bind(_fly_plans, world, roadmap, state, devices, aims, plans, actions, triggers)
    return as_policy(decide, actions, plans)


@kernel
def _fly_plans(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    devices: int,
    aims: _Aims,
    plans: Records,
    actions: Singles,
    triggers: Singles,
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            task, plan, action = state.tasks[env, index], plans[env, index], actions[env, index]
            speed_mps = allowed_speed_mps(world, uav, aims.speed_mps)
            triggers[env, index] = 1
            if not can_aim(world, state, task, devices):
                plan.target = NOBODY
                pursue(world, roadmap, state, env, uav, task, speed_mps, action)
                continue
            if plan.target != task.target or world.slot[0] == 0:
                plan.target = task.target
                _choose_point(world, roadmap, state, env, uav, speed_mps, aims, plan)
            if not head_for(world.airframe, roadmap, uav, (plan.x_m, plan.y_m), speed_mps, action):
                triggers[env, index] = -1  # no upload on the way


@inlined
def _choose_point(
    world: World,
    roadmap: Roadmap | None,
    state: PowerState,
    env: int,
    uav: Record,
    speed_mps: float,
    aims: _Aims,
    plan: Record,
) -> None:
    survey_points(world, state, aims.table, env, plan.target, uav.altitude_m, aims.points)
    target = world.nodes[env, plan.target]
    best_value, plan.x_m, plan.y_m = -math.inf, target.x_m, target.y_m
    backlog_bit = state.buffers[env, plan.target].packets * state.packet_bit
    for point in aims.points:
        upload_s, point_m = backlog_bit / point.rate_bps, (point.x_m, point.y_m)
        flight_s = length(point.x_m - uav.x_m, point.y_m - uav.y_m) / speed_mps
        value = point.rate_bps / 1e6 + aims.harvest_price * point.harvest_w * upload_s * 1e6
        value -= _COST_PER_S * (flight_s + upload_s)
        if roadmap is not None and value > best_value:
            is_reached = not nearest_approach_m(world.airframe, roadmap, uav, point_m)
            value = value if is_reached else -math.inf
        if value > best_value:
            best_value, plan.x_m, plan.y_m = value, point.x_m, point.y_m

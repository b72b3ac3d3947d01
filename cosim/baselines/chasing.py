"""Scripts that fly to a point among the nodes: their centre, the stalest, or where they pull."""

import math

import numpy as np

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.flight.steering import PACED, allowed_speed_mps, head_for
from cosim.engine.mission import Baseline
from cosim.engine.simulation import Simulation
from cosim.engine.world import World
from cosim.physics.kinematics import length
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Floats, Record, Records, Singles, bind, inlined, kernel

_CENTRE, _STALEST, _PULL = range(3)
_PULL_SOFTENING_M = 100.0
_ANY_UAV = -2


def centroid(simulation: Simulation, speed_mps: float, lead_s: float) -> Policy:
    """Fly to the mean of the nodes' positions, each taken `lead_s` ahead."""
    return _chasing(simulation, _CENTRE, speed_mps, lead_s)


def stalest(simulation: Simulation, speed_mps: float, lead_s: float) -> Policy:
    """Fly to the node with the highest age, or to the centre while all ages are 0."""
    return _chasing(simulation, _STALEST, speed_mps, lead_s)


def pull(simulation: Simulation, speed_mps: float, lead_s: float) -> Policy:
    """Fly to the nodes' centre weighted by age / (distance + 100 m)², or else the plain centre."""
    return _chasing(simulation, _PULL, speed_mps, lead_s)


_CHASE = {"speed_mps": (PACED,), "lead_s": (0, 2, 5, 10, 20)}
CENTROID = Baseline(centroid, "to the centre of the nodes", _CHASE, is_compiled=True)
# These two suit any mission whose first node column says how urgent a node is.
STALEST = Baseline(stalest, "to the node with the oldest data", _CHASE, is_compiled=True)
_LEADING = _CHASE | {"lead_s": (5, 0, 2, 10, 20)}
PULL = Baseline(pull, "to where stale and near nodes pull", _LEADING, is_compiled=True)


def _chasing(simulation: Simulation, rule: int, speed_mps: float, lead_s: float) -> Policy:
    world, actions = simulation.world, simulation.blank_actions()
    ages_s = np.zeros(world.nodes.shape) if rule == _CENTRE else simulation.mission.urgency()[0]
    sources = world, simulation.flight.roadmap, ages_s
    return as_policy(bind(_chase, *sources, rule, speed_mps, lead_s, actions), actions)


@kernel
def _chase(
    world: World,
    roadmap: Roadmap | None,
    ages_s: Floats,
    rule: int,
    speed_mps: float,
    lead_s: float,
    actions: Singles,
) -> None:
    """Each UAV looks after its own nodes. One that has none joins in with all of them."""
    x_min, y_min, x_max, y_max = world.airframe.area_m
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            x_m, y_m = _goal_m(world.nodes[env], ages_s[env], uav, index, rule, lead_s)
            if math.isnan(x_m):
                x_m, y_m = _goal_m(world.nodes[env], ages_s[env], uav, _ANY_UAV, rule, lead_s)
            actions[env, index, :2] = 0
            if not math.isnan(x_m):
                goal_m = min(max(x_m, x_min), x_max), min(max(y_m, y_min), y_max)
                allowed_mps = allowed_speed_mps(world, uav, speed_mps)
                head_for(world.airframe, roadmap, uav, goal_m, allowed_mps, actions[env, index])


@inlined
def _goal_m(
    nodes: Records, ages_s: Floats, uav: Record, serving_uav: int, rule: int, lead_s: float
) -> tuple[float, float]:
    """Return the point to fly to among one serving UAV's nodes, or NaN if there are none."""
    count = sum_x_m = sum_y_m = weight = goal_x_m = goal_y_m = 0.0
    for node_index, node in enumerate(nodes):
        if not node.present or (serving_uav != _ANY_UAV and node.keeper != serving_uav):
            continue
        x_m, y_m = node.x_m + lead_s * node.vx_mps, node.y_m + lead_s * node.vy_mps
        count, sum_x_m, sum_y_m = count + 1, sum_x_m + x_m, sum_y_m + y_m
        if rule == _STALEST and ages_s[node_index] > weight:
            weight, goal_x_m, goal_y_m = ages_s[node_index], x_m, y_m
        elif rule == _PULL and ages_s[node_index]:
            softened_m = length(x_m - uav.x_m, y_m - uav.y_m) + _PULL_SOFTENING_M
            own = ages_s[node_index] / softened_m**2
            weight += own
            goal_x_m += (x_m - goal_x_m) * own / weight
            goal_y_m += (y_m - goal_y_m) * own / weight
    return (goal_x_m, goal_y_m) if weight else (sum_x_m / count, sum_y_m / count)

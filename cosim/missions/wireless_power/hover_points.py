"""The points round a target from which its upload could run."""

import math

from cosim.engine.world import World, is_within
from cosim.missions.wireless_power.harvesting import harvested_w
from cosim.missions.wireless_power.state import PowerState
from cosim.physics.channel import GainTable, planned_gain
from cosim.physics.kinematics import length
from cosim.physics.rates import rate_bps
from cosim.support.jit import Records, called, record

POINTS = 96
POINT = record(x_m=float, y_m=float, rate_bps=float, harvest_w=float)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@called
def survey_points(
    world: World,
    state: PowerState,
    table: GainTable,
    env: int,
    target_index: int,
    altitude_m: float,
    points: Records,
) -> None:
    """Lay a spiral of points round the target, each with its rate and its neighbours' harvest."""
    target, (x_min, y_min, x_max, y_max) = world.nodes[env, target_index], world.airframe.area_m
    for index, point in enumerate(points):
        radius_m = 0.99 * state.trigger_radius_m * math.sqrt(index / (len(points) - 1))
        point.x_m = min(max(target.x_m + radius_m * math.cos(index * _GOLDEN_ANGLE), x_min), x_max)
        point.y_m = min(max(target.y_m + radius_m * math.sin(index * _GOLDEN_ANGLE), y_min), y_max)
        gain = planned_gain(
            table, length(point.x_m - target.x_m, point.y_m - target.y_m), altitude_m
        )
        point.rate_bps, point.harvest_w = rate_bps(world.channel, gain, False), 0.0

    reach_m = state.collection_radius_m + state.charging_radius_m
    for node_index, node in enumerate(world.nodes[env]):
        if node.present and node_index != target_index and is_within(node, target, reach_m):
            for point in points:
                ground_m = length(point.x_m - node.x_m, point.y_m - node.y_m)
                if ground_m <= state.charging_radius_m:
                    gain = planned_gain(table, ground_m, altitude_m)
                    point.harvest_w += harvested_w(state.harvester, state.charging_power_w * gain)

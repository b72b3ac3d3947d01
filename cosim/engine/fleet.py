"""What several UAVs add to a slot: who looks after which node, separation, and a team's reward."""

import math
from collections.abc import Sequence

import numpy as np

from cosim.engine.flight.airframe import LANDED, PILOTED
from cosim.engine.world import NOBODY, World, squared_distance_m2
from cosim.scenario.model_settings import Uav
from cosim.support.jit import Floats, Ints, Records, Stage, bind, inlined, kernel


class Fleet:
    """Assigns each node its serving UAV, and computes the rewards of several UAVs.

    Each UAV earns the mission's terms and one for separation. The team earns their mean.
    """

    auxiliary_terms: Sequence[str] = ("separation",)

    def __init__(self, settings: Uav, world: World, mission_rewards: Floats) -> None:
        envs, uavs, terms = mission_rewards.shape
        self._world = world
        self._breaches = np.zeros(envs, int)
        self._before = np.zeros_like(world.uavs)
        self.uav_rewards = np.zeros((envs, uavs, terms + 1))
        self.rewards = np.zeros((envs, terms + 1))
        self.arrays: list[Records] = [self._breaches, self._before, self.uav_rewards, self.rewards]
        self.assign_nodes: Stage = bind(_assign_nodes, world)
        rules = float(settings.min_separation_m), float(settings.breach_penalty)
        self.compute_reward: Stage = bind(
            _compute_rewards, world, *rules, mission_rewards, *self.arrays
        )

    def reset(self) -> None:
        """Begin an episode: clear the breaches and UAV rewards, and assign the nodes to UAVs."""
        self._before[:] = self._world.uavs
        self._breaches[:] = self.uav_rewards[:] = 0
        self.assign_nodes()

    def metrics(self) -> dict[str, Floats]:
        """Return the number of separation breaches so far, [env], under its metric name."""
        return {"separation_breaches": self._breaches.copy()}


@kernel
def _assign_nodes(world: World) -> None:
    """A node's serving UAV is the nearest one that is still piloted."""
    for env in range(*world.span):
        for node in world.nodes[env]:
            serving_uav, least_m2 = NOBODY, math.inf
            for index, uav in enumerate(world.uavs[env]):
                distance_m2 = squared_distance_m2(uav, node) if uav.mode == PILOTED else math.inf
                serving_uav = index if distance_m2 < least_m2 else serving_uav
                least_m2 = min(distance_m2, least_m2)
            node.keeper = serving_uav


@kernel
def _compute_rewards(
    world: World,
    min_separation_m: float,
    penalty: float,
    mission_rewards: Floats,
    breaches: Ints,
    before: Records,
    uav_rewards: Floats,
    team_rewards: Floats,
) -> None:
    for env in range(*world.span):
        uavs, rewards, least_m2 = world.uavs[env], uav_rewards[env], min_separation_m**2
        rewards[:, -1] = 0
        is_guarded = world.airframe.inertia.step_s > 0
        for index in range(len(uavs) if is_guarded else 0):
            before[env, index] = uavs[index]  # its paths are curved, so only their ends are judged
        for first in range(len(uavs)):
            for second in range(first):
                are_flying = uavs[first].slot_energy_j > 0 and uavs[second].slot_energy_j > 0
                if is_guarded:
                    are_flying = max(uavs[first].mode, uavs[second].mode) < LANDED
                if are_flying and _closest_m2(before[env], uavs, first, second) < least_m2:
                    breaches[env] += 1
                    rewards[first, -1] -= penalty
                    rewards[second, -1] -= penalty
        team_rewards[env] = 0
        for index in range(len(uavs)):
            before[env, index] = uavs[index]
            for term, reward in enumerate(mission_rewards[env, index]):
                rewards[index, term] = reward
            for term, reward in enumerate(rewards[index]):
                team_rewards[env, term] += reward / len(uavs)


@inlined
def _closest_m2(before: Records, after: Records, first: int, second: int) -> float:
    """The least squared distance during the slot: two UAVs can cross and part within one."""
    x_m, y_m, z_m = _gap_m(before, first, second)
    end_x_m, end_y_m, end_z_m = _gap_m(after, first, second)
    east_m, north_m, up_m = end_x_m - x_m, end_y_m - y_m, end_z_m - z_m
    change_m2 = east_m**2 + north_m**2 + up_m**2
    closing = -(x_m * east_m + y_m * north_m + z_m * up_m)
    share = min(closing / change_m2, 1.0) if closing > 0 else 0.0
    return (x_m + share * east_m) ** 2 + (y_m + share * north_m) ** 2 + (z_m + share * up_m) ** 2


@inlined
def _gap_m(uavs: Records, first: int, second: int) -> tuple[float, float, float]:
    one, other = uavs[first], uavs[second]
    return one.x_m - other.x_m, one.y_m - other.y_m, one.altitude_m - other.altitude_m

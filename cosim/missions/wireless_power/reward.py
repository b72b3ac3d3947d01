"""The reward vector: collection, harvest, energy, and an auxiliary term."""

from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power.state import PowerState
from cosim.support.jit import Floats, kernel

# Flying straight from target to target on the IoT field, each objective averages 0.7 to 1.7 a slot.
# The auxiliary term is about 0.3, since learners scale down the objectives but not this term.
_COLLECTION_PER_MBPS = 3.0
_HARVEST_PER_UJ = 1.5
_ENERGY_PER_J = 1 / 100
_GAIN_PER_M = 1 / 60
_BOUNDARY_HIT = 0.3
_OVERFLOWING_NODE = 0.002


@kernel
def compute_reward(
    world: World, state: PowerState, terms: tuple[int, ...], rewards: Floats
) -> None:
    """Write the default rewards [env, uav, term]: collection, harvest, energy and auxiliary.

    The auxiliary term rewards progress toward the target, and penalises boundary hits and
    overflowing buffers.
    """
    for env in range(*world.span):
        overflow = _OVERFLOWING_NODE * state.tallies[env].overflowing_nodes
        for index, uav in enumerate(world.uavs[env]):
            outcome, reward = state.outcomes[env, index], rewards[env, index]
            reward[terms[0]] = _COLLECTION_PER_MBPS * outcome.collection
            reward[terms[1]] = _HARVEST_PER_UJ * outcome.harvest_j * 1e6
            reward[terms[2]] = -_ENERGY_PER_J * uav.slot_energy_j
            progress = _GAIN_PER_M * outcome.gained_m
            reward[terms[3]] = progress - _BOUNDARY_HIT * uav.was_clipped - overflow


@kernel
def compute_paper_reward(
    world: World, state: PowerState, terms: tuple[int, ...], rewards: Floats
) -> None:
    """Write the paper's rewards [env, uav, term] (its eqs. 31 to 34).

    An upload is rewarded in the slot in which it ends.
    """
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            outcome, reward = state.outcomes[env, index], rewards[env, index]
            reward[terms[0]] = 100 * outcome.finished_rate_bps / 1e6
            reward[terms[1]] = 100 * (outcome.finished_harvest_j * 1e6 + outcome.finished_nodes)
            reward[terms[2]] = -uav.slot_energy_j / world.airframe.slot_s
            reward[terms[3]] = -state.tallies[env].overflowing_nodes - uav.boundary_hits
            target = state.tasks[env, index].target
            if target != NOBODY:
                node = world.nodes[env, target]
                reward[terms[3]] -= abs(node.x_m - uav.x_m) + abs(node.y_m - uav.y_m)

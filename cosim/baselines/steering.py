"""From a point to fly to, to an action of any type."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cosim.engine.simulation import Simulation
from cosim.engine.world import World
from cosim.physics.propulsion import power_w
from cosim.support.jit import Record, Singles, Stage, inlined

Policy: TypeAlias = Callable[[Singles], ArrayLike]  # [..., feature] to [..., action]

PACED = 0.0  # in place of a speed: as fast as the airframe and the battery allow


def blank_actions(simulation: Simulation) -> Singles:
    """Each term's default, in an array of shape [env, uav, action]."""
    return np.tile(simulation.action_layout.defaults, (*simulation.world.uavs.shape, 1))


def as_policy(decide: Stage, actions: Singles) -> Policy:
    """Wrap a stage that fills `actions` as a policy for a batch or a single environment."""

    def policy(observations: Singles) -> Singles:
        decide()
        return actions.reshape(*observations.shape[:-1], -1).copy()

    return policy


@inlined
def allowed_speed_mps(world: World, uav: Record, speed_mps: float) -> float:
    """The given speed or, if that is PACED, the highest that the battery can keep up to the end."""
    airframe = world.airframe
    if speed_mps != PACED or math.isinf(uav.battery_j):
        return speed_mps or airframe.max_speed_mps
    spare_s = (world.slots - world.slot[0]) * airframe.slot_s - uav.reserve_s
    allowed_w = (uav.battery_j - uav.energy_j - uav.reserve_j) / max(spare_s, airframe.slot_s)
    slow_mps, fast_mps = airframe.power.endurance_speed_mps, airframe.max_speed_mps
    if power_w(airframe.power, fast_mps) <= allowed_w:
        return fast_mps
    while fast_mps - slow_mps > 0.01:
        middle_mps = (slow_mps + fast_mps) / 2
        if power_w(airframe.power, middle_mps) > allowed_w:
            fast_mps = middle_mps
        else:
            slow_mps = middle_mps
    return slow_mps

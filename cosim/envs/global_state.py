"""The global state of an episode, for a centralised critic. Every feature is in [-1, 1]."""

from typing import Any

import numpy as np

from cosim.engine.features import (
    FLIGHT_FEATURES,
    VEHICLE_SPEED_MPS,
    put_flight,
    put_position,
    put_vector,
    squash,
)
from cosim.engine.simulation import Simulation
from cosim.engine.world import World
from cosim.support.jit import Floats, Singles, bind, kernel

_NODE_FEATURES = 6


class GlobalState:
    """Call it for the first environment's flat state: each UAV's features, then each node's."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        world, mission = simulation.world, simulation.mission
        _, uavs, nodes = world.links.shape
        self.shape = (uavs * FLIGHT_FEATURES + nodes * _NODE_FEATURES,)
        self._state = np.zeros(self.shape, np.float32)
        urgencies, full_scale = mission.urgency()
        self._fill = bind(_fill, world, urgencies, full_scale, self._state)

    def __reduce__(self) -> tuple[Any, ...]:
        return GlobalState, (self._simulation,)

    def __call__(self) -> Singles:
        self._fill()
        return self._state.copy()


@kernel
def _fill(world: World, urgencies: Floats, full_scale: float, features: Singles) -> None:
    """Write the state. A node has its position, velocity, age or backlog, and a 1.

    An empty tracking slot is all zeros.
    """
    features[:] = 0
    for uav in world.uavs[0]:
        put_flight(world, uav, features)
        features = features[FLIGHT_FEATURES:]
    for node_index, node in enumerate(world.nodes[0]):
        if node.present:
            put_position(world, node, features)
            put_vector(features, 2, node.vx_mps, node.vy_mps, VEHICLE_SPEED_MPS)
            features[4], features[5] = squash(urgencies[0, node_index], full_scale), 1
        features = features[_NODE_FEATURES:]

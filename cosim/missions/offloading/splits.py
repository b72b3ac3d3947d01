"""The scripts. They fly alike, and differ in how much they offload."""

from collections.abc import Callable

import numpy as np

import cosim
from cosim.kernels import PACED, Floats, WorldView

_FLIGHT = {
    "speed_mps": (PACED,),
    "lead_s": (5, 0, 2, 10, 20),
    "spread_m": (300, 30, 100, 1000, 10_000),
}


def _splitting(offload: float) -> Callable[..., dict[str, Floats]]:
    def act(
        world: WorldView, speed_mps: float, lead_s: float, spread_m: float
    ) -> dict[str, Floats]:
        """Fly to the centre of its own nodes, each weighted by 1 / (distance + spread_m)²."""
        nodes_m = world.node_positions_m + lead_s * world.node_velocities_mps
        is_own = world.serving_uav[:, None] == np.arange(world.uavs)[:, None]
        # Another UAV's nodes count only for one that has none.
        weights = (
            (is_own + 1e-9) * world.present[:, None] / (world.distance_m + abs(spread_m) + 1) ** 2
        )
        totals = weights.sum(axis=2, keepdims=True)
        centres_m = weights @ nodes_m / np.where(totals, totals, 1)
        goals_m = np.where(totals, centres_m, world.uav_positions_m[..., :2])
        return {
            "velocity": world.towards(goals_m, speed_mps),
            "offload": np.full(weights.shape, offload),
        }

    return act


SPLITS = {
    "earliest-finish": cosim.Baseline(
        _splitting(-1), "to where the nodes crowd; splits each task to end it soonest", _FLIGHT
    ),
    "all-local": cosim.Baseline(
        _splitting(0), "the same flight; offloads nothing", _FLIGHT, ["offload"]
    ),
    "all-offloaded": cosim.Baseline(
        _splitting(1), "the same flight; offloads all", _FLIGHT, ["offload"]
    ),
}

"""The classical ways to place base stations: k-means, and a local search on the objective."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cosim.kernels import Floats, Simulation, WorldView, bind
from cosim.missions.coverage.downlink import blank_downlink, share_downlinks

_LLOYD_ROUNDS = 10
_HEADINGS = 8


def k_means(world: WorldView, speed_mps: float, lead_s: float) -> NDArray[np.float32]:
    """Fly to the centres that Lloyd's algorithm reaches from the UAVs' own positions."""
    nodes_m = world.node_positions_m + lead_s * world.node_velocities_mps
    centres_m = world.uav_positions_m[..., :2]
    for _ in range(_LLOYD_ROUNDS if world.uavs > 1 else 1):
        squares_m2 = np.square(nodes_m[:, None] - centres_m[:, :, None]).sum(axis=3)
        squares_m2[~world.is_piloted] = np.inf
        is_own = squares_m2.argmin(axis=1)[:, None] == np.arange(world.uavs)[:, None]
        members = is_own & world.present[:, None]
        # A UAV without nodes heads for the middle of all, where it will find some.
        members |= ~members.any(axis=2, keepdims=True) & world.present[:, None]
        counts = members.sum(axis=2, keepdims=True)
        before_m, centres_m = (
            centres_m,
            np.where(counts, members @ nodes_m / counts.clip(1), centres_m),
        )
        if (centres_m == before_m).all():
            break
    return world.towards(centres_m, speed_mps)


def local_search(
    simulation: Simulation, speed_mps: float, lead_s: float, step_m: float
) -> Callable[[NDArray[np.float32]], NDArray[np.float32]]:
    """Return a policy that moves each UAV in turn to the best of the points round it.

    It judges them by the mission's utility, on the true channel, with the nodes `lead_s` ahead.
    """
    view, world, actions = simulation.view, simulation.world, simulation.blank_actions()
    copies = {name: getattr(world, name).copy() for name in ("uavs", "nodes", "links")}
    trial, downlink = world._replace(**copies), blank_downlink(simulation)
    share = bind(share_downlinks, trial, downlink, actions.astype(float))
    stages, climb = [*simulation.link_stages(trial), share], simulation.action_layout.start("climb")
    offsets_m, (lowest_m, highest_m) = step_m * _steps(bool(climb)), world.airframe.altitude_range_m
    corners_m = [*view.area_m[:2], lowest_m], [*view.area_m[2:], highest_m]

    def move(index: int, points_m: Floats) -> None:
        for name, values in zip(("x_m", "y_m", "altitude_m"), points_m.T, strict=True):
            trial.uavs[name][:, index] = values

    def utilities(index: int, points_m: Floats) -> Floats:
        move(index, points_m)
        for stage in stages:
            stage()
        return np.array(downlink.utilities)

    def policy(observations: NDArray[np.float32]) -> NDArray[np.float32]:
        trial.uavs[:], trial.nodes[:] = world.uavs, world.nodes
        trial.uavs["slot_energy_j"] = view.is_piloted  # only those have links
        nodes_m = view.node_positions_m + lead_s * view.node_velocities_mps
        trial.nodes["x_m"], trial.nodes["y_m"] = nodes_m[..., 0], nodes_m[..., 1]
        goals_m = view.uav_positions_m.copy()
        for index in range(view.uavs):
            points_m = (goals_m[:, index] + offsets_m[:, None]).clip(*corners_m)
            best = np.argmax([utilities(index, each_m) for each_m in points_m], axis=0)
            goals_m[:, index] = points_m[best, np.arange(view.envs)]
            move(index, goals_m[:, index])
        actions[..., :2] = view.towards(goals_m[..., :2], speed_mps)
        if climb:
            actions[..., climb] = np.sign(goals_m[..., 2] - view.uav_positions_m[..., 2])
        return actions.reshape(*observations.shape[:-1], -1).copy()

    return policy


def _steps(climbs: bool) -> Floats:
    """[point, 3]: none; 1, 2 and 4 in each direction; and perhaps a quarter and 1 up and down."""
    turns = np.exp(2j * np.pi * np.arange(_HEADINGS) / _HEADINGS)
    level = np.concatenate([[0], turns, 2 * turns, 4 * turns])
    vertical = [(0, 0, up) for up in (0.25, -0.25, 1, -1) if climbs]
    return np.array([*((each.real, each.imag, 0) for each in level), *vertical])

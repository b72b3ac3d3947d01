"""A shortest closed tour of the devices, through hover points that each serve several."""

import functools
import math
from typing import NamedTuple

import numpy as np

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.flight.steering import PACED, allowed_speed_mps, head_for
from cosim.engine.mission import Baseline
from cosim.engine.simulation import Simulation
from cosim.engine.world import World, ground_distance_m
from cosim.physics.roadmap import Roadmap
from cosim.scenario import Scenario
from cosim.support.jit import Floats, Ints, Records, Singles, bind, kernel, record

MOST_DEVICES = 5000  # the distance between each two is kept
_STOP = record(device=int, x_m=float, y_m=float)  # a device, and the point that it is served from
_LOOP = record(first=int, end=int, next=int)  # one UAV's stops, and which of them it flies to
_SOLVER_ITERATIONS = 300
_CENTRING_ROUNDS = 200


class Tours(NamedTuple):
    """Each episode's tour, cut into one closed loop for each UAV."""

    stops: Records  # [env, device], in the order of the flight
    loops: Records  # [env, uav]


def blank_tours(simulation: Simulation) -> Tours:
    """Return the arrays for `plan_tours` to fill."""
    shape, devices = simulation.world.uavs.shape, simulation.nodes.device_count
    return Tours(np.zeros((shape[0], devices), _STOP), np.zeros(shape, _LOOP))


def plan_tours(world: World, tours: Tours, radius_m: float) -> None:
    """Plan at an episode's start. Each UAV takes a loop near it, from its nearest stop."""
    if world.slot[0] and tours.loops["end"][0].any():
        return
    from scipy.optimize import linear_sum_assignment

    for nodes, uavs, stops, loops in zip(world.nodes, world.uavs, *tours, strict=True):
        devices_m = np.column_stack([nodes["x_m"], nodes["y_m"]])[: len(stops)]
        stops[:], ends = _loops(devices_m.tobytes(), radius_m, len(uavs))
        gaps_m = np.hypot(*(uavs[axis][:, None] - stops[axis] for axis in ("x_m", "y_m")))
        parts = np.split(gaps_m, ends[:-1], axis=1)
        nearest_m = np.column_stack([part.min(axis=1, initial=1e12) for part in parts])
        for uav, loop in zip(*linear_sum_assignment(nearest_m), strict=True):
            own_m = parts[loop][uav]
            loops[uav] = ends[loop] - len(own_m), ends[loop], own_m.argmin() if len(own_m) else 0


@functools.lru_cache(maxsize=512)
def _loops(positions: bytes, radius_m: float, uavs: int) -> tuple[Records, Ints]:
    """The stops, and where each UAV's loop ends. A fleet cuts the tour into equal parts."""
    points_m, groups = hover_points(np.frombuffer(positions).reshape(-1, 2), radius_m)
    parts = np.array_split(shortest_tour(points_m), uavs)
    parts = [part[shortest_tour(points_m[part])] if uavs > 1 else part for part in parts]
    stops = [(device, *points_m[at]) for part in parts for at in part for device in groups[at]]
    sizes = [sum(len(groups[at]) for at in part) for part in parts]
    return np.array(stops, _STOP), np.cumsum(sizes)


def hover_points(devices_m: Floats, radius_m: float) -> tuple[Floats, list[Ints]]:
    """Return points [point, 2], and for each the devices that it serves, all within the radius."""
    from scipy.cluster.hierarchy import fclusterdata

    # Points that are at most d apart fit a circle of radius d / √3 (Jung's theorem). The last
    # tenth is for the error of the centre.
    widest_m = 0.9 * math.sqrt(3) * radius_m
    labels = np.ones(1)
    if len(devices_m) > 1:
        labels = fclusterdata(devices_m, widest_m, "distance", method="complete")
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return np.array([_centre_m(devices_m[group]) for group in groups]), groups


def _centre_m(points_m: Floats) -> Floats:
    """Of the smallest circle round the points, by ever shorter steps toward the farthest."""
    centre_m: Floats = points_m.mean(axis=0)
    for step in range(2, _CENTRING_ROUNDS if len(points_m) > 2 else 0):
        ways_m = points_m - centre_m
        centre_m = centre_m + ways_m[np.hypot(*ways_m.T).argmax()] / step
    return centre_m


def shortest_tour(points_m: Floats) -> Ints:
    """Return the order in which to visit points [point, 2] on a closed tour, by PyVRP's solver."""
    if len(points_m) < 4:
        return np.arange(len(points_m))
    import pyvrp
    from scipy.spatial.distance import cdist

    distances_cm = (100 * cdist(points_m, points_m)).round().astype(np.int64)
    problem = pyvrp.ProblemData(
        [pyvrp.Location(x_m, y_m) for x_m, y_m in points_m],
        [pyvrp.Client(at) for at in range(1, len(points_m))],
        [pyvrp.Depot(0)],
        [pyvrp.VehicleType()],
        [distances_cm],
        [np.zeros_like(distances_cm)],
    )
    solved = pyvrp.solve(problem, pyvrp.stop.MaxIterations(_SOLVER_ITERATIONS), collect_stats=False)
    (route,) = solved.best.routes()
    return np.array([0, *(visit.idx + 1 for visit in route if visit.is_client())])


def tour(simulation: Simulation, speed_mps: float, reach: float, slack_m: float) -> Policy:
    """Fly round the tour, and pass within `slack_m` of each point.

    Devices within `reach` × the mission's first circle of one point share it.
    """
    world, actions, tours = simulation.world, simulation.blank_actions(), blank_tours(simulation)
    fly = bind(_fly, world, simulation.flight.roadmap, tours, speed_mps, slack_m, actions)

    def decide() -> None:
        plan_tours(world, tours, reach * next(iter(simulation.mission.circles_m), 0))
        fly()

    return as_policy(decide, actions, *tours)


def _suits(scenario: Scenario) -> bool:
    devices = scenario.devices
    return devices is not None and (len(devices.positions_m or ()) or devices.count) <= MOST_DEVICES


TOUR = Baseline(
    tour,
    "round a travelling salesman's tour of the devices",
    {"speed_mps": (PACED,), "reach": (0.5, 0, 0.25, 0.75, 1), "slack_m": (50, 20, 100, 150)},
    is_compiled=True,
    suits=_suits,
    needs=f"devices, and at most {MOST_DEVICES:,} of them",
    cost=10,  # for solving each episode's tour
)


@kernel
def _fly(
    world: World,
    roadmap: Roadmap | None,
    tours: Tours,
    speed_mps: float,
    slack_m: float,
    actions: Singles,
) -> None:
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            loop, action = tours.loops[env, index], actions[env, index]
            stops = tours.stops[env, loop.first : loop.end]
            allowed_mps, action[:2] = allowed_speed_mps(world, uav, speed_mps), 0
            for _ in range(len(stops)):
                stop = stops[loop.next]
                if ground_distance_m(uav, stop) > slack_m:
                    goal_m = stop.x_m, stop.y_m
                    if not head_for(world.airframe, roadmap, uav, goal_m, allowed_mps, action):
                        break
                loop.next = (loop.next + 1) % len(stops)

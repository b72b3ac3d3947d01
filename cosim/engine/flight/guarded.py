"""Flight with inertia, wind, obstacles and chargers, behind the safety layer: its set-up."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from cosim.engine.flight.airframe import Airframe, position_m
from cosim.engine.flight.autopilot import climb_cost, plan_landing, trip_cost
from cosim.engine.flight.control import fly_guarded
from cosim.engine.flight.course import COURSE, DESTINATION, IN_PLACE, NOWHERE, PAD, Air, Landing
from cosim.engine.flight.launch import Launch, spread
from cosim.engine.world import World
from cosim.formats.buildings import Building
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.kinematics import BULGE_M, leg_overhead_s, length
from cosim.physics.obstacles import is_free, make_obstacles
from cosim.physics.propulsion import induced_power_w, peak_power_w
from cosim.physics.roadmap import (
    NEARBY_SPOTS,
    Roadmap,
    is_inside,
    is_joined,
    make_roadmap,
    nearby_spot,
)
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Records, Stage, bind, kernel

_WAITING_S = 30.0  # with one other UAV; it grows with the root of their number
_OUT_OF_A_YARD_M = 150.0


class GuardedFlight:
    """Flight behind the safety layer.

    Attributes:
        roadmap: The ways round the obstacles at `uav.altitude_m`, or None without obstacles.
        arrays: Its state beyond the UAVs' records.
    """

    def __init__(
        self, scenario: ResolvedScenario, world: World, buildings: Sequence[Building]
    ) -> None:
        uav, self._scenario, self._world = scenario.uav, scenario, world
        self._launch, self._air = Launch(scenario), _air(scenario)
        self.roadmap, self._way_home = _roadmaps(scenario, world.airframe, buildings)
        keeps_apart = uav.count > 1 and uav.min_separation_m > 0
        # Between the claims, which a curved path can leave a little.
        self._separation_m = uav.min_separation_m + 2 * BULGE_M if keeps_apart else 0.0
        self._landing = self._make_landing() if _must_land(scenario) else None
        self._courses = np.zeros(world.uavs.shape, COURSE)
        self.arrays = [self._courses]
        self._check_points()
        if self._landing:
            self._place_pads(self._landing)
        for uavs in self._launch.extremes():
            self._begin(uavs, np.zeros(uavs.shape, COURSE))
            self._launch.check_reserves(uavs, world.airframe)

    def stage(self, actions: Floats) -> Stage:
        """The stage that flies every UAV through a slot, with actions [env, uav, action]."""
        parts = self._air, self._way_home, self._separation_m or None, self._landing
        return bind(fly_guarded, self._world, *parts, self._courses, actions)

    def reset(self) -> None:
        """Put each UAV at its start, or at the nearest point to that at which it may be."""
        self._launch.take_off(self._world.seeds, self._world.uavs)
        self._begin(self._world.uavs, self._courses)

    def metrics(self) -> dict[str, Floats]:
        """Return its counts so far, [env], by name."""
        uav, counts = (
            self._scenario.uav,
            {"safety_interventions": self._world.uavs["interventions"]},
        )
        if uav.chargers:
            counts["recharges"] = self._courses["recharges"]
        if self._separation_m and (uav.chargers or uav.destination_m):
            counts["forced_landings"] = self._courses["is_stranded"]
        return {name: values.sum(axis=1) for name, values in counts.items()}

    def _begin(self, uavs: Records, courses: Records) -> None:
        self._make_room("start_m", uavs["x_m"], uavs["y_m"], self._separation_m)
        courses.view(np.uint8)[:] = 0
        courses["capacity_j"] = uavs["battery_j"]
        for own, name in zip("xyz", ("x_m", "y_m", "altitude_m"), strict=True):
            courses[f"stop_{own}_m"] = uavs[name]
        if self._landing:
            airframe, left_s = self._world.airframe, float(self._scenario.duration_s)
            _first_plans(airframe, self._landing, self._way_home, uavs, courses, left_s)

    def _make_room(self, name: str, xs_m: Floats, ys_m: Floats, spacing_m: float) -> None:
        if self.roadmap or spacing_m:
            points_m = np.stack([xs_m, ys_m], axis=-1).copy()
            if not _move_to_free_spots(self.roadmap, self._scenario.area_m, spacing_m, points_m):
                raise InputError(f"There is no room for the UAVs near uav.{name}. Move it.")
            xs_m[:], ys_m[:] = points_m[..., 0], points_m[..., 1]

    def _make_landing(self) -> Landing:
        uav, power, (wind_mps, induced) = self._scenario.uav, self._world.airframe.power, self._air
        surplus_w = induced_power_w(*induced, 0, uav.max_acceleration_mps2 or 0) - induced[0]
        still_w, cruise_w, top_w = (
            float(peak_power_w(power, speed_mps + length(*wind_mps)) + surplus_w)
            for speed_mps in (0, power.range_speed_mps, uav.max_speed_mps)
        )
        return Landing(
            flying_height_m=float(uav.altitude_m),
            return_height_m=self._way_home.altitude_m if self._way_home else float(uav.altitude_m),
            peak_w=(still_w, cruise_w, top_w),
            waiting_s=_WAITING_S * math.sqrt(uav.count - 1) if self._separation_m else 0.0,
            recharge_power_w=float(uav.recharge_power_w),
            pads=np.zeros((uav.count, len(uav.points("chargers"))), PAD),
        )

    def _place_pads(self, landing: Landing) -> None:
        scenario, uavs, pads = self._scenario, self._launch.uavs, landing.pads.T
        if len(scenario.uav.points("destination_m")) == 1:
            ends_m = uavs.destination_x_m[None], uavs.destination_y_m[None]
            self._make_room("destination_m", *ends_m, self._separation_m)
        if not pads.size:
            return
        for own, centre_m in zip(pads, scenario.uav.points("chargers"), strict=True):
            own["x_m"], own["y_m"] = spread(scenario, "chargers", np.array(centre_m)).T
        self._make_room("chargers", pads["x_m"], pads["y_m"], self._separation_m)
        needed_j = _onward_costs(self._world.airframe, landing, self._way_home, np.array(uavs))
        if needed_j > uavs.battery_j.min():
            raise InputError(
                f"To take off from a charger and land again takes {math.ceil(needed_j)} J, and "
                f"uav.battery_j is {uavs.battery_j.min():g}. Raise that."
            )

    def _check_points(self) -> None:
        uav, roadmap = self._scenario.uav, self.roadmap
        for name in ("destination_m", "chargers"):
            for point_m in (x for x in uav.points(name) if roadmap and not _is_free(roadmap, x)):
                raise InputError(
                    f"uav.{name} {list(point_m)} is in or within uav.clearance_m of a no-fly zone "
                    f"or of a building that reaches {uav.altitude_m:g} m. Move it."
                )
        for first, second in itertools.combinations(uav.points("start_m"), 2):
            if math.dist(first, second) < uav.min_separation_m:
                raise InputError(
                    f"uav.start_m {list(first)} and {list(second)} are nearer than "
                    f"uav.min_separation_m, {uav.min_separation_m:g} m."
                )


def _must_land(scenario: ResolvedScenario) -> bool:
    return bool(scenario.uav.destination_m or scenario.uav.battery_j)


def _roadmaps(
    scenario: ResolvedScenario, airframe: Airframe, buildings: Sequence[Building]
) -> tuple[Roadmap | None, Roadmap | None]:
    """Those at the flying height, and at the height at which the autopilot returns."""
    uav, (lowest_m, highest_m) = scenario.uav, airframe.altitude_range_m
    # A low building matters only to a UAV that might land on it.
    least_m = 0 if _must_land(scenario) else lowest_m - uav.clearance_m
    default_m = scenario.buildings.default_height_m
    prisms = [Building(rings, height_m or default_m) for rings, height_m in buildings]
    prisms = [each for each in prisms if (each.height_m or 0) > least_m]
    tallest_m = max((each.height_m or 0 for each in prisms), default=0)
    prisms += [Building([list(polygon)], math.inf) for polygon in scenario.zones]
    if not prisms:
        return None, None
    obstacles, cruise_mps = make_obstacles(prisms, uav.clearance_m), airframe.power.range_speed_mps
    leg_m = cruise_mps * leg_overhead_s(airframe.inertia, cruise_mps)
    roadmap = make_roadmap(obstacles, prisms, scenario.area_m, uav.altitude_m, leg_m)
    return_m = min(tallest_m + uav.clearance_m, highest_m)
    if return_m <= uav.altitude_m or not _must_land(scenario):
        return roadmap, roadmap
    return roadmap, make_roadmap(obstacles, prisms, scenario.area_m, return_m, leg_m)


def _air(scenario: ResolvedScenario) -> Air:
    rotor, (east_mps, north_mps) = scenario.uav.rotor, map(float, scenario.wind_mps)
    has_cost = scenario.uav.max_acceleration_mps2 and not scenario.models.propulsion
    induced = float(rotor.induced_power_w if has_cost else 0), float(rotor.induced_speed_mps)
    return Air((east_mps, north_mps), induced)


@kernel
def _is_free(roadmap: Roadmap, point_m: tuple[float, float]) -> bool:
    return is_free(roadmap.obstacles, point_m, roadmap.altitude_m)


@kernel
def _move_to_free_spots(
    roadmap: Roadmap | None,
    area_m: tuple[float, float, float, float],
    spacing_m: float,
    points_m: Floats,
) -> bool:
    """Move points [group, uav, 2] clear of obstacles and their group. False if there is no room.

    A point in a closed yard is moved out of it, if there is an open spot nearby.
    """
    for group_m in points_m:
        for index, own_m in enumerate(group_m):
            point_m, is_placed = (own_m[0], own_m[1]), False
            for number in range(NEARBY_SPOTS):
                x_m, y_m = spot_m = nearby_spot(point_m, number)
                if is_placed and length(x_m - point_m[0], y_m - point_m[1]) > _OUT_OF_A_YARD_M:
                    break
                has_room, is_open = is_inside(area_m, spot_m), True
                for other_m in group_m[:index]:
                    has_room &= length(x_m - other_m[0], y_m - other_m[1]) >= spacing_m
                if roadmap is not None:
                    has_room = has_room and is_free(roadmap.obstacles, spot_m, roadmap.altitude_m)
                    is_open = has_room and is_joined(roadmap, spot_m)
                if has_room and (is_open or not is_placed):
                    own_m[0], own_m[1], is_placed = x_m, y_m, True
                    if is_open:
                        break
            if not is_placed:
                return False
    return True


@kernel
def _onward_costs(
    airframe: Airframe, landing: Landing, roadmap: Roadmap | None, uavs: Records
) -> float:
    """Fill in the pads' costs. Return the most joules from a pad up and down to it again."""
    up_s, up_j = climb_cost(airframe, landing, landing.flying_height_m)
    spare_s, most_j = 3 * airframe.inertia.step_s, 0.0  # steps lost in handing over
    for index, uav in enumerate(uavs):
        for pad in landing.pads[index]:
            above_m = pad.x_m, pad.y_m, landing.flying_height_m
            back_j = trip_cost(airframe, landing, roadmap, above_m, above_m[:2])[1]
            most_j = max(most_j, up_j + back_j + spare_s * landing.peak_w[2])
            if airframe.has_destination:
                end_m = uav.destination_x_m, uav.destination_y_m
                time_s, energy_j = trip_cost(airframe, landing, roadmap, above_m, end_m)
                pad.onward_j = up_j + energy_j + spare_s * landing.peak_w[2]
                pad.onward_s = (
                    up_s + time_s + spare_s if pad.onward_j <= uav.battery_j else math.inf
                )
    return most_j


@kernel
def _first_plans(
    airframe: Airframe,
    landing: Landing,
    roadmap: Roadmap | None,
    uavs: Records,
    courses: Records,
    left_s: float,
) -> None:
    for env in range(len(uavs)):
        for index, uav in enumerate(uavs[env]):
            goal, uav.reserve_s, uav.reserve_j = plan_landing(
                airframe, landing, roadmap, uav, index, position_m(uav), left_s, uav.battery_j
            )
            last_resort = DESTINATION if airframe.has_destination else IN_PLACE
            courses[env, index].goal = last_resort if goal == NOWHERE else goal

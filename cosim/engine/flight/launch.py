"""Where each UAV starts and must end, and with how much energy."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from cosim.engine.flight.airframe import UAV, Airframe
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Records, Seeds
from cosim.support.streams import Purpose, uniforms

_SPACING_IN_SEPARATIONS = 2
_LEAST_SPACING_M = 1.0  # UAVs on one spot would see the same, and a shared policy never part them


class Launch:
    """Sets the UAVs' starts, destinations and batteries."""

    def __init__(self, scenario: ResolvedScenario) -> None:
        self._scenario, uav = scenario, scenario.uav
        self.uavs = uavs = np.zeros(uav.count, UAV).view(np.recarray)
        uavs.altitude_m, uavs.battery_j = uav.altitude_m, uav.battery_j or math.inf
        if uav.destination_m:
            uavs.destination_x_m, uavs.destination_y_m = _for_each(scenario, "destination_m").T
        if uav.start_m:
            self._lowest_m = self._highest_m = _for_each(scenario, "start_m")
        else:
            assert uav.start_area_m
            corners_m = np.tile(uav.start_area_m, (uav.count, 1))
            self._lowest_m, self._highest_m = corners_m[:, :2], corners_m[:, 2:]

    def take_off(self, seeds: Seeds, uavs: Records) -> None:
        """Reset the UAV records [env, uav] to their starts, drawn from the seeds [env]."""
        self._place(uniforms(seeds, Purpose.UAV_START, uavs.shape[1], 2), uavs)

    def extremes(self) -> Iterator[Records]:
        """Yield UAV records [1, uav] at each corner of the area that the starts are drawn from."""
        for corner in itertools.product((0, 1), repeat=2):
            self._place(np.array(corner), uavs := np.zeros((1, len(self.uavs)), UAV))
            yield uavs

    def _place(self, shares: Floats, uavs: Records) -> None:
        starts_m = self._lowest_m + shares * (self._highest_m - self._lowest_m)
        uavs[:] = self.uavs
        uavs["x_m"], uavs["y_m"] = starts_m[..., 0], starts_m[..., 1]

    def check_reserves(self, uavs: Records, airframe: Airframe) -> None:
        """Raise an `InputError` if time or battery cannot get these UAVs [1, uav] down safely."""
        scenario = self._scenario
        name = "destination_m" if scenario.uav.destination_m else "chargers"
        for index, uav in enumerate(uavs[0]):
            whose = f" of UAV {index}" * (len(self.uavs) > 1)
            trip, mend = f"The landing{whose}", "Raise that."
            if getattr(scenario.uav, name):
                trip = f"uav.{name}{whose} is out of reach: the flight there, at "
                trip += f"{airframe.power.range_speed_mps:.1f} m/s,"
                mend = f"Raise that, or set uav.{name} to null."
            if airframe.inertia.step_s and len(self.uavs) > 1 and scenario.uav.min_separation_m:
                trip = f"{trip.rstrip(',')}, with time to wait for other UAVs,"
            if math.isinf(uav["reserve_j"]):
                raise InputError(f"No way round the obstacles leads to uav.{name}{whose}.")
            if uav["reserve_s"] > scenario.duration_s + 1e-9:
                raise InputError(
                    f"{trip} takes {round(uav['reserve_s'], 1):g} s, and duration_s is "
                    f"{scenario.duration_s:g}. {mend}"
                )
            if uav["reserve_j"] > uav["battery_j"]:
                raise InputError(
                    f"{trip} takes {math.ceil(uav['reserve_j'])} J, and uav.battery_j is "
                    f"{uav['battery_j']:g}. {mend}"
                )


def _for_each(scenario: ResolvedScenario, name: str) -> Floats:
    points_m = np.array(scenario.uav.points(name))
    return points_m if len(points_m) == scenario.uav.count else spread(scenario, name, points_m)


def spread(scenario: ResolvedScenario, name: str, centre_m: Floats) -> Floats:
    """Return a point for each UAV, [uav, 2], in a square grid round one point of a setting."""
    uav = scenario.uav
    rows, columns = np.divmod(np.arange(uav.count), math.ceil(math.sqrt(uav.count)))
    spacing_m = max(_SPACING_IN_SEPARATIONS * uav.min_separation_m, _LEAST_SPACING_M)
    grid_m = spacing_m * np.column_stack([columns, rows])
    lowest_m, highest_m = np.reshape(scenario.area_m, (2, 2))
    size_m = grid_m.max(axis=0)
    if (size_m > highest_m - lowest_m).any():
        raise InputError(
            f"area_m has no room for {uav.count} UAVs, {spacing_m:g} m apart. "
            f"Lower uav.min_separation_m, or give uav.{name} a point for each."
        )
    return np.asarray(np.clip(centre_m - size_m / 2, lowest_m, highest_m - size_m) + grid_m)

"""Where each UAV starts and must end, and with how much energy."""

import math

import numpy as np

from cosim.engine.flight import UAV, Airframe, slots_to_destination
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Records, Seeds
from cosim.support.streams import Purpose, uniforms

_SPACING_IN_SEPARATIONS = 2
_LEAST_SPACING_M = 1.0  # UAVs on one spot would see the same, and a shared policy never part them


class Launch:
    """Sets the UAVs' starts, destinations and batteries. It refuses an unreachable destination."""

    def __init__(self, scenario: ResolvedScenario, airframe: Airframe) -> None:
        uav = scenario.uav
        self._uavs = uavs = np.zeros(uav.count, UAV).view(np.recarray)
        uavs.altitude_m, uavs.battery_j = uav.altitude_m, uav.battery_j or math.inf
        if uav.destination_m:
            uavs.destination_x_m, uavs.destination_y_m = _spread(scenario, "destination_m").T
        if uav.start_m:
            self._lowest_m = self._highest_m = _spread(scenario, "start_m")
        else:
            assert uav.start_area_m
            corners_m = np.tile(uav.start_area_m, (uav.count, 1))
            self._lowest_m, self._highest_m = corners_m[:, :2], corners_m[:, 2:]
        for index in range(uav.count):
            self._check_reachable(scenario, airframe, index)

    def take_off(self, seeds: Seeds, uavs: Records) -> None:
        """Reset the UAV records [env, uav] to their starts, drawn from the seeds [env]."""
        draws = uniforms(seeds, Purpose.UAV_START, uavs.shape[1], 2)
        starts_m = self._lowest_m + draws * (self._highest_m - self._lowest_m)
        uavs[:] = self._uavs
        uavs["x_m"], uavs["y_m"] = starts_m[..., 0], starts_m[..., 1]

    def _check_reachable(self, scenario: ResolvedScenario, airframe: Airframe, index: int) -> None:
        uav, (xs_m, ys_m) = self._uavs[index], np.c_[self._lowest_m[index], self._highest_m[index]]
        slots = max(slots_to_destination(airframe, uav, x_m, y_m) for x_m in xs_m for y_m in ys_m)
        whose = f" of UAV {index}" * (len(self._uavs) > 1)
        speed_mps = airframe.power.range_speed_mps
        trip = (
            f"uav.destination_m{whose} is out of reach: the flight there, at {speed_mps:.1f} m/s,"
        )
        if slots > scenario.slots:
            raise InputError(
                f"{trip} takes {slots * scenario.slot_s:g} s, and duration_s is "
                f"{scenario.duration_s:g}. Raise that, or set uav.destination_m to null."
            )
        if slots * airframe.cruise_step_j > uav.battery_j:
            raise InputError(
                f"{trip} takes {math.ceil(slots * airframe.cruise_step_j)} J, and uav.battery_j is "
                f"{uav.battery_j:g}. Raise that, or set uav.destination_m to null."
            )


def _spread(scenario: ResolvedScenario, name: str) -> Floats:
    """A point for each UAV. One point for a whole fleet is the centre of a square grid."""
    uav, points_m = scenario.uav, np.array(scenario.uav.points(name))
    if len(points_m) == uav.count:
        return points_m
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
    return np.asarray(np.clip(points_m - size_m / 2, lowest_m, highest_m - size_m) + grid_m)

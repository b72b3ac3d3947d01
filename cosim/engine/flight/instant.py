"""The papers' flight: any velocity at once, and an autopilot that flies straight home."""

import math
from collections.abc import Sequence

from cosim.engine.flight.airframe import AUTOPILOT, LANDED, PILOTED, Airframe, commanded_mps
from cosim.engine.flight.launch import Launch
from cosim.engine.world import World
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.kinematics import length
from cosim.physics.propulsion import power_w
from cosim.support.jit import Floats, Record, Records, Stage, bind, inlined, kernel


class InstantFlight:
    """Flight as the papers have it. It knows no obstacles, and so has no roadmap."""

    roadmap = None
    arrays: Sequence[Records] = ()

    def __init__(self, scenario: ResolvedScenario, world: World) -> None:
        self._world, self._launch = world, Launch(scenario)
        for uavs in self._launch.extremes():
            _keep_reserves(world.airframe, uavs)
            self._launch.check_reserves(uavs, world.airframe)

    def stage(self, actions: Floats) -> Stage:
        """The stage that flies every UAV through a slot, with actions [env, uav, action]."""
        return bind(_fly_all, self._world, actions)

    def reset(self) -> None:
        """Put the UAVs at their starts."""
        self._launch.take_off(self._world.seeds, self._world.uavs)
        _keep_reserves(self._world.airframe, self._world.uavs)

    def metrics(self) -> dict[str, Floats]:
        """It has none of its own."""
        return {}


@kernel
def _keep_reserves(airframe: Airframe, uavs: Records) -> None:
    for fleet in uavs:
        for uav in fleet:
            _keep_reserve(airframe, uav)


@kernel
def _fly_all(world: World, actions: Floats) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            fly(world.airframe, uav, actions[env, index], world.slots - world.slot[0])
            _keep_reserve(world.airframe, uav)


@inlined
def _keep_reserve(airframe: Airframe, uav: Record) -> None:
    slots = _slots_home(airframe, uav, uav.x_m, uav.y_m)
    uav.reserve_s, uav.reserve_j = slots * airframe.slot_s, slots * _cruise_step_j(airframe)


@inlined
def _cruise_step_j(airframe: Airframe) -> float:
    return power_w(airframe.power, airframe.power.range_speed_mps) * airframe.slot_s


@inlined
def _slots_home(airframe: Airframe, uav: Record, x_m: float, y_m: float) -> int:
    """The slots that the autopilot needs from (x_m, y_m), or 0 without a destination."""
    if not airframe.has_destination:
        return 0
    distance_m = length(uav.destination_x_m - x_m, uav.destination_y_m - y_m)
    return math.ceil(distance_m / (airframe.power.range_speed_mps * airframe.slot_s) - 1e-9)


@inlined
def fly(airframe: Airframe, uav: Record, action: Floats, slots_after: int) -> None:
    """Move one UAV through one slot, after which `slots_after` remain."""
    from_x_m, from_y_m = uav.x_m, uav.y_m
    uav.slot_energy_j = 0.0
    uav.was_clipped = False
    if uav.mode == PILOTED and not _try_action(airframe, uav, action, slots_after):
        uav.mode = AUTOPILOT
    if uav.mode == AUTOPILOT:
        _head_home(airframe, uav)
    uav.vx_mps = (uav.x_m - from_x_m) / airframe.slot_s
    uav.vy_mps = (uav.y_m - from_y_m) / airframe.slot_s
    uav.energy_j += uav.slot_energy_j
    uav.boundary_hits += uav.was_clipped


@inlined
def _try_action(airframe: Airframe, uav: Record, action: Floats, slots_after: int) -> bool:
    """Make the commanded move, unless the destination would be out of reach after it."""
    flight_s, (lowest_m, highest_m) = airframe.slot_s - uav.hover_s, airframe.altitude_range_m
    vx_mps, vy_mps, vz_mps = commanded_mps(airframe, action)
    wished_x_m, wished_y_m = uav.x_m + vx_mps * flight_s, uav.y_m + vy_mps * flight_s
    x_m = min(max(wished_x_m, airframe.area_m[0]), airframe.area_m[2])
    y_m = min(max(wished_y_m, airframe.area_m[1]), airframe.area_m[3])
    altitude_m = min(max(uav.altitude_m + vz_mps * flight_s, lowest_m), highest_m)

    energy_j = power_w(airframe.power, 0.0) * uav.hover_s
    energy_j += airframe.weight_n * max(altitude_m - uav.altitude_m, 0.0)
    if flight_s > 0:
        speed_mps = length(x_m - uav.x_m, y_m - uav.y_m) / flight_s
        energy_j += power_w(airframe.power, speed_mps) * flight_s

    slots_home = _slots_home(airframe, uav, x_m, y_m)
    needed_j = uav.energy_j + energy_j + slots_home * _cruise_step_j(airframe)
    if slots_home > slots_after or needed_j > uav.battery_j:
        return False
    uav.x_m, uav.y_m, uav.altitude_m = x_m, y_m, altitude_m
    uav.slot_energy_j = energy_j
    uav.was_clipped = x_m != wished_x_m or y_m != wished_y_m
    return True


@inlined
def _head_home(airframe: Airframe, uav: Record) -> None:
    slots_home = _slots_home(airframe, uav, uav.x_m, uav.y_m)
    if slots_home:
        uav.slot_energy_j = _cruise_step_j(airframe)
    if slots_home > 1:
        east_m, north_m = uav.destination_x_m - uav.x_m, uav.destination_y_m - uav.y_m
        share = airframe.power.range_speed_mps * airframe.slot_s / length(east_m, north_m)
        uav.x_m += east_m * share
        uav.y_m += north_m * share
    else:
        uav.mode = LANDED
        if airframe.has_destination:
            uav.x_m, uav.y_m = uav.destination_x_m, uav.destination_y_m

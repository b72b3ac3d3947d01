"""From an action to a move and its cost, with an autopilot that always gets the UAV home."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cosim.engine.actions import COMPASS_MOVES, ActionLayout, compass_choice
from cosim.physics.propulsion import PowerCurve, power_w, sample_power
from cosim.scenario.fields import Area
from cosim.scenario.model_settings import Uav
from cosim.support.jit import Floats, Record, Singles, inlined, record

PILOTED, AUTOPILOT, LANDED = range(3)

UAV = record(
    x_m=float,
    y_m=float,
    altitude_m=float,
    vx_mps=float,  # over the last slot
    vy_mps=float,
    mode=int,
    battery_j=float,
    destination_x_m=float,
    destination_y_m=float,
    hover_s=float,  # the part of the coming slot that the mission needs it to stand still
    slot_energy_j=float,  # 0 once it is on the ground
    was_clipped=bool,
    has_links=bool,  # set by the mission: whether any of its links can be wanted in this slot
    energy_j=float,
    boundary_hits=int,
    building_hits=int,  # slots that it ended inside one
)


class Airframe(NamedTuple):
    """The constants of flight that kernels need: area, speed limits and power curve."""

    slot_s: float
    area_m: tuple[float, float, float, float]
    max_speed_mps: float
    compass_speed_mps: float  # 0 with velocity actions
    climb_index: int  # of that term in an action; 0 if there is none
    max_climb_mps: float
    altitude_range_m: tuple[float, float]
    weight_n: float
    has_destination: bool
    power: PowerCurve
    cruise_step_m: float  # one slot of the autopilot
    cruise_step_j: float


def make_airframe(
    uav: Uav,
    slot_s: float,
    area_m: Area,
    actions: ActionLayout,
    power_model: Callable[[Floats], Floats],
) -> Airframe:
    """Build an `Airframe` from the settings. `power_model` gives watts for speeds in m/s."""
    power = sample_power(power_model, uav.max_speed_mps)
    lowest_m, highest_m = uav.altitude_range_m
    return Airframe(
        slot_s=slot_s,
        area_m=area_m,
        max_speed_mps=float(uav.max_speed_mps),
        compass_speed_mps=uav.grid_cell_m / slot_s if "compass" in actions.slices else 0.0,
        climb_index=actions.slices["climb"].start if "climb" in actions.slices else 0,
        max_climb_mps=float(uav.max_climb_mps),
        altitude_range_m=(float(lowest_m), float(highest_m)),
        weight_n=float(uav.weight_n),
        has_destination=uav.destination_m is not None,
        power=power,
        cruise_step_m=power.range_speed_mps * slot_s,
        cruise_step_j=power_w(power, power.range_speed_mps) * slot_s,
    )


@inlined
def length(x: float, y: float) -> float:
    """Return the Euclidean length of the vector (x, y)."""
    return math.sqrt(x * x + y * y)  # several times as fast as math.hypot


@inlined
def slots_to_destination(airframe: Airframe, uav: Record, x_m: float, y_m: float) -> int:
    """Return the slots that the autopilot needs from (x_m, y_m), or 0 without a destination."""
    if not airframe.has_destination:
        return 0
    distance_m = length(uav.destination_x_m - x_m, uav.destination_y_m - y_m)
    return math.ceil(distance_m / airframe.cruise_step_m - 1e-9)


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
    uav.vx_mps, uav.vy_mps = (
        (uav.x_m - from_x_m) / airframe.slot_s,
        (uav.y_m - from_y_m) / airframe.slot_s,
    )
    uav.energy_j += uav.slot_energy_j
    uav.boundary_hits += uav.was_clipped


@inlined
def _velocity_mps(airframe: Airframe, east: float, north: float) -> tuple[float, float]:
    if not airframe.compass_speed_mps:
        speed_mps = airframe.max_speed_mps / max(length(east, north), 1.0)
        return east * speed_mps, north * speed_mps
    east, north = COMPASS_MOVES[compass_choice(east, north)]
    return east * airframe.compass_speed_mps, north * airframe.compass_speed_mps


@inlined
def _try_action(airframe: Airframe, uav: Record, action: Floats, slots_after: int) -> bool:
    """Make the commanded move, unless the destination would be out of reach after it."""
    flight_s = airframe.slot_s - uav.hover_s
    vx_mps, vy_mps = _velocity_mps(airframe, action[0], action[1])
    wished_x_m, wished_y_m = uav.x_m + vx_mps * flight_s, uav.y_m + vy_mps * flight_s
    x_m = min(max(wished_x_m, airframe.area_m[0]), airframe.area_m[2])
    y_m = min(max(wished_y_m, airframe.area_m[1]), airframe.area_m[3])
    altitude_m = uav.altitude_m
    if 0 < airframe.climb_index < len(action):
        up = min(max(action[airframe.climb_index], -1.0), 1.0)
        altitude_m += up * airframe.max_climb_mps * flight_s
        altitude_m = min(
            max(altitude_m, airframe.altitude_range_m[0]), airframe.altitude_range_m[1]
        )

    energy_j = power_w(airframe.power, 0.0) * uav.hover_s
    energy_j += airframe.weight_n * max(altitude_m - uav.altitude_m, 0.0)
    if flight_s > 0:
        speed_mps = length(x_m - uav.x_m, y_m - uav.y_m) / flight_s
        energy_j += power_w(airframe.power, speed_mps) * flight_s

    slots_home = slots_to_destination(airframe, uav, x_m, y_m)
    needed_j = uav.energy_j + energy_j + slots_home * airframe.cruise_step_j
    if slots_home > slots_after or needed_j > uav.battery_j:
        return False
    uav.x_m, uav.y_m, uav.altitude_m = x_m, y_m, altitude_m
    uav.slot_energy_j = energy_j
    uav.was_clipped = x_m != wished_x_m or y_m != wished_y_m
    return True


@inlined
def _head_home(airframe: Airframe, uav: Record) -> None:
    slots_home = slots_to_destination(airframe, uav, uav.x_m, uav.y_m)
    if slots_home:
        uav.slot_energy_j = airframe.cruise_step_j
    if slots_home > 1:
        east_m, north_m = uav.destination_x_m - uav.x_m, uav.destination_y_m - uav.y_m
        share = airframe.cruise_step_m / length(east_m, north_m)
        uav.x_m += east_m * share
        uav.y_m += north_m * share
    else:
        uav.mode = LANDED
        if airframe.has_destination:
            uav.x_m, uav.y_m = uav.destination_x_m, uav.destination_y_m


@inlined
def head_for(
    airframe: Airframe, uav: Record, x_m: float, y_m: float, speed_mps: float, action: Singles
) -> bool:
    """Write the action that flies toward a point. Return True if this slot's move reaches it.

    The speed is at most `speed_mps`, except with compass actions, whose speed is fixed.
    """
    east_m, north_m = x_m - uav.x_m, y_m - uav.y_m
    flight_s = max(airframe.slot_s - uav.hover_s, 1e-9)
    full_speed_mps = airframe.compass_speed_mps or airframe.max_speed_mps
    speed_mps = airframe.compass_speed_mps or min(speed_mps, full_speed_mps)
    needed_s = length(east_m, north_m) / speed_mps
    scale = 1 / (max(needed_s, flight_s) * full_speed_mps)
    action[0], action[1] = east_m * scale, north_m * scale
    return needed_s <= flight_s

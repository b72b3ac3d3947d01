"""The UAV and its airframe, which both models of flight share."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from cosim.engine.actions import COMPASS_MOVES, ActionLayout, compass_choice
from cosim.engine.own_models import checked
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.kinematics import Inertia, Vector, length, make_inertia
from cosim.physics.propulsion import PowerCurve, rotor_power_w, sample_power
from cosim.support.code import load_code
from cosim.support.jit import Floats, Record, inlined, record

PILOTED, AUTOPILOT, LANDED, CHARGING = range(4)  # the last two are on the ground

UAV = record(
    x_m=float,
    y_m=float,
    altitude_m=float,
    vx_mps=float,  # at the end of the last slot
    vy_mps=float,
    vz_mps=float,
    mode=int,
    battery_j=float,  # at the start, plus what has been recharged
    reserve_s=float,  # what the autopilot would need from here
    reserve_j=float,
    destination_x_m=float,
    destination_y_m=float,
    hover_s=float,  # the part of the coming slot that the mission needs it to stand still
    slot_energy_j=float,  # 0 once it is on the ground
    was_clipped=bool,
    has_links=bool,  # set by the mission: whether any of its links can be wanted in this slot
    energy_j=float,
    boundary_hits=int,
    interventions=int,  # slots in which the safety layer changed its move
    building_hits=int,  # slots that it ended inside one
)


class Airframe(NamedTuple):
    """The constants of flight that kernels need: area, speed limits and power curve."""

    slot_s: float
    area_m: tuple[float, float, float, float]
    max_speed_mps: float
    compass_speed_mps: float  # 0 with velocity actions
    climb_index: int  # of that term in an action; 0 if there is none
    land_index: int  # likewise
    max_climb_mps: float
    max_descent_mps: float
    altitude_range_m: tuple[float, float]
    weight_n: float
    has_destination: bool
    power: PowerCurve
    inertia: Inertia  # with a `step_s` of 0 for the papers' instant flight


def make_airframe(scenario: ResolvedScenario, actions: ActionLayout) -> Airframe:
    """Build an `Airframe` from the settings."""
    uav, slot_s = scenario.uav, float(scenario.slot_s)
    lowest_m, highest_m = (
        uav.altitude_range_m if "climb" in actions.slices else [uav.altitude_m] * 2
    )
    inertia = make_inertia(uav.max_acceleration_mps2, slot_s)
    return Airframe(
        slot_s=slot_s,
        area_m=scenario.area_m,
        max_speed_mps=float(uav.max_speed_mps),
        compass_speed_mps=uav.grid_cell_m / slot_s if "compass" in actions.slices else 0.0,
        climb_index=actions.start("climb"),
        land_index=actions.start("land"),
        max_climb_mps=float(uav.max_climb_mps),
        max_descent_mps=float(uav.max_descent_mps or uav.max_climb_mps),
        altitude_range_m=(float(lowest_m), float(highest_m)),
        weight_n=float(uav.weight_n),
        has_destination=uav.destination_m is not None,
        power=sample_power(_power_model(scenario), uav.max_speed_mps, length(*scenario.wind_mps)),
        inertia=inertia if scenario.has_safety_layer else Inertia(0.0, 0.0, 0.0),
    )


def _power_model(scenario: ResolvedScenario) -> Callable[[Floats], Floats]:
    if not scenario.models.propulsion:
        return functools.partial(rotor_power_w, scenario.uav.rotor)
    own = load_code(scenario.models.propulsion)
    return lambda speeds: checked(
        "models.propulsion", own(speeds.copy()), speeds.shape, positive=True
    )


@inlined
def position_m(uav: Record) -> Vector:
    """Return a UAV's x, y and height."""
    return uav.x_m, uav.y_m, uav.altitude_m


@inlined
def velocity_mps(uav: Record) -> Vector:
    """Return a UAV's velocity east, north and up."""
    return uav.vx_mps, uav.vy_mps, uav.vz_mps


@inlined
def can_spare(uav: Record, energy_j: float) -> bool:
    """Return whether a UAV flew in this slot, and could spend this much more and still land."""
    is_taking_off = uav.mode != PILOTED and not uav.reserve_j and math.isfinite(uav.battery_j)
    has_enough = uav.battery_j - uav.energy_j - uav.reserve_j >= energy_j
    return bool(uav.slot_energy_j > 0 and has_enough and not is_taking_off)


@inlined
def spend(uav: Record, energy_j: float) -> None:
    """Take a payload's energy for this slot from the battery. Ask `can_spare` first."""
    uav.slot_energy_j += energy_j
    uav.energy_j += energy_j


@inlined
def commanded_mps(airframe: Airframe, action: Floats) -> Vector:
    """Return the velocity that an action asks for."""
    east, north, up = action[0], action[1], 0.0
    if 0 < airframe.climb_index < len(action):
        up = min(max(action[airframe.climb_index], -1.0), 1.0)
        up *= airframe.max_climb_mps if up > 0 else airframe.max_descent_mps
    if not airframe.compass_speed_mps:
        speed_mps = airframe.max_speed_mps / max(length(east, north), 1.0)
        return east * speed_mps, north * speed_mps, up
    east, north = COMPASS_MOVES[compass_choice(east, north)]
    return east * airframe.compass_speed_mps, north * airframe.compass_speed_mps, up

"""What the guarded flight keeps for each UAV, and its constants."""

from typing import NamedTuple

from cosim.physics.kinematics import Vector
from cosim.support.jit import Record, Records, inlined, record

CRUISING, LANDING, TAKING_OFF = range(3)  # the autopilot's phases
DESTINATION, IN_PLACE, NOWHERE = -1, -2, -3  # in place of the number of a charger

COURSE = record(
    # The airspace that it claims: from the start of this control step, through its position, to
    # where the hardest braking would end.
    from_x_m=float,
    from_y_m=float,
    from_z_m=float,
    stop_x_m=float,
    stop_y_m=float,
    stop_z_m=float,
    leg_x_m=float,  # the end of the autopilot's straight leg
    leg_y_m=float,
    leg_z_m=float,
    phase=int,
    goal=int,  # where the autopilot lands it, or would
    capacity_j=float,
    was_corrected=bool,  # in this slot
    held_s=float,  # grows while other UAVs hold up the autopilot, and shrinks otherwise
    recharges=int,
    is_stranded=bool,
)

PAD = record(  # one UAV's place at one charger
    x_m=float,
    y_m=float,
    onward_s=float,  # for the take-off and the flight to the destination
    onward_j=float,
)


class Air(NamedTuple):
    """What the power depends on, beyond the curve for level flight in still air."""

    wind_mps: tuple[float, float]
    induced: tuple[float, float]  # P1 and v0; P1 is 0 if acceleration costs nothing


class Landing(NamedTuple):
    """The autopilot's constants, for a flight in which time or battery can run out."""

    flying_height_m: float
    return_height_m: float
    peak_w: tuple[float, float, float]  # the most that it needs: in place, cruising, at top speed
    waiting_s: float  # in the reserve, for giving way to other UAVs
    recharge_power_w: float
    pads: Records  # [uav, charger] of PAD


@inlined
def stop_m(course: Record) -> Vector:
    """Return where the hardest braking would end."""
    return course.stop_x_m, course.stop_y_m, course.stop_z_m


@inlined
def leg_m(course: Record) -> Vector:
    """Return the end of the autopilot's leg."""
    return course.leg_x_m, course.leg_y_m, course.leg_z_m


@inlined
def set_leg(course: Record, end_m: Vector, phase: int) -> None:
    """Give the autopilot its next leg."""
    course.leg_x_m, course.leg_y_m, course.leg_z_m = end_m
    course.phase = phase

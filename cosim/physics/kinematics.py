"""Motion under a limit on acceleration, in control steps of equal length.

Within a step the acceleration is constant. Braking follows a straight line, and its end point
stays the same from step to step.
"""

import math
from typing import NamedTuple

from cosim.support.jit import inlined

type Vector = tuple[float, float, float]  # east, north and up

BULGE_M = 0.5  # a step's curved path strays at most this far from the line between its ends
_LONGEST_STEP_S = 1.0
_AT_ONCE_MPS = 1e9


class Inertia(NamedTuple):
    """How quickly the velocity can change."""

    step_s: float  # a whole number of these make a slot
    lag_s: float  # for how much of a step the old velocity counts: half, or 0 without a limit
    step_mps: float  # the largest change of velocity in a step


def make_inertia(max_acceleration_mps2: float | None, slot_s: float) -> Inertia:
    """Cut the slot into control steps. With no limit, the velocity changes at once."""
    longest_s = min(_LONGEST_STEP_S, math.sqrt(8 * BULGE_M / (max_acceleration_mps2 or 1)))
    step_s = slot_s / math.ceil(slot_s / longest_s)
    if max_acceleration_mps2 is None:
        return Inertia(step_s, 0.0, _AT_ONCE_MPS)
    return Inertia(step_s, step_s / 2, max_acceleration_mps2 * step_s)


@inlined
def length(x: float, y: float) -> float:
    """Return the Euclidean length of the vector (x, y)."""
    return math.sqrt(x * x + y * y)  # several times as fast as math.hypot


@inlined
def dot(first: Vector, second: Vector) -> float:
    """Return the scalar product."""
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@inlined
def norm(vector: Vector) -> float:
    """Return the Euclidean length."""
    return math.sqrt(dot(vector, vector))


@inlined
def scaled(vector: Vector, factor: float) -> Vector:
    """Return vector × factor."""
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


@inlined
def plus(start: Vector, vector: Vector, factor: float) -> Vector:
    """Return start + vector × factor."""
    east, north, up = scaled(vector, factor)
    return start[0] + east, start[1] + north, start[2] + up


@inlined
def accelerated(inertia: Inertia, velocity_mps: Vector, wanted_mps: Vector) -> Vector:
    """Return the velocity after one step toward the wanted one."""
    change_mps = plus(wanted_mps, velocity_mps, -1.0)
    size_mps = norm(change_mps)
    if size_mps <= inertia.step_mps:
        return wanted_mps
    return plus(velocity_mps, change_mps, inertia.step_mps / size_mps)


@inlined
def moved(inertia: Inertia, position_m: Vector, before_mps: Vector, after_mps: Vector) -> Vector:
    """Return the position after a step in which the velocity goes from one value to the other."""
    coasted_m = plus(position_m, before_mps, inertia.lag_s)
    return plus(coasted_m, after_mps, inertia.step_s - inertia.lag_s)


@inlined
def stop_point(inertia: Inertia, position_m: Vector, velocity_mps: Vector) -> Vector:
    """Return where the hardest braking ends: V² / 2a ahead, and a little more for its last step."""
    speed_mps = norm(velocity_mps)
    steps = int(speed_mps / inertia.step_mps)
    rest_mps = speed_mps - steps * inertia.step_mps
    distance_m = steps * inertia.step_s * (speed_mps + rest_mps) / 2 + rest_mps * inertia.lag_s
    return plus(position_m, velocity_mps, distance_m / speed_mps if speed_mps else 0.0)


@inlined
def approach_mps(inertia: Inertia, distance_m: float) -> float:
    """Return the speed to have after this step, so that braking then ends on a point.

    `distance_m` is the way to it from the position plus velocity × `lag_s`.
    """
    in_one_step_mps = max(distance_m, 0.0) / inertia.step_s
    steps = int((math.sqrt(1 + 8 * in_one_step_mps / inertia.step_mps) - 1) / 2)
    return steps * inertia.step_mps / 2 + in_one_step_mps / (steps + 1)


@inlined
def leg_overhead_s(inertia: Inertia, speed_mps: float) -> float:
    """Return the most that starting and stopping add to a straight flight at this speed."""
    return (speed_mps / inertia.step_mps + 2) * inertia.step_s

"""The power that a rotary-wing UAV needs."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cosim.scenario.model_settings import Rotor
from cosim.support.jit import Floats, inlined

_GRAVITY_MPS2 = 9.8
_SAMPLES_PER_MPS = 200  # interpolating at this spacing errs by less than 0.0001 W


@inlined
def induced_power_w(hover_w: float, v0_mps: float, speed_mps: Any, acceleration_mps2: float) -> Any:
    """Return the induced power in watts at airspeed V, for one speed or an array of them.

    P1 k sqrt(sqrt(k² + V⁴ / (4 v0⁴)) - V² / (2 v0²)), with k = sqrt(1 + a² / g²)

    k is the thrust over the weight, at the acceleration a. `hover_w` is P1.
    """
    thrust = math.sqrt(1 + (acceleration_mps2 / _GRAVITY_MPS2) ** 2)
    advance = 0.5 * (speed_mps / v0_mps) ** 2
    return hover_w * thrust * np.sqrt(np.hypot(thrust, advance) - advance)


def rotor_power_w(rotor: Rotor, speed_mps: Floats) -> Floats:
    """Return the power in watts for level flight at each speed V, in m/s.

    P = P0 (1 + 3 V² / U²) + P1 sqrt(sqrt(1 + V⁴ / (4 v0⁴)) - V² / (2 v0²)) + d0 rho s A V³ / 2

    The terms are blade profile, induced and parasite power (wireless-power paper, eq. 4). The
    symbols are these settings of `rotor`, with their defaults:

    P0   blade_power_w      79.86    d0   drag_ratio         0.6
    P1   induced_power_w    88.63    rho  air_density_kg_m3  1.225
    U    tip_speed_mps      120      s    solidity           0.05
    v0   induced_speed_mps  4.03     A    disc_area_m2       0.503
    """
    blade_w = rotor.blade_power_w * (1 + 3 * (speed_mps / rotor.tip_speed_mps) ** 2)
    induced_w = induced_power_w(rotor.induced_power_w, rotor.induced_speed_mps, speed_mps, 0.0)
    drag_kg_m = rotor.drag_ratio * rotor.air_density_kg_m3 * rotor.solidity * rotor.disc_area_m2
    return np.asarray(blade_w + induced_w + 0.5 * drag_kg_m * speed_mps**3)


class PowerCurve(NamedTuple):
    """Any model of power against speed, sampled so that kernels can read it."""

    samples_w: Floats
    endurance_speed_mps: float  # least power
    range_speed_mps: float  # least energy per metre


def sample_power(
    model: Callable[[Floats], Floats], max_speed_mps: float, wind_mps: float = 0
) -> PowerCurve:
    """Sample a model of power (W) against airspeed (m/s) every 0.005 m/s, up to the highest.

    The endurance speed minimises P(V), and the range speed minimises P(V) / V, in still air.
    """
    speeds_mps = np.arange(_samples(max_speed_mps + wind_mps)) / _SAMPLES_PER_MPS
    samples_w = np.ascontiguousarray(model(speeds_mps), np.float64)
    in_still_air = slice(_samples(max_speed_mps))
    endurance_mps = speeds_mps[samples_w[in_still_air].argmin()]
    range_mps = speeds_mps[(speeds_mps / samples_w)[in_still_air].argmax()]
    return PowerCurve(
        samples_w, float(min(endurance_mps, max_speed_mps)), float(min(range_mps, max_speed_mps))
    )


def _samples(speed_mps: float) -> int:
    return int(speed_mps * _SAMPLES_PER_MPS) + 3


def peak_power_w(curve: PowerCurve, speed_mps: float) -> float:
    """Return the highest power in watts at any airspeed up to this one."""
    return float(curve.samples_w[: _samples(speed_mps)].max())


@inlined
def power_w(curve: PowerCurve, speed_mps: float) -> float:
    """Return the power in watts at this speed, by linear interpolation between the samples."""
    position = speed_mps * _SAMPLES_PER_MPS
    index = min(int(position), len(curve.samples_w) - 2)
    below_w, above_w = curve.samples_w[index], curve.samples_w[index + 1]
    return float(below_w + (position - index) * (above_w - below_w))

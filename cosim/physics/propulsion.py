"""The power that a rotary-wing UAV needs in level flight."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cosim.scenario.model_settings import Rotor
from cosim.support.jit import Floats, inlined

_SAMPLES_PER_MPS = 200  # interpolating at this spacing errs by less than 0.0001 W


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
    advance = 0.5 * (speed_mps / rotor.induced_speed_mps) ** 2
    induced_w = rotor.induced_power_w * np.sqrt(np.hypot(1, advance) - advance)
    drag_kg_m = rotor.drag_ratio * rotor.air_density_kg_m3 * rotor.solidity * rotor.disc_area_m2
    return np.asarray(blade_w + induced_w + 0.5 * drag_kg_m * speed_mps**3)


class PowerCurve(NamedTuple):
    """Any model of power against speed, sampled so that kernels can read it."""

    samples_w: Floats
    endurance_speed_mps: float  # least power
    range_speed_mps: float  # least energy per metre


def sample_power(model: Callable[[Floats], Floats], max_speed_mps: float) -> PowerCurve:
    """Sample a model of power (W) against speed (m/s) every 0.005 m/s, up to the top speed.

    The endurance speed minimises P(V), and the range speed minimises P(V) / V.
    """
    speeds_mps = np.arange(int(max_speed_mps * _SAMPLES_PER_MPS) + 3) / _SAMPLES_PER_MPS
    samples_w = np.ascontiguousarray(model(speeds_mps), np.float64)
    endurance_mps = speeds_mps[samples_w.argmin()]
    range_mps = speeds_mps[(speeds_mps / samples_w).argmax()]
    return PowerCurve(
        samples_w, float(min(endurance_mps, max_speed_mps)), float(min(range_mps, max_speed_mps))
    )


@inlined
def power_w(curve: PowerCurve, speed_mps: float) -> float:
    """Return the power in watts at this speed, by linear interpolation between the samples."""
    position = speed_mps * _SAMPLES_PER_MPS
    index = min(int(position), len(curve.samples_w) - 2)
    below_w, above_w = curve.samples_w[index], curve.samples_w[index + 1]
    return float(below_w + (position - index) * (above_w - below_w))

"""Standard air-to-ground path loss: 3GPP TR 36.777 over TR 38.901, and Al-Hourani's model.

The node takes the place of the standards' mast. docs/model.md prints every formula.
"""

import math
from typing import NamedTuple

from cosim.support.elementary import exp, log
from cosim.support.jit import inlined

UMI, UMA, RMA, AL_HOURANI = range(4)
LIGHT_MPS = 3e8

_LOWEST_M = 1.5  # of the antenna heights that the standards cover
_HIGHEST_M = 300.0
_RURAL_ROOF_M, _RURAL_STREET_M = 5.0, 20.0

type Line = tuple[float, float]  # dB at 1 m, and dB for each tenfold distance


class Site(NamedTuple):
    """A path-loss model with its parameters. The last four are Al-Hourani's."""

    model: int
    carrier_ghz: float
    node_height_m: float
    los_a: float = 0.0
    los_b: float = 0.0
    los_excess_db: float = 0.0
    nlos_excess_db: float = 0.0


class Laws(NamedTuple):
    """A model's coefficients for one height of the UAV.

    With a line of sight the loss is `near` up to the breakpoint, and `far` beyond. Without, it is
    the larger of that and `blocked`.
    """

    near: Line
    far: Line
    blocked: Line
    breakpoint_m: float  # the direct distance at which `near` and `far` meet
    spreads_db: tuple[float, float, float]  # of the shadowing, for each of the three
    clear_m: float  # d1: there is always a line of sight within this horizontal distance
    decay_m: float  # p1
    near_db_per_m: float = 0.0


@inlined
def free_space_db(carrier_ghz: float) -> float:
    """Return the free-space loss at 1 m: 20 log(4π f / c)."""
    return 20 * math.log10(4 * math.pi * carrier_ghz * 1e9 / LIGHT_MPS)


@inlined
def laws_at(site: Site, altitude_m: float) -> Laws:
    """Return the coefficients for a UAV at this height."""
    height_m = min(max(altitude_m, _LOWEST_M), _HIGHEST_M)
    if site.model == UMI:
        return _urban_micro(site, height_m)
    if site.model == UMA:
        return _urban_macro(site, height_m)
    if site.model == RMA:
        return _rural_macro(site, height_m)
    free_db = free_space_db(site.carrier_ghz)
    clear, blocked = (free_db + site.los_excess_db, 20.0), (free_db + site.nlos_excess_db, 20.0)
    return Laws(clear, clear, blocked, math.inf, (0.0, 0.0, 0.0), 0.0, 0.0, 0.0)


@inlined
def _urban_breakpoint_m(site: Site, height_m: float) -> float:
    """sqrt(d'BP² + Δh²) of TR 38.901's urban models, whose surroundings are 1 m high."""
    heights_m2 = (max(site.node_height_m, _LOWEST_M) - 1) * (height_m - 1)
    ground_m = 4 * heights_m2 * site.carrier_ghz * 1e9 / LIGHT_MPS
    return math.hypot(ground_m, height_m - site.node_height_m)


@inlined
def _urban_micro(site: Site, height_m: float) -> Laws:
    log_f, log_h = math.log10(site.carrier_ghz), math.log10(height_m)
    if height_m <= 22.5:
        near, breakpoint_m = (32.4 + 20 * log_f, 21.0), _urban_breakpoint_m(site, height_m)
        far = near[0] - 19 * math.log10(breakpoint_m), 40.0
        blocked = 22.4 + 21.3 * log_f - 0.3 * (height_m - 1.5), 35.3
        return Laws(near, far, blocked, breakpoint_m, (4.0, 4.0, 7.82), 18.0, 36.0, 0.0)
    near, far = (free_space_db(site.carrier_ghz), 20.0), (30.9 + 20 * log_f, 22.25 - 0.5 * log_h)
    breakpoint_m = math.pow(10, (near[0] - far[0]) / (far[1] - near[1]))  # the larger one holds
    blocked = 32.4 + 20 * log_f, 43.2 - 7.6 * log_h
    spread_db = max(5 * math.exp(-0.01 * height_m), 2.0)
    spreads_db = spread_db, spread_db, 8.0
    clear_m, decay_m = max(294.05 * log_h - 432.94, 18.0), 233.98 * log_h - 0.95
    return Laws(near, far, blocked, breakpoint_m, spreads_db, clear_m, decay_m, 0.0)


@inlined
def _urban_macro(site: Site, height_m: float) -> Laws:
    log_f, log_h = math.log10(site.carrier_ghz), math.log10(height_m)
    near = 28 + 20 * log_f, 22.0
    if height_m <= 22.5:
        breakpoint_m = _urban_breakpoint_m(site, height_m)
        far = near[0] - 18 * math.log10(breakpoint_m), 40.0
        blocked = 13.54 + 20 * log_f - 0.6 * (height_m - 1.5), 39.08
        return Laws(near, far, blocked, breakpoint_m, (4.0, 4.0, 6.0), 18.0, 63.0, 0.0)
    blocked = free_space_db(site.carrier_ghz) - 17.5, 46 - 7 * log_h
    spread_db = 4.64 * math.exp(-0.0066 * height_m)
    clear_m = max(460 * log_h - 700, 18.0) if height_m <= 100 else math.inf
    decay_m = 4300 * log_h - 3800
    return Laws(near, near, blocked, math.inf, (spread_db, spread_db, 6.0), clear_m, decay_m, 0.0)


@inlined
def _rural_macro(site: Site, height_m: float) -> Laws:
    free_db, log_h = free_space_db(site.carrier_ghz), math.log10(height_m)
    if height_m <= 10:
        mast_m, roofs = max(site.node_height_m, _LOWEST_M), _RURAL_ROOF_M**1.72
        near, per_m = (free_db - 0.044 * roofs, 20 + 0.03 * roofs), math.log10(_RURAL_ROOF_M) / 500
        breakpoint_m = 2 * math.pi * mast_m * height_m * site.carrier_ghz * 1e9 / LIGHT_MPS
        far = near[0] + (near[1] - 40) * math.log10(breakpoint_m) + per_m * breakpoint_m, 40.0
        slope_db = 43.42 - 3.1 * math.log10(mast_m)
        at_1_km_db = 161.04 - 7.1 * math.log10(_RURAL_STREET_M) + 7.5 * math.log10(_RURAL_ROOF_M)
        at_1_km_db -= (24.37 - 3.7 * (_RURAL_ROOF_M / mast_m) ** 2) * math.log10(mast_m)
        at_1_km_db += 20 * math.log10(site.carrier_ghz)
        at_1_km_db -= 3.2 * math.log10(11.75 * height_m) ** 2 - 4.97
        blocked = at_1_km_db - 3 * slope_db, slope_db
        return Laws(near, far, blocked, breakpoint_m, (4.0, 6.0, 8.0), 10.0, 1000.0, per_m)
    near, blocked = (free_db, max(23.9 - 1.8 * log_h, 20.0)), (free_db - 12, 35 - 5.3 * log_h)
    spread_db = 4.2 * math.exp(-0.0046 * height_m)
    clear_m = max(1350.8 * log_h - 1602, 18.0) if height_m <= 40 else math.inf
    decay_m = max(15021 * log_h - 16053, 1000.0)
    return Laws(near, near, blocked, math.inf, (spread_db, spread_db, 6.0), clear_m, decay_m, 0.0)


@inlined
def chance_of_sight(site: Site, laws: Laws, ground_m: float, altitude_m: float) -> float:
    """Return the probability of a line of sight, at this horizontal distance and height."""
    if site.model == AL_HOURANI:
        return chance_by_elevation(
            site.los_a, site.los_b, ground_m, altitude_m - site.node_height_m
        )
    if site.model == RMA and altitude_m <= 10:
        return min(math.exp((laws.clear_m - ground_m) / laws.decay_m), 1.0)
    near_share = min(laws.clear_m * (1 / (ground_m + 1e-9)), 1.0)
    chance = near_share + (1 - near_share) * exp(ground_m * (-1 / laws.decay_m))
    if site.model == UMA and 13 < altitude_m <= 22.5:
        lift = 1.25 * math.pow((altitude_m - 13) / 10, 1.5)
        return min(chance * (1 + lift * (ground_m / 100) ** 3 * math.exp(-ground_m / 150)), 1.0)
    return chance


@inlined
def chance_by_elevation(los_a: float, los_b: float, ground_m: float, rise_m: float) -> float:
    """Return P(line of sight) = 1 / (1 + a exp(-b (θ - a))), with the elevation θ in degrees."""
    elevation_deg = math.degrees(math.atan2(rise_m, ground_m))
    return 1 / (1 + los_a * math.exp(-los_b * (elevation_deg - los_a)))


@inlined
def losses_db(laws: Laws, distance_m: float) -> tuple[float, float, float]:
    """Return the loss with a line of sight, the loss without, and the spread of the former."""
    log_d = log(max(distance_m, 1.0)) * (1 / math.log(10))
    near_db = laws.near[0] + laws.near[1] * log_d + laws.near_db_per_m * distance_m
    is_far = distance_m > laws.breakpoint_m
    far_db = laws.far[0] + laws.far[1] * log_d
    clear_db = far_db if is_far else near_db
    blocked_db = max(clear_db, laws.blocked[0] + laws.blocked[1] * log_d)
    return clear_db, blocked_db, laws.spreads_db[1] if is_far else laws.spreads_db[0]


@inlined
def knife_edge_db(depth: float) -> float:
    """Return the loss behind one sharp edge (ITU-R P.526, eq. 31), for a depth v above -0.78.

    J(v) = 6.9 + 20 log(sqrt((v - 0.1)² + 1) + v - 0.1)
    """
    return 6.9 + 20 * math.log10(math.sqrt((depth - 0.1) ** 2 + 1) + depth - 0.1)


@inlined
def diffraction_db(site: Site, detour_m: float) -> float:
    """Return J(v) for an edge over which the path is `detour_m` longer: v = 2 sqrt(detour / λ)."""
    return knife_edge_db(2 * math.sqrt(detour_m * site.carrier_ghz * (1e9 / LIGHT_MPS)))


@inlined
def detour_for_m(site: Site, loss_db: float) -> float:
    """Return the detour at which `diffraction_db` reaches this loss: its inverse."""
    rise = exp((loss_db - 6.9) * (math.log(10) / 20))
    depth = max((rise - 1 / rise) / 2 + 0.1, 0.0)
    return depth**2 * (LIGHT_MPS / 4e9 / site.carrier_ghz)

"""The air-to-ground link: mean power gain, fading and Shannon rate."""

import math
from typing import NamedTuple

from cosim.scenario.model_settings import Radio
from cosim.support.jit import Floats, inlined


def dbm_to_w(power_dbm: float) -> float:
    """Convert a power from dBm to watts: P = 10^(dBm / 10 - 3)."""
    return math.pow(10, power_dbm / 10 - 3)


class LinkBudget(NamedTuple):
    """The `Radio` settings in linear units. `snr_per_gain` is transmit power / noise power."""

    reference_gain: float
    path_loss_exponent: float
    nlos_attenuation: float  # 1 unless the line of sight is probabilistic
    los_a: float
    los_b: float
    rician_k: float
    bandwidth_hz: float
    snr_per_gain: float


def link_budget(radio: Radio, has_chance_of_sight: bool = False) -> LinkBudget:
    """Convert the radio settings from decibels to linear units.

    With `has_chance_of_sight`, `mean_gain` averages over a random line of sight.
    """
    return LinkBudget(
        math.pow(10, radio.reference_gain_db / 10),
        float(radio.path_loss_exponent),
        float(radio.nlos_attenuation) if has_chance_of_sight else 1.0,
        float(radio.los_a),
        float(radio.los_b),
        float(radio.rician_k),
        float(radio.bandwidth_hz),
        dbm_to_w(radio.uplink_power_dbm) / dbm_to_w(radio.noise_dbm),
    )


@inlined
def mean_gain(channel: LinkBudget, ground_m: float, altitude_m: float) -> float:
    """Return the mean linear power gain at horizontal distance r and altitude h, in metres.

    g = g0 (r² + h²)^(-n / 2) (p + κ (1 - p))
    p = 1 / (1 + a exp(-b (θ - a)))

    p is the probability of a line of sight, and θ is the elevation angle in degrees. g0 is
    `reference_gain`, n is `path_loss_exponent`, κ is `nlos_attenuation`, and a and b are `los_a`
    and `los_b` (wireless-power paper, eqs. 6 to 10).
    """
    distance_m2 = ground_m**2 + altitude_m**2
    if channel.path_loss_exponent == 2:
        gain = channel.reference_gain / distance_m2
    else:
        gain = channel.reference_gain * math.pow(distance_m2, -channel.path_loss_exponent / 2)
    if channel.nlos_attenuation == 1:
        return gain
    elevation_deg = math.degrees(math.atan2(altitude_m, ground_m))
    in_sight = 1 / (1 + channel.los_a * math.exp(-channel.los_b * (elevation_deg - channel.los_a)))
    return gain * (in_sight + channel.nlos_attenuation * (1 - in_sight))


class GainTable(NamedTuple):
    """The mean gain of a user-defined channel by height and horizontal distance, for planners."""

    gains: Floats  # [height, column]; empty for a built-in channel
    lowest_m: float
    height_step_m: float
    first_step_m: float  # column k is at k² times this distance


@inlined
def planned_gain(
    channel: LinkBudget, table: GainTable, ground_m: float, altitude_m: float
) -> float:
    """Return the mean linear gain that a planner expects, for any channel.

    A built-in channel uses `mean_gain`. A user-defined one uses `table`, at the nearest height and
    interpolated in distance.
    """
    heights, columns = table.gains.shape
    if not heights:
        return mean_gain(channel, ground_m, altitude_m)
    row = table.gains[
        min(max(round((altitude_m - table.lowest_m) / table.height_step_m), 0), heights - 1)
    ]
    position = min(math.sqrt(ground_m / table.first_step_m), columns - 1.000001)
    return float(row[int(position)] + position % 1 * (row[int(position) + 1] - row[int(position)]))


@inlined
def rician_power(rician_k: float, first_uniform: float, second_uniform: float) -> float:
    """Return a Rician fading power of mean 1, from two uniform draws u1 and u2 in (0, 1).

    |h|² = (K + s + 2 sqrt(K s) cos(π u2)) / (K + 1), with s = -ln(u1)

    K is `rician_k`, the direct power over the mean scattered power.
    """
    scattered = -math.log(first_uniform)
    beat = 2 * math.sqrt(rician_k * scattered) * math.cos(math.pi * second_uniform)
    return max(rician_k + scattered + beat, 0.0) / (rician_k + 1)


@inlined
def rate_bps(channel: LinkBudget, gain: float) -> float:
    """Return the Shannon rate in bit/s: R = bandwidth_hz × log2(1 + snr_per_gain × gain)."""
    return channel.bandwidth_hz * math.log(1 + channel.snr_per_gain * gain) / math.log(2)


@inlined
def net_gain(channel: LinkBudget, gain: float, interference: float) -> float:
    """Return the gain whose SNR equals this link's SINR.

    net gain = gain / (1 + snr_per_gain × interference)

    `interference` is the sum of the linear gains of the other transmitters.
    """
    return gain / (1 + channel.snr_per_gain * interference) if interference else gain


@inlined
def gain_for_rate(channel: LinkBudget, needed_bps: float) -> float:
    """Return the gain needed for R bit/s: (2^(R / bandwidth_hz) - 1) / snr_per_gain."""
    bits_per_hz = min(needed_bps / channel.bandwidth_hz, 1000.0)  # beyond this, floats overflow
    return math.expm1(math.log(2) * bits_per_hz) / channel.snr_per_gain

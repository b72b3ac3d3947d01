"""The air-to-ground link: mean power gain, fading and Shannon rate."""

import math
from typing import NamedTuple

from cosim.scenario.model_settings import Radio
from cosim.support.jit import Floats, inlined


def dbm_to_w(power_dbm: float) -> float:
    return math.pow(10, power_dbm / 10 - 3)


class LinkBudget(NamedTuple):
    """`Radio` in linear units."""

    reference_gain: float
    path_loss_exponent: float
    nlos_attenuation: float  # 1 unless the line of sight is a matter of chance
    los_a: float
    los_b: float
    rician_k: float
    bandwidth_hz: float
    snr_per_gain: float


def link_budget(radio: Radio, has_chance_of_sight: bool = False) -> LinkBudget:
    """`has_chance_of_sight` makes `mean_gain` average over a random line of sight."""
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
    """Power gain at a horizontal distance (wireless-power paper, eqs. 6 to 10)."""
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
    """A user's channel as planners see it: its mean gain by height and horizontal distance."""

    gains: Floats  # [height, column]; empty for a built-in channel
    lowest_m: float
    height_step_m: float
    first_step_m: float  # column k is at k² times this distance


@inlined
def planned_gain(
    channel: LinkBudget, table: GainTable, ground_m: float, altitude_m: float
) -> float:
    """The mean gain that a planner expects at a horizontal distance, whatever the channel."""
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
    """|direct ray + scattered ray|², of mean 1: the scattered power is exponential."""
    scattered = -math.log(first_uniform)
    beat = 2 * math.sqrt(rician_k * scattered) * math.cos(math.pi * second_uniform)
    return max(rician_k + scattered + beat, 0.0) / (rician_k + 1)


@inlined
def rate_bps(channel: LinkBudget, gain: float) -> float:
    return channel.bandwidth_hz * math.log(1 + channel.snr_per_gain * gain) / math.log(2)


@inlined
def net_gain(channel: LinkBudget, gain: float, interference: float) -> float:
    """The gain whose SNR equals this link's SINR. `interference` is the others' summed gain."""
    return gain / (1 + channel.snr_per_gain * interference) if interference else gain


@inlined
def gain_for_rate(channel: LinkBudget, needed_bps: float) -> float:
    """The inverse of `rate_bps`."""
    bits_per_hz = min(needed_bps / channel.bandwidth_hz, 1000.0)  # beyond this, floats overflow
    return math.expm1(math.log(2) * bits_per_hz) / channel.snr_per_gain

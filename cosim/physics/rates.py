"""From a link's gain to its rate: noise, fast fading, interference and Shannon's formula."""

import functools
import math
from typing import NamedTuple

import numpy as np

from cosim.scenario.model_settings import Radio
from cosim.support.jit import Floats, inlined

_THERMAL_DBM_PER_HZ = -174

# The table's columns are the floats from 2^-30 to 2^60 with a mantissa of 6 bits. The leading bits
# of an SNR are then its column, and a look-up needs no logarithm.
_LOWEST_SNR, _HIGHEST_SNR = 2.0**-30, 2.0**60
_DROPPED_BITS = 52 - 6
_FIRST_COLUMN, _LAST_COLUMN = (
    int(np.float64(snr).view(np.int64)) >> _DROPPED_BITS for snr in (_LOWEST_SNR, _HIGHEST_SNR)
)
_AMPLITUDES = 400


def dbm_to_w(power_dbm: float) -> float:
    """Convert a power from dBm to watts: P = 10^(dBm / 10 - 3)."""
    return math.pow(10, power_dbm / 10 - 3)


class LinkBudget(NamedTuple):
    """The `Radio` settings in linear units. `snr_per_gain` is transmit power / noise power."""

    rician_k: float
    bandwidth_hz: float
    snr_per_gain: float
    max_bits_per_hz: float
    mean_bits_per_hz: Floats  # [is blocked, SNR]; no columns unless the fading is averaged


def link_budget(radio: Radio, power_dbm: float) -> LinkBudget:
    """Convert the radio settings and a transmit power from decibels to linear units."""
    noise_dbm = radio.noise_dbm
    if noise_dbm is None:
        noise_dbm = (
            _THERMAL_DBM_PER_HZ + 10 * math.log10(radio.bandwidth_hz) + radio.noise_figure_db
        )
    rician_k, most = float(radio.rician_k), float(radio.max_bits_per_hz or math.inf)
    table = np.zeros((2, 0))
    if radio.fading == "averaged":
        table = np.array([_mean_over_fading(rician_k, most), _mean_over_fading(0, most)])
    snr_per_gain = dbm_to_w(power_dbm) / dbm_to_w(noise_dbm)
    return LinkBudget(rician_k, float(radio.bandwidth_hz), snr_per_gain, most, table)


@functools.lru_cache(maxsize=16)
def _mean_over_fading(rician_k: float, max_bits_per_hz: float) -> Floats:
    """The mean of min(log2(1 + SNR × |h|²), cap) for each column, by the midpoint rule."""
    from scipy.special import i0e  # slow to import

    direct = math.sqrt(rician_k)  # amplitudes are in units of the scattered one
    edges = np.linspace(max(direct - 5, 0), direct + 5, _AMPLITUDES + 1)
    amplitudes = (edges[1:] + edges[:-1]) / 2
    density = amplitudes * np.exp(-((amplitudes - direct) ** 2)) * i0e(2 * amplitudes * direct)
    snrs = (np.arange(_FIRST_COLUMN, _LAST_COLUMN + 2) << _DROPPED_BITS).view(np.float64)
    bits_per_hz = np.log2(1 + np.outer(snrs, amplitudes**2 / (rician_k + 1)))
    return np.asarray(np.average(np.minimum(bits_per_hz, max_bits_per_hz), 1, density))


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
def averages_fading(channel: LinkBudget) -> bool:
    """Return whether rates are means over the fast fading."""
    return bool(channel.mean_bits_per_hz.shape[1])


@inlined
def rate_bps(channel: LinkBudget, gain: float, is_blocked: bool) -> float:
    """Return the rate in bit/s: R = bandwidth_hz × min(log2(1 + SNR), max_bits_per_hz).

    The SNR is snr_per_gain × gain. If the fading is averaged, this is the mean of R over Rician
    fading, or over Rayleigh fading for a blocked link.
    """
    snr = channel.snr_per_gain * gain
    if not averages_fading(channel):
        shannon_bps = channel.bandwidth_hz * math.log(1 + snr) / math.log(2)
        return min(shannon_bps, channel.bandwidth_hz * channel.max_bits_per_hz)
    if snr < _LOWEST_SNR:
        return channel.bandwidth_hz * snr / math.log(2)
    bits = np.float64(min(snr, _HIGHEST_SNR)).view(np.int64)
    row, column = np.uint32(is_blocked), np.uint32((bits >> _DROPPED_BITS) - _FIRST_COLUMN)
    below, above = channel.mean_bits_per_hz[row, column], channel.mean_bits_per_hz[row, column + 1]
    share = (bits & ((1 << _DROPPED_BITS) - 1)) * 2.0**-_DROPPED_BITS
    return float(channel.bandwidth_hz * (below + share * (above - below)))


@inlined
def net_gain(channel: LinkBudget, gain: float, interference: float) -> float:
    """Return the gain whose SNR equals this link's SINR.

    net gain = gain / (1 + snr_per_gain × interference)

    `interference` is the sum of the linear gains of the other transmitters.
    """
    return gain / (1 + channel.snr_per_gain * interference) if interference else gain


@inlined
def gain_for_rate(channel: LinkBudget, needed_bps: float) -> float:
    """Return the gain needed for R bit/s without fading: (2^(R / bandwidth_hz) - 1) / snr_per_gain.

    It is infinite above `max_bits_per_hz`.
    """
    bits_per_hz = min(needed_bps / channel.bandwidth_hz, 1000.0)  # beyond this, floats overflow
    if bits_per_hz > channel.max_bits_per_hz:
        return math.inf
    return math.expm1(math.log(2) * bits_per_hz) / channel.snr_per_gain

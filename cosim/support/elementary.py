"""The exponential and the logarithm for inner loops, good to nine digits.

The C library's cannot be inlined, so each call would push all other values out of the registers.
"""

import math

import numpy as np

from cosim.support.jit import inlined

_LN_2 = math.log(2)
_MANTISSA_BITS = 52
_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ROUNDING = 1.5 * 2**_MANTISSA_BITS + 1023  # added to x, it leaves round(x) + 1023 in the low bits


@inlined
def exp(x: float) -> float:
    """Return e^x, for x up to 700. It is 2^n e^r, with a short series for the small rest r."""
    x = max(x, -700.0)
    shifted = x * (1 / _LN_2) + _ROUNDING
    r = x - (shifted - _ROUNDING) * _LN_2
    r2 = r * r
    tail = 1 / 24 + r * (1 / 120) + r2 * (1 / 720 + r * (1 / 5040) + r2 * (1 / 40320))
    series = 1 + r + r2 * (1 / 2 + r * (1 / 6)) + r2 * r2 * tail
    power = np.int64(np.float64(shifted).view(np.int64) << _MANTISSA_BITS).view(np.float64)
    return float(series * power)


@inlined
def log(x: float) -> float:
    """Return ln x, for x above 0. It is n ln 2 + ln m, with a short series for m near 1."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF) >> _MANTISSA_BITS
    near_one = np.int64(bits - (exponent << _MANTISSA_BITS)).view(np.float64)
    s = (near_one - 1) / (near_one + 1)
    s2 = s * s
    series = 2 + s2 * (2 / 3) + s2 * s2 * (2 / 5 + s2 * (2 / 7) + s2 * s2 * (2 / 9))
    return float(exponent * _LN_2 + s * series)

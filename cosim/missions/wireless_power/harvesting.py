"""The nonlinear radio-frequency energy harvester."""

import math
from typing import NamedTuple

from cosim.missions.wireless_power.settings import PowerSettings
from cosim.support.jit import inlined


class Harvester(NamedTuple):
    """The parameters of the logistic energy-harvesting model, in SI units."""

    limit_w: float
    steepness_per_w: float
    turn_on_w: float


def make_harvester(settings: PowerSettings) -> Harvester:
    """Build the harvester from the settings, converting µW to W."""
    return Harvester(
        settings.harvester_limit_uw * 1e-6,
        float(settings.harvester_steepness_per_w),
        settings.harvester_turn_on_uw * 1e-6,
    )


@inlined
def harvested_w(harvester: Harvester, received_w: float) -> float:
    """Return the harvester's output power for a received power P, both in W.

    It is limit × (1 − exp(−c P)) / (1 + exp(−c (P − d))), with the steepness c and the turn-on
    power d. This is eq. 12 of the wireless-power paper, with its factor exp(cd) cancelled.
    """
    rise = -math.expm1(-harvester.steepness_per_w * received_w)
    logistic = 1 + math.exp(-harvester.steepness_per_w * (received_w - harvester.turn_on_w))
    return harvester.limit_w * rise / logistic

"""The nonlinear radio-frequency energy harvester."""

import math
from typing import NamedTuple

from cosim.missions.wireless_power.settings import PowerSettings
from cosim.support.jit import inlined


class Harvester(NamedTuple):
    limit_w: float
    steepness_per_w: float
    turn_on_w: float


def make_harvester(settings: PowerSettings) -> Harvester:
    return Harvester(
        settings.harvester_limit_uw * 1e-6,
        float(settings.harvester_steepness_per_w),
        settings.harvester_turn_on_uw * 1e-6,
    )


@inlined
def harvested_w(harvester: Harvester, received_w: float) -> float:
    """Output power (wireless-power paper, eq. 12, with its factor exp(cd) cancelled)."""
    rise = -math.expm1(-harvester.steepness_per_w * received_w)
    logistic = 1 + math.exp(-harvester.steepness_per_w * (received_w - harvester.turn_on_w))
    return harvester.limit_w * rise / logistic

"""The settings of the coverage mission."""

from typing import Annotated

from pydantic import Field

import cosim
from cosim.kernels import Decibels, NotNegative, Positive


class CoverageSettings(cosim.Settings):
    """Settings of the coverage mission."""

    demand_mbps: Positive = 1
    """A node is covered while its share of the downlink carries this rate."""
    downlink_power_dbm: Decibels = 30
    """A UAV's full transmit power."""
    amplifier_efficiency: Annotated[Positive, Field(le=1)] = 0.25
    """Transmit power over the power that the transmitter takes from the battery."""
    energy_price: NotNegative = 0.0005
    """Penalty weight of the UAVs' mean power, per watt."""

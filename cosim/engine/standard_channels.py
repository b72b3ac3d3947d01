"""The standard channels: 3GPP's aerial models and Al-Hourani's, over fields or buildings."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import numpy as np

from cosim.engine.channels import Channel, table_axes
from cosim.engine.standard_gains import BATCH, Effects, set_gains, tabulate_gains
from cosim.engine.world import World
from cosim.physics import path_loss
from cosim.physics.channel import GainTable, power_law
from cosim.physics.fields import make_tile
from cosim.physics.path_loss import Site
from cosim.physics.skyline import Skyline
from cosim.scenario import fields
from cosim.support.jit import Stage, bind


class UrbanMicro(Channel):
    """3GPP's urban micro cell (TR 36.777 UMi-AV), for antennas below the roofs.

    The other standard models differ from it only in their coefficients.

    Attributes:
        model: Its number in `cosim.physics.path_loss`.
        correlation_m: The distances of the line of sight, and of the shadowing with and without.
    """

    name, is_a_map = "3gpp-umi", True
    model: ClassVar[int] = path_loss.UMI
    correlation_m: ClassVar[tuple[float, float, float]] = 50, 10, 13
    reads: ClassVar[Sequence[str]] = [
        f"radio.{name}" for name in ("carrier_ghz", "node_height_m", "line_of_sight", "shadowing")
    ]

    @classmethod
    def sees_buildings(cls, scenario: Any) -> bool:
        """Whether buildings decide the line of sight, where the map has them."""
        return scenario.radio.line_of_sight == "auto" and not scenario.models.channel

    def site(self) -> Site:
        """The model with its parameters."""
        return Site(self.model, float(self.radio.carrier_ghz), float(self.radio.node_height_m))

    def stages(self, world: World, skyline: Skyline | None) -> list[Stage]:
        """Return the compiled stage that sets the wanted links' gains."""
        sight, clear, blocked = (1 / distance_m for distance_m in self.correlation_m)
        is_mean = self.radio.line_of_sight == "mean"
        effects = Effects((sight, clear, blocked), self.radio.shadowing and not is_mean, is_mean)
        batches = np.zeros(len(world.seeds), BATCH)
        return [bind(set_gains, world, self.site(), effects, make_tile(), skyline, batches)]

    def gain_table(self, world: World, heights_m: Sequence[float]) -> GainTable:
        """Tabulate the mean loss in dB over the line of sight, without shadowing or buildings."""
        rows_m, columns_m, steps = table_axes(world, heights_m)
        gains = np.empty((len(rows_m), len(columns_m)))
        tabulate_gains(self.site(), rows_m, columns_m, gains)
        return GainTable(power_law(self.radio), gains, *steps)


class UrbanMacro(UrbanMicro):
    """3GPP's urban macro cell (TR 36.777 UMa-AV), fitted for antennas 25 m high."""

    name, model, correlation_m = "3gpp-uma", path_loss.UMA, (50, 37, 50)


class RuralMacro(UrbanMicro):
    """3GPP's rural macro cell (TR 36.777 RMa-AV), fitted for antennas 35 m high."""

    name, model, correlation_m = "3gpp-rma", path_loss.RMA, (60, 37, 120)


# a, b, and the loss in dB beyond free space with and without a line of sight
_ENVIRONMENTS = {
    "suburban": (4.88, 0.43, 0.1, 21.0),
    "urban": (9.61, 0.16, 1.0, 20.0),
    "dense-urban": (12.08, 0.11, 1.6, 23.0),
    "high-rise": (27.23, 0.08, 2.3, 34.0),
}


class AlHourani(UrbanMicro):
    """Free space plus a fixed loss, with a line of sight whose chance grows with the elevation."""

    name, model, correlation_m = "al-hourani", path_loss.AL_HOURANI, (50, 50, 50)
    reads = [key for key in UrbanMicro.reads if key != "radio.shadowing"]

    class Settings(fields.Settings):
        """Settings of Al-Hourani's channel model."""

        environment: Literal["suburban", "urban", "dense-urban", "high-rise"] = "urban"
        """The kind of town, which gives the model's four parameters."""

    def site(self) -> Site:
        """The model with its environment's parameters."""
        return Site(*super().site()[:3], *_ENVIRONMENTS[self.settings.environment])

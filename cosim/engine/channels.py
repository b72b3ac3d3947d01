"""Channel models: what gives a link its mean power gain."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.engine.links import compute_gains, shade_links
from cosim.engine.own_models import checked
from cosim.engine.world import World
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.channel import GainTable, PowerLaw, power_law
from cosim.physics.skyline import Skyline
from cosim.scenario.parts import CHANNELS, Part
from cosim.support.code import load_code
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, Seeds, Stage, bind
from cosim.support.streams import uniform_for_each

_TABLE_COLUMNS, _TABLE_HEIGHTS, _TABLE_SAMPLES = 256, 12, 32
_OF_PATH_LOSS = ("radio.reference_gain_db", "radio.path_loss_exponent")


@dataclass(frozen=True)
class Links:
    """The links whose gains are wanted, from all environments, as arrays along one axis.

    Attributes:
        uavs_m: x, y and height, [link, 3].
        nodes_m: x and y, [link, 2].
        is_blocked: Whether a building is in the way, [link]. It needs `uses_buildings`.
    """

    uavs_m: Floats
    nodes_m: Floats
    is_blocked: NDArray[np.bool_]
    _seeds: Seeds
    _slot: int
    _uavs: Ints
    _nodes: Ints

    @functools.cached_property
    def ground_m(self) -> Floats:
        """The horizontal distance, [link]."""
        return np.asarray(np.hypot(*(self.uavs_m[:, :2] - self.nodes_m).T))

    @property
    def distance_m(self) -> Floats:
        """The direct distance, [link]."""
        return np.asarray(np.hypot(self.ground_m, self.uavs_m[:, 2]))

    def uniform(self, name: str, *, fixed: bool = False, per_node: bool = False) -> Floats:
        """One draw in (0, 1) for each link, from the random stream with this name.

        A draw depends only on the seed, the name, the slot, the UAV and the node, so all policies
        meet the same. `fixed` keeps it for the episode, and `per_node` gives all UAVs the same.
        """
        indices = self._nodes + (0 if per_node else (self._uavs + 1) << 32)
        return uniform_for_each(self._seeds, name, -1 if fixed else self._slot, indices)

    def normal(self, name: str, *, fixed: bool = False, per_node: bool = False) -> Floats:
        """Like `uniform`, but Gaussian with mean 0 and standard deviation 1."""
        from scipy.special import ndtri

        return np.asarray(ndtri(self.uniform(name, fixed=fixed, per_node=per_node)))


class Channel(Part):
    """A channel model. Subclass it, and write `mean_gain`. Fading and interference come on top.

    Attributes:
        uses_buildings: Whether it needs the map's buildings, for `links.is_blocked`.
        is_a_map: Whether its gains depend only on the seed and the places, and never on the slot.
            `mpc` then knows them, as it knows the buildings.
        reads: The settings of the built-in models, such as radio.los_a, that this one uses too.
        settings: An instance of its `Settings`.
        radio: The scenario's `radio` settings.
    """

    registry = CHANNELS
    uses_buildings: ClassVar[bool] = False
    is_a_map: ClassVar[bool] = False
    reads: ClassVar[Sequence[str]] = ()

    def __init__(self, scenario: ResolvedScenario) -> None:
        self.settings: Any = scenario.settings_of(type(self))
        self.radio = scenario.radio

    @classmethod
    def sees_buildings(cls, scenario: Any) -> bool:
        """Whether the map's buildings, if it has any, block this channel's links."""
        return cls.uses_buildings

    def mean_gain(self, links: Links) -> ArrayLike:
        """The linear power gain of each link without fast fading, [link]."""
        raise InputError(f"{type(self).__name__} needs a method mean_gain(self, links).")

    def stages(self, world: World, skyline: Skyline | None) -> list[Stage]:
        """The stages that set the gains of the world's wanted links."""
        shade: list[Stage] = [bind(shade_links, world, skyline, 1.0)] if skyline else []
        return [*shade, functools.partial(_set_gains, self, world)]

    def gain_table(self, world: World, heights_m: Sequence[float]) -> GainTable:
        """Tabulate the gain in clear sight for planners, averaged over positions and draws."""
        x_min, y_min, x_max, y_max = world.airframe.area_m
        rows_m, columns_m, steps = table_axes(world, heights_m)
        grids = np.meshgrid(rows_m, columns_m, range(_TABLE_SAMPLES), indexing="ij")
        height_m, ground_m, sample = (grid.ravel() for grid in grids)
        # Each link has its middle at one of a few fixed points, to keep its ends near the area.
        x, y, turn = np.random.default_rng(0).uniform(0.25, 0.75, (_TABLE_SAMPLES, 3))[sample].T
        middles_m = np.column_stack([x_min + x * (x_max - x_min), y_min + y * (y_max - y_min)])
        halves_m = (ground_m / 2 * np.sin(4 * np.pi * turn + [[0], [np.pi / 2]])).T
        uavs_m, unblocked = np.column_stack([middles_m - halves_m, height_m]), sample < 0
        draws = sample.astype(np.uint64), 1, 0 * sample, sample
        links = Links(uavs_m, middles_m + halves_m, unblocked, *draws)
        gains = _checked_gains(self, links).reshape(grids[0].shape).mean(axis=2)
        return GainTable(power_law(self.radio), gains, *steps)


def table_axes(
    world: World, heights_m: Sequence[float]
) -> tuple[Floats, Floats, tuple[float, float, float]]:
    """Return the heights and the distances of a `GainTable`, and its last three fields."""
    area_m, lowest_m, highest_m = world.airframe.area_m, min(heights_m), max(heights_m)
    first_step_m = math.dist(area_m[:2], area_m[2:]) / (_TABLE_COLUMNS - 1) ** 2
    rows_m = np.linspace(lowest_m, highest_m, _TABLE_HEIGHTS if highest_m > lowest_m else 1)
    steps = float(lowest_m), (highest_m - lowest_m) / (_TABLE_HEIGHTS - 1) or 1.0, first_step_m
    return rows_m, first_step_m * np.arange(_TABLE_COLUMNS, dtype=float) ** 2, steps


def _set_gains(channel: Channel, world: World) -> None:
    envs, uav_indices, node_indices = wanted = world.links["wanted"].nonzero()
    if len(envs):
        uavs, nodes = world.uavs[envs, uav_indices], world.nodes[envs, node_indices]
        links = Links(
            np.column_stack([uavs["x_m"], uavs["y_m"], uavs["altitude_m"]]),
            np.column_stack([nodes["x_m"], nodes["y_m"]]),
            world.links["is_blocked"][wanted],
            *(world.seeds[envs], world.slot.item(), uav_indices, node_indices),
        )
        world.links["gain"][wanted] = _checked_gains(channel, links)


def _checked_gains(channel: Channel, links: Links) -> Floats:
    is_function = isinstance(channel, _Function)
    source = "models.channel" if is_function else f"{type(channel).__name__}.mean_gain"
    gains = checked(source, channel.mean_gain(links), links.is_blocked.shape)
    if (gains < 0).any():
        raise InputError(f"{source} should return linear power gains, not decibels.")
    return gains


class FreeSpace(Channel):
    """radio.reference_gain_db at 1 m, falling with distance ^ radio.path_loss_exponent."""

    name = "free-space"
    reads: ClassVar[Sequence[str]] = _OF_PATH_LOSS

    def _law(self) -> PowerLaw:
        return power_law(self.radio, isinstance(self, ProbabilisticLos))

    def stages(self, world: World, skyline: Skyline | None) -> list[Stage]:
        """Return compiled stages that set the wanted links' gains and apply any buildings."""
        attenuation = float(self.radio.nlos_attenuation)
        shade: list[Stage] = [bind(shade_links, world, skyline, attenuation)] if skyline else []
        return [bind(compute_gains, world, self._law()), *shade]

    def gain_table(self, world: World, heights_m: Sequence[float]) -> GainTable:
        """Return an empty table, because kernels compute this model's gain directly."""
        return GainTable(self._law(), np.zeros((0, 0)), 0.0, 1.0, 1.0)


class ProbabilisticLos(FreeSpace):
    """Free space, averaged over a line of sight whose chance grows with the elevation."""

    name = "probabilistic-los"
    reads = (*_OF_PATH_LOSS, "radio.nlos_attenuation", "radio.los_a", "radio.los_b")


class AmongBuildings(FreeSpace):
    """Free space, times radio.nlos_attenuation where a building is in the way."""

    name = "buildings"
    uses_buildings = True
    reads = (*_OF_PATH_LOSS, "radio.nlos_attenuation")


class _Function(FreeSpace):
    """`models.channel` in the place of free space. Buildings come on top."""

    def __init__(self, scenario: ResolvedScenario) -> None:
        self.radio = scenario.radio
        self._function: Callable[[Floats, Floats], ArrayLike] = load_code(scenario.models.channel)

    def mean_gain(self, links: Links) -> ArrayLike:
        """Return the linear power gains [link] that the user's function gives."""
        return self._function(links.uavs_m, links.nodes_m)

    def stages(self, world: World, skyline: Skyline | None) -> list[Stage]:
        """Return stages that call the user's function and then apply any buildings."""
        return [functools.partial(_set_gains, self, world), *super().stages(world, skyline)[1:]]

    gain_table = Channel.gain_table


def make_channel(scenario: ResolvedScenario) -> Channel:
    """The scenario's channel model, or its function `models.channel` as one."""
    channel: Channel = (_Function if scenario.models.channel else scenario.channel_type)(scenario)
    return channel

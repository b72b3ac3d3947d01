"""Layouts of static devices."""

import itertools
from collections.abc import Callable

import numpy as np

from cosim.formats.network import Roads
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Seeds
from cosim.support.streams import Purpose, uniforms

_KERB_DISTANCE_M = 5
_SITE_SPACING_M = 2


class DeviceField:
    """Positions static devices: at given points, uniformly, in clusters or beside roads."""

    def __init__(self, scenario: ResolvedScenario, roads: Callable[[], Roads]) -> None:
        assert scenario.devices
        self._devices = devices = scenario.devices
        self.count = len(devices.positions_m) if devices.positions_m else devices.count
        self._given_m = np.array(devices.positions_m or ())
        self._lowest_m = np.add(scenario.area_m[:2], devices.margin_m)
        self._highest_m = np.subtract(scenario.area_m[2:], devices.margin_m)
        if devices.layout == "roadside" and not devices.positions_m:
            sites_m = _roadside_sites(roads())
            inside = ((sites_m >= self._lowest_m) & (sites_m <= self._highest_m)).all(axis=1)
            self._sites_m: Floats = sites_m[inside]
            if not inside.any():
                raise InputError("devices.layout is roadside, but no road runs through area_m.")

    def lay_out(self, seeds: Seeds) -> Floats:
        """Return the device positions for each seed, in metres, [env, device, 2]."""
        if self._devices.positions_m:
            return np.broadcast_to(self._given_m, (len(seeds), self.count, 2))
        if self._devices.seed is not None:
            seeds = np.full_like(seeds, self._devices.seed)
        draws = uniforms(seeds, Purpose.DEVICE_LAYOUT, self.count, 2)
        if self._devices.layout == "roadside":
            return self._sites_m.take((draws[..., 0] * len(self._sites_m)).astype(int), axis=0)
        if self._devices.layout == "uniform":
            return self._spread_over_area(draws)
        clusters = self._devices.clusters
        centres_m = self._spread_over_area(uniforms(seeds, Purpose.CLUSTERS, clusters, 2))
        radii_m = self._devices.cluster_spread_m * np.sqrt(-2 * np.log(draws[..., :1]))
        angles = 2 * np.pi * draws[..., 1:] - (0, np.pi / 2)
        positions_m = centres_m[:, np.arange(self.count) % clusters] + radii_m * np.cos(angles)
        # Mirrored at the edges, where clipping would line devices up.
        width_m = self._highest_m - self._lowest_m
        wrapped_m = (positions_m - self._lowest_m) % (2 * width_m)
        return np.asarray(self._highest_m - np.abs(wrapped_m - width_m))

    def _spread_over_area(self, draws: Floats) -> Floats:
        return np.asarray(self._lowest_m + draws * (self._highest_m - self._lowest_m))


def _roadside_sites(roads: Roads) -> Floats:
    """Evenly spaced points to the right of every road."""
    pairs = [pair for road in roads for pair in itertools.pairwise(road) if pair[0] != pair[1]]
    starts_m, ends_m = np.reshape(pairs, (-1, 2, 2)).transpose(1, 0, 2)
    lengths_m = np.linalg.norm(ends_m - starts_m, axis=1)
    reached_m = np.cumsum(lengths_m)
    along_m = np.arange(0, lengths_m.sum() - 1e-6, _SITE_SPACING_M)
    segment = np.searchsorted(reached_m, along_m)
    ahead = (ends_m - starts_m)[segment] / lengths_m[segment, None]
    on_road_m = ends_m[segment] - ahead * (reached_m[segment] - along_m)[:, None]
    return np.asarray(on_road_m + _KERB_DISTANCE_M * ahead[:, ::-1] * (1, -1))

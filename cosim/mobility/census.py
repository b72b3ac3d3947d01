"""Where and when there is traffic, and the area, start and times that follow from that."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.scenario import Scenario
from cosim.scenario.fields import Point
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints

CELL_M = 50
DEFAULT_DURATION_S = 500
_WIDEST_AREA_M = 2000  # about a minute's flight; in a wider area, a few nodes are too sparse
_FARTHEST_DEVICE_M = 50_000
_NEVER_STRAY_M = 3000
_STRAY_FACTOR = 5  # times the reach of all the nearer nodes
_USUAL_WARMUP_LIMIT_S = 600
_SMOOTHING_S = 60

Area = tuple[float, float, float, float]
Cells = list[tuple[int, int, int]]  # (column, row, count) of each occupied cell


def count_cells(positions_m: Floats) -> Cells:
    """Count positions, [sample, 2], in 50 m cells."""
    cells, counts = np.unique(np.floor(positions_m / CELL_M) @ (1, 1j), return_counts=True)
    return [(int(cell.real), int(cell.imag), int(n)) for cell, n in zip(cells, counts, strict=True)]


def runs_of(flags: NDArray[np.bool_]) -> Ints:
    """Return the first index of each run of true flags and the index after it, [2, run]."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T


def choose_area_and_start(scenario: Scenario, cells: Cells) -> dict[str, Any]:
    """Return the settings `area_m` and `uav.start_m`, from the cells of `count_cells`.

    Unless it is given, the area covers the busiest cells and every point that the user gave. The
    start is the mean position of the nodes in it.
    """
    area_m = scenario.area_m
    if area_m is None:
        uav = scenario.uav
        points = [_busiest_area(cells), uav.start_area_m, *_devices_m(scenario, cells)]
        points += uav.points("start_m") + uav.points("destination_m") + uav.points("chargers")
        corners_m = np.concatenate([point for point in points if point]).reshape(-1, 2)
        area_m = (*corners_m.min(axis=0).tolist(), *corners_m.max(axis=0).tolist())
    start_m = _middle(cells, area_m)
    if start_m is None:
        raise InputError(
            f"No node is ever in area_m {list(area_m)}. Most are in {list(_busiest_area(cells))}."
        )
    return {"area_m": area_m, "uav.start_m": outside_zones(scenario, area_m, start_m)}


def is_in_a_zone(scenario: Scenario, points_m: Floats) -> NDArray[np.bool_]:
    """Return whether each point, [point, 2], lies in a polygon of `no_fly`."""
    is_inside = np.zeros(len(points_m), bool)
    for polygon in scenario.zones:
        from matplotlib.path import Path  # slow to import

        is_inside |= Path(polygon).contains_points(points_m)
    return is_inside


def outside_zones(scenario: Scenario, area_m: Area, point_m: Point) -> Point:
    """Return the point or, if that is in a no-fly zone, about the nearest one that is not."""
    if not is_in_a_zone(scenario, np.array([point_m]))[0]:
        return point_m
    grid_m = np.stack(np.meshgrid(*np.linspace(area_m[:2], area_m[2:], 200).T), -1).reshape(-1, 2)
    free_m = grid_m[~is_in_a_zone(scenario, grid_m)]
    if not len(free_m):
        raise InputError(f"no_fly covers all of area_m {list(area_m)}.")
    x_m, y_m = free_m[np.hypot(*(free_m - point_m).T).argmin()].tolist()
    return x_m, y_m


def _devices_m(scenario: Scenario, cells: Cells) -> Sequence[tuple[float, float]]:
    """The devices' positions. Refuses any so far off that the area would be mostly empty."""
    devices = scenario.devices
    if not (devices and devices.positions_m):
        return ()
    corners_m = np.reshape(_busiest_area(cells), (2, 2))
    distances_m = np.hypot(*(devices.positions_m - corners_m.mean(axis=0)).T)
    order = np.argsort(distances_m)
    reaches_m = np.maximum([0, *distances_m[order[:-1]]], math.dist(*corners_m) / 2)
    is_apart = distances_m[order] > np.maximum(_NEVER_STRAY_M, _STRAY_FACTOR * reaches_m)
    if not scenario.traffic:  # a sparse field has wide gaps too, but not round most of its devices
        is_apart[: (len(order) + 1) // 2] = False
    is_apart |= distances_m[order] > _FARTHEST_DEVICE_M
    if is_apart.any():
        far, *others = order[is_apart.argmax() :][::-1]
        name = f"'{devices.ids[far]}'" if devices.ids else f"number {far + 1}"
        more = f", and {len(others)} more are far off" * bool(others)
        raise InputError(
            f"The device {name} at {np.round(devices.positions_m[far], 1).tolist()} is "
            f"{distances_m[far] / 1000:,.0f} km from the other nodes{more}. "
            "Check its coordinates, or set area_m if that is meant."
        )
    return devices.positions_m


def _busiest_area(cells: Cells) -> Area:
    """The traffic's bounds with a margin, or those of its busiest part if they are too wide."""
    corners_m = _busiest_square(np.array(cells), _WIDEST_AREA_M)[:, :2] * CELL_M
    x_min, y_min = (corners_m.min(axis=0) - CELL_M).tolist()
    x_max, y_max = (corners_m.max(axis=0) + 2 * CELL_M).tolist()
    return x_min, y_min, x_max, y_max


def _middle(cells: Cells, area_m: Area) -> tuple[float, float] | None:
    """The mean position of the nodes inside the area, if there are any."""
    table = np.array(cells)
    corners_m = table[:, :2] * CELL_M
    overlaps = ((corners_m + CELL_M > area_m[:2]) & (corners_m <= area_m[2:])).all(axis=1)
    if not overlaps.any():
        return None
    crowd = table[overlaps]
    middle_m = np.average((crowd[:, :2] + 0.5) * CELL_M, axis=0, weights=crowd[:, 2])
    x_m, y_m = np.clip(middle_m.round(), area_m[:2], area_m[2:]).tolist()
    return x_m, y_m


def _busiest_square(cells: Floats, width_m: float) -> Floats:
    """The cells of the square that holds the most samples."""
    width = width_m // CELL_M
    cells = cells[np.argsort(cells[:, 1], kind="stable")]
    best = cells[:0]
    for left in np.unique(cells[:, 0]):
        strip = cells[(cells[:, 0] >= left) & (cells[:, 0] < left + width)]
        ends = np.searchsorted(strip[:, 1], strip[:, 1] + width)
        running = np.concatenate([[0], np.cumsum(strip[:, 2])])
        first = int(np.argmax(running[ends] - running[:-1]))
        if running[ends[first]] - running[first] > best[:, 2].sum():
            best = strip[first : ends[first]]
    return best


class Census(NamedTuple):
    """Vehicle counts and locations, sampled from one SUMO run from its first vehicle on."""

    times_s: list[float]
    counts: list[int]
    last_departure_s: float
    filling_s: float  # 99% of the vehicles on the road at any time departed within this time
    cells: Cells

    def busy_period_s(self) -> tuple[float, float]:
        """Return the start and end of the longest period with at least half the usual peak count.

        The usual peak is the 90th percentile of the non-zero counts, smoothed over 60 s.
        """
        times_s = np.array(self.times_s)
        running = np.concatenate([[0], np.cumsum(self.counts)])
        firsts = np.searchsorted(times_s, times_s - _SMOOTHING_S / 2)
        lasts = np.searchsorted(times_s, times_s + _SMOOTHING_S / 2, side="right")
        smooth = (running[lasts] - running[firsts]) / (lasts - firsts)
        is_busy = smooth >= 0.5 * np.percentile(smooth[smooth > 0], 90)
        starts, ends = runs_of(is_busy)
        longest = np.argmax(ends - starts)
        return self.times_s[starts[longest]], self.times_s[ends[longest] - 1]

    def warmup_s(self, earliest_begin_s: float, duration_s: float, begin_varies: bool) -> float:
        """Choose how many seconds SUMO runs before an episode, so that the roads fill.

        SUMO drops the vehicles that depart before its begin time, so a late begin needs this too.
        """
        until_busy_s = max(self.busy_period_s()[0] - earliest_begin_s, 1)
        refilling_s = max(min(until_busy_s, _USUAL_WARMUP_LIMIT_S), self.filling_s)
        first_s, last_s = self.begin_range_s(earliest_begin_s, refilling_s, duration_s)
        has_room = begin_varies and last_s > first_s
        return float(refilling_s if has_room else min(until_busy_s, refilling_s))

    def begin_range_s(
        self, earliest_begin_s: float, warmup_s: float, duration_s: float
    ) -> tuple[float, float]:
        """Return the first and last SUMO begin time, in seconds, that suit an episode.

        The episode should lie in the busy period and end before the last departure. If none fits,
        both times are the first.
        """
        busy_from_s, busy_until_s = self.busy_period_s()
        first_s = max(busy_from_s - warmup_s, earliest_begin_s)
        last_s = min(busy_until_s, self.last_departure_s) - duration_s - warmup_s
        return first_s, max(first_s, last_s)

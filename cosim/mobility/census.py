"""Where and when there is traffic, and the area, start and times that follow from that."""

from dataclasses import dataclass

import numpy as np

from cosim.support.jit import Floats

CELL_M = 50
DEFAULT_DURATION_S = 500
_WIDEST_AREA_M = 2000  # about a minute's flight; wider, and a few scattered nodes are no task
_CROWD_WIDTH_M = 300
_LONGEST_WARMUP_S = 600
_SMOOTHING_S = 60

Area = tuple[float, float, float, float]


def count_cells(positions_m: Floats) -> list[tuple[int, int, int]]:
    """(column, row, samples) for each grid cell that holds any of these positions."""
    cells, counts = np.unique(np.floor(positions_m / CELL_M) @ (1, 1j), return_counts=True)
    return [(int(cell.real), int(cell.imag), int(n)) for cell, n in zip(cells, counts, strict=True)]


def busiest_area(cells: list[tuple[int, int, int]]) -> Area:
    """The traffic's bounds with a margin, or those of its busiest part if they are too wide."""
    corners_m = _busiest_square(np.array(cells), _WIDEST_AREA_M)[:, :2] * CELL_M
    x_min, y_min = (corners_m.min(axis=0) - CELL_M).tolist()
    x_max, y_max = (corners_m.max(axis=0) + 2 * CELL_M).tolist()
    return x_min, y_min, x_max, y_max


def busiest_point(cells: list[tuple[int, int, int]], area_m: Area) -> tuple[float, float] | None:
    """The middle of the densest crowd inside the area, if there is any traffic there."""
    table = np.array(cells)
    corners_m = table[:, :2] * CELL_M
    overlaps = ((corners_m + CELL_M > area_m[:2]) & (corners_m <= area_m[2:])).all(axis=1)
    if not overlaps.any():
        return None
    crowd = _busiest_square(table[overlaps], _CROWD_WIDTH_M)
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


@dataclass(frozen=True)
class Census:
    """Samples of one run of a SUMO configuration, from its first vehicle on."""

    times_s: list[float]
    counts: list[int]
    last_departure_s: float
    cells: list[tuple[int, int, int]]

    def busy_period_s(self) -> tuple[float, float]:
        """The longest stretch with at least half of the usual peak of vehicles."""
        times_s = np.array(self.times_s)
        running = np.concatenate([[0], np.cumsum(self.counts)])
        firsts = np.searchsorted(times_s, times_s - _SMOOTHING_S / 2)
        lasts = np.searchsorted(times_s, times_s + _SMOOTHING_S / 2, side="right")
        smooth = (running[lasts] - running[firsts]) / (lasts - firsts)
        is_busy = smooth >= 0.5 * np.percentile(smooth[smooth > 0], 90)
        starts, ends = (
            np.flatnonzero(np.diff(is_busy, prepend=False, append=False)).reshape(-1, 2).T
        )
        longest = np.argmax(ends - starts)
        return self.times_s[starts[longest]], self.times_s[ends[longest] - 1]

    def warmup_s(self, earliest_begin_s: float) -> float:
        return float(np.clip(self.busy_period_s()[0] - earliest_begin_s, 1, _LONGEST_WARMUP_S))

    def begin_range_s(
        self, earliest_begin_s: float, warmup_s: float, duration_s: float
    ) -> tuple[float, float]:
        """SUMO drops what departs before its begin, so departures must outlast the episode."""
        busy_from_s, busy_until_s = self.busy_period_s()
        first_s = max(busy_from_s - warmup_s, earliest_begin_s)
        last_s = min(busy_until_s, self.last_departure_s) - duration_s - warmup_s
        return first_s, max(first_s, last_s)

"""From samples at any times to one position for each vehicle and slot."""

import itertools
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.formats.samples import MAX_SAMPLES, Samples
from cosim.formats.trace import MAX_FRAMES
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, inlined, kernel

_ON_TIME_S = 2e-6  # tolerance for rounding in seconds since 1970
_LANE_CHANGE_M = 10.0  # SUMO moves a vehicle sideways in no time, and a GPS fix wanders
_GAP_IN_INTERVALS = {"regular": 1.5, "uneven": 5.0, "waypoints": math.inf}
_SLOWEST_PACE_S = 300.0
_MOST_JUMPS = 0.2
_MOST_TWINS = 0.02
# Beyond this many rows, a trace may have only so many for each of its own samples.
_FEW_ROWS, _MOST_ROWS_PER_SAMPLE = 10_000_000, 300


class Resampled(NamedTuple):
    """One row for each vehicle in each slot. Slot k has rows `starts[k]:starts[k + 1]`."""

    starts: Ints
    positions_m: Floats  # [row, 2]
    vehicles: NDArray[np.uint32]


class _Tracks(NamedTuple):
    """Samples in order of vehicle, then time."""

    times_s: Floats
    x_m: Floats
    y_m: Floats
    starts: Ints  # the first sample of each vehicle
    longest_gaps_s: Floats  # per vehicle: the longest interval to interpolate across
    may_slow_down: bool  # whether a run of equal long intervals is a slower rate, not gaps
    max_speed_mps: float


def resample(
    samples: Samples, path: Path, slot_s: float, max_gap_s: float | None, max_speed_mps: float
) -> Resampled:
    """Interpolate each vehicle's position linearly at every multiple of `slot_s`.

    It never interpolates across a gap or a jump. The positions of `samples` must have been turned
    into metres, and its times start at 0. It is sorted in place.
    """
    duration_s = samples.times_s.max()
    if not 1 <= (duration_s + _ON_TIME_S) / slot_s <= MAX_FRAMES:
        raise InputError(
            f"{path}: its times span {duration_s:g} s, and a trace should last from one slot to "
            f"{MAX_FRAMES:,}. Look for a stray time, or set slot_s or traffic.table.time_format."
        )
    starts = _sort(samples, path)
    is_exact = samples.cadence == "waypoints"
    tracks = _Tracks(
        samples.times_s,
        samples.x,
        samples.y,
        starts,
        _longest_gaps_s(samples, starts, slot_s, None if is_exact else max_gap_s),
        samples.cadence == "uneven" and max_gap_s is None,
        math.inf if is_exact else max_speed_mps,
    )
    _check_swelling(tracks, path, slot_s)
    cursors = np.zeros(int((duration_s + _ON_TIME_S) / slot_s) + 1, np.int64)
    jumps = _interpolate(tracks, slot_s, cursors, np.zeros((0, 2)), np.zeros(0, np.uint32))
    if jumps > max(_MOST_JUMPS * (len(samples.x) - len(samples.ids)), 2):
        raise InputError(
            f"{path}: {jumps:,} of its moves are faster than {max_speed_mps:g} m/s, and count "
            "as teleports. Check its units and ids, or raise traffic.max_speed_mps."
        )
    frame_starts = np.concatenate([[0], np.cumsum(cursors)])
    rows = int(frame_starts[-1])
    resampled = Resampled(frame_starts, np.empty((rows, 2)), np.empty(rows, np.uint32))
    _interpolate(
        tracks, slot_s, frame_starts[:-1].copy(), resampled.positions_m, resampled.vehicles
    )
    return resampled


def _check_swelling(tracks: _Tracks, path: Path, slot_s: float) -> None:
    count = len(tracks.times_s)
    covered_s, intervals = _covered(tracks)
    most_rows = min(max(_FEW_ROWS, _MOST_ROWS_PER_SAMPLE * count), MAX_SAMPLES)
    if (rows := covered_s / slot_s) > most_rows:
        interval_s = covered_s / intervals
        units = [("day", 86_400), ("h", 3600), ("min", 60), ("s", 1)]
        unit, size_s = next((each for each in units if interval_s > 0.95 * each[1]), units[-1])
        raise InputError(
            f"{path}: the interval between its {count:,} samples is about "
            f"{interval_s / size_s:.2g} {unit}. With slot_s {slot_s:g} they would become "
            f"{rows:,.0f}, more than the limit of {most_rows:,}. Set slot_s to "
            f"{math.ceil(covered_s / most_rows)} or more, or cut out a shorter time."
        )


def _sort(samples: Samples, path: Path) -> Ints:
    _renumber(samples)
    order = np.lexsort((samples.times_s, samples.vehicles)).astype(np.uint32)
    _select(samples, order)
    times_s, vehicles = samples.times_s, samples.vehicles
    twins = np.flatnonzero((times_s[1:] == times_s[:-1]) & (vehicles[1:] == vehicles[:-1]))
    moves_m = np.hypot(*(each[twins + 1] - each[twins] for each in (samples.x, samples.y)))
    clashes = twins[moves_m > 0]
    # Public GPS logs now and then have two fixes within one second of their clock.
    if len(clashes) > _MOST_TWINS * len(order) * (samples.units == "degrees"):
        first, place = clashes[0], f"{times_s[clashes[0]]:g} s after the start"
        if samples.lines is not None:
            place = "lines {} and {}".format(*samples.lines[order[first : first + 2]])
        raise InputError(
            f"{path}, {place}: two samples of '{samples.ids[vehicles[first]]}' have the same time "
            "and different positions. Remove one, or name the column of ids with "
            "--set traffic.table.id=NAME."
        )
    if len(twins):
        samples.understood["left out"] = f"repeats of a vehicle's time: {len(twins):,}"
        _select(samples, np.delete(np.arange(len(order), dtype=np.uint32), twins + 1))
    samples.lines = None
    return np.searchsorted(samples.vehicles, np.arange(len(samples.ids) + 1, dtype=np.uint32))


def _select(samples: Samples, rows: NDArray[np.uint32]) -> None:
    for name in ("times_s", "x", "y", "vehicles"):
        setattr(samples, name, getattr(samples, name)[rows])


def _renumber(samples: Samples) -> None:
    """Order the vehicles by departure, then id. The draw of whom to track goes by that order."""
    firsts_s = np.full(len(samples.ids), np.inf)
    np.minimum.at(firsts_s, samples.vehicles, samples.times_s)
    names = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name) for name in samples.ids]
    keys = list(zip(firsts_s.round(3).tolist(), names, strict=True))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    samples.ids, samples.classes = (
        [each[i] for i in order] for each in (samples.ids, samples.classes)
    )
    samples.vehicles = np.argsort(order).astype(np.uint32)[samples.vehicles]


def _longest_gaps_s(
    samples: Samples, starts: Ints, slot_s: float, stated_s: float | None
) -> Floats:
    if stated_s is not None:
        return np.full(len(samples.ids), stated_s)
    logs_s = (samples.times_s[start:end][:1000] for start, end in itertools.pairwise(starts))
    own_s = np.array([np.median(np.diff(log_s)) if len(log_s) > 1 else np.nan for log_s in logs_s])
    intervals = np.diff(starts) - 1
    if not intervals.any():
        return np.zeros(len(own_s))
    has_any = intervals > 0
    usual_s = np.quantile(own_s[has_any], 0.5, weights=intervals[has_any], method="inverted_cdf")
    factor = _GAP_IN_INTERVALS[samples.cadence]
    if samples.cadence != "uneven":
        return np.full(len(own_s), factor * usual_s)
    # A vehicle that logs more slowly than the others uses its own interval, given 4 or more.
    pace_s: Floats = np.where(intervals >= 4, np.fmax(own_s, usual_s), usual_s)
    return np.maximum(factor * pace_s, 2 * slot_s)


@kernel
def _covered(tracks: _Tracks) -> tuple[float, int]:
    """Return the total length of the intervals to interpolate across, and their number."""
    covered_s, intervals = 0.0, 0
    for vehicle in range(len(tracks.longest_gaps_s)):
        for at in range(tracks.starts[vehicle], tracks.starts[vehicle + 1] - 1):
            if _is_drivable(tracks, at) and not _is_gap(tracks, vehicle, at):
                covered_s += tracks.times_s[at + 1] - tracks.times_s[at]
                intervals += 1
    return covered_s, intervals


@kernel
def _interpolate(
    tracks: _Tracks, slot_s: float, cursors: Ints, positions_m: Floats, vehicles: NDArray[np.uint32]
) -> int:
    """Write each slot's rows at its cursor, and return the number of jumps.

    If the output arrays are empty, only count the rows in `cursors`.
    """
    jumps = 0
    times_s, x_m, y_m = tracks.times_s, tracks.x_m, tracks.y_m
    for vehicle in range(len(tracks.longest_gaps_s)):
        first, end = tracks.starts[vehicle], tracks.starts[vehicle + 1]
        last_slot = -2
        for at in range(first, end):
            if math.isnan(x_m[at] + y_m[at]):
                continue
            slot = max(math.ceil((times_s[at] - _ON_TIME_S) / slot_s), last_slot + 1)
            follows = at + 1 < end and not _is_gap(tracks, vehicle, at)
            is_joined = follows and _is_drivable(tracks, at)
            jumps += follows and not is_joined and not math.isnan(x_m[at + 1])
            until_s = times_s[at + 1] - _ON_TIME_S if is_joined else times_s[at] + _ON_TIME_S
            if at > first and slot == last_slot + 1 and not _is_drivable(tracks, at - 1):
                slot += 1  # absent for one slot, so that it is not tracked across the jump
            while slot * slot_s < until_s and slot < len(cursors):
                if len(vehicles):
                    row, to = cursors[slot], at + is_joined
                    elapsed_s = max(slot * slot_s - times_s[at], 0.0)
                    share = elapsed_s / (times_s[to] - times_s[at]) if is_joined else 0.0
                    positions_m[row, 0] = x_m[at] + share * (x_m[to] - x_m[at])
                    positions_m[row, 1] = y_m[at] + share * (y_m[to] - y_m[at])
                    vehicles[row] = vehicle
                cursors[slot] += 1
                last_slot = slot
                slot += 1
    return jumps


@inlined
def _is_gap(tracks: _Tracks, vehicle: int, at: int) -> bool:
    """Whether the interval after this sample is too long to interpolate across."""
    times_s = tracks.times_s
    interval_s = times_s[at + 1] - times_s[at]
    if interval_s <= tracks.longest_gaps_s[vehicle]:
        return False
    if not tracks.may_slow_down or interval_s > _SLOWEST_PACE_S:
        return True
    steady = 0
    first, last = tracks.starts[vehicle], tracks.starts[vehicle + 1] - 1
    for other in range(max(at - 2, first), min(at + 3, last)):
        is_alike = abs(times_s[other + 1] - times_s[other] - interval_s) <= interval_s / 3
        steady = steady + 1 if is_alike else 0
        if steady == 3:
            return False
    return True


@inlined
def _is_drivable(tracks: _Tracks, at: int) -> bool:
    """Whether the move from this sample to the next could be driven."""
    x_m, y_m = tracks.x_m, tracks.y_m
    distance_m = math.hypot(x_m[at + 1] - x_m[at], y_m[at + 1] - y_m[at])
    duration_s = tracks.times_s[at + 1] - tracks.times_s[at]
    return bool(distance_m <= tracks.max_speed_mps * duration_s + _LANE_CHANGE_M)

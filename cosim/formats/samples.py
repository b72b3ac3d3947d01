"""The raw positions that every trace reader returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.support.errors import InputError

MAX_SAMPLES = 500_000_000
SUMO_INVALID_M = -(2.0**30)  # where SUMO puts a vehicle that is on no road
INSTANT_S = 1e-5  # how long a jump from one waypoint to the next takes
# A vehicle is absent at any missing sample (regular), in long gaps only (uneven),
# or only where its position is NaN (waypoints).
Cadence = Literal["regular", "uneven", "waypoints"]


@dataclass
class Samples:
    """Vehicle positions at any times, in any order. Each array has shape [sample].

    `x` and `y` are in `units`: "metres", "degrees", or None if unknown. A NaN position means that
    the vehicle is absent.
    """

    times_s: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    vehicles: NDArray[np.uint32]  # an index into `ids` and `classes`
    ids: list[str]
    classes: list[str]
    units: str | None
    cadence: Cadence
    lines: NDArray[np.uint32] | None = None  # each sample's line number in its file
    understood: dict[str, str] = field(default_factory=dict)  # how the file was read, for its user


def check_sample_count(count: int, path: Path) -> None:
    """Raise an InputError if `count` is above `MAX_SAMPLES`."""
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: more than the limit of {MAX_SAMPLES:,} samples.")


def from_waypoints(paths: Mapping[str, ArrayLike], classes: list[str] | None = None) -> Samples:
    """Make samples of each node's (time, x, y), in metres. A node stays where its path ends."""
    points = [np.asarray(each, float) for each in paths.values()]
    end_s = max(each[-1, 0] for each in points)
    points = [np.r_[p, [[end_s, *p[-1, 1:]]]] if p[-1, 0] < end_s else p for p in points]
    times_s, x, y = np.concatenate(points).T.copy()
    vehicles = np.repeat(np.arange(len(points), dtype=np.uint32), list(map(len, points)))
    classes = classes or ["passenger"] * len(points)
    return Samples(times_s, x, y, vehicles, list(paths), classes, "metres", "waypoints")

"""The raw positions that every trace reader returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cosim.support.errors import InputError

MAX_SAMPLES = 500_000_000
SUMO_INVALID_M = -(2.0**30)  # where SUMO puts a vehicle that is on no road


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
    # A vehicle is absent at any missing sample (regular), in long gaps only (uneven),
    # or only where its position is NaN (waypoints).
    cadence: Literal["regular", "uneven", "waypoints"]
    lines: NDArray[np.uint32] | None = None  # each sample's line number in its file


def check_sample_count(count: int, path: Path) -> None:
    """Raise an InputError if `count` is above `MAX_SAMPLES`."""
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: more than the limit of {MAX_SAMPLES:,} samples.")

"""What every trace reader yields."""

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
    """Positions at any times, in any order. A NaN position says that its vehicle is away."""

    times_s: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    vehicles: NDArray[np.uint32]  # an index into the next two
    ids: list[str]
    classes: list[str]
    units: str | None
    # regular: a missing sample is an absence. uneven: only a long silence is. waypoints: none is.
    cadence: Literal["regular", "uneven", "waypoints"]
    lines: NDArray[np.uint32] | None = None  # of each sample in its file


def check_sample_count(count: int, path: Path) -> None:
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: more than the limit of {MAX_SAMPLES:,} samples.")

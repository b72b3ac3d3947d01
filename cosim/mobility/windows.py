"""Cuts a trace into windows for episodes, and splits them into train, select and test parts."""

from typing import NamedTuple

import numpy as np

from cosim.formats.trace import TraceHeader
from cosim.mobility.frames import Frames
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.jit import Ints

# Interleaved, so that a day's rush hours and nights reach every part.
_SPLIT_PATTERN = ["test", "select", *["train"] * 3, "test", *["train"] * 4]
FEWEST_TO_SPLIT = 3
_SLIDE_STRIDE = 7919


class Windows(NamedTuple):
    """The ranges of frames that episodes are taken from, one episode in each.

    Episodes of different windows never overlap, wherever in its window each one starts.
    """

    first_frames: Ints
    slack: int  # how many frames later an episode may start
    first_seed: int

    def first_frame(self, seed: int) -> int:
        """Return the frame at which this seed's episode starts.

        Seeds cycle through the windows. Each new cycle shifts the start within the slack.
        """
        lap, index = divmod(seed - self.first_seed, len(self.first_frames))
        return int(self.first_frames[index]) + lap * _SLIDE_STRIDE % (self.slack + 1)


def find_windows(scenario: ResolvedScenario, header: TraceHeader, frames: Frames) -> Windows:
    """Return the windows in `traffic.split`: recorded episodes, or busy parts of an import."""
    assert scenario.traffic
    if header.seeds:
        windows = Windows(np.arange(header.episodes) * (header.slots + 1), 0, header.seeds[0])
    else:
        windows = _busy_windows(scenario, header, frames)
    if (split := scenario.traffic.split) in (None, "all"):
        return windows
    count = len(windows.first_frames)
    if count < FEWEST_TO_SPLIT:
        mend = "Record more" if header.seeds else "Shorten duration_s"
        raise InputError(
            f"{scenario.traffic.trace} has room for {count} of the 3 episodes that training, "
            f"selection and testing need at the least. {mend}."
        )
    is_in_split = np.resize(_SPLIT_PATTERN, count) == split
    return windows._replace(first_frames=windows.first_frames[is_in_split])


def _busy_windows(scenario: ResolvedScenario, header: TraceHeader, frames: Frames) -> Windows:
    """Equal parts of the trace, less those in which the area is mostly empty."""
    x_min, y_min, x_max, y_max = scenario.area_m
    x_m, y_m = frames.positions_m.T
    is_inside = (x_m >= x_min) & (x_m <= x_max) & (y_m >= y_min) & (y_m <= y_max)
    is_occupied = np.diff(frames.starts) > 0
    is_occupied[is_occupied] = np.logical_or.reduceat(is_inside, frames.starts[:-1][is_occupied])

    count = header.slots // scenario.slots
    length = header.slots // count
    occupancy = is_occupied[: count * length].reshape(count, length).sum(axis=1)
    first_frames = np.flatnonzero(2 * occupancy >= occupancy.max()) * length
    return Windows(first_frames, length - scenario.slots, 0)

"""Traffic from a trace file."""

import math

import numpy as np
from numpy.typing import NDArray

from cosim.formats.network import Roads
from cosim.mobility.frames import Frames, load_frames
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.trace_files import open_trace
from cosim.mobility.tracking_slots import OPEN, Tracking, fill, follow
from cosim.mobility.windows import find_windows
from cosim.support.jit import Ints, Span, bind, kernel


class ReplayedTraffic:
    """A `TrafficSource` that replays a trace file.

    Without a split, a recorded seed replays its own episode. Other seeds wrap around to the
    available episodes.
    """

    def __init__(self, scenario: ResolvedScenario) -> None:
        trace = open_trace(scenario)
        self._header, self.slots_per_step = trace.header, trace.header.slots_per_step
        self._frames, self._ids = load_frames(trace, scenario)
        self._windows = find_windows(scenario, trace.header, self._frames)
        self.most_vehicles = max(int(np.diff(self._frames.starts).max()), 1)

    def roads(self) -> Roads:
        """Return the roads stored in the trace, in metres. An imported trace has none."""
        return self._header.roads

    def attach(self, tracking: Tracking) -> None:
        """Bind the stage `advance` to the arrays that it reads and updates."""
        self._seeds, envs = tracking.seeds, len(tracking.seeds)
        self._first_frames = np.zeros(envs, np.int64)
        self._holders = np.full(tracking.tracking_slots.shape, OPEN)
        scratch = np.zeros((envs, self.most_vehicles), bool)
        span, frames = Span(0, envs), self._frames
        self.advance = bind(
            _advance, span, tracking, frames, self._first_frames, self._holders, scratch
        )

    def reset(self) -> None:
        """Go to the first frame of each seed's episode, and fill the tracking slots."""
        self._first_frames[:] = list(map(self._windows.first_frame, self._seeds.tolist()))
        self._holders[:] = OPEN
        self.advance()

    def tracked_ids(self, env: int) -> list[str | None]:
        """Return the vehicle id in each tracking slot of one environment, or None if empty."""
        rows, vehicles = self._holders[env].tolist(), self._frames.vehicles
        return [self._ids[vehicles.item(row)] if row >= 0 else None for row in rows]

    def close(self) -> None:
        """Do nothing, since a replay keeps no file or process open."""


@kernel
def _advance(
    span: Span,
    tracking: Tracking,
    frames: Frames,
    first_frames: Ints,
    all_holders: Ints,
    scratch: NDArray[np.bool_],
) -> None:
    rules, slot = tracking.rules, tracking.slot[0]
    for env in range(*span):
        nodes, holders = tracking.tracking_slots[env], all_holders[env]
        has_vacancy = False
        for tracking_slot in range(len(holders)):
            if holders[tracking_slot] >= 0:
                row = frames.next_rows[holders[tracking_slot]]
                x_m = frames.positions_m[row, 0] if row >= 0 else math.nan
                stays = follow(rules, nodes[tracking_slot], x_m, frames.positions_m[row, 1])
                holders[tracking_slot] = row if stays else rules.when_left
            has_vacancy |= holders[tracking_slot] == OPEN
        if has_vacancy:
            frame = first_frames[env] + slot
            start, end = frames.starts[frame], frames.starts[frame + 1]
            is_free = scratch[env, : end - start]
            is_free[:] = True
            for row in holders:
                if row >= 0:
                    is_free[row - start] = False
            positions_m = frames.positions_m[start:end]
            fill(rules, tracking.seeds[env], slot, nodes, holders, positions_m, is_free, start)

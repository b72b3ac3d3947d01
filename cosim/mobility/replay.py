"""Traffic from a trace file."""

import math

import numpy as np
from numpy.typing import NDArray

from cosim.formats.network import Roads
from cosim.mobility.eligibility import eligibility
from cosim.mobility.frames import Frames, load_frames
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.trace_files import open_trace
from cosim.mobility.tracking_slots import OPEN, TrackingRules, fill, follow, tracking_rules
from cosim.mobility.windows import find_windows
from cosim.support.jit import Ints, Records, Seeds, Span, bind, kernel


class ReplayedTraffic:
    """A `TrafficSource` that replays a trace file.

    Without a split, a recorded seed replays its own episode. Other seeds wrap around to the
    available episodes.
    """

    def __init__(self, scenario: ResolvedScenario) -> None:
        assert scenario.traffic
        trace = open_trace(scenario)
        self._header = trace.header
        self._frames, self._ids = load_frames(trace, eligibility(scenario.traffic))
        self._windows = find_windows(scenario, trace.header, self._frames)
        self._rules = tracking_rules(scenario)
        self.most_vehicles = max(int(np.diff(self._frames.starts).max()), 1)

    def roads(self) -> Roads:
        """Return the roads stored in the trace, in metres. An imported trace has none."""
        return self._header.roads

    def attach(self, tracking_slots: Records, seeds: Seeds, slot: Ints) -> None:
        """Bind the stage `advance` to the arrays that it reads and updates.

        `tracking_slots` is [env, tracking slot], `seeds` is [env], and `slot` is [1].
        """
        self._seeds = seeds
        self._first_frames = np.zeros(len(seeds), np.int64)
        self._holders = np.full(tracking_slots.shape, OPEN)
        self.advance = bind(
            _advance,
            Span(0, len(seeds)),
            self._rules,
            self._frames,
            self._first_frames,
            seeds,
            slot,
            tracking_slots,
            self._holders,
            np.zeros((len(seeds), self.most_vehicles), bool),
        )

    def reset(self) -> None:
        """Go to the first frame of each seed's episode, and fill the tracking slots."""
        self._first_frames[:] = list(map(self._windows.first_frame, self._seeds.tolist()))
        self._holders[:] = OPEN
        self.advance()

    def tracked_ids(self, env: int) -> list[str | None]:
        """Return the vehicle id in each tracking slot of one environment, or None if empty."""
        rows = self._holders[env]
        vehicles = np.where(
            rows >= 0, self._frames.vehicles[np.maximum(rows, 0)].astype(int), -1
        ).tolist()
        return [self._ids[vehicle] if vehicle >= 0 else None for vehicle in vehicles]

    def close(self) -> None:
        """Do nothing, since a replay keeps no file or process open."""


@kernel
def _advance(
    span: Span,
    rules: TrackingRules,
    frames: Frames,
    first_frames: Ints,
    seeds: Seeds,
    slot: Ints,
    tracking_slots: Records,
    holders: Ints,
    scratch: NDArray[np.bool_],
) -> None:
    for env in range(*span):
        has_vacancy = False
        for tracking_slot in range(holders.shape[1]):
            if holders[env, tracking_slot] >= 0:
                row = frames.next_rows[holders[env, tracking_slot]]
                x_m = frames.positions_m[row, 0] if row >= 0 else math.nan
                stays = follow(
                    rules, tracking_slots[env, tracking_slot], x_m, frames.positions_m[row, 1]
                )
                holders[env, tracking_slot] = row if stays else rules.when_left
            has_vacancy |= holders[env, tracking_slot] == OPEN
        if has_vacancy:
            frame = first_frames[env] + slot[0]
            start, end = frames.starts[frame], frames.starts[frame + 1]
            is_free = scratch[env, : end - start]
            is_free[:] = True
            for row in holders[env]:
                if row >= 0:
                    is_free[row - start] = False
            positions_m = frames.positions_m[start:end]
            fill(
                rules,
                seeds[env],
                slot[0],
                tracking_slots[env],
                holders[env],
                positions_m,
                is_free,
                start,
            )

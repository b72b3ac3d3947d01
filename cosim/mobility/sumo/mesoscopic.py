"""Smooth positions for SUMO's mesoscopic model, which only knows each vehicle's road segment.

SUMO's own --meso-interpolate-pos throws vehicles back at junctions and to the end of their edge,
and its positions depend on who was asked for before, which no recording could replay.
"""

import functools
import math
from typing import Any, NamedTuple

from cosim.formats.samples import SUMO_INVALID_M

LEAD_IN_S = 60  # a vehicle that is followed for this long has entered a new segment


class _Segment(NamedTuple):
    edge: str
    start_m: float
    length_m: float


class _Progress(NamedTuple):
    segment: _Segment
    along_m: float
    speed_mps: float


class MesoscopicPositions:
    """Moves each vehicle along its segment at the speed that SUMO gives it there."""

    def __init__(self, api: Any) -> None:
        self._api = api
        self._usual_length_m = float(api.simulation.getOption("meso-edgelength"))
        self._segment = functools.cache(self._find_segment)
        self._progress: dict[str, _Progress] = {}

    def advance(self, elapsed_s: float) -> None:
        """Move every vehicle on by `elapsed_s` seconds. Call it after each run of SUMO."""
        vehicles, before, self._progress = self._api.vehicle, self._progress, {}
        for name in vehicles.getIDList():
            if not (segment_id := vehicles.getSegmentID(name)):
                continue
            segment, along_m = self._segment(segment_id), 0.0
            # A vehicle that waits or stops has no speed, and does so at the segment's end.
            speed_mps = vehicles.getSpeed(name) or vehicles.getAllowedSpeed(name)
            if last := before.get(name):
                if last.segment == segment:
                    along_m = last.along_m + speed_mps * elapsed_s
                elif last.speed_mps:
                    leaving_s = (last.segment.length_m - last.along_m) / last.speed_mps
                    along_m = speed_mps * max(elapsed_s - leaving_s, 0) * (leaving_s > 0)
            self._progress[name] = _Progress(segment, min(along_m, segment.length_m), speed_mps)

    def position_of(self, name: str) -> Any:
        """Return a vehicle's smoothed (x, y) in metres, like `vehicle.getPosition`."""
        if name not in self._progress:
            self._api.vehicle.getSpeed(name)  # raises if it has left
            return SUMO_INVALID_M, SUMO_INVALID_M
        segment, along_m, _ = self._progress[name]
        return self._api.simulation.convert2D(segment.edge, segment.start_m + along_m)

    def _find_segment(self, segment_id: str) -> _Segment:
        edge, _, index = segment_id.rpartition(":")
        edge_m = self._api.lane.getLength(f"{edge}_0") * (1 - 1e-12)  # never past its end
        length_m = edge_m / max(math.floor(edge_m / self._usual_length_m + 0.5), 1)
        return _Segment(edge, int(index) * length_m, length_m)

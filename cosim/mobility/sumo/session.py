"""Everything that is asked of SUMO, in TraCI calls that libsumo and a socket both answer."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.support.errors import SumoError

_ROWS_PER_REPLY = 100_000
_NOWHERE = (math.nan, math.nan)
_INVALID_M = -(2.0**30)  # where SUMO puts a vehicle that is on no road


class EpisodeStart(NamedTuple):
    sumo_seed: int
    begin_s: float
    warmup_s: float
    slot_s: float


class Frame(NamedTuple):
    ids: list[str]
    positions_m: NDArray[np.float64]  # [vehicle, 2]


class Session:
    """Runs in the process that holds `api`, so that one message covers a whole slot."""

    def __init__(self, api: Any, refusal: type[Exception]) -> None:
        self.api = api
        self._refusal = refusal

    def warm_up(self, start: EpisodeStart) -> None:
        step_ms = round(self.api.simulation.getDeltaT() * 1000)
        warmup_ms = math.ceil(round(start.warmup_s * 1000) / step_ms) * step_ms
        self._slot_ms = round(start.slot_s * 1000)
        self._time_ms = round(self.api.simulation.getTime() * 1000)
        if warmup_ms:
            self._run_for(warmup_ms)
        self._jumped: Sequence[str] = ()

    def _run_for(self, duration_ms: int) -> None:
        self._time_ms += duration_ms
        time_s = self._time_ms / 1000
        self.api.simulationStep(time_s)
        if (clock_s := self.api.simulation.getTime()) != time_s:
            raise SumoError(
                f"its clock shows {clock_s} s, not {time_s} s: something else drives it"
            )

    def step(self, ids: Sequence[str | None]) -> list[float]:
        """Run one slot. Gives x and y of each of these vehicles, NaN if it left or teleported."""
        self._run_for(self._slot_ms)
        jumped = self._jumped = self.api.simulation.getStartingTeleportIDList()
        position_of = self.api.vehicle.getPosition
        coordinates: list[float] = []
        for vehicle in ids:
            try:
                gone = vehicle is None or vehicle in jumped
                coordinates += _NOWHERE if gone else position_of(vehicle)
            except self._refusal:
                coordinates += _NOWHERE
        return coordinates

    def candidates(self, held: Sequence[str | None], tracked: object) -> Frame:
        """The vehicles that could take an open place, in SUMO's order."""
        excluded = {*held, *self._jumped}
        ids = [vehicle for vehicle in self.api.vehicle.getIDList() if vehicle not in excluded]
        if isinstance(tracked, tuple):
            ids = list(filter(set(tracked).__contains__, ids))
        coordinates = itertools.chain.from_iterable(map(self.api.vehicle.getPosition, ids))
        positions_m = np.fromiter(coordinates, np.float64, 2 * len(ids)).reshape(-1, 2)
        if ids and positions_m.min() == _INVALID_M:
            on_road = positions_m[:, 0] != _INVALID_M
            return Frame(list(itertools.compress(ids, on_road)), positions_m[on_road])
        return Frame(ids, positions_m)

    def record(self, from_now: bool, most_frames: int) -> tuple[list[Frame], dict[str, str]]:
        """Every vehicle in each of the next few slots, and the class of each."""
        frames: list[Frame] = []
        classes: dict[str, str] = {}
        rows = 0
        while len(frames) < most_frames and rows < _ROWS_PER_REPLY:
            if frames or not from_now:
                self.step(())
            frames.append(self.candidates((), "all"))
            rows += len(frames[-1].ids)
            for vehicle in itertools.filterfalse(classes.__contains__, frames[-1].ids):
                classes[vehicle] = self.api.vehicle.getVehicleClass(vehicle)
        return frames, classes

    def sample(self) -> tuple[float, Frame, float, bool]:
        """Run one slot: the time, the vehicles, the latest departure, and whether more will come.

        A departure counts at its planned time, not when a jam let the vehicle in.
        """
        self.step(())
        time_s, frame = self._time_ms / 1000, self.candidates((), "all")
        departed = set(self.api.simulation.getDepartedIDList()).intersection(frame.ids)
        delay_s = min(map(self.api.vehicle.getDepartDelay, departed), default=math.inf)
        return time_s, frame, time_s - delay_s, self.api.simulation.getMinExpectedNumber() > 0

"""Everything that is asked of SUMO, in TraCI calls that libsumo and a socket both answer."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.formats.people import PEDESTRIAN, PERSON_PREFIX
from cosim.formats.samples import SUMO_INVALID_M
from cosim.mobility.eligibility import Eligibility
from cosim.support.errors import SumoError

_NOWHERE = (math.nan, math.nan)


class EpisodeStart(NamedTuple):
    sumo_seed: int
    begin_s: float
    warmup_s: float
    slot_s: float
    eligible: Eligibility


class Frame(NamedTuple):
    ids: list[str]
    positions_m: NDArray[np.float64]  # [vehicle, 2]


class Recording(NamedTuple):
    ids: list[str]
    classes: list[str]
    counts: list[int]  # of the rows in each slot
    vehicles: NDArray[np.uint32]  # [row]: an index into the ids and classes
    positions_m: NDArray[np.float64]  # [row, 2]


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
        self._eligible = start.eligible
        self._is_eligible = functools.cache(self._check_eligible)
        with_persons = start.eligible.pedestrians
        self._position_of = (
            self._position_of_anyone if with_persons else self.api.vehicle.getPosition
        )

    def _position_of_anyone(self, name: str) -> Any:
        if name.startswith(PERSON_PREFIX):
            return self.api.person.getPosition(name.removeprefix(PERSON_PREFIX))
        return self.api.vehicle.getPosition(name)

    def _class_of(self, name: str) -> str:
        return (
            PEDESTRIAN if name.startswith(PERSON_PREFIX) else self.api.vehicle.getVehicleClass(name)
        )

    def _check_eligible(self, name: str) -> bool:
        classes = self._eligible.classes
        return self._eligible.accepts_id(name) and (not classes or self._class_of(name) in classes)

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
        position_of = self._position_of
        coordinates: list[float] = []
        for vehicle in ids:
            try:
                coordinates += (
                    position_of(vehicle) if vehicle and vehicle not in jumped else _NOWHERE
                )
            except self._refusal:
                coordinates += _NOWHERE
        return coordinates

    def candidates(self, held: Sequence[str | None] = ()) -> Frame:
        """The vehicles that could take an open place, in SUMO's order."""
        ids = list(self.api.vehicle.getIDList())
        if self._eligible.pedestrians:
            ids += [PERSON_PREFIX + name for name in self.api.person.getIDList()]
        if held or self._jumped:
            ids = list(itertools.filterfalse({*held, *self._jumped}.__contains__, ids))
        if self._eligible.is_selective:
            ids = list(filter(self._is_eligible, ids))
        coordinates = itertools.chain.from_iterable(map(self._position_of, ids))
        positions_m = np.fromiter(coordinates, np.float64, 2 * len(ids)).reshape(-1, 2)
        if ids and positions_m.min() == SUMO_INVALID_M:
            on_road = positions_m[:, 0] != SUMO_INVALID_M
            return Frame(list(itertools.compress(ids, on_road)), positions_m[on_road])
        return Frame(ids, positions_m)

    def use_api(self, use: Callable[[Any], object]) -> None:
        use(self.api)

    def call_api(
        self, path: Sequence[str], arguments: Any, keywords: Any
    ) -> tuple[Any, str | None]:
        """One TraCI call for another process: its result, or why SUMO refused it."""
        try:
            return functools.reduce(getattr, path, self.api)(*arguments, **keywords), None
        except (self._refusal, AttributeError, TypeError) as error:
            return None, str(error)

    def record(self, from_now: bool, most_frames: int, most_rows: float) -> Recording:
        """Every vehicle in each of the next slots."""
        numbers: dict[str, int] = {}
        classes: list[str] = []
        counts: list[int] = []
        vehicles: list[int] = []
        positions_m = []
        while len(counts) < most_frames and len(vehicles) < most_rows:
            if counts or not from_now:
                self.step(())
            frame = self.candidates()
            for name in itertools.filterfalse(numbers.__contains__, frame.ids):
                numbers[name] = len(numbers)
                classes.append(self._class_of(name))
            counts.append(len(frame.ids))
            vehicles += map(numbers.__getitem__, frame.ids)
            positions_m.append(frame.positions_m)
        rows = np.array(vehicles, np.uint32)
        return Recording(list(numbers), classes, counts, rows, np.concatenate(positions_m))

    def sample(self) -> tuple[float, Frame, float, int, bool]:
        """Run one slot: the time, the eligible vehicles and their latest departure, the number of
        all vehicles, and whether more will come.

        A departure counts at its planned time, not when a jam let the vehicle in.
        """
        self.step(())
        time_s, frame = self._time_ms / 1000, self.candidates()
        departed = set(self.api.simulation.getDepartedIDList()).intersection(frame.ids)
        delay_s = min(map(self.api.vehicle.getDepartDelay, departed), default=math.inf)
        if self._eligible.pedestrians and self.api.simulation.getDepartedPersonNumber():
            delay_s = 0
        more_to_come = self.api.simulation.getMinExpectedNumber() > 0
        return time_s, frame, time_s - delay_s, self.api.vehicle.getIDCount(), more_to_come

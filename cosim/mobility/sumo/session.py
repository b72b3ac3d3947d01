"""Everything that is asked of SUMO, in TraCI calls that libsumo and a socket both answer."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cosim.formats.people import PEDESTRIAN, PERSON_PREFIX
from cosim.formats.samples import SUMO_INVALID_M
from cosim.formats.xml_files import is_true
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo.mesoscopic import LEAD_IN_S, MesoscopicPositions
from cosim.support.errors import SumoError

_NOWHERE = (math.nan, math.nan)


class EpisodeStart(NamedTuple):
    """What SUMO needs to start an episode: seed, times in seconds, and which vehicles count."""

    sumo_seed: int
    begin_s: float
    warmup_s: float
    slot_s: float
    eligible: Eligibility


class Frame(NamedTuple):
    """The ids and positions of vehicles at one time."""

    ids: list[str]
    positions_m: NDArray[np.float64]  # [vehicle, 2]


class Recording(NamedTuple):
    """Vehicle positions over consecutive slots, with one row for each vehicle in each slot."""

    ids: list[str]
    classes: list[str]
    counts: list[int]  # the number of rows in each slot
    vehicles: NDArray[np.uint32]  # [row]: an index into the ids and classes
    positions_m: NDArray[np.float64]  # [row, 2]


class Sample(NamedTuple):
    """The traffic at one time of a survey run."""

    time_s: float
    frame: Frame  # the vehicles that may be tracked
    departures_s: dict[str, float]  # of new vehicles: the planned time, before any delay
    vehicles: int  # of any kind
    more_to_come: bool


class Caller(Protocol):
    """Runs the methods of a `Session`, in this process or in another."""

    def send(self, method: str, *arguments: Any) -> None:
        """Request a call of the `Session` method with this name."""

    def receive(self) -> Any:
        """Wait for the result of the requested call, and return it."""

    def close(self) -> None:
        """Stop SUMO, and release its resources."""


class Session:
    """The queries to one SUMO simulation.

    It runs in the process that holds `api`, so that one message covers a whole slot.
    """

    def __init__(self, api: Any, refusal: type[Exception]) -> None:
        self.api = api
        self._refusal = refusal

    def send(self, method: str, *arguments: Any) -> None:
        """Store a method call, which a subclass's `receive` will run."""
        self._request = method, arguments

    def warm_up(self, start: EpisodeStart) -> None:
        """Run a newly loaded simulation for `start.warmup_s`, and prepare it for the episode."""
        step_ms = round(self.api.simulation.getDeltaT() * 1000)
        warmup_ms = math.ceil(round(start.warmup_s * 1000) / step_ms) * step_ms
        self._slots_per_step = max(round(step_ms / 1000 / start.slot_s), 1)
        self._slot_ms = max(round(start.slot_s * 1000), step_ms)  # of SUMO's time, at a stretch
        self._time_ms = round(self.api.simulation.getTime() * 1000)
        self._meso: MesoscopicPositions | None = None
        is_meso = is_true(self.api.simulation.getOption("mesosim"))
        followed_slots = min(warmup_ms, LEAD_IN_S * 1000) // self._slot_ms if is_meso else 0
        if unseen_ms := warmup_ms - followed_slots * self._slot_ms:
            self._run_for(unseen_ms)
        self._position_of_vehicle = self.api.vehicle.getPosition
        if is_meso:
            self._meso = MesoscopicPositions(self.api)
            self._meso.advance(0)
            self._position_of_vehicle = self._meso.position_of
        for _ in range(followed_slots):
            self._run_for(self._slot_ms)
        self._jumped: Sequence[str] = ()
        self._eligible = start.eligible
        self._is_eligible = functools.cache(self._check_eligible)
        with_persons = start.eligible.pedestrians
        self._position_of = self._position_of_anyone if with_persons else self._position_of_vehicle
        self._position_in_sumo, self._slots_into_step = self._position_of, 0

    def _run_slot(self) -> None:
        """If slots are shorter than its steps, SUMO runs ahead, and positions are interpolated."""
        if not self._slots_into_step:
            if self._slots_per_step > 1:
                ids, positions_m = self.candidates()
                self._before_m = dict(zip(ids, positions_m.tolist(), strict=True))
            self._run_for(self._slot_ms)
            self._jumped = self.api.simulation.getStartingTeleportIDList()
        if self._slots_per_step > 1:
            self._slots_into_step = (self._slots_into_step + 1) % self._slots_per_step
            self._position_of = self._between if self._slots_into_step else self._position_in_sumo

    def _between(self, name: str) -> Any:
        x_m, y_m = self._position_in_sumo(name)
        if name not in self._before_m or x_m == SUMO_INVALID_M:
            return SUMO_INVALID_M, SUMO_INVALID_M
        from_x_m, from_y_m = self._before_m[name]
        share = self._slots_into_step / self._slots_per_step
        return from_x_m + share * (x_m - from_x_m), from_y_m + share * (y_m - from_y_m)

    def _position_of_anyone(self, name: str) -> Any:
        if name.startswith(PERSON_PREFIX):
            return self.api.person.getPosition(name.removeprefix(PERSON_PREFIX))
        return self._position_of_vehicle(name)

    def _class_of(self, name: str) -> str:
        is_person = name.startswith(PERSON_PREFIX)
        return PEDESTRIAN if is_person else self.api.vehicle.getVehicleClass(name)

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
        if self._meso:
            self._meso.advance(duration_ms / 1000)

    def step(self, ids: Sequence[str | None]) -> list[float]:
        """Run one slot, and return these vehicles' positions in metres as x0, y0, x1, y1, ...

        A position is NaN if the id is None, or the vehicle left or teleported.
        """
        self._run_slot()
        jumped, position_of = self._jumped, self._position_of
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
        """Return the vehicles not in `held` that may take a tracking slot, in SUMO's order."""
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
        """Call `use` with this simulation's TraCI API."""
        use(self.api)

    def call_api(
        self, path: Sequence[str], arguments: Any, keywords: Any
    ) -> tuple[Any, str | None]:
        """Make a TraCI call for another process. Return (result, None) or (None, error text)."""
        try:
            return functools.reduce(getattr, path, self.api)(*arguments, **keywords), None
        except (self._refusal, AttributeError, TypeError) as error:
            return None, str(error)

    def record(self, from_now: bool, most_frames: int, most_rows: float) -> Recording:
        """Record the eligible vehicles slot by slot, until `most_frames` or `most_rows`.

        With `from_now`, the first frame is the current state. Otherwise SUMO runs one slot first.
        """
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

    def sample(self) -> Sample:
        """Run one slot, and return the positions, new departures and vehicle count."""
        self.step(())
        time_s, frame, simulation = self._time_ms / 1000, self.candidates(), self.api.simulation
        departures_s = {
            name: time_s - self.api.vehicle.getDepartDelay(name)
            for name in set(simulation.getDepartedIDList()).intersection(frame.ids)
        }
        if self._eligible.pedestrians:
            persons = simulation.getDepartedPersonIDList()
            departures_s |= {PERSON_PREFIX + name: time_s for name in persons}
        more_to_come = simulation.getMinExpectedNumber() > 0
        return Sample(time_s, frame, departures_s, self.api.vehicle.getIDCount(), more_to_come)

"""Record live SUMO traffic into a trace."""

import contextlib
import logging
import math
import os
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cosim.experiments.evaluation.flight_plans import seed_range
from cosim.formats.buildings import Building
from cosim.formats.trace import TraceHeader, write_trace
from cosim.mobility.buildings import building_files, buildings_to_record
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.live import can_work_ahead
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve
from cosim.mobility.sources import files_read_by
from cosim.mobility.sumo.bridge import Bridge, episode_start
from cosim.mobility.sumo.install import sumo_version
from cosim.mobility.sumo.preparation import network_of
from cosim.mobility.sumo.session import EpisodeStart, Recording
from cosim.scenario import ScenarioLike, load_scenario
from cosim.scenario.nesting import without_folders
from cosim.scenario.settings import COUPLING_REASON
from cosim.support.errors import InputError
from cosim.support.machine import processes_worth_starting
from cosim.support.outputs import check_spares_inputs, reserved_file
from cosim.support.progress import Progress

_PART_ROWS = 100_000
_MOST_WAITING_ROWS = 5_000_000  # an episode that a child has run waits in memory for its turn


def record(
    scenario: ScenarioLike,
    out: str | os.PathLike[str],
    *,
    episodes: int,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Path:
    """Write every vehicle of the episodes with the seeds `seed`, `seed + 1` and so on."""
    path, seeds = Path(out), seed_range(seed, episodes)
    scenario = load_scenario(scenario, overrides)
    if not scenario.is_live:
        raise InputError("There is nothing to record: this scenario has no live SUMO traffic.")
    if scenario.models.on_slot:
        raise InputError(f"{COUPLING_REASON}, so no recording could replay it.")
    with reserved_file(path, overwrite, [*scenario.files, *files_read_by(scenario)]):
        resolved = resolve(scenario)  # which may find further files beside those
        check_spares_inputs([path], files_read_by(resolved) + building_files(resolved))
        for note in resolved.notes:
            logging.getLogger("cosim").warning(note)
        record_traffic(resolved, seeds, progress, path, buildings_to_record(resolved))
    return path


def record_traffic(
    scenario: ResolvedScenario,
    seeds: Sequence[int],
    progress: Progress | None,
    path: Path,
    buildings: Sequence[Building] = (),
) -> None:
    """Write the trace. Without `buildings`, only a scenario that names their files can use it."""
    assert scenario.traffic
    config = scenario.sumo_config
    network = network_of(config.network)
    anyone = Eligibility(pedestrians=scenario.traffic.with_pedestrians)
    starts = [episode_start(scenario, seed)._replace(eligible=anyone) for seed in seeds]
    header = TraceHeader(
        slot_s=scenario.slot_s,
        slots=scenario.slots,
        slots_per_step=scenario.slots_per_step,
        seeds=list(seeds),
        # SUMO's own FCD stamps each state with the start of the step that led to it.
        start_times_s=[start.begin_s + start.warmup_s - config.step_s for start in starts],
        source=config.path.name,
        scenario=without_folders(scenario.given),
        settings=without_folders(scenario.as_json()),
        sumo_version=sumo_version(),
        roads=network.roads,
        buildings=list(buildings),
        georeference=network.georeference,
    )
    with contextlib.closing(_parts(scenario, starts)) as parts:
        write_trace(path, header, _reported(parts, header, progress))


def _reported(
    parts: Iterable[pl.DataFrame], header: TraceHeader, progress: Progress | None
) -> Iterator[pl.DataFrame]:
    for part in parts:
        yield part
        if progress and len(part):
            share = part["time_s"][-1] / (header.slots * header.slot_s)
            progress((part["episode"][-1] + share) / header.episodes)


def _parts(scenario: ResolvedScenario, starts: list[EpisodeStart]) -> Generator[pl.DataFrame]:
    """Begins in this process, and hands the rest to a child on each core once that is faster."""
    assert scenario.traffic
    with contextlib.closing(Bridge(scenario.sumo_config, scenario.traffic)) as bridge:
        for episode, start in enumerate(starts):
            bridge.load(start)
            started_s, slot, rows = time.perf_counter(), 0, 0
            while slot <= scenario.slots:
                recording = bridge.call("record", slot == 0, scenario.slots + 1 - slot, _PART_ROWS)
                yield _table(recording, episode, slot, scenario.slot_s)
                slot, rows = slot + len(recording.counts), rows + len(recording.positions_m)
            left = len(starts) - episode - 1
            children = processes_worth_starting(time.perf_counter() - started_s, left)
            if children > 1 and rows < _MOST_WAITING_ROWS and can_work_ahead(scenario):
                break
    if left:
        yield from _from_children(scenario, list(enumerate(starts))[-left:], children)


def _from_children(
    scenario: ResolvedScenario, episodes: list[tuple[int, EpisodeStart]], children: int
) -> Iterator[pl.DataFrame]:
    config, apart = scenario.sumo_config, scenario.with_sumo_apart().traffic
    assert apart
    with contextlib.ExitStack() as stack:
        bridges = [
            stack.enter_context(contextlib.closing(Bridge(config, apart))) for _ in range(children)
        ]
        for turn in range(-children, len(episodes)):
            bridge = bridges[turn % children]
            if turn >= 0:
                bridge.receive()  # to the load
                recording = bridge.receive()
            if turn + children < len(episodes):
                bridge.send_load(episodes[turn + children][1])
                bridge.send("record", True, scenario.slots + 1, math.inf)
            if turn >= 0:
                yield _table(recording, episodes[turn][0], 0, scenario.slot_s)


def _table(recording: Recording, episode: int, first_slot: int, slot_s: float) -> pl.DataFrame:
    slots = np.repeat(first_slot + np.arange(len(recording.counts)), recording.counts)
    ids, classes = (pl.Series(each, dtype=pl.String) for each in (recording.ids, recording.classes))
    return pl.DataFrame(
        {
            "episode": np.full(len(slots), episode),
            "time_s": (slots * slot_s).round(6),
            "id": ids.gather(recording.vehicles),
            "vehicle_class": classes.gather(recording.vehicles),
            "x_m": recording.positions_m[:, 0],
            "y_m": recording.positions_m[:, 1],
        }
    )

"""Record live SUMO traffic into a trace."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cosim.experiments.running import Progress, seed_range
from cosim.formats.trace import TraceHeader, write_trace
from cosim.mobility.buildings import buildings_to_record
from cosim.mobility.choices import complete
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo.bridge import Bridge, episode_start
from cosim.mobility.sumo.install import sumo_version
from cosim.mobility.sumo.preparation import load_config, network_of
from cosim.mobility.sumo.session import EpisodeStart
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.loading import without_folders
from cosim.scenario.settings import COUPLING_REASON
from cosim.support.errors import InputError
from cosim.support.files import check_replaceable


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
    check_replaceable(path, overwrite)

    scenario = complete(scenario)
    assert scenario.traffic
    config = load_config(scenario)
    network = network_of(config.network)
    anyone = Eligibility(pedestrians=scenario.traffic.with_pedestrians)
    starts = [episode_start(scenario, seed)._replace(eligible=anyone) for seed in seeds]
    header = TraceHeader(
        slot_s=scenario.slot_s,
        slots=scenario.slots,
        seeds=seeds,
        # SUMO's own FCD stamps each state with the start of the step that led to it.
        start_times_s=[start.begin_s + start.warmup_s - config.step_s for start in starts],
        source=config.path.name,
        scenario=without_folders(scenario.given),
        settings=without_folders(scenario.model_dump(mode="json")),
        sumo_version=sumo_version(),
        roads=network.roads,
        buildings=buildings_to_record(scenario),
        georeference=network.georeference,
    )
    with contextlib.closing(Bridge(config, scenario.traffic)) as bridge:
        write_trace(path, header, _parts(bridge, scenario, starts, progress))
    return path


def _parts(
    bridge: Bridge, scenario: Scenario, starts: list[EpisodeStart], progress: Progress | None
) -> Iterator[pl.DataFrame]:
    for episode, start in enumerate(starts):
        bridge.load(start)
        slot = 0
        while slot <= scenario.slots:
            frames, classes = bridge.call("record", slot == 0, scenario.slots + 1 - slot)
            ids = pl.Series(
                list(itertools.chain(*(frame.ids for frame in frames))), dtype=pl.String
            )
            positions_m = np.concatenate([frame.positions_m for frame in frames])
            slots = np.repeat(slot + np.arange(len(frames)), [len(frame.ids) for frame in frames])
            yield pl.DataFrame(
                {
                    "episode": np.full(len(ids), episode),
                    "time_s": (slots * scenario.slot_s).round(6),
                    "id": ids,
                    "vehicle_class": ids.replace_strict(classes, return_dtype=pl.String),
                    "x_m": positions_m[:, 0],
                    "y_m": positions_m[:, 1],
                }
            )
            slot += len(frames)
            if progress:
                progress((episode + slot / (scenario.slots + 1)) / len(starts))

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
from cosim.formats.network import read_roads
from cosim.formats.trace import TraceHeader, write_trace
from cosim.mobility.choices import complete
from cosim.mobility.sumo.bridge import Bridge, episode_start
from cosim.mobility.sumo.config import load_config
from cosim.mobility.sumo.install import sumo_version
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.loading import merge
from cosim.support.errors import InputError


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
    if scenario.traffic is None or scenario.traffic.trace:
        raise InputError("There is nothing to record: this scenario has no live SUMO traffic.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'traffic.parquet'}.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already. Choose another name, or pass --overwrite.")

    scenario = complete(scenario)
    assert scenario.traffic
    config = load_config(scenario)
    without_folder = {"traffic": {"config": config.path.name}}  # traces get passed on
    header = TraceHeader(
        slot_s=scenario.slot_s,
        slots=scenario.slots,
        seeds=seeds,
        scenario=merge(scenario.given, without_folder),
        settings=merge(scenario.model_dump(mode="json"), without_folder),
        sumo_version=sumo_version(),
        roads=read_roads(config.network),
    )
    with contextlib.closing(Bridge(config, scenario.traffic)) as bridge:
        write_trace(path, header, _parts(bridge, scenario, seeds, progress))
    return path


def _parts(
    bridge: Bridge, scenario: Scenario, seeds: list[int], progress: Progress | None
) -> Iterator[pl.DataFrame]:
    for episode, seed in enumerate(seeds):
        bridge.load(episode_start(scenario, seed))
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
                progress((episode + slot / (scenario.slots + 1)) / len(seeds))

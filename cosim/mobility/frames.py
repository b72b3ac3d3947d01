"""A trace in memory, indexed so that following a vehicle into the next slot is one look-up."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cosim.formats.trace import TraceHeader, collect, damaged, scan_rows
from cosim.scenario.settings import Traffic
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, kernel


class Frames(NamedTuple):
    """Frame f, one sample time of one episode, is the rows from starts[f] up to starts[f + 1]."""

    starts: Ints
    positions_m: Floats  # [row, 2]
    next_rows: NDArray[np.int32]  # the same vehicle in the next frame, or -1
    vehicles: NDArray[np.uint32]  # an index into the ids


def load_frames(traffic: Traffic, header: TraceHeader) -> tuple[Frames, list[str]]:
    """The rows of the vehicles that may be tracked, and their ids."""
    assert traffic.trace
    status = traffic.trace.stat()
    return _load(
        traffic.trace,
        (status.st_ino, status.st_mtime_ns, status.st_size),
        header.slot_s,
        header.slots + 1,
        len(header.seeds),
        traffic.tracked if isinstance(traffic.tracked, tuple) else None,
    )


@functools.lru_cache(maxsize=1)  # so that many single environments share one copy
def _load(
    path: Path,
    file_identity: object,
    slot_s: float,
    frames_per_episode: int,
    episodes: int,
    wanted_ids: tuple[str, ...] | None,
) -> tuple[Frames, list[str]]:
    rows = scan_rows(path)
    if wanted_ids:
        rows = rows.filter(pl.col("id").is_in(wanted_ids))
    ids = collect(path, rows.select(pl.col("id").unique().drop_nulls().sort()))["id"].to_list()
    if missing := sorted(set(wanted_ids or ()) - set(ids)):
        raise InputError(f"traffic.tracked: {path} has no vehicle with the id '{missing[0]}'.")

    slot = (pl.col("time_s") / slot_s).round().cast(pl.Int64)
    table = collect(
        path,
        rows.select(
            "x_m",
            "y_m",
            frame=pl.col("episode").cast(pl.Int64) * frames_per_episode + slot,
            vehicle=pl.col("id").cast(pl.Enum(ids)).to_physical().cast(pl.UInt32),
        ),
    )
    frame_count = episodes * frames_per_episode
    # Kernels do not check their indices, so everything that becomes one is checked here.
    if table.null_count().sum_horizontal().item():
        raise damaged(path, "it has empty cells")
    if not (table["frame"].is_sorted() and table["frame"].is_between(0, frame_count - 1).all()):
        raise damaged(path, "its rows are out of order")
    starts = np.searchsorted(table.drop_in_place("frame").to_numpy(), np.arange(frame_count + 1))
    vehicles = table.drop_in_place("vehicle").to_numpy(writable=True)
    positions_m = table.cast(pl.Float64).to_numpy(order="c", writable=True)
    frames = Frames(starts, positions_m, np.full(len(vehicles), -1, np.int32), vehicles)
    if not _link_rows(frames, np.full(len(ids), -1)):
        raise damaged(path, "a vehicle stands twice at one time")
    return frames, ids


@kernel
def _link_rows(frames: Frames, last_rows: Ints) -> bool:
    for frame in range(len(frames.starts) - 1):
        for row in range(frames.starts[frame], frames.starts[frame + 1]):
            last_row = last_rows[frames.vehicles[row]]
            if last_row >= frames.starts[frame]:
                return False
            if last_row >= frames.starts[max(frame - 1, 0)]:
                frames.next_rows[last_row] = row
            last_rows[frames.vehicles[row]] = row
    return True

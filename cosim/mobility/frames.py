"""A trace in memory, indexed so that following a vehicle into the next slot is one look-up."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cosim.formats.parquet import collect, damaged
from cosim.formats.trace import MAX_FRAMES, read_rows, scan_rows
from cosim.mobility.eligibility import Eligibility, eligibility
from cosim.mobility.trace_files import TraceFile
from cosim.scenario import Scenario
from cosim.support.errors import InputError, suggest
from cosim.support.files import file_version
from cosim.support.jit import Floats, Ints, kernel


class Frames(NamedTuple):
    """The rows of a trace, grouped into frames. A frame is one sample time of one episode.

    Frame f has rows `starts[f]:starts[f + 1]`.
    """

    starts: Ints
    positions_m: Floats  # [row, 2]
    next_rows: NDArray[np.int32]  # the same vehicle in the next frame, or -1
    vehicles: NDArray[np.uint32]  # an index into the ids


def load_frames(trace: TraceFile, scenario: Scenario) -> tuple[Frames, list[str]]:
    """Load the rows of the vehicles that may be tracked, and the ids that they index."""
    assert scenario.traffic
    header, eligible = trace.header, eligibility(scenario.traffic)
    shape = header.episodes, header.slots + 1
    return _load(trace.path, file_version(trace.path), header.slot_s, shape, eligible)


@functools.lru_cache(maxsize=2)  # so that environments share one copy
def _load(
    path: Path, version: object, slot_s: float, shape: tuple[int, int], eligible: Eligibility
) -> tuple[Frames, list[str]]:
    frame_count = shape[0] * shape[1]
    if frame_count > MAX_FRAMES + 1:
        raise InputError(f"{path}: more than the limit of {MAX_FRAMES:,} slots.")
    census = collect(path, scan_rows(path).group_by("id", "vehicle_class").len())
    if census.null_count().sum_horizontal().item():
        raise damaged(path, "it has empty cells")
    ids, is_wanted = _wanted(census, eligible)
    rows = int(census.filter(is_wanted)["len"].sum())
    counts = np.zeros(frame_count + 1, np.int64)
    next_rows = np.full(rows, -1, np.int32)
    frames = Frames(counts, np.empty((rows, 2)), next_rows, np.empty(rows, np.uint32))

    slot = (pl.col("time_s") / slot_s).round().cast(pl.Int64)
    frame = pl.col("episode").cast(pl.Int64) * shape[1] + slot
    vehicle = pl.col("id").cast(pl.Enum(ids)).to_physical()
    filled = last_frame = 0
    for everyone in read_rows(path):
        query = everyone.lazy().filter(is_wanted)
        block = collect(path, query.select("x_m", "y_m", frame=frame, vehicle=vehicle))
        # Kernels do not check their indices, so everything that becomes one is checked here.
        numbers = block["frame"].to_numpy()
        if (np.diff(numbers, prepend=last_frame, append=frame_count - 1) < 0).any():
            raise damaged(path, "its rows are out of order")
        np.add.at(counts, numbers + 1, 1)
        frames.positions_m[filled : filled + len(block)] = block.select("x_m", "y_m").to_numpy()
        frames.vehicles[filled : filled + len(block)] = block["vehicle"].to_numpy()
        filled, last_frame = filled + len(block), numbers.max(initial=last_frame)
    np.cumsum(counts, out=frames.starts)
    if not np.isfinite(frames.positions_m.sum()):
        raise damaged(path, "a position is not a number")
    if not _link_rows(frames, np.full(len(ids), -1)):
        raise damaged(path, "a vehicle stands twice at one time")
    return frames, ids


def _wanted(census: pl.DataFrame, eligible: Eligibility) -> tuple[list[str], pl.Expr]:
    ids, classes = (sorted(set(census[name])) for name in ("id", "vehicle_class"))
    filters = {"tracked": (eligible.ids, ids), "classes": (eligible.classes, classes)}
    for key, (wanted, known) in filters.items():
        if missing := sorted(set(wanted or ()) - set(known)):
            hint = suggest(missing[0], known[:20] if key == "tracked" else known)
            raise InputError(f"traffic.{key}: the trace has no '{missing[0]}'. {hint}")
    ids = list(filter(eligible.accepts_id, ids))
    is_wanted = pl.col("id").is_in(ids) & pl.col("vehicle_class").is_in(eligible.classes or classes)
    if census.filter(is_wanted).is_empty():
        raise InputError(
            "No vehicle of the trace may be tracked. Check traffic.id_pattern and "
            "traffic.classes; persons count only with traffic.pedestrians=true."
        )
    return ids, is_wanted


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

"""Import, export and summarise traces, and start a scenario from any file."""

import fnmatch
import os
import shutil
from pathlib import Path
from typing import Any

import polars as pl

from cosim.formats.exporting import write_episode
from cosim.formats.parquet import collect
from cosim.formats.readers import reader_of
from cosim.formats.trace import read_rows, scan_rows
from cosim.mobility.resolving import resolve
from cosim.mobility.trace_files import TraceFile, open_trace
from cosim.scenario import Overrides, load_scenario
from cosim.scenario.loading import with_changes
from cosim.scenario.nesting import flatten
from cosim.scenario.relevance import refuse, without_effect
from cosim.scenario.writing import scenario_text
from cosim.support.errors import InputError
from cosim.support.files import atomic_path, parts_of, write_text
from cosim.support.outputs import reserved_file

AnyPath = str | os.PathLike[str]

_READ = ("slot_s", "traffic.trace", "traffic.table.*", "traffic.max_gap_s", "traffic.max_speed_mps")
_SPEED_ROWS = 2_000_000
_WORTH_EDITING = ("mission", "physics", "traffic.tracked", "uav.destination_m", "uav.battery_j")


def _open(source: AnyPath, overrides: Overrides) -> TraceFile:
    scenario = load_scenario({}, overrides, trace=source)
    unread = [
        key for key in scenario.asked if not any(fnmatch.fnmatch(key, each) for each in _READ)
    ]
    refuse(without_effect(scenario, scenario.asked) | dict.fromkeys(unread, "nothing is flown"))
    trace = open_trace(scenario)
    if "slot_s" in scenario.given and scenario.slot_s != trace.header.slot_s:
        refuse({"slot_s": f"this trace was made with slot_s {trace.header.slot_s:g}"})
    return trace


def _open_checked(source: AnyPath, overrides: Overrides) -> TraceFile:
    trace = _open(source, overrides)
    for _ in read_rows(trace.path):  # to its checksum
        pass
    return trace


def import_trace(
    source: AnyPath, out: AnyPath, *, overrides: Overrides = None, overwrite: bool = False
) -> Path:
    """Turn a trace of any format into a trace file, resampled to `slot_s`."""
    with reserved_file(Path(out), overwrite, parts_of(Path(source))):
        trace = _open_checked(source, overrides)
        with atomic_path(Path(out)) as partial:
            shutil.copyfile(trace.path, partial)
    return Path(out)


def export_trace(
    source: AnyPath,
    out: AnyPath,
    *,
    episode: int = 0,
    form: str | None = None,
    overrides: Overrides = None,
    overwrite: bool = False,
) -> Path:
    """Write one episode as "fcd", "csv" or "ns2". By default the name of `out` tells which."""
    with reserved_file(Path(out), overwrite, parts_of(Path(source))):
        write_episode(*_open(source, overrides), episode, Path(out), form)
    return Path(out)


def trace_info(source: AnyPath, *, overrides: Overrides = None) -> dict[str, Any]:
    """Summarise a trace: how it was understood, and its duration, vehicles, speed and bounds."""
    path, header = _open_checked(source, overrides)
    rows, x_m, y_m = scan_rows(path), pl.col("x_m"), pl.col("y_m")
    corners = rows.select(x_m.min(), y_m.min(), x_max=x_m.max(), y_max=y_m.max())
    counts = collect(path, rows.group_by("episode", "time_s").len())["len"]
    classes = rows.select("episode", "id", "vehicle_class").unique().group_by("vehicle_class").len()
    by_class = dict(collect(path, classes.sort("vehicle_class")).iter_rows())
    return {
        "format": reader_of(Path(source)).name,
        "source": header.source,
        "understood": header.understood,
        "episodes": header.episodes,
        "seeds": header.seeds,
        "duration_s": round(header.slots * header.slot_s, 6),
        "slot_s": header.slot_s,
        "rows": counts.sum(),
        "vehicles": sum(by_class.values()),
        "most_at_once": counts.max(),
        "mean_at_once": round(counts.sum() / (header.episodes * (header.slots + 1)), 2),
        "typical_speed_mps": _typical_speed_mps(path, header.slot_s),
        "classes": by_class,
        "bounds_m": [value and round(value, 2) for value in collect(path, corners).row(0)],
        "projection": header.georeference and header.georeference.projection,
        "sumo_version": header.sumo_version,
    }


def _typical_speed_mps(path: Path, slot_s: float) -> float | None:
    """The median speed from one slot to the next, among the first rows."""
    steps = (pl.col(name).diff().over("episode", "id") for name in ("time_s", "x_m", "y_m"))
    moves = scan_rows(path).head(_SPEED_ROWS).select(steps).filter(pl.col("time_s") < 1.5 * slot_s)
    speeds_mps = (pl.col("x_m") ** 2 + pl.col("y_m") ** 2).sqrt() / slot_s
    speed_mps: float | None = collect(path, moves.select(speeds_mps.median().round(2))).item()
    return speed_mps


def new_scenario(folder: AnyPath, source: AnyPath, *, overrides: Overrides = None) -> Path:
    """Write what would be chosen for `source` into `folder`/scenario.yaml, to be edited."""
    path = Path(folder, "scenario.yaml")
    with reserved_file(path, overwrite=True):
        if path.exists():
            raise InputError(f"{path} exists already. Choose another folder.")
        stated = load_scenario(source, overrides)
        resolved = resolve(stated)
        values = flatten(resolved.as_json())
        also = {key: values[key] for key in _WORTH_EDITING if key in values}
        write_text(path, scenario_text(with_changes(stated, resolved.chosen), path.parent, also))
    return path

"""Converts a trace of any format into a trace file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from cosim.formats.columns import FOOT_M
from cosim.formats.geography import Georeference, is_in_degrees, local_georeference, project
from cosim.formats.readers import Kind, kind_of, reader_of
from cosim.formats.resampling import Resampled, resample
from cosim.formats.samples import SUMO_INVALID_M, Samples
from cosim.formats.table_options import TableOptions
from cosim.formats.trace import TraceHeader, write_trace
from cosim.formats.trace_tables import PREFIX, read_trace_tables
from cosim.support.errors import InputError
from cosim.support.files import fingerprint

_PART_ROWS = 250_000
_FARTHEST_M = 1e9


def convert_trace(
    source: Path,
    out: Path,
    slot_s: float,
    options: TableOptions,
    max_gap_s: float | None,
    max_speed_mps: float,
) -> None:
    """Import `source` as a trace file of one episode, in metres, sampled every `slot_s`.

    Positions are not interpolated across gaps above `max_gap_s` or moves above `max_speed_mps`.
    """
    samples = _read(source, options)
    georeference = _to_metres(samples, source)
    start_time_s = float(samples.times_s.min())
    if not np.isfinite(start_time_s + samples.times_s.max()):
        raise InputError(f"{source}: has a time that is too large.")
    samples.times_s -= start_time_s
    resampled = resample(samples, source, slot_s, max_gap_s, max_speed_mps)
    ids, classes = pl.Series(samples.ids), pl.Series(samples.classes)
    understood = samples.understood
    del samples
    if not len(resampled.vehicles):
        raise InputError(f"{source}: its samples are too far apart. Raise traffic.max_gap_s.")
    header = TraceHeader(
        slot_s=slot_s,
        slots=len(resampled.starts) - 2,
        start_times_s=[start_time_s],
        source=source.name,
        source_fingerprint=fingerprint(source),
        scenario={"slot_s": slot_s},
        georeference=georeference,
        understood=understood,
    )
    write_trace(out, header, _parts(resampled, ids, classes, slot_s))


def _read(path: Path, options: TableOptions) -> Samples:
    kind, reader = kind_of(path), reader_of(path)
    if kind in (Kind.TABLE, Kind.FOLDER):
        return read_trace_tables(path, options)
    if kind not in (Kind.FCD, Kind.MOVEMENTS):
        raise InputError(f"{path}: no trace to import. Its format is: {reader.name}.")
    samples: Samples = reader.read(path)
    if kind == Kind.FCD and options.units:
        scale, samples.units = (FOOT_M, "metres") if options.units == "feet" else (1, options.units)
        samples.x, samples.y = scale * samples.x, scale * samples.y
    samples.understood["positions"] = options.units or samples.units or "metres"
    return samples


def _to_metres(samples: Samples, path: Path) -> Georeference | None:
    x, y = samples.x, samples.y
    x[x == SUMO_INVALID_M] = y[y == SUMO_INVALID_M] = np.nan
    if np.isnan(x).all():
        raise InputError(f"{path}: holds no position.")
    georeference = None
    if is_in_degrees(x, y, samples.units, path, PREFIX):
        x[(x == 0) & (y == 0)] = np.nan  # a GPS without a fix
        located = np.flatnonzero(np.isfinite(x))[:: len(x) // 10_000 + 1]
        if not len(located):
            raise InputError(f"{path}: holds no position but (0, 0).")
        georeference = local_georeference(x[located], y[located])
        project(georeference, x, y)
        x[np.isinf(x)] = y[np.isinf(y)] = np.nan
    if max(np.nanmax(x), np.nanmax(y), -np.nanmin(x), -np.nanmin(y)) > _FARTHEST_M:
        raise InputError(f"{path}: has a position beyond {_FARTHEST_M:g} m.")
    return georeference


def _parts(
    resampled: Resampled, ids: pl.Series, classes: pl.Series, slot_s: float
) -> Iterator[pl.DataFrame]:
    for start in range(0, len(resampled.vehicles), _PART_ROWS):
        vehicles = resampled.vehicles[start : start + _PART_ROWS]
        rows = start + np.arange(len(vehicles))
        slots = np.searchsorted(resampled.starts, rows, side="right") - 1
        yield pl.DataFrame(
            {
                "episode": np.zeros(len(rows), np.uint32),
                "time_s": (slots * slot_s).round(6),
                "id": ids.gather(vehicles),
                "vehicle_class": classes.gather(vehicles),
                "x_m": resampled.positions_m[rows, 0],
                "y_m": resampled.positions_m[rows, 1],
            }
        )

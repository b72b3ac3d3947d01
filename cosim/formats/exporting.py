"""Writes one episode of a trace file as FCD XML, CSV or ns-2 movements."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from cosim.formats.fcd import write_fcd
from cosim.formats.fcd_tables import EXPORTED_COLUMNS
from cosim.formats.ns2 import write_ns2
from cosim.formats.opening import format_suffix
from cosim.formats.spreadsheets import as_text
from cosim.formats.trace import TraceHeader, read_rows
from cosim.support.errors import InputError
from cosim.support.files import atomic_path

_BY_SUFFIX = {".xml": "fcd", ".csv": "csv", ".ns2": "ns2", ".ns_movements": "ns2", ".tcl": "ns2"}


def write_episode(
    path: Path, header: TraceHeader, episode: int, out: Path, form: str | None
) -> None:
    """Export one episode of the trace at `path` to `out`.

    `form` is "fcd", "csv" or "ns2". If it is None, the suffix of `out` decides.
    """
    form = form or _BY_SUFFIX.get(format_suffix(out))
    if form not in _BY_SUFFIX.values():
        raise InputError(
            f"{out}: end its name with one of {', '.join(_BY_SUFFIX)}, "
            "or pass --format fcd, csv or ns2."
        )
    if not 0 <= episode < header.episodes:
        raise InputError(
            f"There is no episode {episode}: they are numbered 0 to {header.episodes - 1}."
        )
    blocks = (block.filter(episode=episode) for block in read_rows(path))
    parts = (block.select(EXPORTED_COLUMNS) for block in blocks if len(block))
    rows = (row for part in parts for row in part.iter_rows())
    opener: Any = gzip.open if out.suffix.lower() == ".gz" else open
    with atomic_path(out) as partial, opener(partial, "wt", encoding="utf-8", newline="") as file:
        if form == "fcd":
            write_fcd(file, rows, header.start_times_s[episode])
        elif form == "ns2":
            write_ns2(file, rows, header.slot_s)
        else:
            _write_csv(file, parts)


def _write_csv(file: TextIO, parts: Iterable[pl.DataFrame]) -> None:
    file.write(",".join(EXPORTED_COLUMNS) + "\n")
    for part in parts:
        file.write(part.with_columns(as_text(pl.col(pl.String))).write_csv(include_header=False))

"""The trace file: one Parquet table of positions, with a JSON header in its metadata."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field, ValidationError

from cosim.formats.buildings import Building
from cosim.formats.geography import Georeference
from cosim.formats.network import Roads
from cosim.formats.parquet import parquet_writer, read_metadata
from cosim.support.errors import InputError, check_format_version

FORMAT_VERSION = 1
METADATA_KEY = "cosim"
MAX_FRAMES = 100_000_000
COLUMNS = pl.Schema(
    {
        "episode": pl.UInt32(),
        "time_s": pl.Float64(),
        "id": pl.String(),
        "vehicle_class": pl.String(),
        "x_m": pl.Float64(),
        "y_m": pl.Float64(),
    }
)


class TraceHeader(BaseModel):
    """A recorded trace has one episode for each seed. An imported one has no seeds, and is one."""

    version: int = FORMAT_VERSION
    slot_s: float = Field(gt=0)
    slots: int = Field(ge=1, le=MAX_FRAMES)  # an episode has one more sample, at time 0
    seeds: list[int] = []
    start_times_s: list[float] = Field(min_length=1)  # each episode's time 0 on its source's clock
    source: str  # the name of the file that it came from
    scenario: dict[str, Any]  # as stated, so that another mission can bring its own defaults
    settings: dict[str, Any] = {}  # with every default filled in
    sumo_version: str | None = None
    roads: Roads = []
    buildings: list[Building] = []
    georeference: Georeference | None = None

    @property
    def episodes(self) -> int:
        return len(self.seeds) or 1


def write_trace(path: Path, header: TraceHeader, parts: Iterable[pl.DataFrame]) -> None:
    """`parts` come in order of episode and time."""
    with parquet_writer(path, {METADATA_KEY: header.model_dump_json()}) as append:
        for part in parts:
            append(part.select(COLUMNS.names()).cast(COLUMNS))


def has_header(path: Path) -> bool:
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    return is_parquet and METADATA_KEY in read_metadata(path)


def read_header(path: Path) -> TraceHeader:
    try:
        header = json.loads(read_metadata(path)[METADATA_KEY])
        check_format_version(path, "trace", header["version"], FORMAT_VERSION)
        return TraceHeader.model_validate(header)
    except (KeyError, TypeError, json.JSONDecodeError, ValidationError):
        raise InputError(f"{path}: its trace header is damaged. Make the file again.") from None


def scan_rows(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False)

"""The trace file: one Parquet table of positions, with a JSON header in its metadata."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field, ValidationError

from cosim.formats.buildings import Building
from cosim.formats.geography import Georeference
from cosim.formats.network import Roads
from cosim.formats.parquet import collect, damaged, parquet_writer, read_metadata
from cosim.support.errors import InputError, check_format_version

FORMAT_VERSION = 2
METADATA_KEY = "cosim"
_CHECKSUM_KEY = "cosim.crc32"
_BLOCK_ROWS = 500_000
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
    """What a trace file stores beside its positions: timing, source, settings and map.

    A recorded trace has one episode for each seed. An imported trace has one episode and no seeds.
    """

    version: int = FORMAT_VERSION
    slot_s: float = Field(gt=0)
    slots: int = Field(ge=1, le=MAX_FRAMES)  # an episode has one more sample, at time 0
    slots_per_step: int = Field(default=1, ge=1)  # of the SUMO that it was recorded from
    seeds: list[int] = []
    start_times_s: list[float] = Field(min_length=1)  # each episode's time 0 on its source's clock
    source: str  # the name of the file that it came from
    source_fingerprint: str | None = None  # of that file's content, if it was imported
    scenario: dict[str, Any]  # as stated, so that another mission can bring its own defaults
    settings: dict[str, Any] = {}  # with every default filled in
    sumo_version: str | None = None
    roads: Roads = []
    buildings: list[Building] = []
    georeference: Georeference | None = None
    understood: dict[str, str] = {}  # how an imported file was read, in words

    @property
    def episodes(self) -> int:
        """The number of episodes: one for each seed, or 1 for an imported trace."""
        return len(self.seeds) or 1


class Checksum:
    """A CRC-32 of a trace's header and each column, since Parquet itself has none.

    It does not depend on how the rows are split into parts.
    """

    def __init__(self, header_text: str) -> None:
        self._crcs = dict.fromkeys(COLUMNS, zlib.crc32(header_text.encode()))

    def add(self, rows: pl.DataFrame) -> None:
        """Update each column's CRC with the next rows."""
        for name, crc in self._crcs.items():
            if (column := rows[name]).dtype == pl.String:
                content = column.str.join("").item().encode()
            else:
                content = column.to_numpy().tobytes()
            self._crcs[name] = zlib.crc32(content, crc)

    def __str__(self) -> str:
        return ",".join(map(str, self._crcs.values()))


def write_trace(path: Path, header: TraceHeader, parts: Iterable[pl.DataFrame]) -> None:
    """Write a trace file with a checksum. `parts` must be in order of episode and time."""
    metadata = {METADATA_KEY: header.model_dump_json()}
    checksum = Checksum(metadata[METADATA_KEY])
    with parquet_writer(path, metadata) as append:
        for part in parts:
            rows = part.select(COLUMNS.names()).cast(COLUMNS)
            checksum.add(rows)
            append(rows)
        metadata[_CHECKSUM_KEY] = str(checksum)


def read_rows(path: Path) -> Iterator[pl.DataFrame]:
    """Yield all rows in blocks. A damaged file raises InputError, at the latest at the end."""
    metadata = read_metadata(path)
    checksum = Checksum(metadata[METADATA_KEY])
    rows = scan_rows(path)
    for start in range(0, collect(path, rows.select(pl.len())).item(), _BLOCK_ROWS):
        block = collect(path, rows.slice(start, _BLOCK_ROWS).select(COLUMNS.names()).cast(COLUMNS))
        if block.null_count().sum_horizontal().item():
            raise damaged(path, "it has empty cells")
        checksum.add(block)
        yield block
    if metadata.get(_CHECKSUM_KEY) not in (None, str(checksum)):
        raise damaged(path, "its checksum is wrong")


def has_header(path: Path) -> bool:
    """Whether a Parquet file has a cosim trace header in its metadata."""
    return METADATA_KEY in read_metadata(path)


def read_header(path: Path) -> TraceHeader:
    """Read and validate a trace's header. Raise InputError if damaged or of an unknown version."""
    try:
        header = json.loads(read_metadata(path)[METADATA_KEY])
        check_format_version(path, "trace", header["version"], FORMAT_VERSION)
        return TraceHeader.model_validate(header)
    except KeyError, TypeError, json.JSONDecodeError, ValidationError:
        raise InputError(f"{path}: its trace header is damaged. Make the file again.") from None


def scan_rows(path: Path) -> pl.LazyFrame:
    """Return a lazy query over a trace's rows, without verifying the checksum."""
    return pl.scan_parquet(path, glob=False)

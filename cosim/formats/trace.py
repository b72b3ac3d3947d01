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

FORMAT_VERSION = 1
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
    """A recorded trace has one episode for each seed. An imported one has no seeds, and is one."""

    version: int = FORMAT_VERSION
    slot_s: float = Field(gt=0)
    slots: int = Field(ge=1, le=MAX_FRAMES)  # an episode has one more sample, at time 0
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

    @property
    def episodes(self) -> int:
        return len(self.seeds) or 1


class Checksum:
    """Of a header and its rows, however they are cut into parts. Parquet itself has none."""

    def __init__(self, header_text: str) -> None:
        self._crcs = dict.fromkeys(COLUMNS, zlib.crc32(header_text.encode()))

    def add(self, rows: pl.DataFrame) -> None:
        for name, crc in self._crcs.items():
            column = rows[name]
            is_text = column.dtype == pl.String
            content = (
                column.str.join("").item().encode() if is_text else column.to_numpy().tobytes()
            )
            self._crcs[name] = zlib.crc32(content, crc)

    def __str__(self) -> str:
        return ",".join(map(str, self._crcs.values()))


def write_trace(path: Path, header: TraceHeader, parts: Iterable[pl.DataFrame]) -> None:
    """`parts` come in order of episode and time."""
    metadata = {METADATA_KEY: header.model_dump_json()}
    checksum = Checksum(metadata[METADATA_KEY])
    with parquet_writer(path, metadata) as append:
        for part in parts:
            rows = part.select(COLUMNS.names()).cast(COLUMNS)
            checksum.add(rows)
            append(rows)
        metadata[_CHECKSUM_KEY] = str(checksum)


def read_rows(path: Path) -> Iterator[pl.DataFrame]:
    """All rows, block by block. A damaged file raises by the end at the latest."""
    metadata = read_metadata(path)
    checksum = Checksum(metadata[METADATA_KEY])
    for start in range(0, collect(path, scan_rows(path).select(pl.len())).item(), _BLOCK_ROWS):
        block = collect(
            path, scan_rows(path).slice(start, _BLOCK_ROWS).select(COLUMNS.names()).cast(COLUMNS)
        )
        if block.null_count().sum_horizontal().item():
            raise damaged(path, "it has empty cells")
        checksum.add(block)
        yield block
    if metadata.get(_CHECKSUM_KEY) not in (None, str(checksum)):
        raise damaged(path, "its checksum is wrong")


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

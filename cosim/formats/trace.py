"""The trace file: one Parquet table of positions, with a JSON header in its metadata."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field, ValidationError

from cosim.formats.network import Roads
from cosim.support.errors import InputError
from cosim.support.files import ScratchFolder, atomic_path

FORMAT_VERSION = 1
METADATA_KEY = "cosim"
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
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


class TraceHeader(BaseModel):
    version: int = FORMAT_VERSION
    slot_s: float = Field(gt=0)
    slots: int = Field(ge=1)  # an episode has one more sample than this, at time 0
    seeds: list[int] = Field(min_length=1)
    scenario: dict[str, Any]  # as stated, so that another mission can bring its own defaults
    settings: dict[str, Any]  # with every default filled in
    sumo_version: str
    roads: Roads


def write_trace(path: Path, header: TraceHeader, parts: Iterable[pl.DataFrame]) -> None:
    """Write rows in order of episode and time. Only one part is in memory at once."""
    scratch = ScratchFolder()
    try:
        with atomic_path(path) as partial:
            partial.touch()  # an unwritable place should fail before the work, not after
            files = []
            for index, part in enumerate(parts):
                files.append(scratch.path / f"{index}.parquet")
                part.select(COLUMNS.names()).cast(COLUMNS).write_parquet(
                    files[-1], compression="lz4"
                )
            metadata = {METADATA_KEY: header.model_dump_json()}
            with partial.open("wb") as file:
                pl.scan_parquet(files, glob=False).sink_parquet(file, metadata=metadata)
    finally:
        scratch.remove()


def read_header(path: Path) -> TraceHeader:
    if not path.is_file():
        raise InputError(f"{path}: no such trace file.")
    try:
        with path.open("rb") as file:
            header = json.loads(pl.read_parquet_metadata(file)[METADATA_KEY])
        if header["version"] != FORMAT_VERSION:
            raise InputError(
                f"{path}: this release reads trace format {FORMAT_VERSION}, "
                f"not {header['version']}. Upgrade sumo-uav-cosim."
            )
        return TraceHeader.model_validate(header)
    except _UNREADABLE as error:
        raise damaged(path, error) from None
    except (KeyError, TypeError, json.JSONDecodeError, ValidationError):
        raise InputError(f"{path}: has no trace header. Make it with `cosim record`.") from None


def scan_rows(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False)


def collect(path: Path, query: pl.LazyFrame) -> pl.DataFrame:
    """Run a query on `scan_rows(path)`, blaming the file if that fails."""
    try:
        return query.collect(engine="streaming")
    except _UNREADABLE as error:
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> InputError:
    first_line = str(cause).partition("\n")[0]
    return InputError(f"{path}: not a whole trace file ({first_line}). Copy or record it again.")

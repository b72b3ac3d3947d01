"""Parquet files that are written part by part, and read with clear errors."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from cosim.support.errors import InputError
from cosim.support.files import atomic_path
from cosim.support.scratch import ScratchFolder

_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


@contextlib.contextmanager
def parquet_writer(
    path: Path, metadata: dict[str, str] | None = None
) -> Iterator[Callable[[pl.DataFrame], None]]:
    """Yields a function that appends rows. The file appears whole at the end, or not at all.

    `metadata` may change until then.
    """
    with ScratchFolder() as scratch, atomic_path(path) as partial:
        partial.touch()  # an unwritable folder should fail before the work, not after
        partial.unlink()  # and a killed process should leave nothing in it
        parts: list[Path] = []

        def append(rows: pl.DataFrame) -> None:
            parts.append(scratch / f"{len(parts)}.parquet")
            with _writing(path, f", in the temporary folder {scratch.parent}"):
                rows.write_parquet(parts[-1], compression="lz4", statistics=False)

        yield append
        with partial.open("wb") as file, _writing(path):
            pl.scan_parquet(parts, glob=False).sink_parquet(file, metadata=metadata)


@contextlib.contextmanager
def _writing(place: Path, where: str = "") -> Iterator[None]:
    """Turn Polars' various write errors, such as a full disk, into an OSError with the path."""
    try:
        yield
    except (OSError, *_FAILURES) as error:
        raise OSError(None, str(error).rpartition(": ")[2] + where, str(place)) from None


def read_metadata(path: Path) -> dict[str, str]:
    """Return a Parquet file's key-value metadata. Raise InputError if it is missing or damaged."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        with path.open("rb") as file:
            return pl.read_parquet_metadata(file)
    except _FAILURES as error:
        raise damaged(path, error) from None


def collect(path: Path, query: pl.LazyFrame) -> pl.DataFrame:
    """Run a query on the file at `path`. If it fails, report the file as damaged."""
    try:
        return query.collect(engine="streaming")
    except _FAILURES as error:
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> InputError:
    """Build the InputError that reports a damaged file, with the first line of the cause."""
    first_line = str(cause).partition("\n")[0]
    return InputError(f"{path}: damaged or cut short ({first_line}). Copy or make it again.")

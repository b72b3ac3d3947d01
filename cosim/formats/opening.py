"""Opens input files, gzipped or not, and enforces a size limit."""

import contextlib
import gzip
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

from cosim.support.errors import InputError

MAX_FILE_BYTES = 50 * 10**9


def format_suffix(path: Path) -> str:
    """Return the lower-case suffix, ignoring .gz: "a.XML.gz" gives ".xml"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextlib.contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    """Open a file as bytes, unpacking .gz. Raise InputError if missing, too large or damaged."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**9} GB.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: a damaged or incomplete gzip file ({error}).") from None


def read_head(path: Path, size_bytes: int = 64_000) -> bytes:
    """Return up to the first `size_bytes` of a file, after unpacking .gz."""
    with open_bytes(path) as file:
        return file.read(size_bytes)

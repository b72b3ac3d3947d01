"""Opens input files as bytes or text, packed or not, and enforces the limits of size."""

import bz2
import contextlib
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from cosim.support.errors import InputError

MAX_FILE_BYTES = 50 * 10**9
MAX_SWELLING = 300  # real traces and maps unpack to 5 to 50 times their size
_ALWAYS_UNPACKED_BYTES = 20 * 10**6
_UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# A table has too few letters to tell further code pages from Windows-1252.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_TELLING_BYTES = 4_000_000


def plain_name(path: Path) -> Path:
    """Return the path without a suffix of packing: "a.xml.gz" gives "a.xml"."""
    return path.with_suffix("") if path.suffix.lower() in _UNPACKERS else path


def format_suffix(path: Path) -> str:
    """Return the lower-case suffix, ignoring that of packing: "a.XML.gz" gives ".xml"."""
    return plain_name(path).suffix.lower()


def check_size(path: Path, size_bytes: int, most_bytes: int = MAX_FILE_BYTES) -> None:
    """Raise an InputError if a file that holds `size_bytes` is too large, or swells too much."""
    if size_bytes > most_bytes:
        raise InputError(f"{path}: larger than the limit of {most_bytes / 1e9:g} GB.")
    if size_bytes > max(MAX_SWELLING * path.stat().st_size, _ALWAYS_UNPACKED_BYTES):
        raise InputError(
            f"{path}: unpacks to more than the limit of {MAX_SWELLING} times its size."
        )


class _Unpacked(io.RawIOBase):
    """The content of a packed file, checked against the limits as it is read."""

    def __init__(self, path: Path, unpacker: Callable[[Path], Any], most_bytes: int) -> None:
        self._path, self._file, self._most_bytes = path, unpacker(path), most_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._file.readinto(buffer)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{self._path}: a damaged or incomplete archive ({error}).") from None
        check_size(self._path, self._file.tell(), self._most_bytes)
        return count

    def close(self) -> None:
        self._file.close()


def open_bytes(path: Path, most_bytes: int = MAX_FILE_BYTES) -> BinaryIO:
    """Open a file as bytes, unpacking .gz, .bz2 and .xz.

    Raises an InputError if it is missing, too large, damaged or only a Git LFS pointer.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    check_size(path, path.stat().st_size, most_bytes)
    with path.open("rb") as file:
        if b"version https://git-lfs" in file.read(30):
            raise InputError(
                f"{path}: only a Git LFS pointer to the real file. Fetch that with: git lfs pull"
            )
    unpacker = _UNPACKERS.get(path.suffix.lower())
    return io.BufferedReader(_Unpacked(path, unpacker, most_bytes)) if unpacker else path.open("rb")


def read_head(path: Path, size_bytes: int = 64_000) -> bytes:
    """Return up to the first `size_bytes` of a file, after unpacking."""
    with open_bytes(path) as file:
        return file.read(size_bytes)


def encoding_of(content: bytes, path: Path) -> str:
    """Return the encoding of a text: UTF-8, UTF-16 or Windows-1252."""
    import chardet

    found = chardet.detect(content, max_bytes=_TELLING_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(f"{path}: not text, and of no other kind that cosim reads.")
    return found["encoding"]


@contextlib.contextmanager
def open_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> Iterator[TextIO]:
    """Open a file as text, with any kind of line end read as a newline."""
    encoding = encoding_of(read_head(path, _TELLING_BYTES), path)
    with io.TextIOWrapper(open_bytes(path, most_bytes), encoding, "replace") as file:
        yield file

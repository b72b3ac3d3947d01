"""Writing files whole or not at all, and telling when one has changed."""

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from cosim.support.errors import InputError

Result = TypeVar("Result")


@contextlib.contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a place to write; it replaces `path` only once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.urandom(4).hex()}-{path.name}")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if str(partial) in (str(error.filename or partial), str(error.filename2)):
            error.filename2 = None  # name the file that the user knows
            error.filename, error.strerror = str(path), error.strerror or str(error)
        raise
    finally:
        partial.unlink(missing_ok=True)


def holds_files(folder: Path) -> bool:
    """Hidden ones, such as a lock or what a killed writer left, do not count."""
    return folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())


def remove_partial_files(folder: Path, name: str = "") -> None:
    """What a killed writer left. Call it only where nobody else can be writing."""
    for partial in folder.glob(f".partial-*{name}"):
        partial.unlink()


def to_json(value: object, indent: int | None = None) -> str:
    """JSON has no NaN, so those become null."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), indent=indent)


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, to_json(value, indent=2) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def file_version(path: Path) -> tuple[int, ...]:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def per_file_version(read: Callable[..., Result]) -> Callable[..., Result]:
    """Remember what was read from a file until the file changes."""
    remembered = functools.lru_cache(maxsize=32)(lambda _, *arguments: read(*arguments))
    return lambda path, *options: remembered(file_version(path), path, *options)


@per_file_version
def _content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values, in which a path stands for its file's content."""
    text = json.dumps(parts, sort_keys=True, default=_content_hash)
    return hashlib.sha256(text.encode()).hexdigest()[:24]

"""Atomic writes, the cache folder and scratch folders."""

import contextlib
import functools
import hashlib
import importlib.metadata
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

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
    finally:
        partial.unlink(missing_ok=True)


def check_replaceable(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already. Choose another name, or pass --overwrite.")


def remove_partial_files(folder: Path) -> None:
    """What a killed writer left. Call it only where nobody else can be writing."""
    for partial in folder.glob(".partial-*"):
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


def finalize_here(owner: object, clean_up: Callable[[], object]) -> Callable[[], object]:
    """Like `weakref.finalize`, but a forked copy of `owner` leaves the original's things alone."""
    pid = os.getpid()
    return weakref.finalize(owner, lambda: os.getpid() == pid and clean_up())


class ScratchFolder:
    """A private folder. It goes with its `with` block, with `remove()`, or with this object."""

    def __init__(self, parent: str | None = None) -> None:
        self.path = path = Path(tempfile.mkdtemp(prefix="cosim-", dir=parent)).resolve()
        self.remove = finalize_here(self, lambda: shutil.rmtree(path, ignore_errors=True))

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.remove()


_stand_in_cache = functools.cache(ScratchFolder)


@functools.cache
def release() -> str:
    return importlib.metadata.version("sumo-uav-cosim")


def wanted_cache_folder() -> Path:
    folder = os.environ.get("COSIM_CACHE") or platformdirs.user_cache_dir("sumo-uav-cosim")
    return Path(folder).absolute() / release()  # another release may compute things otherwise


def cache_folder() -> Path:
    """The wanted folder, or a scratch folder if that cannot be written."""
    folder = wanted_cache_folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() and os.access(folder, os.W_OK) else _stand_in_cache().path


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


def cached_file(kind: str, key: str, suffix: str, write: Callable[[Path], None]) -> Path:
    """The file that `write` makes, kept on disk. One whose content has changed is made again."""
    path = cache_folder() / kind / f"{key}{suffix}"
    seal = path.with_name(f"{key}.hash")
    if not (path.is_file() and seal.is_file() and seal.read_bytes() == fingerprint(path).encode()):
        with atomic_path(path) as partial:
            write(partial)
        seal.write_bytes(fingerprint(path).encode())
    return path


def cached_json(kind: str, key: str, compute: Callable[[], Any]) -> Any:
    """The result of `compute()`, kept on disk. A damaged entry is computed again."""
    path = cache_folder() / kind / f"{key}.json"
    with contextlib.suppress(OSError, ValueError):
        return read_json(path)
    text = json.dumps(compute())
    with contextlib.suppress(OSError):
        write_text(path, text)
    return json.loads(text)

"""Atomic writes, the cache folder and scratch folders."""

import contextlib
import functools
import hashlib
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import platformdirs


@contextlib.contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a place to write; it replaces `path` only once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(4).hex()}.{path.name}")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def finalize_here(owner: object, clean_up: Callable[[], object]) -> Callable[[], object]:
    """Like `weakref.finalize`, but a forked copy of `owner` leaves the original's things alone."""
    pid = os.getpid()
    return weakref.finalize(owner, lambda: os.getpid() == pid and clean_up())


class ScratchFolder:
    """A private folder that goes with `remove()`, with this object, or at exit."""

    def __init__(self) -> None:
        self.path = path = Path(tempfile.mkdtemp(prefix="cosim-")).resolve()
        self.remove = finalize_here(self, lambda: shutil.rmtree(path, ignore_errors=True))


_stand_in_cache = functools.cache(ScratchFolder)


def wanted_cache_folder() -> Path:
    folder = os.environ.get("COSIM_CACHE") or platformdirs.user_cache_dir("sumo-uav-cosim")
    return Path(folder).absolute()


def cache_folder() -> Path:
    """The wanted folder, or a scratch folder if that cannot be written."""
    folder = wanted_cache_folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() and os.access(folder, os.W_OK) else _stand_in_cache().path


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values, in which a path stands for its file's content."""

    def content(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    text = json.dumps(parts, sort_keys=True, default=content)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def cached_json(kind: str, key: str, compute: Callable[[], Any]) -> Any:
    """The result of `compute()`, kept on disk. A damaged entry is computed again."""
    path = cache_folder() / kind / f"{key}.json"
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    text = json.dumps(compute())
    with contextlib.suppress(OSError), atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")
    return json.loads(text)

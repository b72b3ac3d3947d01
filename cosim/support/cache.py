"""What is slow to make, kept on disk under a hash of what it is made from.

Each entry is checked against a hash of its own content, so a damaged one is simply made again.
"""

import contextlib
import functools
import hashlib
import importlib.metadata
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from cosim.support.files import atomic_path, fingerprint, remove_partial_files
from cosim.support.scratch import ScratchFolder

_SEAL_BYTES = hashlib.sha256().digest_size
_stand_in_cache = functools.cache(ScratchFolder)


@functools.cache
def release() -> str:
    """Return the installed version of sumo-uav-cosim."""
    return importlib.metadata.version("sumo-uav-cosim")


def wanted_cache_folder() -> Path:
    """Return this release's folder in COSIM_CACHE, or else in the user's cache directory."""
    folder = os.environ.get("COSIM_CACHE") or platformdirs.user_cache_dir("sumo-uav-cosim")
    return Path(folder).absolute() / release()  # another release may compute things otherwise


def cache_folder() -> Path:
    """The wanted folder, or a scratch folder if that cannot be written."""
    folder = wanted_cache_folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() and os.access(folder, os.W_OK) else _stand_in_cache().path


def recall(path: Path) -> bytes | None:
    """What `remember` stored there, if it is whole."""
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[_SEAL_BYTES:]).digest() == stored[:_SEAL_BYTES]:
            return stored[_SEAL_BYTES:]
    return None


def remember(path: Path, content: bytes) -> None:
    """Store bytes with a checksum, for `recall`. A failure, such as a full disk, is ignored."""
    with contextlib.suppress(OSError), atomic_path(path) as partial:
        partial.write_bytes(hashlib.sha256(content).digest() + content)


def cached_json(kind: str, key: str, compute: Callable[[], Any]) -> Any:
    """Return the JSON value cached under `kind` and `key`, computing and storing it if missing."""
    path = cache_folder() / kind / key
    if (content := recall(path)) is None:
        content = json.dumps(compute()).encode()
        remember(path, content)
    return json.loads(content)


def cached_file(kind: str, key: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """The file that `write` makes. Of several processes that want it, one makes it for all."""
    path = cache_folder() / kind / f"{key}{suffix}"
    seal = path.with_name(f"{key}.hash")

    def is_whole() -> bool:
        return path.is_file() and recall(seal) == fingerprint(path).encode()

    if not is_whole():
        import filelock  # slow to import

        with filelock.FileLock(path.with_name(f"{key}.lock")):
            if not is_whole():
                remove_partial_files(path.parent, path.name)
                with atomic_path(path) as partial:
                    write(partial)
                remember(seal, fingerprint(path).encode())
    return path

"""Writing files whole or not at all, and telling when one has changed."""

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from cosim.support.errors import InputError


@contextlib.contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` once it is whole and on disk."""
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
    """Return whether a folder has any entries, not counting hidden ones such as a lock."""
    return folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())


def remove_partial_files(folder: Path, name: str = "") -> None:
    """Delete the temporary files of a killed writer. Nobody else may be writing there."""
    for partial in folder.glob(f".partial-*{name}"):
        partial.unlink()


def to_json(value: object, indent: int | None = None) -> str:
    """Return a value as JSON text, with null for NaN and infinity."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), indent=indent)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text with Unix line endings. The file is written whole or not at all."""
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    """Write a value as indented JSON. The file is written whole or not at all."""
    write_text(path, to_json(value, indent=2) + "\n")


def read_json(path: Path) -> Any:
    """Return the value that a JSON file holds."""
    return json.loads(path.read_bytes())


def parts_of(path: Path) -> list[Path]:
    """Return the files that make up an input: those below a folder, a Shapefile's, or itself."""
    if path.is_dir():
        below = (each for each in sorted(path.rglob("*")) if each.is_file())
        return [each for each in below if "/." not in "/" + each.relative_to(path).as_posix()]
    if path.suffix.lower() == ".shp":
        beside = (
            path.with_suffix(case(end)) for end in (".dbf", ".prj") for case in (str, str.upper)
        )
        return [path, *filter(Path.is_file, beside)]
    return [path]


def file_version(path: Path) -> tuple[int, ...]:
    """Return the inode, size and times of an input's files, which change when those do."""
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: no such file.")
    statuses = map(Path.stat, parts_of(path))
    return tuple(n for s in statuses for n in (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns))


def per_file_version[Result](read: Callable[..., Result]) -> Callable[..., Result]:
    """Remember what was read from a file until the file changes."""
    remembered = functools.lru_cache(maxsize=32)(lambda _, *arguments: read(*arguments))
    return lambda path, *options: remembered(file_version(path), path, *options)


@per_file_version
def _content_hash(path: Path) -> str:
    if path.is_dir():  # where a file's name may be a vehicle's id
        return fingerprint({each.relative_to(path).as_posix(): each for each in parts_of(path)})
    return "".join(map(_file_hash, parts_of(path)))


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values, in which a path stands for its file's content."""
    text = json.dumps(parts, sort_keys=True, default=_content_hash)
    return hashlib.sha256(text.encode()).hexdigest()[:24]

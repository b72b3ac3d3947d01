"""Reserves a command's output, so that it replaces neither an input nor another command's work."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from cosim.support.errors import InputError

_LOCK = ".lock"


@contextlib.contextmanager
def reserved_file(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Lock an output file while it is being made. Refuse a path that must not be replaced."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    check_spares_inputs([path], inputs)
    if path.suffix == ".py" and path.exists():  # it may be the module of a model in use
        raise InputError(f"{path} is Python code. Choose another name.")
    with _reserved(path, path.with_name(f".{path.name}{_LOCK}")):
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists already. Choose another name, or pass --overwrite.")
        yield


@contextlib.contextmanager
def reserved_folder(folder: Path) -> Iterator[None]:
    """Lock an output folder while it is being filled. A new one that stays empty is removed."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder.")
    with _reserved(folder, folder / _LOCK):
        yield


def check_spares_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise an `InputError` if an output is the same file as one of the inputs."""
    existing = [path for path in outputs if path.exists()]
    for source in filter(Path.exists, inputs) if existing else ():
        for path in filter(source.samefile, existing):
            raise InputError(f"{path} is a file to be read. Choose another name.")


@contextlib.contextmanager
def _reserved(output: Path, lock_path: Path) -> Iterator[None]:
    import filelock  # slow to import

    new_folders = [folder for folder in lock_path.parents if not folder.exists()]
    try:
        lock = filelock.FileLock(lock_path, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"Another process is writing to {output}.") from None
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows removes it on release instead
                lock_path.unlink()
            lock.release()
    except OSError as error:
        _name_the_output(error, output, lock_path.parent)
        raise
    finally:
        with contextlib.suppress(OSError):
            for folder in new_folders:
                folder.rmdir()


def _name_the_output(error: OSError, output: Path, folder: Path) -> None:
    """The user knows the output, and none of the hidden files through which it is made."""
    for name in filter(None, (error.filename2, error.filename)):
        path, root = Path(str(name)).resolve(), folder.resolve()
        if path.is_relative_to(root) and str(path.relative_to(root)).startswith(
            (".staged-", ".partial-")
        ):
            error.filename, error.filename2 = str(output), None
        elif path.name.endswith(_LOCK) and path.parent == root:
            error.filename = str(output)

"""Private folders that do not pile up, even when their process is killed."""

import contextlib
import functools
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

_STAGED = ".staged-"
_LOCK = ".lock"
_MARK = ".cosim-scratch"  # made only once the lock is held


def finalize_here(owner: object, clean_up: Callable[[], object]) -> Callable[[], object]:
    """Like `weakref.finalize`, but a forked copy of `owner` leaves the original's things alone."""
    pid = os.getpid()
    return weakref.finalize(owner, lambda: os.getpid() == pid and clean_up())


class ScratchFolder:
    """A temporary folder, removed after its `with` block, by `remove()`, or with this object."""

    def __init__(self, parent: str | None = None, prefix: str = "cosim-") -> None:
        import filelock  # slow to import

        _remove_abandoned(parent or tempfile.gettempdir(), prefix)
        self.path = path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
        lock = filelock.FileLock(path / _LOCK, thread_local=False)

        def remove() -> None:
            lock.release()
            shutil.rmtree(path, ignore_errors=True)

        self.remove = finalize_here(self, remove)
        lock.acquire()
        (path / _MARK).touch()

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, OSError) and Path(str(error.filename)).is_relative_to(self.path):
            error.filename = str(self.path.parent)  # which the user knows, and which is still there
        self.remove()


@contextlib.contextmanager
def staged_folder(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder, whose files move into `folder` once all are written."""
    with ScratchFolder(str(folder), _STAGED) as staging:
        yield staging
        for path in list(staging.glob("[!.]*")):
            path.replace(folder / path.name)


@functools.cache
def _remove_abandoned(parent: str, prefix: str) -> None:
    """The system lifts the lock of a process that has ended, however it ended."""
    import filelock

    for folder in Path(parent).glob(f"{prefix}*"):
        with contextlib.suppress(OSError):  # it is in use, or somebody else's
            if (folder / _MARK).is_file() and not folder.is_symlink():
                filelock.FileLock(folder / _LOCK, blocking=False).acquire().lock.release()
                shutil.rmtree(folder)

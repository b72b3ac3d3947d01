"""Child processes that end with this process, however it ends."""

import contextlib
import os
import signal
import subprocess
import sys
import weakref
from typing import Any

# The guardian's pipe closes when we end, even by SIGKILL. A busy or waiting child would not notice.
# Windows has no process groups, so there the guardian is told whom to kill.
_GUARDIAN = "import os, sys; os.kill(int(sys.stdin.read() or 0), 9)"

_running: weakref.WeakSet[GuardedProcess] = weakref.WeakSet()


class GuardedProcess(subprocess.Popen[Any]):
    """A `Popen` in the process group of a guardian, which kills that group when we end.

    The guardian starts first, so that the child is never without one. Ctrl-C does not reach the
    group: it reaches us, and we call `stop`.
    """

    def __init__(self, command: list[str], **options: Any) -> None:
        has_groups = os.name == "posix"
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARDIAN],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            process_group=0 if has_groups else None,
        )
        assert self._guardian.stdin
        self._lifeline = self._guardian.stdin
        _running.add(self)
        try:
            group = self._guardian.pid if has_groups else None
            super().__init__(command, process_group=group, **options)
        except BaseException:
            self._kill_group()
            raise
        if not has_groups:
            self._lifeline.write(str(self.pid).encode())

    def stop(self) -> None:
        """Kill the child and all that it started, and close its pipes."""
        self.kill()
        self._kill_group()
        self.wait()
        for pipe in filter(None, (self.stdin, self.stdout, self.stderr)):
            with contextlib.suppress(OSError):
                pipe.close()

    def _kill_group(self) -> None:
        if os.name == "posix" and self._guardian.poll() is None:
            os.killpg(self._guardian.pid, signal.SIGKILL)
        self._guardian.kill()
        self._guardian.wait()
        self._lifeline.close()


def _let_go() -> None:
    """A fork that kept its copy of a guardian's pipe would keep the child alive without us."""
    for process in _running:
        process._lifeline.close()


if os.name == "posix":
    os.register_at_fork(after_in_child=_let_go)

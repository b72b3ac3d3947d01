"""A child process that cannot outlive its parent, nor keep it waiting for ever."""

import contextlib
import subprocess
import threading
from pathlib import Path

from cosim.mobility.sumo.install import child_environment, own_words
from cosim.support.processes import GuardedProcess

_TICK_S = 0.25


class ChildProcess:
    """A child process that is killed if a reply takes longer than `timeout_s`.

    Set `awaited` to a new object while a reply is due, and to None once it has come.
    """

    def __init__(
        self,
        command: list[str],
        log: Path,
        timeout_s: float,
        piped: bool,
        variables: dict[str, str] | None = None,
    ) -> None:
        self._log, self._timeout_s = log, timeout_s
        self.awaited: object = None
        self._has_hung = False
        with log.open("wb") as log_file:
            self.process = GuardedProcess(
                command,
                env=child_environment() | (variables or {}),
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else log_file,
                stderr=log_file,
            )
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        # Count ticks instead of reading the clock, so that a laptop's sleep causes no timeout.
        silent_s, request = 0.0, None
        while not self._stopped.wait(_TICK_S):
            still_waiting = request is not None and request is self.awaited
            silent_s, request = silent_s + _TICK_S if still_waiting else 0.0, self.awaited
            if silent_s >= self._timeout_s:
                self._has_hung = True
                self.process.kill()

    def cause_of_death(self) -> str:
        """Say why the process ended: a timeout, SUMO's error message, or its exit status."""
        if self._has_hung:
            return f"it did not answer for {self._timeout_s:g} s (traffic.timeout_s)"
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        words = own_words(self._log.read_text(encoding="utf-8", errors="replace"))
        return words or f"its process ended with status {self.process.returncode}"

    def stop(self) -> None:
        """End the process and the thread that watches it."""
        self._stopped.set()
        self.process.stop()

"""SUMO inside this process. libsumo holds one simulation: a second start replaces the first."""

import contextlib
import threading
from typing import Any

from cosim.mobility.sumo.install import import_libsumo
from cosim.mobility.sumo.session import EpisodeStart, Session
from cosim.support.errors import SumoError

_in_use = threading.Lock()


def claim_libsumo() -> bool:
    """Take this process's libsumo, unless an environment or the user's own code has it."""
    return not import_libsumo().isLoaded() and _in_use.acquire(blocking=False)


class InProcessSumo(Session):
    def __init__(self) -> None:
        libsumo = import_libsumo()
        super().__init__(libsumo, libsumo.TraCIException)
        self._failures = (libsumo.TraCIException, libsumo.FatalTraCIError)
        self._mark: str | None = None

    def load(self, arguments: list[str], start: EpisodeStart) -> None:
        self._mark = arguments[arguments.index("--output-prefix") + 1]
        self.api.load(arguments)
        self.warm_up(start)

    def _is_ours(self) -> bool:
        """False if the user's own code has since started libsumo over this simulation."""
        loaded = self.api.isLoaded()
        return bool(loaded and self.api.simulation.getOption("output-prefix") == self._mark)

    def send(self, method: str, *arguments: Any) -> None:
        self._request = method, arguments

    def receive(self) -> Any:
        method, arguments = self._request
        if self._mark and not self._is_ours():
            raise SumoError("other code in this process closed libsumo or started it again")
        try:
            return getattr(self, method)(*arguments)
        except self._failures as error:
            raise SumoError(str(error)) from None

    def close(self) -> None:
        with contextlib.suppress(*self._failures):
            if self._is_ours():
                self.api.close()
        _in_use.release()

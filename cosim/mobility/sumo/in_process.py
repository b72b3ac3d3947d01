"""SUMO inside this process. libsumo holds one simulation: a second start replaces the first."""

import contextlib
import threading
from typing import Any

from cosim.mobility.sumo.install import import_libsumo
from cosim.mobility.sumo.session import EpisodeStart, Session
from cosim.support.errors import SumoError

_in_use = threading.Lock()


def claim_libsumo() -> bool:
    """Reserve this process's libsumo. False if an environment or the user's code is using it."""
    return not import_libsumo().isLoaded() and _in_use.acquire(blocking=False)


class InProcessSumo(Session):
    """A `Session` and `Caller` that runs SUMO in this process, through libsumo."""

    def __init__(self) -> None:
        libsumo = import_libsumo()
        super().__init__(libsumo, libsumo.TraCIException)
        self._failures = (libsumo.TraCIException, libsumo.FatalTraCIError)
        self._mark: str | None = None

    def load(self, arguments: list[str], start: EpisodeStart) -> None:
        """Load a simulation with these SUMO arguments, and warm it up."""
        self._mark = arguments[arguments.index("--output-prefix") + 1]
        self.api.load(arguments)
        self.warm_up(start)

    def _is_ours(self) -> bool:
        """False if the user's own code has since started libsumo over this simulation."""
        loaded = self.api.isLoaded()
        return bool(loaded and self.api.simulation.getOption("output-prefix") == self._mark)

    def receive(self) -> Any:
        """Run the stored call and return its result. SUMO's failures raise SumoError."""
        method, arguments = self._request
        if self._mark and not self._is_ours():
            raise SumoError("other code in this process closed libsumo or started it again")
        try:
            return getattr(self, method)(*arguments)
        except self._failures as error:
            raise SumoError(str(error)) from None

    def close(self) -> None:
        """Close the simulation, unless other code has replaced it, and release libsumo."""
        with contextlib.suppress(*self._failures):
            if self._is_ours():
                self.api.close()
        _in_use.release()

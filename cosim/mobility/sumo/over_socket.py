"""sumo or sumo-gui as a program of its own, reached through a TraCI socket."""

import contextlib
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sumolib.miscutils import getFreeSocketPort
from traci.connection import Connection, FatalTraCIError, TraCIException

from cosim.mobility.sumo.child import ChildProcess
from cosim.mobility.sumo.drawing import Point, draw
from cosim.mobility.sumo.install import binary
from cosim.mobility.sumo.session import EpisodeStart, Session
from cosim.support.errors import SumoError

_POLL_S = 0.003
_GUI_OPTIONS = [
    *("--start", "true"),
    *("--quit-on-end", "true"),
    *("--delay", "40"),
    *("--window-size", "1200,800"),
]


class SocketSumo(Session):
    """A `Session` and `Caller` that runs sumo or sumo-gui as a child process, over TraCI."""

    def __init__(self, scratch: Path, timeout_s: float, gui: bool) -> None:
        # traci.exceptions.TraCIException is no use here: importing libsumo rebinds it.
        super().__init__(None, TraCIException)
        self._log, self._gui = scratch / "sumo.log", gui
        self._timeout_s = math.inf if gui else timeout_s  # a person may press pause
        self.child: ChildProcess | None = None
        self._begin_s: float | None = None

    def load(self, arguments: list[str], start: EpisodeStart) -> None:
        """Load a simulation and warm it up. A new begin time needs a new SUMO process."""
        arguments = arguments + _GUI_OPTIONS * self._gui
        if start.begin_s == self._begin_s:
            self.api.load(arguments)
        else:  # after a load with another begin time, the server's clock goes wrong
            self.close()
            self._launch(arguments)
        self._begin_s = start.begin_s
        self.warm_up(start)

    def _launch(self, arguments: list[str]) -> None:
        port = getFreeSocketPort()
        command = [binary("sumo-gui" if self._gui else "sumo"), *arguments]
        command += ["--remote-port", str(port)]
        self.child = ChildProcess(command, self._log, self._timeout_s, piped=False)
        self.child.awaited = object()
        # SUMO listens on every interface until a client connects, so connect at once.
        while self.api is None:
            if self.child.process.poll() is not None:
                raise SumoError(self.child.cause_of_death())
            try:
                self.api = Connection("127.0.0.1", port, None, None, False)
            except OSError:
                time.sleep(_POLL_S)
        self.api.TraCIException = TraCIException  # where libsumo has it, for callbacks
        if self.api.simulation.getOption("output-prefix") not in arguments:
            raise SumoError(f"another SUMO took its port, {port}")

    def draw(self, uavs_m: Sequence[Point], reach_m: float, nodes_m: Sequence[Point]) -> None:
        """Show the UAVs, their coverage radius and the nodes in sumo-gui, all in metres."""
        draw(self.api, uavs_m, reach_m, nodes_m)

    def receive(self) -> Any:
        """Run the stored call and return its result. A failure or timeout raises SumoError."""
        method, arguments = self._request
        if self.child:
            self.child.awaited = object()
        try:
            reply = getattr(self, method)(*arguments)
        except FatalTraCIError, OSError:
            assert self.child
            raise SumoError(self.child.cause_of_death()) from None
        except TraCIException as error:
            raise SumoError(str(error)) from None
        assert self.child
        self.child.awaited = None
        return reply

    def close(self) -> None:
        """Stop the SUMO process, and close its socket."""
        if self.child:
            self.child.stop()
        if self.api and self.api._socket:  # Connection.close would wait for a dead SUMO's reply
            with contextlib.suppress(OSError):
                self.api._socket.close()
        self.api = self.child = None

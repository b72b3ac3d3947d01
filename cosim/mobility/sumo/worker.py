"""libsumo in a child process, reached through pipes, so that several can run at once."""

import contextlib
import itertools
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cosim.mobility.sumo.child import ChildProcess
from cosim.mobility.sumo.in_process import InProcessSumo
from cosim.mobility.sumo.install import import_libsumo
from cosim.support.errors import CosimError, SumoError

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}  # its idle threads would spin through the start


class WorkerSumo:
    """A `Caller` that runs libsumo in a child process, exchanging pickles through pipes."""

    def __init__(self, scratch: Path, timeout_s: float) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        self.child = ChildProcess(command, scratch / "sumo.log", timeout_s, True, _ONE_THREAD)
        assert self.child.process.stdin
        assert self.child.process.stdout
        self._requests, self._replies = self.child.process.stdin, self.child.process.stdout

    def send(self, method: str, *arguments: Any) -> None:
        """Send a method call to the worker, without waiting for its result."""
        self.child.awaited = object()
        with contextlib.suppress(OSError):  # a dead worker is reported by `receive`
            self._requests.write(pickle.dumps((method, *arguments)))
            self._requests.flush()
        self.child.awaited = None

    def receive(self) -> Any:
        """Wait for the worker's next reply. Raise its error, or SumoError if it died or hung."""
        self.child.awaited = object()
        try:
            reply = pickle.load(self._replies)
        except EOFError, pickle.UnpicklingError:
            raise SumoError(self.child.cause_of_death()) from None
        self.child.awaited = None
        if isinstance(reply, CosimError):
            raise reply
        return reply

    def close(self) -> None:
        """End the worker process, and the simulation in it."""
        self.child.stop()


class RemoteApi:
    """Looks like the TraCI API, and makes each call in the worker."""

    def __init__(self, call: Callable[..., Any], path: tuple[str, ...] = ()) -> None:
        self._call, self._path = call, path

    def __getattr__(self, name: str) -> Any:
        if name == "TraCIException":
            return import_libsumo().TraCIException
        return RemoteApi(self._call, (*self._path, name))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        result, refusal = self._call("call_api", self._path, arguments, keywords)
        if refusal is not None:
            raise self.TraCIException(refusal)
        return result


class _ScoutingSumo(InProcessSumo):
    def start_scout(self, *arguments: Any) -> Any:
        from cosim.mobility.tracking import scout  # imported late: numba is slow to load

        self._reports = scout(self, *arguments)
        return self.scout(1)

    def scout(self, slots: int) -> Any:
        return list(itertools.islice(self._reports, slots))


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what SUMO prints must not mix with the replies
    sumo = _ScoutingSumo()
    with contextlib.suppress(EOFError):
        while True:
            sumo.send(*pickle.load(sys.stdin.buffer))
            try:
                reply = pickle.dumps(sumo.receive())
            except CosimError as error:
                reply = pickle.dumps(error)
            except TypeError:  # one of libsumo's C++ objects, asked for by `RemoteApi`
                reply = pickle.dumps((None, "This result needs traffic.backend=traci."))
            replies.write(reply)
            replies.flush()


if __name__ == "__main__":
    _serve()

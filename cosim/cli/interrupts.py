"""Ends a command on Ctrl-C or SIGTERM, whatever a library makes of the interrupt."""

import _thread
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

_STATUS = 130


@contextlib.contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """After a signal, any error ends the process quietly with the status 130.

    Native code that calls back into Python may turn a KeyboardInterrupt into an error of its own,
    as polars does, or drop it, as numba does. A dropped one is raised again.
    """
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def report(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(dropped)

    for number in (signal.SIGINT, signal.SIGTERM):  # `docker stop` tidies up like Ctrl-C
        signal.signal(number, interrupt)
    sys.unraisablehook = report
    try:
        yield
    except BaseException:
        if not interrupted.is_set():
            raise
        sys.exit(_STATUS)

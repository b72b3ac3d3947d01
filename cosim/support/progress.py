"""How long jobs report to whoever draws a progress bar."""

from collections.abc import Callable

type Progress = Callable[[float], object]  # is told the share done so far

"""Whole commands, with warm caches."""

import functools
import subprocess
import sys
import sysconfig
from pathlib import Path

from benchmarks.timing import report, seconds_each, times

COSIM = str(Path(sysconfig.get_path("scripts"), "cosim"))


def run(*command: str) -> int:
    subprocess.run(command, check=True, capture_output=True)
    return 1


def main() -> None:
    numpy_s, help_s, run_s = seconds_each(
        functools.partial(run, sys.executable, "-c", "import numpy"),
        functools.partial(run, COSIM, "--help"),
        functools.partial(run, COSIM, "run", "z-road", "--episodes", "1"),
    )
    report("cosim --help / import numpy", times(help_s, numpy_s), help_s / numpy_s, at_most=3)
    report(
        "one-episode cosim run / import numpy", times(run_s, numpy_s), run_s / numpy_s, at_most=20
    )

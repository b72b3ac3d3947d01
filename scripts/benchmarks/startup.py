"""Whole commands, with warm caches and with cold ones."""

import functools
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from benchmarks.timing import report, seconds_each, times

COSIM = str(Path(sysconfig.get_path("scripts"), "cosim"))


def run(*command: str, **variables: str) -> int:
    subprocess.run(command, check=True, capture_output=True, env=os.environ | variables)
    return 1


def run_cold(*command: str) -> int:
    with tempfile.TemporaryDirectory() as cache:
        return run(*command, COSIM_CACHE=cache)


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
    for scenario in ("z-road", "iot-field"):
        command = COSIM, "run", scenario, "--episodes", "1"
        jobs = functools.partial(run_cold, *command), functools.partial(run, *command)
        cold_s, warm_s = seconds_each(*jobs, rounds=2)
        report(
            f"cosim run {scenario}, cold / warm",
            f"{cold_s:.1f} and {warm_s:.1f} s",
            cold_s / warm_s,
        )

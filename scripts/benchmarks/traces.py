"""Recording and importing, beside SUMO's own tools, and at scale."""

import functools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.startup import COSIM, run
from benchmarks.timing import report, seconds_each, times
from cosim.mobility.sumo.install import binary, sumo_home
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.support.cache import cache_folder

DURATION_S = 10_000
PEAK_MEMORY = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def forget_imports() -> None:
    for path in cache_folder().glob("imported/*"):
        path.unlink()


def beside_sumo(folder: Path) -> None:
    """Whole commands on both sides, start-up included."""
    fcd, trace = folder / "fcd.xml", folder / "trace.parquet"
    sumo = [binary("sumo"), "-c", str(BUILTIN_FOLDER / "city" / "city.sumocfg"), "--seed", "0"]
    sumo += ["--end", str(DURATION_S), "--no-step-log", "--no-warnings", "--fcd-output", str(fcd)]
    record = [COSIM, "record", "city", "--episodes", "1", "--out", str(trace), "--overwrite"]
    record += ["--set", f"duration_s={DURATION_S}", "--set", "traffic.warmup_s=0"]
    ours_s, theirs_s = seconds_each(
        functools.partial(run, *record), functools.partial(run, *sumo), rounds=3
    )
    report(
        "recording time / sumo --fcd-output",
        times(ours_s, theirs_s),
        ours_s / theirs_s,
        at_most=1.5,
    )
    sizes_mb = [path.stat().st_size / 1e6 for path in (trace, fcd)]
    report(
        "trace size / FCD XML",
        "{:.1f} and {:.1f} MB".format(*sizes_mb),
        sizes_mb[0] / sizes_mb[1],
        at_most=0.2,
    )

    def ours() -> int:
        forget_imports()
        return run(COSIM, "trace", "import", str(fcd), "--out", str(trace), "--overwrite")

    xml2csv = functools.partial(
        run, sys.executable, str(sumo_home() / "tools/xml/xml2csv.py"), str(fcd)
    )
    ours_s, theirs_s = seconds_each(ours, xml2csv, rounds=2)
    report(
        "FCD XML import rate / xml2csv.py", times(ours_s, theirs_s), theirs_s / ours_s, at_least=2
    )


def write_table(path: Path, rows: int, at_once: int = 500) -> None:
    """Vehicles that each drive a straight line for 200 s, sampled off the slot's grid."""
    step, lane = np.divmod(np.arange(rows), at_once)
    trip, age_s = np.divmod(step + lane, 200)
    table = {
        "time": step + lane % 10 / 10,
        "id": trip * at_once + lane,
        "x": (age_s * (5 + lane / 100)).round(2),
        "y": (lane * 3.7 + age_s * 0.31).round(2),
    }
    pl.DataFrame(table).write_csv(path)


def at_scale(folder: Path) -> None:
    """`cosim run` on a table: import, then replay."""
    seconds, peaks_gb = [], []
    for rows in (10**6, 10**7):
        write_table(folder / "table.csv", rows)
        forget_imports()
        start_s = time.perf_counter()
        command = [sys.executable, "-c", PEAK_MEMORY, COSIM, "run", os.fspath(folder / "table.csv")]
        peaks_gb.append(int(subprocess.check_output(command)) * 1024 / 1e9)
        seconds.append(time.perf_counter() - start_s)
    forget_imports()
    report(
        "time for 10 million rows / 1 million",
        times(seconds[1], seconds[0]),
        seconds[1] / seconds[0],
        at_most=12,
    )
    report(
        "peak memory for 10 million rows / 1 GB", f"{peaks_gb[1]:.2f} GB", peaks_gb[1], at_most=1
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        beside_sumo(Path(folder))
        at_scale(Path(folder))

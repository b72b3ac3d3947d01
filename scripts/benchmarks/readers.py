"""How the time and memory of each reader grow with its file."""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks import sample_files
from benchmarks.timing import report, times

MEMORY_CAP_BYTES = 4 * 10**9


def read_trace(path: Path) -> None:
    from cosim.formats.importing import convert_trace
    from cosim.formats.table_options import TableOptions

    out = path.with_name("out.parquet")
    convert_trace(path, out, sample_files.STEP_S, TableOptions(), None, 70)


def read_devices(path: Path) -> object:
    from cosim.formats.device_tables import read_device_table
    from cosim.formats.table_options import TableOptions

    return read_device_table(path, TableOptions(), 10**6)


def read_polygons(path: Path) -> object:
    from cosim.mobility.buildings import read_footprints

    return read_footprints(path, ())


def measure(read: Callable[[Path], object], paths: list[Path]) -> tuple[list[float], float]:
    """Return the processor time for each file, and the peak memory in GB."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    seconds = []
    for path in paths:
        start_s = time.process_time()
        read(path)
        seconds.append(time.process_time() - start_s)
    status = Path("/proc/self/status").read_text()  # getrusage would count the parent's peak
    return seconds, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def grow(
    what: str,
    writers: dict[str, Callable[[Path, Any], None]],
    contents: list[Any],
    read: Callable[[Path], object],
) -> None:
    """`contents` are a tiny one to warm up with, a usual one, and one of ten times that size."""
    for name, write in writers.items():
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn")) as apart,
        ):
            paths = [Path(folder, str(size), name) for size in range(len(contents))]
            for path, content in zip(paths, contents, strict=True):
                path.parent.mkdir()
                write(path, content)
            (_, usual_s, large_s), peak_gb = apart.submit(measure, read, paths).result()
        detail = f"{times(large_s, usual_s)}, {peak_gb:.2f} GB"
        report(f"{what}, {name}", detail, large_s / usual_s, at_most=13)


def main() -> None:
    if sys.platform != "linux":
        return
    tracks = [sample_files.motion(vehicles, 200) for vehicles in (2, 100, 1000)]
    grow("200,000 samples / 20,000", sample_files.TRACES, tracks, read_trace)
    sites = [sample_files.sites(count) for count in (5, 10_000, 100_000)]
    grow("100,000 devices / 10,000", sample_files.DEVICES, sites, read_devices)
    blocks = [sample_files.blocks(count) for count in (2, 2000, 20_000)]
    grow("20,000 buildings / 2,000", sample_files.POLYGONS, blocks, read_polygons)

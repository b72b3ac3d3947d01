"""The trace that a scenario names, imported into the cache first if it is in another format."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from cosim.formats import trace
from cosim.formats.kinds import Kind, kind_of
from cosim.formats.parquet import collect
from cosim.formats.trace import TraceHeader
from cosim.scenario import Scenario
from cosim.support.errors import InputError
from cosim.support.files import cache_folder, fingerprint, per_file_version


class TraceFile(NamedTuple):
    path: Path
    header: TraceHeader


def open_trace(scenario: Scenario) -> TraceFile:
    traffic = scenario.traffic
    assert traffic
    assert traffic.trace
    path = source = traffic.trace
    if kind_of(source) != Kind.TRACE:
        how = [
            scenario.slot_s,
            traffic.table.model_dump(),
            traffic.max_gap_s,
            traffic.max_speed_mps,
        ]
        key = fingerprint(source, source.name, how)
        path = cache_folder() / "imported" / f"{key}.parquet"
        if not is_whole_trace(path):
            from cosim.formats.importing import convert_trace

            convert_trace(
                source,
                path,
                scenario.slot_s,
                traffic.table,
                traffic.max_gap_s,
                traffic.max_speed_mps,
            )
    return TraceFile(path, _header(path))


_header = per_file_version(trace.read_header)


def is_whole_trace(path: Path) -> bool:
    """For the cache, where a damaged file is simply made again."""
    return path.is_file() and _reads_through(path)


@per_file_version
def _reads_through(path: Path) -> bool:
    with contextlib.suppress(InputError):
        trace.read_header(path)
        collect(path, trace.scan_rows(path).max())
        return True
    return False

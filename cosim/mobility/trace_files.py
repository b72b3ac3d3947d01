"""The trace that a scenario names, imported into the cache first if it is in another format."""

from pathlib import Path
from typing import NamedTuple

from cosim.formats import trace
from cosim.formats.kinds import Kind, kind_of
from cosim.formats.trace import TraceHeader
from cosim.scenario import Scenario
from cosim.support.cache import cached_file
from cosim.support.files import fingerprint, per_file_version


class TraceFile(NamedTuple):
    """The path and header of a trace in cosim's own Parquet format."""

    path: Path
    header: TraceHeader


def open_trace(scenario: Scenario) -> TraceFile:
    """Return the scenario's trace. One in another format is converted once and cached."""
    traffic = scenario.traffic
    assert traffic
    assert traffic.trace
    path = source = traffic.trace
    if kind_of(source) != Kind.TRACE:
        limits = traffic.max_gap_s, traffic.max_speed_mps

        def convert(out: Path) -> None:
            from cosim.formats.importing import convert_trace

            convert_trace(source, out, scenario.slot_s, traffic.table, *limits)

        key = fingerprint(source, source.name, scenario.slot_s, traffic.table.model_dump(), limits)
        path = cached_file("imported", key, ".parquet", convert)
    return TraceFile(path, _header(path))


_header = per_file_version(trace.read_header)

"""The trace that a scenario names, imported into the cache first if it is in another format."""

from pathlib import Path
from typing import NamedTuple

from cosim.formats import trace
from cosim.formats.readers import Kind, kind_of, own_readers
from cosim.formats.trace import TraceHeader
from cosim.scenario import Scenario
from cosim.support.cache import cached_file
from cosim.support.code import source_files
from cosim.support.files import fingerprint, per_file_version

_READING_VERSION = 3  # raised whenever the same file is understood otherwise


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
        limits = traffic.max_gap_s, float(traffic.max_speed_mps)

        def convert(out: Path) -> None:
            from cosim.formats.importing import convert_trace

            convert_trace(source, out, scenario.slot_s, traffic.table, *limits)

        # A default of 1 and a stated 1.0 must find the same entry.
        settings = float(scenario.slot_s), traffic.table.model_dump(), limits
        key = fingerprint(_READING_VERSION, source, source.name, settings, _own_code())
        path = cached_file("imported", key, ".parquet", convert)
    return TraceFile(path, _header(path))


def _own_code() -> list[object]:
    """What tells when a user's reader has changed: its files or, in a notebook, its code."""
    import cloudpickle

    return [source_files(read) or cloudpickle.dumps(read).hex() for read in own_readers()]


_header = per_file_version(trace.read_header)

"""Which traffic each seed of a trace replays, and fingerprints that identify a trace."""

from pathlib import Path

import polars as pl

from cosim.formats.parquet import collect
from cosim.formats.trace import scan_rows
from cosim.mobility.frames import load_frames
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.trace_files import open_trace
from cosim.mobility.windows import FEWEST_TO_SPLIT, Windows, find_windows
from cosim.support.cache import cached_json
from cosim.support.files import fingerprint


class TraceEpisodes:
    """The episodes of a trace that a scenario may replay, each identified by a number.

    The number is the episode's seed in a recording, and its first slot in an imported trace.
    """

    def __init__(self, scenario: ResolvedScenario) -> None:
        self._scenario, self._trace = scenario, open_trace(scenario)
        self.header = header = self._trace.header
        windows = self._windows(scenario)
        self._first_seed, self._numbers = windows.first_seed, windows.first_frames.tolist()
        if header.seeds:
            self._numbers = [header.seeds[frame // (header.slots + 1)] for frame in self._numbers]

    @property
    def recorded_seeds(self) -> range:
        """One seed for each episode. Empty for an imported trace."""
        count = len(self._numbers) if self.header.seeds else 0
        return range(self._first_seed, self._first_seed + count)

    def traffic_of(self, seed: int) -> int:
        """Return the number of the episode that this seed replays."""
        return int(self._numbers[(seed - self._first_seed) % len(self._numbers)])

    def selection_part(self) -> set[int]:
        """Return the numbers of the episodes used to select policies.

        Empty if the trace is too short to split.
        """
        if len(self._windows(self._part("all")).first_frames) < FEWEST_TO_SPLIT:
            return set()
        return set(TraceEpisodes(self._part("select"))._numbers)

    def split_fingerprint(self) -> str:
        """Return a hash that changes if the trace would be split into different episodes."""
        return fingerprint(self._windows(self._part("all")).first_frames.tolist())

    def identities(self) -> set[str]:
        """Return hashes of the trace. Files with the same traffic share one, in any format."""
        assert self._scenario.traffic
        path = self._trace.path
        of_rows = cached_json("row-sums", fingerprint(path), lambda: _row_fingerprint(path))
        of_files = [fingerprint(self._scenario.traffic.trace), self.header.source_fingerprint]
        return {of_rows, *filter(None, of_files)}

    def _part(self, split: str) -> ResolvedScenario:
        return self._scenario.varied({"traffic.split": split})

    def _windows(self, scenario: ResolvedScenario) -> Windows:
        frames, _ = load_frames(self._trace, scenario)
        return find_windows(scenario, self._trace.header, frames)


def _row_fingerprint(path: Path) -> str:
    """Hash the row count and the sums of times and positions, ignoring ids and row order."""
    sums = pl.col("time_s", "x_m", "y_m").round().cast(pl.Int64).sum()
    return fingerprint(collect(path, scan_rows(path).select(pl.len(), sums)).row(0))

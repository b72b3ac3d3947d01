"""The tables in GPX files, and in the PLT files of GeoLife and OziExplorer."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from cosim.formats.delimited import read_text_table
from cosim.formats.opening import plain_name
from cosim.formats.samples import check_sample_count
from cosim.formats.sheets import Row, Sheet, sheet_of
from cosim.formats.table_options import TableOptions
from cosim.formats.xml_files import scan_xml
from cosim.support.errors import InputError

_BLOCK_ROWS = 100_000
_PLT_COLUMNS = ["latitude", "longitude", "", "altitude", "", "date", "time"]


def read_gpx(path: Path, _: TableOptions) -> list[Sheet]:
    """Read each track or route with times as a vehicle, or else the waypoints as devices."""
    reader = _GpxReader(path)
    scan_xml(path, reader.on_element, reader.text.append, reader.on_end)
    reader.store()
    points = pl.concat(reader.blocks)
    tracks = points.drop_nulls(["track", "time"])  # a planned track has no times
    # A route's points may have the one time at which it was planned.
    moves = (pl.col("tag") == "trkpt") | (pl.col("time").n_unique().over("track") > 1)
    if (tracks := tracks.filter(moves)).is_empty():
        if "trkpt" in points["tag"]:
            raise InputError(f"{path}: its tracks have no times, so they show no motion.")
        columns = points.select("name", "lon", "lat")
        return [sheet_of(columns.drop("name") if columns["name"].has_nulls() else columns)]
    ids: dict[str, None] = {}
    for number, name in enumerate(reader.track_names, 1):
        name = name or plain_name(path).stem
        ids[f"{name} ({number})" if name in ids else name] = None
    names = pl.Series("id", list(ids)).gather(tracks["track"])
    return [sheet_of(tracks.select(names, "time", "lon", "lat"))]


class _GpxReader:
    def __init__(self, path: Path) -> None:
        self.text: list[str] = []
        self.track_names: list[str] = []
        self.blocks: list[pl.DataFrame] = []
        self._path = path
        self._tags: list[str] = []
        self._points: list[dict[str, object]] = []

    def on_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags.append(tag := tag.rpartition(":")[2])
        self.text.clear()
        if tag in ("trk", "rte"):
            self.track_names.append("")
        elif tag in ("trkpt", "wpt", "rtept"):
            if len(self._points) == _BLOCK_ROWS:
                self.store()
            track = len(self.track_names) - 1 if tag != "wpt" and self.track_names else None
            self._points.append(
                {"tag": tag, "track": track, "lon": attributes["lon"], "lat": attributes["lat"]}
            )

    def on_end(self, _: str) -> None:
        tag = self._tags.pop()
        if tag in ("name", "time") and self._tags:
            if self._tags[-1] in ("trkpt", "wpt", "rtept") and self._points:
                self._points[-1][tag] = "".join(self.text)
            elif self._tags[-1] in ("trk", "rte") and tag == "name":
                self.track_names[-1] = "".join(self.text).strip()

    def store(self) -> None:
        schema = {"tag": str, "track": int, "name": str, "time": str, "lon": str, "lat": str}
        self.blocks.append(pl.DataFrame(self._points, schema))
        self._points.clear()
        check_sample_count(_BLOCK_ROWS * len(self.blocks), self._path)


def read_plt(path: Path, options: TableOptions) -> list[Sheet]:
    """Read a PLT track: six lines of preamble, then latitude, longitude, altitude and time."""
    (sheet,) = read_text_table(path, options, _find_plt_header)
    if "time_days" not in sheet.names:
        return [sheet]
    # Ten decimals of a day are no whole second, but a millisecond is exact enough.
    seconds = (
        pl.col("4").str.strip_chars().str.replace(",", ".").cast(float, strict=False) * 86_400
    ).round(3)
    names = [name.replace("time_days", "time_s") for name in sheet.names]
    return [
        sheet._replace(
            names=names, blocks=lambda: (b.with_columns(seconds) for b in sheet.blocks())
        )
    ]


def _find_plt_header(rows: Sequence[Row], _: TableOptions) -> tuple[int, list[str]]:
    for start, row in enumerate(rows):
        if len(row) > 4 and re.fullmatch(r"-?\d+[.,]\d+", row[0]):
            if len(row) > 6 and row[5] and row[6]:
                return start, _PLT_COLUMNS + [""] * (len(row) - 7)
            return start, [*_PLT_COLUMNS[:4], "time_days"] + [""] * (len(row) - 5)
    return len(rows), _PLT_COLUMNS

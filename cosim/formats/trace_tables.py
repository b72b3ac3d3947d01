"""Traces from tables: GPS logs, data sets, SUMO's FCD as CSV or Parquet, and folders of them."""

from array import array
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cosim.formats.fcd_tables import EXPORTED_COLUMNS, PersonFinder
from cosim.formats.folders import tables_in
from cosim.formats.geography import is_in_degrees
from cosim.formats.identities import choose_vehicle_ids, read_ids
from cosim.formats.opening import plain_name
from cosim.formats.positions import (
    STEP,
    PositionReader,
    has_lines,
    has_listed_times,
    one_row_for_each_point,
)
from cosim.formats.samples import Cadence, Samples, check_sample_count
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import LINE, Table, open_table
from cosim.formats.times import TimeReader
from cosim.support.errors import InputError
from cosim.support.jit import Floats

PREFIX = "traffic.table"


def read_trace_tables(path: Path, options: TableOptions) -> Samples:
    """Read a table, or all the tables in a folder and below it, as one trace."""
    rows = _Rows()
    files = tables_in(path) if path.is_dir() else [path]
    for file in files:
        table = open_table(file, options.model_copy(update={"rate": "none"}), PREFIX)
        name = plain_name(file.relative_to(path)).with_suffix("").as_posix() if file != path else ""
        with table.asking():
            rows.add(table, name)
            if file == files[-1] or table.doubts:
                samples = rows.samples(table)
    if samples is None:
        raise InputError(f"{path}: has a header and no samples.")
    return samples


class _Rows:
    """Gathers samples. Its arrays grow in place, where joining blocks would hold them twice."""

    def __init__(self) -> None:
        self._times = TimeReader()
        self._x, self._y, self._later_s = array("d"), array("d"), array("d")
        self._codes, self._lines = array("I"), array("I")
        self._vehicles: dict[tuple[str, str], int] = {}  # by file and id
        self._classes: list[str] = []
        self._units: set[str | None] = set()
        self._understood: dict[str, str] = {}
        self._is_regular = False

    def add(self, table: Table, file: str) -> None:
        """Add a table's samples. `file` is its name within a folder, or empty."""
        is_lines = has_lines(table)
        interval_s = table.options.interval_s
        if is_lines and not (interval_s or has_listed_times(table)):
            table.doubt(
                "How long does it take from one point of a line to the next?", "interval_s=SECONDS"
            )
        table.require(*["time"] * (not is_lines or bool(table.options.time)), "x", "y")
        choose_vehicle_ids(table, is_one_of_many=bool(file))
        positions, people = PositionReader(table), PersonFinder(table)
        count = len(self._lines)
        for block in table.blocks():
            # A step without vehicles is a row with nothing but its time.
            is_given = (table.column(role).is_not_null() for role in ("id", "x", "y", "shape"))
            block = block.filter(pl.any_horizontal(is_given) | (not table.has_positions))
            block = one_row_for_each_point(table, block) if table.roles["shape"] else block
            if block.is_empty():
                continue
            if table.has_positions:
                for kept, values in zip((self._x, self._y), positions.read(block), strict=True):
                    kept.frombytes(values.tobytes())
            if table.roles["time"]:
                self._times.add(table, block)
            elif is_lines:
                self._times.add_zeros(len(block))
            if is_lines and not has_listed_times(table):
                self._later_s.frombytes(bytes(8 * (len(self._lines) - len(self._later_s))))
                self._later_s.frombytes((block[STEP].to_numpy() * (interval_s or 1.0)).tobytes())
            self._lines.frombytes(block[LINE].to_numpy().astype(np.uint32).tobytes())
            check_sample_count(len(self._lines), table.path)
            if table.roles["id"]:
                ids = read_ids(table, block)
            else:
                ids = (
                    block[LINE].cast(pl.String)
                    if is_lines
                    else pl.repeat(file or "0", len(block), eager=True)
                )
            self._add_vehicles(people.marked(block, ids), file)
            if table.doubts:
                break
        if len(self._lines) > count:
            self._units.add(positions.units)
            self._understood = self._understood or _understood(table, positions, self._times)
            self._is_regular = people.is_fcd or table.names == EXPORTED_COLUMNS

    def _add_vehicles(self, who: pl.DataFrame, file: str) -> None:
        present = who.unique("id", keep="first", maintain_order=True)
        indices = []
        for name, vehicle_class in present.iter_rows():
            indices.append(self._vehicles.setdefault((file, name), len(self._vehicles)))
            self._classes += [vehicle_class] * (indices[-1] == len(self._classes))
        codes = who["id"].replace_strict(present["id"], indices, return_dtype=pl.UInt32)
        self._codes.frombytes(codes.to_numpy().tobytes())

    def samples(self, last: Table) -> Samples | None:
        """Return all the samples, if any. Doubts about them go to the `last` table."""
        if len(self._units) > 1 and "degrees" in self._units:
            raise InputError(
                f"{last.path.parent}: some of its files are in degrees, and some are not."
            )
        times_s, x, y = self._times.seconds(last), np.asarray(self._x), np.asarray(self._y)
        units = next(filter(None, self._units), None)
        if len(x):
            is_in_degrees(x, y, units, last.path, PREFIX)
        if last.doubts or not len(x):
            return None
        times_s[: len(self._later_s)] += self._later_s
        codes, ids, classes = self._joined(times_s)
        cadence: Cadence = "regular" if self._is_regular else "uneven"
        lines = np.asarray(self._lines)
        return Samples(times_s, x, y, codes, ids, classes, units, cadence, lines, self._understood)

    def _joined(self, times_s: Floats) -> tuple[NDArray[np.uint32], list[str], list[str]]:
        """An id in several files is one vehicle, unless any id is in two files at the same time."""
        codes, ids = np.asarray(self._codes), [name for _, name in self._vehicles]
        if len(set(ids)) == len(ids):
            return codes, ids, self._classes
        spans = pl.DataFrame({"code": codes, "t": times_s}).group_by("code")
        firsts = (
            spans.agg(first=pl.min("t"), last=pl.max("t"))
            .sort("code")
            .with_columns(id=pl.Series(ids))
        )
        overlaps = (pl.col("first") < pl.col("last").shift()).over("id").any()
        if firsts.sort("first").select(overlaps).item():
            return codes, [f"{file} {name}" for file, name in self._vehicles], self._classes
        names, first, joined = np.unique(ids, return_index=True, return_inverse=True)
        return joined.astype(np.uint32)[codes], names.tolist(), [self._classes[i] for i in first]


def _understood(table: Table, positions: PositionReader, times: TimeReader) -> dict[str, str]:
    roles = {"position": "shape"} if table.roles["shape"] else {"x": "x", "y": "y"}
    roles = {"time": "time", "date": "date", "id": "id", **roles, "class": "class"}
    columns = [
        f"{word}: {table.name_of(role)}" for word, role in roles.items() if table.roles[role]
    ]
    return {"columns": ", ".join(columns), "positions": positions.form, "times": times.form}

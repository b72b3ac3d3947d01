"""Positions from a table: two columns in some unit, or points and lines in a cell."""

import numpy as np
import polars as pl

from cosim.formats.cells import read_numbers
from cosim.formats.columns import DEGREES_IN, FOOT_M, METRES_IN, plain, size_of_unit
from cosim.formats.geography import to_degrees
from cosim.formats.layouts import all_match
from cosim.formats.tables import Table
from cosim.support.jit import Floats

LINES = r"(?i)linestring|^[\[(] *[\[(]"
STEP = "step"  # the number of a point within its line
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_STATED = {"metres": 1.0, "feet": FOOT_M}


def has_lines(table: Table) -> bool:
    """Whether a row holds a whole line of points."""
    return bool(table.cells(table.sample, "shape").str.contains(LINES).any())


def crs_of(table: Table) -> object:
    """Return the coordinate system of a table's shapes, if its file or its cells name one."""
    codes = table.cells(table.sample, "shape").head(1).str.extract(r"(?i)^srid=([1-9]\d*);")
    return table.sheet.crs or next((f"EPSG:{code}" for code in codes.drop_nulls()), None)


def one_row_for_each_point(table: Table, block: pl.DataFrame) -> pl.DataFrame:
    """Unfold the lines in a block, and any lists of their times. Adds the column STEP."""
    name = str(table.roles["shape"][0])
    cells = block[name].str.replace(r"(?i)^srid=\d+;", "")
    table.refuse(block, "shape", cells.str.contains("(?i)polygon"), "and not a point or a line")
    is_whole = cells.str.count_matches(r"[\[(]") == cells.str.count_matches(r"[\])]")
    table.refuse(block, "shape", ~is_whole, "which is cut short")
    in_wkt, in_list = (
        cells.str.extract_all(each) for each in (r"[^,()]*\d[^,()]*", r"[^\[\]()]*\d[^\[\]()]*")
    )
    lists = {name: in_wkt.zip_with(cells.str.contains("^[A-Za-z]").fill_null(False), in_list)}
    if has_listed_times(table):
        times = table.cells(block, "time").str.extract_all(r"""[^\[\],"' ][^\[\],"']*""")
        is_off = times.list.len().ne_missing(lists[name].list.len())
        table.refuse(block, "time", is_off, "which is not one time for each point")
        lists[str(table.roles["time"][0])] = times
    count = pl.col(name).list.len()
    block = block.with_columns(**lists).filter(count > 0)
    return block.with_columns(pl.int_ranges(count).alias(STEP)).explode(*lists, STEP)


def has_listed_times(table: Table) -> bool:
    """Whether a cell lists the time of each point of its row's line."""
    return all_match(table.cells(table.sample, "time"), r"^\[")


class PositionReader:
    """Reads a table's positions, block by block.

    Attributes:
        units: Of the positions that it returns: "metres", "degrees", or None if nothing says.
        form: What was understood of the file's own units, in words.
    """

    def __init__(self, table: Table) -> None:
        self._table, self._crs = table, crs_of(table) if table.roles["shape"] else None
        self._scales = [1.0, 1.0]
        self._is_swapped: bool | None = None
        self.units: str | None = table.options.units
        if self.units in _STATED:
            self._scales, self._crs = [_STATED[self.units]] * 2, None
        elif table.roles["x"] and table.roles["y"]:
            self._units_by_name()
        self.form: str = self.units or "metres"
        if self.units in _STATED:
            self.units = "metres"
        if self._scales[0] != 1:
            self.form = (
                "feet"
                if self._scales[0] == FOOT_M
                else f"units of {self._scales[0]:g} {self.units}"
            )

    def _units_by_name(self) -> None:
        table = self._table
        for axis, (role, angle) in enumerate([("x", "lon"), ("y", "lat")]):
            index = table.roles[role][0]
            name, is_angle = table.meanings[index], index in table.roles["lon"] + table.roles["lat"]
            if (size := size_of_unit(name, angle if is_angle else role, DEGREES_IN)) or is_angle:
                self.units, self._scales[axis] = "degrees", size or 1.0
            elif (size := size_of_unit(name, role, METRES_IN)) or plain(name).endswith("ing"):
                self.units, self._scales[axis] = self.units or "metres", size or 1.0

    def read(self, block: pl.DataFrame) -> tuple[Floats, Floats]:
        """Return x and y, [row]. Any shapes must have been unfolded into points."""
        table = self._table
        x, y = (
            self._points(block)
            if table.roles["shape"]
            else (read_numbers(table, block, role) for role in "xy")
        )
        if self._crs:
            self.units = "degrees" if to_degrees(self._crs, x, y, table.path) else "metres"
            self.form = f"a named coordinate system, turned into {self.units}"
        x *= self._scales[0]
        y *= self._scales[1]
        return x, y

    def _points(self, block: pl.DataFrame) -> tuple[Floats, Floats]:
        table = self._table
        pair = table.cells(block, "shape").str.extract_groups(rf"({_NUMBER})[^-+\d.]+({_NUMBER})")
        x, y = (each.cast(pl.Float64).to_numpy(writable=True) for each in pair.struct.unnest())
        table.refuse(block, "shape", pl.Series(~np.isfinite(x + y)), "which is no position")
        if self._is_swapped is None:
            # Nobody's nodes lie within a metre of each other, so these are degrees.
            is_narrow = all(np.ptp(np.quantile(each, [0.1, 0.9])) < 1 for each in (x, y))
            reaches = np.median(np.abs(x)), np.median(np.abs(y))
            if not self.units and is_narrow and max(reaches) <= 180 and (x % 1).any():
                self.units = self.form = "degrees"
            is_named_so = plain(table.meanings[table.roles["shape"][0]]).startswith("lat")
            is_open = self.units == "degrees" and not self._crs
            self._is_swapped = is_open and (is_named_so or reaches[1] > 90 >= reaches[0])
        return (y, x) if self._is_swapped else (x, y)

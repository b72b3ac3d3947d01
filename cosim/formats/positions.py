"""Positions from a table: two columns in some unit, or points and lines in a cell."""

import re

import numpy as np
import polars as pl

from cosim.formats.cells import read_numbers
from cosim.formats.columns import DEGREES_IN, FOOT_M, METRES_IN, plain, size_of_unit
from cosim.formats.geography import to_degrees
from cosim.formats.layouts import SHAPE, mostly_match
from cosim.formats.tables import Table
from cosim.support.jit import Floats

_LINES = r"(?i)linestring|^[\[(] *[\[(]"
STEP = "step"  # the number of a point within its line
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = rf"({_NUMBER})[^-+\d.]+({_NUMBER})"
_STATED = {"metres": 1.0, "feet": FOOT_M}


def has_lines(table: Table) -> bool:
    """Whether a row holds a whole line of points."""
    return table.has_shapes(_LINES)


def crs_of(table: Table) -> object:
    """Return the coordinate system of a table's shapes, if its file or its cells name one."""
    codes = table.cells(table.sample, "shape").head(1).str.extract(r"(?i)^srid=([1-9]\d*);")
    return table.sheet.crs or next((f"EPSG:{code}" for code in codes.drop_nulls()), None)


def one_row_for_each_point(table: Table, block: pl.DataFrame) -> pl.DataFrame:
    """Unfold the lines in a block, and any lists of their times. Adds the column STEP."""
    name = str(table.roles["shape"][0])
    cells = block[name].str.replace(r"(?i)^srid=\d+;", "")
    table.refuse(block, "shape", cells.str.contains("(?i)polygon"), "and not a point or a line")
    table.refuse(block, "shape", ~cells.str.contains(SHAPE), "which is no position")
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
    return mostly_match(table.cells(table.sample, "time"), r"^\[")


def stride(table: Table, rows: pl.DataFrame, keys: list[str]) -> float:
    """Return the median step between rows with the same keys, as a share of the rows' extent."""
    place = pl.concat_str(map(table.column, ("x", "y", "shape")), separator=" ", ignore_nulls=True)
    pair = place.str.replace_all(r"(\d),(\d)", "$1.$2").str.extract_groups(_PAIR)
    x, y = (pair.struct[axis].cast(pl.Float64, strict=False) for axis in (0, 1))
    points = rows.select(*keys, x=x, y=y)
    steps = (pl.col("x", "y").diff().over(keys) if keys else pl.col("x", "y").diff()) ** 2
    extents = (pl.col("x", "y").max() - pl.col("x", "y").min()) ** 2
    share = points.select(
        (pl.sum_horizontal(steps, ignore_nulls=False).median() / pl.sum_horizontal(extents)).sqrt()
    )
    return float(share.fill_nan(None).fill_null(1).item())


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
            elif size := size_of_unit(name, role, METRES_IN) or _size_in_cells(table):
                self.units, self._scales[axis] = self.units or "metres", size
            elif plain(name).endswith("ing"):  # easting
                self.units = self.units or "metres"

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
        pair = table.cells(block, "shape").str.extract_groups(_PAIR)
        x, y = (
            each.cast(pl.Float64, strict=False).to_numpy(writable=True)
            for each in pair.struct.unnest()
        )
        table.refuse(block, "shape", pl.Series(~np.isfinite(x + y)), "which is no position")
        if self._is_swapped is None:
            self._is_swapped = not self._crs and self._is_latitude_first(x, y)
        return (y, x) if self._is_swapped else (x, y)

    def _is_latitude_first(self, x: Floats, y: Floats) -> bool:
        """Also settles the units: nobody's nodes lie within a metre, so such points are degrees."""
        table, reaches = self._table, (np.median(np.abs(x)), np.median(np.abs(y)))
        is_narrow = all(np.ptp(np.quantile(each, [0.1, 0.9])) < 1 for each in (x, y))
        if not self.units and is_narrow and max(reaches) <= 180 and ((x + y) % 1).any():
            self.units = self.form = "degrees"
        if self.units != "degrees" or max(reaches) > 90:
            return self.units == "degrees" and reaches[1] > reaches[0]
        first = re.search("lat|lon|lng", plain(table.meanings[table.roles["shape"][0]]))
        # WKT and GeoJSON's lists put the longitude first. Other pairs have no such rule.
        if not first and table.has_shapes(r"^\[? *\(|^-?\d"):
            question = f"Does '{table.name_of('shape')}' give the latitude or the longitude first?"
            table.doubts.append(f"{question} Rename it to lat_lon or lon_lat.")
        return bool(first and first[0] == "lat")


def _size_in_cells(table: Table) -> float | None:
    """The unit of length that a column of units gives for all rows."""
    units = table.cells(table.sample, "unit").cast(pl.String).unique().drop_nulls()
    return size_of_unit(f"x {units[0]}", "x", METRES_IN) if len(units) == 1 else None

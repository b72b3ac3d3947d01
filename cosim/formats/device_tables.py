"""Static devices from a table of positions, with optional ids and rates."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from cosim.formats.cells import read_numbers
from cosim.formats.columns import PPS_IN, candidates, size_of_unit, words
from cosim.formats.geography import is_in_degrees
from cosim.formats.identities import choose_device_ids, read_ids
from cosim.formats.layouts import mostly_match
from cosim.formats.motion import forms_tracks, is_mostly_in_order
from cosim.formats.positions import STEP, PositionReader, one_row_for_each_point
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import LINE, Table, open_table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

PREFIX = "devices.table"
_TOO_FEW_TO_TELL = 20
_IF_A_TRACE = "If this is a trace, name its times with --set traffic.table.time=NAME"


class DeviceTable(NamedTuple):
    """Device positions, [device], in metres or degrees, with any ids and packets per second."""

    x: Floats
    y: Floats
    in_degrees: bool
    ids: list[str] | None
    rates_pps: list[float | None] | None


def read_device_table(path: Path, options: TableOptions, most_devices: int) -> DeviceTable:
    """Read one device from each row. Raise an InputError if the table is unclear or invalid."""
    table = open_table(path, options, PREFIX)
    with table.asking():
        table.require("x", "y")
    with table.asking():
        choose_device_ids(table)
        table.require("rate")
        rows = _rows(table, most_devices)
        if not (table.roles["id"] or options.id):
            _check_is_no_track(table, rows)
        if not (table.roles["rate"] or options.rate):
            _check_has_no_rates(table)

        positions, ids, rates_pps = PositionReader(table), None, None
        x, y = positions.read(rows)
        if table.roles["id"]:
            names = read_ids(table, rows)
            is_repeat = ~names.is_first_distinct()
            table.refuse(rows, "id", is_repeat, f"as in an earlier row. {_IF_A_TRACE}")
            ids = names.to_list()
        if table.roles["rate"]:
            rates = read_numbers(table, rows, "rate", optional=True)
            table.refuse(rows, "rate", pl.Series(rates < 0), "which is negative")
            rates *= size_of_unit(table.name_of("rate"), "rate", PPS_IN) or 1
            rates_pps = [None if math.isnan(rate) else rate for rate in rates.tolist()]
        in_degrees = is_in_degrees(x, y, positions.units, path, PREFIX)
        has_no_fix = pl.Series(in_degrees & (x == 0) & (y == 0))
        role = "shape" if table.roles["shape"] else "x"
        table.refuse(rows, role, has_no_fix, "as from a GPS without a fix")
    return DeviceTable(x, y, in_degrees, ids, rates_pps)


def _rows(table: Table, most_devices: int) -> pl.DataFrame:
    blocks: list[pl.DataFrame] = []
    for block in table.blocks():
        if table.roles["shape"]:
            shapes = table.cells(block, "shape")
            table.refuse(
                block, "shape", ~shapes.str.contains(r"\d").fill_null(False), "which is no position"
            )
            # The file may hold roads and buildings too.
            block = block.filter(~shapes.str.contains("(?i)polygon|linestring"))
            block = one_row_for_each_point(table, block)
            if table.roles["id"]:
                table.refuse(block, "shape", block[STEP] > 0, "a further point under one id")
        blocks.append(block)
        if sum(map(len, blocks)) > most_devices:
            raise InputError(f"{table.path}: more than the limit of {most_devices:,} devices.")
    if not sum(map(len, blocks)):
        raise InputError(f"{table.path}: has a header and no devices.")
    rows = pl.concat(blocks)
    if table.roles["id"]:  # without ids, two devices may share a mast
        rows = rows.unique(
            [name for name in rows.columns if name != LINE], keep="first", maintain_order=True
        )
    return rows


def _check_has_no_rates(table: Table) -> None:
    for name in table.unexplained().values():
        if not {"rate", "rates", "packets", "pkts", "pps"}.isdisjoint(words(name)):
            table.doubt(f"Does '{name}' hold packets per second?", "rate with that name, or none")


def _check_is_no_track(table: Table, rows: pl.DataFrame) -> None:
    """Ask about a column that looks like times, if the rows could be the tracks of vehicles."""
    is_track = forms_tracks(table)
    if len(rows) > _TOO_FEW_TO_TELL and not is_track:
        return
    guessed = [] if candidates(table.meanings, "time") else table.roles["time"]
    for index in [*table.unexplained(), *guessed]:
        cells = rows[str(index)].cast(pl.String)
        values = cells.str.replace(",", ".").cast(pl.Float64, strict=False).clip(-1e99, 1e99)
        steps = np.diff(values.to_numpy())
        is_in_order = is_mostly_in_order(steps) if is_track else (steps >= 0).all()
        if (is_in_order and cells.n_unique() > 2) or mostly_match(cells, r"\d:\d\d"):
            question = f"The column '{table.names[index]}' could hold times. {_IF_A_TRACE}."
            table.doubt(question, "id=none if these are devices")

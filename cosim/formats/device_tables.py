"""Static devices from a table of positions, with optional ids and rates."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from cosim.formats.cells import NumberReader, read_ids
from cosim.formats.columns import words
from cosim.formats.geography import is_in_degrees
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import Table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

PREFIX = "devices.table"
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
    table = Table(path, options, PREFIX)
    table.require("x", "y")
    blocks: list[pl.DataFrame] = []
    for block in table.blocks():
        blocks.append(block)
        if sum(map(len, blocks)) > most_devices:
            raise InputError(f"{path}: more than the limit of {most_devices:,} devices.")
    if not blocks:
        raise InputError(f"{path}: has a header and no devices.")
    rows, numbers = pl.concat(blocks), NumberReader(table)
    x, y = (numbers.read(rows, role).copy() for role in ("x", "y"))

    ids = rates_pps = None
    if table.roles["id"]:
        names = read_ids(table, rows)
        table.refuse(rows, "id", ~names.is_first_distinct(), f"as in an earlier row. {_IF_A_TRACE}")
        ids = names.to_list()
    elif not options.id:
        _check_is_no_track(table, rows)
    if table.roles["rate"]:
        rates = numbers.read(rows, "rate", optional=True)
        table.refuse(rows, "rate", pl.Series(rates < 0), "which is negative")
        rates_pps = [None if math.isnan(rate) else rate for rate in rates.tolist()]
    elif not options.rate:
        _check_has_no_rates(table)
    in_degrees = is_in_degrees(x, y, table.units(), path, PREFIX)
    has_no_fix = pl.Series(in_degrees & (x == 0) & (y == 0))
    table.refuse(rows, "x", has_no_fix, "as from a GPS without a fix")
    return DeviceTable(x, y, in_degrees, ids, rates_pps)


def _check_has_no_rates(table: Table) -> None:
    for name in table.unexplained().values():
        if not {"rate", "packets", "pps"}.isdisjoint(words(name)):
            raise InputError(
                f"{table.path}: does '{name}' hold packets per second? "
                f"Pass --set {PREFIX}.rate with that name, or none."
            )


def _check_is_no_track(table: Table, rows: pl.DataFrame) -> None:
    """Reject a table with a column that looks like times: it may be one vehicle's log."""
    for index, name in table.unexplained().items():
        cells = rows[str(index)].cast(pl.String)
        values = cells.str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()
        steps = np.diff(values)
        rises = len(steps) > 1 and (steps >= 0).all() and (steps > 0).mean() >= 0.5
        if rises or cells.str.contains(r"\d:\d\d").fill_null(False).all():
            raise InputError(
                f"{table.path}: the column '{name}' could hold times. {_IF_A_TRACE}; "
                f"if these are devices, pass --set {PREFIX}.id=none."
            )

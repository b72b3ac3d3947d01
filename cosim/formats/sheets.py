"""The rows that every reader of tables returns, and where a table's header stands."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from cosim.formats.columns import candidates, is_unit, names_axes
from cosim.formats.layouts import BARE_PAIR
from cosim.formats.table_options import TableOptions

HEAD_ROWS = 100
Row = Sequence[str]


class Sheet(NamedTuple):
    """Columns with their names, before anything is known of what they mean."""

    names: list[str]  # "1", "2" and so on, if there is no header
    blocks: Callable[[], Iterable[pl.DataFrame]]  # the rows after the header, in parts
    header_line: int = 0
    title: str = ""  # of a workbook's sheet or a GeoPackage's layer
    delimiter: str = ""  # if it is a text file
    crs: Any = None  # the coordinate system that the file names, in a form that PROJ knows
    implied: Mapping[str, Any] = {}  # the `TableOptions` that the format settles


def sheet_of(columns: Mapping[str, Sequence[Any]] | pl.DataFrame, **more: Any) -> Sheet:
    """Make a sheet of columns that are all in memory. `more` are its other fields."""
    rows = pl.DataFrame(columns, strict=False)
    return Sheet(rows.columns, lambda: [rows], **more)


def numbered(count: int) -> list[str]:
    """Return the names of the columns of a table without a header."""
    return [str(index + 1) for index in range(count)]


def find_header(rows: Sequence[Row], options: TableOptions) -> tuple[int, list[str]]:
    """Return how many of these first rows stand before the data, and the columns' names."""
    data = [at for at, row in enumerate(rows) if _is_data(row)]
    filled = [sum(map(bool, row)) for row in rows]
    texts = [at for at in range(len(rows)) if filled[at] and at not in data]
    named = [at for at in texts if names_axes(rows[at], options)]
    if named:
        starts = [at for at in data if at > named[0]]
    else:  # a title may hold numbers too, but is narrower than the rows
        starts = [at for at in data if _has_shape(rows[at])]
        starts = starts or [at for at in data if 2 * filled[at] > filled[data[-1]]]
    start = min(starts, default=len(rows))
    if not named:  # the header names a column of shapes, or has unknown names, or there is none
        width = max(map(len, rows[start : start + 1] or rows), default=0)
        least = filled[start] if starts else max(filled, default=0)
        above = [at for at in texts if at < start and filled[at] >= least]
        # Between spaces, a title may have more words than a row has values.
        fitting = [at for at in above if filled[at] <= max(map(len, rows[start:] or rows))]
        named = [at for at in above if candidates(rows[at], "shape")][:1] or fitting
        if not named:
            return start, numbered(width)
    header = max(at for at in named if at < start) if starts else named[0]  # after any title
    names, below = list(rows[header]), rows[header + 1] if header + 1 < start else []
    if any(below) and len(below) <= len(names) and all(map(is_unit, below)):
        names[: len(below)] = (f"{a} {b}".strip(" -") for a, b in zip(names, below, strict=False))
        header += 1
    return header + 1, names


def _is_data(row: Row) -> bool:
    """Whether a row holds a shape, or at least two numbers or times among a third of its values."""
    numbers = sum(bool(re.fullmatch(r"[-+−]?\d[-\d./,:+ TZeE]*", cell)) for cell in row)
    return _has_shape(row) or numbers >= max(2, sum(map(bool, row)) / 3)


def _has_shape(row: Row) -> bool:
    return any(
        re.match(rf"(?i)(srid=\d+;)?[a-z ]*[(\[]+ *(-?[\d.]+[ ,]+-?\d|\])|{BARE_PAIR}", cell)
        for cell in row
    )

"""What a table's column of times means: a unit, frames, a clock, or dates in some order."""

import re
from array import array

import numpy as np
import polars as pl

from cosim.formats import dates
from cosim.formats.cells import read_numbers
from cosim.formats.columns import SECONDS_IN, size_of_unit, words
from cosim.formats.layouts import mostly_match
from cosim.formats.tables import Table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

_DAY_S = 86_400
_MIDNIGHT_GAP_S = 600
_FRAME_RATES_HZ = (5, 10, 12, 15, 20, 24, 25, 30, 50, 60)
_NUMBER = r"^[-+−]?[\d ,]*[.,]?\d*([eE][-+]?\d+)?$|^\d{1,3}(\.\d{3})+(,\d+)?$"


class TimeReader:
    """Parses the times of one table or of several, block by block.

    Dates are read both day first and month first, for as long as both fit.
    """

    def __init__(self) -> None:
        self._readings = {first: array("d") for first in dates.ORDERS}
        self._alike = array("d")  # the times before the first date that the order may change
        self._table: Table | None = None
        self._unit_s: float | None = None
        self.form = ""  # what was understood, in words

    def add(self, table: Table, block: pl.DataFrame) -> None:
        """Parse a block's times. Raise an InputError for one that cannot be read."""
        cells = table.cells(block, "time")
        table.refuse(block, "time", cells.is_null(), "")
        if table is not self._table:
            self._table, self._unit_s = table, _unit_s(table, block, cells)
        if self._unit_s:
            self.form = f"units of {self._unit_s:g} s"
            found = {"": pl.Series(read_numbers(table, block, "time") * self._unit_s)}
        else:
            self.form, found = "dates or clock times", self._parse(table, block, cells)
        for first, seconds in sorted(found.items(), key=lambda each: -each[1].null_count()):
            if seconds.has_nulls() and first and len(self._readings) > 1:
                del self._readings[first]
                continue
            mend = f"Give its pattern with --set {table.prefix}.time_format=PATTERN"
            table.refuse(
                block, "time", seconds.is_null(), f"which is no time of a known form. {mend}"
            )
            is_alike = not (first or any(self._readings.values()))
            kept = [self._readings[first]] if first else self._readings.values()
            for times in [self._alike] if is_alike else kept:
                times.frombytes(seconds.to_numpy().tobytes())

    def _parse(self, table: Table, block: pl.DataFrame, cells: pl.Series) -> dict[str, pl.Series]:
        """Return the seconds under "", or for each order of day and month that still fits."""
        if cells.dtype == pl.Duration:
            return {"": cells.dt.total_microseconds() / 1e6}
        cells = cells.cast(pl.String)
        if table.roles["date"] and mostly_match(cells, r"^\d\d?:\d\d"):
            days = table.cells(block, "date").cast(pl.String).str.replace("[ T]00:00:00.*", "")
            cells = days + " " + cells
        if pattern := table.options.time_format:
            try:
                return {"": dates.by_pattern_s(cells, pattern)}
            except pl.exceptions.PolarsError:
                raise InputError(
                    f"{table.prefix}.time_format: '{pattern}' is no pattern of a date and time."
                ) from None
        if mostly_match(cells.head(1), r"^[\d:.,]*:[\d:.,]*$|^\d+ day"):
            return {"": dates.duration_s(cells)}
        hours, after_s = dates.split_off_hours(cells)
        texts, found = hours.unique().drop_nulls(), {}
        for first in self._readings:
            starts_s = pl.Series([dates.hour_s(text, first) for text in texts], dtype=pl.Float64)
            found[first] = hours.replace_strict(texts, starts_s, default=None) + after_s
        one, *others = found.values()
        return {"": one} if all(map(one.equals, others)) and not one.has_nulls() else found

    def add_zeros(self, count: int) -> None:
        """Add rows that have no times, and so all begin together."""
        for times in self._readings.values() if any(self._readings.values()) else [self._alike]:
            times.frombytes(bytes(8 * count))

    def seconds(self, table: Table) -> Floats:
        """Return all the times in seconds, [row]. Notes a doubt if the dates allow two orders."""
        one, *others = map(np.asarray, self._readings.values())
        times_s = np.concatenate([self._alike, one]) if len(one) else np.asarray(self._alike)
        for other in others if len(one) else ():
            if np.ptp(np.concatenate([self._alike, other]) - times_s) > 1e-3:
                question = "The dates may be {} or {}.".format(*dates.ORDERS.values())
                table.doubt(question, "time_format='%d/%m/%Y %H:%M:%S', or the like")
        if len(times_s) and not self._unit_s and times_s.max() < _DAY_S:
            _join_at_midnight(times_s)
        return times_s


def _unit_s(table: Table, block: pl.DataFrame, cells: pl.Series) -> float | None:
    """Return the seconds in one unit of a column of numbers, or None for dates and clock times."""
    options, name = table.options, table.meanings[table.roles["time"][0]]
    if options.time_format:
        sizes = (
            size for unit, size in SECONDS_IN.items() if re.fullmatch(unit, options.time_format)
        )
        return next(sizes, None)
    is_compact = mostly_match(cells, r"^(19|20)\d\d[01]\d[0-3]\d([0-2]\d{5}(\.\d*)?)?$")
    if is_compact or not mostly_match(cells.head(1), _NUMBER):
        return None
    if options.interval_s and not table.roles["shape"]:
        return options.interval_s
    times = read_numbers(table, block, "time")
    if table.roles["time"][0] in table.roles["frame"] or {"frame", "frames"} & set(words(name)):
        return _frame_s(table, block, times)
    if named_s := size_of_unit(name, "time", SECONDS_IN):
        return named_s
    for unit_s in (1e-9, 1e-6, 1e-3):
        if times.min() * unit_s > 1e8:  # since 1970
            return unit_s
    distinct = np.unique(times[:100_000])
    steps, seconds = np.diff(distinct), np.floor(distinct) % 100
    is_sixty_based = (seconds < 60).all() and len(set(seconds)) > 5 and np.ptp(distinct) > 100
    if is_sixty_based and len(distinct) > 20 and distinct[0] > 1000 and distinct[-1] < 240_000:
        question = "The times look like hours, minutes and seconds run together."
        table.doubt(question, "time_format='%H%M%S%.f' or s")
    if 25_000 < times.min() < 60_000 and len(steps) and np.median(steps) < 0.009:
        table.doubt("The times look like a spreadsheet's day numbers.", "time_format=days or s")
    return 1.0


def _frame_s(table: Table, block: pl.DataFrame, frames: Floats) -> float:
    """Tell the frame rate from velocities in m/s, such as highD has, or else ask for it."""
    if table.roles["x"] and table.roles["y"] and table.roles["vx"] and table.roles["vy"]:
        x, y, vx, vy = (read_numbers(table, block, role) for role in ("x", "y", "vx", "vy"))
        order = np.lexsort((frames, table.cells(block, "id").rank("dense").fill_null(0).to_numpy()))
        steps, speeds_mps = np.diff(frames[order]), np.hypot(vx, vy)[order][1:]
        moves_m = np.hypot(np.diff(x[order]), np.diff(y[order]))
        tells = (steps > 0) & (speeds_mps > 0.5) & (moves_m > 0)
        if tells.any():
            rate_hz = np.median(speeds_mps[tells] * steps[tells] / moves_m[tells])
            for usual_hz in _FRAME_RATES_HZ:  # velocities in another unit give none of these
                if abs(rate_hz / usual_hz - 1) < 0.02:
                    return 1 / usual_hz
    question = f"'{table.name_of('time')}' counts frames. What is the frame rate?"
    table.doubt(question, "interval_s=SECONDS, such as 0.04 for 25 frames a second")
    return 1.0


def _join_at_midnight(times_s: Floats) -> None:
    """If a log runs past midnight, add one day to the times after midnight, in place."""
    distinct_s = np.unique(times_s)
    holes_s, across_s = np.diff(distinct_s), _DAY_S - np.ptp(distinct_s)
    if 0 < across_s < min(_MIDNIGHT_GAP_S, holes_s.max(initial=0) / 10):
        times_s[times_s <= distinct_s[holes_s.argmax()]] += _DAY_S

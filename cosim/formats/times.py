"""Seconds from a table's column of times."""

from __future__ import annotations

import re
from array import array

import numpy as np
import polars as pl

from cosim.formats.cells import NumberReader
from cosim.formats.columns import words
from cosim.formats.tables import Table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

_DAY_S = 86_400
_SECONDS_IN = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60, "h": 3600, "days": _DAY_S}
_UNIT_WORDS = {
    "ms": "ms|msecs?|milli.*",
    "us": "us|micro.*",
    "ns": "ns|nano.*",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
}
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)(\D|$)"  # 20240305T083000
_CLOCK_12 = "%I:%M:%S%.f %p"
_MIDNIGHT_GAP_S = 600
_CLOCK = r"^(?:(\d+):)?(\d+):(\d\d):(\d\d(?:\.\d*)?)$"
_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"]
_DATES += ["%d %b %Y", "%d-%b-%Y", "%b %d, %Y"]
_DAY_TIMES = [" %H:%M:%S%.f", " %H:%M:%S%.f%#z", " %H:%M", " %I:%M:%S%.f %p", " %I:%M %p"]


class TimeReader:
    """Parses a column of times, block by block.

    It keeps every format that has fitted so far, such as both day first and month first.
    """

    def __init__(self, table: Table, numbers: NumberReader) -> None:
        self._table, self._numbers = table, numbers
        self._readings: dict[str, array[float]] = {}
        self._mend = f"--set {table.prefix}.time_format"

    def add(self, block: pl.DataFrame) -> None:
        """Parse a block's times, and drop the formats that do not fit them."""
        table = self._table
        cells = table.cells(block, "time")
        if cells.dtype.is_temporal() or table.roles["date"]:
            cells = _temporal_as_text(table, block, cells)
        table.refuse(block, "time", cells.is_null(), "")
        if not self._readings:
            self._readings = {form: array("d") for form in self._possible_forms(cells)}
        for form, parts in list(self._readings.items()):
            seconds = self._parse(block, cells, form)
            if seconds.has_nulls() and len(self._readings) > 1:
                del self._readings[form]
                continue
            cause = f"which is no time of a known form. Give its pattern with {self._mend}=PATTERN"
            table.refuse(block, "time", seconds.is_null(), cause)
            parts.frombytes(seconds.to_numpy().tobytes())

    def _possible_forms(self, cells: pl.Series) -> list[str]:
        stated = self._table.options.time_format
        if stated:
            return ["number" if stated in _SECONDS_IN else stated]
        first = _tidy_times(cells.head(1))
        if cells.dtype.is_float() or ":" not in first[0]:
            return ["number"]
        dates = [date for date in _DATES if not _dated(first, date).has_nulls()]
        return dates or [_CLOCK_12 if first[0].upper().endswith("M") else "clock"]

    def _parse(self, block: pl.DataFrame, cells: pl.Series, form: str) -> pl.Series:
        if form == "number":
            return pl.Series(self._numbers.read(block, "time"))
        if form in _DATES:
            return _dated(_tidy_times(cells), form)
        if form != "clock":
            try:
                return _by_pattern(cells.cast(pl.String), form)
            except pl.exceptions.PolarsError:
                raise InputError(
                    f"{self._mend}: '{form}' is no pattern of a date and time."
                ) from None
        parts = _tidy_times(cells).str.extract_groups(_CLOCK).struct.unnest().cast(pl.Float64)
        days, hours, minutes, seconds = parts.get_columns()
        return ((days.fill_null(0) * 24 + hours) * 60 + minutes) * 60 + seconds

    def seconds(self) -> Floats:
        """Return all the times in seconds, [row]. Call it once, after the last `add`.

        Raises an InputError if the date format or the unit is ambiguous.
        """
        (form, parts), *others = self._readings.items()
        times = np.asarray(parts)
        for other_form, other_parts in others:
            if np.ptp(np.asarray(other_parts) - times) > 1e-3:
                raise InputError(
                    f"{self._table.path}: the dates may be {form} or {other_form}. "
                    f"Choose as in {self._mend}='{form} %H:%M:%S'."
                )
        self._readings.clear()
        if form == "number":
            times *= _SECONDS_IN[self._unit(times)]
        elif _is_time_of_day(form):
            _join_at_midnight(times)
        return times

    def _unit(self, times: Floats) -> str:
        table = self._table
        if table.options.time_format:
            return table.options.time_format
        named = words(table.names[table.roles["time"][0]])
        for unit, pattern in _UNIT_WORDS.items():
            if any(re.fullmatch(f"(time|timestamp|t)?({pattern})", word) for word in named):
                return unit
        for unit, least_epoch in [("ns", 1e17), ("us", 1e14), ("ms", 1e11)]:
            if times.min() > least_epoch:
                return unit
        distinct = np.unique(times[:100_000])
        steps, seconds = np.diff(distinct), np.floor(distinct) % 100
        is_sixty_based = (seconds < 60).all() and len(set(seconds)) > 5 and np.ptp(distinct) > 100
        if is_sixty_based and len(distinct) > 20 and distinct[0] > 1000 and distinct[-1] < 240_000:
            raise InputError(
                f"{table.path}: the times look like hours, minutes and seconds run together. "
                f"Say what they are with {self._mend}='%H%M%S%.f' or s."
            )
        if 25_000 < times.min() < 60_000 and len(steps) and np.median(steps) < 0.009:
            raise InputError(
                f"{table.path}: the times look like a spreadsheet's day numbers. "
                f"Say what they are with {self._mend}=days or s."
            )
        return "s"


def _temporal_as_text(table: Table, block: pl.DataFrame, cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.Duration:
        cells = cells.dt.total_nanoseconds().cast(pl.Time)
    cells = cells.cast(pl.String)
    if table.roles["date"] and cells.str.contains(r"^\d\d?:\d\d").any():
        return table.cells(block, "date").cast(pl.String) + " " + cells
    return cells


def _tidy_times(cells: pl.Series) -> pl.Series:
    cells = cells.cast(pl.String).str.replace(_COMPACT, "$1-$2-$3 $4:$5:$6$7")
    cells = cells.str.replace(r"(\d)(?:T|,? +)(\d\d?:)", "$1 $2")
    return cells.str.replace(r"(:\d\d),", "$1.").str.replace(r" ?(UTC|GMT)$", "Z")


def _dated(cells: pl.Series, date: str) -> pl.Series:
    """Seconds since 1970. A time without a zone counts as UTC."""
    seconds = _by_pattern(cells, date + _DAY_TIMES[0])
    for day_time in [*_DAY_TIMES[1:], ""]:
        if seconds.has_nulls():
            seconds = seconds.fill_null(_by_pattern(cells, date + day_time))
    if date.startswith("%Y"):  # or 01/02/24 would pass for a day in the year 1
        return seconds.set(seconds.fill_null(0) < -3e9, None)
    return seconds


def _by_pattern(cells: pl.Series, pattern: str) -> pl.Series:
    if _is_time_of_day(pattern):
        cells, pattern = "1970-01-01 " + cells, "%F " + pattern
    return cells.str.to_datetime(pattern, time_unit="us", strict=False).dt.epoch("us") / 1e6


def _is_time_of_day(form: str) -> bool:
    return form == "clock" or (form.startswith("%") and not re.search("%-?[YymbBdeFDjs+]", form))


def _join_at_midnight(times_s: Floats) -> None:
    """If a log runs past midnight, add one day to the times after midnight, in place."""
    distinct_s = np.unique(times_s)
    holes_s, across_s = np.diff(distinct_s), _DAY_S - np.ptp(distinct_s)
    if 0 < across_s < min(_MIDNIGHT_GAP_S, holes_s.max(initial=0) / 10):
        times_s[times_s <= distinct_s[holes_s.argmax()]] += _DAY_S

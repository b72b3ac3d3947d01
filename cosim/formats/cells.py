"""Numbers, times and ids from a table's cells."""

import numpy as np
import polars as pl

from cosim.formats.columns import plain
from cosim.formats.tables import LINE, Table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

_GROUPED_BY = {
    ",": r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    ".": r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_SECONDS_IN = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "days": 86_400}
_CLOCK = r"^(?:(\d+):)?(\d+):(\d\d):(\d\d(?:\.\d*)?)$"
_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"]
_DATES += ["%d %b %Y", "%d-%b-%Y", "%b %d, %Y"]
_DAY_TIMES = [" %H:%M:%S%.f", " %H:%M:%S%.f%#z", " %H:%M", " %I:%M:%S%.f %p", " %I:%M %p"]


def refuse(table: Table, block: pl.DataFrame, role: str, is_bad: pl.Series, cause: str) -> None:
    """If any row is bad, raise an error that names the first one's place and value."""
    if is_bad.any():
        line, value = block.filter(is_bad).select(LINE, table.column(role)).row(0)
        name = table.names[table.roles[role][0]]
        problem = "has no value" if value is None else f"is '{str(value)[:50]}', {cause}"
        raise InputError(f"{table.place(line)}: {name} {problem}.")


class NumberReader:
    """Learns from each block what the table's decimal mark is."""

    def __init__(self, table: Table) -> None:
        self._table = table
        stated = table.options.decimal
        self._marks = {"." if stated == "point" else ","} if stated else set()

    def read(self, block: pl.DataFrame, role: str, optional: bool = False) -> Floats:
        cells = block.select(self._table.column(role)).to_series()
        numbers = cells.cast(pl.Float64, strict=False)
        may_be_grouped = self._table.delimiter == ";" or "," in self._marks
        if cells.dtype == pl.String and (
            numbers.null_count() > cells.null_count() or may_be_grouped
        ):
            numbers = self._spelled_otherwise(block, role, cells)
        is_bad = ~numbers.is_finite().fill_null(False) & (cells.is_not_null() | (not optional))
        refuse(self._table, block, role, is_bad, "which is not a finite number")
        return numbers.to_numpy()

    def _spelled_otherwise(self, block: pl.DataFrame, role: str, cells: pl.Series) -> pl.Series:
        table, cells = (
            self._table,
            cells.str.replace_many([" ", "\u00a0", "\u202f", "'", "−"], ["", "", "", "", "-"]),
        )
        in_doubt = cells.str.contains(_EITHER_WAY).fill_null(False)
        marks = self._marks
        if in_doubt.any() and len(marks) != 1:
            marks = self._learn_marks(block)
            if not marks and in_doubt.sum() == cells.count():  # three decimals throughout
                marks = {cells.filter(in_doubt)[0][-4]} - {table.delimiter}
            if len(marks) != 1:
                mend = f"--set {table.prefix}.decimal=point or comma"
                refuse(
                    table,
                    block,
                    role,
                    in_doubt,
                    f"which may group thousands. Pass {mend}",
                )
        for mark, pattern in _GROUPED_BY.items():
            is_grouped = cells.str.contains(pattern).fill_null(False) & (
                ~in_doubt | (mark not in marks)
            )
            if is_grouped.any():
                cells = cells.str.replace_all(mark, "", literal=True).zip_with(is_grouped, cells)
        return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)

    def _learn_marks(self, block: pl.DataFrame) -> set[str]:
        """A mark is decimal if it stands anywhere that a group of thousands cannot."""
        for role in ("x", "y", "time", "rate"):
            cells = block.select(self._table.column(role).cast(pl.String)).to_series()
            for mark, pattern in _GROUPED_BY.items():
                is_number = cells.str.contains(rf"^[-+]?[\d.,]*\{mark}\d+$".replace("\\,", ","))
                if (is_number & ~cells.str.contains(pattern)).any():
                    self._marks.add(mark)
        return self._marks


class TimeReader:
    """Keeps every reading that has fitted so far, such as day first and month first."""

    def __init__(self, table: Table, numbers: NumberReader) -> None:
        self._table, self._numbers = table, numbers
        self._readings: dict[str, list[Floats]] = {}
        self._mend = f"--set {table.prefix}.time_format"

    def add(self, block: pl.DataFrame) -> None:
        table = self._table
        cells = block.select(table.column("time")).to_series()
        if cells.dtype.is_temporal() or table.roles["date"]:
            cells = _temporal_as_text(table, block, cells)
        refuse(table, block, "time", cells.is_null(), "")
        if not self._readings:
            self._readings = {form: [] for form in self._possible_forms(cells)}
        for form, parts in list(self._readings.items()):
            seconds = self._parse(block, cells, form)
            if seconds.has_nulls() and len(self._readings) > 1:
                del self._readings[form]
                continue
            cause = f"which is no time of a known form. Give its pattern with {self._mend}=PATTERN"
            refuse(table, block, "time", seconds.is_null(), cause)
            parts.append(seconds.to_numpy())

    def _possible_forms(self, cells: pl.Series) -> list[str]:
        stated = self._table.options.time_format
        if stated:
            return ["number" if stated in _SECONDS_IN else stated]
        if cells.dtype != pl.String or ":" not in cells[0]:
            return ["number"]
        first = _tidy_times(cells.head(1))
        return [date for date in _DATES if not _dated(first, date).has_nulls()] or ["clock"]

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
        (form, parts), *others = self._readings.items()
        times = np.concatenate(parts)
        for other_form, other_parts in others:
            if np.ptp(np.concatenate(other_parts) - times) > 1e-3:
                raise InputError(
                    f"{self._table.path}: the dates may be {form} or {other_form}. "
                    f"Choose as in {self._mend}='{form} %H:%M:%S'."
                )
        self._readings.clear()
        if form == "number":
            times *= _SECONDS_IN[self._unit(times)]
        return times

    def _unit(self, times: Floats) -> str:
        table = self._table
        if table.options.time_format:
            return table.options.time_format
        name = plain(table.names[table.roles["time"][0]])
        for unit, least_epoch in [("ns", 1e17), ("us", 1e14), ("ms", 1e11)]:
            if name.endswith(unit) or times.min() > least_epoch:
                return unit
        steps = np.diff(np.unique(times[:100_000]))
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
        return block.select(table.column("date").cast(pl.String)).to_series() + " " + cells
    return cells


def _tidy_times(cells: pl.Series) -> pl.Series:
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
    return cells.str.to_datetime(pattern, time_unit="us", strict=False).dt.epoch("us") / 1e6


def read_ids(table: Table, block: pl.DataFrame) -> pl.Series:
    ids = block.select(table.column("id").cast(pl.String)).to_series()
    is_garbled = ids.str.contains("\ufffd", literal=True).fill_null(True)
    refuse(table, block, "id", is_garbled, "which is not UTF-8. Save the file as UTF-8")
    is_total = ids.str.contains(r"(?i)^((grand )?totals?|sum|summe|gesamt):?$") & (
        block[LINE] == block[LINE][-1]
    )
    refuse(table, block, "id", is_total, "which looks like a row of totals. Remove or rename it")
    return ids

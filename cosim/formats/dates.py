"""Seconds from dates and clock times in text."""

import re
from datetime import UTC, datetime

import polars as pl
from dateutil import parser

_NO_COLONS = r"^((?:19|20)\d\d)-?(\d\d)-?(\d\d)[T_ -]?(\d\d)[-.]?(\d\d)[-.]?(\d\d)(\D|$)"
_STAMP = r"^([^:]*\d):([0-5][0-9])(?::([0-6][0-9](?:[.,][0-9]+)?))?($|[^\d.,:].*$)"
_DURATION = r"^(?:(\d+)(?::| days?,? ))?(\d+):(\d\d):(\d\d(?:[.,]\d*)?)$"
_EITHER_ORDER = re.compile(r"(?<![\d/.-])(\d\d?)[/-]\d\d?[/-]\d\d")
_NO_DATE = datetime(1970, 1, 1)
ORDERS = {"day": "%d/%m/%Y", "month": "%m/%d/%Y"}


def split_off_hours(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Split times into the text of their full hour, and the seconds after it.

    Even a long log has few hours, so that the slow `hour_s` has little to do.
    """
    cells = cells.str.replace(_NO_COLONS, "$1-$2-$3 $4:$5:$6$7")
    before, minutes, seconds, after = cells.str.extract_groups(_STAMP).struct.unnest()
    hours = (before + ":00" + after).fill_null(cells.set(cells.str.contains(":"), None))
    return hours, (60 * minutes.cast(pl.Float64) + _number(seconds).fill_null(0)).fill_null(0)


def hour_s(text: str, first: str) -> float | None:
    """Return a time in seconds since 1970, or None. `first` is "day" or "month", for 01/02/2024.

    A time without an offset counts as UTC.
    """
    in_doubt = _EITHER_ORDER.search(text)
    is_day_first = first == "day" if in_doubt else not re.match(r"\d{4}", text)
    try:
        # dateutil would read GMT+1 as one hour behind, and some names by this machine's own zone.
        text = re.sub(r"(GMT|UTC)(?=[-+])|\(.*\)$", "", text[:100])
        time = parser.parse(text, default=_NO_DATE, dayfirst=is_day_first, tzinfos=_zone_offset_s)
        if re.search(r"\d\D+\d|\d{8}", text) and (
            not in_doubt or getattr(time, first) == int(in_doubt[1])
        ):
            return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except ValueError, ArithmeticError:
        pass
    return None


def _zone_offset_s(name: str | None, offset_s: int | None) -> int:
    """Only differences of time count, so of a zone's name only summer time matters."""
    return offset_s or 3600 * bool(re.fullmatch("[A-Z]{1,2}DT|[CEW]EST|BST", name or ""))


def duration_s(cells: pl.Series) -> pl.Series:
    """Return the seconds of [days:]hours:minutes:seconds, or null."""
    days, hours, minutes, seconds = map(
        _number, cells.str.extract_groups(_DURATION).struct.unnest()
    )
    return ((days.fill_null(0) * 24 + hours) * 60 + minutes) * 60 + seconds


def by_pattern_s(cells: pl.Series, pattern: str) -> pl.Series:
    """Return the seconds since 1970 of times in a strftime pattern, or null."""
    if not re.search("%-?[YymbBdeFDjs+]", pattern):
        cells, pattern = "1970-01-01 " + cells, "%F " + pattern
    return cells.str.to_datetime(pattern, time_unit="us", strict=False).dt.epoch("us") / 1e6


def _number(cells: pl.Series) -> pl.Series:
    return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)

"""What columns mean where their names do not say: in known data sets, and without a header."""

import re
from collections.abc import Sequence
from typing import Any

import polars as pl

from cosim.formats.columns import plain

_NGSIM = ["vehicleid", "frameid", "totalframes", "globaltime", "localx", "localy"]
_CLOCK = r"\d:\d\d"
_DATE = r"^\d{1,4}[-./]\w{1,3}[-./]\d{1,4}$"
_EPOCH = r"^1\d{9}(\d{3}){0,3}([.,]\d+)?$"
_NEAR_ROME = r"\(4\d\.\d+ 1\d\."
BARE_PAIR = r"^-?\d+\.\d+, ?-?\d+\.\d+$"  # as copied from an online map
SHAPE = (
    r"(?i)^(srid=\d+;)?(multi)?(point|linestring|polygon)[ zm]*(\(|empty)|^[\[(][\[( ]*(-?\d|\])"
    f"|{BARE_PAIR}"
)


def mostly_match(cells: pl.Series, pattern: str) -> bool:
    """Whether a column has values, and most of the first ones fit a pattern.

    The others are then reported with their lines.
    """
    texts = cells.drop_nulls().head(200).cast(pl.String)
    return len(texts) > 0 and texts.str.contains(pattern).sum() >= 0.75 * len(texts)


def holds_times(cells: pl.Series) -> bool:
    """Whether a column's values are clock times, or times since 1970."""
    return mostly_match(cells, _CLOCK) or mostly_match(cells, _EPOCH)


def options_of_data_set(
    meanings: Sequence[str], names: Sequence[str], rows: pl.DataFrame
) -> dict[str, Any]:
    """Return the `TableOptions` that a public data set with these columns has by its manual."""
    name_of = dict(zip(map(plain, meanings), names, strict=True))
    has = name_of.keys()
    is_global = "globaltime" in has and "localx" not in has
    x, y = ("globalx", "globaly") if is_global else ("localx", "localy")
    if has >= {"vehicleid", x, y} and has & {"globaltime", "frameid"}:  # NGSIM
        clock: dict[str, Any] = {"interval_s": 0.1}
        if "globaltime" in has:  # a time since 1970 tells its own unit
            is_clear = holds_times(rows[:, list(names).index(name_of["globaltime"])])
            clock = {} if is_clear else {"time_format": "ms"}
        return {"x": name_of[x], "y": name_of[y], "units": "feet", **clock}
    if has >= {"tripid", "timestamp", "polyline"} and has & {"taxiid", "calltype"}:  # Porto
        return {"id": name_of["tripid"], "interval_s": 15.0, "units": "degrees"}
    return {}


def guess_meanings(rows: pl.DataFrame) -> list[str]:
    """Name the columns of a table without a header, as far as their values leave no doubt."""
    columns = [cells.cast(pl.String) for cells in rows.get_columns()]
    while columns and columns[-1].is_null().all():
        columns.pop()
    signs = "".join(map(_sign, columns))
    meanings = [{"T": "time", "D": "date", "S": "geometry"}.get(sign, "") for sign in signs]
    if re.fullmatch("[ib]{3}T[fgib]{14,20}", signs):
        meanings[: len(_NGSIM)] = _NGSIM
    elif signs.count("T") > 1:
        meanings = ["" if meaning == "time" else meaning for meaning in meanings]
    elif signs == "ggbT":  # San Francisco's cabs
        meanings[:3] = "lat", "lon", "occupied"
        meanings[:2] = meanings[:2][:: -1 if _reach(columns[0]) > 90 else 1]
    elif re.fullmatch("[ib]TS", signs) and mostly_match(columns[2], _NEAR_ROME):
        meanings[2] = "latitude, longitude"  # Rome's taxis, against the rule of WKT
    elif signs.count("g") == 2 and "gg" in signs:
        at = signs.index("gg")
        is_wide = [_reach(cells) > 90 for cells in columns[at : at + 2]]
        if sum(is_wide) == 1:  # which only a longitude can be
            meanings[at : at + 2] = ("lon", "lat") if is_wide[0] else ("lat", "lon")
    elif re.fullmatch("w?[fib]{2}", signs):
        meanings[-2:] = "x", "y"
    if re.match("w|[ib].*[TS]|[ib]gg$", signs) and not meanings[0]:
        meanings[0] = "id"
    return meanings + [""] * (rows.width - len(meanings))


def _sign(cells: pl.Series) -> str:
    """Time, Date, Shape, b for 0 or 1, integer, g for what could be degrees, float, or word."""
    if holds_times(cells):
        return "T"
    patterns = {
        "D": _DATE,
        "S": SHAPE,
        "b": "^[01]$",
        "i": r"^-?\d+(\.0)?$",
        "f": r"^[-+]?\d*[.,]?\d+([eE][-+]?\d+)?$",
    }
    sign = next((sign for sign, pattern in patterns.items() if mostly_match(cells, pattern)), "w")
    is_fine = sign == "f" and cells.str.contains(r"[.,]\d{4}").any()
    if is_fine and _reach(cells) <= 180:
        quartiles = [_numbers(cells).quantile(share) or 0.0 for share in (0.25, 0.75)]
        return "g" if quartiles[1] - quartiles[0] < 1 else sign
    return sign


def _numbers(cells: pl.Series) -> pl.Series:
    return cells.str.replace(",", ".").cast(pl.Float64, strict=False).drop_nulls()


def _reach(cells: pl.Series) -> float:
    """The usual size of the numbers, which a few lost fixes do not change."""
    return _numbers(cells).abs().quantile(0.9) or 0.0

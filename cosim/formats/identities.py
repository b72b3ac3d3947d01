"""Which column tells a table's nodes apart, and whether those nodes move."""

from pathlib import Path

import numpy as np
import polars as pl

from cosim.formats.columns import candidates, words
from cosim.formats.layouts import all_match
from cosim.formats.positions import has_lines
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import LINE, Table, open_table
from cosim.formats.times import TimeReader
from cosim.support.errors import InputError

_SLOWEST_LOG_S = 300
_MOST_TWINS = 0.02


def is_trace(path: Path) -> bool:
    """Whether a table is a trace, and not a list of devices."""
    table = open_table(path, TableOptions(), "traffic.table")
    roles, rows = table.roles, _distinct_rows(table)
    if table.has_shapes("(?i)polygon"):
        raise InputError(
            f"{path}: holds polygons. Name it as buildings.file or no_fly of a scenario."
        )
    if not (roles["shape"] or (roles["x"] and roles["y"])):
        if roles["time"]:
            return True
        raise InputError(
            f"{path}: its columns {table.names[:30]} name no x and y, or longitude and latitude. "
            "Name them with --set devices.table.x=NAME and .y, or for a trace with "
            "--set traffic.table.x=NAME, .y, .time and .id."
        )
    if has_lines(table) or not roles["time"]:
        return has_lines(table)
    ids = _id_columns(table)
    distinct = [i for i in ids if len(rows) > 1 and rows[str(i)].is_unique().all()]
    if not distinct:
        is_named = any(candidates(table.meanings, role) for role in ("time", "date", "frame"))
        return is_named or bool(roles["id"]) or _is_log(table)
    # One id to a row: these are devices with the time of some event, unless it counts a log's rows.
    is_beside_id = table.meanings[distinct[0]].lower() == "id" and any(
        i not in distinct and _tells_apart(table, rows, i) for i in roles["id"]
    )
    if is_beside_id and candidates(table.meanings, "time"):
        return True
    return (is_beside_id or _counts_rows(rows, distinct[0])) and _is_log(table)


def choose_device_ids(table: Table) -> None:
    """Give the role "id" to the best column in which no value repeats."""
    if table.options.id is None:
        rows = _distinct_rows(table)
        distinct = [i for i in _id_columns(table) if rows[str(i)].is_unique().all()]
        # Names may repeat. An id that does is reported with its line.
        is_name = table.roles["id"] and {"name", "label"} & set(words(table.name_of("id")))
        table.roles["id"] = distinct[:1] or ([] if is_name else table.roles["id"][:1])
    table.require("id")


def choose_vehicle_ids(table: Table, is_one_of_many: bool) -> None:
    """Give the role "id" to the column that tells the vehicles apart, or note a doubt.

    A file that `is_one_of_many` in a folder is taken for one vehicle unless its times repeat.
    """
    if table.options.id is not None or table.is_pair("id") or not table.roles["time"]:
        return table.require("id")
    rows, groups = _distinct_rows(table), candidates(table.meanings, "id")
    if has_lines(table):
        table.roles["id"] = table.roles["id"][:1]
        return None
    groups = [[i for i in group if not _is_key_of_rows(table, rows, i)] for group in groups]
    fitting = [[i for i in group if _tells_apart(table, rows, i)] for group in groups]
    if best := next(filter(None, [*fitting, *groups]), []):
        table.roles["id"] = _unlike(rows, best)
        return table.require("id")

    table.roles["id"] = []
    is_whole = len(table.sample) < 5000  # in a longer file, a column may vary further down
    others = [
        i
        for i in table.unexplained()
        if _repeats(rows, i)
        and not (is_whole and rows[str(i)].n_unique() == 1)
        and not rows[str(i)].cast(pl.String).str.contains(r"^-?\d*[.,]\d*[1-9]").any()
    ]
    if _tells_apart(table, rows):
        others = [] if is_one_of_many else others
    elif len(fits := _unlike(rows, [i for i in others if _tells_apart(table, rows, i)])) == 1:
        table.roles["id"], others = fits, []
    if others:
        question = f"Does one of {[table.names[i] for i in others]} tell the vehicles apart?"
        table.doubt(question, "id=NAME, or none for a single vehicle")
    return None


def read_ids(table: Table, block: pl.DataFrame) -> pl.Series:
    """Return the id column as text. Reject blank ids, garbled ones and a last row of totals."""
    ids = table.cells(block, "id").cast(pl.String)
    table.refuse(block, "id", ids.is_null(), "")
    texts = ids.unique()
    if len(garbled := texts.filter(texts.str.contains("\ufffd|[\u0080-\u00ff]{4}"))):
        cause = "which is neither UTF-8 nor Windows-1252. Save the file as UTF-8"
        table.refuse(block, "id", ids == garbled[0], cause)
    is_total = ids.tail(1).str.contains(r"(?i)^((grand )?totals?|sum|summe|gesamt):?$")
    table.refuse(
        block.tail(1), "id", is_total, "which looks like a row of totals. Remove or rename it"
    )
    is_plain = texts.equals(texts.str.normalize())
    return ids if is_plain else ids.str.normalize()  # macOS stores an accent apart from its letter


def _distinct_rows(table: Table) -> pl.DataFrame:
    return table.sample.drop(LINE).unique(keep="first", maintain_order=True)


def _id_columns(table: Table) -> list[int]:
    """All the columns that are named like an id, the best first."""
    groups = candidates(table.meanings, "id")
    others = [i for i, name in table.unexplained().items() if words(name)[-1:] in (["id"], ["fid"])]
    return list(dict.fromkeys([i for group in groups for i in group] + others))


def _repeats(rows: pl.DataFrame, index: int) -> bool:
    return rows[str(index)].drop_nulls().is_duplicated().any()


def _counts_rows(rows: pl.DataFrame, index: int) -> bool:
    return len(rows) > 2 and all_match(rows[str(index)], r"^\d+$")


def _is_key_of_rows(table: Table, rows: pl.DataFrame, index: int) -> bool:
    """Whether each row has its own value, though time goes on."""
    has_times = table.cells(rows, "time").n_unique() > 1
    return len(rows) > 2 and has_times and not _repeats(rows, index)


def _tells_apart(table: Table, rows: pl.DataFrame, *indices: int) -> bool:
    """Whether hardly any two rows have the same time and the same value in these columns."""
    keys = rows.select(table.column("time"), table.column("date"), *map(str, indices))
    return keys.n_unique() >= (1 - _MOST_TWINS) * len(rows)


def _unlike(rows: pl.DataFrame, indices: list[int]) -> list[int]:
    """These columns, without those that group the rows just as the first does."""
    return indices[:1] + [
        i
        for i in indices[1:]
        if len(
            {rows.n_unique(list(map(str, each))) for each in ([i], indices[:1], [i, indices[0]])}
        )
        > 1
    ]


def _is_log(table: Table) -> bool:
    """Whether the rows are mostly in order of time, and follow each other within minutes."""
    times = TimeReader()
    try:
        times.add(table, table.sample)
    except InputError:
        return False
    steps_s = np.diff(times.seconds(table))
    if not len(steps_s := steps_s[steps_s != 0]):
        return False
    is_in_order = abs(np.sign(steps_s).mean()) > 0.5
    return bool(is_in_order and np.median(np.abs(steps_s)) <= _SLOWEST_LOG_S)

"""Whether a table is a trace or a list of devices."""

from pathlib import Path

import numpy as np

from cosim.formats.columns import candidates
from cosim.formats.folders import tables_in
from cosim.formats.identities import distinct_rows, grouping_columns, id_columns, tells_apart
from cosim.formats.layouts import mostly_match
from cosim.formats.positions import has_lines, stride
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import Table, open_table
from cosim.formats.times import TimeReader
from cosim.support.errors import InputError
from cosim.support.jit import Floats

_SLOWEST_LOG_S = 300
_LONGEST_STRIDE = 0.21  # between devices in no order, it is about 0.4


def is_trace(path: Path) -> bool:
    """Whether a table is a trace, and not a list of devices."""
    table = open_table(
        tables_in(path)[0] if path.is_dir() else path, TableOptions(), "traffic.table"
    )
    if path.is_dir():
        if not (table.roles["time"] and (table.has_positions or not table.has_header)):
            raise InputError(
                f"{path} is a folder without a scenario.yaml, and its {table.path.name} shows "
                "no times and positions. Name a file in it or, for a trace, its columns "
                "with --set traffic.table.x=NAME, .y and .time."
            )
        return True
    roles, rows = table.roles, distinct_rows(table)
    if table.has_shapes("(?i)polygon") and not table.has_shapes("(?i)point"):
        raise InputError(
            f"{path}: holds polygons. Name it as a scenario's buildings.file or no_fly."
        )
    if not (roles["time"] or table.has_positions):
        raise InputError(
            f"{path}: its columns {table.names[:30]} name no x and y, or longitude and latitude. "
            "Name them with --set devices.table.x=NAME and .y, or for a trace with "
            "--set traffic.table.x=NAME, .y, .time and .id."
        )
    if not table.has_positions or (has_lines(table) and not table.has_shapes("(?i)point")):
        return True
    if not roles["time"]:
        return False
    distinct = [i for i in id_columns(table) if len(rows) > 1 and rows[str(i)].is_unique().all()]
    if not distinct:
        is_named = any(candidates(table.meanings, role) for role in ("time", "date", "frame"))
        return is_named or bool(roles["id"]) or (forms_tracks(table) and _is_log(table))

    # One id to a row: devices with the time of some event, or a log that numbers its rows.
    is_bare = table.meanings[distinct[0]].lower() == "id"
    has_real_id = any(i not in distinct and tells_apart(table, rows, i) for i in roles["id"])
    if is_bare and has_real_id and candidates(table.meanings, "time"):
        return True
    may_count = is_bare or mostly_match(rows[str(distinct[0])], r"^\d+$")
    return may_count and forms_tracks(table) and _is_log(table)


def forms_tracks(table: Table) -> bool:
    """Whether the rows go in small steps, as they stand or when grouped by some column."""
    rows = distinct_rows(table)
    keys = [[], *([str(i)] for i in [*table.roles["id"], *grouping_columns(table, rows)][:20])]
    return any(stride(table, rows, key) <= _LONGEST_STRIDE for key in keys)


def _is_log(table: Table) -> bool:
    """Whether the rows are mostly in order of time, and follow each other within minutes."""
    times = TimeReader()
    try:
        times.add(table, table.sample)
    except InputError:
        return False
    steps_s = np.diff(times.seconds(table))
    return is_mostly_in_order(steps_s) and np.median(abs(steps_s[steps_s != 0])) <= _SLOWEST_LOG_S


def is_mostly_in_order(steps: Floats) -> bool:
    """Whether, of the steps from one value to the next that are not 0, most go the same way."""
    signs = np.sign(steps[steps != 0])
    return len(signs) > 0 and bool(abs(signs.mean()) > 0.5)

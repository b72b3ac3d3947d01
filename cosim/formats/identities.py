"""Which column tells a table's nodes apart."""

import polars as pl

from cosim.formats.columns import candidates, is_key, words
from cosim.formats.positions import has_lines, stride
from cosim.formats.tables import LINE, Table

_SURELY_WHOLE_ROWS = 5000  # in a longer file, a column may vary further down
_FRACTION = r"^-?\d*[.,]\d*[1-9]"
_MOST_TWINS = 0.02


def choose_device_ids(table: Table) -> None:
    """Give the role "id" to the best column in which no value repeats."""
    if table.options.id is None:
        rows = distinct_rows(table)
        distinct = [i for i in id_columns(table) if rows[str(i)].is_unique().all()]
        # Names may repeat. An id that does is reported with its line.
        is_name = table.roles["id"] and {"name", "label"} & set(words(table.name_of("id")))
        table.roles["id"] = distinct[:1] or ([] if is_name else table.roles["id"][:1])
    table.require("id")


def choose_vehicle_ids(table: Table, is_one_of_many: bool) -> None:
    """Give the role "id" to the column that tells the vehicles apart, or note a doubt.

    A file that `is_one_of_many` in a folder is taken for one vehicle unless its times repeat.
    """
    if table.options.id is None and has_lines(table):
        del table.roles["id"][1:]
    elif table.options.id is None and table.roles["time"] and not table.is_pair("id"):
        table.roles["id"] = []
        rows = distinct_rows(table)
        table.roles["id"] = _by_name(table, rows) or _by_values(table, rows, is_one_of_many)
    table.require("id")


def _by_name(table: Table, rows: pl.DataFrame) -> list[int]:
    groups = candidates(table.meanings, "id")
    groups = [[i for i in group if not _is_key_of_rows(table, rows, i)] for group in groups]
    fitting = [[i for i in group if tells_apart(table, rows, i)] for group in groups]
    return _unlike(rows, next(filter(None, [*fitting, *groups]), []))


def _by_values(table: Table, rows: pl.DataFrame, is_one_of_many: bool) -> list[int]:
    others = grouping_columns(table, rows)
    if len(table.sample) < _SURELY_WHOLE_ROWS:
        others = [i for i in others if rows[str(i)].n_unique() > 1]
    fits = [i for i in others if tells_apart(table, rows, i)]
    if tells_apart(table, rows):  # as for one vehicle, or for several that log in turn
        usual = stride(table, rows, []) if fits else 0
        fits = [i for i in fits if stride(table, rows, [str(i)]) < usual / 2]
        others = [] if is_one_of_many else others
    if len(fits := _unlike(rows, fits)) == 1:
        return fits
    if others:
        question = f"Does one of {[table.names[i] for i in others]} tell the vehicles apart?"
        table.doubt(question, "id=NAME, or none for a single vehicle")
    return []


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


def distinct_rows(table: Table) -> pl.DataFrame:
    """Return a table's first rows, without those that repeat another exactly."""
    return table.sample.drop(LINE).unique(keep="first", maintain_order=True)


def id_columns(table: Table) -> list[int]:
    """Return all the columns that are named like an id of anything, the best first."""
    groups = candidates(table.meanings, "id")
    others = [i for i, name in table.unexplained().items() if is_key(name)]
    return list(dict.fromkeys([i for group in groups for i in group] + others))


def grouping_columns(table: Table, rows: pl.DataFrame) -> list[int]:
    """Return the columns without a role whose values repeat, and are no measured fractions."""
    return [
        i
        for i in table.unexplained()
        if _repeats(rows, i) and not rows[str(i)].cast(pl.String).str.contains(_FRACTION).any()
    ]


def _repeats(rows: pl.DataFrame, index: int) -> bool:
    return rows[str(index)].drop_nulls().is_duplicated().any()


def _is_key_of_rows(table: Table, rows: pl.DataFrame, index: int) -> bool:
    """Whether each row has its own value, though time goes on."""
    has_times = table.cells(rows, "time").n_unique() > 1
    return len(rows) > 2 and has_times and not _repeats(rows, index)


def tells_apart(table: Table, rows: pl.DataFrame, *indices: int) -> bool:
    """Whether hardly any two rows have the same time and the same value in these columns."""
    keys = rows.select(table.column("time"), table.column("date"), *map(str, indices))
    return keys.n_unique() >= (1 - _MOST_TWINS) * len(rows)


def _unlike(rows: pl.DataFrame, indices: list[int]) -> list[int]:
    """These columns, without those that group the rows just as the first does."""
    groups = [rows.with_row_index().select(pl.min("index").over(str(i))) for i in indices]
    return indices[:1] + [
        i for i, own in zip(indices, groups, strict=True) if not own.equals(groups[0])
    ]

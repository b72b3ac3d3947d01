"""Numbers from a table's cells, with a decimal point or comma."""

import polars as pl

from cosim.formats.tables import LINE, Table
from cosim.support.jit import Floats

_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
# A number shows its decimal mark, or two groups of thousands show the other mark.
_WITH_MARK = {
    name: rf"^[-+]?((\d*|{grouped})[{mark}]\d*([eE][-+]?\d+)?|{grouped})$"
    for name, mark, other in [("point", ".", ","), ("comma", ",", ".")]
    for grouped in [rf"[1-9]\d{{0,2}}([{other}]\d{{3}})+"]
}


def read_numbers(table: Table, block: pl.DataFrame, role: str, optional: bool = False) -> Floats:
    """Return the column with this role as finite floats, [row].

    Blank cells become NaN if `optional`. Any other bad cell raises an InputError.
    """
    cells = table.cells(block, role)
    numbers = cells.cast(pl.Float64, strict=False)
    may_be_grouped = table.sheet.delimiter == ";" or table.options.decimal == "comma"
    if cells.dtype == pl.String and (numbers.null_count() > cells.null_count() or may_be_grouped):
        cells = _tidy(cells)
        has_comma = cells.str.contains(_WITH_MARK["comma"])
        if table.roles[role][0] in table.roles["lon"] + table.roles["lat"]:  # below 1,000
            has_comma = cells.str.contains(",")
            cells = cells.str.replace(r"^([\d.,]+)[SW]$", "-$1").str.replace(
                r"^([\d.,]+)[NE]$", "$1"
            )
        elif (in_doubt := cells.str.contains(_EITHER_WAY)).any():
            is_point = _decimal_mark(table, block, role, in_doubt) == "point"
            has_comma &= ~in_doubt | (not is_point)
        plain = cells.str.replace_many([".", ","], ["", "."]).zip_with(has_comma, cells)
        is_grouped = ~has_comma & cells.str.contains(_WITH_MARK["point"])
        numbers = cells.str.replace_all(",", "").zip_with(is_grouped, plain)
        numbers = numbers.cast(pl.Float64, strict=False)
    is_bad = ~numbers.is_finite().fill_null(False) & (cells.is_not_null() | (not optional))
    table.refuse(block, role, is_bad, "which is not a finite number")
    return numbers.to_numpy(writable=True)


def _tidy(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).str.replace_many(list(" \u00a0\u202f'°−"), [*[""] * 5, "-"])


def _decimal_mark(table: Table, block: pl.DataFrame, role: str, in_doubt: pl.Series) -> str:
    """Learn the mark from the cells that can be read in only one way, or else ask for it."""
    if table.options.decimal is None:
        others = block.drop(LINE, *map(str, table.roles["id"])).select(pl.col(pl.String))
        cells = _tidy(pl.concat(others.get_columns()))
        clear = cells.filter(~cells.str.contains(_EITHER_WAY))
        marks = [mark for mark, pattern in _WITH_MARK.items() if clear.str.contains(pattern).any()]
        if len(marks) != 1:
            line, value = block.filter(in_doubt).select(LINE, table.column(role)).row(0)
            question = (
                f"In line {line}, {table.name_of(role)} is '{value}', which may group thousands."
            )
            table.doubt(question, "decimal=point or comma")
        table.options = table.options.model_copy(update={"decimal": (marks or ["point"])[0]})
    return str(table.options.decimal)

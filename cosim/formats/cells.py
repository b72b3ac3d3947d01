"""Numbers and ids from a table's cells."""

import polars as pl

from cosim.formats.tables import LINE, Table
from cosim.support.errors import InputError
from cosim.support.jit import Floats

_GROUPED_BY = {
    ",": r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    ".": r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def refuse(table: Table, block: pl.DataFrame, role: str, is_bad: pl.Series, cause: str) -> None:
    """Raise an InputError with the line and value of the first bad row, if there is one."""
    if is_bad.any():
        line, value = block.filter(is_bad).select(LINE, table.column(role)).row(0)
        name = table.names[table.roles[role][0]]
        problem = "has no value" if value is None else f"is '{str(value)[:50]}', {cause}"
        raise InputError(f"{table.place(line)}: {name} {problem}.")


class NumberReader:
    """Parses a table's numbers, and learns from them whether it uses a decimal point or comma."""

    def __init__(self, table: Table) -> None:
        self._table = table
        stated = table.options.decimal
        self._marks = {"." if stated == "point" else ","} if stated else set()

    def read(self, block: pl.DataFrame, role: str, optional: bool = False) -> Floats:
        """Return the column with this role as finite floats, [row].

        Blank cells become NaN if `optional`. Any other bad cell raises an InputError.
        """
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
        """Find the decimal mark from the cells that can be read in only one way.

        A mark is decimal if it cannot be a thousands separator there, or if the other mark must be
        one.
        """
        for role in ("x", "y", "time", "rate"):
            cells = block.select(self._table.column(role).cast(pl.String)).to_series()
            for mark, pattern in _GROUPED_BY.items():
                is_number = cells.str.contains(rf"^[-+]?[\d.,]*\{mark}\d+$".replace("\\,", ","))
                if (is_number & ~cells.str.contains(pattern)).any():
                    self._marks.add(mark)
                elif (cells.str.contains(pattern) & ~cells.str.contains(_EITHER_WAY)).any():
                    self._marks.update(_GROUPED_BY.keys() - {mark})
        return self._marks


def read_ids(table: Table, block: pl.DataFrame) -> pl.Series:
    """Return the id column as text. Reject blank ids, invalid UTF-8 and a last row of totals."""
    ids = block.select(table.column("id").cast(pl.String)).to_series()
    is_garbled = ids.str.contains("\ufffd", literal=True).fill_null(True)
    refuse(table, block, "id", is_garbled, "which is not UTF-8. Save the file as UTF-8")
    is_total = ids.str.contains(r"(?i)^((grand )?totals?|sum|summe|gesamt):?$") & (
        block[LINE] == block[LINE][-1]
    )
    refuse(table, block, "id", is_total, "which looks like a row of totals. Remove or rename it")
    return ids

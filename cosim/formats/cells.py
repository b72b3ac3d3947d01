"""Numbers and ids from a table's cells."""

import polars as pl

from cosim.formats.tables import LINE, Table
from cosim.support.jit import Floats

_GROUPED_BY = {
    ",": r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    ".": r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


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
        cells = self._table.cells(block, role)
        numbers = cells.cast(pl.Float64, strict=False)
        may_be_grouped = self._table.delimiter == ";" or "," in self._marks
        has_failed = numbers.null_count() > cells.null_count()
        if cells.dtype == pl.String and (has_failed or may_be_grouped):
            numbers = self._spelled_otherwise(block, role, cells)
        is_bad = ~numbers.is_finite().fill_null(False) & (cells.is_not_null() | (not optional))
        self._table.refuse(block, role, is_bad, "which is not a finite number")
        return numbers.to_numpy()

    def _spelled_otherwise(self, block: pl.DataFrame, role: str, cells: pl.Series) -> pl.Series:
        cells = cells.str.replace_many([" ", "\u00a0", "\u202f", "'", "−"], ["", "", "", "", "-"])
        in_doubt = cells.str.contains(_EITHER_WAY).fill_null(False)
        marks = self._marks
        if in_doubt.any() and len(marks) != 1:
            marks = self._learn_marks(block)
            if len(marks) != 1:
                mend = f"Pass --set {self._table.prefix}.decimal=point or comma"
                self._table.refuse(block, role, in_doubt, f"which may group thousands. {mend}")
        for mark, pattern in _GROUPED_BY.items():
            may_group = ~in_doubt | (mark not in marks)
            is_grouped = cells.str.contains(pattern).fill_null(False) & may_group
            if is_grouped.any():
                cells = cells.str.replace_all(mark, "", literal=True).zip_with(is_grouped, cells)
        return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)

    def _learn_marks(self, block: pl.DataFrame) -> set[str]:
        """Find the decimal mark from the cells that can be read in only one way.

        A mark is decimal if it cannot be a thousands separator there, or if the other mark must be
        one.
        """
        for role in ("x", "y", "time", "rate"):
            cells = self._table.cells(block, role).cast(pl.String)
            for mark, pattern in _GROUPED_BY.items():
                is_number = cells.str.contains(rf"^[-+]?[\d.,]*\{mark}\d+$".replace("\\,", ","))
                if (is_number & ~cells.str.contains(pattern)).any():
                    self._marks.add(mark)
                elif (cells.str.contains(pattern) & ~cells.str.contains(_EITHER_WAY)).any():
                    self._marks.update(_GROUPED_BY.keys() - {mark})
        return self._marks


def read_ids(table: Table, block: pl.DataFrame) -> pl.Series:
    """Return the id column as text. Reject blank ids, invalid UTF-8 and a last row of totals."""
    ids = table.cells(block, "id").cast(pl.String)
    is_garbled = ids.str.contains("\ufffd", literal=True).fill_null(True)
    table.refuse(block, "id", is_garbled, "which is not UTF-8. Save the file as UTF-8")
    is_last = block[LINE] == block[LINE][-1]
    is_total = is_last & ids.str.contains(r"(?i)^((grand )?totals?|sum|summe|gesamt):?$")
    table.refuse(block, "id", is_total, "which looks like a row of totals. Remove or rename it")
    return ids

"""The sheets of an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from datetime import timedelta
from pathlib import Path

import polars as pl
import python_calamine

from cosim.formats.opening import check_size
from cosim.formats.sheets import HEAD_ROWS, Sheet, find_header
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError

MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_CELLS = 30_000_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")


def read_workbook(path: Path, options: TableOptions) -> list[Sheet]:
    """Read the visible sheets. A formula gives the value that was stored with it."""
    try:
        check_size(path, path.stat().st_size, MAX_WORKBOOK_BYTES)
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with path.open("rb") as file, python_calamine.CalamineWorkbook.from_filelike(file) as book:
            shown = python_calamine.SheetVisibleEnum.Visible
            titles = [each.name for each in book.sheets_metadata if each.visible == shown]
            cells = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
            return [_sheet(each, options) for each in cells]
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: a damaged or locked workbook ({error}).") from None


def _check_archive(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so that one stray cell could take all the memory."""
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(each.file_size for each in archive.infolist()), MAX_WORKBOOK_BYTES)
        for member in archive.infolist():
            cells = _FILLED_CELL.findall(archive.read(member))
            rows = max((int(row[:9]) for _, row in cells), default=0)
            letters = max(
                {column.upper() for column, _ in cells}, key=lambda c: (len(c), c), default=b""
            )
            columns = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1][:9]))
            if rows * columns > MAX_CELLS:
                raise InputError(
                    f"{path}: a sheet reaches to column {letters.decode()[:9]} and row {rows:,}, "
                    f"beyond the limit of {MAX_CELLS:,} cells. Delete any stray cells."
                )


def _sheet(cells: python_calamine.CalamineSheet, options: TableOptions) -> Sheet:
    rows = [list(map(_text, row)) for row in cells.to_python()]
    start, names = find_header(rows[:HEAD_ROWS], options)
    body = pl.DataFrame(rows[start:], dict.fromkeys(map(str, range(len(names))), str), orient="row")
    first_row = cells.start[0] if cells.start else 0
    return Sheet(names, lambda: [body], first_row + start, cells.name)


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()

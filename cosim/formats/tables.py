"""A table of any format, with the role of each column and the doubts that are left."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from cosim.formats.columns import candidates, is_measurement, match_roles, plain
from cosim.formats.layouts import (
    SHAPE,
    guess_meanings,
    holds_times,
    mostly_match,
    options_of_data_set,
)
from cosim.formats.readers import Kind, reader_of
from cosim.formats.sheets import Sheet, numbered
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError, suggest

LINE = "line"
_SAMPLE_ROWS = 50_000


def read_sheets(path: Path, options: TableOptions) -> list[Sheet]:
    """Return the sheets or layers of a file. Most formats have one."""
    if (reader := reader_of(path)).kind != Kind.TABLE:
        raise InputError(f"{path}: holds no table. Its format is: {reader.name}.")
    sheets: list[Sheet] = [sheet for sheet in reader.read(path, options) if sheet.names]
    if not sheets:
        raise InputError(f"{path}: holds no table.")
    return sheets


def open_table(path: Path, options: TableOptions, prefix: str) -> Table:
    """Open the sheet that `options` name, or else the one that holds points."""
    sheets = read_sheets(path, options)
    if options.sheet is not None:
        titles = [sheet.title for sheet in sheets if sheet.title]
        sheets = [sheet for sheet in sheets if sheet.title.casefold() == options.sheet.casefold()]
        if not sheets:
            hint = suggest(options.sheet, titles) if titles else "This format has none."
            raise InputError(f"{path}: there is no sheet or layer '{options.sheet}'. {hint}")
    tables = [Table(path, sheet, options, prefix) for sheet in sheets]
    tables = [table for table in tables if table.has_positions] or tables
    tables = [table for table in tables if table.has_header] or tables
    for shape in ("(?i)point", "(?i)linestring"):
        tables = [t for t in tables if t.roles["x"] or t.has_shapes(shape)] or tables
    if len(tables) > 1:
        titles = [table.sheet.title for table in tables]
        raise InputError(
            f"{path}: which of {titles} is meant? Say so with --set {prefix}.sheet=NAME."
        )
    return tables[0]


class Table:
    """A sheet with the roles of its columns.

    In `blocks`, column i is named str(i), and the column LINE numbers the rows.

    Attributes:
        prefix: The section of settings that messages name, such as "traffic.table".
        options: Those given, and those that the format or the data set settles.
        meanings: The columns' names or, without a header, the names that their values suggest.
        sample: The first rows, by which the columns are judged.
        doubts: Questions for the user. They are gathered, so that one message can ask them all.
    """

    def __init__(self, path: Path, sheet: Sheet, options: TableOptions, prefix: str) -> None:
        self.path, self.sheet, self.prefix, self.names = path, sheet, prefix, sheet.names
        self.doubts: list[str] = []
        self.has_header = self.names != numbered(len(self.names))
        self._blocks = self._tidy_blocks()
        indices = [str(index) for index in range(len(self.names))]
        self._first = next(self._blocks, pl.DataFrame(schema=dict.fromkeys([LINE, *indices], str)))
        self.sample = self._first.head(_SAMPLE_ROWS)
        columns = self.sample.select(indices)
        self.meanings = self.names if self.has_header else guess_meanings(columns)
        implied = {**options_of_data_set(self.meanings, self.names, columns), **sheet.implied}
        self.options = TableOptions(**implied | options.model_dump(exclude_none=True))
        self.roles = roles = match_roles(self.names, self.meanings, self.options)

        shapes = [i for i, cells in enumerate(columns) if mostly_match(cells, SHAPE)]
        has_axes = options.x or options.y or (roles["x"] and roles["y"] and sheet.crs is None)
        if shapes and not has_axes:
            named = [i for i in roles["shape"] if i in shapes]
            roles["shape"], roles["x"], roles["y"] = (named or shapes)[:1], [], []
        else:
            roles["shape"] = []
        if options.time is None:
            self._find_time(columns)

    def _find_time(self, columns: pl.DataFrame) -> None:
        roles = self.roles
        if len(roles["time"]) > 1 and not self.is_pair("time"):  # one clock in several forms
            dated = [i for i in roles["time"] if mostly_match(columns[:, i], r"\d{4}.*:|^1\d{9}")]
            is_same_clock = len({columns[:, i].n_unique() for i in roles["time"]}) == 1
            roles["time"] = (dated or roles["time"])[:1] if is_same_clock else roles["time"]
        if not (roles["time"] or roles["frame"]):
            ids = {i for group in candidates(self.meanings, "id") for i in group}
            others = [i for i in self.unexplained() if i not in ids and holds_times(columns[:, i])]
            roles["time"] = [i for i in others if not plain(self.names[i]).endswith("id")]
        if not roles["time"]:
            roles["time"], roles["date"] = roles["frame"] or roles["date"], []

    def blocks(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in blocks, once. Blank cells are null, and blank rows are left out."""
        if len(self._first):
            yield self._first
            yield from self._blocks

    def _tidy_blocks(self) -> Iterator[pl.DataFrame]:
        line, beyond = self.sheet.header_line + 1, str(len(self.names))
        is_header = pl.all_horizontal(
            pl.col(str(i)).cast(pl.String).eq_missing(name or None)
            for i, name in enumerate(self.names[:3])
        )
        for block in self.sheet.blocks():
            block = block.rename({name: str(index) for index, name in enumerate(block.columns)})
            block = block.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
            rows = block.with_row_index(LINE, line)
            line += len(block)
            is_kept = pl.any_horizontal(pl.exclude(LINE).is_not_null())
            rows = rows.filter(is_kept & ~is_header if self.has_header else is_kept)
            if beyond in rows.columns and len(wide := rows.drop_nulls(beyond)):
                raise InputError(
                    f"{self.place(wide[LINE][0])}: has more values than the header's {beyond} "
                    "columns. With decimal commas, separate the columns with ; or tabs."
                )
            if len(rows):
                yield rows

    @property
    def has_positions(self) -> bool:
        """Whether the columns of the positions are known."""
        return bool(self.roles["shape"] or (self.roles["x"] and self.roles["y"]))

    def has_shapes(self, pattern: str) -> bool:
        """Whether the positions are shapes in a cell, and any of the first ones fits a pattern."""
        return self.cells(self.sample, "shape").str.contains(pattern).any()

    def is_pair(self, role: str) -> bool:
        """Whether a role has one column for vehicles and one for persons, as from xml2csv.py."""
        owners = sorted(plain(self.names[index])[:6] for index in self.roles[role])
        return owners == ["person", "vehicl"]

    def require(self, *needed: str) -> None:
        """Note a doubt for each of these roles that has no column, or more than one."""
        for role in needed:
            found = [self.names[index] for index in self.roles[role]]
            if (chosen := getattr(self.options, role)) not in (None, "none") and not found:
                self.doubts.append(f"There is no column '{chosen}'. {suggest(chosen, self.names)}")
            elif len(found) > 1 and not self.is_pair(role):
                self.doubt(f"Each of {found} could be the {role} column.", f"{role}=NAME")
                del self.roles[role][1:]
            elif not (found or role in ("id", "rate") or (role != "time" and self.roles["shape"])):
                self.doubt(f"Which of {self.names[:30]} is the {role} column?", f"{role}=NAME")

    def doubt(self, question: str, answer: str) -> None:
        """Note a question, with the setting that answers it. Each setting is asked for once."""
        mend = f"Pass --set {self.prefix}.{answer}."
        if not any(mend in earlier for earlier in self.doubts):
            self.doubts.append(f"{question} {mend}")

    @contextlib.contextmanager
    def asking(self) -> Iterator[None]:
        """Raise all the doubts as one InputError at the end, or with an error that comes first."""
        try:
            yield
        except InputError as error:
            if not self.doubts:
                raise
            self.doubts.append(str(error).removeprefix(str(self.path)).lstrip(",: "))
        if self.doubts:
            joint = "\n- " if len(self.doubts) > 1 else " "
            raise InputError(joint.join([f"{self.path}:", *self.doubts]))

    def unexplained(self) -> dict[int, str]:
        """Return the names, by index, of columns with no role that are no known measurement."""
        # A "unit" may be a vehicle too.
        used = {i for role, indices in self.roles.items() for i in indices if role != "unit"}
        return {
            index: name
            for index, name in enumerate(self.names)
            if index not in used and name and not is_measurement(self.meanings[index])
        }

    def name_of(self, role: str) -> str:
        """Return the name of the first column with this role."""
        return self.names[self.roles[role][0]]

    def place(self, line: int) -> str:
        """Return "path, line N" for an error message, or "path, row N" if the file is no text."""
        return f"{self.path}, {'line' if self.sheet.delimiter else 'row'} {line}"

    def column(self, role: str) -> pl.Expr:
        """Return an expression for this role's values in a block. Null if it has no column."""
        indices = self.roles[role]
        values = (
            pl.coalesce(map(str, indices))
            if indices
            else pl.repeat(None, pl.len(), dtype=pl.String)
        )
        return values.alias(role)

    def cells(self, block: pl.DataFrame, role: str) -> pl.Series:
        """Return this role's values in a block."""
        return block.select(self.column(role)).to_series()

    def refuse(self, block: pl.DataFrame, role: str, is_bad: pl.Series, cause: str) -> None:
        """Raise an InputError with the line and value of the first bad row, if there is one."""
        if is_bad.any():
            line, value = block.filter(is_bad).select(LINE, self.column(role)).row(0)
            problem = "has no value" if value is None else f"is '{str(value)[:50]}', {cause}"
            name = self.name_of(role) if self.has_header else f"column {self.name_of(role)}"
            raise InputError(f"{self.place(line)}: {name} {problem}.")

"""Delimited text and Parquet tables as people save them, read a block at a time."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from cosim.formats.columns import Roles, is_measurement, match_roles, plain
from cosim.formats.opening import open_bytes, read_head
from cosim.formats.parquet import collect
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError, suggest

LINE = "line"
MAX_LINE_BYTES = 100_000
_BLOCK_BYTES = 4_000_000
_BLOCK_ROWS = 250_000
_HEADER_LINES = 100
_SPACES = " "
_WORD = r""""[^"]*"|\d{1,4}[-./]\d\d?[-./]\d{1,4} \d\d?:\S+|\S+"""  # a date and time is one word


class Table:
    """A delimited text or Parquet file, with its header and the roles of its columns.

    In `blocks`, column i is named str(i), and the column LINE numbers the rows.
    """

    def __init__(self, path: Path, options: TableOptions, prefix: str) -> None:
        self.path, self.options, self.prefix = path, options, prefix
        self.is_parquet = read_head(path, 4) == b"PAR1"
        self.delimiter, self._header_line = "", 0
        if self.is_parquet:
            self.names = collect(path, pl.scan_parquet(path, glob=False).head(0)).columns
        else:
            self._find_header()
        self.roles: Roles = match_roles(self.names, options)

    def require(self, *needed: str) -> None:
        """Raise an InputError if a needed role has no column, or a role in use is ambiguous."""
        place = self.place(self._header_line) if self._header_line else str(self.path)
        for role in dict.fromkeys([*needed, "id", "rate"]):
            found = [self.names[index] for index in self.roles[role]]
            chosen, mend = getattr(self.options, role), f"with --set {self.prefix}.{role}=NAME"
            if chosen not in (None, "none") and not found:
                hint = suggest(chosen, self.names)
                raise InputError(f"{place}: there is no column '{chosen}'. {hint}")
            if role in needed and not found:
                raise InputError(
                    f"{place}: which of {self.names} is the {role} column? Say so {mend}."
                )
            is_fcd_pair = sorted(name.partition("_")[0] for name in found) == ["person", "vehicle"]
            if len(found) > 1 and not is_fcd_pair:
                raise InputError(
                    f"{place}: each of {found} could be the {role} column. Choose {mend}."
                )

    def unexplained(self) -> dict[int, str]:
        """Return the names, by index, of columns with no role that are no known measurement."""
        used = {index for indices in self.roles.values() for index in indices}
        others = ((index, name) for index, name in enumerate(self.names) if index not in used)
        return {index: name for index, name in others if name and not is_measurement(name)}

    def units(self) -> str | None:
        """Return "degrees" or "metres" if the options or the x column's name say which."""
        if self.options.units:
            return self.options.units
        if (x := self.roles["x"][0]) in self.roles["lon"]:
            return "degrees"
        return "metres" if re.search("(m|meters?|metres?|ing)$", plain(self.names[x])) else None

    def place(self, line: int) -> str:
        """Return "path, line N" for an error message, or "path, row N" for Parquet."""
        return f"{self.path}, {'row' if self.is_parquet else 'line'} {line}"

    def column(self, role: str) -> pl.Expr:
        """Return an expression for this role's values in a block. Null if it has no column."""
        indices = self.roles[role]
        values = pl.coalesce(map(str, indices)) if indices else pl.lit(None, pl.String)
        return values.alias(role)

    def cells(self, block: pl.DataFrame, role: str) -> pl.Series:
        """Return this role's values in a block."""
        return block.select(self.column(role)).to_series()

    def refuse(self, block: pl.DataFrame, role: str, is_bad: pl.Series, cause: str) -> None:
        """Raise an InputError with the line and value of the first bad row, if there is one."""
        if is_bad.any():
            line, value = block.filter(is_bad).select(LINE, self.column(role)).row(0)
            problem = "has no value" if value is None else f"is '{str(value)[:50]}', {cause}"
            raise InputError(f"{self.place(line)}: {self.names[self.roles[role][0]]} {problem}.")

    def _find_header(self) -> None:
        head = next(self._raw_blocks(), b"")
        if b"\0" in head[:1000]:
            raise InputError(f"{self.path}: not UTF-8 text. Save it as CSV in UTF-8.")
        lines = head.decode("utf-8-sig", "replace").split("\n", _HEADER_LINES)[:_HEADER_LINES]
        splits = [
            (number, delimiter, _split(line, delimiter))
            for number, line in enumerate(lines, 1)
            for delimiter in ("\t", ";", ",", "|", _SPACES)
        ]
        filled = [split for split in splits if sum(map(bool, split[2])) > 1]
        if not filled:
            raise InputError(f"{self.path}: holds no table.")

        # The header is the last line that names x and y before the data; a title may do so too.
        first_data = next((line for line, _, words in filled if _is_data(words)), len(lines) + 1)
        for line, delimiter, names in sorted(filled, key=lambda split: -split[0]):
            roles = match_roles(names, self.options)
            if line < first_data and roles["x"] and roles["y"]:
                self._header_line, self.delimiter, self.names = line, delimiter, names
                return
        # No such line: the one above the data is a header of unknown names, or there is none.
        data = [split for split in filled if split[0] == first_data and _is_data(split[2])]
        _, self.delimiter, words = (data or filled)[0]
        above = [
            s
            for s in filled
            if s[0] < first_data and s[1] == self.delimiter and len(s[2]) == len(words)
        ]
        self._header_line = above[-1][0] if above else first_data - 1
        self.names = above[-1][2] if above else [str(i + 1) for i in range(len(words))]

    def _raw_blocks(self) -> Iterator[bytes]:
        with open_bytes(self.path) as file:
            # Latin-1 passes bytes through unchanged, and a text reader evens out the line ends.
            text = io.TextIOWrapper(file, "latin-1")  # type: ignore[type-var]
            while block := text.read(_BLOCK_BYTES):
                rest = text.readline(MAX_LINE_BYTES)
                if len(rest) == MAX_LINE_BYTES:
                    raise InputError(
                        f"{self.path}: a line is longer than {MAX_LINE_BYTES:,} bytes."
                    )
                yield (block + rest).encode("latin-1")

    def blocks(self) -> Iterator[pl.DataFrame]:
        """Yield the data in blocks, without blank rows, comments and repeated headers.

        Blank cells are null.
        """
        line = 1
        for block in self._parquet_blocks() if self.is_parquet else self._text_blocks():
            numbered = block.with_columns(
                pl.col(pl.String).str.strip_chars().replace("", None)
            ).with_row_index(LINE, line)
            line += len(block)
            keep = pl.any_horizontal(pl.exclude(LINE).is_not_null())
            if not self.is_parquet:
                x_column = self.roles["x"][0]
                keep &= pl.col(str(x_column)).ne_missing(self.names[x_column])
            if len(kept := numbered.filter(keep)):
                self._check_width(kept)
                yield kept

    def _check_width(self, block: pl.DataFrame) -> None:
        beyond = str(len(self.names))
        if beyond in block.columns and len(wide := block.filter(pl.col(beyond).is_not_null())):
            raise InputError(
                f"{self.place(wide[LINE][0])}: has more values than the header's {beyond} columns. "
                "With decimal commas, separate the columns with ; or tabs."
            )

    def _parquet_blocks(self) -> Iterator[pl.DataFrame]:
        rows = pl.scan_parquet(self.path, glob=False).cast({pl.Categorical: pl.String})
        for name, kind in rows.collect_schema().items():
            if kind.is_nested() or kind == pl.Binary:  # which cannot be read as text
                rows = rows.with_columns(pl.lit(None, pl.String).alias(name))
        numbered = rows.rename({name: str(index) for index, name in enumerate(self.names)})
        start = 0
        while len(block := collect(self.path, numbered.slice(start, _BLOCK_ROWS))):
            yield block
            start += len(block)

    def _text_blocks(self) -> Iterator[pl.DataFrame]:
        schema = {str(index): pl.String for index in range(len(self.names) + 1)}
        for number, block in enumerate(self._raw_blocks()):
            if number == 0:  # a title's stray quote must not swallow the data
                data = (block + b"\n").split(b"\n", self._header_line)[-1].removesuffix(b"\n")
                block = b"\n" * self._header_line + data
            if b"#" in block:
                block = re.sub(rb"(?m)^#(?:\s.*|[^,;\t\n]*)$", b"", block)
            if self.delimiter == _SPACES:
                lines = pl.Series(
                    block.decode("utf-8-sig", "replace").removesuffix("\n").split("\n")
                )
                words = lines.str.extract_all(_WORD).list.to_struct(fields=list(schema))
                yield words.struct.unnest().select(pl.all().str.strip_chars('"'))
                continue
            header = self.delimiter.join(schema).encode() + b"\n"
            if self.delimiter.encode() + b' "' in block:
                block = block.replace(
                    self.delimiter.encode() + b' "', self.delimiter.encode() + b'"'
                )
            try:
                yield pl.read_csv(
                    header + block.removeprefix(b"\xef\xbb\xbf"),
                    separator=self.delimiter,
                    infer_schema=False,
                    encoding="utf8-lossy",
                    truncate_ragged_lines=True,
                )
            except pl.exceptions.PolarsError:
                raise InputError(f'{self.path}: a quotation mark (") is not closed.') from None


def _split(line: str, delimiter: str) -> list[str]:
    line = line[:MAX_LINE_BYTES].strip(" ").removeprefix("#").strip(" ")
    if delimiter == _SPACES:
        return [word.strip('"') for word in re.findall(_WORD, line)]
    words = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [word.strip() for word in words]


def _is_data(words: Sequence[str]) -> bool:
    """Whether a line is data: at least two values, and a third of all, are numbers or times."""
    numbers = sum(
        bool(re.fullmatch(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?|\d[-\d./T :+]+:[\d.]+Z?", word))
        for word in words
    )
    return numbers >= max(2, sum(map(bool, words)) / 3)

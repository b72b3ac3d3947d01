"""Delimited text, such as CSV, read a block at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import clevercsv
import polars as pl

from cosim.formats.opening import open_text
from cosim.formats.sheets import HEAD_ROWS, Row, Sheet, find_header
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
_BLOCK_CHARACTERS = 4_000_000
_COMMENT = r"(?m)^(#(\s.*|[^,;\t\n]*)|(```|% ).*)$"
_ONE_VALUE = r'"[^"]*"?|\0|[(\[][-\d\s.,()\[\]]*[)\]]'  # in quotes, or a list of points
# Between spaces, a point is one value, and so are a name with its unit and a date with its time.
_WORD = r""""[^"]*"|\w+ ?[(\[][-\w./° ]*[)\]]|\d{1,4}[-./]\d\d?[-./]\d{1,4} \d\d?:\S+|\S+"""

HeaderFinder = Callable[[Sequence[Row], TableOptions], tuple[int, list[str]]]


def read_text_table(
    path: Path, options: TableOptions, find: HeaderFinder = find_header
) -> list[Sheet]:
    """Read values that commas, semicolons, tabs, bars or spaces separate."""
    with open_text(path) as file:
        lines = [file.readline(100_000).rstrip("\n") for _ in range(HEAD_ROWS)]
    # Titles come first, so the last lines tell most. Padding would only mislead.
    telling = [line for line in lines if re.search(r"\w", line) and not re.match(_COMMENT, line)]
    bare = (re.sub(_ONE_VALUE, "a", line)[:500].strip(" ") for line in telling[-20:])
    sample = re.sub(r" *([,;|\t]) *", r"\1", "\n".join(bare))
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t| "))
    delimiter = (dialect and dialect.delimiter) or ","
    rows = [_split(line, delimiter) for line in lines]
    width = len(_split("".join(telling[-1:]), delimiter))
    for row, line in zip(rows, lines, strict=True):
        if delimiter == " " and len(names := re.split("  +", line.strip())) == width < len(row):
            row[:] = names  # which are aligned, and have a space within
        if re.match(_COMMENT, line) and len(row) != width:  # otherwise it may be the header
            row.clear()
    header_line, names = find(rows, options)

    def blocks() -> Iterator[pl.DataFrame]:
        return (_parse(path, text, delimiter, len(names)) for text in _texts(path, header_line))

    return [Sheet(names, blocks, header_line, delimiter=delimiter)]


def _split(line: str, delimiter: str) -> list[str]:
    line = re.sub(r"^ *([#%]( *\w+:)?)? *", "", line).rstrip(" ")
    if delimiter == " ":
        return [word.strip('"') for word in re.findall(_WORD, line)]
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _texts(path: Path, skipped_lines: int) -> Iterator[str]:
    with open_text(path) as file:
        for _ in range(skipped_lines):
            file.readline(MAX_LINE_CHARACTERS)
        while text := file.read(_BLOCK_CHARACTERS):
            if len(rest := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
                raise InputError(f"{path}: a line has over {MAX_LINE_CHARACTERS:,} characters.")
            may_comment = any(sign in text for sign in "#%`")
            yield re.sub(_COMMENT, "", text + rest) if may_comment else text + rest


def _parse(path: Path, text: str, delimiter: str, width: int) -> pl.DataFrame:
    """Return one column more than `width`, for the values that a row has too many."""
    names = [str(index) for index in range(width + 1)]
    if delimiter == " ":
        words = pl.Series(text.removesuffix("\n").split("\n")).str.extract_all(_WORD)
        return (
            words.list.to_struct(fields=names).struct.unnest().select(pl.all().str.strip_chars('"'))
        )
    if '"' in text:
        text = text.replace(f'{delimiter} "', f'{delimiter}"')
    content = f"{delimiter.join(names)}\n{text}".encode()
    try:
        return pl.read_csv(
            content, separator=delimiter, infer_schema=False, truncate_ragged_lines=True
        )
    except pl.exceptions.PolarsError:
        raise InputError(f'{path}: a quotation mark (") is not closed.') from None

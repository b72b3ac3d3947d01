"""The tables in a folder that has a file for each vehicle or day."""

import re
from pathlib import Path

from cosim.formats.opening import format_suffix, read_head
from cosim.formats.readers import Kind, reader_for_suffix, reader_of
from cosim.support.errors import InputError
from cosim.support.files import parts_of

_NOTES = re.compile(r"(?i)_|~\$|(readme|licen[sc]e|labels|notes|source|citation)\b")


def tables_in(folder: Path) -> list[Path]:
    """Return the files that a reader claims, less empty ones, notes and imported traces."""
    files = []
    for path in parts_of(folder):
        suffix = format_suffix(path)
        reader = reader_for_suffix(suffix)
        is_claimed = reader.kind == Kind.TABLE if reader else suffix in ("", ".parquet")
        if is_claimed and not _NOTES.match(path.name) and read_head(path).strip():
            files += [path] * (reader_of(path).kind != Kind.TRACE)
    if not files:
        raise InputError(
            f"{folder} is a folder without a scenario.yaml or tables. Name a file in it."
        )
    return files

"""Tables and JSON on standard output, progress on standard error."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cosim.support.files import to_json


def print_json(value: Mapping[str, Any]) -> None:
    """Print a mapping as one line of JSON, with null for NaN."""
    print(to_json(value))


def print_table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1
) -> None:
    """Print a table. The first `text_columns` columns align left, and the others right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    # Without markup, a user's "[bold]" stays text. In a pipe, no line is too long.
    console = Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 200)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for index, column in enumerate(columns):
        table.add_column(
            column, justify="left" if index < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*row)
    console.print(title, style="bold", highlight=False)
    console.print(table)
    console.print()


def print_chosen(chosen: Mapping[str, Any]) -> None:
    """Print the settings that cosim chose for the user, in the form that --set takes."""
    if chosen:
        print("Chosen for you (change any with --set):")
        for key, value in chosen.items():
            print(f"  {key}={json.dumps(value, separators=(',', ':'))}")
        print()


def print_notes(notes: Iterable[str]) -> None:
    """Print each note on its own line, after "Note:"."""
    for note in notes:
        print(f"Note: {note}")


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], object]]:
    """Yields a function to call with the share done. The bar shows on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda share: bar.update(task, total=1, completed=share)


def report_written(path: Path, as_json: bool) -> None:
    """Tell the user that a file was written, as a sentence or as JSON with its size."""
    if as_json:
        print_json({"out": str(path), "bytes": path.stat().st_size})
    else:
        print(f"Wrote {path}.")

"""A spreadsheet runs a cell that starts like a formula. An apostrophe in front keeps it text."""

import polars as pl

_FORMULA = r"'*[-=+@\t\r]"


def as_text(cells: pl.Expr) -> pl.Expr:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    return cells.str.replace(f"^({_FORMULA})", "'$1")


def from_text(cells: pl.Expr) -> pl.Expr:
    """Remove the apostrophe that `as_text` added."""
    return cells.str.replace(f"^'({_FORMULA})", "$1")

"""A spreadsheet runs a cell that starts like a formula. An apostrophe in front keeps it text."""

import polars as pl

_FORMULA = r"'*[-=+@\t\r]"


def as_text(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(f"^({_FORMULA})", "'$1")


def from_text(cells: pl.Expr) -> pl.Expr:
    """The inverse of `as_text`."""
    return cells.str.replace(f"^'({_FORMULA})", "$1")

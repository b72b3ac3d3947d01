"""Poisson packet arrivals in constant time, from Walker's alias tables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cosim.support.jit import Floats, Ints, Records, inlined, kernel, record

_COLUMN = record(threshold=np.uint32, below=np.int64, above=np.int64)
_TAIL_DEVIATIONS = 8  # counts further out are rarer than the draw's resolution of 2**-32


class PoissonTables(NamedTuple):
    """Alias tables for Poisson draws. The i-th mean has `columns[starts[i]:starts[i + 1]]`."""

    starts: Ints
    columns: Records


def poisson_tables(means: Sequence[float]) -> PoissonTables:
    """Build one alias table for each mean λ, with P(k) = λ^k exp(-λ) / k!."""
    tables = [_table(mean) for mean in means]
    starts = np.cumsum([0, *map(len, tables)], dtype=np.int64)
    return PoissonTables(starts, np.concatenate(tables, dtype=_COLUMN))


def _table(mean: float) -> Records:
    spread = _TAIL_DEVIATIONS * (math.sqrt(mean) + 1) if mean else 0
    counts = np.arange(max(int(mean - spread), 0), int(mean + spread) + 1)
    log_weights = np.concatenate([[0], np.cumsum(np.log(mean / counts[1:]))])
    weights = np.exp(log_weights - log_weights.max())
    columns = np.zeros(len(counts), _COLUMN)
    columns["below"] = columns["above"] = counts
    _pair_columns(weights / weights.mean(), np.argsort(weights, kind="stable"), columns)
    return columns


@kernel
def _pair_columns(heights: Floats, rising: Ints, columns: Records) -> None:
    """Fill each short column from the tallest. If that one becomes short, fill it next."""
    shortest, tallest = 0, len(rising) - 1
    while shortest < tallest:
        if heights[rising[tallest]] < 1:
            short = rising[tallest]
            tallest -= 1
        else:
            short = rising[shortest]
            shortest += 1
        columns[short].threshold = min(max(heights[short], 0.0) * 2.0**32, 2.0**32 - 1)
        columns[short].above = columns[rising[tallest]].below
        heights[rising[tallest]] -= 1 - heights[short]


@inlined
def draw_poisson(tables: PoissonTables, table: int, bits: np.uint64) -> int:
    """Draw a Poisson count from the table with this index, using 64 random bits.

    The high half of `bits` picks a column, and the low half picks one of its two counts.
    """
    start, end = tables.starts[table], tables.starts[table + 1]
    offset = ((bits >> np.uint64(32)) * np.uint64(end - start)) >> np.uint64(32)
    column = tables.columns[np.uint64(start) + offset]
    is_below = np.uint32(bits) < column.threshold
    return int(column.above + is_below * (column.below - column.above))

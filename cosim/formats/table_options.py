"""Settings that say how to read an ambiguous table."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


class TableOptions(BaseModel):
    """A table's column names, units and formats. Those left as None are detected from the file."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    sheet: str | None = None
    """The sheet of a workbook, or the layer of a GeoPackage."""
    time: str | None = None
    """The column of times. In a file without a header, columns are numbered from 1."""
    id: str | None = None
    """The column of ids, or none."""
    x: str | None = None
    """The column of x or longitude."""
    y: str | None = None
    """The column of y or latitude."""
    rate: str | None = None
    """The column of devices' packets per second."""
    units: Literal["metres", "feet", "degrees"] | None = None
    """What x and y are in."""
    time_format: str | None = None
    """s, ms, us, ns, min, h or days for numbers; a pattern such as %d/%m/%Y %H:%M:%S for text."""
    interval_s: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """The time from one frame to the next, or from one point of a line in a cell to the next."""
    decimal: Literal["point", "comma"] | None = None
    """What the mark in 1.234 or 1,234 means."""

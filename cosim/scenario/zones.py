"""The setting `no_fly`."""

from pathlib import Path
from typing import Annotated

from pydantic import TypeAdapter, WrapValidator

from cosim.scenario.fields import Point, none_if_empty

type Polygon = tuple[Point, ...]

MAX_CORNERS = 100_000
_POLYGONS = TypeAdapter(tuple[Polygon, ...])


def _zones(value: object, _: object) -> object:
    if none_if_empty(value) is None or isinstance(value, str | Path):
        return Path(value) if isinstance(value, str | Path) else None
    try:
        polygons = _POLYGONS.validate_python(value)
    except ValueError:
        raise ValueError(
            "should be a file, or a list of polygons such as [[[0, 0], [90, 0], [0, 90]]]"
        ) from None
    if any(len(set(polygon)) < 3 for polygon in polygons):
        raise ValueError("has a polygon of fewer than three points")
    if sum(map(len, polygons)) > MAX_CORNERS:
        raise ValueError(f"has more than the limit of {MAX_CORNERS:,} points")
    return polygons


Zones = Annotated[tuple[Polygon, ...] | Path | None, WrapValidator(_zones)]
